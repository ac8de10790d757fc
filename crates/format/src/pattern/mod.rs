//! Extended regular expressions over bytes.
//!
//! Automata unroll counted repeats, and formats are full of `{1,1000000}`. So only the parser
//! comes from a library, and repeats stay counts.

mod compile;
mod matching;

use banrye_choices::wide::{self, Stretch};

/// A compiled regular expression.
#[derive(Debug)]
pub struct Pattern {
    pub source: Box<[u8]>,
    pub root: Node,
    /// The characters that the pattern is written with, ascending.
    pub alphabet: Vec<u8>,
    /// Whether it is a choice among a few short words, so that length is no size to budget.
    pub is_word: bool,
    /// If a class names characters outside ASCII, all that the pattern names.
    pub wide: Vec<Stretch>,
}

impl Pattern {
    /// Whether a text has only whole characters that the pattern can have meant, or that `old` had.
    pub fn can_mean(&self, text: &[u8], old: &[u8]) -> bool {
        if self.wide.is_empty() {
            return true;
        }
        let known = wide::strangers(old, &self.wide).into_iter().flatten();
        let known = rustc_hash::FxHashSet::from_iter(known);
        wide::strangers(text, &self.wide).is_some_and(|mut new| new.all(|c| known.contains(&c)))
    }
}

/// A part of a pattern, with the least and greatest length of what it matches.
#[derive(Debug)]
pub struct Node {
    pub part: Part,
    pub shortest: usize,
    pub longest: usize,
}

#[derive(Debug)]
pub enum Part {
    Literal(Box<[u8]>),
    Class(Box<Class>),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Repeat {
        inner: Box<Node>,
        min: usize,
        max: usize,
    },
    Start,
    End,
}

#[derive(Debug)]
pub struct Class {
    pub contains: [bool; 256],
    /// The members to generate, simplest first: the printable ones, if there are any.
    pub preferred: Vec<u8>,
    /// The characters outside ASCII that its source names.
    pub wide: Vec<Stretch>,
}
