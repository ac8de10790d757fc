//! The inputs that have been tried, in constant memory.

use xxhash_rust::xxh3::xxh3_128;

const BITS: usize = 1 << 27;

/// A Bloom filter. After ten million inputs it takes 2% of the new ones for repeats, which only
/// skips them. It never takes a repeat for new.
pub struct Seen(Vec<u64>);

impl Default for Seen {
    fn default() -> Seen {
        Seen(vec![0; BITS / 64])
    }
}

fn bits(input: &str) -> [usize; 2] {
    let hash = xxh3_128(input.as_bytes());
    [hash, hash >> 64].map(|half| half as usize % BITS)
}

impl Seen {
    pub fn contains(&self, input: &str) -> bool {
        bits(input)
            .iter()
            .all(|bit| self.0[bit / 64] >> (bit % 64) & 1 == 1)
    }

    /// Whether it is new.
    pub fn insert(&mut self, input: &str) -> bool {
        let mut is_new = false;
        for bit in bits(input) {
            is_new |= self.0[bit / 64] >> (bit % 64) & 1 == 0;
            self.0[bit / 64] |= 1 << (bit % 64);
        }
        is_new
    }
}
