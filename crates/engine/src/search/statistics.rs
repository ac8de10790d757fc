//! What a search has compared, and what it has not.

use std::collections::BTreeSet;
use std::time::Duration;

use banrye_choices::{Shape, Size};

use super::stage::largest_cases;
use super::{Digest, Source};
use crate::judge::{Form, is_blank};
use crate::model::schedule::{Request, SHAPES};
use crate::model::{InputModel, can_be_shaped};

#[derive(Default)]
pub struct Statistics {
    /// The inputs that were compared.
    pub cases: u64,
    /// Those of them that came from files.
    pub given: u64,
    /// Those of them that the guide proposed.
    pub guided: u64,
    /// Of the inputs and their answers.
    pub digest: Digest,
    pub smallest: usize,
    pub largest: Size,
    /// Whether any expected answer was more than white space.
    pub has_answer: bool,
    /// Whether any was more than a function's failure.
    pub has_a_result: bool,
    pub form: Form,
    /// The first case that crashed the trusted program, and was larger than any that it had answered.
    pub first_crash: Option<Size>,
    /// Cases that the trusted program was given and did not answer.
    pub unanswered: u64,
    pub largest_unanswered: usize,
    /// Cases of a draft on which the trusted program crashed or hung, and those on which it hung.
    pub illegal: u64,
    pub(super) hangs: u64,
    /// What an interactor said, the first time that it failed with the trusted program.
    pub interactor_failure: Option<String>,
    /// How often a long try at a large case gave only a small one.
    pub(super) futile: u64,
    /// Spent on making cases that had to be owed and were not: lesser ones, and large ones.
    pub(super) time_in_vain: [Duration; 2],
    /// Whether the model has stopped giving new inputs.
    pub is_used_up: bool,
    /// Why the model had no case for a request, the first time.
    pub no_case: Option<String>,
    /// The judge's first remark on an output that it accepted.
    pub remark: Option<String>,
    pub limits: usize,
    unmet_limits: Vec<String>,
    /// The shapes that have yet to run at the largest size.
    unmet_shapes: BTreeSet<usize>,
}

impl Statistics {
    pub fn new(model: &dyn InputModel) -> Statistics {
        let unmet_limits: Vec<String> = model.limit_names().into_iter().map(String::from).collect();
        let has_sizes =
            !unmet_limits.is_empty() || model.planned_size(Request::for_index(0)).is_some();
        let hard = if can_be_shaped(model) {
            Shape::HARD.len()
        } else {
            0
        };
        let shapes = (0..largest_cases(model) as usize).chain((SHAPES as usize..).take(hard));
        Statistics {
            limits: unmet_limits.len(),
            unmet_limits,
            unmet_shapes: shapes.filter(|_| has_sizes).collect(),
            smallest: usize::MAX,
            ..Statistics::default()
        }
    }

    pub(super) fn compared(&mut self, answer: &[u8], size: Size, source: Source) {
        self.guided += u64::from(matches!(source, Source::Guided(..)));
        self.cases += 1;
        self.given += u64::from(matches!(source, Source::Given(_)));
        self.has_a_result |= !answer.starts_with(b"fails ");
        self.has_answer = self.has_answer || !is_blank(answer);
        self.smallest = self.smallest.min(size.total());
        self.largest = std::cmp::max_by_key(size, self.largest, |size| size.total());
        if let Source::Generated(index) = source
            && !self.unmet_shapes.is_empty()
        {
            self.meet_shape(Request::for_index(index));
        }
    }

    pub(super) fn meet_shape(&mut self, request: Request) {
        if let Some(shape) = request.owed_shape() {
            self.unmet_shapes.remove(&shape);
        }
    }

    pub(super) fn meet_limits(&mut self, met: &[(&str, bool)]) {
        self.unmet_limits
            .retain(|limit| !met.contains(&(limit, true)));
    }

    pub fn unmet_limits(&self) -> usize {
        self.unmet_limits.len()
    }

    pub(super) fn wants_shape(&self, request: Request) -> bool {
        request
            .owed_shape()
            .is_some_and(|shape| self.unmet_shapes.contains(&shape))
    }

    pub(super) fn wants_any(&self, met: &[(&str, bool)]) -> bool {
        self.unmet_limits
            .iter()
            .any(|limit| met.contains(&(limit, true)))
    }

    /// What the search has not reached.
    pub fn gaps(&self) -> Vec<String> {
        let shapes = (!self.unmet_shapes.is_empty() && !self.is_used_up)
            .then(|| "every shape at the largest size".into());
        self.unmet_limits.iter().cloned().chain(shapes).collect()
    }
}
