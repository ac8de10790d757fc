//! The limits and promises of a signature, in a subset of Python.
//!
//! A name in brackets that is no variable is an index, and a rule holds for each value of it.

mod bounds;
mod evaluate;
mod parser;
mod promises;

use std::cmp::Ordering;

pub use self::bounds::{Bound, Range, isolate};
pub use self::evaluate::{State, at, at_mut};
pub use self::parser::parse;
use crate::data::Data;

pub struct Rule {
    pub claim: Claim,
    pub text: String,
    /// For each index, the list that it runs over.
    pub indices: Vec<Place>,
}

pub enum Claim {
    Holds(Test),
    /// No two rows of these columns are equal.
    Distinct(Vec<Place>),
    /// The same for one column, within each innermost list.
    Unique(Place),
    /// No value stands so to the next.
    Sorted(Place, Ordering),
    Shaped(Place, Shape),
}

/// What a whole list or string is.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// These four are of edges, whose first two values are vertices.
    Tree,
    Connected,
    /// No loop, and no two edges between the same vertices.
    Simple,
    Acyclic,
    /// Each vertex's parent in a tree whose root is the first.
    Parents,
    /// Words with one space between them.
    Spaced,
    /// No leading zero.
    Numeral,
    Balanced,
}

#[derive(Clone)]
pub enum Test {
    Compare(Expr, Relation, Expr),
    /// Ascending.
    Among(Place, Vec<Data>),
    /// The first is one of the values of the second.
    Member(Place, Place),
    All(Vec<Test>),
    Any(Vec<Test>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Below,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Above,
}

impl Relation {
    /// With its sides exchanged.
    pub fn turned(self) -> Relation {
        match self {
            Relation::Below => Relation::Above,
            Relation::AtMost => Relation::AtLeast,
            Relation::AtLeast => Relation::AtMost,
            Relation::Above => Relation::Below,
            same => same,
        }
    }

    pub fn is_upper(self) -> bool {
        matches!(self, Relation::Below | Relation::AtMost | Relation::Equal)
    }

    pub fn is_lower(self) -> bool {
        self.turned().is_upper()
    }

    fn allows(self, ordering: Ordering) -> bool {
        match ordering {
            Ordering::Less => {
                matches!(self, Relation::Below | Relation::AtMost | Relation::Unequal)
            }
            Ordering::Equal => {
                matches!(self, Relation::AtMost | Relation::Equal | Relation::AtLeast)
            }
            Ordering::Greater => self.turned().allows(Ordering::Less),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Floor,
    Remainder,
    Power,
    Least,
    Greatest,
}

#[derive(Clone, PartialEq)]
pub enum Expr {
    Constant(Data),
    Index(usize),
    Place(Place),
    /// These two run over their place's indices by themselves.
    Sum(Place),
    Count(Place, Data),
    Binary(Operator, Box<[Expr; 2]>),
}

/// A value within a variable, or its length.
#[derive(Clone, PartialEq)]
pub struct Place {
    pub variable: usize,
    pub steps: Vec<Expr>,
    pub site: usize,
    pub is_length: bool,
}

impl Expr {
    pub fn join(self, operator: Operator, other: Expr) -> Expr {
        if let (Expr::Constant(left), Expr::Constant(right)) = (&self, &other)
            && let Some(value) = operator.apply(left, right)
        {
            return Expr::Constant(value);
        }
        Expr::Binary(operator, Box::new([self, other]))
    }

    /// Itself and all within it, but for indices.
    pub fn all(&self) -> Vec<&Expr> {
        let sides = match self {
            Expr::Binary(_, sides) => &sides[..],
            _ => &[],
        };
        std::iter::once(self)
            .chain(sides.iter().flat_map(Expr::all))
            .collect()
    }

    pub fn places(&self) -> Vec<&Place> {
        let places = self.all().into_iter().filter_map(|expr| match expr {
            Expr::Place(place) | Expr::Sum(place) | Expr::Count(place, _) => Some(place),
            _ => None,
        });
        places.collect()
    }
}

impl Test {
    pub fn places(&self) -> Vec<&Place> {
        match self {
            Test::Compare(left, _, right) => [left.places(), right.places()].concat(),
            Test::Among(place, _) => vec![place],
            Test::Member(place, list) => vec![place, list],
            Test::All(tests) | Test::Any(tests) => tests.iter().flat_map(Test::places).collect(),
        }
    }
}

impl Claim {
    pub fn places(&self) -> Vec<&Place> {
        match self {
            Claim::Holds(test) => test.places(),
            Claim::Distinct(places) => places.iter().collect(),
            Claim::Unique(place) | Claim::Sorted(place, _) | Claim::Shaped(place, _) => vec![place],
        }
    }
}
