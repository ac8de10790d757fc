//! Which of a format's limits an input is at.

use std::ops::Range;

use crate::Format;
use crate::machine::Machine;
use crate::number::{Int, Value};
use crate::plan::{Interval, Solver};
use crate::syntax::{Command, Kind, Read, Shape, each_command};
use crate::validate::{Observer, validate};

/// A longer string is taken to have no limit.
const LONGEST_LIMIT: usize = 1 << 30;

impl Format {
    /// The two ends of each integer's range and of each string's length.
    fn extremes(&self) -> Vec<(&Command, usize, &'static str)> {
        let mut extremes = Vec::new();
        each_command(&self.program.commands, &mut |command| {
            let Kind::Read(read) = &command.kind else {
                return;
            };
            let words: &[&str] = match &read.shape {
                Shape::Int(..) => &["least", "greatest"],
                Shape::Regex(_, Some(pattern))
                    if pattern.is_word || pattern.root.shortest == pattern.root.longest =>
                {
                    &[]
                }
                Shape::Regex(_, Some(pattern)) if pattern.root.longest > LONGEST_LIMIT => {
                    &["shortest"]
                }
                Shape::Regex(_, Some(_)) => &["shortest", "longest"],
                _ => &[],
            };
            extremes.extend(
                words
                    .iter()
                    .enumerate()
                    .map(|(end, &word)| (command, end, word)),
            );
        });
        extremes
    }

    pub fn limit_names(&self) -> Vec<String> {
        let name = |(command, _, word): (&Command, usize, &str)| match command.target() {
            Some(place) => format!(
                "the {word} {} (line {})",
                self.program.names[place.var], command.spot.line
            ),
            None => format!(
                "the {word} value (line {}, column {})",
                command.spot.line, command.spot.column
            ),
        };
        self.extremes().into_iter().map(name).collect()
    }

    /// In the order of their names.
    pub fn limits_met(&self, input: &str) -> Vec<bool> {
        let mut watcher = Watcher {
            format: self,
            met: vec![[false; 2]; self.program.command_count],
        };
        let is_legal = validate(&self.program, input.as_bytes(), &mut watcher).is_ok();
        self.extremes()
            .into_iter()
            .map(|(command, end, _)| is_legal && watcher.met[command.id][end])
            .collect()
    }
}

struct Watcher<'a> {
    format: &'a Format,
    met: Vec<[bool; 2]>,
}

impl<'a> Observer<'a> for Watcher<'a> {
    fn token(
        &mut self,
        machine: &mut Machine,
        command: &'a Command,
        read: &'a Read,
        value: &Value,
        bytes: Range<usize>,
    ) {
        if self.met[command.id] == [true; 2] {
            return;
        }
        let fuel = machine.fuel.used;
        let (chosen, range) = match (&read.shape, value) {
            (Shape::Int(lo, hi), Value::Int(value)) => (
                value.clone(),
                [lo, hi].map(|end| machine.int(end).unwrap_or(Int::ZERO)),
            ),
            (Shape::Regex(_, Some(pattern)), _) => (
                bytes.len().into(),
                [pattern.root.shortest, pattern.root.longest].map(Int::from),
            ),
            _ => return,
        };
        // An assertion may move a limit, as `n * m <= 10^5` does.
        let [lo, hi] = range;
        let rules = &self.format.plan.of(command).rules;
        let allowed =
            Solver::new(machine).required(rules, value.as_text().is_some(), Interval::new(lo, hi));
        let met = &mut self.met[command.id];
        met[0] |= chosen <= allowed.lo;
        met[1] |= chosen >= allowed.hi;
        machine.fuel.used = fuel;
    }
}
