//! Floods groups, a word at a time, and ranks them.

use super::squares::{BOTTOMS, FIELD, Squares, heights};

/// Orders groups as the rules do. It packs, from the top, the size, the rainbows, and the place of
/// the reference block; it is 0 for no group.
type Rank = u32;

const SIZE_SHIFT: u32 = 21;
const RAINBOW_SHIFT: u32 = 12;

/// Floods groups one after another, and keeps the best.
pub(super) struct Flood {
    rainbows: Squares,
    /// Squares that the flood has reached but not taken. It is empty between floods.
    pending: Squares,
    /// The squares of the best group and of the latest, in either order.
    groups: [Squares; 2],
    best_group: usize,
    best_rank: Rank,
}

impl Flood {
    #[inline(always)]
    pub fn new(rainbows: Squares) -> Flood {
        Flood {
            rainbows,
            pending: [0; _],
            groups: [[0; _]; _],
            best_group: 0,
            best_rank: 0,
        }
    }

    /// 0 if no group has been flooded.
    #[inline(always)]
    pub fn best_size(&self) -> usize {
        (self.best_rank >> SIZE_SHIFT) as usize
    }

    #[inline(always)]
    pub fn best_squares(&self) -> &Squares {
        &self.groups[self.best_group]
    }

    /// Takes the seed's component out of `rest`. It is no group if it has no colour.
    #[inline(always)]
    pub fn take(&mut self, rest: &mut Squares, mut word: usize, mut seed: u64) {
        let group = &mut self.groups[usize::from(self.best_group == 0)];
        *group = [0; _];
        let (mut pending_words, mut counts, mut reference) = (0u32, 0, 0);
        loop {
            word %= 8;
            let run = runs_through(seed, rest[word]);
            rest[word] ^= run;
            group[word] += run;
            let coloured = run & !self.rainbows[word];
            counts += run.count_ones() << SIZE_SHIFT;
            counts += (run ^ coloured).count_ones() << RAINBOW_SHIFT;
            reference = reference.max(first_place(coloured, word));
            let left = ((word + 7) % 8, run >> (FIELD * u32::from(word == 0)));
            let right = ((word + 1) % 8, run << (FIELD * u32::from(word == 7)));
            for (next, beside) in [left, right] {
                let touched = beside & rest[next];
                self.pending[next] |= touched;
                pending_words |= u32::from(touched != 0) << next;
            }
            if pending_words == 0 {
                break;
            }
            word = pending_words.trailing_zeros() as usize;
            pending_words &= pending_words - 1;
            seed = std::mem::take(&mut self.pending[word % 8]);
        }
        // The lowest, then rightmost, reference block wins a tie.
        let rank = (counts + (4095 - reference)) * u32::from(reference >= 128);
        self.best_group ^= usize::from(rank > self.best_rank);
        self.best_rank = self.best_rank.max(rank);
    }
}

/// Greatest for the topmost, then leftmost, of some squares of a word, and below 128 for none.
#[inline(always)]
fn first_place(squares: u64, word: usize) -> u32 {
    let height = u64::BITS - heights(squares).leading_zeros();
    let field = (squares << 1 >> height & BOTTOMS).trailing_zeros();
    128 * height + (127 - field - word as u32)
}

/// The runs of set bits in `word` that hold a seed.
#[inline(always)]
fn runs_through(seeds: u64, word: u64) -> u64 {
    let mut filled = seeds | word & !(word + seeds);
    let mut open = word;
    for distance in [1, 2] {
        filled |= open & filled >> distance;
        open &= open >> distance;
    }
    // Few runs go on for four squares below their seed.
    if word & !filled & filled >> 1 != 0 {
        for distance in [4, 8, 16] {
            filled |= open & filled >> distance;
            open &= open >> distance;
        }
    }
    filled
}
