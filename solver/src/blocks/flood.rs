//! Floods groups, a column at a time, and ranks them.

use super::planes::Squares;

/// Squares with an empty column on either side, so that every column has two neighbours.
pub(super) type Padded = [u32; 32];

/// Orders groups as the rules do. It packs, from the top, the size, the rainbows, and ten bits for
/// the reference block; it is 0 for no group.
type Rank = u32;

const SIZE_SHIFT: u32 = 19;
const RAINBOW_SHIFT: u32 = 10;

/// Floods groups one after another, and keeps the best.
#[derive(Clone)]
pub(super) struct Flood {
    /// Squares that the flood has reached but not taken. It is empty between floods.
    pending: Padded,
    /// The squares of the best group and of the latest, in either order.
    groups: [Padded; 2],
    best_group: usize,
    best_rank: Rank,
}

impl Flood {
    pub const NEW: Flood = Flood {
        pending: [0; _],
        groups: [[0; _]; _],
        best_group: 0,
        best_rank: 0,
    };

    #[inline(always)]
    pub fn forget(&mut self) {
        self.best_rank = 0;
    }

    /// 0 if no group has been flooded.
    #[inline(always)]
    pub fn best_size(&self) -> usize {
        (self.best_rank >> SIZE_SHIFT) as usize
    }

    #[inline(always)]
    pub fn best_squares(&self) -> &Squares {
        &self.groups[self.best_group][1..].as_chunks().0[0]
    }

    /// Takes the seed's component out of `rest`. It is no group if it has no colour.
    #[inline(always)]
    pub fn take(&mut self, rest: &mut Padded, rainbows: &Padded, mut column: usize, mut seed: u32) {
        let group = &mut self.groups[usize::from(self.best_group == 0)];
        *group = [0; _];
        let mut pending_columns = 0u32;
        let mut counts = 0;
        let mut reference = 0;
        loop {
            column %= 32;
            let run = runs_through(seed, rest[column]);
            rest[column] ^= run;
            group[column] += run;
            let coloured = run & !rainbows[column];
            counts += run.count_ones() << SIZE_SHIFT;
            counts += (run ^ coloured).count_ones() << RAINBOW_SHIFT;
            let height = u32::BITS - coloured.leading_zeros();
            reference = reference.max(32 * height + (31 - column as u32));
            for next in [(column + 31) % 32, (column + 1) % 32] {
                let touched = run & rest[next];
                self.pending[next] |= touched;
                pending_columns |= u32::from(touched != 0) << next;
            }
            if pending_columns == 0 {
                break;
            }
            column = pending_columns.trailing_zeros() as usize;
            pending_columns &= pending_columns - 1;
            seed = std::mem::take(&mut self.pending[column]);
        }
        // The lowest, then rightmost, reference block wins a tie.
        let rank = (counts + (1023 - reference)) * u32::from(reference >= 32);
        self.best_group ^= usize::from(rank > self.best_rank);
        self.best_rank = self.best_rank.max(rank);
    }
}

/// The runs of set bits in `column` that hold a seed.
#[inline(always)]
fn runs_through(seeds: u32, column: u32) -> u32 {
    let mut filled = seeds | column & !(column + seeds);
    let mut open = column;
    for distance in [1, 2] {
        filled |= open & filled >> distance;
        open &= open >> distance;
    }
    // Few runs go on for four squares below their seed.
    if column & !filled & filled >> 1 != 0 {
        for distance in [4, 8, 16] {
            filled |= open & filled >> distance;
            open &= open >> distance;
        }
    }
    filled
}
