//! A change to an input, in terms of its trace.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::trace::Trace;
use crate::number::Value;

#[derive(Default)]
pub struct Edit {
    /// New values, by token.
    pub values: FxHashMap<usize, Value>,
    /// For some runs, which iterations to leave out.
    pub dropped: FxHashMap<usize, Vec<bool>>,
    pub cut: Option<Cut>,
}

impl Edit {
    /// An edit of values alone, or `None` if it would change nothing.
    pub fn of<V: Into<Value>>(
        trace: &Trace,
        values: impl IntoIterator<Item = (usize, V)>,
    ) -> Option<Edit> {
        let values = values
            .into_iter()
            .map(|(token, value)| (token, value.into()));
        let values: FxHashMap<_, _> = values
            .filter(|(token, value)| trace.tokens[*token].value != *value)
            .collect();
        (!values.is_empty()).then(|| Edit {
            values,
            ..Edit::default()
        })
    }
}

/// Where the loops and strings that a lowered count governs lose their elements.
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
    pub fn apply<T>(&self, items: &mut Vec<T>, excess: usize, is_last_factor: bool) {
        let factor = items.len() / self.length;
        let is_multiple = factor > 1
            && items.len() == factor * self.length
            && excess == factor * self.range.len();
        if is_multiple && is_last_factor {
            // The items are a table, flattened, and the count is that of its columns.
            let mut columns = (0..self.length).cycle();
            items.retain(|_| {
                columns
                    .next()
                    .is_some_and(|column| !self.range.contains(&column))
            });
            return;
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
