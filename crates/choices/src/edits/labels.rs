//! Keeps labels meaningful when their count falls. A label is an integer whose upper limit comes
//! from that count: a vertex, an index, an entry of a permutation.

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
        let base = usize::from(
            choices
                .iter()
                .all(|&choice| record.simplest(choice) >= Int::ONE),
        );
        let name = |&choice: &usize| {
            Some((
                choice,
                usize::try_from(record.int(choice)?.to_u64()?)
                    .ok()?
                    .checked_sub(base)?,
            ))
        };
        Labels {
            named: choices.iter().filter_map(name).collect(),
            base,
        }
    }

    fn write(&self, edit: &mut Edit, mut rename: impl FnMut(usize) -> usize) {
        let renamed = self
            .named
            .iter()
            .map(|&(choice, thing)| (choice, Int::from(self.base + rename(thing)).into()));
        edit.values.extend(renamed);
    }
}

/// The iteration that holds a choice, if the choice's own loop is governed by `governor`.
fn own_iteration(record: &Record, governor: usize, choice: usize) -> Option<(usize, usize)> {
    record.homes[choice].filter(|&(span, _)| record.spans[span].origins.contains(&governor))
}

/// The ways of mending that can differ for this count, most promising first.
pub fn mends(record: &Record, governor: usize) -> Vec<Mend> {
    let labels = &record.dependents[&governor].labels;
    let choices = [
        (
            Mend::Contract,
            labels
                .iter()
                .any(|&choice| own_iteration(record, governor, choice).is_some()),
        ),
        (Mend::Renumber, !labels.is_empty()),
        (Mend::Clamp, record.is_count(governor)),
        (
            Mend::Remove,
            labels.iter().any(|&choice| record.homes[choice].is_some()),
        ),
    ];
    choices
        .into_iter()
        .filter_map(|(mend, applies)| applies.then_some(mend))
        .collect()
}

pub fn mend(record: &Record, cut: &Cut, mend: Mend, edit: &mut Edit) -> Option<()> {
    if mend == Mend::Clamp {
        return Some(());
    }
    let labels = Labels::of(record, cut.governor);
    if mend == Mend::Contract {
        contract(record, cut, &labels, edit);
        return Some(());
    }
    renumber(record, cut, &labels, edit);
    if mend == Mend::Remove {
        remove_holders(record, cut, &labels, edit)
    } else {
        Some(())
    }
}

fn renumber(record: &Record, cut: &Cut, labels: &Labels, edit: &mut Edit) {
    let range = &cut.range;
    // Where each cut thing points, if its own iteration holds a label.
    let mut heirs = vec![None; range.len()];
    for &(choice, thing) in &labels.named {
        if let Some((_, at)) = own_iteration(record, cut.governor, choice)
            && range.contains(&(at + cut.offset))
        {
            let heir = if range.contains(&thing) {
                heirs[thing - range.start]
            } else {
                Some(thing)
            };
            heirs[at + cut.offset - range.start] = heir;
        }
    }
    labels.write(edit, |thing| {
        let heir = if range.contains(&thing) {
            heirs[thing - range.start]
        } else {
            Some(thing)
        };
        match heir {
            Some(thing) if thing >= range.end => thing - range.len(),
            Some(thing) => thing,
            None => range.start.saturating_sub(1),
        }
    });
}

fn remove_holders(record: &Record, cut: &Cut, labels: &Labels, edit: &mut Edit) -> Option<()> {
    for &(choice, thing) in &labels.named {
        if let Some((span, at)) = record.homes[choice].filter(|_| cut.range.contains(&thing)) {
            edit.dropped
                .entry(span)
                .or_insert_with(|| vec![false; record.spans[span].iterations()])[at] = true;
        }
    }
    for (&span, dropped) in &edit.dropped {
        let (span, gone) = (
            &record.spans[span],
            dropped.iter().filter(|&&gone| gone).count(),
        );
        match span.origins[..] {
            [count] if count != cut.governor => {
                edit.values
                    .insert(count, (record.int(count)? - &gone.into()).into());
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
    let mut ranks: Vec<usize> = kept
        .into_iter()
        .map(|thing| root(&mut merged, thing))
        .collect();
    ranks.sort_unstable();
    ranks.dedup();
    labels.write(edit, |thing| {
        let thing = root(&mut merged, thing);
        ranks.partition_point(|&other| other < thing)
    });
}

/// Closes the gaps between labels, in order of value or of appearance, and lowers their count.
pub fn compact(record: &Record) -> Family {
    let with_labels = record
        .dependents
        .iter()
        .filter(|(_, of)| !of.labels.is_empty());
    Family::new(
        with_labels.map(|(&governor, _)| (governor, 4)),
        |record, &governor, variant| {
            let labels = Labels::of(record, governor);
            let mut things: Vec<usize> = labels.named.iter().map(|&(_, thing)| thing).collect();
            if variant % 2 == 0 {
                things.sort_unstable();
            }
            let mut ranks = FxHashMap::default();
            for thing in things {
                let next = ranks.len();
                ranks.entry(thing).or_insert(next);
            }
            let mut edit = Edit::default();
            labels.write(&mut edit, |thing| ranks[&thing]);
            if variant < 2 {
                edit.values.insert(
                    governor,
                    Int::from(ranks.len())
                        .min(record.int(governor)?.clone())
                        .into(),
                );
            }
            Some(edit)
        },
    )
}
