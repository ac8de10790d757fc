//! Predicts how many values the rest of a scope will take, by a dry run that plays each loop once.

use super::Generator;
use crate::error::EvalError;
use crate::limits::REPEATS;
use crate::number::Int;
use crate::plan::{Interval, Role, Solver};
use crate::syntax::{Command, Control, Kind, Loop, Place, Read, Relation, Shape, Test, bit};

/// An iteration that writes no value still takes time.
const IDLE_ITERATION: f64 = 1.0 / 16.0;

impl<'a> Generator<'a, '_> {
    /// The cost from `command` to the end of the scope if it chooses `size`, and every later
    /// size is as near to `level` as its limits allow.
    pub(super) fn cost_with(&mut self, command: &'a Command, size: &Int, level: &Int) -> f64 {
        self.dry_run(|this| {
            let own = match &command.kind {
                Kind::Read(read) => this.sketch_value(read, size.clone()),
                Kind::Loop(repeat) => this.sketch_rounds(repeat, size.to_length() as f64, level),
                _ => 0.0,
            };
            own + this.sketch_scope(level)
        })
    }

    /// What a block must cost, whatever went wrong in it before.
    pub(super) fn least_cost(&mut self, block: &'a [Command]) -> f64 {
        let ceiling = self.ceiling.take();
        let cost = self.dry_run(|this| this.sketch(block, &Int::ZERO));
        self.ceiling = ceiling;
        cost
    }

    /// The least cost of one iteration, and of what follows the loop in its scope.
    pub(super) fn loop_costs(&mut self, repeat: &'a Loop) -> (f64, f64) {
        self.dry_run(|this| {
            let round = this.sketch_rounds(repeat, 1.0, &Int::ZERO);
            (round, this.sketch_scope(&Int::ZERO))
        })
    }

    fn dry_run<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.machine.store.mark();
        self.machine.is_sketching = true;
        let result = run(self);
        self.machine.is_sketching = false;
        self.machine.store.rewind(mark);
        result
    }

    fn sketch_scope(&mut self, level: &Int) -> f64 {
        let depths = (self.scope..self.rest.len()).rev();
        depths.map(|at| self.sketch(self.rest[at], level)).sum()
    }

    fn sketch(&mut self, block: &'a [Command], level: &Int) -> f64 {
        if self.machine.fuel.burn(2 + 2 * block.len() as u64).is_err() {
            return f64::INFINITY;
        }
        let mut cost = 0.0;
        for command in block {
            cost += match &command.kind {
                Kind::Literal(_) => continue,
                Kind::Read(Read {
                    shape: Shape::Int(..),
                    ..
                }) if self.plan.of(command).role == Role::Value => 1.0,
                Kind::Read(read) => self.sketch_read(command, read, level).unwrap_or(1.0),
                Kind::Set(place, expr) if self.shapes(place) => {
                    // A failure here shows again, as an undefined variable, where it matters.
                    let _ = self.machine.set(place, expr);
                    0.0
                }
                Kind::Loop(repeat) => {
                    let rounds = self.rounds(command, repeat, level);
                    self.sketch_rounds(repeat, rounds, level)
                }
                Kind::If(_, then, otherwise) => {
                    self.sketch(then, level).max(self.sketch(otherwise, level))
                }
                _ => 0.0,
            };
        }
        cost
    }

    fn shapes(&self, place: &Place) -> bool {
        self.plan.shaping & bit(place.var) != 0
    }

    #[inline(never)]
    fn sketch_read(&mut self, command: &Command, read: &Read, level: &Int) -> Option<f64> {
        let interval = match &read.shape {
            Shape::Int(lo, hi) => self.machine.interval(lo, hi).ok()?,
            Shape::Regex(source, compiled) => {
                let pattern = self.machine.pattern(source, compiled).ok()?;
                let lengths = Interval::of_lengths(&pattern, usize::MAX);
                match pattern.is_word {
                    true => Interval::new(lengths.hi.clone(), lengths.hi),
                    false => lengths,
                }
            }
            _ => return None,
        };
        let size = self.nearest(
            command,
            matches!(read.shape, Shape::Regex(..)),
            interval,
            level,
        );
        Some(self.sketch_value(read, size))
    }

    /// The size that the rules allow nearest to `level`.
    fn nearest(&mut self, command: &Command, on_length: bool, all: Interval, level: &Int) -> Int {
        let (rules, size) = (self.rules(command), level.within(&all.lo, &all.hi));
        // Trying one size is far cheaper than solving for all.
        self.machine.hole = size.clone().into();
        let mut bounds = rules.iter().filter(|rule| rule.bounds(on_length));
        if !bounds.any(|rule| matches!(self.machine.holds(&rule.test), Ok(false))) {
            return size;
        }
        let allowed = Solver::new(&mut self.machine).required(rules, on_length, all);
        level.within(&allowed.lo, &allowed.hi)
    }

    /// For a string, `size` is its length and stands in for it.
    fn sketch_value(&mut self, read: &Read, size: Int) -> f64 {
        let cost = match read.shape {
            Shape::Regex(..) => size.to_length().max(1),
            _ => 1,
        };
        if let Some(place) = read.target.as_ref().filter(|place| self.shapes(place)) {
            let _ = self.machine.assign(place, size.into());
        }
        cost as f64
    }

    #[inline(never)]
    fn rounds(&mut self, command: &Command, repeat: &Loop, level: &Int) -> f64 {
        let notes = self.plan.of(command);
        let rounds = match &repeat.control {
            Control::Count(count) => match self.machine.int(count) {
                Ok(count) => count.to_length() as f64,
                Err(EvalError::Undefined(_)) => 1.0,
                Err(EvalError::Other(_)) => f64::from(u32::MAX),
            },
            Control::While(_) if notes.role == Role::Size => {
                let all = Interval::new(usize::from(notes.has_sentinel).into(), REPEATS.into());
                self.nearest(command, false, all, level).to_length() as f64
            }
            Control::While(_)
                if notes.draws == 0 && repeat.body.iter().all(|it| it.read().is_none()) =>
            {
                0.0
            }
            Control::While(test) => {
                let _ = self.machine.count_to(repeat, 0);
                self.distance(test)
            }
        };
        match self.ceiling {
            Some((id, most)) if id == command.id && rounds > most as f64 => f64::from(u32::MAX),
            _ => rounds,
        }
    }

    /// The iterations of a loop such as `WHILE(i < n)`, if each moves a side by one.
    pub(super) fn distance(&mut self, test: &Test) -> f64 {
        let (relation, left, right) = match test {
            Test::Compare(relation, left, right) => (relation, left, right),
            Test::And(left, right) | Test::Or(left, right) => {
                return self.distance(left).max(self.distance(right));
            }
            Test::Not(inner) => return self.distance(inner),
            _ => return 1.0,
        };
        let (Ok(left), Ok(right)) = (self.machine.int(left), self.machine.int(right)) else {
            return 1.0;
        };
        let is_inclusive = matches!(relation, Relation::AtMost | Relation::AtLeast);
        (&left - &right).abs().to_length() as f64 + f64::from(u8::from(is_inclusive))
    }

    fn sketch_rounds(&mut self, repeat: &'a Loop, rounds: f64, level: &Int) -> f64 {
        let mut cost = 0.0;
        if rounds > 0.0 {
            // The middle iteration is typical, also of a triangle.
            let _ = self.machine.count_to(repeat, rounds as usize / 2);
            let each = self.sketch(&repeat.separator, level) + self.sketch(&repeat.body, level);
            cost = rounds * each.max(IDLE_ITERATION);
        }
        let _ = self.machine.count_to(repeat, rounds as usize);
        cost
    }
}
