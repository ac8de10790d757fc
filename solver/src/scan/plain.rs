//! The quick way to read a line in the judge's layout. It gives up on anything else.

use super::Field;

const ZEROS: u32 = u32::from_le_bytes(*b"0000");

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

    #[test]
    fn every_byte_that_is_not_a_digit_is_noticed() {
        for byte in 0..=u8::MAX {
            let (value, not_digits) =
                four_digits(u32::from_le_bytes([b'1', byte, b'3', b'4']) ^ ZEROS);
            assert_eq!(not_digits == 0, byte.is_ascii_digit());
            assert!(not_digits != 0 || value == 1034 + 100 * i32::from(byte - b'0'));
        }
    }
}
