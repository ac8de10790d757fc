//! Walks the passes over a case, one candidate at a time.

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use crate::size::order;
use crate::{Pass, Producer, passes};

pub(crate) type Position = (usize, usize, bool);

/// Offers ever simpler cases until no pass has one left.
pub struct Shrinker<'a> {
    producer: &'a dyn Producer,
    best: String,
    passes: Vec<Pass<'a>>,
    /// How many edits of each pass to try.
    depth: usize,
    pass: usize,
    edit: usize,
    pass_helped: bool,
    offered: FxHashSet<u64>,
}

impl<'a> Shrinker<'a> {
    pub fn new(producer: &'a dyn Producer, text: String) -> Self {
        Shrinker {
            producer,
            passes: passes(producer, &text),
            best: text,
            depth: usize::MAX,
            pass: 0,
            edit: 0,
            pass_helped: false,
            offered: FxHashSet::default(),
        }
    }

    pub fn best(&self) -> &str {
        &self.best
    }

    /// A legal case that is simpler than the best and has not been offered before.
    pub fn next_candidate(&mut self) -> Option<String> {
        self.next_candidate_while(&|| true)
    }

    /// A large case can have billions of edits in a row that come to nothing.
    pub fn next_candidate_while(&mut self, goes_on: &dyn Fn() -> bool) -> Option<String> {
        let simplest = self.producer.simplest_number();
        loop {
            goes_on().then_some(())?;
            let pass = self.passes.get(self.pass);
            match pass.filter(|pass| self.edit < pass.count.min(self.depth)) {
                Some(pass) => {
                    let candidate = (pass.make)(self.edit);
                    self.edit += 1;
                    if let Some(candidate) = candidate
                        && order(&candidate, simplest) < order(&self.best, simplest)
                        && self.offer(&candidate)
                    {
                        return Some(candidate);
                    }
                }
                // What helped may have opened the way for a bolder edit.
                None if self.pass_helped => self.restart(self.depth),
                None if pass.is_none() => return None,
                None => (self.pass, self.edit) = (self.pass + 1, 0),
            }
        }
    }

    /// The last candidate still fails.
    pub fn accept(&mut self, text: String) {
        self.passes = passes(self.producer, &text);
        self.best = text;
        self.edit = self.edit.saturating_sub(1);
        self.pass_helped = true;
    }

    /// Where it is among the edits.
    pub(crate) fn position(&self) -> Position {
        (self.pass, self.edit, self.pass_helped)
    }

    /// Goes back to just after an earlier candidate, as if the later ones had not been offered.
    pub(crate) fn rewind(&mut self, position: Position, later: &[String]) {
        (self.pass, self.edit, self.pass_helped) = position;
        for text in later {
            self.offered.remove(&xxh3_64(text.as_bytes()));
        }
    }

    /// False if this text has been offered before.
    pub(crate) fn offer(&mut self, text: &str) -> bool {
        self.offered.insert(xxh3_64(text.as_bytes()))
    }

    pub(crate) fn has_edits(&self) -> bool {
        self.passes.iter().any(|pass| pass.count > 0)
    }

    pub(crate) fn restart(&mut self, depth: usize) {
        (self.depth, self.pass, self.edit, self.pass_helped) = (depth, 0, 0, false);
    }
}
