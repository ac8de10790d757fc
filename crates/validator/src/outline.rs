//! The loops of a trace, inferred from the order in which its sites recur.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::trace::{Read, Site};

pub struct Loop {
    /// The site that starts each iteration.
    pub head: Site,
    /// The first read of each iteration, and then the read after the last.
    pub bounds: Vec<usize>,
    pub parent: Option<usize>,
}

impl Loop {
    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn reads(&self) -> Range<usize> {
        self.bounds[0]..self.bounds[self.count()]
    }

    pub fn iteration(&self, nth: usize) -> Range<usize> {
        self.bounds[nth]..self.bounds[nth + 1]
    }

    pub fn iteration_of(&self, read: usize) -> usize {
        self.bounds[1..self.count()].partition_point(|&start| start <= read)
    }
}

#[derive(Default)]
pub struct Outline {
    /// In the order in which they start.
    pub loops: Vec<Loop>,
    /// For each read, the innermost loop that holds it.
    pub homes: Vec<Option<u32>>,
}

/// How far apart two reads of a site may be, and still belong together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Scope {
    Row,
    Loop,
    OuterLoop,
}

impl Outline {
    pub fn of(reads: &[Read]) -> Outline {
        let sites = reads.iter().map(|read| read.site + 1).max().unwrap_or(0);
        let (mut next, mut later) = (vec![0; reads.len()], vec![usize::MAX; sites]);
        for (at, read) in reads.iter().enumerate().rev() {
            next[at] = std::mem::replace(&mut later[read.site], at);
        }
        let mut outline = Outline {
            loops: Vec::new(),
            homes: vec![None; reads.len()],
        };
        let mut member_of = vec![usize::MAX; sites];
        outline.parse(reads, &next, &mut member_of, 0..reads.len(), None);
        outline
    }

    /// `member_of` tells, for each site, the latest loop that it was seen in.
    fn parse(
        &mut self,
        reads: &[Read],
        next: &[usize],
        member_of: &mut [usize],
        within: Range<usize>,
        parent: Option<usize>,
    ) {
        let mut at = within.start;
        while at < within.end {
            if next[at] >= within.end {
                self.homes[at] = parent.map(|parent| parent as u32);
                at += 1;
                continue;
            }
            let index = self.loops.len();
            let again = |&start: &usize| Some(next[start]).filter(|&next| next < within.end);
            let mut bounds = std::iter::successors(Some(at), again).collect_vec();
            let last = bounds[bounds.len() - 1];
            for read in &reads[at..last] {
                member_of[read.site] = index;
            }
            // The last iteration may take a branch of its own, and that stays on its row.
            let is_member = |read: &usize| {
                member_of[reads[*read].site] == index
                    || reads[*read].row == reads[*read - 1].row
                        && reads[last].row != reads[last - 1].row
            };
            let end = last + 1 + (last + 1..within.end).take_while(is_member).count();
            bounds.push(end);
            self.loops.push(Loop {
                head: reads[at].site,
                bounds,
                parent,
            });
            for nth in 0..self.loops[index].count() {
                let iteration = self.loops[index].iteration(nth);
                self.homes[iteration.start] = Some(index as u32);
                let rest = iteration.start + 1..iteration.end;
                self.parse(reads, next, member_of, rest, Some(index));
            }
            at = end;
        }
    }

    pub fn home(&self, read: usize) -> Option<&Loop> {
        self.loops.get(self.homes.get(read).copied()?? as usize)
    }

    /// The loops around a read, innermost first.
    pub fn around(&self, read: usize) -> impl Iterator<Item = &Loop> {
        std::iter::successors(self.home(read), |inner| self.loops.get(inner.parent?))
    }

    /// The reads of a site, in groups that belong together.
    pub fn groups(&self, reads: &[Read], site: Site, scope: Scope) -> Vec<Vec<usize>> {
        let key = |at: usize| match scope {
            Scope::Row => Some(reads[at].row as usize),
            Scope::Loop => self.homes[at].map(|home| home as usize),
            Scope::OuterLoop => self.home(at).and_then(|home| home.parent),
        };
        let all = (reads.iter().positions(|read| read.site == site)).collect_vec();
        let groups = all.chunk_by(|&a, &b| key(a) == key(b));
        groups.map(<[usize]>::to_vec).collect()
    }

    /// For each site, the heads of the loops around it.
    pub fn heads_around(&self, reads: &[Read]) -> FxHashMap<Site, Vec<Site>> {
        let mut heads: FxHashMap<Site, Vec<Site>> = FxHashMap::default();
        let mut previous = FxHashMap::default();
        for (at, read) in reads.iter().enumerate() {
            if previous.insert(read.site, self.homes[at]) != Some(self.homes[at]) {
                let known = heads.entry(read.site).or_default();
                for head in self.around(at).map(|outer| outer.head) {
                    known.extend((head != read.site && !known.contains(&head)).then_some(head));
                }
            }
        }
        heads
    }
}
