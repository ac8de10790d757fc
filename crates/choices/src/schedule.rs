//! Which scale and shape an index stands for, and which cases slow programs get.

/// Every generator has this many shapes of input and takes them in turn. It is prime, so the
/// strides below and a problem's choice of edge never keep meeting the same shape.
pub const SHAPES: u64 = 7;

/// How large a case is, cheapest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scale {
    Tiny,
    Small,
    /// One dimension at or near its limit and the others small.
    Edge,
    Medium,
    /// Every size and value uniform within its limits, as a plain generator draws them.
    Uniform,
    Large,
    Largest,
    /// At most this size, if the problem allows so few.
    Within(usize),
    /// Whatever one of the problem's own generators prints.
    Program,
    /// Every count as large as this size allows, and then given a [`Shape`].
    Shaped(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub scale: Scale,
    /// How many cases of this scale came before.
    pub nth: u64,
}

use Scale::*;

use crate::{Draw, Killer, Shape};

/// Repeats without end. Its length is prime, so that shards get like shares of each scale.
const CYCLE: [Scale; 19] = [
    Tiny, Tiny, Small, Edge, Tiny, Small, Edge, Medium, Tiny, Edge, Small, Largest, Tiny, Edge,
    Medium, Small, Large, Tiny, Uniform,
];

impl Request {
    pub fn for_index(index: u64) -> Request {
        if let Some(nth) = index.checked_sub(FIRST_SHAPED_INDEX) {
            let size = match (nth / KINDS, Request::killer_of(nth)) {
                (round, Some(Killer::Precision)) => 4 << (round % 4),
                (round, _) => SHAPED_SIZES[round as usize % SHAPED_SIZES.len()],
            };
            return Request {
                scale: Shaped(size),
                nth,
            };
        }
        if let Some(nth) = index.checked_sub(FIRST_PROGRAM_INDEX) {
            return Request {
                scale: Program,
                nth,
            };
        }
        let (round, place) = (index / CYCLE.len() as u64, index as usize % CYCLE.len());
        let scale = CYCLE[place];
        let among =
            |scales: &[Scale]| scales.iter().filter(|&&other| other == scale).count() as u64;
        let nth = round * among(&CYCLE) + among(&CYCLE[..place]);
        Request { scale, nth }
    }

    /// The index of a shaped case. A kind is one of the hard shapes or, after those, a killer.
    pub fn shaped(round: u64, kind: usize) -> u64 {
        FIRST_SHAPED_INDEX + round * KINDS + kind as u64
    }

    fn killer_of(nth: u64) -> Option<Killer> {
        let kind = ((nth % KINDS) as usize).checked_sub(Shape::HARD.len())?;
        Some(Killer::ALL[kind])
    }

    pub fn killer(self) -> Option<Killer> {
        Request::killer_of(self.nth).filter(|_| matches!(self.scale, Shaped(_)))
    }

    /// For one site of a shaped case. After the first two rounds, each site draws its own.
    pub fn shape_of_a_site(self, draw: &mut Draw) -> Shape {
        match Request::killer_of(self.nth) {
            Some(killer) => Shape::killing(killer),
            None if self.is_in_opening() => Shape::HARD[(self.nth % KINDS) as usize],
            None => Shape::drawn(draw),
        }
    }

    /// Its number among the cases at the largest size that every search owes.
    pub fn owed_shape(self) -> Option<usize> {
        let hard = (self.nth % KINDS) as usize;
        match self.scale {
            Largest => Some(self.shape()),
            Shaped(FULL_SIZE) if self.is_in_opening() => Some(SHAPES as usize + hard),
            _ => None,
        }
    }

    pub fn shape(self) -> usize {
        // The two largest scales start on different shapes, so that early cases repeat less.
        ((self.nth + u64::from(self.scale == Large)) % SHAPES) as usize
    }

    /// Whether a slow program gets this case: all of the opening, and then a share of each scale
    /// that makes the scales cost about the same.
    pub fn is_in_slow_share(self) -> bool {
        let stride = match self.scale {
            Within(_) | Program | Shaped(_) => 1,
            Tiny | Small => 3,
            Edge | Medium => 13,
            Uniform => 151,
            Large => 101,
            Largest => 199,
        };
        self.is_in_opening() || self.nth.is_multiple_of(stride)
    }

    /// The first cases of each scale: every shape at least once, and more often where it is cheap.
    pub fn is_in_opening(self) -> bool {
        let rounds = match self.scale {
            Shaped(_) => return self.nth < 2 * KINDS,
            Program => 0,
            Tiny | Small | Within(_) => 30,
            Edge => 24,
            Medium => 4,
            Uniform | Large | Largest => 1,
        };
        self.nth < rounds * SHAPES
    }
}

/// The cases from here on come from the generators of a folder, in turn.
pub const FIRST_PROGRAM_INDEX: u64 = 1_000_000_000_000;

/// The cases from here on are shaped, in rounds that have one of each kind.
const FIRST_SHAPED_INDEX: u64 = 2 * FIRST_PROGRAM_INDEX;
const KINDS: u64 = (Shape::HARD.len() + Killer::ALL.len()) as u64;
/// Room for 200,000 rows of three values. A record of more would take too much memory.
pub const FULL_SIZE: usize = 640_000;
/// Those of the rounds, in turn.
pub const SHAPED_SIZES: [usize; 4] = [2500, FULL_SIZE, 40, 300];

/// No blind case from this index on is in the opening.
pub const OPENING_END: u64 = 53 * CYCLE.len() as u64;

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn slow_programs_meet_every_shape_at_every_scale_early_and_late() {
        for indices in [0..OPENING_END, 50_000..80_000] {
            let requests = indices.map(Request::for_index);
            let shared = requests.filter(|request| request.is_in_slow_share());
            let met: BTreeSet<_> = shared
                .map(|request| (request.scale, request.shape()))
                .collect();
            assert_eq!(met.len() as u64, 7 * SHAPES);
        }
    }

    #[test]
    fn the_opening_ends_where_it_is_said_to() {
        assert!(!(OPENING_END..9999).any(|index| Request::for_index(index).is_in_opening()));
    }
}
