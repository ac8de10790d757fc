//! Which rules a case calls on.

use banrye_reference::rings::{self as reference, Board};

use super::rules::{Event, Rules};
use super::{MAX, Rings, mismatch};

pub fn rules_fired(rings: &Rings, case: &str) -> Vec<(&'static str, bool)> {
    let mut fired = [
        ("a match across the seam", false),
        ("a match between rings", false),
        ("three or more match together", false),
        ("1,000 or more match together", false),
        ("a match only on rows that did not turn", false),
        ("a match after the mean", false),
        ("the board is emptied", false),
        ("a turn on an empty board", false),
        ("the mean is taken", false),
        ("the mean is taken after an erasure", false),
        ("a number equals the mean", false),
        ("the sum changes in turn 50", false),
    ];
    let (mut turned, mut turns, mut took_mean, mut before) = (Vec::new(), 0, false, Board::new());
    let holds = |board: &Board, test: &dyn Fn(Option<usize>) -> bool| {
        board.iter().flatten().any(|&cell| test(cell))
    };
    let _ = Rules::new(rings, &[]).watch(case, &mut |event, board| match event {
        Event::Start => (turns, took_mean) = (0, false),
        Event::Turned(_, rows) => {
            (turned, turns, before) = (rows.to_vec(), turns + 1, board.clone());
            fired[7].1 |= reference::sum(board) == 0;
        }
        Event::Matched([]) => {}
        Event::Matched(cells) => {
            let largest = mismatch::groups(board).iter().map(Vec::len).max();
            fired[0].1 |= board
                .iter()
                .any(|ring| ring[0].is_some() && ring.first() == ring.last());
            fired[1].1 |=
                !mismatch::pairs(board, &[mismatch::STACKED], mismatch::rows_touch).is_empty();
            fired[2].1 |= largest >= Some(3);
            fired[3].1 |= largest >= Some(1000);
            fired[4].1 |= cells.iter().all(|(row, _)| !turned.contains(row));
            fired[5].1 |= took_mean;
        }
        Event::Settled(mean) => {
            fired[6].1 |= reference::sum(board) == 0;
            fired[11].1 |= turns == MAX && reference::sum(board) != reference::sum(&before);
            if let Some(mean) = mean {
                took_mean = true;
                fired[8].1 = true;
                fired[9].1 |= holds(board, &|cell| cell.is_none());
                fired[10].1 |= holds(&before, &|cell| {
                    cell.is_some_and(|number| reference::towards(number, mean) == number)
                });
            }
        }
    });
    fired.to_vec()
}
