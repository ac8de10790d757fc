//! A blocks game as frames.

use banrye_reference::blocks::{self as reference, Board, Cell, Group};
use banrye_steps::blocks::number;

use super::rules::{Event, Rules};
use crate::trace::{Frame, Layout, Mark, Trace};
use banrye_engine::host::terminal::counted;

pub fn trace(rules: &Rules, case: &str) -> Trace {
    let mut trace = Trace::new(Layout::Tiles);
    let (mut round, mut score, mut before) = (0, 0, Board::new());
    let result = rules.watch(case, &mut |event, board| {
        let fallen = if let Event::Fell = event {
            fallen(&before, board)
        } else {
            Vec::new()
        };
        let note = match event {
            Event::Start => format!("a board of {0} by {0}", board.len()),
            Event::Chose(winner, rival, points) => {
                (round, score) = (round + 1, score + points);
                let size = counted(winner.cells.len(), "block");
                format!("a group of {size} scores {points}; {}", why(winner, rival))
            }
            Event::Removed => "the group is removed".into(),
            Event::Fell if fallen.is_empty() => "nothing falls".into(),
            Event::Fell => format!("gravity moves {}", counted(fallen.len(), "block")),
            Event::Rotated if *board == reference::rotated(&before) => {
                "a quarter turn counter-clockwise".into()
            }
            Event::Rotated => {
                "the board, where it should have made a quarter turn counter-clockwise".into()
            }
        };
        let mark = |row, column| match event {
            Event::Chose(winner, ..) if winner.reference == (row, column) => Mark::Reference,
            Event::Chose(winner, ..) if winner.cells.contains(&(row, column)) => Mark::Matched,
            Event::Chose(_, Some(rival), _) if rival.cells.contains(&(row, column)) => Mark::Rival,
            _ if fallen.contains(&(row, column)) => Mark::Fell,
            _ => Mark::Plain,
        };
        let title = if round == 0 {
            "start".into()
        } else {
            format!("round {round}")
        };
        let cells = board.iter().map(|row| {
            row.iter()
                .map(|&cell| number(cell).map(i32::from))
                .collect()
        });
        trace.add(|| Frame::new(title, note, format!("score {score}"), cells.collect(), mark));
        before.clone_from(board);
    });
    trace.ended(result)
}

/// The first level of the tie-break at which the two groups differ.
fn why(winner: &Group, rival: Option<&Group>) -> String {
    let Some(rival) = rival else {
        return "it is the only group".into();
    };
    let (ours, theirs) = (reference::rank(winner), reference::rank(rival));
    let levels = [
        ("its size decides", 0),
        ("size ties, so rainbows decide", 0),
        ("size and rainbows tie, so the reference row decides", 1),
        (
            "size, rainbows and row tie, so the reference column decides",
            1,
        ),
    ];
    match (0..levels.len()).find(|&level| ours[level] != theirs[level]) {
        Some(level) if ours[level] < theirs[level] => {
            "it is taken although the runner-up ranks higher".into()
        }
        Some(level) => {
            let (words, first) = levels[level];
            format!(
                "{words}, {} against {}",
                ours[level] + first,
                theirs[level] + first
            )
        }
        None => "it ties with the runner-up in everything".into(),
    }
}

/// Where the blocks that moved came to rest. Gravity keeps the order within a column.
fn fallen(before: &Board, after: &Board) -> Vec<(usize, usize)> {
    let rows = |board: &Board, column: usize| -> Vec<usize> {
        (0..board.len())
            .filter(|&row| board[row][column] != Cell::Empty)
            .collect()
    };
    let in_column = |column| {
        let moves = rows(before, column).into_iter().zip(rows(after, column));
        moves
            .filter(|(from, to)| from != to)
            .map(move |(_, to)| (to, column))
    };
    (0..after.len()).flat_map(in_column).collect()
}
