//! Tower.

use crate::lines::{Lines, within};
use crate::rings::{self, Board, Case, Turn};

/// Reads every test of the input, or says why it is not legal.
pub fn parse(text: &str) -> Result<Vec<Case>, String> {
    let mut lines = Lines::new(text);
    let count = within(lines.integers(1)?[0], 1..=100_000)?;
    let mut tests = Vec::new();
    for _ in 0..count {
        tests.push(parse_test(&mut lines)?);
    }
    lines.finish()?;
    Ok(tests)
}

fn parse_test(lines: &mut Lines) -> Result<Case, String> {
    let header = lines.integers(3)?;
    let n = within(header[0], 3..=50)?;
    let m = within(header[1], 3..=50)?;
    let k = within(header[2], 1..=50)?;
    let mut board = Vec::new();
    for _ in 0..n {
        let numbers = lines.integers(m)?.into_iter();
        let floor = numbers.map(|number| within(number, 1..=100).map(Some));
        board.push(floor.collect::<Result<_, _>>()?);
    }
    let mut turns = Vec::new();
    for _ in 0..k {
        let line = lines.integers(3)?;
        turns.push(Turn {
            multiple: within(line[0], 1..=n)?,
            clockwise: within(line[1], 0..=1)? == 0,
            places: within(line[2], 1..=50)?,
        });
    }
    Ok(Case { board, turns })
}

/// Plays one turn: turn the floors, erase, or else move towards the mean rounded down.
///
/// An erasure on any floor counts, whether or not that floor turned.
pub fn step(board: &mut Board, turn: Turn) {
    rings::step(board, turn, rings::floored_mean);
}

/// The judge's output for an input.
pub fn solve(text: &str) -> Result<String, String> {
    let mut output = String::new();
    for (index, Case { mut board, turns }) in parse(text)?.into_iter().enumerate() {
        for turn in turns {
            step(&mut board, turn);
        }
        output += &format!("#{} {}\n", index + 1, rings::sum(&board));
    }
    Ok(output)
}
