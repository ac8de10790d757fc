//! Runs blocks of commands, and at a dead end goes back to the latest choice that matters.

use super::{Generator, Habit, Outcome, Promise, Setback};
use crate::error::EvalError;
use crate::limits::{OUTPUT_BYTES, OUTPUT_VALUES, STEPS};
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
            // Separators are half of most cases, and seldom need more than this.
            if let Kind::Literal(Expr::Constant(Value::Text(text))) = &command.kind
                && let [byte] = text[..]
                && self.promise.allows(Some(byte))
                && self.out.len() < OUTPUT_BYTES
            {
                self.out.push(byte);
                self.machine.fuel.used += 2;
                self.wrote();
                at += 1;
                continue;
            }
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
            let reach = usize::from(!stuck.is_learnt) * retries.trailing_zeros() as usize;
            let suspects = (first_mark..self.marks.len()).rev().filter(|&mark| {
                let suspect = &commands[self.marks[mark].0];
                // A read that failed has already tried its own values.
                let is_exhausted = suspect.id == command.id && suspect.read().is_some();
                !is_exhausted && self.plan.of(suspect).draws & stuck.blame != 0
            });
            // Mostly the latest mark that is to blame, and at times an earlier one.
            match suspects.take(reach + 1).last() {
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
        let earned = (8 * kept).max(100 * self.budget as u64).min(STEPS / 3);
        !self.machine.fuel.is_spent() && self.wasted < 1_000_000 + earned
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

    #[inline(always)]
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
                let taken = self.decide(test, wanted)?;
                let outcome = self.block(if taken { then } else { otherwise });
                outcome.map_err(|stuck| self.widen(command, stuck.into()))?;
            }
        }
        let notes = self.plan.of(command);
        if notes.releases.is_empty() && notes.claims.is_empty() {
            return Ok(());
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
        let habit = self.style_for(command, 0).habit(Habit::Branching, 7);
        self.draw.up_to(7) < [4, 4, 4, 1, 7, 0, 8][habit]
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
        self.wrote();
        Ok(self.has_room()?)
    }

    /// Accounts for text that has just been added.
    #[inline]
    pub(super) fn wrote(&mut self) {
        self.promise = Promise::ANYTHING;
        let earning = self.earning_bytes.min(2 * self.out.len());
        self.machine.fuel.allow_for(earning);
    }

    #[inline]
    pub(super) fn has_room(&self) -> Result<(), EvalError> {
        let fits = self.out.len() <= OUTPUT_BYTES;
        fits.then_some(()).ok_or_else(too_large)
    }

    #[inline(never)]
    fn track_tuples(&mut self, command: &Command) -> Result<(), Setback> {
        let (notes, heeds_rules) = (self.plan.of(command), self.heeds_rules);
        for &group in &notes.releases {
            self.machine.taken[group] = Default::default();
            self.used_up = Default::default();
        }
        for (group, tuple) in notes.claims.iter().filter(|_| heeds_rules) {
            let fails = |guard| matches!(self.machine.holds(guard), Ok(false));
            if self.plan.guards[*group].iter().any(fails) {
                continue;
            }
            let print = self.machine.tuple_print(tuple)?;
            if !self.machine.taken[*group].insert(print) {
                let arrays = self.plan.groups[*group].iter();
                let vars = arrays.fold(0, |vars, &var| vars | bit(var));
                let reason = "UNIQUE leaves no value for this";
                return Err(self.stuck(command.spot, reason, vars).into());
            }
            self.claimed.push((*group, print));
        }
        Ok(())
    }
}

#[cold]
pub fn too_large() -> EvalError {
    EvalError::new(format!(
        "the case would pass the limit of {OUTPUT_VALUES} values or {OUTPUT_BYTES} bytes"
    ))
}
