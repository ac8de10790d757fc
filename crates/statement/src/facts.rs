//! What the samples and the limits tell of the fields of one layout.

use std::collections::BTreeMap;

use crate::expr::Id;
use crate::keep::Bound;
use crate::layout::{Layout, Places};
use crate::limits::Limits;
use crate::names::{Names, quoted};
use crate::ranges::Ranges;
use crate::reader::Reading;
use crate::words::Spelling;

pub struct Facts<'a> {
    pub layout: &'a Layout,
    pub places: &'a Places,
    pub reading: &'a Reading<'a>,
    pub limits: &'a Limits,
    pub ranges: Ranges,
    pub spellings: BTreeMap<Id, Spelling>,
    pub bound: &'a Bound,
    pub names: Names<'a>,
    /// Whether a promise that the samples keep is guessed however likely that is by chance.
    pub is_credulous: bool,
    /// Whether an empty line that parts the tests also follows the last.
    pub ends_with_empty_line: bool,
}

impl Facts<'_> {
    pub fn may_start_with_zero(&self, field: Id) -> bool {
        matches!(self.spellings.get(&field), Some(Spelling::Letters { letters, first: None, .. }) if letters.contains(&'0'))
    }

    pub fn name(&self, id: Id) -> String {
        self.names.bare(id)
    }

    /// A value of the field, as checktestdata writes it.
    pub fn literal(&self, field: Id, text: &str) -> String {
        match self.reading.is_word(field) {
            true => quoted(text),
            false => text.to_owned(),
        }
    }
}
