//! A program as the user names it: a file or a command.

use std::path::{Path, PathBuf};

use banrye_oracle::{Language, Program};

use super::{BuildRules, Limits, Solution, Tracer};

use crate::host::files;

#[derive(Clone, PartialEq, Eq)]
pub enum ProgramSpec {
    File(String),
    Command { line: String, folder: String },
}

type Prepared<T> = Result<T, banrye_oracle::Error>;

impl ProgramSpec {
    pub fn chosen(file: Option<PathBuf>, command: Option<String>) -> Option<ProgramSpec> {
        let command = command.map(|line| ProgramSpec::Command {
            line,
            folder: files::absolute(Path::new(".")),
        });
        command.or(file.map(|file| ProgramSpec::File(file.display().to_string())))
    }

    pub fn name(&self) -> &str {
        match self {
            ProgramSpec::File(name) | ProgramSpec::Command { line: name, .. } => name,
        }
    }

    pub fn language(&self) -> Option<Language> {
        let ProgramSpec::File(path) = self else {
            return None;
        };
        banrye_oracle::Source::read(Path::new(path))
            .ok()
            .map(|source| source.language())
    }

    /// The same program, from any folder.
    pub fn anchored(&self) -> ProgramSpec {
        match self {
            ProgramSpec::File(path) => ProgramSpec::File(files::absolute(Path::new(path))),
            command => command.clone(),
        }
    }

    pub fn prepare(&self, limits: Limits, rules: &BuildRules) -> Prepared<Solution> {
        let (program, is_native) = match self {
            ProgramSpec::Command { line, folder } => (
                Program::command(line, Path::new(folder), limits.memory_mb)?,
                false,
            ),
            ProgramSpec::File(path) => {
                let source = rules.submission(Path::new(path))?;
                let is_native = matches!(
                    source.language(),
                    Language::C | Language::Cpp | Language::Rust
                );
                (Program::compile(&source, limits.memory_mb)?, is_native)
            }
        };
        let mut solution = Solution::new(program, limits);
        solution.is_native = is_native;
        Ok(solution)
    }

    pub fn traced(&self, rules: &BuildRules) -> Prepared<Tracer> {
        match self {
            ProgramSpec::File(path) => Tracer::build(&rules.submission(Path::new(path))?),
            ProgramSpec::Command { .. } => Err(banrye_oracle::Error::Tool(
                "a command cannot be traced".into(),
            )),
        }
    }

    /// `None` unless it is C or C++.
    pub fn sanitized(&self, limits: Limits, rules: &BuildRules) -> Prepared<Option<Solution>> {
        let ProgramSpec::File(path) = self else {
            return Ok(None);
        };
        let program =
            Program::compile_sanitized(&rules.submission(Path::new(path))?, limits.memory_mb)?;
        Ok(
            program
                .map(|program| Solution::new(program, Limits::new(None, Some(limits.memory_mb)))),
        )
    }
}
