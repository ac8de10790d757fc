//! Rings as fixed-width vector rows.

use super::{Case, Mean, Turn};
use crate::Backend;
use crate::backend::{Job, Kernel};

const MAX_ROWS: usize = 50;
const LANES: usize = 64;

/// Row after row, and a spare one so that the last can be read one lane along. Erased numbers
/// and the lanes past the end of a ring are 0.
#[derive(Clone)]
#[repr(align(64))]
struct Cells([[i16; LANES]; MAX_ROWS + 1]);

/// A game of tower or discs in progress.
#[derive(Clone)]
pub struct Board {
    cells: Cells,
    rows: usize,
    columns: usize,
    sum: i32,
    count: i32,
    /// True after an erasure: no neighbours are equal, so only a turn can make a match.
    swept: bool,
    mean: Mean,
    backend: Backend,
}

impl Board {
    /// The board before the first turn.
    pub fn new(case: &Case, backend: Backend) -> Self {
        let mut board = Board {
            cells: Cells([[0; LANES]; MAX_ROWS + 1]),
            rows: case.rows().len(),
            columns: case.columns,
            sum: case.cells.iter().map(|&number| i32::from(number)).sum(),
            count: case.cells.len() as i32,
            swept: false,
            mean: case.mean,
            backend,
        };
        for (lanes, row) in board.cells.0.iter_mut().zip(case.rows()) {
            lanes[..row.len()].copy_from_slice(row);
        }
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
        &self.cells.0[..self.rows][row][..self.columns]
    }

    /// The sum of the numbers that are left.
    pub fn sum(&self) -> usize {
        self.sum as usize
    }

    #[inline(always)]
    fn turn(&mut self, turn: Turn) {
        let columns = self.columns;
        let places = turn.places() % columns;
        let first = if turn.clockwise {
            columns - places
        } else {
            places
        };
        let mut inside = [0; LANES];
        for (lane, mask) in (0..).zip(&mut inside) {
            *mask = -i16::from(lane < columns as i16);
        }
        // A turned ring is a window on the ring written twice.
        let mut twice = [0; 2 * LANES];
        let mut number = turn.multiple();
        while number <= self.rows {
            let ring = &mut self.cells.0[number - 1];
            twice[..LANES].copy_from_slice(ring);
            twice[columns..][..LANES].copy_from_slice(ring);
            let window = &twice[first..][..LANES];
            for lane in 0..LANES {
                ring[lane] = window[lane] & inside[lane];
            }
            number += turn.multiple();
        }
    }

    /// Erases every number with an equal neighbour and says whether there was one.
    #[inline(always)]
    fn erase(&mut self, kernel: impl Kernel, turn: Turn) -> bool {
        let before = self.count;
        if self.swept {
            // A row is cleared only once it has been compared with the rows on both sides.
            let (mut waiting_row, mut waiting) = (0, 0);
            let mut row = turn.multiple() - 1;
            // When every ring turns, none moves against another.
            while turn.multiple != 1 && row < self.rows {
                let above = self.equal_below(kernel, row - 1);
                let below = self.equal_below(kernel, row);
                if waiting_row == row - 1 {
                    self.clear(waiting_row, waiting | above);
                } else {
                    self.clear(waiting_row, waiting);
                    self.clear(row - 1, above);
                }
                self.clear(row, above | below);
                (waiting_row, waiting) = (row + 1, below);
                row += turn.multiple();
            }
            self.clear(waiting_row, waiting);
        } else {
            let mut above = 0;
            for row in 0..self.rows {
                let below = self.equal_below(kernel, row);
                self.clear(row, above | below | self.equal_along(kernel, row));
                above = below;
            }
        }
        self.count != before
    }

    #[inline(always)]
    fn equal_below(&self, kernel: impl Kernel, row: usize) -> u64 {
        kernel.equal_lanes(&self.cells.0[row], &self.cells.0[row + 1])
    }

    #[inline(always)]
    fn equal_along(&self, kernel: impl Kernel, row: usize) -> u64 {
        let ring = &self.cells.0[row];
        let last = self.columns - 1;
        let one_along = &self.cells.0.as_flattened()[row * LANES + 1..];
        let pairs = kernel.equal_lanes(ring, &one_along.as_chunks().0[0]);
        let seam = u64::from((ring[0] == ring[last]) & (ring[0] != 0));
        pairs | pairs << 1 | seam | seam << last
    }

    #[inline(always)]
    fn clear(&mut self, row: usize, mut lanes: u64) {
        let ring = &mut self.cells.0[row];
        while lanes != 0 {
            let number = std::mem::take(&mut ring[lanes.trailing_zeros() as usize]);
            self.sum -= i32::from(number);
            self.count -= 1;
            lanes &= lanes - 1;
        }
    }

    #[inline(always)]
    fn move_towards_mean(&mut self) {
        let floor = (self.sum / self.count) as i16;
        let fraction = self.mean == Mean::Exact && self.sum % self.count != 0;
        let rises_below = floor + i16::from(fraction);
        let mut change: i16 = 0;
        // One flat loop: nested ones get vectorised across rows, which is ten times slower.
        for number in self.cells.0[..self.rows].as_flattened_mut() {
            let rises = (*number != 0) & (*number < rises_below);
            let by = i16::from(rises) - i16::from(*number > floor);
            *number += by;
            change += by;
        }
        self.sum += i32::from(change);
    }
}

struct Step<'a>(&'a mut Board, Turn);

impl Job for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, kernel: impl Kernel) {
        let Step(board, turn) = self;
        board.turn(turn);
        board.swept = board.erase(kernel, turn);
        if !board.swept {
            board.move_towards_mean();
        }
    }
}
