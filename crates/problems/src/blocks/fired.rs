//! Which rules a case calls on.

use banrye_reference::blocks::{self as reference, Cell};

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
