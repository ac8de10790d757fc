//! testlib's patterns. Matching is greedy and never goes back, spaces are ignored unless escaped,
//! and a group stands only at the end.

use banrye_choices::pattern::wide::{self, Stretch};
use banrye_choices::pattern::{Class, Node, Part, Pattern};

pub const UNBOUNDED: usize = i32::MAX as usize;
/// Of a pattern's source, and of its items once each alternative has its own.
const MOST_PARTS: usize = 10_000;
pub const MALFORMED: &str = "this pattern is malformed, or passes the limit of 10000 parts";

/// A character, and whether it was escaped.
type Symbol = (u8, bool);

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
    let mut root = sequence(&symbols, blanks, 0)?;
    (written_out(&root, 0) <= MOST_PARTS).then_some(())?;
    // A token is never empty.
    root.shortest = root.shortest.max(blanks.contains(&b' ').into());
    root.longest = root.longest.max(root.shortest);
    let parts = root.parts();
    let is_word = parts.iter().any(|part| matches!(part, Part::Choice(_)))
        && !parts
            .iter()
            .any(|part| matches!(part, Part::Repeat(_, _, 2..)));
    Some(Pattern::new(source, root, is_word, named(&symbols)))
}

pub fn matches(pattern: &Pattern, text: &[u8]) -> bool {
    rest(&pattern.root, text).is_some_and(<[u8]>::is_empty)
}

/// Whether a text matches, and has only whole characters that the pattern can have meant.
pub fn is_written_as(pattern: &Pattern, text: &[u8]) -> bool {
    str::from_utf8(text).is_ok() && pattern.can_mean(text, &[]) && matches(pattern, text)
}

/// What a node leaves of a text. Nothing follows a choice, so it must leave nothing.
fn rest<'t>(node: &Node, text: &'t [u8]) -> Option<&'t [u8]> {
    match &node.part {
        Part::Sequence(parts) => parts.iter().try_fold(text, |text, part| rest(part, text)),
        Part::Choice(parts) => {
            (parts.iter().filter_map(|part| rest(part, text))).find(|rest| rest.is_empty())
        }
        Part::Repeat(inner, least, most) => match &inner.part {
            Part::Class(class) => Some(class.run(text, *most)).filter(|run| run >= least),
            _ => None,
        }
        .map(|run| &text[run..]),
        _ => None,
    }
}

/// The items of all alternatives of a node, each of which follows so many others.
fn written_out(node: &Node, before: usize) -> usize {
    match &node.part {
        Part::Sequence(parts) => written_out(&parts[parts.len() - 1], before + parts.len() - 1),
        Part::Choice(parts) => parts.iter().map(|part| written_out(part, before)).sum(),
        _ => before + 1,
    }
}

fn named(symbols: &[Symbol]) -> Vec<Stretch> {
    // An escaped hyphen makes no range.
    let bytes = symbols.iter().filter(|&&symbol| symbol != (b'-', true));
    wide::named_in(&Vec::from_iter(bytes.map(|symbol| symbol.0)))
}

fn sequence(mut symbols: &[Symbol], blanks: &[u8], depth: usize) -> Option<Node> {
    let mut items = Vec::new();
    while !symbols.is_empty() && depth < 64 {
        let (mut open, mut start, mut first_close) = (0isize, 0, None);
        let mut alternatives = Vec::new();
        for (at, symbol) in symbols.iter().enumerate() {
            match symbol {
                (b'(', false) => open += 1,
                (b')', false) => {
                    open -= 1;
                    first_close = first_close.or((open == 0).then_some(at));
                }
                _ if open < 0 => return None,
                (b'|', false) if open == 0 => {
                    alternatives.push(sequence(&symbols[start..at], blanks, depth + 1)?);
                    start = at + 1;
                }
                _ => {}
            }
        }
        // So a group that does not stand at the end is malformed, once its `(` has gone as a letter.
        (open == 0).then_some(())?;
        if start > 0 {
            alternatives.push(sequence(&symbols[start..], blanks, depth + 1)?);
            items.push(Part::Choice(alternatives).into());
            break;
        } else if symbols[0] == (b'(', false) && first_close == Some(symbols.len() - 1) {
            items.push(sequence(&symbols[1..symbols.len() - 1], blanks, depth + 1)?);
            break;
        }
        let class = Box::new(Part::Class(class(&mut symbols, blanks)?).into());
        let (least, most) = counts(&mut symbols)?;
        items.push(Part::Repeat(class, least, most).into());
    }
    (!items.is_empty()).then(|| Part::Sequence(items).into())
}

/// What stands between a bracket at the start and the one that closes it.
fn enclosed<'a>(symbols: &mut &'a [Symbol], close: u8) -> Option<&'a [Symbol]> {
    let end = symbols.iter().position(|&it| it == (close, false))?;
    Some(&symbols.split_off(..=end)?[1..end])
}

fn class(symbols: &mut &[Symbol], blanks: &[u8]) -> Option<Class> {
    let mut members = [false; 256];
    let (mut inside, is_negated, wide) = match symbols {
        [(b'[', false), (b'^', false), ..] => (&enclosed(symbols, b']')?[1..], true, Vec::new()),
        [(b'[', false), ..] => enclosed(symbols, b']').map(|all| (all, false, named(all)))?,
        _ => (symbols.split_off(..1)?, false, Vec::new()),
    };
    while let Some(&(from, _)) = inside.split_off_first() {
        let mut to = from;
        if let [(b'-', false), (last, _), rest @ ..] = inside {
            (to, inside) = (*last, rest);
        }
        // testlib's bytes are signed.
        let range = Some(from as i8..=to as i8).filter(|range| !range.is_empty())?;
        range.for_each(|byte| members[usize::from(byte as u8)] = true);
    }
    let bytes = (0..=u8::MAX).filter(|&byte| members[usize::from(byte)] != is_negated);
    let mut class = Class::new(bytes, blanks);
    if class.has(b'\n') && !blanks.contains(&b'\n') && !class.preferred.contains(&b'\n') {
        class.preferred.push(b'\n');
    }
    let place = |plain: &u8| class.preferred.iter().position(|byte| byte == plain);
    let plainest = b"a0A.".iter().find_map(place);
    class.preferred.rotate_left(plainest.unwrap_or(0));
    class.wide = wide;
    Some(class)
}

fn counts(symbols: &mut &[Symbol]) -> Option<(usize, usize)> {
    let counts = match symbols.first() {
        Some((b'?', false)) => (0, 1),
        Some((b'*', false)) => (0, UNBOUNDED),
        Some((b'+', false)) => (1, UNBOUNDED),
        Some((b'{', false)) => {
            let text = String::from_iter(enclosed(symbols, b'}')?.iter().map(|it| it.0 as char));
            let count = |count: &str| Some(count.parse::<usize>().ok()?.min(UNBOUNDED));
            let mut counts = text.split_terminator(',').map(count);
            let least = counts.next()??;
            let most = counts.next().unwrap_or(Some(least))?;
            return (least <= most && counts.next().is_none()).then_some((least, most));
        }
        _ => return Some((1, 1)),
    };
    symbols.split_off_first().map(|_| counts)
}

#[cfg(test)]
mod tests {
    use banrye_choices::Draw;
    use banrye_choices::pattern::Sampler;
    use banrye_choices::style::Style;

    use super::*;

    fn sample(pattern: &Pattern, draw: &mut Draw, length: usize) -> Vec<u8> {
        let style = Style::drawn(draw);
        Sampler::new(draw, style, None).sample(pattern, Some(length))
    }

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
            let pattern = parse(source.as_bytes(), b"\n").unwrap();
            assert!(
                matching
                    .iter()
                    .all(|text| matches(&pattern, text.as_bytes())),
                "{source}"
            );
            assert!(
                !others.iter().any(|text| matches(&pattern, text.as_bytes())),
                "{source}"
            );
        }
    }

    #[test]
    fn what_testlib_calls_illegal_is_malformed() {
        for source in ["(ab)+", "(a|b)c", "[(]", "a)", "[z-a]", "[a-é]", "a{1,2,3}"] {
            assert!(parse(source.as_bytes(), b"").is_none(), "{source}");
        }
        assert!(matches(&parse(b"[()]+", b"").unwrap(), b")("));
    }

    #[test]
    fn a_class_is_written_with_the_whole_characters_that_it_names() {
        for (source, named) in [
            ("[가나다]{1,30}", "가나다"),
            ("[aé😀]{4,30}", "aé😀"),
            ("[α-γ]+", "αβγ"),
            ("가위|보", "가보위"),
        ] {
            let pattern = parse(source.as_bytes(), b"").unwrap();
            let mut seen = std::collections::BTreeSet::new();
            for seed in 0..200 {
                let mut draw = Draw::seeded("wide", seed, 0);
                let length = draw.int(4, 30);
                let text = sample(&pattern, &mut draw, length);
                assert!(is_written_as(&pattern, &text), "{source}");
                seen.extend(String::from_utf8(text).unwrap().chars());
            }
            assert_eq!(String::from_iter(seen), named);
        }
        let (pattern, mixed) = (parse("[가나]+".as_bytes(), b"").unwrap(), "ꂘ".as_bytes());
        assert!(matches(&pattern, mixed) && !is_written_as(&pattern, mixed));
    }

    #[test]
    fn any_source_is_refused_or_gives_samples_within_its_lengths() {
        let mut parsed = 0;
        for seed in 0..20_000 {
            let mut draw = Draw::seeded("pattern", seed, 0);
            let source: Vec<u8> = (0..draw.int(0, 9))
                .map(|_| draw.pick(b"ab[]^-(){}|,12?*+\\"))
                .collect();
            if let Some(pattern) = parse(&source, b"\n") {
                let text = sample(&pattern, &mut draw, 3);
                assert!(
                    text.len() <= pattern.root.longest
                        && text.iter().all(|byte| pattern.alphabet.contains(byte))
                );
                parsed += 1;
            }
        }
        assert!(parsed > 5000);
    }
}
