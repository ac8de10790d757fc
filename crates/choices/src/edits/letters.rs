//! Makes the characters of strings plainer.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::integers::grouped;
use super::{Chunks, Family};
use crate::{Edit, Record, Strings};

/// How many replacements are tried for a character.
const REPLACEMENTS: usize = 4;

fn strings(record: &Record) -> impl Iterator<Item = usize> {
    (0..record.choices.len()).filter(|&choice| record.choices[choice].value.as_text().is_some())
}

/// The first character of the pattern, and then the first few of the same kind as `letter`.
fn replacement(pattern: &dyn Strings, letter: u8, index: usize) -> Option<u8> {
    let kinds = [b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9'];
    let kind = |byte: &u8| kinds.iter().position(|kind| kind.contains(byte));
    let alphabet = pattern.alphabet().iter().copied();
    let mut lower = alphabet.filter(|&other| other.is_ascii_graphic() && other < letter);
    let first = lower.next();
    let alike = lower.filter(|other| kind(other) == kind(&letter));
    first.into_iter().chain(alike).nth(index)
}

/// Replaces a letter throughout the input or exchanges it with a plainer one, and then does
/// the same for whole strings that occur more than once.
pub fn everywhere(record: &Record) -> Family {
    enum Target {
        /// With a choice in which it occurs.
        Letter(u8, usize),
        Copies(Vec<usize>),
    }
    let mut holders = BTreeMap::new();
    for choice in strings(record) {
        for &letter in record.text(choice) {
            holders.entry(letter).or_insert(choice);
        }
    }
    let mut items = Vec::new();
    for (letter, choice) in holders {
        items.push((Target::Letter(letter, choice), 2 * REPLACEMENTS));
    }
    for copies in grouped(strings(record), |choice| record.text(choice)) {
        let edits = 2 * record.text(copies[0]).len().min(32);
        items.extend((copies.len() > 1).then_some((Target::Copies(copies), edits)));
    }
    Family::new(items, |record, target, index| match *target {
        Target::Letter(letter, holder) => {
            let plainer = replacement(record.strings(holder)?, letter, index / 2)?;
            let change = |&byte: &u8| match byte {
                _ if byte == letter => plainer,
                _ if byte == plainer && index % 2 == 1 => letter,
                _ => byte,
            };
            let changed = |at| (at, Vec::from_iter(record.text(at).iter().map(change)));
            Edit::of(record, strings(record).map(changed))
        }
        Target::Copies(ref copies) => {
            let text = record.text(copies[0]);
            let shorter = match index % 2 {
                0 => text[..(index / 2).min(text.len() - 1)].to_vec(),
                _ => [&text[..index / 2], &text[index / 2 + 1..]].concat(),
            };
            Edit::of(record, copies.iter().map(|&choice| (choice, &shorter[..])))
        }
    })
}

/// Replaces a string by the plainest of its pattern, and then stretches of it by one letter.
pub fn in_chunks(record: &Record) -> Family {
    let mut items = Vec::new();
    for choice in strings(record) {
        let length = record.text(choice).len();
        items.push(((choice, None), 2));
        items.extend(Chunks::halving(length, length).map(|chunks| {
            let tries = if chunks.size == 1 { REPLACEMENTS } else { 1 };
            ((choice, Some((chunks, tries))), chunks.count() * tries)
        }));
    }
    items.sort_by_key(|((_, stretch), _)| {
        Reverse(stretch.map_or(usize::MAX, |(chunks, _)| chunks.size))
    });
    Family::new(items, |record, &(choice, stretch), index| {
        let (pattern, old) = (record.strings(choice)?, record.text(choice));
        let Some((chunks, tries)) = stretch else {
            return Edit::of(record, [(choice, &pattern.plainest(index * old.len())[..])]);
        };
        let range = chunks.get(index / tries);
        let plainer = replacement(pattern, *old[range.clone()].iter().max()?, index % tries)?;
        let mut text = old.to_vec();
        text[range].fill(plainer);
        Edit::of(record, [(choice, &text[..])])
    })
}

/// Drops any two characters of a short string, which keeps a symmetry that one cut would break.
pub fn two_at_once(record: &Record) -> Family {
    const LONGEST: usize = 16;
    let short = strings(record).map(|choice| (choice, record.text(choice).len()));
    let items = short
        .filter(|&(_, length)| length <= LONGEST)
        .map(|(choice, length)| (choice, length * length));
    Family::new(items, |record, &choice, index| {
        let text = record.text(choice);
        let (first, second) = (index / text.len(), index % text.len());
        let between = text.get(first + 1..second).filter(|_| first + 1 < second)?;
        let shorter = [&text[..first], between, &text[second + 1..]].concat();
        Edit::of(record, [(choice, shorter)])
    })
}
