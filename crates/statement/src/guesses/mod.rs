//! Promises that every sample keeps, and is unlikely to keep by chance.

mod cells;
mod columns;
mod frame;
mod graphs;
mod pairs;

use crate::expr::{Comparison, Expr, Id, Relation};
use crate::facts::Facts;
use crate::keep::test::Test;
use crate::layout::Count;
use crate::limits::term::Promise;
use crate::reader::Value;
use crate::rules::Rule;

impl Facts<'_> {
    pub fn guesses(&self) -> Vec<Rule> {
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
            guesses.extend(cells::no_leading_zero(self, field));
        }
        guesses
    }

    /// What the samples keep is believed if the statement promises it, or if it would come about with
    /// less than the `allowed` chance. The more usual a promise is, the more is allowed.
    fn believes(&self, promise: Promise, chance: f64, allowed: f64) -> bool {
        self.limits
            .promises(promise)
            .unwrap_or(self.is_telling(chance, allowed))
    }

    /// A statement that is strict enough to draw its format would hardly leave a promise out.
    fn is_telling(&self, chance: f64, allowed: f64) -> bool {
        self.is_credulous
            || chance
                < if self.limits.diagrams.is_empty() {
                    allowed
                } else {
                    allowed.min(1e-6)
                }
    }

    fn cell_is(&self, field: Id, text: &str) -> Test {
        match self.reading.is_word(field) {
            true => Test::Is(field, text.into(), true),
            false => Test::Compare(Comparison::new(
                Expr::Variable(field),
                Relation::Equal,
                Expr::number(text),
            )),
        }
    }

    pub fn count(&self, id: Id) -> Option<Expr> {
        match self.places[id].count.clone()? {
            Count::Of(count) => Some(count),
            _ => None,
        }
    }

    /// Whether the loop's iterations are whole tests, which have nothing to do with one another.
    pub fn is_of_tests(&self, id: Id) -> bool {
        let is_inner = |&inner: &Id| self.places[inner].within.contains(&id);
        self.places.depth(id) == 0
            && (self.is_named_as_tests(id) || self.places.loops.iter().any(is_inner))
    }

    /// A loop that nothing counts is too.
    pub fn is_named_as_tests(&self, id: Id) -> bool {
        let counts_tests = |field: Id| {
            let name = self.name(field);
            ["t", "tc", "tt"].contains(&&*name) || name.starts_with("test")
        };
        self.count(id)
            .is_none_or(|count| count.variables().into_iter().any(counts_tests))
    }
}

fn numbers(values: &[Value]) -> Vec<f64> {
    Vec::from_iter(values.iter().filter_map(|value| value.word.number))
}
