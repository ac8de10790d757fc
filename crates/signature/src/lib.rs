//! A function's signature, with the limits on its arguments, as an input format.
//!
//! A case has a line of JSON for each argument, as LeetCode's test box does. A class's case has two:
//! the names of the methods that are called, and their arguments.
//!
//! This crate serves the `banrye` command and is versioned with it.

#![forbid(unsafe_code)]

mod case;
mod data;
mod declaration;
mod gaps;
mod making;
mod producer;
mod results;
mod rules;
mod scanner;
mod signature;
mod sites;
mod spelling;
mod traits;
mod types;
mod value;
mod written;

pub use self::case::Fault;
pub use self::declaration::{Declaration, Declarations, Dialect, Parameter, Passing};
pub use self::gaps::{Gap, Shown};
pub use self::results::{Difference, Judging, Order, Outcome};
pub use self::scanner::Scanner;
pub use self::signature::{Function, Signature};
pub use self::spelling::Assertion;
pub use self::traits::{Trait, Traits};
pub use self::types::{Collection, Type};
pub use self::value::Value;
pub use self::written::Written;
