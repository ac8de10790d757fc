//! testcase.ac's layout: one flat folder, in which each file's name says what it is.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use banrye_oracle::Language;

use super::yaml::{self, Settings};
use super::{
    Comparison, Expectation, Package, Submission, TestFile, Validator, Verdicts, language,
};
use crate::limits::{JudgeLimits, is_on_baekjoon};
use banrye_engine::error::Result;
use banrye_engine::host::files::{self, name_of};
use banrye_engine::judge::{Convention, Spacing};

const KEYS: &str =
    "title externalLink authors timeLimitMs memoryLimitMb isSpecialJudge outputOnly codes";
const USUAL_MILLISECONDS: f64 = 2000.0;
const USUAL_MEMORY_MB: u64 = 256;
const LEAST_NATIVE_MEMORY_MB: u64 = 64;

pub fn is_one(folder: &Path) -> bool {
    let is_sign = |name: String| {
        ["metadata.yaml", "validator.", "correct", "generator"]
            .iter()
            .any(|start| name.starts_with(start))
            && !name.ends_with(".ctd")
    };
    files::entries(folder)
        .iter()
        .any(|path| is_sign(name_of(path)))
}

pub fn read(folder: &Path) -> Result<Package> {
    let path = folder.join("metadata.yaml");
    let table = yaml::read(&path, &Default::default())?;
    let metadata = Settings::of(&table, &path, KEYS)?;
    let is_in_boj = std::path::absolute(folder).is_ok_and(|whole| {
        [whole, files::real_path(folder)]
            .iter()
            .any(|path| files::folder_name(path) == "boj")
    });
    let mut package = Package {
        is_formal: path.exists() || is_in_boj,
        comparison: Comparison {
            convention: Convention::Trimmed,
            needs_checker: metadata
                .is_set("isSpecialJudge")?
                .then(|| "has several right answers and no checker".into()),
            ..Comparison::default()
        },
        ..Package::default()
    };
    if package.is_formal {
        let milliseconds = metadata.limit("timeLimitMs")?.unwrap_or(USUAL_MILLISECONDS);
        package.comparison.spacing = Spacing::AsOnTestcaseAc;
        package.limits = JudgeLimits {
            time: Some(Duration::from_secs_f64(milliseconds / 1000.0)),
            memory_mb: metadata
                .megabytes("memoryLimitMb")?
                .or(Some(USUAL_MEMORY_MB)),
            least_native_memory_mb: LEAST_NATIVE_MEMORY_MB,
            // The link still tells once the folder has been copied elsewhere.
            has_baekjoons_allowances: is_in_boj || is_on_baekjoon(&table["externalLink"]),
            ..JudgeLimits::default()
        };
    }
    add_files(&mut package, folder, &yaml::texts(&table["codes"]));
    if metadata.is_set("outputOnly")? {
        (package.validators, package.generators) = Default::default();
        package.tests = vec![TestFile {
            input: "/dev/null".into(),
            ..TestFile::default()
        }];
    }
    Ok(package)
}

fn add_files(package: &mut Package, folder: &Path, codes: &BTreeMap<String, String>) {
    let paths = files::entries(folder);
    let answer_of = |path: &PathBuf| {
        let name = name_of(path);
        let names = match name.starts_with("singlegen") {
            true => vec![name + ".out"],
            false => [".out", ".ans"]
                .map(|other| name.replacen(".in", other, 1))
                .into(),
        };
        let mut answers = names.into_iter().map(|name| folder.join(name));
        answers.find(|answer| answer != path && answer.is_file())
    };
    let answers = HashSet::<PathBuf>::from_iter(paths.iter().filter_map(answer_of));
    for path in paths {
        let name = name_of(&path);
        let has = |extensions: &[&str]| {
            extensions
                .iter()
                .any(|own| files::has_extension(&path, own))
        };
        let is_input = has(&["in"]);
        if answers.contains(&path) || has(&["out", "ans", "h", "hpp"]) {
            continue;
        } else if name.starts_with("correct") && !is_input {
            let expected = Expectation::only(Verdicts::AC);
            package
                .submissions
                .push(submission(path, expected, codes.get(&name)));
        } else if name.starts_with("rejected") && !is_input {
            let expected = Expectation::some(Verdicts::NOT_AC);
            package
                .submissions
                .push(submission(path, expected, codes.get(&name)));
        } else if name.starts_with("generator") && !is_input {
            package.generators.push(path);
        } else if name.starts_with("validator.") || has(&["ctd"]) {
            package.validators.push(Validator::at(path));
        } else if name.starts_with("checker.") {
            package.checkers.push(path);
        } else if name.starts_with("singlegen") && !is_input {
            package.tests.push(TestFile {
                command: Some((path.clone(), Vec::new())),
                answer: answer_of(&path),
                input: path,
                ..TestFile::default()
            });
        } else if (is_input || name.contains(".in.") || name.starts_with("testcase"))
            && !path.is_dir()
        {
            package.tests.push(TestFile {
                answer: answer_of(&path),
                input: path,
                ..TestFile::default()
            });
        }
    }
}

/// `code` is the language that `metadata.yaml` gives it, such as `cpp14`.
fn submission(path: PathBuf, expected: Expectation, code: Option<&String>) -> Submission {
    let mut submission = Submission::new(path, expected);
    let Some(code) = code else {
        return submission;
    };
    let family = code.trim_end_matches(|letter: char| letter.is_ascii_digit());
    if Language::named(family.trim_start_matches("node")) != language(&submission.path) {
        submission.unrunnable = Some(format!("its language is {code}"));
    }
    if family == "pypy" {
        submission.on_pypy()
    } else {
        submission
    }
}
