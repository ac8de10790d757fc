//! What tower and discs share in the harness.

mod faults;
mod fill;
mod fired;
mod flood;
mod generate;
mod mismatch;
mod picture;
mod rules;
mod shrink;
mod space;
mod test;

use std::sync::{Arc, LazyLock};

use banrye_choices::{Case, Draw, Edit, Pass, Producer, Record};
use banrye_format::Format;
use banrye_reference::rings as reference;
use banrye_solver::{Backend, ParseError, rings as solver};

use self::test::{Test, Turn};
use super::{into_text, push_line};
use crate::board::Board;
use crate::fault::{self, Fault, Variant};
use crate::problem::input_error;
use crate::space::{Bound, Space};
use crate::{Builtin, Facts};
use banrye_engine::error::Result;
use banrye_engine::model::schedule::Request;
use banrye_engine::model::{InputError, InputModel};

/// The limit on rows, on columns and on turns.
const MAX: usize = 50;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Tower,
    Discs,
}

#[derive(Clone, Copy)]
pub struct Rings {
    pub name: &'static str,
    pub kind: Kind,
    pub facts: Facts,
    pub format: &'static LazyLock<Format>,
    pub min_side: usize,
    pub max_number: usize,
    pub min_multiple: usize,
    pub parse: fn(&str) -> Result<Vec<solver::Case>, ParseError>,
    pub solve: fn(&str, Backend) -> Result<String, ParseError>,
    pub reference_parse: fn(&str) -> Result<Vec<reference::Case>, String>,
    pub reference_step: fn(&mut reference::Board, reference::Turn),
    pub reference_solve: fn(&str) -> Result<String, String>,
}

impl Rings {
    fn max_places(&self, columns: usize) -> usize {
        match self.kind {
            Kind::Tower => MAX,
            Kind::Discs => columns - 1,
        }
    }

    /// The tests of a legal case. This goes through the reference, so that a fault in the
    /// solver's parser cannot disturb the shrinking of its own counterexample.
    fn tests(&self, case: &str) -> Vec<Test> {
        let tests = (self.reference_parse)(case).unwrap_or_default();
        tests.iter().map(Test::from).collect()
    }

    fn print<'a>(&self, tests: impl IntoIterator<Item = &'a Test, IntoIter: Clone>) -> String {
        let tests = tests.into_iter();
        let room = tests.clone().map(|test| 4 * test.values() + 16).sum();
        let mut text = Vec::with_capacity(room);
        if self.kind == Kind::Tower {
            push_line(&mut text, [tests.clone().count() as isize]);
        }
        tests.for_each(|test| test.print(&mut text));
        into_text(text)
    }

    /// The line of output for a test.
    fn answer_line(&self, label: usize, sum: impl std::fmt::Display) -> String {
        match self.kind {
            Kind::Tower => format!("#{label} {sum}\n"),
            Kind::Discs => format!("{sum}\n"),
        }
    }
}

impl InputModel for Rings {
    fn name(&self) -> &str {
        self.name
    }

    fn read(&self, text: &str) -> Result<String, InputError> {
        let cases = (self.parse)(text).map_err(input_error)?;
        let mut ascii = Vec::with_capacity(text.len() + 1);
        if self.kind == Kind::Tower {
            push_line(&mut ascii, [cases.len() as isize]);
        }
        for case in cases {
            Test::from(&case).print(&mut ascii);
        }
        Ok(into_text(ascii))
    }

    fn generate(&self, draw: &mut Draw, request: Request) -> Result<String> {
        Ok(self.print(&generate::tests(self, draw, request)))
    }

    fn producer(&self) -> Option<&dyn Producer> {
        Some(self)
    }

    fn hint(&self, text: &str) -> Option<String> {
        super::looks_like_another(self.name(), text)
    }

    fn limits(&self, case: &str) -> Vec<(&'static str, bool)> {
        let tests = self.tests(case);
        let any = |holds: &dyn Fn(&Test) -> bool| tests.iter().any(holds);
        let any_turn = |holds: &dyn Fn(&Test, &Turn) -> bool| {
            any(&|test| test.turns.iter().any(|turn| holds(test, turn)))
        };
        let mut limits = vec![
            ("the fewest rows", any(&|test| test.rows() == self.min_side)),
            ("the most rows", any(&|test| test.rows() == MAX)),
            (
                "the fewest columns",
                any(&|test| test.columns == self.min_side),
            ),
            ("the most columns", any(&|test| test.columns == MAX)),
            ("one turn", any(&|test| test.turns.len() == 1)),
            ("the most turns", any(&|test| test.turns.len() == MAX)),
            ("the lowest number", any(&|test| test.cells.contains(&1))),
            (
                "the highest number",
                any(&|test| test.cells.contains(&self.max_number)),
            ),
            (
                "the lowest multiple",
                any_turn(&|_, turn| turn.multiple == self.min_multiple),
            ),
            (
                "the highest multiple",
                any_turn(&|_, turn| turn.multiple == MAX),
            ),
            ("a turn of one place", any_turn(&|_, turn| turn.places == 1)),
            (
                "the longest turn",
                any_turn(&|_, turn| turn.places == self.max_places(MAX)),
            ),
            (
                "the largest size",
                any(&|test| test.cells.len() * test.turns.len() == MAX.pow(3)),
            ),
        ];
        if self.kind == Kind::Tower {
            limits.push(("a hundred tests", tests.len() >= 100));
        }
        limits
    }
}

impl Producer for Rings {
    fn record(&self, text: &str) -> Option<Record> {
        self.format.record(text)
    }

    fn replay(&self, case: &Case, edit: Edit) -> Option<String> {
        self.format.replay(case, edit)
    }

    fn own_passes(&self, text: &str) -> Vec<Pass<'_>> {
        shrink::passes(self, self.tests(text))
    }
}

impl Builtin for Rings {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn solve(&self, text: &str, backend: Backend) -> Result<String, InputError> {
        (self.solve)(text, backend).map_err(input_error)
    }

    fn read_by_reference(&self, text: &str) -> Result<String, String> {
        let tests: Vec<Test> = (self.reference_parse)(text)?
            .iter()
            .map(Test::from)
            .collect();
        Ok(self.print(&tests))
    }

    fn solve_by_reference(&self, text: &str) -> Result<String, String> {
        (self.reference_solve)(text)
    }

    fn play(&self, case: &str, backend: Backend, show: &mut dyn FnMut(&Board)) -> String {
        let mut shown = Board::default();
        for test in (self.parse)(case).expect("the solver refuses a legal case") {
            let mut board = solver::Board::new(&test, backend);
            for turn in std::iter::once(None).chain(test.turns().iter().map(Some)) {
                turn.inspect(|&&turn| board.step(turn));
                shown.cells.clear();
                (0..test.rows().len())
                    .for_each(|row| shown.cells.extend_from_slice(board.row(row)));
                (shown.columns, shown.tally) = (board.row(0).len(), board.sum());
                show(&shown);
            }
        }
        (self.solve)(case, backend).expect("the back end refuses a legal case")
    }

    fn play_by_reference(&self, case: &str, show: &mut dyn FnMut(&Board)) -> String {
        let (mut shown, mut answer) = (Board::default(), String::new());
        let tests = (self.reference_parse)(case).expect("the reference refuses a legal case");
        for (label, reference::Case { mut board, turns }) in (1..).zip(tests) {
            for turn in std::iter::once(None).chain(turns.into_iter().map(Some)) {
                turn.inspect(|&turn| (self.reference_step)(&mut board, turn));
                shown.cells.clear();
                for ring in &board {
                    shown
                        .cells
                        .extend(ring.iter().map(|number| number.unwrap_or(0) as i16));
                }
                shown.columns = board[0].len();
                shown.tally = shown.cells.iter().map(|&number| number as usize).sum();
                show(&shown);
            }
            answer += &self.answer_line(label, shown.tally);
        }
        answer
    }

    fn games(&self) -> banrye_steps::Problem {
        match self.kind {
            Kind::Tower => banrye_steps::Problem::Tower,
            Kind::Discs => banrye_steps::Problem::Discs,
        }
    }

    fn model(&self) -> Arc<dyn InputModel> {
        Arc::new(*self)
    }

    fn rules_fired(&self, case: &str) -> Vec<(&'static str, bool)> {
        fired::rules_fired(self, case)
    }

    fn check_laws(&self, case: &str) -> Result<(), String> {
        let tests = (self.parse)(case).map_err(|error| error.to_string())?;
        (tests.iter()).try_for_each(|test| banrye_steps::rings::check_laws(test, self.max_number))
    }

    fn faults(&self) -> Vec<Fault> {
        faults::catalogue(self.kind)
            .map(|entry| entry.fault)
            .collect()
    }

    fn variant(&self, ids: &[&str]) -> Option<Box<dyn Variant + '_>> {
        let phases = fault::phases(faults::catalogue(self.kind), ids, rules::Phase::stacks)?;
        Some(Box::new(rules::Rules::new(self, &phases)))
    }

    fn space(&self, bound: Bound) -> Space<'_> {
        space::space(self, bound)
    }
}
