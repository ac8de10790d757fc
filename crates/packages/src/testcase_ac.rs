//! testcase.ac's layout: one flat folder, in which each file's name says what it is.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use banrye_oracle::Language;

use super::yaml::{self, Settings};
use super::{
    Expectation, Package, Submission, TestFile, Validator, Verdicts, has_any_extension, language,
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
    let starts = ["metadata.yaml", "validator.", "correct", "generator"];
    let mut names = files::entries(folder).into_iter().map(|it| name_of(&it));
    names.any(|name| starts.iter().any(|start| name.starts_with(start)) && !name.ends_with(".ctd"))
}

pub fn read(folder: &Path) -> Result<Package> {
    let path = folder.join("metadata.yaml");
    let table = yaml::read(&path, &Default::default())?;
    let metadata = Settings::of(&table, &path, KEYS)?;
    let is_boj = |path: PathBuf| files::folder_name(&path) == "boj";
    let is_in_boj = std::path::absolute(folder)
        .is_ok_and(|whole| is_boj(whole) || is_boj(files::real_path(folder)));
    let mut package = Package {
        is_formal: path.exists() || is_in_boj,
        ..Package::default()
    };
    package.comparison.convention = Convention::Trimmed;
    if metadata.is_set("isSpecialJudge")? {
        package.comparison.needs_checker = Some("has several right answers and no checker".into());
    }
    if package.is_formal {
        let milliseconds = metadata.limit("timeLimitMs")?.unwrap_or(USUAL_MILLISECONDS);
        let memory_mb = metadata.megabytes("memoryLimitMb")?;
        package.comparison.spacing = Spacing::AsOnTestcaseAc;
        package.limits = JudgeLimits {
            time: Some(Duration::from_secs_f64(milliseconds / 1000.0)),
            memory_mb: memory_mb.or(Some(USUAL_MEMORY_MB)),
            least_native_memory_mb: LEAST_NATIVE_MEMORY_MB,
            // The link still tells once the folder has been copied elsewhere.
            has_baekjoons_allowances: is_in_boj || is_on_baekjoon(&table["externalLink"]),
            ..JudgeLimits::default()
        };
    }
    add_files(&mut package, folder, &yaml::texts(&table["codes"]));
    if metadata.is_set("outputOnly")? {
        (package.validators, package.generators) = Default::default();
        package.tests = vec![TestFile::new("/dev/null".into(), None)];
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
        let has = |extensions: &[&str]| has_any_extension(&path, extensions);
        let test = || TestFile::new(path.clone(), answer_of(&path));
        let submitted = |expected| submission(path.clone(), expected, codes.get(&name));
        let is_input = has(&["in"]);
        if answers.contains(&path) || has(&["out", "ans", "h", "hpp"]) {
            continue;
        } else if name.starts_with("correct") && !is_input {
            let expected = Expectation::only(Verdicts::AC);
            package.submissions.push(submitted(expected));
        } else if name.starts_with("rejected") && !is_input {
            let expected = Expectation::some(Verdicts::NOT_AC);
            package.submissions.push(submitted(expected));
        } else if name.starts_with("generator") && !is_input {
            package.generators.push(path);
        } else if name.starts_with("validator.") || has(&["ctd"]) {
            package.validators.push(Validator::at(path));
        } else if name.starts_with("checker.") {
            package.checkers.push(path);
        } else if name.starts_with("singlegen") && !is_input {
            let command = Some((path.clone(), Vec::new()));
            package.tests.push(TestFile { command, ..test() });
        } else if (is_input || name.contains(".in.") || name.starts_with("testcase"))
            && !path.is_dir()
        {
            package.tests.push(test());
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
        submission.allow_for_pypy();
    }
    submission
}
