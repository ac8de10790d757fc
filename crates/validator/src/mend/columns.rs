//! Mends that give all the reads of a site, or of two, a shape.

use banrye_choices::graphs::{self, Direction};
use banrye_choices::style::Style;
use banrye_choices::{Int, Value};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Patient;
use crate::outline::Scope;
use crate::trace::Site;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sorting {
    Rising,
    NeverFalling,
    Falling,
    NeverRising,
}

impl Patient<'_, '_> {
    /// The widest range of a group.
    fn range(&self, group: impl Iterator<Item = usize>) -> (i64, i64) {
        group.fold((i64::MAX, i64::MIN), |(lo, hi), at| {
            (lo.min(self.reads[at].lo), hi.max(self.reads[at].hi))
        })
    }

    /// Each read of `second` with the read of `first` just before it, loop by loop.
    fn pairs(&self, first: Site, second: Site) -> Vec<Vec<[usize; 2]>> {
        let is_first = |&other: &usize| self.reads[other].site == first;
        let partner = |at: usize| Some([(at.saturating_sub(8)..at).rfind(is_first)?, at]);
        let stride = 1 + usize::from(first == second);
        let pairs = self.groups(second, Scope::Loop).into_iter().map(|group| {
            let seconds = group.into_iter().skip(stride - 1).step_by(stride);
            seconds.filter_map(partner).collect_vec()
        });
        pairs.filter(|pairs| !pairs.is_empty()).collect()
    }

    fn set<V: Into<Value>>(&mut self, reads: &[usize], values: impl IntoIterator<Item = V>) {
        for (&at, value) in reads.iter().zip(values) {
            self.reads[at].value = value.into();
        }
    }

    /// A number from its whole range, or a new text.
    fn any(&mut self, at: usize) -> Value {
        match &self.reads[at] {
            read if read.is_number() => self.draw.between(read.lo, read.hi).into(),
            _ => self.fresh(at, Style::UNIFORM, None),
        }
    }

    pub(super) fn order(&mut self, low: Site, high: Site) {
        let is_forwards = self.trace.of_site(low).next() < self.trace.of_site(high).next();
        let [first, second] = if is_forwards {
            [low, high]
        } else {
            [high, low]
        };
        for pair in self.pairs(first, second).concat() {
            let [a, b] = pair.map(|at| self.reads[at].value.clone());
            if (a > b) == is_forwards {
                self.set(&pair, [b, a]);
            }
        }
    }

    fn make_distinct(&mut self, group: &[usize]) {
        let (mut taken, mut repeats) = (FxHashSet::default(), group.to_vec());
        repeats.retain(|&at| !taken.insert(self.reads[at].value.clone()));
        let (lo, hi) = self.range(group.iter().copied());
        if self.reads[group[0]].is_number() && hi.abs_diff(lo) < 3 * group.len() as u64 {
            let mut free = Vec::from_iter((lo..=hi).filter(|&it| !taken.contains(&it.into())));
            match self.draw.int(0, 5) {
                0 => {}
                1 => free.reverse(),
                _ => self.draw.shuffle(&mut free),
            }
            return self.set(&repeats, free);
        }
        let (stays_close, reach) = (self.draw.chance(40), 2 * group.len() as i64);
        for at in repeats {
            for attempt in 0..12 {
                let (read, old) = (&self.reads[at], self.reads[at].value.measure());
                let may_grow = attempt % 3 == 2 && self.laws.of(read.site).length.is_none();
                self.reads[at].value = match read.pattern {
                    None if stays_close && attempt < 6 => {
                        let [lo, hi] =
                            [-reach, reach].map(|by| read.clamped(old.saturating_add(by)));
                        self.draw.between(lo, hi).into()
                    }
                    // Longer strings are the way out when the short ones are taken.
                    Some(_) if may_grow => read.measuring(old + 1),
                    _ => self.any(at),
                };
                if taken.insert(self.reads[at].value.clone()) {
                    break;
                }
            }
        }
    }

    pub(super) fn distinct(&mut self, site: Site, scope: Scope) {
        for group in self.groups(site, scope) {
            self.make_distinct(&group);
        }
    }

    pub(super) fn distinct_pairs(&mut self, first: Site, second: Site) {
        for pairs in self.pairs(first, second) {
            let (mut taken, mut effort) = (FxHashSet::default(), 30 * pairs.len());
            for pair in pairs {
                while !taken.insert(pair.map(|at| self.reads[at].value.clone())) && effort > 0 {
                    effort -= 1;
                    let values = pair.map(|at| self.any(at));
                    self.set(&pair, values);
                }
            }
        }
    }

    pub(super) fn sort(&mut self, site: Site, scope: Scope, sorting: Sorting) {
        for mut group in self.groups(site, scope) {
            if matches!(sorting, Sorting::Rising | Sorting::Falling) {
                self.make_distinct(&group);
            }
            if matches!(sorting, Sorting::Falling | Sorting::NeverRising) {
                group.reverse();
            }
            let values = group.iter().map(|&at| self.reads[at].value.clone());
            self.set(&group, values.sorted_unstable());
        }
    }

    pub(super) fn graph(&mut self, from: Site, to: Site, direction: Direction) {
        for pairs in self.pairs(from, to) {
            let (lo, hi) = self.range(pairs.iter().flatten().copied());
            let is_tree = pairs.len() as u64 == hi.abs_diff(lo);
            let vertices = (&Int::Small(lo), &Int::Small(hi));
            let edges = graphs::edges(self.draw, vertices, pairs.len(), direction, is_tree);
            self.set(pairs.as_flattened(), edges.into_flattened());
        }
    }

    pub(super) fn parents(&mut self, site: Site, root: Option<i64>) {
        for group in self.groups(site, Scope::Loop) {
            let (lo, hi) = self.range(group.iter().copied());
            let vertices = group.len() + usize::from(root.is_none());
            let first = i64::from(hi >= vertices as i64 || lo > 0);
            let tree = graphs::Tree::drawn(self.draw)
                .parents(self.draw, vertices)
                .into_iter();
            let tree = tree.map(|parent| first + parent as i64);
            self.set(&group, root.into_iter().chain(tree));
        }
    }
}
