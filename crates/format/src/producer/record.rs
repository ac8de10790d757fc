//! Recovers the record of a legal input by watching the validator read it.

use std::ops::Range;

use banrye_choices::{Choice, Domain, Event, Record, SpanEnd};
use rustc_hash::FxHashMap;

use super::floats;
use crate::Format;
use crate::machine::{Key, Machine};
use crate::number::Value;
use crate::plan::{Plan, Role};
use crate::syntax::{Command, Control, Expr, Kind, PEEK, Place, Relation, Shape, Test, Var, bit};
use crate::validate::{Observer, validate};

/// A running total derives from every value so far; only the last few are of use.
const MOST_ORIGINS: usize = 4;

pub fn record(format: &Format, text: &str) -> Option<Record> {
    let mut recorder = Recorder {
        plan: &format.plan,
        text: text.as_bytes(),
        record: Record::default(),
        origins: FxHashMap::default(),
    };
    validate(&format.program, text.as_bytes(), &mut recorder).ok()?;
    Some(recorder.record)
}

struct Recorder<'a> {
    plan: &'a Plan,
    text: &'a [u8],
    record: Record,
    /// The choices that the value of each shaping variable derives from.
    origins: FxHashMap<(Var, Key), Vec<usize>>,
}

impl Recorder<'_> {
    fn collect(&self, machine: &mut Machine, expr: &Expr, found: &mut Vec<usize>) {
        match expr {
            Expr::Load(place) => {
                let key = machine.key(place).ok();
                let origins = key.and_then(|key| self.origins.get(&(place.var, key)));
                for origin in origins.into_iter().flatten() {
                    if !found.contains(origin) {
                        found.push(*origin);
                    }
                }
                found.drain(..found.len().saturating_sub(MOST_ORIGINS));
            }
            Expr::Negate(inner) | Expr::Length(inner) => self.collect(machine, inner, found),
            Expr::Binary(_, left, right) => {
                self.collect(machine, left, found);
                self.collect(machine, right, found);
            }
            Expr::Constant(_) | Expr::Hole => {}
        }
    }

    fn origins_of(&self, machine: &mut Machine, expr: &Expr) -> Vec<usize> {
        let mut found = Vec::new();
        self.collect(machine, expr, &mut found);
        found
    }

    fn shaping<'p>(&self, place: Option<&'p Place>) -> Option<&'p Place> {
        place.filter(|place| self.plan.shaping & bit(place.var) != 0)
    }

    fn remember(&mut self, machine: &mut Machine, place: &Place, origins: Vec<usize>) {
        if let Ok(key) = machine.key(place) {
            self.origins.insert((place.var, key), origins);
        }
    }
}

impl<'a> Observer<'a> for Recorder<'a> {
    fn token(
        &mut self,
        machine: &mut Machine,
        command: &'a Command,
        value: &Value,
        bytes: Range<usize>,
    ) -> Option<()> {
        let read = command.read()?;
        let notes = self.plan.of(command);
        let mut governors = Vec::new();
        let (value, domain) = match (&read.shape, value) {
            (Shape::Int(lo, hi), Value::Int(value)) => {
                if notes.role != Role::Size {
                    governors.extend(self.origins_of(machine, hi).pop());
                }
                let range = machine.interval(lo, hi).ok()?;
                (value.clone().into(), Domain::Int(range.lo, range.hi))
            }
            (Shape::Regex(source, compiled), Value::Text(text)) => {
                let mut has_set_length = false;
                for rule in notes.rules.iter().filter(|rule| rule.is_on_length) {
                    let test = &rule.test;
                    has_set_length |= matches!(test, Test::Compare(Relation::Equal, ..));
                    if !rule.accumulates {
                        test.each_expr(&mut |expr| self.collect(machine, expr, &mut governors));
                    }
                }
                let strings = machine.pattern(source, compiled).ok()?;
                let domain = Domain::Text {
                    strings,
                    has_set_length,
                };
                (text[..].into(), domain)
            }
            _ => (floats::decimal(&self.text[bytes.clone()])?, Domain::Decimal),
        };
        let scalar = read.target.as_ref().filter(|place| place.index.is_empty());
        let index = self.record.push(Choice {
            site: command.id,
            value,
            domain,
            bytes,
            variable: scalar.map(|place| place.var),
        });
        for governor in governors {
            self.record.govern(governor, index);
        }
        if let Some(place) = self.shaping(read.target.as_ref()) {
            self.remember(machine, place, vec![index]);
        }
        Some(())
    }

    fn assignment(&mut self, machine: &mut Machine, command: &'a Command) {
        if let (Kind::Set(_, expr), Some(place)) = (&command.kind, self.shaping(command.target())) {
            let origins = self.origins_of(machine, expr);
            self.remember(machine, place, origins);
        }
    }

    fn branch(&mut self, command: &'a Command, taken: bool) {
        if command.uses() & PEEK != 0 {
            self.record.events.push(Event::Branch(command.id, taken));
        }
    }

    fn open_loop(&mut self, machine: &mut Machine, command: &'a Command) {
        let Kind::Loop(repeat) = &command.kind else {
            return;
        };
        let mut origins = Vec::new();
        match &repeat.control {
            Control::Count(count) => self.collect(machine, count, &mut origins),
            Control::While(_) if self.plan.of(command).role == Role::Size => {}
            Control::While(test) => {
                test.each_expr(&mut |expr| self.collect(machine, expr, &mut origins))
            }
        }
        if let Some(counter) = self.shaping(repeat.counter.as_ref()) {
            self.remember(machine, counter, origins.clone());
        }
        let end = match self.plan.of(command) {
            notes if notes.has_sentinel => SpanEnd::Sentinel,
            notes if notes.role == Role::Size => SpanEnd::Open,
            _ => SpanEnd::Counted,
        };
        self.record.open_span(command.id, end, origins);
    }

    fn iteration(&mut self) {
        self.record.start_iteration();
    }

    fn close_loop(&mut self) {
        self.record.close_span();
    }
}
