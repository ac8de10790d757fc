//! Evaluates expressions, tests and the arguments of commands.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Key, Machine, arithmetic, fingerprint};
use crate::error::EvalError;
use crate::limits::{REGEX_BYTES, REPEATS};
use crate::number::decimal::FloatRange;
use crate::number::{Int, Ratio, Value};
use crate::pattern::{Pattern, compile};
use crate::plan::Interval;
use crate::syntax::{Expr, FloatShape, Loop, Place, Test, Var};

impl Machine<'_> {
    pub fn value(&mut self, expr: &Expr) -> Result<Value, EvalError> {
        let value = match expr {
            Expr::Constant(value) => value.clone(),
            Expr::Hole => self.hole.clone(),
            Expr::Load(place) => {
                let key = self.key(place)?;
                match self.store.get(place.var, &key) {
                    Some(value) => value.clone(),
                    None => return Err(EvalError::Undefined(self.name(place.var, key).into())),
                }
            }
            Expr::Negate(inner) => match self.value(inner)? {
                Value::Int(value) => (-&value).into(),
                Value::Float(value) => value.negated().into(),
                text => return Err(mistyped("a number", &text)),
            },
            Expr::Binary(operator, left, right) => {
                self.fuel.used += 2;
                arithmetic::apply(*operator, &self.value(left)?, &self.value(right)?)?
            }
            Expr::Length(inner) => match self.value(inner)? {
                Value::Text(text) => Int::from(text.len()).into(),
                length if self.is_sketching || matches!(**inner, Expr::Hole) => length,
                other => return Err(mistyped("a string", &other)),
            },
        };
        self.fuel.burn(1 + value.effort())?;
        Ok(value)
    }

    #[inline(always)]
    pub fn int(&mut self, expr: &Expr) -> Result<Int, EvalError> {
        if let Some(value) = self.small(expr) {
            return Ok(Int::Small(value));
        }
        match self.value(expr)? {
            Value::Int(value) => Ok(value),
            other => Err(mistyped("an integer", &other)),
        }
    }

    #[inline(always)]
    pub fn interval(&mut self, lo: &Expr, hi: &Expr) -> Result<Interval, EvalError> {
        Ok(Interval::new(self.int(lo)?, self.int(hi)?))
    }

    #[inline(always)]
    pub fn compare(&mut self, left: &Expr, right: &Expr) -> Result<Ordering, EvalError> {
        if let Some(left) = self.small(left)
            && let Some(right) = self.small(right)
        {
            return Ok(left.cmp(&right));
        }
        self.compare_in_full(left, right)
    }

    fn compare_in_full(&mut self, left: &Expr, right: &Expr) -> Result<Ordering, EvalError> {
        let (left, right) = (self.value(left)?, self.value(right)?);
        let is_alike = left.as_text().is_some() == right.as_text().is_some();
        let unlike = || EvalError::new(format!("cannot compare {left} with {right}"));
        is_alike.then(|| left.cmp(&right)).ok_or_else(unlike)
    }

    fn ratio(&mut self, expr: &Expr) -> Result<Ratio, EvalError> {
        let value = self.value(expr)?;
        value.to_ratio().ok_or_else(|| mistyped("a number", &value))
    }

    pub fn text(&mut self, expr: &Expr) -> Result<Arc<[u8]>, EvalError> {
        match self.value(expr)? {
            Value::Text(text) => Ok(text),
            other => Err(mistyped("a string", &other)),
        }
    }

    #[inline(always)]
    pub fn key(&mut self, place: &Place) -> Result<Key, EvalError> {
        self.fuel.used += 4 * place.index.len() as u64;
        if let Some(key) = self.small_key(place) {
            return Ok(key);
        }
        let mut indices = place.index.iter();
        indices.try_fold(Key::Scalar, |key, index| Ok(key.then(self.value(index)?)))
    }

    #[inline(always)]
    pub fn assign(&mut self, place: &Place, value: Value) -> Result<(), EvalError> {
        let key = self.key(place)?;
        self.put(place.var, key, value);
        Ok(())
    }

    #[inline(always)]
    pub fn put(&mut self, var: Var, key: Key, value: Value) {
        // Charging for elements bounds the memory that a format can fill.
        self.fuel.used += if matches!(key, Key::Scalar) { 2 } else { 24 };
        self.store.set(var, key, value);
    }

    pub fn set(&mut self, place: &Place, expr: &Expr) -> Result<(), EvalError> {
        let value = self.quick_value(expr)?;
        self.assign(place, value)
    }

    #[inline(always)]
    fn quick_value(&mut self, expr: &Expr) -> Result<Value, EvalError> {
        match self.small(expr) {
            Some(value) => Ok(Int::Small(value).into()),
            None => self.value(expr),
        }
    }

    pub fn unset(&mut self, vars: &[Var]) {
        self.fuel.used += 16 * vars.len() as u64;
        vars.iter().for_each(|&var| self.store.unset(var));
    }

    /// Tells the counter of a loop, if it has one, how many iterations are done.
    #[inline(always)]
    pub fn count_to(&mut self, repeat: &Loop, done: usize) -> Result<(), EvalError> {
        self.fuel.burn(2)?;
        match &repeat.counter {
            Some(counter) => self.assign(counter, Int::from(done).into()),
            None => Ok(()),
        }
    }

    pub fn holds(&mut self, test: &Test) -> Result<bool, EvalError> {
        self.fuel.used += 1;
        Ok(match test {
            Test::Not(inner) => !self.holds(inner)?,
            Test::And(left, right) => self.holds(left)? && self.holds(right)?,
            Test::Or(left, right) => self.holds(left)? || self.holds(right)?,
            Test::Compare(relation, left, right) => relation.holds(self.compare(left, right)?),
            Test::Match(characters) => {
                let characters = self.text(characters)?;
                self.ahead.is_some_and(|byte| characters.contains(&byte))
            }
            Test::IsEof => self.ahead.is_none(),
            Test::Unique(arrays) => {
                let steps = (8 + 6 * self.store.len(arrays[0])) * arrays.len();
                self.fuel.burn(steps as u64)?;
                self.store.clash(arrays).is_none()
            }
            Test::InArray(value, array) => {
                let value = self.value(value)?;
                self.fuel.used += 8;
                let members = self.store.members(*array);
                members.is_some_and(|members| members.contains_key(&value))
            }
            Test::Fresh(group, tuple) => {
                let print = self.tuple_print(tuple)?;
                let taken = self.taken.get(*group);
                !taken.is_some_and(|taken| taken.contains(&print))
            }
            Test::Stopping(id) => self.stopping.contains(id),
        })
    }

    pub fn tuple_print(&mut self, tuple: &[Expr]) -> Result<u64, EvalError> {
        self.fuel.used += 4 * tuple.len() as u64;
        tuple.iter().try_fold(0, |print: u64, expr| {
            Ok(fingerprint((print, self.quick_value(expr)?)))
        })
    }

    pub fn repeat_count(&mut self, count: &Expr) -> Result<usize, EvalError> {
        let count = self.int(count)?;
        match count.to_u64() {
            Some(count) if count <= REPEATS => Ok(count as usize),
            _ => Err(EvalError::new(format!(
                "a repeat count must be from 0 to the limit of {REPEATS}, found {}",
                Value::Int(count)
            ))),
        }
    }

    pub fn float_range(&mut self, shape: &FloatShape) -> Result<FloatRange, EvalError> {
        let mut decimals = None;
        if let Some((least, most)) = &shape.decimals {
            let (least, most) = (self.int(least)?, self.int(most)?);
            if least.is_negative() || most.is_negative() {
                return Err(EvalError::new("a number of decimals may not be negative"));
            }
            decimals = Some((least.to_length(), most.to_length()));
        }
        Ok(FloatRange {
            lo: self.ratio(&shape.lo)?,
            hi: self.ratio(&shape.hi)?,
            decimals,
            notation: shape.notation,
        })
    }

    pub fn pattern(
        &mut self,
        source: &Expr,
        compiled: &Option<Arc<Pattern>>,
    ) -> Result<Arc<Pattern>, EvalError> {
        const CACHED: usize = 16;
        if let Some(pattern) = compiled {
            return Ok(pattern.clone());
        }
        let source = self.text(source)?;
        if let Some(pattern) = self.patterns.iter().find(|known| *known.source == *source) {
            return Ok(pattern.clone());
        }
        let length = source.len().min(REGEX_BYTES) as u64;
        self.fuel.burn(200 * (1 + length))?;
        let pattern = Arc::new(compile(&source).map_err(EvalError::new)?);
        self.patterns.truncate(CACHED - 1);
        self.patterns.insert(0, pattern.clone());
        Ok(pattern)
    }
}

#[cold]
fn mistyped(wanted: &str, found: &Value) -> EvalError {
    let kind = match found {
        Value::Int(_) => "integer",
        Value::Float(_) => "float",
        Value::Text(_) => "string",
    };
    EvalError::new(format!(
        "the format needs {wanted} here, found the {kind} {found}"
    ))
}
