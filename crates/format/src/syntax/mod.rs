//! The syntax tree of a format, and its parser.

mod commands;
mod expressions;
mod lexer;
mod parser;
mod tree;
mod walk;

pub use commands::parse;
pub use tree::*;
pub use walk::{PEEK, VarSet, bit, each_command, gather};
