//! Evaluates on machine integers, as nearly every expression allows. It never has the last word on
//! an error: what it cannot do is evaluated again in full.

use super::{Key, Machine};
use crate::number::{Int, Value};
use crate::syntax::{Expr, Operator};

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn small(&mut self, expr: &Expr) -> Option<i64> {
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

    fn compound(&mut self, expr: &Expr) -> Option<i64> {
        match expr {
            Expr::Load(place) if place.index.len() == 1 => {
                self.fuel.used += 4;
                let key = Key::One(self.small(&place.index[0])?);
                small(self.store.get(place.var, &key)?)
            }
            Expr::Length(inner) if matches!(**inner, Expr::Hole) => small(&self.hole),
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
