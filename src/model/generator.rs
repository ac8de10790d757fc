//! A problem that is known only by a program that prints a case for a seed.

use banrye_choices::{Draw, Producer};
use banrye_oracle::Ending;

use super::schedule::Request;
use super::{InputError, InputModel};
use crate::error::{Error, Result};
use crate::exec::{Tool, error_lines};

pub struct GeneratorModel {
    title: String,
    tool: Tool,
}

impl GeneratorModel {
    pub fn new(tool: Tool, title: String) -> GeneratorModel {
        GeneratorModel { title, tool }
    }
}

impl InputModel for GeneratorModel {
    fn name(&self) -> &str {
        &self.title
    }

    fn read(&self, text: &str) -> Result<String, InputError> {
        Ok(text.to_owned())
    }

    fn generate(&self, draw: &mut Draw, _: Request) -> Result<String> {
        // Generators commonly read the seed as a C `int`.
        let seed = draw.int(1, i32::MAX as usize).to_string();
        let run = self.tool.run(&[&seed], b"")?;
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

    fn producer(&self) -> Option<&dyn Producer> {
        None
    }
}
