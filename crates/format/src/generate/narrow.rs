//! Applies the plan's rules to the value that is being chosen.

use super::{Generator, Promise, Stuck};
use crate::number::{Int, Value};
use crate::plan::{Force, Interval, Rule, Solver, Trend};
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
            let choices = if round % 2 == 1 {
                1 << 16 | self.draw.up_to(0xffff)
            } else {
                0
            };
            let before = interval.clone();
            let mut solver = Solver {
                machine: &mut self.machine,
                scale,
                choices,
            };
            match rule.force {
                Force::Required => solver.narrow(&rule.test, true, &mut interval),
                Force::Steering if round < STEERED_ROUNDS => {
                    solver.narrow(&rule.test, true, &mut interval)
                }
                _ => {}
            }
            if rule.accumulates
                && rule.force != Force::Steering
                && !interval.is_empty()
                && round < 2
            {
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
        let depth = if let Force::After(loops) = rule.force {
            loops
        } else {
            1
        };
        let (mut later, mut stride) = (0usize, 1usize);
        for progress in self.loops.iter().rev().take(depth) {
            later =
                later.saturating_add(stride.saturating_mul(progress.count - progress.index - 1));
            stride = stride.saturating_mul(progress.count);
        }
        let (later, rounds) = (Int::from(later), &Int::from(later) + 1);
        let mut total = Interval::new(&each.lo * &rounds, &each.hi * &rounds);
        Solver {
            machine: &mut self.machine,
            scale,
            choices: 0,
        }
        .narrow(&rule.test, true, &mut total);
        let mut room = interval.clone();
        room.at_least(&total.lo - &(&each.hi * &later));
        room.at_most(&total.hi - &(&each.lo * &later));
        if total.is_empty() || room.is_empty() {
            return;
        }
        if self.edge.is_none() && self.style(command).habit(7, 3) < 2 {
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
        let slack = (&(&interval.hi - &interval.lo) - &later.into()).max(Int::ZERO);
        let stride = if later == 0 {
            slack
        } else {
            slack.scaled(2, later as u64 + 1)
        };
        // A chain that is longer than its range can only move by chance.
        let has_to_stall = stride.is_zero() && &interval.hi - &interval.lo < later.into();
        let moves = has_to_stall
            && self.draw.uniform(&Int::ZERO, &later.into()) < &interval.hi - &interval.lo;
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
            let applies = rule.force == Force::Required
                || (rule.force == Force::Steering && round < STEERED_ROUNDS);
            applies && {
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
        let mut vars = self
            .rules(command)
            .iter()
            .fold(command.uses(), |vars, rule| vars | rule.test.vars());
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
                let reason = format!(
                    "found no value on line {} for which this holds",
                    command.spot.line
                );
                self.stuck(rule.spot, &reason, vars)
            }
            None => self.stuck(command.spot, otherwise, vars),
        }
    }
}
