//! Replays a case on a user's program.

use std::path::Path;
use std::time::Duration;

use super::{Replayer, report_for};
use crate::check::compile_failure;
use crate::entrant::Entrant;
use crate::error::{Error, Result};
use crate::exam::{Examiner, Finding, Key, Limits, Subject, Trial, Verdict};
use crate::input::InputFile;
use crate::report::{Digest, Failure};
use crate::store::{self, Record};
use crate::task::{Setup, Task};
use crate::terminal::quoted;

/// A program that was flaky gets this many chances to fail again.
const FLAKY_RUNS: usize = 20;

impl Replayer<'_> {
    pub(super) fn on_program(
        &mut self,
        entrant: &Entrant,
        path: &Path,
        file: &InputFile,
        record: Option<&Record>,
    ) -> Result<()> {
        let rerun = record.and_then(|record| record.found.rerun.as_ref());
        let mut setup = match (&self.options.problem, rerun) {
            (Some(problem), _) => Setup {
                problem: problem.clone(),
                ..rerun.map(|rerun| rerun.setup.clone()).unwrap_or_default()
            },
            (None, Some(rerun)) => rerun.setup.clone(),
            (None, None) => Setup::of(self.builtin_for(path, file, record)?.name()),
        };
        let crash_of_trusted = record.is_some_and(|record| record.program == store::TRUSTED);
        let saved = store::saved_answer(path)?.filter(|_| !crash_of_trusted);
        if saved.is_some() {
            setup.trusted = None;
        }
        if self.task.as_ref().is_none_or(|task| task.setup != setup) {
            self.task = Some(Task::load(setup)?);
        }
        let Some(task) = &self.task else {
            return Ok(());
        };
        let case = file.case(task.problem())?;
        let mut key = task.key();
        key.known.extend(saved.map(|answer| (case.clone(), answer)));
        let saved_time = rerun.and_then(|rerun| Duration::try_from_secs_f64(rerun.tle?).ok());
        let limits = Limits {
            time: self.options.tle.or(saved_time),
            memory_mb: self
                .options
                .mle
                .or(rerun.and_then(|rerun| rerun.mle))
                .unwrap_or(Limits::DEFAULT.memory_mb),
        };
        let report = report_for(&mut self.reports, task.problem().name());
        let failure = match entrant.prepare(limits) {
            Err(banrye_oracle::Error::Compile(said)) => {
                Some(compile_failure(entrant.name(), &said))
            }
            Err(error) => return Err(error.into()),
            Ok((subject, _)) => match trial(&key, &subject, entrant, &case, record) {
                Ok(trial) => {
                    report.digest += Digest::of(&case, &trial.expected);
                    let new_notes = subject
                        .notes()
                        .into_iter()
                        .filter(|note| !report.notes.contains(note));
                    report.notes.extend(new_notes.collect::<Vec<_>>());
                    let finding = Finding {
                        trial,
                        flaky: false,
                        cut_short: false,
                    };
                    finding
                        .trial
                        .failed()
                        .then(|| Failure::of(entrant.name(), &finding))
                }
                Err(Error::TrustedFails {
                    input,
                    symptom,
                    said,
                }) if crash_of_trusted => Some(Failure {
                    detail: said,
                    ..Failure::new(store::TRUSTED, symptom, input)
                }),
                Err(error) => return Err(error),
            },
        };
        report.cases += 1;
        if !report.programs.iter().any(|name| name == entrant.name()) {
            report.programs.push(entrant.name().to_owned());
        }
        let other = match &self.options.entrant {
            Some(Entrant::File(file)) => format!(" --program {}", quoted(file)),
            Some(Entrant::Command { line, .. }) => format!(" -c {}", quoted(line)),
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
    key: &Key,
    subject: &Subject,
    entrant: &Entrant,
    case: &str,
    record: Option<&Record>,
) -> Result<Trial> {
    let mut examiner = Examiner::new(key, subject);
    let mut trial = examiner.fresh(case)?;
    for _ in 1..if record.is_some_and(|record| record.detail.starts_with("flaky")) {
        FLAKY_RUNS
    } else {
        1
    } {
        if !trial.failed() {
            trial = examiner.fresh(case)?;
        }
    }
    if !trial.failed()
        && record.is_some_and(|record| record.verdict == Verdict::Ub)
        && let Some(sanitized) = entrant.sanitized(subject.limits)?
    {
        trial = Examiner::new(key, &sanitized).fresh(case)?;
    }
    Ok(trial)
}
