//! Whether two numbers are near enough, worked out exactly.

use bigdecimal::BigDecimal;

/// Longer tokens are compared as words.
const MOST_DIGITS: usize = 100_000;
/// So are those whose exponent stands for more zeros than this, which no `long double` does.
const MOST_ZEROS: usize = 5000;

/// A number is accepted within either.
#[derive(Clone, Copy, Default)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl Tolerance {
    pub fn of(both: f64) -> Tolerance {
        Tolerance {
            absolute: both,
            relative: both,
        }
    }

    /// False unless both tokens are numbers.
    pub fn accepts(self, expected: &[u8], actual: &[u8]) -> bool {
        let Some(((expected, answer), (actual, given))) = number(expected).zip(number(actual))
        else {
            return false;
        };
        let excess = (answer - given).abs() - self.absolute.max(self.relative * answer.abs());
        // A double settles it, unless its own rounding could tip the balance.
        if excess.is_finite() && excess.abs() > 1e-14 * (answer.abs() + given.abs()) + 1e-300 {
            return excess < 0.0;
        }
        let exact = |text: &str| {
            text.parse::<BigDecimal>().ok().filter(|number| {
                number.fractional_digit_count().unsigned_abs() <= (text.len() + MOST_ZEROS) as u64
            })
        };
        // The shortest decimal that gives a tolerance's double is the one that was typed.
        let numbers = [
            expected,
            actual,
            &self.absolute.to_string(),
            &self.relative.to_string(),
        ]
        .map(exact);
        let [Some(answer), Some(given), Some(absolute), Some(relative)] = numbers else {
            return false;
        };
        (&answer - given).abs() <= absolute.max(relative * answer.abs())
    }
}

/// A decimal number such as `-1.5e3`, and the nearest double. `inf` and `nan` are words.
pub(super) fn number(token: &[u8]) -> Option<(&str, f64)> {
    let is_numeric = token.len() <= MOST_DIGITS
        && token
            .iter()
            .all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte));
    let text = std::str::from_utf8(token).ok().filter(|_| is_numeric)?;
    Some((text, text.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tolerance_is_absolute_or_relative_and_exact_at_its_edge() {
        for (tolerance, expected, actual, accepted) in [
            (1e-3, "0.5", "0.501", true),
            (1e-3, "0.5", "0.50100000000000000001", false),
            (1e-3, "2000", "2002", true),
            (1e-3, "2000", "2.0021e3", false),
            (1e-3, "0.5", "nan", false),
            (1e-3, "1e999", "1.0001e999", true),
            (1e-3, "1", "1e999999999999", false),
            (0.0, "9007199254740993", "9007199254740992", false),
            (0.0, "9007199254740993", "+9007199254740993.0", true),
            (0.0, "0.5", ".5", true),
            (0.0, "-0", "0.", true),
            (
                1e-20,
                "0.123456789012345678901",
                "0.123456789012345679901",
                false,
            ),
        ] {
            assert_eq!(
                Tolerance::of(tolerance).accepts(expected.as_bytes(), actual.as_bytes()),
                accepted,
                "{actual}"
            );
        }
    }
}
