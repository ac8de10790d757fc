//! Passes: the families of simpler cases that the shrinker tries.

use std::ops::Range;
use std::rc::Rc;

use crate::edits::{self, Family};
use crate::{Case, Producer};

/// A family of edits to one case. `make(i)` is built only when it is tried, and is always legal.
pub struct Pass<'a> {
    pub count: usize,
    pub make: Box<dyn Fn(usize) -> Option<String> + 'a>,
}

impl<'a> Pass<'a> {
    pub fn over<T: 'a>(
        edits: impl IntoIterator<Item = T>,
        make: impl Fn(&T) -> Option<String> + 'a,
    ) -> Self {
        let edits: Vec<T> = edits.into_iter().collect();
        Pass {
            count: edits.len(),
            make: Box::new(move |index| make(&edits[index])),
        }
    }
}

/// Every pass over a text, boldest first: the generic cuts, the producer's own passes, and then
/// the generic changes of values. A text with no record has no generic edits.
pub fn passes<'a>(producer: &'a dyn Producer, text: &str) -> Vec<Pass<'a>> {
    let mut record = producer.record(text).unwrap_or_default();
    record.simplest_number = producer.simplest_number();
    let case = Rc::new(Case {
        text: text.to_owned(),
        record,
    });
    let played = |family: fn(&crate::Record) -> Family| {
        let (Family { count, make }, case) = (family(&case.record), case.clone());
        let make = move |index| producer.replay(&case, make(&case.record, index)?);
        Pass {
            count,
            make: Box::new(make),
        }
    };
    (edits::OF_SIZE.into_iter().map(played))
        .chain(producer.own_passes(text))
        .chain(edits::OF_VALUES.into_iter().map(played))
        .collect()
}

/// The whole of `0..length`, then its halves, its quarters, and so on down to single places.
pub fn chunks(length: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    let sizes = std::iter::successors(Some(length.max(1)), |&size| {
        (size > 1).then(|| size.div_ceil(2))
    });
    sizes.flat_map(move |size| {
        (0..length)
            .step_by(size)
            .map(move |start| start..length.min(start + size))
    })
}

/// Values from `low` up to just below `value`, as a bisection would try them.
pub fn lower_values(value: usize, low: usize) -> impl Iterator<Item = usize> {
    let gaps = std::iter::successors(Some(value - low), |gap| Some(gap / 2));
    gaps.take_while(|&gap| gap > 0).map(move |gap| value - gap)
}
