//! What shows that two runs compared the same.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128_with_seed;

/// A hash of a set of cases and their answers. It is a sum, so order and grouping do not matter.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digest(u128);

impl Digest {
    pub fn of(input: &str, answer: impl AsRef<[u8]>) -> Digest {
        let answer = xxhash_rust::xxh3::xxh3_64(answer.as_ref());
        Digest(xxh3_128_with_seed(input.as_bytes(), answer))
    }
}

impl std::ops::AddAssign for Digest {
    fn add_assign(&mut self, other: Digest) {
        self.0 = self.0.wrapping_add(other.0);
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> String {
        format!("{:032x}", digest.0)
    }
}

impl TryFrom<String> for Digest {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Digest, Self::Error> {
        u128::from_str_radix(&text, 16).map(Digest)
    }
}
