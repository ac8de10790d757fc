//! What a problem's folder holds, whatever its layout.

mod kattis;
mod yaml;

use std::path::{Path, PathBuf};
use std::time::Duration;

use banrye_oracle::Language;

use crate::error::Result;
use crate::exec::BuildRules;
use crate::host::files;
use crate::judge::Convention;

#[derive(Default)]
pub struct Package {
    pub validators: Vec<Validator>,
    pub tests: Vec<TestFile>,
    /// The programs that are right, best first.
    pub accepted: Vec<PathBuf>,
    pub checkers: Vec<PathBuf>,
    /// How outputs are judged, if by Kattis' rules: the arguments of the output validator.
    pub output_arguments: Option<Vec<String>>,
    pub time_limit: Option<Duration>,
    pub memory_mb: Option<u64>,
    pub output_mb: Option<u64>,
    pub rules: BuildRules,
}

pub struct Validator {
    pub path: PathBuf,
    pub arguments: Vec<String>,
    /// The exit statuses by which it accepts, if it is a program.
    pub accepts: &'static [i32],
}

#[derive(Clone)]
pub struct TestFile {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// Those of the output validator, if they are not the package's.
    pub output_arguments: Option<Vec<String>>,
}

impl TestFile {
    pub fn at(input: PathBuf) -> TestFile {
        TestFile {
            answer: files::beside(&input, ["ans", "out"]),
            input,
            output_arguments: None,
        }
    }
}

impl Package {
    pub fn read(folder: &Path) -> Result<Package> {
        let mut package = kattis::read(folder)?;
        // The fastest language lets cases grow largest.
        package
            .accepted
            .sort_by_key(|path| !matches!(language(path), Some(Language::C | Language::Cpp)));
        Ok(package)
    }

    pub fn convention(&self, own_arguments: Option<&Vec<String>>) -> Convention {
        own_arguments
            .or(self.output_arguments.as_ref())
            .cloned()
            .map_or(Convention::Testlib, Convention::Kattis)
    }
}

fn language(path: &Path) -> Option<Language> {
    Language::named(path.extension()?.to_str()?)
}
