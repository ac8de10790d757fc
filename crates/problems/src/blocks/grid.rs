//! An input in a form that is easy to build and edit.

use banrye_reference::blocks::{self as reference, Cell};
use banrye_solver::blocks as solver;
use banrye_steps::blocks::number;

use crate::{into_text, push_line};

pub const BLACK: i8 = -1;
pub const RAINBOW: i8 = 0;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub side: usize,
    pub colours: usize,
    /// Row after row, numbered as in the input.
    pub cells: Vec<i8>,
}

impl Grid {
    pub fn black(side: usize, colours: usize) -> Grid {
        Grid {
            side,
            colours,
            cells: vec![BLACK; side * side],
        }
    }

    /// Goes through the reference, so that a fault in the solver's parser cannot disturb the
    /// shrinking of its own counterexample.
    pub fn parse(case: &str) -> Option<Grid> {
        let case = reference::parse(case).ok()?;
        Some(Grid::from_board(&case.board, case.colours))
    }

    /// An input has no empty squares, so those become black.
    pub fn from_board(board: &reference::Board, colours: usize) -> Grid {
        let cells = board
            .iter()
            .flatten()
            .map(|&cell| number(cell).unwrap_or(BLACK));
        Grid {
            side: board.len(),
            colours,
            cells: cells.collect(),
        }
    }

    pub fn board(&self) -> reference::Board {
        let cell = |&block: &i8| match block {
            BLACK => Cell::Black,
            RAINBOW => Cell::Rainbow,
            colour => Cell::Colour(colour as u8),
        };
        self.cells
            .chunks(self.side)
            .map(|row| row.iter().map(cell).collect())
            .collect()
    }

    pub fn print(&self) -> String {
        let mut text = Vec::with_capacity(3 * self.cells.len() + 8);
        push_line(&mut text, [self.side as isize, self.colours as isize]);
        for row in self.cells.chunks(self.side) {
            push_line(&mut text, row.iter().map(|&block| block.into()));
        }
        into_text(text)
    }
}

impl From<&solver::Case> for Grid {
    fn from(case: &solver::Case) -> Self {
        Grid {
            side: case.rows().len(),
            colours: case.colours(),
            cells: case.rows().flatten().map(|&block| block as i8).collect(),
        }
    }
}
