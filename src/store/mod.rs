//! What is saved: counterexamples and reports, in format 1.
//!
//! These types are the format. No live type is serialised, so renaming one cannot change a file.
//! A field that is added later must have a default.

mod audit;
mod convert;
mod counterexample;
mod json;
mod report;

pub use self::audit::{Audit, FolderAudit, SubmissionAudit};
pub use self::counterexample::{
    Found, Metadata, Rerun, SavedProblem, SavedProgram, SavedToolchains, TRUSTED, replay_command,
    save, save_with_input,
};
pub use self::json::{command_of, read_versioned, to_json};
pub use self::report::{
    Branches, Digest, Extent, Failure, ProblemReport, PythonKind, Report, SavedPost, SavedShard,
    SavedVerdict,
};

pub const FORMAT: u32 = 1;
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
