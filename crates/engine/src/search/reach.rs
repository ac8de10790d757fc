//! What a search has learnt of how much a slow program can take.
//!
//! It never changes a case. It only says which cases to leave out.

use std::time::Duration;

use banrye_choices::{size_of, words_of};

use crate::exec::SizedInput;
use crate::host::terminal::counted;

/// No brute force is slow on so small a case for its size alone.
const FEW: usize = 12;
/// An answer that takes longer than this beyond the quickest one is slow.
const SLOW: Duration = Duration::from_millis(120);
/// What the slow answers of one size may take in all, besides a twentieth of the search's time.
const SLOW_ALLOWANCE: Duration = Duration::from_millis(1200);

#[derive(Clone, Default)]
pub struct Reach {
    most_size: Option<usize>,
    most_digits: Option<usize>,
    quickest: Option<Duration>,
    /// By the bit length of the size.
    time_on_slow_answers: [Duration; 32],
    /// The smallest size that was left out for want of time, though it could have been answered.
    rationed_from: Option<usize>,
}

impl Reach {
    /// Whether a case that is planned at this size is even worth generating.
    pub fn may_admit(&self, planned_size: usize) -> bool {
        self.most_size
            .is_none_or(|most| planned_size <= 3 * most.max(200))
    }

    /// Whether any case has been left out.
    pub fn is_limited(&self) -> bool {
        self.most_size
            .or(self.most_digits)
            .or(self.rationed_from)
            .is_some()
    }

    /// A case that `is_owed` runs even if the time for its size is spent.
    pub fn admits(&mut self, (input, size): SizedInput, searched: Duration, is_owed: bool) -> bool {
        if self.most_size.is_some_and(|most| size > most)
            || self.most_digits.is_some_and(|most| digits(input) > most)
        {
            return false;
        }
        let has_time = is_owed
            || size <= FEW
            || self.time_on_slow_answers[class(size)] < SLOW_ALLOWANCE + searched / 20;
        if !has_time {
            self.rationed_from = Some(self.rationed_from.map_or(size, |from| from.min(size)));
        }
        has_time
    }

    pub fn answered(&mut self, size: usize, time: Duration) {
        let quickest = *self
            .quickest
            .insert(self.quickest.map_or(time, |known| known.min(time)));
        if time > quickest + SLOW {
            self.time_on_slow_answers[class(size)] += time;
        }
    }

    /// The trusted program ran out of time or memory.
    pub fn unanswered(&mut self, input: &str) {
        let (size, digits) = (size_of(input), digits(input));
        let (limit, most) = match size > FEW || digits < 2 {
            true => (&mut self.most_size, (size * 2 / 3).max(3)),
            false => (&mut self.most_digits, digits / 2),
        };
        *limit = Some(limit.map_or(most, |known| known.min(most)));
    }

    /// `slow` names the program.
    pub fn notes(&self, slow: &str) -> impl Iterator<Item = String> {
        let size = |size| counted(size, "value");
        [
            self.most_size.map(|most| {
                format!(
                    "sizes backed off to about {}: {slow} is slow on more",
                    size(most)
                )
            }),
            self.rationed_from
                .filter(|_| self.most_size.is_none())
                .map(|from| {
                    format!(
                        "sizes backed off: {slow} is slow from about {}, so few such cases ran",
                        size(from)
                    )
                }),
            self.most_digits.map(|most| {
                format!(
                    "numbers backed off to {}: {slow} is slow on large ones",
                    counted(most, "digit")
                )
            }),
        ]
        .into_iter()
        .flatten()
    }
}

fn class(size: usize) -> usize {
    (size.max(1).ilog2() as usize).min(31)
}

/// The length of the longest integer.
fn digits(case: &str) -> usize {
    let integers = words_of(case).filter_map(|word| word.parse::<i128>().ok());
    integers
        .map(|number| number.unsigned_abs().max(1).ilog10() as usize + 1)
        .max()
        .unwrap_or(0)
}
