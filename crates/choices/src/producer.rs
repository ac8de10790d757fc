//! A source of legal cases.

use crate::{Edit, Pass, Record};

/// A legal input, and the choices that make it.
#[derive(Default)]
pub struct Case {
    pub text: String,
    pub record: Record,
}

/// Turns choices into text and back.
pub trait Producer {
    /// Recovers the choices that make a text. `None` if it is not legal.
    fn record(&self, text: &str) -> Option<Record>;

    /// Plays a case back with an edit, mending all that depends on what was changed.
    /// The result is legal, and differs from the case.
    fn replay(&self, case: &Case, edit: Edit) -> Option<String>;

    /// The edits of a legal text that need the problem's own rules.
    fn own_passes(&self, _text: &str) -> Vec<Pass<'_>> {
        Vec::new()
    }

    /// The number that shrinking moves others towards.
    fn simplest_number(&self) -> i64 {
        0
    }
}
