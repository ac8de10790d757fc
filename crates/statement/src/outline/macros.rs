//! Expands the macros that hide a loop, a read or a size from the parser.

use std::ops::Range;

use regex_lite::Captures;

use crate::pattern::Pattern;

const LONGEST_DEFINITION: usize = 1000;
const LONGEST_CALL: usize = 300;
/// In bytes read and written for the uses of macros. Later uses stay as they are.
const MOST_WORK: usize = 1 << 20;

static DEFINITION: Pattern =
    Pattern::new(r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)(?:\(([\w\s,]*)\))?[ \t]+(.*)$");
static MATTERS: Pattern = Pattern::new(r"\b(for|while|cin|scanf)\b|^\d+\s*$|^\w+\(\w+,");
static WORD: Pattern = Pattern::new(r"\w+");

pub fn expanded(source: &str) -> String {
    let mut text = DEFINITION.replace_all(source, "").into_owned();
    let mut work = 0;
    let definitions = Vec::from_iter(DEFINITION.captures_iter(source).take(500));
    // A later macro may use an earlier one.
    for found in definitions.iter().rev() {
        let body = found[3].split("//").next().unwrap_or_default();
        if !MATTERS.is_match(body) || found[0].len() > LONGEST_DEFINITION || work > MOST_WORK {
            continue;
        }
        let parameters = found.get(2).map(|list| list.as_str().split(','));
        let (mut new, mut done) = (String::new(), 0);
        for name in uses(&found[1], &text) {
            work += body.len();
            if work > MOST_WORK {
                break;
            }
            let call = match parameters {
                Some(_) => arguments(&text[name.end..]),
                None => Some((Vec::new(), 0)),
            };
            let Some((arguments, length)) = call.filter(|_| name.start >= done) else {
                continue;
            };
            let argument = |word: &Captures| {
                let mut pairs = parameters.clone().into_iter().flatten().zip(&arguments);
                let pair = pairs.find(|(parameter, _)| parameter.trim() == &word[0]);
                pair.map_or(&word[0], |(_, argument)| argument).to_owned()
            };
            new += &text[done..name.start];
            let expansion = WORD.replace_all(body, argument);
            work += expansion.len();
            new += &expansion;
            done = name.end + length;
        }
        text = new + &text[done..];
    }
    text
}

/// Where the name stands as a whole word.
fn uses(name: &str, text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let places = text.match_indices(name).map(|(at, _)| at..at + name.len());
    places.filter(move |place| {
        !text[..place.start].ends_with(is_in_word) && !text[place.end..].starts_with(is_in_word)
    })
}

/// Those of the call whose bracket the text starts with, and the call's length.
fn arguments(text: &str) -> Option<(Vec<&str>, usize)> {
    let mut start = text.len() - text.trim_start().strip_prefix('(')?.len();
    let (mut found, mut depth, first) = (Vec::new(), 0, start);
    for (at, byte) in text.bytes().enumerate().skip(first).take(LONGEST_CALL) {
        match byte {
            b',' | b')' if depth == 0 => {
                found.push(&text[start..at]);
                start = at + 1;
                if byte == b')' {
                    return Some((found, start));
                }
            }
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth -= 1,
            _ => {}
        }
    }
    None
}
