//! A problem as the engine sees it: its inputs, its right answers, and what counts as giving one.

use std::collections::HashMap;
use std::time::Duration;

use banrye_choices::size_of;
use banrye_oracle::{Ending, Run};

use crate::error::{Error, Result};
use crate::exec::{Isolation, Pace, SizedInput, Solution, error_lines};
use crate::host::looks;
use crate::judge::{Judge, Symptom};
use crate::model::{Basis, InputModel};

/// A trusted program may build its tables before it reads anything.
const FIRST_ANSWER_TIME: Duration = Duration::from_secs(10);

/// Answers that came in files, as they were saved, by input.
pub type KnownAnswers = HashMap<String, Vec<u8>>;

#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub model: &'a dyn InputModel,
    /// Without one, only the known inputs can be answered.
    pub trusted: Option<&'a Solution>,
    pub known: Option<&'a KnownAnswers>,
    pub judge: &'a dyn Judge,
}

#[derive(Clone)]
pub struct Answer {
    pub output: Vec<u8>,
    pub states: Option<u64>,
    pub elapsed: Duration,
    /// That of the run which gave it.
    pub isolation: Isolation,
}

impl Problem<'_> {
    /// Whether the error only shows that a draft has made an illegal input, or that the trusted
    /// program has no sound answer to this one.
    pub fn excuses(&self, error: &Error) -> bool {
        let may_abstain = self.trusted.is_some_and(|trusted| trusted.may_abstain);
        (self.model.basis() == Basis::Draft || may_abstain)
            && matches!(error, Error::TrustedFails { .. })
    }

    pub(super) fn is_answered_by_a_call(&self) -> bool {
        self.trusted
            .is_some_and(|trusted| trusted.pace == Pace::Call)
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

    /// One that a verdict may rest on.
    pub fn answer(&self, input: &str) -> Result<Vec<u8>> {
        Ok(self.fresh_answer(input)?.output)
    }

    pub fn quick_answer(&self, input: &str) -> Result<Vec<u8>> {
        Ok(self
            .quick_answers(&[(input, size_of(input))])?
            .swap_remove(0)
            .output)
    }

    /// For an input on which a program has failed by itself: the answer, if that is soon had. An
    /// error says that the trusted program fails there too, and so that a draft is at fault.
    pub(super) fn answer_in_reach(&self, input: &str) -> Result<Option<Vec<u8>>> {
        let (size, known) = (size_of(input), self.known_answer(input));
        let Some(trusted) = self
            .trusted
            .filter(|it| size <= it.largest() && known.is_none())
        else {
            return Ok(known);
        };
        let time = Duration::from_millis(150) + 2 * trusted.slowest_up_to(size);
        match answer_of(trusted.quick(input, time)?, input, Isolation::Shared) {
            Ok(answer) => Ok(Some(answer.output)),
            Err(error) if self.model.basis() == Basis::Draft && self.excuses(&error) => Err(error),
            Err(_) => Ok(None),
        }
    }

    fn known_answer(&self, input: &str) -> Option<Vec<u8>> {
        Some(
            looks::plain(None, self.known?.get(input)?)
                .as_bytes()
                .to_vec(),
        )
    }

    /// If no program has to run for it.
    fn given_answer(&self, input: &str) -> Option<Answer> {
        let output = match self.judge.needs_answers() {
            true => self.known_answer(input)?,
            false => Vec::new(),
        };
        Some(Answer {
            output,
            states: None,
            elapsed: Duration::ZERO,
            isolation: Isolation::Fresh,
        })
    }

    pub(super) fn fresh_answer(&self, input: &str) -> Result<Answer> {
        if let Some(answer) = self.given_answer(input) {
            return Ok(answer);
        }
        let run = self.trusted.ok_or(Error::Unanswered)?.fresh(input)?;
        if run.ending != Ending::TimedOut {
            run.unless_denied("the trusted program")?;
        }
        answer_of(run, input, Isolation::Fresh)
    }

    /// Those to the first of the cases, and to as many more as come at once. An error is about the first.
    pub(super) fn quick_answers(&self, cases: &[SizedInput]) -> Result<Vec<Answer>> {
        let first = cases[0].0;
        if let Some(answer) = self.given_answer(first) {
            return Ok(vec![answer]);
        }
        let trusted = self.trusted.ok_or(Error::Unanswered)?;
        let cases = &cases[..cases.iter().take_while(|case| !self.knows(case.0)).count()];
        // A search cannot afford to wait long for each answer.
        let is_small = trusted.pace == Pace::Call || cases.iter().all(|case| case.1 < 100);
        let beyond_starting = Duration::from_secs(if is_small { 1 } else { 3 });
        let time = trusted
            .quickest()
            .map_or(FIRST_ANSWER_TIME, |start| 2 * start + beyond_starting);
        let (mut runs, isolation) = trusted.quick_row(cases, time)?;
        match runs[0].ending {
            Ending::Exited(0) => {}
            Ending::TimedOut | Ending::OutOfMemory => return Err(Error::Unanswered),
            // Illegal inputs may be most of them, and a new process for each would take all the time.
            _ if (trusted.may_abstain
                || self.model.signature().is_some() && self.model.basis() == Basis::Draft)
                && trusted.largest() > 0
                && !runs[0].speaks_of_denial() =>
            {
                return Ok(vec![answer_of(runs.swap_remove(0), first, isolation)?]);
            }
            _ => return Ok(vec![self.fresh_answer(first)?]),
        }
        let answers = runs.into_iter().zip(cases);
        Ok(answers
            .map_while(|(run, case)| answer_of(run, case.0, isolation).ok())
            .collect())
    }
}

fn answer_of(run: Run, input: &str, isolation: Isolation) -> Result<Answer> {
    match run.ending {
        Ending::Exited(0) => Ok(Answer {
            states: run.states,
            elapsed: run.elapsed,
            output: run.into_output(),
            isolation,
        }),
        Ending::TimedOut | Ending::OutOfMemory => Err(Error::Unanswered),
        _ => {
            let Symptom { verdict, cause } = Symptom::of(&run, b"", false);
            let reason = run
                .dialogue
                .as_ref()
                .map(|it| it.reason.clone())
                .filter(|it| !it.is_empty());
            let said = reason.unwrap_or_else(|| error_lines(&run.stderr).join("\n"));
            Err(Error::TrustedFails {
                message: format!("the trusted program failed ({verdict} {cause}):\n{said}"),
                input: input.to_owned(),
                run: Box::new(run),
            })
        }
    }
}
