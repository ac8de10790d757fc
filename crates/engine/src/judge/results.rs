//! Judges what a function came to: its result, its changed arguments, or that it failed.

use std::sync::Arc;

use banrye_oracle::{Ending, Run};
use banrye_signature::{Difference, Judging, Outcome, Signature, Value};

use super::{Judge, Objection, Ruling, Symptom, Verdict, rule_by};
use crate::error::{Error, Result};
use crate::host::terminal::shown;

pub struct Results {
    signature: Arc<Signature>,
    judging: Judging,
}

fn outcome(output: &[u8]) -> Option<Outcome> {
    Outcome::parse(&String::from_utf8_lossy(output))
}

impl Results {
    pub fn new(signature: Arc<Signature>, tolerance: Option<f64>) -> Results {
        let judging = Judging {
            tolerance: tolerance.unwrap_or(signature.judging.tolerance),
            ..signature.judging.clone()
        };
        Results { signature, judging }
    }

    pub fn difference(
        &self,
        input: &str,
        expected: &[u8],
        actual: &[u8],
    ) -> Result<Option<Difference>> {
        let unfit = || {
            Error::Usage(format!(
                "`{}` is no result that banrye can compare",
                shown(expected)
            ))
        };
        let (expected, Some(actual)) = (outcome(expected).ok_or_else(unfit)?, outcome(actual))
        else {
            return Ok(Some(Difference::Result));
        };
        let argument = |nth: usize| {
            let value = Signature::arguments(input)
                .ok()
                .and_then(|all| all.into_iter().nth(nth));
            (
                self.signature.functions[0].parameters[nth].0.clone(),
                value.map_or(Value::Null, |(_, value)| value),
            )
        };
        let difference =
            self.judging
                .difference([&expected, &actual], self.signature.is_class, &argument);
        Ok(difference.filter(|_| !self.judging.is_too_wide(&expected, &actual)))
    }

    /// Which of a class's calls is the first to give another result.
    fn first_call_apart(&self, input: &str, outputs: [&[u8]; 2]) -> Option<String> {
        let [
            Some(Outcome::Returns(expected, _)),
            Some(Outcome::Returns(actual, _)),
        ] = outputs.map(outcome)
        else {
            return None;
        };
        let differ = |(own, other): (&Value, &Value)| {
            let [own, other] =
                [own, other].map(|value| Outcome::Returns(value.clone(), Vec::new()));
            self.judging
                .difference([&own, &other], false, &|_| (String::new(), Value::Null))
                .is_some()
        };
        let nth = expected
            .items()?
            .iter()
            .zip(actual.items()?)
            .position(differ)?;
        let (_, names) = Signature::arguments(input).ok()?.into_iter().next()?;
        Some(format!(
            "call {nth}, of {}, is the first to differ",
            names.items()?.get(nth)?.text()?
        ))
    }
}

impl Judge for Results {
    fn objection(&self, input: &str, expected: &[u8], actual: &[u8]) -> Result<Option<Objection>> {
        let objection = |difference| match difference {
            Difference::Order => Objection::only(
                Symptom::OTHER_ORDER,
                "the values are right, but in another order".into(),
            ),
            Difference::Argument(name) => Objection {
                reason: format!("the result is right, but what is left in `{name}` is not"),
                only: None,
            },
            _ => Objection {
                reason: self
                    .signature
                    .is_class
                    .then(|| self.first_call_apart(input, [expected, actual]))
                    .flatten()
                    .unwrap_or_default(),
                only: None,
            },
        };
        Ok(self.difference(input, expected, actual)?.map(objection))
    }

    fn remark(&self, expected: &[u8], actual: &[u8]) -> Option<String> {
        let bits = self.judging.bits?;
        let is_skipped = self
            .judging
            .is_too_wide(&outcome(expected)?, &outcome(actual)?);
        is_skipped.then(|| format!("results that need more than {bits} bits were not compared, since their inputs are illegal"))
    }

    fn rule(&self, input: &str, expected: &[u8], run: &Run) -> Result<Ruling> {
        let has_crashed = matches!(run.ending, Ending::Signalled(_) | Ending::Exited(1..));
        let is_excused = |expected: Outcome| {
            matches!(expected, Outcome::Fails(_)) || self.judging.is_too_wide(&expected, &expected)
        };
        match has_crashed && outcome(expected).is_some_and(is_excused) {
            true => Ok(Ruling::against(Symptom::plain(Verdict::Ac))),
            false => rule_by(self, input, expected, run),
        }
    }
}
