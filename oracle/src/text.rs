//! Bytes to text.

use std::borrow::Cow;

/// Decodes UTF-8, or UTF-16 with a byte-order mark, and drops the mark. Names the encoding if it
/// is UTF-16. Bytes that are neither become U+FFFD.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, Option<&'static str>) {
    let (text, encoding, _) = encoding_rs::UTF_8.decode(bytes);
    (text, (encoding != encoding_rs::UTF_8).then_some("UTF-16"))
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn a_mark_names_the_encoding_and_nothing_is_guessed() {
        for (bytes, text, name) in [
            (&b"1 2"[..], "1 2", None),
            (b"\xef\xbb\xbf1 2", "1 2", None),
            (b"\xff\xfe1\0 \x002\0", "1 2", Some("UTF-16")),
            (b"1\xa02", "1\u{fffd}2", None),
        ] {
            assert_eq!(decode(bytes), (text.into(), name));
        }
    }
}
