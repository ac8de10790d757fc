//! The test suites that cargo-compete saves as `testcases/NAME.yml`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use globset::GlobBuilder;
use serde_json::Value;

use super::listed_test;
use crate::yaml::{self, Settings};
use crate::{Comparison, Package, TestFile, unsupported};
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::Constants;
use banrye_engine::host::files;
use banrye_engine::judge::{Spacing, Tolerance};

/// `a.yml` goes with `src/bin/a.rs`.
pub fn belongs_to(suite: &Path, source: &Path) -> bool {
    suite.file_stem() == source.file_stem()
}

/// Whether a file that lies in a folder is one, and no other tool's YAML.
pub fn is_one(path: &Path) -> bool {
    match yaml::read(path, &Constants::default()) {
        Ok(suite) => suite["type"]
            .as_str()
            .is_some_and(|kind| ["batch", "interactive"].contains(&&*kind.to_lowercase())),
        Err(_) => files::folder_name(path) == "testcases",
    }
}

pub fn read(path: &Path) -> Result<Package> {
    let table = yaml::read(path, &Constants::default())?;
    let kind = table["type"].as_str().map(str::to_lowercase);
    let kind = kind.ok_or_else(|| Error::reading(path, "it is no test suite: it has no `type`"))?;
    if kind == "interactive" {
        return Err(super::interactive(path));
    } else if kind != "batch" {
        return Err(unsupported(path, format!("its type is {kind}")));
    }
    let suite = Settings::of(&table, path, "type timelimit match cases extend")?;
    let mut package = Package {
        comparison: comparison(suite)?,
        ..Package::default()
    };
    package.limits.time = suite.parsed("timelimit", "a time such as `2s`", |text| {
        let time = humantime::parse_duration(text).ok()?;
        yaml::in_range(time.as_secs_f64()).map(Duration::from_secs_f64)
    })?;
    for (number, case) in (1..).zip(entries(suite, "cases")?) {
        Settings::of(case, path, "name in out timelimit match")?;
        let input = yaml::text(&case["in"])
            .ok_or_else(|| Error::reading(path, format!("case {number} has no `in`")))?;
        let test = listed_test(path, number, &input, yaml::text(&case["out"]).as_deref());
        package.tests.push(test);
    }
    for more in entries(suite, "extend")? {
        package.tests.extend(text_files(more, path)?);
    }
    match package.tests.is_empty() {
        true => Err(Error::reading(path, "it has no cases")),
        false => Ok(package),
    }
}

fn entries<'a>(suite: Settings<'a>, key: &str) -> Result<&'a [Value]> {
    let entries = match &suite.table[key] {
        Value::Null => &[][..],
        Value::Array(entries) => entries,
        _ => return Err(Error::reading(suite.path, format!("{key} must be a list"))),
    };
    for key in ["timelimit", "match"] {
        let differs = |entry: &Value| !entry[key].is_null() && entry[key] != suite.table[key];
        if entries.iter().any(differs) {
            let why = format!("some cases have a `{key}` of their own");
            return Err(unsupported(suite.path, why));
        }
    }
    Ok(entries)
}

fn comparison(suite: Settings) -> Result<Comparison> {
    let mut comparison = Comparison::default();
    let how = &suite.table["match"];
    match how.as_str() {
        // Every suite is saved with `Lines`, whatever its judge does, and that compares tokens.
        Some("Lines" | "SplitWhitespace") => {}
        Some("Exact") => comparison.spacing = Spacing::Exact,
        None if how.is_null() => {}
        None if how.get("Float").is_some() => {
            let errors = Settings::of(&how["Float"], suite.path, "absolute_error relative_error")?;
            let error = |name| {
                let is_error = |number: &f64| number.is_finite() && *number >= 0.0;
                errors.parsed(name, "a number that is not negative", |text| {
                    text.parse().ok().filter(is_error)
                })
            };
            comparison.tolerance = Some(Tolerance {
                absolute: error("absolute_error")?.unwrap_or(0.0),
                relative: error("relative_error")?.unwrap_or(0.0),
            });
        }
        None if how.get("Checker").is_some() => {
            comparison.needs_checker =
                Some("is judged by a shell script, which is not supported".into());
        }
        _ => return Err(unsupported(suite.path, format!("its `match` is {how}"))),
    }
    Ok(comparison)
}

/// The files that an `extend` entry names. An input and its answer have the same stem.
fn text_files(entry: &Value, suite: &Path) -> Result<Vec<TestFile>> {
    if entry["type"] != "Text" {
        let why = format!("it is extended with {}", entry["type"]);
        return Err(unsupported(suite, why));
    }
    Settings::of(entry, suite, "type path in out timelimit match")?;
    let text = |key| {
        yaml::text(&entry[key])
            .ok_or_else(|| Error::reading(suite, format!("`extend` needs `{key}`")))
    };
    let folder = suite.with_file_name(text("path")?);
    let all = match folder.is_dir() {
        true => files::files_under(&folder)?,
        false => Vec::new(),
    };
    let matching = |key| -> Result<Vec<&PathBuf>> {
        // As in `.gitignore`, a pattern with no slash matches at any depth.
        let pattern = text(key)?;
        let anchor = if pattern.contains('/') { "" } else { "**/" };
        let pattern = format!("{anchor}{}", pattern.trim_start_matches('/'));
        let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
        let glob = glob.map_err(|error| Error::reading(suite, error))?;
        let glob = glob.compile_matcher();
        let matches =
            |file: &&PathBuf| file.strip_prefix(&folder).is_ok_and(|it| glob.is_match(it));
        Ok(all.iter().filter(matches).collect())
    };
    let answers = matching("out")?.into_iter();
    let answers: HashMap<_, _> = answers.map(|file| (file.file_stem(), file)).collect();
    let test = |input: &PathBuf| {
        let answer = answers.get(&input.file_stem()).copied();
        TestFile::new(input.clone(), answer.cloned())
    };
    Ok(matching("in")?.into_iter().map(test).collect())
}
