//! Where right answers come from.

use crate::error::{Error, Result};
use crate::problem::{Builtin, Problem};

pub struct Key<'a> {
    pub problem: &'a dyn Problem,
    builtin: &'a dyn Builtin,
}

impl<'a> Key<'a> {
    pub fn of(builtin: &'a dyn Builtin) -> Self {
        Key {
            problem: builtin,
            builtin,
        }
    }

    pub fn answer(&self, input: &str) -> Result<String> {
        let answer = self.builtin.solve_by_reference(input);
        answer
            .map_err(|why| Error::Harness(format!("the reference refuses a case: {why}\n{input}")))
    }
}
