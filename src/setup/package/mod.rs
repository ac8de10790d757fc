//! What a problem's folder holds, whatever its layout.

mod additions;
mod allowance;
mod kattis;
mod library_checker;
mod markup;
mod polygon;
mod testcase_ac;
mod yaml;

use std::path::{Path, PathBuf};
use std::time::Duration;

use banrye_oracle::Language;

use crate::error::{Error, Result};
use crate::exec::BuildRules;
use crate::host::files;
use crate::judge::{Convention, Verdict};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Layout {
    #[default]
    Kattis,
    TestcaseAc,
    LibraryChecker,
    Polygon,
}

#[derive(Default)]
pub struct Package {
    pub layout: Layout,
    pub validators: Vec<Validator>,
    /// Those that take a seed.
    pub generators: Vec<PathBuf>,
    pub tests: Vec<TestFile>,
    pub submissions: Vec<Submission>,
    pub checkers: Vec<PathBuf>,
    /// Whether there are several right answers, checker or not.
    pub needs_checker: bool,
    /// How outputs are judged, if by Kattis' rules: the arguments of the output validator.
    pub output_arguments: Option<Vec<String>>,
    pub time_limit: Option<Duration>,
    pub memory_mb: Option<u64>,
    pub output_mb: Option<u64>,
    pub rules: BuildRules,
}

#[derive(Clone)]
pub struct Validator {
    pub path: PathBuf,
    pub arguments: Vec<String>,
    /// The exit statuses by which it accepts, if it is a program.
    pub accepts: &'static [i32],
}

impl Validator {
    pub fn at(path: PathBuf) -> Validator {
        Validator {
            path,
            arguments: Vec::new(),
            accepts: &[0, 42],
        }
    }
}

#[derive(Clone, Default)]
pub struct TestFile {
    /// Its file, or its name if it has none.
    pub input: PathBuf,
    /// The generator that prints it, with its arguments.
    pub command: Option<(PathBuf, Vec<String>)>,
    pub answer: Option<PathBuf>,
    /// Its input and its answer, if they have no files of their own.
    pub contents: Option<(String, Option<String>)>,
    /// Those of the output validator, if they are not the package's.
    pub output_arguments: Option<Vec<String>>,
    /// Its own validators, if they are not the package's.
    pub validators: Option<Vec<Validator>>,
}

impl TestFile {
    pub fn read(&self) -> Result<files::InputFile> {
        match &self.contents {
            Some((input, _)) => Ok(files::InputFile {
                name: self.input.display().to_string(),
                bytes: input.clone().into(),
            }),
            None => files::InputFile::read(&self.input),
        }
    }

    pub fn read_answer(&self) -> Result<Option<Vec<u8>>> {
        match &self.contents {
            Some((_, answer)) => Ok(answer.clone().map(Vec::from)),
            None => self.answer.as_deref().map(files::read_answer).transpose(),
        }
    }

    pub fn at(input: PathBuf) -> TestFile {
        TestFile {
            answer: files::beside(&input, ["ans", "out"]),
            input,
            ..TestFile::default()
        }
    }
}

pub struct Submission {
    pub path: PathBuf,
    pub expected: Expected,
}

/// What the setter says of a submission.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expected {
    Accepted,
    /// It must fail, and in this way if that is known.
    Fails(Option<Verdict>),
    /// It gives no wrong answer, but may run into a limit.
    MayBeSlow,
    Anything,
}

impl Layout {
    pub fn name(self) -> &'static str {
        match self {
            Layout::Kattis => "Kattis",
            Layout::TestcaseAc => "testcase.ac",
            Layout::LibraryChecker => "Library Checker",
            Layout::Polygon => "Polygon",
        }
    }

    fn of(folder: &Path) -> Layout {
        let has = |name: &str| folder.join(name).exists();
        let is_kattis = ["problem.yaml", "input_validators", "submissions", "data"]
            .iter()
            .any(|name| has(name));
        match () {
            () if has("problem.xml") && !has("problem.yaml") => Layout::Polygon,
            () if has("info.toml") => Layout::LibraryChecker,
            () if !is_kattis && testcase_ac::is_one(folder) => Layout::TestcaseAc,
            () => Layout::Kattis,
        }
    }
}

impl Package {
    pub fn read(folder: &Path) -> Result<Package> {
        let layout = Layout::of(folder);
        let mut package = match layout {
            Layout::Kattis => kattis::read(folder),
            Layout::TestcaseAc => testcase_ac::read(folder),
            Layout::LibraryChecker => library_checker::read(folder),
            Layout::Polygon => polygon::read(folder),
        }?;
        (package.layout, package.rules.root) = (layout, folder.to_owned());
        Ok(package)
    }

    /// The programs that are right. The fastest language comes first, since it lets cases grow largest.
    pub fn accepted(&self) -> Vec<PathBuf> {
        let accepted = self
            .submissions
            .iter()
            .filter(|submission| submission.expected == Expected::Accepted);
        let mut paths: Vec<PathBuf> = accepted.map(|submission| submission.path.clone()).collect();
        paths.sort_by_key(|path| !matches!(language(path), Some(Language::C | Language::Cpp)));
        paths
    }

    pub fn convention(&self, own_arguments: Option<&Vec<String>>) -> Convention {
        own_arguments
            .or(self.output_arguments.as_ref())
            .cloned()
            .map_or(
                if self.layout == Layout::TestcaseAc {
                    Convention::Trimmed
                } else {
                    Convention::Testlib
                },
                Convention::Kattis,
            )
    }
}

fn language(path: &Path) -> Option<Language> {
    Language::named(path.extension()?.to_str()?)
}

fn unsupported(path: &Path, why: &str) -> Error {
    Error::Usage(format!("{}: {why}, which is not supported", path.display()))
}

fn read_text(path: &Path) -> Result<String> {
    Ok(files::decode(&files::InputFile::read(path)?.bytes).into_owned())
}
