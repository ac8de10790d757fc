//! A Kattis package's submissions, and what their folders and `submissions.yaml` demand of them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use banrye_oracle::Source;
use itertools::Itertools;
use serde_json::Value;

use super::programs;
use crate::expectation::Glob;
use crate::yaml::{self, Settings};
use crate::{
    Expectation, Group, Package, Rule, ScoreRule, Submission, Verdicts, is_listed, unknown_key,
    unsupported,
};
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::{Constants, kattis_code};
use banrye_engine::host::files::{self, name_of};

const RULE_KEYS: &str = "permitted required score message use_for_time_limit";
const PROGRAM_KEYS: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];
/// Each is matched against every submission or test.
const MOST_PATTERNS: usize = 1000;
const LONGEST_PATTERN: usize = 200;

impl Rule {
    /// It demands nothing.
    fn lax() -> Rule {
        Rule::new(Verdicts::ANY, Verdicts::ANY)
    }
}

/// A lower score is still an acceptance here.
fn accepted() -> Verdicts {
    Verdicts::AC | Verdicts::PARTIAL
}

fn of_folder(name: &str, is_legacy: bool) -> Expectation {
    let (wa, tle, re) = (Verdicts::WA, Verdicts::TLE, Verdicts::RE);
    let (also_permitted, required) = match name {
        "accepted" => (Verdicts::NONE, Verdicts::ANY),
        "wrong_answer" => (wa, wa),
        "time_limit_exceeded" if is_legacy => (wa | tle, tle),
        "time_limit_exceeded" => (tle, tle),
        "run_time_error" if is_legacy => (Verdicts::ANY, re),
        "run_time_error" => (re, re),
        "brute_force" => (tle | re, tle | re),
        "rejected" => (Verdicts::ANY, wa | tle | re),
        "partially_accepted" => (Verdicts::ANY, Verdicts::NOT_AC),
        _ => (Verdicts::ANY, Verdicts::ANY),
    };
    let mut rules = vec![Rule {
        sets_time_limit: !is_legacy || name == "accepted",
        ..Rule::new(accepted() | also_permitted, required)
    }];
    rules.extend((name == "partially_accepted").then(|| Rule::new(Verdicts::ANY, accepted())));
    Expectation(rules)
}

/// What `submissions.yaml` has under one pattern.
struct Entry<'a> {
    pattern: &'a str,
    submissions: Glob,
    settings: Settings<'a>,
    /// Those of its rules that are about some tests only.
    group_rules: Vec<Rule>,
    scores: Vec<ScoreRule>,
}

pub fn read_into(package: &mut Package, root: &Path, is_legacy: bool) -> Result<()> {
    let folder = root.join("submissions");
    let path = folder.join("submissions.yaml");
    let table = yaml::read(&path, &Constants::default())?;
    let entries = entries(&table, &path, package)?;
    let mut places = Vec::new();
    for kind in files::entries(&folder) {
        let kind_name = name_of(&kind);
        for program in programs(&kind) {
            let place = format!("{kind_name}/{}", name_of(&program));
            let is_own = |entry: &&Entry| entry.submissions.matches(&place);
            let own = Vec::from_iter(entries.iter().filter(is_own));
            let mut expected = of_folder(&kind_name, is_legacy);
            for entry in &own {
                // A folder's own name changes its default, and any other pattern adds to that.
                if entry.pattern == kind_name {
                    expected.0[0] = rule(entry.settings, expected.0[0].clone())?;
                } else {
                    expected.0.push(rule(entry.settings, Rule::lax())?);
                }
                expected.0.extend(entry.group_rules.iter().cloned());
            }
            expected
                .0
                .extend(expected_grades(&program, package.subtasks()));
            let tables = own.iter().rev().map(|entry| entry.settings.table);
            let setting = |key| tables.clone().find_map(|table| yaml::text(&table[key]));
            let (entrypoint, language) = (setting("entrypoint"), setting("language"));
            let mut submission = submission(program, expected, entrypoint, language);
            submission.scores = own.iter().flat_map(|entry| entry.scores.clone()).collect();
            submission.is_right =
                kind_name == "accepted" && submission.expected.permitted() == accepted();
            package.submissions.push(submission);
            places.push(place);
        }
    }
    let is_idle = |entry: &&Entry| !places.iter().any(|place| entry.submissions.matches(place));
    for Entry { pattern, .. } in entries.iter().filter(is_idle) {
        let note = format!("`{pattern}` in submissions.yaml matches no submission");
        package.notes.push(note);
    }
    if !package.submissions.iter().any(|own| own.is_right) {
        for submission in &mut package.submissions {
            submission.is_right = submission.expected.permitted() == accepted();
        }
    }
    Ok(())
}

fn entries<'a>(table: &'a Value, path: &'a Path, package: &mut Package) -> Result<Vec<Entry<'a>>> {
    let mut patterns = 0;
    let mut glob = |pattern: &str| {
        patterns += 1;
        if patterns > MOST_PATTERNS || pattern.len() > LONGEST_PATTERN {
            let why = format!(
                "it passes the limit of {MOST_PATTERNS} patterns of {LONGEST_PATTERN} bytes"
            );
            return Err(Error::reading(path, why));
        } else if pattern.contains("**") || pattern.contains('[') {
            let why = format!("it has the pattern `{pattern}`");
            return Err(unsupported(path, why));
        }
        // No name in a package has a space.
        Glob::new(pattern.replace(' ', "").trim_end_matches('/'))
            .map_err(|why| Error::reading(path, why))
    };
    let mut note_unauditable = |table: &Value| {
        let why = match () {
            () if !table["score"].is_null() && !package.comparison.scoring.reads_files => {
                "it demands a `score` in a pass-fail problem"
            }
            () if !table["message"].is_null() && package.checkers.is_empty() => {
                "it demands a `message` of the default output validator"
            }
            () => return,
        };
        package.unauditable = Some(unsupported(path, why).to_string());
    };
    let mut entries = Vec::new();
    for (pattern, table) in members(table, path)? {
        note_unauditable(table);
        let (mut group_rules, mut scores) =
            (Vec::new(), Vec::from_iter(score_rule(table, None, path)?));
        for (key, of_group) in members(table, path)? {
            if PROGRAM_KEYS.contains(&&**key) || is_listed(key, RULE_KEYS) {
                continue;
            } else if !of_group.is_object() {
                return Err(unknown_key(path, key));
            }
            note_unauditable(of_group);
            let tests = glob(key)?;
            if !package.lacks_tests && !package.tests.iter().any(|test| tests.matches(&test.place))
            {
                package.notes.push(format!(
                    "`{key}` in submissions.yaml matches no test, so its rule is not checked"
                ));
            }
            scores.extend(score_rule(of_group, Some(tests.clone()), path)?);
            let mut usual = Rule::lax();
            usual.tests = Some(tests);
            group_rules.push(rule(Settings::of(of_group, path, RULE_KEYS)?, usual)?);
        }
        entries.push(Entry {
            pattern,
            submissions: glob(pattern)?,
            settings: Settings { table, path },
            group_rules,
            scores,
        });
    }
    Ok(entries)
}

fn score_rule(table: &Value, groups: Option<Glob>, path: &Path) -> Result<Option<ScoreRule>> {
    let ends = yaml::words(&table["score"])
        .into_iter()
        .map(|word| word.parse::<f64>().ok());
    let range = match ends.collect_vec()[..] {
        [] => return Ok(None),
        [Some(only)] => only..=only,
        [Some(least), Some(most)] => least..=most,
        _ => {
            return Err(Error::reading(
                path,
                "a `score` must be a number, or a list of two",
            ));
        }
    };
    Ok(Some(ScoreRule { groups, range }))
}

/// Nordic olympiads give a verdict for each subtask in a comment: `@EXPECTED_GRADES@ AC AC TLE`.
fn expected_grades(program: &Path, subtasks: &[Group]) -> Vec<Rule> {
    let text = (!subtasks.is_empty())
        .then(|| files::text_of(program))
        .flatten()
        .unwrap_or_default();
    let line = text
        .lines()
        .find_map(|line| line.split_once("@EXPECTED_GRADES@"))
        .unwrap_or_default()
        .1;
    let grades = line
        .split_whitespace()
        .take_while(|word| is_listed(word, "AC WA TLE RTE"))
        .collect_vec();
    let rule = |(grade, subtask): (&&str, &Group)| {
        // The grade is that of the first test to fail, which may differ on another machine.
        let (permitted, required) = if *grade == "AC" {
            (accepted(), Verdicts::ANY)
        } else {
            (Verdicts::ANY, Verdicts::NOT_AC)
        };
        Some(Rule {
            tests: Some(Glob::new(&globset::escape(&subtask.place)).ok()?),
            sets_time_limit: false,
            ..Rule::new(permitted, required)
        })
    };
    grades
        .iter()
        .zip(subtasks)
        .filter(|_| grades.len() == subtasks.len())
        .filter_map(rule)
        .collect()
}

fn members<'a>(table: &'a Value, path: &Path) -> Result<Vec<(&'a String, &'a Value)>> {
    if !table.is_object() {
        Settings::of(table, path, "")?;
    }
    Ok(yaml::members(table).collect())
}

/// The usual rule, but for the keys that are given.
fn rule(settings: Settings, usual: Rule) -> Result<Rule> {
    let Settings { table, path } = settings;
    let named = |name: &String| match &*name.to_uppercase() {
        "AC" => Ok(accepted()),
        "WA" => Ok(Verdicts::WA),
        "TLE" => Ok(Verdicts::TLE),
        "RTE" => Ok(Verdicts::RE),
        _ => Err(unsupported(path, format!("it has the verdict `{name}`"))),
    };
    let verdicts = |key: &str, usual: Verdicts| match &table[key] {
        Value::Null => Ok(usual),
        names => yaml::words(names)
            .iter()
            .map(named)
            .fold_ok(Verdicts::NONE, |all, one| all | one),
    };
    let mut rule = Rule {
        permitted: verdicts("permitted", usual.permitted)?,
        required: verdicts("required", usual.required)?,
        message: yaml::text(&table["message"]).filter(|message| !message.is_empty()),
        ..usual
    };
    match yaml::text(&table["use_for_time_limit"]).as_deref() {
        None => {}
        Some("lower") => {
            rule.permitted = rule.permitted & (accepted() | Verdicts::WA | Verdicts::RE)
        }
        Some("upper") => rule.required = rule.required & Verdicts::TLE,
        Some(_) => rule.sets_time_limit = settings.is_set("use_for_time_limit")?,
    }
    Ok(rule)
}

fn submission(
    program: PathBuf,
    expected: Expectation,
    entrypoint: Option<String>,
    language: Option<String>,
) -> Submission {
    let entrypoint = entrypoint.filter(|_| program.is_dir());
    // It names a file, or a class as in `Main` and `MainKt`.
    let main_file = entrypoint.as_ref().and_then(|name| {
        let class = name.strip_suffix("Kt").unwrap_or(name);
        let is_class = |stem: &OsStr| stem.eq_ignore_ascii_case(class);
        let mut files = files::entries(&program).into_iter();
        files.find(|file| name_of(file) == *name || file.file_stem().is_some_and(is_class))
    });
    let missing = entrypoint.filter(|_| main_file.is_none());
    let mut submission = Submission::new(main_file.unwrap_or(program), expected);
    let is_foreign = |code: &String| {
        Source::read(&submission.path)
            .is_ok_and(|source| kattis_code(source.language()).is_some_and(|own| own != code))
    };
    let why = missing.map(|name| format!("no file at its top holds its entry point, {name}"));
    let foreign = language.filter(is_foreign);
    let why = why.or(foreign.map(|code| format!("its language is {code}")));
    submission.unrunnable = submission.unrunnable.take().or(why);
    submission
}
