//! The board as three bitboards, which give each square a three-bit code.

use super::Case;
use crate::kernel::{Bits, Kernel};

/// Twenty columns, padded to whole vectors.
pub(super) const LANES: usize = 24;

/// A set of squares: a word a column, with the bottom row in bit 0.
pub(super) type Squares = Bits;

/// Codes 1 to 5 are the colours and 0 is an empty square.
pub(super) const RAINBOW: usize = 6;
const BLACK: usize = 7;

#[derive(Clone)]
#[repr(align(32))]
pub(super) struct Planes {
    bits: [Squares; 3],
    side: usize,
}

impl Planes {
    pub fn new(case: &Case) -> Self {
        let mut bits = [[0; LANES]; 3];
        for row in case.rows() {
            for (column, &block) in row.iter().enumerate().take(LANES) {
                let code = match block {
                    -1 => BLACK as u32,
                    0 => RAINBOW as u32,
                    colour => colour as u32,
                };
                for (plane, squares) in bits.iter_mut().enumerate() {
                    squares[column] = 2 * squares[column] + (code >> plane & 1);
                }
            }
        }
        let side = case.side;
        Planes { bits, side }
    }

    #[inline]
    pub fn cell(&self, row: usize, column: usize) -> Option<i16> {
        let height = self.side.checked_sub(row)?.checked_sub(1)?;
        let mut code = 0;
        for (plane, squares) in self.bits.iter().enumerate() {
            code += (squares.get(column)? >> height & 1) << plane;
        }
        match code as usize {
            0 => None,
            RAINBOW => Some(0),
            BLACK => Some(-1),
            colour => Some(colour as i16),
        }
    }

    /// The squares that hold a code other than 0.
    #[inline(always)]
    pub fn squares(&self, code: usize) -> Squares {
        let mut found = [u32::MAX; LANES];
        for (plane, squares) in self.bits.iter().enumerate() {
            let flip = (code as u32 >> plane & 1).wrapping_sub(1);
            for column in 0..LANES {
                found[column] &= squares[column] ^ flip;
            }
        }
        found
    }

    #[inline(always)]
    pub fn remove(&mut self, removed: &Squares) {
        for squares in &mut self.bits {
            for column in 0..LANES {
                squares[column] &= !removed[column];
            }
        }
    }

    /// Each pass drops by one every block that has a gap anywhere between it and its floor.
    #[inline(always)]
    pub fn gravity(&mut self, kernel: impl Kernel) {
        let black = self.squares(BLACK);
        let [mut a, mut b, mut c] = self.bits;
        let (mut blocks, mut floors) = ([0; LANES], [0; LANES]);
        for column in 0..LANES {
            blocks[column] = (a[column] | b[column] | c[column]) & !black[column];
            floors[column] = black[column] << 1 | 1;
        }
        loop {
            let mut falling = [0; LANES];
            for _ in 0..2 {
                for column in 0..LANES {
                    // A floor's carry clears the blocks that rest on it.
                    falling[column] = blocks[column] & blocks[column].wrapping_add(floors[column]);
                    for squares in [&mut blocks, &mut a, &mut b, &mut c] {
                        let word = squares[column];
                        squares[column] = word.wrapping_sub((word & falling[column]) >> 1);
                    }
                }
            }
            if !kernel.any_word(&falling) {
                break;
            }
        }
        self.bits = [a, b, c];
    }

    /// A quarter turn counter-clockwise.
    #[inline(always)]
    pub fn rotate(&mut self, kernel: impl Kernel) {
        kernel.quarter_turn(&mut self.bits, self.side);
    }
}
