//! Runs programs on inputs, under limits. It knows nothing of right answers.

mod executor;
mod solution;
mod spec;
mod stderr;

pub use self::executor::{Executor, IdleWork, Isolation};
pub use self::solution::{Limits, Patience, Solution};
pub use self::spec::{ProgramSpec, tool};
pub use self::stderr::{error_lines, exception_name, sanitizer_lines};
