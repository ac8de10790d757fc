//! A change to an input, in terms of its record.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::{Record, Value};

#[derive(Default)]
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
        let values = values
            .into_iter()
            .map(|(choice, value)| (choice, value.into()));
        let values: FxHashMap<_, _> = values
            .filter(|(choice, value)| record.choices[*choice].value != *value)
            .collect();
        (!values.is_empty()).then(|| Edit {
            values,
            ..Edit::default()
        })
    }

    /// All choices before this one stay as they are.
    pub fn first_changed(&self, record: &Record) -> usize {
        let dropped = self
            .dropped
            .keys()
            .chain(self.arranged.keys())
            .map(|&span| record.spans[span].all_choices().start);
        self.values
            .keys()
            .copied()
            .chain(dropped)
            .min()
            .unwrap_or(usize::MAX)
    }

    /// A bound on the bytes that a case of this length can come to.
    pub fn room(&self, record: &Record, length: usize) -> usize {
        let new_values = self
            .values
            .values()
            .map(|value| value.as_text().map_or(20, <[u8]>::len))
            .sum::<usize>();
        let growth = self
            .arranged
            .iter()
            .map(|(&span, order)| order.len().div_ceil(record.spans[span].iterations().max(1)))
            .max()
            .unwrap_or(1)
            .max(1);
        (2 * length + new_values)
            .saturating_mul(growth * growth)
            .min(2 * length + new_values + (1 << 20))
            + 256
    }

    /// The value that a choice has after the edit.
    pub fn value<'a>(&'a self, record: &'a Record, choice: usize) -> &'a Value {
        self.values
            .get(&choice)
            .unwrap_or(&record.choices[choice].value)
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
        if let Some(cut) = self
            .cut
            .as_ref()
            .filter(|cut| span.origins.contains(&cut.governor))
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
        match self
            .cut
            .as_ref()
            .filter(|cut| record.governs(cut.governor, choice))
        {
            Some(cut) => cut.apply(&mut text, excess, false),
            None => text.truncate(length),
        }
        Some(text)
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
    fn apply<T>(&self, items: &mut Vec<T>, excess: usize, is_last_factor: bool) {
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
