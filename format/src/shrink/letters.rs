//! Makes the characters of strings plainer.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::edit::Edit;
use super::integers::grouped;
use super::trace::Trace;
use super::{Chunks, Pass};
use crate::generate::simplest_match;
use crate::number::Value;
use crate::pattern::Pattern;

/// How many replacements are tried for a character.
const REPLACEMENTS: usize = 4;

fn strings<'t>(trace: &'t Trace) -> impl Iterator<Item = usize> + 't {
    (0..trace.tokens.len()).filter(|&token| trace.tokens[token].value.as_text().is_some())
}

/// The first character of the pattern, and then the first few of the same kind as `letter`.
fn replacement(pattern: &Pattern, letter: u8, index: usize) -> Option<u8> {
    let kind = |byte: u8| {
        (
            byte.is_ascii_lowercase(),
            byte.is_ascii_uppercase(),
            byte.is_ascii_digit(),
        )
    };
    let mut lower = pattern
        .alphabet
        .iter()
        .copied()
        .filter(|&other| other.is_ascii_graphic() && other < letter);
    match (lower.next(), index) {
        (first, 0) => first,
        _ => lower
            .filter(|&other| kind(other) == kind(letter))
            .nth(index - 1),
    }
}

/// Replaces a letter throughout the input or exchanges it with a plainer one, and then does
/// the same for whole strings that occur more than once.
pub fn everywhere<'a>(trace: &Rc<Trace<'a>>) -> Pass<'a> {
    enum Subject {
        /// With a token in which it occurs.
        Letter(u8, usize),
        Copies(Vec<usize>),
    }
    let mut holders = BTreeMap::new();
    for token in strings(trace) {
        for &letter in trace.text(token) {
            holders.entry(letter).or_insert(token);
        }
    }
    let letters = holders
        .into_iter()
        .map(|(letter, token)| (Subject::Letter(letter, token), 2 * REPLACEMENTS));
    let copies = grouped(strings(trace).map(|token| (token, trace.text(token))));
    let copies = copies
        .into_iter()
        .filter(|copies| copies.len() > 1)
        .map(|copies| {
            let edits = 2 * trace.text(copies[0]).len().min(32);
            (Subject::Copies(copies), edits)
        });
    super::pass(
        trace,
        letters.chain(copies),
        |trace, subject, index| match *subject {
            Subject::Letter(letter, holder) => {
                let plainer = replacement(trace.patterns.get(&holder)?, letter, index / 2)?;
                let change = |&byte: &u8| match byte {
                    _ if byte == letter => plainer,
                    _ if byte == plainer && index % 2 == 1 => letter,
                    _ => byte,
                };
                let changed = |token| {
                    Value::from(&trace.text(token).iter().map(change).collect::<Vec<u8>>()[..])
                };
                Edit::of(trace, strings(trace).map(|token| (token, changed(token))))
            }
            Subject::Copies(ref copies) => {
                let text = trace.text(copies[0]);
                let shorter = match index % 2 {
                    0 => text[..(index / 2).min(text.len() - 1)].to_vec(),
                    _ => [&text[..index / 2], &text[index / 2 + 1..]].concat(),
                };
                Edit::of(trace, copies.iter().map(|&token| (token, &shorter[..])))
            }
        },
    )
}

/// Replaces a string by the plainest of its pattern, and then stretches of it by one letter.
pub fn in_chunks<'a>(trace: &Rc<Trace<'a>>) -> Pass<'a> {
    let mut items = Vec::new();
    for token in strings(trace) {
        let length = trace.text(token).len();
        items.push(((token, None), 2));
        items.extend(Chunks::halving(length, length).map(|chunks| {
            let tries = if chunks.size == 1 { REPLACEMENTS } else { 1 };
            ((token, Some((chunks, tries))), chunks.count() * tries)
        }));
    }
    items.sort_by_key(|((_, stretch), _)| {
        Reverse(stretch.map_or(usize::MAX, |(chunks, _)| chunks.size))
    });
    super::pass(trace, items, |trace, &(token, stretch), index| {
        let (pattern, old) = (trace.patterns.get(&token)?, trace.text(token));
        let Some((chunks, tries)) = stretch else {
            return Edit::of(
                trace,
                [(token, &simplest_match(pattern, index * old.len())[..])],
            );
        };
        let range = chunks.get(index / tries);
        let plainer = replacement(pattern, *old[range.clone()].iter().max()?, index % tries)?;
        let mut text = old.to_vec();
        text[range].fill(plainer);
        Edit::of(trace, [(token, &text[..])])
    })
}

/// Drops any two characters of a short string, which keeps a symmetry that one cut would break.
pub fn two_at_once<'a>(trace: &Rc<Trace<'a>>) -> Pass<'a> {
    const LONGEST: usize = 16;
    let short = strings(trace).map(|token| (token, trace.text(token).len()));
    let items = short
        .filter(|&(_, length)| length <= LONGEST)
        .map(|(token, length)| (token, length * length));
    super::pass(trace, items, |trace, &token, index| {
        let text = trace.text(token);
        let (first, second) = (index / text.len(), index % text.len());
        let between = text
            .get(first + 1..second)
            .filter(|between| !between.is_empty())?;
        Edit::of(
            trace,
            [(
                token,
                &[&text[..first], between, &text[second + 1..]].concat()[..],
            )],
        )
    })
}
