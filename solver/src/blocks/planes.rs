//! The board as three bitboards, which give each square a three-bit code.

use wide::u32x4;

use super::Case;

/// Twenty columns, padded to whole vectors.
pub(super) const LANES: usize = 24;

/// A set of squares: a word a column, with the bottom row in bit 0.
pub(super) type Squares = [u32; LANES];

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
    pub fn gravity(&mut self) {
        let black = self.squares(BLACK);
        let [mut a, mut b, mut c] = self.bits;
        loop {
            let mut moved = 0;
            for column in 0..LANES {
                let blocks = (a[column] | b[column] | c[column]) ^ black[column];
                let gaps = !(blocks + black[column]);
                // A gap's carry runs up its column and stops at the first black block.
                let falling = blocks & !(!black[column]).wrapping_add(gaps);
                for word in [&mut a[column], &mut b[column], &mut c[column]] {
                    *word -= (*word & falling) >> 1;
                }
                moved |= falling;
            }
            if moved == 0 {
                break;
            }
        }
        self.bits = [a, b, c];
    }

    /// A quarter turn counter-clockwise: a transposition that reverses the columns. The three
    /// planes go through it together, a lane each.
    #[inline(always)]
    pub fn rotate(&mut self) {
        let [a, b, c] = &mut self.bits;
        let mut lines = [u32x4::ZERO; 32];
        for column in 0..20 {
            lines[column] = u32x4::from([a[column], b[column], c[column], 0]);
        }
        swap_quadrants::<16>(&mut lines, 0x0000_ffff);
        swap_quadrants::<8>(&mut lines, 0x00ff_00ff);
        swap_quadrants::<4>(&mut lines, 0x0f0f_0f0f);
        swap_quadrants::<2>(&mut lines, 0x3333_3333);
        swap_quadrants::<1>(&mut lines, 0x5555_5555);
        for (column, line) in (0..LANES).zip(lines[..self.side].iter().rev()) {
            [a[column], b[column], c[column], _] = line.to_array();
        }
    }
}

/// In each square of side `2 * HALF`, swaps the two quadrants off the diagonal.
#[inline(always)]
fn swap_quadrants<const HALF: usize>(lines: &mut [u32x4; 32], low_bits: u32) {
    for pair in 0..16 {
        let first = pair + pair / HALF * HALF;
        let second = first + HALF;
        let differ = ((lines[first] >> HALF as u32) ^ lines[second]) & u32x4::splat(low_bits);
        lines[first] ^= differ << HALF as u32;
        lines[second] ^= differ;
    }
}
