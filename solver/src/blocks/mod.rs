//! Blocks (21609).

mod board;
mod flood;
mod groups;
mod planes;
mod seeds;
mod squares;

pub use board::Board;

use crate::scan::{Field, Scanner};
use crate::{Backend, ParseError};

const HEADER: [Field; 2] = [
    Field::new("N (side of the board)", 1, 20),
    Field::new("M (colours)", 1, 5),
];

/// A legal input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    side: usize,
    colours: usize,
    cells: Vec<i16>,
}

impl Case {
    /// M, the number of colours.
    pub fn colours(&self) -> usize {
        self.colours
    }

    /// The rows, top first: -1 is black, 0 a rainbow, and the rest are colours.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[i16]> {
        self.cells.chunks_exact(self.side)
    }
}

/// Reads an input. Any white space separates numbers, and blank lines are skipped.
pub fn parse(text: &str) -> Result<Case, ParseError> {
    read(text, Backend::fastest())
}

fn read(text: &str, backend: Backend) -> Result<Case, ParseError> {
    let mut scanner = Scanner::new(text, backend);
    let [n, m] = scanner.fields(format_args!("the line `N M`"), HEADER)?;
    let block = Field::new("a block (at most M)", -1, m);
    let side = n as usize;
    let cells = scanner.grid::<true>(side, side, block)?;
    scanner.finish(format_args!("the last row (N is {n})"))?;
    Ok(Case {
        side,
        colours: m as usize,
        cells,
    })
}

/// The judge's output for an input.
pub fn solve(text: &str, backend: Backend) -> Result<String, ParseError> {
    let mut board = Board::new(&read(text, backend)?, backend);
    let score: usize = std::iter::from_fn(|| board.step()).sum();
    Ok(format!("{score}\n"))
}
