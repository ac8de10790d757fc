//! Blocks (21609).

mod faults;
mod fired;
mod generate;
mod grid;
mod misplay;
mod picture;
mod rules;
mod shrink;
mod ties;

use std::sync::{Arc, LazyLock};

use banrye_choices::{Case, Draw, Edit, Pass, Producer, Record};
use banrye_format::Format;
use banrye_reference::blocks as reference;
use banrye_solver::{Backend, blocks as solver};

use self::grid::{BLACK, Grid, RAINBOW};
use crate::board::Board;
use crate::fault::{self, Fault, Variant};
use crate::problem::input_error;
use crate::space::{Bound, Digits, Part, Space};
use crate::{Builtin, Facts};
use banrye_engine::error::Result;
use banrye_engine::model::schedule::Request;
use banrye_engine::model::{InputError, InputModel};

const MAX_SIDE: usize = 20;
const MAX_COLOURS: usize = 5;

/// An empty square, where a board is shown as numbers.
const EMPTY: i16 = -2;

pub struct Blocks;

static FORMAT: LazyLock<Format> = LazyLock::new(|| super::format(include_str!("input.ctd")));

static FACTS: Facts = Facts {
    aliases: &["21609", "상어 중학교", "상어중학교"],
    post_sha256: "41e5aaa63f4b27de95e0fc0502a24193c8126ef41b83d94ab0b2da78b5daaa19",
    bundled_python: include_str!("solution.py"),
};

impl InputModel for Blocks {
    fn name(&self) -> &str {
        "blocks"
    }

    fn read(&self, text: &str) -> Result<String, InputError> {
        Ok(Grid::from(&solver::parse(text).map_err(input_error)?).print())
    }

    fn generate(&self, draw: &mut Draw, request: Request) -> Result<String> {
        Ok(generate::grid(draw, request).print())
    }

    fn producer(&self) -> Option<&dyn Producer> {
        Some(self)
    }

    fn hint(&self, text: &str) -> Option<String> {
        super::looks_like_another(self.name(), text)
    }

    fn limits(&self, case: &str) -> Vec<(&'static str, bool)> {
        let Some(Grid {
            side,
            colours,
            cells,
        }) = Grid::parse(case)
        else {
            return Vec::new();
        };
        vec![
            ("the smallest board", side == 1),
            (
                "the largest size",
                side == MAX_SIDE && colours == MAX_COLOURS,
            ),
            ("one colour", colours == 1),
            ("the last colour", cells.contains(&(MAX_COLOURS as i8))),
            ("a black block", cells.contains(&BLACK)),
            ("a rainbow", cells.contains(&RAINBOW)),
        ]
    }
}

impl Producer for Blocks {
    fn record(&self, text: &str) -> Option<Record> {
        FORMAT.record(text)
    }

    fn replay(&self, case: &Case, edit: Edit) -> Option<String> {
        FORMAT.replay(case, edit)
    }

    fn own_passes(&self, text: &str) -> Vec<Pass<'_>> {
        Grid::parse(text).map(shrink::passes).unwrap_or_default()
    }

    fn simplest_number(&self) -> i64 {
        BLACK.into()
    }
}

impl Builtin for Blocks {
    fn facts(&self) -> &Facts {
        &FACTS
    }

    fn solve(&self, text: &str, backend: Backend) -> Result<String, InputError> {
        solver::solve(text, backend).map_err(input_error)
    }

    fn read_by_reference(&self, text: &str) -> Result<String, String> {
        let case = reference::parse(text)?;
        Ok(Grid::from_board(&case.board, case.colours).print())
    }

    fn solve_by_reference(&self, text: &str) -> Result<String, String> {
        reference::solve(text)
    }

    fn play(&self, case: &str, backend: Backend, show: &mut dyn FnMut(&Board)) -> String {
        let parsed = solver::parse(case).expect("the solver refuses a legal case");
        let (mut board, side) = (solver::Board::new(&parsed, backend), parsed.rows().len());
        let mut shown = Board {
            columns: side,
            ..Board::default()
        };
        let mut points = Some(0);
        while let Some(tally) = points {
            shown.cells.clear();
            for row in 0..side {
                shown
                    .cells
                    .extend((0..side).map(|column| board.cell(row, column).unwrap_or(EMPTY)));
            }
            shown.tally = tally;
            show(&shown);
            points = board.step();
        }
        solver::solve(case, backend).expect("the back end refuses a legal case")
    }

    fn play_by_reference(&self, case: &str, show: &mut dyn FnMut(&Board)) -> String {
        let mut board = reference::parse(case)
            .expect("the reference refuses a legal case")
            .board;
        let mut shown = Board {
            columns: board.len(),
            ..Board::default()
        };
        let mut points = Some(0);
        let mut score = 0;
        while let Some(tally) = points {
            shown.cells.clear();
            for row in &board {
                shown.cells.extend(
                    row.iter()
                        .map(|&cell| banrye_steps::blocks::number(cell).map_or(EMPTY, i16::from)),
                );
            }
            (shown.tally, score) = (tally, score + tally);
            show(&shown);
            points = reference::step(&mut board);
        }
        format!("{score}\n")
    }

    fn games(&self) -> banrye_steps::Problem {
        banrye_steps::Problem::Blocks
    }

    fn model(&self) -> Arc<dyn InputModel> {
        Arc::new(Blocks)
    }

    fn rules_fired(&self, case: &str) -> Vec<(&'static str, bool)> {
        fired::rules_fired(case)
    }

    fn check_laws(&self, case: &str) -> Result<(), String> {
        banrye_steps::blocks::check_laws(reference::parse(case)?.board)
    }

    fn faults(&self) -> Vec<Fault> {
        faults::CATALOGUE.iter().map(|entry| entry.fault).collect()
    }

    fn variant(&self, ids: &[&str]) -> Option<Box<dyn Variant + '_>> {
        let phases = fault::phases(faults::CATALOGUE.iter(), ids, |_| false)?;
        Some(Box::new(rules::Rules::new(&phases)))
    }

    fn space(&self, bound: Bound) -> Space<'_> {
        let most_side = bound.side.unwrap_or(3).min(MAX_SIDE);
        let most_colours = bound.values.unwrap_or(3).min(MAX_COLOURS);
        let sizes =
            (1..=most_side).flat_map(|side| (1..=most_colours).map(move |colours| (side, colours)));
        let parts = sizes.map(|(side, colours)| {
            Part::new(&[(colours + 2, side * side)], move |mut digits: Digits| {
                let cells = (0..side * side)
                    .map(|_| digits.next(colours + 2) as i8 + BLACK)
                    .collect();
                Grid {
                    side,
                    colours,
                    cells,
                }
                .print()
            })
        });
        Space {
            bound: format!("N up to {most_side}, M up to {most_colours}"),
            parts: parts.collect(),
        }
    }
}
