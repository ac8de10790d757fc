//! A finite set of inputs, numbered so that jobs and shards can divide it.

/// What the user asks for. Each problem has its own defaults, and stops at its own limits.
#[derive(Clone, Copy, Default)]
pub struct Bound {
    pub side: Option<usize>,
    pub values: Option<usize>,
    pub turns: Option<usize>,
}

pub struct Space<'a> {
    /// The bound in words.
    pub bound: String,
    pub parts: Vec<Part<'a>>,
}

/// The inputs of one size.
pub struct Part<'a> {
    /// `None` if there are too many to count.
    count: Option<u64>,
    case: Box<dyn Fn(Digits) -> String + Sync + 'a>,
}

impl<'a> Part<'a> {
    /// `choices` lists how many options there are, and how many times one is chosen.
    pub fn new(choices: &[(usize, usize)], case: impl Fn(Digits) -> String + Sync + 'a) -> Self {
        let count = choices.iter().try_fold(1u64, |count, &(options, times)| {
            count.checked_mul((options as u64).checked_pow(times as u32)?)
        });
        Part {
            count,
            case: Box::new(case),
        }
    }
}

/// An input's number, read as digits in mixed bases.
pub struct Digits(u64);

impl Digits {
    pub fn next(&mut self, base: usize) -> usize {
        let digit = self.0 % base as u64;
        self.0 /= base as u64;
        digit as usize
    }
}

impl Space<'_> {
    pub fn count(&self) -> Option<u64> {
        self.parts
            .iter()
            .try_fold(0u64, |sum, part| sum.checked_add(part.count?))
    }

    pub fn case(&self, mut index: u64) -> Option<String> {
        for part in &self.parts {
            match index.checked_sub(part.count?) {
                Some(beyond) => index = beyond,
                None => return Some((part.case)(Digits(index))),
            }
        }
        None
    }
}
