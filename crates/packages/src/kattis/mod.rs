//! The Kattis problem package format, legacy and 2025-09.

mod data;
mod grading;
mod submissions;
mod validators;

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use self::data::Data;
use self::grading::Grading;
use super::yaml::{self, Settings};
use super::{Package, TestFile, has_any_extension, is_listed, read_text, unknown_key, unsupported};
use crate::groups::{Grader, Group};
use crate::limits::{JudgeLimits, Timing};
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::{BuildRules, Constants};
use banrye_engine::host::files::{self, name_of};
use banrye_engine::judge::{Convention, Protocol};

const LEGACY_VERSIONS: &str = "legacy legacy-icpc";
const NEWER_VERSIONS: &str = "2025-09 2025-09-draft 2023-07 2023-07-draft draft";
/// Those of both formats, and on the last line BAPCtools' own.
const KEYS: &str = "problem_format_version type name uuid version author credits source source_url
    license rights_owner embargo_until limits validation validator_flags grading scoring keywords
    languages allow_file_writing constants
    verified comment ans_is_output";
const LIMIT_KEYS: &str = "time_limit time_multiplier time_multipliers time_safety_margin
    time_resolution memory output code compilation_time compilation_memory validation_time
    validation_memory validation_output validation_passes
    generator_time visualizer_time";
/// Those of `domjudge-problem.ini` that choose no other comparison or way to run.
const INI_KEYS: &str =
    "timelimit name probid short-name externalid allow_submit allow_judge points color";
/// What the format calls the typical default.
const USUAL_MEMORY_MB: u64 = 2048;

pub fn is_one(folder: &Path) -> bool {
    ["problem.yaml", "input_validators", "submissions", "data"]
        .iter()
        .any(|name| folder.join(name).exists())
}

pub fn read(folder: &Path) -> Result<Package> {
    let path = folder.join("problem.yaml");
    let table = yaml::read(&path, &Constants::default())?;
    let settings = Settings::of(&table, &path, KEYS)?;
    let is_legacy = is_legacy(settings)?;
    let limits = settings.section("limits", LIMIT_KEYS)?;
    let (is_scoring, protocol) = kind(settings, limits, folder)?;
    let generators = folder.join("generators/generators.yaml");
    let tool_seconds = limits.limit("validation_time")?;
    let rules = BuildRules {
        root: folder.to_owned(),
        constants: constants(&table["constants"]),
        // BAPCtools leaves them alone, as the judges that it exports to do.
        has_plain_submissions: generators.is_file(),
        include: Some(folder.join("include")),
        tool_time: tool_seconds.map(Duration::from_secs_f64),
        tool_memory_mb: limits.megabytes("validation_memory")?,
        ..BuildRules::default()
    };
    let mut package = Package {
        is_formal: path.exists() || folder.join("data").is_dir(),
        checkers: validators::of_output(folder, &yaml::words(&table["validation"]))?,
        limits: judge_limits(settings, limits, is_legacy)?,
        protocol,
        ..Package::default()
    };
    if protocol.is_some() && package.checkers.len() != 1 {
        let why = "an interactive or multi-pass problem needs one output validator";
        return Err(Error::reading(folder, why));
    }
    let data = Data::new(&rules, &package.checkers, &table, is_scoring);
    let usual = data.usual_settings()?;
    (package.tests, package.validator_tests) = data.tests(&usual, &mut package.notes)?;
    package.validators = data.input_validators(&usual);
    package.comparison.convention = Convention::Kattis(data.output_arguments(&usual)?);
    let minimizes = |key| table[key]["objective"] == "min";
    package.comparison.scoring.reads_files = is_scoring;
    package.comparison.scoring.is_minimized = minimizes("grading") || minimizes("scoring");
    let is_secret = |test: &TestFile| test.place.starts_with("secret/");
    if generators.is_file() && !package.tests.iter().any(is_secret) {
        package.lacks_tests = true;
        let shown = generators.display();
        let note = format!("`bt generate` has yet to make the secret tests of {shown}");
        package.notes.push(note);
    }
    let secret = Vec::from_iter(package.tests.iter().filter(|test| is_secret(test)));
    if is_scoring && folder.join("data/secret").is_dir() {
        let grader = programs(&folder.join("graders"))
            .pop()
            .map(|path| Grader::new(path, &rules).into());
        let scores = Grading {
            data: &data,
            grader,
            is_legacy,
        }
        .group("secret", &secret)?;
        package.score_as(scores.groups.last().unwrap_or(&scores));
        package.scores = Some(scores);
    }
    submissions::read_into(&mut package, folder, is_legacy && path.exists())?;
    Ok(Package { rules, ..package })
}

fn is_legacy(Settings { table, path }: Settings) -> Result<bool> {
    match yaml::text(&table["problem_format_version"]) {
        None => Ok(true),
        Some(version) if is_listed(&version, LEGACY_VERSIONS) => Ok(true),
        Some(version) if is_listed(&version, NEWER_VERSIONS) => Ok(false),
        Some(version) => Err(unsupported(path, format!("its format is {version}"))),
    }
}

/// Whether it is scoring, and how a test is run.
fn kind(settings: Settings, limits: Settings, folder: &Path) -> Result<(bool, Option<Protocol>)> {
    let words = ["type", "validation"].map(|key| yaml::words(&settings.table[key]));
    let (mut is_scoring, mut is_interactive, mut most_passes) = (false, false, 1);
    for word in words.concat().join(" ").to_lowercase().split_whitespace() {
        match &*word.replace(['_', '-'], "") {
            "passfail" | "default" | "custom" => {}
            "scoring" | "score" => is_scoring = true,
            "interactive" => is_interactive = true,
            "multipass" => {
                most_passes = limits
                    .limit("validation_passes")?
                    .map_or(2, |passes| passes as usize)
                    .max(2)
            }
            _ => return Err(unsupported(folder, format!("its type is {word}"))),
        }
    }
    let protocol = Protocol::Kattis {
        is_interactive,
        most_passes,
    };
    Ok((
        is_scoring,
        (is_interactive || most_passes > 1).then_some(protocol),
    ))
}

fn judge_limits(settings: Settings, limits: Settings, is_legacy: bool) -> Result<JudgeLimits> {
    let multipliers = limits.section("time_multipliers", "ac_to_time_limit time_limit_to_tle")?;
    let multiplier = multipliers.limit("ac_to_time_limit")?;
    let multiplier = multiplier.or(limits.limit("time_multiplier")?);
    let time = limits.limit("time_limit")?;
    let time = time.or(time_limit_beside(settings.path)?);
    let usual_memory = settings.path.exists().then_some(USUAL_MEMORY_MB);
    let languages = yaml::words(&settings.table["languages"]);
    Ok(JudgeLimits {
        time: time.map(Duration::from_secs_f64),
        timing: Some(Timing {
            multiplier: multiplier.unwrap_or(if is_legacy { 5.0 } else { 2.0 }),
            resolution: limits.limit("time_resolution")?.unwrap_or(1.0),
        }),
        memory_mb: limits.megabytes("memory")?.or(usual_memory),
        output_mb: limits.megabytes("output")?,
        code_kb: limits.limit("code")?,
        languages: Some(languages).filter(|codes| !codes.is_empty() && codes != &["all"]),
        ..JudgeLimits::default()
    })
}

/// Legacy packages have no key for it, so their tools keep it in a file of their own.
fn time_limit_beside(settings: &Path) -> Result<Option<f64>> {
    let [plain, ini] =
        [".timelimit", "domjudge-problem.ini"].map(|name| settings.with_file_name(name));
    let mut written = None;
    if ini.exists() {
        let text = read_text(&ini)?;
        let is_comment = |line: &str| line.trim_start().starts_with([';', '#']);
        let lines = text.lines().filter(|line| !is_comment(line));
        for (key, value) in lines.filter_map(|line| line.split_once('=')) {
            let (key, value) = (key.trim(), value.split(';').next().unwrap_or(value));
            let value = value.trim().trim_matches(['\'', '"']);
            if key == "timelimit" {
                written = Some((&ini, value.to_owned()));
            } else if !value.is_empty() && !is_listed(key, INI_KEYS) {
                return Err(unknown_key(&ini, key));
            }
        }
    }
    if plain.exists()
        && let text = read_text(&plain)?.trim()
        && !text.is_empty()
    {
        written = Some((&plain, text.to_owned()));
    }
    let parse = |(path, written): (&PathBuf, String)| {
        let why = format!("the time limit is `{written}`, and must be a positive number");
        yaml::positive(&written).ok_or(Error::reading(path, why))
    };
    written.map(parse).transpose()
}

fn constants(table: &Value) -> Constants {
    let constant = |(name, value): (&String, &Value)| {
        let mut variants = yaml::texts(value);
        variants.extend(yaml::text(value).map(|plain| (Constants::PLAIN.into(), plain)));
        (name.clone(), variants)
    };
    Constants(yaml::members(table).map(constant).collect())
}

/// A program is a file or a folder.
fn programs(folder: &Path) -> Vec<PathBuf> {
    let is_aside = |path: &PathBuf| {
        let name = name_of(path);
        has_any_extension(path, &["md", "txt", "h", "hpp", "yaml", "pyc"])
            || ["README", "__pycache__"].contains(&&*name)
            // An editor's copies, whose names the format rules out.
            || name.starts_with(['-', '#'])
            || name.ends_with('~')
    };
    let entries = files::entries(folder).into_iter();
    entries.filter(|path| !is_aside(path)).collect()
}

/// Where a new test goes. A group that has groups of its own holds no tests.
pub fn last_group(package: &Package, subtask: Option<&Group>) -> PathBuf {
    let secret = package
        .rules
        .root
        .join("data")
        .join(subtask.map_or("secret", |it| &it.place));
    let groups = package.tests.iter().filter_map(|test| test.input.parent());
    let last = groups.rev().find(|group| group.starts_with(&secret));
    last.map_or(secret.clone(), Path::to_owned)
}
