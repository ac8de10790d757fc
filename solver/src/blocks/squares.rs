//! A set of squares in 512 bits.
//!
//! A column is a field of 21 bits, with the bottom row lowest and the top bit spare. Column `c` is
//! field `c / 8` of word `c % 8`, so a square's neighbours to the sides are in the next words.

use crate::kernel::{Bits, Words};

pub(super) type Squares = [u64; 8];

pub(super) const FIELD: u32 = 21;

/// The bottom square of each column of a word.
pub(super) const BOTTOMS: u64 = 1 | 1 << FIELD | 1 << (2 * FIELD);

/// The squares of a word's first column.
pub(super) const COLUMN: u64 = (1 << 20) - 1;

/// The heights at which a word has a square.
#[inline(always)]
pub(super) fn heights(word: u64) -> u64 {
    (word | word >> FIELD | word >> (2 * FIELD)) & COLUMN
}

#[inline(always)]
pub(super) fn column(squares: &Squares, column: usize) -> u32 {
    (squares[column % 8] >> (column as u32 / 8 * FIELD) & COLUMN) as u32
}

#[inline(always)]
pub(super) fn to_columns(squares: &Squares) -> Bits {
    let mut columns = [0; _];
    for (field, eight) in (0..).zip(columns.as_chunks_mut::<8>().0) {
        for word in 0..8 {
            eight[word] = (squares[word] >> (field * FIELD) & COLUMN) as u32;
        }
    }
    columns
}

#[inline(always)]
pub(super) fn from_columns(columns: &Bits) -> Squares {
    let mut squares = [0; _];
    for word in 0..8 {
        let [first, second, third] = [columns[word], columns[word + 8], columns[word + 16]];
        squares[word] =
            u64::from(first) | u64::from(second) << FIELD | u64::from(third) << (2 * FIELD);
    }
    squares
}

/// The places that have a square of some set on each side. Spare bits may be among them.
#[derive(Clone, Copy)]
pub(super) struct Around<W> {
    pub up: W,
    down: W,
    left: W,
    pub right: W,
}

impl<W: Words> Around<W> {
    #[inline(always)]
    pub fn of(set: W) -> Self {
        Around {
            up: set >> 1,
            down: set << 1,
            left: set.previous(set << FIELD),
            right: set.next(set >> FIELD),
        }
    }

    /// The places with at least `COUNT` neighbours in the set.
    #[inline(always)]
    pub fn neighbours<const COUNT: usize>(self) -> W {
        let (vertical, both_vertical) = (self.up | self.down, self.up & self.down);
        let (horizontal, both_horizontal) = (self.left | self.right, self.left & self.right);
        match COUNT {
            1 => vertical | horizontal,
            2 => both_vertical | both_horizontal | vertical & horizontal,
            3 => both_vertical & horizontal | both_horizontal & vertical,
            _ => both_vertical & both_horizontal,
        }
    }
}
