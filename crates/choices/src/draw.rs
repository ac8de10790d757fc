//! The one source of choices for every generator.

use arbitrary::Unstructured;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Int;

/// Gives integers in ranges. Low always means simple.
pub struct Draw<'a> {
    source: Source<'a>,
    /// Zero until [`Draw::shake`]. From then on it shifts each draw.
    salt: u64,
}

enum Source<'a> {
    Seeded(Xoshiro256PlusPlus),
    Bytes(Unstructured<'a>),
}

/// Spreads neighbouring numbers over all 64 bits, and keeps zero.
pub(crate) fn scatter(number: u64) -> u64 {
    let mixed = number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 31)
        .wrapping_mul(0xbf58_476d_1ce4_e5b9)
        .rotate_left(29)
}

impl<'a> Draw<'a> {
    /// A named generator with our own seeding and range reduction, so that a seed means the same
    /// on every machine and with every version of `rand`.
    pub fn seeded(name: &str, seed: u64, index: u64) -> Self {
        let stream = xxh3_64_with_seed(name.as_bytes(), seed);
        let mut state = [[0; 8]; 4];
        for (lane, word) in (0..).zip(&mut state) {
            let key = [index.to_le_bytes(), u64::to_le_bytes(lane)];
            *word = xxh3_64_with_seed(key.as_flattened(), stream).to_le_bytes();
        }
        let mut seed = [0; 32];
        seed.copy_from_slice(state.as_flattened());
        Draw::new(Source::Seeded(Xoshiro256PlusPlus::from_seed(seed)))
    }

    /// A fuzzer's bytes make the choices. Once they run out, every choice is the simplest.
    pub fn from_bytes(bytes: &'a [u8]) -> Self {
        Draw::new(Source::Bytes(Unstructured::new(bytes)))
    }

    fn new(source: Source<'a>) -> Self {
        Draw { source, salt: 0 }
    }

    /// Call this before a retry, or a source that always gives its low bound would fail in the
    /// same way for ever.
    pub fn shake(&mut self) {
        self.salt += 1;
    }

    /// A number in `0..=most`.
    #[inline]
    pub fn up_to(&mut self, most: u64) -> u64 {
        let drawn = match &mut self.source {
            Source::Seeded(random) => {
                ((u128::from(random.next_u64()) * (u128::from(most) + 1)) >> 64) as u64
            }
            Source::Bytes(bytes) => bytes.int_in_range(0..=most).unwrap_or(0),
        };
        if self.salt == 0 || most == 0 {
            return drawn;
        }
        self.salt += 1;
        let shifted = drawn.wrapping_add(scatter(self.salt));
        most.checked_add(1).map_or(shifted, |count| shifted % count)
    }

    /// A number in `low..=high`, or `low` if that range is empty.
    #[inline]
    pub fn int(&mut self, low: usize, high: usize) -> usize {
        low + self.up_to(high.saturating_sub(low) as u64) as usize
    }

    /// The same for signed numbers.
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        low.wrapping_add(self.up_to(high.max(low).abs_diff(low)) as i64)
    }

    /// True `percent` times in a hundred.
    pub fn chance(&mut self, percent: usize) -> bool {
        self.int(0, 99) + percent >= 100
    }

    /// True one time in `odds`.
    pub fn one_in(&mut self, odds: u64) -> bool {
        self.up_to(odds - 1) == odds - 1
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.int(0, options.len() - 1)]
    }

    /// One of the items, if there are any.
    pub fn choose<'i, T>(&mut self, items: &'i [T]) -> Option<&'i T> {
        items.get(self.int(0, items.len().checked_sub(1)?))
    }

    /// Any value, but a third of the time one of the limits.
    pub fn often_at_a_limit(&mut self, low: usize, high: usize) -> usize {
        match self.int(0, 5) {
            0 => low,
            5 => high,
            _ => self.int(low, high),
        }
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for first in 0..items.len() {
            items.swap(first, self.int(first, items.len() - 1));
        }
    }

    /// A number in a range of any width.
    #[inline(always)]
    pub fn uniform(&mut self, low: &Int, high: &Int) -> Int {
        let width = high - low;
        match width.to_u64() {
            Some(width) => low + &self.up_to(width).into(),
            None => low + &self.up_to_big(&width),
        }
    }

    fn up_to_big(&mut self, width: &Int) -> Int {
        let word = Int::from(1u128 << 64);
        let words = (0..=width.bits() / 64 + 1).map(|_| Int::from(self.up_to(u64::MAX)));
        let wide = words.fold(Int::ZERO, |number, next| &(&number * &word) + &next);
        &wide % &(width + 1)
    }

    /// A number whose distance from `low` is as likely to have one length as another.
    pub fn logarithmic(&mut self, low: &Int, high: &Int) -> Int {
        let width = high - low;
        let reach = width.halved(width.bits().saturating_sub(1 + self.up_to(width.bits())));
        self.uniform(low, &(low + &reach))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_gives_the_same_draws_everywhere() {
        let mut draw = Draw::seeded("discs", 7, 3);
        let draws = [(); 4].map(|()| draw.int(1, 1000));
        assert_eq!(draws, [328, 882, 582, 740]);
    }
}
