//! Which rules a case calls on, and the laws that every round obeys.

use banrye_reference::blocks::{self as reference, Board, Cell};

use super::misplay::is_colour;
use super::rules::{Event, Rules};

pub fn rules_fired(case: &str) -> Vec<(&'static str, bool)> {
    let mut fired = [
        ("size decides between groups", false),
        ("rainbows break a tie", false),
        ("the reference row breaks a tie", false),
        ("the reference column breaks a tie", false),
        ("two groups share a rainbow", false),
        ("a rainbow comes before the reference block", false),
        ("a group of 200 blocks or more", false),
        ("black holds a block above a gap", false),
        ("there is no group at all", false),
        ("no colour is left", false),
        ("more than 100 rounds", false),
    ];
    let (mut rounds, mut has_colour) = (0, false);
    let _ = Rules::new(&[]).watch(case, &mut |event, board| {
        has_colour = board.iter().flatten().copied().any(is_colour);
        match event {
            Event::Chose(winner, rival, _) => {
                rounds += 1;
                if let Some(rival) = rival {
                    let ranks = reference::rank(winner)
                        .into_iter()
                        .zip(reference::rank(rival));
                    fired[ranks.take_while(|(a, b)| a == b).count()].1 = true;
                    fired[4].1 |= rival.cells.iter().any(|cell| winner.cells.contains(cell));
                }
                fired[5].1 |= winner.cells.iter().any(|&cell| cell < winner.reference);
                fired[6].1 |= winner.cells.len() >= 200;
            }
            Event::Fell => {
                let held = |rows: &[Vec<Cell>], column: usize| {
                    is_colour(rows[0][column])
                        && [rows[1][column], rows[2][column]] == [Cell::Black, Cell::Empty]
                };
                fired[7].1 |= board
                    .windows(3)
                    .any(|rows| (0..board.len()).any(|column| held(rows, column)));
            }
            _ => {}
        }
    });
    (fired[8].1, fired[9].1, fired[10].1) = (rounds == 0, !has_colour, rounds > 100);
    fired.to_vec()
}

/// Laws that need no second implementation. They are checked on the reference's phases, which the
/// solver, equal to it after every round, does not expose.
pub fn check_laws(case: &str) -> Result<(), String> {
    let (mut before, mut size, mut round, mut broken) = (Board::new(), 0, 0, None);
    let _ = Rules::new(&[]).watch(case, &mut |event, board| {
        if let Event::Chose(winner, ..) = event {
            (size, round) = (winner.cells.len(), round + 1);
        }
        if let Some(law) = broken_law(&event, &before, board, size) {
            broken.get_or_insert(format!("step {round} breaks a law: {law}"));
        }
        before.clone_from(board);
    });
    broken.map_or(Ok(()), Err)
}

fn broken_law(event: &Event, before: &Board, after: &Board, size: usize) -> Option<&'static str> {
    let count = |board: &Board, cell: Cell| {
        board
            .iter()
            .flatten()
            .filter(|&&other| other == cell)
            .count()
    };
    let blacks = |board: &Board| -> Vec<bool> {
        board
            .iter()
            .flatten()
            .map(|&cell| cell == Cell::Black)
            .collect()
    };
    let stacks = |board: &Board| -> Vec<Vec<Cell>> {
        let stack = |column: usize| {
            board
                .iter()
                .map(|row| row[column])
                .filter(|&cell| cell != Cell::Empty)
                .collect()
        };
        (0..board.len()).map(stack).collect()
    };
    let floats = |(&upper, &lower): (&Cell, &Cell)| {
        lower == Cell::Empty && ![Cell::Empty, Cell::Black].contains(&upper)
    };
    let laws = match event {
        Event::Start | Event::Chose(..) => vec![],
        Event::Removed => vec![
            (
                "exactly the group is removed",
                size >= 2 && count(after, Cell::Empty) == count(before, Cell::Empty) + size,
            ),
            ("no black block is removed", blacks(before) == blacks(after)),
        ],
        Event::Fell => vec![
            (
                "gravity keeps every block, in its column and order",
                stacks(before) == stacks(after),
            ),
            (
                "gravity moves no black block",
                blacks(before) == blacks(after),
            ),
            (
                "gravity leaves nothing in the air",
                !after
                    .windows(2)
                    .any(|rows| rows[0].iter().zip(&rows[1]).any(floats)),
            ),
        ],
        Event::Rotated => {
            let round_again = (0..3).fold(after.clone(), |board, _| reference::rotated(&board));
            vec![("four quarter turns change nothing", round_again == *before)]
        }
    };
    laws.into_iter()
        .find(|(_, holds)| !holds)
        .map(|(law, _)| law)
}

#[cfg(test)]
mod tests {
    use super::{Cell::*, Event, broken_law};

    #[test]
    fn each_law_can_be_broken() {
        let before = vec![vec![Black, Rainbow], vec![Empty, Empty]];
        for (event, after, law) in [
            (
                Event::Removed,
                [[Black, Empty], [Empty, Empty]],
                "exactly the group",
            ),
            (
                Event::Removed,
                [[Empty, Empty], [Empty, Empty]],
                "no black block is removed",
            ),
            (
                Event::Fell,
                [[Black, Empty], [Empty, Empty]],
                "keeps every block",
            ),
            (
                Event::Fell,
                [[Empty, Empty], [Black, Rainbow]],
                "moves no black",
            ),
            (
                Event::Fell,
                [[Black, Rainbow], [Empty, Empty]],
                "in the air",
            ),
            (
                Event::Rotated,
                [[Black, Empty], [Rainbow, Empty]],
                "four quarter turns",
            ),
        ] {
            assert!(
                broken_law(&event, &before, &after.map(Vec::from).to_vec(), 2)
                    .unwrap()
                    .contains(law)
            );
        }
    }
}
