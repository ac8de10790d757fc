//! Finds the input model that a name or a path stands for.

use std::path::{Path, PathBuf};

use super::package::{Package, TestFile, Validator};
use super::{ProblemSpec, drafting, samples};
use crate::builtin::{self, Builtin};
use crate::error::{Error, Result};
use crate::exec::{BuildRules, ProgramSpec, Tool};
use crate::host::files::{self, InputFile};
use crate::model::{Combined, Filter, FormatModel, Generator, InputModel, Main, ValidatorModel};

/// The tests that a validator is studied from: how many, and how long each may be.
const MOST_SAMPLES: usize = 8;
const LONGEST_SAMPLE: u64 = 20_000;

/// All that is needed to make and check inputs, and nothing that only answers need.
#[derive(Default)]
pub struct Inputs {
    pub model: Combined,
    pub builtin: Option<&'static dyn Builtin>,
    pub package: Package,
    pub notes: Vec<String>,
    /// If the model is a draft that was just made, or one that was saved.
    pub draft: Option<DraftSource>,
}

pub struct DraftSource {
    pub text: String,
    pub is_saved: bool,
}

impl Inputs {
    pub fn load(spec: &ProblemSpec) -> Result<Inputs> {
        let (path, mut inputs) = (Path::new(&spec.problem), Inputs::default());
        inputs.model.title = title(path);
        let mut tests = spec
            .tests
            .as_deref()
            .map(tests_under)
            .transpose()?
            .unwrap_or_default();
        // A single word that is no file is a mistyped problem, even if some program has that name.
        let is_command = (path.exists() || spec.problem.contains(' '))
            && matches!(spec.program(&spec.problem), ProgramSpec::Command { .. });
        if let Some(problem) = builtin::find(&spec.problem) {
            (inputs.builtin, inputs.model.main) = (Some(problem), Some(Main::Builtin(problem)));
        } else if path.is_dir() {
            inputs.package = Package::read(path)?;
            // A package's own tests are a verdict by themselves, so they are drafted from only on request.
            let has_own_tests = !inputs.package.tests.is_empty();
            if !inputs.package.is_formal || !has_own_tests && inputs.package.lacks_a_model() {
                samples::add_folder(&mut inputs.package, spec.tested.as_deref())?;
            }
            tests.extend(
                inputs
                    .package
                    .tests
                    .iter()
                    .filter(|test| test.command.is_none())
                    .map(|test| test.input.clone()),
            );
            if inputs.package.lacks_a_model()
                && !inputs.package.tests.is_empty()
                && (!has_own_tests || spec.limits.is_some() || spec.wants_a_draft)
            {
                inputs.open_samples(spec)?;
            } else {
                inputs.open_package(&tests)?;
            }
        } else if is_command {
            inputs.model.title = "problem".into();
            inputs.open_generator(spec)?;
        } else if !path.exists() {
            let names = builtin::BUILTIN.map(|problem| problem.name()).join(", ");
            return Err(Error::Usage(format!(
                "`{}` is neither a built-in problem ({names}) nor a file or folder, here or under BANRYE_PROBLEMS",
                spec.problem
            )));
        } else if is_format(path) || ValidatorModel::suits(path) {
            let folder = path
                .parent()
                .filter(|folder| !folder.as_os_str().is_empty())
                .unwrap_or(Path::new("."));
            if folder.join("info.toml").is_file() {
                inputs.package.rules = Package::read(folder)?.rules;
            }
            tests.extend(files::entries(folder).into_iter().filter(|path| {
                files::name_of(path).starts_with("sample") && files::has_extension(path, "in")
            }));
            inputs.model.main = Some(Main::Own(model(
                &Validator::at(path.to_owned()),
                &tests,
                &inputs.package.rules,
                title(path),
            )?));
            if inputs.model.is_drafted() {
                let text = text_of(path).unwrap_or_default();
                inputs.draft = Some(DraftSource {
                    text,
                    is_saved: true,
                });
            }
        } else if samples::is_sample(path) {
            inputs.package = samples::of_file(path)?;
            inputs.open_samples(spec)?;
        } else {
            inputs.open_generator(spec)?;
        }
        inputs.package.rules.working_folder = spec.folder().into();
        inputs.notes.append(&mut inputs.package.notes);
        if spec.limits.is_some() && inputs.draft.as_ref().is_none_or(|draft| draft.is_saved) {
            return Err(Error::Usage(format!(
                "--limits is for drafting from samples, and {} already says what is legal",
                spec.problem
            )));
        }
        for path in &spec.validators {
            inputs
                .model
                .filters
                .push(filter(&Validator::at(path.into()), &inputs.package.rules)?);
        }
        if inputs.model.main.is_none() && !inputs.model.filters.is_empty() {
            inputs.model.seeds = tests
                .iter()
                .filter(|path| length(path) < 10 * LONGEST_SAMPLE)
                .filter_map(|path| text_of(path))
                .collect();
        }
        Ok(inputs)
    }

    fn open_generator(&mut self, spec: &ProblemSpec) -> Result<()> {
        let rules = BuildRules {
            working_folder: spec.folder().into(),
            ..BuildRules::default()
        };
        self.model
            .generators
            .push(Generator::new(spec.problem.clone().into(), &rules));
        self.model.generators[0].tool().map(drop)
    }

    fn open_samples(&mut self, spec: &ProblemSpec) -> Result<()> {
        let text = drafting::draft(spec, &self.package, &mut self.notes)?;
        let model = FormatModel::parse(
            text.as_bytes(),
            "the draft".into(),
            self.model.title.clone(),
        )?;
        self.model.main = Some(Main::Own(Box::new(model)));
        self.draft = Some(DraftSource {
            text,
            is_saved: false,
        });
        Ok(())
    }

    fn open_package(&mut self, tests: &[PathBuf]) -> Result<()> {
        let Inputs {
            model: combined,
            package,
            notes,
            ..
        } = self;
        let mut validators: Vec<&Validator> = package.validators.iter().collect();
        // A C++ validator beside a format is there to check what the format cannot.
        validators.sort_by_cached_key(|validator| {
            (
                !ValidatorModel::suits(&validator.path),
                !is_format(&validator.path),
            )
        });
        let mut is_unchecked = false;
        for validator in validators {
            if combined.main.is_none()
                && (is_format(&validator.path) || ValidatorModel::suits(&validator.path))
            {
                match model(validator, tests, &package.rules, combined.title.clone()) {
                    // It may use more of its header than ours has, and can still be a filter.
                    Err(Error::Harness(why)) => notes.push(format!(
                        "{} cannot be run backwards: {}",
                        validator.path.display(),
                        gist(&why)
                    )),
                    model => {
                        combined.main = Some(Main::Own(model?));
                        continue;
                    }
                }
            }
            match filter(validator, &package.rules) {
                Ok(filter) => combined.filters.push(filter),
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(error) => {
                    notes.push(format!(
                        "no inputs were made, because {} could not check them: {}",
                        validator.path.display(),
                        gist(&error.to_string())
                    ));
                    is_unchecked = true;
                }
            }
        }
        combined.generators = package
            .generators
            .iter()
            .map(|path| Generator::new(path.clone(), &package.rules))
            .collect();
        if is_unchecked {
            (combined.main, combined.filters) = (None, Vec::new());
        }
        if package.tests.is_empty() && combined.main.is_none() && combined.generators.is_empty() {
            let why = notes.pop().or(package.notes.pop()).unwrap_or(
                "it has no format, C++ validator or generator to make inputs with".into(),
            );
            return Err(Error::Usage(format!(
                "{} has no tests, and {why}",
                package.rules.root.display()
            )));
        }
        Ok(())
    }
}

/// The start of an error, on one line.
pub fn gist(message: &str) -> String {
    let mut lines = message.lines();
    let first = lines.next().unwrap_or_default();
    let cause = lines
        .clone()
        .find(|line| line.contains("rror"))
        .or(lines.next())
        .filter(|_| first.ends_with(':'));
    format!("{first} {}", cause.unwrap_or_default())
        .trim_end()
        .to_owned()
}

/// The `.in` files under a folder, of which there must be some.
pub fn tests_under(folder: &Path) -> Result<Vec<PathBuf>> {
    Some(files::inputs_under(folder)?)
        .filter(|found| !found.is_empty())
        .ok_or_else(|| {
            Error::Usage(format!(
                "{} is not a folder with .in files",
                folder.display()
            ))
        })
}

fn is_format(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("ctd"))
}

fn length(path: &Path) -> u64 {
    path.metadata().map_or(u64::MAX, |file| file.len())
}

fn text_of(path: &Path) -> Option<String> {
    let text = InputFile::read(path).ok()?.text().replace("\r\n", "\n");
    Some(if text.is_empty() || text.ends_with('\n') {
        text
    } else {
        text + "\n"
    })
}

fn model(
    Validator {
        path, arguments, ..
    }: &Validator,
    tests: &[PathBuf],
    rules: &BuildRules,
    title: String,
) -> Result<Box<dyn InputModel>> {
    if is_format(path) {
        let InputFile { name, bytes } = InputFile::read(path)?;
        return Ok(Box::new(FormatModel::parse(
            &rules.constants.applied(&bytes, path)?,
            name,
            title,
        )?));
    }
    let mut samples: Vec<&PathBuf> = tests
        .iter()
        .filter(|path| length(path) <= LONGEST_SAMPLE)
        .collect();
    samples.sort_by_key(|path| {
        (
            !["sample", "example"]
                .iter()
                .any(|word| path.to_string_lossy().contains(word)),
            length(path),
        )
    });
    let samples = samples
        .into_iter()
        .take(MOST_SAMPLES)
        .filter_map(|path| text_of(path))
        .collect();
    Ok(Box::new(ValidatorModel::build(
        path, arguments, samples, rules, title,
    )?))
}

fn filter(
    validator @ Validator {
        path,
        arguments,
        accepts,
    }: &Validator,
    rules: &BuildRules,
) -> Result<Filter> {
    if path.exists() && is_format(path) || ValidatorModel::suits(path) {
        match model(validator, &[], rules, String::new()) {
            Err(Error::Harness(_)) => {}
            model => return Ok(Filter::Model(model?)),
        }
    }
    Ok(Filter::program(
        files::name_of(path),
        Tool::build("validator", path, rules)?,
        arguments.clone(),
        accepts,
    ))
}

impl TestFile {
    /// The model that the test is held to, if its group has arguments of its own.
    pub fn own_model(&self, rules: &BuildRules) -> Result<Option<Combined>> {
        let filters = self.validators.as_ref().map(|validators| {
            validators
                .iter()
                .map(|validator| filter(validator, rules))
                .collect::<Result<_>>()
        });
        Ok(filters.transpose()?.map(|filters| Combined {
            filters,
            ..Combined::default()
        }))
    }
}

/// The file's own name, unless that is one that every problem's file has.
fn title(path: &Path) -> String {
    let path = &std::path::PathBuf::from(files::absolute(path));
    let stem = if path.is_dir() {
        path.file_name()
    } else {
        path.file_stem()
    };
    let stem = stem.unwrap_or_default().to_string_lossy().into_owned();
    let common = [
        "input",
        "format",
        "validate",
        "validator",
        "verifier",
        "val",
        "gen",
        "generate",
        "generator",
    ];
    let is_sample = path.is_file() && samples::is_sample(path) || stem.starts_with("draft-");
    let title = match path.parent() {
        Some(folder) if is_sample || path.is_dir() && samples::SAMPLE_FOLDERS.contains(&&*stem) => {
            return title(folder);
        }
        _ if common.contains(&&*stem) => files::folder_name(path),
        _ => stem,
    };
    Some(title.trim_start_matches('.').to_owned())
        .filter(|title| !title.is_empty())
        .unwrap_or("problem".into())
}
