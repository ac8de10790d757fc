//! The first bytes of a game, which say how large it is, and the noise that fills its board.

use std::ops::Range;

use arbitrary::{Arbitrary, Unstructured};

/// The outline and the background. Edits follow them.
pub const HEADER_BYTES: usize = Outline::BYTES + 7;

/// Each size is a byte modulo this. What lies past a limit counts as the limit, so the largest
/// sizes are common.
pub const SIZES: u8 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outline {
    /// Rows and columns. A square board uses the first alone.
    pub sizes: [u8; 2],
    /// One less than the steps to play.
    pub steps: u8,
    /// Play to the end, with the laws and each back end's own parser and output.
    pub whole: bool,
}

impl Outline {
    pub const BYTES: usize = 4;

    pub fn read(bytes: &mut Unstructured) -> Outline {
        let [first, second, steps, whole] = draw::<[u8; Outline::BYTES]>(bytes);
        Outline {
            sizes: [first % SIZES, second % SIZES],
            steps: steps % SIZES,
            whole: whole % 2 == 1,
        }
    }

    pub fn to_bytes(self) -> [u8; Outline::BYTES] {
        [self.sizes[0], self.sizes[1], self.steps, self.whole.into()]
    }
}

/// Integers and arrays of them never fail: bytes past the end are 0.
pub fn draw<'a, T: Arbitrary<'a> + Default>(bytes: &mut Unstructured<'a>) -> T {
    bytes.arbitrary().unwrap_or_default()
}

pub fn sized(size: u8, least: usize, most: usize) -> usize {
    (least + usize::from(size)).min(most)
}

/// An index below `count`, and often the last.
pub fn index(byte: u8, count: usize) -> usize {
    match byte % SIZES {
        index @ ..50 => usize::from(index) % count,
        _ => count - 1,
    }
}

/// Four random numbers for a place. They do not depend on the size of the board, so a board that
/// grows keeps what it had.
pub fn noise(salt: u32, row: usize, column: usize) -> [u16; 4] {
    // The finaliser of SplitMix64. A generator would have to be seeded anew for each place.
    let mut bits = u64::from(salt) << 16 | (row as u64) << 8 | column as u64;
    bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^= bits >> 31;
    [
        bits as u16,
        (bits >> 16) as u16,
        (bits >> 32) as u16,
        (bits >> 48) as u16,
    ]
}

/// A random number scaled to below `count`.
pub fn scaled(random: u16, count: usize) -> usize {
    usize::from(random).wrapping_mul(count) >> 16
}

/// Where a background has noise in place of its pattern.
pub struct Noisy {
    /// Of 65,536 places: from none, through a few, to all.
    density: usize,
    rows: Range<usize>,
    columns: Range<usize>,
}

impl Noisy {
    /// Half of the bytes keep it to one edge, so that nothing elsewhere hides what happens there.
    pub fn new(byte: u8, rows: usize, columns: usize) -> Noisy {
        const EDGE: usize = 4;
        let (rows, columns) = match byte / 8 % 8 {
            4 => (0..EDGE, 0..columns),
            5 => (rows.saturating_sub(EDGE)..rows, 0..columns),
            6 => (0..rows, 0..EDGE),
            7 => (0..rows, columns.saturating_sub(EDGE)..columns),
            _ => (0..rows, 0..columns),
        };
        Noisy {
            density: density(byte),
            rows,
            columns,
        }
    }

    pub fn has(&self, row: usize, column: usize, chance: u16) -> bool {
        self.rows.contains(&row)
            && self.columns.contains(&column)
            && usize::from(chance) < self.density
    }
}

/// A share of 65,536.
pub fn density(byte: u8) -> usize {
    [
        0,
        1 << 9,
        1 << 11,
        1 << 13,
        1 << 14,
        1 << 15,
        1 << 16,
        1 << 16,
    ][usize::from(byte % 8)]
}
