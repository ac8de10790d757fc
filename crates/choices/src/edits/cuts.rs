//! Removes things: rows, columns, tests, edges, vertices, characters.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::labels::{self, Mend};
use super::{Chunks, Family};
use crate::pattern::wide::whole_characters;
use crate::{Cut, Domain, Edit, Int, Record, Span, SpanEnd, Value};

/// Up to this length, short stretches are tried at every position and not only end to end.
const SLIDING: usize = 48;

/// Something that the input has several of.
#[derive(Clone, Copy)]
enum Axis {
    /// Whatever a count, or the length of a string, governs, with the [`Cut::offset`].
    Governor(usize, usize, Mend),
    /// The iterations of a span that no count announces.
    Free(usize),
}

/// An axis with its length, how much of it may go, and the values that it holds in all.
struct Extent {
    axis: Axis,
    length: usize,
    removable: usize,
    weight: usize,
}

/// One family holds every axis, so that large cuts of all kinds come before small ones.
pub fn family(record: &Record) -> Family {
    let mut items = Vec::new();
    for extent in extents(record) {
        let (length, removable) = (extent.length, extent.removable);
        let widest_slide = match extent.axis {
            _ if length > SLIDING => 0,
            Axis::Governor(choice, ..) if record.int(choice).is_none() => 6,
            _ => 2,
        };
        let halving = Chunks::halving(length, removable.min(length.div_ceil(2)));
        let halving = halving.filter(|chunks| !(2..=widest_slide).contains(&chunks.size));
        let sliding = (2..=widest_slide.min(removable)).map(|size| Chunks {
            length,
            size,
            stride: 1,
        });
        for chunks in halving.chain(sliding) {
            let weight = extent.weight * chunks.size / length;
            items.push(((weight, extent.axis, chunks), chunks.count()));
        }
    }
    items.sort_by_key(|&((weight, ..), _)| Reverse(weight));
    Family::new(items, |record, &(_, axis, chunks), index| {
        // From the end, since what comes later can depend on what came before but not the reverse.
        let range = chunks.get(chunks.count() - 1 - index);
        match axis {
            Axis::Governor(governor, offset, mend) => {
                let cut = Cut {
                    governor,
                    length: chunks.length,
                    range,
                    offset,
                };
                lower(record, cut, mend)
            }
            Axis::Free(span) => Some(drop_iterations(record, span, range)),
        }
    })
}

fn extents(record: &Record) -> Vec<Extent> {
    let mut extents = Vec::new();
    let mut add = |axis, length, removable, weight| {
        extents.push(Extent {
            axis,
            length,
            removable,
            weight,
        })
    };
    for (&choice, dependents) in &record.dependents {
        let Some(count) = record.int(choice) else {
            continue;
        };
        let spans = dependents.spans.iter().map(|&span| &record.spans[span]);
        let strings = dependents.strings.iter().map(|&at| record.text(at).len());
        let lengths = spans.clone().map(Span::iterations).chain(strings.clone());
        let (longest, length) = (lengths.max().unwrap_or(0), count.to_length());
        let labels = dependents.labels.len();
        // A count far above what it governs is better lowered like any other value.
        if length > 2 * longest.max(labels) + 2 {
            continue;
        }
        let held = spans.map(|span| span.all_choices().len()).chain(strings);
        let weight = Some(held.sum()).filter(|&held| held > 0).unwrap_or(labels);
        let removable = (count - &record.simplest(choice)).to_length().min(length);
        let offset = length.checked_sub(longest).filter(|&offset| offset <= 2);
        for mend in labels::mends(record, choice) {
            let axis = Axis::Governor(choice, offset.unwrap_or(0), mend);
            add(axis, length, removable, weight);
        }
    }
    for (index, choice) in record.choices.iter().enumerate() {
        if let Domain::Text {
            strings,
            has_set_length: false,
        } = &choice.domain
        {
            let length = choice.value.text().len();
            let removable = length.saturating_sub(strings.shortest());
            let axis = Axis::Governor(index, 0, Mend::Clamp);
            add(axis, length, removable, length);
        }
    }
    for (index, span) in record.spans.iter().enumerate() {
        if span.end != SpanEnd::Counted {
            let length = span.iterations();
            add(Axis::Free(index), length, length, span.all_choices().len());
        }
    }
    extents
}

fn lower(record: &Record, mut cut: Cut, mend: Mend) -> Option<Edit> {
    // Lengths are in bytes, and part of a character leaves no text.
    let governed = record.dependents.get(&cut.governor);
    let mut texts = std::iter::once(&cut.governor)
        .chain(governed.and_then(|dependents| dependents.strings.first()))
        .map(|&choice| record.text(choice));
    if let Some(text) = texts.find(|text| text.len() == cut.length) {
        cut.range = whole_characters(text, cut.range);
    }
    if cut.range.is_empty() {
        return None;
    }
    let lowered = match &record.choices[cut.governor].value {
        Value::Text(text) => [&text[..cut.range.start], &text[cut.range.end..]]
            .concat()
            .into(),
        _ => Value::Int(Int::from(cut.length - cut.range.len())),
    };
    let mut edit = Edit::default();
    edit.values.insert(cut.governor, lowered);
    labels::mend(record, &cut, mend, &mut edit)?;
    edit.cut = Some(cut);
    Some(edit)
}

fn drop_iterations(record: &Record, index: usize, range: Range<usize>) -> Edit {
    let span = &record.spans[index];
    let mut edit = Edit::default();
    let is_dropped = (0..span.iterations()).map(|at| range.contains(&at));
    edit.dropped.insert(index, is_dropped.collect());
    if span.end != SpanEnd::Sentinel {
        return edit;
    }
    // Such a loop may read the header of each iteration at the end of the one before. The last
    // header that is dropped then takes the place of the last one that stays.
    let var_of = |choice: usize| record.choices[choice].variable;
    let dropped = span.choices(range);
    let before_loop = (0..span.all_choices().start).filter(|&at| record.site(at) < span.site);
    let mut headers: FxHashSet<usize> = before_loop.filter_map(var_of).collect();
    for source in dropped.clone().rev() {
        let Some(var) = var_of(source).filter(|var| headers.remove(var)) else {
            continue;
        };
        if let Some(target) = (0..dropped.start).rfind(|&choice| var_of(choice) == Some(var)) {
            edit.set(target, record.value(source).clone());
        }
    }
    edit
}
