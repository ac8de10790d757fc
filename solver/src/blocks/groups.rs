//! Finds the group that goes next without flooding every group.
//!
//! Neighbour counts show which squares must lie in a group of at least four, three or two
//! blocks. Only groups of the largest class that has any are flooded.

use super::planes::{LANES, Planes, RAINBOW, Squares};
use crate::backend::Kernel;

/// Squares with an empty column before them and more after, so every column has two neighbours.
type Padded = [u32; 32];

#[inline(always)]
fn padded(squares: &Squares) -> Padded {
    let mut padded = [0; 32];
    padded[1..=LANES].copy_from_slice(squares);
    padded
}

/// The size and squares of the group that goes next.
#[inline(always)]
pub(super) fn best(
    kernel: impl Kernel,
    planes: &Planes,
    colours: usize,
) -> Option<(usize, Squares)> {
    let rainbows = planes.squares(RAINBOW);
    let mut regions = [[0; 32]; 5];
    let mut present = 0;
    for colour in 1..=colours {
        let coloured = planes.squares(colour);
        for column in 0..LANES {
            regions[present][column + 1] = coloured[column] + rainbows[column];
        }
        // Without its colour a region is only rainbows, and flooding those finds nothing.
        present += usize::from(kernel.nonzero_lanes(&coloured) != 0);
    }
    let regions = &regions[..present];
    let rainbows = padded(&rainbows);
    let mut winner = best_of_class::<4>(kernel, regions, &rainbows);
    if winner.rank == 0 {
        winner = best_of_class::<3>(kernel, regions, &rainbows);
        if winner.rank == 0 {
            winner = best_of_class::<2>(kernel, regions, &rainbows);
        }
    }
    if winner.rank == 0 {
        return None;
    }
    let region = &regions[winner.region];
    let mut rest = *region;
    flood(&mut rest, &rainbows, winner.column, winner.seed);
    let mut cells = [0; LANES];
    for column in 0..LANES {
        cells[column] = region[column + 1] ^ rest[column + 1];
    }
    Some(((winner.rank >> SIZE_SHIFT) as usize, cells))
}

#[derive(Clone, Copy, Default)]
struct Candidate {
    /// 0 for no group.
    rank: u32,
    region: usize,
    column: usize,
    seed: u32,
}

#[inline(always)]
fn best_of_class<const SIZE: usize>(
    kernel: impl Kernel,
    regions: &[Padded],
    rainbows: &Padded,
) -> Candidate {
    let mut best = Candidate::default();
    for (index, region) in regions.iter().enumerate() {
        let seeds = seeds::<SIZE>(region);
        let mut rest = *region;
        let mut columns = kernel.nonzero_lanes(&seeds);
        while columns != 0 {
            let column = columns.trailing_zeros() as usize + 1;
            let open = seeds[column - 1] & rest[column];
            if open == 0 {
                columns &= columns - 1;
                continue;
            }
            let seed = open & open.wrapping_neg();
            let rank = flood(&mut rest, rainbows, column, seed);
            if rank > best.rank {
                best = Candidate {
                    rank,
                    region: index,
                    column,
                    seed,
                };
            }
        }
    }
    best
}

/// At least one square of every component of `SIZE` or more, and none of a smaller one.
#[inline(always)]
fn seeds<const SIZE: usize>(region: &Padded) -> Squares {
    let mut seeds = [0; LANES];
    let mut two_neighbours = [0; LANES + 1];
    for column in 0..LANES {
        let (left, here, right) = (region[column], region[column + 1], region[column + 2]);
        let (up, down) = (here >> 1, here << 1);
        let (vertical, horizontal) = (up | down, left | right);
        let two = here & (up & down | left & right | vertical & horizontal);
        two_neighbours[column] = two;
        seeds[column] = match SIZE {
            2 => here & (up | right),
            3 => two,
            _ => here & (up & down & horizontal | left & right & vertical),
        };
    }
    if SIZE == 4 {
        for column in 0..LANES {
            let here = two_neighbours[column];
            seeds[column] |= here & (here >> 1 | two_neighbours[column + 1]);
        }
    }
    seeds
}

// A rank packs, from the top: the size, the rainbows, and ten bits for the reference block.
const SIZE_SHIFT: u32 = 19;
const RAINBOW_SHIFT: u32 = 10;

/// Takes the seed's component out of `rest` and returns its rank, or 0 if it has no colour.
#[inline(always)]
fn flood(rest: &mut Padded, rainbows: &Padded, mut column: usize, mut seed: u32) -> u32 {
    let mut pending = [0; 32];
    let mut pending_columns = 0u32;
    let mut counts = 0;
    let mut reference = 0;
    loop {
        let run = runs_through(seed, rest[column]);
        rest[column] ^= run;
        let coloured = run & !rainbows[column];
        counts +=
            (run.count_ones() << SIZE_SHIFT) + ((run ^ coloured).count_ones() << RAINBOW_SHIFT);
        let height = u32::BITS - coloured.leading_zeros();
        reference = reference.max(32 * height + (31 - column as u32));
        for next in [column - 1, column + 1] {
            let touched = run & rest[next % 32];
            pending[next % 32] |= touched;
            pending_columns |= u32::from(touched != 0) << next;
        }
        if pending_columns == 0 {
            break;
        }
        column = pending_columns.trailing_zeros() as usize;
        pending_columns &= pending_columns - 1;
        seed = std::mem::take(&mut pending[column]);
    }
    // The lowest, then rightmost, reference block wins a tie.
    if reference < 32 {
        0
    } else {
        counts + (1023 - reference)
    }
}

/// The runs of set bits in `column` that hold a seed.
#[inline(always)]
fn runs_through(seeds: u32, column: u32) -> u32 {
    let mut filled = seeds | column & !(column + seeds);
    let mut open = column;
    for distance in [1, 2, 4, 8, 16] {
        filled |= open & filled >> distance;
        open &= open >> distance;
    }
    filled
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Too many seeds, or a wrong choice among them, would only cost time and so pass every other
    /// test. This holds each square of every small region to the definition.
    #[test]
    fn seeds_are_the_squares_that_their_neighbour_counts_say() {
        for bits in 0..1u32 << 16 {
            let mut region = [0; 32];
            for column in 0..4 {
                region[column + 1] = (bits >> (4 * column) & 15) << 1;
            }
            let has = |column: usize, height: usize| region[column] >> height & 1 == 1;
            let degree = |column: usize, height: usize| match has(column, height) {
                true => [
                    (column - 1, height),
                    (column + 1, height),
                    (column, height - 1),
                    (column, height + 1),
                ]
                .into_iter()
                .filter(|&(column, height)| has(column, height))
                .count(),
                false => 0,
            };
            let found = [
                seeds::<2>(&region),
                seeds::<3>(&region),
                seeds::<4>(&region),
            ];
            for (column, height) in (0..16).map(|index| (1 + index / 4, 1 + index % 4)) {
                let own = degree(column, height);
                let next = degree(column + 1, height).max(degree(column, height + 1));
                let wanted = [
                    own >= 1 && next >= 1,
                    own >= 2,
                    own >= 3 || own == 2 && next >= 2,
                ];
                assert_eq!(
                    found.map(|seeds| seeds[column - 1] >> height & 1 == 1),
                    wanted
                );
            }
        }
    }
}
