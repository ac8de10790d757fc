//! The phases that tower and discs have in common.

/// One list of numbers a ring. An erased number is `None`.
pub type Board = Vec<Vec<Option<usize>>>;

/// One line of turning instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// The rings whose number, counted from 1, is a multiple of this one turn.
    pub multiple: usize,
    /// Towards higher columns if true.
    pub clockwise: bool,
    /// How many places they turn.
    pub places: usize,
}

/// A board and the turns to play on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// The numbers before the first turn.
    pub board: Board,
    /// The turns, in order.
    pub turns: Vec<Turn>,
}

/// A fraction, so that no comparison with a mean is ever rounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mean {
    /// Above the line.
    pub numerator: usize,
    /// Below the line.
    pub denominator: usize,
}

/// The rows that a turn moves.
pub fn turned_rows(board: &Board, turn: Turn) -> Vec<usize> {
    (0..board.len())
        .filter(|row| (row + 1) % turn.multiple == 0)
        .collect()
}

/// Turns one ring.
pub fn turn_ring(ring: &mut [Option<usize>], turn: Turn) {
    let before = ring.to_vec();
    for column in 0..ring.len() {
        let further = (column + turn.places) % ring.len();
        if turn.clockwise {
            ring[further] = before[column];
        } else {
            ring[column] = before[further];
        }
    }
}

/// Every number that has an equal neighbour. Columns wrap around; rows do not.
pub fn matched(board: &Board) -> Vec<(usize, usize)> {
    let mut cells = Vec::new();
    for (row, ring) in board.iter().enumerate() {
        for (column, &number) in ring.iter().enumerate() {
            let left = ring[(column + ring.len() - 1) % ring.len()];
            let right = ring[(column + 1) % ring.len()];
            let above = if row > 0 {
                board[row - 1][column]
            } else {
                None
            };
            let below = board.get(row + 1).and_then(|next| next[column]);
            if number.is_some() && [left, right, above, below].contains(&number) {
                cells.push((row, column));
            }
        }
    }
    cells
}

/// The sum of the numbers that are left.
pub fn sum(board: &Board) -> usize {
    board.iter().flatten().flatten().sum()
}

/// The exact mean of the numbers that are left, if there are any.
pub fn exact_mean(board: &Board) -> Option<Mean> {
    let count = board.iter().flatten().flatten().count();
    (count > 0).then(|| Mean {
        numerator: sum(board),
        denominator: count,
    })
}

/// The mean rounded down.
pub fn floored_mean(board: &Board) -> Option<Mean> {
    exact_mean(board).map(|mean| Mean {
        numerator: mean.numerator / mean.denominator,
        denominator: 1,
    })
}

/// A number moved by 1 towards the mean. One equal to the mean stays.
pub fn towards(number: usize, mean: Mean) -> usize {
    match (number * mean.denominator).cmp(&mean.numerator) {
        std::cmp::Ordering::Less => number + 1,
        std::cmp::Ordering::Equal => number,
        std::cmp::Ordering::Greater => number - 1,
    }
}

pub(crate) fn step(board: &mut Board, turn: Turn, mean_of: fn(&Board) -> Option<Mean>) {
    for row in turned_rows(board, turn) {
        turn_ring(&mut board[row], turn);
    }
    let cells = matched(board);
    for &(row, column) in &cells {
        board[row][column] = None;
    }
    if cells.is_empty()
        && let Some(mean) = mean_of(board)
    {
        for number in board.iter_mut().flatten().flatten() {
            *number = towards(*number, mean);
        }
    }
}
