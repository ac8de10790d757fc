//! Reports for people and for CI servers: text, JSON, JUnit, Markdown and HTML.

mod audit;
pub mod check;
mod hints;
mod junit;
mod markdown;
pub mod page;
pub mod strength;
mod text;
mod trace;
mod written;

pub use self::written::Written;
