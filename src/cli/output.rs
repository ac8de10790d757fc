//! What a command prints, and how its report or its error becomes an exit code.

use std::ffi::OsString;

use clap::CommandFactory;
use serde_json::{Value, json};

use super::args::{Cli, Machine, Output};
use super::{NOTHING_FOUND, status};
use crate::error::{Error, Result};
use crate::host::terminal::{self, complain};
use crate::report::Written;
use crate::store::{self, Audit, FORMAT, Report};

pub struct Publisher {
    /// With `--json`, what stdout is to be. It waits for the end, so that an error can join it.
    document: Option<Value>,
}

impl Publisher {
    /// It reads the words itself, so that a call which cannot be parsed gets a document too.
    pub fn for_call(arguments: &[OsString]) -> Publisher {
        let words = || arguments.iter().take_while(|word| *word != "--");
        let document = words().any(|word| word == "--json").then(|| {
            let cli = Cli::command();
            let command = words().find_map(|word| cli.find_subcommand(word));
            json!({"format": FORMAT, "command": command.map(clap::Command::get_name), "verdict": null})
        });
        Publisher { document }
    }

    pub fn finish(self, status: Result<u8>) -> u8 {
        match &status {
            Ok(status) => self.close(*status, None),
            Err(error) => self.close(complain(error), Some(error.to_string())),
        }
    }

    /// For a call that is wrong, or that only asks for help.
    pub fn refuse(self, refusal: &clap::Error) -> u8 {
        let (_, status) = (refusal.print(), refusal.exit_code() as u8);
        if !refusal.use_stderr() {
            return status;
        }
        let text = refusal.to_string();
        let reason = text.split("\n\n").next().unwrap_or_default();
        self.close(
            status,
            Some(reason.trim_start_matches("error: ").trim_end().into()),
        )
    }

    fn close(self, status: u8, error: Option<String>) -> u8 {
        let Some(mut document) = self.document else {
            return status;
        };
        if let Some(error) = error {
            (document["error"], document["exit"]) = (error.into(), status.into());
        }
        terminal::print_raw(&store::to_json(&document))
            .map_or_else(|error| complain(&error), |()| status)
    }

    pub fn emit(
        &mut self,
        output: &Machine,
        report: &impl serde::Serialize,
        text: impl Fn() -> String,
        junit: impl Fn() -> String,
    ) -> Result<()> {
        let printed = match output.json {
            true => serde_json::to_value(report)
                .map(|report| self.document = Some(report))
                .map_err(|error| Error::Harness(format!("the report cannot be JSON: {error}"))),
            false => terminal::print(&text()),
        };
        if let Some(path) = &output.junit {
            Written::Junit.write(path, &junit())?;
        }
        printed
    }

    pub fn audit(&mut self, audit: &Audit, output: &Machine) -> Result<u8> {
        self.emit(output, audit, || audit.text(), || audit.junit())?;
        match status(audit.findings() > 0, audit.interrupted) {
            NOTHING_FOUND if audit.folders.is_empty() => Err(Error::Usage(
                "this shard is empty, so nothing was audited".into(),
            )),
            NOTHING_FOUND if audit.folders.iter().any(|folder| folder.confined) => Err(
                Error::Confined("the confinement kept some programs from being judged".into()),
            ),
            NOTHING_FOUND if audit.broken() > 0 => {
                Err(Error::Usage("not every folder could be audited".into()))
            }
            status => Ok(status),
        }
    }

    /// A finding that could not be saved is still shown.
    pub fn report_before_error(
        &mut self,
        report: &Report,
        error: Option<Error>,
        output: &Output,
    ) -> Result<u8> {
        match error {
            Some(error) if !report.has_failures() => Err(error),
            Some(error) => self.report(report, output).and(Err(error)),
            None => self.report(report, output),
        }
    }

    pub fn report(&mut self, report: &Report, output: &Output) -> Result<u8> {
        let printed = self.emit(&output.machine, report, || report.text(), || report.junit());
        if let Some(path) = &output.markdown {
            Written::Markdown.write(path, &report.markdown())?;
        }
        printed?;
        match status(report.has_failures(), report.interrupted) {
            NOTHING_FOUND if report.is_empty() => Err(Error::Usage(match report.shard {
                Some(_) => {
                    "this shard is empty, so nothing was compared; use fewer shards or more cases"
                        .into()
                }
                None => "nothing was compared".into(),
            })),
            status => Ok(status),
        }
    }
}
