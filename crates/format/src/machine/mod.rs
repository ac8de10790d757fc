//! The state of a running format, shared by the validator, the generator and the shrinker.

pub mod arithmetic;
mod evaluate;
mod evidence;
mod small;
mod store;

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::error::EvalError;
use crate::limits::{STEPS, STEPS_PER_BYTE};
use crate::number::{Int, Value};
use crate::pattern::Pattern;
use crate::syntax::Program;
pub use store::{Key, Store};

/// Counts work, so that no format runs for ever.
pub struct Fuel {
    pub used: u64,
    pub allowed: u64,
}

impl Fuel {
    #[inline]
    pub fn burn(&mut self, steps: u64) -> Result<(), EvalError> {
        self.used += steps;
        (!self.is_spent()).then_some(()).ok_or_else(Self::exhausted)
    }

    pub fn is_spent(&self) -> bool {
        self.used > self.allowed
    }

    /// Allows the steps that so many bytes of input earn.
    #[inline]
    pub fn allow_for(&mut self, bytes: usize) {
        self.allowed = self.allowed.max(STEPS + STEPS_PER_BYTE * bytes as u64);
    }

    #[cold]
    fn exhausted() -> EvalError {
        EvalError::new(format!(
            "the format passes the limit of {STEPS} steps plus {STEPS_PER_BYTE} for each byte of input; is a loop endless?"
        ))
    }
}

pub struct Machine<'a> {
    pub program: &'a Program,
    pub store: Store,
    pub fuel: Fuel,
    /// The next byte of input, or `None` at its end.
    pub ahead: Option<u8>,
    /// The value of `Expr::Hole`.
    pub hole: Value,
    /// Whether an integer may stand in for a string of that length, as it does in estimates.
    pub is_sketching: bool,
    /// For `Test::Fresh`: fingerprints of the tuples in each `UNIQUE` group.
    pub taken: Vec<FxHashSet<u64>>,
    /// For `Test::Stopping`: the loops that should end.
    pub stopping: Vec<usize>,
    /// Regular expressions that were compiled from variables.
    patterns: Vec<Arc<Pattern>>,
}

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self {
            program,
            store: Store::new(program),
            fuel: Fuel {
                used: 0,
                allowed: STEPS,
            },
            ahead: None,
            hole: Int::ZERO.into(),
            is_sketching: false,
            taken: Vec::new(),
            stopping: Vec::new(),
            patterns: Vec::new(),
        }
    }
}

/// A hash that stands in for the value. A collision only makes the generator skip a
/// value that was free.
pub fn fingerprint(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}
