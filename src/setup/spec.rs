//! A problem as the command line names it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::builtin;
use crate::exec::ProgramSpec;
use crate::host::files;
use crate::store::SavedProblem;

/// It is saved with a counterexample, for `replay`.
#[derive(Clone, Default, PartialEq)]
pub struct ProblemSpec {
    /// A built-in name, or the path of a format, a package, a generator or samples.
    pub problem: String,
    pub trusted: Option<String>,
    pub checker: Option<String>,
    pub tolerance: Option<f64>,
    /// Programs that every input must pass.
    pub validators: Vec<String>,
    pub ignore_case: bool,
    pub ignore_spacing: bool,
    /// Where the commands among its programs were given, if not in the working folder.
    pub folder: Option<String>,
    /// A folder of further tests. It is not saved.
    pub tests: Option<PathBuf>,
    /// For a draft, the statement's limits and the program that lends its names. The draft is saved instead.
    pub limits: Option<PathBuf>,
    pub tested: Option<PathBuf>,
    /// Whether even a package's tests are to be drafted from.
    pub wants_a_draft: bool,
}

/// A name that is neither built in nor a path is looked for under the folders of `BANRYE_PROBLEMS`,
/// the nearest to the top first.
fn located(name: &str) -> String {
    if builtin::find(name).is_some() || Path::new(name).exists() {
        return name.to_owned();
    }
    let roots = std::env::var_os("BANRYE_PROBLEMS").unwrap_or_default();
    let mut level: Vec<PathBuf> = std::env::split_paths(&roots)
        .filter(|root| root.is_dir())
        .collect();
    let mut seen = HashSet::new();
    for depth in 0..3 {
        if let Some(found) = level
            .iter()
            .map(|folder| folder.join(name))
            .find(|path| path.exists())
        {
            return found.display().to_string();
        }
        level = level
            .iter()
            .filter(|_| depth < 2)
            .flat_map(|folder| files::entries(folder))
            .filter(|path| path.is_dir())
            // Links can lead to one folder again and again.
            .filter(|path| path.canonicalize().is_ok_and(|real| seen.insert(real)))
            .collect();
    }
    name.to_owned()
}

impl ProblemSpec {
    pub fn of(problem: &str) -> ProblemSpec {
        ProblemSpec {
            problem: located(problem),
            ..ProblemSpec::default()
        }
    }

    pub fn folder(&self) -> &Path {
        Path::new(self.folder.as_deref().unwrap_or("."))
    }

    pub fn program(&self, name: &str) -> ProgramSpec {
        ProgramSpec::named(name, self.folder())
    }

    /// The same spec, from any folder.
    pub fn anchored(&self) -> ProblemSpec {
        let is_command = |name: &String| {
            !Path::new(name).exists() && matches!(self.program(name), ProgramSpec::Command { .. })
        };
        let whole = |name: &String| {
            if is_command(name) {
                name.clone()
            } else {
                files::absolute(Path::new(name))
            }
        };
        let mut programs = [&self.problem]
            .into_iter()
            .chain(&self.trusted)
            .chain(&self.checker)
            .chain(&self.validators);
        ProblemSpec {
            folder: programs
                .any(is_command)
                .then(|| files::absolute(self.folder())),
            problem: builtin::find(&self.problem)
                .map_or_else(|| whole(&self.problem), |problem| problem.name().to_owned()),
            trusted: self.trusted.as_ref().map(whole),
            checker: self.checker.as_ref().map(whole),
            validators: self.validators.iter().map(whole).collect(),
            ..self.clone()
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
            folder,
            ..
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
            folder,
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
            folder,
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
            folder,
            ..ProblemSpec::default()
        }
    }
}
