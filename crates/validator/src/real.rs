//! How reals are spelled, and the grid of decimals that they are chosen from.

use std::cmp::Ordering;

/// Units stay within 10 to this power, so that they fit an `i64`.
const MOST_DIGITS: f64 = 18.0;
/// Stands in for a bound that no count of units can reach.
const UNBOUNDED: f64 = 1e12;
const LONGEST_PLAIN: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C)]
#[allow(dead_code, reason = "the headers construct them")]
pub enum Spelling {
    /// Anything with digits, signs, a point and an exponent: testlib's `readDouble`.
    Loose,
    /// The same with no plus in front: Kattis' `Float` when it is not strict.
    NoPlus,
    /// Loose, but with no needless zeros: the older `Float`.
    Unpadded,
    /// No exponent, leading zero or minus zero: testlib's `readStrictDouble`.
    Plain,
    /// Plain, and with no needless zeros at the end: Kattis' `Float`.
    Trimmed,
    /// BAPCtools' `read_float`.
    Scientific,
}

/// What one read of a real asks for.
#[derive(Clone, Copy, PartialEq)]
pub struct Wanted {
    pub lo: f64,
    pub hi: f64,
    pub spelling: Spelling,
    pub least_decimals: usize,
    pub most_decimals: Option<usize>,
}

/// A range in units of the last of so many decimals.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Grid {
    pub decimals: usize,
    pub lo: i64,
    pub hi: i64,
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_natural(text: &str) -> bool {
    is_digits(text) && (text == "0" || !text.starts_with('0'))
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix('-').unwrap_or(text)
}

impl Wanted {
    /// The number, if it is in range and spelled as it must be.
    pub fn read(&self, text: &str) -> Option<f64> {
        let is_decimal = text.bytes().all(|byte| b"0123456789+-.eE".contains(&byte));
        let number: f64 = text.parse().ok().filter(|_| is_decimal)?;
        let (mantissa, exponent) = text.split_once(['e', 'E']).unzip();
        let mantissa = unsigned(mantissa.unwrap_or(text));
        let (whole, fraction) = mantissa.split_once('.').unzip();
        let is_tidy = is_natural(whole.unwrap_or(mantissa)) && fraction.is_none_or(is_digits);
        let is_plain = is_tidy && exponent.is_none() && (number != 0.0 || !text.starts_with('-'));
        let is_trimmed = fraction.is_none() || !text.ends_with('0') || text.ends_with(".0");
        let is_spelled = match self.spelling {
            Spelling::Loose => true,
            Spelling::NoPlus => !text.starts_with('+'),
            Spelling::Unpadded => is_trimmed && !text.starts_with("00"),
            Spelling::Plain => is_plain && text.len() <= LONGEST_PLAIN && number.abs() <= 1e300,
            Spelling::Trimmed => is_plain && is_trimmed,
            Spelling::Scientific => {
                let is_power = |power: &str| is_natural(power) && power != "0";
                is_tidy && !text.contains('E') && exponent.map(unsigned).is_none_or(is_power)
            }
        };
        let counts = self.least_decimals..=self.most_decimals.unwrap_or(usize::MAX);
        let has_decimals = counts.contains(&fraction.map_or(0, str::len));
        (is_spelled && has_decimals && (self.lo..=self.hi).contains(&number)).then_some(number)
    }

    pub fn described(&self) -> String {
        let decimals = self.most_decimals.map_or(String::new(), |most| {
            format!(" with {} to {most} decimals", self.least_decimals)
        });
        let spelling = match self.spelling {
            Spelling::Unpadded | Spelling::Trimmed => ", and no needless zeros",
            _ => "",
        };
        format!(
            "a number from {} to {}{decimals}{spelling}",
            self.lo, self.hi
        )
    }

    /// All the decimals that the validator allows, as far as they fit. If it does not count them,
    /// the statement still may, so only as many are used as it takes to have some choice.
    pub fn grid(&self) -> Grid {
        let reachable = |end: f64| match end.abs().log10() > MOST_DIGITS {
            true => UNBOUNDED.copysign(end),
            false => end,
        };
        let (lo, hi) = (reachable(self.lo), reachable(self.hi));
        let few = (3.0 - (hi - lo).max(1e-9).log10().floor()).clamp(2.0, 9.0) as usize;
        let fitting = (MOST_DIGITS - lo.abs().max(hi.abs()).max(1.0).log10().ceil()) as usize;
        let decimals = self.most_decimals.unwrap_or(few).min(fitting);
        let inward = |end: f64, side: Ordering| {
            let (units, rest) = truncated(&end.to_string(), decimals);
            units.saturating_add(if rest == side { side as i64 } else { 0 })
        };
        Grid {
            decimals,
            lo: inward(lo, Ordering::Greater),
            hi: inward(hi, Ordering::Less),
        }
    }
}

/// The whole units of a number with no exponent, and the sign of what is left over.
fn truncated(text: &str, decimals: usize) -> (i64, Ordering) {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let (kept, rest) = fraction.split_at(decimals.min(fraction.len()));
    let digits = whole.bytes().chain(kept.bytes()).filter(u8::is_ascii_digit);
    let digits = digits.chain(std::iter::repeat_n(b'0', decimals - kept.len()));
    let append = |units: i64, digit| units.saturating_mul(10).saturating_add(digit);
    let units = digits.map(|digit| i64::from(digit - b'0')).fold(0, append);
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let rest = i64::from(rest.bytes().any(|digit| digit != b'0'));
    (sign * units, (sign * rest).cmp(&0))
}

/// Of a number that was read from this text. A double alone would lose the last digits.
pub fn units(text: &str, number: f64, decimals: usize) -> i64 {
    match text.contains(['e', 'E']) {
        true => truncated(&number.to_string(), decimals).0,
        false => truncated(text, decimals).0,
    }
}

/// So many units of the last of `decimals` places, written with at least `least` of them.
pub fn spelled(units: i64, decimals: usize, least: usize) -> String {
    let digits = format!("{:01$}", units.unsigned_abs(), decimals + 1);
    let (whole, fraction) = digits.split_at(digits.len() - decimals);
    let least = least.min(LONGEST_PLAIN);
    let fraction = format!("{:0<least$}", fraction.trim_end_matches('0'));
    let sign = if units < 0 { "-" } else { "" };
    let point = if fraction.is_empty() { "" } else { "." };
    format!("{sign}{whole}{point}{fraction}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wanted(lo: f64, hi: f64, spelling: Spelling, most_decimals: Option<usize>) -> Wanted {
        Wanted {
            lo,
            hi,
            spelling,
            least_decimals: 0,
            most_decimals,
        }
    }

    #[test]
    fn each_header_has_its_own_spellings() {
        let texts = "2.5 2.0 2.50 2.125 -0.0 02 002 +2 .5 2. 1e1 1E1 1e01 inf 0x1 1e 101";
        for (spelling, most, legal) in [
            (
                Spelling::Loose,
                None,
                "2.5 2.0 2.50 2.125 -0.0 02 002 +2 .5 2. 1e1 1E1 1e01",
            ),
            (
                Spelling::NoPlus,
                Some(2),
                "2.5 2.0 2.50 -0.0 02 002 .5 2. 1e1 1E1 1e01",
            ),
            (
                Spelling::Unpadded,
                None,
                "2.5 2.0 2.125 -0.0 02 +2 .5 2. 1e1 1E1 1e01",
            ),
            (Spelling::Plain, Some(2), "2.5 2.0 2.50"),
            (Spelling::Trimmed, Some(2), "2.5 2.0"),
            (Spelling::Scientific, None, "2.5 2.0 2.50 2.125 -0.0 1e1"),
        ] {
            let wanted = wanted(-100.0, 100.0, spelling, most);
            let read = texts.split(' ').filter(|text| wanted.read(text).is_some());
            assert_eq!(Vec::from_iter(read).join(" "), legal, "{spelling:?}");
        }
    }

    #[test]
    fn the_grid_has_the_stated_decimals_and_stays_within_the_bounds() {
        for (lo, hi, most, ends) in [
            (0.0, 100.0, Some(5), (5, "0", "100")),
            (0.0, 100.0, None, (2, "0", "100")),
            (-1e9, 1e9, Some(9), (9, "-1000000000", "1000000000")),
            (0.1, 0.3, Some(30), (18, "0.1", "0.3")),
            (-0.127, -0.004, Some(2), (2, "-0.12", "-0.01")),
            (0.004, 0.127, Some(2), (2, "0.01", "0.12")),
            (
                1e13,
                1e14,
                Some(1),
                (1, "10000000000000", "100000000000000"),
            ),
            (0.0, f64::INFINITY, None, (2, "0", "1000000000000")),
        ] {
            let grid = wanted(lo, hi, Spelling::Plain, most).grid();
            let [lo, hi] = [grid.lo, grid.hi].map(|end| spelled(end, grid.decimals, 0));
            assert_eq!((grid.decimals, &*lo, &*hi), ends);
        }
    }

    #[test]
    fn all_eighteen_digits_are_read_back() {
        let text = spelled(-999_999_999_999_999_997, 9, 0);
        assert_eq!(text, "-999999999.999999997");
        assert_eq!(units(&text, -1e9, 9), -999_999_999_999_999_997);
        assert_eq!(units("25e-1", 2.5, 9), 2_500_000_000);
        assert_eq!(spelled(2_500_000_000, 9, 3), "2.500");
    }
}
