//! The commands. Each puts the parts together.

pub mod audit;
pub mod check;
pub mod diff;
pub mod exhaust;
pub mod generate;
pub mod inspect;
pub mod merge;
pub mod new;
mod port;
pub mod replay;
pub mod strength;
