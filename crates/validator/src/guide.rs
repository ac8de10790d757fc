//! Plays earlier reads back, though the validator may now ask for more or fewer.

use std::cell::OnceCell;

use banrye_choices::Value;
use rustc_hash::FxHashMap;

use crate::outline::Outline;
use crate::proposal::Proposer;
use crate::trace::{Read, Site, Trace};
use crate::writer::Source;

pub struct Guide<'a> {
    reads: &'a [Read],
    at: usize,
    /// Chooses what the reads do not say.
    proposer: Proposer<'a>,
    index: OnceCell<Index>,
}

struct Index {
    places: FxHashMap<Site, Vec<usize>>,
    heads_around: FxHashMap<Site, Vec<Site>>,
}

impl<'a> Guide<'a> {
    pub fn new(reads: &'a [Read], proposer: Proposer<'a>) -> Self {
        Guide {
            reads,
            at: 0,
            proposer,
            index: OnceCell::new(),
        }
    }

    /// The site's next read, unless that belongs to a later round of a loop around it.
    fn find(&self, site: Site) -> Option<usize> {
        if self.reads.get(self.at)?.site == site {
            return Some(self.at);
        }
        let index = self.index.get_or_init(|| {
            let mut places: FxHashMap<Site, Vec<usize>> = FxHashMap::default();
            for (at, read) in self.reads.iter().enumerate() {
                places.entry(read.site).or_default().push(at);
            }
            Index {
                places,
                heads_around: Outline::of(self.reads).heads_around(self.reads),
            }
        });
        let next = |site: &Site| {
            let places = index.places.get(site)?;
            places.get(places.partition_point(|&at| at < self.at))
        };
        let barrier = index.heads_around.get(&site)?.iter().filter_map(next).min();
        next(&site)
            .copied()
            .filter(|found| barrier.is_none_or(|barrier| found < barrier))
    }
}

impl Source for Guide<'_> {
    fn choose(&mut self, read: &Read, place: u64, so_far: &Trace) -> Value {
        let Some(found) = self.find(read.site) else {
            return self.proposer.choose(read, place, so_far);
        };
        self.at = found + 1;
        let value = self.reads[found].value.clone();
        self.proposer.note(read, &value);
        value
    }
}
