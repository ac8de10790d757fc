//! Reads the samples by a layout, and keeps what each field held.

use std::ops::Range;

use crate::expr::{Comparison, Expr, Id};
use crate::layout::{Count, Item, Layout, ReadAs};
use crate::sample::{Sample, Word};

/// Iterations that read nothing, which loops within loops multiply.
const MOST_IDLE_ROUNDS: usize = 100_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Position {
    pub sample: usize,
    pub line: usize,
    pub column: usize,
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
    /// The words of a `Rest`.
    pub words: &'a [Word<'a>],
    /// The line ends between its last word and the next. `None` if it read nothing, or was the last.
    pub gap: Option<usize>,
    pub is_last: bool,
}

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
    samples: &'a [Sample<'a>],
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
            self.at = Position {
                sample,
                ..Position::default()
            };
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

    fn words_at(&self, at: Position) -> &'a [Word<'a>] {
        self.samples[at.sample]
            .lines
            .get(at.line)
            .map_or(&[], |line| &line.words[at.column..])
    }

    pub fn lines_left(&self) -> usize {
        self.samples[self.at.sample]
            .lines
            .len()
            .saturating_sub(self.at.line)
    }

    fn next_word(&self) -> Option<Position> {
        if !self.rest_of_line().is_empty() {
            return Some(self.at);
        }
        Some(Position {
            line: self.samples[self.at.sample]
                .lines
                .get(self.at.line)?
                .next_filled?,
            column: 0,
            ..self.at
        })
    }

    fn skip_to_word(&mut self) {
        if !self.knows_lines {
            self.at = self.next_word().unwrap_or(self.at);
        }
    }

    fn items(&mut self, items: &[Item]) -> Read {
        for item in items {
            let (time, start) = (self.time, self.at);
            let words = self.item(item)?;
            if let Some(id) = item
                .id()
                .filter(|_| !self.knows_lines || !matches!(item, Item::Field(_)))
            {
                let next = self.next_word();
                let has_read = self.at != start || matches!(item, Item::Rest(_));
                let gap = next
                    .filter(|_| has_read)
                    .map(|next| next.line - self.at.line);
                self.reading.runs[id].push(Run {
                    time: time..self.time,
                    words,
                    gap,
                    is_last: next.is_none(),
                });
            }
        }
        Ok(())
    }

    fn note(&mut self, id: Id, word: Word<'a>) {
        self.reading.values[id].push(Value {
            time: self.time,
            word,
        });
        self.time += 1;
    }

    fn item(&mut self, item: &Item) -> Result<&'a [Word<'a>], Stop> {
        match item {
            Item::Field(id) => self.field(*id)?,
            Item::LineEnd if !self.rest_of_line().is_empty() => {
                return Err(Stop::Misfit("the line goes on"));
            }
            // An editor may have dropped one empty line at the end.
            Item::LineEnd if self.at.line > self.samples[self.at.sample].lines.len() => {
                return Err(Stop::Misfit("the input ends"));
            }
            Item::LineEnd => {
                self.at = Position {
                    line: self.at.line + 1,
                    column: 0,
                    ..self.at
                }
            }
            Item::Loop(id, count, body) => self.repeat(*id, count, body)?,
            Item::Commands(on, arms) => {
                let word = self.reading.values[*on]
                    .last()
                    .map_or("", |value| value.word.text);
                let arm = arms
                    .iter()
                    .find(|arm| arm.words.iter().any(|known| known == word));
                self.items(&arm.ok_or(Stop::Misfit("the command is unknown"))?.items)?;
            }
            Item::Rest(_) => {
                let words = self.rest_of_line();
                self.at.column += words.len();
                self.time += 1;
                return Ok(words);
            }
            Item::Either(id, _) | Item::Hole(id) => return Err(Stop::Open(*id)),
        }
        Ok(&[])
    }

    fn field(&mut self, id: Id) -> Read {
        self.skip_to_word();
        let (field, words) = (&self.layout.fields[id], self.rest_of_line());
        let missing = if self.next_word().is_none() {
            "the input ends"
        } else {
            "the line ends"
        };
        let mut word = *words.first().ok_or(Stop::Misfit(missing))?;
        let mut taken = 1;
        if field.read_as == ReadAs::Text {
            let line = self.samples[self.at.sample].lines[self.at.line].text;
            let before = word.text.as_ptr() as usize - line.as_ptr() as usize;
            (word, taken) = (
                Word::new(if self.at.column == 0 {
                    line
                } else {
                    &line[before..]
                }),
                words.len(),
            );
        }
        if field.length.as_ref().is_some_and(|length| {
            self.reading.value(length, self.time) != Some(word.text.len() as f64)
        }) {
            return Err(Stop::Misfit("the word has another length"));
        }
        self.at.column += taken;
        self.note(id, word);
        Ok(())
    }

    fn repeat(&mut self, id: Id, count: &Count, body: &[Item]) -> Read {
        let times = match count {
            Count::Unknown => return Err(Stop::Open(id)),
            Count::Of(count) => {
                let times = self
                    .reading
                    .value(count, self.time)
                    .filter(|times| *times >= 0.0 && times.fract() == 0.0);
                Some(times.ok_or(Stop::Misfit("a count is not a whole number"))? as usize)
            }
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
            self.note(
                id,
                Word {
                    text: "",
                    number: Some(index as f64),
                },
            );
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
        let at = if self.knows_lines {
            self.at
        } else {
            self.next_word().unwrap_or(self.at)
        };
        let is_there = self
            .words_at(at)
            .iter()
            .map(|word| word.text)
            .eq(sentinel.iter().map(String::as_str));
        if is_there {
            self.at = match self.knows_lines
                && body
                    .last()
                    .is_some_and(|last| last.ends_line() || matches!(last, Item::Hole(_)))
            {
                true => Position {
                    line: at.line + 1,
                    column: 0,
                    ..at
                },
                false => Position {
                    column: at.column + sentinel.len(),
                    ..at
                },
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
        Some(
            values[..values.partition_point(|value| value.time <= time)]
                .last()?
                .word,
        )
    }

    pub fn measure(&self, id: Id, word: Word) -> Option<f64> {
        if self.words.contains(&id) {
            Some(word.text.len() as f64)
        } else {
            word.number
        }
    }

    pub fn value(&self, expr: &Expr, time: usize) -> Option<f64> {
        expr.value(&|id| self.measure(id, self.latest(id, time)?))
    }

    /// Whether it holds each time that this field is read.
    pub fn holds(&self, comparison: &Comparison, at: Id) -> bool {
        self.values[at].iter().all(|&Value { time, .. }| {
            let sides = self
                .value(&comparison.left, time)
                .zip(self.value(&comparison.right, time));
            sides.is_some_and(|(left, right)| comparison.relation.holds(left, right))
        })
    }

    pub fn texts(&self, id: Id) -> impl Iterator<Item = &'a str> + Clone {
        self.values[id].iter().map(|value| value.word.text)
    }

    pub fn is_numeric(&self, id: Id) -> bool {
        self.values[id]
            .iter()
            .all(|value| value.word.number.is_some())
    }

    pub fn is_integral(&self, id: Id) -> bool {
        !self.words.contains(&id) && self.values[id].iter().all(|value| value.word.is_integer())
    }

    pub fn during(&self, id: Id, time: &Range<usize>) -> &[Value<'a>] {
        let values = &self.values[id];
        let from = |time| values.partition_point(|value| value.time < time);
        &values[from(time.start)..from(time.end)]
    }

    /// How often the loop's body ran, each time that the loop did.
    pub fn iterations(&self, id: Id) -> impl Iterator<Item = usize> {
        self.runs[id]
            .iter()
            .map(move |run| self.during(id, &run.time).len())
    }

    /// The least and the greatest value or length.
    pub fn range(&self, id: Id) -> (f64, f64) {
        let measures = self.values[id]
            .iter()
            .filter_map(|value| self.measure(id, value.word));
        measures.fold(
            (f64::INFINITY, f64::NEG_INFINITY),
            |(least, most), value| (least.min(value), most.max(value)),
        )
    }
}
