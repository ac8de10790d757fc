//! Draws the sizes and the turns of a case. `fill` draws its numbers.

use super::{Kind, MAX, Rings, Test, Turn, fill};
use banrye_choices::{Draw, dimensions};
use banrye_engine::model::schedule::{Request, SHAPES, Scale};

/// Rows, columns and turns.
type Size = [usize; 3];

pub fn tests(rings: &Rings, draw: &mut Draw, request: Request) -> Vec<Test> {
    let sizes = sizes(rings, draw, request);
    let mut shape = request.shape();
    let mut tests = Vec::with_capacity(sizes.len());
    for [rows, columns, turn_count] in sizes {
        // The same board again shows what a program wrongly remembers of it.
        let earlier = tests
            .last()
            .filter(|last: &&Test| rows.max(columns) <= 8 && last.cells.len() <= rows * columns);
        if let Some(earlier) = earlier.filter(|_| draw.chance(25)) {
            let turns = turns(
                rings,
                draw,
                [earlier.rows(), earlier.columns, turn_count],
                false,
            );
            tests.push(Test {
                turns,
                ..earlier.clone()
            });
            continue;
        }
        let uniform = request.scale == Scale::Uniform;
        let turns = turns(
            rings,
            draw,
            [rows, columns, turn_count],
            uniform || shape == fill::UNIFORM,
        );
        let shape_now = if uniform { fill::UNIFORM } else { shape };
        let cells = fill::cells(draw, shape_now, rows, columns, rings.max_number);
        let mut test = Test {
            columns,
            cells,
            turns,
        };
        // A constructed board should be what the first erasure sees.
        if draw.chance(85) {
            test.undo_first_turn();
        }
        tests.push(test);
        shape = draw.int(0, SHAPES as usize - 1);
    }
    tests
}

fn sizes(rings: &Rings, draw: &mut Draw, request: Request) -> Vec<Size> {
    let several = rings.kind == Kind::Tower;
    let least = [rings.min_side, rings.min_side, 1];
    let least_cells = rings.min_side.pow(2);
    let least_values = 6 + least_cells;
    let drawn = |draw: &mut Draw, scale| {
        let ranges = [rings.min_side..=MAX, rings.min_side..=MAX, 1..=MAX];
        let cost = |[rows, columns, turns]: Size| match scale {
            Scale::Within(_) => usize::from(several) + 3 + rows * columns + 3 * turns,
            // Counted in full, the least test would fill a tiny budget, and little could happen in a small one.
            _ => (rows * columns - least_cells) / 2 + turns,
        };
        dimensions(draw, Request { scale, ..request }, ranges, cost)
    };

    let (scale, mut sizes) = match request.scale {
        scale if !several || scale == Scale::Uniform => (scale, Vec::new()),
        Scale::Within(most) if most > 2 * least_values && draw.chance(15) => {
            let others = draw.often_at_a_limit(1, (most - 1) / least_values - 1);
            (
                Scale::Within(most - others * least_values),
                vec![least; others],
            )
        }
        Scale::Within(_) => (request.scale, Vec::new()),
        Scale::Edge if request.nth % 4 == 3 => {
            let others = draw.pick(&[9, 10, 11, 19, 50, 100, 129]);
            (
                Scale::Tiny,
                (0..others).map(|_| drawn(draw, Scale::Tiny)).collect(),
            )
        }
        // A smaller test beside a larger one shows state that is kept between tests.
        scale => {
            let others = (0..3).take_while(|_| draw.chance(25)).count();
            (
                scale,
                (0..others).map(|_| drawn(draw, Scale::Tiny)).collect(),
            )
        }
    };
    sizes.insert(draw.int(0, sizes.len()), drawn(draw, scale));
    sizes
}

/// How one field of every turn in a test is drawn.
#[derive(Clone, Copy)]
enum Style {
    Any,
    Constant(usize),
    Limits,
    Low,
}

impl Style {
    fn drawn(draw: &mut Draw, low: usize, high: usize) -> Style {
        match draw.int(0, 7) {
            0 | 1 => Style::Low,
            2 => Style::Constant(draw.often_at_a_limit(low, high)),
            3 | 4 => Style::Limits,
            _ => Style::Any,
        }
    }

    fn value(self, draw: &mut Draw, low: usize, high: usize) -> usize {
        match self {
            Style::Any => draw.int(low, high),
            Style::Constant(value) => value,
            Style::Limits => draw.pick(&[low, high, high.min(low + 1), high, low.max(high - 1)]),
            Style::Low => draw.int(low, high.min(low + 2)),
        }
    }
}

fn turns(rings: &Rings, draw: &mut Draw, [rows, columns, count]: Size, uniform: bool) -> Vec<Turn> {
    let limits = [
        (rings.min_multiple, rows),
        (0, 1),
        (1, rings.max_places(columns)),
    ];
    let styles = limits.map(|(low, high)| match uniform {
        true => Style::Any,
        false => Style::drawn(draw, low, high),
    });
    let turn = |_| {
        let [multiple, direction, places] =
            [0, 1, 2].map(|field| styles[field].value(draw, limits[field].0, limits[field].1));
        Turn {
            multiple,
            clockwise: direction == 0,
            places,
        }
    };
    (0..count).map(turn).collect()
}
