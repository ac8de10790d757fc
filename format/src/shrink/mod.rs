//! Simplifies a valid input. It is read once into a trace; each candidate is an edit of that
//! trace, played back through the format so that all that depends on the edit is mended.

mod cuts;
mod edit;
mod floats;
mod integers;
mod labels;
mod letters;
mod replay;
mod rows;
mod trace;

use std::rc::Rc;

use crate::plan::Plan;
use crate::syntax::Program;
use edit::Edit;
use trace::Trace;

/// A family of candidate simplifications of one input.
pub struct Pass<'a> {
    /// The number of candidates.
    pub count: usize,
    /// Builds candidate `i < count`, which is always valid for the format. Gives `None` if that
    /// edit does not apply. A candidate is usually smaller than the input, but not always.
    pub make: Box<dyn Fn(usize) -> Option<String> + 'a>,
}

pub fn simpler<'a>(program: &'a Program, plan: &'a Plan, input: &str) -> Vec<Pass<'a>> {
    let trace = Rc::new(Trace::new(program, plan, input));
    let passes = [
        cuts::pass,
        letters::two_at_once,
        labels::compact,
        integers::flatten,
        integers::together,
        integers::equal_values,
        integers::one_by_one,
        letters::everywhere,
        letters::in_chunks,
        floats::pass,
        integers::pairs,
        rows::pass,
    ];
    passes.iter().map(|pass| pass(&trace)).collect()
}

/// A pass over items that each offer so many edits.
fn pass<'a, T: 'a>(
    trace: &Rc<Trace<'a>>,
    items: impl IntoIterator<Item = (T, usize)>,
    edit: impl Fn(&Trace<'a>, &T, usize) -> Option<Edit> + 'a,
) -> Pass<'a> {
    let mut count = 0;
    let mut starts = Vec::new();
    for (item, edits) in items.into_iter().filter(|&(_, edits)| edits > 0) {
        starts.push((count, item));
        count += edits;
    }
    let trace = Rc::clone(trace);
    let make = move |index: usize| {
        if index >= count {
            return None;
        }
        let (start, item) = &starts[starts.partition_point(|&(start, _)| start <= index) - 1];
        replay::replay(&trace, edit(&trace, item, index - start)?)
    };
    Pass {
        count,
        make: Box::new(make),
    }
}

/// Stretches of one size along a sequence.
#[derive(Clone, Copy)]
struct Chunks {
    length: usize,
    size: usize,
    stride: usize,
}

impl Chunks {
    /// From `largest` down to single elements.
    fn halving(length: usize, largest: usize) -> impl Iterator<Item = Chunks> {
        let next = |&size: &usize| (size > 1).then(|| size.next_power_of_two() / 2);
        let sizes = std::iter::successors((largest > 0).then_some(largest), next);
        sizes.map(move |size| Chunks {
            length,
            size,
            stride: size,
        })
    }

    fn count(self) -> usize {
        (self.length - self.size).div_ceil(self.stride) + 1
    }

    fn get(self, index: usize) -> std::ops::Range<usize> {
        let start = (index * self.stride).min(self.length - self.size);
        start..start + self.size
    }
}
