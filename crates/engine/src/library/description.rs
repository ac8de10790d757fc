//! All that has been said of a problem, as the rest of banrye reads it.

use std::any::TypeId;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use banrye_oracle::{Language, Source};

use crate::comparison::Python;
use crate::error::{Error, Result};
use crate::exec::{BuildRules, Play};
use crate::host::files;
use crate::model::{FormatModel, InputModel, ValidatorModel};
use crate::store::PythonKind;

/// What says which inputs are legal: checktestdata text, which converts into this, or a validator.
#[derive(Clone)]
pub struct Inputs(Kind);

#[derive(Clone)]
enum Kind {
    Format(String),
    Validator(PathBuf),
    Model(Arc<dyn InputModel>),
}

impl Inputs {
    /// A C++ validator for testlib, Kattis or BAPCtools, which is run backwards. It needs g++. A
    /// relative path starts at the working folder, which under `cargo test` is the package's.
    ///
    /// ```
    /// # use banrye_engine::library as banrye;
    /// let problem = banrye::Problem::new("rises", banrye::Inputs::validator("validator.cpp"));
    /// ```
    pub fn validator(path: impl Into<PathBuf>) -> Inputs {
        Inputs(Kind::Validator(path.into()))
    }
}

impl From<&str> for Inputs {
    fn from(format: &str) -> Inputs {
        Inputs(Kind::Format(format.into()))
    }
}

/// For the built-in problems, whose generators know their rules.
impl From<Arc<dyn InputModel>> for Inputs {
    fn from(model: Arc<dyn InputModel>) -> Inputs {
        Inputs(Kind::Model(model))
    }
}

#[derive(Clone)]
pub struct Function {
    pub play: Play,
    pub label: Option<String>,
    /// Hashes of different types cannot be compared.
    pub(super) state: Option<TypeId>,
}

#[derive(Clone)]
pub(super) enum Original {
    File(PathBuf),
    Text(String),
}

#[derive(Clone)]
pub struct Description {
    pub name: String,
    inputs: Inputs,
    model: Arc<OnceLock<Arc<dyn InputModel>>>,
    pub(super) solvers: Vec<Function>,
    pub(super) reference: Option<Function>,
    pub(super) python: Option<Original>,
    pub is_small: bool,
    pub time_limit: Option<Duration>,
}

impl Description {
    pub(super) fn new(name: &str, inputs: Inputs) -> Description {
        Description {
            name: name.into(),
            inputs,
            model: Arc::default(),
            solvers: Vec::new(),
            reference: None,
            python: None,
            is_small: false,
            time_limit: None,
        }
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self.inputs.0, Kind::Model(_))
    }

    fn fault(&self, why: &str) -> Error {
        Error::Usage(format!("the problem `{}` {why}", self.name))
    }

    /// It is made when it is first wanted.
    pub fn model(&self) -> Result<Arc<dyn InputModel>> {
        if let Some(model) = self.model.get() {
            return Ok(model.clone());
        } else if Path::new(&self.name).file_name() != Some(self.name.as_ref()) {
            return Err(self.fault("needs a name that a folder can have"));
        }
        let model: Arc<dyn InputModel> = match &self.inputs.0 {
            Kind::Model(model) => model.clone(),
            Kind::Format(text) => Arc::new(FormatModel::parse(
                text.as_bytes(),
                format!("the format of {}", self.name),
                self.name.clone(),
            )?),
            Kind::Validator(path) => {
                Source::read(path)?;
                if !ValidatorModel::suits(path) {
                    return Err(
                        self.fault("needs a C++ validator for testlib, Kattis or BAPCtools")
                    );
                }
                Arc::new(ValidatorModel::build(
                    path,
                    &[],
                    &files::samples_beside(path),
                    &BuildRules::default(),
                    self.name.clone(),
                )?)
            }
        };
        Ok(self.model.get_or_init(|| model).clone())
    }

    pub fn solvers(&self) -> Result<&[Function]> {
        let state = self
            .reference
            .as_ref()
            .and_then(|reference| reference.state);
        let is_unlike = |solver: &Function| {
            solver
                .state
                .zip(state)
                .is_some_and(|(own, right)| own != right)
        };
        match &self.solvers[..] {
            [] => Err(self.fault("has no solver")),
            solvers if solvers.iter().any(is_unlike) => {
                Err(self
                    .fault("has a solver whose states are of another type than the reference's"))
            }
            solvers => Ok(solvers),
        }
    }

    pub fn reference(&self) -> Result<&Play> {
        let reference = self
            .reference
            .as_ref()
            .ok_or_else(|| self.fault("has no reference"))?;
        Ok(&reference.play)
    }

    pub fn python(&self) -> Result<Option<Python>> {
        let source = match &self.python {
            None => return Ok(None),
            Some(Original::File(path)) => Source::read(path)?,
            Some(Original::Text(code)) => {
                Source::new(Language::Python, code, &format!("bundled {}.py", self.name))
            }
        };
        if source.language() != Language::Python {
            return Err(self.fault(&format!(
                "names {} as Python, which it is not",
                source.name()
            )));
        }
        let kind = if self.is_built_in() {
            PythonKind::Bundled
        } else {
            PythonKind::Own
        };
        Ok(Some(Python {
            source,
            kind,
            post: None,
        }))
    }
}
