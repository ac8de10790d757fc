//! A change to an input, in terms of its record.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{Record, Value};

#[derive(Default, Serialize, Deserialize)]
pub struct Edit {
    /// New values, by choice.
    pub values: FxHashMap<usize, Value>,
    /// For some spans, which iterations to leave out.
    pub dropped: FxHashMap<usize, Vec<bool>>,
    pub cut: Option<Cut>,
    /// For some spans, the iterations that they now have, each named by an old one.
    pub arranged: FxHashMap<usize, Vec<usize>>,
}

impl Edit {
    /// An edit of values alone, or `None` if it would change nothing.
    pub(crate) fn of<V: Into<Value>>(
        record: &Record,
        values: impl IntoIterator<Item = (usize, V)>,
    ) -> Option<Edit> {
        let values = values.into_iter().map(|(at, value)| (at, value.into()));
        let mut edit = Edit::default();
        let changed = values.filter(|(at, value)| record.value(*at) != value);
        edit.values.extend(changed);
        (!edit.values.is_empty()).then_some(edit)
    }

    pub(crate) fn set(&mut self, choice: usize, value: impl Into<Value>) {
        self.values.insert(choice, value.into());
    }

    /// All choices before this one stay as they are.
    pub fn first_changed(&self, record: &Record) -> usize {
        let spans = self.dropped.keys().chain(self.arranged.keys());
        let starts = spans.map(|&span| record.spans[span].all_choices().start);
        let changed = self.values.keys().copied().chain(starts);
        changed.min().unwrap_or(usize::MAX)
    }

    /// A bound on the bytes that a case of this length can come to.
    pub fn room(&self, record: &Record, length: usize) -> usize {
        let bytes = |value: &Value| value.as_text().map_or(20, <[u8]>::len);
        let bytes = 2 * length + self.values.values().map(bytes).sum::<usize>();
        let growth = self.arranged.iter().fold(1, |most, (&span, order)| {
            most.max(order.len().div_ceil(record.spans[span].iterations().max(1)))
        });
        bytes.saturating_mul(growth * growth).min(bytes + (1 << 20)) + 256
    }

    /// The value that a choice has after the edit.
    pub fn value<'a>(&'a self, record: &'a Record, choice: usize) -> &'a Value {
        self.values.get(&choice).unwrap_or(record.value(choice))
    }

    /// The iterations of a span that stay, given how many there may now be.
    pub fn kept_iterations(
        &self,
        record: &Record,
        span: usize,
        count: Option<usize>,
    ) -> Vec<usize> {
        if let Some(arranged) = self.arranged.get(&span) {
            return arranged.clone();
        }
        let dropped = self.dropped.get(&span);
        let span = &record.spans[span];
        let mut kept: Vec<usize> = (0..span.iterations())
            .filter(|&at| dropped.is_none_or(|dropped| !dropped[at]))
            .collect();
        if let Some(cut) = &self.cut
            && span.origins.contains(&cut.governor)
        {
            let excess = match count {
                Some(count) => kept.len().saturating_sub(count),
                None if dropped.is_none() => cut.range.len().min(kept.len()),
                None => 0,
            };
            let is_last_factor =
                span.origins.len() > 1 && span.origins.last() == Some(&cut.governor);
            cut.apply(&mut kept, excess, is_last_factor);
        }
        kept
    }

    /// The string that a choice has after the edit, given how long it may now be.
    pub fn shortened(&self, record: &Record, choice: usize, length: usize) -> Option<Vec<u8>> {
        let mut text = self.value(record, choice).as_text()?.to_vec();
        let excess = text.len().checked_sub(length)?;
        match &self.cut {
            Some(cut) if record.governs(cut.governor, choice) => {
                cut.apply(&mut text, excess, false)
            }
            _ => text.truncate(length),
        }
        Some(text)
    }
}

/// Where the loops and strings that a lowered count governs lose their elements.
#[derive(Serialize, Deserialize)]
pub struct Cut {
    pub governor: usize,
    /// The old count.
    pub length: usize,
    pub range: Range<usize>,
    /// How many of the counted things have no iteration, like the root in a list of parents.
    pub offset: usize,
}

impl Cut {
    /// Takes `excess` of the `items` away.
    fn apply<T>(&self, items: &mut Vec<T>, excess: usize, is_last_factor: bool) {
        let factor = items.len() / self.length;
        let is_multiple = factor > 1
            && items.len() == factor * self.length
            && excess == factor * self.range.len();
        if is_multiple && is_last_factor {
            // The items are a table, flattened, and the count is that of its columns.
            let mut stays = (0..).map(|at| !self.range.contains(&(at % self.length)));
            return items.retain(|_| stays.next() == Some(true));
        }
        let start = if is_multiple {
            self.range.start * factor
        } else {
            self.range.start.saturating_sub(self.offset)
        };
        let start = start.min(items.len() - excess);
        items.drain(start..start + excess);
    }
}
