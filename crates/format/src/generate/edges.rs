//! Proposes whole graphs for a loop that reads pairs of vertices.

use banrye_choices::graphs::{Direction, Graph};

use super::Generator;
use crate::number::Int;
use crate::syntax::{Command, Expr, Kind, Loop, Read, Shape};

impl Generator<'_, '_> {
    pub(super) fn propose_edges(&mut self, repeat: &Loop, count: usize) -> Option<()> {
        let labels: Vec<_> = repeat.body.iter().filter_map(label_range).take(2).collect();
        let [(from, lo, hi), (to, ..)] = labels[..] else {
            return None;
        };
        for end in [from, to] {
            self.proposals.remove(&end.id);
        }
        let lo = self.machine.int(lo).ok()?;
        let hi = label_range(to)
            .and_then(|(.., hi)| self.machine.int(hi).ok())
            .or_else(|| self.machine.int(hi).ok())?;
        let vertices = (&(&hi - &lo) + 1).to_length();
        // Chance almost never completes a large tree.
        let asserts = repeat
            .body
            .iter()
            .any(|command| matches!(command.kind, Kind::Assert(..)));
        let is_needed = asserts && vertices == count + 1 && count > 8 || self.is_a_later_attempt;
        if vertices < 2 || !self.heeds_rules || !is_needed && !self.draw.chance(35) {
            return None;
        }
        let is_ordered = !self.plan.of(to).rules.is_empty() && self.draw.chance(50);
        let graph = Graph {
            vertices,
            edges: count,
            is_connected: is_needed || self.draw.chance(60),
            direction: match is_ordered {
                true => Direction::Ascending,
                false => self.draw.pick(&[Direction::Any, Direction::Acyclic]),
            },
        };
        let label = |vertex: usize| &lo + &Int::from(vertex);
        let (first, second) = graph
            .propose(self.draw)
            .into_iter()
            .map(|(a, b)| (label(a), label(b)))
            .unzip();
        self.proposals.extend([(from.id, first), (to.id, second)]);
        Some(())
    }

    /// What is proposed for a read in this iteration.
    #[inline]
    pub(super) fn proposed(&self, command: &Command) -> Option<Int> {
        self.proposals
            .get(&command.id)?
            .get(self.progress()?.index)
            .cloned()
            .filter(|_| !self.is_retrying)
    }
}

/// An integer whose upper limit was read before it.
fn label_range(command: &Command) -> Option<(&Command, &Expr, &Expr)> {
    match &command.kind {
        Kind::Read(Read {
            shape: Shape::Int(lo, hi),
            ..
        }) if hi.vars() != 0 => Some((command, lo, hi)),
        _ => None,
    }
}
