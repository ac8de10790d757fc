//! A problem that is known only by a program that prints a case for a seed.

use std::time::Duration;

use banrye_oracle::{Ending, Program};

use crate::draw::Draw;
use crate::error::{Error, Result};
use crate::exam::error_lines;
use crate::problem::{InputError, Problem};
use crate::schedule::Request;
use crate::shrink::Pass;

pub struct Generator {
    title: String,
    program: Program,
}

impl Generator {
    pub fn new(path: &str, title: String) -> Result<Generator> {
        Ok(Generator {
            title,
            program: crate::task::tool("generator", path)?,
        })
    }
}

impl Problem for Generator {
    fn name(&self) -> &str {
        &self.title
    }

    fn read(&self, text: &str) -> Result<String, InputError> {
        Ok(text.to_owned())
    }

    fn generate(&self, draw: &mut dyn Draw, _: Request) -> Result<String> {
        // Generators commonly read the seed as a C `int`.
        let seed = draw.int(1, i32::MAX as usize).to_string();
        let run = self
            .program
            .run_tool(&[seed.as_ref()], "", Duration::from_secs(30))?;
        match run.ending {
            Ending::Exited(0) if !run.stdout.is_empty() => Ok(run.stdout),
            Ending::Exited(0) => Err(Error::Harness(format!(
                "the generator printed nothing for seed {seed}"
            ))),
            ending => Err(Error::Harness(format!(
                "the generator failed for seed {seed} ({ending:?}):\n{}",
                error_lines(&run.stderr).join("\n")
            ))),
        }
    }

    fn simpler(&self, _: &str) -> Vec<Pass<'_>> {
        Vec::new()
    }

    fn can_shrink(&self) -> bool {
        false
    }
}
