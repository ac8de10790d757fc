//! Blocks (21609).

mod compare;
mod generate;
mod grid;
mod shrink;

use banrye_reference::blocks as reference;
use banrye_solver::{Backend, blocks as solver};

use self::grid::{BLACK, Grid, RAINBOW};
use crate::draw::Draw;
use crate::error::Result;
use crate::problem::{Builtin, Facts, InputError, Problem};
use crate::schedule::Request;
use crate::shrink::Pass;

const MAX_SIDE: usize = 20;
const MAX_COLOURS: usize = 5;

pub struct Blocks;

static FACTS: Facts = Facts {
    aliases: &["21609", "상어 중학교", "상어중학교"],
    post_sha256: "41e5aaa63f4b27de95e0fc0502a24193c8126ef41b83d94ab0b2da78b5daaa19",
    bundled_python: include_str!("solution.py"),
    judge_seconds: 1,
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
}
