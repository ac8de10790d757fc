//! The solver against the reference, in this process.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::time::{Duration, Instant};

use banrye_solver::Backend;

use crate::error::Result;
use crate::exam::{Examiner, SHRINK_TIME, Symptom, Verdict, same_tokens};
use crate::jobs;
use crate::problem::Builtin;
use crate::report::Failure;
use crate::shrink::{self, Tried};

/// A case on which the solver and the reference part, or one of them panics.
#[derive(Clone)]
pub struct Disagreement {
    pub input: String,
    pub symptom: Symptom,
    pub detail: String,
    /// `None` after a panic.
    pub solver: Option<String>,
    pub reference: Option<String>,
}

/// The answer, if every back end agrees with the reference at every step and in its output.
pub fn compare(problem: &dyn Builtin, case: &str) -> Result<String, Box<Disagreement>> {
    let solve = |backend| {
        problem
            .solve(case, backend)
            .unwrap_or_else(|error| error.message)
    };
    let compared = catching(|| {
        let answer = problem.compare_steps(case)?;
        match Backend::available().find(|&backend| solve(backend) != answer) {
            Some(backend) => Err(format!(
                "every step agrees, but not the output ({} back end)",
                backend.name()
            )),
            None => Ok(answer),
        }
    });
    let (symptom, detail) = match compared {
        Ok(Ok(answer)) => return Ok(answer),
        Ok(Err(difference)) => (Symptom::plain(Verdict::Wa), difference),
        Err(Panic { place, message }) => {
            let detail = format!("panicked at {place}: {message}");
            (
                Symptom {
                    verdict: Verdict::Re,
                    cause: place,
                },
                detail,
            )
        }
    };
    let reference = catching(|| problem.solve_by_reference(case).unwrap_or_else(|why| why)).ok();
    let outputs = Backend::available().map(|backend| catching(|| solve(backend)).ok());
    let solver = outputs.max_by_key(|output| *output != reference).flatten();
    Err(Box::new(Disagreement {
        input: case.to_owned(),
        symptom,
        detail,
        solver,
        reference,
    }))
}

impl Disagreement {
    /// The smallest case with the same symptom. If the outputs differed, they still do.
    pub fn shrunk(self, problem: &dyn Builtin) -> Result<Disagreement> {
        let started = Instant::now();
        let outputs_differ = self.solver != self.reference;
        let mut best = self.clone();
        shrink::shrink(problem, &self.input, Duration::MAX, &mut |case| {
            if jobs::interrupted() || started.elapsed() > SHRINK_TIME {
                return Ok(Tried::GiveUp);
            }
            let same = compare(problem, case).err().filter(|other| {
                other.symptom == self.symptom
                    && (other.solver != other.reference || !outputs_differ)
            });
            Ok(same.map(|smaller| best = *smaller).is_some().into())
        })?;
        Ok(best)
    }

    /// Lets Python cast the deciding vote. Without one, the solver is taken to be wrong.
    pub fn into_failure(self, python: Option<&mut Examiner>) -> Failure {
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

pub struct Panic {
    pub place: String,
    pub message: String,
}

/// Runs `work` and turns its panic into a value, without printing it. Other panics go on to the
/// hook that was there before, which under libFuzzer aborts.
pub fn catching<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    thread_local! {
        /// `Some` while catching.
        static PLACE: RefCell<Option<String>> = const { RefCell::new(None) };
    }
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| match PLACE.take() {
            Some(_) => PLACE.set(Some(
                info.location().map(ToString::to_string).unwrap_or_default(),
            )),
            None => previous(info),
        }));
    });
    let outer = PLACE.replace(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    let place = PLACE.replace(outer).unwrap_or_default();
    result.map_err(|payload| {
        let text = payload.downcast_ref::<&str>().map(|&text| text.to_owned());
        let message = text.or_else(|| payload.downcast_ref::<String>().cloned());
        Panic {
            place,
            message: message.unwrap_or_default(),
        }
    })
}

#[cfg(test)]
mod tests;
