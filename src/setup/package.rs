//! What a Kattis-style problem package holds.

use std::path::{Path, PathBuf};

use banrye_oracle::Language;
use yaml_rust2::{Yaml, YamlLoader};

use crate::error::{Error, Result};
use crate::host::files::{self, InputFile};
use crate::judge::Tolerance;

#[derive(Default)]
pub struct Package {
    pub accepted: Option<String>,
    pub tests: Vec<PathBuf>,
    /// Whether outputs are judged by a program of the package's own.
    pub has_output_validator: bool,
    /// That program, if it is a single file that can be run.
    pub output_validator: Option<String>,
    pub flags: Vec<String>,
    pub tolerance: Option<Tolerance>,
    pub ignore_case: bool,
}

fn files_in(package: &Path, folders: &[&str]) -> Result<Vec<PathBuf>> {
    let folders = folders
        .iter()
        .map(|folder| package.join(folder))
        .filter(|folder| folder.is_dir());
    Ok(folders
        .map(|folder| files::files_under(&folder))
        .collect::<Result<Vec<_>>>()?
        .concat())
}

fn language(path: &Path) -> Option<Language> {
    Language::named(path.extension()?.to_str()?)
}

pub fn format_of(package: &Path) -> Result<PathBuf> {
    let is_format = |path: &PathBuf| files::has_extension(path, "ctd");
    let mut formats = files_in(package, &["input_validators", "input_format_validators"])?;
    if !formats.iter().any(is_format) {
        formats = std::fs::read_dir(package)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect();
    }
    formats.retain(is_format);
    match &formats[..] {
        [format] => Ok(format.clone()),
        [] => Err(Error::Usage(format!(
            "{} has no .ctd file, in input_validators or at its top",
            package.display()
        ))),
        _ => Err(Error::Usage(format!(
            "{} has {} .ctd files, and a case made from one may break another; name one as the problem",
            package.display(),
            formats.len()
        ))),
    }
}

impl Package {
    /// Anything but a folder holds nothing.
    pub fn read(package: &Path) -> Result<Package> {
        if !package.is_dir() {
            return Ok(Package::default());
        }
        let settings = settings(&package.join("problem.yaml"))?;
        let words = |key: &str| {
            settings[key]
                .as_str()
                .unwrap_or_default()
                .split_whitespace()
                .map(String::from)
                .collect::<Vec<_>>()
        };
        if [words("validation"), words("type")]
            .concat()
            .iter()
            .any(|word| word == "interactive")
        {
            return Err(Error::Usage(format!(
                "{} is an interactive problem, which check cannot run",
                package.display()
            )));
        }
        let flags = words("validator_flags");
        let number_after = |flag: &str| {
            flags
                .iter()
                .skip_while(|word| *word != flag)
                .nth(1)?
                .parse::<f64>()
                .ok()
        };
        let [absolute, relative] = ["float_absolute_tolerance", "float_relative_tolerance"]
            .map(|flag| number_after(flag).or(number_after("float_tolerance")));
        let tolerance = Tolerance {
            absolute: absolute.unwrap_or(0.0),
            relative: relative.unwrap_or(0.0),
        };

        // The fastest language lets cases grow largest. A submission in a folder has several files.
        let mut accepted = files_in(package, &["submissions/accepted"])?;
        accepted.retain(|path| language(path).is_some() && files::folder_name(path) == "accepted");
        let fastest = accepted
            .iter()
            .min_by_key(|path| !matches!(language(path), Some(Language::C | Language::Cpp)));

        let mut tests = files_in(package, &["data"])?;
        tests.retain(|path| {
            let invalid = path.strip_prefix(package).is_ok_and(|inside| {
                ["invalid", "/bad/"]
                    .iter()
                    .any(|word| inside.to_string_lossy().contains(word))
            });
            files::has_extension(path, "in") && !invalid
        });
        let mut validators = files_in(package, &["output_validators", "output_validator"])?;
        let has_output_validator =
            !validators.is_empty() || words("validation").iter().any(|word| word == "custom");
        validators.retain(|path| language(path).is_some());
        Ok(Package {
            accepted: fastest.map(|path| path.display().to_string()),
            tests,
            has_output_validator,
            output_validator: validators
                .first()
                .filter(|_| validators.len() == 1)
                .map(|path| path.display().to_string()),
            tolerance: absolute.or(relative).map(|_| tolerance),
            ignore_case: !flags.iter().any(|flag| flag == "case_sensitive"),
            flags,
        })
    }
}

fn settings(path: &Path) -> Result<Yaml> {
    if !path.exists() {
        return Ok(Yaml::Null);
    }
    let documents = YamlLoader::load_from_str(&files::decode(&InputFile::read(path)?.bytes));
    Ok(documents
        .map_err(|error| Error::reading(path, error))?
        .into_iter()
        .next()
        .unwrap_or(Yaml::Null))
}
