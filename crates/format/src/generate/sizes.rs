//! Chooses counts and lengths within the budget.

use super::{Fill, Generator, Style};
use crate::number::Int;
use crate::plan::{Interval, Role};
use crate::syntax::{Command, bit};
use banrye_choices::style::Sizing;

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
        let rounds: f64 = self
            .loops
            .iter()
            .map(|progress| progress.count as f64)
            .product();
        let share = Int::from((self.budget / rounds - least).max(0.0) as usize);
        let most = share.within(&interval.lo, &interval.hi);
        Some(self.sized(command, &interval.lo, |_, _| most.clone()))
    }

    /// Chooses a count or a length whose cost comes within the current scope.
    pub(super) fn size(&mut self, command: &'a Command, interval: &Interval) -> Int {
        if interval.lo >= interval.hi {
            return interval.lo.clone();
        }
        self.sized(command, &interval.lo, |this, most| {
            this.affordable(command, interval, most)
        })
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
        let own = command.target().map_or(0, |place| bit(place.var));
        self.edge.is_some_and(|(_, limits)| limits & own != 0)
    }

    fn sizing(&mut self, command: &Command) -> Sizing {
        if self.is_retrying && self.ceiling.is_none() {
            return Style::drawn(self.draw).sizing();
        }
        match self.fill {
            Fill::Any => self.style(command).sizing(),
            Fill::Full => Sizing::BalancedLimit,
            Fill::Edge if self.edge.is_some_and(|(id, _)| id == command.id) => Sizing::Limit,
            Fill::Edge if self.limits_the_edge(command) => Sizing::BalancedLimit,
            Fill::Edge => Sizing::Small,
        }
    }

    /// `largest` gives the largest size that fits the budget in the given way.
    fn sized(
        &mut self,
        command: &Command,
        lo: &Int,
        largest: impl Fn(&mut Self, Reach) -> Int,
    ) -> Int {
        let sizing = self.sizing(command);
        let reach = match sizing {
            Sizing::Small => {
                // A count of zero would hide the count inside it that should reach its limit.
                let from = if self.fill == Fill::Edge {
                    lo.max(&Int::ONE)
                } else {
                    lo
                };
                Reach::UpTo(from + self.draw.pick(&[0, 0, 1, 1, 2, 3]))
            }
            Sizing::Balanced | Sizing::BalancedLimit => Reach::Balanced,
            Sizing::Logarithmic | Sizing::Uniform | Sizing::Limit => Reach::Alone,
        };
        let most = largest(self, reach.clone());
        match (sizing, reach) {
            (_, Reach::UpTo(wanted)) => wanted.min(most),
            (Sizing::Logarithmic, _) => self.draw.logarithmic(lo, &most),
            (Sizing::Balanced | Sizing::Uniform, _) => self.draw.uniform(lo, &most),
            _ => most,
        }
    }

    /// The largest size in `interval` that keeps the scope within its limit, or the least of all.
    fn affordable(&mut self, command: &'a Command, interval: &Interval, reach: Reach) -> Int {
        let allowance = self.limit - self.spent;
        let mut fits = |size: &Int| {
            let level = if matches!(reach, Reach::Balanced) {
                size
            } else {
                &Int::ZERO
            };
            self.cost_with(command, size, level) <= allowance
        };
        let mut too_large = match &reach {
            Reach::UpTo(wanted) => wanted.min(&interval.hi).clone(),
            _ => interval.hi.clone(),
        };
        if too_large <= interval.lo || fits(&too_large) {
            return too_large;
        }
        // Galloping keeps the search short when the budget is far below the limit.
        let (mut fitting, mut stride) = (interval.lo.clone(), 1);
        while &too_large - &fitting > Int::ONE && stride < 1 << 60 {
            let trial = &fitting + &(&too_large - &fitting).halved(1).min(Int::Small(stride));
            if fits(&trial) {
                (fitting, stride) = (trial, stride * 2);
            } else {
                too_large = trial;
            }
        }
        fitting
    }
}

/// What a size must leave for the sizes after it.
#[derive(Clone)]
enum Reach {
    /// Only their minimum.
    Alone,
    /// Enough for each to be as large as this one.
    Balanced,
    /// Only their minimum, and no more than this is wanted.
    UpTo(Int),
}
