//! The solver against the reference, in this process.

use std::time::Duration;

use banrye_oracle::watchdog;
use banrye_solver::Backend;
use banrye_steps::same_output;

use super::Builtin;
use crate::error::{Error, Result};
use crate::host::panics::{Panic, catching};
use crate::judge::{Symptom, Verdict};

/// A case on which the solver and the reference part, or one of them panics or never returns.
#[derive(Clone)]
pub struct Disagreement {
    pub input: String,
    pub symptom: Symptom,
    pub detail: String,
    /// `None` after a panic or a hang.
    pub solver: Option<String>,
    pub reference: Option<String>,
}

impl Disagreement {
    pub fn is_hang(&self) -> bool {
        self.symptom.verdict == Verdict::Tle
    }
}

/// The answer, if every back end agrees with the reference at every step and in its output.
pub type Compared = Result<String, Box<Disagreement>>;

/// The processor time that counts as never returning. A largest case takes some milliseconds.
pub const HANG: Duration = Duration::from_secs(2);

/// Added for each byte, since a tower input may have 100,000 tests.
const PER_BYTE: Duration = Duration::from_micros(10);

/// `None` if the work on an input of so many bytes overruns `limit`.
pub fn watched<T: Send + 'static>(
    limit: Duration,
    bytes: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<Option<T>> {
    Ok(watched_each(vec![work], limit, bytes, |work| work())?.pop())
}

fn watched_each<T: Send + 'static, U: Send + 'static>(
    items: Vec<T>,
    limit: Duration,
    bytes: usize,
    work: impl Fn(T) -> U + Send + 'static,
) -> Result<Vec<U>> {
    watchdog::map(items, limit + PER_BYTE.mul_f64(bytes as f64), work)
        .map_err(|error| Error::Harness(format!("cannot start a thread: {error}")))
}

pub fn compare(problem: &'static dyn Builtin, case: &str) -> Result<Compared> {
    compare_within(problem, case, HANG)
}

pub fn compare_within(
    problem: &'static dyn Builtin,
    case: &str,
    limit: Duration,
) -> Result<Compared> {
    let owned = case.to_owned();
    match watched(limit, case.len(), move || unwatched(problem, &owned))? {
        Some(compared) => Ok(compared),
        None => hang(problem, case),
    }
}

/// A result for each case, up to the first that hangs. One thread serves them all.
pub fn compare_each(problem: &'static dyn Builtin, cases: &[String]) -> Result<Vec<Compared>> {
    let longest = cases.iter().map(String::len).max().unwrap_or(0);
    let mut results = watched_each(cases.to_vec(), HANG, longest, move |case| {
        unwatched(problem, &case)
    })?;
    if let Some(case) = cases.get(results.len()) {
        results.push(hang(problem, case)?);
    }
    Ok(results)
}

/// The solver is to blame if the reference answers by itself.
fn hang(problem: &'static dyn Builtin, case: &str) -> Result<Compared> {
    let reference = reference_alone(problem, case)?;
    let who = match reference {
        Some(Some(_)) => "the solver",
        Some(None) => "the reference panics, and the comparison",
        None => "the reference",
    };
    Ok(Err(Box::new(Disagreement {
        input: case.to_owned(),
        symptom: Symptom::plain(Verdict::Tle),
        detail: format!("{who} had not returned after {HANG:?} of processor time"),
        solver: None,
        reference: reference.flatten(),
    })))
}

/// `None` if it hangs, and `Some(None)` if it panics.
pub fn reference_alone(
    problem: &'static dyn Builtin,
    case: &str,
) -> Result<Option<Option<String>>> {
    let owned = case.to_owned();
    watched(HANG, case.len(), move || by_reference(problem, &owned))
}

fn by_reference(problem: &dyn Builtin, case: &str) -> Option<String> {
    catching(|| problem.solve_by_reference(case).unwrap_or_else(|why| why)).ok()
}

fn unwatched(problem: &dyn Builtin, case: &str) -> Compared {
    let solve = |backend| {
        problem
            .solve(case, backend)
            .unwrap_or_else(|error| error.message)
    };
    let compared = catching(|| {
        let answer = problem.compare_steps(case)?;
        same_output(|backend| problem.solve(case, backend), &answer).map(|()| answer)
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
    let reference = by_reference(problem, case);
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
