//! The strings that a site allows, as a tree over bytes. Each pattern language brings its own
//! parser and its own rules for matching.

mod sample;
pub mod wide;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::style::Style;
use crate::{Draw, Strings};
pub use sample::Sampler;
use wide::Stretch;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pattern {
    pub source: Box<[u8]>,
    pub root: Node,
    /// The characters that it is written with, ascending.
    pub alphabet: Vec<u8>,
    /// Whether it is a choice among a few short words, so that length is no size to budget.
    pub is_word: bool,
    /// If a class names characters outside ASCII, all that the pattern names.
    pub wide: Vec<Stretch>,
}

/// A part of a pattern, with the least and greatest length of what it matches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub part: Part,
    pub shortest: usize,
    pub longest: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Literal(Box<[u8]>),
    Class(Class),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    /// With the least and the greatest count.
    Repeat(Box<Node>, usize, usize),
    Start,
    End,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Class {
    members: [u64; 4],
    /// The members to write, simplest first: the printable ones, if there are any.
    pub preferred: Vec<u8>,
    /// The characters outside ASCII that its source names.
    pub wide: Vec<Stretch>,
}

impl Class {
    /// `blanks` are never written, though they may be members.
    pub fn new(bytes: impl Iterator<Item = u8>, blanks: &[u8]) -> Class {
        let (mut members, mut preferred) = ([0; 4], Vec::from_iter(bytes));
        for byte in &preferred {
            members[usize::from(byte / 64)] |= 1 << (byte % 64);
        }
        preferred.retain(|byte| !blanks.contains(byte));
        if preferred.iter().any(|byte| (b' '..=b'~').contains(byte)) {
            preferred.retain(|byte| (b' '..=b'~').contains(byte));
            preferred.sort_by_key(|&byte| byte == b' ');
        }
        Class {
            members,
            preferred,
            wide: Vec::new(),
        }
    }

    #[inline]
    pub fn has(&self, byte: u8) -> bool {
        self.members[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }

    /// How many members `text` starts with, looking at no more than `most`.
    pub fn run(&self, text: &[u8], most: usize) -> usize {
        let window = text[..most.min(text.len())].iter();
        window.take_while(|&&byte| self.has(byte)).count()
    }
}

impl From<Part> for Node {
    fn from(part: Part) -> Node {
        let length = |of: fn(&Node) -> usize, count: fn(usize, usize) -> usize| match &part {
            Part::Literal(text) => text.len(),
            Part::Class(_) => 1,
            Part::Start | Part::End => 0,
            Part::Sequence(parts) => parts.iter().map(of).fold(0, usize::saturating_add),
            Part::Choice(parts) => parts.iter().map(of).reduce(count).unwrap_or(0),
            Part::Repeat(inner, min, max) => of(inner).saturating_mul(count(*min, *max)),
        };
        Node {
            shortest: length(|node| node.shortest, usize::min),
            longest: length(|node| node.longest, usize::max),
            part,
        }
    }
}

impl Node {
    /// Its own part, and all inside that.
    pub fn parts(&self) -> Vec<&Part> {
        let inner = match &self.part {
            Part::Sequence(parts) | Part::Choice(parts) => &parts[..],
            Part::Repeat(inner, ..) => std::slice::from_ref(&**inner),
            _ => &[],
        };
        let inner = inner.iter().flat_map(Node::parts);
        inner.chain([&self.part]).collect()
    }
}

impl Pattern {
    /// `named` holds the characters outside ASCII that the source names anywhere.
    pub fn new(source: &[u8], root: Node, is_word: bool, named: Vec<Stretch>) -> Pattern {
        let (mut alphabet, mut has_wide_class) = (Vec::new(), false);
        for part in root.parts() {
            match part {
                Part::Literal(text) => alphabet.extend(text),
                Part::Class(class) if class.wide.is_empty() => alphabet.extend(&class.preferred),
                Part::Class(class) => {
                    let high = (0x80..=0xff).filter(|&byte| class.has(byte));
                    alphabet.extend(high.chain(class.preferred.clone()));
                    has_wide_class = true;
                }
                _ => {}
            }
        }
        alphabet.sort_unstable();
        alphabet.dedup();
        let wide = if has_wide_class { named } else { Vec::new() };
        Pattern {
            source: source.into(),
            root,
            alphabet,
            is_word,
            wide,
        }
    }

    /// Whether a text has only whole characters that the pattern can have meant, or that `old` had.
    pub fn can_mean(&self, text: &[u8], old: &[u8]) -> bool {
        if self.wide.is_empty() {
            return true;
        }
        let known = FxHashSet::from_iter(wide::strangers(old, &self.wide).into_iter().flatten());
        wide::strangers(text, &self.wide).is_some_and(|mut new| new.all(|c| known.contains(&c)))
    }
}

impl Strings for Pattern {
    fn alphabet(&self) -> &[u8] {
        &self.alphabet
    }

    fn shortest(&self) -> usize {
        self.root.shortest
    }

    fn plainest(&self, length: usize) -> Vec<u8> {
        Sampler::new(&mut Draw::from_bytes(&[]), Style::UNIFORM, None).sample(self, Some(length))
    }
}
