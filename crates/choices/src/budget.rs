//! How large the case for a request is.

use serde::{Deserialize, Serialize};

use crate::Draw;
use crate::schedule::{Request, SHAPES, Scale};

/// How a generated case uses its budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fill {
    /// Sizes anywhere within the budget, often small or at a limit.
    Any,
    /// One count at its limit, or as near as the budget allows, and the others small.
    Edge,
    /// Every count as large as its limit and the budget allow.
    Full,
}

/// About the largest generated case: room for a million values and their count.
const LARGEST: usize = 1_100_000;

/// The same for a second round of the largest cases, which runs only to reach a limit.
const AT_A_LIMIT: usize = 4_400_000;

/// Large cases climb these steps, so that a slow trusted program still gets some near its limit.
const STEPS: [usize; 7] = [800, 2500, 8000, 25_000, 80_000, 250_000, LARGEST];

pub fn size_and_fill(draw: &mut Draw, request: Request) -> (usize, Fill) {
    let most = most_size(request);
    match request.scale {
        Scale::Largest if is_second_round(request) => {
            (most, draw.pick(&[Fill::Edge, Fill::Edge, Fill::Full]))
        }
        Scale::Tiny => (draw.int(3, most), Fill::Any),
        Scale::Small => (draw.int(16, most), draw.pick(&[Fill::Any, Fill::Full])),
        Scale::Edge => (most, Fill::Edge),
        Scale::Medium => (most, draw.pick(&[Fill::Any, Fill::Full])),
        Scale::Uniform | Scale::Program => (most, Fill::Any),
        Scale::Large if !request.is_in_opening() => {
            (most, draw.pick(&[Fill::Any, Fill::Edge, Fill::Full]))
        }
        Scale::Shaped(_) => (most, draw.pick(&[Fill::Edge, Fill::Full, Fill::Full])),
        Scale::Large | Scale::Largest => (most, Fill::Full),
        Scale::Within(_) => (
            most,
            draw.pick(&[Fill::Any, Fill::Edge, Fill::Full, Fill::Full]),
        ),
    }
}

/// The first case is the plainest of all.
pub fn is_simplest(request: Request) -> bool {
    request.scale == Scale::Tiny && request.nth == 0
}

/// What a generator makes of a request's size and fill.
pub fn generated<T>(
    draw: &mut Draw,
    request: Request,
    generate: impl FnOnce(&mut Draw, usize, Fill) -> T,
) -> T {
    let (size, fill) = size_and_fill(draw, request);
    match is_simplest(request) {
        true => generate(&mut Draw::from_bytes(&[]), size, fill),
        false => generate(draw, size, fill),
    }
}

fn is_second_round(Request { scale, nth }: Request) -> bool {
    scale == Scale::Largest && nth / SHAPES == 1
}

pub fn most_size(request @ Request { scale, nth }: Request) -> usize {
    let in_turn = |sizes: &[usize]| sizes[(nth % sizes.len() as u64) as usize];
    match scale {
        Scale::Tiny => 16,
        Scale::Small => 60,
        Scale::Edge => in_turn(&[30, 100, 400, 100, 2000]),
        Scale::Medium => in_turn(&[200, 400]),
        Scale::Uniform | Scale::Program => 5000,
        Scale::Large => in_turn(&STEPS),
        Scale::Largest if is_second_round(request) => AT_A_LIMIT,
        Scale::Largest => LARGEST,
        Scale::Within(size) | Scale::Shaped(size) => size,
    }
}
