//! The three types of the language.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use banrye_choices::pattern::wide::legible;

use super::{Int, Ratio, decimal};
use crate::error::abridge;

/// Equal numbers are equal values whatever their type; strings sort after numbers.
#[derive(Clone, Debug)]
pub enum Value {
    Int(Int),
    Float(Arc<Ratio>),
    Text(Arc<[u8]>),
}

impl Value {
    pub fn as_int(&self) -> Option<&Int> {
        match self {
            Value::Int(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&[u8]> {
        match self {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn to_ratio(&self) -> Option<Ratio> {
        match self {
            Value::Int(value) => Some(value.clone().into()),
            Value::Float(value) => Some(Ratio::clone(value)),
            Value::Text(_) => None,
        }
    }

    /// The steps that handling this value costs beyond those of a machine integer.
    #[inline]
    pub fn effort(&self) -> u64 {
        let quadratic = |bits: u64| 8 + bits / 64 + (bits / 64).pow(2) / 32;
        match self {
            Value::Int(Int::Small(_)) => 0,
            Value::Int(value) => quadratic(value.bits()),
            Value::Float(value) => quadratic(value.bits()),
            Value::Text(text) => text.len() as u64 / 64,
        }
    }
}

impl From<Int> for Value {
    fn from(value: Int) -> Value {
        Value::Int(value)
    }
}

impl From<Ratio> for Value {
    fn from(value: Ratio) -> Value {
        Value::Float(Arc::new(value))
    }
}

impl From<&[u8]> for Value {
    fn from(text: &[u8]) -> Value {
        Value::Text(text.into())
    }
}

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Value::Int(a), Value::Int(b)) => a.cmp(b),
            _ => match (self.to_ratio(), other.to_ratio()) {
                (Some(a), Some(b)) => a.compare(&b),
                _ => self.as_text().cmp(&other.as_text()),
            },
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Value::Int(value) => value.hash(state),
            Value::Float(value) if (&value.numerator % &value.denominator).is_zero() => {
                value.floor_times(&Int::ONE).hash(state);
            }
            Value::Float(value) => value.floor_times(&Int::from(u128::MAX)).hash(state),
            Value::Text(text) => text.hash(state),
        }
    }
}

/// The short form that messages use.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Value::Int(value) => value.to_string(),
            Value::Float(value) => decimal::describe(value),
            Value::Text(text) => format!("\"{}\"", legible(text)),
        };
        formatter.write_str(&abridge(&text))
    }
}
