//! Competitive Companion's JSON, which cph also keeps.

use std::path::Path;
use std::time::Duration;

use banrye_oracle::NamedFiles;
use serde_json::Value;

use super::listed_test;
use crate::limits::is_on_baekjoon;
use crate::{Package, yaml};
use banrye_engine::error::{Error, Result};
use banrye_engine::host::files::{InputFile, name_of};

/// cph names its file after the source: `a.py_HASH.prob`, in some releases with a dot in front.
pub fn belongs_to(task: &Path, source: &Path) -> bool {
    let name = name_of(task);
    let start = name.rsplit_once('_').unwrap_or_default().0;
    start.strip_prefix('.').unwrap_or(start) == name_of(source)
}

/// Whether a file that lies in a folder is one, and no other tool's JSON.
pub fn is_one(path: &Path) -> bool {
    parsed(path).is_ok_and(|task| task["tests"][0]["input"].is_string())
}

fn parsed(path: &Path) -> Result<Value> {
    serde_json::from_str(&InputFile::read(path)?.whole_text())
        .map_err(|error| Error::reading(path, error))
}

fn filled(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.trim().is_empty())
}

pub fn read(path: &Path) -> Result<Package> {
    let task = parsed(path)?;
    if task["interactive"] == true {
        return Err(super::interactive(path));
    }
    let test = |(number, test): (usize, &Value)| {
        // cph saves an answer that was never filled in as an empty one.
        let answer = filled(&test["output"]);
        Some(listed_test(path, number, test["input"].as_str()?, answer))
    };
    let listed = task["tests"].as_array().into_iter().flatten();
    let tests: Option<Vec<_>> = (1..).zip(listed).map(test).collect();
    let unlisted = || Error::reading(path, "it has no list of `tests`, each with an `input`");
    let mut tests = tests.filter(|all| !all.is_empty()).ok_or_else(unlisted)?;
    // It adds a blank test for the user to fill in, too.
    tests.retain(|test| !matches!(&test.contents, Some((input, None)) if input.trim().is_empty()));
    let mut package = Package {
        tests,
        ..Package::default()
    };
    let limit = |name: &str| match &task[name] {
        // No judge has set the limits of a problem that cph calls local.
        value if value.is_null() || task["local"] == true => Ok(None),
        value if value.as_f64().is_some_and(|number| number <= 0.0) => Ok(None),
        value => yaml::positive(value.to_string().trim_matches('"'))
            .map(Some)
            .ok_or_else(|| {
                Error::reading(path, format!("{name} is {value}, and must be a number"))
            }),
    };
    package.limits.time = limit("timeLimit")?.map(|ms| Duration::from_secs_f64(ms / 1000.0));
    package.limits.memory_mb = limit("memoryLimit")?.map(|megabytes| megabytes.ceil() as u64);
    package.limits.has_baekjoons_allowances = is_on_baekjoon(&task["url"]);
    // Some judges that name files take the standard streams as well, and the task does not say which.
    let streams = [&task["input"], &task["output"]];
    let [input, output] =
        streams.map(|own| own["fileName"].as_str().filter(|_| own["type"] == "file"));
    package.rules.files = NamedFiles::new(input, output).leniently();
    if let Some(output) = output {
        package.notes.push(format!(
            "the judge may take the output only from {output}; here a program may print it instead"
        ));
    }
    let checker = filled(&task["customCheckerPath"]);
    package.comparison.needs_checker =
        checker.map(|checker| format!("is judged by {checker}, which only runs if you name it"));
    Ok(package)
}
