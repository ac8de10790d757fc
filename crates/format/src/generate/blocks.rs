//! Runs blocks of commands, and at a dead end goes back to the latest choice that matters.

use super::{Generator, Outcome, Promise, Setback, Stuck};
use crate::error::EvalError;
use crate::limits;
use crate::number::Value;
use crate::syntax::{Command, Expr, Kind, PEEK, Test, bit};

/// A block retries this often before it hands a dead end to the block around it,
const RETRIES: u32 = 12;
/// and goes on beyond that while the retries have cost fewer steps than this.
const CHEAP_STEPS: u64 = 20_000;

/// A state to go back to.
#[derive(Clone, Copy)]
pub struct Mark {
    out: usize,
    store: usize,
    claimed: usize,
    spent: f64,
    steps: u64,
    promise: Promise,
}

impl<'a> Generator<'a, '_> {
    #[inline]
    pub(super) fn mark(&mut self) -> Mark {
        Mark {
            out: self.out.len(),
            store: self.machine.store.mark(),
            claimed: self.claimed.len(),
            spent: self.spent,
            steps: self.machine.fuel.used - self.wasted,
            promise: self.promise,
        }
    }

    pub(super) fn rewind(&mut self, mark: Mark) {
        // Going back within one tuple frees no value, so what was learnt about them still holds.
        if self.claimed.len() > mark.claimed || self.spent > mark.spent + 8.0 {
            self.used_up = Default::default();
        }
        for (group, print) in self.claimed.drain(mark.claimed..) {
            self.machine.taken[group].remove(&print);
        }
        self.out.truncate(mark.out);
        self.machine.store.rewind(mark.store);
        self.wasted = self.machine.fuel.used - mark.steps;
        (self.spent, self.promise) = (mark.spent, mark.promise);
        self.draw.shake();
    }

    pub(super) fn block(&mut self, commands: &'a [Command]) -> Outcome {
        let (first_mark, depth) = (self.marks.len(), self.rest.len());
        self.rest.push(commands);
        let (mut at, mut furthest, mut retries, mut first_failure) = (0, 0, 0, 0);
        let outcome = loop {
            let Some(command) = commands.get(at) else {
                break Ok(());
            };
            if self.plan.of(command).draws != 0 {
                let mark = self.mark();
                self.marks.push((at, mark));
            }
            self.rest[depth] = &commands[at + 1..];
            let stuck = match self.command(command) {
                Ok(()) => {
                    at += 1;
                    continue;
                }
                Err(Setback::Stuck(stuck)) => stuck,
                Err(Setback::Error(error)) => self.failed(command, &error),
            };
            if retries == 0 || at > furthest {
                (furthest, retries, first_failure) = (at, 0, self.machine.fuel.used);
            }
            retries += u32::from(!stuck.is_learnt);
            let is_cheap = self.machine.fuel.used - first_failure < CHEAP_STEPS;
            let may_retry = (retries <= RETRIES || is_cheap) && self.has_patience();
            match self.culprit(commands, at, first_mark, &stuck, retries) {
                Some(culprit) if may_retry => at = self.retry_from(culprit, commands),
                _ => break Err(stuck),
            }
        };
        self.marks.truncate(first_mark);
        self.rest.truncate(depth);
        outcome
    }

    /// Whether this attempt is still worth mending.
    pub(super) fn has_patience(&self) -> bool {
        let kept = self.machine.fuel.used - self.wasted;
        !self.machine.fuel.is_spent()
            && self.wasted
                < 1_000_000
                    + (8 * kept)
                        .max(100 * self.budget as u64)
                        .min(limits::STEPS / 3)
    }

    /// The mark to go back to: mostly the latest that is to blame, and at times an earlier one.
    fn culprit(
        &self,
        commands: &[Command],
        failed: usize,
        first_mark: usize,
        stuck: &Stuck,
        retries: u32,
    ) -> Option<usize> {
        let reach = if stuck.is_learnt {
            0
        } else {
            retries.trailing_zeros() as usize
        };
        let suspects = (first_mark..self.marks.len()).rev().filter(|&mark| {
            let at = self.marks[mark].0;
            // A read that failed has already tried its own values.
            let is_exhausted = at == failed && matches!(commands[at].kind, Kind::Read(_));
            !is_exhausted && self.plan.of(&commands[at]).draws & stuck.blame != 0
        });
        suspects.take(reach + 1).last()
    }

    fn retry_from(&mut self, culprit: usize, commands: &[Command]) -> usize {
        let (at, mark) = self.marks[culprit];
        self.marks.truncate(culprit);
        self.rewind(mark);
        let command = &commands[at];
        self.styles[command.id + 1..self.plan.of(command).end].fill(None);
        self.is_retrying = true;
        at
    }

    fn command(&mut self, command: &'a Command) -> Result<(), Setback> {
        self.machine.fuel.burn(2)?;
        match &command.kind {
            Kind::Literal(Expr::Constant(Value::Text(text))) => return self.write(command, text),
            Kind::Literal(expr) => {
                let text = self.machine.text(expr)?;
                self.write(command, &text)?;
            }
            Kind::Eof if !self.decide(&Test::IsEof, true)? => {
                return Err(self.broken_promise(command).into());
            }
            Kind::Eof => {}
            Kind::Read(read) => self.read(command, read)?,
            Kind::Assert(test, source) => {
                if !self.decide(test, true)? {
                    let reason = format!("found no values for which ASSERT({source}) holds");
                    return Err(self.stuck(command.spot, &reason, test.vars()).into());
                }
            }
            Kind::Set(place, expr) => self.machine.set(place, expr)?,
            Kind::Unset(vars) => {
                self.machine.unset(vars);
                self.used_up = Default::default();
            }
            Kind::Loop(repeat) => self
                .repeat(command, repeat)
                .map_err(|setback| self.widen(command, setback))?,
            Kind::If(test, then, otherwise) => {
                let wanted = self.plan.of(command).draws & PEEK != 0 && self.wants_branch(command);
                let branch = if self.decide(test, wanted)? {
                    then
                } else {
                    otherwise
                };
                self.block(branch)
                    .map_err(|stuck| self.widen(command, stuck.into()))?;
            }
        }
        self.track_tuples(command)
    }

    /// A dead end inside a loop or a branch may also be due to what led into it.
    fn widen(&self, command: &Command, mut setback: Setback) -> Setback {
        if let Setback::Stuck(stuck) = &mut setback
            && !stuck.is_learnt
        {
            stuck.blame |= self.plan.behind(command.uses());
        }
        setback
    }

    fn wants_branch(&mut self, command: &Command) -> bool {
        let odds = if self.is_retrying {
            4
        } else {
            [4, 4, 4, 1, 7, 0, 8][self.style(command).habit(5, 7)]
        };
        self.draw.up_to(7) < odds
    }

    #[inline]
    pub(super) fn write(&mut self, command: &Command, text: &[u8]) -> Result<(), Setback> {
        let Some(&first) = text.first() else {
            return Ok(());
        };
        if !self.promise.allows(Some(first)) {
            return Err(self.broken_promise(command).into());
        }
        self.out.extend_from_slice(text);
        self.machine.fuel.used += text.len() as u64 / 2;
        self.wrote().map_err(Setback::Error)
    }

    /// Accounts for text that has just been added.
    #[inline]
    pub(super) fn wrote(&mut self) -> Result<(), EvalError> {
        self.promise = Promise::ANYTHING;
        self.machine
            .fuel
            .allow_for(self.earning_bytes.min(2 * self.out.len()));
        if self.out.len() > limits::OUTPUT_BYTES {
            Err(too_large())
        } else {
            Ok(())
        }
    }

    #[inline]
    fn track_tuples(&mut self, command: &Command) -> Result<(), Setback> {
        let notes = self.plan.of(command);
        for &group in &notes.releases {
            self.machine.taken[group] = Default::default();
            self.used_up = Default::default();
        }
        for (group, tuple) in if self.heeds_rules {
            &notes.claims[..]
        } else {
            &[]
        } {
            if self.plan.guards[*group]
                .iter()
                .any(|guard| matches!(self.machine.holds(guard), Ok(false)))
            {
                continue;
            }
            let print = self.machine.tuple_print(tuple)?;
            if !self.machine.taken[*group].insert(print) {
                let vars = self.plan.groups[*group]
                    .iter()
                    .fold(0, |vars, &var| vars | bit(var));
                return Err(self
                    .stuck(command.spot, "UNIQUE leaves no value for this", vars)
                    .into());
            }
            self.claimed.push((*group, print));
        }
        Ok(())
    }
}

#[cold]
pub fn too_large() -> EvalError {
    EvalError::new(format!(
        "the case would pass the limit of {} values or {} bytes",
        limits::OUTPUT_VALUES,
        limits::OUTPUT_BYTES
    ))
}
