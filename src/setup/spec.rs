//! A problem as the command line names it.

use std::path::Path;

use crate::builtin;
use crate::host::files;
use crate::store::SavedProblem;

/// It is saved with a counterexample, for `replay`.
#[derive(Clone, Default, PartialEq)]
pub struct ProblemSpec {
    /// A built-in name, or the path of a format, a package or a generator.
    pub problem: String,
    pub trusted: Option<String>,
    pub checker: Option<String>,
    pub tolerance: Option<f64>,
    /// Programs that every input must pass.
    pub validators: Vec<String>,
    pub ignore_case: bool,
    pub ignore_spacing: bool,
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
            validators: self.validators.iter().map(whole).collect(),
            ..*self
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
            validators,
            ignore_case,
            ignore_spacing,
        }: ProblemSpec,
    ) -> Self {
        SavedProblem {
            problem,
            trusted,
            checker,
            tolerance,
            validators,
            ignore_case,
            ignore_spacing,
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
            validators,
            ignore_case,
            ignore_spacing,
        }: SavedProblem,
    ) -> Self {
        ProblemSpec {
            problem,
            trusted,
            checker,
            tolerance,
            validators,
            ignore_case,
            ignore_spacing,
        }
    }
}
