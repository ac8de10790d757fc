//! From a suspicion to a confirmed, shrunk finding, or to nothing.

use std::time::Duration;

use banrye_choices::{READABLE_SIZE, size_of};
use banrye_oracle::Ending;

use super::{COSTLY, Engine, Trial};
use crate::error::{Error, Result};
use crate::exec::{Isolation, Pace, Patience, Solution};
use crate::host::jobs;
use crate::judge::Verdict;

pub const SHRINK_TIME: Duration = Duration::from_secs(10);

const QUICK_RUN: Duration = Duration::from_millis(10);
/// How long shrinking may go on before the user is told of it.
const SILENCE: Duration = Duration::from_secs(1);

/// A failure seen in a fresh process.
pub struct Finding {
    pub trial: Trial,
    /// Another fresh run on the same input did something else.
    pub flaky: bool,
    /// Shrinking ended before it was done.
    pub cut_short: bool,
    /// The blind case that it was shrunk from.
    pub index: Option<u64>,
    /// The failing input as it was first met.
    pub original: String,
}

impl From<Trial> for Finding {
    fn from(trial: Trial) -> Finding {
        Finding {
            original: trial.input.clone(),
            trial,
            flaky: false,
            cut_short: false,
            index: None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Investigation<'a> {
    pub shrink_time: Duration,
    pub jobs: usize,
    /// Called once, before shrinking starts.
    pub announce: &'a (dyn Fn(&Trial) + Sync),
    /// A stray write can make a program hang. Finding that out takes less than the time limit does.
    pub cause_of_a_hang: &'a CauseOfAHang<'a>,
}

type CauseOfAHang<'a> = dyn Fn(&Solution, &str) -> Result<Option<Finding>> + Sync + 'a;

impl Investigation<'_> {
    pub const SILENT: Investigation<'static> = Investigation {
        shrink_time: SHRINK_TIME,
        jobs: 1,
        announce: &|_| {},
        cause_of_a_hang: &|_, _| Ok(None),
    };
}

impl Engine<'_> {
    /// `None` means that the program does not fail this case when it is run as a judge runs it.
    pub fn investigate(&self, suspect: Trial, how: Investigation) -> Result<Option<Finding>> {
        if let Some(finding) = self.at_once(&suspect, how) {
            return Ok(Some(finding));
        }
        // Confirming a hang takes the whole time limit, so a small one is shrunk first and
        // confirmed once.
        let (hangs, limits) = (suspect.run.ending == Ending::TimedOut, self.solution.limits);
        let shrunk_first = hangs
            && size_of(&suspect.input) < 100
            && (limits.time.is_none() || limits.is_judges_time || self.solution.pace == Pace::Call);
        if hangs
            && size_of(&suspect.input) > COSTLY
            && let Some(cause) = (how.cause_of_a_hang)(self.solution, &suspect.input)?
        {
            return Ok(Some(cause));
        }
        if shrunk_first {
            (how.announce)(&suspect);
            let (small, cut_short) = self.shrink(&suspect, false, false, how)?;
            let trial = self.fresh(&small)?;
            // One that fills the memory looks like a hang until it has had the time to.
            if trial.symptom() == suspect.symptom() || trial.verdict() == Verdict::Mle {
                return Ok(Some(Finding {
                    cut_short,
                    original: suspect.input,
                    ..trial.into()
                }));
            }
        }
        let Some(finding) = self.confirm(suspect)? else {
            return Ok(None);
        };
        if shrunk_first && finding.trial.verdict() == Verdict::Tle {
            return Ok(Some(finding));
        }
        Ok(Some(self.shrunk(finding, how)))
    }

    /// Starting a process costs more than all the shrinking of a quick failure does, so that is
    /// shrunk first and confirmed once. `None` at the least surprise.
    fn at_once(&self, suspect: &Trial, how: Investigation) -> Option<Finding> {
        let is_quick = suspect.run.elapsed + suspect.answer.elapsed < QUICK_RUN
            && size_of(&suspect.input) <= COSTLY
            && suspect.isolation != Isolation::Fresh
            && self.solution.pace != Pace::Call
            && matches!(suspect.verdict(), Verdict::Wa | Verdict::Re);
        (is_quick && how.shrink_time >= SILENCE).then_some(())?;
        let hurried = Investigation {
            shrink_time: SILENCE,
            ..how
        };
        let (small, cut_short) = self.shrink(suspect, false, false, hurried).ok()?;
        let (answer, run) = jobs::join(
            || self.problem.fresh_answer(&small),
            || self.fresh_run(&small),
        );
        let trial = self.judge_fresh(&small, answer.ok()?, run.ok()?).ok()?;
        let is_alike = |_| {
            self.quick(&small, Patience::Shrinking).is_ok_and(|again| {
                again.symptom() == trial.symptom() && again.run.output() == trial.run.output()
            })
        };
        (trial.symptom() == suspect.symptom() && (0..6).all(is_alike)).then_some(())?;
        let finding = Finding {
            original: suspect.input.clone(),
            ..trial.into()
        };
        Some(if cut_short || size_of(&small) > READABLE_SIZE {
            self.shrunk(finding, how)
        } else {
            finding
        })
    }

    fn shrunk(&self, mut finding: Finding, how: Investigation) -> Finding {
        (how.announce)(&finding.trial);
        match self.minimize(&mut finding, how) {
            Err(Error::Interrupted) => finding.cut_short = true,
            // The failure in hand is real, and must not be lost over this.
            Err(error) => {
                let why = error.to_string();
                let why = why.lines().next().unwrap_or_default();
                self.solution
                    .note("shrinking", format!("shrinking stopped: {why}"));
            }
            Ok(()) => {}
        }
        finding
    }

    fn confirm(&self, suspect: Trial) -> Result<Option<Finding>> {
        let found = |trial: Trial, flaky| {
            Ok(Some(Finding {
                flaky,
                ..trial.into()
            }))
        };
        let first = self.fresh(&suspect.input)?;
        let has_misled = self.has_misled(&suspect, &first);
        if first.failed() {
            return found(first, false);
        }
        if has_misled {
            return Ok(None);
        }
        if !first.is_self_evident && first.expected != suspect.expected {
            self.problem
                .require_agreement(&first.input, &first.expected, &suspect.expected)?;
        }
        if suspect.verdict() == Verdict::Tle && first.run.elapsed * 2 > suspect.run.elapsed {
            // Merely slow. That run has already lengthened the patience.
            return Ok(None);
        }
        if suspect.isolation == Isolation::Fresh && suspect.verdict() != Verdict::Tle {
            return found(suspect, true);
        }
        let reruns = if suspect.isolation == Isolation::Shared {
            3
        } else {
            20
        };
        for _ in 0..reruns {
            let again = self.fresh(&suspect.input)?;
            if again.failed() {
                return found(again, true);
            }
        }
        let solution = self.solution;
        if !(suspect.verdict() == Verdict::Tle && solution.excuses_a_stall()) {
            solution.distrust(suspect.isolation);
        }
        Ok(None)
    }

    fn minimize(&self, finding: &mut Finding, how: Investigation) -> Result<()> {
        if !finding.flaky {
            finding.flaky = self.varies(&finding.trial)?;
        }
        // If the quick way misleads, shrink again the slow way.
        for fresh in [false, true] {
            let (small, cut_short) = self.shrink(&finding.trial, fresh, finding.flaky, how)?;
            finding.cut_short = cut_short;
            if small == finding.trial.input {
                return Ok(());
            }
            let attempts = match finding.trial.verdict() {
                _ if finding.flaky => 20,
                Verdict::Tle => 1,
                _ => 4,
            };
            for attempt in 0..attempts {
                let trial = self.fresh(&small)?;
                if trial.symptom() == finding.trial.symptom() {
                    finding.flaky = finding.flaky || attempt > 0 || self.varies(&trial)?;
                    finding.trial = trial;
                    return Ok(());
                }
            }
            // It is slow, and no hang. The slow way would take the time limit for each step, to end at
            // an input that is barely over it.
            if finding.trial.verdict() == Verdict::Tle {
                finding.cut_short = false;
                return Ok(());
            }
        }
        finding.cut_short = true;
        Ok(())
    }

    /// Whether fresh runs on a failing case differ from the one in hand.
    fn varies(&self, trial: &Trial) -> Result<bool> {
        if !matches!(trial.verdict(), Verdict::Wa | Verdict::Re)
            || trial.run.elapsed > Duration::from_secs(2)
        {
            return Ok(false);
        }
        // Debug lines may hold times or addresses; only the answer has to be steady.
        let answer = |trial: &Trial| {
            trial
                .run
                .text()
                .trim_end()
                .lines()
                .last()
                .map(str::to_owned)
        };

        for again in jobs::map(&[(); 2], |()| {
            self.fresh_against(&trial.input, trial.answer.clone())
        }) {
            let again = again?;
            if again.symptom() != trial.symptom() || answer(&again) != answer(trial) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
