//! What a call came to, and whether two calls came to the same.

use std::cmp::Ordering;

use itertools::Itertools;

use crate::{Scanner, Type, Value};

/// What a driver prints: `RESULT, name = VALUE` with each argument that has changed, or `fails WHY`.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Returns(Value, Vec<(String, Value)>),
    Fails(String),
}

impl Outcome {
    pub fn parse(text: &str) -> Option<Outcome> {
        if let Some(why) = text.strip_prefix("fails ") {
            return Some(Outcome::Fails(why.trim().into()));
        }
        Scanner::whole(text, |scanner| {
            let (result, mut changed) = (Value::scan(scanner)?, Vec::new());
            while scanner.take(",") {
                let name = scanner.name().filter(|_| scanner.take("="))?;
                changed.push((name.into(), Value::scan(scanner)?));
            }
            Some(Outcome::Returns(result, changed))
        })
    }
}

/// Which lists of a result may be in any order.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Order {
    #[default]
    None,
    Outermost,
    All,
}

#[derive(Clone, Default)]
pub struct Judging {
    /// Whether a failure is a result like another. A judge calls it a runtime error.
    pub is_port: bool,
    pub order: Order,
    /// The parameter that stands for the result of a function that has none.
    pub instead: Option<usize>,
    /// The one whose first so many values the result counts.
    pub counted: Option<usize>,
    /// Those whose changes are compared.
    pub watched: Vec<usize>,
    /// An input whose result needs more bits is illegal.
    pub bits: Option<u32>,
    /// Whether only the trusted result shows that.
    pub trusts_width: bool,
    pub tolerance: f64,
    pub tells_tuples_from_lists: bool,
}

#[derive(Debug, PartialEq)]
pub enum Difference {
    /// Only the first side fails, or only the second.
    Failure(usize, String),
    Order,
    Result,
    Argument(String),
}

impl Judging {
    /// Takes in what follows `judge:` on a line.
    pub(crate) fn read(&mut self, text: &str, parameters: &[(String, Type)]) -> Option<()> {
        let named = |name: &str| parameters.iter().position(|(own, _)| own == name);
        match text.split_whitespace().collect_vec()[..] {
            ["failures", "agree"] => self.is_port = true,
            ["any", "order"] => self.order = Order::All,
            ["any", "outer", "order"] => self.order = Order::Outermost,
            ["tuples", "are", "no", "lists"] => self.tells_tuples_from_lists = true,
            ["the", "result", "is", "in", name] => self.instead = Some(named(name)?),
            ["the", "result", "counts", name] => self.counted = Some(named(name)?),
            ["changes", "to", name] => self.watched.push(named(name)?),
            [whose @ ("any" | "the"), "result", "fits", bits, "bits"] => {
                self.trusts_width = whose == "the" && (self.trusts_width || self.bits.is_none());
                self.bits = Some(bits.parse().ok().filter(|bits| (2..=128).contains(bits))?);
            }
            ["an", "error", "of", error] => {
                self.tolerance = error.parse().ok().filter(|error| *error >= 0.0)?
            }
            _ => return None,
        }
        Some(())
    }

    /// Whether the results show the input to be illegal.
    pub fn is_too_wide(&self, expected: &Outcome, actual: &Outcome) -> bool {
        let overflows =
            |outcome: &Outcome| match (outcome, self.bits.map(|bits| Type::integer(true, bits))) {
                (Outcome::Returns(result, _), Some(Type::Int(lo, hi))) => {
                    result.all().into_iter().any(|value| match value {
                        Value::Int(value) => !(lo..=hi).contains(value),
                        value => matches!(value, Value::Big(_)),
                    })
                }
                _ => false,
            };
        overflows(expected) || !self.trusts_width && overflows(actual)
    }

    /// `argument` gives one as it was before the call. A class's results are a list, in the order of the calls.
    pub fn difference(
        &self,
        [expected, actual]: [&Outcome; 2],
        is_class: bool,
        argument: &dyn Fn(usize) -> (String, Value),
    ) -> Option<Difference> {
        let (results, changes) = match (expected, actual) {
            (Outcome::Fails(_), Outcome::Fails(_)) => return None,
            (Outcome::Fails(why), _) => return Some(Difference::Failure(0, why.clone())),
            (_, Outcome::Fails(why)) => return Some(Difference::Failure(1, why.clone())),
            (Outcome::Returns(first, own), Outcome::Returns(second, other)) => {
                ([first, second], [own, other])
            }
        };
        let are_same = |order: Order| match results.map(Value::items) {
            [Some(first), Some(second)] if is_class => {
                first.len() == second.len()
                    && first
                        .iter()
                        .zip(second)
                        .all(|(a, b)| self.same(a, b, order))
            }
            _ => self.same(results[0], results[1], order),
        };
        if !are_same(self.order) {
            return Some(if are_same(Order::All) {
                Difference::Order
            } else {
                Difference::Result
            });
        }
        self.watched.iter().chain(&self.counted).find_map(|&nth| {
            let (name, before) = argument(nth);
            let mut after = changes.map(|changed| {
                changed
                    .iter()
                    .find(|(own, _)| *own == name)
                    .map_or(before.clone(), |(_, own)| own.clone())
            });
            if let ([Value::List(first), Value::List(second)], Value::Int(count), Some(_)) =
                (&mut after, results[0], self.counted)
            {
                [first, second]
                    .into_iter()
                    .for_each(|list| list.truncate(*count as usize));
            }
            let is_touched_alike = self.counted.is_some()
                || changes
                    .map(|changed| changed.iter().any(|(own, _)| *own == name))
                    .iter()
                    .all_equal();
            (!is_touched_alike || !self.same(&after[0], &after[1], self.order))
                .then_some(Difference::Argument(name))
        })
    }

    fn same(&self, first: &Value, second: &Value, order: Order) -> bool {
        use Value::*;
        let inner = if order == Order::All {
            order
        } else {
            Order::None
        };
        let pairwise = |first: Vec<&Value>, second: Vec<&Value>| {
            first.len() == second.len()
                && first
                    .iter()
                    .zip(second)
                    .all(|(a, b)| self.same(a, b, inner))
        };
        match (first, second) {
            _ if first == second => true,
            (Tuple(_), List(_)) | (List(_), Tuple(_)) if self.tells_tuples_from_lists => false,
            (Map(first), Map(second)) => {
                let [first, second] = [first, second].map(|pairs| {
                    let pairs = pairs.iter().sorted_by(|a, b| compare(&a.0, &b.0, inner));
                    pairs.flat_map(|(key, value)| [key, value]).collect_vec()
                });
                pairwise(first, second)
            }
            // A struct on one side may be a plain tuple on the other.
            (Map(fields), Tuple(items)) | (Tuple(items), Map(fields))
                if !self.tells_tuples_from_lists =>
            {
                pairwise(
                    fields.iter().map(|(_, value)| value).collect(),
                    items.iter().collect(),
                )
            }
            // A judge prints what it is given as the type that it expects.
            (Null, other) | (other, Null) => {
                !self.is_port
                    && (*other == Bool(false) || other.items().is_some_and(<[_]>::is_empty))
            }
            _ => match (first.items(), second.items()) {
                (Some(own), Some(other)) => {
                    let is_free =
                        order != Order::None || matches!(first, Set(_)) || matches!(second, Set(_));
                    let [own, other] = [own, other].map(|items| arranged(items, is_free, inner));
                    pairwise(own, other)
                }
                _ => self.same_number(first, second),
            },
        }
    }

    fn same_number(&self, first: &Value, second: &Value) -> bool {
        let (Some(a), Some(b)) = (number(first), number(second)) else {
            return false;
        };
        match (first, second) {
            (Value::Float(_), _) | (_, Value::Float(_)) => {
                a == b
                    || a.is_nan() && b.is_nan()
                    || a.is_finite() && (a - b).abs() <= self.tolerance * a.abs().max(1.0)
            }
            (Value::Bool(_), _) | (_, Value::Bool(_)) => a == b,
            _ => false,
        }
    }
}

fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Bool(value) => Some(u8::from(*value).into()),
        Value::Int(value) => Some(*value as f64),
        Value::Big(digits) => digits.parse().ok(),
        Value::Float(value) => Some(*value),
        _ => None,
    }
}

fn arranged(items: &[Value], is_free: bool, inner: Order) -> Vec<&Value> {
    match is_free {
        true => items
            .iter()
            .sorted_by(|a, b| compare(a, b, inner))
            .collect(),
        false => items.iter().collect(),
    }
}

/// A total order, in which values that are the same but for a free order stand together.
fn compare(first: &Value, second: &Value, order: Order) -> Ordering {
    let rank = |value: &Value| (number(value).is_none(), value.items().is_none());
    rank(first).cmp(&rank(second)).then_with(|| {
        match (first, second, first.items().zip(second.items())) {
            (.., Some((own, other))) => {
                let [own, other] = [(first, own), (second, other)].map(|(whole, items)| {
                    arranged(
                        items,
                        order == Order::All || matches!(whole, Value::Set(_)),
                        order,
                    )
                });
                let unequal = own
                    .iter()
                    .zip(&other)
                    .map(|(a, b)| compare(a, b, order))
                    .find(|ordering| ordering.is_ne());
                unequal.unwrap_or(own.len().cmp(&other.len()))
            }
            (Value::Int(a), Value::Int(b), _) => a.cmp(b),
            _ => match number(first).zip(number(second)) {
                Some((a, b)) => (a + 0.0).total_cmp(&(b + 0.0)),
                None => first.to_string().cmp(&second.to_string()),
            },
        }
    })
}
