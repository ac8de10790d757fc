//! Runs programs on inputs, under limits. It knows nothing of right answers.

mod build;
mod config;
mod constants;

mod program;
mod runs;
mod solution;
mod spec;
mod stderr;

mod tool;
mod tracer;
mod workers;

pub use self::build::{BuildRules, Functions, kattis_code, testlib_folder};
pub use self::config::{ToolchainSpec, require_confinement};
pub use self::constants::Constants;

pub use self::program::{Call, Play, Program, Silence, State};
pub use self::runs::SizedInput;
pub use self::solution::{Isolation, Limits, Pace, Patience, Solution};
pub use self::spec::ProgramSpec;
pub use self::stderr::{error_lines, exception_name, sanitizer_lines};

pub use self::tool::{TOOL_TIME, Tool, scratch, unbuilt};
pub use self::tracer::Tracer;
pub use self::workers::serve_if_worker;
