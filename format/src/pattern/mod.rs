//! Extended regular expressions over bytes.
//!
//! Automata unroll counted repeats, and formats are full of `{1,1000000}`. So only the parser
//! comes from a library, and repeats stay counts.

mod compile;
mod matching;

/// A compiled regular expression.
#[derive(Debug)]
pub struct Pattern {
    pub source: Box<[u8]>,
    pub root: Node,
    /// The characters that the pattern is written with, ascending.
    pub alphabet: Vec<u8>,
    /// Whether it is a choice among a few short words, so that length is no size to budget.
    pub is_word: bool,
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
}
