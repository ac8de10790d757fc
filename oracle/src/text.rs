//! Bytes to text, by one policy for every file of the user's.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
pub use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The detector takes half a second for a megabyte, and learns no more from it than from this.
const SAMPLE_BYTES: usize = 16 << 10;

/// A few words fit many encodings, and most of banrye's users who have such files write Korean.
const LIKELY_DOMAIN: &[u8] = b"kr";

/// A file's text, and how it was read.
#[non_exhaustive]
pub struct Decoded<'a> {
    /// Without a byte-order mark.
    pub text: Cow<'a, str>,
    /// What it was read as.
    pub encoding: &'static Encoding,
    /// The length of the byte-order mark, or 0.
    pub mark_bytes: usize,
    /// Whether some bytes became U+FFFD.
    pub is_damaged: bool,
}

/// A byte-order mark names the encoding. Valid UTF-8 is UTF-8. Anything else is guessed at.
pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    let (encoding, mark_bytes) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked(bytes), 0));
    let (text, is_damaged) = encoding.decode_without_bom_handling(&bytes[mark_bytes..]);
    Decoded {
        text,
        encoding,
        mark_bytes,
        is_damaged,
    }
}

fn unmarked(bytes: &[u8]) -> &'static Encoding {
    if Encoding::utf8_valid_up_to(bytes) == bytes.len() {
        return UTF_8;
    }
    let end = Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES;
    let end = end.min(bytes.len());
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(Some(LIKELY_DOMAIN), Utf8Detection::Allow)
}

/// Whether one is the other in CP949. A few Korean words, such as 홀 and 짝, are valid UTF-8 in it too.
pub fn differ_as_cp949(one: &[u8], other: &[u8]) -> bool {
    let is_saved_from = |saved: &[u8], text: &[u8]| {
        !saved.is_ascii()
            && encoding_rs::EUC_KR
                .decode_without_bom_handling_and_without_replacement(saved.trim_ascii())
                .is_some_and(|read| read.as_bytes() == text.trim_ascii())
    };
    is_saved_from(one, other) || is_saved_from(other, one)
}

pub(crate) fn contains_any(text: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| text.contains(part))
}

impl Decoded<'_> {
    /// Whether nothing but the detector speaks for the encoding.
    pub fn is_guess(&self) -> bool {
        self.mark_bytes == 0 && self.encoding != UTF_8
    }

    /// The encoding, by the name that editors use.
    pub fn encoding_name(&self) -> &'static str {
        match self.encoding.name() {
            "EUC-KR" => "CP949",
            "UTF-16LE" | "UTF-16BE" => "UTF-16",
            name => name,
        }
    }

    /// Why the text may not be what its author sees, in words that follow the file's name.
    pub fn doubt(&self) -> Option<String> {
        let name = self.encoding_name();
        Some(match () {
            () if self.is_damaged => {
                format!("was read as {name}, and the bytes that are not {name} as U+FFFD")
            }
            () if self.is_guess() => format!("is not UTF-8, and was read as {name}"),
            () if self.text.contains('\0') => {
                "has NUL bytes, as UTF-16 without a byte-order mark does, and was read with them"
                    .into()
            }
            () => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_or_valid_utf8_settles_the_encoding() {
        for (bytes, text) in [
            (&b"1 2"[..], "1 2"),
            (b"\x1b$B$O\x1b(B", "\x1b$B$O\x1b(B"),
            ("é".as_bytes(), "é"),
            (b"\xef\xbb\xbf1 2", "1 2"),
            (b"\xff\xfe1\0 \x002\0", "1 2"),
            (b"\xfe\xff\xc6\x08", "예"),
        ] {
            let decoded = decode(bytes);
            assert_eq!((decoded.doubt(), &*decoded.text), (None, text));
        }
    }

    #[test]
    fn anything_else_is_read_with_a_doubt() {
        let late = "1 ".repeat(SAMPLE_BYTES) + &"가나 다".repeat(SAMPLE_BYTES);
        for (encoding, text) in [
            (encoding_rs::EUC_KR, "예"),
            (encoding_rs::EUC_KR, "똠"),
            (encoding_rs::EUC_KR, "1 ≤ N ≤ 100"),
            (encoding_rs::EUC_KR, &late),
            (encoding_rs::WINDOWS_1251, "Сумма двух чисел"),
            (encoding_rs::WINDOWS_1252, "Gödel"),
        ] {
            let bytes = encoding.encode(text).0;
            let decoded = decode(&bytes);
            assert!(decoded.text == text && decoded.doubt().is_some());
        }
        for bytes in [
            &b"1\x002\0"[..],
            b"\xef\xbb\xbf\xff",
            b"\xff\xfe1",
            b"1\xa0",
        ] {
            assert!(decode(bytes).doubt().is_some(), "{bytes:?}");
        }
    }
}
