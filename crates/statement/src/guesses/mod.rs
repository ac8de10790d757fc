//! Promises that every sample keeps, and is unlikely to keep by chance.

mod cells;
mod columns;
mod graphs;
mod pairs;

use std::collections::BTreeMap;

use crate::expr::{Comparison, Expr, Id};
use crate::layout::{Count, Places};
use crate::limits::{Limits, Promise};
use crate::names::Names;
use crate::ranges::Ranges;
use crate::reader::{Reading, Value};
use crate::words::Spelling;

pub struct Guess {
    pub meaning: String,
    /// One line of checktestdata, once it is known which fields are arrays.
    pub code: Box<dyn Fn(&Names) -> String>,
    /// The field or loop that it follows.
    pub after: Id,
    pub needs: Needs,
    /// What a statement would call it.
    pub promise: Option<Promise>,
}

pub enum Needs {
    Nothing,
    /// These fields as arrays, with this many indices.
    Arrays(Vec<Id>, usize),
    /// The word that it follows, read letter by letter.
    Letters,
}

pub struct Evidence<'a> {
    pub places: &'a Places,
    pub reading: &'a Reading<'a>,
    pub ranges: &'a Ranges,
    pub spellings: &'a BTreeMap<Id, Spelling>,
    pub limits: &'a Limits,
    pub names: &'a Names<'a>,
}

impl Guess {
    fn new(
        meaning: String,
        after: Id,
        promise: Option<Promise>,
        code: impl Fn(&Names) -> String + 'static,
    ) -> Guess {
        Guess {
            meaning,
            code: Box::new(code),
            after,
            needs: Needs::Nothing,
            promise,
        }
    }

    fn needing(self, needs: Needs) -> Guess {
        Guess { needs, ..self }
    }

    fn that(comparison: Comparison, after: Id, names: &Names) -> Guess {
        let code = move |names: &Names| comparison.text(&|id| names.measure(id));
        Guess::new(code(names), after, None, move |names| {
            format!("ASSERT({})", code(names))
        })
    }
}

impl<'a> Evidence<'a> {
    pub fn guesses(&self) -> Vec<Guess> {
        let mut guesses = Vec::new();
        for id in self.places.loops() {
            let graph = graphs::guesses(self, id);
            if graph.is_empty() {
                guesses.extend(columns::guesses(self, id));
            }
            guesses.extend(graph);
            guesses.extend(columns::asks_something(self, id));
        }
        for field in self.places.fields() {
            guesses.extend(pairs::guesses(self, field));
            guesses.extend(cells::guesses(self, field));
        }
        guesses
    }

    /// What the samples keep is believed if the statement promises it, or if it would come about with
    /// less than the `allowed` chance. The more usual a promise is, the more is allowed.
    fn believes(&self, promise: Promise, chance: f64, allowed: f64) -> bool {
        self.limits.promises(promise).unwrap_or(chance < allowed)
    }

    /// The fields that are read once in each iteration.
    fn columns(&self, id: Id) -> Vec<Id> {
        Vec::from_iter(
            self.places
                .fields()
                .into_iter()
                .filter(|&field| self.places.loop_of(field) == Some(id)),
        )
    }

    /// The field's values, for each run of the loop.
    fn groups(&self, field: Id, id: Id) -> Vec<&'a [Value<'a>]> {
        self.reading.runs[id]
            .iter()
            .map(|run| self.reading.during(field, &run.time))
            .collect()
    }

    fn count(&self, id: Id) -> Option<Expr> {
        match self.places[id].count.clone()? {
            Count::Of(count) => Some(count),
            _ => None,
        }
    }

    /// Whether the loop's iterations are whole tests, which have nothing to do with one another.
    fn is_of_tests(&self, id: Id) -> bool {
        let is_named_so = self.count(id).is_none_or(|count| {
            count.variables().iter().any(|&field| {
                ["t", "tc", "tt"].contains(&&*self.names.bare(field))
                    || self.names.bare(field).starts_with("test")
            })
        });
        self.places[id].within.is_empty()
            && (is_named_so
                || self
                    .places
                    .loops()
                    .iter()
                    .any(|&inner| self.places[inner].within.contains(&id)))
    }
}

fn numbers(values: &[Value]) -> Vec<f64> {
    values
        .iter()
        .filter_map(|value| value.word.number)
        .collect()
}
