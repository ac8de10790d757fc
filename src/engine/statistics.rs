//! What a search has compared, and what it has not.

use std::collections::BTreeSet;

use banrye_choices::Size;

use crate::model::InputModel;
use crate::model::schedule::{Request, SHAPES, Scale};

#[derive(Default)]
pub struct Statistics {
    pub cases: u64,
    pub largest: Size,
    /// Cases that the trusted program was given and did not answer.
    pub unanswered: u64,
    unmet_limits: BTreeSet<&'static str>,
    /// The shapes that have yet to run at the largest size.
    unmet_shapes: BTreeSet<usize>,
}

impl Statistics {
    pub fn new(limits: impl IntoIterator<Item = &'static str>) -> Statistics {
        let unmet_limits = BTreeSet::from_iter(limits);
        let shapes = if unmet_limits.is_empty() {
            0
        } else {
            SHAPES as usize
        };
        Statistics {
            unmet_limits,
            unmet_shapes: (0..shapes).collect(),
            ..Statistics::default()
        }
    }

    pub fn compared(&mut self, input: &str, request: Option<Request>) {
        self.cases += 1;
        self.largest = std::cmp::max_by_key(Size::of(input), self.largest, |size| size.total());
        if let Some(request) = request.filter(|request| request.scale == Scale::Largest) {
            self.unmet_shapes.remove(&request.shape());
        }
    }

    pub fn meet_limits(&mut self, model: &dyn InputModel, input: &str) {
        if !self.unmet_limits.is_empty() {
            let met = model.limits(input);
            self.unmet_limits
                .retain(|limit| !met.contains(&(limit, true)));
        }
    }

    /// Whether this case would close a gap.
    pub fn wants(&self, model: &dyn InputModel, input: &str, request: Request) -> bool {
        let is_unmet = |&(limit, at): &(&str, bool)| at && self.unmet_limits.contains(limit);
        request.scale == Scale::Largest && self.unmet_shapes.contains(&request.shape())
            || model.limits(input).iter().any(is_unmet)
    }

    /// What the search has not reached.
    pub fn gaps(&self) -> Vec<&'static str> {
        let shapes = (!self.unmet_shapes.is_empty()).then_some("every shape at the largest size");
        self.unmet_limits.iter().copied().chain(shapes).collect()
    }
}
