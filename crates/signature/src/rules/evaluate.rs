//! What rules say of the values that have been chosen.

use std::borrow::Cow;

use super::parser::MOST_INDICES;
use super::{Claim, Expr, Operator, Place, Rule, Test};
use crate::data::Data;
use crate::sites::Sites;

pub type Indices = [usize; MOST_INDICES];

/// The value of each variable, as far as it is chosen.
#[derive(Clone, Copy)]
pub struct State<'a> {
    pub sites: &'a Sites,
    pub values: &'a [Data],
}

/// A position is a variable, and then an index for each step into it.
pub fn at<'a>(values: &'a [Data], position: &[usize]) -> Option<&'a Data> {
    let (&first, steps) = position.split_first()?;
    steps
        .iter()
        .try_fold(&values[first], |data, &step| match data {
            Data::Unset => Some(data),
            _ => data.items().get(step),
        })
}

/// There must be such a position.
pub fn at_mut<'a>(values: &'a mut [Data], position: &[usize]) -> &'a mut Data {
    position[1..]
        .iter()
        .fold(&mut values[position[0]], |data, &step| {
            &mut data.items_mut()[step]
        })
}

impl Operator {
    /// As in Python, but that integers saturate. `None` where Python would raise.
    pub(super) fn apply(self, left: &Data, right: &Data) -> Option<Data> {
        if let (&Data::Int(a), &Data::Int(b)) = (left, right) {
            let floor = || Some(a.checked_div(b)? - i128::from(a % b != 0 && (a < 0) != (b < 0)));
            let exact = match self {
                Operator::Add => Some(a.saturating_add(b)),
                Operator::Subtract => Some(a.saturating_sub(b)),
                Operator::Multiply => Some(a.saturating_mul(b)),
                Operator::Divide => a.checked_rem(b).filter(|&rest| rest == 0).map(|_| a / b),
                Operator::Floor => Some(floor()?),
                Operator::Remainder => Some(a.wrapping_sub(floor()?.wrapping_mul(b))),
                Operator::Power => u32::try_from(b).ok().map(|b| a.saturating_pow(b)),
                Operator::Least => Some(a.min(b)),
                Operator::Greatest => Some(a.max(b)),
            };
            if let Some(exact) = exact {
                return Some(Data::Int(exact));
            }
        }
        let (a, b) = (left.float()?, right.float()?);
        Some(Data::Float(match self {
            Operator::Divide | Operator::Floor | Operator::Remainder if b == 0.0 => return None,
            Operator::Add => a + b,
            Operator::Subtract => a - b,
            Operator::Multiply => a * b,
            Operator::Divide => a / b,
            Operator::Floor => (a / b).floor(),
            Operator::Remainder => a - (a / b).floor() * b,
            Operator::Power => a.powf(b),
            Operator::Least => a.min(b),
            Operator::Greatest => a.max(b),
        }))
    }
}

impl<'a> State<'a> {
    pub(super) fn step(self, step: &Expr, indices: &Indices) -> Option<usize> {
        match step {
            Expr::Index(nth) => Some(indices[*nth]),
            _ => self.value(step, indices)?.int()?.try_into().ok(),
        }
    }

    /// `None` if there is no such place. What lies in an unset list is unset.
    pub(super) fn find(self, place: &Place, indices: &Indices) -> Option<&'a Data> {
        place
            .steps
            .iter()
            .try_fold(&self.values[place.variable], |data, step| match data {
                Data::Unset => Some(data),
                _ => data.items().get(self.step(step, indices)?),
            })
    }

    /// Every position of a place, for all values of its indices.
    pub fn positions(self, place: &Place) -> Vec<Vec<usize>> {
        let mut positions = vec![vec![place.variable]];
        for step in &place.steps {
            let onward = |position: Vec<usize>| {
                let length = at(self.values, &position).map_or(0, |list| list.items().len());
                let steps = match step {
                    Expr::Index(_) => 0..length,
                    _ => self
                        .step(step, &Indices::default())
                        .map_or(0..0, |nth| nth..length.min(nth + 1)),
                };
                steps.map(move |step| [&position[..], &[step]].concat())
            };
            positions = positions.into_iter().flat_map(onward).collect();
        }
        positions
    }

    /// The values at those positions.
    pub fn column(self, place: &Place) -> Vec<&'a Data> {
        let mut column = vec![&self.values[place.variable]];
        for step in &place.steps {
            let items = column.into_iter().map(Data::items);
            column = match step {
                Expr::Index(_) => items.flatten().collect(),
                _ => items
                    .filter_map(|items| items.get(self.step(step, &Indices::default())?))
                    .collect(),
            };
        }
        column
    }

    /// `None` if it rests on a value that is unset or not there.
    pub fn value<'e>(self, expr: &'e Expr, indices: &Indices) -> Option<Cow<'e, Data>>
    where
        'a: 'e,
    {
        let measure = |place: &Place, data: &'a Data| match data {
            Data::Unset => None,
            _ if place.is_length => Some(Cow::Owned(Data::Int(data.items().len() as i128))),
            _ => Some(Cow::Borrowed(data)),
        };
        let is_set = |place: &Place| !matches!(self.values[place.variable], Data::Unset);
        Some(Cow::Owned(match expr {
            Expr::Constant(value) => return Some(Cow::Borrowed(value)),
            Expr::Place(place) => return measure(place, self.find(place, indices)?),
            Expr::Index(nth) => Data::Int(indices[*nth] as i128),
            Expr::Sum(place) | Expr::Count(place, _) if !is_set(place) => return None,
            Expr::Sum(place) => {
                let add = |sum: Data, data| Operator::Add.apply(&sum, &*measure(place, data)?);
                self.column(place).into_iter().try_fold(Data::Int(0), add)?
            }
            Expr::Count(place, counted) => {
                let add = |count: i128, data| {
                    Some(count + i128::from(*measure(place, data)? == *counted))
                };
                Data::Int(self.column(place).into_iter().try_fold(0, add)?)
            }
            Expr::Binary(operator, sides) => operator.apply(
                &*self.value(&sides[0], indices)?,
                &*self.value(&sides[1], indices)?,
            )?,
        }))
    }

    /// What cannot be told yet, or is about a place that is not there, passes.
    pub fn passes(self, test: &Test, indices: &Indices) -> bool {
        let chosen = |place| {
            self.find(place, indices)
                .filter(|data| !matches!(data, Data::Unset))
        };
        let is_a_number = |data: &Data| !data.float().is_some_and(f64::is_nan);
        match test {
            Test::Compare(left, relation, right) => {
                match (self.value(left, indices), self.value(right, indices)) {
                    (Some(left), Some(right)) => {
                        is_a_number(&left)
                            && is_a_number(&right)
                            && relation.allows(left.cmp(&right))
                    }
                    _ => true,
                }
            }
            Test::Among(place, options) => {
                chosen(place).is_none_or(|data| options.binary_search(data).is_ok())
            }
            Test::Member(place, list) => {
                chosen(place).is_none_or(|data| self.column(list).contains(&data))
            }
            Test::All(tests) => tests.iter().all(|test| self.passes(test, indices)),
            Test::Any(tests) => tests.iter().any(|test| self.passes(test, indices)),
        }
    }

    fn passes_for_all(self, test: &Test, lists: &[Place], indices: &mut Indices) -> bool {
        let Some((list, inner)) = lists.split_first() else {
            return self.passes(test, indices);
        };
        let Some((&Expr::Index(own), steps)) = list.steps.split_last() else {
            return true;
        };
        let walk = |data: &'a Data, step| data.items().get(self.step(step, indices)?);
        let length = steps
            .iter()
            .try_fold(&self.values[list.variable], walk)
            .map_or(0, |data| data.items().len());
        (0..length).all(|nth| {
            indices[own] = nth;
            self.passes_for_all(test, inner, indices)
        })
    }

    pub fn keeps(self, rule: &Rule) -> bool {
        match &rule.claim {
            Claim::Holds(Test::Member(place, list)) => {
                let allowed = rustc_hash::FxHashSet::from_iter(self.column(list));
                self.column(place)
                    .iter()
                    .all(|value| allowed.contains(value))
            }
            Claim::Holds(test) => self.passes_for_all(test, &rule.indices, &mut Indices::default()),
            Claim::Distinct(places) => self.are_distinct(places),
            Claim::Unique(place) => self.is_unique(place),
            Claim::Sorted(place, barred) => self.is_sorted(place, *barred),
            Claim::Shaped(place, shape) => self
                .column(place)
                .into_iter()
                .all(|list| self.has_shape(place, list, *shape)),
        }
    }
}
