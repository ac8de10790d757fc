//! Plays earlier reads back, though the validator may now ask for more or fewer.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use crate::draft::Drafter;
use crate::outline::Outline;
use crate::trace::{Read, Site, Trace, Value};
use crate::writer::Source;

pub struct Guide<'a> {
    reads: &'a [Read],
    at: usize,
    /// Chooses what the reads do not say.
    drafter: Drafter<'a>,
    index: OnceCell<Index>,
}

struct Index {
    places: FxHashMap<Site, Vec<usize>>,
    heads_around: FxHashMap<Site, Vec<Site>>,
}

impl<'a> Guide<'a> {
    pub fn new(reads: &'a [Read], drafter: Drafter<'a>) -> Self {
        Guide {
            reads,
            at: 0,
            drafter,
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
            self.reads
                .iter()
                .enumerate()
                .for_each(|(at, read)| places.entry(read.site).or_default().push(at));
            Index {
                places,
                heads_around: Outline::of(self.reads).heads_around(self.reads),
            }
        });
        let next = |site: &Site| {
            index.places.get(site).and_then(|places| {
                places
                    .get(places.partition_point(|&at| at < self.at))
                    .copied()
            })
        };
        let barrier = index.heads_around.get(&site)?.iter().filter_map(next).min();
        next(&site).filter(|&found| barrier.is_none_or(|barrier| found < barrier))
    }
}

impl Source for Guide<'_> {
    fn choose(&mut self, read: &Read, place: u64, so_far: &Trace) -> Value {
        let Some(found) = self.find(read.site) else {
            return self.drafter.choose(read, place, so_far);
        };
        self.at = found + 1;
        let value = self.reads[found].value.clone();
        self.drafter.note(read, &value);
        value
    }
}
