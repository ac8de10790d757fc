//! Judges: is this run right for this input?

mod checker;
mod convention;
mod dialogues;
mod form;
mod interactor;
mod layout;
mod results;
mod sanitizer;
mod score;
mod tokens;
mod tolerance;
mod twins;
mod unaided;
mod verdict;

use std::collections::HashMap;

use banrye_oracle::{Ending, Run};

pub use self::checker::Checker;
pub use self::convention::Convention;
pub use self::dialogues::Dialogues;
pub use self::form::Form;
pub use self::interactor::{Interactor, Protocol};
pub use self::results::Results;
pub use self::sanitizer::Sanitizer;
pub use self::score::{Score, Scoring};
pub use self::tokens::{Spacing, Tokens, is_blank, same_tokens, starts_with_tokens, words};
pub use self::tolerance::Tolerance;
pub use self::twins::{Rerun, Wider};
pub use self::unaided::{Premises, Unaided, renumbered};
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

impl Ruling {
    fn against(symptom: Symptom) -> Ruling {
        Ruling {
            symptom,
            right_output: false,
            objection: String::new(),
        }
    }
}

/// Why an output is refused.
#[derive(Default)]
pub struct Objection {
    pub reason: String,
    /// The one respect in which it is wrong, such as letter case, if there is just one.
    pub only: Option<&'static str>,
}

impl Objection {
    fn only(respect: &'static str, reason: String) -> Objection {
        Objection {
            reason,
            only: Some(respect),
        }
    }

    /// Whether the output is right, and only earns less than another.
    pub fn is_to_the_score(&self) -> bool {
        self.only == Some(Symptom::LOWER_SCORE)
    }
}

/// What a checker or an interactor gives a run, besides its verdict.
#[derive(Default)]
pub struct Feedback {
    /// As it was given, if it was.
    pub score: Option<Score>,
    /// All that a Kattis output validator writes to `judgemessage.txt`.
    pub judge_message: Vec<u8>,
}

pub trait Judge: Send + Sync {
    /// `None` if an output is as good as the expected one.
    fn objection(&self, input: &str, expected: &[u8], actual: &[u8]) -> Result<Option<Objection>>;

    /// Judges the trusted program's output. No score is too low for it, and others must earn as much.
    fn objection_to_trusted(
        &self,
        input: &str,
        expected: &[u8],
        output: &[u8],
    ) -> Result<Option<Objection>> {
        self.objection(input, expected, output)
    }

    /// What the user should hear, although this output was accepted.
    fn remark(&self, _expected: &[u8], _actual: &[u8]) -> Option<String> {
        None
    }

    fn feedback(&self, _input: &str, _expected: &[u8], _run: &Run) -> Result<Feedback> {
        Ok(Feedback::default())
    }

    /// Whether a program decides, which may be wrong and may ignore the expected answer.
    fn is_checker(&self) -> bool {
        false
    }

    fn needs_answers(&self) -> bool {
        true
    }

    /// False if an answer may be anything that guides the checker.
    fn answers_are_outputs(&self) -> bool {
        true
    }

    fn rule(&self, input: &str, expected: &[u8], run: &Run) -> Result<Ruling> {
        rule_by(self, input, expected, run)
    }
}

fn rule_by(
    judge: &(impl Judge + ?Sized),
    input: &str,
    expected: &[u8],
    run: &Run,
) -> Result<Ruling> {
    let objection = match (run.ending, &run.dialogue) {
        (Ending::Exited(0), _) => judge.objection(input, expected, run.output())?,
        (_, Some(dialogue)) => (!dialogue.is_accepted).then(|| Objection {
            reason: dialogue.reason.clone(),
            only: None,
        }),
        _ => (!judge.needs_answers() || !same_tokens(expected, run.output()))
            .then(Objection::default),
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

/// One judge, but for the tests that have their own.
pub struct PerTest {
    pub usual: Box<dyn Judge>,
    pub own: HashMap<String, Box<dyn Judge>>,
}

impl PerTest {
    fn of(&self, input: &str) -> &dyn Judge {
        &**self.own.get(input).unwrap_or(&self.usual)
    }
}

impl Judge for PerTest {
    fn objection(&self, input: &str, expected: &[u8], actual: &[u8]) -> Result<Option<Objection>> {
        self.of(input).objection(input, expected, actual)
    }

    fn objection_to_trusted(
        &self,
        input: &str,
        expected: &[u8],
        output: &[u8],
    ) -> Result<Option<Objection>> {
        self.of(input).objection_to_trusted(input, expected, output)
    }

    fn rule(&self, input: &str, expected: &[u8], run: &Run) -> Result<Ruling> {
        self.of(input).rule(input, expected, run)
    }

    fn remark(&self, expected: &[u8], actual: &[u8]) -> Option<String> {
        self.usual.remark(expected, actual)
    }

    fn feedback(&self, input: &str, expected: &[u8], run: &Run) -> Result<Feedback> {
        self.of(input).feedback(input, expected, run)
    }

    fn is_checker(&self) -> bool {
        self.usual.is_checker()
    }

    fn answers_are_outputs(&self) -> bool {
        self.usual.answers_are_outputs()
    }
}

/// For a problem with several right answers and no checker. The trusted program still runs, since
/// its crash shows an input to be illegal.
pub struct AnyOutput;

impl Judge for AnyOutput {
    fn objection(&self, _: &str, _: &[u8], _: &[u8]) -> Result<Option<Objection>> {
        Ok(None)
    }
}

/// Believes nobody, so that only what a program shows by itself counts against it.
pub struct Nobody;

impl Judge for Nobody {
    fn objection(&self, _: &str, _: &[u8], _: &[u8]) -> Result<Option<Objection>> {
        Ok(None)
    }

    fn needs_answers(&self) -> bool {
        false
    }
}
