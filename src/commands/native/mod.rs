//! What `diff`, `exhaust` and `replay` make of a comparison of solver and reference.

use std::time::{Duration, Instant};

use banrye_choices::Tried;
use banrye_oracle::watchdog;

use crate::builtin::Builtin;
use crate::builtin::compare::{Compared, Disagreement, HANG, compare, compare_within};
use crate::engine::{Engine, SHRINK_TIME};
use crate::host::jobs;
use crate::judge::{Verdict, same_tokens};
use crate::model;
use crate::store::{Digest, Failure};

/// What a report says when a hang has ended its comparisons. Each more would cost seconds.
pub const STOPPED_BY_HANG: &str = "no more cases were compared after one that never returned";

/// While a hang shrinks, this much counts as one. The result must then overrun the whole limit.
const LIKELY_HANG: Duration = Duration::from_millis(20);

/// Each hang leaves a thread behind, so the shrinking of hangs ends at this many.
const MOST_ABANDONED: usize = 300;

/// Whether the shrinking of a failure, which began at `started`, may try another case.
pub fn may_go_on(started: Instant, verdict: Verdict) -> bool {
    let has_threads = verdict != Verdict::Tle || watchdog::abandoned() < MOST_ABANDONED;
    has_threads && !jobs::interrupted() && started.elapsed() <= SHRINK_TIME
}

/// The reference's answer counts, whether or not the solver agrees.
pub fn digest(input: &str, compared: &Compared) -> Digest {
    match compared {
        Ok(answer) => Digest::of(input, answer),
        Err(parted) => Digest::of(input, parted.reference.as_deref().unwrap_or_default()),
    }
}

impl Disagreement {
    /// The smallest case with the same symptom. If the outputs differed, they still do.
    pub fn shrunk(self, problem: &'static dyn Builtin) -> Disagreement {
        let started = Instant::now();
        let outputs_differ = self.solver != self.reference;
        let limit = if self.is_hang() { LIKELY_HANG } else { HANG };
        let mut best = self.clone();
        model::shrink(problem, &self.input, Duration::MAX, &mut |case| {
            if !may_go_on(started, self.symptom.verdict) {
                return Tried::GiveUp;
            }
            let Ok(compared) = compare_within(problem, case, limit) else {
                return Tried::GiveUp;
            };
            let same = compared.err().filter(|other| {
                other.symptom == self.symptom
                    && (other.solver != other.reference || !outputs_differ)
            });
            same.map(|smaller| best = *smaller).is_some().into()
        });
        let still_hangs =
            || matches!(compare(problem, &best.input), Ok(Err(again)) if again.is_hang());
        if self.is_hang() && !still_hangs() {
            self
        } else {
            best
        }
    }

    /// Lets Python cast the deciding vote. Without one, the solver is taken to be wrong.
    pub fn into_failure(self, python: Option<&Engine>) -> Failure {
        let vote = python.and_then(|python| python.output_of(&self.input));
        let sides_with = |output: &Option<String>| {
            vote.as_ref()
                .zip(output.as_ref())
                .is_some_and(|(a, b)| same_tokens(a, b))
        };
        let votes = (sides_with(&self.solver), sides_with(&self.reference));
        let blame_reference = votes == (true, false) || self.reference.is_none();
        let ballot = match votes {
            (true, true) => "the outputs agree, so Python cannot tell who is wrong",
            (true, false) => "Python agrees with the solver",
            (false, true) => "Python agrees with the reference",
            (false, false) if vote.is_some() => "Python agrees with neither",
            (false, false) => "Python did not vote",
        };
        let (program, expected, actual) = match blame_reference {
            true => ("reference", self.solver, self.reference),
            false => ("solver", self.reference, self.solver),
        };
        Failure {
            expected: expected.unwrap_or_default(),
            actual: actual.unwrap_or_default(),
            detail: format!("{}\n{ballot}", self.detail),
            ..Failure::new(program, self.symptom, self.input)
        }
    }
}

#[cfg(test)]
mod tests;
