//! Lets the generator decide `MATCH` and `ISEOF`, which look at text that is not yet written.

use super::Generator;
use crate::error::EvalError;
use crate::syntax::Test;

/// What may come next: a set of bytes, and perhaps the end of the input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Promise {
    bytes: [u128; 2],
    end: bool,
}

impl Promise {
    pub const ANYTHING: Promise = Promise {
        bytes: [u128::MAX; 2],
        end: true,
    };
    const NOTHING: Promise = Promise {
        bytes: [0; 2],
        end: false,
    };

    #[inline]
    pub fn allows(&self, next: Option<u8>) -> bool {
        next.map_or(self.end, |byte| {
            self.bytes[usize::from(byte / 128)] >> (byte % 128) & 1 == 1
        })
    }

    fn set(&mut self, next: Option<u8>, allowed: bool) {
        let Some(byte) = next else {
            return self.end = allowed;
        };
        let word = &mut self.bytes[usize::from(byte / 128)];
        *word = *word & !(1 << (byte % 128)) | u128::from(allowed) << (byte % 128);
    }

    /// What this allows that `other` allows too if `inside`, or that `other` forbids if not.
    fn part(self, other: Promise, inside: bool) -> Promise {
        let flip = if inside { 0 } else { u128::MAX };
        Promise {
            bytes: [0, 1].map(|word| self.bytes[word] & (other.bytes[word] ^ flip)),
            end: self.end && other.end == inside,
        }
    }
}

impl Generator<'_, '_> {
    /// Makes `test` come out as `wanted` if what comes next can bring that about, and promises
    /// accordingly. Returns how it came out.
    pub(super) fn decide(&mut self, test: &Test, wanted: bool) -> Result<bool, EvalError> {
        if !test.peeks() {
            return self.machine.holds(test);
        }
        let mut named = Vec::new();
        test.each_leaf(true, &mut |leaf, _| {
            if let Test::Match(characters) = leaf
                && let Ok(characters) = self.machine.text(characters)
            {
                named.extend(characters.iter());
            }
        });
        named.sort_unstable();
        named.dedup();
        // Every byte that the test does not name has the same effect.
        self.machine.ahead = (0..=u8::MAX).find(|byte| !named.contains(byte));
        let mut passing = match self.machine.holds(test)? {
            true => Promise::ANYTHING,
            false => Promise::NOTHING,
        };
        for next in named.into_iter().map(Some).chain([None]) {
            self.machine.ahead = next;
            passing.set(next, self.machine.holds(test)?);
        }
        let outcome = wanted == (self.promise.part(passing, wanted) != Promise::NOTHING);
        self.promise = self.promise.part(passing, outcome);
        Ok(outcome)
    }
}
