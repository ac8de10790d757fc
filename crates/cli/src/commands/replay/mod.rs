//! `replay`: saved counterexamples, run again.

mod artifact;
mod program;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use banrye_engine::comparison::{Comparison, Keeping, Lineup, PYTHON, REFERENCE};
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::{Isolation, Limits, ProgramSpec, require_confinement};
use banrye_engine::host::files::{self, InputFile};
use banrye_engine::host::{jobs, looks, terminal};
use banrye_engine::judge::{Symptom, Verdict, same_tokens};
use banrye_engine::library::Description;
use banrye_engine::search::{SearchOptions, Source};
use banrye_engine::store::{self, Failure, Metadata, ProblemReport, Report};

use crate::args::Replay;
use crate::problems::{Problems, lineup};
use crate::setup::Setup;

pub fn run(args: &Replay, problems: &Problems) -> Result<Report> {
    let started = Instant::now();
    let mut replayer = Replayer {
        args,
        problems,
        lineups: BTreeMap::new(),
        reports: BTreeMap::new(),
        loaded: None,
    };
    for path in inputs(&args.paths)?
        .iter()
        .take_while(|_| !jobs::interrupted())
    {
        match replayer.replay(path) {
            Err(Error::Interrupted) => break,
            other => other?,
        }
    }
    Ok(Report::new(
        "replay",
        replayer.reports.into_values().collect(),
        started,
    ))
}

/// A saved case has been shrunk, and is to be seen as it is.
fn as_it_is() -> SearchOptions<'static> {
    let mut options = SearchOptions::new(0, 1);
    options.investigation.shrink_time = Duration::ZERO;
    options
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
    args: &'a Replay,
    problems: &'a Problems,
    /// By problem, folder of posts, and whether they are to shrink.
    lineups: BTreeMap<(String, Option<PathBuf>, bool), Rc<Lineup>>,
    reports: BTreeMap<String, ProblemReport>,
    /// The last one loaded: files of one problem come together.
    loaded: Option<Setup>,
}

impl<'a> Replayer<'a> {
    fn replay(&mut self, path: &Path) -> Result<()> {
        let file = InputFile::read(path)?;
        let targets = self.targets_for(path)?;
        if !targets.is_empty() {
            return targets
                .iter()
                .try_for_each(|target| self.artifact(target, path, &file.bytes));
        }
        let metadata = Metadata::beside(path)?;
        let names_programs = |metadata: &Metadata| {
            let found = &metadata.found;
            found.rerun.is_some()
                || found.posts.is_some() && self.args.python.posts.folder().is_none()
        };
        if metadata.as_ref().is_some_and(names_programs) {
            let record = path.with_extension("json").display().to_string();
            require_confinement(&record, "give --no-sandbox")?;
        }
        let its_program = || Some(metadata.as_ref()?.found.rerun.as_ref()?.program.clone());
        if let Some(program) = self.other_program().or_else(its_program) {
            return self.on_program(&program, path, &file, metadata.as_ref());
        }
        let problem = self.problem_for(path, &file, metadata.as_ref())?;
        // A fault of a post's program must not look fixed because the bundled one ran instead.
        let its_posts = metadata
            .filter(|metadata| metadata.program == PYTHON)
            .and_then(|metadata| metadata.found.posts);
        let posts = self
            .args
            .python
            .posts
            .folder()
            .or(its_posts.map(PathBuf::from));
        let saved = files::saved_answer(path)?;
        let failures = self.compare(problem, &file, posts.clone(), saved, None)?;
        let replay = store::replay_command(path, posts.as_ref().and_then(|posts| posts.to_str()));
        let located = |failure| Failure {
            path: Some(path.display().to_string()),
            replay: Some(replay.clone()),
            ..failure
        };
        self.report(&problem.name)
            .failures
            .extend(failures.into_iter().map(located));
        Ok(())
    }

    /// The one to try in place of that which a counterexample was found for.
    fn other_program(&self) -> Option<ProgramSpec> {
        ProgramSpec::chosen(self.args.program.clone(), self.args.command.clone())
    }

    fn report(&mut self, problem: &str) -> &mut ProblemReport {
        self.reports
            .entry(problem.to_owned())
            .or_insert_with(|| ProblemReport::new(problem))
    }

    /// By the option, the metadata, the folder's name, or the first problem that accepts the file.
    fn problem_for(
        &self,
        path: &Path,
        file: &InputFile,
        metadata: Option<&Metadata>,
    ) -> Result<&'a Description> {
        if let Some(name) = self
            .args
            .problem
            .as_ref()
            .or(metadata.map(|metadata| &metadata.problem))
        {
            return self.problems.named(name);
        }
        let by_content = || {
            self.problems
                .0
                .iter()
                .find(|problem| case_in(problem, file).is_ok())
        };
        let unknown = || {
            format!(
                "{} is not legal input for any built-in problem; name its problem with --problem",
                file.name
            )
        };
        self.problems
            .find(&files::folder_name(path))
            .or_else(by_content)
            .ok_or_else(|| Error::Usage(unknown()))
    }

    fn lineup(
        &mut self,
        problem: &Description,
        posts: Option<PathBuf>,
        shrinks: bool,
    ) -> Result<Rc<Lineup>> {
        let key = (problem.name.clone(), posts, shrinks);
        if !self.lineups.contains_key(&key) {
            let limits = Limits::new(self.args.limits.tle, self.args.limits.mle);
            let lineup = lineup(
                problem,
                self.args.python.takes_part_in(problem),
                key.1.as_deref(),
                limits,
            )?;
            let programs = lineup.programs.iter().chain([&lineup.reference]);
            programs
                .filter(|_| !shrinks)
                .for_each(|program| program.distrust(Isolation::Forked));
            self.lineups.insert(key.clone(), lineup.into());
        }
        Ok(self.lineups[&key].clone())
    }

    /// Solvers, reference, Python and the `saved` answer. A failure is shrunk if it is to be kept.
    fn compare(
        &mut self,
        problem: &Description,
        file: &InputFile,
        posts: Option<PathBuf>,
        saved: Option<Vec<u8>>,
        keeping: Option<Keeping>,
    ) -> Result<Vec<Failure>> {
        let (case, as_saved) = (case_in(problem, file)?, file.whole_text());
        let lineup = self.lineup(problem, posts, keeping.is_some())?;
        let options = if keeping.is_some() {
            SearchOptions::new(0, 1)
        } else {
            as_it_is()
        };
        let mut comparison = Comparison::new(&lineup, options, keeping);
        comparison.run(lineup.solvers(), &mut [Source::Given(&case)].into_iter())?;
        let ProblemReport { cases, digest, .. } = comparison.report();
        // A fault of a built-in solver's parser may need the file's own line ends.
        if !comparison.has_failures() && problem.is_built_in() && as_saved != case {
            comparison.run(
                lineup.solvers(),
                &mut [Source::Given(&as_saved)].into_iter(),
            )?;
        }
        let (before, agree) = (comparison.cases(), cases > 0 && !comparison.has_failures());
        if agree {
            comparison.run(lineup.python(), &mut [Source::Given(&case)].into_iter())?;
        }
        let ProblemReport {
            mut failures,
            python,
            post,
            notes,
            ..
        } = comparison.report();
        if agree {
            failures.extend(broken_law(problem, &case));
            failures.extend(
                saved
                    .map(|saved| stale_answer(&lineup, &case, &saved))
                    .transpose()?
                    .flatten(),
            );
        }
        let has_met_python = if agree {
            comparison.cases() > before
        } else {
            python.is_some()
        };
        let report = self.report(&problem.name);
        report.cases += cases;
        report.digest += digest;
        report.python_cases += u64::from(has_met_python);
        report.python_skipped +=
            u64::from(!has_met_python && (python.is_some() || problem.is_built_in()));
        if report.post.is_none() {
            (report.python, report.post) = (python, post);
        }
        report.note(notes);
        Ok(failures)
    }
}

/// A built-in solver's parser may be what fails, so it only words the error for an illegal file.
fn case_in(problem: &Description, file: &InputFile) -> Result<String> {
    let read = banrye_problems::of(problem)
        .and_then(|builtin| builtin.read_by_reference(&file.whole_text()).ok());
    read.map_or_else(|| file.case(&*problem.model()?), Ok)
}

/// Solver and reference agree here, so both break the law.
fn broken_law(problem: &Description, case: &str) -> Option<Failure> {
    let detail = banrye_problems::of(problem)?.check_laws(case).err()?;
    Some(Failure {
        detail,
        ..Failure::new(REFERENCE, Symptom::plain(Verdict::Wa), case.to_owned())
    })
}

fn stale_answer(lineup: &Lineup, case: &str, saved: &[u8]) -> Result<Option<Failure>> {
    let answer = lineup.problem().answer(case)?;
    Ok(
        (!same_tokens(&*looks::plain(None, saved), &answer)).then(|| Failure {
            expected: terminal::escaped(saved),
            actual: terminal::escaped(&answer),
            detail: "solver and reference agree with each other, but not with the saved answer"
                .into(),
            ..Failure::new("saved answer", Symptom::plain(Verdict::Wa), case.to_owned())
        }),
    )
}
