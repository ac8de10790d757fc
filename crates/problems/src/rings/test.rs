//! One board and its turns, in a form that is easy to build and edit.

use banrye_reference::rings as reference;
pub use banrye_reference::rings::Turn;
use banrye_solver::rings as solver;

use crate::push_line;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Test {
    pub columns: usize,
    /// Row after row.
    pub cells: Vec<usize>,
    pub turns: Vec<Turn>,
}

impl Test {
    pub fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }

    /// How many integers it takes to write.
    pub fn values(&self) -> usize {
        3 + self.cells.len() + 3 * self.turns.len()
    }

    pub fn print(&self, text: &mut Vec<u8>) {
        let line = |numbers: [usize; 3]| numbers.map(|number| number as isize);
        push_line(text, line([self.rows(), self.columns, self.turns.len()]));
        for row in self.cells.chunks(self.columns) {
            push_line(text, row.iter().map(|&number| number as isize));
        }
        for turn in &self.turns {
            push_line(
                text,
                line([turn.multiple, usize::from(!turn.clockwise), turn.places]),
            );
        }
    }

    /// Moves the rows as the first turn will.
    pub fn make_first_turn(&mut self) {
        self.shift_rows(self.turns[0].clockwise);
    }

    /// Moves the rows so that the first turn puts them where they are now.
    pub fn undo_first_turn(&mut self) {
        self.shift_rows(!self.turns[0].clockwise);
    }

    fn shift_rows(&mut self, clockwise: bool) {
        let Turn {
            multiple, places, ..
        } = self.turns[0];
        for row in self
            .cells
            .chunks_mut(self.columns)
            .skip(multiple - 1)
            .step_by(multiple)
        {
            match clockwise {
                true => row.rotate_right(places % self.columns),
                false => row.rotate_left(places % self.columns),
            }
        }
    }

    pub fn board(&self) -> reference::Board {
        let rows = self.cells.chunks(self.columns);
        rows.map(|row| row.iter().copied().map(Some).collect())
            .collect()
    }
}

impl From<&reference::Case> for Test {
    fn from(case: &reference::Case) -> Self {
        Test {
            columns: case.board[0].len(),
            cells: case.board.iter().flatten().flatten().copied().collect(),
            turns: case.turns.clone(),
        }
    }
}

impl From<&solver::Case> for Test {
    fn from(case: &solver::Case) -> Self {
        let turns = case.turns().iter().map(|turn| Turn {
            multiple: turn.multiple(),
            clockwise: turn.clockwise(),
            places: turn.places(),
        });
        Test {
            columns: case.rows().next().map_or(1, <[i16]>::len),
            cells: case
                .rows()
                .flatten()
                .map(|&number| number as usize)
                .collect(),
            turns: turns.collect(),
        }
    }
}
