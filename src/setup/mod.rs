//! Turns the names, paths and flags that a user gives into a problem for the engine.

mod judges;
mod models;
mod package;
mod spec;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use self::models::AnyModel;
pub use self::models::Inputs;
pub use self::package::{Package, TestFile};
pub use self::spec::ProblemSpec;
use crate::builtin::Builtin;
use crate::engine::{AnswerSource, Problem};
use crate::error::{Error, Result};
use crate::exec::{Limits, ProgramSpec, Solution, TOOL_TIME, unbuilt};
use crate::host::files;
use crate::judge::{PerTest, Tokens};
use crate::model::Filtered;

/// All the parts of a problem, loaded and compiled.
pub struct Setup {
    pub spec: ProblemSpec,
    model: Filtered<AnyModel>,
    pub package: Package,
    pub trusted: Option<(ProgramSpec, Solution)>,
    /// The programs to trust next, should this one fail.
    pub spares: VecDeque<PathBuf>,
    judge: PerTest,
    pub notes: Vec<String>,
}

impl Setup {
    /// Without a trusted program, until [`Setup::trust`] picks one.
    pub fn load(spec: ProblemSpec) -> Result<Setup> {
        let Inputs {
            model,
            package,
            mut notes,
        } = Inputs::load(&spec.problem, &spec.validators)?;
        let judge = judges::build(&spec, &package, &model, &mut notes)?;
        Ok(Setup {
            spec,
            model,
            package,
            trusted: None,
            spares: VecDeque::new(),
            judge,
            notes,
        })
    }

    /// Takes the program that was named, or the package's best one other than the tested one.
    pub fn trust(&mut self, tested: Option<&ProgramSpec>) -> Result<()> {
        let mut programs = self
            .spec
            .trusted
            .as_ref()
            .map_or(self.package.accepted.clone(), |path| vec![path.into()]);
        let tested = tested.map(|tested| Path::new(tested.name()));
        let code = tested.and_then(|tested| std::fs::read(tested).ok());
        let is_tested = |path: &PathBuf| {
            Some(files::absolute(path)) == tested.map(files::absolute)
                || code.is_some() && std::fs::read(path).ok() == code
        };
        programs.sort_by_cached_key(is_tested);
        (self.trusted, self.spares) = (None, programs.into());
        self.trust_next(None)
    }

    /// Passes over the trusted program, for this reason, and over any that do not compile.
    pub fn trust_next(&mut self, mut why: Option<Error>) -> Result<()> {
        let mut passed = self.trusted.take().map(|(spec, _)| spec);
        while let Some(path) = self.spares.pop_front() {
            if let Some((passed, why)) = passed.zip(why) {
                let why = why
                    .to_string()
                    .lines()
                    .take(2)
                    .collect::<Vec<_>>()
                    .join(" ");
                self.notes
                    .push(format!("{} was passed over: {why}", passed.name()));
            }
            let spec = ProgramSpec::File(path.display().to_string());
            let limits = Limits::new(
                Some(TOOL_TIME),
                self.package.memory_mb.max(Some(Limits::DEFAULT.memory_mb)),
            );
            match spec.prepare(limits, &self.package.rules) {
                Ok(_) if is_python_2(&path) && !self.spares.is_empty() => {
                    why = Some(Error::Harness("it is Python 2".into()))
                }
                Ok(solution) => {
                    self.trusted = Some((spec, solution));
                    return Ok(());
                }
                Err(banrye_oracle::Error::Interrupted) => return Err(Error::Interrupted),
                Err(error) => why = Some(unbuilt("trusted program", error)),
            }
            passed = Some(spec);
        }
        why.map_or(Ok(()), Err)
    }

    /// Those that the user states, and else the package's.
    pub fn limits(&self, time: Option<Duration>, memory_mb: Option<u64>) -> Limits {
        let package = &self.package;
        Limits {
            is_judges_time: time.is_none() && package.time_limit.is_some(),
            output_mb: package.output_mb,
            ..Limits::new(time.or(package.time_limit), memory_mb.or(package.memory_mb))
        }
    }

    pub fn builtin(&self) -> Option<&'static dyn Builtin> {
        match self.model.inner {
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
            model: &self.model,
            source: trusted.or(self
                .builtin()
                .map(|problem| AnswerSource::Reference(problem))),
            known: None,
            judge: &self.judge,
        }
    }
}

/// Such a program may compile as Python 3, and divide differently.
fn is_python_2(path: &Path) -> bool {
    let text = std::fs::read_to_string(path).unwrap_or_default();
    text.starts_with("#!")
        && text
            .lines()
            .next()
            .is_some_and(|line| line.contains("python2"))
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
