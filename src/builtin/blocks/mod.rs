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

use std::sync::LazyLock;

use banrye_choices::{Case, Draw, Edit, Pass, Producer, Record};
use banrye_format::Format;
use banrye_reference::blocks as reference;
use banrye_solver::{Backend, blocks as solver};

use self::grid::{BLACK, Grid, RAINBOW};
use crate::builtin::fault::{self, Fault, Variant};
use crate::builtin::space::{Bound, Digits, Part, Space};
use crate::builtin::{Builtin, Facts};
use crate::error::Result;
use crate::judge::Reference;
use crate::model::schedule::Request;
use crate::model::{InputError, InputModel};

const MAX_SIDE: usize = 20;
const MAX_COLOURS: usize = 5;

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
        Ok(Grid::from(&solver::parse(text)?).print())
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

impl Reference for Blocks {
    fn solve_by_reference(&self, text: &str) -> Result<String, String> {
        reference::solve(text)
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

    fn compare_steps(&self, case: &str) -> Result<String, String> {
        let tuned =
            solver::parse(case).map_err(|error| format!("the solver refuses it: {error}"))?;
        let plain =
            reference::parse(case).map_err(|why| format!("the reference refuses it: {why}"))?;
        let score = banrye_steps::blocks::compare(&tuned, plain.board, usize::MAX)?;
        Ok(format!("{score}\n"))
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
