//! From a suspicion to a confirmed, shrunk finding, or to nothing.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::{Examiner, Isolation, Patience, Symptom, Trial, Verdict};
use crate::error::{Error, Result};
use crate::shrink::{self, Tried, count_values};

pub const SHRINK_TIME: Duration = Duration::from_secs(10);

/// One search among new, smaller cases may take this long.
const AFRESH_TIME: Duration = Duration::from_millis(350);

/// A failure seen in a fresh process.
pub struct Finding {
    pub trial: Trial,
    /// Another fresh run on the same input did something else.
    pub flaky: bool,
    /// Shrinking ended before it was done.
    pub cut_short: bool,
}

pub struct Investigation<'a> {
    pub shrink_time: Duration,
    /// Called once, before shrinking starts.
    pub announce: &'a mut dyn FnMut(&Trial),
    /// Called during slow runs.
    pub idle: &'a mut dyn FnMut() -> bool,
}

impl Examiner<'_> {
    /// `None` means that the program does not fail this case when it is run as a judge runs it.
    pub fn investigate(
        &mut self,
        suspect: Trial,
        how: &mut Investigation,
    ) -> Result<Option<Finding>> {
        // Confirming a hang takes the whole time limit, so a small one is shrunk first and
        // confirmed once.
        let hangs = suspect.symptom.verdict == Verdict::Tle;
        let shrunk_first =
            hangs && count_values(&suspect.input) < 100 && self.subject.limits.time.is_none();
        if shrunk_first {
            (how.announce)(&suspect);
            let (small, cut_short) = self.shrink(&suspect, false, false, how)?;
            let trial = self.fresh_while(&small, how.idle)?;
            if trial.symptom == suspect.symptom {
                return Ok(Some(Finding {
                    trial,
                    flaky: false,
                    cut_short,
                }));
            }
        }
        let Some(mut finding) = self.confirm(suspect, how)? else {
            return Ok(None);
        };
        (how.announce)(&finding.trial);
        match self.minimize(&mut finding, how) {
            Err(Error::Interrupted) => finding.cut_short = true,
            other => other?,
        }
        Ok(Some(finding))
    }

    fn confirm(&mut self, suspect: Trial, how: &mut Investigation) -> Result<Option<Finding>> {
        let found = |trial, flaky| {
            Ok(Some(Finding {
                trial,
                flaky,
                cut_short: false,
            }))
        };
        let first = self.fresh_while(&suspect.input, how.idle)?;
        if first.failed() {
            return found(first, false);
        }
        if suspect.symptom.verdict == Verdict::Tle && first.run.elapsed * 2 > suspect.run.elapsed {
            // Merely slow. That run has already lengthened the patience.
            return Ok(None);
        }
        if suspect.isolation == Isolation::Fresh && suspect.symptom.verdict != Verdict::Tle {
            return found(suspect, true);
        }
        let reruns = if suspect.isolation == Isolation::Shared {
            3
        } else {
            20
        };
        for _ in 0..reruns {
            let again = self.fresh_while(&suspect.input, how.idle)?;
            if again.failed() {
                return found(again, true);
            }
        }
        match (suspect.symptom.verdict, suspect.isolation) {
            // A busy machine stalls a run now and then.
            (Verdict::Tle, _) if self.subject.stalls.fetch_add(1, Relaxed) < 3 => {}
            (_, Isolation::Shared) => drop(self.subject.program.isolate()),
            _ => self.subject.fresh_only.store(true, Relaxed),
        }
        Ok(None)
    }

    fn minimize(&mut self, finding: &mut Finding, how: &mut Investigation) -> Result<()> {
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
            let attempts = match finding.trial.symptom.verdict {
                _ if finding.flaky => 20,
                Verdict::Tle => 1,
                _ => 4,
            };
            for attempt in 0..attempts {
                let trial = self.fresh_while(&small, how.idle)?;
                if trial.symptom == finding.trial.symptom {
                    finding.flaky = finding.flaky || attempt > 0 || self.varies(&trial)?;
                    finding.trial = trial;
                    return Ok(());
                }
            }
        }
        finding.cut_short = true;
        Ok(())
    }

    /// Whether fresh runs on a failing case differ from the one in hand.
    fn varies(&mut self, trial: &Trial) -> Result<bool> {
        if !matches!(trial.symptom.verdict, Verdict::Wa | Verdict::Re)
            || trial.run.elapsed > Duration::from_secs(2)
        {
            return Ok(false);
        }
        // Debug lines may hold times or addresses; only the answer has to be steady.
        let answer = |trial: &Trial| {
            trial
                .run
                .stdout
                .trim_end()
                .lines()
                .last()
                .map(str::to_owned)
        };
        for _ in 0..2 {
            let again = self.fresh(&trial.input)?;
            if again.symptom != trial.symptom || answer(&again) != answer(trial) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The smallest input found with the trial's symptom, and whether time ran out.
    fn shrink(
        &mut self,
        trial: &Trial,
        fresh: bool,
        flaky: bool,
        how: &mut Investigation,
    ) -> Result<(String, bool)> {
        let started = Instant::now();
        let mut cut_short = false;
        let problem = self.key.problem;
        if !self.key.answers_anything() {
            return Ok((trial.input.clone(), false));
        }
        // New cases are all that a generator can offer.
        let patience = if problem.can_shrink() {
            AFRESH_TIME
        } else {
            how.shrink_time / 3
        };
        let small = shrink::shrink(problem, &trial.input, patience, &mut |case| {
            cut_short = started.elapsed() > how.shrink_time;
            if cut_short {
                return Ok(Tried::GiveUp);
            }
            for _ in 0..if flaky { 6 } else { 1 } {
                if self.shows(case, &trial.symptom, fresh, how)? {
                    return Ok(Tried::Fails);
                }
            }
            Ok(Tried::Passes)
        })?;
        Ok((small, cut_short))
    }

    fn shows(
        &mut self,
        case: &str,
        symptom: &Symptom,
        fresh: bool,
        how: &mut Investigation,
    ) -> Result<bool> {
        // Reaching the memory or output limit takes a while, which must not pass for a hang.
        let patience = match symptom.verdict {
            Verdict::Mle | Verdict::Ole => Patience::Whole,
            _ => Patience::Shrinking,
        };
        let trial = match fresh {
            true => self.fresh_while(case, how.idle),
            false => self.quick(case, patience, how.idle),
        };
        match trial {
            Err(Error::Unanswered) => Ok(false),
            // The failure in hand is real, and must not be lost over this.
            Err(Error::TrustedFails { input, .. }) => {
                let input = crate::terminal::clipped(&input, 6).join(" / ");
                self.subject.note(
                    "trusted",
                    format!("while shrinking, the trusted program crashed on: {input}"),
                );
                Ok(false)
            }
            trial => Ok(trial?.symptom == *symptom),
        }
    }
}
