//! Runs programs on inputs, under limits. It knows nothing of right answers.

mod build;
mod config;
mod constants;
mod executor;
mod pool;
mod solution;
mod spec;
mod stderr;
mod syntax;
mod tool;
mod tracer;

pub use self::build::{BuildRules, kattis_code, testlib_folder};
pub use self::config::{ToolchainSpec, require_confinement};
pub use self::constants::Constants;
pub use self::executor::{Executor, IdleWork, Isolation};
pub use self::pool::Pool;
pub use self::solution::{Limits, Patience, Solution};
pub use self::spec::ProgramSpec;
pub use self::stderr::{error_lines, exception_name, sanitizer_lines};
pub use self::syntax::{Syntax, number};
pub use self::tool::{TOOL_TIME, Tool, scratch, unbuilt};
pub use self::tracer::Tracer;
