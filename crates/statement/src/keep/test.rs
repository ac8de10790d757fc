//! A condition on the fields that are current at one place of a layout.

use itertools::Itertools;

use crate::expr::{Comparison, Expr, Id};
use crate::names::{Names, quoted};

/// Each `bool` is false for the opposite.
#[derive(Clone, PartialEq)]
pub enum Test {
    Compare(Comparison),
    /// A word, or the current letter of one, is this text.
    Is(Id, String, bool),
    /// Two words are the same.
    Same(Id, Id, bool),
    /// A loop or a word has come to this index, counted from 0.
    At(Id, Expr, bool),
    All(Vec<Test>),
    Any(Vec<Test>),
}

pub const TRUE: Test = Test::All(Vec::new());
pub const FALSE: Test = Test::Any(Vec::new());

impl Test {
    pub fn all(mut tests: Vec<Test>) -> Test {
        tests.retain(|test| *test != TRUE);
        match tests.len() {
            _ if tests.contains(&FALSE) => FALSE,
            1 => tests.remove(0),
            _ => Test::All(tests),
        }
    }

    pub fn any(tests: Vec<Test>) -> Test {
        Test::all(tests.iter().map(Test::denied).collect()).denied()
    }

    pub fn denied(&self) -> Test {
        match self.clone() {
            Test::Compare(own) if own.relation.is_order() => {
                Test::Compare(Comparison::new(own.right, own.relation.denied(), own.left))
            }
            Test::Compare(own) => {
                Test::Compare(Comparison::new(own.left, own.relation.denied(), own.right))
            }
            Test::Is(field, text, holds) => Test::Is(field, text, !holds),
            Test::Same(one, other, holds) => Test::Same(one, other, !holds),
            Test::At(axis, index, holds) => Test::At(axis, index, !holds),
            Test::All(tests) => Test::Any(tests.iter().map(Test::denied).collect()),
            Test::Any(tests) => Test::All(tests.iter().map(Test::denied).collect()),
        }
    }

    /// As checktestdata writes it.
    pub fn text(&self, names: &Names) -> String {
        let sign = |holds: &bool| if *holds { "==" } else { "!=" };
        let part = |test: &Test| match test {
            Test::All(_) | Test::Any(_) => format!("({})", test.text(names)),
            _ => test.text(names),
        };
        match self {
            Test::Compare(comparison) => comparison.text(&|id| names.measure(id)),
            Test::Is(field, text, holds) => format!(
                "{} {} {}",
                names.variable(*field),
                sign(holds),
                quoted(text)
            ),
            Test::Same(one, other, holds) => format!(
                "{} {} {}",
                names.variable(*one),
                sign(holds),
                names.variable(*other)
            ),
            Test::At(axis, index, holds) => format!(
                "{} {} {}",
                names.index(*axis),
                sign(holds),
                names.text(index)
            ),
            Test::All(tests) => tests.iter().map(part).join(" && "),
            Test::Any(tests) => tests.iter().map(part).join(" || "),
        }
    }
}
