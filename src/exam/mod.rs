//! Runs a foreign program on cases and judges what it does.

mod explain;
mod investigate;
mod key;
mod matching;
mod subject;
mod verdict;

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use banrye_oracle::{Ending, Run, Runner};

pub use self::explain::{error_lines, sanitizer_lines};
pub use self::investigate::{Finding, Investigation, SHRINK_TIME};
pub use self::key::Key;
pub use self::matching::{Checker, Convention, Matching, Tolerance};
pub use self::subject::{Limits, Patience, Subject};
pub use self::verdict::{Symptom, Verdict, same_tokens};
use crate::error::Result;
use crate::shrink::count_values;

/// How far a run was kept from the runs before it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Isolation {
    Shared,
    Forked,
    Fresh,
}

/// One run on one case, judged.
#[derive(Clone)]
pub struct Trial {
    pub input: String,
    pub expected: String,
    pub run: Run,
    pub symptom: Symptom,
    /// True also when a crash followed.
    right_output: bool,
    /// The checker's reason for refusing the output.
    objection: String,
    isolation: Isolation,
}

impl Trial {
    pub fn failed(&self) -> bool {
        self.symptom.verdict != Verdict::Ac
    }
}

/// One job's means of running a subject.
pub struct Examiner<'a> {
    pub key: &'a Key<'a>,
    pub subject: &'a Subject,
    runner: Runner<'a>,
    trusted: Option<Runner<'a>>,
}

impl<'a> Examiner<'a> {
    pub fn new(key: &'a Key<'a>, subject: &'a Subject) -> Self {
        Examiner {
            key,
            subject,
            runner: Runner::new(&subject.program),
            trusted: key.trusted.map(Runner::new),
        }
    }

    /// Tries a case the quick way. A failure is only a suspicion until it is investigated.
    /// `idle` is called during a slow run.
    pub fn search(&mut self, input: &str, idle: &mut dyn FnMut() -> bool) -> Result<Trial> {
        let trial = self.quick(input, Patience::Searching, idle)?;
        if trial.failed() || trial.isolation != Isolation::Shared {
            return Ok(trial);
        }
        // Leaked state can hide a failure as well as fake one, so some passes are run again.
        let passes = self.subject.passes.fetch_add(1, Relaxed) + 1;
        if !(passes.is_power_of_two() && passes > 2 || passes.is_multiple_of(8192)) {
            return Ok(trial);
        }
        let audit = self.fresh(input)?;
        if audit.failed() {
            self.subject.program.isolate();
        }
        Ok(audit)
    }

    pub fn quick(
        &mut self,
        input: &str,
        patience: Patience,
        idle: &mut dyn FnMut() -> bool,
    ) -> Result<Trial> {
        let program = &self.subject.program;
        let time = self.subject.patience(patience, count_values(input));
        let expected = self.key.answer(input, self.trusted.as_mut())?;
        let (isolation, run) = if self.subject.fresh_only.load(Relaxed) {
            (Isolation::Fresh, program.run_while(input, time, idle)?)
        } else {
            let isolation = if program.shares_state() {
                Isolation::Shared
            } else {
                Isolation::Forked
            };
            (isolation, self.runner.run_while(input, time, idle)?)
        };
        self.judge(input, expected, run, isolation)
    }

    /// Tries a case as a judge would: in a new process, with the whole time limit.
    pub fn fresh(&mut self, input: &str) -> Result<Trial> {
        self.fresh_while(input, &mut || false)
    }

    fn fresh_while(&mut self, input: &str, idle: &mut dyn FnMut() -> bool) -> Result<Trial> {
        let expected = self.key.answer(input, None)?;
        let run = self
            .subject
            .program
            .run_while(input, self.time_limit(input), idle)?;
        self.judge(input, expected, run, Isolation::Fresh)
    }

    /// What the program prints, if it runs to its end.
    pub fn output_of(&self, input: &str) -> Option<String> {
        let run = self
            .subject
            .program
            .run(input, self.time_limit(input))
            .ok()?;
        (run.ending == Ending::Exited(0)).then_some(run.stdout)
    }

    fn time_limit(&self, input: &str) -> Duration {
        self.subject.limits.time_for(count_values(input))
    }

    fn judge(
        &self,
        input: &str,
        expected: String,
        mut run: Run,
        isolation: Isolation,
    ) -> Result<Trial> {
        let values = count_values(input);
        if let Ending::Exited(_) | Ending::Signalled(_) = run.ending {
            match run.elapsed > self.subject.limits.time_for(values) {
                true => run.ending = Ending::TimedOut,
                false => self.subject.finished_in(values, run.elapsed),
            }
        }
        if let Some(file) = &run.redirected {
            let note = format!(
                "the program opens {file}, which a judge does not have; it got the standard stream instead"
            );
            self.subject.note("redirected", note);
        }
        let accepted = match run.ending {
            Ending::Exited(0) if !self.subject.is_sanitized() => {
                self.key.matching.accepts(input, &expected, &run.stdout)?
            }
            _ if same_tokens(&expected, &run.stdout) => Ok(()),
            _ => Err(String::new()),
        };
        let right_output = accepted.is_ok();
        Ok(Trial {
            symptom: match self.subject.is_sanitized() {
                true => self.sanitizer_symptom(&run),
                false => Symptom::of(&run, &expected, right_output),
            },
            objection: accepted.err().unwrap_or_default(),
            input: input.to_owned(),
            expected,
            run,
            right_output,
            isolation,
        })
    }

    /// A sanitized build is slow and large, so only what the sanitizer says counts against it.
    fn sanitizer_symptom(&self, run: &Run) -> Symptom {
        if !sanitizer_lines(&run.stderr).is_empty() {
            return Symptom::plain(Verdict::Ub);
        }
        if run.ending != Ending::Exited(0) {
            let why = run.stderr.lines().next().unwrap_or_default();
            let note = format!(
                "the sanitizer pass skipped cases that its build could not finish ({:?}) {why}",
                run.ending
            );
            self.subject.note("sanitizer", note);
        }
        Symptom::plain(Verdict::Ac)
    }
}
