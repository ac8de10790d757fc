//! Every tower or discs input within a bound, by number.

use super::{Kind, MAX, Rings, Test, Turn};
use crate::space::{Bound, Digits, Part, Space};

pub fn space(rings: &Rings, bound: Bound) -> Space<'_> {
    let side = bound.side.unwrap_or(3).clamp(rings.min_side, MAX);
    let numbers = bound.values.unwrap_or(3).min(rings.max_number);
    let most_turns = bound.turns.unwrap_or(2).min(MAX);
    let mut parts = Vec::new();
    for (rows, columns) in (rings.min_side..=side)
        .flat_map(|rows| (rings.min_side..=side).map(move |columns| (rows, columns)))
    {
        let multiples = rows + 1 - rings.min_multiple;
        // Longer tower turns only go round again.
        let places = rings.max_places(columns).min(columns + 1);
        for turns in 1..=most_turns {
            let case = move |mut digits: Digits| {
                let cells = (0..rows * columns)
                    .map(|_| 1 + digits.next(numbers))
                    .collect();
                let turn = |_| Turn {
                    multiple: rings.min_multiple + digits.next(multiples),
                    clockwise: digits.next(2) == 0,
                    places: 1 + digits.next(places),
                };
                rings.print([&Test {
                    columns,
                    cells,
                    turns: (0..turns).map(turn).collect(),
                }])
            };
            parts.push(Part::new(
                &[(numbers, rows * columns), (multiples * 2 * places, turns)],
                case,
            ));
        }
    }
    let more = if rings.kind == Kind::Tower {
        ", c up to M + 1, one test"
    } else {
        ""
    };
    let bound =
        format!("N and M up to {side}, numbers up to {numbers}, turns up to {most_turns}{more}");
    Space { bound, parts }
}
