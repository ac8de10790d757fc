//! Judges: is this run right for this input?

mod checker;
mod sanitizer;
mod tokens;
mod tolerance;
mod verdict;

use std::collections::HashMap;

use banrye_oracle::{Ending, Run};

pub use self::checker::{Checker, Convention};
pub use self::sanitizer::Sanitizer;
pub use self::tokens::{Spacing, Tokens, is_blank, same_tokens};
pub use self::tolerance::Tolerance;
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

/// Why an output is refused.
#[derive(Default)]
pub struct Objection {
    pub reason: String,
    /// The one respect in which it is wrong, such as letter case, if there is just one.
    pub only: Option<&'static str>,
}

pub trait Judge: Sync {
    /// `None` if an output is as good as the expected one.
    fn objection(&self, input: &str, expected: &[u8], actual: &[u8]) -> Result<Option<Objection>>;

    /// Whether a program decides, which may be wrong and may ignore the expected answer.
    fn is_checker(&self) -> bool {
        false
    }

    fn rule(&self, input: &str, expected: &[u8], run: &Run) -> Result<Ruling> {
        let objection = match run.ending {
            Ending::Exited(0) => self.objection(input, expected, run.output())?,
            _ => (!same_tokens(expected, run.output())).then(Objection::default),
        };
        let right_output = objection.is_none();
        let Objection { reason, only } = objection.unwrap_or_default();
        let mut symptom = Symptom::of(run, expected, right_output);
        if let (Verdict::Wa, Some(respect)) = (symptom.verdict, only) {
            symptom.cause = respect.into();
        }
        Ok(Ruling {
            symptom,
            right_output,
            objection: reason,
        })
    }
}

/// One judge, but for the tests that have their own.
pub struct PerTest {
    pub usual: Box<dyn Judge>,
    pub own: HashMap<String, Box<dyn Judge>>,
}

impl Judge for PerTest {
    fn objection(&self, input: &str, expected: &[u8], actual: &[u8]) -> Result<Option<Objection>> {
        self.own
            .get(input)
            .unwrap_or(&self.usual)
            .objection(input, expected, actual)
    }

    fn is_checker(&self) -> bool {
        self.usual.is_checker()
    }
}

/// A solution in this process whose answers are taken to be right.
pub trait Reference: Sync {
    fn solve_by_reference(&self, text: &str) -> Result<String, String>;
}
