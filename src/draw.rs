//! The one source of choices for every generator.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub trait Draw {
    /// An integer in `low..=high`. Low means simple.
    fn int(&mut self, low: usize, high: usize) -> usize;
}

impl dyn Draw + '_ {
    /// True `percent` times in a hundred.
    pub fn chance(&mut self, percent: usize) -> bool {
        self.int(0, 99) + percent >= 100
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.int(0, options.len() - 1)]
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
}

/// A named generator with our own seeding and range reduction, so that a seed means the same on
/// every machine and with every version of `rand`.
pub struct Seeded(Xoshiro256PlusPlus);

impl Seeded {
    pub fn new(name: &str, seed: u64, index: u64) -> Self {
        let stream = xxh3_64_with_seed(name.as_bytes(), seed);
        let mut state = [[0; 8]; 4];
        for (lane, word) in (0..).zip(&mut state) {
            let key = [index.to_le_bytes(), u64::to_le_bytes(lane)];
            *word = xxh3_64_with_seed(key.as_flattened(), stream).to_le_bytes();
        }
        let mut seed = [0; 32];
        seed.copy_from_slice(state.as_flattened());
        Seeded(Xoshiro256PlusPlus::from_seed(seed))
    }
}

impl Draw for Seeded {
    fn int(&mut self, low: usize, high: usize) -> usize {
        let span = (high - low) as u128 + 1;
        low + ((u128::from(self.0.next_u64()) * span) >> 64) as usize
    }
}

impl Draw for arbitrary::Unstructured<'_> {
    fn int(&mut self, low: usize, high: usize) -> usize {
        self.int_in_range(low..=high).unwrap_or(low)
    }
}

/// A seed that JSON readers with floating-point numbers keep exact, and people can retype.
pub fn random_seed() -> u64 {
    use rand::TryRng;
    let from_the_system = rand::rngs::SysRng.try_next_u32();
    from_the_system
        .unwrap_or_else(|_| std::process::id())
        .into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_gives_the_same_draws_everywhere() {
        let mut draw = Seeded::new("discs", 7, 3);
        let draws = [(); 4].map(|()| draw.int(1, 1000));
        assert_eq!(draws, [328, 882, 582, 740]);
    }
}
