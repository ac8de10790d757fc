//! What can be learnt about a format before running it: which values are sizes, and which later
//! assertions bear on each value. All of it is advice. The validator has the last word on every
//! generated or shrunk case.

mod roles;
mod rules;
mod solve;
mod unique;

use std::sync::OnceLock;

use crate::syntax::{Command, Expr, Program, Spot, Test, Var, VarSet, bit};
pub use solve::{Interval, Solver};

#[derive(Debug, Default)]
pub struct Plan {
    notes: Vec<Notes>,
    /// The arrays of each asserted `UNIQUE`.
    pub groups: Vec<Vec<Var>>,
    /// For each group, the conditions under which it is asserted.
    pub guards: Vec<Vec<Test>>,
    /// The variables that counts, lengths or their limits depend on.
    pub shaping: VarSet,
    /// For each variable, all that its value depends on, itself included.
    influences: Vec<VarSet>,
    /// The commands that choose a size, each with the variables that limit it.
    pub sizers: Vec<(usize, VarSet)>,
    /// The values of the smallest case, once the generator has estimated them.
    pub least_cost: OnceLock<f64>,
}

/// What is known about one command.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// For a read, conditions on its value; for a `WHILE` that peeks, on its count.
    pub rules: Vec<Rule>,
    /// The tuples of `UNIQUE` groups that are complete after this command.
    pub claims: Vec<(usize, Vec<Expr>)>,
    /// The `UNIQUE` groups that start afresh after this command.
    pub releases: Vec<usize>,
    /// The variables that may change if this command is generated again.
    pub draws: VarSet,
    /// One more than the last id inside this command.
    pub end: usize,
    pub role: Role,
    /// Whether a size is chosen inside this command.
    pub is_elastic: bool,
    /// Whether this is a `WHILE` that a value read in its body ends.
    pub has_sentinel: bool,
    pub trend: Option<Trend>,
    /// Whether the values of this read get used up, as under `UNIQUE`.
    pub is_scarce: bool,
    /// The earlier reads that make up a tuple with this one, by id and variable.
    pub partners: Vec<(usize, Var)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Value,
    /// Limits other values, like the vertices of a graph, but costs nothing itself.
    Scale,
    /// Governs a repeat or a length.
    Size,
    /// A size that is stored, so that its cost may come after the current iteration.
    StoredSize,
}

/// The direction of a sequence in which each value limits the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trend {
    Rising,
    Falling,
}

/// A later condition, restated in terms of the value being chosen, `Expr::Hole`.
#[derive(Clone, Debug)]
pub struct Rule {
    pub test: Test,
    pub spot: Spot,
    pub force: Force,
    /// Whether it bounds a running total.
    pub accumulates: bool,
    /// Whether a value that breaks it will go on breaking it.
    pub is_scarce: bool,
    /// Whether it looks only at the length of a string.
    pub is_on_length: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Force {
    Required,
    /// Makes a loop go on or end as the generator wishes, where that is possible.
    Steering,
    /// Must hold only once so many enclosing loops have ended.
    After(usize),
}

impl Plan {
    pub fn new(program: &Program) -> Plan {
        let mut plan = Plan {
            notes: vec![Notes::default(); program.command_count],

            influences: roles::influences(program),
            ..Plan::default()
        };
        plan.note_draws(&program.commands);
        plan.note_claims(&program.commands, &[]);
        plan.note_rules(&program.commands, Vec::new());
        plan.note_partners(&program.commands, &mut Vec::new());
        plan.note_roles(program);
        plan
    }

    #[inline]
    pub fn of(&self, command: &Command) -> &Notes {
        &self.notes[command.id]
    }

    /// `vars` and all that they depend on.
    pub fn behind(&self, vars: VarSet) -> VarSet {
        expand(vars, &self.influences)
    }
}

/// `vars` with the entry of `table` for each of them.
fn expand(vars: VarSet, table: &[VarSet]) -> VarSet {
    let members = (0..table.len()).filter(|&var| vars & bit(var) != 0);
    members.fold(vars, |all, var| all | table[var])
}

/// All that some rules depend on.
pub fn vars_of<'r>(rules: impl IntoIterator<Item = &'r Rule>) -> VarSet {
    rules
        .into_iter()
        .fold(0, |all, rule| all | rule.test.vars())
}
