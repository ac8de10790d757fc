//! A problem as the engine sees it: its inputs, its right answers, and what counts as giving one.

use std::collections::HashMap;
use std::time::Duration;

use banrye_choices::size_of;
use banrye_oracle::{Ending, Run};

use crate::error::{Error, Result};
use crate::exec::{Executor, Solution, error_lines};
use crate::host::looks;
use crate::judge::{Judge, Reference, Symptom};
use crate::model::InputModel;

#[derive(Clone, Copy)]
pub enum AnswerSource<'a> {
    Reference(&'a dyn Reference),
    Trusted(&'a Solution),
}

/// A trusted program may build its tables before it reads anything.
const FIRST_ANSWER_TIME: Duration = Duration::from_secs(10);

/// Answers that came in files, as they were saved, by input.
pub type KnownAnswers = HashMap<String, Vec<u8>>;

#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub model: &'a dyn InputModel,
    /// Without one, only the known inputs can be answered.
    pub source: Option<AnswerSource<'a>>,
    pub known: Option<&'a KnownAnswers>,
    pub judge: &'a dyn Judge,
}

impl<'a> Problem<'a> {
    pub fn trusted(&self) -> Option<&'a Solution> {
        match self.source? {
            AnswerSource::Trusted(solution) => Some(solution),
            AnswerSource::Reference(_) => None,
        }
    }

    /// Whether the error only shows that a drafted format has made an illegal input.
    pub fn excuses(&self, error: &Error) -> bool {
        self.model.is_drafted() && matches!(error, Error::TrustedFails { .. })
    }

    pub fn knows(&self, input: &str) -> bool {
        self.known.is_some_and(|known| known.contains_key(input))
    }

    /// What to hold an output to. An answer file is `expected` as it looks, but its bytes may be
    /// meant as they are, or in the encoding that the program was saved in.
    pub(super) fn answer_for(
        &self,
        input: &str,
        expected: Vec<u8>,
        author: Option<&Solution>,
        output: &[u8],
    ) -> Vec<u8> {
        let saved = self.known.and_then(|known| known.get(input));
        let Some(saved) = saved.filter(|saved| !saved.is_ascii()) else {
            return expected;
        };
        let alike = author.and_then(|author| author.program.as_its_author_reads(saved));
        let mut others = std::iter::once(saved.clone()).chain(alike.map(Vec::from));
        let accepts =
            |answer: &Vec<u8>| matches!(self.judge.objection(input, answer, output), Ok(None));
        others
            .find(|other| *other != expected && accepts(other))
            .unwrap_or(expected)
    }

    /// A `resident` executor of the trusted program is quick, but not to be relied on for a verdict.
    pub fn answer(&self, input: &str, resident: Option<&mut Executor>) -> Result<Vec<u8>> {
        if let Some(answer) = self.known.and_then(|known| known.get(input)) {
            return Ok(looks::plain(None, answer).as_bytes().to_vec());
        }
        let trusted = match self.source.ok_or(Error::Unanswered)? {
            AnswerSource::Trusted(trusted) => trusted,
            AnswerSource::Reference(reference) => {
                let refused =
                    |why| Error::Harness(format!("the reference refuses a case: {why}\n{input}"));
                return reference
                    .solve_by_reference(input)
                    .map(Vec::from)
                    .map_err(refused);
            }
        };
        if let Some(resident) = resident {
            // A search cannot afford to wait long for each answer.
            let beyond_starting = Duration::from_secs(if size_of(input) < 100 { 1 } else { 3 });
            let time = trusted
                .quickest()
                .map_or(FIRST_ANSWER_TIME, |start| 2 * start + beyond_starting);
            let (run, _) = resident.quick(input, time)?;
            if matches!(
                run.ending,
                Ending::Exited(0) | Ending::TimedOut | Ending::OutOfMemory
            ) {
                return answer_of(run, input);
            }
        }
        let run = Executor::new(trusted).fresh(input)?;
        if run.ending != Ending::TimedOut {
            run.unless_denied("the trusted program")?;
        }
        answer_of(run, input)
    }
}

fn answer_of(run: Run, input: &str) -> Result<Vec<u8>> {
    match run.ending {
        Ending::Exited(0) => Ok(run.output().to_vec()),
        Ending::TimedOut | Ending::OutOfMemory => Err(Error::Unanswered),
        _ => {
            let Symptom { verdict, cause } = Symptom::of(&run, b"", false);
            let said = error_lines(&run.stderr).join("\n");
            Err(Error::TrustedFails {
                message: format!("the trusted program failed ({verdict} {cause}):\n{said}"),
                input: input.to_owned(),
                run: Box::new(run),
            })
        }
    }
}
