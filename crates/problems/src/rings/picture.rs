//! A tower or discs game as frames.

use banrye_reference::rings::{self as reference, Board, Mean};

use super::Kind;
use super::rules::{Event, Rules};
use crate::trace::{Frame, Layout, Mark, Trace};
use banrye_engine::host::terminal::counted;

pub fn trace(rules: &Rules, kind: Kind, case: &str) -> Trace {
    let mut trace = Trace::new(Layout::Rings);
    let (mut test, mut turn, mut before) = (0, 0, Board::new());
    let result = rules.watch(case, &mut |event, board| {
        match event {
            Event::Start => (test, turn) = (test + 1, 0),
            Event::Turned(..) => turn += 1,
            _ => {}
        }
        trace.add(|| {
            let test = if kind == Kind::Tower {
                format!("test {test}, ")
            } else {
                String::new()
            };
            let title = if turn == 0 {
                format!("{test}start")
            } else {
                format!("{test}turn {turn}")
            };
            frame(
                &event,
                title,
                &std::mem::replace(&mut before, board.clone()),
                board,
            )
        });
    });
    trace.ended(result)
}

fn frame(event: &Event, title: String, before: &Board, board: &Board) -> Frame {
    let note = match *event {
        Event::Start => format!(
            "{} of {}",
            counted(board.len(), "row"),
            counted(board[0].len(), "number")
        ),
        Event::Turned(_, []) => "no row turns".into(),
        Event::Turned(turn, rows) => {
            let numbers: Vec<String> = rows.iter().map(|row| (row + 1).to_string()).collect();
            let solution = match &numbers[..] {
                [one] => format!("row {one} turns"),
                [first, second, _, _, _, .., last] => {
                    format!("rows {first}, {second} ... {last} turn")
                }
                few => format!("rows {} turn", few.join(", ")),
            };
            let way = if turn.clockwise {
                "clockwise, towards higher columns"
            } else {
                "counter-clockwise, towards lower columns"
            };
            format!("{solution} {} {way}", counted(turn.places, "place"))
        }
        Event::Matched([]) => "no number matches a neighbour".into(),
        Event::Matched(cells) => format!("{} matched", counted(cells.len(), "number")),
        Event::Settled(Some(mean)) => format!("numbers move towards the mean, {}", written(mean)),
        Event::Settled(None) if before != board => "the matched numbers are erased".into(),
        Event::Settled(None) => "nothing changes".into(),
    };
    let mut matched = vec![vec![false; board[0].len()]; board.len()];
    if let Event::Matched(cells) = event {
        cells
            .iter()
            .for_each(|&(row, column)| matched[row][column] = true);
    }
    let mark = |row: usize, column: usize| match event {
        Event::Turned(_, rows) if rows.contains(&row) && board[row][column].is_some() => {
            Mark::Turned
        }
        Event::Settled(_) if board[row][column] > before[row][column] => Mark::Rose,
        Event::Settled(_)
            if board[row][column].is_some() && board[row][column] < before[row][column] =>
        {
            Mark::Dropped
        }
        _ if matched[row][column] => Mark::Matched,
        _ => Mark::Plain,
    };
    let cells = board.iter().map(|ring| {
        ring.iter()
            .map(|cell| cell.map(|number| number as i32))
            .collect()
    });
    Frame::new(
        title,
        note,
        format!("sum {}", reference::sum(board)),
        cells.collect(),
        mark,
    )
}

fn written(
    Mean {
        numerator,
        denominator,
    }: Mean,
) -> String {
    match numerator % denominator {
        0 => (numerator / denominator).to_string(),
        _ => {
            let decimal = format!("{:.4}", numerator as f64 / denominator as f64);
            format!(
                "{numerator}/{denominator} = {}",
                decimal.trim_end_matches('0')
            )
        }
    }
}
