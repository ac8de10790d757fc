//! Wrong ways to find the numbers that match, for the catalogue.

use banrye_reference::rings::{self as reference, Board};

use super::rules::Cells;
use crate::fault::Stop;

type Place = (usize, usize);
/// Rows down and columns along. Both wrap, until a filter says otherwise.
type Offset = (isize, isize);

pub const BESIDE: Offset = (0, 1);
pub const STACKED: Offset = (1, 0);
pub const DIAGONAL: [Offset; 2] = [(1, 1), (1, -1)];

/// About the depth at which Python's default limit of 1,000 frames is reached.
const RECURSION_LIMIT: usize = 990;

fn places(board: &Board) -> impl Iterator<Item = Place> + use<> {
    let columns = board[0].len();
    (0..board.len()).flat_map(move |row| (0..columns).map(move |column| (row, column)))
}

fn moved(board: &Board, (row, column): Place, (down, along): Offset) -> Place {
    let wrapped =
        |at: usize, by: isize, length: usize| (at + length).wrapping_add_signed(by) % length;
    (
        wrapped(row, down, board.len()),
        wrapped(column, along, board[0].len()),
    )
}

pub fn rows_touch(a: Place, b: Place) -> bool {
    a.0.abs_diff(b.0) <= 1
}

/// The true neighbours that hold the same number: up, down, left, right.
fn equal_neighbours(board: &Board, place: Place) -> impl Iterator<Item = Place> {
    let number = board[place.0][place.1];
    let inside = move |&(down, _): &Offset| {
        place
            .0
            .checked_add_signed(down)
            .is_some_and(|row| row < board.len())
    };
    let around = [(-1, 0), (1, 0), (0, -1), (0, 1)]
        .into_iter()
        .filter(inside);
    let around = around.map(move |offset| moved(board, place, offset));
    around.filter(move |other| number.is_some() && board[other.0][other.1] == number)
}

/// Both cells of every pair of equal numbers that lie one of `offsets` apart and that `counts`.
pub fn pairs(board: &Board, offsets: &[Offset], counts: impl Fn(Place, Place) -> bool) -> Cells {
    let mut cells = Vec::new();
    for a in places(board).filter(|a| board[a.0][a.1].is_some()) {
        for b in offsets.iter().map(|&offset| moved(board, a, offset)) {
            if board[a.0][a.1] == board[b.0][b.1] && counts(a, b) {
                cells.extend([a, b]);
            }
        }
    }
    cells.sort_unstable();
    cells.dedup();
    cells
}

/// Erases as it goes: each number that still has a match, with at most `partners` of them.
pub fn one_by_one(board: &Board, partners: usize) -> Cells {
    let mut board = board.clone();
    let mut cells = Vec::new();
    for place in places(&board) {
        let equal: Cells = equal_neighbours(&board, place).collect();
        for &(row, column) in equal
            .iter()
            .take(partners)
            .chain(equal.first().map(|_| &place))
        {
            if board[row][column].take().is_some() {
                cells.push((row, column));
            }
        }
    }
    cells
}

/// The connected sets of two or more equal numbers, each starting with its first cell.
pub fn groups(board: &Board) -> Vec<Cells> {
    let mut seen = vec![vec![false; board[0].len()]; board.len()];
    let mut is_new = |(row, column): &Place| !std::mem::replace(&mut seen[*row][*column], true);
    let mut groups = Vec::new();
    for start in reference::matched(board) {
        let mut group: Cells = Some(start).filter(&mut is_new).into_iter().collect();
        let mut next = 0;
        while let Some(&place) = group.get(next) {
            group.extend(equal_neighbours(board, place).filter(&mut is_new));
            next += 1;
        }
        groups.extend(Some(group).filter(|group| !group.is_empty()));
    }
    groups
}

/// A flood fill that takes a frame for each number.
pub fn recursive(board: &Board) -> Result<Cells, Stop> {
    let cells = reference::matched(board);
    let too_deep = cells.len() >= RECURSION_LIMIT
        && groups(board)
            .iter()
            .any(|group| group.len() >= RECURSION_LIMIT);
    if too_deep {
        Err(Stop::OverflowsStack)
    } else {
        Ok(cells)
    }
}

pub fn has_adjacent_gaps(board: &Board) -> bool {
    let gap_as_number = |cell: &Option<usize>| cell.is_none().then_some(1);
    let gaps: Board = board
        .iter()
        .map(|ring| ring.iter().map(gap_as_number).collect())
        .collect();
    !reference::matched(&gaps).is_empty()
}
