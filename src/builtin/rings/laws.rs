//! Which rules a case calls on, and the laws that every step obeys.

use banrye_reference::rings::{self as reference, Board};
use banrye_solver::{Backend, rings::Board as Solver};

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

/// Laws that need no second implementation, checked on the solver. One back end will do,
/// since each is compared with the reference as well.
pub fn check_laws(rings: &Rings, case: &str) -> Result<(), String> {
    for test in (rings.parse)(case).map_err(|error| error.to_string())? {
        let mut solver = Solver::new(&test, Backend::fastest());
        let board = |solver: &Solver| -> Board {
            let cell = |&number: &i16| (number != 0).then_some(number as usize);
            (0..test.rows().len())
                .map(|row| solver.row(row).iter().map(cell).collect())
                .collect()
        };
        for (step, &turn) in (1..).zip(test.turns()) {
            let before = board(&solver);
            solver.step(turn);
            if let Some(law) = broken_law(&before, &board(&solver), rings.max_number) {
                return Err(format!("step {step} breaks a law: {law}"));
            }
        }
    }
    Ok(())
}

fn broken_law(before: &Board, after: &Board, max_number: usize) -> Option<&'static str> {
    let sorted = |ring: &Vec<Option<usize>>| {
        let mut numbers: Vec<usize> = ring.iter().flatten().copied().collect();
        numbers.sort_unstable();
        numbers
    };
    let rings: Vec<_> = before
        .iter()
        .map(sorted)
        .zip(after.iter().map(sorted))
        .collect();
    let erased = rings.iter().any(|(old, new)| new.len() < old.len());
    let laws = [
        (
            "an erased number stays erased",
            rings.iter().all(|(old, new)| new.len() <= old.len()),
        ),
        (
            "numbers stay within their limits",
            after
                .iter()
                .flatten()
                .flatten()
                .all(|&number| number <= max_number),
        ),
        (
            "an erasure leaves no match",
            !erased || reference::matched(after).is_empty(),
        ),
        (
            "an erasure changes no other number",
            !erased
                || rings
                    .iter()
                    .all(|(old, new)| new.iter().all(|number| old.binary_search(number).is_ok())),
        ),
        (
            "the mean moves a number by at most 1",
            erased
                || rings
                    .iter()
                    .all(|(old, new)| old.iter().zip(new).all(|(a, b)| a.abs_diff(*b) <= 1)),
        ),
    ];
    laws.into_iter()
        .find(|(_, holds)| !holds)
        .map(|(law, _)| law)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_law_can_be_broken() {
        let before = vec![
            vec![Some(1), Some(5), None],
            vec![Some(5), Some(7), Some(9)],
        ];
        for (top, bottom, law) in [
            ([1, 5, 2], [5, 7, 9], "stays erased"),
            ([1, 5, 0], [5, 7, 10], "within their limits"),
            ([5, 0, 0], [5, 7, 9], "leaves no match"),
            ([2, 0, 0], [5, 7, 9], "no other number"),
            ([3, 5, 0], [5, 7, 9], "at most 1"),
        ] {
            let after = [top, bottom]
                .map(|ring| ring.map(|number| (number > 0).then_some(number)).to_vec());
            assert!(
                super::broken_law(&before, &after.to_vec(), 9)
                    .unwrap()
                    .contains(law)
            );
        }
    }
}
