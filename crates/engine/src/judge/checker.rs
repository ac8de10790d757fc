//! A program that judges outputs.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use xxhash_rust::xxh3::xxh3_128;

use super::score::{Score, Scoring};
use super::{Convention, Judge, Objection, Symptom, layout};
use crate::error::{Error, Result};
use crate::exec::{Tool, error_lines, scratch};
use crate::host::files::{self, InputFile};
use crate::host::jobs::lock;
use crate::host::terminal::clipped;

pub struct Checker {
    /// Each must accept.
    tools: Vec<Arc<Tool>>,
    convention: Convention,
    scoring: Scoring,
    /// What the trusted program earns on the tests, by the hash of the input.
    trusted_scores: Mutex<HashMap<u128, Score>>,
    remark: OnceLock<String>,
}

/// What the checker makes of one output.
struct Mark {
    /// `None` if it is refused.
    score: Option<Score>,
    said: String,
    judge_message: Vec<u8>,
}

impl Mark {
    fn refusal(self) -> Objection {
        let reason = match &*self.said {
            "" => "the checker refuses the output".into(),
            said => format!("the checker says: {said}"),
        };
        Objection { reason, only: None }
    }
}

impl Checker {
    pub fn new(tools: Vec<Arc<Tool>>, convention: Convention, scoring: Scoring) -> Checker {
        Checker {
            tools,
            convention,
            scoring,
            trusted_scores: Mutex::default(),
            remark: OnceLock::new(),
        }
    }

    /// The first refusal, or else the first score that is not full.
    fn mark(&self, input: &str, expected: &[u8], actual: &[u8]) -> Result<Mark> {
        let folder = scratch()?;
        let trimmed = matches!(self.convention, Convention::Trimmed)
            .then(|| [expected, actual].map(layout::trimmed));
        let [expected, actual] = trimmed.as_ref().map_or([expected, actual], |both| {
            both.each_ref().map(Vec::as_slice)
        });
        for (name, bytes) in [
            ("input", input.as_bytes()),
            ("output", actual),
            ("answer", expected),
        ] {
            let path = folder.path().join(name);
            std::fs::write(&path, bytes).map_err(|error| Error::writing(&path, error))?;
        }
        let arguments = self.convention.arguments(folder.path());
        let feedback =
            |name| InputFile::read(&folder.path().join(name)).map_or(Vec::new(), |file| file.bytes);
        let (mut least, mut said) = (Some(Score::Full), String::new());
        for tool in &self.tools {
            let run = tool.run_lending(&arguments, actual, Some(&folder))?;
            let score = self.convention.verdict(&run, folder.path(), self.scoring);
            if score == Ok(Some(Score::Full)) {
                continue;
            }
            let messages = ["judgeerror.txt", "judgemessage.txt", "teammessage.txt"].map(feedback);
            let lines = messages
                .iter()
                .flat_map(|message| clipped(&files::decode(message), 4));
            said =
                Vec::from_iter(lines.chain(error_lines(&(run.text() + &*run.stderr)))).join("\n");
            let score = score.map_err(|why| {
                Error::Harness(format!(
                    "the checker failed ({why}):\n{said}\non this input:\n{}",
                    clipped(input, 20).join("\n")
                ))
            })?;
            if score.is_none() || least == Some(Score::Full) {
                least = score;
            }
            if least.is_none() {
                break;
            }
        }
        Ok(Mark {
            score: least,
            said,
            judge_message: feedback("judgemessage.txt"),
        })
    }

    /// The better score of the answer and the trusted program, if either has one.
    fn score_to_reach(&self, input: &str, expected: &[u8]) -> Result<Option<Score>> {
        let of_answer = match self.mark(input, expected, expected) {
            // The answer need not be an output.
            Err(Error::Harness(_)) => None,
            mark => mark?.score,
        };
        let of_trusted = lock(&self.trusted_scores)
            .get(&xxh3_128(input.as_bytes()))
            .copied();
        let better = |a, b| if self.scoring.is_worse(a, b) { b } else { a };
        Ok(of_answer.into_iter().chain(of_trusted).reduce(better))
    }
}

impl Judge for Checker {
    fn objection(&self, input: &str, expected: &[u8], actual: &[u8]) -> Result<Option<Objection>> {
        let mark = self.mark(input, expected, actual)?;
        let score = match mark.score {
            None => return Ok(Some(mark.refusal())),
            Some(Score::Full) => return Ok(None),
            Some(score) => score,
        };
        let is_known_short = self.scoring.full.is_some() || matches!(score, Score::Share(_));
        let wanted = self.score_to_reach(input, expected)?;
        let remark = match wanted.or(is_known_short.then_some(Score::Full)) {
            Some(wanted) if self.scoring.is_worse(score, wanted) => {
                let reason = format!(
                    "the checker gives {score}, and a right output earns {wanted}\n{}",
                    mark.said
                );
                return Ok(Some(Objection {
                    reason: reason.trim_end().into(),
                    only: Some(Symptom::LOWER_SCORE),
                }));
            }
            Some(_) if is_known_short => {
                format!("one output earns only {score}, though the answer earns no more")
            }
            Some(_) => return Ok(None),
            None => format!(
                "one output earns {score}, and there is no right output to compare that with"
            ),
        };
        self.remark.get_or_init(|| remark);
        Ok(None)
    }

    fn objection_to_trusted(
        &self,
        input: &str,
        expected: &[u8],
        output: &[u8],
    ) -> Result<Option<Objection>> {
        let mark = self.mark(input, expected, output)?;
        let Some(score) = mark.score else {
            return Ok(Some(mark.refusal()));
        };
        lock(&self.trusted_scores).insert(xxh3_128(input.as_bytes()), score);
        Ok(None)
    }

    fn remark(&self, _: &[u8], _: &[u8]) -> Option<String> {
        self.remark.get().cloned()
    }

    fn message(&self, input: &str, expected: &[u8], actual: &[u8]) -> Result<Vec<u8>> {
        Ok(self.mark(input, expected, actual)?.judge_message)
    }

    fn is_checker(&self) -> bool {
        true
    }

    fn answers_are_outputs(&self) -> bool {
        !matches!(self.convention, Convention::Kattis(_))
    }
}
