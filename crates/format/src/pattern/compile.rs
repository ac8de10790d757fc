//! Turns the text of a regular expression into a [`Pattern`].

use std::collections::BTreeSet;

use banrye_choices::wide::{self, Stretch};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{self, Hir, HirKind, Look};

use super::{Class, Node, Part, Pattern};
use crate::limits;

const WIDE: &str = "wide";
const NO_UNICODE: &str = "bad regular expression: classes hold bytes, not Unicode";

impl Pattern {
    pub fn compile(source: &[u8]) -> Result<Pattern, String> {
        if source.len() > limits::REGEX_BYTES {
            let limit = limits::REGEX_BYTES;
            return Err(format!(
                "the regular expression passes the limit of {limit} bytes"
            ));
        }
        let (translated, wide_classes) = translate(source)?;
        let tree = ParserBuilder::new()
            .unicode(false)
            .utf8(false)
            .dot_matches_new_line(true)
            // The parser counts a group, its repetition, its alternatives and their sequence apart.
            .nest_limit(4 * limits::NESTING as u32 + 4)
            .build()
            .parse(&translated)
            .map_err(|error| explain(&error))?;
        let mut builder = Builder {
            alphabet: BTreeSet::new(),
            has_open_repeat: false,
            wide_classes,
        };
        let root = builder.node(&tree)?;
        if root.shortest > limits::OUTPUT_BYTES {
            let limit = limits::OUTPUT_BYTES;
            return Err(format!(
                "the shortest match passes the limit of {limit} bytes"
            ));
        }
        let is_word = !builder.has_open_repeat && root.longest <= 32;
        Ok(Pattern {
            source: source.into(),
            root,
            alphabet: builder.alphabet.into_iter().collect(),
            is_word,
            wide: wide::named_in(if builder.wide_classes.is_empty() {
                &[]
            } else {
                source
            }),
        })
    }
}

fn explain(error: &regex_syntax::Error) -> String {
    let reason = match error {
        regex_syntax::Error::Parse(error) => match error.kind() {
            regex_syntax::ast::ErrorKind::NestLimitExceeded(limit) => {
                format!("it nests deeper than the limit of {limit} levels")
            }
            regex_syntax::ast::ErrorKind::DecimalInvalid => {
                format!("a count passes the limit of {}", limits::REPEATS)
            }
            other => other.to_string(),
        },
        regex_syntax::Error::Translate(error) => error.kind().to_string(),
        other => other.to_string(),
    };
    format!("bad regular expression: {reason}")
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
            (
                String::from_utf8_lossy(&source[at..at + length]).into_owned(),
                length,
            )
        };
        let (text, length) = match source[at..] {
            [b'\\', byte, ..] if byte.is_ascii_alphanumeric() => verbatim(2),
            [b'\\', byte, ..] => (hex(byte), 2),
            [b'[', b':', ref rest @ ..] if in_class => {
                let name = rest
                    .iter()
                    .take_while(|byte| byte.is_ascii_lowercase())
                    .count();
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
                let first = first_member
                    .take()
                    .filter(|first| source[first - 1] == b'[');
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
                match str::from_utf8(&source[last..=at]) {
                    Ok(character) => {
                        return Err(format!(
                            "a count after {character} would repeat only its last byte; write ({character})"
                        ));
                    }
                    Err(_) => (hex(source[at]), 1),
                }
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

struct Builder {
    alphabet: BTreeSet<u8>,
    has_open_repeat: bool,
    wide_classes: Vec<Vec<Stretch>>,
}

impl Builder {
    fn node(&mut self, tree: &Hir) -> Result<Node, String> {
        let (part, shortest, longest) = match tree.kind() {
            HirKind::Empty => (Part::Literal(Box::default()), 0, 0),
            HirKind::Literal(hir::Literal(text)) => {
                self.alphabet.extend(text.iter());
                (Part::Literal(text.clone()), text.len(), text.len())
            }
            // The library makes such a class of a choice between single characters.
            HirKind::Class(hir::Class::Unicode(class)) if !class.is_ascii() => {
                return self.characters(class);
            }
            HirKind::Class(class) => (Part::Class(Box::new(self.class(class)?)), 1, 1),
            HirKind::Look(Look::Start) => (Part::Start, 0, 0),
            HirKind::Look(Look::End) => (Part::End, 0, 0),
            HirKind::Look(_) => {
                return Err("bad regular expression: the only anchors are ^ and $".to_owned());
            }
            HirKind::Capture(group) => {
                let mut node = self.node(&group.sub)?;
                let place = |name: &str| name.strip_prefix(WIDE)?.parse::<usize>().ok();
                let named = group.name.as_deref().and_then(place);
                if let Part::Class(class) = &mut node.part
                    && let Some(named) = named.and_then(|place| self.wide_classes.get(place))
                {
                    class.wide = named.clone();
                    let bytes = (0x80..=0xff).filter(|&byte| class.contains[usize::from(byte)]);
                    self.alphabet.extend(bytes);
                }
                return Ok(node);
            }
            HirKind::Repetition(repeat) => {
                let inner = Box::new(self.node(&repeat.sub)?);
                let min = repeat.min as usize;
                let max = repeat.max.map_or(usize::MAX, |max| max as usize);
                self.has_open_repeat |= max > min.max(1);
                let (shortest, longest) = (
                    inner.shortest.saturating_mul(min),
                    inner.longest.saturating_mul(max),
                );
                // Empty rounds can make up any count, so none has to be played.
                let min = if inner.shortest == 0 { 0 } else { min };
                (Part::Repeat { inner, min, max }, shortest, longest)
            }
            HirKind::Concat(parts) => {
                let parts = self.nodes(parts)?;
                let shortest = parts
                    .iter()
                    .map(|part| part.shortest)
                    .fold(0, usize::saturating_add);
                let longest = parts
                    .iter()
                    .map(|part| part.longest)
                    .fold(0, usize::saturating_add);
                (Part::Sequence(parts), shortest, longest)
            }
            HirKind::Alternation(parts) => {
                let parts = self.nodes(parts)?;
                let shortest = parts.iter().map(|part| part.shortest).min().unwrap_or(0);
                let longest = parts.iter().map(|part| part.longest).max().unwrap_or(0);
                (Part::Choice(parts), shortest, longest)
            }
        };
        Ok(Node {
            part,
            shortest,
            longest,
        })
    }

    fn nodes(&mut self, trees: &[Hir]) -> Result<Vec<Node>, String> {
        trees.iter().map(|tree| self.node(tree)).collect()
    }

    fn characters(&mut self, class: &hir::ClassUnicode) -> Result<Node, String> {
        let all = class.iter().flat_map(|range| range.start()..=range.end());
        let literal = |character: char| Hir::literal(character.to_string().into_bytes());
        let literals = Vec::from_iter(all.take(limits::REGEX_BYTES).map(literal));
        if literals.len() == limits::REGEX_BYTES {
            return Err(NO_UNICODE.to_owned());
        }
        let parts = self.nodes(&literals)?;
        Ok(Node {
            shortest: parts.first().map_or(0, |part| part.shortest),
            longest: parts.last().map_or(0, |part| part.longest),
            part: Part::Choice(parts),
        })
    }

    fn class(&mut self, class: &hir::Class) -> Result<Class, String> {
        let bytes = match class {
            hir::Class::Bytes(bytes) => Some(bytes.clone()),
            hir::Class::Unicode(characters) => characters.to_byte_class(),
        };
        let bytes = bytes.ok_or(NO_UNICODE)?;
        let members: Vec<u8> = bytes
            .iter()
            .flat_map(|range| range.start()..=range.end())
            .collect();
        let mut contains = [false; 256];
        for &member in &members {
            contains[usize::from(member)] = true;
        }
        let mut preferred: Vec<u8> = members
            .iter()
            .copied()
            .filter(u8::is_ascii_graphic)
            .collect();
        preferred.extend(contains[usize::from(b' ')].then_some(b' '));
        if preferred.is_empty() {
            preferred = members;
        }
        self.alphabet.extend(&preferred);
        Ok(Class {
            contains,
            preferred,
            wide: Vec::new(),
        })
    }
}
