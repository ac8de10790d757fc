//! The order in which `check` tries generated cases.

use crate::schedule::{OPENING_END, Request, SHAPES, Scale};

/// A stretch of the search. Each is a list of indices of the seed's cases.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Boundary cases and small ones, where a failure is cheap to find and to shrink.
    Small,
    /// The rest of the opening, with every shape at the largest size.
    Growth,
    /// Some of each scale of the opening, for a build that is slow to start.
    Boundary,
    /// All that follows the opening, without end. A slow program gets its share of it.
    Onward { all: bool },
}

impl Stage {
    pub fn indices(self) -> Box<dyn Iterator<Item = u64> + Send> {
        let request = Request::for_index;
        if let Stage::Onward { all } = self {
            let wanted = move |request: Request| {
                !request.is_in_opening() && (all || request.is_in_slow_share())
            };
            return Box::new((0..).filter(move |&index| wanted(request(index))));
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
            _ => 3,
        };
        let mut indices: Vec<u64> = (0..OPENING_END)
            .filter(|&index| request(index).is_in_opening())
            .collect();
        indices.retain(|&index| match self {
            Stage::Small => wave(index) < 2,
            Stage::Growth => wave(index) >= 2,
            _ => request(index).nth < 8 * SHAPES,
        });
        indices.sort_by_key(|&index| wave(index));
        Box::new(indices.into_iter())
    }
}
