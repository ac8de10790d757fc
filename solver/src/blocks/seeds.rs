//! Neighbour counts show which squares lie in a component of at least two to five squares.

use super::squares::Around;
use crate::kernel::Words;

/// For each size from 2 to 5, a seed in every component of at least that size, and none in a
/// smaller one; but two by two squares count as five.
///
/// In a component of just that size, below five, every square is a seed or is beside one, and none
/// is more than half the size above any seed.
#[inline(always)]
pub(super) fn seeds<W: Words>(region: W) -> [W; 4] {
    let around = Around::of(region);
    let middles = region & around.neighbours::<2>();
    let (forks, beside) = (around.neighbours::<3>(), Around::of(middles));
    let of_five =
        around.neighbours::<4>() | forks & beside.neighbours::<1>() | beside.neighbours::<2>();
    [
        region & (around.up | around.right),
        middles,
        middles & (forks | beside.neighbours::<1>()),
        middles & of_five,
    ]
}

#[cfg(test)]
mod tests {
    use super::super::squares::{column, from_columns};
    use super::*;
    use crate::kernel::Kernel;
    use crate::portable::Portable;

    /// The squares of `region` that are joined to `square`, on a board of four columns of five.
    fn component(region: u32, square: u32) -> u32 {
        const TOPS: u32 = 0b10000_10000_10000_10000;
        let wider = |set: u32| set | set << 5 | set >> 5 | (set & !TOPS) << 1 | (set >> 1) & !TOPS;
        (0..20).fold(square, |set, _| wider(set) & region)
    }

    /// Too many seeds would only cost time, and so pass every other test.
    #[test]
    fn seeds_mark_just_the_components_of_their_size() {
        for bits in (0..1u32 << 20).filter(|bits| bits.count_ones() <= 7) {
            // Across the seam between two fields.
            let mut columns = [0; _];
            (0..4).for_each(|at| columns[6 + at] = bits >> (5 * at) & 31);
            let seeds = seeds(Portable.words(&from_columns(&columns))).map(|seeds| {
                (0..4).fold(0, |all, at| all | column(&seeds.into(), 6 + at) << (5 * at))
            });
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
