//! Blocks (21609).

use crate::lines::{Lines, within};

/// What a square of the board holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// Nothing: its block was removed or has fallen.
    Empty,
    /// A block that joins no group and never falls.
    Black,
    /// A block that joins a group of any colour.
    Rainbow,
    /// An ordinary block; colours count from 1.
    Colour(u8),
}

/// The rows of the board, top first.
pub type Board = Vec<Vec<Cell>>;

/// An input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// M, the number of colours.
    pub colours: usize,
    /// The board before the first round.
    pub board: Board,
}

/// Connected blocks of one colour, with the rainbows they reach.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// The row and column of every block, rainbows too.
    pub cells: Vec<(usize, usize)>,
    /// How many of them are rainbows.
    pub rainbows: usize,
    /// The topmost, then leftmost, block that is not a rainbow.
    pub reference: (usize, usize),
}

/// Reads the input, or says why it is not legal.
pub fn parse(text: &str) -> Result<Case, String> {
    let mut lines = Lines::new(text);
    let header = lines.integers(2)?;
    let n = within(header[0], 1..=20)?;
    let colours = within(header[1], 1..=5)?;
    let mut board = Vec::new();
    for _ in 0..n {
        let row = lines.integers(n)?.into_iter().map(|value| match value {
            -1 => Ok(Cell::Black),
            0 => Ok(Cell::Rainbow),
            _ => within(value, 1..=colours).map(|colour| Cell::Colour(colour as u8)),
        });
        board.push(row.collect::<Result<_, _>>()?);
    }
    lines.finish()?;
    Ok(Case { colours, board })
}

/// Every group of at least two blocks, in the order of their reference blocks.
pub fn groups(board: &Board) -> Vec<Group> {
    let n = board.len();
    let mut groups = Vec::new();
    let mut taken = vec![vec![false; n]; n];
    for row in 0..n {
        for column in 0..n {
            let colour = board[row][column];
            if !matches!(colour, Cell::Colour(_)) || taken[row][column] {
                continue;
            }
            // Reading order reaches a group at its reference block first.
            let mut cells = vec![(row, column)];
            taken[row][column] = true;
            let mut next = 0;
            while let Some(&(r, c)) = cells.get(next) {
                next += 1;
                let (up, left) = (r.wrapping_sub(1), c.wrapping_sub(1));
                for (r, c) in [(up, c), (r + 1, c), (r, left), (r, c + 1)] {
                    let joins = r < n && c < n && [colour, Cell::Rainbow].contains(&board[r][c]);
                    if joins && !taken[r][c] {
                        taken[r][c] = true;
                        cells.push((r, c));
                    }
                }
            }
            // A rainbow can belong to groups of several colours.
            let mut rainbows = 0;
            for &(r, c) in &cells {
                if board[r][c] == Cell::Rainbow {
                    taken[r][c] = false;
                    rainbows += 1;
                }
            }
            if cells.len() >= 2 {
                groups.push(Group {
                    cells,
                    rainbows,
                    reference: (row, column),
                });
            }
        }
    }
    groups
}

/// The group with the greatest rank goes: by size, rainbows, reference row, reference column.
pub fn rank(group: &Group) -> [usize; 4] {
    let (row, column) = group.reference;
    [group.cells.len(), group.rainbows, row, column]
}

/// Everything but black falls until it rests on a block or the bottom.
#[allow(clippy::needless_range_loop)] // It walks columns, which a list of rows cannot iterate.
pub fn gravity(board: &mut Board) {
    let n = board.len();
    for column in 0..n {
        for start in (0..n).rev() {
            let block = board[start][column];
            if block == Cell::Black || block == Cell::Empty {
                continue;
            }
            let mut row = start;
            while row + 1 < n && board[row + 1][column] == Cell::Empty {
                row += 1;
            }
            board[start][column] = Cell::Empty;
            board[row][column] = block;
        }
    }
}

/// The board after a quarter turn counter-clockwise.
pub fn rotated(board: &Board) -> Board {
    let n = board.len();
    (0..n)
        .map(|row| (0..n).map(|column| board[column][n - 1 - row]).collect())
        .collect()
}

/// Removes a group. Then gravity, a quarter turn, and gravity again.
pub fn take(board: &mut Board, group: &Group) {
    for &(row, column) in &group.cells {
        board[row][column] = Cell::Empty;
    }
    gravity(board);
    *board = rotated(board);
    gravity(board);
}

/// Plays one round and returns its score, or `None` when no group is left.
pub fn step(board: &mut Board) -> Option<usize> {
    let group = groups(board).into_iter().max_by_key(rank)?;
    take(board, &group);
    Some(group.cells.len() * group.cells.len())
}

/// The judge's output for an input.
pub fn solve(text: &str) -> Result<String, String> {
    let mut board = parse(text)?.board;
    let mut score = 0;
    while let Some(points) = step(&mut board) {
        score += points;
    }
    Ok(format!("{score}\n"))
}
