//! Which of a format's limits an input is at.

use std::ops::Range;

use crate::Format;
use crate::machine::Machine;
use crate::number::Value;
use crate::plan::{Interval, Solver};
use crate::syntax::{Command, Shape, Spot, each_command};
use crate::validate::{Observer, validate};

/// A longer string is taken to have no limit.
const LONGEST_LIMIT: usize = 1 << 30;

impl Format {
    /// The two ends of each integer's range and of each string's length.
    fn extremes(&self) -> Vec<(&Command, usize, &'static str)> {
        let mut extremes = Vec::new();
        each_command(&self.program.commands, &mut |command| {
            let words: &[&str] = match command.read().map(|read| &read.shape) {
                Some(Shape::Int(..)) => &["least", "greatest"],
                Some(Shape::Regex(_, Some(pattern))) => match pattern.root.longest {
                    longest if pattern.is_word || longest == pattern.root.shortest => &[],
                    ..=LONGEST_LIMIT => &["shortest", "longest"],
                    _ => &["shortest"],
                },
                _ => &[],
            };
            extremes.extend((0..).zip(words).map(|(end, &word)| (command, end, word)));
        });
        extremes
    }

    pub fn limit_names(&self) -> Vec<String> {
        let name = |(command, _, word): (&Command, usize, &str)| {
            let (names, Spot { line, column }) = (&self.program.names, command.spot);
            match command.target() {
                Some(place) => format!("the {word} {} (line {line})", names[place.var]),
                None => format!("the {word} value (line {line}, column {column})"),
            }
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
        let is_met =
            |(command, end, _): (&Command, usize, _)| is_legal && watcher.met[command.id][end];
        self.extremes().into_iter().map(is_met).collect()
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
        value: &Value,
        bytes: Range<usize>,
    ) -> Option<()> {
        let met = Some(&mut self.met[command.id]).filter(|met| **met != [true; 2])?;
        let fuel = machine.fuel.used;
        let range = match &command.read()?.shape {
            Shape::Int(lo, hi) => machine.interval(lo, hi).ok()?,
            Shape::Regex(_, Some(pattern)) => Interval::of_lengths(pattern, usize::MAX),
            _ => return None,
        };
        // An assertion may move a limit, as `n * m <= 10^5` does.
        let rules = &self.format.plan.of(command).rules;
        let allowed = Solver::new(machine).required(rules, value.as_text().is_some(), range);
        let chosen = value.as_int().cloned().unwrap_or(bytes.len().into());
        met[0] |= chosen <= allowed.lo;
        met[1] |= chosen >= allowed.hi;
        machine.fuel.used = fuel;
        Some(())
    }
}
