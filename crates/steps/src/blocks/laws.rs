//! The laws that every round obeys.

use banrye_reference::blocks::{self as reference, Board, Cell};

/// What a phase of a round has done.
enum Event {
    Removed,
    Fell,
    Rotated,
}

/// Laws that need no second implementation. They are checked on the reference's phases, which the
/// solver, equal to it after every round, does not expose.
pub fn check_laws(mut board: Board) -> Result<(), String> {
    let mut round = 0;
    while let Some(group) = reference::groups(&board)
        .into_iter()
        .max_by_key(reference::rank)
    {
        round += 1;
        for event in [Event::Removed, Event::Fell, Event::Rotated, Event::Fell] {
            let before = board.clone();
            match event {
                Event::Removed => {
                    (group.cells.iter()).for_each(|&(row, column)| board[row][column] = Cell::Empty)
                }
                Event::Fell => reference::gravity(&mut board),
                Event::Rotated => board = reference::rotated(&board),
            }
            if let Some(law) = broken_law(&event, &before, &board, group.cells.len()) {
                return Err(format!("step {round} breaks a law: {law}"));
            }
        }
    }
    Ok(())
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
