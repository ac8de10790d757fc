//! Keeps labels meaningful when their count falls. A label is an integer whose upper limit comes
//! from that count: a vertex, an index, an entry of a permutation.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Family;
use crate::{Cut, Edit, Int, Record, SpanEnd};

/// What becomes of the labels when a stretch of what they name is cut.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mend {
    /// They keep their values as far as the new limit allows.
    Clamp,
    /// They follow what they name. Those that named something cut go to its parent or neighbour.
    Renumber,
    /// As `Renumber`, but an iteration that names something cut goes too, as edges do with a vertex.
    Remove,
    /// The labels in each cut iteration merge, and all are ranked anew. That keeps a tree a tree
    /// and a permutation a permutation.
    Contract,
}

/// The labels of one count.
struct Labels {
    /// Each choice, with the thing that it names counted from zero.
    named: Vec<(usize, usize)>,
    /// The label of the first thing.
    base: usize,
}

impl Labels {
    fn of(record: &Record, governor: usize) -> Labels {
        let choices = &record.dependents[&governor].labels;
        let base = usize::from(choices.iter().all(|&at| record.simplest(at) >= Int::ONE));
        let thing = |at: usize| (record.int(at)?.to_u64()? as usize).checked_sub(base);
        let named = Vec::from_iter(choices.iter().filter_map(|&at| Some((at, thing(at)?))));
        Labels { named, base }
    }

    fn write(&self, edit: &mut Edit, mut rename: impl FnMut(usize) -> usize) {
        for &(choice, thing) in &self.named {
            edit.set(choice, Int::from(self.base + rename(thing)));
        }
    }
}

/// The iteration that holds a choice, if the choice's own loop is governed by `governor`.
fn own_iteration(record: &Record, governor: usize, choice: usize) -> Option<(usize, usize)> {
    record.homes[choice].filter(|&(span, _)| record.spans[span].origins.contains(&governor))
}

/// The ways of mending that can differ for this count, most promising first.
pub fn mends(record: &Record, governor: usize) -> impl Iterator<Item = Mend> {
    let labels = &record.dependents[&governor].labels;
    let is_governed = |&label: &usize| own_iteration(record, governor, label).is_some();
    let is_in_a_loop = |&label: &usize| record.homes[label].is_some();
    let mends = [
        labels.iter().any(is_governed).then_some(Mend::Contract),
        (!labels.is_empty()).then_some(Mend::Renumber),
        record.is_count(governor).then_some(Mend::Clamp),
        labels.iter().any(is_in_a_loop).then_some(Mend::Remove),
    ];
    mends.into_iter().flatten()
}

pub fn mend(record: &Record, cut: &Cut, mend: Mend, edit: &mut Edit) -> Option<()> {
    let labels = || Labels::of(record, cut.governor);
    match mend {
        Mend::Clamp => {}
        Mend::Contract => contract(record, cut, &labels(), edit),
        Mend::Renumber => renumber(record, cut, &labels(), edit),
        Mend::Remove => remove_holders(record, cut, &labels(), edit)?,
    }
    Some(())
}

fn renumber(record: &Record, cut: &Cut, labels: &Labels, edit: &mut Edit) {
    let range = &cut.range;
    // Where each cut thing points, if its own iteration holds a label.
    let mut heirs = vec![None; range.len()];
    let heir = |heirs: &[Option<usize>], thing: usize| match range.contains(&thing) {
        true => heirs[thing - range.start],
        false => Some(thing),
    };
    for &(choice, thing) in &labels.named {
        if let Some((_, at)) = own_iteration(record, cut.governor, choice)
            && range.contains(&(at + cut.offset))
        {
            heirs[at + cut.offset - range.start] = heir(&heirs, thing);
        }
    }
    labels.write(edit, |thing| match heir(&heirs, thing) {
        Some(thing) if thing >= range.end => thing - range.len(),
        Some(thing) => thing,
        None => range.start.saturating_sub(1),
    });
}

fn remove_holders(record: &Record, cut: &Cut, labels: &Labels, edit: &mut Edit) -> Option<()> {
    renumber(record, cut, labels, edit);
    for &(choice, thing) in &labels.named {
        if let Some((span, at)) = record.homes[choice].filter(|_| cut.range.contains(&thing)) {
            let none = || vec![false; record.spans[span].iterations()];
            edit.dropped.entry(span).or_insert_with(none)[at] = true;
        }
    }
    for (&span, dropped) in &edit.dropped {
        let span = &record.spans[span];
        let gone = dropped.iter().filter(|&&gone| gone).count();
        match span.origins[..] {
            [count] if count != cut.governor => {
                let left = record.int(count)? - &gone.into();
                edit.values.insert(count, left.into());
            }
            [_] if gone <= cut.range.len() => {}
            [] if span.end != SpanEnd::Counted => {}
            _ => return None,
        }
    }
    (!edit.dropped.is_empty()).then_some(())
}

fn contract(record: &Record, cut: &Cut, labels: &Labels, edit: &mut Edit) {
    fn root(merged: &mut FxHashMap<usize, usize>, mut thing: usize) -> usize {
        while let Some(&next) = merged.get(&thing) {
            let after = merged.get(&next).copied().unwrap_or(next);
            merged.insert(thing, after);
            thing = after;
        }
        thing
    }
    let start = cut.range.start.saturating_sub(cut.offset);
    let mut merged = FxHashMap::default();
    let mut kept = Vec::new();
    let mut previous = None;
    for &(choice, thing) in &labels.named {
        let home = own_iteration(record, cut.governor, choice);
        if !home.is_some_and(|(_, at)| (start..start + cut.range.len()).contains(&at)) {
            kept.push(thing);
        } else if let Some((_, other)) = previous.filter(|&(other_home, _)| other_home == home) {
            let (a, b) = (root(&mut merged, thing), root(&mut merged, other));
            if a != b {
                merged.insert(a.max(b), a.min(b));
            }
        }
        previous = Some((home, thing));
    }
    let roots = kept.into_iter().map(|thing| root(&mut merged, thing));
    let ranks = roots.sorted_unstable().dedup().collect_vec();
    labels.write(edit, |thing| {
        let thing = root(&mut merged, thing);
        ranks.partition_point(|&other| other < thing)
    });
}

/// Closes the gaps between labels, in order of value or of appearance, and lowers their count.
pub fn compact(record: &Record) -> Family {
    let governors = record.dependents.iter();
    let items = governors.map(|(&governor, of)| (governor, 4 * of.labels.len().min(1)));
    Family::new(items, |record, &governor, variant| {
        let labels = Labels::of(record, governor);
        let mut things: Vec<usize> = labels.named.iter().map(|&(_, thing)| thing).collect();
        if variant % 2 == 0 {
            things.sort_unstable();
        }
        let ranks = FxHashMap::from_iter(things.into_iter().unique().zip(0..));
        let mut edit = Edit::default();
        labels.write(&mut edit, |thing| ranks[&thing]);
        if variant < 2 {
            let count = Int::from(ranks.len()).min(record.int(governor)?.clone());
            edit.set(governor, count);
        }
        Some(edit)
    })
}
