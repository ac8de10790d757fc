//! Removes things: rows, columns, tests, edges, vertices, characters.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::labels::{self, Mend};
use super::{Chunks, Family};
use crate::{Cut, Domain, Edit, Int, Record, SpanEnd, Value};

/// Up to this length, short stretches are tried at every position and not only end to end.
const SLIDING: usize = 48;

/// Something that the input has several of.
#[derive(Clone, Copy)]
enum Axis {
    /// Whatever a count, or the length of a string, governs.
    Governor {
        choice: usize,
        offset: usize,
        mend: Mend,
    },
    /// The iterations of a loop that no count announces.
    Free { span: usize },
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
    for Extent {
        axis,
        length,
        removable,
        weight,
    } in extents(record)
    {
        let is_text = matches!(axis, Axis::Governor { choice, .. } if record.int(choice).is_none());
        let widest_slide = if length > SLIDING {
            0
        } else if is_text {
            6
        } else {
            2
        };
        let halving = Chunks::halving(length, removable.min(length.div_ceil(2)));
        let halving = halving.filter(|chunks| !(2..=widest_slide).contains(&chunks.size));
        let sliding = (2..=widest_slide.min(removable)).map(|size| Chunks {
            length,
            size,
            stride: 1,
        });
        items.extend(
            halving
                .chain(sliding)
                .map(|chunks| (weight * chunks.size / length, axis, chunks)),
        );
    }
    items.sort_by_key(|&(weight, ..)| Reverse(weight));
    let items = items
        .into_iter()
        .map(|(_, axis, chunks)| ((axis, chunks), chunks.count()));
    Family::new(items, |record, &(axis, chunks), index| {
        // From the end, since what comes later can depend on what came before but not the reverse.
        let range = chunks.get(chunks.count() - 1 - index);
        match axis {
            Axis::Governor {
                choice,
                offset,
                mend,
            } => lower(
                record,
                Cut {
                    governor: choice,
                    length: chunks.length,
                    range,
                    offset,
                },
                mend,
            ),
            Axis::Free { span } => Some(drop_iterations(record, span, range)),
        }
    })
}

fn extents(record: &Record) -> Vec<Extent> {
    let mut extents = Vec::new();
    for &choice in record.dependents.keys() {
        extents.extend(counted(record, choice));
    }
    for (index, choice) in record.choices.iter().enumerate() {
        if let Domain::Text {
            strings,
            has_set_length: false,
        } = &choice.domain
        {
            let text = record.text(index);
            let axis = Axis::Governor {
                choice: index,
                offset: 0,
                mend: Mend::Clamp,
            };
            let removable = text.len().saturating_sub(strings.shortest());
            extents.push(Extent {
                axis,
                length: text.len(),
                removable,
                weight: text.len(),
            });
        }
    }
    for (index, span) in record.spans.iter().enumerate() {
        if span.end != SpanEnd::Counted {
            let (length, weight) = (span.iterations(), span.all_choices().len());
            extents.push(Extent {
                axis: Axis::Free { span: index },
                length,
                removable: length,
                weight,
            });
        }
    }
    extents
}

/// The axis of an integer count, once for each way of mending its labels.
fn counted(record: &Record, choice: usize) -> Vec<Extent> {
    let (Some(count), dependents) = (record.int(choice), &record.dependents[&choice]) else {
        return Vec::new();
    };
    let spans = || dependents.spans.iter().map(|&span| &record.spans[span]);
    let strings = || {
        dependents
            .strings
            .iter()
            .map(|&string| record.text(string).len())
    };
    let longest = spans()
        .map(|span| span.iterations())
        .chain(strings())
        .max()
        .unwrap_or(0);
    let length = count.to_length();
    // A count far above what it governs is better lowered like any other value.
    if length > 2 * longest.max(dependents.labels.len()) + 2 {
        return Vec::new();
    }
    let held: usize = spans()
        .map(|span| span.all_choices().len())
        .chain(strings())
        .sum();
    let weight = if held == 0 {
        dependents.labels.len()
    } else {
        held
    };
    let removable = (count - &record.simplest(choice)).to_length().min(length);
    let offset = length
        .checked_sub(longest)
        .filter(|&offset| offset <= 2)
        .unwrap_or(0);
    let extent = |mend| Extent {
        axis: Axis::Governor {
            choice,
            offset,
            mend,
        },
        length,
        removable,
        weight,
    };
    labels::mends(record, choice)
        .into_iter()
        .map(extent)
        .collect()
}

fn lower(record: &Record, mut cut: Cut, mend: Mend) -> Option<Edit> {
    // Lengths are in bytes, and part of a character leaves no text.
    let governed = record.dependents.get(&cut.governor);
    let mut texts = std::iter::once(&cut.governor)
        .chain(governed.and_then(|dependents| dependents.strings.first()))
        .map(|&choice| record.text(choice));
    if let Some(text) = texts.find(|text| text.len() == cut.length) {
        cut.range = crate::wide::whole_characters(text, cut.range);
    }
    if cut.range.is_empty() {
        return None;
    }
    let lowered = match &record.choices[cut.governor].value {
        Value::Text(text) => [&text[..cut.range.start], &text[cut.range.end..]].concat()[..].into(),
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
    edit.dropped.insert(
        index,
        (0..span.iterations())
            .map(|at| range.contains(&at))
            .collect(),
    );
    if span.end != SpanEnd::Sentinel {
        return edit;
    }
    // Such a loop may read the header of each iteration at the end of the one before. The last
    // header that is dropped then takes the place of the last one that stays.
    let var_of = |choice: usize| record.choices[choice].variable;
    let dropped = span.choices(range);
    let before_loop =
        (0..span.all_choices().start).filter(|&choice| record.choices[choice].site < span.site);
    let mut headers: FxHashSet<usize> = before_loop.filter_map(var_of).collect();
    for source in dropped.clone().rev() {
        let Some(var) = var_of(source).filter(|var| headers.remove(var)) else {
            continue;
        };
        if let Some(target) = (0..dropped.start).rfind(|&choice| var_of(choice) == Some(var)) {
            edit.values
                .insert(target, record.choices[source].value.clone());
        }
    }
    edit
}
