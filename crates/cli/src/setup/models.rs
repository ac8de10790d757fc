//! Finds the input model that a name or a path stands for.

use std::path::{Path, PathBuf};

use banrye_engine::error::{Error, Result, gist};
use banrye_engine::exec::{BuildRules, ProgramSpec};
use banrye_engine::host::files::{self, InputFile, length, text_of};
use banrye_engine::model::{Basis, Combined, Generator, InputModel, ValidatorModel};
use banrye_packages::{Package, Validator, samples};
use banrye_statement::Statement;

use super::drafting::{self, DraftSource};
use super::statement::{self, Asks};
use super::title::{title, title_of};
use super::validators::{filter, format, is_format, model};
use super::{Modules, ProblemSpec, functions};

/// A longer test is not worth mutating.
const LONGEST_SEED: u64 = 200_000;

/// All that is needed to make and check inputs, and nothing that only answers need.
#[derive(Default)]
pub struct Inputs {
    pub model: Combined,

    pub package: Package,
    pub notes: Vec<String>,
    /// If the model is a draft that was just made, or one that was saved.
    pub draft: Option<DraftSource>,
}

impl Inputs {
    /// Those of the spec's subtask, if it names one.
    pub fn load(spec: &ProblemSpec) -> Result<Inputs> {
        let whole = Inputs::of_the_whole(spec)?;
        match &spec.subtask {
            Some(name) => whole.within(spec, whole.subtask_named(name, &spec.problem)?),
            None => Ok(whole),
        }
    }

    fn of_the_whole(spec: &ProblemSpec) -> Result<Inputs> {
        let (path, mut inputs) = (Path::new(&spec.problem), Inputs::default());
        inputs.model.title = title(path);
        let modules = Modules::default();
        let mut tests = spec
            .tests
            .as_deref()
            .map(tests_under)
            .transpose()?
            .unwrap_or_default();
        // A single word that is no file is a mistyped problem, even if some program has that name.
        let is_command = (path.exists() || spec.problem.contains(' '))
            && matches!(spec.program(&spec.problem), ProgramSpec::Command { .. });
        if let Some(problem) = spec.known.find(&spec.problem) {
            inputs.model.main = Some(problem.model()?);
        } else if let Some((statement, package)) = statement::open(path, spec.tested.as_deref())? {
            (inputs.package, inputs.model.title) = (package, title_of(path, false));
            match statement {
                Asks::Program(statement) => inputs.open_samples(spec, Some(statement))?,
                Asks::Function(statement) => {
                    let draft = functions::draft(spec, statement, &modules, &mut inputs.notes)?;
                    inputs.rest_on(draft)?;
                }
            }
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
                inputs.open_samples(spec, None)?;
            } else {
                inputs.open_package(&tests)?;
            }
        } else if is_command {
            inputs.model.title = "problem".into();
            inputs.open_generator(spec)?;
        } else if !path.exists() {
            let names = spec.known.names().join(", ");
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
            tests.extend(files::samples_beside(path));
            inputs.model.main = Some(model(
                &Validator::at(path.to_owned()),
                &tests,
                &inputs.package.rules,
                title(path),
            )?);
            if inputs.model.basis() == Basis::Draft {
                inputs.draft = Some(DraftSource::saved(text_of(path).unwrap_or_default()));
            }
        } else if samples::is_sample(path) {
            inputs.package = samples::of_file(path)?;
            inputs.open_samples(spec, None)?;
        } else {
            inputs.open_generator(spec)?;
        }
        inputs.package.rules.functions = inputs
            .model
            .signature()
            .map(|signature| modules.functions(signature.clone()));
        inputs.package.rules.working_folder = spec.folder().into();
        inputs.notes.append(&mut inputs.package.notes);
        if spec.limits.is_some() && inputs.draft.as_ref().is_none_or(|draft| draft.is_saved) {
            return Err(Error::Usage(format!(
                "--limits is for drafting from samples, and {} already says what is legal",
                spec.problem
            )));
        }
        inputs.add_filters(spec, &tests)?;
        Ok(inputs)
    }

    pub(super) fn add_filters(&mut self, spec: &ProblemSpec, tests: &[PathBuf]) -> Result<()> {
        for path in &spec.validators {
            self.model
                .filters
                .push(filter(&Validator::at(path.into()), &self.package.rules)?);
        }
        if self.model.main.is_none() && !self.model.filters.is_empty() {
            self.model.seeds = tests
                .iter()
                .filter(|path| length(path) < LONGEST_SEED)
                .filter_map(|path| text_of(path))
                .collect();
        }
        Ok(())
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

    fn open_samples(&mut self, spec: &ProblemSpec, whole: Option<Statement>) -> Result<()> {
        let limits = spec
            .limits
            .as_deref()
            .map(|path| statement::read(&InputFile::read(path)?));
        let statement = whole
            .into_iter()
            .chain(limits.transpose()?)
            .reduce(Statement::and);
        if let Some(statement) = &statement {
            statement::apply(statement, &mut self.package);
        }
        let draft = drafting::draft(spec, &self.package, statement.as_ref(), &mut self.notes)?;
        self.rest_on(draft)
    }

    pub(super) fn rest_on(&mut self, draft: DraftSource) -> Result<()> {
        let title = self.model.title.clone();
        self.model.main = Some(format(draft.text.as_bytes(), "the draft".into(), title)?);
        self.draft = Some(draft);
        Ok(())
    }

    pub(super) fn open_package(&mut self, tests: &[PathBuf]) -> Result<()> {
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
                        combined.main = Some(model?);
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
