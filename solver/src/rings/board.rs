//! One turn of the game.

use super::cells::{Cells, Erased};
use super::{Case, Mean, Turn};
use crate::Backend;
use crate::kernel::{Job, Kernel};

/// A game of tower or discs in progress.
#[derive(Clone)]
pub struct Board {
    cells: Cells,
    sum: i32,
    count: i32,
    /// True after an erasure: no neighbours are equal, so only a turn can make a match.
    swept: bool,
    mean: Mean,
    backend: Backend,
}

impl Board {
    /// The board before the first turn.
    #[inline]
    pub fn new(case: &Case, backend: Backend) -> Self {
        let mut board = Board {
            cells: Cells::EMPTY,
            sum: 0,
            count: case.cells.len() as i32,
            swept: false,
            mean: case.mean,
            backend,
        };
        board.sum = backend.run(Fill(&mut board.cells, case));
        board
    }

    /// Plays one turn: turn the rings, erase, or else move towards the mean.
    pub fn step(&mut self, turn: Turn) {
        if self.count != 0 {
            self.backend.run(Step(self, turn));
        }
    }

    /// The numbers of one ring, 0 where erased.
    ///
    /// # Panics
    /// If the board has no such row.
    #[inline]
    pub fn row(&self, row: usize) -> &[i16] {
        self.cells.ring(row)
    }

    /// The sum of the numbers that are left.
    pub fn sum(&self) -> usize {
        self.sum as usize
    }

    /// Erases every number with an equal neighbour and says whether there was one.
    #[inline(always)]
    fn erase(&mut self, kernel: impl Kernel, turn: Turn) -> bool {
        let (cells, mut erased) = (&mut self.cells, Erased::nothing(kernel));
        match turn.multiple() {
            _ if !self.swept => cells.erase_everywhere(kernel, &mut erased),
            // When every ring turns, none moves against another.
            1 => {}
            2 => cells.erase_across(kernel, 0..cells.rows, &mut erased),
            multiple => {
                let mut row = multiple - 1;
                while row < cells.rows {
                    cells.erase_across(kernel, row - 1..cells.rows.min(row + 2), &mut erased);
                    row += multiple;
                }
            }
        }
        let (sum, count) = erased.sum_and_count(kernel);
        self.sum -= sum;
        self.count -= count;
        count != 0
    }

    #[inline(always)]
    fn move_towards_mean(&mut self, kernel: impl Kernel) {
        let floor = (self.sum / self.count) as i16;
        let fraction = self.mean == Mean::Exact && self.sum % self.count != 0;
        // Any mean between two whole numbers moves the numbers as the one halfway does.
        self.sum += self
            .cells
            .move_towards(kernel, 2 * floor + i16::from(fraction));
    }
}

struct Fill<'a>(&'a mut Cells, &'a Case);

impl Job for Fill<'_> {
    type Output = i32;

    #[inline(always)]
    fn run(self, kernel: impl Kernel) -> i32 {
        self.0.fill(kernel, &self.1.cells, self.1.columns)
    }
}

struct Step<'a>(&'a mut Board, Turn);

impl Job for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, kernel: impl Kernel) {
        let Step(board, turn) = self;
        board.cells.turn(kernel, turn);
        board.swept = board.erase(kernel, turn);
        if !board.swept {
            board.move_towards_mean(kernel);
        }
    }
}
