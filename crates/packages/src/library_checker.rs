//! Library Checker's layout, which `info.toml` describes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use toml::{Table, Value};

use super::additions::Places;
use super::allowance::Allowance;
use super::markup::Markup;
use super::{
    Expectation, Package, Rule, Submission, TestFile, Validator, Verdicts, if_file, is_listed,
    read_text, unknown_key, yaml,
};
use banrye_engine::error::{Error, Result};
use banrye_engine::host::files;

const KEYS: &str = "title timelimit forum checker verifier tests solutions params";
const TEST_KEYS: &str = "name number";
const SOLUTION_KEYS: &str = "name expect wrong function allow_wa allow_re allow_tle";

/// A table of `info.toml`.
#[derive(Clone, Copy)]
struct Info<'a> {
    table: &'a Table,
    path: &'a Path,
}

impl<'a> Info<'a> {
    fn of(table: &'a Table, path: &'a Path, known: &str) -> Result<Info<'a>> {
        match table.keys().find(|key| !is_listed(key, known)) {
            Some(key) => Err(unknown_key(path, key)),
            None => Ok(Info { table, path }),
        }
    }

    /// `None` if it is not there.
    fn get<T>(
        self,
        key: &str,
        wanted: &str,
        read: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let wrong = || Error::reading(self.path, format!("{key} must be {wanted}"));
        let value = self.table.get(key);
        value.map(|value| read(value).ok_or_else(wrong)).transpose()
    }

    fn is_set(self, key: &str) -> Result<bool> {
        Ok(self.get(key, "true or false", Value::as_bool)? == Some(true))
    }

    /// The tables of a list, each with its name.
    fn entries(self, key: &str, known: &str) -> Result<Vec<(&'a str, Info<'a>)>> {
        let named = |entry: &'a Value| Some((entry.get("name")?.as_str()?, entry.as_table()?));
        let all = |list: &'a Value| Option::<Vec<_>>::from_iter(list.as_array()?.iter().map(named));
        let entries = self.get(key, "a list of tables, each with a name", all)?;
        let checked = |(name, table)| Ok((name, Info::of(table, self.path, known)?));
        entries.into_iter().flatten().map(checked).collect()
    }

    /// A program that may be left out, unless it is named.
    fn program(self, key: &str) -> Result<Vec<PathBuf>> {
        let usual = if_file(self.path.with_file_name(format!("{key}.cpp")));
        let name = self.get(key, "a path", Value::as_str)?;
        let named = name.map(|name| self.path.with_file_name(name));
        Ok(Vec::from_iter(named.or(usual)))
    }
}

pub fn read(folder: &Path) -> Result<Package> {
    let path = folder.join("info.toml");
    let table = read_text(&path)?.parse::<Table>();
    let table = table.map_err(|error| Error::reading(&path, error))?;
    let info = Info::of(&table, &path, KEYS)?;
    let seconds = info.get("timelimit", "a positive number", |limit| {
        let whole = limit.as_integer().map(|whole| whole as f64);
        yaml::in_range(limit.as_float().or(whole)?)
    })?;
    let header = info.get("params", "a table of numbers and strings", parameters)?;
    // The problem set keeps it two folders above each problem.
    let whole = files::real_path(folder);
    let mut commons = whole.ancestors().take(4).map(|above| above.join("common"));
    let verifiers = info.program("verifier")?;
    let mut package = Package {
        is_formal: true,
        validators: verifiers.into_iter().map(Validator::at).collect(),
        checkers: info.program("checker")?,
        tests: tests(info, folder)?,
        submissions: submissions(info, &folder.join("sol"))?,
        ..Package::default()
    };
    package.limits.time = seconds.map(Duration::from_secs_f64);
    package.rules.headers = vec![("params.h", header.unwrap_or_default())];
    package.rules.header_folder = commons.find(|common| common.is_dir());
    Ok(package)
}

fn tests(info: Info, folder: &Path) -> Result<Vec<TestFile>> {
    let (allowance, mut tests) = (Allowance::of(info.path), Vec::new());
    for (name, entry) in info.entries("tests", TEST_KEYS)? {
        let path = folder.join("gen").join(name);
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let count = entry.get("number", "an integer", Value::as_integer)?;
        for number in 0..count.unwrap_or(1) {
            let mut test =
                TestFile::new(path.with_file_name(format!("{stem}_{number:02}.in")), None);
            if !files::has_extension(&path, "in") {
                test.command = Some((path.clone(), vec![number.to_string()]));
            }
            tests.push(allowance.admit(test)?);
        }
    }
    Ok(tests)
}

fn submissions(info: Info, folder: &Path) -> Result<Vec<Submission>> {
    let model = if_file(folder.join("correct.cpp"));
    let mut submissions =
        Vec::from_iter(model.map(|path| Submission::new(path, Expectation::only(Verdicts::AC))));
    let wa = Verdicts::WA | Verdicts::PARTIAL;
    for (name, entry) in info.entries("solutions", SOLUTION_KEYS)? {
        let expected = entry.get("expect", "AC, WA, RE or TLE", |verdict| {
            match verdict.as_str()? {
                "AC" => Some(Verdicts::AC),
                "WA" => Some(wa),
                "RE" => Some(Verdicts::RE),
                "TLE" => Some(Verdicts::TLE),
                _ => None,
            }
        })?;
        let required = expected.or(entry.is_set("wrong")?.then_some(Verdicts::NOT_AC));
        let mut permitted = Verdicts::AC | required.unwrap_or(Verdicts::NONE);
        let (re, tle) = (Verdicts::RE, Verdicts::TLE);
        for (key, verdict) in [("allow_wa", wa), ("allow_re", re), ("allow_tle", tle)] {
            if entry.is_set(key)? {
                permitted = permitted | verdict;
            }
        }
        let rule = Rule::new(permitted, required.unwrap_or(Verdicts::ANY));
        let mut submission = Submission::new(folder.join(name), Expectation(vec![rule]));
        if entry.is_set("function")? {
            submission.unrunnable = Some("it is one function, for a grader to call".into());
        }
        submissions.extend((name != "correct.cpp").then_some(submission));
    }
    Ok(submissions)
}

/// The header that Library Checker generates from `[params]`.
fn parameters(table: &Value) -> Option<String> {
    let define = |(name, value): (&String, &Value)| match value {
        Value::Integer(number) => Some(format!("#define {name} (long long){number}\n")),
        Value::Float(number) => Some(format!("#define {name} {number:?}\n")),
        other => Some(format!("#define {name} \"{}\"\n", other.as_str()?)),
    };
    table.as_table()?.iter().map(define).collect()
}

/// The answers are never stored, since the model solution gives them.
pub(super) fn places(folder: &Path, names: &[String]) -> Result<Places> {
    let path = folder.join("info.toml");
    let markup = Markup::read(&path)?;
    let outline = markup.outline();
    let entry = |name| format!("\n[[tests]]\n    name = \"{name}.in\"\n    number = 1\n");
    let gap = if outline.ends_with('\n') { "" } else { "\n" };
    let mut entries = gap.to_owned() + &String::from_iter(names.iter().map(entry));
    if outline.contains("\r\n") {
        entries = entries.replace('\n', "\r\n");
    }
    if (read_text(&path)? + &entries).parse::<Table>().is_err() {
        let why = "its tests are not a list of [[tests]] that can be added to";
        return Err(Error::reading(&path, why));
    }
    let addition = (outline.len()..outline.len(), markup.encode(&entries));
    let input = |name| vec![folder.join(format!("gen/{name}_00.in"))];
    Ok(Places {
        tests: names.iter().map(input).collect(),
        list: Some((path, markup.edited(vec![addition]))),
    })
}
