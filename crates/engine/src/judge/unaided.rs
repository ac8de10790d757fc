//! The judge of an input that nobody can answer. It holds a program to what the known answers show.

use banrye_choices::{Tests, size_of};
use banrye_oracle::Run;
use serde::{Deserialize, Serialize};

use super::tokens::words;
use super::twins::{differs, other_output};
use super::{Form, Judge, Objection, Ruling, Symptom, is_blank, rule_by};
use crate::error::{Error, Result};
use crate::exec::Solution;
use crate::host::terminal::shown;
use crate::model::InputModel;

/// A larger file is not taken apart, for the memory that its record would need.
const LARGEST_SPLIT: usize = 50_000;

/// What the known answers show of a problem. It is saved with a counterexample that rests on it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Premises {
    pub form: Form,
    /// Whether the answer to a file is the answers to its tests, one after another.
    pub has_independent_tests: bool,
    /// Whether the checker accepts a right output that is also given as the answer.
    pub has_usable_checker: bool,
}

pub struct Unaided<'a> {
    pub usual: &'a dyn Judge,
    pub model: &'a dyn InputModel,
    pub premises: &'a Premises,
    pub solution: &'a Solution,
}

/// The tokens that the first test gets, as the `nth` would get them: `Case #1:` becomes `Case #3:`.
/// `found` are those in their place.
pub fn renumbered(alone: &[u8], found: &[&[u8]], nth: usize) -> Vec<u8> {
    let mut is_heading = false;
    let token = |(at, own): (usize, &[u8])| {
        let own = String::from_utf8_lossy(own);
        let numbered = own.replacen('1', &(nth + 1).to_string(), 1);
        is_heading |= own.parse::<f64>().is_err();
        let is_number = is_heading && at < 4 && found.get(at) == Some(&numbered.as_bytes());
        if is_number {
            numbered
        } else {
            own.into_owned()
        }
    };
    Vec::from_iter(words(alone).enumerate().map(token))
        .join(" ")
        .into()
}

impl Unaided<'_> {
    /// What it looks at, beyond how a run ends.
    pub fn checks(&self) -> impl Iterator<Item = &'static str> {
        let premises = self.premises;
        let checks = [
            (premises.form.is_known(), "the form of the output"),
            (premises.has_usable_checker, "what the checker refuses"),
            (premises.has_independent_tests, "state left between tests"),
        ];
        checks
            .into_iter()
            .filter_map(|(is_on, check)| is_on.then_some(check))
    }

    /// The last test has all the others before it.
    fn leak(&self, input: &str, output: &[u8]) -> Result<Option<Objection>> {
        let producer = self.model.producer();
        let producer = producer
            .filter(|_| self.premises.has_independent_tests && size_of(input) <= LARGEST_SPLIT);
        let tests = producer.and_then(|producer| Tests::of(producer, input));
        let Some((last, nth)) = tests.and_then(|it| Some((it.alone(it.count - 1)?, it.count - 1)))
        else {
            return Ok(None);
        };
        if self.model.objection(&last)?.is_some() {
            return Ok(None);
        }
        let all = Vec::from_iter(words(output));
        let end = |alone: &[u8]| &all[all.len().saturating_sub(words(alone).count())..];
        let is_other = |alone: &[u8]| {
            let renumbered = renumbered(alone, end(alone), nth);
            differs(self.usual, &last, &renumbered, &end(alone).join(&b' '))
        };
        let objection = |alone: Vec<u8>| {
            let reason = format!(
                "as a file of its own, the last test gets `{}`",
                shown(&alone)
            );
            Objection::only(Symptom::LEFTOVER_STATE, reason)
        };
        Ok(other_output(self.solution, &last, is_other)?.map(objection))
    }
}

impl Judge for Unaided<'_> {
    fn objection(&self, input: &str, _: &[u8], output: &[u8]) -> Result<Option<Objection>> {
        let usual = self.usual;
        let is_exact = !usual.is_checker() && usual.objection(input, b"1", b"1.0")?.is_some();
        if let Some(reason) = self.premises.form.objection(output, is_exact) {
            return Ok(Some(Objection::only(Symptom::OTHER_FORM, reason)));
        }
        if !self.premises.has_usable_checker {
            return self.leak(input, output);
        }
        match usual.objection(input, output, output) {
            // One that reads the answer first fails on a malformed one, and that blames nobody.
            Err(Error::Harness(_)) => Ok(None),
            objection => Ok(objection?.filter(|it| !it.is_to_the_score())),
        }
    }

    fn needs_answers(&self) -> bool {
        false
    }

    fn rule(&self, input: &str, expected: &[u8], run: &Run) -> Result<Ruling> {
        // A thread that dies leaves the exit status at 0.
        match run.stderr.contains("Exception in thread") && is_blank(run.output()) {
            true => Ok(Ruling::against(Symptom::of(run, expected, false))),
            false => rule_by(self, input, expected, run),
        }
    }
}
