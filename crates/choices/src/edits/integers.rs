//! Moves integers towards zero, alone and together.

use std::cmp::Reverse;
use std::hash::Hash;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Chunks, Family};
use crate::{Edit, Int, Record};

/// How many later values each value is paired with.
const NEIGHBOURS: usize = 8;
/// How many of those it is also lowered with by bisection.
const CLOSE_NEIGHBOURS: usize = 2;
const FEW_VALUES: usize = 4;
const LOWEST_VALUES: usize = 8;

/// The integers that are data rather than counts.
fn data(record: &Record) -> impl Iterator<Item = usize> {
    (0..record.choices.len()).filter(|&at| record.int(at).is_some() && !record.is_count(at))
}

/// Choices grouped by key, in order of first appearance.
pub fn grouped<K: Hash + Eq>(
    choices: impl IntoIterator<Item = usize>,
    key: impl Fn(usize) -> K,
) -> Vec<Vec<usize>> {
    let mut positions = FxHashMap::default();
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for choice in choices {
        let position = *positions.entry(key(choice)).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(choice);
    }
    groups
}

fn by_site(record: &Record) -> Vec<Vec<usize>> {
    grouped(data(record), |choice| record.site(choice))
}

/// The signed distance of a choice from its simplest value.
fn excess(record: &Record, choice: usize) -> Int {
    let value = record.int(choice);
    value.map_or(Int::ZERO, |value| value - &record.simplest(choice))
}

/// A group can move by as much as the member that is nearest to its simplest.
fn slack(record: &Record, group: &[usize]) -> Int {
    let excesses = group.iter().map(|&choice| excess(record, choice));
    excesses.min_by_key(Int::abs).unwrap_or(Int::ZERO)
}

/// How many steps [`step`] offers.
pub fn steps(distance: &Int) -> usize {
    distance.bits() as usize + usize::from(!distance.is_zero())
}

/// All of `distance`, half of it, and then falling powers of two. Taking each step for as long
/// as it works finds a threshold as bisection does.
pub fn step(distance: &Int, index: usize) -> Option<Int> {
    if index < 2 {
        return Some(distance.halved(index as u64));
    }
    let size = Int::Small(2).pow(u32::try_from(distance.bits().checked_sub(index as u64)?).ok()?);
    Some(&size * distance.outwards())
}

fn map(record: &Record, choices: &[usize], change: impl Fn(usize, &Int) -> Int) -> Option<Edit> {
    let changed = |&choice: &usize| Some((choice, change(choice, record.int(choice)?)));
    Edit::of(record, choices.iter().filter_map(changed))
}

/// Takes the `index`th step from each of a group.
fn lowered(record: &Record, group: &[usize], distance: &Int, index: usize) -> Option<Edit> {
    let shift = step(distance, index)?;
    map(record, group, |_, value| value - &shift)
}

/// Sets stretches of one site's values to the simplest, all of them first.
pub fn flatten(record: &Record) -> Family {
    let mut items = Vec::new();
    for mut group in by_site(record) {
        group.retain(|&choice| !excess(record, choice).is_zero());
        let group = Rc::new(group);
        let stretches = Chunks::halving(group.len(), group.len()).filter(|chunks| chunks.size > 1);
        items.extend(stretches.map(|chunks| ((Rc::clone(&group), chunks), chunks.count())));
    }
    items.sort_by_key(|((_, chunks), _)| Reverse(chunks.size));
    Family::new(items, |record, (group, chunks), index| {
        let stretch = &group[chunks.get(index)];
        map(record, stretch, |choice, _| record.simplest(choice))
    })
}

/// Changes all data, or all values of one site, in ways that keep their order.
pub fn together(record: &Record) -> Family {
    const RESHAPINGS: usize = 6;
    let mut groups = by_site(record);
    if groups.len() > 1 {
        groups.insert(0, data(record).collect());
    }
    groups.retain(|group| group.len() > 1);
    let items = groups.into_iter().map(|group| {
        let slack = slack(record, &group);
        let edits = RESHAPINGS + steps(&slack);
        ((group, slack), edits)
    });
    Family::new(items, |record, (group, slack), index| match index {
        0 | 1 => rank(record, group, index == 0),
        2..5 => map(record, group, |_, old| old.halved([16, 4, 1][index - 2])),
        5 => map(record, group, |_, old| (old + old.outwards()).halved(1)),
        _ => lowered(record, group, slack, index - RESHAPINGS),
    })
}

/// Replaces each value by its rank, counted from the simplest value or else keeping signs.
fn rank(record: &Record, group: &[usize], from_simplest: bool) -> Option<Edit> {
    let first = group.iter().map(|&choice| record.simplest(choice)).min()?;
    let values = group.iter().filter_map(|&choice| record.int(choice));
    let values = values.chain((!from_simplest).then_some(&Int::ZERO));
    let values = values.sorted_unstable().dedup().collect_vec();
    let position = |value: &Int| Int::from(values.partition_point(|&other| other < value));
    let origin = match from_simplest {
        true => first,
        false => -&position(&Int::ZERO),
    };
    map(record, group, |_, value| &origin + &position(value))
}

/// Lowers all copies of a value at once: across the data, and within one site.
pub fn equal_values(record: &Record) -> Family {
    let mut groups = Vec::new();
    for copies in grouped(data(record), |choice| record.int(choice)) {
        let parts = grouped(copies.iter().copied(), |choice| record.site(choice));
        groups.extend((parts.len() > 1).then_some(copies));
        groups.extend(parts.into_iter().filter(|part| part.len() > 1));
    }
    let items = groups.into_iter().map(|group| {
        let slack = slack(record, &group);
        let edits = steps(&slack);
        ((group, slack), edits)
    });
    Family::new(items, |record, (group, slack), index| {
        lowered(record, group, slack, index)
    })
}

/// A fault such as a bad bisection's has no threshold, so each of a few values tries the lowest ones too.
pub fn one_by_one(record: &Record) -> Family {
    let lowest = if record.choices.len() <= FEW_VALUES {
        LOWEST_VALUES
    } else {
        0
    };
    let items =
        (0..record.choices.len()).map(|choice| (choice, steps(&excess(record, choice)) + lowest));
    Family::new(items, |record, &choice, index| {
        let excess = excess(record, choice);
        let Some(nth) = index.checked_sub(steps(&excess)) else {
            return lowered(record, &[choice], &excess, index);
        };
        let low = Some(Int::from(nth + 1)).filter(|low| *low < excess.abs())?;
        map(record, &[choice], |_, _| {
            &record.simplest(choice) + &(&low * excess.outwards())
        })
    })
}

/// Changes two values at once: keeping their set, their sum or their difference.
pub fn pairs(record: &Record) -> Family {
    const EXCHANGES: usize = 3;
    let choices = data(record).collect_vec();
    let edits = |at: usize| EXCHANGES + steps(&excess(record, choices[at]));
    let partners = |at: usize| NEIGHBOURS.min(choices.len() - 1 - at);
    let items = Vec::from_iter((0..choices.len()).map(|at| (at, partners(at) * edits(at))));
    Family::new(items, move |record, &at, index| {
        let first = choices[at];
        let edits = EXCHANGES + steps(&excess(record, first));
        let partner = at + 1 + index / edits;
        let second = choices[partner];
        let (a, b) = (record.int(first)?, record.int(second)?);
        let (a_excess, b_excess) = (excess(record, first), excess(record, second));
        let is_alike = record.choices[first].site == record.choices[second].site;
        let (new_a, new_b) = match index % edits {
            0 if b < a => (b.clone(), a.clone()),
            1 => return pour(record, first, &choices[partner..]),
            2 if is_alike => return pour(record, second, &[first]),
            0..EXCHANGES => return None,
            // Fine steps for every pair would cost far more runs than they are worth.
            way if way >= EXCHANGES + 2 && index / edits >= CLOSE_NEIGHBOURS => return None,
            way => {
                let size = step(&a_excess.abs().min(b_excess.abs()), way - EXCHANGES)?;
                let towards_zero = |value: &Int| value - &(&size * value.outwards());
                (towards_zero(a), towards_zero(b))
            }
        };
        Edit::of(record, [(first, new_a), (second, new_b)])
    })
}

/// Moves as much of one value as will fit into the first of `others`, and then into the rest of its site.
fn pour(record: &Record, from: usize, others: &[usize]) -> Option<Edit> {
    let site = record.site(others[0]);
    let mut left = excess(record, from);
    let mut changes = Vec::new();
    for &into in others.iter().filter(|&&other| record.site(other) == site) {
        let (lo, hi) = record.range(into)?;
        let total = record.int(into)? + &left;
        let filled = total.clone().within(lo, hi);
        left = &total - &filled;
        changes.push((into, filled));
        if left.is_zero() {
            break;
        }
    }
    changes.push((from, &record.simplest(from) + &left));
    Edit::of(record, changes)
}
