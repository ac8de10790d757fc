//! Blocks (21609).

mod census;
mod compare;
mod faults;
mod generate;
mod grid;
mod misplay;
mod picture;
mod rules;
mod shrink;
mod ties;

use banrye_reference::blocks as reference;
use banrye_solver::{Backend, blocks as solver};

use self::grid::{BLACK, Grid, RAINBOW};
use crate::draw::Draw;
use crate::error::Result;
use crate::fault::{self, Fault, Variant};
use crate::problem::{Builtin, Facts, InputError, Problem};
use crate::schedule::Request;
use crate::shrink::Pass;
use crate::space::{Bound, Digits, Part, Space};

const MAX_SIDE: usize = 20;
const MAX_COLOURS: usize = 5;

pub struct Blocks;

static FACTS: Facts = Facts {
    aliases: &["21609", "상어 중학교", "상어중학교"],
    post_sha256: "41e5aaa63f4b27de95e0fc0502a24193c8126ef41b83d94ab0b2da78b5daaa19",
    bundled_python: include_str!("solution.py"),
};

impl Problem for Blocks {
    fn name(&self) -> &str {
        "blocks"
    }

    fn read(&self, text: &str) -> Result<String, InputError> {
        Ok(Grid::from(&solver::parse(text)?).print())
    }

    fn generate(&self, draw: &mut dyn Draw, request: Request) -> Result<String> {
        Ok(generate::grid(draw, request).print())
    }

    fn simpler(&self, case: &str) -> Vec<Pass<'_>> {
        Grid::parse(case).map(shrink::passes).unwrap_or_default()
    }

    fn simplest_number(&self) -> i128 {
        BLACK.into()
    }

    fn builtin(&self) -> Option<&dyn Builtin> {
        Some(self)
    }
}

impl Builtin for Blocks {
    fn facts(&self) -> &Facts {
        &FACTS
    }

    fn solve(&self, text: &str, backend: Backend) -> Result<String, InputError> {
        Ok(solver::solve(text, backend)?)
    }

    fn read_by_reference(&self, text: &str) -> Result<String, String> {
        let case = reference::parse(text)?;
        Ok(Grid::from_board(&case.board, case.colours).print())
    }

    fn solve_by_reference(&self, text: &str) -> Result<String, String> {
        reference::solve(text)
    }

    fn compare_steps(&self, case: &str) -> Result<String, String> {
        compare::steps(case)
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

    fn rules_fired(&self, case: &str) -> Vec<(&'static str, bool)> {
        census::rules_fired(case)
    }

    fn check_laws(&self, case: &str) -> Result<(), String> {
        census::check_laws(case)
    }

    fn faults(&self) -> Vec<Fault> {
        faults::CATALOGUE.iter().map(|entry| entry.fault).collect()
    }

    fn variant(&self, ids: &[&str]) -> Option<Box<dyn Variant + '_>> {
        let phases = fault::phases(faults::CATALOGUE.iter(), ids)?;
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
