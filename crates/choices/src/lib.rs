//! A case is its text plus the record of the choices that made it.
//!
//! A [`Producer`] reads a legal text into a [`Record`], and plays an edited record back into legal
//! text. This crate holds the edits and the shrinker, and knows no format and no problem.
//!
//! It serves the `banrye` command. Nothing in it is public API, and any release may change it.

#![forbid(unsafe_code)]

pub mod budget;
mod draw;
mod edit;
mod edits;
pub mod graphs;
mod int;
mod mutate;
mod pass;
pub mod pattern;
mod producer;
mod record;
pub mod schedule;
mod separate;
mod shapes;
mod shrink;
mod shrinker;
mod size;
pub mod sizing;
pub mod style;

pub use budget::Fill;
pub use draw::Draw;
pub use edit::{Cut, Edit};
pub use int::Int;
pub use mutate::{Dictionary, Mutator};
pub use pass::{Pass, chunks, lower_values, passes};
pub use producer::{Case, Producer};
pub use record::{Choice, Domain, Event, Record, Span, SpanEnd, Strings, Value};
pub use separate::Tests;
pub use shapes::{Killer, Shape};
pub use shrink::{READABLE_SIZE, Tester, Tried, shrink};
pub use shrinker::Shrinker;
pub use size::{Size, size_of, words_of};
pub use sizing::dimensions;
