//! Finds out from the known answers what a program can be held to where there are none.

use banrye_choices::{Tests, size_of};

use super::{Problem, Search, Test};
use crate::error::{Error, Result};
use crate::exec::Solution;
use crate::host::jobs::lock;
use crate::judge::{Premises, is_blank, renumbered, words};

/// Of the inputs with answers: how many are looked at, and how large each may be.
const MOST_EXAMPLES: usize = 24;
const LARGEST_TEST: usize = 2000;
const LARGEST_GENERATED: usize = 16;
const MOST_TESTS_A_FILE: usize = 20;

impl Search<'_> {
    /// `solution` has passed the tests, and all that has been compared.
    pub fn premises(&self, solution: &Solution, tests: &[Test]) -> Result<Premises> {
        let (problem, history) = (self.problem, lock(&self.history));
        let given = tests.iter().map(|test| &test.input);
        let given = given.filter(|input| problem.knows(input) && size_of(input) <= LARGEST_TEST);
        let made = history
            .cases
            .iter()
            .map(|case| &case.0)
            .filter(|input| size_of(input) <= LARGEST_GENERATED);
        let inputs = Vec::from_iter(given.chain(made).take(MOST_EXAMPLES).map(String::as_str));
        let is_checked = problem.judge.is_checker();
        Ok(Premises {
            form: lock(&self.statistics).form.clone(),
            has_independent_tests: !is_checked
                && problem.has_independent_tests(solution, &inputs)?,
            has_usable_checker: is_checked && problem.has_usable_checker(solution, &inputs)?,
        })
    }
}

impl Problem<'_> {
    fn has_usable_checker(&self, solution: &Solution, inputs: &[&str]) -> Result<bool> {
        for input in inputs.iter().take(3) {
            let output = solution.quick_output(input)?.unwrap_or_default();
            match self.judge.objection(input, &output, &output) {
                Ok(None) => {}
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                _ => return Ok(false),
            }
        }
        Ok(!inputs.is_empty() || self.judge.answers_are_outputs())
    }

    /// A list of commands or of values looks just like a list of tests, so the answers must bear it
    /// out: in every file, and in enough of them that it is no accident.
    fn has_independent_tests(&self, solution: &Solution, inputs: &[&str]) -> Result<bool> {
        let (mut evidence, mut answers) = (0, std::collections::HashSet::new());
        for input in inputs {
            let tests = self.model.producer().and_then(|it| Tests::of(it, input));
            let Some(tests) = tests.filter(|tests| tests.count <= MOST_TESTS_A_FILE) else {
                continue;
            };
            let Some(whole) = solution.quick_output(input)? else {
                return Ok(false);
            };
            let mut rest = &Vec::from_iter(words(&whole))[..];
            for nth in 0..tests.count {
                let alone = tests.alone(nth).map(|test| solution.quick_output(&test));
                let Some(alone) = alone.transpose()?.flatten().filter(|it| !is_blank(it)) else {
                    return Ok(false);
                };
                match rest.split_at_checked(words(&alone).count()) {
                    Some((own, later)) if renumbered(&alone, own, nth) == own.join(&b' ') => {
                        rest = later
                    }
                    _ => return Ok(false),
                }
                answers.insert(alone);
            }
            if !rest.is_empty() {
                return Ok(false);
            }
            evidence += (tests.count - 1) * if tests.have_loops() { 3 } else { 1 };
        }
        Ok(evidence >= 2 && answers.len() >= 2)
    }
}
