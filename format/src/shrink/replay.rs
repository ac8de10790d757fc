//! Plays an edited trace back through the format. Counts are evaluated anew, loops lose or gain
//! iterations to match, and each value moves into the range that it now has.

use std::ops::Range;

use super::edit::{Cut, Edit};
use super::floats;
use super::trace::{Event, Run, Trace};
use crate::generate::simplest_match;
use crate::machine::Machine;
use crate::number::{Int, Value};
use crate::pattern::Pattern;
use crate::plan::{Solver, Span};
use crate::syntax::{Command, Control, Expr, Kind, Loop, Read, Relation, Shape, Test};
use crate::validate::validate;

/// The edited input, if it is valid and differs from the original.
pub fn replay(trace: &Trace, mut edit: Edit) -> Option<String> {
    let mut played = play(trace, &edit)?;
    if !played.corrections.is_empty() {
        edit.values.extend(played.corrections);
        played = play(trace, &edit)?;
    }
    let text = String::from_utf8(played.out).ok()?;
    (text != trace.input && validate(trace.program, text.as_bytes(), &mut ()).is_ok())
        .then_some(text)
}

#[derive(Default)]
struct Played {
    out: Vec<u8>,
    /// Values that announce something, such as a sum, which the edit has changed.
    corrections: Vec<(usize, Value)>,
}

fn play(trace: &Trace, edit: &Edit) -> Option<Played> {
    let mut player = Player {
        trace,
        edit,
        machine: Machine::new(trace.program),
        sources: vec![None; trace.program.names.len()],
        played: Played::default(),
    };
    player.machine.fuel.allow_for(2 * trace.input.len());
    player.block(&trace.program.commands, &mut (0..trace.events.len()))?;
    Some(player.played)
}

/// The events of the current iteration that have not been used yet.
type Guide = Range<usize>;

struct Player<'t, 'a> {
    trace: &'t Trace<'a>,
    edit: &'t Edit,
    machine: Machine<'a>,
    /// For each variable, the token that was last read into it.
    sources: Vec<Option<usize>>,
    played: Played,
}

impl Player<'_, '_> {
    /// The event of `command`, if it ran here before. Skips those of commands that no longer run.
    fn recall(&self, command: &Command, guide: &mut Guide) -> Option<Event> {
        while guide.start < guide.end {
            let event = self.trace.events[guide.start];
            let (id, next) = match event {
                Event::Token(token) => (self.trace.tokens[token].command.id, guide.start + 1),
                Event::Branch(id, _) => (id, guide.start + 1),
                Event::Run(run) => {
                    let run = &self.trace.runs[run];
                    (run.command.id, run.bounds[run.len()].0)
                }
            };
            if id > command.id {
                break;
            }
            guide.start = next;
            if id == command.id {
                return Some(event);
            }
        }
        None
    }

    /// A candidate that outgrows the input this far is no simplification.
    fn room(&self) -> Option<usize> {
        (2 * self.trace.input.len() + 256).checked_sub(self.played.out.len())
    }

    fn block(&mut self, commands: &[Command], guide: &mut Guide) -> Option<()> {
        for command in commands {
            self.machine.fuel.burn(1).ok()?;
            match &command.kind {
                Kind::Literal(expr) => self
                    .played
                    .out
                    .extend_from_slice(&self.machine.text(expr).ok()?),
                Kind::Eof => {}
                Kind::Assert(test, _) => self.correct(test),
                Kind::Read(read) => {
                    let token = match self.recall(command, guide) {
                        Some(Event::Token(token)) => Some(token),
                        _ => None,
                    };
                    let value = self.read(command, read, token)?;
                    if let Some(target) = &read.target {
                        self.machine.assign(target, value).ok()?;
                        self.sources[target.var] = token;
                    }
                }
                Kind::Set(place, expr) => self.machine.set(place, expr).ok()?,
                Kind::Unset(vars) => self.machine.unset(vars),
                Kind::Loop(repeat) => {
                    let run = match self.recall(command, guide) {
                        Some(Event::Run(run)) => Some(run),
                        _ => None,
                    };
                    self.repeat(command, repeat, run)?;
                }
                Kind::If(test, then, otherwise) => {
                    let taken = if test.peeks() {
                        matches!(self.recall(command, guide), Some(Event::Branch(_, true)))
                    } else {
                        self.machine.holds(test).ok()?
                    };
                    self.block(if taken { then } else { otherwise }, guide)?;
                }
            }
            self.room()?;
        }
        Some(())
    }

    /// Notes the values that would make the equations of an assertion true again.
    fn correct(&mut self, test: &Test) {
        test.each_leaf(true, &mut |leaf, positive| {
            let (Test::Compare(Relation::Equal, left, right), true) = (leaf, positive) else {
                return;
            };
            for (announced, actual) in [(left, right), (right, left)] {
                if let Expr::Load(place) = announced
                    && let Some(token) = self.sources[place.var].filter(|_| place.index.is_empty())
                    && self.machine.holds(test).is_ok_and(|holds| !holds)
                    && let Ok(value) = self.machine.value(actual)
                {
                    return self.played.corrections.push((token, value));
                }
            }
        });
    }

    /// The guides of the iterations that stay, given how many there may be.
    fn kept(&self, index: usize, count: Option<usize>) -> Vec<Guide> {
        let Run {
            origins, bounds, ..
        } = &self.trace.runs[index];
        let dropped = self.edit.dropped.get(&index);
        let guides = bounds
            .windows(2)
            .map(|pair| pair[0].0..pair[1].0)
            .enumerate();
        let mut kept: Vec<Guide> = guides
            .filter(|(at, _)| dropped.is_none_or(|dropped| !dropped[*at]))
            .map(|(_, guide)| guide)
            .collect();
        if let Some(cut) = self
            .edit
            .cut
            .as_ref()
            .filter(|cut| origins.contains(&cut.governor))
        {
            let excess = match count {
                Some(count) => kept.len().saturating_sub(count),
                None if dropped.is_none() => cut.range.len().min(kept.len()),
                None => 0,
            };
            cut.apply(
                &mut kept,
                excess,
                origins.len() > 1 && origins.last() == Some(&cut.governor),
            );
        }
        kept
    }

    fn repeat(&mut self, command: &Command, repeat: &Loop, run: Option<usize>) -> Option<()> {
        let count = match &repeat.control {
            Control::Count(count) => Some(self.machine.repeat_count(count).ok()?),
            Control::While(_) => None,
        };
        let mut kept = run
            .map(|run| self.kept(run, count))
            .unwrap_or_default()
            .into_iter();
        for done in 0.. {
            self.machine.count_to(repeat, done).ok()?;
            let guide = kept.next();
            let goes_on = match &repeat.control {
                Control::Count(_) => Some(done) < count,
                Control::While(test) if test.peeks() => guide.is_some(),
                Control::While(test) => self.machine.holds(test).ok()?,
            };
            if !goes_on {
                break;
            }
            if guide.is_none() && self.trace.plan.of(command).has_sentinel {
                return None;
            }
            let mut guide = guide.unwrap_or_default();
            if done > 0 {
                self.block(&repeat.separator, &mut guide)?;
            }
            self.block(&repeat.body, &mut guide)?;
        }
        Some(())
    }

    fn read(&mut self, command: &Command, read: &Read, token: Option<usize>) -> Option<Value> {
        let edited = token.and_then(|token| self.edit.values.get(&token));
        let wanted = edited.or(token.map(|token| &self.trace.tokens[token].value));
        match &read.shape {
            Shape::Int(lo, hi) => {
                let span = Span::new(self.machine.int(lo).ok()?, self.machine.int(hi).ok()?);
                let span = self.narrowed(command, false, span)?;
                let value = span.snap(
                    wanted.and_then(Value::as_int).unwrap_or(&Int::ZERO),
                    &self.machine,
                );
                value.write_to(&mut self.played.out);
                Some(value.into())
            }
            Shape::Float(shape) => {
                let range = self.machine.float_range(shape).ok()?;
                let value = wanted.and_then(Value::to_ratio).unwrap_or(Int::ZERO.into());
                if let Some(token) = token.filter(|_| edited.is_none() && range.contains(&value)) {
                    self.played.out.extend_from_slice(self.trace.text(token));
                    return Some(value.into());
                }
                let (text, value) = floats::respell(&range, &value)?;
                self.played.out.extend(text.bytes());
                Some(value.into())
            }
            Shape::Regex(source, compiled) => {
                let pattern = self.machine.pattern(source, compiled).ok()?;
                let text =
                    self.string(command, &pattern, token, wanted.and_then(Value::as_text))?;
                self.played.out.extend_from_slice(&text);
                Some(text[..].into())
            }
        }
    }

    fn narrowed(&mut self, command: &Command, on_length: bool, span: Span) -> Option<Span> {
        let span = Solver::new(&mut self.machine).required(
            &self.trace.plan.of(command).rules,
            on_length,
            span,
        );
        (!span.is_empty()).then_some(span)
    }

    fn string(
        &mut self,
        command: &Command,
        pattern: &Pattern,
        token: Option<usize>,
        wanted: Option<&[u8]>,
    ) -> Option<Vec<u8>> {
        let lengths = Span::new(
            pattern.root.shortest.into(),
            pattern.root.longest.min(self.room()?).into(),
        );
        let lengths = self.narrowed(command, true, lengths)?;
        let Some(wanted) = wanted else {
            return Some(simplest_match(pattern, lengths.lo.to_length()));
        };
        let excess = wanted.len().checked_sub(
            lengths
                .snap(&wanted.len().into(), &self.machine)
                .to_length(),
        )?;
        let mut text = wanted.to_vec();
        let governs = |cut: &&Cut| {
            let dependents = self.trace.dependents.get(&cut.governor);
            dependents
                .zip(token)
                .is_some_and(|(of, token)| of.strings.binary_search(&token).is_ok())
        };
        match self.edit.cut.as_ref().filter(governs) {
            Some(cut) => cut.apply(&mut text, excess, false),
            None => text.truncate(wanted.len() - excess),
        }
        Some(text)
    }
}
