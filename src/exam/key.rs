//! Where right answers come from, and what counts as giving one.

use std::collections::HashMap;
use std::time::Duration;

use banrye_oracle::{Ending, Program, Run, Runner};

use super::{Matching, Symptom, error_lines};
use crate::error::{Error, Result};
use crate::problem::Problem;
use crate::shrink::count_values;

pub struct Key<'a> {
    pub problem: &'a dyn Problem,
    /// Answers in place of the built-in reference.
    pub trusted: Option<&'a Program>,
    pub matching: &'a Matching,
    /// Inputs whose answers came in files.
    pub known: HashMap<String, String>,
}

impl<'a> Key<'a> {
    pub fn of(problem: &'a dyn Problem) -> Self {
        Key {
            problem,
            trusted: None,
            matching: &Matching::TOKENS,
            known: HashMap::new(),
        }
    }

    /// Whether inputs other than the known ones can be answered.
    pub fn answers_anything(&self) -> bool {
        self.trusted.is_some() || self.problem.builtin().is_some()
    }

    /// A `runner` of the trusted program is quick, but not to be relied on for a verdict.
    pub fn answer(&self, input: &str, runner: Option<&mut Runner>) -> Result<String> {
        if let Some(answer) = self.known.get(input) {
            return Ok(answer.clone());
        }
        let Some(trusted) = self.trusted else {
            let answer = self
                .problem
                .builtin()
                .ok_or(Error::Unanswered)?
                .solve_by_reference(input);
            return answer.map_err(|why| {
                Error::Harness(format!("the reference refuses a case: {why}\n{input}"))
            });
        };
        if let Some(runner) = runner {
            // A search cannot afford to wait long for each answer.
            let run = runner.run(
                input,
                Duration::from_secs(if count_values(input) < 100 { 1 } else { 3 }),
            )?;
            if matches!(
                run.ending,
                Ending::Exited(0) | Ending::TimedOut | Ending::OutOfMemory
            ) {
                return answer_of(run, input);
            }
        }
        answer_of(trusted.run(input, Duration::from_secs(30))?, input)
    }
}

fn answer_of(run: Run, input: &str) -> Result<String> {
    match run.ending {
        Ending::Exited(0) => Ok(run.stdout),
        Ending::TimedOut | Ending::OutOfMemory => Err(Error::Unanswered),
        _ => Err(Error::TrustedFails {
            input: input.to_owned(),
            symptom: Symptom::of(&run, "", false),
            said: error_lines(&run.stderr).join("\n"),
        }),
    }
}
