//! Says where a program goes wrong: its suspect lines, a repair, and how its work grows.

mod growth;
pub mod hints;
mod syntax;

pub use self::growth::Growth;
pub use self::syntax::{Syntax, tracer};
