//! The one policy for counts and lengths, whoever generates the case.

use std::ops::RangeInclusive;

use crate::budget::size_and_fill;
use crate::schedule::{Request, Scale};
use crate::style::{Habit, Style};
use crate::{Draw, Fill, Int};

/// What a size is to a case that has an edge.
#[derive(Clone, Copy, Default)]
pub enum Standing {
    /// It goes to its limit.
    Edge,
    /// It limits the one that does.
    Support,
    #[default]
    Other,
}

/// How a size is chosen. Its three steps are [`wish`](Self::wish), [`afford`](Self::afford) and
/// [`choose`](Self::choose).
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sizing {
    Small,
    /// Small, but not zero, which would hide a count inside it that should reach its limit.
    Aside,
    Logarithmic,
    /// Anything up to the size at which all later sizes could match it.
    Balanced,
    BalancedLimit,
    Uniform,
    Limit,
}

impl Sizing {
    pub fn of(fill: Fill, standing: Standing, style: Style) -> Sizing {
        use Sizing::*;
        match (fill, standing) {
            (Fill::Full, _) | (Fill::Edge, Standing::Support) => BalancedLimit,
            (Fill::Edge, Standing::Edge) => Limit,
            (Fill::Edge, Standing::Other) => Aside,
            (Fill::Any, _) => match style.habit(Habit::Sizing, 10) {
                0..=1 => Small,
                2 => Logarithmic,
                3..=5 => Balanced,
                6..=7 => BalancedLimit,
                8 => Uniform,
                _ => Limit,
            },
        }
    }

    /// The most that it wants of `lo..=hi`, whatever that costs.
    pub fn wish(self, draw: &mut Draw, lo: &Int, hi: &Int) -> Int {
        let from = match self {
            Sizing::Small => lo,
            Sizing::Aside => lo.max(&Int::ONE),
            _ => return hi.clone(),
        };
        (from + draw.pick(&[0, 0, 1, 1, 2, 3])).within(lo, hi)
    }

    /// The largest size up to `wish` that fits, or else `lo`. `fits` is given a size, and the
    /// level that all later sizes are to be as near to as their limits allow.
    pub fn afford(self, lo: &Int, wish: Int, mut fits: impl FnMut(&Int, &Int) -> bool) -> Int {
        let is_balanced = matches!(self, Sizing::Balanced | Sizing::BalancedLimit);
        let mut fits = |size: &Int| fits(size, if is_balanced { size } else { &Int::ZERO });
        if wish <= *lo || fits(&wish) {
            return wish;
        }
        // Galloping keeps the search short when the budget is far below the limit.
        let (mut fitting, mut too_large, mut stride) = (lo.clone(), wish, 4);
        while &too_large - &fitting > Int::ONE && stride < 1 << 60 {
            let trial = &fitting + &(&too_large - &fitting).halved(1).min(Int::Small(stride));
            if fits(&trial) {
                (fitting, stride) = (trial, stride * 2);
            } else {
                too_large = trial;
            }
        }
        fitting
    }

    /// A size from `lo` to the most that is wished for and affordable.
    pub fn choose(self, draw: &mut Draw, lo: &Int, most: Int) -> Int {
        match self {
            Sizing::Logarithmic => draw.logarithmic(lo, &most),
            Sizing::Balanced | Sizing::Uniform => draw.uniform(lo, &most),
            _ => most,
        }
    }
}

/// The dimensions of a hand-written generator's case: within their ranges, and within the request's
/// budget unless even the least pass it. `cost` must not fall when a dimension grows.
pub fn dimensions<const N: usize>(
    draw: &mut Draw,
    request: Request,
    ranges: [RangeInclusive<usize>; N],
    cost: impl Fn([usize; N]) -> usize,
) -> [usize; N] {
    if request.scale == Scale::Uniform {
        return ranges.map(|range| draw.int(*range.start(), *range.end()));
    }
    let (budget, fill) = size_and_fill(draw, request);
    within(draw, budget, fill, ranges, cost)
}

fn within<const N: usize>(
    draw: &mut Draw,
    budget: usize,
    fill: Fill,
    ranges: [RangeInclusive<usize>; N],
    cost: impl Fn([usize; N]) -> usize,
) -> [usize; N] {
    let mut standings = [Standing::Other; N];
    standings[draw.int(0, N - 1)] = Standing::Edge;
    let mut chosen = [0; N];
    for at in 0..N {
        let sizing = Sizing::of(fill, standings[at], Style::drawn(draw));
        let [lo, hi] = [*ranges[at].start(), *ranges[at].end()].map(Int::from);
        let most = sizing.afford(&lo, sizing.wish(draw, &lo, &hi), |size, level| {
            chosen[at] = size.to_length();
            for (later, range) in ranges.iter().enumerate().skip(at + 1) {
                chosen[later] = level.to_length().clamp(*range.start(), *range.end());
            }
            cost(chosen) <= budget
        });
        chosen[at] = sizing.choose(draw, &lo, most).to_length();
    }
    chosen
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn drawn(budget: usize, fill: Fill) -> BTreeSet<[usize; 3]> {
        let cost = |[rows, columns, turns]: [usize; 3]| 3 + rows * columns + 3 * turns;
        let all = (0..500).map(|seed| {
            let mut draw = Draw::seeded("dimensions", seed, 0);
            within(&mut draw, budget, fill, [2..=50, 2..=50, 1..=50], cost)
        });
        all.inspect(|&sizes| assert!(cost(sizes) <= budget.max(10)))
            .collect()
    }

    #[test]
    fn dimensions_use_the_budget_as_the_fill_says() {
        assert_eq!(drawn(0, Fill::Any), [[2, 2, 1]].into());
        assert_eq!(drawn(133, Fill::Full), [[10, 10, 10]].into());
        assert_eq!(drawn(9999, Fill::Full), [[50, 50, 50]].into());
        assert!(drawn(60, Fill::Any).len() > 80);
        let edges = drawn(9999, Fill::Edge).into_iter().map(|sizes| {
            assert_eq!(sizes.iter().filter(|&&size| size <= 5).count(), 2);
            sizes.iter().position(|&size| size == 50).unwrap()
        });
        assert_eq!(BTreeSet::from_iter(edges).len(), 3);
    }
}
