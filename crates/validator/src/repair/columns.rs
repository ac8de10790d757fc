//! Repairs that give all the reads of a site, or of two, a shape.

use banrye_choices::graphs::{Direction, Graph, parents};
use banrye_choices::style::Style;
use rustc_hash::FxHashSet;

use super::Patient;
use crate::draft::between;
use crate::outline::Scope;
use crate::trace::{Site, Value};

impl Patient<'_, '_> {
    /// The widest range of a group.
    fn range(&self, group: impl Iterator<Item = usize>) -> (i64, i64) {
        group.fold((i64::MAX, i64::MIN), |(lo, hi), at| {
            (lo.min(self.reads[at].lo), hi.max(self.reads[at].hi))
        })
    }

    /// Each read of `second` with the read of `first` just before it, loop by loop.
    fn pairs(&self, first: Site, second: Site) -> Vec<Vec<(usize, usize)>> {
        let partner = |at: usize| {
            Some((
                (at.saturating_sub(8)..at).rfind(|&other| self.reads[other].site == first)?,
                at,
            ))
        };
        let groups = self
            .outline
            .groups(&self.trace.reads, second, Scope::Loop)
            .into_iter();
        let pairs = groups.map(|group| {
            group
                .into_iter()
                .skip(usize::from(first == second))
                .step_by(1 + usize::from(first == second))
                .filter_map(partner)
                .collect::<Vec<_>>()
        });
        pairs.filter(|pairs| !pairs.is_empty()).collect()
    }

    pub(super) fn order(&mut self, low: Site, high: Site) {
        let is_forwards = self.trace.of_site(low).next() < self.trace.of_site(high).next();
        for (a, b) in if is_forwards {
            self.pairs(low, high)
        } else {
            self.pairs(high, low)
        }
        .concat()
        {
            if (self.reads[a].value > self.reads[b].value) == is_forwards {
                let value = self.reads[a].value.clone();
                self.reads[a].value = std::mem::replace(&mut self.reads[b].value, value);
            }
        }
    }

    fn make_distinct(&mut self, group: &[usize]) {
        let mut taken = FxHashSet::default();
        let repeats: Vec<usize> = group
            .iter()
            .copied()
            .filter(|&at| !taken.insert(self.reads[at].value.clone()))
            .collect();
        let (lo, hi) = self.range(group.iter().copied());
        if self.reads[group[0]].is_number() && hi.abs_diff(lo) < 3 * group.len() as u64 {
            let mut free: Vec<Value> = (lo..=hi)
                .map(Value::Int)
                .filter(|value| !taken.contains(value))
                .collect();
            match self.draw.int(0, 5) {
                0 => {}
                1 => free.reverse(),
                _ => self.draw.shuffle(&mut free),
            }
            repeats
                .into_iter()
                .zip(free)
                .for_each(|(at, value)| self.reads[at].value = value);
            return;
        }
        let stays_close = self.draw.chance(40);
        for at in repeats {
            for attempt in 0..12 {
                let (read, reach) = (&self.reads[at], 2 * group.len() as i64);
                self.reads[at].value = match read.value {
                    Value::Int(old) if stays_close && attempt < 6 => Value::Int(between(
                        self.draw,
                        read.clamped(old.saturating_sub(reach)),
                        read.clamped(old.saturating_add(reach)),
                    )),
                    Value::Int(_) => Value::Int(between(self.draw, read.lo, read.hi)),
                    // Longer strings are the way out when the short ones are taken.
                    _ if attempt % 3 == 2 && self.laws.of(read.site).length.is_none() => {
                        read.measuring(read.value.measure() + 1)
                    }
                    _ => self.fresh(at, Style::UNIFORM, None),
                };
                if taken.insert(self.reads[at].value.clone()) {
                    break;
                }
            }
        }
    }

    pub(super) fn distinct(&mut self, site: Site, scope: Scope) {
        self.outline
            .groups(&self.trace.reads, site, scope)
            .iter()
            .for_each(|group| self.make_distinct(group));
    }

    pub(super) fn distinct_pairs(&mut self, first: Site, second: Site) {
        for pairs in self.pairs(first, second) {
            let (mut taken, mut effort) = (FxHashSet::default(), 30 * pairs.len());
            for (a, b) in pairs {
                while !taken.insert([a, b].map(|at| self.reads[at].value.clone())) && effort > 0 {
                    effort -= 1;
                    for at in [a, b] {
                        let read = &self.reads[at];
                        self.reads[at].value = if read.is_number() {
                            Value::Int(between(self.draw, read.lo, read.hi))
                        } else {
                            self.fresh(at, Style::UNIFORM, None)
                        };
                    }
                }
            }
        }
    }

    pub(super) fn sort(&mut self, site: Site, scope: Scope, is_descending: bool, is_strict: bool) {
        for group in self.outline.groups(&self.trace.reads, site, scope) {
            if is_strict {
                self.make_distinct(&group);
            }
            let mut values: Vec<Value> = group
                .iter()
                .map(|&at| self.reads[at].value.clone())
                .collect();
            values.sort_unstable();
            if is_descending {
                values.reverse();
            }
            group
                .into_iter()
                .zip(values)
                .for_each(|(at, value)| self.reads[at].value = value);
        }
    }

    pub(super) fn graph(&mut self, from: Site, to: Site, direction: Direction) {
        for pairs in self.pairs(from, to) {
            let (lo, hi) = self.range(pairs.iter().flat_map(|&(a, b)| [a, b]));
            let vertices = hi.abs_diff(lo).min(1 << 40) as usize + 1;
            let is_connected = pairs.len() + 1 == vertices || self.draw.chance(75);
            let edges = Graph {
                vertices,
                edges: pairs.len(),
                is_connected,
                direction,
            }
            .propose(self.draw);
            for ((a, b), (first, second)) in pairs.into_iter().zip(edges) {
                (self.reads[a].value, self.reads[b].value) = (
                    Value::Int(lo + first as i64),
                    Value::Int(lo + second as i64),
                );
            }
        }
    }

    pub(super) fn parents(&mut self, site: Site, root: Option<i64>) {
        for group in self.outline.groups(&self.trace.reads, site, Scope::Loop) {
            let (lo, hi) = self.range(group.iter().copied());
            let vertices = group.len() + usize::from(root.is_none());
            let first = if hi >= vertices as i64 || lo > 0 {
                1
            } else {
                0
            };
            let tree = parents(self.draw, vertices)
                .into_iter()
                .map(|parent| first + parent as i64);
            group
                .into_iter()
                .zip(root.into_iter().chain(tree))
                .for_each(|(at, parent)| self.reads[at].value = Value::Int(parent));
        }
    }
}
