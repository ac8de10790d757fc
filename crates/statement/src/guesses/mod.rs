//! Promises that every sample keeps, and is unlikely to keep by chance.

mod cells;
mod columns;
mod graphs;
mod pairs;

use crate::expr::{Comparison, Expr, Id};
use crate::facts::Facts;
use crate::layout::Count;
use crate::limits::Promise;
use crate::names::Names;
use crate::reader::Value;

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

impl Guess {
    fn new(meaning: String, after: Id, code: impl Fn(&Names) -> String + 'static) -> Guess {
        Guess {
            meaning,
            code: Box::new(code),
            after,
            needs: Needs::Nothing,
            promise: None,
        }
    }

    fn that(comparison: Comparison, after: Id, names: &Names) -> Guess {
        let meaning = comparison.text(&|id| names.measure(id));
        Guess::new(meaning, after, move |names| names.assertion(&comparison))
    }

    fn needing(self, needs: Needs) -> Guess {
        Guess { needs, ..self }
    }

    fn called(self, promise: Promise) -> Guess {
        let promise = Some(promise);
        Guess { promise, ..self }
    }
}

impl Facts<'_> {
    pub fn guesses(&self) -> Vec<Guess> {
        let mut guesses = Vec::new();
        for &id in &self.places.loops {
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
        let is_column = |&field: &Id| self.places.loop_of(field) == Some(id);
        self.places.fields().filter(is_column).collect()
    }

    fn count(&self, id: Id) -> Option<Expr> {
        match self.places[id].count.clone()? {
            Count::Of(count) => Some(count),
            _ => None,
        }
    }

    /// Whether the loop's iterations are whole tests, which have nothing to do with one another.
    fn is_of_tests(&self, id: Id) -> bool {
        let counts_tests = |field: Id| {
            let name = self.name(field);
            ["t", "tc", "tt"].contains(&&*name) || name.starts_with("test")
        };
        let is_named_so = |count: Expr| count.variables().into_iter().any(counts_tests);
        let is_inner = |&inner: &Id| self.places[inner].within.contains(&id);
        self.places.depth(id) == 0
            && (self.count(id).is_none_or(is_named_so) || self.places.loops.iter().any(is_inner))
    }
}

fn numbers(values: &[Value]) -> Vec<f64> {
    Vec::from_iter(values.iter().filter_map(|value| value.word.number))
}
