//! Finds the group that goes next without flooding every group.
//!
//! Only the largest class of seeds that holds a group is flooded. Below five blocks all groups of
//! that class are of one size, so only those that could win the tie are.

use super::flood::Flood;
use super::planes::{LANES, Planes, RAINBOW, Squares};
use super::seeds::{self, Regions, Sets};
use crate::kernel::Kernel;

const COLOURS: usize = 5;

/// The working space of a search. It is kept between rounds, which saves clearing its margins.
#[derive(Clone)]
pub(super) struct Search {
    /// What has not been flooded, of each colour with the rainbows.
    rest: Regions,
    middles: Regions,
    seeds: Regions,
    rainbows: Sets<3>,
    flood: Flood,
}

impl Search {
    pub const NEW: Search = Search {
        rest: Sets::EMPTY,
        middles: Sets::EMPTY,
        seeds: Sets::EMPTY,
        rainbows: Sets::EMPTY,
        flood: Flood::NEW,
    };

    /// The size and squares of the group that goes next.
    #[inline(always)]
    pub fn best(&mut self, kernel: impl Kernel, planes: &Planes) -> Option<(usize, &Squares)> {
        self.rainbows.0[1] = planes.squares(RAINBOW);
        for colour in 1..=COLOURS {
            self.rest.0[colour] = region(kernel, planes, colour);
        }
        self.middles.fill(
            #[inline(always)]
            |at| seeds::of_three(self.rest.around(at)),
        );
        self.flood.forget();
        for class in [5, 4, 3, 2] {
            let Search {
                rest,
                middles,
                seeds,
                ..
            } = self;
            let any = match class {
                5 => seeds.fill(
                    #[inline(always)]
                    |at| seeds::of_five(rest.around(at), middles.around(at)),
                ),
                4 => seeds.fill(
                    #[inline(always)]
                    |at| seeds::of_four(rest.around(at), middles.around(at)),
                ),
                3 => seeds.fill(
                    #[inline(always)]
                    |at| middles.around(at).here,
                ),
                _ => seeds.fill(
                    #[inline(always)]
                    |at| seeds::of_two(rest.around(at)),
                ),
            };
            if any != 0 {
                if class < 5 {
                    self.drop_losers(class);
                }
                self.flood_seeds(kernel);
                if self.flood.best_size() >= class {
                    return Some((self.flood.best_size(), self.flood.best_squares()));
                }
            }
        }
        None
    }

    /// Among groups of one size, the winner has a rainbow or is about as low as any.
    #[inline(always)]
    fn drop_losers(&mut self, class: usize) {
        let mut near = [0; LANES];
        for (at, near) in (LANES..).zip(&mut near) {
            let rainbows = self.rainbows.around(at);
            *near = rainbows.here | rainbows.neighbours::<1>();
        }
        let [_, a, b, c, d, e, _] = &mut self.seeds.0;
        let mut heights = 0;
        for column in 0..LANES {
            heights |= (a[column] | b[column] | c[column] | d[column] | e[column]) & !near[column];
        }
        let lowest = heights & heights.wrapping_neg();
        let low = (lowest << (class / 2 + 1)) - lowest;
        for column in 0..LANES {
            for seeds in [&mut *a, b, c, d, e] {
                seeds[column] &= near[column] | low;
            }
        }
    }

    #[inline(always)]
    fn flood_seeds(&mut self, kernel: impl Kernel) {
        let mut columns = 0u128;
        for colour in (1..=COLOURS).rev() {
            columns = columns << LANES | u128::from(kernel.nonzero_words(&self.seeds.0[colour]));
        }
        while columns != 0 {
            let at = LANES + columns.trailing_zeros() as usize;
            columns &= columns - 1;
            let (rest, column) = (self.rest.padded(at / LANES), at % LANES + 1);
            let seeds = self.seeds.0.as_flattened()[at];
            while let open @ 1.. = seeds & rest[column] {
                let seed = open & open.wrapping_neg();
                self.flood.take(rest, self.rainbows.padded(1), column, seed);
            }
        }
    }
}

/// A colour and the rainbows. Without any of the colour it is empty, which saves flooding those.
#[inline(always)]
fn region(kernel: impl Kernel, planes: &Planes, colour: usize) -> Squares {
    let mut squares = planes.squares(colour);
    if kernel.any_word(&squares) {
        for (square, rainbow) in squares.iter_mut().zip(planes.squares(RAINBOW)) {
            *square |= rainbow;
        }
    }
    squares
}
