//! Strings whose letters no rule lists.

use banrye_choices::Draw;

use crate::Value;

/// Each beyond ASCII is where bytes, characters, graphemes, case or Unicode's classes part.
const ALPHABETS: [&str; 14] = [
    "ab",
    "abc",
    "abcdefghijklmnopqrstuvwxyz",
    "aeiouhwybcdgklmnprst",
    "aAbBzZ",
    "ab ",
    "0123456789",
    "0019-+._e ",
    "a1 ,.:;-_/\\\"'()[]{}<>=*#",
    "a \t\n\r\u{b}\u{c}\u{1c}\0",
    "aé",
    "aé한😀",
    "aeé\u{301}ßİıǅΣςﬁ",
    "a1 ²٣\u{a0}\u{85}\u{2028}\u{3000}",
];

/// One case's. It is never empty.
pub fn alphabet(draw: &mut Draw, literals: &[Value]) -> Vec<char> {
    let mut letters = Vec::from_iter(draw.pick(&ALPHABETS).chars());
    if !literals.is_empty() && draw.chance(30) {
        letters.truncate(2);
        for _ in 0..4 {
            letters.extend(
                draw.choose(literals)
                    .and_then(Value::text)
                    .unwrap_or_default()
                    .chars()
                    .take(8),
            );
        }
    }
    letters
}

/// The programs' own strings and numbers, with other letters between them.
pub fn of_words(
    draw: &mut Draw,
    literals: &[Value],
    alphabet: &[char],
    length: usize,
) -> Option<String> {
    let mut text = String::new();
    for _ in 0..draw.int(1, 1 + length / 2) {
        match draw.choose(literals)? {
            _ if draw.chance(20) => text.extend(draw.choose(alphabet)),
            Value::Text(word) if draw.chance(85) => text += word,
            Value::Text(word) => text += &word.to_lowercase(),
            _ => text += &draw.int(0, 12).to_string(),
        }
    }
    Some(text)
}
