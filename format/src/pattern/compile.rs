//! Turns the text of a regular expression into a [`Pattern`].

use std::collections::BTreeSet;

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{self, Hir, HirKind, Look};

use super::{Class, Node, Part, Pattern};
use crate::limits;

impl Pattern {
    pub fn compile(source: &[u8]) -> Result<Pattern, String> {
        if source.len() > limits::REGEX_BYTES {
            let limit = limits::REGEX_BYTES;
            return Err(format!(
                "the regular expression passes the limit of {limit} bytes"
            ));
        }
        let tree = ParserBuilder::new()
            .unicode(false)
            .utf8(false)
            .dot_matches_new_line(true)
            // The parser counts a group, its repetition, its alternatives and their sequence apart.
            .nest_limit(4 * limits::NESTING as u32 + 4)
            .build()
            .parse(&translate(source))
            .map_err(|error| explain(&error))?;
        let mut builder = Builder {
            alphabet: BTreeSet::new(),
            has_open_repeat: false,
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
fn translate(source: &[u8]) -> String {
    let mut out = String::new();
    let mut first_member = None;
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
                verbatim(1)
            }
            [byte @ (b']' | b'-'), ..] if first_member == Some(at) => (hex(byte), 1),
            [b']', ..] => {
                first_member = None;
                verbatim(1)
            }
            [b'-', b'-', ..] if in_class => (format!("-{}", hex(b'-')), 2),
            [byte @ (b'[' | b'&' | b'~' | 0x80..), ..] => (hex(byte), 1),
            _ => verbatim(1),
        };
        out += &text;
        at += length;
    }
    out
}

struct Builder {
    alphabet: BTreeSet<u8>,
    has_open_repeat: bool,
}

impl Builder {
    fn node(&mut self, tree: &Hir) -> Result<Node, String> {
        let (part, shortest, longest) = match tree.kind() {
            HirKind::Empty => (Part::Literal(Box::default()), 0, 0),
            HirKind::Literal(hir::Literal(text)) => {
                self.alphabet.extend(text.iter());
                (Part::Literal(text.clone()), text.len(), text.len())
            }
            HirKind::Class(class) => (Part::Class(Box::new(self.class(class)?)), 1, 1),
            HirKind::Look(Look::Start) => (Part::Start, 0, 0),
            HirKind::Look(Look::End) => (Part::End, 0, 0),
            HirKind::Look(_) => {
                return Err("bad regular expression: the only anchors are ^ and $".to_owned());
            }
            HirKind::Capture(group) => return self.node(&group.sub),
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

    fn class(&mut self, class: &hir::Class) -> Result<Class, String> {
        let bytes = match class {
            hir::Class::Bytes(bytes) => Some(bytes.clone()),
            hir::Class::Unicode(characters) => characters.to_byte_class(),
        };
        let bytes = bytes.ok_or("bad regular expression: classes hold bytes, not Unicode")?;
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
        })
    }
}
