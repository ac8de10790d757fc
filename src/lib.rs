//! Differential fuzzing for judge problems. Most people want the `banrye` command; this library
//! lends its generators and shrinkers to property tests and fuzz targets.

mod check;
mod cli;
mod compare;
mod diff;
mod draw;
mod entrant;
mod error;
mod exam;
mod exhaust;
mod fault;
mod findings;
pub mod fuzzing;
mod input;
mod jobs;
mod merge;
mod posts;
mod problem;
mod problems;
mod replay;
mod report;
mod schedule;
mod shrink;
mod space;
mod store;
mod strategy;
mod strength;
mod task;
mod terminal;
mod trace;

#[doc(hidden)]
pub use cli::run_command_line;
pub use strategy::{cases, problem_names};
