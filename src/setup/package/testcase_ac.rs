//! testcase.ac's layout: one flat folder, in which each file's name says what it is.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Expected, Package, Submission, TestFile, Validator, yaml};
use crate::error::Result;
use crate::host::files::{self, name_of};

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
    let metadata = yaml::read(&path, &Default::default())?;
    let limit = |name| yaml::limit(&metadata[name], name, &path);
    let mut package = Package {
        time_limit: limit("timeLimitMs")?
            .map(|milliseconds| Duration::from_secs_f64(milliseconds / 1000.0)),
        memory_mb: limit("memoryLimitMb")?.map(|megabytes| megabytes.ceil() as u64),
        needs_checker: metadata["isSpecialJudge"].as_bool() == Some(true),
        ..Package::default()
    };
    if metadata["outputOnly"].as_bool() == Some(true) {
        package.tests.push(TestFile {
            input: "/dev/null".into(),
            ..TestFile::default()
        });
    }
    for path in files::entries(folder) {
        let name = name_of(&path);
        let beside =
            |name: String| Some(folder.join(name)).filter(|answer: &PathBuf| answer.is_file());
        if name.contains(".out") || name.ends_with(".ans") {
            continue;
        } else if name.starts_with("correct") {
            package.submissions.push(Submission {
                path,
                expected: Expected::Accepted,
            });
        } else if name.starts_with("rejected") {
            package.submissions.push(Submission {
                path,
                expected: Expected::Fails(None),
            });
        } else if name.starts_with("generator") {
            package.generators.push(path);
        } else if name.starts_with("validator.") || name.ends_with(".ctd") {
            package.validators.push(Validator::at(path));
        } else if name.starts_with("checker.") {
            package.checkers.push(path);
        } else if name.starts_with("singlegen") {
            package.tests.push(TestFile {
                command: Some((path.clone(), Vec::new())),
                answer: beside(name + ".out"),
                input: path,
                ..TestFile::default()
            });
        } else if name.ends_with(".in") || name.contains(".in.") {
            let answer =
                beside(name.replacen(".in", ".out", 1)).or(beside(name.replacen(".in", ".ans", 1)));
            package.tests.push(TestFile {
                answer,
                input: path,
                ..TestFile::default()
            });
        } else if name.starts_with("testcase") {
            package.tests.push(TestFile {
                input: path,
                ..TestFile::default()
            });
        }
    }
    Ok(package)
}
