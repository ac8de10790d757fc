//! The order in which a search tries generated cases.

use banrye_choices::{Killer, Shape};

use crate::model::schedule::{FIRST_PROGRAM_INDEX, OPENING_END, Request, SHAPES, Scale};
use crate::model::{InputModel, can_be_shaped};

/// Any brute force keeps up with a case of this size, or soon shows that it cannot.
const SMALL: usize = 100;
/// A larger case costs too much to be more than a small share of a search.
pub const COSTLY: usize = 2000;
/// A search can afford only a few cases of more than this.
pub(super) const LARGE: usize = 20 * COSTLY;
/// Up to this size, even Python takes only milliseconds.
const MIDDLING: usize = 25_000;
/// How many cases of each generator come before the budget is looked at.
pub const PROGRAM_OPENING: u64 = 12;
const PROGRAM_STRIDE: u64 = 25;
/// Few of the values that a `double` gets wrong matter to any one program.
const PRECISION_CASES: u64 = 80;

/// How many blind cases of the largest size are owed. Few are, where hard shapes take their place.
pub(super) fn largest_cases(model: &dyn InputModel) -> u64 {
    if can_be_shaped(model) { 2 } else { SHAPES }
}

/// A stretch of the search. Each is a list of indices of the seed's cases.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Boundary cases and small ones, where a failure is cheap to find and to shrink.
    Small,
    /// The opening's cases of a middling size.
    Middle,
    /// The rest of the opening, with every shape at the largest size.
    Growth,
    /// Further cases where a limit is likely, of which only those that close a gap are run.
    Owed,
    /// The first cases of each of the problem's own generators.
    Programs,
    /// Each hard shape, at a middling size or at the largest.
    Shaped { is_full: bool },
    /// Values that a program's source lays it open to.
    Killing(Killer),
    /// Some of each scale of the opening, for a build that is slow to start.
    Boundary,
    /// All that follows the opening, without end. A slow program gets its share of it.
    Onward { all: bool },
    /// Every case in its order, but that the costly ones come after the opening's others, and seldom.
    All,
}

impl Stage {
    pub fn indices(self, model: &dyn InputModel) -> Box<dyn Iterator<Item = u64> + Send + '_> {
        let request = Request::for_index;
        let planned = move |request| model.planned_size(request).unwrap_or(0);
        let programs = PROGRAM_OPENING * model.generators() as u64;
        if self == Stage::Programs {
            return Box::new((0..programs).map(|nth| FIRST_PROGRAM_INDEX + nth));
        }
        let shaped =
            |indices: Vec<u64>| Box::new(indices.into_iter().filter(move |_| can_be_shaped(model)));
        if let Stage::Shaped { is_full } = self {
            let kinds = 0..Shape::HARD.len();
            return shaped(
                kinds
                    .map(|kind| Request::shaped(is_full.into(), kind))
                    .collect(),
            );
        }
        if let Stage::Killing(killer) = self {
            let rounds = match killer {
                Killer::Precision => 0..PRECISION_CASES,
                _ => 1..2,
            };
            let kind = Shape::HARD.len() + killer as usize;
            return shaped(rounds.map(|round| Request::shaped(round, kind)).collect());
        }
        if self == Stage::All {
            let is_cheap = move |&index: &u64| planned(request(index)) <= COSTLY;
            let is_run = move |index: &u64| is_cheap(index) || request(*index).is_in_slow_share();
            let (cheap, mut costly): (Vec<u64>, Vec<u64>) =
                (0..OPENING_END).filter(is_run).partition(is_cheap);
            costly.sort_by_key(|&index| planned(request(index)));
            return Box::new(
                cheap
                    .into_iter()
                    .chain(costly)
                    .chain((OPENING_END..).filter(is_run)),
            );
        }
        if let Stage::Onward { all } = self {
            let wanted = move |request: Request| {
                !request.is_in_opening()
                    && (all && planned(request) <= COSTLY || request.is_in_slow_share())
            };
            // A generator costs a process, so it gets one case in every so many.
            let with_programs = move |(nth, index): (u64, u64)| {
                let program = FIRST_PROGRAM_INDEX + programs + nth / PROGRAM_STRIDE;
                std::iter::once(index)
                    .chain((programs > 0 && nth.is_multiple_of(PROGRAM_STRIDE)).then_some(program))
            };
            return Box::new(
                (0..)
                    .zip((0..).filter(move |&index| wanted(request(index))))
                    .flat_map(with_programs),
            );
        }
        if self == Stage::Owed {
            let mut indices: Vec<u64> = (0..3 * OPENING_END)
                .filter(|&index| match request(index) {
                    request if request.is_in_opening() || planned(request) == 0 => false,
                    Request {
                        scale: Scale::Largest,
                        nth,
                    } => nth < 2 * SHAPES,
                    Request { scale, .. } => scale <= Scale::Edge,
                })
                .collect();
            indices.sort_by_key(|&index| planned(request(index)).max(COSTLY));
            return Box::new(indices.into_iter());
        }
        let wave = |index: u64| match request(index) {
            Request {
                scale: Scale::Tiny | Scale::Small | Scale::Edge,
                nth,
            } if nth < 5 * SHAPES => 0,
            Request {
                scale: Scale::Tiny | Scale::Small | Scale::Medium,
                ..
            } => 1,
            Request {
                scale: Scale::Largest,
                ..
            } => 2,
            // Where sizes are open, these are the steps up to the largest.
            request @ Request {
                scale: Scale::Large,
                ..
            } if planned(request) > 0 => 2,
            _ => 3,
        };
        let is_small = |index| wave(index) < 2 && planned(request(index)) <= SMALL;
        let is_middling = |index| wave(index) < 3 && planned(request(index)) <= MIDDLING;
        let mut indices: Vec<u64> = (0..OPENING_END)
            .filter(|&index| request(index).is_in_opening())
            .collect();
        indices.retain(|&index| match self {
            Stage::Small => is_small(index),
            Stage::Middle => !is_small(index) && is_middling(index),
            Stage::Growth
                if request(index).scale == Scale::Largest
                    && request(index).nth >= largest_cases(model) =>
            {
                false
            }
            Stage::Growth => !is_small(index) && !is_middling(index),
            // An array that is too short shows on any one of the largest cases.
            _ if planned(request(index)) > LARGE => {
                request(index).scale == Scale::Largest
                    && request(index).nth < 2 - u64::from(can_be_shaped(model))
            }
            _ => request(index).nth < 8 * SHAPES,
        });
        indices.sort_by_key(|&index| {
            (
                wave(index) == 3,
                planned(request(index)).max(SMALL),
                wave(index),
            )
        });
        Box::new(indices.into_iter())
    }
}
