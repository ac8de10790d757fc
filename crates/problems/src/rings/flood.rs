//! Flood fills that erase a compact group whole and lose part of a winding one, for the catalogue.

use banrye_reference::rings::Board;

use super::rules::Cells;

/// Rows down and columns along.
pub type Step = (isize, isize);

pub const UP: Step = (-1, 0);
pub const DOWN: Step = (1, 0);
pub const LEFT: Step = (0, -1);
pub const RIGHT: Step = (0, 1);

/// A fill from each number in reading order, which erases what it reached if that is two or more.
/// A later start picks up most of what one missed, so only a number left on its own shows.
pub struct Flood {
    pub steps: &'static [Step],
    /// The column that a step lands on, given M. It may be asked for -1 or M, and an answer
    /// below 0 counts from the end of the ring.
    pub lands: fn(isize, isize) -> Option<isize>,
    /// How many steps from its start it may go, given N and M.
    pub reach: fn(usize, usize) -> usize,
    /// How many of a cell's equal neighbours it goes on to.
    pub branches: usize,
    pub marks_unequal: bool,
}

impl Flood {
    pub const WHOLE: Flood = Flood {
        steps: &[UP, DOWN, LEFT, RIGHT],
        lands: |column, columns| Some(column.rem_euclid(columns)),
        reach: |_, _| usize::MAX,
        branches: 4,
        marks_unequal: false,
    };

    pub fn erased(&self, board: &Board) -> Cells {
        let (rows, columns) = (board.len(), board[0].len());
        let on_ring = |column: isize| column.rem_euclid(columns as isize) as usize;
        let reach = (self.reach)(rows, columns);
        let mut visited = vec![false; rows * columns];
        let (mut erased, mut queue) = (Vec::new(), Vec::new());
        for start in 0..rows * columns {
            let (row, column) = (start / columns, start % columns);
            let number = board[row][column];
            if number.is_none() || std::mem::replace(&mut visited[start], true) {
                continue;
            }
            queue.clear();
            queue.push((row, column as isize, 0));
            let mut next = 0;
            while let Some(&(row, column, distance)) = queue.get(next).filter(|at| at.2 < reach) {
                next += 1;
                let full = queue.len() + self.branches;
                for &(down, along) in self.steps {
                    let row = row.wrapping_add_signed(down);
                    let landed = (self.lands)(column + along, columns as isize);
                    let Some(column) = landed.filter(|_| row < rows && queue.len() < full) else {
                        continue;
                    };
                    let equal = board[row][on_ring(column)] == number;
                    let seen = &mut visited[row * columns + on_ring(column)];
                    if equal && !*seen {
                        queue.push((row, column, distance + 1));
                    }
                    *seen |= equal || self.marks_unequal;
                }
            }
            if queue.len() > 1 {
                erased.extend(queue.iter().map(|&(row, column, _)| (row, on_ring(column))));
            } else {
                // It is still on the board, for another fill to reach.
                visited[start] = self.marks_unequal;
            }
        }
        erased.sort_unstable();
        erased
    }
}
