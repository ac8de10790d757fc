//! Generates loops, and shares the budget among their iterations.

use super::blocks::too_large;
use super::{Fill, Generator, Habit, Outcome, Progress, Setback};
use crate::error::EvalError;
use crate::limits::{OUTPUT_BYTES, OUTPUT_VALUES};
use crate::number::Int;
use crate::plan::{Interval, Role};
use crate::syntax::{Command, Control, Loop, Test};

/// A `WHILE` counts as endless once it is this many iterations past what was expected,
const EXTRA_ITERATIONS: usize = 100;
/// and has written this many bytes in them.
const EXTRA_BYTES: usize = 200_000;

/// The budget of one run of a loop.
#[derive(Clone, Copy)]
struct LoopBudget {
    /// What `spent` may reach when the loop ends.
    limit: f64,
    /// The least that an iteration costs.
    cheapest: f64,
    /// Whether an iteration may take all that the later ones do not need.
    is_greedy: bool,
}

impl<'a> Generator<'a, '_> {
    pub(super) fn repeat(&mut self, command: &'a Command, repeat: &'a Loop) -> Result<(), Setback> {
        let outer = (self.limit, self.scope, self.rest.len(), self.loops.len());
        let outcome = match &repeat.control {
            Control::Count(count) => {
                let count = self.machine.repeat_count(count)?;
                self.counted(command, repeat, count)
            }
            Control::While(test) => self.conditional(command, repeat, test),
        };
        (self.limit, self.scope) = (outer.0, outer.1);
        self.rest.truncate(outer.2);
        self.loops.truncate(outer.3);
        outcome
    }

    fn counted(
        &mut self,
        command: &'a Command,
        repeat: &'a Loop,
        count: usize,
    ) -> Result<(), Setback> {
        let whole = std::slice::from_ref(command);
        if count > OUTPUT_VALUES || count > 100 && self.least_cost(whole) > OUTPUT_VALUES as f64 {
            return Err(too_large().into());
        }
        self.is_retrying = false;
        let is_elastic = self.plan.of(command).is_elastic;
        let loop_budget = is_elastic.then(|| self.loop_budget(command, repeat));
        self.propose_edges(repeat, count);
        for index in 0..count {
            self.machine.count_to(repeat, index)?;
            let progress = Progress { index, count };
            if let Some(loop_budget) = loop_budget {
                self.allot(loop_budget, progress);
            }
            self.iteration(repeat, progress).inspect_err(|_| {
                if index > 0 && self.ceiling.is_none() {
                    self.ceiling = Some((command.id, index));
                }
            })?;
        }
        self.ceiling = self.ceiling.filter(|&(id, _)| id != command.id);
        Ok(self.machine.count_to(repeat, count)?)
    }

    fn conditional(
        &mut self,
        command: &'a Command,
        repeat: &'a Loop,
        test: &Test,
    ) -> Result<(), Setback> {
        let notes = self.plan.of(command);
        let (least, count) = if notes.role == Role::Size {
            let least = Int::from(usize::from(notes.has_sentinel));
            let interval = Interval::new(least, OUTPUT_BYTES.into());
            let interval = self.narrowed(command, interval, false, None, 0);
            let count = interval.snap(&self.size(command, &interval), &self.machine);
            (interval.lo.to_length(), count.to_length())
        } else {
            (0, self.distance(test) as usize)
        };
        self.is_retrying = false;
        let loop_budget = (notes.role == Role::Size || notes.is_elastic)
            .then(|| self.loop_budget(command, repeat));
        let cheapest = loop_budget.map_or(0.0, |loop_budget| loop_budget.cheapest);
        let limit = loop_budget.map_or(f64::INFINITY, |loop_budget| loop_budget.limit);
        let mut expected_end = self.out.len();
        let depth = self.rest.len();
        for index in 0.. {
            self.machine.count_to(repeat, index)?;
            let mark = self.mark();
            let wanted = index < least || (index < count && self.spent + cheapest <= limit);
            if !self.decide(test, wanted)? {
                break;
            }
            if index <= count + EXTRA_ITERATIONS {
                expected_end = self.out.len();
            } else if self.out.len() > expected_end + EXTRA_BYTES {
                return Err(EvalError::new("this loop does not end").into());
            }
            let progress = Progress {
                index,
                count: count.max(index + 1),
            };
            if let Some(loop_budget) = loop_budget {
                self.allot(loop_budget, progress);
            }
            if notes.has_sentinel {
                self.machine.stopping.retain(|&id| id != command.id);
                if index + 1 >= count || self.spent + 2.0 * cheapest > limit {
                    self.machine.stopping.push(command.id);
                } else {
                    // What is read at the end of this iteration sets the size of the next.
                    self.rest.push(&repeat.body);
                    self.limit = (2.0 * self.limit - self.spent).min(limit);
                }
            }
            let outcome = self.iteration(repeat, progress);
            self.rest.truncate(depth);
            if let Err(stuck) = outcome {
                // A loop that may end anywhere can simply end before the trouble.
                self.rewind(mark);
                if index < least.max(1) || !self.has_patience() || self.decide(test, false)? {
                    return Err(stuck.into());
                }
                break;
            }
        }
        self.machine.stopping.retain(|&id| id != command.id);
        Ok(())
    }

    fn iteration(&mut self, repeat: &'a Loop, progress: Progress) -> Outcome {
        self.loops.push(progress);
        let outcome = match progress.index == 0 || repeat.separator.is_empty() {
            true => Ok(()),
            false => self.block(&repeat.separator),
        };
        let outcome = outcome.and_then(|()| self.block(&repeat.body));
        self.loops.pop();
        outcome.map_err(|mut stuck| {
            stuck.is_learnt = false;
            stuck
        })
    }

    fn loop_budget(&mut self, command: &Command, repeat: &'a Loop) -> LoopBudget {
        let is_greedy = match self.fill {
            Fill::Any => self.style(command).has(Habit::Greed, 33),
            Fill::Edge => true,
            Fill::Full => false,
        };
        let (cheapest, afterwards) = self.loop_costs(repeat);
        LoopBudget {
            limit: self.limit - afterwards,
            cheapest,
            is_greedy,
        }
    }

    /// Opens the scope of one iteration.
    fn allot(&mut self, loop_budget: LoopBudget, progress: Progress) {
        let left = (progress.count - progress.index) as f64;
        let available = loop_budget.limit - self.spent;
        let share = match loop_budget.is_greedy {
            true => available - loop_budget.cheapest * (left - 1.0),
            false => available / left,
        };
        self.limit = self.spent + share;
        self.scope = self.rest.len();
    }
}
