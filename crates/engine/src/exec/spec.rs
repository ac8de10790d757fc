//! A program as the user names it: a file or a command.

use std::io::Read;
use std::path::{Path, PathBuf};

use banrye_oracle::{Language, Program, Source};

use super::{BuildRules, Limits, Pace, Solution};

use crate::host::terminal::quoted;
use crate::host::{files, looks};

/// It is saved with a counterexample.
#[derive(Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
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

    /// A source if there is such a file. An executable file is a command, and so is a line that starts
    /// with a program. `folder` is where the name was given.
    pub fn named(name: &str, folder: &Path) -> ProgramSpec {
        let path = Path::new(name);
        let line = match path.exists() {
            true => is_executable(path).then(|| quoted(&files::absolute(path))),
            false => starts_with_a_program(name, folder).then(|| name.to_owned()),
        };
        match line {
            Some(line) => ProgramSpec::Command {
                line,
                folder: files::absolute(folder),
            },
            None => ProgramSpec::File(name.to_owned()),
        }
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
        Source::read(files::split_at_function(Path::new(path)).0)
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
        self.prepare_as(limits, rules, false)
    }

    /// As a source of answers. Its notes are in no report, so a doubt about its text is told here.
    pub fn prepare_trusted(&self, limits: Limits, rules: &BuildRules) -> Prepared<Solution> {
        self.prepare_as(limits, rules, true)
    }

    fn prepare_as(
        &self,
        limits: Limits,
        rules: &BuildRules,
        is_trusted: bool,
    ) -> Prepared<Solution> {
        let (mut program, language) = match self {
            ProgramSpec::Command { line, folder } => (
                Program::solving_command(line, Path::new(folder), &rules.files, limits.memory_mb)?,
                None,
            ),
            ProgramSpec::File(path) => {
                let source = rules.submission(Path::new(path))?;
                source
                    .doubts()
                    .iter()
                    .filter(|_| is_trusted)
                    .cloned()
                    .for_each(looks::note);
                (
                    Program::compile(&source, limits.memory_mb)?,
                    Some(source.language()),
                )
            }
        };
        program.interaction = rules.interaction.clone();
        if is_trusted {
            program.trust();
        }
        let mut solution = Solution::new(program, limits);
        // The interactor is the judge, and the trusted program only vouches for an input.
        solution.may_abstain = is_trusted && rules.interaction.is_some();
        if let Some(Language::C | Language::Cpp | Language::Rust | Language::Go) = language {
            solution.pace = Pace::Native;
        }
        Ok(solution)
    }

    /// For a traced build.
    pub fn source(&self, rules: &BuildRules) -> Prepared<Source> {
        match self {
            ProgramSpec::File(path) => rules.submission(Path::new(path)),
            ProgramSpec::Command { .. } => Err(banrye_oracle::Error::Tool(
                "a command cannot be traced".into(),
            )),
        }
    }
}

/// Some file systems mark every file as executable, so its first bytes must agree.
fn is_executable(path: &Path) -> bool {
    let mut start = [0; 4];
    let is_read = banrye_oracle::bounded::open(path)
        .and_then(|mut file| file.read_exact(&mut start))
        .is_ok();
    is_read && (start == *b"\x7fELF" || start.starts_with(b"#!") && Source::read(path).is_err())
}

fn starts_with_a_program(line: &str, folder: &Path) -> bool {
    let words = shlex::split(line).unwrap_or_default();
    let program = words.iter().find(|word| !word.contains('='));
    program.is_some_and(|program| {
        which::which_in(program, std::env::var_os("PATH"), files::absolute(folder)).is_ok()
            || ["cd", "exec"].contains(&&**program)
    })
}
