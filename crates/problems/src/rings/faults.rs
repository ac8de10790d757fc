//! The catalogue of wrong tower and discs programs.

use std::cmp::Ordering;

use banrye_reference::rings::{self as reference, Board, Mean, Turn};

use super::flood::{DOWN, Flood, LEFT, RIGHT, UP};
use super::mismatch::{self, BESIDE, DIAGONAL, STACKED};
use super::rules::{Phase, Phase::*, move_all};
use super::{Kind, MAX};
use crate::fault::{Entry, Stop, entry};

pub fn catalogue(kind: Kind) -> impl Iterator<Item = &'static Entry<Phase>> {
    let own = match kind {
        Kind::Tower => TOWER,
        Kind::Discs => DISCS,
    };
    own.iter().chain(BOTH)
}

const MULTIPLES: &str = "every row whose number, counted from 1, is a multiple turns";
const DIRECTION: &str = "direction 0 turns towards higher columns and 1 towards lower";
const PLACES: &str = "a ring turns the given number of places, modulo M";
const AT_ONCE: &str = "every number with an equal neighbour is erased, all at once";
const NEIGHBOURS: &str =
    "neighbours are left and right, around the ring, and in the rows above and below";
const ANY_SHAPE: &str = "equal neighbours are all erased, however long and winding their group";
const SEAM: &str =
    "the first and last column are neighbours both ways, wherever a group meets them";
const MEAN_WHEN: &str = "the mean is taken in just those turns that erase nothing, on any row";
const EMPTY: &str = "when no number is left nothing happens, and the sum is 0";
const EXACT: &str = "numbers are compared with the exact mean";
const FLOORED: &str = "in tower the mean is rounded down";
const OF_THE_REST: &str = "there is one mean, of the numbers that are left";
const STAYS: &str = "a number equal to the mean stays";
const BY_ONE: &str = "each number that is left moves once, by 1, towards the mean";
const COUNTS_ERASED: &str = "divides the sum by N times M, erased cells included";
const EACH_RING: &str = "takes a separate mean for each ring";
const ROUNDING: &str = "discs uses the exact mean, and tower rounds it down";

fn area(board: &Board) -> usize {
    board.len() * board[0].len()
}

fn ring_by_ring(board: &mut Board, mean_of: fn(&Board) -> Option<Mean>) {
    for ring in board {
        if let Some(mean) = mean_of(&vec![ring.clone()]) {
            ring.iter_mut()
                .flatten()
                .for_each(|number| *number = reference::towards(*number, mean));
        }
    }
}

fn whole(board: &Board, round: fn(usize, usize) -> usize) -> Option<Mean> {
    let Mean {
        numerator,
        denominator,
    } = reference::exact_mean(board)?;
    Some(Mean {
        numerator: round(numerator, denominator),
        denominator: 1,
    })
}

fn half_to_even(sum: usize, count: usize) -> usize {
    (sum as f64 / count as f64).round_ties_even() as usize
}

fn compared(number: usize, mean: Mean) -> Ordering {
    (number * mean.denominator).cmp(&mean.numerator)
}

fn index_fails(outside: bool) -> Result<(), Stop> {
    if outside {
        Err(Stop::IndexesOutside)
    } else {
        Ok(())
    }
}

const DISCS: &[Entry<Phase>] = &[
    entry(
        "floor-mean",
        "rounds the mean down (or lowers a number that it has just raised past the mean)",
        EXACT,
        Mean(reference::floored_mean),
    ),
    entry(
        "two-decimal-mean",
        "takes a number within about 0.005 of the mean to be equal to it, as rounding to two decimals does",
        EXACT,
        Mean(|board| {
            reference::exact_mean(board).map(|mean| Mean {
                numerator: half_to_even(100 * mean.numerator, mean.denominator),
                denominator: 100,
            })
        }),
    ),
    entry(
        "mean-counts-erased",
        COUNTS_ERASED,
        OF_THE_REST,
        Mean(|board| {
            Some(Mean {
                numerator: reference::sum(board),
                denominator: area(board),
            })
        }),
    ),
    entry(
        "mean-of-each-ring",
        EACH_RING,
        OF_THE_REST,
        Move(|board, _| ring_by_ring(board, reference::exact_mean)),
    ),
    entry(
        "numbers-in-a-byte",
        "keeps each number in 8 bits",
        "numbers go up to 1000",
        Read(|test| {
            move_all(&mut test.board, |number| number % 256);
            Ok(())
        }),
    ),
    entry(
        "thousand-means-erased",
        "takes the number 1000 for an erased cell",
        "1000 is a legal number",
        Read(|test| {
            move_all(&mut test.board, |number| number % 1000);
            Ok(())
        }),
    ),
];

const TOWER: &[Entry<Phase>] = &[
    entry(
        "exact-mean",
        "compares with the exact mean",
        FLOORED,
        Mean(reference::exact_mean),
    ),
    entry(
        "mean-counts-erased",
        COUNTS_ERASED,
        OF_THE_REST,
        Mean(|board| {
            Some(Mean {
                numerator: reference::sum(board) / area(board),
                denominator: 1,
            })
        }),
    ),
    entry(
        "mean-of-each-ring",
        EACH_RING,
        OF_THE_REST,
        Move(|board, _| ring_by_ring(board, reference::floored_mean)),
    ),
    entry(
        "long-turn-ignored",
        "does not turn a floor at all when c is more than M",
        PLACES,
        Shift(|board, turn| Turn {
            places: turn.places.min(board[0].len()),
            ..turn
        }),
    ),
    entry(
        "long-turn-reduced-once",
        "subtracts M from c only once",
        PLACES,
        Shift(|board, turn| Turn {
            places: turn.places.min(2 * board[0].len()),
            ..turn
        }),
    ),
    entry(
        "hundred-means-erased",
        "takes the number 100 for an erased cell",
        "100 is a legal number",
        Read(|test| {
            move_all(&mut test.board, |number| number % 100);
            Ok(())
        }),
    ),
    entry(
        "tests-from-zero",
        "numbers the tests from 0",
        "the first is #1",
        Line(|totals| (totals.len() - 1, totals[totals.len() - 1])),
    ),
    entry(
        "sum-not-reset",
        "carries the sum over from one test to the next",
        "each test stands alone",
        Line(|totals| (totals.len(), totals.iter().sum())),
    ),
];

const BOTH: &[Entry<Phase>] = &[
    // Limits
    entry(
        "too-few-rows",
        "indexes outside an array when there are 50 rows",
        "N goes up to 50",
        Read(|test| index_fails(test.board.len() == MAX)),
    ),
    entry(
        "too-few-columns",
        "indexes outside an array when there are 50 columns",
        "M goes up to 50",
        Read(|test| index_fails(test.board[0].len() == MAX)),
    ),
    entry(
        "too-few-turns",
        "indexes outside an array when there are 50 turns",
        "there can be 50",
        Read(|test| index_fails(test.turns.len() == MAX)),
    ),
    entry(
        "fiftieth-turn-lost",
        "plays at most 49 turns",
        "there can be 50",
        Read(|test| {
            test.turns.truncate(MAX - 1);
            Ok(())
        }),
    ),
    entry(
        "last-turn-lost",
        "does not play the last turn",
        "every turn is played",
        Read(|test| {
            test.turns.pop();
            Ok(())
        }),
    ),
    entry(
        "sum-in-16-bits",
        "keeps the sum in a signed 16-bit integer",
        "the sum can pass 32,767",
        Total(|sum| (sum as i16).into()),
    ),
    entry(
        "recursion-depth",
        "recurses once for each equal, connected number, and overflows the stack",
        "up to 2,500 numbers can match at once",
        Match(|board, _| mismatch::recursive(board)),
    ),
    // Turning
    entry(
        "one-row-turns",
        "turns only the row that is named",
        MULTIPLES,
        Rows(|_, turn| vec![turn.multiple - 1]),
    ),
    entry(
        "rows-from-zero",
        "counts the rows from 0 when it looks for multiples",
        MULTIPLES,
        Rows(|board, turn| (0..board.len()).step_by(turn.multiple).collect()),
    ),
    entry(
        "last-row-never-turns",
        "never turns the last row",
        MULTIPLES,
        Rows(|board, turn| {
            (turn.multiple - 1..board.len() - 1)
                .step_by(turn.multiple)
                .collect()
        }),
    ),
    entry(
        "multiples-by-doubling",
        "turns rows x, 2x, 4x and so on, missing 3x",
        MULTIPLES,
        Rows(|board, turn| {
            (0..6)
                .map(|power| (turn.multiple << power) - 1)
                .filter(|&row| row < board.len())
                .collect()
        }),
    ),
    entry(
        "multiples-up-to-m",
        "looks for multiples only up to M, not N",
        MULTIPLES,
        Rows(|board, turn| {
            (turn.multiple - 1..board.len().min(board[0].len()))
                .step_by(turn.multiple)
                .collect()
        }),
    ),
    entry(
        "directions-swapped",
        "turns the wrong way",
        DIRECTION,
        Shift(|_, turn| Turn {
            clockwise: !turn.clockwise,
            ..turn
        }),
    ),
    entry(
        "direction-ignored",
        "always turns towards higher columns",
        DIRECTION,
        Shift(|_, turn| Turn {
            clockwise: true,
            ..turn
        }),
    ),
    entry(
        "one-place-turns",
        "always turns one place",
        PLACES,
        Shift(|_, turn| Turn { places: 1, ..turn }),
    ),
    entry(
        "turn-mod-4",
        "takes the count of places modulo 4, the samples' M",
        PLACES,
        Shift(|_, turn| Turn {
            places: turn.places % 4,
            ..turn
        }),
    ),
    entry(
        "reverse-turn-from-4",
        "makes k places one way into 4 - k the other, as if M were 4",
        PLACES,
        Shift(|_, turn| {
            if turn.clockwise {
                turn
            } else {
                Turn {
                    clockwise: true,
                    places: (4 - turn.places % 4) % 4,
                    ..turn
                }
            }
        }),
    ),
    entry(
        "turn-as-if-4",
        "works out each turn as if M were 4, as in the samples: k places one way become k modulo 4, and the other way 4 minus that",
        PLACES,
        Shift(|_, turn| Turn {
            clockwise: true,
            places: if turn.clockwise {
                turn.places
            } else {
                4 - turn.places % 4
            } % 4,
            ..turn
        }),
    ),
    entry(
        "turn-mod-n",
        "takes the count of places modulo N",
        PLACES,
        Shift(|board, turn| Turn {
            places: turn.places % board.len(),
            ..turn
        }),
    ),
    // Erasing
    entry(
        "erase-cell-by-cell",
        "erases a number and its equal neighbours before it looks at the next",
        AT_ONCE,
        Match(|board, _| Ok(mismatch::one_by_one(board, 4))),
    ),
    entry(
        "erase-pair-by-pair",
        "erases a number with the first equal neighbour that it finds, at once",
        AT_ONCE,
        Match(|board, _| Ok(mismatch::one_by_one(board, 1))),
    ),
    entry(
        "erase-self-only",
        "erases a number as soon as it matches, so the last of a group stays",
        AT_ONCE,
        Match(|board, _| Ok(mismatch::one_by_one(board, 0))),
    ),
    entry(
        "flood-keeps-start",
        "erases a group of equal numbers except the first",
        AT_ONCE,
        Match(|board, _| {
            Ok(mismatch::groups(board)
                .iter()
                .flat_map(|group| &group[1..])
                .copied()
                .collect())
        }),
    ),
    entry(
        "first-group-only",
        "erases only the first group of equal numbers in a turn",
        AT_ONCE,
        Match(|board, _| {
            Ok(mismatch::groups(board)
                .into_iter()
                .next()
                .unwrap_or_default())
        }),
    ),
    entry(
        "turned-rows-only",
        "looks for matches only from the rows that turned",
        AT_ONCE,
        Match(|board, turned| {
            Ok(mismatch::pairs(board, &[BESIDE, STACKED], |a, b| {
                mismatch::rows_touch(a, b) && (turned.contains(&a.0) || turned.contains(&b.0))
            }))
        }),
    ),
    entry(
        "no-wrap",
        "does not treat the first and last column as neighbours",
        NEIGHBOURS,
        Match(|board, _| {
            Ok(mismatch::pairs(board, &[BESIDE, STACKED], |a, b| {
                mismatch::rows_touch(a, b) && a.1.abs_diff(b.1) <= 1
            }))
        }),
    ),
    entry(
        "rows-wrap",
        "treats the first and last row as neighbours",
        "rows do not wrap around",
        Match(|board, _| Ok(mismatch::pairs(board, &[BESIDE, STACKED], |_, _| true))),
    ),
    entry(
        "diagonal-neighbours",
        "matches diagonal neighbours too",
        NEIGHBOURS,
        Match(|board, _| {
            Ok(mismatch::pairs(
                board,
                &[BESIDE, STACKED, DIAGONAL[0], DIAGONAL[1]],
                mismatch::rows_touch,
            ))
        }),
    ),
    entry(
        "along-rings-only",
        "matches numbers only within a ring",
        NEIGHBOURS,
        Match(|board, _| Ok(mismatch::pairs(board, &[BESIDE], mismatch::rows_touch))),
    ),
    entry(
        "across-rings-only",
        "matches numbers only between rings",
        NEIGHBOURS,
        Match(|board, _| Ok(mismatch::pairs(board, &[STACKED], mismatch::rows_touch))),
    ),
    entry(
        "last-ring-unchecked",
        "never compares numbers within the last ring",
        NEIGHBOURS,
        Match(|board, _| {
            Ok(mismatch::pairs(board, &[BESIDE, STACKED], |a, b| {
                mismatch::rows_touch(a, b) && a.0 + 1 < board.len()
            }))
        }),
    ),
    // Flood fills
    entry(
        "fill-never-up",
        "has a flood fill that never goes up a row",
        ANY_SHAPE,
        Match(|board, _| {
            Ok(Flood {
                steps: &[DOWN, LEFT, RIGHT],
                ..Flood::WHOLE
            }
            .erased(board))
        }),
    ),
    entry(
        "fill-never-left",
        "has a flood fill that never goes to a lower column",
        ANY_SHAPE,
        Match(|board, _| {
            Ok(Flood {
                steps: &[UP, DOWN, RIGHT],
                ..Flood::WHOLE
            }
            .erased(board))
        }),
    ),
    entry(
        "fill-down-and-right",
        "has a flood fill that goes only down and to higher columns",
        ANY_SHAPE,
        Match(|board, _| {
            Ok(Flood {
                steps: &[DOWN, RIGHT],
                ..Flood::WHOLE
            }
            .erased(board))
        }),
    ),
    entry(
        "fill-one-branch",
        "follows only the first equal neighbour of each number, and never comes back for the others",
        ANY_SHAPE,
        Match(|board, _| {
            Ok(Flood {
                branches: 1,
                ..Flood::WHOLE
            }
            .erased(board))
        }),
    ),
    entry(
        "fill-marks-unequal",
        "marks a neighbour as visited before it compares it, so that its own group cannot have it",
        ANY_SHAPE,
        Match(|board, _| {
            Ok(Flood {
                marks_unequal: true,
                ..Flood::WHOLE
            }
            .erased(board))
        }),
    ),
    entry(
        "fill-depth-of-sides",
        "stops a flood fill N + M steps from its start",
        ANY_SHAPE,
        Match(|board, _| {
            Ok(Flood {
                reach: |rows, columns| rows + columns,
                ..Flood::WHOLE
            }
            .erased(board))
        }),
    ),
    entry(
        "seam-rightwards-only",
        "has a flood fill that goes from the last column to the first, but never back",
        SEAM,
        Match(|board, _| {
            Ok(Flood {
                lands: |column, columns| (column >= 0).then_some(column % columns),
                ..Flood::WHOLE
            }
            .erased(board))
        }),
    ),
    entry(
        "seam-leftwards-only",
        "has a flood fill that goes from the first column to the last, but never back",
        SEAM,
        Match(|board, _| {
            Ok(Flood {
                lands: |column, columns| (column < columns).then_some(column.rem_euclid(columns)),
                ..Flood::WHOLE
            }
            .erased(board))
        }),
    ),
    entry(
        "seam-ends-at-minus-one",
        "has a flood fill that reaches the last column as index -1, and goes no further that way",
        SEAM,
        Match(|board, _| {
            Ok(Flood {
                lands: |column, columns| (column >= -1).then_some(column % columns),
                ..Flood::WHOLE
            }
            .erased(board))
        }),
    ),
    // When the mean is taken
    entry(
        "erased-cells-match",
        "counts two erased neighbours as a match, and so skips the mean",
        MEAN_WHEN,
        Adjusts(|moment| moment.erased.is_empty() && !mismatch::has_adjacent_gaps(moment.board)),
    ),
    entry(
        "mean-every-turn",
        "takes the mean even after erasing",
        MEAN_WHEN,
        Adjusts(|_| true),
    ),
    entry(
        "mean-never",
        "never moves numbers towards the mean",
        MEAN_WHEN,
        Adjusts(|_| false),
    ),
    entry(
        "erased-flag-not-reset",
        "never takes the mean again once anything was erased",
        MEAN_WHEN,
        Adjusts(|moment| moment.erased.is_empty() && !moment.erased_earlier),
    ),
    entry(
        "erase-on-unturned-floor",
        "takes the mean when nothing was erased on a row that turned",
        MEAN_WHEN,
        Adjusts(|moment| {
            moment
                .erased
                .iter()
                .all(|(row, _)| !moment.turned.contains(row))
        }),
    ),
    entry(
        "emptied-board",
        "divides by zero when it takes the mean of an empty board",
        EMPTY,
        DividesEmpty(|due| due),
    ),
    entry(
        "eager-mean",
        "works out the mean in every turn, and divides by zero as the board empties",
        EMPTY,
        DividesEmpty(|_| true),
    ),
    // The mean
    entry(
        "rounded-mean",
        "rounds the mean to the nearest whole number, halves up",
        ROUNDING,
        Mean(|board| whole(board, |sum, count| (2 * sum + count) / (2 * count))),
    ),
    entry(
        "even-rounded-mean",
        "rounds the mean to the nearest whole number, halves to even",
        ROUNDING,
        Mean(|board| whole(board, half_to_even)),
    ),
    entry(
        "ceil-mean",
        "rounds the mean up (or raises a number that it has just lowered past the mean)",
        ROUNDING,
        Mean(|board| whole(board, usize::div_ceil)),
    ),
    entry(
        "equal-goes-up",
        "raises a number that equals the mean",
        STAYS,
        Move(|board, mean| {
            move_all(board, |number| {
                if compared(number, mean).is_gt() {
                    number - 1
                } else {
                    number + 1
                }
            })
        }),
    ),
    entry(
        "equal-goes-down",
        "lowers a number that equals the mean",
        STAYS,
        Move(|board, mean| {
            move_all(board, |number| {
                if compared(number, mean).is_lt() {
                    number + 1
                } else {
                    number - 1
                }
            })
        }),
    ),
    entry(
        "away-from-mean",
        "moves numbers away from the mean",
        BY_ONE,
        Move(|board, mean| {
            move_all(board, |number| {
                2 * number - reference::towards(number, mean)
            })
        }),
    ),
    entry(
        "erased-cells-revive",
        "raises erased cells to 1 as well",
        BY_ONE,
        Move(|board, mean| {
            board
                .iter_mut()
                .flatten()
                .for_each(|cell| *cell = Some(reference::towards(cell.unwrap_or(0), mean)))
        }),
    ),
    entry(
        "erase-after-mean",
        "erases again after moving numbers towards the mean",
        "the next turn comes first",
        Move(|board, mean| {
            move_all(board, |number| reference::towards(number, mean));
            reference::matched(board)
                .into_iter()
                .for_each(|(row, column)| board[row][column] = None);
        }),
    ),
];
