//! Turns the names, paths and flags that a user gives into a problem for the engine.

mod models;
mod package;

use std::path::{Path, PathBuf};

pub use self::models::AnyModel;
use self::package::Package;
use crate::builtin::{self, Builtin};
use crate::engine::{AnswerSource, Problem};
use crate::error::{Error, Result};
use crate::exec::{ProgramSpec, Solution, tool};
use crate::host::files;
use crate::judge::{Checker, Convention, Judge, Tokens, Tolerance};
use crate::store::SavedProblem;

/// A problem as the command line names it. It is saved with a counterexample, for `replay`.
#[derive(Clone, Default, PartialEq)]
pub struct ProblemSpec {
    /// A built-in name, or the path of a format, a package or a generator.
    pub problem: String,
    pub trusted: Option<String>,
    pub checker: Option<String>,
    pub tolerance: Option<f64>,
}

impl ProblemSpec {
    pub fn of(problem: &str) -> ProblemSpec {
        ProblemSpec {
            problem: problem.to_owned(),
            ..ProblemSpec::default()
        }
    }

    /// The same spec, from any folder.
    pub fn anchored(&self) -> ProblemSpec {
        let whole = |path: &String| files::absolute(Path::new(path));
        ProblemSpec {
            problem: builtin::find(&self.problem)
                .map_or_else(|| whole(&self.problem), |problem| problem.name().to_owned()),
            trusted: self.trusted.as_ref().map(whole),
            checker: self.checker.as_ref().map(whole),
            tolerance: self.tolerance,
        }
    }
}

impl From<ProblemSpec> for SavedProblem {
    fn from(
        ProblemSpec {
            problem,
            trusted,
            checker,
            tolerance,
        }: ProblemSpec,
    ) -> Self {
        SavedProblem {
            problem,
            trusted,
            checker,
            tolerance,
        }
    }
}

impl From<SavedProblem> for ProblemSpec {
    fn from(
        SavedProblem {
            problem,
            trusted,
            checker,
            tolerance,
        }: SavedProblem,
    ) -> Self {
        ProblemSpec {
            problem,
            trusted,
            checker,
            tolerance,
        }
    }
}

/// All the parts of a problem, loaded and compiled.
pub struct Setup {
    pub spec: ProblemSpec,
    model: AnyModel,
    pub trusted: Option<(ProgramSpec, Solution)>,
    judge: Box<dyn Judge>,
    /// Inputs that come with the problem.
    pub tests: Vec<PathBuf>,
    pub notes: Vec<String>,
}

impl Setup {
    pub fn load(spec: ProblemSpec) -> Result<Setup> {
        let model = AnyModel::load(&spec.problem)?;
        let package = match model {
            AnyModel::External(_) => Package::read(Path::new(&spec.problem))?,
            AnyModel::Builtin(_) => Package::default(),
        };
        let mut notes = Vec::new();
        let trusted = spec.trusted.clone().or(package
            .accepted
            .inspect(|path| notes.push(format!("the trusted program is {path}"))));
        let trusted = trusted.map(|path| {
            Ok::<_, Error>((
                ProgramSpec::File(path.clone()),
                tool("trusted program", &path)?,
            ))
        });
        let checker = match &spec.checker {
            Some(path) => Some((path.clone(), Convention::Testlib)),
            None if package.has_output_validator && package.output_validator.is_none() => {
                let why = "its output validator is not a single source file; name a checker with --checker";
                return Err(Error::Usage(format!("{}: {why}", spec.problem)));
            }
            None => package
                .output_validator
                .map(|path| (path, Convention::Kattis(package.flags))),
        };

        let both = |tolerance| Tolerance {
            absolute: tolerance,
            relative: tolerance,
        };
        let judge: Box<dyn Judge> = match checker {
            Some((path, convention)) => Box::new(Checker {
                program: tool("checker", &path)?.program,
                convention,
            }),
            None => Box::new(Tokens {
                tolerance: spec.tolerance.map(both).or(package.tolerance),
                ignore_case: package.ignore_case,
            }),
        };
        Ok(Setup {
            spec,
            model,
            trusted: trusted.transpose()?,
            judge,
            tests: package.tests,
            notes,
        })
    }

    pub fn builtin(&self) -> Option<&'static dyn Builtin> {
        match self.model {
            AnyModel::Builtin(problem) => Some(problem),
            AnyModel::External(_) => None,
        }
    }

    pub fn problem(&self) -> Problem<'_> {
        let trusted = self
            .trusted
            .as_ref()
            .map(|(_, trusted)| AnswerSource::Trusted(trusted));
        Problem {
            model: self.model.get(),
            source: trusted.or(self
                .builtin()
                .map(|problem| AnswerSource::Reference(problem))),
            known: None,
            judge: &*self.judge,
        }
    }
}

/// A built-in problem with its own reference.
pub fn builtin_problem(problem: &dyn Builtin) -> Problem<'_> {
    Problem {
        model: problem,
        source: Some(AnswerSource::Reference(problem)),
        known: None,
        judge: &Tokens::EXACT,
    }
}
