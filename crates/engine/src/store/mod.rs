//! What is saved: counterexamples and reports, in format 1.
//!
//! The names of what is serialised are the format, and `tests/released` holds them to it. A field
//! that is added later must have a default.

mod convert;
mod counterexample;
mod json;
mod report;

pub use self::counterexample::{
    Found, Metadata, Rerun, SavedProblem, TRUSTED, replay_command, save, save_with_input,
};
pub use self::json::{command_of, read_versioned, to_json};
pub use self::report::{
    Branches, Extent, Failure, Paste, ProblemReport, PythonKind, Report, SavedPost, Turn,
};

pub const FORMAT: u32 = 1;
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
