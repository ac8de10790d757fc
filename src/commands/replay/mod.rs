//! `replay`: saved counterexamples, run again.

mod artifact;
mod program;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::builtin::compare::compare;
use crate::builtin::posts::Python;
use crate::builtin::{self, Builtin};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::exec::{Limits, ProgramSpec, require_confinement};
use crate::host::files::{self, InputFile};
use crate::host::jobs;
use crate::host::looks;
use crate::judge::{Symptom, Verdict, same_tokens};
use crate::setup::{Setup, builtin_problem};
use crate::store::{self, Digest, Failure, Metadata, ProblemReport, Report};

pub struct Options {
    pub problem: Option<String>,
    pub posts: Option<PathBuf>,
    pub python: bool,
    pub target: Option<String>,
    /// Where shrunk artifacts are saved.
    pub out: PathBuf,
    /// Tried in place of the program that a counterexample was found for.
    pub program: Option<ProgramSpec>,
    pub toolchains: crate::exec::ToolchainSpec,
    pub tle: Option<Duration>,
    pub mle: Option<u64>,
}

pub fn run(paths: &[PathBuf], options: &Options) -> Result<Report> {
    let started = Instant::now();
    let mut replayer = Replayer {
        options,
        pythons: BTreeMap::new(),
        reports: BTreeMap::new(),
        loaded: None,
    };
    for path in inputs(paths)? {
        match replayer.replay(&path) {
            Err(Error::Interrupted) => break,
            other => other?,
        }
        if jobs::interrupted() {
            break;
        }
    }
    Ok(Report::new(
        "replay",
        replayer.reports.into_values().collect(),
        started,
    ))
}

/// Any of a counterexample's three files names it; a folder names all that are under it.
fn inputs(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut inputs = Vec::new();
    for path in paths {
        if path.is_dir() {
            let before = inputs.len();
            inputs.extend(
                files::files_under(path)?
                    .into_iter()
                    .filter(|file| files::has_extension(file, "in") || artifact::is_artifact(file)),
            );
            if inputs.len() == before {
                return Err(Error::Usage(format!(
                    "there is nothing to replay in {}: it has no .in file and no fuzzer artifact",
                    path.display()
                )));
            }
        } else if files::has_extension(path, "json") || files::has_extension(path, "out") {
            inputs.push(path.with_extension("in"));
        } else {
            inputs.push(path.clone());
        }
    }
    let mut seen = std::collections::HashSet::new();
    inputs.retain(|path| seen.insert(path.clone()));
    Ok(inputs)
}

struct Replayer<'a> {
    options: &'a Options,
    /// By problem and folder of posts.
    pythons: BTreeMap<(&'static str, Option<PathBuf>), Python>,
    reports: BTreeMap<String, ProblemReport>,
    /// The last one loaded: files of one problem come together.
    loaded: Option<Setup>,
}

impl Replayer<'_> {
    fn replay(&mut self, path: &Path) -> Result<()> {
        let file = InputFile::read(path)?;
        let targets = self.targets_for(path)?;
        if !targets.is_empty() {
            return targets
                .into_iter()
                .try_for_each(|target| self.artifact(target, path, &file.bytes));
        }
        let metadata = Metadata::beside(path)?;
        let names_programs = |metadata: &Metadata| {
            let found = &metadata.found;
            found.rerun.is_some() || found.posts.is_some() && self.options.posts.is_none()
        };
        if metadata.as_ref().is_some_and(names_programs) {
            let record = path.with_extension("json").display().to_string();
            require_confinement(&record, "give --no-sandbox")?;
        }
        let its_program = metadata
            .as_ref()
            .and_then(|metadata| Some(metadata.found.rerun.as_ref()?.program.clone().into()));
        if let Some(program) = self.options.program.clone().or(its_program) {
            return self.on_program(&program, path, &file, metadata.as_ref());
        }
        let problem = self.builtin_for(path, &file, metadata.as_ref())?;
        // The solver's parser may be what fails, so it only words the error for an illegal file.
        let text = file.whole_text();
        let case = problem
            .read_by_reference(&text)
            .or_else(|_| file.case(problem))?;
        self.three_ways(problem, path, &case, &text, metadata.as_ref())
    }

    /// By the option, the metadata, the folder's name, or the one problem that accepts the file.
    fn builtin_for(
        &self,
        path: &Path,
        file: &InputFile,
        metadata: Option<&Metadata>,
    ) -> Result<&'static dyn Builtin> {
        if let Some(name) = self
            .options
            .problem
            .as_ref()
            .or(metadata.map(|metadata| &metadata.problem))
        {
            return builtin::named(name);
        }
        let folder = builtin::find(&files::folder_name(path));
        let text = file.whole_text();
        let by_content = || {
            builtin::BUILTIN
                .iter()
                .copied()
                .find(|problem| problem.read_by_reference(&text).is_ok())
        };
        folder.or_else(by_content).ok_or_else(|| {
            Error::Usage(format!(
                "{} is not legal input for any built-in problem; name its problem with --problem",
                file.name
            ))
        })
    }

    /// A problem's report, and its Python program if that takes part.
    fn with_python(
        &mut self,
        problem: &'static dyn Builtin,
        posts: Option<PathBuf>,
    ) -> Result<(&mut ProblemReport, Option<&Python>)> {
        let report = report_for(&mut self.reports, problem.name());
        let python = match self.pythons.entry((problem.name(), posts.clone())) {
            _ if !self.options.python => None,
            Entry::Occupied(loaded) => Some(loaded.into_mut()),
            Entry::Vacant(slot) => {
                let limits = Limits::new(self.options.tle, self.options.mle);
                let python = slot.insert(Python::load(problem, posts.as_deref(), limits)?);
                if report.post.is_none() {
                    report.ran_with(python);
                }
                Some(python)
            }
        };
        Ok((report, python.map(|python| &*python)))
    }

    /// Solver, reference and Python, and the saved answer if there is one.
    fn three_ways(
        &mut self,
        problem: &'static dyn Builtin,
        path: &Path,
        case: &str,
        as_saved: &str,
        metadata: Option<&Metadata>,
    ) -> Result<()> {
        // A fault of a post's program must not look fixed because the bundled one ran instead.
        let its_posts = metadata
            .filter(|metadata| metadata.program == "python")
            .and_then(|metadata| metadata.found.posts.as_ref());
        let posts = self.options.posts.clone().or(its_posts.map(PathBuf::from));
        let (report, python) = self.with_python(problem, posts.clone())?;

        let python = python.map(|python| Engine::new(builtin_problem(problem), &python.solution));
        let mut failures = Vec::new();
        let mut compared = compare(problem, case)?;
        // A fault of the solver's parser may need the file's own line ends.
        if compared.is_ok() && as_saved != case {
            compared = compare(problem, as_saved)?;
        }
        match compared {
            Err(disagreement) => failures.push(disagreement.into_failure(python.as_ref())),
            Ok(answer) => {
                report.digest += Digest::of(case, &answer);
                failures.extend(broken_law(problem, case));
                if let Some(saved) = files::saved_answer(path)?
                    .filter(|saved| !same_tokens(&*looks::plain(None, saved), &answer))
                {
                    failures.push(Failure {
                        expected: crate::host::terminal::escaped(&saved),
                        actual: answer,
                        detail: "solver and reference agree with each other, but not with the saved answer".into(),
                        ..Failure::new("saved answer", Symptom::plain(Verdict::Wa), case.to_owned())
                    });
                }
                if let Some(trial) = python
                    .as_ref()
                    .map(|python| python.fresh(case))
                    .transpose()?
                    .filter(|trial| trial.failed())
                {
                    failures.push(Failure::of("python", &trial.into()));
                }
            }
        }
        report.cases += 1;
        report.python_cases += u64::from(python.is_some());
        report.python_skipped += u64::from(python.is_none());
        let posts = posts.map(|posts| posts.display().to_string());
        report
            .failures
            .extend(failures.into_iter().map(|failure| Failure {
                path: Some(path.display().to_string()),
                replay: Some(store::replay_command(path, posts.as_deref())),
                ..failure
            }));
        Ok(())
    }
}

/// Solver and reference agree here, so both break the law.
fn broken_law(problem: &dyn Builtin, case: &str) -> Option<Failure> {
    let detail = problem.check_laws(case).err()?;
    Some(Failure {
        detail,
        ..Failure::new("reference", Symptom::plain(Verdict::Wa), case.to_owned())
    })
}

fn report_for<'a>(
    reports: &'a mut BTreeMap<String, ProblemReport>,
    problem: &str,
) -> &'a mut ProblemReport {
    let new = || ProblemReport {
        problem: problem.to_owned(),
        ..ProblemReport::default()
    };
    reports.entry(problem.to_owned()).or_insert_with(new)
}
