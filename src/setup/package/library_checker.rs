//! Library Checker's layout, which `info.toml` describes.

use std::path::Path;
use std::time::Duration;

use toml::{Table, Value};

use super::additions::Places;
use super::allowance::Allowance;
use super::markup::{Markup, Piece};
use super::{Expected, Package, Submission, TestFile, Validator, read_text};
use crate::error::{Error, Result};
use crate::host::files;
use crate::judge::Verdict;

pub fn read(folder: &Path) -> Result<Package> {
    let path = folder.join("info.toml");
    let info: Table = read_text(&path)?
        .parse()
        .map_err(|error| Error::reading(&path, error))?;
    let entries = |key| {
        info.get(key)
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .filter_map(|entry| Some((entry.get("name")?.as_str()?, entry)))
    };
    let existing = |name: &str| Some(folder.join(name)).filter(|path| path.is_file());
    let seconds = info.get("timelimit").and_then(|limit| {
        limit
            .as_float()
            .or(limit.as_integer().map(|whole| whole as f64))
    });
    let mut package = Package {
        validators: Vec::from_iter(existing("verifier.cpp").map(Validator::at)),
        checkers: Vec::from_iter(existing(
            info.get("checker")
                .and_then(Value::as_str)
                .unwrap_or("checker.cpp"),
        )),
        submissions: Vec::from_iter(existing("sol/correct.cpp").map(|path| Submission {
            path,
            expected: Expected::Accepted,
        })),
        time_limit: seconds
            .filter(|&seconds| seconds < 1e9)
            .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
        ..Package::default()
    };
    package.rules.headers.push((
        "params.h",
        parameters(info.get("params").and_then(Value::as_table)),
    ));
    let allowance = Allowance::of(&path);
    for (name, entry) in entries("tests") {
        let path = folder.join("gen").join(name);
        let stem = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        for number in 0..entry
            .get("number")
            .and_then(Value::as_integer)
            .unwrap_or(1)
            .min(1000)
        {
            let input = path.with_file_name(format!("{stem}_{number:02}.in"));
            let command = (!files::has_extension(&path, "in"))
                .then(|| (path.clone(), vec![number.to_string()]));
            package.tests.push(allowance.admit(TestFile {
                input,
                command,
                ..TestFile::default()
            })?);
        }
    }
    for (name, entry) in entries("solutions") {
        let is_set = |key| entry.get(key).and_then(Value::as_bool) == Some(true);
        let expected = match entry.get("expect").and_then(Value::as_str) {
            // It is one function, for a grader to call.
            _ if is_set("function") || name == "correct.cpp" => continue,
            Some("WA") => Expected::Fails(Some(Verdict::Wa)),
            Some("RE") => Expected::Fails(Some(Verdict::Re)),
            Some("TLE") => Expected::Fails(Some(Verdict::Tle)),
            _ if is_set("wrong") => Expected::Fails(None),
            _ if is_set("allow_re") || is_set("allow_wa") => Expected::Anything,
            _ if is_set("allow_tle") => Expected::MayBeSlow,
            _ => Expected::Accepted,
        };
        package.submissions.push(Submission {
            path: folder.join("sol").join(name),
            expected,
        });
    }
    Ok(package)
}

/// The header that Library Checker generates from `[params]`.
fn parameters(table: Option<&Table>) -> String {
    let define = |(name, value): (&String, &Value)| match value {
        Value::Integer(number) => format!("#define {name} (long long){number}\n"),
        Value::Float(number) => format!("#define {name} {number:?}\n"),
        other => format!("#define {name} {:?}\n", other.as_str().unwrap_or_default()),
    };
    table.into_iter().flatten().map(define).collect()
}

/// The answers are never stored, since the model solution gives them.
pub(super) fn places(folder: &Path, names: &[String]) -> Result<Places> {
    let path = folder.join("info.toml");
    let markup = Markup::read(&path)?;
    let outline = markup.outline();
    let entry = |name| format!("\n[[tests]]\n    name = \"{name}.in\"\n    number = 1\n");
    let entries = String::from(if outline.ends_with('\n') { "" } else { "\n" })
        + &String::from_iter(names.iter().map(entry));
    let entries = entries.replace(
        '\n',
        if outline.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        },
    );
    if (read_text(&path)? + &entries).parse::<Table>().is_err() {
        return Err(Error::reading(
            &path,
            "its tests are not a list of [[tests]] that can be added to",
        ));
    }
    let addition = (outline.len()..outline.len(), vec![Piece::Ascii(entries)]);
    Ok(Places {
        tests: names
            .iter()
            .map(|name| vec![folder.join(format!("gen/{name}_00.in"))])
            .collect(),
        list: Some((path, markup.edited(vec![addition]))),
    })
}
