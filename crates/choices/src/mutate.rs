//! Random edits of a record. Its producer mends what depends on them, so every mutant is legal.

use std::sync::Arc;

use itertools::Itertools;

use crate::{Domain, Draw, Edit, Int, Record, Shape, SpanEnd, Value};

/// A count is not raised so far that its case would have more choices than this.
const MOST_GROWN: usize = 60_000;

/// Values that the programs or the samples name.
#[derive(Default)]
pub struct Dictionary {
    pub numbers: Vec<Int>,
    pub words: Vec<Arc<[u8]>>,
}

pub struct Mutator<'a, 'd> {
    pub record: &'a Record,
    pub dictionary: &'a Dictionary,
    pub draw: &'a mut Draw<'d>,
}

/// The word twice, as close together as it can stand: `abab` gives `ababab`.
fn overlapping(word: &[u8]) -> Vec<u8> {
    let period = (1..word.len()).find(|&shift| word.starts_with(&word[shift..]));
    [&word[..period.unwrap_or(word.len())], word].concat()
}

impl Mutator<'_, '_> {
    /// A few changes at once. `None` if the draws made none.
    pub fn edit(&mut self) -> Option<Edit> {
        let mut edit = Edit::default();
        for _ in 0..self.draw.pick(&[1, 1, 1, 2, 2, 4]) {
            let choice = self.any_choice()?;
            match (self.draw.int(0, 9), &self.record.choices[choice].value) {
                (0..=1, _) => self.rearrange(choice, &mut edit),
                (_, Value::Int(_)) if self.record.is_count(choice) => {
                    self.recount(choice, &mut edit)
                }
                (2..=3, _) => self.reshape(choice, &mut edit),
                _ => self.new_value(choice).map(|value| edit.set(choice, value)),
            };
        }
        (!edit.values.is_empty() || !edit.arranged.is_empty()).then_some(edit)
    }

    /// Puts one of two compared values where the other stands, in one place or in all.
    pub fn substitute(&mut self, old: &Value, new: &Value) -> Option<Edit> {
        let (choices, mut edit) = (self.record.choices.iter(), Edit::default());
        let mut places = choices.positions(|own| own.value == *old).collect_vec();
        if self.draw.chance(70) {
            places = vec![*self.draw.choose(&places)?];
        }
        for at in places {
            match new {
                Value::Int(new) => self.set_count(at, new, &mut edit)?,
                _ => edit.set(at, new.clone()),
            }
        }
        (!edit.values.is_empty()).then_some(edit)
    }

    /// Adds an amount to a choice, and what that has no room for to the others of its column.
    pub fn shift(&mut self, choice: usize, amount: &Int) -> Option<Edit> {
        let (mut edit, mut left) = (Edit::default(), amount.clone());
        let mut others = self.column(choice).unwrap_or_default();
        others.retain(|&at| at != choice && !self.record.is_count(at));
        for at in std::iter::once(choice).chain(others) {
            let old = self.record.int(at)?;
            self.set_count(at, &(old + &left), &mut edit)?;
            left = &left - &(edit.value(self.record, at).as_int()? - old);
            if left.is_zero() {
                break;
            }
        }
        Some(edit)
    }

    fn index(&mut self, count: usize) -> Option<usize> {
        Some(self.draw.int(0, count.checked_sub(1)?))
    }

    /// The header of a long case gets its share.
    pub fn any_choice(&mut self) -> Option<usize> {
        let among = if self.draw.chance(20) { 4 } else { usize::MAX };
        self.index(self.record.choices.len().min(among))
    }

    fn new_value(&mut self, choice: usize) -> Option<Value> {
        let old = self.record.value(choice);
        Some(match (old, &self.record.choices[choice].domain) {
            (Value::Int(old), Domain::Int(lo, hi)) => {
                self.integer(old, lo, hi)?.within(lo, hi).into()
            }
            (
                _,
                Domain::Text {
                    strings,
                    has_set_length,
                },
            ) => {
                let mut text = self.string(old.text(), strings.alphabet())?;
                if *has_set_length {
                    text.extend(old.text());
                    text.truncate(old.text().len());
                }
                text.into()
            }
            (Value::Decimal(digits, unit), _) => Value::Decimal(
                digits + self.draw.pick(&[1, -1, 5, -5]),
                unit + self.draw.pick(&[0, 0, 1, -1]),
            ),
            _ => return None,
        })
    }

    fn integer(&mut self, old: &Int, lo: &Int, hi: &Int) -> Option<Int> {
        let next_to = self.draw.pick(&[0, 0, 0, 1, -1]);
        Some(match self.draw.int(0, 11) {
            0 | 1 => old + self.draw.pick(&[1, -1, 1, -1, 2, -2, 3, -3]),
            2 => lo + self.draw.pick(&[0, 0, 1]),
            3 => hi - self.draw.pick(&[0, 0, 1]),
            4 => self.draw.uniform(lo, hi),
            5 => self.draw.logarithmic(&Int::ZERO.within(lo, hi), hi),
            6 => old.scaled(self.draw.pick(&[1, 4, 20]), 2),
            7 => old * self.draw.pick(&[0, -1]),
            8 | 9 => self.record.int(self.index(self.record.choices.len())?)? + next_to,
            _ => self.draw.choose(&self.dictionary.numbers)? + next_to,
        })
    }

    fn string(&mut self, old: &[u8], alphabet: &[u8]) -> Option<Vec<u8>> {
        let start = self.draw.int(0, old.len());
        let length = self.draw.pick(&[0, 1, 1, 1, 2, old.len() / 2, old.len()]);
        let end = (start + length).min(old.len());
        let other = self.record.text(self.index(self.record.choices.len())?);
        let kind = self.draw.int(0, 9);
        let mut text = match kind {
            0 | 1 => vec![*self.draw.choose(alphabet)?; (end - start).max(1)],
            2 => vec![*self.draw.choose(old)?; (end - start).max(1)],
            3 => Vec::new(),
            4 => old[start..end].repeat(self.draw.int(2, 4)),
            5 => old[start..end].iter().rev().copied().collect(),
            6 => other[..other.len().saturating_sub(self.draw.pick(&[0, 0, 1]))].to_vec(),
            7 | 8 => self.draw.choose(&self.dictionary.words)?.to_vec(),
            _ => overlapping(self.draw.choose(&self.dictionary.words)?),
        };
        // A word from elsewhere may also replace the whole string.
        if kind < 6 || self.draw.chance(50) {
            text = [&old[..start], &text, &old[end..]].concat();
        }
        let is_spelt = text.iter().all(|byte| alphabet.contains(byte));
        is_spelt.then_some(text)
    }

    /// The choices of the same site in the same span.
    fn column(&self, choice: usize) -> Option<Vec<usize>> {
        let span = &self.record.spans[self.record.homes[choice]?.0];
        let is_alike = |&other: &usize| self.record.site(other) == self.record.site(choice);
        Some(span.all_choices().filter(is_alike).collect())
    }

    /// Gives a site a shape, or makes a stretch of a column sorted, constant or two-valued.
    fn reshape(&mut self, choice: usize, edit: &mut Edit) -> Option<()> {
        let (record, mut column) = (self.record, self.column(choice)?);
        if self.draw.chance(45) {
            let (site, shape) = (record.site(choice), Shape::drawn(self.draw));
            shape.impose(site, (record, self.dictionary), self.draw, edit);
            return Some(());
        }
        if self.draw.chance(30) {
            let start = self.index(column.len())?;
            column = column[start..self.draw.int(start + 1, column.len())].to_vec();
        }
        let mut values = Vec::from_iter(column.iter().map(|&at| record.value(at).clone()));
        let own = record.value(choice);
        let new = self.new_value(choice).unwrap_or(own.clone());
        let (kind, step) = (self.draw.int(0, 7), self.draw.pick(&[1, -1, 2]));
        match kind {
            0 => values.sort(),
            1 => values.sort_by(|a, b| b.cmp(a)),
            2 => self.draw.shuffle(&mut values),
            _ => {}
        }
        for (nth, (at, old)) in (0..).zip(column.into_iter().zip(values)) {
            let value = match kind {
                3 => new.clone(),
                4 => [own, &new][nth as usize % 2].clone(),
                5 if old == *own => new.clone(),
                6 => (own.as_int()? + nth * step).into(),
                7 => self.new_value(at).unwrap_or(old),
                _ => old,
            };
            edit.set(at, value);
        }
        Some(())
    }

    /// Copies, moves or reverses iterations of the span that holds a choice.
    fn rearrange(&mut self, choice: usize, edit: &mut Edit) -> Option<()> {
        let (index, own) = self.record.homes[choice]?;
        let span = &self.record.spans[index];
        let mut order: Vec<usize> = (0..span.iterations()).collect();
        let other = self.index(order.len())?;
        let between = own.min(other)..=own.max(other);
        match self.draw.int(0, 4) {
            0 | 1 if span.end == SpanEnd::Open => drop(order.splice(own..own, between)),
            0 | 1 if span.origins.len() == 1 => return self.recount(span.origins[0], edit),
            2 => order.swap(own, other),
            3 => order[between].reverse(),
            _ => order[other] = own,
        }
        edit.arranged.insert(index, order);
        Some(())
    }

    fn recount(&mut self, choice: usize, edit: &mut Edit) -> Option<()> {
        let old = self.record.int(choice)?;
        let named = self.draw.choose(&self.dictionary.numbers);
        let named = named.map(|named| named + self.draw.pick(&[0, 1]));
        let wanted = match self.draw.int(0, 7) {
            0..=2 => old + 1,
            3 => old - 1,
            4 | 5 => old.scaled(self.draw.pick(&[3, 4, 4]), 2),
            6 => old.halved(1),
            _ => named.filter(|named| *named < Int::Small(3000))?,
        };
        self.set_count(choice, &wanted, edit)
    }

    /// Sets any integer. If it is a count, what it governs repeats or is cut to match.
    pub fn set_count(&mut self, choice: usize, wanted: &Int, edit: &mut Edit) -> Option<()> {
        let (lo, hi) = self.record.range(choice)?;
        let new = wanted.within(lo, hi);
        let (old, length) = (self.record.int(choice)?.to_length(), new.to_length());
        edit.set(choice, new);
        if !self.record.is_count(choice) {
            return Some(());
        }
        if length.saturating_mul(self.record.choices.len()) > MOST_GROWN * old.max(1) {
            edit.values.remove(&choice);
            return None;
        }
        let resized = |count: usize| {
            if count.abs_diff(old) <= 2 {
                (count + length).saturating_sub(old)
            } else {
                count * length / old.max(1)
            }
        };
        let start = self.draw.int(0, old);
        // What is new goes in at one place, and repeats what comes before it there.
        let sources = |count: usize| {
            let new = if count == 0 { 0 } else { resized(count) };
            (0..new).map(move |at| match at.checked_sub(start.min(count)) {
                Some(beyond) if new > count && beyond < new - count => at % count,
                Some(_) if new > count => at - (new - count),
                _ => at,
            })
        };
        let dependents = &self.record.dependents[&choice];
        for &span in &dependents.spans {
            let order = sources(self.record.spans[span].iterations());
            edit.arranged.insert(span, order.collect());
        }
        for &string in &dependents.strings {
            let text = self.record.text(string);
            edit.set(string, sources(text.len()).map(|at| text[at]).collect_vec());
        }
        Some(())
    }
}
