//! A program that prints a case for a seed. It is built when it is first needed.

use std::path::PathBuf;
use std::sync::OnceLock;

use banrye_choices::Draw;
use banrye_oracle::Ending;

use crate::error::{Error, Result};
use crate::exec::{BuildRules, Tool, error_lines};

pub struct Generator {
    pub path: PathBuf,
    rules: BuildRules,
    tool: OnceLock<Result<Tool, (u8, String)>>,
}

impl Generator {
    pub fn new(path: PathBuf, rules: &BuildRules) -> Generator {
        Generator {
            path,
            rules: rules.clone(),
            tool: OnceLock::new(),
        }
    }

    pub fn tool(&self) -> Result<&Tool> {
        let build = || {
            Tool::build("generator", &self.path, &self.rules)
                .map_err(|error| (error.exit_code(), error.to_string()))
        };
        self.tool
            .get_or_init(build)
            .as_ref()
            .map_err(|(code, why)| match code {
                2 => Error::Usage(why.clone()),
                130 => Error::Interrupted,
                _ => Error::Harness(why.clone()),
            })
    }

    pub fn print(&self, arguments: &[String]) -> Result<String> {
        let run = self.tool()?.run(arguments, b"")?;
        let name = self.path.display();
        let arguments = arguments.join(" ");
        match run.ending {
            Ending::Exited(0) if !run.output().is_empty() => Ok(run.text().into()),
            Ending::Exited(0) => Err(Error::Harness(format!(
                "the generator printed nothing: {name} {arguments}"
            ))),
            ending => Err(Error::Harness(format!(
                "the generator failed ({ending:?}): {name} {arguments}\n{}",
                error_lines(&run.stderr).join("\n")
            ))),
        }
    }

    pub fn draw(&self, draw: &mut Draw) -> Result<String> {
        // Generators commonly read the seed as a C `int`.
        self.print(&[draw.int(1, i32::MAX as usize).to_string()])
    }
}
