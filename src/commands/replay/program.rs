//! Replays a case on a user's program.

use std::path::Path;
use std::time::Duration;

use super::{Replayer, report_for};
use crate::engine::{Engine, KnownAnswers, Problem, Trial};
use crate::error::{Error, Result};
use crate::exec::{BuildRules, ProgramSpec, Solution};
use crate::host::files::{self, InputFile};
use crate::host::terminal::quoted;
use crate::judge::Sanitizer;
use crate::setup::{ProblemSpec, Setup};
use crate::store::{self, Digest, Failure, Metadata, SavedVerdict};

/// A program that was flaky gets this many chances to fail again.
const FLAKY_RUNS: usize = 20;

impl Replayer<'_> {
    pub(super) fn on_program(
        &mut self,
        program: &ProgramSpec,
        path: &Path,
        file: &InputFile,
        metadata: Option<&Metadata>,
    ) -> Result<()> {
        let rerun = metadata.and_then(|metadata| metadata.found.rerun.as_ref());
        let setup = match (&self.options.problem, rerun) {
            (Some(problem), _) => ProblemSpec {
                problem: ProblemSpec::of(problem).problem,
                ..rerun
                    .map(|rerun| ProblemSpec::from(rerun.setup.clone()))
                    .unwrap_or_default()
            },
            (None, Some(rerun)) => ProblemSpec::from(rerun.setup.clone()),
            (None, None) => ProblemSpec::of(self.builtin_for(path, file, metadata)?.name()),
        };
        let saved_toolchains = rerun.map(|rerun| rerun.toolchains.clone().into());
        let named = &self.options.toolchains;
        let toolchains = named
            .clone()
            .or_nearest()
            .or(saved_toolchains.unwrap_or_default());
        toolchains.apply(named)?;
        let crash_of_trusted = metadata.is_some_and(|metadata| metadata.program == store::TRUSTED);
        let saved = files::saved_answer(path)?.filter(|_| !crash_of_trusted);

        if self
            .loaded
            .as_ref()
            .is_none_or(|loaded| loaded.spec != setup)
        {
            self.loaded = Some(Setup::load(setup)?);
        }
        let Some(loaded) = &mut self.loaded else {
            return Ok(());
        };
        if saved.is_none() && loaded.trusted.is_none() {
            loaded.trust(None)?;
        }
        let loaded = &*loaded;
        if saved.is_none() && loaded.problem().source.is_none() {
            return Err(Error::Usage(format!(
                "{} has no .out file, and its problem has no trusted program, so nothing can be judged",
                file.name
            )));
        }
        let case = file.case(loaded.problem().model)?;
        let known = KnownAnswers::from_iter(saved.map(|answer| (case.clone(), answer)));
        let problem = Problem {
            known: Some(&known),
            ..loaded.problem()
        };
        let saved_time = rerun.and_then(|rerun| Duration::try_from_secs_f64(rerun.tle?).ok());
        let limits = loaded.limits(
            program,
            self.options.tle.or(saved_time),
            self.options.mle.or(rerun.and_then(|rerun| rerun.mle)),
        );
        let report = report_for(&mut self.reports, problem.model.name());
        let failure = match program.prepare(limits, &loaded.package.rules) {
            Err(banrye_oracle::Error::Compile(said)) => {
                Some(Failure::of_compiler(program.name(), &said))
            }
            Err(error) => return Err(error.into()),
            Ok(solution) => match trial(
                problem,
                &solution,
                (program, &loaded.package.rules),
                &case,
                metadata,
            ) {
                Ok(trial) => {
                    report.digest += Digest::of(&case, &trial.expected);
                    let new_notes = solution
                        .notes()
                        .into_iter()
                        .filter(|note| !report.notes.contains(note));
                    report.notes.extend(new_notes.collect::<Vec<_>>());
                    trial
                        .failed()
                        .then(|| Failure::of(program.name(), &trial.into()))
                }
                Err(Error::TrustedFails { input, run, .. }) if crash_of_trusted => {
                    Some(Failure::of_trusted(&input, &run))
                }
                Err(error) => return Err(error),
            },
        };
        report.cases += 1;
        if !report.programs.iter().any(|name| name == program.name()) {
            report.programs.push(program.name().to_owned());
        }
        let other = match &self.options.program {
            Some(ProgramSpec::File(file)) => format!(" --program {}", quoted(file)),
            Some(ProgramSpec::Command { line, .. }) => format!(" -c {}", quoted(line)),
            None => String::new(),
        };
        let (replay, path) = (
            store::replay_command(path, None) + &other,
            path.display().to_string(),
        );
        report.failures.extend(failure.map(|failure| Failure {
            path: Some(path),
            replay: Some(replay),
            ..failure
        }));
        Ok(())
    }
}

/// Runs the case in the way that showed its failure.
fn trial(
    problem: Problem,
    solution: &Solution,
    (program, rules): (&ProgramSpec, &BuildRules),
    case: &str,
    metadata: Option<&Metadata>,
) -> Result<Trial> {
    let engine = Engine::new(problem, solution);
    let mut trial = engine.fresh(case)?;
    for _ in 1..if metadata.is_some_and(|metadata| metadata.detail.starts_with("flaky")) {
        FLAKY_RUNS
    } else {
        1
    } {
        if !trial.failed() {
            trial = engine.fresh(case)?;
        }
    }
    if !trial.failed()
        && metadata.is_some_and(|metadata| metadata.verdict == SavedVerdict::Ub)
        && let Some(sanitized) = program.sanitized(solution.limits, rules)?
    {
        let judge = &Sanitizer::default();
        trial = Engine::new(Problem { judge, ..problem }, &sanitized).fresh(case)?;
    }
    Ok(trial)
}
