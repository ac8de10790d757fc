//! The rules of each problem, written to be checked against its statement.
//!
//! Nothing here is tuned, and nothing is shared with the solver: a shared helper would be a
//! shared bug. Rows and columns count from 0.

#![warn(missing_docs)]

pub mod blocks;
pub mod discs;
mod lines;
pub mod rings;
pub mod tower;
