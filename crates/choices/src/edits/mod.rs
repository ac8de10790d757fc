//! The generic edits. They look only at the record, so they serve every producer.

mod cuts;
mod decimals;
mod integers;
mod labels;
mod letters;
mod rows;

use crate::{Edit, Record};

/// The edits that take things away.
pub const OF_SIZE: [fn(&Record) -> Family; 2] = [cuts::family, letters::two_at_once];

/// The edits that make what is left plainer, boldest first.
pub const OF_VALUES: [fn(&Record) -> Family; 10] = [
    labels::compact,
    integers::flatten,
    integers::together,
    integers::equal_values,
    integers::one_by_one,
    letters::everywhere,
    letters::in_chunks,
    decimals::family,
    integers::pairs,
    rows::family,
];

type Make = dyn Fn(&Record, usize) -> Option<Edit>;

/// Numbered edits of one record. Each is built only when it is asked for.
pub struct Family {
    pub count: usize,
    pub make: Box<Make>,
}

impl Family {
    /// A family over items that each offer so many edits.
    fn new<T: 'static>(
        items: impl IntoIterator<Item = (T, usize)>,
        edit: impl Fn(&Record, &T, usize) -> Option<Edit> + 'static,
    ) -> Family {
        let mut count = 0;
        let mut starts = Vec::new();
        for (item, edits) in items.into_iter().filter(|&(_, edits)| edits > 0) {
            starts.push((count, item));
            count += edits;
        }
        let make = move |record: &Record, index: usize| {
            if index >= count {
                return None;
            }
            let (start, item) = &starts[starts.partition_point(|&(start, _)| start <= index) - 1];
            edit(record, item, index - start)
        };
        Family {
            count,
            make: Box::new(make),
        }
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
