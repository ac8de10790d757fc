//! Arithmetic on the fields of an input, for counts and limits.

/// Names a field or a loop of a layout, or a subject of the limits.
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
    /// In plain decimal. It stays text so that a large bound is written back exactly.
    Number(String),
    /// The value of a number, the length of a word, or the index of a loop.
    Variable(Id),
    Binary(Operator, Box<Expr>, Box<Expr>),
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
        Expr::Number(number.to_string())
    }

    pub fn integer(&self) -> Option<i64> {
        match self {
            Expr::Number(text) => text.parse().ok(),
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
            Some((rest, sum)) => rest.clone().plus(sum),
            None if more == 0 => self,
            None => {
                let size = Expr::Number(more.unsigned_abs().to_string());
                Expr::Binary(
                    if more > 0 { Add } else { Subtract },
                    self.into(),
                    size.into(),
                )
            }
        }
    }

    pub fn negated(self) -> Expr {
        match self {
            Expr::Number(text) if text == "0" => Expr::Number(text),
            Expr::Number(text) => Expr::Number(
                text.strip_prefix('-')
                    .map_or(format!("-{text}"), String::from),
            ),
            other => Expr::Binary(Subtract, Expr::of(0).into(), other.into()),
        }
    }

    /// Rounded to 53 bits, which is enough to choose by. The finished format is checked exactly.
    pub fn value(&self, variable: &dyn Fn(Id) -> Option<f64>) -> Option<f64> {
        let (operator, left, right) = match self {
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
            Expr::Number(_) => Vec::new(),
            Expr::Variable(id) => vec![*id],
            Expr::Binary(_, left, right) => [left.variables(), right.variables()].concat(),
        }
    }

    pub fn substituted(&self, new: &dyn Fn(Id) -> Option<Expr>) -> Option<Expr> {
        match self {
            Expr::Number(_) => Some(self.clone()),
            Expr::Variable(id) => new(*id),
            Expr::Binary(operator, left, right) => Some(
                left.substituted(new)?
                    .join(*operator, right.substituted(new)?),
            ),
        }
    }

    /// As checktestdata writes it.
    pub fn text(&self, name: &dyn Fn(Id) -> String) -> String {
        self.text_within(0, name)
    }

    fn text_within(&self, outer: u8, name: &dyn Fn(Id) -> String) -> String {
        let (text, precedence) = match self {
            Expr::Number(text) => (text.clone(), if text.starts_with('-') { 1 } else { 9 }),
            Expr::Variable(id) => (name(*id), 9),
            Expr::Binary(Subtract, zero, rest) if zero.integer() == Some(0) => {
                (format!("-{}", rest.text_within(2, name)), 1)
            }
            Expr::Binary(operator, left, right) => {
                let (sign, precedence) = operator.sign_and_precedence();
                let (left, right) = (
                    left.text_within(precedence, name),
                    right.text_within(precedence + 1, name),
                );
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
    pub fn holds(self, left: f64, right: f64) -> bool {
        match self {
            // Beyond this, rounding can make neighbours equal.
            Relation::Below => left < right || left == right && left.abs() > 9e15,
            Relation::AtMost => left <= right,
            Relation::Equal => left == right,
            Relation::Unequal => left != right,
        }
    }

    pub fn sign(self) -> &'static str {
        match self {
            Relation::Below => "<",
            Relation::AtMost => "<=",
            Relation::Equal => "==",
            Relation::Unequal => "!=",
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

    pub fn is_order(&self) -> bool {
        matches!(self.relation, Relation::Below | Relation::AtMost)
    }

    pub fn variables(&self) -> Vec<Id> {
        [self.left.variables(), self.right.variables()].concat()
    }

    pub fn substituted(&self, new: &dyn Fn(Id) -> Option<Expr>) -> Option<Comparison> {
        Some(Comparison::new(
            self.left.substituted(new)?,
            self.relation,
            self.right.substituted(new)?,
        ))
    }

    pub fn text(&self, name: &dyn Fn(Id) -> String) -> String {
        format!(
            "{} {} {}",
            self.left.text(name),
            self.relation.sign(),
            self.right.text(name)
        )
    }
}
