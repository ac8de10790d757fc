//! Inputs that have been compared and not yet traced.

use std::collections::VecDeque;
use std::sync::Mutex;

use crate::host::jobs::lock;

/// The length up to which an input is worth mutating, and how many such inputs wait at most.
const SMALL: (usize, usize) = (8000, 1200);
/// The same for those that are traced only to see which lines they reach.
const LARGE: (usize, usize) = (2 << 20, 16);

#[derive(Default)]
pub struct Seeds {
    small: Mutex<VecDeque<String>>,
    large: Mutex<Vec<String>>,
}

impl Seeds {
    pub fn add(&self, input: &str) {
        if input.len() <= SMALL.0 {
            let mut small = lock(&self.small);
            let has_room = small.len() < SMALL.1;
            small.extend(has_room.then(|| input.to_owned()));
        } else if input.len() <= LARGE.0 {
            let mut large = lock(&self.large);
            let of_its_size = large
                .iter()
                .filter(|other| other.len().ilog2() == input.len().ilog2())
                .count();
            let has_room = large.len() < LARGE.1 && of_its_size < 2;
            large.extend(has_room.then(|| input.to_owned()));
        }
    }

    /// From both ends, since the search starts with its tiniest cases.
    pub(super) fn take_small(&self) -> Option<String> {
        let mut small = lock(&self.small);
        if small.len().is_multiple_of(3) {
            small.pop_back()
        } else {
            small.pop_front()
        }
    }

    pub(super) fn take_large(&self) -> Option<String> {
        lock(&self.large).pop()
    }
}
