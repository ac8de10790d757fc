//! testlib's patterns. Matching is greedy and never goes back, spaces are ignored unless escaped,
//! and a group stands only at the end.

use banrye_choices::wide::{self, Stretch};
use banrye_choices::{Draw, Strings};
use serde::{Deserialize, Serialize};

pub const UNBOUNDED: usize = i32::MAX as usize;
/// Of a pattern's source, and of its items once each alternative has its own.
const MOST_PARTS: usize = 10_000;
pub const MALFORMED: &str = "this pattern is malformed, or passes the limit of 10000 parts";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Item {
    members: [u128; 2],
    /// The members that are worth writing, ascending.
    alphabet: Vec<u8>,
    /// The characters outside ASCII that its class names.
    wide: Vec<Stretch>,
    least: usize,
    most: usize,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Pattern {
    alternatives: Vec<Vec<Item>>,
    pub alphabet: Vec<u8>,
    /// If a class names characters outside ASCII, all that the pattern names.
    wide: Vec<Stretch>,
    pub shortest: usize,
    pub longest: usize,
}

/// A character, and whether it was escaped.
type Symbol = (u8, bool);

impl Item {
    fn has(&self, byte: u8) -> bool {
        self.members[usize::from(byte / 128)] >> (byte % 128) & 1 == 1
    }
}

impl Pattern {
    /// `blanks` may not be written, though the pattern may allow them. `None` if it is malformed.
    pub fn parse(source: &[u8], blanks: &[u8]) -> Option<Pattern> {
        let mut symbols = Vec::new();
        let mut bytes = source.iter().copied();
        while let Some(byte) = bytes.next() {
            match byte {
                b' ' => {}
                b'\\' => symbols.push((bytes.next()?, true)),
                _ => symbols.push((byte, false)),
            }
        }
        (symbols.len() <= MOST_PARTS).then_some(())?;
        let mut alternatives = alternatives(&symbols, 0)?;
        let (mut alphabet, mut has_wide_class) = (Vec::new(), false);
        for item in alternatives.iter_mut().flatten() {
            let allowed: Vec<u8> = (0..=u8::MAX)
                .filter(|&byte| item.has(byte) && !blanks.contains(&byte))
                .collect();
            item.alphabet = allowed
                .iter()
                .copied()
                .filter(|byte| (b' '..=b'~').contains(byte) || *byte == b'\n')
                .collect();
            if !item.wide.is_empty() {
                alphabet.extend(allowed.iter().filter(|byte| !byte.is_ascii()));
                has_wide_class = true;
            } else if item.alphabet.is_empty() {
                item.alphabet = allowed;
            }
            alphabet.extend(&item.alphabet);
        }
        alphabet.sort_unstable();
        alphabet.dedup();
        let shortest = alternatives
            .iter()
            .map(|items| lengths(items).0)
            .min()?
            .max(usize::from(blanks.contains(&b' ')));
        let longest = alternatives
            .iter()
            .map(|items| lengths(items).1)
            .max()?
            .max(shortest);
        Some(Pattern {
            alternatives,
            alphabet,
            wide: named(if has_wide_class { &symbols } else { &[] }),
            shortest,
            longest,
        })
    }

    pub fn matches(&self, text: &[u8]) -> bool {
        self.alternatives.iter().any(|items| {
            let consume = |at: usize, item: &Item| {
                let run = text[at..]
                    .iter()
                    .take(item.most)
                    .take_while(|&&byte| item.has(byte))
                    .count();
                (run >= item.least).then_some(at + run)
            };
            items.iter().try_fold(0, consume) == Some(text.len())
        })
    }

    /// Whether a text matches, and has only whole characters that the pattern can have meant.
    pub fn is_written_as(&self, text: &[u8]) -> bool {
        let strangers = wide::strangers(text, &self.wide);
        strangers.is_some_and(|mut strangers| self.wide.is_empty() || strangers.next().is_none())
            && self.matches(text)
    }

    /// Whether it lists words, so that a length is no choice of its own.
    pub fn is_words(&self) -> bool {
        self.alternatives
            .iter()
            .flatten()
            .all(|item| item.most <= 1)
            && self.alternatives.len() > 1
    }

    /// A match of about this length. `spell` gives each character, from an alphabet and its place.
    pub fn sample(
        &self,
        draw: &mut Draw,
        length: usize,
        spell: &mut dyn FnMut(&mut Draw, &[u8], usize) -> u8,
    ) -> Vec<u8> {
        let (count, first) = (
            self.alternatives.len(),
            draw.int(0, self.alternatives.len() - 1),
        );
        let mut in_turn = (0..count).map(|step| &self.alternatives[(first + step) % count]);
        let fitting = in_turn.find(|items| {
            self.is_words() || (lengths(items).0..=lengths(items).1).contains(&length)
        });
        let items = fitting.unwrap_or(&self.alternatives[first]);
        let mut spare = if self.is_words() {
            draw.int(0, 2)
        } else {
            length.saturating_sub(lengths(items).0)
        };
        let mut text = Vec::with_capacity(length);
        let (least, most) = lengths(items);
        let mut room_later = most - least;
        for item in items {
            room_later -= item.most - item.least;
            if item.alphabet.is_empty() && item.wide.is_empty() {
                continue;
            }
            let most = spare.min(item.most - item.least);
            let extra = draw.int(spare.saturating_sub(room_later).min(most), most);
            spare -= extra;
            if !item.wide.is_empty() {
                let run = wide::Run {
                    named: &item.wide,
                    holds: &|byte| item.has(byte),
                    narrow: &item.alphabet,
                    least: item.least,
                    most: item.most,
                };
                run.write(draw, item.least + extra, &mut text);
                continue;
            }
            for _ in 0..item.least + extra {
                text.push(spell(draw, &item.alphabet, text.len()));
            }
        }
        text
    }

    /// The text cut or continued to a length.
    pub fn resized(&self, text: &[u8], length: usize) -> Vec<u8> {
        match text {
            [] => self.plainest(length),
            _ => {
                let mut longer: Vec<u8> = text.iter().copied().cycle().take(length + 1).collect();
                longer.truncate(wide::whole_characters(&longer, 0..length).end);
                longer
            }
        }
    }
}

impl Strings for Pattern {
    fn alphabet(&self) -> &[u8] {
        &self.alphabet
    }

    fn shortest(&self) -> usize {
        self.shortest
    }

    fn plainest(&self, length: usize) -> Vec<u8> {
        let plainest = |alphabet: &[u8]| {
            b"a0A."
                .iter()
                .copied()
                .find(|byte| alphabet.contains(byte))
                .unwrap_or(alphabet[0])
        };
        self.sample(&mut Draw::from_bytes(&[]), length, &mut |_, alphabet, _| {
            plainest(alphabet)
        })
    }
}

fn named(symbols: &[Symbol]) -> Vec<Stretch> {
    // An escaped hyphen makes no range.
    let bytes = symbols.iter().filter(|&&symbol| symbol != (b'-', true));
    wide::named_in(&Vec::from_iter(bytes.map(|symbol| symbol.0)))
}

fn lengths(items: &[Item]) -> (usize, usize) {
    items.iter().fold((0, 0), |(least, most), item| {
        (least + item.least, most + item.most)
    })
}

fn alternatives(mut symbols: &[Symbol], depth: usize) -> Option<Vec<Vec<Item>>> {
    let mut items = Vec::new();
    while !symbols.is_empty() && depth < 64 {
        let (mut open, mut bars, mut first_close) = (0isize, Vec::new(), None);
        for (at, symbol) in symbols.iter().enumerate() {
            match symbol {
                (b'(', false) => open += 1,
                (b')', false) => {
                    open -= 1;
                    first_close = first_close.or((open == 0).then_some(at));
                }
                _ if open < 0 => return None,
                (b'|', false) if open == 0 => bars.push(at),
                _ => {}
            }
        }
        // So a group that does not stand at the end is malformed, once its `(` has gone as a letter.
        (open == 0).then_some(())?;
        let parts: Vec<&[Symbol]> = if !bars.is_empty() {
            let starts = std::iter::once(0).chain(bars.iter().map(|bar| bar + 1));
            starts
                .zip(bars.iter().copied().chain([symbols.len()]))
                .map(|(start, end)| &symbols[start..end])
                .collect()
        } else if symbols[0] == (b'(', false) && first_close == Some(symbols.len() - 1) {
            vec![&symbols[1..symbols.len() - 1]]
        } else {
            items.push(item(&mut symbols)?);
            continue;
        };
        let tails = parts
            .into_iter()
            .map(|part| alternatives(part, depth + 1))
            .collect::<Option<Vec<_>>>()?;
        let tails = tails.concat();
        let parts = tails.iter().map(|tail| items.len() + tail.len());
        (parts.sum::<usize>() <= MOST_PARTS).then_some(())?;
        return Some(
            tails
                .into_iter()
                .map(|tail| [items.clone(), tail].concat())
                .collect(),
        );
    }
    (!items.is_empty()).then(|| vec![items])
}

/// What stands between a bracket at the start and the one that closes it.
fn enclosed<'a>(symbols: &mut &'a [Symbol], close: u8) -> Option<&'a [Symbol]> {
    let end = symbols
        .iter()
        .position(|&symbol| symbol == (close, false))?;
    let inside = &symbols[1..end];
    *symbols = &symbols[end + 1..];
    Some(inside)
}

fn item(symbols: &mut &[Symbol]) -> Option<Item> {
    let mut members = [0u128; 2];
    let mut add = |byte: u8| members[usize::from(byte / 128)] |= 1 << (byte % 128);
    let (mut is_negated, mut wide) = (false, Vec::new());
    if symbols[0] == (b'[', false) {
        let mut inside = enclosed(symbols, b']')?;
        if let [(b'^', false), rest @ ..] = inside {
            (is_negated, inside) = (true, rest);
        } else {
            wide = named(inside);
        }
        loop {
            inside = match inside {
                [(from, _), (b'-', false), (to, _), rest @ ..] => {
                    // testlib's bytes are signed.
                    let (from, to) = (*from as i8, *to as i8);
                    (from <= to).then_some(())?;
                    (from..=to).for_each(|byte| add(byte as u8));
                    rest
                }
                [(only, _), rest @ ..] => (add(*only), rest).1,
                [] => break,
            };
        }
    } else {
        add(symbols.split_off_first()?.0);
    }
    let (least, most) = match symbols.first() {
        Some((b'{', false)) => {
            let counts: String = enclosed(symbols, b'}')?
                .iter()
                .map(|symbol| char::from(symbol.0))
                .collect();
            let mut counts = counts.split_terminator(',').map(|count| {
                count
                    .parse::<usize>()
                    .ok()
                    .map(|count| count.min(UNBOUNDED))
            });
            let least = counts.next()??;
            let most = counts.next().unwrap_or(Some(least))?;
            (least <= most && counts.next().is_none()).then_some((least, most))?
        }
        Some(&(mark @ (b'?' | b'*' | b'+'), false)) => {
            symbols.split_off_first();
            (
                usize::from(mark == b'+'),
                if mark == b'?' { 1 } else { UNBOUNDED },
            )
        }
        _ => (1, 1),
    };
    Some(Item {
        members: members.map(|word| if is_negated { !word } else { word }),
        alphabet: Vec::new(),
        wide,
        least,
        most,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_as_testlib_documents() {
        for (source, matching, others) in [
            ("[a-z]{1,5}", &["a", "hello"][..], &["", "hellos", "A"][..]),
            ("mike|john", &["mike", "john"], &["mikeohn"]),
            ("-?[1-9][0-9]{0,3}", &["-9999", "7"], &["07", "-"]),
            ("id-([ac]|b{2})", &["id-a", "id-bb"], &["id-b"]),
            ("[^0-9]*", &["", "x y"], &["x1"]),
            ("[0-9]?1", &["01"], &["1"]),
            (r"NO SO\ LU", &["NOSO LU"], &["NO SO LU"]),
            (r"[+\-*.]a.", &["-a.", ".a."], &[",a.", "+ab"]),
            ("[a-]", &["-"], &["b"]),
        ] {
            let pattern = Pattern::parse(source.as_bytes(), b"\n").unwrap();
            assert!(
                matching.iter().all(|text| pattern.matches(text.as_bytes())),
                "{source}"
            );
            assert!(
                !others.iter().any(|text| pattern.matches(text.as_bytes())),
                "{source}"
            );
        }
    }

    #[test]
    fn what_testlib_calls_illegal_is_malformed() {
        for source in ["(ab)+", "(a|b)c", "[(]", "a)", "[z-a]", "[a-é]", "a{1,2,3}"] {
            assert!(Pattern::parse(source.as_bytes(), b"").is_none(), "{source}");
        }
        assert!(Pattern::parse(b"[()]+", b"").unwrap().matches(b")("));
    }

    #[test]
    fn a_class_is_written_with_the_whole_characters_that_it_names() {
        for (source, named) in [
            ("[가나다]{1,30}", "가나다"),
            ("[aé😀]{4,30}", "aé😀"),
            ("[α-γ]+", "αβγ"),
            ("가위|보", "가보위"),
        ] {
            let pattern = Pattern::parse(source.as_bytes(), b"").unwrap();
            let mut seen = std::collections::BTreeSet::new();
            for seed in 0..200 {
                let mut draw = Draw::seeded("wide", seed, 0);
                let length = draw.int(4, 30);
                let text = pattern.sample(&mut draw, length, &mut |draw, all, _| draw.pick(all));
                assert!(pattern.is_written_as(&text), "{source}");
                seen.extend(String::from_utf8(text).unwrap().chars());
            }
            assert_eq!(String::from_iter(seen), named);
        }
        let (pattern, mixed) = (
            Pattern::parse("[가나]+".as_bytes(), b"").unwrap(),
            "ꂘ".as_bytes(),
        );
        assert!(pattern.matches(mixed) && !pattern.is_written_as(mixed));
    }

    #[test]
    fn any_source_is_refused_or_gives_samples_within_its_lengths() {
        let mut parsed = 0;
        for seed in 0..20_000 {
            let mut draw = Draw::seeded("pattern", seed, 0);
            let source: Vec<u8> = (0..draw.int(0, 9))
                .map(|_| draw.pick(b"ab[]^-(){}|,12?*+\\"))
                .collect();
            if let Some(pattern) = Pattern::parse(&source, b"\n") {
                let text =
                    pattern.sample(&mut draw, 3, &mut |draw, alphabet, _| draw.pick(alphabet));
                assert!(
                    text.len() <= pattern.longest
                        && text.iter().all(|byte| pattern.alphabet.contains(byte))
                );
                parsed += 1;
            }
        }
        assert!(parsed > 5000);
    }
}
