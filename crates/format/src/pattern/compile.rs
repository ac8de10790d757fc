//! Turns the text of a regular expression into a [`Pattern`].

use banrye_choices::pattern::wide::{self, Stretch};
use banrye_choices::pattern::{Class, Node, Part, Pattern};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{self, Hir, HirKind, Look};

use crate::limits::{NESTING, OUTPUT_BYTES, REGEX_BYTES, REPEATS};

const WIDE: &str = "wide";
const NO_UNICODE: &str = "classes hold bytes, not Unicode";

pub fn compile(source: &[u8]) -> Result<Pattern, String> {
    if source.len() > REGEX_BYTES {
        return Err(format!(
            "the regular expression passes the limit of {REGEX_BYTES} bytes"
        ));
    }
    let (translated, wide_classes) = translate(source)?;
    let root = ParserBuilder::new()
        .unicode(false)
        .utf8(false)
        .dot_matches_new_line(true)
        // The parser counts a group, its repetition, its alternatives and their sequence apart.
        .nest_limit(4 * NESTING as u32 + 4)
        .build()
        .parse(&translated)
        .map_err(|error| explain(&error))
        .and_then(|tree| node(&tree, &wide_classes))
        .map_err(|reason| format!("bad regular expression: {reason}"))?;
    if root.shortest > OUTPUT_BYTES {
        return Err(format!(
            "the shortest match passes the limit of {OUTPUT_BYTES} bytes"
        ));
    }
    let is_open = |part: &Part| matches!(*part, Part::Repeat(_, min, max) if max > min.max(1));
    let is_word = root.longest <= 32 && !root.parts().into_iter().any(is_open);
    Ok(Pattern::new(source, root, is_word, wide::named_in(source)))
}

fn explain(error: &regex_syntax::Error) -> String {
    use regex_syntax::ast::ErrorKind::{DecimalInvalid, NestLimitExceeded};
    match error {
        regex_syntax::Error::Parse(error) => match error.kind() {
            NestLimitExceeded(limit) => format!("it nests deeper than the limit of {limit} levels"),
            DecimalInvalid => format!("a count passes the limit of {REPEATS}"),
            other => other.to_string(),
        },
        regex_syntax::Error::Translate(error) => error.kind().to_string(),
        other => other.to_string(),
    }
}

/// Escapes what is an ordinary character in POSIX syntax but special to the library.
///
/// A class that names characters outside ASCII goes into a group that is named for its place in
/// the list of them, since the library keeps only its bytes.
fn translate(source: &[u8]) -> Result<(String, Vec<Vec<Stretch>>), String> {
    let (mut out, mut wide_classes) = (String::new(), Vec::new());
    let (mut first_member, mut class_start) = (None, 0);
    let mut at = 0;
    while at < source.len() {
        let in_class = first_member.is_some();
        let hex = |byte: u8| format!("\\x{byte:02x}");
        let verbatim = |length: usize| {
            let text = String::from_utf8_lossy(&source[at..at + length]);
            (text.into_owned(), length)
        };
        let (text, length) = match source[at..] {
            [b'\\', byte, ..] if byte.is_ascii_alphanumeric() => verbatim(2),
            [b'\\', byte, ..] => (hex(byte), 2),
            [b'[', b':', ref rest @ ..] if in_class => {
                let name = rest.iter().take_while(|c| c.is_ascii_lowercase()).count();
                if rest[name..].starts_with(b":]") {
                    verbatim(name + 4)
                } else {
                    (hex(b'['), 1)
                }
            }
            [b'[', ref rest @ ..] if !in_class => {
                first_member = Some(at + 1 + usize::from(rest.starts_with(b"^")));
                class_start = out.len();
                verbatim(1)
            }
            [byte @ (b']' | b'-'), ..] if first_member == Some(at) => (hex(byte), 1),
            [b']', ..] => {
                let first = first_member.take().filter(|at| source[at - 1] == b'[');
                let named = wide::named_in(first.map_or(&[], |first| &source[first..at]));
                if named.is_empty() {
                    verbatim(1)
                } else {
                    out.insert_str(class_start, &format!("(?P<{WIDE}{}>", wide_classes.len()));
                    wide_classes.push(named);
                    ("])".to_owned(), 1)
                }
            }
            [0x80..0xc0, b'?' | b'*' | b'+' | b'{', ..] if !in_class => {
                let last = wide::whole_characters(source, at..at).start;
                if let Ok(character) = str::from_utf8(&source[last..=at]) {
                    return Err(format!(
                        "a count after {character} would repeat only its last byte; write ({character})"
                    ));
                }
                (hex(source[at]), 1)
            }
            [b'-', b'-', ..] if in_class => (format!("-{}", hex(b'-')), 2),
            [byte @ (b'[' | b'&' | b'~' | 0x80..), ..] => (hex(byte), 1),
            _ => verbatim(1),
        };
        out += &text;
        at += length;
    }
    Ok((out, wide_classes))
}

fn node(tree: &Hir, wide_classes: &[Vec<Stretch>]) -> Result<Node, String> {
    let nodes = |trees: &[Hir]| -> Result<Vec<Node>, String> {
        trees.iter().map(|tree| node(tree, wide_classes)).collect()
    };
    Ok(Node::from(match tree.kind() {
        HirKind::Empty => Part::Literal(Box::default()),
        HirKind::Literal(hir::Literal(text)) => Part::Literal(text.clone()),
        HirKind::Class(hir::Class::Bytes(bytes)) => class(bytes),
        HirKind::Class(hir::Class::Unicode(all)) => match all.to_byte_class() {
            Some(bytes) => class(&bytes),
            // The library makes such a class of a choice between single characters.
            None => characters(all)?,
        },
        HirKind::Look(Look::Start) => Part::Start,
        HirKind::Look(Look::End) => Part::End,
        HirKind::Look(_) => return Err("the only anchors are ^ and $".to_owned()),
        HirKind::Capture(group) => {
            let mut part = node(&group.sub, wide_classes)?.part;
            let named =
                |name: &str| wide_classes.get(name.strip_prefix(WIDE)?.parse::<usize>().ok()?);
            if let Part::Class(class) = &mut part
                && let Some(named) = group.name.as_deref().and_then(named)
            {
                class.wide = named.clone();
            }
            part
        }
        HirKind::Repetition(repeat) => {
            let inner = Box::new(node(&repeat.sub, wide_classes)?);
            // Empty rounds can make up any count, so none has to be played.
            let min = if inner.shortest == 0 { 0 } else { repeat.min };
            let max = repeat.max.map_or(usize::MAX, |max| max as usize);
            Part::Repeat(inner, min as usize, max)
        }
        HirKind::Concat(parts) => Part::Sequence(nodes(parts)?),
        HirKind::Alternation(parts) => Part::Choice(nodes(parts)?),
    }))
}

fn class(bytes: &hir::ClassBytes) -> Part {
    let members = bytes.iter().flat_map(|range| range.start()..=range.end());
    Part::Class(Class::new(members, &[]))
}

fn characters(class: &hir::ClassUnicode) -> Result<Part, &'static str> {
    let all = class.iter().flat_map(|range| range.start()..=range.end());
    let literal = |character: char| Part::Literal(character.to_string().as_bytes().into()).into();
    let literals = Vec::from_iter(all.take(REGEX_BYTES).map(literal));
    let fits = literals.len() < REGEX_BYTES;
    fits.then_some(Part::Choice(literals)).ok_or(NO_UNICODE)
}
