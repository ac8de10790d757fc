//! Proposes whole graphs for a loop that reads pairs of vertices.

use banrye_choices::graphs::{self, Direction};
use itertools::Itertools;

use super::Generator;
use crate::number::Int;
use crate::syntax::{Command, Expr, Kind, Loop, Shape};

impl Generator<'_, '_> {
    pub(super) fn propose_edges(&mut self, repeat: &Loop, count: usize) -> Option<()> {
        let ((from, lo, first_hi), (to, _, hi)) =
            repeat.body.iter().filter_map(label_range).next_tuple()?;
        self.proposals
            .resize(self.machine.program.command_count, Vec::new());
        (self.proposals[from.id], self.proposals[to.id]) = Default::default();
        let lo = self.machine.int(lo).ok()?;
        let hi = self
            .machine
            .int(hi)
            .or_else(|_| self.machine.int(first_hi))
            .ok()?;
        // Chance almost never completes a large tree.
        let asserts = (repeat.body.iter()).any(|inner| matches!(inner.kind, Kind::Assert(..)));
        let is_needed =
            asserts && &hi - &lo == count.into() && count > 8 || self.is_a_later_attempt;
        if hi <= lo || !self.heeds_rules || !is_needed && !self.draw.chance(35) {
            return None;
        }
        let direction = match !self.plan.of(to).rules.is_empty() && self.draw.chance(50) {
            true => Direction::Ascending,
            false => self.draw.pick(&[Direction::Any, Direction::Acyclic]),
        };
        let edges = graphs::edges(self.draw, (&lo, &hi), count, direction, is_needed);
        (self.proposals[from.id], self.proposals[to.id]) =
            edges.into_iter().map(|[a, b]| (a, b)).unzip();
        Some(())
    }

    /// What is proposed for a read in this iteration.
    #[inline]
    pub(super) fn proposed(&self, command: &Command) -> Option<Int> {
        let values = self
            .proposals
            .get(command.id)
            .filter(|_| !self.is_retrying)?;
        values.get(self.progress()?.index).cloned()
    }
}

/// An integer whose upper limit was read before it.
fn label_range(command: &Command) -> Option<(&Command, &Expr, &Expr)> {
    match &command.read()?.shape {
        Shape::Int(lo, hi) if hi.vars() != 0 => Some((command, lo, hi)),
        _ => None,
    }
}
