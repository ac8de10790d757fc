//! What a command prints, and how its report or its error becomes an exit code.

use std::ffi::OsString;

use clap::CommandFactory;
use serde_json::{Value, json};

use super::args::{Cli, Machine, Output};
use super::{NOTHING_FOUND, status};
use crate::report::class::ClassReport;
use crate::report::{Audit, Written, junit, markdown};
use banrye_engine::error::{Error, Result};
use banrye_engine::host::terminal::{self, complain};
use banrye_engine::store::{self, FORMAT, Failure, Report};

pub struct Publisher {
    /// With `--json`, what stdout is to be. It waits for the end, so that an error can join it.
    document: Option<Value>,
    /// That of a library user's binary.
    own_name: Option<String>,
}

impl Publisher {
    /// It reads the words itself, so that a call which cannot be parsed gets a document too.
    pub fn for_call(arguments: &[OsString], own_name: Option<String>) -> Publisher {
        let words = || arguments.iter().skip(1).take_while(|word| *word != "--");
        let document = words().any(|word| word == "--json").then(|| {
            let cli = Cli::command();
            let command = words().find_map(|word| cli.find_subcommand(word));
            json!({"format": FORMAT, "command": command.map(clap::Command::get_name), "verdict": null})
        });
        Publisher { document, own_name }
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

    pub fn class(&mut self, class: &ClassReport, output: &Machine) -> Result<u8> {
        self.emit(output, class, || class.text(), || class.junit())?;
        match status(class.failing() > 0, class.interrupted) {
            NOTHING_FOUND if class.undecided() > 0 => {
                Err(Error::Harness("not every program could be judged".into()))
            }
            NOTHING_FOUND if class.programs.iter().all(|own| own.is_trusted) => Err(Error::Usage(
                "nothing was checked but the trusted program".into(),
            )),
            status => Ok(status),
        }
    }

    /// Adds flags to the command that replays a failure, and calls this binary by its own name.
    pub fn complete_replay(&self, failure: &mut Failure, flags: &str) {
        if let Some(command) = &mut failure.replay {
            *command =
                command.replacen("banrye", self.own_name.as_deref().unwrap_or("banrye"), 1) + flags;
        }
    }

    /// A finding that came before the error is still shown.
    pub fn report(
        &mut self,
        (mut report, error): (Report, Option<Error>),
        output: &Output,
    ) -> Result<u8> {
        let error = match error {
            Some(error) if !report.has_failures() => return Err(error),
            error => error,
        };
        for problem in &mut report.problems {
            problem
                .failures
                .iter_mut()
                .for_each(|failure| self.complete_replay(failure, ""));
        }
        let printed = self.emit(
            &output.machine,
            &report,
            || report.text(),
            || junit::of(&report),
        );
        if let Some(path) = &output.markdown {
            Written::Markdown.write(path, &markdown::of(&report))?;
        }
        error.map_or(printed, Err)?;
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
