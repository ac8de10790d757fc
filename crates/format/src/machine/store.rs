//! Variables and arrays, with a way to take assignments back.

use std::collections::BTreeMap;
use std::mem;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::number::{Int, Value};
use crate::syntax::{Program, Var, bit};

/// The evaluated indices of a place. The common shapes need no allocation.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key {
    Scalar,
    One(i64),
    Two(i64, i64),
    Many(Vec<Value>),
}

impl Key {
    pub fn then(self, index: Value) -> Key {
        match (self, index) {
            (Key::Scalar, Value::Int(Int::Small(first))) => Key::One(first),
            (Key::One(first), Value::Int(Int::Small(second))) => Key::Two(first, second),
            (key, index) => {
                let mut indices = key.into_indices();
                indices.push(index);
                Key::Many(indices)
            }
        }
    }

    pub fn into_indices(self) -> Vec<Value> {
        let small = |index| Value::Int(Int::Small(index));
        match self {
            Key::Scalar => Vec::new(),
            Key::One(first) => vec![small(first)],
            Key::Two(first, second) => vec![small(first), small(second)],
            Key::Many(indices) => indices,
        }
    }
}

#[derive(Default)]
struct Variable {
    scalar: Option<Value>,
    /// The elements with the lowest indices, which need no hashing.
    leading: Vec<Option<Value>>,
    /// How many of those there are.
    leading_count: usize,
    elements: FxHashMap<Key, Value>,
    /// How often each value occurs, kept only for arrays that `INARRAY` searches.
    members: Option<BTreeMap<Value, usize>>,
}

impl Variable {
    #[inline(always)]
    fn replace(&mut self, key: &Key, value: Option<Value>) -> Option<Value> {
        match key {
            Key::Scalar if self.members.is_none() => mem::replace(&mut self.scalar, value),
            _ => self.replace_element(key, value),
        }
    }

    /// Whether an index is among the leading ones, which grow to hold it unless they would be sparse.
    fn leads(&mut self, index: usize) -> bool {
        let is_near = (self.leading.len()..2 * self.leading_count + 2).contains(&index);
        if is_near && self.elements.is_empty() {
            self.leading.resize(2 * index + 8, None);
        }
        index < self.leading.len()
    }

    fn replace_element(&mut self, key: &Key, value: Option<Value>) -> Option<Value> {
        if let (Some(members), Some(value)) = (&mut self.members, &value) {
            *members.entry(value.clone()).or_default() += 1;
        }
        let old = match (key, value) {
            (Key::Scalar, value) => mem::replace(&mut self.scalar, value),
            (&Key::One(index), value) if self.leads(index as usize) => {
                self.leading_count += usize::from(value.is_some());
                let old = mem::replace(&mut self.leading[index as usize], value);
                self.leading_count -= usize::from(old.is_some());
                old
            }
            (_, Some(value)) => self.elements.insert(key.clone(), value),
            (_, None) => self.elements.remove(key),
        };
        if let (Some(members), Some(old)) = (&mut self.members, &old)
            && let Some(count) = members.get_mut(old)
        {
            *count -= 1;
            if *count == 0 {
                members.remove(old);
            }
        }
        old
    }
}

enum Undo {
    Assign(Var, Key, Option<Value>),
    Unset(Var, Box<Variable>),
}

/// Why `UNIQUE` does not hold.
pub enum Clash {
    DifferentIndices,
    Repeated(Key, Key),
}

pub struct Store {
    variables: Vec<Variable>,
    trail: Option<Vec<Undo>>,
}

impl Store {
    pub fn new(program: &Program) -> Store {
        let variable = |var| Variable {
            members: (program.searched & bit(var) != 0).then(BTreeMap::new),
            ..Variable::default()
        };
        Store {
            variables: (0..program.names.len()).map(variable).collect(),
            trail: None,
        }
    }

    #[inline(always)]
    pub fn get(&self, var: Var, key: &Key) -> Option<&Value> {
        let variable = &self.variables[var];
        match *key {
            Key::Scalar => variable.scalar.as_ref(),
            Key::One(index) if (index as usize) < variable.leading.len() => {
                variable.leading[index as usize].as_ref()
            }
            _ => variable.elements.get(key),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, var: Var, key: Key, value: Value) {
        let old = self.variables[var].replace(&key, Some(value));
        if let Some(trail) = &mut self.trail {
            trail.push(Undo::Assign(var, key, old));
        }
    }

    pub fn unset(&mut self, var: Var) {
        let old = mem::take(&mut self.variables[var]);
        self.variables[var].members = old.members.as_ref().map(|_| BTreeMap::new());
        if let Some(trail) = &mut self.trail {
            trail.push(Undo::Unset(var, Box::new(old)));
        }
    }

    /// A point to [`rewind`](Self::rewind) to. Changes are recorded from the first call on.
    pub fn mark(&mut self) -> usize {
        let trail = self.trail.get_or_insert_with(|| Vec::with_capacity(16));
        trail.len()
    }

    pub fn rewind(&mut self, mark: usize) {
        for undo in self.trail.get_or_insert_default().drain(mark..).rev() {
            match undo {
                Undo::Assign(var, key, old) => drop(self.variables[var].replace(&key, old)),
                Undo::Unset(var, old) => self.variables[var] = *old,
            }
        }
    }

    pub fn len(&self, var: Var) -> usize {
        let variable = &self.variables[var];
        variable.leading_count + variable.elements.len() + usize::from(variable.scalar.is_some())
    }

    /// The distinct values of an array that `INARRAY` searches.
    pub fn members(&self, var: Var) -> Option<&BTreeMap<Value, usize>> {
        self.variables[var].members.as_ref()
    }

    fn keys(&self, var: Var) -> impl Iterator<Item = Key> {
        let variable = &self.variables[var];
        let scalar = variable.scalar.iter().map(|_| Key::Scalar);
        let leading = variable.leading.iter().positions(Option::is_some);
        let leading = leading.map(|index| Key::One(index as i64));
        (scalar.chain(leading)).chain(variable.elements.keys().cloned())
    }

    /// What keeps the tuples of `arrays` from being unique, if anything.
    pub fn clash(&self, arrays: &[Var]) -> Option<Clash> {
        let mut keys = Vec::with_capacity(self.len(arrays[0]));
        keys.extend(self.keys(arrays[0]));
        let mut cells = Vec::with_capacity(keys.len() * arrays.len());
        for key in &keys {
            cells.extend(arrays.iter().filter_map(|&var| self.get(var, key)));
        }
        if cells.len() != keys.len() * arrays.len()
            || arrays.iter().any(|&var| self.len(var) != keys.len())
        {
            return Some(Clash::DifferentIndices);
        }
        let mut seen = FxHashSet::with_capacity_and_hasher(keys.len(), Default::default());
        if cells.chunks(arrays.len()).all(|tuple| seen.insert(tuple)) {
            return None;
        }
        // Name the earliest repeat, whatever order the table holds.
        let mut rows: Vec<_> = keys.iter().zip(cells.chunks(arrays.len())).collect();
        rows.sort_unstable_by_key(|&(key, _)| key);
        let mut first_seen = FxHashMap::default();
        rows.into_iter().find_map(|(key, tuple)| {
            let first = first_seen.insert(tuple, key)?;
            Some(Clash::Repeated(first.clone(), key.clone()))
        })
    }
}
