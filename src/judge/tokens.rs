//! Compares outputs token by token.

use super::Judge;
use crate::error::Result;

pub struct Tokens {
    /// Numbers may differ by this much, absolutely or relatively.
    pub tolerance: Option<Tolerance>,
    pub ignore_case: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl Tokens {
    pub const EXACT: Tokens = Tokens {
        tolerance: None,
        ignore_case: false,
    };

    fn alike(&self, expected: &str, actual: &str) -> bool {
        let number = |word: &str| word.parse::<f64>().ok().filter(|number| number.is_finite());
        match (self.tolerance, number(expected), number(actual)) {
            (Some(Tolerance { absolute, relative }), Some(expected), Some(actual)) => {
                // The slack keeps a difference of exactly the tolerance inside it.
                (expected - actual).abs() <= absolute.max(relative * expected.abs()) * (1.0 + 1e-9)
            }
            _ => expected == actual || self.ignore_case && expected.eq_ignore_ascii_case(actual),
        }
    }
}

impl Judge for Tokens {
    fn accepts(&self, _: &str, expected: &str, actual: &str) -> Result<Result<(), String>> {
        if same_tokens(expected, actual) {
            return Ok(Ok(()));
        }

        let mut actual = actual.split_whitespace();
        let alike = expected
            .split_whitespace()
            .all(|word| actual.next().is_some_and(|other| self.alike(word, other)));
        Ok(if alike && actual.next().is_none() {
            Ok(())
        } else {
            Err(String::new())
        })
    }
}

pub fn same_tokens(expected: &str, actual: &str) -> bool {
    expected == actual || expected.split_whitespace().eq(actual.split_whitespace())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tolerance_is_absolute_or_relative_and_only_for_finite_numbers() {
        let tolerance = Some(Tolerance {
            absolute: 1e-3,
            relative: 1e-3,
        });
        let tokens = Tokens {
            tolerance,
            ..Tokens::EXACT
        };
        for (expected, actual, accepted) in [
            ("0.5 yes", "0.501\nyes", true),
            ("2000", "2001.5", true),
            ("0.5", "0.502", false),
            ("0.5", "nan", false),
            ("0.5", "0.5 0.5", false),
            ("0.5 0.5", "0.5", false),
            ("yes", "YES", false),
        ] {
            assert_eq!(
                tokens.accepts("", expected, actual).unwrap().is_ok(),
                accepted,
                "{actual}"
            );
        }
    }
}
