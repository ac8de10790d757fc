//! The judge of a dialogue that its interactor has accepted. What is left to judge is what the
//! interactor wrote for a checker, or else its score.

use banrye_oracle::Run;

use super::score::{Score, Scores, Scoring};
use super::{Feedback, Judge, Objection, is_blank};
use crate::error::Result;

pub struct Dialogues {
    checker: Option<Box<dyn Judge>>,
    scores: Scores,
}

/// The output of a dialogue with this score, where there is no checker.
pub(super) fn output_of(score: Score) -> Vec<u8> {
    match score {
        Score::Full => "accepted\n".into(),
        Score::Points(points) => format!("points {points}\n").into(),
        Score::Share(share) => format!("share {share}\n").into(),
    }
}

fn score_in(output: &[u8]) -> Option<Score> {
    let text = str::from_utf8(output).ok()?.trim();
    match text.split_once(' ') {
        None => (text == "accepted").then_some(Score::Full),
        Some(("points", points)) => points.parse().ok().map(Score::Points),
        Some(("share", share)) => share.parse().ok().map(Score::Share),
        Some(_) => None,
    }
}

impl Dialogues {
    pub fn new(checker: Option<Box<dyn Judge>>, scoring: Scoring) -> Dialogues {
        Dialogues {
            checker,
            scores: Scores::new(scoring),
        }
    }

    fn graded(&self, output: &[u8]) -> Result<Option<Score>> {
        score_in(output)
            .map(|score| self.scores.scoring.graded(score))
            .transpose()
    }
}

/// With nothing to trust, a checker has only the output itself for an answer.
fn answer_or<'a>(expected: &'a [u8], output: &'a [u8]) -> &'a [u8] {
    if is_blank(expected) { output } else { expected }
}

impl Judge for Dialogues {
    fn objection(&self, input: &str, expected: &[u8], actual: &[u8]) -> Result<Option<Objection>> {
        if let Some(checker) = &self.checker {
            return checker.objection(input, answer_or(expected, actual), actual);
        }
        let Some(score) = self.graded(actual)?.filter(|&score| score != Score::Full) else {
            return Ok(None);
        };
        // Two strategies that both fall short may each be the better one somewhere.
        let wanted = self.scores.to_reach(input, self.graded(expected)?);
        let wanted = wanted.map(|own| {
            if self.scores.is_known_short(own) {
                score
            } else {
                own
            }
        });
        Ok(self.scores.objection(score, wanted, "interactor", ""))
    }

    fn objection_to_trusted(
        &self,
        input: &str,
        expected: &[u8],
        output: &[u8],
    ) -> Result<Option<Objection>> {
        if let Some(checker) = &self.checker {
            return checker.objection_to_trusted(input, answer_or(expected, output), output);
        }
        self.graded(output)?
            .inspect(|&score| self.scores.note_trusted(input, score));
        Ok(None)
    }

    fn remark(&self, expected: &[u8], actual: &[u8]) -> Option<String> {
        match &self.checker {
            Some(_) if is_blank(expected) && !is_blank(actual) => Some(
                "the checker had no answer but the program's own; --trusted gives it one".into(),
            ),
            Some(checker) => checker.remark(expected, actual),
            None => self.scores.remark.get().cloned(),
        }
    }

    fn feedback(&self, input: &str, expected: &[u8], run: &Run) -> Result<Feedback> {
        let dialogue = run.dialogue.as_deref();
        match self
            .checker
            .as_ref()
            .filter(|_| dialogue.is_some_and(|it| it.is_accepted))
        {
            Some(checker) => checker.feedback(input, answer_or(expected, run.output()), run),
            None => Ok(Feedback {
                score: score_in(run.output()),
                judge_message: dialogue
                    .map(|it| it.judge_message.clone())
                    .unwrap_or_default(),
            }),
        }
    }

    fn is_checker(&self) -> bool {
        true
    }
}
