//! A program that judges outputs.

use std::sync::Arc;

use banrye_oracle::Run;

use super::convention::{feedback, words_of, write};
use super::score::{Score, Scores, Scoring};
use super::{Convention, Feedback, Judge, Objection, layout};
use crate::error::{Error, Result};
use crate::exec::{Tool, scratch};
use crate::host::terminal::clipped;

pub struct Checker {
    /// Each must accept.
    tools: Vec<Arc<Tool>>,
    convention: Convention,
    scores: Scores,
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
            scores: Scores::new(scoring),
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
            write(folder.path(), name, bytes)?;
        }
        let arguments = self.convention.arguments(folder.path());

        let (mut least, mut said) = (Some(Score::Full), String::new());
        for tool in &self.tools {
            let run = tool.run_lending(&arguments, actual, Some(&folder))?;
            let score = self
                .convention
                .verdict(&run, folder.path(), &self.scores.scoring);
            if score == Ok(Some(Score::Full)) {
                continue;
            }
            said = words_of(&run, folder.path());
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
            judge_message: feedback(folder.path(), "judgemessage.txt"),
        })
    }

    fn graded_mark(&self, input: &str, expected: &[u8], actual: &[u8]) -> Result<Mark> {
        let mark = self.mark(input, expected, actual)?;
        let score = mark.score.map(|score| self.scores.scoring.graded(score));
        Ok(Mark {
            score: score.transpose()?,
            ..mark
        })
    }
}

impl Judge for Checker {
    fn objection(&self, input: &str, expected: &[u8], actual: &[u8]) -> Result<Option<Objection>> {
        let mark = self.graded_mark(input, expected, actual)?;
        let score = match mark.score {
            None => return Ok(Some(mark.refusal())),
            Some(Score::Full) => return Ok(None),
            Some(score) => score,
        };
        let of_answer = match self.graded_mark(input, expected, expected) {
            // The answer need not be an output.
            Err(Error::Harness(_)) => None,
            mark => mark?.score,
        };
        let full = self.scores.is_known_short(score).then_some(Score::Full);
        let wanted = self.scores.to_reach(input, of_answer).or(full);
        Ok(self.scores.objection(score, wanted, "checker", &mark.said))
    }

    fn objection_to_trusted(
        &self,
        input: &str,
        expected: &[u8],
        output: &[u8],
    ) -> Result<Option<Objection>> {
        let mark = self.graded_mark(input, expected, output)?;
        let Some(score) = mark.score else {
            return Ok(Some(mark.refusal()));
        };
        self.scores.note_trusted(input, score);
        Ok(None)
    }

    fn remark(&self, _: &[u8], _: &[u8]) -> Option<String> {
        self.scores.remark.get().cloned()
    }

    fn feedback(&self, input: &str, expected: &[u8], run: &Run) -> Result<Feedback> {
        let Mark {
            score,
            judge_message,
            ..
        } = self.mark(input, expected, run.output())?;
        Ok(Feedback {
            score,
            judge_message,
        })
    }

    fn is_checker(&self) -> bool {
        true
    }

    fn answers_are_outputs(&self) -> bool {
        !matches!(self.convention, Convention::Kattis(_))
    }
}
