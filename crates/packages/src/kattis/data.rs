//! A Kattis package's `data`: its tests, and the settings that they inherit.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::Value;

use super::validators;
use crate::allowance::Allowance;
use crate::yaml::{self, Settings};
use crate::{TestFile, Validator, ValidatorTest, if_file, is_listed, unsupported};
use banrye_engine::error::Result;
use banrye_engine::exec::BuildRules;
use banrye_engine::host::files;
use banrye_engine::host::terminal::counted;

/// Those of both formats, and on the last line BAPCtools' own.
const KEYS: &str = "on_reject grading grader_flags input_validator_flags output_validator_flags
    accept_score reject_score range max_score scoring score_aggregation static_validation_score require_pass
    args input_validator_args static_validator_args output_validator_args input_visualizer_args
    output_visualizer_args full_feedback hint description
    answer_validator_args";
const FILE_NAMES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
const OUTPUT_KEYS: [&str; 2] = ["output_validator_args", "output_validator_flags"];
const INPUT_KEYS: [&str; 2] = ["input_validator_args", "input_validator_flags"];
/// Those of the default grader by which a group fails if one of its tests does.
const STRICT_FLAGS: &str = "worst_error no_errors first_error sum avg min max ignore_sample";
pub const FORGIVING_FLAGS: [&str; 2] = ["accept_if_any_accepted", "always_accept"];
/// How the folders of `data` start that test no submission.
const NOT_TESTS: [&str; 4] = ["invalid", "valid_output", "bad", "testing_tool_test"];

/// Those of a test, of its group, and of each group above.
pub struct Inherited(Vec<Value>);

impl Inherited {
    /// The nearest setting under either name.
    pub fn get(&self, keys: [&str; 2]) -> &Value {
        let in_level = |level| keys.iter().find_map(|key| Value::get(level, key));
        self.0.iter().find_map(in_level).unwrap_or(&Value::Null)
    }

    /// A group's own, under either name of its file.
    pub fn own(&self) -> &Value {
        let is_filled = |level: &&Value| level.as_object().is_some_and(|it| !it.is_empty());
        self.0
            .iter()
            .take(FILE_NAMES.len())
            .find(is_filled)
            .unwrap_or(&Value::Null)
    }
}

pub struct Data<'a> {
    pub folder: PathBuf,
    rules: &'a BuildRules,
    checkers: &'a [PathBuf],
    common_flags: Vec<String>,
    is_scoring: bool,
    /// The settings for all tests that BAPCtools has yet to copy out of `generators.yaml`.
    to_be_generated: Value,
    allowance: Allowance,
}

impl<'a> Data<'a> {
    pub fn new(
        rules: &'a BuildRules,
        checkers: &'a [PathBuf],
        problem: &Value,
        is_scoring: bool,
    ) -> Data<'a> {
        let folder = rules.root.join("data");
        let generators = yaml::read(
            &rules.root.join("generators/generators.yaml"),
            &rules.constants,
        )
        .unwrap_or_default();
        Data {
            to_be_generated: FILE_NAMES
                .iter()
                .find_map(|name| generators.get(name))
                .cloned()
                .unwrap_or_default(),
            rules,
            checkers,
            common_flags: yaml::words(&problem["validator_flags"]),
            is_scoring,
            allowance: Allowance::of(&folder),
            folder,
        }
    }

    /// Generated cases are held to the last group, which has the widest limits where groups differ.
    pub fn usual_settings(&self) -> Result<Inherited> {
        let secret = self.folder.join("secret");
        let all = if secret.is_dir() {
            files::files_under(&secret)?
        } else {
            Vec::new()
        };
        let settings = || {
            all.iter()
                .filter(|path| FILE_NAMES.iter().any(|name| path.ends_with(name)))
                .max_by_key(|path| path.parent())
        };
        let last = all
            .iter()
            .rfind(|path| files::has_extension(path, "in"))
            .or_else(settings);
        let group = last.and_then(|path| path.parent());
        self.settings(group.unwrap_or(&secret), None)
    }

    pub fn settings_at(&self, place: &str) -> Result<Inherited> {
        self.settings(&self.folder.join(place), None)
    }

    pub fn has_settings(&self, place: &str) -> bool {
        FILE_NAMES
            .iter()
            .any(|name| self.folder.join(place).join(name).is_file())
    }

    fn settings(&self, group: &Path, input: Option<&Path>) -> Result<Inherited> {
        let mut paths = Vec::from_iter(input.map(|input| input.with_extension("yaml")));
        for group in group.ancestors().filter(|it| it.starts_with(&self.folder)) {
            paths.extend(FILE_NAMES.map(|name| group.join(name)));
        }
        let read = |path: PathBuf| {
            let table = yaml::read(&path, &self.rules.constants)?;
            let length = path.metadata().map_or(0, |file| file.len() as usize);
            self.allowance.spend(length.max(table.to_string().len()))?;
            refuse_unsupported(Settings::of(&table, &path, KEYS)?, self.is_scoring)?;
            Ok(table)
        };
        let levels = paths
            .into_iter()
            .map(read)
            .chain([Ok(self.to_be_generated.clone())]);
        levels.try_collect().map(Inherited)
    }

    pub fn input_validators(&self, settings: &Inherited) -> Vec<Validator> {
        validators::of_input(&self.rules.root, settings.get(INPUT_KEYS))
    }

    pub fn output_arguments(&self, settings: &Inherited) -> Result<Vec<String>> {
        let (name, flags) = match settings.get(OUTPUT_KEYS) {
            named @ Value::Object(_) => (named["name"].as_str(), &named["flags"]),
            plain => (plain.as_str(), plain),
        };
        let is_chosen =
            |checker: &PathBuf| name.is_some_and(|name| validators::is_named(checker, name));
        if self.checkers.len() > 1 && self.checkers.iter().any(is_chosen) {
            let why = "its `output_validator_flags` choose one of several output validators";
            return Err(unsupported(&self.folder, why));
        }
        Ok([self.common_flags.clone(), yaml::words(flags)].concat())
    }

    /// The tests of the submissions, and those of the validators.
    pub fn tests(
        &self,
        usual: &Inherited,
        notes: &mut Vec<String>,
    ) -> Result<(Vec<TestFile>, Vec<ValidatorTest>)> {
        let of_root = self.settings(&self.folder, None)?;
        let flags = yaml::words(of_root.get(["grader_flags"; 2]));
        let ignores_samples = flags.iter().any(|flag| flag == "ignore_sample");
        let usual_output = self.output_arguments(usual)?;
        let (mut tests, mut validator_tests) = (Vec::new(), Vec::new());
        for input in files::inputs_under(&self.folder)? {
            let test = self.test(input, usual, &usual_output)?;
            let mut test = self.allowance.admit(test)?;
            let group = test.place.split_once('/').unwrap_or_default().0.to_owned();
            test.is_ignored = ignores_samples && group == "sample";
            let output = if_file(test.input.with_extension("out"));
            let is_complete = match &*group {
                "invalid_input" => true,
                "sample" | "valid_output" | "invalid_output" => {
                    output.is_some() && output != test.answer
                }
                _ => false,
            };
            validator_tests.extend(is_complete.then(|| ValidatorTest {
                test: test.clone(),
                output: output.filter(|_| group != "invalid_input"),
                is_valid: !group.starts_with("invalid"),
            }));
            if !NOT_TESTS.iter().any(|start| group.starts_with(start)) {
                tests.push(test);
            }
        }
        let ignored = tests.iter().filter(|test| test.is_ignored).count();
        if ignored > 0 {
            let samples = counted(ignored, "sample");
            notes.push(format!("left out {samples}, as `ignore_sample` asks"));
        }
        Ok((tests, validator_tests))
    }

    fn test(&self, input: PathBuf, usual: &Inherited, usual_output: &[String]) -> Result<TestFile> {
        let settings = self.settings(input.parent().unwrap_or(&self.folder), Some(&input))?;
        let has_arguments = !yaml::words(settings.get(["args"; 2])).is_empty();
        if has_arguments || input.with_extension("files").is_dir() {
            let why = "it gives submissions `args` or `.files`";
            return Err(unsupported(&input, why));
        }
        let flag_bytes = self.common_flags.iter().map(String::len).sum();
        self.allowance.spend(flag_bytes)?;
        let place = input.strip_prefix(&self.folder).unwrap_or(&input);
        Ok(TestFile {
            place: place.with_extension("").display().to_string(),
            output_arguments: Some(self.output_arguments(&settings)?)
                .filter(|own| own != usual_output),
            validators: (settings.get(INPUT_KEYS) != usual.get(INPUT_KEYS))
                .then(|| self.input_validators(&settings)),
            ..TestFile::at(input)
        })
    }
}

/// A scoring problem may forgive a failed test, which then costs points: the program is still not right.
fn refuse_unsupported(Settings { table, path }: Settings, is_scoring: bool) -> Result<()> {
    let is_known =
        |flag: &str| is_listed(flag, STRICT_FLAGS) || is_scoring && FORGIVING_FLAGS.contains(&flag);
    let flags = yaml::words(&table["grader_flags"]);
    let why = match flags.iter().find(|flag| !is_known(flag)) {
        _ if !table["static_validation_score"].is_null() => "it asks for the static validator",
        _ if table["grading"] == "custom" && is_scoring => return Ok(()),
        _ if table["grading"] == "custom" => "it asks for a custom grader in a pass-fail problem",
        Some(flag) => &format!("it has the grader flag `{flag}`"),
        None => return Ok(()),
    };
    Err(unsupported(path, why))
}
