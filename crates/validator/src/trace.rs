//! What one run of the validator read, and which of its checks failed.

use std::rc::Rc;

use banrye_choices::pattern::{Pattern, wide};
use banrye_choices::{Strings, Value};

use crate::library::{Call, Ending, Kind};

const MOST_MISSES: usize = 16;
/// No longer text is chosen, unless its pattern demands it.
pub const LONGEST_TEXT: i64 = 1 << 23;

/// An index into [`crate::machine::Sites`].
pub type Site = usize;

#[derive(Clone)]
pub struct Read {
    pub site: Site,
    /// The line of the text, from 0.
    pub row: u32,
    pub kind: Kind,
    /// A real is an integer in units of its last decimal, and a question's answer is 0 or 1.
    pub value: Value,
    /// The range of the value's measure.
    pub lo: i64,
    pub hi: i64,
    /// The place of a real's unit.
    pub decimals: u8,
    pub pattern: Option<Rc<Pattern>>,
}

impl Read {
    pub fn is_number(&self) -> bool {
        matches!(self.kind, Kind::Integer | Kind::Real)
    }

    pub fn is_question(&self) -> bool {
        matches!(self.kind, Kind::AtEnd | Kind::At)
    }

    pub fn clamped(&self, measure: i64) -> i64 {
        measure.min(self.hi).max(self.lo)
    }

    /// The nearest length that its text may have.
    pub fn length_near(&self, length: i64) -> usize {
        self.clamped(length.min(LONGEST_TEXT)) as usize
    }

    /// Its value with another measure, as near as its range allows.
    pub fn measuring(&self, measure: i64) -> Value {
        match &self.pattern {
            Some(pattern) => resized(pattern, self.value.text(), self.length_near(measure)).into(),
            None => self.clamped(measure).into(),
        }
    }
}

/// The text cut or continued to a length.
pub fn resized(pattern: &Pattern, text: &[u8], length: usize) -> Vec<u8> {
    if text.is_empty() {
        return pattern.plainest(length);
    }
    let mut longer: Vec<u8> = text.iter().copied().cycle().take(length + 1).collect();
    longer.truncate(wide::whole_characters(&longer, 0..length).end);
    longer
}

pub struct Failure {
    /// The place of the check.
    pub check: u64,
    /// How many reads came before it.
    pub at: usize,
    pub operands: [[i64; 2]; 4],
}

#[derive(Default)]
pub struct Trace {
    pub reads: Vec<Read>,
    pub text: Vec<u8>,
    pub rows: u32,
    /// One for each number, and one for each character of a text.
    pub size: usize,
    /// The first of each check after each read.
    pub failures: Vec<Failure>,
    /// How often each check failed.
    pub counts: Vec<(u64, usize)>,
    /// The first failure's line in the validator, and its message.
    pub complaint: Option<(usize, String)>,
    pub ending: Ending,
    /// Whether it was stopped for its size.
    pub is_oversize: bool,
    pub heap: usize,
    /// Patterns that the validator matched a site's whole text with, in vain.
    pub misses: Vec<(Site, Rc<Pattern>)>,
}

impl Trace {
    pub fn push(&mut self, read: Read) {
        self.size += match &read.value {
            Value::Text(text) => text.len().max(1),
            _ => usize::from(read.is_number()),
        };
        self.reads.push(read);
    }

    pub fn fail(
        &mut self,
        check: u64,
        line: i32,
        operands: [[i64; 2]; 4],
        message: impl FnOnce() -> String,
    ) {
        self.complaint
            .get_or_insert_with(|| (line.max(1) as usize, message()));
        match self.counts.iter_mut().find(|(known, _)| *known == check) {
            Some((_, count)) => *count += 1,
            None => self.counts.push((check, 1)),
        }
        let at = self.reads.len();
        let latest = self.failures.iter().rev();
        let mut here = latest.take_while(|failure| failure.at == at);
        if !here.any(|failure| failure.check == check) {
            self.failures.push(Failure {
                check,
                at,
                operands,
            });
        }
    }

    pub fn fail_call(&mut self, call: &Call, message: impl FnOnce() -> String) {
        self.fail(call.place, call.line, call.operands, message);
    }

    pub fn note_miss(&mut self, text: &[u8], pattern: Rc<Pattern>) {
        let mut latest = self.reads.iter().rev().take(MOST_MISSES);
        let read = latest.find(|read| read.pattern.is_some() && read.value.text() == text);
        if let Some(miss) = read.map(|read| (read.site, pattern))
            && self.misses.len() < MOST_MISSES
            && !self.misses.contains(&miss)
        {
            self.misses.push(miss);
        }
    }

    pub fn is_legal(&self) -> bool {
        self.failures.is_empty() && self.ending == Ending::Accepted
    }

    pub fn count(&self, check: u64) -> usize {
        let entry = self.counts.iter().find(|(known, _)| *known == check);
        entry.map_or(0, |&(_, count)| count)
    }

    pub fn of_site(&self, site: Site) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.reads.len()).filter(move |&at| self.reads[at].site == site)
    }
}
