//! The engine that tower and discs share.

mod board;
mod cells;

pub use board::Board;

use crate::scan::{Field, Scanner};
use crate::{Backend, ParseError};

/// One line of turning instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    multiple: u8,
    clockwise: bool,
    places: u8,
}

impl Turn {
    /// The rings whose number, counted from 1, is a multiple of this one turn.
    pub fn multiple(self) -> usize {
        self.multiple.into()
    }

    /// Whether they turn towards higher columns.
    pub fn clockwise(self) -> bool {
        self.clockwise
    }

    /// How many places they turn.
    pub fn places(self) -> usize {
        self.places.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mean {
    Exact,
    Floored,
}

/// A legal discs input, or one legal tower test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    columns: usize,
    cells: Vec<i16>,
    turns: Vec<Turn>,
    mean: Mean,
}

impl Case {
    /// The numbers of each ring before the first turn.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[i16]> {
        self.cells.chunks_exact(self.columns)
    }

    /// The turns, in order.
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// Reads the rows and turns that follow a header whose values are already checked.
    pub(crate) fn read(
        scanner: &mut Scanner,
        [rows, columns, turn_count]: [i32; 3],
        number: Field,
        turn_fields: [Field; 3],
        mean: Mean,
    ) -> Result<Case, ParseError> {
        let cells = scanner.grid::<false>(rows as usize, columns as usize, number)?;
        let turns = scanner.records("turn", turn_count as usize, turn_fields)?;
        let turn = |&[multiple, direction, places]: &[i16; 3]| Turn {
            multiple: multiple as u8,
            clockwise: direction == 0,
            places: places as u8,
        };
        let turns = turns.as_chunks().0.iter().map(turn).collect();
        Ok(Case {
            columns: columns as usize,
            cells,
            turns,
            mean,
        })
    }

    pub(crate) fn final_sum(&self, backend: Backend) -> usize {
        let mut board = Board::new(self, backend);
        for &turn in &self.turns {
            board.step(turn);
        }
        board.sum()
    }
}
