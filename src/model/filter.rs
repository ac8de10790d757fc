//! Validators that only say yes or no, on top of any model.

use banrye_choices::{Draw, Producer};
use banrye_oracle::Ending;

use super::schedule::Request;
use super::{FormatModel, InputError, InputModel};
use crate::error::{Error, Result};
use crate::exec::{Pool, TOOL_TIME, Tool, error_lines};

pub enum Filter {
    Format(Box<FormatModel>),
    Program {
        name: String,
        tool: Tool,
        arguments: Vec<String>,
        /// The exit statuses that accept.
        accepts: &'static [i32],
        pool: Pool,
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
            pool: Pool::new(tool.program.clone()),
            tool,
            arguments,
            accepts,
        }
    }

    fn objection(&self, case: &str) -> Result<Option<String>> {
        match self {
            Filter::Format(format) => Ok(format
                .check_exactly(case.as_bytes())
                .and_then(Result::err)
                .map(|error| error.message)),
            Filter::Program {
                name,
                tool,
                arguments,
                accepts,
                pool,
            } => {
                let run = match arguments.is_empty() {
                    true => pool.run(case.to_owned(), TOOL_TIME)?,
                    false => tool.run(arguments, case.as_bytes())?,
                };
                match run.ending {
                    Ending::Exited(status) if accepts.contains(&status) => Ok(None),
                    // A failed `assert` is how many validators refuse.
                    Ending::Exited(_) | Ending::Signalled(_) => {
                        let said = error_lines(&(run.stdout + &run.stderr))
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

pub struct Filtered<M> {
    pub inner: M,
    pub filters: Vec<Filter>,
}

impl<M: AsRef<dyn InputModel> + Sync> InputModel for Filtered<M> {
    fn objection(&self, case: &str) -> Result<Option<String>> {
        let mut objections = self
            .filters
            .iter()
            .filter_map(|filter| filter.objection(case).transpose());
        objections.next().transpose()
    }

    fn name(&self) -> &str {
        self.inner.as_ref().name()
    }

    fn read(&self, text: &str) -> Result<String, InputError> {
        self.inner.as_ref().read(text)
    }

    fn generate(&self, draw: &mut Draw, request: Request) -> Result<String> {
        self.inner.as_ref().generate(draw, request)
    }

    fn producer(&self) -> Option<&dyn Producer> {
        self.inner.as_ref().producer()
    }

    fn planned_size(&self, request: Request) -> Option<usize> {
        self.inner.as_ref().planned_size(request)
    }

    fn limits(&self, case: &str) -> Vec<(&str, bool)> {
        self.inner.as_ref().limits(case)
    }

    fn limit_names(&self) -> Vec<&str> {
        self.inner.as_ref().limit_names()
    }

    fn generates(&self) -> bool {
        self.inner.as_ref().generates()
    }

    fn check_exactly(&self, bytes: &[u8]) -> Option<Result<(), InputError>> {
        self.inner.as_ref().check_exactly(bytes)
    }

    fn hint(&self, text: &str) -> Option<String> {
        self.inner.as_ref().hint(text)
    }
}
