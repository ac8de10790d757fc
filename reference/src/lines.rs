//! Input as lines of integers.

use std::ops::RangeInclusive;

pub(crate) struct Lines<'a>(std::str::Split<'a, [char; 2]>);

impl<'a> Lines<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Lines(text.split(['\n', '\r']))
    }

    fn next_filled(&mut self) -> Option<&'a str> {
        self.0.find(|line| !line.trim().is_empty())
    }

    /// The next line that is not blank, which must hold exactly `count` integers.
    pub(crate) fn integers(&mut self, count: usize) -> Result<Vec<i64>, String> {
        let line = self.next_filled().ok_or("the input ends too soon")?;
        let integers: Result<Vec<i64>, _> = line.split_whitespace().map(str::parse).collect();
        match integers {
            Ok(integers) if integers.len() == count => Ok(integers),
            _ => Err(format!("a line does not hold {count} integers")),
        }
    }

    pub(crate) fn finish(mut self) -> Result<(), String> {
        match self.next_filled() {
            None => Ok(()),
            Some(_) => Err("the input goes on too long".into()),
        }
    }
}

pub(crate) fn within(value: i64, limits: RangeInclusive<usize>) -> Result<usize, String> {
    match usize::try_from(value) {
        Ok(value) if limits.contains(&value) => Ok(value),
        _ => Err(format!("{value} is outside {limits:?}")),
    }
}
