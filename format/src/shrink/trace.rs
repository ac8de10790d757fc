//! The record of how an input was read: its values, its loops, and which value governs what.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::machine::{Key, Machine};
use crate::number::{Int, Value};
use crate::pattern::Pattern;
use crate::plan::{Plan, Role};
use crate::syntax::{Command, Control, Expr, Kind, PEEK, Place, Program, Read, Shape, Var, bit};
use crate::validate::{Observer, validate};

/// A running total derives from every value so far; only the last few are of use.
const MOST_ORIGINS: usize = 4;

/// One value of the input. Tokens are named by their index in [`Trace::tokens`].
pub struct Token<'a> {
    pub command: &'a Command,
    pub value: Value,
    pub span: Range<usize>,
    /// For an integer, its limits.
    pub range: (Int, Int),
    /// The run and the iteration that hold it.
    pub home: Option<(usize, usize)>,
}

impl Token<'_> {
    /// The allowed integer that is nearest to zero.
    pub fn simplest(&self) -> Int {
        Int::ZERO.within(&self.range.0, &self.range.1)
    }
}

/// One execution of a loop.
pub struct Run<'a> {
    pub command: &'a Command,
    /// The tokens that its count derives from.
    pub origins: Vec<usize>,
    /// The first event and token of each iteration, and those that follow the last.
    pub bounds: Vec<(usize, usize)>,
}

impl Run<'_> {
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn tokens(&self, iterations: Range<usize>) -> Range<usize> {
        self.bounds[iterations.start].1..self.bounds[iterations.end].1
    }
}

/// In the order of reading. The events of a run's iterations follow the run's own.
#[derive(Clone, Copy)]
pub enum Event {
    Token(usize),
    Run(usize),
    /// The id of an `IF` that looks at the input, and whether it held.
    Branch(usize, bool),
}

/// What depends on one token.
#[derive(Default)]
pub struct Dependents {
    pub runs: Vec<usize>,
    /// Strings whose length it bounds.
    pub strings: Vec<usize>,
    /// Integers whose upper limit it sets, such as vertices or indices.
    pub labels: Vec<usize>,
}

pub struct Trace<'a> {
    pub program: &'a Program,
    pub plan: &'a Plan,
    pub input: String,
    pub tokens: Vec<Token<'a>>,
    pub runs: Vec<Run<'a>>,
    pub events: Vec<Event>,
    pub dependents: FxHashMap<usize, Dependents>,
    /// The tokens that have dependents, ascending.
    pub governors: Vec<usize>,
    /// The pattern of each string token.
    pub patterns: FxHashMap<usize, Arc<Pattern>>,
}

impl<'a> Trace<'a> {
    /// The trace of an invalid input is empty, so it has no simplifications.
    pub fn new(program: &'a Program, plan: &'a Plan, input: &str) -> Self {
        let empty = || Trace {
            program,
            plan,
            input: input.to_owned(),
            tokens: Vec::new(),
            runs: Vec::new(),
            events: Vec::new(),
            dependents: FxHashMap::default(),
            governors: Vec::new(),
            patterns: FxHashMap::default(),
        };
        let mut recorder = Recorder {
            trace: empty(),
            origins: FxHashMap::default(),
            open: Vec::new(),
        };
        if validate(program, input.as_bytes(), &mut recorder).is_err() {
            return empty();
        }
        let mut trace = recorder.trace;
        for (index, run) in trace.runs.iter().enumerate() {
            for &origin in &run.origins {
                trace.dependents.entry(origin).or_default().runs.push(index);
            }
        }
        trace.governors = trace.dependents.keys().copied().collect();
        trace.governors.sort_unstable();
        trace
    }

    pub fn int(&self, token: usize) -> Option<&Int> {
        self.tokens[token].value.as_int()
    }

    pub fn text(&self, token: usize) -> &[u8] {
        &self.input.as_bytes()[self.tokens[token].span.clone()]
    }

    /// Whether a token is an integer that decides how much else there is.
    pub fn is_count(&self, token: usize) -> bool {
        self.dependents
            .get(&token)
            .is_some_and(|of| !of.runs.is_empty() || !of.strings.is_empty())
    }
}

struct Recorder<'a> {
    trace: Trace<'a>,
    /// The tokens that the value of each shaping variable derives from.
    origins: FxHashMap<(Var, Key), Vec<usize>>,
    open: Vec<usize>,
}

impl Recorder<'_> {
    fn collect(&self, machine: &mut Machine, expr: &Expr, found: &mut Vec<usize>) {
        match expr {
            Expr::Load(place) => {
                let origins = machine
                    .key(place)
                    .ok()
                    .and_then(|key| self.origins.get(&(place.var, key)));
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
        place.filter(|place| self.trace.plan.shaping & bit(place.var) != 0)
    }

    fn remember(&mut self, machine: &mut Machine, place: &Place, origins: Vec<usize>) {
        if let Ok(key) = machine.key(place) {
            self.origins.insert((place.var, key), origins);
        }
    }

    fn position(&self) -> (usize, usize) {
        (self.trace.events.len(), self.trace.tokens.len())
    }
}

impl<'a> Observer<'a> for Recorder<'a> {
    fn token(
        &mut self,
        machine: &mut Machine,
        command: &'a Command,
        read: &'a Read,
        value: &Value,
        span: Range<usize>,
    ) {
        let (index, notes) = (self.trace.tokens.len(), self.trace.plan.of(command));
        let mut range = (Int::ZERO, Int::ZERO);
        match &read.shape {
            Shape::Int(lo, hi) => {
                if let (Ok(lo), Ok(hi)) = (machine.int(lo), machine.int(hi)) {
                    range = (lo, hi);
                }
                if notes.role != Role::Size
                    && let Some(&origin) = self.origins_of(machine, hi).last()
                {
                    self.trace
                        .dependents
                        .entry(origin)
                        .or_default()
                        .labels
                        .push(index);
                }
            }
            Shape::Regex(source, compiled) => {
                self.trace.patterns.extend(
                    machine
                        .pattern(source, compiled)
                        .map(|pattern| (index, pattern)),
                );
                let mut origins = Vec::new();
                for rule in notes
                    .rules
                    .iter()
                    .filter(|rule| rule.is_on_length && !rule.accumulates)
                {
                    rule.test
                        .each_expr(&mut |expr| self.collect(machine, expr, &mut origins));
                }
                for origin in origins {
                    self.trace
                        .dependents
                        .entry(origin)
                        .or_default()
                        .strings
                        .push(index);
                }
            }
            Shape::Float(_) => {}
        }
        if let Some(place) = self.shaping(read.target.as_ref()) {
            self.remember(machine, place, vec![index]);
        }
        let home = self
            .open
            .last()
            .map(|&run| (run, self.trace.runs[run].len()));
        self.trace.events.push(Event::Token(index));
        self.trace.tokens.push(Token {
            command,
            value: value.clone(),
            span,
            range,
            home,
        });
    }

    fn assignment(&mut self, machine: &mut Machine, command: &'a Command) {
        if let (Kind::Set(_, expr), Some(place)) = (&command.kind, self.shaping(command.target())) {
            let origins = self.origins_of(machine, expr);
            self.remember(machine, place, origins);
        }
    }

    fn branch(&mut self, command: &'a Command, taken: bool) {
        if command.uses() & PEEK != 0 {
            self.trace.events.push(Event::Branch(command.id, taken));
        }
    }

    fn open_loop(&mut self, machine: &mut Machine, command: &'a Command) {
        let Kind::Loop(repeat) = &command.kind else {
            return;
        };
        let mut origins = Vec::new();
        match &repeat.control {
            Control::Count(count) => self.collect(machine, count, &mut origins),
            Control::While(_) if self.trace.plan.of(command).role == Role::Size => {}
            Control::While(test) => {
                test.each_expr(&mut |expr| self.collect(machine, expr, &mut origins))
            }
        }
        if let Some(counter) = self.shaping(repeat.counter.as_ref()) {
            self.remember(machine, counter, origins.clone());
        }
        self.open.push(self.trace.runs.len());
        self.trace.events.push(Event::Run(self.trace.runs.len()));
        self.trace.runs.push(Run {
            command,
            origins,
            bounds: Vec::new(),
        });
    }

    fn iteration(&mut self) {
        let position = self.position();
        if let Some(&run) = self.open.last() {
            self.trace.runs[run].bounds.push(position);
        }
    }

    fn close_loop(&mut self) {
        self.iteration();
        let Some(index) = self.open.pop() else { return };
        let run = &self.trace.runs[index];
        // A loop that only computes leaves nothing to edit.
        if run.bounds[0] == self.position() && run.command.uses() & PEEK == 0 {
            self.trace.runs.pop();
            self.trace.events.pop();
        }
    }
}
