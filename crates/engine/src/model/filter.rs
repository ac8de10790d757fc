//! Validators that only say yes or no, on top of any model.

use banrye_oracle::Ending;

use super::InputModel;
use crate::error::{Error, Result};
use crate::exec::{TOOL_TIME, Tool, error_lines};

pub enum Filter {
    /// A format or a validator that is not the source of the inputs.
    Model(std::sync::Arc<dyn InputModel>),
    Program {
        name: String,
        tool: Box<Tool>,
        arguments: Vec<String>,
        /// The exit statuses that accept.
        accepts: &'static [i32],
    },
}

impl Filter {
    pub fn program(
        name: String,
        tool: Tool,
        arguments: Vec<String>,
        accepts: &'static [i32],
    ) -> Filter {
        tool.program.isolate();
        Filter::Program {
            name,
            tool: tool.into(),
            arguments,
            accepts,
        }
    }

    pub(super) fn objection(&self, case: &str) -> Result<Option<String>> {
        match self {
            Filter::Model(model) => Ok(model
                .check_exactly(case.as_bytes())
                .and_then(Result::err)
                .map(|error| error.message)),
            Filter::Program {
                name,
                tool,
                arguments,
                accepts,
            } => {
                let quick = arguments
                    .is_empty()
                    .then(|| tool.program.run_resident(case, TOOL_TIME));
                let run = match quick.transpose()?.filter(|run| !run.speaks_of_denial()) {
                    Some(run) => run,
                    None => tool.run(arguments, case.as_bytes())?,
                };
                match run.ending {
                    Ending::Exited(status) if accepts.contains(&status) => Ok(None),
                    // A failed `assert` is how many validators refuse.
                    Ending::Exited(_) | Ending::Signalled(_) => {
                        let said = error_lines(&(run.text() + &*run.stderr))
                            .pop()
                            .map(|said| format!(": {}", said.trim()));
                        Ok(Some(format!(
                            "{name} refuses it{}",
                            said.unwrap_or_default()
                        )))
                    }
                    ending => Err(Error::Harness(format!(
                        "the validator {name} gave no answer ({ending:?})"
                    ))),
                }
            }
        }
    }
}
