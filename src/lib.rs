//! Differential fuzzing for judge problems. Most people want the `banrye` command; this library
//! lends its generators and shrinkers to property tests and fuzz targets.

mod builtin;
mod cli;
mod commands;
mod engine;
mod error;
mod exec;
mod explain;
pub mod fuzzing;
mod host;
mod judge;
mod model;
mod report;
mod setup;
mod store;

pub use cli::run_command_line;
pub use fuzzing::strategy::{cases, problem_names};
