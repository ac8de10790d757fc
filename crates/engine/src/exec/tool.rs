//! Programs that the harness relies on, whose errors are never the user's verdict.

use std::ffi::OsStr;
use std::path::Path;

use std::time::Duration;

use banrye_oracle::{Ending, Program, Run, Scratch, Source};

use super::{BuildRules, Limits, ProgramSpec, error_lines};
use crate::error::{Error, Result};
use crate::host::{files, looks};

/// For one run of a tool or of the trusted program.
pub const TOOL_TIME: Duration = Duration::from_secs(30);
const TOOL_MEMORY_MB: u64 = 2 * Limits::DEFAULT.memory_mb;

pub struct Tool {
    pub program: Program,
    role: String,
    pub time: Duration,
    /// Where its own scripts built it.
    _folder: Option<Scratch>,
}

impl Tool {
    pub fn build(role: &str, path: &Path, rules: &BuildRules) -> Result<Tool> {
        let working_folder = Path::new(".").join(&rules.working_folder);
        let memory_mb = rules.tool_memory_mb.unwrap_or(0).max(TOOL_MEMORY_MB);
        let has_scripts = ["build", "run"]
            .iter()
            .any(|script| path.join(script).is_file());
        let mut copy = None;
        let program = match ProgramSpec::named(&path.to_string_lossy(), &working_folder) {
            ProgramSpec::Command { line, folder } => {
                Program::command(&line, Path::new(&folder), memory_mb)
            }
            _ if has_scripts => by_scripts(copy.insert(private_copy(path, rules)?), 2 * memory_mb),
            _ => compile(&rules.tool(path)?, memory_mb),
        };
        Ok(Tool {
            time: rules.tool_time.unwrap_or_default().max(TOOL_TIME),
            _folder: copy,
            ..Tool::of_program(role, program)?
        })
    }

    pub fn of_source(role: &str, source: &Source) -> Result<Tool> {
        Tool::of_program(role, compile(source, TOOL_MEMORY_MB))
    }

    fn of_program(role: &str, program: Result<Program, banrye_oracle::Error>) -> Result<Tool> {
        Ok(Tool {
            program: program.map_err(|error| unbuilt(role, error))?.into_tool(),
            role: role.into(),
            time: TOOL_TIME,
            _folder: None,
        })
    }

    pub fn run(&self, arguments: &[impl AsRef<OsStr>], input: &[u8]) -> Result<Run> {
        self.run_lending(arguments, input, None)
    }

    /// It may read and write in the folder.
    pub fn run_lending(
        &self,
        arguments: &[impl AsRef<OsStr>],
        input: &[u8],
        folder: Option<&Scratch>,
    ) -> Result<Run> {
        let arguments: Vec<&OsStr> = arguments.iter().map(AsRef::as_ref).collect();
        let run = self
            .program
            .run_tool(&arguments, input, folder, self.time)?;
        run.unless_denied(&format!("the {}", self.role))?;
        Ok(run)
    }
}

fn compile(source: &Source, memory_mb: u64) -> Result<Program, banrye_oracle::Error> {
    source.doubts().iter().cloned().for_each(looks::note);
    Program::compile(source, memory_mb)
}

pub fn scratch() -> Result<Scratch> {
    Scratch::new().map_err(|error| Error::writing(&std::env::temp_dir(), error))
}

pub fn unbuilt(role: &str, error: banrye_oracle::Error) -> Error {
    match error {
        banrye_oracle::Error::Compile(said) if said.contains("testlib.h: No such file") => {
            Error::Harness(format!(
                "the {role} needs testlib.h; put a copy beside it, or in a folder above it"
            ))
        }
        banrye_oracle::Error::Compile(said) => {
            Error::Harness(format!("the {role} does not compile:\n{said}"))
        }
        error => error.into(),
    }
}

fn private_copy(folder: &Path, rules: &BuildRules) -> Result<Scratch> {
    let copy = scratch()?;
    for file in files::files_under(folder)? {
        if let Some(why) = banrye_oracle::leads_astray(&file, folder) {
            return Err(Error::Confined(why));
        }
        let target = copy.path().join(file.strip_prefix(folder).unwrap_or(&file));
        let bytes = rules
            .constants
            .applied(&files::InputFile::read(&file)?.bytes, &file)?;
        // An archive may have lost the scripts' modes.
        let runnable = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        std::fs::create_dir_all(target.parent().unwrap_or(copy.path()))
            .and_then(|()| std::fs::write(&target, bytes))
            .and_then(|()| std::fs::set_permissions(&target, runnable))
            .map_err(|error| Error::writing(&target, error))?;
    }
    Ok(copy)
}

/// A Kattis package may build a program with a `build` script, and start it with `run`.
fn by_scripts(copy: &Scratch, memory: u64) -> Result<Program, banrye_oracle::Error> {
    let folder = copy.path();
    if folder.join("build").is_file() {
        let script = Program::command(r#"cd "$1"; exec sh -c '"$PWD/build"'"#, folder, memory)?;
        let run =
            script
                .into_tool()
                .run_tool(&[folder.as_ref()], b"", Some(copy), 10 * TOOL_TIME)?;
        if run.ending != Ending::Exited(0) || !folder.join("run").is_file() {
            run.unless_denied("a build script")?;
            return Err(banrye_oracle::Error::Compile(format!(
                "its build script made no `run` file\n{}",
                error_lines(&run.stderr).join("\n")
            )));
        }
    }
    Program::script(&folder.join("run"), memory)
}
