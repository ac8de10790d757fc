//! Judges: is this run right for this input?

mod checker;
mod sanitizer;
mod tokens;
mod verdict;

use banrye_oracle::{Ending, Run};

pub use self::checker::{Checker, Convention};
pub use self::sanitizer::Sanitizer;
pub use self::tokens::{Tokens, Tolerance, same_tokens};
pub use self::verdict::{Symptom, Verdict};
use crate::error::Result;

#[derive(Clone)]
pub struct Ruling {
    pub symptom: Symptom,
    /// True also when a crash followed.
    pub right_output: bool,
    /// The judge's reason for refusing the output, if it gave one.
    pub objection: String,
}

pub trait Judge: Sync {
    /// Whether an output is as good as the expected one. The inner `Err` holds the objection.
    fn accepts(&self, input: &str, expected: &str, actual: &str) -> Result<Result<(), String>>;

    fn rule(&self, input: &str, expected: &str, run: &Run) -> Result<Ruling> {
        let accepted = match run.ending {
            Ending::Exited(0) => self.accepts(input, expected, &run.stdout)?,
            _ => Tokens::EXACT.accepts(input, expected, &run.stdout)?,
        };
        Ok(Ruling {
            symptom: Symptom::of(run, expected, accepted.is_ok()),
            right_output: accepted.is_ok(),
            objection: accepted.err().unwrap_or_default(),
        })
    }
}

/// A solution in this process whose answers are taken to be right.
pub trait Reference: Sync {
    fn solve_by_reference(&self, text: &str) -> Result<String, String>;
}
