//! Random edits of a record. Its producer mends what depends on them, so every mutant is legal.

use std::sync::Arc;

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
                _ => self
                    .new_value(choice)
                    .map(|value| drop(edit.values.insert(choice, value))),
            };
        }
        (!edit.values.is_empty() || !edit.arranged.is_empty()).then_some(edit)
    }

    /// Puts one of two compared values where the other stands, in one place or in all.
    pub fn substitute(&mut self, old: &Value, new: &Value) -> Option<Edit> {
        let (choices, mut edit) = (&self.record.choices, Edit::default());
        let mut places: Vec<usize> = (0..choices.len())
            .filter(|&at| choices[at].value == *old)
            .collect();
        if self.draw.chance(70) {
            places = vec![places[self.index(places.len())?]];
        }
        for at in places {
            match new {
                Value::Int(new) => self.set_count(at, new, &mut edit)?,
                _ => drop(edit.values.insert(at, new.clone())),
            }
        }
        (!edit.values.is_empty()).then_some(edit)
    }

    /// Adds an amount to a choice, and what that has no room for to the others of its column.
    pub fn shift(&mut self, choice: usize, amount: &Int) -> Option<Edit> {
        let (mut edit, mut left) = (Edit::default(), amount.clone());
        let others = self
            .column(choice)
            .unwrap_or_default()
            .into_iter()
            .filter(|&at| at != choice && !self.record.is_count(at));
        for at in Vec::from_iter(std::iter::once(choice).chain(others)) {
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
        let count = self.record.choices.len();
        let among = if self.draw.chance(20) {
            count.min(4)
        } else {
            count
        };
        self.index(among)
    }

    fn new_value(&mut self, choice: usize) -> Option<Value> {
        match (
            &self.record.choices[choice].value,
            &self.record.choices[choice].domain,
        ) {
            (Value::Int(old), Domain::Int(lo, hi)) => {
                Some(self.integer(old, lo, hi)?.within(lo, hi).into())
            }
            (
                Value::Text(old),
                Domain::Text {
                    strings,
                    has_set_length,
                },
            ) => {
                let mut text = self.string(old, strings.alphabet())?;
                if *has_set_length {
                    text = text
                        .into_iter()
                        .chain(old.iter().copied())
                        .take(old.len())
                        .collect();
                }
                Some(text[..].into())
            }
            (Value::Decimal(digits, unit), _) => Some(Value::Decimal(
                digits + self.draw.pick(&[1, -1, 5, -5]),
                unit + self.draw.pick(&[0, 0, 1, -1]),
            )),
            _ => None,
        }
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
            7 => (if self.draw.chance(50) {
                -old
            } else {
                Int::ZERO
            })
            .within(lo, hi),
            8 | 9 => self.record.int(self.index(self.record.choices.len())?)? + next_to,
            _ => &self.dictionary.numbers[self.index(self.dictionary.numbers.len())?] + next_to,
        })
    }

    fn string(&mut self, old: &[u8], alphabet: &[u8]) -> Option<Vec<u8>> {
        let start = self.draw.int(0, old.len());
        let end =
            (start + self.draw.pick(&[0, 1, 1, 1, 2, old.len() / 2, old.len()])).min(old.len());
        let whole = self.draw.chance(50);
        let other = self.record.text(self.index(self.record.choices.len())?);
        let (middle, whole) = match self.draw.int(0, 8) {
            0 | 1 => (
                vec![alphabet[self.index(alphabet.len())?]; (end - start).max(1)],
                false,
            ),
            2 => (
                vec![old[self.index(old.len())?]; (end - start).max(1)],
                false,
            ),
            3 => (Vec::new(), false),
            4 => (old[start..end].repeat(self.draw.int(2, 4)), false),
            5 => (old[start..end].iter().rev().copied().collect(), false),
            6 => (
                other[..other.len() - self.draw.pick(&[0, 0, 1]).min(other.len())].to_vec(),
                whole,
            ),
            _ => (
                self.dictionary.words[self.index(self.dictionary.words.len())?].to_vec(),
                whole,
            ),
        };
        let text = if whole {
            middle
        } else {
            [&old[..start], &middle, &old[end..]].concat()
        };
        text.iter()
            .all(|byte| alphabet.contains(byte))
            .then_some(text)
    }

    /// The choices of the same site in the same span.
    fn column(&self, choice: usize) -> Option<Vec<usize>> {
        let (span, _) = self.record.homes[choice]?;
        let choices = self.record.spans[span].all_choices();
        Some(
            choices
                .filter(|&other| {
                    self.record.choices[other].site == self.record.choices[choice].site
                })
                .collect(),
        )
    }

    /// Gives a site a shape, or makes a stretch of a column sorted, constant or two-valued.
    fn reshape(&mut self, choice: usize, edit: &mut Edit) -> Option<()> {
        let mut column = self.column(choice)?;
        if self.draw.chance(45) {
            Shape {
                site: self.record.choices[choice].site,
                seed: self.draw.up_to(u64::MAX),
            }
            .impose(self.record, self.dictionary, edit);
            return Some(());
        }
        if self.draw.chance(30) {
            let start = self.index(column.len())?;
            column = column[start..self.draw.int(start + 1, column.len())].to_vec();
        }
        let mut values: Vec<Value> = column
            .iter()
            .map(|&at| self.record.choices[at].value.clone())
            .collect();
        let (own, new) = (
            self.record.choices[choice].value.clone(),
            self.new_value(choice),
        );
        match self.draw.int(0, 7) {
            0 => values.sort(),
            1 => values.sort_by(|a, b| b.cmp(a)),
            2 => self.draw.shuffle(&mut values),
            3 => values.fill(new.unwrap_or(own)),
            4 => values
                .iter_mut()
                .zip([own, new?].iter().cycle())
                .for_each(|(value, either)| value.clone_from(either)),
            5 => values
                .iter_mut()
                .filter(|value| **value == own)
                .for_each(|value| *value = new.clone().unwrap_or(own.clone())),
            6 => {
                let step = self.draw.pick(&[1, -1, 2]);
                (0..).zip(&mut values).try_for_each(|(nth, value)| {
                    own.as_int()
                        .map(|first| *value = (first + nth * step).into())
                })?;
            }
            _ => column
                .iter()
                .zip(&mut values)
                .for_each(|(&at, value)| *value = self.new_value(at).unwrap_or(value.clone())),
        }
        edit.values.extend(column.into_iter().zip(values));
        Some(())
    }

    /// Copies, moves or reverses iterations of the span that holds a choice.
    fn rearrange(&mut self, choice: usize, edit: &mut Edit) -> Option<()> {
        let (index, own) = self.record.homes[choice]?;
        let span = &self.record.spans[index];
        let mut order: Vec<usize> = (0..span.iterations()).collect();
        let other = self.index(order.len())?;
        match self.draw.int(0, 4) {
            0 | 1 if span.end == SpanEnd::Open => drop(order.splice(
                own..own,
                (own.min(other)..=own.max(other)).collect::<Vec<_>>(),
            )),
            0 | 1 if span.origins.len() == 1 => return self.recount(span.origins[0], edit),
            2 => order.swap(own, other),
            3 => order[own.min(other)..=own.max(other)].reverse(),
            _ => order[other] = own,
        }
        edit.arranged.insert(index, order);
        Some(())
    }

    fn recount(&mut self, choice: usize, edit: &mut Edit) -> Option<()> {
        let old = self.record.int(choice)?;
        let named = self
            .index(self.dictionary.numbers.len())
            .map(|nth| &self.dictionary.numbers[nth] + self.draw.pick(&[0, 1]));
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
        let Domain::Int(lo, hi) = &self.record.choices[choice].domain else {
            return None;
        };
        let new = wanted.within(lo, hi);
        let (old, length) = (self.record.int(choice)?.to_length(), new.to_length());
        edit.values.insert(choice, new.into());
        let Some(dependents) = self
            .record
            .dependents
            .get(&choice)
            .filter(|_| self.record.is_count(choice))
        else {
            return Some(());
        };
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
        let source = |at: usize, count: usize, new: usize| match at.checked_sub(start.min(count)) {
            Some(beyond) if new > count && beyond < new - count => at % count,
            Some(_) if new > count => at - (new - count),
            _ => at,
        };
        for &span in &dependents.spans {
            let count = self.record.spans[span].iterations();
            edit.arranged.insert(
                span,
                (0..resized(count) * usize::from(count > 0))
                    .map(|at| source(at, count, resized(count)))
                    .collect(),
            );
        }
        for &string in dependents
            .strings
            .iter()
            .filter(|&&string| !self.record.text(string).is_empty())
        {
            let text = self.record.text(string);
            let letters: Vec<u8> = (0..resized(text.len()))
                .map(|at| text[source(at, text.len(), resized(text.len()))])
                .collect();
            edit.values.insert(string, letters[..].into());
        }
        Some(())
    }
}
