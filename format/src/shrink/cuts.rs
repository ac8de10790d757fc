//! Removes things: rows, columns, tests, edges, vertices, characters.

use std::cmp::Reverse;
use std::ops::Range;
use std::rc::Rc;

use super::edit::{Cut, Edit};
use super::labels::{self, Mend};
use super::trace::Trace;
use super::{Chunks, Pass};
use crate::number::{Int, Value};
use crate::plan::Role;
use crate::syntax::{Relation, Test, bit};

/// Up to this length, short stretches are tried at every position and not only end to end.
const SLIDING: usize = 48;

/// Something that the input has several of.
#[derive(Clone, Copy)]
enum Axis {
    /// Whatever a count, or the length of a string, governs.
    Governor {
        token: usize,
        offset: usize,
        mend: Mend,
    },
    /// The iterations of a loop that no count announces.
    Free { run: usize },
}

/// An axis with its length, how much of it may go, and the values that it holds in all.
struct Extent {
    axis: Axis,
    length: usize,
    removable: usize,
    weight: usize,
}

/// One pass holds every axis, so that large cuts of all kinds come before small ones.
pub fn pass<'a>(trace: &Rc<Trace<'a>>) -> Pass<'a> {
    let mut items = Vec::new();
    for Extent {
        axis,
        length,
        removable,
        weight,
    } in extents(trace)
    {
        let is_text = matches!(axis, Axis::Governor { token, .. } if trace.int(token).is_none());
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
    super::pass(trace, items, |trace, &(axis, chunks), index| {
        // From the end, since what comes later can depend on what came before but not the reverse.
        let range = chunks.get(chunks.count() - 1 - index);
        match axis {
            Axis::Governor {
                token,
                offset,
                mend,
            } => lower(
                trace,
                Cut {
                    governor: token,
                    length: chunks.length,
                    range,
                    offset,
                },
                mend,
            ),
            Axis::Free { run } => Some(drop_iterations(trace, run, range)),
        }
    })
}

fn extents(trace: &Trace) -> Vec<Extent> {
    let mut extents = Vec::new();
    for &token in &trace.governors {
        extents.extend(counted(trace, token));
    }
    for (index, token) in trace.tokens.iter().enumerate() {
        let Some(text) = token.value.as_text() else {
            continue;
        };
        let rules = &trace.plan.of(token.command).rules;
        let is_tied = rules.iter().any(|rule| {
            rule.is_on_length && matches!(rule.test, Test::Compare(Relation::Equal, ..))
        });
        if let Some(pattern) = trace.patterns.get(&index).filter(|_| !is_tied) {
            let axis = Axis::Governor {
                token: index,
                offset: 0,
                mend: Mend::Clamp,
            };
            let removable = text.len().saturating_sub(pattern.root.shortest);
            extents.push(Extent {
                axis,
                length: text.len(),
                removable,
                weight: text.len(),
            });
        }
    }
    for (index, run) in trace.runs.iter().enumerate() {
        if trace.plan.of(run.command).role == Role::Size {
            let (length, weight) = (run.len(), run.tokens(0..run.len()).len());
            extents.push(Extent {
                axis: Axis::Free { run: index },
                length,
                removable: length,
                weight,
            });
        }
    }
    extents
}

/// The axis of an integer count, once for each way of mending its labels.
fn counted(trace: &Trace, token: usize) -> Vec<Extent> {
    let (Some(count), dependents) = (trace.int(token), &trace.dependents[&token]) else {
        return Vec::new();
    };
    let runs = || dependents.runs.iter().map(|&run| &trace.runs[run]);
    let strings = || {
        dependents
            .strings
            .iter()
            .map(|&string| trace.text(string).len())
    };
    let longest = runs()
        .map(|run| run.len())
        .chain(strings())
        .max()
        .unwrap_or(0);
    let length = count.to_length();
    // A count far above what it governs is better lowered like any other value.
    if length > 2 * longest.max(dependents.labels.len()) + 2 {
        return Vec::new();
    }
    let held: usize = runs()
        .map(|run| run.tokens(0..run.len()).len())
        .chain(strings())
        .sum();
    let weight = if held == 0 {
        dependents.labels.len()
    } else {
        held
    };
    let removable = (count - &trace.tokens[token].simplest())
        .to_length()
        .min(length);
    let offset = length
        .checked_sub(longest)
        .filter(|&offset| offset <= 2)
        .unwrap_or(0);
    let extent = |mend| Extent {
        axis: Axis::Governor {
            token,
            offset,
            mend,
        },
        length,
        removable,
        weight,
    };
    labels::mends(trace, token)
        .into_iter()
        .map(extent)
        .collect()
}

fn lower(trace: &Trace, cut: Cut, mend: Mend) -> Option<Edit> {
    let lowered = match &trace.tokens[cut.governor].value {
        Value::Text(text) => [&text[..cut.range.start], &text[cut.range.end..]].concat()[..].into(),
        _ => Value::Int(Int::from(cut.length - cut.range.len())),
    };
    let mut edit = Edit::default();
    edit.values.insert(cut.governor, lowered);
    labels::mend(trace, &cut, mend, &mut edit)?;
    edit.cut = Some(cut);
    Some(edit)
}

fn drop_iterations(trace: &Trace, index: usize, range: Range<usize>) -> Edit {
    let run = &trace.runs[index];
    let mut edit = Edit::default();
    edit.dropped.insert(
        index,
        (0..run.len()).map(|at| range.contains(&at)).collect(),
    );
    if !trace.plan.of(run.command).has_sentinel {
        return edit;
    }
    // Such a loop may read the header of each iteration at the end of the one before. The last
    // header that is dropped then takes the place of the last one that stays.
    let var_of = |token: usize| {
        trace.tokens[token]
            .command
            .target()
            .filter(|place| place.index.is_empty())
            .map(|place| place.var)
    };
    let dropped = run.tokens(range);
    let before_loop =
        (0..run.bounds[0].1).filter(|&token| trace.tokens[token].command.id < run.command.id);
    let mut headers = before_loop
        .filter_map(var_of)
        .fold(0, |vars, var| vars | bit(var));
    for source in dropped.clone().rev() {
        let Some(var) = var_of(source).filter(|&var| headers & bit(var) != 0) else {
            continue;
        };
        headers &= !bit(var);
        if let Some(target) = (0..dropped.start).rfind(|&token| var_of(token) == Some(var)) {
            edit.values
                .insert(target, trace.tokens[source].value.clone());
        }
    }
    edit
}
