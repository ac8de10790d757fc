//! Finds the group that goes next without flooding every group.
//!
//! Only the largest class of seeds that holds a group is flooded. Below five blocks all groups of
//! that class are of one size, so only those that could win the tie are.

use super::flood::Flood;
use super::planes::{Planes, RAINBOW};
use super::seeds::seeds;
use super::squares::{Around, BOTTOMS, COLUMN, Squares, heights};
use crate::kernel::{Kernel, Words};

const COLOURS: usize = 5;

/// The size and squares of the group that goes next.
#[inline(always)]
pub(super) fn best<K: Kernel>(kernel: K, planes: &Planes) -> Option<(usize, K::Words)> {
    let (rainbows, none) = (planes.squares(kernel, RAINBOW), kernel.words(&[0; _]));
    // What has not been flooded, of each colour with the rainbows.
    let mut rest = [[0; _]; COLOURS];
    let mut classes = [[none; COLOURS]; 4];
    for colour in 0..COLOURS {
        let coloured = planes.squares(kernel, colour + 1);
        // Without its colour a region is only rainbows, and flooding those finds nothing.
        let region = if coloured.nonzero() == 0 {
            none
        } else {
            coloured | rainbows
        };
        rest[colour] = region.into();
        let [a, b, c, d] = &mut classes;
        [a[colour], b[colour], c[colour], d[colour]] = seeds(region);
    }
    let mut flood = Flood::new(rainbows.into());
    for size in [5, 4, 3, 2] {
        let seeds = &classes[size - 2];
        let any = seeds[0] | seeds[1] | seeds[2] | seeds[3] | seeds[4];
        if any.nonzero() != 0 {
            let hopeful = if size < 5 {
                may_win_a_tie(kernel, any, rainbows, size)
            } else {
                any
            };
            flood_seeds(&mut flood, &mut rest, seeds, hopeful);
        }
        if flood.best_size() >= size {
            return Some((flood.best_size(), kernel.words(flood.best_squares())));
        }
    }
    None
}

/// Among groups of one size, the winner has a rainbow or is about as low as any.
#[inline(always)]
fn may_win_a_tie<K: Kernel>(
    kernel: K,
    seeds: K::Words,
    rainbows: K::Words,
    size: usize,
) -> K::Words {
    let near = seeds & (rainbows | Around::of(rainbows).neighbours::<1>());
    let others: Squares = (seeds ^ near).into();
    let heights = heights(others.into_iter().fold(0, |all, word| all | word));
    let lowest = heights & heights.wrapping_neg();
    let low = ((lowest << (size / 2 + 1)) - lowest) & COLUMN;
    near | kernel.words(&[low * BOTTOMS; _])
}

#[inline(always)]
fn flood_seeds<W: Words>(
    flood: &mut Flood,
    rest: &mut [Squares; COLOURS],
    seeds: &[W; COLOURS],
    hopeful: W,
) {
    let (mut kept, mut words) = ([[0; 8]; COLOURS], 0u64);
    for colour in 0..COLOURS {
        kept[colour] = (seeds[colour] & hopeful).into();
        words |= u64::from((seeds[colour] & hopeful).nonzero()) << (8 * colour);
    }
    while words != 0 {
        let at = words.trailing_zeros() as usize;
        let (rest, word) = (&mut rest[at / 8], at % 8);
        while let open @ 1.. = kept[at / 8][word] & rest[word] {
            flood.take(rest, word, open & open.wrapping_neg());
        }
        words &= words - 1;
    }
}
