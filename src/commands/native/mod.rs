//! What `diff`, `exhaust` and `replay` make of a comparison of solver and reference.

use std::time::{Duration, Instant};

use banrye_choices::Tried;

use crate::builtin::Builtin;
use crate::builtin::compare::{Disagreement, compare};
use crate::engine::{Engine, SHRINK_TIME};
use crate::host::jobs;
use crate::judge::same_tokens;
use crate::model;
use crate::store::{Digest, Failure};

/// The reference's answer counts, whether or not the solver agrees.
pub fn digest(input: &str, compared: &Result<String, Box<Disagreement>>) -> Digest {
    match compared {
        Ok(answer) => Digest::of(input, answer),
        Err(parted) => Digest::of(input, parted.reference.as_deref().unwrap_or_default()),
    }
}

impl Disagreement {
    /// The smallest case with the same symptom. If the outputs differed, they still do.
    pub fn shrunk(self, problem: &dyn Builtin) -> Disagreement {
        let started = Instant::now();
        let outputs_differ = self.solver != self.reference;
        let mut best = self.clone();
        model::shrink(problem, &self.input, Duration::MAX, &mut |case| {
            if jobs::interrupted() || started.elapsed() > SHRINK_TIME {
                return Tried::GiveUp;
            }
            let same = compare(problem, case).err().filter(|other| {
                other.symptom == self.symptom
                    && (other.solver != other.reference || !outputs_differ)
            });
            same.map(|smaller| best = *smaller).is_some().into()
        });
        best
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
