//! Wrong ways to find groups and to let blocks fall, for the catalogue.

use banrye_reference::blocks::{Board, Cell, Group};

pub fn is_colour(cell: Cell) -> bool {
    matches!(cell, Cell::Colour(_))
}

/// Rows down and columns along.
type Step = (isize, isize);

pub const UP: Step = (-1, 0);
pub const DOWN: Step = (1, 0);
pub const LEFT: Step = (0, -1);
pub const RIGHT: Step = (0, 1);
pub const SIDES_AND_CORNERS: &[Step] = &[UP, DOWN, LEFT, RIGHT, (-1, -1), (-1, 1), (1, -1), (1, 1)];
/// Where a sweep of the board in reading order can spread, and one in the reverse order.
pub const FORWARD: &[Step] = &[DOWN, RIGHT];
pub const BACKWARD: &[Step] = &[UP, LEFT];

/// A flood fill with every decision open to change.
pub struct Flood {
    pub starts: fn(Cell) -> bool,
    /// Given the block that the group started from.
    pub joins: fn(Cell, Cell) -> bool,
    /// It spreads as far as it can by each set of steps in turn.
    pub sweeps: &'static [&'static [Step]],
    /// How many steps from its start it may go, given N.
    pub reach: fn(usize) -> usize,
    /// How many of a block's neighbours it goes on to.
    pub branches: usize,
    pub marks_other_colours: bool,
    pub frees_rainbows: bool,
    pub least: usize,
}

impl Flood {
    pub const RIGHT: Flood = Flood {
        starts: is_colour,
        joins: |start, cell| cell == start || cell == Cell::Rainbow,
        sweeps: &[&[UP, DOWN, LEFT, RIGHT]],
        reach: |_| usize::MAX,
        branches: usize::MAX,
        marks_other_colours: false,
        frees_rainbows: true,
        least: 2,
    };

    pub fn groups(&self, board: &Board) -> Vec<Group> {
        let side = board.len();
        let at = |index: usize| board[index / side][index % side];
        let mut taken = vec![false; side * side];
        let mut groups = Vec::new();
        for start in (0..side * side).filter(|&start| (self.starts)(at(start))) {
            if std::mem::replace(&mut taken[start], true) {
                continue;
            }
            let members = self.spread(board, start, &mut taken);
            let rainbows = members.iter().filter(|&&index| at(index) == Cell::Rainbow);
            let rainbows = rainbows
                .map(|&index| taken[index] = !self.frees_rainbows)
                .count();
            let cells: Vec<_> = members
                .iter()
                .map(|index| (index / side, index % side))
                .collect();
            if cells.len() >= self.least {
                groups.push(Group {
                    reference: cells[0],
                    cells,
                    rainbows,
                });
            }
        }
        groups
    }

    /// The blocks that it reaches from `start`, by their indices in reading order.
    fn spread(&self, board: &Board, start: usize, taken: &mut [bool]) -> Vec<usize> {
        let side = board.len();
        let (first, reach) = (board[start / side][start % side], (self.reach)(side));
        let mut members = vec![(start, 0)];
        for &steps in self.sweeps {
            let mut next = 0;
            while let Some(&(index, distance)) = members.get(next).filter(|at| at.1 < reach) {
                next += 1;
                let full = members.len().saturating_add(self.branches);
                for &(down, along) in steps {
                    let row = (index / side).wrapping_add_signed(down);
                    let column = (index % side).wrapping_add_signed(along);
                    if row >= side || column >= side || members.len() == full {
                        continue;
                    }
                    let joins = (self.joins)(first, board[row][column]);
                    let seen = &mut taken[row * side + column];
                    if joins && !*seen {
                        members.push((row * side + column, distance + 1));
                    }
                    *seen |= joins || self.marks_other_colours;
                }
            }
        }
        members.into_iter().map(|(index, _)| index).collect()
    }
}

/// Drops the blocks for which `falls(row, block)` holds, each by at most `most` rows.
pub fn fall(board: &mut Board, falls: fn(usize, Cell) -> bool, through_black: bool, most: usize) {
    for start in (0..board.len()).rev() {
        for column in 0..board.len() {
            if falls(start, board[start][column]) {
                drop_block(board, (start, column), through_black, most);
            }
        }
    }
}

pub fn fall_top_first(board: &mut Board) {
    for start in 0..board.len() {
        for column in 0..board.len() {
            if board[start][column] != Cell::Black {
                drop_block(board, (start, column), false, board.len());
            }
        }
    }
}

fn drop_block(
    board: &mut Board,
    (start, column): (usize, usize),
    through_black: bool,
    most: usize,
) {
    let below =
        (start + 1..board.len()).filter(|&row| !through_black || board[row][column] != Cell::Black);
    if let Some(row) = below
        .take_while(|&row| board[row][column] == Cell::Empty)
        .take(most)
        .last()
    {
        board[row][column] = std::mem::replace(&mut board[start][column], Cell::Empty);
    }
}
