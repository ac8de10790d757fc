//! What an input must be like to be legal for certain, where the statement was not understood.
//!
//! Whatever a sentence means, the samples obey it. So does any input that is like one of them in all
//! that the sentence is about.

use itertools::Itertools;

use crate::expr::{Comparison, Expr, Id, Relation};
use crate::facts::Facts;
use crate::keep::test::Test;
use crate::layout::Count;
use crate::names::Names;
use crate::reader::Value;
use crate::rules::{Ground, Needs, Rule};
use crate::words::Spelling;

/// How many of the samples' values a draft repeats for one field.
const MOST_SHOWN: usize = 40;
const MOST_CHOICES: usize = 8;

impl Facts<'_> {
    /// The rows of a grid only look like tests.
    fn is_surely_of_tests(&self, id: Id) -> bool {
        let is_said = self
            .limits
            .description
            .lines
            .first()
            .is_some_and(|line| line.counts_tests);
        self.places.depth(id) == 0
            && self.places.loops.first() == Some(&id)
            && (is_said || self.is_named_as_tests(id))
    }

    /// A value without limits of its own mostly has a meaning that implies some. So it keeps to each
    /// promise that the samples keep, however likely that is by chance.
    pub fn like_the_samples(&mut self, known: &[Rule]) -> Vec<Rule> {
        self.is_credulous = true;
        let guesses = self.guesses();
        self.is_credulous = false;
        let doubt = |guess: Rule| {
            let is_its = |field: &Id| {
                *field == guess.after
                    || self.places.loop_of(*field) == Some(guess.after)
                    || self.places.are_beside(*field, guess.after) && self.places.depth(*field) > 0
            };
            let field = self
                .places
                .fields()
                .filter(is_its)
                .find(|field| !self.ranges[field].is_stated && !self.reading.is_word(*field))?;
            let is_new = known.iter().all(|rule| rule.meaning != guess.meaning)
                && guess.needs != Needs::Letters;
            is_new.then(|| Rule {
                meaning: self.unknown_limits(field),
                ..guess.on(Ground::Doubt)
            })
        };
        guesses.into_iter().filter_map(doubt).collect()
    }

    /// A word of letters and marks, such as `[1,2]`, whose letters the statement does not list.
    pub fn may_have_a_syntax(&self, field: Id) -> bool {
        let is_mixed = |test: fn(u8) -> bool| !self.reading.has_only(field, test);
        matches!(self.spellings.get(&field), Some(Spelling::Letters { .. }))
            && !self.ranges[&field].is_fixed()
            && !self.bound.alphabets.contains_key(&field)
            && is_mixed(|byte| byte.is_ascii_alphanumeric() || byte == b' ')
            && is_mixed(|byte| !byte.is_ascii_alphanumeric())
    }

    fn unknown_limits(&self, field: Id) -> String {
        format!("the limits of {} are not known in full", self.name(field))
    }

    /// That a field with no known limit stays between the values that the samples have.
    pub fn within_samples(&self, field: Id, sizes_are_free: bool) -> Option<Rule> {
        let (range, own) = (&self.ranges[&field], || Expr::Variable(field));
        let counts = |id: &Id| self.count(*id) == Some(own());
        let counts_tests = self
            .places
            .loops
            .iter()
            .filter(|id| counts(id))
            .any(|&id| self.is_surely_of_tests(id));
        let is_size = self.reading.is_word(field) || self.places.counts.contains(&field);
        let end = |side: usize| {
            let is_free = side == 0
                && (counts_tests
                    || is_size && sizes_are_free
                    || self.reading.is_word(field) && range.shown[1].is_none());
            let shown = range.shown[side].clone().filter(|_| !is_free)?;
            Some(Test::Compare(
                Comparison::new(own(), Relation::AtMost, shown).turned_if(side == 0),
            ))
        };
        let ends = Some([0, 1].into_iter().filter_map(end).collect_vec())
            .filter(|ends| !ends.is_empty())?;
        let meaning = self.unknown_limits(field);
        Some(
            Rule {
                meaning,
                ..Rule::that(Test::all(ends), field, &self.names)
            }
            .on(Ground::Doubt),
        )
    }

    /// That these fields are as in one sample. `None` if that leaves nothing free, or cannot be written.
    pub fn as_in_a_sample(&self, fields: &[Id], sentence: &str, nth: usize) -> Option<Vec<Rule>> {
        let (places, reading) = (self.places, self.reading);
        let mut fields = fields.to_vec();
        for around in fields
            .clone()
            .into_iter()
            .flat_map(|field| &places[field].within)
        {
            match &places[*around].count {
                Some(_) if self.is_surely_of_tests(*around) => {}
                Some(Count::Of(count)) => fields.extend(
                    count
                        .variables()
                        .into_iter()
                        .filter(|id| !places.loops.contains(id)),
                ),
                _ => return None,
            }
        }
        let fields = places
            .fields()
            .filter(|field| fields.contains(field))
            .collect_vec();
        (!fields.is_empty() && fields.len() < places.fields().count()).then_some(())?;
        let rule = |after, code: Box<dyn Fn(&Names) -> String>| {
            Rule::new(sentence.into(), after, code).on(Ground::Doubt)
        };
        let is_single = |field: &Id| {
            places[*field]
                .within
                .iter()
                .all(|&id| self.is_surely_of_tests(id))
        };
        if let Some(last) = places
            .last_of(&fields)
            .filter(|_| fields.iter().all(is_single))
        {
            let row = |value: &Value| {
                Vec::from_iter(fields.iter().filter_map(|&field| {
                    Some((
                        field,
                        self.literal(field, reading.latest(field, value.time)?.text),
                    ))
                }))
            };
            let rows = reading.values[last]
                .iter()
                .map(row)
                .unique()
                .take(MOST_CHOICES)
                .collect_vec();
            return Some(vec![rule(
                last,
                Box::new(move |names| {
                    let is_row = |row: &Vec<(Id, String)>| {
                        row.iter()
                            .map(|(field, value)| format!("{} == {value}", names.variable(*field)))
                            .join(" && ")
                    };
                    format!(
                        "ASSERT({})",
                        rows.iter()
                            .map(|row| format!("({})", is_row(row)))
                            .join(" || ")
                    )
                }),
            )]);
        }
        // Each list is that of the first sample, or of the first test in it.
        let column = |&field: &Id| {
            let loops = places
                .loops_around(field)
                .into_iter()
                .filter(|&id| !self.is_surely_of_tests(id))
                .collect_vec();
            let values = match loops.first() {
                Some(&outer) => reading.groups(field, outer).next()?,
                None => reading.values[field].get(..1)?,
            };
            let values = values
                .iter()
                .map(|value| self.literal(field, value.word.text))
                .collect_vec();
            (1..=MOST_SHOWN).contains(&values.len()).then(|| rule(field, Box::new(move |names| {
                let (own, [shown, read]) = (names.variable(field), ["shown", "read"].map(|name| names.unused(&format!("{name}{nth}x{field}"))));
                if loops.is_empty() {
                    return format!("ASSERT({own} == {})", values[0]);
                }
                let passed = loops.iter().map(|&id| names.index(id)).join("+");
                let list = values.iter().enumerate().map(|(nth, value)| format!("{shown}[{nth}]={value}")).join(",");
                format!("IF({passed} == 0) SET({read}=0,{list}) END ASSERT({own} == {shown}[{read}]) SET({read}={read}+1)")
            })))
        };
        fields.iter().map(column).collect()
    }
}
