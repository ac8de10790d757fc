//! Neighbour counts show which squares lie in a component of at least two to five squares.

use super::flood::Padded;
use super::planes::{LANES, Squares};

/// `N - 2` sets of squares side by side, between two empty ones. The spare columns of each keep it
/// from the next, so a pass takes them all as one board.
#[derive(Clone)]
#[repr(align(32))]
pub(super) struct Sets<const N: usize>(pub [Squares; N]);

/// A set for each colour, at its own number.
pub(super) type Regions = Sets<7>;

impl<const N: usize> Sets<N> {
    pub const EMPTY: Self = Sets([[0; LANES]; N]);

    /// One set, with its first column at 1.
    #[inline(always)]
    pub fn padded(&mut self, set: usize) -> &mut Padded {
        &mut self.0.as_flattened_mut()[LANES * set - 1..]
            .as_chunks_mut()
            .0[0]
    }

    /// Gives each column what `rule` makes of its place among the words, and returns their union.
    #[inline(always)]
    pub fn fill(&mut self, rule: impl Fn(usize) -> u32) -> u32 {
        let mut union = 0;
        for at in LANES..LANES * (N - 1) {
            let squares = rule(at);
            self.0.as_flattened_mut()[at] = squares;
            union |= squares;
        }
        union
    }

    #[inline(always)]
    pub fn around(&self, at: usize) -> Around {
        let words = self.0.as_flattened();
        Around {
            here: words[at],
            up: words[at] >> 1,
            down: words[at] << 1,
            left: words[at - 1],
            right: words[at + 1],
        }
    }
}

/// A column of a set, and which of its squares have a neighbour in the set on each side.
#[derive(Clone, Copy)]
pub(super) struct Around {
    pub here: u32,
    up: u32,
    down: u32,
    left: u32,
    right: u32,
}

impl Around {
    /// The squares with at least `COUNT` neighbours in the set, whether or not they are in it.
    #[inline(always)]
    pub fn neighbours<const COUNT: usize>(self) -> u32 {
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

// Each rule gives a seed in every component of at least its size, and none in a smaller one. In a
// component of just that size, below five, a seed is beside every square or on it, and no square
// is more than half the size above any seed.

#[inline(always)]
pub(super) fn of_two(region: Around) -> u32 {
    region.here & (region.up | region.right)
}

/// These are the middles, from which the larger classes are made.
#[inline(always)]
pub(super) fn of_three(region: Around) -> u32 {
    region.here & region.neighbours::<2>()
}

#[inline(always)]
pub(super) fn of_four(region: Around, middles: Around) -> u32 {
    middles.here & (region.neighbours::<3>() | middles.neighbours::<1>())
}

/// This one also gives a square of two by two.
#[inline(always)]
pub(super) fn of_five(region: Around, middles: Around) -> u32 {
    let forked = region.neighbours::<3>() & middles.neighbours::<1>();
    middles.here & (region.neighbours::<4>() | forked | middles.neighbours::<2>())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The squares of `region` that are joined to `square`, on a board of four columns of five.
    fn component(region: u32, square: u32) -> u32 {
        const TOPS: u32 = 0b10000_10000_10000_10000;
        let wider = |set: u32| set | set << 5 | set >> 5 | (set & !TOPS) << 1 | (set >> 1) & !TOPS;
        (0..20).fold(square, |set, _| wider(set) & region)
    }

    /// Too many seeds would only cost time, and so pass every other test.
    #[test]
    fn seeds_mark_just_the_components_of_their_size() {
        for bits in 0..1u32 << 20 {
            let (mut region, mut middles) = (Sets::<3>::EMPTY, Sets::<3>::EMPTY);
            for column in 0..4 {
                region.0[1][column] = bits >> (5 * column) & 31;
            }
            middles.fill(|at| of_three(region.around(at)));
            let mut seeds = [0; 4];
            for column in 0..4 {
                let (region, middles) = (
                    region.around(LANES + column),
                    middles.around(LANES + column),
                );
                let found = [
                    of_two(region),
                    middles.here,
                    of_four(region, middles),
                    of_five(region, middles),
                ];
                for (seeds, found) in seeds.iter_mut().zip(found) {
                    *seeds |= found << (5 * column);
                }
            }
            assert_eq!(seeds.map(|seeds| seeds & !bits), [0; 4]);
            let first = component(bits, bits & bits.wrapping_neg());
            let is_square = first.checked_shr(first.trailing_zeros()) == Some(0b11_00011);
            let size = first.count_ones() + u32::from(is_square);
            assert_eq!(
                seeds.map(|seeds| seeds & first != 0),
                [2, 3, 4, 5].map(|class| size >= class),
                "{bits:b}"
            );
        }
    }
}
