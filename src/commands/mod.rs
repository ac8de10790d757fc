//! The commands. Each puts the parts together, and none reads the command line.

pub mod audit;
pub mod check;
pub mod diff;
pub mod draft;
pub mod exhaust;
mod findings;
pub mod generate;
pub mod inspect;
pub mod merge;
mod native;
pub mod replay;
pub mod strength;
