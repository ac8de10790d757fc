//! The record of a case: its choices, the spans of its loops, and which choice governs what.
//!
//! Choices and spans are named by their index in the record. A site is the place in the producer
//! that asked for a choice or ran a loop; sites rise in the order of the producer's source.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Int;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Value {
    Int(Int),
    /// Digits, and the power of ten of the last one.
    Decimal(Int, i64),
    Text(Arc<[u8]>),
}

impl Value {
    pub fn as_int(&self) -> Option<&Int> {
        match self {
            Value::Int(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&[u8]> {
        match self {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Empty unless it is a string.
    pub fn text(&self) -> &[u8] {
        self.as_text().unwrap_or_default()
    }

    /// An integer itself, as far as it fits, or a string's length.
    #[inline]
    pub fn measure(&self) -> i64 {
        self.as_int().map_or(self.text().len() as i64, Int::to_i64)
    }
}

impl From<i64> for Value {
    fn from(value: i64) -> Value {
        Value::Int(Int::Small(value))
    }
}

impl From<Vec<u8>> for Value {
    fn from(text: Vec<u8>) -> Value {
        Value::Text(text.into())
    }
}

impl From<Int> for Value {
    fn from(value: Int) -> Value {
        Value::Int(value)
    }
}

impl From<&[u8]> for Value {
    fn from(text: &[u8]) -> Value {
        Value::Text(text.into())
    }
}

/// The strings that a site allows.
pub trait Strings {
    /// The characters that they are written with, ascending.
    fn alphabet(&self) -> &[u8];

    fn shortest(&self) -> usize;

    /// The plainest one of about this length.
    fn plainest(&self, length: usize) -> Vec<u8>;
}

/// What a value was chosen from.
pub enum Domain {
    Int(Int, Int),
    Decimal,
    Text {
        strings: Arc<dyn Strings>,
        /// Whether earlier choices leave just one length.
        has_set_length: bool,
    },
}

pub struct Choice {
    pub site: usize,
    pub value: Value,
    pub domain: Domain,
    /// Where it stands in the text.
    pub bytes: Range<usize>,
    /// The variable that the producer keeps it in, which several sites may share.
    pub variable: Option<usize>,
}

/// What ends a loop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SpanEnd {
    /// Choices that came before it.
    Counted,
    /// The end of a line or of the input.
    Open,
    /// A value that is read inside it.
    Sentinel,
}

/// One execution of a loop.
pub struct Span {
    pub site: usize,
    pub end: SpanEnd,
    /// The choices that its count derives from.
    pub origins: Vec<usize>,
    /// The first event and choice of each iteration, and those that follow the last.
    bounds: Vec<(usize, usize)>,
}

impl Span {
    pub fn iterations(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn choices(&self, iterations: Range<usize>) -> Range<usize> {
        self.bounds[iterations.start].1..self.bounds[iterations.end].1
    }

    pub fn events(&self, iterations: Range<usize>) -> Range<usize> {
        self.bounds[iterations.start].0..self.bounds[iterations.end].0
    }

    pub(crate) fn all_choices(&self) -> Range<usize> {
        self.choices(0..self.iterations())
    }
}

/// In the order of reading. The events of a span's iterations follow the span's own.
#[derive(Clone, Copy)]
pub enum Event {
    Choice(usize),
    Span(usize),
    /// The site of a branch that looks at the input, and whether it was taken.
    Branch(usize, bool),
}

/// What depends on one choice.
#[derive(Default)]
pub(crate) struct Dependents {
    pub spans: Vec<usize>,
    /// Strings whose length it bounds.
    pub strings: Vec<usize>,
    /// Integers whose upper limit it sets, such as vertices or indices.
    pub labels: Vec<usize>,
}

#[derive(Default)]
pub struct Record {
    pub choices: Vec<Choice>,
    pub spans: Vec<Span>,
    pub events: Vec<Event>,
    /// For each choice, the span and the iteration that hold it.
    pub(crate) homes: Vec<Option<(usize, usize)>>,
    /// Only the choices that have any.
    pub(crate) dependents: BTreeMap<usize, Dependents>,
    pub(crate) simplest_number: i64,
    /// The spans that are still being recorded, outermost first.
    open: Vec<usize>,
}

/// Recording.
impl Record {
    /// Returns the choice's index.
    pub fn push(&mut self, choice: Choice) -> usize {
        let index = self.choices.len();
        let home = |&span: &usize| (span, self.spans[span].iterations());
        self.homes.push(self.open.last().map(home));
        self.events.push(Event::Choice(index));
        self.choices.push(choice);
        index
    }

    /// `governor` sets the upper limit of an integer, or bounds the length of a string.
    pub fn govern(&mut self, governor: usize, choice: usize) {
        let dependents = self.dependents.entry(governor).or_default();
        match self.choices[choice].value {
            Value::Text(_) => dependents.strings.push(choice),
            _ => dependents.labels.push(choice),
        }
    }

    pub fn open_span(&mut self, site: usize, end: SpanEnd, origins: Vec<usize>) {
        self.open.push(self.spans.len());
        self.events.push(Event::Span(self.spans.len()));
        self.spans.push(Span {
            site,
            end,
            origins,
            bounds: Vec::new(),
        });
    }

    pub fn start_iteration(&mut self) {
        let bound = (self.events.len(), self.choices.len());
        if let Some(&span) = self.open.last() {
            self.spans[span].bounds.push(bound);
        }
    }

    pub fn close_span(&mut self) {
        self.start_iteration();
        let Some(index) = self.open.pop() else { return };
        let span = &self.spans[index];
        // A loop that only computes leaves nothing to edit.
        if span.bounds[0].0 == self.events.len() && span.end == SpanEnd::Counted {
            self.spans.pop();
            self.events.pop();
            return;
        }
        for &origin in &span.origins {
            self.dependents.entry(origin).or_default().spans.push(index);
        }
    }
}

/// Questions that the edits ask.
impl Record {
    pub fn value(&self, choice: usize) -> &Value {
        &self.choices[choice].value
    }

    pub(crate) fn site(&self, choice: usize) -> usize {
        self.choices[choice].site
    }

    pub(crate) fn int(&self, choice: usize) -> Option<&Int> {
        self.choices[choice].value.as_int()
    }

    /// Empty unless the choice is a string.
    pub(crate) fn text(&self, choice: usize) -> &[u8] {
        self.value(choice).text()
    }

    pub(crate) fn range(&self, choice: usize) -> Option<(&Int, &Int)> {
        match &self.choices.get(choice)?.domain {
            Domain::Int(low, high) => Some((low, high)),
            _ => None,
        }
    }

    pub(crate) fn strings(&self, choice: usize) -> Option<&dyn Strings> {
        match &self.choices[choice].domain {
            Domain::Text { strings, .. } => Some(&**strings),
            _ => None,
        }
    }

    /// The allowed integer that is nearest to the simplest number.
    pub(crate) fn simplest(&self, choice: usize) -> Int {
        let nearest = |(low, high)| Int::Small(self.simplest_number).within(low, high);
        self.range(choice).map_or(Int::ZERO, nearest)
    }

    pub fn governs(&self, governor: usize, string: usize) -> bool {
        let dependents = self.dependents.get(&governor);
        dependents.is_some_and(|of| of.strings.binary_search(&string).is_ok())
    }

    /// High for a case with much of every kind of value. In a file of tests, only the longest counts.
    pub fn fullness(&self) -> f64 {
        let tests = self.spans.first().filter(|span| {
            let mut own = span.all_choices();
            own.start == 1 && own.any(|at| self.is_count(at))
        });
        let longest = tests.and_then(|span| {
            let tests = (0..span.iterations()).map(|nth| span.choices(nth..nth + 1));
            tests.max_by_key(Range::len)
        });
        let own = longest.unwrap_or(0..self.choices.len());
        // For each site: how many values it reads, and its longest string or row.
        let mut amounts = BTreeMap::<_, [usize; 2]>::new();
        for (choice, home) in self.choices[own.clone()].iter().zip(&self.homes[own]) {
            let row = home.map_or(1, |(_, iteration)| iteration + 1);
            let [count, longest] = amounts.entry(choice.site).or_default();
            *count += 1;
            *longest = choice
                .value
                .as_text()
                .map_or(row, <[u8]>::len)
                .max(*longest);
        }
        let weight = |&amount: &usize| (amount as f64).ln_1p().sqrt();
        amounts.values().flatten().map(weight).sum()
    }

    /// Whether a choice is an integer that decides how much else there is.
    pub(crate) fn is_count(&self, choice: usize) -> bool {
        let dependents = self.dependents.get(&choice);
        dependents.is_some_and(|of| !of.spans.is_empty() || !of.strings.is_empty())
    }
}
