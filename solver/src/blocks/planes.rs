//! The board as three bitboards, which give each square a three-bit code.

use super::Case;
use super::squares::{self, BOTTOMS, Squares};
use crate::kernel::{Kernel, Words};

/// Codes 1 to 5 are the colours and 0 is an empty square.
pub(super) const RAINBOW: usize = 6;
const BLACK: usize = 7;

#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Planes {
    bits: [Squares; 3],
    side: usize,
}

impl Planes {
    pub fn new(case: &Case) -> Self {
        let mut planes = [[0u32; 24]; 3];
        for row in case.rows() {
            for (column, &block) in row.iter().enumerate().take(24) {
                let code = match block {
                    -1 => BLACK as u32,
                    0 => RAINBOW as u32,
                    colour => colour as u32,
                };
                for (plane, columns) in planes.iter_mut().enumerate() {
                    columns[column] = 2 * columns[column] + (code >> plane & 1);
                }
            }
        }
        Planes {
            bits: planes.each_ref().map(squares::from_columns),
            side: case.side,
        }
    }

    #[inline]
    pub fn cell(&self, row: usize, column: usize) -> Option<i16> {
        if row.max(column) >= self.side {
            return None;
        }
        let mut code = 0;
        for (plane, bits) in self.bits.iter().enumerate() {
            code += (squares::column(bits, column) >> (self.side - 1 - row) & 1) << plane;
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
    pub fn squares<K: Kernel>(&self, kernel: K, code: usize) -> K::Words {
        let mut found = kernel.words(&[u64::MAX; _]);
        for (plane, bits) in self.bits.iter().enumerate() {
            let flip = (code as u64 >> plane & 1).wrapping_sub(1);
            found = found & (kernel.words(bits) ^ kernel.words(&[flip; _]));
        }
        found
    }

    #[inline(always)]
    pub fn remove<K: Kernel>(&mut self, kernel: K, removed: K::Words) {
        for bits in &mut self.bits {
            let before = kernel.words(bits);
            *bits = (before ^ before & removed).into();
        }
    }

    /// Each pass drops by one every block that has a gap anywhere between it and its floor.
    #[inline(always)]
    pub fn gravity(&mut self, kernel: impl Kernel) {
        let black = self.squares(kernel, BLACK);
        let [a, b, c] = &self.bits;
        let (mut a, mut b, mut c) = (kernel.words(a), kernel.words(b), kernel.words(c));
        let mut blocks = (a | b | c) ^ black;
        let floors = black << 1 | kernel.words(&[BOTTOMS; _]);
        // A floor's carry clears the blocks that rest on it.
        let mut falling = blocks & (blocks + floors);
        loop {
            for _ in 0..2 {
                for squares in [&mut blocks, &mut a, &mut b, &mut c] {
                    *squares = *squares - ((*squares & falling) >> 1);
                }
                falling = blocks & (blocks + floors);
            }
            if falling.nonzero() == 0 {
                break;
            }
        }
        self.bits = [a.into(), b.into(), c.into()];
    }

    /// A quarter turn counter-clockwise.
    #[inline(always)]
    pub fn rotate(&mut self, kernel: impl Kernel) {
        let mut planes = [[0; _]; 3];
        for (columns, bits) in planes.iter_mut().zip(&self.bits) {
            // Raised to the top of a largest board, the top row turns into the first column.
            *columns = squares::to_columns(&(kernel.words(bits) << (20 - self.side as u32)).into());
        }
        kernel.quarter_turn(&mut planes);
        for (bits, columns) in self.bits.iter_mut().zip(&planes) {
            *bits = squares::from_columns(columns);
        }
    }
}
