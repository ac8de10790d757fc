//! The catalogue of wrong blocks programs.

use banrye_reference::blocks::{self as reference, Board, Cell, Group};

use super::misplay::{self, BACKWARD, DOWN, FORWARD, Flood, LEFT, RIGHT, UP, is_colour};
use super::rules::{Phase, Phase::*, Place};
use super::{MAX_COLOURS, MAX_SIDE};
use crate::fault::{Entry, Stop, entry};

const GROUP: &str = "a group is two or more connected blocks: one colour, at least one block of it, and any rainbows";
const ANY_SHAPE: &str = "a group is all that its blocks reach, however long and winding the way";
const REFERENCE: &str =
    "the reference block is the topmost, then leftmost, block that is not a rainbow";
const ORDER: &str = "the largest group goes, then the one with most rainbows, then the largest reference row, then column";
const GRAVITY: &str = "everything but black falls until it rests on a block or the bottom";
const ROUND: &str =
    "a round is removal, gravity, a quarter turn counter-clockwise, and gravity again";

fn coloured<'a>(board: &'a Board, group: &'a Group) -> impl Iterator<Item = Place> + 'a {
    group
        .cells
        .iter()
        .copied()
        .filter(|&(row, column)| is_colour(board[row][column]))
}

fn groups_where(board: &Board, keep: impl Fn(&Group, Cell) -> bool) -> Vec<Group> {
    let mut groups = reference::groups(board);
    groups.retain(|group| keep(group, board[group.reference.0][group.reference.1]));
    groups
}

/// The true rank, rearranged.
fn ranked(group: &Group, arrange: fn([usize; 4]) -> [usize; 4]) -> [usize; 4] {
    arrange(reference::rank(group))
}

pub const CATALOGUE: &[Entry<Phase>] = &[
    // Limits
    entry(
        "board-too-small",
        "indexes outside an array when N is 20",
        "N goes up to 20",
        Read(|case| {
            if case.board.len() == MAX_SIDE {
                Err(Stop::IndexesOutside)
            } else {
                Ok(())
            }
        }),
    ),
    entry(
        "one-cell-board",
        "indexes outside the board when N is 1",
        "N can be 1",
        Read(|case| {
            if case.board.len() == 1 {
                Err(Stop::IndexesOutside)
            } else {
                Ok(())
            }
        }),
    ),
    entry(
        "fifth-colour-ignored",
        "never makes a group of colour 5",
        "there can be five colours",
        Groups(|board, _| {
            groups_where(board, |_, colour| colour != Cell::Colour(MAX_COLOURS as u8))
        }),
    ),
    entry(
        "last-colour-ignored",
        "never makes a group of colour M",
        "colours run from 1 to M",
        Groups(|board, colours| {
            groups_where(board, |_, colour| colour != Cell::Colour(colours as u8))
        }),
    ),
    entry(
        "hundred-rounds",
        "stops after 100 rounds",
        "the game goes on while there is a group",
        MostRounds(100),
    ),
    entry(
        "score-in-16-bits",
        "keeps the score in a signed 16-bit integer",
        "the score can reach 160,000",
        Total(|score| (score as i16).into()),
    ),
    entry(
        "size-in-a-byte",
        "keeps a group's size in 8 bits",
        "a group can have 400 blocks",
        Score(|size| (size % 256).pow(2)),
    ),
    entry(
        "no-colour-hang",
        "loops for ever once no coloured block is left",
        "the game ends when there is no group",
        End(|board| {
            if board.iter().flatten().copied().any(is_colour) {
                Ok(())
            } else {
                Err(Stop::Hangs)
            }
        }),
    ),
    // Groups
    entry(
        "shared-rainbow",
        "leaves a rainbow marked as visited, so the next group cannot use it",
        "a rainbow can belong to groups of several colours",
        Groups(|board, _| {
            Flood {
                frees_rainbows: false,
                ..Flood::RIGHT
            }
            .groups(board)
        }),
    ),
    entry(
        "rainbows-only",
        "scores a group of rainbows alone",
        GROUP,
        Groups(|board, _| {
            let alone = Flood {
                starts: |cell| cell == Cell::Rainbow,
                frees_rainbows: false,
                ..Flood::RIGHT
            };
            [alone.groups(board), reference::groups(board)].concat()
        }),
    ),
    entry(
        "single-block-groups",
        "scores a block on its own",
        GROUP,
        Groups(|board, _| {
            Flood {
                least: 1,
                ..Flood::RIGHT
            }
            .groups(board)
        }),
    ),
    entry(
        "pairs-ignored",
        "wants three blocks for a group",
        GROUP,
        Groups(|board, _| groups_where(board, |group, _| group.cells.len() > 2)),
    ),
    entry(
        "two-coloured-blocks",
        "wants two coloured blocks in a group",
        GROUP,
        Groups(|board, _| groups_where(board, |group, _| group.cells.len() - group.rainbows > 1)),
    ),
    entry(
        "diagonal-groups",
        "joins blocks diagonally",
        "only blocks that share a side are connected",
        Groups(|board, _| {
            Flood {
                sweeps: &[misplay::SIDES_AND_CORNERS],
                ..Flood::RIGHT
            }
            .groups(board)
        }),
    ),
    entry(
        "rainbows-never-join",
        "leaves rainbows out of groups",
        GROUP,
        Groups(|board, _| {
            Flood {
                joins: |start, cell| cell == start,
                ..Flood::RIGHT
            }
            .groups(board)
        }),
    ),
    entry(
        "black-groups",
        "makes groups of black blocks",
        "black blocks belong to no group",
        Groups(|board, _| {
            Flood {
                starts: |cell| is_colour(cell) || cell == Cell::Black,
                ..Flood::RIGHT
            }
            .groups(board)
        }),
    ),
    // Flood fills
    entry(
        "fill-never-up",
        "has a flood fill that never goes up",
        ANY_SHAPE,
        Groups(|board, _| {
            Flood {
                sweeps: &[&[DOWN, LEFT, RIGHT]],
                ..Flood::RIGHT
            }
            .groups(board)
        }),
    ),
    entry(
        "fill-never-left",
        "has a flood fill that never goes left",
        ANY_SHAPE,
        Groups(|board, _| {
            Flood {
                sweeps: &[&[UP, DOWN, RIGHT]],
                ..Flood::RIGHT
            }
            .groups(board)
        }),
    ),
    entry(
        "fill-down-and-right",
        "has a flood fill that goes only down and right",
        ANY_SHAPE,
        Groups(|board, _| {
            Flood {
                sweeps: &[FORWARD],
                ..Flood::RIGHT
            }
            .groups(board)
        }),
    ),
    entry(
        "fill-two-sweeps",
        "grows a group in two sweeps of the board, one down and right and one back",
        ANY_SHAPE,
        Groups(|board, _| {
            Flood {
                sweeps: &[FORWARD, BACKWARD],
                ..Flood::RIGHT
            }
            .groups(board)
        }),
    ),
    entry(
        "fill-four-sweeps",
        "grows a group in four sweeps of the board, down and right and then back, twice",
        ANY_SHAPE,
        Groups(|board, _| {
            Flood {
                sweeps: &[FORWARD, BACKWARD, FORWARD, BACKWARD],
                ..Flood::RIGHT
            }
            .groups(board)
        }),
    ),
    entry(
        "fill-one-branch",
        "follows only the first neighbour that joins each block, and never comes back for the others",
        ANY_SHAPE,
        Groups(|board, _| {
            Flood {
                branches: 1,
                ..Flood::RIGHT
            }
            .groups(board)
        }),
    ),
    entry(
        "fill-marks-unequal",
        "marks a neighbour as visited before it looks at its colour, so that its own group cannot have it",
        ANY_SHAPE,
        Groups(|board, _| {
            Flood {
                marks_other_colours: true,
                ..Flood::RIGHT
            }
            .groups(board)
        }),
    ),
    entry(
        "fill-depth-of-sides",
        "stops a flood fill 2N steps from its start",
        ANY_SHAPE,
        Groups(|board, _| {
            Flood {
                reach: |side| 2 * side,
                ..Flood::RIGHT
            }
            .groups(board)
        }),
    ),
    entry(
        "fill-depth-100",
        "stops a flood fill 100 steps from its start",
        ANY_SHAPE,
        Groups(|board, _| {
            Flood {
                reach: |_| 100,
                ..Flood::RIGHT
            }
            .groups(board)
        }),
    ),
    // Ties
    entry(
        "rainbow-reference",
        "lets a rainbow be the reference block",
        REFERENCE,
        Reference(|_, group| group.cells.iter().copied().min().unwrap_or_default()),
    ),
    entry(
        "rainbow-reference-first",
        "lets a rainbow be the reference block, and keeps the first group when two share it",
        REFERENCE,
        Rank(|group| {
            let place = |(row, column): Place| row * MAX_SIDE + column;
            let first = group.cells.iter().copied().min().unwrap_or_default();
            [
                group.cells.len(),
                group.rainbows,
                place(first),
                !place(group.reference),
            ]
        }),
    ),
    entry(
        "last-block-reference",
        "takes a group's bottommost, then rightmost, coloured block for its reference",
        REFERENCE,
        Reference(|board, group| coloured(board, group).max().unwrap_or_default()),
    ),
    entry(
        "last-cell-reference",
        "takes a group's bottommost, then rightmost, block for its reference, even a rainbow",
        REFERENCE,
        Reference(|_, group| group.cells.iter().copied().max().unwrap_or_default()),
    ),
    entry(
        "leftmost-reference",
        "takes the leftmost, then topmost, block for the reference",
        REFERENCE,
        Reference(|board, group| {
            coloured(board, group)
                .min_by_key(|&(row, column)| (column, row))
                .unwrap_or_default()
        }),
    ),
    entry(
        "corner-reference",
        "takes a group's smallest row and smallest column separately",
        REFERENCE,
        Reference(|board, group| {
            (
                group.reference.0,
                coloured(board, group)
                    .map(|place| place.1)
                    .min()
                    .unwrap_or(0),
            )
        }),
    ),
    entry(
        "tie-first-found",
        "keeps the first group that it finds when size and rainbows tie",
        ORDER,
        Rank(|group| {
            ranked(group, |[size, rainbows, row, column]| {
                [size, rainbows, !row, !column]
            })
        }),
    ),
    entry(
        "tie-smallest-row",
        "breaks a tie by the smallest reference row",
        ORDER,
        Rank(|group| {
            ranked(group, |[size, rainbows, row, column]| {
                [size, rainbows, !row, column]
            })
        }),
    ),
    entry(
        "tie-smallest-column",
        "breaks a tie by the smallest reference column",
        ORDER,
        Rank(|group| {
            ranked(group, |[size, rainbows, row, column]| {
                [size, rainbows, row, !column]
            })
        }),
    ),
    entry(
        "tie-column-first",
        "compares reference columns before rows",
        ORDER,
        Rank(|group| {
            ranked(group, |[size, rainbows, row, column]| {
                [size, rainbows, column, row]
            })
        }),
    ),
    entry(
        "tie-key-overflows",
        "packs the reference block as 10 times the row plus the column",
        "columns go up to 20",
        Rank(|group| {
            ranked(group, |[size, rainbows, row, column]| {
                [size, rainbows, 10 * row + column, 0]
            })
        }),
    ),
    entry(
        "size-key-overflows",
        "ranks a group by 10 times its size plus its rainbows",
        "a group can have more than 9 rainbows",
        Rank(|group| {
            ranked(group, |[size, rainbows, row, column]| {
                [10 * size + rainbows, 0, row, column]
            })
        }),
    ),
    entry(
        "tie-ignores-rainbows",
        "does not count rainbows in a tie",
        ORDER,
        Rank(|group| ranked(group, |[size, _, row, column]| [size, 0, row, column])),
    ),
    entry(
        "tie-fewest-rainbows",
        "prefers fewer rainbows in a tie",
        ORDER,
        Rank(|group| {
            ranked(group, |[size, rainbows, row, column]| {
                [size, !rainbows, row, column]
            })
        }),
    ),
    entry(
        "rainbows-before-size",
        "compares rainbows before size",
        ORDER,
        Rank(|group| {
            ranked(group, |[size, rainbows, row, column]| {
                [rainbows, size, row, column]
            })
        }),
    ),
    entry(
        "size-without-rainbows",
        "leaves rainbows out when it compares sizes",
        ORDER,
        Rank(|group| {
            ranked(group, |[size, rainbows, row, column]| {
                [size - rainbows, rainbows, row, column]
            })
        }),
    ),
    // A round
    entry(
        "doubled-score",
        "scores twice a group's size",
        "the score is the size squared",
        Score(|size| 2 * size),
    ),
    entry(
        "rainbows-stay",
        "leaves a group's rainbows on the board",
        "the whole group is removed",
        Remove(|board, group| coloured(board, group).collect()),
    ),
    entry(
        "black-falls",
        "lets black blocks fall",
        GRAVITY,
        Gravity(|board| misplay::fall(board, |_, _| true, false, MAX_SIDE)),
    ),
    entry(
        "falls-through-black",
        "lets blocks fall past black ones",
        GRAVITY,
        Gravity(|board| misplay::fall(board, |_, cell| cell != Cell::Black, true, MAX_SIDE)),
    ),
    entry(
        "falls-one-cell",
        "drops each block by at most one row",
        GRAVITY,
        Gravity(|board| misplay::fall(board, |_, cell| cell != Cell::Black, false, 1)),
    ),
    entry(
        "rainbows-hang",
        "does not let rainbows fall",
        GRAVITY,
        Gravity(|board| misplay::fall(board, |_, cell| is_colour(cell), false, MAX_SIDE)),
    ),
    entry(
        "top-row-hangs",
        "does not let blocks in the top row fall",
        GRAVITY,
        Gravity(|board| {
            misplay::fall(
                board,
                |row, cell| row > 0 && cell != Cell::Black,
                false,
                MAX_SIDE,
            )
        }),
    ),
    entry(
        "falls-top-first",
        "drops blocks from the top row down, so a stack leaves gaps",
        GRAVITY,
        Gravity(misplay::fall_top_first),
    ),
    entry(
        "no-first-gravity",
        "turns the board before anything falls",
        ROUND,
        Falls([false, true]),
    ),
    entry(
        "no-second-gravity",
        "does not apply gravity after turning the board",
        ROUND,
        Falls([true, false]),
    ),
    entry(
        "clockwise",
        "turns the board clockwise",
        ROUND,
        Rotate(|board| reference::rotated(&reference::rotated(&reference::rotated(board)))),
    ),
    entry(
        "transposed",
        "transposes the board instead of turning it",
        ROUND,
        Rotate(|board| reference::rotated(board).into_iter().rev().collect()),
    ),
    entry(
        "no-rotation",
        "does not turn the board",
        ROUND,
        Rotate(Board::clone),
    ),
];
