//! Swarm styles: the habits that one site keeps throughout one case.

use crate::draw::scatter;
use crate::{Draw, Int};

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

/// A minor choice that lasts. Each is independent of the others.
#[derive(Clone, Copy)]
pub enum Habit {
    Sizing,
    Texture,
    Favourites,
    RunLength,
    Constant,
    Echo,
    Branching,
    /// An early iteration takes the budget of the later ones.
    Greed,
    /// An early term takes most of a bounded total.
    Hoarding,
    Decimals,
    /// How many of a real's last decimals are zero.
    Roundness,
    /// A size goes to its limit along with the one at the edge.
    JoinsEdge,
    /// A number that limits others stays as small as a size.
    SmallScale,
    /// A string follows a pattern that it is tested with later.
    FollowsPattern,
    /// A string is made of an earlier one.
    Borrows,
    OnlyLetters,
    KeepsRepeats,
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

    /// Always the low end of a range.
    pub const LOWEST: Style = Style {
        window: Window::Low,
        width: 0,
        ..Style::UNIFORM
    };

    pub fn drawn(draw: &mut Draw) -> Style {
        use {Order::*, Window::*};
        Style {
            window: draw.pick(&[
                NearZero, NearZero, Whole, Whole, Whole, Whole, Low, High, Somewhere, Magnitudes,
            ]),
            order: match draw.int(0, 12) {
                0..=5 => Random,
                6 => Extremes,
                7 => Ascending,
                8 => Descending,
                9 => Constant,
                10 => MostlyConstant,
                11 => FewValues,
                _ => Runs,
            },
            width: draw.pick(&[1, 1, 2, 2, 3, 5, 9, 20, 100, 1000]),
            seed: draw.up_to(u32::MAX.into()),
        }
    }

    /// One site's style, given the case's: a new one, or the same with other favourites, so that
    /// two sites do not mirror each other.
    pub fn for_site(self, draw: &mut Draw) -> Style {
        if draw.one_in(2) {
            return Style::drawn(draw);
        }
        let seed = self.seed & 0xffff | draw.up_to(0xffff) << 16;
        Style { seed, ..self }
    }

    /// Which of `count` forms a habit takes. The simplest style has the first of each.
    pub fn habit(&self, habit: Habit, count: usize) -> usize {
        let mixed = scatter(self.seed * (2 * habit as u64 + 3));
        (((mixed >> 32) * count as u64) >> 32) as usize
    }

    /// Whether it has a habit that `percent` styles in a hundred have.
    pub fn has(&self, habit: Habit, percent: usize) -> bool {
        self.habit(habit, 100) + percent >= 100
    }

    /// Now and then a site repeats the value before it, or goes one above or below.
    pub fn echo(&self, draw: &mut Draw, previous: &Int) -> Option<Int> {
        let echoes = self.has(Habit::Echo, 12) && draw.chance(70);
        echoes.then(|| previous + draw.pick(&[0, 0, 0, 1, -1]))
    }

    /// One of `count` places, of which there must be some.
    pub fn index(&self, draw: &mut Draw, count: usize, at: Option<Progress>) -> usize {
        let index = self.value(draw, &Int::ZERO, &(count - 1).into(), at);
        index.to_length()
    }

    /// A value in `lo..=hi`.
    #[inline]
    pub fn value(&self, draw: &mut Draw, lo: &Int, hi: &Int, at: Option<Progress>) -> Int {
        let (lo, hi) = self.window(lo, hi);
        let favourite =
            |nth: usize| point(&lo, &hi, scatter(self.seed + nth as u64) >> 32, 1 << 32);
        match (self.order, at) {
            (Order::Extremes, _) => match draw.up_to(7) {
                0..=2 => lo,
                3..=5 => hi,
                6 => (&lo + 1).min(hi),
                _ => (&hi - 1).max(lo),
            },
            (Order::Constant, Some(_)) => self.constant(&lo, &hi),
            (Order::MostlyConstant, Some(_)) if !draw.one_in(6) => self.constant(&lo, &hi),
            (Order::FewValues, Some(_)) => {
                favourite(draw.int(0, 1 + self.habit(Habit::Favourites, 3)))
            }
            (Order::Runs, Some(at)) => {
                let length = 2 + at.count / (3 + self.habit(Habit::RunLength, 6));
                favourite(at.index / length)
            }
            (Order::Ascending | Order::Descending, Some(at)) if at.index < at.count => {
                let rank = match self.order {
                    Order::Ascending => at.index,
                    _ => at.count - 1 - at.index,
                };
                let part = (rank as u64) << 16 | draw.up_to(0xffff);
                point(&lo, &hi, part, (at.count as u64) << 16)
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
        match self.habit(Habit::Constant, 4) {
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
                let last = (hi - self.width).max(lo.clone());
                let from = point(lo, &last, self.seed & 0xffff, 1 << 16);
                (from.clone(), &from + self.width)
            }
        };
        (from.within(lo, hi), to.within(lo, hi))
    }
}

/// The value that lies `part / whole` of the way through `lo..=hi`, for `part < whole`.
fn point(lo: &Int, hi: &Int, part: u64, whole: u64) -> Int {
    lo + &(&(hi - lo) + 1).scaled(part, whole)
}
