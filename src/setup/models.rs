//! Finds the input model that a name or a path stands for.

use std::path::Path;

use super::package::{Package, Validator};
use crate::builtin::{self, Builtin};
use crate::error::{Error, Result};
use crate::exec::Tool;
use crate::host::files::{self, InputFile};
use crate::model::{Filter, Filtered, FormatModel, GeneratorModel, InputModel, TestsOnly};

pub enum AnyModel {
    Builtin(&'static dyn Builtin),
    External(Box<dyn InputModel>),
}

impl AsRef<dyn InputModel> for AnyModel {
    fn as_ref(&self) -> &(dyn InputModel + 'static) {
        match self {
            AnyModel::Builtin(problem) => *problem,
            AnyModel::External(model) => &**model,
        }
    }
}

/// All that is needed to make and check inputs, and nothing that only answers need.
pub struct Inputs {
    pub model: Filtered<AnyModel>,
    pub package: Package,
    pub notes: Vec<String>,
}

impl Inputs {
    /// `filters` are further validators.
    pub fn load(name: &str, filters: &[String]) -> Result<Inputs> {
        let path = Path::new(name);
        let mut inputs = match builtin::find(name) {
            Some(problem) => Inputs::of(AnyModel::Builtin(problem)),
            None if path.is_dir() => Inputs::of_package(Package::read(path)?, title(path))?,
            None if path.exists() => Inputs::of(AnyModel::External(of_file(path)?)),
            None => {
                let names = builtin::BUILTIN.map(|problem| problem.name()).join(", ");
                return Err(Error::Usage(format!(
                    "`{name}` is neither a built-in problem ({names}) nor a file or folder"
                )));
            }
        };
        for path in filters {
            let validator = Validator {
                path: path.into(),
                arguments: Vec::new(),
                accepts: &[0, 42],
            };
            inputs
                .model
                .filters
                .push(filter(&validator, &inputs.package)?);
        }
        Ok(inputs)
    }

    fn of(inner: AnyModel) -> Inputs {
        Inputs {
            model: Filtered {
                inner,
                filters: Vec::new(),
            },
            package: Package::default(),
            notes: Vec::new(),
        }
    }

    fn of_package(package: Package, title: String) -> Result<Inputs> {
        let mut notes = Vec::new();
        let source = package
            .validators
            .iter()
            .find(|validator| is_format(&validator.path));
        let mut model = source
            .map(|source| format(&source.path, &package, title.clone()))
            .transpose()?;
        let mut filters = Vec::new();
        for validator in package
            .validators
            .iter()
            .filter(|validator| source.is_none_or(|source| source.path != validator.path))
        {
            match filter(validator, &package) {
                Ok(filter) => filters.push(filter),
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(error) => {
                    let why = error
                        .to_string()
                        .lines()
                        .take(2)
                        .collect::<Vec<_>>()
                        .join(" ");
                    notes.push(format!(
                        "no inputs were made, because {} could not check them: {why}",
                        validator.path.display()
                    ));
                    model = None;
                }
            }
        }
        let inner: Box<dyn InputModel> = match model {
            Some(model) => Box::new(model),
            None if package.tests.is_empty() => {
                let why = notes
                    .pop()
                    .unwrap_or("it has no format, validator or generator".into());
                return Err(Error::Usage(format!(
                    "{} has no tests, and {why}",
                    package.rules.root.display()
                )));
            }
            None => Box::new(TestsOnly { title }),
        };
        Ok(Inputs {
            model: Filtered {
                inner: AnyModel::External(inner),
                filters,
            },
            package,
            notes,
        })
    }
}

fn is_format(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("ctd"))
}

fn format(path: &Path, package: &Package, title: String) -> Result<FormatModel> {
    let InputFile { name, bytes } = InputFile::read(path)?;
    FormatModel::parse(&package.rules.with_constants(&bytes), name, title)
}

fn filter(
    Validator {
        path,
        arguments,
        accepts,
    }: &Validator,
    package: &Package,
) -> Result<Filter> {
    Ok(match is_format(path) {
        true => Filter::Format(Box::new(format(path, package, String::new())?)),
        false => Filter::program(
            files::name_of(path),
            Tool::build("validator", path, &package.rules)?,
            arguments.clone(),
            accepts,
        ),
    })
}

fn of_file(path: &Path) -> Result<Box<dyn InputModel>> {
    let package = Package::default();
    Ok(match is_format(path) {
        true => Box::new(format(path, &package, title(path))?),
        false => Box::new(GeneratorModel::new(
            Tool::build("generator", path, &package.rules)?,
            title(path),
        )),
    })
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
        "gen",
        "generate",
        "generator",
    ];
    let title = if common.contains(&&*stem) {
        files::folder_name(path)
    } else {
        stem
    };
    Some(title.trim_start_matches('.').to_owned())
        .filter(|title| !title.is_empty())
        .unwrap_or("problem".into())
}
