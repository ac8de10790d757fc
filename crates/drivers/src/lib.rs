//! Writes the program that calls a function: it reads cases, and prints a marked line for each.
//!
//! This crate serves the `banrye` command and is versioned with it.

#![forbid(unsafe_code)]

mod binding;
mod cpp;
mod java;
pub mod python;
mod rust;
#[path = "../support/driver.rs"]
pub mod values;

// The other parts of a Rust driver, so that they are linted with the rest.
#[cfg(test)]
#[allow(dead_code)]
#[path = "../support/leetcode.rs"]
mod leetcode;
#[cfg(test)]
#[allow(dead_code)]
#[path = "../support/serve.rs"]
mod serve;
#[cfg(test)]
use self::{leetcode::given::*, values::*};

pub use self::binding::{Binding, Callee, Module, Wanted};
