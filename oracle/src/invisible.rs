//! The characters that show as nothing, which come along when text is copied from a page.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

/// The Hangul fillers, which take room as a space does.
const BLANKS: [&str; 4] = ["\u{115f}", "\u{1160}", "\u{3164}", "\u{ffa0}"];

/// An invisible character as the first group, or else a visible one with the joiners, selectors and
/// tags that shape it, as in an emoji or in Persian. These shape no Hangul.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    let shaper = r"[\p{DI}&&[\p{Grapheme_Extend}\u{200d}]]";
    let letter = r"[[\p{Alphabetic}\p{Grapheme_Extend}]--[\p{ASCII}\p{DI}\u{ac00}-\u{d7a3}]]";
    let emoji = r"[\p{Emoji}--\p{ASCII}]";
    let pattern = format!(r"\u{{fe0f}}\u{{20e3}}|(\p{{DI}})|(?:{letter}|{emoji}){shaper}+");
    Regex::new(&pattern).expect("the pattern is a literal, and tests use it")
});

/// Whether Unicode calls it default-ignorable.
pub fn is_invisible(character: char) -> bool {
    !character.is_ascii() && first_in(character.encode_utf8(&mut [0; 4]).as_bytes()).is_some()
}

/// The first one that shapes nothing, and its offset.
pub fn first_in(text: &[u8]) -> Option<(usize, char)> {
    let mut pieces = (!text.is_ascii()).then(|| PIECE.captures_iter(text))?;
    let stray = pieces.find_map(|piece| piece.get(1))?;
    let character = str::from_utf8(stray.as_bytes()).ok()?.chars().next()?;
    Some((stray.start(), character))
}

/// The text as it looks. It need not be UTF-8.
pub fn without(text: &[u8]) -> Cow<'_, [u8]> {
    if text.is_ascii() {
        return text.into();
    }
    PIECE.replace_all(text, |piece: &Captures| match piece.get(1) {
        None => piece[0].to_vec(),
        Some(_) if BLANKS.iter().any(|blank| blank.as_bytes() == &piece[0]) => b" ".into(),
        Some(_) => Vec::new(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_shows_as_nothing_goes_and_what_shapes_a_character_stays() {
        let strays = "\u{ad}\u{34f}\u{61c}\u{180e}\u{200b}\u{200c}\u{200d}\u{200e}\u{202e}\u{2060}\u{2062}\u{2066}\u{fe0f}\u{feff}\u{e0041}";
        for stray in strays.chars() {
            let text = format!("{stray}1{stray}{stray}0 ≤{stray} 예{stray}");
            assert_eq!(without(text.as_bytes()), "10 ≤ 예".as_bytes(), "{stray:?}");
            assert!(is_invisible(stray));
        }
        assert_eq!(without("1\u{3164}2".as_bytes()), "1 2".as_bytes());
        assert_eq!(without(b"\xbf\xe2\x80\x8b\xb9").as_ref(), b"\xbf\xb9");
        for text in [
            "👩\u{200d}❤\u{fe0f}\u{200d}👨",
            "می\u{200c}روم",
            "1\u{fe0f}\u{20e3}",
            "é\u{a0}",
        ] {
            assert_eq!(first_in(text.as_bytes()), None, "{text}");
        }
    }
}
