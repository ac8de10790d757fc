//! Plays an edited record back through the format. Counts are evaluated anew, loops lose or gain
//! iterations to match, and each value moves into the range that it now has.

use std::ops::Range;

use banrye_choices::{Case, Edit, Event, Record, Strings, Value as Chosen};

use super::floats;
use crate::Format;

use crate::machine::Machine;
use crate::number::{Int, Ratio, Value};
use crate::pattern::Pattern;
use crate::plan::{Interval, Plan, Solver};
use crate::syntax::{Command, Control, Expr, Kind, Loop, Read, Relation, Shape, Test};

/// The edited input, if it is valid and differs from the original.
pub fn replay(format: &Format, case: &Case, mut edit: Edit) -> Option<String> {
    let mut played = play(format, case, &edit)?;
    if !played.corrections.is_empty() {
        edit.values.extend(played.corrections);
        played = play(format, case, &edit)?;
    }
    let text = String::from_utf8(played.out).ok()?;
    (text != case.text && format.validate(text.as_bytes()).is_ok()).then_some(text)
}

#[derive(Default)]
struct Played {
    out: Vec<u8>,
    /// Values that announce something, such as a sum, which the edit has changed.
    corrections: Vec<(usize, Chosen)>,
}

/// What a record says, with no edit and no validation. It must be the case's own text.
pub fn unedited(format: &Format, case: &Case) -> Option<Vec<u8>> {
    Some(play(format, case, &Edit::default())?.out)
}

fn play(format: &Format, case: &Case, edit: &Edit) -> Option<Played> {
    let mut player = Player {
        plan: &format.plan,
        text: case.text.as_bytes(),
        record: &case.record,
        edit,
        first_changed: edit.first_changed(&case.record),
        most_bytes: edit.room(&case.record, case.text.len()),
        machine: Machine::new(&format.program),
        sources: vec![None; format.program.names.len()],
        played: Played::default(),
    };
    player.machine.fuel.allow_for(player.most_bytes);
    player.block(&format.program.commands, &mut (0..case.record.events.len()))?;
    Some(player.played)
}

/// The events of the current iteration that have not been used yet.
type Guide = Range<usize>;

struct Player<'a> {
    plan: &'a Plan,
    text: &'a [u8],
    record: &'a Record,
    edit: &'a Edit,
    first_changed: usize,
    most_bytes: usize,
    machine: Machine<'a>,
    /// For each variable, the choice that was last read into it.
    sources: Vec<Option<usize>>,
    played: Played,
}

impl Player<'_> {
    /// The event of `command`, if it ran here before. Skips those of commands that no longer run.
    fn recall(&self, command: &Command, guide: &mut Guide) -> Option<Event> {
        while guide.start < guide.end {
            let event = self.record.events[guide.start];
            let (id, next) = match event {
                Event::Choice(choice) => (self.record.choices[choice].site, guide.start + 1),
                Event::Branch(id, _) => (id, guide.start + 1),
                Event::Span(span) => {
                    let span = &self.record.spans[span];
                    (span.site, span.events(0..span.iterations()).end)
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

    fn write(&mut self, text: &[u8]) {
        self.played.out.extend_from_slice(text);
    }

    /// Writes a choice as it was spelt.
    fn copy(&mut self, choice: usize) {
        self.write(&self.text[self.record.choices[choice].bytes.clone()]);
    }

    /// A candidate that outgrows this has been derailed by its edit.
    fn room(&self) -> Option<usize> {
        self.most_bytes.checked_sub(self.played.out.len())
    }

    fn block(&mut self, commands: &[Command], guide: &mut Guide) -> Option<()> {
        for command in commands {
            self.machine.fuel.burn(1).ok()?;
            match &command.kind {
                Kind::Literal(expr) => self.played.out.extend(&*self.machine.text(expr).ok()?),
                Kind::Eof => {}
                Kind::Assert(test, _) => self.correct(test),
                Kind::Read(read) => {
                    let choice = match self.recall(command, guide) {
                        Some(Event::Choice(choice)) => Some(choice),
                        _ => None,
                    };
                    let value = self.read(command, read, choice)?;
                    if let Some(target) = &read.target {
                        self.machine.assign(target, value).ok()?;
                        self.sources[target.var] = choice;
                    }
                }
                Kind::Set(place, expr) => self.machine.set(place, expr).ok()?,
                Kind::Unset(vars) => self.machine.unset(vars),
                Kind::Loop(repeat) => {
                    let span = match self.recall(command, guide) {
                        Some(Event::Span(span)) => Some(span),
                        _ => None,
                    };
                    self.repeat(command, repeat, span)?;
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
                    && let Some(choice) = self.sources[place.var].filter(|_| place.index.is_empty())
                    && self.machine.holds(test).is_ok_and(|holds| !holds)
                    && let Ok(value) = self.machine.value(actual)
                    && let Some(value) = as_chosen(value)
                {
                    return self.played.corrections.push((choice, value));
                }
            }
        });
    }

    fn repeat(&mut self, command: &Command, repeat: &Loop, span: Option<usize>) -> Option<()> {
        let count = match &repeat.control {
            Control::Count(count) => Some(self.machine.repeat_count(count).ok()?),
            Control::While(_) => None,
        };
        let (record, edit) = (self.record, self.edit);
        let mut kept = span.into_iter().flat_map(|span| {
            let kept = edit.kept_iterations(record, span, count).into_iter();
            kept.map(move |at| record.spans[span].events(at..at + 1))
        });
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
            if guide.is_none() && self.plan.of(command).has_sentinel {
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

    fn read(&mut self, command: &Command, read: &Read, choice: Option<usize>) -> Option<Value> {
        if let Some(unchanged) = choice.filter(|&choice| choice < self.first_changed) {
            self.copy(unchanged);
            return Some(as_read(self.record.value(unchanged)));
        }
        let wanted = choice.map(|choice| self.edit.value(self.record, choice));
        match &read.shape {
            Shape::Int(lo, hi) => {
                let interval = self.machine.interval(lo, hi).ok()?;
                let interval = self.narrowed(command, false, interval)?;
                let wanted = wanted.and_then(|value| value.as_int());
                let value = interval.snap(wanted.unwrap_or(&Int::ZERO), &self.machine);
                value.write_to(&mut self.played.out);
                Some(value.into())
            }
            Shape::Float(shape) => {
                let range = self.machine.float_range(shape).ok()?;
                let value = wanted.and_then(|value| as_read(value).to_ratio());
                let value = value.unwrap_or(Int::ZERO.into());
                let kept = choice.filter(|choice| !self.edit.values.contains_key(choice));
                if let Some(choice) = kept.filter(|_| range.contains(&value)) {
                    self.copy(choice);
                    return Some(value.into());
                }
                let (text, value) = floats::respell(&range, &value)?;
                self.write(text.as_bytes());
                Some(value.into())
            }
            Shape::Regex(source, compiled) => {
                let pattern = self.machine.pattern(source, compiled).ok()?;
                let text = self.string(command, &pattern, choice)?;
                self.write(&text);
                Some(text[..].into())
            }
        }
    }

    fn narrowed(&mut self, command: &Command, on_length: bool, all: Interval) -> Option<Interval> {
        let rules = &self.plan.of(command).rules;
        let interval = Solver::new(&mut self.machine).required(rules, on_length, all);
        (!interval.is_empty()).then_some(interval)
    }

    fn string(
        &mut self,
        command: &Command,
        pattern: &Pattern,
        choice: Option<usize>,
    ) -> Option<Vec<u8>> {
        let lengths = self.narrowed(command, true, Interval::of_lengths(pattern, self.room()?))?;
        let Some(choice) = choice else {
            return Some(pattern.plainest(lengths.lo.to_length()));
        };
        let wanted = self.edit.value(self.record, choice).as_text()?.len();
        let length = lengths.snap(&wanted.into(), &self.machine).to_length();
        let old = self.record.choices[choice].value.as_text()?;
        let text = self.edit.shortened(self.record, choice, length)?;
        pattern.can_mean(&text, old).then_some(text)
    }
}

fn as_read(value: &Chosen) -> Value {
    match value {
        Chosen::Int(value) => value.clone().into(),
        Chosen::Decimal(digits, unit) => Ratio::decimal(digits.clone(), *unit).into(),
        Chosen::Text(text) => Value::Text(text.clone()),
    }
}

fn as_chosen(value: Value) -> Option<Chosen> {
    match value {
        Value::Int(value) => Some(value.into()),
        Value::Text(text) => Some(text[..].into()),
        Value::Float(value) => floats::decimal(crate::number::decimal::describe(&value).as_bytes()),
    }
}
