//! Applies the plan's rules to the value that is being chosen.

use super::{Generator, Habit, Promise, Stuck};
use crate::number::{Int, Value};
use crate::plan::{Force, Interval, Rule, Solver, Trend, vars_of};
use crate::syntax::{Command, PEEK};

/// The first rounds also follow the wish to end or continue a loop.
pub const STEERED_ROUNDS: usize = 12;

impl<'a> Generator<'a, '_> {
    /// The candidates that the rules leave. `round` tells how hard the search has become.
    pub(super) fn narrowed(
        &mut self,
        command: &Command,
        mut interval: Interval,
        on_length: bool,
        scale: Option<&Int>,
        round: usize,
    ) -> Interval {
        let rules = self.rules(command).iter();
        for rule in rules.filter(|rule| !rule.is_scarce && rule.is_on_length == on_length) {
            let before = interval.clone();
            let mut solver = Solver::new(&mut self.machine);
            solver.scale = scale;
            if round % 2 == 1 {
                solver.choices = 1 << 16 | self.draw.up_to(0xffff);
            }
            if applies(rule, round) {
                solver.narrow(&rule.test, true, &mut interval);
            }
            let is_total = rule.accumulates && rule.force != Force::Steering;
            if is_total && !interval.is_empty() && round < 2 {
                self.leave_room(command, rule, &before, scale, &mut interval);
            }
        }
        if round < 2 && !interval.is_empty() {
            self.pace(command, &mut interval);
        }
        interval
    }

    /// Keeps a running total such that the iterations to come can still meet its bound.
    fn leave_room(
        &mut self,
        command: &Command,
        rule: &Rule,
        each: &Interval,
        scale: Option<&Int>,
        interval: &mut Interval,
    ) {
        let depth = match rule.force {
            Force::After(loops) => loops,
            _ => 1,
        };
        let (mut later, mut stride) = (0usize, 1usize);
        for progress in self.loops.iter().rev().take(depth) {
            later =
                later.saturating_add(stride.saturating_mul(progress.count - progress.index - 1));
            stride = stride.saturating_mul(progress.count);
        }
        let (later, rounds) = (Int::from(later), &Int::from(later) + 1);
        let mut total = Interval::new(&each.lo * &rounds, &each.hi * &rounds);
        let mut solver = Solver::new(&mut self.machine);
        solver.scale = scale;
        solver.narrow(&rule.test, true, &mut total);
        let mut room = interval.clone();
        room.at_least(&total.lo - &(&each.hi * &later));
        room.at_most(&total.hi - &(&each.lo * &later));
        if total.is_empty() || room.is_empty() {
            return;
        }
        if self.edge.is_none() && !self.style(command).has(Habit::Hoarding, 33) {
            let twice_the_mean = &(&total.hi * 2) / &rounds;
            room.at_most(twice_the_mean.max(room.lo.clone()));
        }
        *interval = room;
    }

    /// Keeps a sorted chain from using up its range before its last value.
    fn pace(&mut self, command: &Command, interval: &mut Interval) {
        let (Some(trend), Some(progress)) = (self.plan.of(command).trend, self.progress()) else {
            return;
        };
        let later = progress.count - progress.index - 1;
        let width = &interval.hi - &interval.lo;
        let slack = (&width - &later.into()).max(Int::ZERO);
        let stride = slack.scaled(2, later.max(1) as u64 + 1);
        // A chain that is longer than its range can only move by chance.
        let moves = width < later.into() && self.draw.uniform(&Int::ZERO, &later.into()) < width;
        let stride = &stride + i64::from(moves);
        match trend {
            Trend::Rising => interval.at_most(&interval.lo + &stride),
            Trend::Falling => interval.at_least(&interval.hi - &stride),
        }
    }

    /// The first rule that `value` breaks.
    #[inline]
    pub(super) fn broken_rule(
        &mut self,
        command: &Command,
        value: &Value,
        round: usize,
    ) -> Option<&'a Rule> {
        self.rules(command).iter().find(|rule| {
            applies(rule, round) && {
                self.machine.hole = value.clone();
                // What cannot be evaluated yet is left to the assertion itself.
                matches!(self.machine.holds(&rule.test), Ok(false))
            }
        })
    }

    /// Names the rule that blocks a read, or else the read itself.
    pub(super) fn no_value(
        &mut self,
        command: &Command,
        rule: Option<&Rule>,
        otherwise: &str,
    ) -> Box<Stuck> {
        let mut vars = command.uses() | vars_of(self.rules(command));
        if self.promise != Promise::ANYTHING {
            vars |= PEEK;
        }
        match rule {
            Some(rule) if rule.spot == command.spot || rule.is_scarce => self.stuck(
                rule.spot,
                "too few distinct values are possible here for a later UNIQUE or INARRAY",
                vars,
            ),
            Some(rule) => {
                let line = command.spot.line;
                let reason = format!("found no value on line {line} for which this holds");
                self.stuck(rule.spot, &reason, vars)
            }
            None => self.stuck(command.spot, otherwise, vars),
        }
    }
}

fn applies(rule: &Rule, round: usize) -> bool {
    rule.force == Force::Required || rule.force == Force::Steering && round < STEERED_ROUNDS
}
