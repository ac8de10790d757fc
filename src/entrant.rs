//! The user's program: a file or a command.

use std::path::{Path, PathBuf};

use banrye_oracle::{Language, Program, Source};
use serde::{Deserialize, Serialize};

use crate::exam::{Limits, Subject};
use crate::store;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Entrant {
    File(String),
    Command { line: String, folder: String },
}

type Prepared<T> = Result<T, banrye_oracle::Error>;

impl Entrant {
    pub fn chosen(file: Option<PathBuf>, command: Option<String>) -> Option<Entrant> {
        let command = command.map(|line| Entrant::Command {
            line,
            folder: store::absolute(Path::new(".")),
        });
        command.or(file.map(|file| Entrant::File(file.display().to_string())))
    }

    pub fn name(&self) -> &str {
        match self {
            Entrant::File(name) | Entrant::Command { line: name, .. } => name,
        }
    }

    /// The same program, from any folder.
    pub fn anchored(&self) -> Entrant {
        match self {
            Entrant::File(path) => Entrant::File(store::absolute(Path::new(path))),
            command => command.clone(),
        }
    }

    /// Also says whether it runs about as fast as the reference does.
    pub fn prepare(&self, limits: Limits) -> Prepared<(Subject, bool)> {
        let (program, quick) = match self {
            Entrant::Command { line, folder } => (
                Program::command(line, Path::new(folder), limits.memory_mb)?,
                false,
            ),
            Entrant::File(path) => {
                let source = Source::read(Path::new(path))?;
                let quick = matches!(
                    source.language(),
                    Language::C | Language::Cpp | Language::Rust
                );
                (Program::compile(&source, limits.memory_mb)?, quick)
            }
        };
        Ok((Subject::new(program, limits), quick))
    }

    /// `None` unless it is C or C++.
    pub fn sanitized(&self, limits: Limits) -> Prepared<Option<Subject>> {
        let Entrant::File(path) = self else {
            return Ok(None);
        };
        let program =
            Program::compile_sanitized(&Source::read(Path::new(path))?, limits.memory_mb)?;
        Ok(program.map(|program| {
            Subject::sanitized(
                program,
                Limits {
                    time: None,
                    ..limits
                },
            )
        }))
    }
}
