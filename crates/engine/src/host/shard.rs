//! One machine's part of a run.

/// Part `number` of `count`, which takes every `count`th index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Shard {
    pub number: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Shard = Shard {
        number: 1,
        count: 1,
    };

    /// This shard's among all the cases.
    pub fn of<T>(self, all: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        all.skip(self.number as usize - 1)
            .step_by(self.count as usize)
    }

    /// How many of the indices below `total` are this shard's.
    pub fn share_of(self, total: u64) -> u64 {
        total.saturating_sub(self.number - 1).div_ceil(self.count)
    }
}

impl std::str::FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('/');
        match parts.map(|(number, count)| (number.parse(), count.parse())) {
            Some((Ok(number @ 1..), Ok(count @ ..=1_000_000))) if number <= count => {
                Ok(Shard { number, count })
            }
            _ => Err("a shard is I/N, with I from 1 to N and N at most 1000000"),
        }
    }
}
