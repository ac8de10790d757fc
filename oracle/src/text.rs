//! Bytes to text, however the file was saved.

use std::borrow::Cow;

use encoding_rs::{EUC_KR, Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes a file and drops its byte-order mark. Also names the encoding, unless it is UTF-8.
///
/// Tries a byte-order mark, UTF-16 without one, UTF-8, CP949, and last Windows-1252, which
/// accepts anything.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, Option<&'static str>) {
    let marked = Encoding::for_bom(bytes).or(match bytes {
        [1..=127, 0, 1..=255, 0, ..] => Some((UTF_16LE, 0)),
        [0, 1..=127, 0, 1..=255, ..] => Some((UTF_16BE, 0)),
        _ => None,
    });
    if let Some((encoding, mark)) = marked {
        let text = encoding.decode_without_bom_handling(&bytes[mark..]).0;
        let wide = encoding == UTF_16LE || encoding == UTF_16BE;
        return (text, wide.then_some("UTF-16"));
    }
    if let Ok(text) = std::str::from_utf8(bytes) {
        return (text.into(), None);
    }
    match EUC_KR.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(text) => (text, Some("CP949")),
        None => (
            WINDOWS_1252.decode_without_bom_handling(bytes).0,
            Some("Windows-1252"),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_encoding_gives_the_same_text() {
        for (bytes, text, name) in [
            (&b"1 2"[..], "1 2", None),
            (b"\xef\xbb\xbf1 2", "1 2", None),
            (b"\xff\xfe1\0 \x002\0", "1 2", Some("UTF-16")),
            (b"1\0 \x002\0", "1 2", Some("UTF-16")),
            (b"\x001\0 \x002", "1 2", Some("UTF-16")),
            (b"# \xb9\xdd\xb7\xca", "# 반례", Some("CP949")),
            (b"1\xa02", "1\u{a0}2", Some("Windows-1252")),
        ] {
            assert_eq!(decode(bytes), (text.into(), name));
        }
    }
}
