//! How each language is built and started.

pub(crate) mod command;
mod java;
mod javascript;
pub(crate) mod native;
mod python;

use regex_lite::Regex;

use crate::cache::Built;
use crate::session::Launch;
use crate::{Error, Language, Source};

/// The ways to start one program.
#[derive(Default)]
pub(crate) struct Build {
    /// One case in a new process, as a judge would run it.
    pub once: Launch,
    /// A resident process in which cases can see one another's state.
    pub shared: Option<Launch>,
    /// A resident process that forks for each case.
    pub forking: Option<Launch>,
    /// Memory that the runtime takes beyond the program's own.
    pub runtime_mb: u64,
    /// The private copy's name in error output, and the user's name for the file.
    pub renamed: Option<(String, String)>,
    pub notes: Vec<String>,
    pub _files: Option<Built>,
}

pub(crate) fn build(source: &Source, memory_mb: u64) -> Result<Build, Error> {
    let mut build = match source.language {
        Language::Python => python::build(source),
        Language::C | Language::Cpp => native::c_family(source),
        Language::Rust => native::rust(source),
        Language::Java => java::build(source, memory_mb),
        Language::JavaScript => javascript::build(source, memory_mb),
    }?;
    build.notes.splice(0..0, source.notes.iter().cloned());
    Ok(build)
}

/// Compiles one of this crate's own patterns.
pub(crate) fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns are literals, and tests use each")
}

/// Makes a compiler's complaint about the private copy name the user's file.
fn blame_source(error: Error, private: &std::path::Path, source: &Source) -> Error {
    match error {
        Error::Compile(said) => {
            Error::Compile(said.replace(&*private.to_string_lossy(), &source.shown))
        }
        other => other,
    }
}
