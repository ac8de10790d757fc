//! Characters outside ASCII, in patterns that know only bytes.
//!
//! To such a pattern `[가-힣]` is a set of bytes, most strings of which are no text, or not the text
//! that was meant. So it is written with the whole characters that its source names.

use std::ops::Range;

/// The first and the last of a range of characters.
pub type Stretch = (char, char);

/// The wide characters between the brackets of a class. None if its source is no UTF-8.
pub fn named_in(class: &[u8]) -> Vec<Stretch> {
    let characters = Vec::from_iter(str::from_utf8(class).unwrap_or_default().chars());
    let (mut rest, mut named) = (&characters[..], Vec::new());
    loop {
        rest = match *rest {
            [first, '-', last, ..] if !first.is_ascii() && first <= last => {
                named.push((first, last));
                &rest[3..]
            }
            [only, ..] => {
                named.extend((!only.is_ascii()).then_some((only, only)));
                &rest[1..]
            }
            [] => return named,
        };
    }
}

/// The wide characters of a text that no stretch has. `None` if it is no UTF-8.
pub fn strangers(text: &[u8], named: &[Stretch]) -> Option<impl Iterator<Item = char>> {
    let is_named = |wide: char| named.iter().any(|&(a, b)| (a..=b).contains(&wide));
    let characters = str::from_utf8(text).ok()?.chars();
    Some(characters.filter(move |&wide| !wide.is_ascii() && !is_named(wide)))
}

/// The range with each end moved back to the start of the character that it is in.
pub fn whole_characters(text: &[u8], range: Range<usize>) -> Range<usize> {
    let is_inside = |at: &usize| text.get(*at).is_some_and(|byte| byte & 0xc0 == 0x80);
    let back = |end: usize| end - (1..=end).rev().take(3).take_while(is_inside).count();
    back(range.start)..back(range.end)
}

/// For a message: characters stay as they are, and what cannot be seen is escaped.
pub fn legible(text: &[u8]) -> String {
    let mut shown = String::new();
    for chunk in text.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character.is_ascii() {
                true => shown.extend((character as u8).escape_ascii().map(char::from)),
                false => shown.extend(character.escape_debug()),
            }
        }
        shown += &chunk.invalid().escape_ascii().to_string();
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_names_ranges_and_single_characters() {
        let named = named_in("a-z가-힣é-".as_bytes());
        assert_eq!(named, [('가', '힣'), ('é', 'é')]);
        assert_eq!(named_in(b"\x80-\xff"), []);
        let strangers = |text: &[u8]| strangers(text, &named).map(String::from_iter);
        assert_eq!(strangers("x반ㄱé".as_bytes()).as_deref(), Some("ㄱ"));
        assert_eq!(strangers(b"\xea\xb0"), None);
    }

    #[test]
    fn ranges_and_messages_keep_characters_whole() {
        let text = "a반례".as_bytes();
        assert_eq!(whole_characters(text, 2..6), 1..4);
        assert_eq!(whole_characters(text, 0..7), 0..7);
        assert_eq!(legible(text), "a반례");
        assert_eq!(legible(b"\t\xc2\xa0\xea"), r"\t\u{a0}\xea");
    }
}
