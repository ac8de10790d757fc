//! The test suites that cargo-compete saves as `testcases/NAME.yml`.

use std::path::{Path, PathBuf};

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
    match table["type"].as_str() {
        Some(kind) if kind.eq_ignore_ascii_case("Batch") => {}
        Some(kind) => {
            return Err(unsupported(
                path,
                &format!("its type is {}", kind.to_lowercase()),
            ));
        }
        None => {
            return Err(Error::reading(
                path,
                "it is no test suite: it has no `type`",
            ));
        }
    }
    let suite = Settings::of(&table, path, "type timelimit match cases extend")?;
    let mut package = Package {
        comparison: comparison(suite)?,
        ..Package::default()
    };
    package.limits.time = suite.parsed("timelimit", "a time such as `2s`", |text| {
        humantime::parse_duration(text)
            .ok()
            .and_then(|time| yaml::positive(&time.as_secs_f64().to_string()))
            .map(std::time::Duration::from_secs_f64)
    })?;
    for (number, case) in (1..).zip(entries(suite, "cases")?) {
        Settings::of(case, path, "name in out timelimit match")?;
        let input = yaml::text(&case["in"])
            .ok_or_else(|| Error::reading(path, format!("case {number} has no `in`")))?;
        package.tests.push(listed_test(
            path,
            number,
            &input,
            yaml::text(&case["out"]).as_deref(),
        ));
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
    let differs = |key: &&str| {
        entries
            .iter()
            .any(|entry| !entry[key].is_null() && entry[key] != suite.table[key])
    };
    match ["timelimit", "match"].into_iter().find(differs) {
        Some(key) => Err(unsupported(
            suite.path,
            &format!("some cases have a `{key}` of their own"),
        )),
        None => Ok(entries),
    }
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
        _ => return Err(unsupported(suite.path, &format!("its `match` is {how}"))),
    }
    Ok(comparison)
}

/// The files that an `extend` entry names. An input and its answer have the same stem.
fn text_files(entry: &Value, suite: &Path) -> Result<Vec<TestFile>> {
    if entry["type"] != "Text" {
        return Err(unsupported(
            suite,
            &format!("it is extended with {}", entry["type"]),
        ));
    }
    Settings::of(entry, suite, "type path in out timelimit match")?;
    let text = |key| {
        yaml::text(&entry[key])
            .ok_or_else(|| Error::reading(suite, format!("`extend` needs `{key}`")))
    };
    let folder = suite.with_file_name(text("path")?);
    let all = if folder.is_dir() {
        files::files_under(&folder)?
    } else {
        Vec::new()
    };
    let matching = |key| -> Result<Vec<&PathBuf>> {
        // As in `.gitignore`, a pattern with no slash matches at any depth.
        let pattern = text(key)?;
        let anchor = if pattern.contains('/') { "" } else { "**/" };
        let glob = GlobBuilder::new(&format!("{anchor}{}", pattern.trim_start_matches('/')))
            .literal_separator(true)
            .build();
        let glob = glob
            .map_err(|error| Error::reading(suite, error))?
            .compile_matcher();
        Ok(all
            .iter()
            .filter(|file| {
                file.strip_prefix(&folder)
                    .is_ok_and(|name| glob.is_match(name))
            })
            .collect())
    };
    let answers = std::collections::HashMap::<_, _>::from_iter(
        matching("out")?
            .into_iter()
            .map(|file| (file.file_stem(), file)),
    );
    let test = |input: &PathBuf| TestFile {
        answer: answers
            .get(&input.file_stem())
            .map(|answer| answer.to_path_buf()),
        input: input.clone(),
        ..TestFile::default()
    };
    Ok(matching("in")?.into_iter().map(test).collect())
}
