//! The solver against the reference, in this process.

use banrye_solver::Backend;

use super::Builtin;
use crate::host::panics::{Panic, catching};
use crate::judge::{Symptom, Verdict};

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
