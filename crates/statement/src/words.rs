//! What the words of a field may be: a few known ones, a shape, or any from an alphabet.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::expr::Id;
use crate::layout::{Layout, Places, ReadAs};

use crate::ranges::length_of;
use crate::reader::Reading;

const CLASSES: [(char, char); 3] = [('a', 'z'), ('A', 'Z'), ('0', '9')];

#[derive(Clone)]
pub enum Spelling {
    /// A whole pattern, which settles the length too.
    Pattern(String),
    Letters {
        letters: BTreeSet<char>,
        /// The class of the first letter, if it has its own.
        first: Option<&'static str>,
        /// Whether single spaces part the words.
        is_sentence: bool,
    },
}

/// A row of digits is a word if its length is what counts.
pub fn is_word(layout: &Layout, places: &Places, reading: &Reading, field: Id) -> bool {
    let is_digits = reading.has_only(field, |byte| byte.is_ascii_digit());
    let is_binary = reading.has_only(field, |byte| byte <= b'1');
    let longest = reading.texts(field).map(str::len).max().unwrap_or(0);
    let is_sized = || length_of(layout, places, reading, field).is_some();
    match layout.fields[field].read_as {
        _ if !reading.is_numeric(field) || layout.fields[field].length.is_some() => true,
        _ if !is_digits || places.counts.contains(&field) => false,
        ReadAs::Number => false,
        ReadAs::Word | ReadAs::Text => is_sized() || is_binary && longest >= 3,
        ReadAs::Unknown => {
            is_sized() && (is_binary || longest >= 4) && reading.values[field].len() >= 2
        }
    }
}

/// `compared` are the literals that the trusted program compares something with.
pub fn spelling(
    texts: &[&str],
    has_counted_length: bool,
    is_whole_line: bool,
    named: Option<&str>,
    compared: &[String],
) -> Spelling {
    let distinct = BTreeSet::from_iter(texts.iter().copied());
    let chars = || texts.iter().flat_map(|text| text.chars());
    let mut letters = BTreeSet::from_iter(chars());
    let has_spaces = letters.contains(&' ')
        || is_whole_line
            && !has_counted_length
            && named.is_some_and(|letters| letters.contains(' '));
    let is_loose = |text: &&str| text.starts_with(' ') || text.contains("  ");
    let is_sentence = has_spaces && !texts.iter().any(is_loose);
    let is_single = distinct.iter().all(|text| text.len() == 1);
    let is_compared = compared.iter().any(|word| distinct.contains(&**word));
    let is_vocabulary = !has_counted_length
        && !is_single
        && named.is_none()
        && distinct.len() <= 12
        && (is_compared && texts.len() > 1
            || distinct.len() <= 6 && texts.len() >= 2 * distinct.len());
    if is_vocabulary || chars().any(|letter| !matches!(letter, ' '..='~')) {
        return Spelling::Pattern(alternatives(distinct));
    }
    if let Some(pattern) = groups_of_digits(texts).filter(|_| !has_counted_length) {
        return Spelling::Pattern(pattern);
    }
    let all_are = |first: fn(&u8) -> bool, rest: fn(&u8) -> bool| {
        let mut parts = texts.iter().map(|text| text.as_bytes().split_first());
        parts.all(|parts| parts.is_some_and(|(head, tail)| first(head) && tail.iter().all(rest)))
    };
    let are_names = all_are(u8::is_ascii_uppercase, u8::is_ascii_lowercase);
    let are_numbers = all_are(|digit| matches!(digit, b'1'..=b'9'), u8::is_ascii_digit);
    let first = match () {
        () if is_single || has_counted_length || named.is_some() => None,
        () if are_names && texts.len() > 1 => Some("[A-Z]"),
        () if are_numbers && letters.len() > 2 => Some("[1-9]"),
        () => None,
    };
    letters.extend(named.unwrap_or_default().replace(' ', "").chars());
    for (from, to) in CLASSES.into_iter().filter(|_| named.is_none()) {
        let seen = letters.range(from..=to).count();
        let total = chars()
            .filter(|letter| (from..=to).contains(letter))
            .count();
        // Letters that seldom repeat are a few out of many.
        let is_open = if from == '0' {
            seen >= 5
        } else {
            seen >= 9 || seen >= 4 && total < 2 * seen && !is_single
        };
        letters.extend((from..=to).filter(|_| is_open));
    }
    let mut known = Vec::from_iter(compared.iter().filter_map(|word| word.parse().ok()));
    known.retain(char::is_ascii_graphic);
    if named.is_none() && known.iter().any(|letter| letters.contains(letter)) {
        letters.extend(known);
    }
    letters.retain(|&letter| {
        !(is_sentence && letter == ' ' || first == Some("[A-Z]") && letter.is_ascii_uppercase())
    });
    Spelling::Letters {
        letters,
        first,
        is_sentence,
    }
}

pub fn alternatives<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    words.into_iter().map(escaped).join("|")
}

pub fn escaped(text: &str) -> String {
    let escape = |text: String, mark: char| text.replace(mark, &format!(r"\{mark}"));
    r"\.[]{}()*+?^$|".chars().fold(text.into(), escape)
}

/// Such as times and dates. A group of a time has its usual range, and any other keeps to the samples.
fn groups_of_digits(texts: &[&str]) -> Option<String> {
    let is_mark = |letter: char| !letter.is_ascii_digit();
    let marks = |text: &&str| String::from_iter(text.matches(is_mark));
    let shared = texts.iter().map(marks).all_equal_value().ok()?;
    let is_shaped = !shared.is_empty()
        && shared.chars().all(|mark| ":/-., ".contains(mark))
        && !texts.iter().any(|text| text.split(is_mark).contains(""));
    let group = |nth: usize| {
        let seen =
            BTreeSet::from_iter(texts.iter().filter_map(|text| text.split(is_mark).nth(nth)));
        let all_below = |most: &str| {
            shared.starts_with(':') && seen.iter().all(|group| group.len() == 2 && *group < most)
        };
        match nth {
            0 if all_below("24") => "([01][0-9]|2[0-3])".to_owned(),
            _ if all_below("60") => "[0-5][0-9]".to_owned(),
            _ => format!("({})", alternatives(seen)),
        }
    };
    let (groups, marks) = ((0..=shared.len()).map(group), shared.matches(is_mark));
    is_shaped.then(|| groups.interleave(marks.map(escaped)).collect())
}

/// A bracket expression as POSIX has them, where a backslash is doubled.
pub fn class(letters: &BTreeSet<char>) -> String {
    let has = |letter| letters.contains(&letter).then_some(letter);
    let mut plain = letters.iter().copied().collect_vec();
    plain.retain(|&letter| !"][^-\\".contains(letter));
    let mut text = String::from_iter(has(']'));
    let follows = |&a: &char, &b: &char| {
        a as u32 + 1 == b as u32 && a.is_alphanumeric() && b.is_alphanumeric()
    };
    for run in plain.chunk_by(follows) {
        match run {
            [first, _, _, .., last] => text.extend([*first, '-', *last]),
            few => text.extend(few),
        }
    }
    text.extend(has('\\').map(|_| r"\\"));
    text.extend(has('['));
    text.extend(has('^').map(|_| if text.is_empty() { r"\^" } else { "^" }));
    text.extend(has('-'));
    format!("[{text}]")
}
