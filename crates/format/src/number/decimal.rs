//! Floats as text.

use super::{Int, Ratio};
use crate::limits;

/// Which spellings of a float a command accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Any,
    Fixed,
    Scientific,
}

/// The parts of a number as it is written.
pub struct Spelling<'a> {
    pub negative: bool,
    pub whole: &'a [u8],
    pub fraction: &'a [u8],
    /// Whether the exponent is negative, and its digits.
    pub exponent: Option<(bool, &'a [u8])>,
    pub length: usize,
}

/// The digits at the start of `text`.
pub fn digits(text: &[u8]) -> &[u8] {
    &text[..text.iter().take_while(|byte| byte.is_ascii_digit()).count()]
}

impl<'a> Spelling<'a> {
    /// Reads the longest number at the start of `text`.
    pub fn scan(text: &'a [u8], with_exponent: bool) -> Option<Spelling<'a>> {
        let negative = text.first() == Some(&b'-');
        let whole = digits(&text[usize::from(negative)..]);
        let mut length = usize::from(negative) + whole.len();
        let mut fraction: &[u8] = &[];
        if let [b'.', rest @ ..] = &text[length..] {
            fraction = digits(rest);
            length += fraction.len() + usize::from(!fraction.is_empty());
        }
        let mut exponent = None;
        if with_exponent && let [b'e' | b'E', rest @ ..] = &text[length..] {
            let sign = usize::from(matches!(rest.first(), Some(b'+' | b'-')));
            let size = digits(&rest[sign..]);
            if !size.is_empty() {
                exponent = Some((rest[0] == b'-', size));
                length += 1 + sign + size.len();
            }
        }
        (!whole.is_empty()).then_some(Spelling {
            negative,
            whole,
            fraction,
            exponent,
            length,
        })
    }

    /// All its digits as one integer, and the power of ten of the last.
    pub fn digits_and_unit(&self) -> (Int, i64) {
        let sign = |is_negative| if is_negative { -1 } else { 1 };
        let (shrinks, size) = self.exponent.unwrap_or((false, b"0"));
        let exponent = Int::from_digits(size).to_length() as i64 * sign(shrinks);
        let digits = &Int::from_digits(&[self.whole, self.fraction].concat()) * sign(self.negative);
        (digits, exponent - self.fraction.len() as i64)
    }

    /// The exact value, unless it passes the limit on digits.
    pub fn value(&self) -> Option<Ratio> {
        let room = limits::DIGITS.checked_sub(self.length)?;
        let (digits, unit) = self.digits_and_unit();
        let exponent = unit + self.fraction.len() as i64;
        (exponent.unsigned_abs() <= room as u64).then(|| Ratio::decimal(digits, unit))
    }
}

/// What a `FLOAT` or `FLOATP` command accepts, with its arguments evaluated.
pub struct FloatRange {
    pub lo: Ratio,
    pub hi: Ratio,
    /// The least and most decimals, for `FLOATP`.
    pub decimals: Option<(usize, usize)>,
    pub notation: Notation,
}

impl FloatRange {
    pub fn contains(&self, value: &Ratio) -> bool {
        self.lo.compare(value).is_le() && value.compare(&self.hi).is_le()
    }

    /// The multiples of ten to the power `exponent` next to `value` in the range, as a mantissa.
    fn round(&self, value: &Ratio, exponent: i64) -> Option<Int> {
        let scale = Ratio::decimal(Int::ONE, -exponent);
        let lo = self.lo.times(&scale).ceil_times(&Int::ONE);
        let hi = self.hi.times(&scale).floor_times(&Int::ONE);
        let scaled = value.times(&scale);
        (lo <= hi).then(|| (&scaled.numerator / &scaled.denominator).within(&lo, &hi))
    }

    /// Writes a number of the range near `value` with so many decimals, if there is one.
    pub fn spell(
        &self,
        value: &Ratio,
        decimals: usize,
        scientific: bool,
    ) -> Option<(String, Ratio)> {
        let exponent = if scientific { magnitude(value) } else { 0 };
        let unit = exponent - decimals as i64;
        let mantissa = self.round(value, unit)?;
        let mut text = fixed(&mantissa, decimals);
        if scientific {
            let is_normal = mantissa.abs().to_string().len() == decimals + 1 && !mantissa.is_zero();
            if self.decimals.is_some() && !is_normal {
                return None;
            }
            text = format!("{text}e{exponent}");
        }
        Some((text, Ratio::decimal(mantissa, unit)))
    }
}

/// The power of ten of the leading digit; zero for zero.
fn magnitude(value: &Ratio) -> i64 {
    if value.numerator.is_zero() {
        return 0;
    }
    let size = Ratio::new(value.numerator.abs(), value.denominator.clone());
    let length = |number: &Int| number.to_string().len() as i64;
    let guess = length(&size.numerator) - length(&size.denominator);
    guess - i64::from(size.compare(&Ratio::decimal(Int::ONE, guess)).is_lt())
}

/// `mantissa` with a point before its last `decimals` digits.
fn fixed(mantissa: &Int, decimals: usize) -> String {
    let digits = mantissa.abs().to_string();
    let mut text = "0".repeat((decimals + 1).saturating_sub(digits.len())) + &digits;
    if decimals > 0 {
        text.insert(text.len() - decimals, '.');
    }
    if mantissa.is_negative() {
        text.insert(0, '-');
    }
    text
}

/// A value to twenty significant digits, for messages.
pub fn describe(value: &Ratio) -> String {
    let magnitude = magnitude(value);
    let exponent = if magnitude.abs() < 19 { 0 } else { magnitude };
    let scaled = value.times(&Ratio::decimal(Int::ONE, 19 - magnitude));
    let mantissa = &scaled.numerator / &scaled.denominator;
    let text = fixed(&mantissa, (19 - magnitude + exponent) as usize);
    let text = text.trim_end_matches('0').trim_end_matches('.');
    match exponent {
        0 => text.to_owned(),
        _ => format!("{text}e{exponent}"),
    }
}
