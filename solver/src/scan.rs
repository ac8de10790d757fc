//! Reads lines of bounded integers.
//!
//! A line in the judge's layout is read eight bytes at a time. Any other line is read again,
//! a character at a time, by the path that also words the errors.

use std::fmt::Arguments;
use std::num::IntErrorKind;

use crate::ParseError;

/// One integer of the input and its limits.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub name: &'static str,
    pub min: i32,
    pub max: i32,
}

impl Field {
    pub const fn new(name: &'static str, min: i32, max: i32) -> Self {
        Field { name, min, max }
    }
}

pub(crate) struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Scanner { text, at: 0 }
    }

    /// A line of `N` different fields. `what` names the line in errors.
    pub fn fields<const N: usize>(
        &mut self,
        what: Arguments,
        fields: [Field; N],
    ) -> Result<[i32; N], ParseError> {
        let mut values = [0; N];
        self.line::<false, _>(what, &mut values, |index| fields[index], |value| value)?;
        Ok(values)
    }

    /// A line of `cells.len()` values of one field. `SIGNED` makes negative ones quick too.
    pub fn row<const SIGNED: bool>(
        &mut self,
        what: Arguments,
        field: Field,
        cells: &mut [i16],
    ) -> Result<(), ParseError> {
        self.line::<SIGNED, _>(what, cells, |_| field, |value| value as i16)
    }

    /// Succeeds if only white space is left. `after` says what the input should have ended with.
    pub fn finish(mut self, after: Arguments) -> Result<(), ParseError> {
        self.skip(char::is_whitespace);
        if self.at == self.text.len() {
            return Ok(());
        }
        Err(self.error(self.at, format!("extra data after {after}")))
    }

    #[inline(always)]
    fn line<const SIGNED: bool, T>(
        &mut self,
        what: Arguments,
        values: &mut [T],
        field: impl Fn(usize) -> Field,
        narrow: impl Fn(i32) -> T,
    ) -> Result<(), ParseError> {
        match plain_line::<SIGNED, T>(self.text.as_bytes(), self.at, values, &field, &narrow) {
            Some(end) => {
                self.at = end;
                Ok(())
            }
            None => self.any_line(what, values.len(), &field, &mut |index, value| {
                values[index] = narrow(value);
            }),
        }
    }

    fn any_line(
        &mut self,
        what: Arguments,
        count: usize,
        field: &dyn Fn(usize) -> Field,
        store: &mut dyn FnMut(usize, i32),
    ) -> Result<(), ParseError> {
        self.skip(char::is_whitespace);
        if self.at == self.text.len() {
            let end = self.text.trim_end().len();
            return Err(self.error(end, format!("the input ends before {what}")));
        }
        for index in 0..count {
            let end_of_last = self.at;
            let Some((start, word)) = self.word() else {
                let message = format!("{what} is short: it has {index} of its {count} numbers");
                return Err(self.error(end_of_last, message));
            };
            let value = bounded(word, field(index));
            store(index, value.map_err(|message| self.error(start, message))?);
        }
        match self.word() {
            None => Ok(()),
            Some((start, _)) => {
                let noun = if count == 1 { "number" } else { "numbers" };
                let message = format!("{what} is too long: it must have exactly {count} {noun}");
                Err(self.error(start, message))
            }
        }
    }

    /// The next word of this line and its offset.
    fn word(&mut self) -> Option<(usize, &'a str)> {
        self.skip(|c| c.is_whitespace() && c != '\n' && c != '\r');
        let start = self.at;
        self.skip(|c| !c.is_whitespace());
        (self.at > start).then(|| (start, &self.text[start..self.at]))
    }

    fn skip(&mut self, skipped: impl Fn(char) -> bool) {
        self.at = self.text.len() - self.text[self.at..].trim_start_matches(skipped).len();
    }

    fn error(&self, offset: usize, message: String) -> ParseError {
        ParseError::at(self.text, offset, message)
    }
}

fn bounded(word: &str, Field { name, min, max }: Field) -> Result<i32, String> {
    let shown = || match word.char_indices().nth(20) {
        Some((cut, _)) => format!("{}...", word[..cut].escape_debug()),
        None => word.escape_debug().to_string(),
    };
    match word.parse::<i32>().map_err(|error| *error.kind()) {
        Ok(value) if (min..=max).contains(&value) => Ok(value),
        Err(IntErrorKind::InvalidDigit) => Err(format!(
            "`{}` is not an integer: {name} must be from {min} to {max}",
            shown()
        )),
        _ => Err(format!(
            "{} is out of range: {name} must be from {min} to {max}",
            shown()
        )),
    }
}

/// Reads legal values of up to four digits with one space between them, and the end of the line.
/// Returns the offset after it, or `None` if the line is anything else.
#[inline(always)]
fn plain_line<const SIGNED: bool, T>(
    bytes: &[u8],
    mut at: usize,
    values: &mut [T],
    field: impl Fn(usize) -> Field,
    narrow: impl Fn(i32) -> T,
) -> Option<usize> {
    let mut separator = b' ';
    for (index, slot) in values.iter_mut().enumerate() {
        if separator != b' ' {
            return None;
        }
        let mut word = eight_bytes(bytes, at);
        let negative = SIGNED && word as u8 == b'-';
        word >>= 8 * u32::from(negative);
        // Digits have bit 4 set and the separators do not.
        let bits = (!word & 0x10_1010_1010).trailing_zeros() & !7;
        if bits.wrapping_sub(8) > 24 {
            return None;
        }
        let digits = (word as u32 ^ 0x3030_3030) << (32 - bits);
        let above_nine = (digits.wrapping_add(0x7676_7676) | digits) & 0x8080_8080;
        let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff;
        let magnitude = (pairs.wrapping_mul(100 << 16 | 1) >> 16) as i32;
        let value = if negative { -magnitude } else { magnitude };
        let Field { min, max, .. } = field(index);
        if above_nine != 0 || value < min || value > max {
            return None;
        }
        *slot = narrow(value);
        separator = (word >> bits) as u8;
        at += usize::from(negative) + bits as usize / 8 + 1;
    }
    match (separator, bytes.get(at)) {
        (b'\n', _) => Some(at),
        (b'\r' | b' ', Some(b'\n')) => Some(at + 1),
        _ => None,
    }
}

/// The bytes at `at`, lowest first, with zeros past the end.
#[inline(always)]
fn eight_bytes(bytes: &[u8], at: usize) -> u64 {
    match bytes.get(at..at + 8).and_then(<[u8]>::first_chunk) {
        Some(word) => u64::from_le_bytes(*word),
        None => last_bytes(&bytes[at..]),
    }
}

#[cold]
fn last_bytes(tail: &[u8]) -> u64 {
    let bytes = tail.iter().rev();
    bytes.fold(0, |word, &byte| (word << 8) + u64::from(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(line: &str) -> Option<([i32; 3], usize)> {
        let mut values = [0; 3];
        let field = |_| Field::new("v", -1, 9876);
        let end = plain_line::<true, _>(line.as_bytes(), 0, &mut values, field, |value| value)?;
        Some((values, end))
    }

    /// The slow path would hide a fast path that gives up on everything.
    #[test]
    fn the_judges_layout_stays_on_the_fast_path() {
        assert_eq!(plain("9876 -1 205\n"), Some(([9876, -1, 205], 12)));
        assert_eq!(plain("1 23 0\r\n4 5 6\n"), Some(([1, 23, 0], 8)));
        assert_eq!(plain("1 23 4 \n"), Some(([1, 23, 4], 8)));
    }

    #[test]
    fn anything_else_leaves_the_fast_path() {
        for line in [
            "1 2 9877\n",
            "1 2 -2\n",
            "1 2 10000\n",
            "1  2 3\n",
            "1 2\n3\n",
            "1 2 3 4\n",
            "1 : 3\n",
            "1 2 3",
            "1 - 3\n",
            "1 ± 3\n",
            "1 2 ",
        ] {
            assert_eq!(plain(line), None, "{line:?}");
        }
    }
}
