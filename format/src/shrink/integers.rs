//! Moves integers towards zero, alone and together.

use std::cmp::Reverse;
use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::edit::Edit;
use super::trace::Trace;
use super::{Chunks, Pass};
use crate::number::Int;

/// How many later values each value is paired with.
const NEIGHBOURS: usize = 8;
/// How many of those it is also lowered with by bisection.
const CLOSE_NEIGHBOURS: usize = 2;

/// The integers that are data rather than counts, with their values.
fn data<'t>(trace: &'t Trace) -> impl Iterator<Item = (usize, &'t Int)> {
    (0..trace.tokens.len())
        .filter_map(|token| Some((token, trace.int(token).filter(|_| !trace.is_count(token))?)))
}

/// Tokens grouped by key, in order of first appearance.
pub fn grouped<K: Hash + Eq>(tokens: impl Iterator<Item = (usize, K)>) -> Vec<Vec<usize>> {
    let mut positions = FxHashMap::default();
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (token, key) in tokens {
        let position = *positions.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(token);
    }
    groups
}

fn by_command(trace: &Trace) -> Vec<Vec<usize>> {
    grouped(data(trace).map(|(token, _)| (token, trace.tokens[token].command.id)))
}

/// The signed distance of a token from its simplest value.
fn excess(trace: &Trace, token: usize) -> Int {
    trace
        .int(token)
        .map_or(Int::ZERO, |value| value - &trace.tokens[token].simplest())
}

/// How many steps [`step`] offers.
pub fn steps(distance: &Int) -> usize {
    if distance.is_zero() {
        0
    } else {
        distance.bits() as usize + 1
    }
}

/// All of `distance`, half of it, and then falling powers of two. Taking each step for as long
/// as it works finds a threshold as bisection does.
pub fn step(distance: &Int, index: usize) -> Option<Int> {
    if index < 2 {
        return Some(distance.halved(index as u64));
    }
    let size = Int::Small(2).pow(u32::try_from(distance.bits().checked_sub(index as u64)?).ok()?);
    Some(if distance.is_negative() { -&size } else { size })
}

fn map(trace: &Trace, tokens: &[usize], change: impl Fn(usize, &Int) -> Int) -> Option<Edit> {
    Edit::of(
        trace,
        tokens
            .iter()
            .filter_map(|&token| Some((token, change(token, trace.int(token)?)))),
    )
}

/// Sets stretches of one command's values to the simplest, all of them first.
pub fn flatten<'a>(trace: &Rc<Trace<'a>>) -> Pass<'a> {
    let mut items = Vec::new();
    for mut group in by_command(trace) {
        group.retain(|&token| !excess(trace, token).is_zero());
        let group = Rc::new(group);
        let stretches = Chunks::halving(group.len(), group.len()).filter(|chunks| chunks.size > 1);
        items.extend(stretches.map(|chunks| ((Rc::clone(&group), chunks), chunks.count())));
    }
    items.sort_by_key(|((_, chunks), _)| Reverse(chunks.size));
    super::pass(trace, items, |trace, (group, chunks), index| {
        map(trace, &group[chunks.get(index)], |_, _| Int::ZERO)
    })
}

/// Changes all data, or all values of one command, in ways that keep their order.
pub fn together<'a>(trace: &Rc<Trace<'a>>) -> Pass<'a> {
    const RESHAPINGS: usize = 6;
    let mut groups = by_command(trace);
    if groups.len() > 1 {
        groups.insert(0, data(trace).map(|(token, _)| token).collect());
    }
    let items = groups
        .into_iter()
        .filter(|group| group.len() > 1)
        .map(|group| {
            // The whole group can move by as much as the member that is nearest to its simplest.
            let slack = group
                .iter()
                .map(|&token| excess(trace, token))
                .min_by_key(Int::abs)
                .unwrap_or(Int::ZERO);
            let edits = RESHAPINGS + steps(&slack);
            ((group, slack), edits)
        });
    super::pass(trace, items, |trace, (group, slack), index| match index {
        0 | 1 => rank(trace, group, index == 0),
        2..RESHAPINGS => {
            let halvings = [16, 4, 1, 1][index - 2];
            let round_away = |value: &Int| value + if value.is_negative() { -1 } else { 1 };
            map(trace, group, |_, value| {
                if index == 5 {
                    round_away(value)
                } else {
                    value.clone()
                }
                .halved(halvings)
            })
        }
        _ => {
            let shift = step(slack, index - RESHAPINGS)?;
            map(trace, group, |_, value| value - &shift)
        }
    })
}

/// Replaces each value by its rank, counted from the simplest value or else keeping signs.
fn rank(trace: &Trace, group: &[usize], from_simplest: bool) -> Option<Edit> {
    let first = group
        .iter()
        .map(|&token| trace.tokens[token].simplest())
        .min()?;
    let mut values: Vec<&Int> = group.iter().filter_map(|&token| trace.int(token)).collect();
    if !from_simplest {
        values.push(&Int::ZERO);
    }
    values.sort_unstable();
    values.dedup();
    let position = |value: &Int| Int::from(values.partition_point(|&other| other < value));
    let origin = if from_simplest {
        first
    } else {
        -&position(&Int::ZERO)
    };
    map(trace, group, |_, value| &origin + &position(value))
}

/// Lowers all copies of a value at once: across the data, and within one command.
pub fn equal_values<'a>(trace: &Rc<Trace<'a>>) -> Pass<'a> {
    let mut groups = Vec::new();
    for copies in grouped(data(trace))
        .into_iter()
        .filter(|copies| copies.len() > 1)
    {
        let parts = grouped(
            copies
                .iter()
                .map(|&token| (token, trace.tokens[token].command.id)),
        );
        groups.extend((parts.len() > 1).then_some(copies));
        groups.extend(parts.into_iter().filter(|part| part.len() > 1));
    }
    let items = groups.into_iter().map(|group| {
        let distance = group
            .iter()
            .map(|&token| excess(trace, token))
            .min_by_key(Int::abs)
            .unwrap_or(Int::ZERO);
        let edits = steps(&distance);
        ((group, distance), edits)
    });
    super::pass(trace, items, |trace, (group, distance), index| {
        let shift = step(distance, index)?;
        map(trace, group, |_, value| value - &shift)
    })
}

pub fn one_by_one<'a>(trace: &Rc<Trace<'a>>) -> Pass<'a> {
    let items = (0..trace.tokens.len()).map(|token| (token, steps(&excess(trace, token))));
    super::pass(trace, items, |trace, &token, index| {
        let shift = step(&excess(trace, token), index)?;
        map(trace, &[token], |_, value| value - &shift)
    })
}

/// Changes two values at once: keeping their set, their sum or their difference.
pub fn pairs<'a>(trace: &Rc<Trace<'a>>) -> Pass<'a> {
    const EXCHANGES: usize = 3;
    let tokens: Vec<usize> = data(trace).map(|(token, _)| token).collect();
    let edits = |token| EXCHANGES + steps(&excess(trace, token));
    let items: Vec<_> = tokens
        .iter()
        .enumerate()
        .map(|(at, &token)| (at, NEIGHBOURS.min(tokens.len() - 1 - at) * edits(token)))
        .collect();
    super::pass(trace, items, move |trace, &at, index| {
        let first = tokens[at];
        let edits = EXCHANGES + steps(&excess(trace, first));
        let second = tokens[at + 1 + index / edits];
        let (a, b) = (trace.int(first)?, trace.int(second)?);
        let (a_excess, b_excess) = (excess(trace, first), excess(trace, second));
        let is_alike = trace.tokens[first].command.id == trace.tokens[second].command.id;
        let (new_a, new_b) = match index % edits {
            0 if trace.text(second) < trace.text(first) => (b.clone(), a.clone()),
            1 => return pour(trace, first, second),
            2 if is_alike => return pour(trace, second, first),
            0..EXCHANGES => return None,
            // Fine steps for every pair would cost far more runs than they are worth.
            choice if choice >= EXCHANGES + 2 && index / edits >= CLOSE_NEIGHBOURS => return None,
            choice => {
                let size = step(&a_excess.abs().min(b_excess.abs()), choice - EXCHANGES)?;
                let towards_zero = |value: &Int| {
                    if value.is_negative() {
                        value + &size
                    } else {
                        value - &size
                    }
                };
                (towards_zero(a), towards_zero(b))
            }
        };
        Edit::of(trace, [(first, new_a), (second, new_b)])
    })
}

/// Moves as much of one value into another as that can hold.
fn pour(trace: &Trace, from: usize, into: usize) -> Option<Edit> {
    let (lo, hi) = &trace.tokens[into].range;
    let filled = (trace.int(into)? + &excess(trace, from)).within(lo, hi);
    let left = trace.int(from)? - &(&filled - trace.int(into)?);
    Edit::of(trace, [(from, left), (into, filled)])
}
