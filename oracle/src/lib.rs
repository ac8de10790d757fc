//! Runs other people's programs: CPython through pyo3, other languages as processes.
//!
//! A program runs confined, in a scratch folder and its own process group, under limits on time,
//! memory and output. Linux only.

pub mod bounded;
mod cache;
mod compiler;
mod confinement;
mod dialogue;
mod driver;
mod eager;
mod error;
mod feedback;
mod function;
mod host_limits;
pub mod invisible;
mod languages;
mod launch;
mod manifest;
mod own_command;
mod own_files;
mod own_sources;
pub mod panics;
pub mod post;
mod process;
mod program;
#[cfg(feature = "python")]
pub mod python;
mod resident;
mod run;

mod scratch;
mod session;
mod source;
pub mod text;
mod tidy;
mod toolchains;

pub use confinement::{Denial, Permissions, why_unconfined};
pub use dialogue::{Dialogue, Exchange, Interaction, Partner, Player, Speaker, Turn};
pub use driver::Driver;
pub use error::Error;
pub use feedback::{BlockLines, Comparison, Feedback};
pub use function::{Function, ROW_TIME, Returned};
pub use own_command::runs_inside_python;
pub use own_files::NamedFiles;
pub use own_sources::{is_program_file, leads_astray};
pub use process::orphans::adopt_orphans;
pub use process::return_large_blocks;
pub use program::Program;
pub use run::{Ending, OutputFile, Run, interrupt_flag, must_stop};
pub use run::{unless_cancelled, until};
pub use scratch::Scratch;
pub use session::OUTPUT_BYTES;
pub use source::{Language, Source};
pub use toolchains::{Change, Recipe, Toolchains};

/// Whether Python runs through pyo3, and not as the `python3` on the path.
pub const EMBEDS_PYTHON: bool = cfg!(feature = "python");
