//! The Kattis problem package format, legacy and 2025-09.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use super::allowance::Allowance;
use super::{Expected, Package, Submission, TestFile, Validator, language, unsupported, yaml};
use crate::error::{Error, Result};
use crate::exec::{BuildRules, Constants};
use crate::host::files::{self, name_of};
use crate::judge::Verdict;

const UNSUPPORTED_TYPES: [&str; 3] = ["interactive", "multi-pass", "submit-answer"];
/// Folders of `data` that test the validators, not the submissions.
const NOT_TESTS: [&str; 3] = ["invalid", "valid_output", "bad"];
const OUTPUT_KEYS: [&str; 2] = ["output_validator_args", "output_validator_flags"];
const INPUT_KEYS: [&str; 2] = ["input_validator_args", "input_validator_flags"];

pub fn read(folder: &Path) -> Result<Package> {
    let path = folder.join("problem.yaml");
    let settings = yaml::read(&path, &Constants::default())?;
    let validation = yaml::words(&settings["validation"]);
    let kinds = [yaml::words(&settings["type"]), validation.clone()]
        .concat()
        .join(" ")
        .to_lowercase()
        .replace(['_', '-'], "");
    if let Some(kind) = UNSUPPORTED_TYPES
        .iter()
        .find(|kind| kinds.contains(&kind.replace('-', "")))
    {
        return Err(unsupported(folder, &format!("its type is {kind}")));
    }
    let rules = BuildRules {
        root: folder.to_owned(),
        constants: constants(&settings["constants"]),
        include: Some(folder.join("include")),
        ..BuildRules::default()
    };
    let data = Data {
        folder: folder.join("data"),
        rules: &rules,
        common_flags: yaml::words(&settings["validator_flags"]),
        allowance: Allowance::of(&folder.join("data")),
    };
    let inputs = data.inputs()?;
    // Generated cases are held to the last group, which has the widest limits where groups differ.
    let last = inputs
        .iter()
        .rfind(|input| input.starts_with(data.folder.join("secret")));
    let usual = data.settings(
        last.and_then(|input| input.parent())
            .unwrap_or(&data.folder.join("secret")),
        None,
    )?;
    let output_arguments = data.output_arguments(&usual);
    let tests = inputs
        .into_iter()
        .map(|input| {
            data.allowance
                .admit(data.test(input, &usual, &output_arguments)?)
        })
        .collect::<Result<_>>()?;

    let checkers = output_validators(folder, &validation)?;
    let limit = |name| yaml::limit(&settings["limits"][name], name, &path);
    let beside = folder.join(".timelimit");
    let time = limit("time_limit")?.or(yaml::limit(
        &yaml::read(&beside, &rules.constants)?,
        "the time limit",
        &beside,
    )?);
    Ok(Package {
        validators: input_validators(folder, inherited(&usual, INPUT_KEYS)),
        tests,
        submissions: submissions(&folder.join("submissions")),
        checkers,
        output_arguments: Some(output_arguments),
        time_limit: time.map(Duration::from_secs_f64),
        memory_mb: limit("memory")?.map(|megabytes| megabytes.ceil() as u64),
        output_mb: limit("output")?.map(|megabytes| megabytes.ceil() as u64),
        rules,
        ..Package::default()
    })
}

fn constants(table: &Value) -> Constants {
    let constant = |(name, value): (&String, &Value)| {
        let mut variants = yaml::texts(value);
        variants.extend(yaml::text(value).map(|plain| (Constants::PLAIN.into(), plain)));
        (name.clone(), variants)
    };
    Constants(
        table
            .as_object()
            .into_iter()
            .flatten()
            .map(constant)
            .collect(),
    )
}

/// A program is a file or a folder.
fn programs(folder: &Path) -> Vec<PathBuf> {
    let is_aside = |path: &PathBuf| {
        ["md", "txt", "h", "hpp", "yaml", "pyc"]
            .iter()
            .any(|extension| files::has_extension(path, extension))
            || ["README", "__pycache__"].contains(&&*name_of(path))
    };
    files::entries(folder)
        .into_iter()
        .filter(|path| !is_aside(path))
        .collect()
}

fn submissions(folder: &Path) -> Vec<Submission> {
    let of_kind = |kind: PathBuf| {
        let expected = match &*name_of(&kind) {
            "accepted" => Expected::Accepted,
            "wrong_answer" => Expected::Fails(Some(Verdict::Wa)),
            "time_limit_exceeded" | "brute_force" => Expected::Fails(Some(Verdict::Tle)),
            "run_time_error" => Expected::Fails(Some(Verdict::Re)),
            "rejected" | "partially_accepted" => Expected::Fails(None),
            _ => Expected::Anything,
        };
        programs(&kind)
            .into_iter()
            .map(move |path| Submission { path, expected })
    };
    files::entries(folder)
        .into_iter()
        .flat_map(of_kind)
        .collect()
}

/// Where a new test goes. A group that has groups of its own holds no tests.
pub fn last_group(package: &Package) -> PathBuf {
    let secret = package.rules.root.join("data/secret");
    let last = package.tests.iter().rev().find_map(|test| {
        test.input
            .parent()
            .filter(|group| group.starts_with(&secret))
    });
    last.map_or(secret.clone(), Path::to_owned)
}

fn input_validators(folder: &Path, arguments: &Value) -> Vec<Validator> {
    let is_format = |path: &PathBuf| files::has_extension(path, "ctd");
    let mut paths = ["input_validators", "input_format_validators"]
        .map(|name| programs(&folder.join(name)))
        .concat();
    for path in &mut paths {
        *path = files::entries(path)
            .into_iter()
            .find(is_format)
            .unwrap_or(path.clone());
    }
    if !paths.iter().any(is_format) {
        paths.extend(files::entries(folder).into_iter().filter(is_format));
    }
    let validator = |path: PathBuf| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let own = match arguments {
            Value::Object(_)
                if arguments["name"]
                    .as_str()
                    .is_some_and(|only| only == name || only == name_of(&path)) =>
            {
                &arguments["flags"]
            }
            Value::Object(_) if arguments.get(&*name).is_none() => &arguments[&*name_of(&path)],
            Value::Object(_) => &arguments[&*name],
            for_all => for_all,
        };
        Validator {
            arguments: yaml::words(own),
            path,
            accepts: &[42],
        }
    };
    paths.into_iter().map(validator).collect()
}

fn output_validators(folder: &Path, validation: &[String]) -> Result<Vec<PathBuf>> {
    if validation.first().is_some_and(|word| word == "default") {
        return Ok(Vec::new());
    }
    let mut validators = programs(&folder.join("output_validators"));
    // The newer folder is itself the program, though some packages keep one more level.
    let single = folder.join("output_validator");
    match &programs(&single)[..] {
        [] => {}
        [only] if only.is_dir() && language(only).is_none() => validators.push(only.clone()),
        _ => validators.push(single),
    }
    if validators.is_empty() && validation.iter().any(|word| word == "custom") {
        return Err(Error::Usage(format!(
            "{} asks for custom validation, and has no output validator",
            folder.display()
        )));
    }
    Ok(validators)
}

/// The nearest setting under either name.
fn inherited<'a>(settings: &'a [Value], keys: [&str; 2]) -> &'a Value {
    let mut values = settings
        .iter()
        .flat_map(|level| keys.map(|key| level.get(key)));
    values.find_map(|value| value).unwrap_or(&Value::Null)
}

struct Data<'a> {
    folder: PathBuf,
    rules: &'a BuildRules,
    common_flags: Vec<String>,
    allowance: Allowance,
}

impl Data<'_> {
    fn inputs(&self) -> Result<Vec<PathBuf>> {
        let is_test = |path: &PathBuf| {
            let group = path
                .ancestors()
                .skip(1)
                .find(|group| group.parent() == Some(&self.folder));
            group.is_none_or(|group| {
                !NOT_TESTS
                    .iter()
                    .any(|start| name_of(group).starts_with(start))
            })
        };
        let mut inputs = files::inputs_under(&self.folder)?;
        inputs.retain(is_test);
        Ok(inputs)
    }

    /// Those of a test, of its group, and of each group above.
    fn settings(&self, group: &Path, input: Option<&Path>) -> Result<Vec<Value>> {
        let groups = group
            .ancestors()
            .take_while(|group| group.starts_with(&self.folder));
        let of_groups = groups
            .flat_map(|group| ["test_group.yaml", "testdata.yaml"].map(|name| group.join(name)));
        let paths = input
            .map(|input| input.with_extension("yaml"))
            .into_iter()
            .chain(of_groups);
        let read = |path: PathBuf| {
            let settings = yaml::read(&path, &self.rules.constants)?;
            let length = path.metadata().map_or(0, |file| file.len() as usize);
            self.allowance
                .spend(length.max(settings.to_string().len()))?;
            Ok(settings)
        };
        paths.map(read).collect()
    }

    fn output_arguments(&self, settings: &[Value]) -> Vec<String> {
        let own = match inherited(settings, OUTPUT_KEYS) {
            named @ Value::Object(_) => &named["flags"],
            plain => plain,
        };
        [self.common_flags.clone(), yaml::words(own)].concat()
    }

    fn test(&self, input: PathBuf, usual: &[Value], usual_output: &[String]) -> Result<TestFile> {
        let settings = self.settings(input.parent().unwrap_or(&self.folder), Some(&input))?;
        if !yaml::words(inherited(&settings, ["args"; 2])).is_empty()
            || input.with_extension("files").is_dir()
        {
            return Err(unsupported(
                &input,
                "it gives submissions `args` or `.files`",
            ));
        }
        self.allowance
            .spend(self.common_flags.iter().map(String::len).sum())?;
        Ok(TestFile {
            output_arguments: Some(self.output_arguments(&settings))
                .filter(|own| own != usual_output),
            validators: Some(inherited(&settings, INPUT_KEYS))
                .filter(|&own| own != inherited(usual, INPUT_KEYS))
                .map(|own| input_validators(&self.rules.root, own)),
            ..TestFile::at(input)
        })
    }
}
