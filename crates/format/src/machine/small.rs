//! Evaluates on machine integers, as nearly every expression allows. It never has the last word on
//! an error: what it cannot do is evaluated again in full.

use super::{Key, Machine};
use crate::number::{Int, Value};
use crate::syntax::{Expr, Operator, Place};

impl Machine<'_> {
    #[inline(always)]
    pub fn small(&mut self, expr: &Expr) -> Option<i64> {
        self.fuel.used += 1;
        match expr {
            Expr::Constant(value) => small(value),
            Expr::Hole => small(&self.hole),
            Expr::Load(place) if place.index.is_empty() => {
                small(self.store.get(place.var, &Key::Scalar)?)
            }
            _ => self.compound(expr),
        }
    }

    #[inline(always)]
    pub fn small_key(&mut self, place: &Place) -> Option<Key> {
        match &place.index[..] {
            [] => Some(Key::Scalar),
            [index] => self.small(index).map(Key::One),
            _ => None,
        }
    }

    fn compound(&mut self, expr: &Expr) -> Option<i64> {
        match expr {
            Expr::Load(place) => {
                self.fuel.used += 4;
                let key = self.small_key(place)?;
                small(self.store.get(place.var, &key)?)
            }
            Expr::Length(inner) => {
                let value = match &**inner {
                    Expr::Hole => &self.hole,
                    Expr::Load(place) if place.index.is_empty() => {
                        self.store.get(place.var, &Key::Scalar)?
                    }
                    _ => return None,
                };
                let may_stand_in = self.is_sketching || matches!(**inner, Expr::Hole);
                match value {
                    Value::Text(text) => Some(text.len() as i64),
                    length => small(length).filter(|_| may_stand_in),
                }
            }
            Expr::Binary(operator, left, right) => {
                self.fuel.used += 2;
                let (left, right) = (self.small(left)?, self.small(right)?);
                match operator {
                    Operator::Add => left.checked_add(right),
                    Operator::Subtract => left.checked_sub(right),
                    Operator::Multiply => left.checked_mul(right),
                    Operator::Divide => left.checked_div(right),
                    Operator::Remainder => left.checked_rem(right),
                    Operator::Power => left.checked_pow(right.try_into().ok()?),
                }
            }
            _ => None,
        }
    }
}

fn small(value: &Value) -> Option<i64> {
    match value {
        Value::Int(Int::Small(value)) => Some(*value),
        _ => None,
    }
}
