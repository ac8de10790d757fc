//! A problem as the command line names it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::problems::Problems;
use banrye_engine::exec::ProgramSpec;
use banrye_engine::host::files;
use banrye_engine::store::SavedProblem;

#[derive(Clone, Default)]
pub struct ProblemSpec {
    /// What is saved with a counterexample, for `replay`.
    pub saved: SavedProblem,
    pub known: Problems,
    /// A folder of further tests.
    pub tests: Option<PathBuf>,
    /// For a draft, the statement's limits and the program that lends its names. The draft is saved instead.
    pub limits: Option<PathBuf>,
    pub tested: Option<PathBuf>,
    /// Whether even a package's tests are to be drafted from.
    pub wants_a_draft: bool,
}

impl std::ops::Deref for ProblemSpec {
    type Target = SavedProblem;

    fn deref(&self) -> &SavedProblem {
        &self.saved
    }
}

/// A name that is neither built in nor a path is looked for under the folders of `BANRYE_PROBLEMS`,
/// the nearest to the top first.
fn located(name: &str) -> String {
    if Path::new(name).exists() {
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
    pub fn of(problem: &str, known: &Problems) -> ProblemSpec {
        let problem = known
            .find(problem)
            .map_or_else(|| located(problem), |_| problem.to_owned());
        ProblemSpec {
            saved: SavedProblem {
                problem,
                ..SavedProblem::default()
            },
            known: known.clone(),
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
    pub fn anchored(&self) -> SavedProblem {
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
            .chain(&self.interactor)
            .chain(&self.validators);
        SavedProblem {
            folder: programs
                .any(is_command)
                .then(|| files::absolute(self.folder())),
            problem: self
                .known
                .find(&self.problem)
                .map_or_else(|| whole(&self.problem), |problem| problem.name.clone()),
            trusted: self.trusted.as_ref().map(whole),
            checker: self.checker.as_ref().map(whole),
            interactor: self.interactor.as_ref().map(whole),
            validators: self.validators.iter().map(whole).collect(),
            ..self.saved.clone()
        }
    }
}
