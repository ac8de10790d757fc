//! Suspicion of the trusted program and of the checker, before anyone is blamed or accepted.

use super::{Problem, Stage, Trial};
use crate::error::{Error, Result};

use crate::host::jobs::Budget;
use crate::host::terminal::{clipped, shown};
use crate::judge::{Verdict, is_blank, same_tokens, starts_with_tokens};
use crate::model::schedule;

/// How many inputs a checker may pass every probe on.
const PROBED_INPUTS: usize = 12;
/// How many inputs a trusted program may answer with nothing.
const SILENT_INPUTS: usize = 200;

/// An input that came in a file.
#[derive(Clone)]
pub struct Test {
    pub name: String,
    pub input: String,
    /// Where its package has it, which may be in several groups.
    pub places: Vec<String>,
    /// Those of its output validator, if they are not the package's.
    pub arguments: Option<Vec<String>>,
}

/// What came of holding the trusted program to the tests.
#[derive(Default)]
pub struct Vetting {
    /// How many were left when it became too slow.
    pub unvetted: usize,
    /// A test whose answer is of another kind than an output.
    pub unlike_an_output: Option<String>,
}

impl Problem<'_> {
    /// Holds the source of answers to the tests that have their own, smallest first.
    pub fn vet_answers(&self, tests: &[Test], budget: Budget) -> Result<Vetting> {
        let mut tests: Vec<&Test> = tests
            .iter()
            .filter(|test| self.trusted.is_some() && self.knows(&test.input))
            .collect();
        tests.sort_by_key(|test| test.input.len());
        let unaided = Problem {
            known: None,
            ..*self
        };

        let (mut vetting, mut probed) = (Vetting::default(), 0);
        for (done, Test { name, input, .. }) in tests.iter().enumerate() {
            vetting.unvetted = tests.len() - done;
            let expected = self.answer(input)?;
            let mut output = match unaided.quick_answer(input) {
                Err(Error::Unanswered) => break,
                output => output?,
            };
            let objection = |output: &[u8]| {
                let expected = self.answer_for(input, expected.clone(), self.trusted, output);
                self.judge.objection_to_trusted(input, &expected, output)
            };
            if objection(&output)?.is_some() {
                output = unaided.answer(input)?;
                if let Some(objection) = objection(&output)? {
                    return Err(Error::Harness(format!(
                        "the trusted program fails {name}: it prints `{}`, and the answer there is `{}`\n{}",
                        shown(&output), shown(&expected), objection.reason
                    ).trim_end().into()));
                }
            }
            let is_in_doubt = !self.judge.answers_are_outputs()
                && vetting.unlike_an_output.is_none()
                && !same_tokens(&expected, &output);
            probed += usize::from(is_in_doubt);
            if is_in_doubt
                && probed <= PROBED_INPUTS
                && !self.stands_in(input, &output, &expected)?
            {
                vetting.unlike_an_output = Some(name.clone());
            }
            vetting.unvetted -= 1;
            if budget.is_out_of_time() {
                break;
            }
        }
        Ok(vetting)
    }

    /// Whether an output would serve the checker as this answer does. The answer must be an output
    /// too, or the start of this one, as a best value without its proof is.
    fn stands_in(&self, input: &str, output: &[u8], answer: &[u8]) -> Result<bool> {
        let both = match starts_with_tokens(output, answer) {
            true => output,
            false => answer,
        };
        match self.judge.objection(input, both, both) {
            Err(Error::Interrupted) => Err(Error::Interrupted),
            judged => Ok(judged.is_ok_and(|objection| {
                objection.is_none_or(|objection| objection.is_to_the_score())
            })),
        }
    }

    /// Some inputs with their answers: the tests, and then the first generated cases.
    fn examples<'e>(
        &'e self,
        tests: &'e [Test],
        seed: u64,
        budget: Budget,
    ) -> impl Iterator<Item = Result<(String, Vec<u8>)>> + 'e {
        let generates = self.trusted.is_some() && self.model.basis().generates();
        let indices = Stage::Small
            .indices(self.model)
            .chain(Stage::Middle.indices(self.model))
            .chain(Stage::Growth.indices(self.model))
            .filter(move |_| generates);
        let generated = indices
            .take(SILENT_INPUTS)
            .map_while(move |index| schedule::case(self.model, seed, index).ok());

        let inputs = tests
            .iter()
            .map(|test| test.input.clone())
            .chain(generated)
            .enumerate();
        inputs
            .map_while(
                move |(nth, input)| match nth < 2 || !budget.is_out_of_time() {
                    true => match self.quick_answer(&input) {
                        Err(Error::Unanswered) => None,
                        answer => Some(answer.map(|answer| (input, answer))),
                    },
                    false => None,
                },
            )
            .filter(|example| !example.as_ref().is_err_and(|error| self.excuses(error)))
    }

    /// Runs the trusted program once, so that one which cannot start is passed over.
    pub fn vet_start(&self, seed: u64, budget: Budget) -> Result<()> {
        if self.trusted.is_some_and(|trusted| trusted.may_abstain) {
            return Ok(());
        }
        self.examples(&[], seed, budget)
            .next()
            .transpose()
            .map(drop)
    }

    /// Refuses a checker that accepts an empty answer and every scrambled one.
    pub fn vet_checker(&self, tests: &[Test], seed: u64, budget: Budget) -> Result<()> {
        let mut probed = 0;
        for example in self
            .examples(tests, seed, budget)
            .take(if self.judge.is_checker() {
                PROBED_INPUTS
            } else {
                0
            })
        {
            let (input, answer) = example?;
            for probe in scrambled(&answer) {
                match self.judge.objection(&input, &answer, &probe) {
                    Ok(None) => {}
                    Err(Error::Interrupted) => return Err(Error::Interrupted),
                    // Whether a crash on nonsense matters shows when a real output meets it.
                    _ => return Ok(()),
                }
            }
            probed += 1;
        }
        match probed {
            0 => Ok(()),
            _ => Err(Error::Harness("the checker accepts an empty answer and every scrambled one, so its verdicts mean nothing".into())),
        }
    }

    /// Refuses answers that are all empty, unless a checker needs none.
    pub fn vet_silence(&self, tests: &[Test], seed: u64) -> Result<()> {
        for example in self.examples(tests, seed, Budget::new(None, None)) {
            if self.judge.is_checker() || !is_blank(&example?.1) {
                return Ok(());
            }
        }
        Err(self.silence())
    }

    pub fn silence(&self) -> Error {
        Error::Harness(match self.trusted {
            Some(_) => {
                "the trusted program never prints anything, so there is nothing to compare with"
                    .into()
            }
            None => "every test's answer is empty, so there is nothing to compare with".into(),
        })
    }

    /// Makes sure of the answer by which a program is about to be blamed. Gives a note, if the
    /// checker cannot be made sure of.
    pub fn vet_blame(&self, trial: &Trial) -> Result<Option<String>> {
        let Trial {
            input,
            expected,
            run,
            ..
        } = trial;
        if trial.verdict() != Verdict::Wa
            || trial.is_self_evident
            || self.trusted.is_none()
            || self.knows(input)
        {
            return Ok(None);
        }
        // The answer in hand is a fresh process's, so the resident one makes a second run.
        let again = match self.quick_answer(input) {
            Ok(again) if again == *expected => again,
            _ => self.answer(input)?,
        };
        if again != *expected {
            self.require_agreement(input, expected, &again)?;
        }
        match self.judge.objection(input, expected, expected) {
            Ok(None) => Ok(None),
            Err(Error::Interrupted) => Err(Error::Interrupted),
            Ok(Some(objection)) if same_tokens(expected, run.output()) => Err(Error::Harness(format!(
                "the checker refuses the trusted program's own answer, so one of the two is wrong\n{}\non this input:\n{}",
                objection.reason, clipped(input, 20).join("\n")
            ))),
            _ if !self.judge.answers_are_outputs() => Err(Error::Harness(format!(
                "the output validator refuses the trusted program's output when that is also its answer file, so only tests with their own answers can be judged, and not this input:\n{}",
                clipped(input, 20).join("\n")
            ))),
            _ => Ok(Some("the checker does not accept the trusted program's own answer either, so look into both before you rely on this".into())),
        }
    }

    /// Two fresh answers of the trusted program must each be as good as the other.
    pub(super) fn require_agreement(&self, input: &str, first: &[u8], second: &[u8]) -> Result<()> {
        match self.judge.objection(input, first, second)? {
            None => Ok(()),
            Some(_) => Err(Error::Harness(format!(
                "the trusted program prints `{}` in one run and `{}` in another, on this input:\n{}",
                shown(first),
                shown(second),
                clipped(input, 20).join("\n")
            ))),
        }
    }
}

/// Nothing, nonsense, and the answer with other digits and letters, and backwards.
fn scrambled(answer: &[u8]) -> [Vec<u8>; 4] {
    let shifted = answer.iter().map(|&byte| match byte {
        b'0'..=b'9' => b'1' + (byte - b'0' + 4) % 9,
        b'a'..=b'y' | b'A'..=b'Y' => byte + 1,
        _ => byte,
    });
    [
        Vec::new(),
        b"-918273645 ?\n".to_vec(),
        shifted.collect(),
        answer.iter().rev().copied().collect(),
    ]
}
