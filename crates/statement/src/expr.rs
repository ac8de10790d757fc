//! Arithmetic on the fields of an input, for counts and limits.

use std::rc::Rc;

use itertools::concat;

/// Names a field or a loop of a layout.
pub type Id = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Integer(i64),
    /// Any other number, in plain decimal. It stays text so that it is written back exactly.
    Number(String),
    /// The value of a number, the length of a word, or the index of a loop.
    Variable(Id),
    Binary(Operator, Rc<Expr>, Rc<Expr>),
}

use Operator::*;

impl Operator {
    pub fn named(sign: &str) -> Option<Operator> {
        Some(match sign {
            "+" => Add,
            "-" => Subtract,
            "*" => Multiply,
            "/" | "//" => Divide,
            "%" => Remainder,
            "**" => Power,
            _ => return None,
        })
    }

    fn sign_and_precedence(self) -> (char, u8) {
        match self {
            Add => ('+', 1),
            Subtract => ('-', 1),
            Multiply => ('*', 2),
            Divide => ('/', 2),
            Remainder => ('%', 2),
            Power => ('^', 4),
        }
    }
}

impl Expr {
    pub fn of(number: i64) -> Expr {
        Expr::Integer(number)
    }

    pub fn number(decimal: impl ToString) -> Expr {
        let text = decimal.to_string();
        text.parse().map_or(Expr::Number(text), Expr::Integer)
    }

    pub fn integer(&self) -> Option<i64> {
        match self {
            Expr::Integer(number) => Some(*number),
            _ => None,
        }
    }

    pub fn join(self, operator: Operator, other: Expr) -> Expr {
        match (operator, other.integer()) {
            (Add, Some(number)) => self.plus(number),
            (Subtract, Some(number)) if number > i64::MIN => self.plus(-number),
            _ => Expr::Binary(operator, self.into(), other.into()),
        }
    }

    pub fn plus(self, more: i64) -> Expr {
        let offset = match &self {
            Expr::Binary(Add, rest, last) => last.integer().map(|last| (rest, last)),
            Expr::Binary(Subtract, rest, last) => last.integer().map(|last| (rest, -last)),
            _ => None,
        };
        if let Some(sum) = self.integer().and_then(|own| own.checked_add(more)) {
            return Expr::of(sum);
        }
        match offset.and_then(|(rest, last)| Some((rest, last.checked_add(more)?))) {
            Some((rest, sum)) => Expr::clone(rest).plus(sum),
            None if more == 0 => self,
            None => {
                let operator = if more > 0 { Add } else { Subtract };
                let size = Expr::number(more.unsigned_abs());
                Expr::Binary(operator, self.into(), size.into())
            }
        }
    }

    pub fn negated(self) -> Expr {
        match self {
            Expr::Integer(number) => Expr::number(-i128::from(number)),
            Expr::Number(text) if text.starts_with('-') => Expr::number(&text[1..]),
            Expr::Number(text) => Expr::number(format!("-{text}")),
            other => Expr::Binary(Subtract, Expr::of(0).into(), other.into()),
        }
    }

    /// Rounded to 53 bits, which is enough to choose by. The finished format is checked exactly.
    pub fn value(&self, variable: &dyn Fn(Id) -> Option<f64>) -> Option<f64> {
        let (operator, left, right) = match self {
            Expr::Integer(number) => return Some(*number as f64),
            Expr::Number(text) => return text.parse().ok(),
            Expr::Variable(id) => return variable(*id),
            Expr::Binary(operator, left, right) => {
                (operator, left.value(variable)?, right.value(variable)?)
            }
        };
        let value = match operator {
            Add => left + right,
            Subtract => left - right,
            Multiply => left * right,
            Divide if left.fract() == 0.0 && right.fract() == 0.0 => (left / right).trunc(),
            Divide => left / right,
            Remainder => left % right,
            Power => left.powf(right),
        };
        Some(value).filter(|value| !value.is_nan())
    }

    pub fn constant(&self) -> Option<f64> {
        self.value(&|_| None)
    }

    pub fn variables(&self) -> Vec<Id> {
        match self {
            Expr::Variable(id) => vec![*id],
            Expr::Binary(_, left, right) => concat([left.variables(), right.variables()]),
            _ => Vec::new(),
        }
    }

    pub fn substituted(&self, new: &dyn Fn(Id) -> Option<Expr>) -> Option<Expr> {
        match self {
            Expr::Variable(id) => new(*id),
            Expr::Binary(operator, left, right) => {
                let (left, right) = (left.substituted(new)?, right.substituted(new)?);
                Some(left.join(*operator, right))
            }
            _ => Some(self.clone()),
        }
    }

    /// Whether it never falls as a variable grows, among positive numbers.
    pub fn is_rising(&self) -> bool {
        match self {
            Expr::Binary(Subtract | Divide, left, right) => {
                left.is_rising() && right.variables().is_empty()
            }
            Expr::Binary(Remainder, ..) => self.variables().is_empty(),
            Expr::Binary(_, left, right) => left.is_rising() && right.is_rising(),
            _ => true,
        }
    }

    /// Its numbers, signs and brackets.
    pub fn text_without_names(&self) -> String {
        self.text(&|_| String::new())
    }

    /// As checktestdata writes it.
    pub fn text(&self, name: &dyn Fn(Id) -> String) -> String {
        self.text_within(0, name)
    }

    fn text_within(&self, outer: u8, name: &dyn Fn(Id) -> String) -> String {
        let (text, precedence) = match self {
            Expr::Integer(number) => (number.to_string(), if *number < 0 { 1 } else { 9 }),
            Expr::Number(text) => (text.clone(), if text.starts_with('-') { 1 } else { 9 }),
            Expr::Variable(id) => (name(*id), 9),
            Expr::Binary(Subtract, zero, rest) if zero.integer() == Some(0) => {
                (format!("-{}", rest.text_within(2, name)), 1)
            }
            Expr::Binary(operator, left, right) => {
                let (sign, precedence) = operator.sign_and_precedence();
                let left = left.text_within(precedence, name);
                let right = right.text_within(precedence + 1, name);
                (format!("{left}{sign}{right}"), precedence)
            }
        };
        if precedence < outer {
            format!("({text})")
        } else {
            text
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Below,
    AtMost,
    Equal,
    Unequal,
}

impl Relation {
    /// What holds of the sides changed over, just when this does not hold.
    pub fn denied(self) -> Relation {
        match self {
            Relation::Below => Relation::AtMost,
            Relation::AtMost => Relation::Below,
            Relation::Equal => Relation::Unequal,
            Relation::Unequal => Relation::Equal,
        }
    }

    pub fn is_order(self) -> bool {
        matches!(self, Relation::Below | Relation::AtMost)
    }

    pub fn sign(self) -> &'static str {
        match self {
            Relation::Below => "<",
            Relation::AtMost => "<=",
            Relation::Equal => "==",
            Relation::Unequal => "!=",
        }
    }

    pub fn holds(self, left: f64, right: f64) -> bool {
        match self {
            // Beyond this, rounding can make neighbours equal.
            Relation::Below => left < right || left == right && left.abs() > 9e15,
            Relation::AtMost => left <= right,
            Relation::Equal => left == right,
            Relation::Unequal => left != right,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub left: Expr,
    pub relation: Relation,
    pub right: Expr,
}

impl Comparison {
    pub fn new(left: Expr, relation: Relation, right: Expr) -> Comparison {
        Comparison {
            left,
            relation,
            right,
        }
    }

    pub fn of_fields(left: Id, relation: Relation, right: Id) -> Comparison {
        Comparison::new(Expr::Variable(left), relation, Expr::Variable(right))
    }

    /// With its sides changed over if `is_turned`.
    pub fn turned_if(mut self, is_turned: bool) -> Comparison {
        if is_turned {
            std::mem::swap(&mut self.left, &mut self.right);
        }
        self
    }

    /// For a lower and then for an upper bound: what is bounded, and by what.
    pub fn bounds(&self) -> [(&Expr, &Expr); 2] {
        [(&self.right, &self.left), (&self.left, &self.right)]
    }

    pub fn variables(&self) -> Vec<Id> {
        concat([self.left.variables(), self.right.variables()])
    }

    pub fn substituted(&self, new: &dyn Fn(Id) -> Option<Expr>) -> Option<Comparison> {
        let (left, right) = (self.left.substituted(new)?, self.right.substituted(new)?);
        Some(Comparison::new(left, self.relation, right))
    }

    pub fn text(&self, name: &dyn Fn(Id) -> String) -> String {
        let sign = self.relation.sign();
        format!("{} {sign} {}", self.left.text(name), self.right.text(name))
    }
}
