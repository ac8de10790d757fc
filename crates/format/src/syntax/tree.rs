//! The syntax tree.

use std::cmp::Ordering;
use std::sync::Arc;

use crate::number::Value;
use crate::number::decimal::Notation;
use crate::pattern::Pattern;

/// A position in the format, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub line: usize,
    pub column: usize,
}

/// An index into [`Program::names`].
pub type Var = usize;

#[derive(Debug)]
pub struct Program {
    /// Ends with the `EOF` that every format implies.
    pub commands: Vec<Command>,
    /// One more than the largest [`Command::id`].
    pub command_count: usize,
    pub names: Vec<String>,
    /// The arrays that `INARRAY` searches.
    pub searched: super::VarSet,
}

#[derive(Debug)]
pub struct Command {
    /// Rises in source order.
    pub id: usize,
    pub spot: Spot,
    pub kind: Kind,
}

#[derive(Debug)]
pub enum Kind {
    /// `SPACE`, `NEWLINE` or `STRING`.
    Literal(Expr),
    Eof,
    Read(Read),
    /// The condition and its source text.
    Assert(Test, String),
    Set(Place, Expr),
    Unset(Vec<Var>),
    Loop(Loop),
    If(Test, Vec<Command>, Vec<Command>),
}

#[derive(Debug)]
pub struct Read {
    pub shape: Shape,
    pub target: Option<Place>,
}

#[derive(Debug)]
pub enum Shape {
    Int(Expr, Expr),
    Float(Box<FloatShape>),
    /// The source, compiled already if it is a constant.
    Regex(Expr, Option<Arc<Pattern>>),
}

#[derive(Debug)]
pub struct FloatShape {
    pub lo: Expr,
    pub hi: Expr,
    pub decimals: Option<(Expr, Expr)>,
    pub notation: Notation,
}

#[derive(Debug)]
pub struct Loop {
    pub counter: Option<Place>,
    pub control: Control,
    pub separator: Vec<Command>,
    pub body: Vec<Command>,
}

#[derive(Debug)]
pub enum Control {
    Count(Expr),
    While(Test),
}

/// A variable, or an element of an array.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub var: Var,
    pub index: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Constant(Value),
    Load(Place),
    Negate(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Length(Box<Expr>),
    /// Only in derived rules: the value that is being chosen.
    Hole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Not(Box<Test>),
    And(Box<Test>, Box<Test>),
    Or(Box<Test>, Box<Test>),
    Compare(Relation, Expr, Expr),
    Match(Expr),
    IsEof,
    Unique(Vec<Var>),
    InArray(Expr, Var),
    /// Only in derived rules: this tuple is not yet in the given `UNIQUE` group.
    Fresh(usize, Vec<Expr>),
    /// Only in derived rules: the generator wants the loop with this id to end.
    Stopping(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Relation {
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::AtLeast => order.is_ge(),
            Self::Greater => order.is_gt(),
        }
    }

    /// This relation if `wanted`, and otherwise the one that holds exactly when it does not.
    pub fn being(self, wanted: bool) -> Self {
        match self {
            _ if wanted => self,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::AtLeast => Self::Less,
            Self::Greater => Self::AtMost,
        }
    }

    /// The same relation with its sides exchanged.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
            symmetric => symmetric,
        }
    }
}
