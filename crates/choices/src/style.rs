//! Swarm styles: the habits that one site keeps throughout one case.

use crate::{Draw, Int, scatter};

/// Which part of its range a site uses.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Window {
    NearZero,
    Whole,
    Low,
    High,
    Somewhere,
    /// The whole range, with every magnitude about as likely.
    Magnitudes,
}

/// How the values of successive iterations relate.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Random,
    Extremes,
    Ascending,
    Descending,
    Constant,
    MostlyConstant,
    FewValues,
    Runs,
}

/// How a size is chosen when any will do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sizing {
    Small,
    Logarithmic,
    /// Anything up to the size at which all later sizes could match it.
    Balanced,
    BalancedLimit,
    Uniform,
    Limit,
}

/// The shape of a run of characters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Texture {
    Plain,
    Periodic,
    Palindrome,
}

/// An iteration and the number of iterations.
#[derive(Clone, Copy)]
pub struct Progress {
    pub index: usize,
    pub count: usize,
}

#[derive(Clone, Copy)]
pub struct Style {
    window: Window,
    order: Order,
    /// The width of a narrow window.
    width: i64,
    /// Fixes the favourite values and every minor habit.
    seed: u64,
}

impl Style {
    pub const UNIFORM: Style = Style {
        window: Window::Whole,
        order: Order::Random,
        width: 1,
        seed: 0,
    };

    pub fn drawn(draw: &mut Draw) -> Style {
        use {Order::*, Window::*};
        Style {
            window: draw.pick(&[
                NearZero, NearZero, Whole, Whole, Whole, Whole, Low, High, Somewhere, Magnitudes,
            ]),
            order: draw.pick(&[
                Random,
                Random,
                Random,
                Random,
                Random,
                Random,
                Extremes,
                Ascending,
                Descending,
                Constant,
                MostlyConstant,
                FewValues,
                Runs,
            ]),
            width: draw.pick(&[1, 1, 2, 2, 3, 5, 9, 20, 100, 1000]),
            seed: draw.up_to(u32::MAX.into()),
        }
    }

    /// The same values with other favourites, so that two sites do not mirror each other.
    pub fn reseeded(self, draw: &mut Draw) -> Style {
        Style {
            seed: self.seed & 0xffff | draw.up_to(0xffff) << 16,
            ..self
        }
    }

    /// A lasting choice among `count`; `topic` keeps different choices independent.
    pub fn habit(&self, topic: u64, count: usize) -> usize {
        (scatter(self.seed * (2 * topic + 1)) % count as u64) as usize
    }

    pub fn sizing(&self) -> Sizing {
        use Sizing::*;
        [
            Small,
            Small,
            Logarithmic,
            Balanced,
            Balanced,
            Balanced,
            BalancedLimit,
            BalancedLimit,
            Uniform,
            Limit,
        ][self.habit(1, 10)]
    }

    pub fn texture(&self) -> Texture {
        use Texture::*;
        [Plain, Plain, Plain, Periodic, Palindrome][self.habit(2, 5)]
    }

    /// A value in `lo..=hi`.
    #[inline]
    pub fn value(&self, draw: &mut Draw, lo: &Int, hi: &Int, at: Option<Progress>) -> Int {
        let (lo, hi) = self.window(lo, hi);
        let favourite = |choice: u64| point(&lo, &hi, scatter(self.seed + choice) >> 32, 1 << 32);
        match (self.order, at) {
            (Order::Extremes, _) => match draw.up_to(7) {
                0..=2 => lo,
                3..=5 => hi,
                6 => (&lo + 1).min(hi),
                _ => (&hi - 1).max(lo),
            },
            (Order::Constant, Some(_)) => self.constant(&lo, &hi),
            (Order::MostlyConstant, Some(_)) if !draw.one_in(6) => self.constant(&lo, &hi),
            (Order::FewValues, Some(_)) => favourite(draw.up_to(1 + self.habit(3, 3) as u64)),
            (Order::Runs, Some(at)) => {
                let length = 2 + at.count / (3 + self.habit(3, 6));
                favourite((at.index / length) as u64)
            }
            (Order::Ascending | Order::Descending, Some(at)) if at.index < at.count => {
                let rank = if self.order == Order::Ascending {
                    at.index
                } else {
                    at.count - 1 - at.index
                };
                point(
                    &lo,
                    &hi,
                    (rank as u64) << 16 | draw.up_to(0xffff),
                    (at.count as u64) << 16,
                )
            }
            _ if self.window == Window::Magnitudes => {
                let origin = Int::ZERO.within(&lo, &hi);
                if origin == hi || (origin > lo && draw.one_in(2)) {
                    -&draw.logarithmic(&-&origin, &-&lo)
                } else {
                    draw.logarithmic(&origin, &hi)
                }
            }
            _ => draw.uniform(&lo, &hi),
        }
    }

    fn constant(&self, lo: &Int, hi: &Int) -> Int {
        match self.habit(4, 4) {
            0 => lo.clone(),
            1 => hi.clone(),
            _ => point(lo, hi, scatter(self.seed) >> 32, 1 << 32),
        }
    }

    #[inline]
    fn window(&self, lo: &Int, hi: &Int) -> (Int, Int) {
        let (from, to) = match self.window {
            Window::Whole | Window::Magnitudes => return (lo.clone(), hi.clone()),
            Window::Low => (lo.clone(), lo + self.width),
            Window::High => (hi - self.width, hi.clone()),
            Window::NearZero => {
                let origin = Int::ZERO.within(lo, hi);
                (&origin - self.width, &origin + self.width)
            }
            Window::Somewhere => {
                let from = point(
                    lo,
                    &(hi - self.width).max(lo.clone()),
                    self.seed & 0xffff,
                    1 << 16,
                );
                let to = &from + self.width;
                (from, to)
            }
        };
        (from.within(lo, hi), to.within(lo, hi))
    }
}

/// The value that lies `part / whole` of the way through `lo..=hi`, for `part < whole`.
fn point(lo: &Int, hi: &Int, part: u64, whole: u64) -> Int {
    lo + &(&(hi - lo) + 1).scaled(part, whole)
}
