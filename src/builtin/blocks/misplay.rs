//! Wrong ways to find groups and to let blocks fall, for the catalogue.

use banrye_reference::blocks::{Board, Cell, Group};

pub fn is_colour(cell: Cell) -> bool {
    matches!(cell, Cell::Colour(_))
}

/// A flood fill with every decision open to change.
pub struct Flood {
    pub starts: fn(Cell) -> bool,
    /// Given the block that the group started from.
    pub joins: fn(Cell, Cell) -> bool,
    pub diagonal: bool,
    pub frees_rainbows: bool,
    pub least: usize,
}

impl Flood {
    pub const RIGHT: Flood = Flood {
        starts: is_colour,
        joins: |start, cell| cell == start || cell == Cell::Rainbow,
        diagonal: false,
        frees_rainbows: true,
        least: 2,
    };

    pub fn groups(&self, board: &Board) -> Vec<Group> {
        let side = board.len();
        let steps = [
            (-1, 0),
            (1, 0),
            (0, -1),
            (0, 1),
            (-1, -1),
            (-1, 1),
            (1, -1),
            (1, 1),
        ];
        let steps = &steps[..if self.diagonal { 8 } else { 4 }];
        let at = |index: usize| board[index / side][index % side];
        let mut taken = vec![false; side * side];
        let mut groups = Vec::new();
        for start in (0..side * side).filter(|&start| (self.starts)(at(start))) {
            if std::mem::replace(&mut taken[start], true) {
                continue;
            }
            let mut members = vec![start];
            let mut next = 0;
            while let Some(&index) = members.get(next) {
                next += 1;
                for &(down, along) in steps {
                    let row = (index / side).wrapping_add_signed(down);
                    let column = (index % side).wrapping_add_signed(along);
                    let joins =
                        row < side && column < side && (self.joins)(at(start), board[row][column]);
                    if joins && !std::mem::replace(&mut taken[row * side + column], true) {
                        members.push(row * side + column);
                    }
                }
            }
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
