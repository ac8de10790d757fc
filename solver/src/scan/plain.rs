//! The quick ways to read a line in the judge's layout. They give up on anything else.

use wide::u8x16;

use super::Field;
use crate::backend::{Job, Kernel};

const ZEROS: u32 = u32::from_le_bytes(*b"0000");

/// Room for 50 numbers of four digits.
const WINDOW: usize = 256;

/// From this many numbers on, a row repays the cost of looking at it as a whole.
pub(super) const LONG: usize = 16;

/// Reads legal values of up to four digits with one space between them, and the end of the line.
/// Returns the offset after it, or `None` if the line is anything else.
#[inline(always)]
pub(super) fn plain_line<const SIGNED: bool, T>(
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
        let (magnitude, not_digits) = four_digits((word as u32 ^ ZEROS) << (32 - bits));
        let value = if negative { -magnitude } else { magnitude };
        let Field { min, max, .. } = field(index);
        if not_digits != 0 || value < min || value > max {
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

/// The value of four digits, the first in the lowest byte, and a word that is 0 if each is at
/// most nine.
#[inline(always)]
fn four_digits(digits: u32) -> (i32, u32) {
    let above_nine = (digits.wrapping_add(0x7676_7676) | digits) & 0x8080_8080;
    let pairs = (digits.wrapping_mul(10).wrapping_add(digits >> 8)) & 0x00ff_00ff;
    ((100 * (pairs & 0xff) + (pairs >> 16)) as i32, above_nine)
}

/// The same as [`plain_line`] for a long row of positive values that is not near the end of the
/// input. Finding every separator first frees each number from waiting for the one before it.
pub(super) struct LongRow<'a>(pub &'a [u8], pub Field, pub &'a mut [i16]);

impl Job for LongRow<'_> {
    /// The length of the line with its ending.
    type Output = Option<usize>;

    #[inline(always)]
    fn run(self, _: impl Kernel) -> Option<usize> {
        long_row(self.0.first_chunk()?, self.1, self.2)
    }
}

#[inline(always)]
fn long_row(window: &[u8; WINDOW + 4], field: Field, cells: &mut [i16]) -> Option<usize> {
    let mut words = [0u32; WINDOW];
    let (mut count, mut start, mut spares) = (0, 0, 0);
    for (base, block) in (0..).step_by(64).zip(window.as_chunks::<64>().0) {
        let line_ends = positions(block, b'\n') | positions(block, b'\r');
        // Everything up to and including the first end of a line.
        let in_line = line_ends ^ line_ends.wrapping_sub(1);
        let mut separators = (positions(block, b' ') | line_ends) & in_line;
        while separators != 0 {
            let end = base + separators.trailing_zeros() as usize;
            let word = u32::from_le_bytes(*window[start % WINDOW..].first_chunk()?);
            let spare = 4usize.wrapping_sub(end - start);
            words[count % WINDOW] = (word ^ ZEROS).wrapping_shl((spare as u32).wrapping_mul(8));
            spares |= spare;
            (count, start) = (count + 1, end + 1);
            separators &= separators - 1;
        }
        if line_ends != 0 {
            let mut wrong = 0;
            for (cell, &word) in cells.iter_mut().zip(&words) {
                let (value, not_digits) = four_digits(word);
                wrong |= not_digits | u32::from(value < field.min) | u32::from(value > field.max);
                *cell = value as i16;
            }
            let crlf = window[start - 1..].starts_with(b"\r\n");
            let legal = wrong == 0 && spares < 4 && count == cells.len();
            return legal.then_some(start + usize::from(crlf));
        }
    }
    None
}

/// Bit `i` is set if `block[i]` is `byte`.
#[inline(always)]
fn positions(block: &[u8; 64], byte: u8) -> u64 {
    let chunks = block.as_chunks::<16>().0.iter().rev();
    chunks.fold(0, |mask, &chunk| {
        (mask << 16) + u64::from(u8x16::from(chunk).simd_eq(u8x16::splat(byte)).to_bitmask())
    })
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

    fn long(line: &str) -> Option<([i16; LONG], usize)> {
        let (mut cells, text) = ([0; LONG], format!("{line}{}", "7 ".repeat(WINDOW)));
        let row = LongRow(text.as_bytes(), Field::new("v", 1, 9876), &mut cells);
        let end = crate::Backend::fastest().run(row)?;
        Some((cells, end))
    }

    #[test]
    fn a_long_row_is_read_whole_or_not_at_all() {
        let row = |last: &str| format!("{}1 23 456 {last}", "9876 ".repeat(LONG - 4));
        for line in [row("8\n"), row("8\r\n")] {
            let (cells, end) = long(&line).unwrap();
            assert_eq!(
                (&cells[LONG - 5..], end),
                (&[9876, 1, 23, 456, 8][..], line.len())
            );
        }
        for last in [
            "0\n", "99:9\n", "0/\n", "±\n", "01111\n", "9877\n", "11111\n", "\n", "8 9\n", "1:\n",
            "1\t\n", "é\n", "8 ",
        ] {
            assert_eq!(long(&row(last)), None, "{last:?}");
        }
    }

    #[test]
    fn every_byte_that_is_not_a_digit_is_noticed() {
        for byte in 0..=u8::MAX {
            let (value, not_digits) =
                four_digits(u32::from_le_bytes([b'1', byte, b'3', b'4']) ^ ZEROS);
            assert_eq!(not_digits == 0, byte.is_ascii_digit());
            assert!(not_digits != 0 || value == 1034 + 100 * i32::from(byte - b'0'));
        }
    }

    #[test]
    fn a_row_of_the_greatest_length_fits_the_window() {
        let (mut cells, text) = (
            [0; 50],
            format!("{}1000\r\n{}", "1000 ".repeat(49), "1 ".repeat(9)),
        );
        let row = LongRow(text.as_bytes(), Field::new("v", 1, 1000), &mut cells);
        assert_eq!(
            (crate::Backend::PORTABLE.run(row), cells),
            (Some(251), [1000; 50])
        );
    }
}
