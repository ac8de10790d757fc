//! Draws the sizes and the turns of a case. `fill` draws its numbers.

use super::{Kind, MAX, Rings, Test, Turn, fill};
use banrye_choices::Draw;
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
    let low = rings.min_side;
    let several = rings.kind == Kind::Tower;
    let up_to = |draw: &mut Draw, side: usize, turns: usize| {
        [draw.int(low, side), draw.int(low, side), draw.int(1, turns)]
    };
    let tiny = |draw: &mut Draw| up_to(draw, low + 2, 4);
    let first = match request.scale {
        Scale::Tiny => tiny(draw),
        Scale::Small => up_to(draw, 8, 10),
        Scale::Medium => [
            draw.int(low, 20),
            draw.int(low, 20),
            draw.often_at_a_limit(1, MAX),
        ],
        Scale::Uniform | Scale::Program => return vec![up_to(draw, MAX, MAX)],
        Scale::Largest => [MAX; 3],
        Scale::Large => {
            let mut side = || {
                if draw.chance(40) {
                    MAX
                } else {
                    draw.int(20, MAX)
                }
            };
            [side(), side(), draw.often_at_a_limit(1, MAX)]
        }
        Scale::Edge => {
            let mut size = up_to(draw, low + 3, 5);
            match size.get_mut((request.nth % (3 + u64::from(several))) as usize) {
                Some(dimension) => *dimension = long(draw),
                None => {
                    let count = draw.pick(&[10, 11, 12, 20, 51, 101, 130]);
                    return (0..count).map(|_| up_to(draw, low + 1, 2)).collect();
                }
            }
            if draw.chance(15) {
                size[2] = long(draw);
            }
            size
        }
        Scale::Within(values) => return within(rings, draw, values),
    };
    let mut sizes = vec![first];
    // A smaller test beside a larger one shows state that is kept between tests.
    while several && sizes.len() < 4 && draw.chance(25) {
        let place = draw.int(0, sizes.len());
        sizes.insert(place, tiny(draw));
    }
    sizes
}

/// Mostly the limit; otherwise next to it, at the width of a machine word, or anywhere.
fn long(draw: &mut Draw) -> usize {
    match draw.int(0, 9) {
        0 => draw.int(9, MAX),
        1 => draw.pick(&[16, 17, 32, 33, 48, MAX - 1]),
        _ => MAX,
    }
}

/// Spends up to `values` integers on the dimensions, in a random order.
fn within(rings: &Rings, draw: &mut Draw, values: usize) -> Vec<Size> {
    let least = [rings.min_side, rings.min_side, 1];
    let cost = |[rows, columns, turns]: Size| 3 + rows * columns + 3 * turns;
    let mut values = values.saturating_sub(usize::from(rings.kind == Kind::Tower));
    let mut sizes = Vec::new();
    if rings.kind == Kind::Tower && values >= 2 * cost(least) && draw.chance(15) {
        sizes = vec![least; draw.often_at_a_limit(1, values / cost(least) - 1)];
        values -= sizes.len() * cost(least);
    }
    let mut size = least;
    let mut dimensions = [0, 1, 2];
    draw.shuffle(&mut dimensions);
    for dimension in dimensions {
        let fits = |&length: &usize| {
            let mut grown = size;
            grown[dimension] = length;
            cost(grown) <= values
        };
        let low = least[dimension];
        let room = (low..=MAX).take_while(fits).last().unwrap_or(low);
        size[dimension] = match draw.int(0, 3) {
            0 => low,
            1 => draw.int(low, room),
            _ => room,
        };
    }
    sizes.insert(draw.int(0, sizes.len()), size);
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
