//! Discs (17822).

use crate::lines::{Lines, within};
use crate::rings::{self, Board, Case, Turn};

/// Reads the input, or says why it is not legal.
pub fn parse(text: &str) -> Result<Case, String> {
    let mut lines = Lines::new(text);
    let header = lines.integers(3)?;
    let n = within(header[0], 2..=50)?;
    let m = within(header[1], 2..=50)?;
    let t = within(header[2], 1..=50)?;
    let mut board = Vec::new();
    for _ in 0..n {
        let numbers = lines.integers(m)?.into_iter();
        let ring = numbers.map(|number| within(number, 1..=1000).map(Some));
        board.push(ring.collect::<Result<_, _>>()?);
    }
    let mut turns = Vec::new();
    for _ in 0..t {
        let line = lines.integers(3)?;
        turns.push(Turn {
            multiple: within(line[0], 2..=n)?,
            clockwise: within(line[1], 0..=1)? == 0,
            places: within(line[2], 1..=m - 1)?,
        });
    }
    lines.finish()?;
    Ok(Case { board, turns })
}

/// Plays one turn: turn the rings, erase, or else move towards the exact mean.
pub fn step(board: &mut Board, turn: Turn) {
    rings::step(board, turn, rings::exact_mean);
}

/// The judge's output for an input.
pub fn solve(text: &str) -> Result<String, String> {
    let Case { mut board, turns } = parse(text)?;
    for turn in turns {
        step(&mut board, turn);
    }
    Ok(format!("{}\n", rings::sum(&board)))
}
