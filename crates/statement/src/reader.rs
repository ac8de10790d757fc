//! Reads the samples by a layout, and keeps what each field held.

use std::ops::Range;

use itertools::Itertools;

use crate::expr::{Comparison, Expr, Id};
use crate::layout::{Count, Item, Layout, ReadAs};
use crate::sample::{Line, Sample, Word};

/// Iterations that read nothing, which loops within loops multiply.
const MOST_IDLE_ROUNDS: usize = 100_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Position {
    pub sample: usize,
    pub line: usize,
    pub column: usize,
}

impl Position {
    fn moved_to(mut self, line: usize, column: usize) -> Position {
        (self.line, self.column) = (line, column);
        self
    }
}

/// One value of a field, or one iteration of a loop. `time` orders them over all samples.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub time: usize,
    pub word: Word<'a>,
}

/// One execution of an item.
#[derive(Clone)]
pub struct Run<'a> {
    pub time: Range<usize>,
    /// The rest of the line at its start, which is what a `Rest` reads.
    pub words: &'a [Word<'a>],
    /// The line ends between its last word and the next. `None` if it read nothing, or was the last.
    pub gap: Option<usize>,
    pub is_last: bool,
}

#[derive(Clone)]
pub struct Reading<'a> {
    pub values: Vec<Vec<Value<'a>>>,
    pub runs: Vec<Vec<Run<'a>>>,
    /// The fields whose `Variable` is a length.
    pub words: Vec<Id>,
}

pub enum Stop {
    /// The layout leaves this item open.
    Open(Id),
    Misfit(&'static str),
}

pub struct Reader<'a, 'l> {
    layout: &'l Layout,
    pub samples: &'a [Sample<'a>],
    /// Otherwise the layout has no line ends yet, and a field may be on any later line.
    knows_lines: bool,
    pub at: Position,
    pub time: usize,
    idle_rounds: usize,
    pub reading: Reading<'a>,
}

type Read = Result<(), Stop>;

impl<'a, 'l> Reader<'a, 'l> {
    pub fn new(layout: &'l Layout, samples: &'a [Sample<'a>], knows_lines: bool) -> Self {
        let count = layout.fields.len();
        let reading = Reading {
            values: vec![Vec::new(); count],
            runs: vec![Vec::new(); count],
            words: Vec::new(),
        };
        Reader {
            layout,
            samples,
            knows_lines,
            at: Position::default(),
            time: 0,
            idle_rounds: 0,
            reading,
        }
    }

    pub fn read(&mut self) -> Read {
        for sample in 0..self.samples.len() {
            (self.at.sample, self.at.line, self.at.column) = (sample, 0, 0);
            self.items(&self.layout.items)?;
            if let Some(more) = self.next_word() {
                self.at = more;
                return Err(Stop::Misfit("the input goes on"));
            }
        }
        Ok(())
    }

    pub fn rest_of_line(&self) -> &'a [Word<'a>] {
        self.words_at(self.at)
    }

    fn lines(&self) -> &'a [Line<'a>] {
        &self.samples[self.at.sample].lines
    }

    fn words_at(&self, at: Position) -> &'a [Word<'a>] {
        let line = self.lines().get(at.line);
        line.map_or(&[], |line| &line.words[at.column..])
    }

    pub fn lines_left(&self) -> usize {
        self.lines().len().saturating_sub(self.at.line)
    }

    fn next_word(&self) -> Option<Position> {
        if !self.rest_of_line().is_empty() {
            return Some(self.at);
        }
        let line = self.lines().get(self.at.line)?.next_filled?;
        Some(self.at.moved_to(line, 0))
    }

    /// Where a field would be read.
    fn start_of_field(&self) -> Position {
        let later = self.next_word().filter(|_| !self.knows_lines);
        later.unwrap_or(self.at)
    }

    fn items(&mut self, items: &[Item]) -> Read {
        for item in items {
            let (time, start) = (self.time, self.at);
            self.item(item)?;
            if let Some(id) = item.id()
                && (!self.knows_lines || item.field().is_none())
            {
                let next = self.next_word();
                let has_read = self.at != start || matches!(item, Item::Rest(_));
                let gap = next.map(|next| next.line - self.at.line);
                let words = self.words_at(start);
                self.reading.runs[id].push(Run {
                    time: time..self.time,
                    words,
                    gap: gap.filter(|_| has_read),
                    is_last: next.is_none(),
                });
            }
        }
        Ok(())
    }

    fn note(&mut self, id: Id, word: Word<'a>) {
        let time = self.time;
        self.reading.values[id].push(Value { time, word });
        self.time += 1;
    }

    fn item(&mut self, item: &Item) -> Read {
        match item {
            Item::Field(id) => self.field(*id)?,
            Item::LineEnd if !self.rest_of_line().is_empty() => {
                return Err(Stop::Misfit("the line goes on"));
            }
            // An editor may have dropped one empty line at the end.
            Item::LineEnd if self.at.line > self.lines().len() => {
                return Err(Stop::Misfit("the input ends"));
            }
            Item::LineEnd => self.at = self.at.moved_to(self.at.line + 1, 0),
            Item::Loop(id, count, body) => self.repeat(*id, count, body)?,
            Item::Commands(on, arms) => {
                let word = self.reading.texts(*on).next_back().unwrap_or_default();
                let arm = arms.iter().find(|arm| arm.word == word);
                self.items(&arm.ok_or(Stop::Misfit("the command is unknown"))?.items)?;
            }
            Item::Rest(_) => {
                self.at.column += self.rest_of_line().len();
                self.time += 1;
            }
            Item::Either(id, _) | Item::Hole(id) => return Err(Stop::Open(*id)),
        }
        Ok(())
    }

    fn field(&mut self, id: Id) -> Read {
        self.at = self.start_of_field();
        let (field, words) = (&self.layout.fields[id], self.rest_of_line());
        let mut word = match words.first() {
            Some(&word) => word,
            None if self.next_word().is_none() => return Err(Stop::Misfit("the input ends")),
            None => return Err(Stop::Misfit("the line ends")),
        };
        let mut taken = 1;
        if field.read_as == ReadAs::Text {
            let line = self.lines()[self.at.line].text;
            let before = word.text.as_ptr() as usize - line.as_ptr() as usize;
            let start = if self.at.column == 0 { 0 } else { before };
            (word, taken) = (Word::new(&line[start..]), words.len());
        }
        if let Some(length) = &field.length
            && self.reading.value(length, self.time) != Some(word.text.len() as f64)
        {
            return Err(Stop::Misfit("the word has another length"));
        }
        self.at.column += taken;
        self.note(id, word);
        Ok(())
    }

    fn repeat(&mut self, id: Id, count: &Count, body: &[Item]) -> Read {
        let times = match count {
            Count::Unknown => return Err(Stop::Open(id)),
            Count::Of(count) => match self.reading.value(count, self.time) {
                Some(times @ 0.0..) if times.fract() == 0.0 => Some(times as usize),
                _ => return Err(Stop::Misfit("a count is not a whole number")),
            },
            _ => None,
        };
        let mut idle = 0;
        for index in 0..times.unwrap_or(usize::MAX) {
            let start = self.at;
            match count {
                Count::ToEnd if self.next_word().is_none() => break,
                Count::ToLineEnd if self.rest_of_line().is_empty() => break,
                Count::Until(words) if self.takes_sentinel(words, body) => break,
                _ => {}
            }
            let number = Some(index as f64);
            self.note(id, Word { text: "", number });
            self.items(body)?;
            idle += usize::from(self.at == start);
            self.idle_rounds += usize::from(self.at == start);
            if idle > if times.is_some() { 100 } else { 0 } || self.idle_rounds > MOST_IDLE_ROUNDS {
                return Err(Stop::Misfit("a loop reads nothing"));
            }
        }
        Ok(())
    }

    fn takes_sentinel(&mut self, sentinel: &[String], body: &[Item]) -> bool {
        let at = self.start_of_field();
        let is_there = self.words_at(at).iter().map(|word| word.text).eq(sentinel);
        let ends_line = |last: &Item| last.ends_line() || matches!(last, Item::Hole(_));
        if is_there {
            self.at = match self.knows_lines && body.last().is_some_and(ends_line) {
                true => at.moved_to(at.line + 1, 0),
                false => at.moved_to(at.line, at.column + sentinel.len()),
            };
        }
        is_there
    }
}

impl<'a> Reading<'a> {
    pub fn of(layout: &Layout, samples: &'a [Sample<'a>]) -> Option<Reading<'a>> {
        let mut reader = Reader::new(layout, samples, true);
        reader.read().ok().map(|()| reader.reading)
    }

    pub fn latest(&self, id: Id, time: usize) -> Option<Word<'a>> {
        let values = self.values.get(id)?;
        let count = values.partition_point(|value| value.time <= time);
        Some(values[..count].last()?.word)
    }

    pub fn is_word(&self, id: Id) -> bool {
        self.words.contains(&id)
    }

    fn measure(&self, id: Id, word: Word) -> Option<f64> {
        let length = self.is_word(id).then_some(word.text.len() as f64);
        length.or(word.number)
    }

    pub fn value(&self, expr: &Expr, time: usize) -> Option<f64> {
        expr.value(&|id| self.measure(id, self.latest(id, time)?))
    }

    /// Whether it holds each time that this field is read.
    pub fn holds(&self, comparison: &Comparison, at: Id) -> bool {
        self.values[at].iter().all(|&Value { time, .. }| {
            let left = self.value(&comparison.left, time);
            let sides = left.zip(self.value(&comparison.right, time));
            sides.is_some_and(|(left, right)| comparison.relation.holds(left, right))
        })
    }

    pub fn read(&self, id: Id) -> impl DoubleEndedIterator<Item = Word<'a>> {
        self.values[id].iter().map(|value| value.word)
    }

    pub fn texts(&self, id: Id) -> impl DoubleEndedIterator<Item = &'a str> {
        self.read(id).map(|word| word.text)
    }

    pub fn has_only(&self, id: Id, wanted: impl Fn(u8) -> bool) -> bool {
        self.texts(id).flat_map(str::bytes).all(wanted)
    }

    pub fn is_numeric(&self, id: Id) -> bool {
        self.read(id).all(|word| word.number.is_some())
    }

    pub fn is_integral(&self, id: Id) -> bool {
        !self.is_word(id) && self.read(id).all(|word| word.is_integer())
    }

    pub fn total(&self, id: Id, values: &[Value]) -> f64 {
        values
            .iter()
            .filter_map(|value| self.measure(id, value.word))
            .sum()
    }

    /// The fewest and the most decimal places of its values.
    pub fn decimals(&self, id: Id) -> Option<[usize; 2]> {
        let places = |text: &str| text.split('.').nth(1).map_or(0, str::len);
        self.texts(id)
            .map(places)
            .minmax()
            .into_option()
            .map(Into::into)
    }

    pub fn during(&self, id: Id, time: &Range<usize>) -> &[Value<'a>] {
        let values = &self.values[id];
        let from = |time| values.partition_point(|value| value.time < time);
        &values[from(time.start)..from(time.end)]
    }

    /// How often the loop's body ran, each time that the loop did.
    pub fn iterations(&self, id: Id) -> impl Iterator<Item = usize> {
        self.groups(id, id).map(<[_]>::len)
    }

    /// The field's values, for each run of a loop around it.
    pub fn groups(&self, field: Id, outer: Id) -> impl Iterator<Item = &[Value<'a>]> {
        let runs = self.runs[outer].iter();
        runs.map(move |run| self.during(field, &run.time))
    }

    /// The least and the greatest value or length.
    pub fn range(&self, id: Id) -> (f64, f64) {
        let measures = self.read(id).filter_map(|word| self.measure(id, word));
        let none = (f64::INFINITY, f64::NEG_INFINITY);
        measures.minmax().into_option().unwrap_or(none)
    }
}
