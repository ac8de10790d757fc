//! A value as text: JSON, and what Python's literals add to it.

use std::fmt::{self, Display, Formatter, Write};

use itertools::Itertools;

use crate::Scanner;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i128),
    /// An integer that is too wide for that.
    Big(String),
    Float(f64),
    Text(String),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    /// A struct too, by the names of its fields.
    Map(Vec<(Value, Value)>),
}

impl Value {
    pub fn parse(text: &str) -> Option<Value> {
        Scanner::whole(text, Value::scan)
    }

    pub fn scan(scanner: &mut Scanner) -> Option<Value> {
        scanner.attempt(|scanner| match scanner.peek()? {
            '"' | '\'' | '“' | '‘' => text(scanner).map(Value::Text),
            '0'..='9' | '-' => number(scanner),
            _ if scanner.take("[") => scanner.list("]", Value::scan).map(Value::List),
            _ if scanner.take("(") => scanner.list(")", Value::scan).map(Value::Tuple),
            _ if scanner.take("{") => set_or_map(scanner),
            _ => Some(match scanner.name()? {
                // LeetCode marks an element that does not matter with a blank.
                "null" | "None" | "_" => Value::Null,
                "true" | "True" => Value::Bool(true),
                "false" | "False" => Value::Bool(false),
                "NaN" => Value::Float(f64::NAN),
                "Infinity" => Value::Float(f64::INFINITY),
                "b" => Value::List(
                    text(scanner)?
                        .chars()
                        .map(|byte| Value::Int(byte as i128))
                        .collect(),
                ),
                _ => return None,
            }),
        })
    }

    pub fn items(&self) -> Option<&[Value]> {
        match self {
            Value::List(items) | Value::Tuple(items) | Value::Set(items) => Some(items),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Itself and all within it.
    pub fn all(&self) -> Vec<&Value> {
        let within: Vec<&Value> = match self {
            Value::Map(pairs) => pairs.iter().flat_map(|(key, value)| [key, value]).collect(),
            _ => self.items().unwrap_or_default().iter().collect(),
        };
        std::iter::once(self)
            .chain(within.into_iter().flat_map(Value::all))
            .collect()
    }
}

fn set_or_map(scanner: &mut Scanner) -> Option<Value> {
    let entry = |scanner: &mut Scanner| {
        let key = Value::scan(scanner)?;
        Some(match scanner.take(":") {
            true => (key, Some(Value::scan(scanner)?)),
            false => (key, None),
        })
    };
    let entries = scanner.list("}", entry)?;
    if entries.first().is_some_and(|(_, value)| value.is_none()) {
        return Some(Value::Set(
            entries.into_iter().map(|(key, _)| key).collect(),
        ));
    }
    let pairs = entries.into_iter().map(|(key, value)| Some((key, value?)));
    pairs.collect::<Option<_>>().map(Value::Map)
}

fn number(scanner: &mut Scanner) -> Option<Value> {
    if scanner.take("-Infinity") {
        return Some(Value::Float(f64::NEG_INFINITY));
    }
    let (start, is_digit) = (scanner.rest, |letter: char| letter.is_ascii_digit());
    let digits = |text| {
        Some(str::trim_start_matches(text, is_digit))
            .filter(|rest: &&str| rest.len() < str::len(text))
    };
    let whole = digits(start.strip_prefix('-').unwrap_or(start))?;
    let fraction = whole.strip_prefix('.').and_then(digits).unwrap_or(whole);
    let exponent = fraction
        .strip_prefix(['e', 'E'])
        .map(|rest| rest.strip_prefix(['+', '-']).unwrap_or(rest));
    scanner.rest = exponent.and_then(digits).unwrap_or(fraction);
    let spelt = &start[..start.len() - scanner.rest.len()];
    match scanner.rest.len() == whole.len() {
        true => Some(
            spelt
                .parse()
                .map_or_else(|_| Value::Big(spelt.into()), Value::Int),
        ),
        false => spelt.parse().ok().map(Value::Float),
    }
}

fn text(scanner: &mut Scanner) -> Option<String> {
    let mut letters = scanner.rest.chars();
    let closing = match letters.next()? {
        '“' => '”',
        '‘' => '’',
        quote @ ('"' | '\'') => quote,
        _ => return None,
    };
    // An escape is a UTF-16 unit, and may be half of a pair.
    let mut units = Vec::new();
    loop {
        let letter = match letters.next()? {
            letter if letter == closing => break,
            '\\' => match letters.next()? {
                width @ ('x' | 'u') => {
                    let digits: String = letters
                        .by_ref()
                        .take(if width == 'x' { 2 } else { 4 })
                        .collect();
                    units.push(u16::from_str_radix(&digits, 16).ok()?);
                    continue;
                }
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                'b' => '\u{8}',
                'f' => '\u{c}',
                other => other,
            },
            letter => letter,
        };
        units.extend(letter.encode_utf16(&mut [0; 2]).iter());
    }
    scanner.rest = letters.as_str();
    Some(String::from_utf16_lossy(&units))
}

/// Whether a character can be told from others as it stands.
pub(crate) fn is_legible(letter: char) -> bool {
    letter == ' ' || letter.is_ascii_graphic() || letter.is_alphanumeric() || letter > '\u{ffff}'
}

/// As a JSON string.
pub(crate) fn quote(letters: impl Iterator<Item = char>, out: &mut impl Write) -> fmt::Result {
    out.write_char('"')?;
    for letter in letters {
        match letter {
            '"' | '\\' | '\n' | '\t' | '\r' => write!(out, "{}", letter.escape_default())?,
            _ if is_legible(letter) => out.write_char(letter)?,
            _ => write!(out, "\\u{:04x}", letter as u32)?,
        }
    }
    out.write_char('"')
}

impl Display for Value {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Value::Null => out.write_str("null"),
            Value::Bool(value) => value.fmt(out),
            Value::Int(value) => value.fmt(out),
            Value::Big(digits) => out.write_str(digits),
            Value::Float(value) => out.write_str(&format!("{value:?}").replace("inf", "Infinity")),
            Value::Text(text) => quote(text.chars(), out),
            Value::List(items) => write!(out, "[{}]", items.iter().format(",")),
            Value::Tuple(items) => write!(out, "({})", items.iter().format(",")),
            Value::Set(items) if items.is_empty() => out.write_str("[]"),
            Value::Set(items) => write!(out, "{{{}}}", items.iter().format(",")),
            Value::Map(pairs) => {
                let pairs = pairs
                    .iter()
                    .format_with(",", |(key, value), put| put(&format_args!("{key}:{value}")));
                write!(out, "{{{pairs}}}")
            }
        }
    }
}
