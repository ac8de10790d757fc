//! Chooses counts and lengths within the budget.

use banrye_choices::sizing::{Sizing, Standing};

use super::{Fill, Generator, Style};
use crate::number::Int;
use crate::plan::{Interval, Role};
use crate::syntax::Command;

impl<'a> Generator<'a, '_> {
    /// Chooses an integer that the plan takes for a size, or `None` if it costs nothing here.
    pub(super) fn count(&mut self, command: &'a Command, interval: &Interval) -> Option<Int> {
        // At level 2 no later factor of zero can hide the cost.
        let level = Int::Small(2);
        let least = self.cost_with(command, &interval.lo, &level);
        if least != self.cost_with(command, &interval.hi, &level) {
            return Some(self.size(command, interval));
        }
        if self.plan.of(command).role != Role::StoredSize || self.loops.is_empty() {
            return None;
        }
        // The cost comes in a later loop, so the iterations of this one share the budget evenly.
        let rounds: f64 = self.loops.iter().map(|at| at.count as f64).product();
        let share = Int::from((self.budget / rounds - least).max(0.0) as usize);
        let (lo, sizing) = (&interval.lo, self.sizing(command));
        let most = sizing.wish(self.draw, lo, &share.within(lo, &interval.hi));
        Some(sizing.choose(self.draw, lo, most))
    }

    /// Chooses a count or a length whose cost comes within the current scope.
    pub(super) fn size(&mut self, command: &'a Command, interval: &Interval) -> Int {
        if interval.lo >= interval.hi {
            return interval.lo.clone();
        }
        let (sizing, allowance) = (self.sizing(command), self.limit - self.spent);
        let wish = sizing.wish(self.draw, &interval.lo, &interval.hi);
        let fits = |size: &Int, level: &Int| self.cost_with(command, size, level) <= allowance;
        let most = sizing.afford(&interval.lo, wish, fits);
        sizing.choose(self.draw, &interval.lo, most)
    }

    /// Chooses an integer that limits others, or `None` to treat it as any other value.
    pub(super) fn scale(&mut self, command: &Command, interval: &Interval) -> Option<Int> {
        if self.fill == Fill::Full || self.limits_the_edge(command) {
            return Some(interval.hi.clone());
        }
        // A graph is mostly of interest when it has no more vertices than its edges can touch.
        let near = Int::from(self.budget as usize / 2 + 2).within(&interval.lo, &interval.hi);
        match self.draw.up_to(3) {
            0 => Some(self.draw.logarithmic(&interval.lo, &near)),
            1 => Some(self.draw.uniform(&interval.lo, &near)),
            _ => None,
        }
    }

    fn limits_the_edge(&self, command: &Command) -> bool {
        let own = command.assigns();
        self.edge.is_some_and(|(_, limits)| limits & own != 0)
    }

    fn sizing(&mut self, command: &Command) -> Sizing {
        if self.is_retrying && self.ceiling.is_none() {
            return Sizing::of(Fill::Any, Standing::Other, Style::drawn(self.draw));
        }
        let standing = match self.edge {
            Some((id, _)) if id == command.id => Standing::Edge,
            _ if self.limits_the_edge(command) => Standing::Support,
            _ => Standing::Other,
        };
        Sizing::of(self.fill, standing, self.style(command))
    }
}
