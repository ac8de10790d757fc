//! Searches, confirms, shrinks and saves. The `banrye` crate shows users the `library` module; all
//! the rest serves the command, and any release may change it.

pub mod comparison;
pub mod error;
pub mod exec;
pub mod host;
pub mod judge;
pub mod library;
pub mod model;
pub mod port;
pub mod report;
pub mod search;
pub mod store;
