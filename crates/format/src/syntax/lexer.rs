//! Splits a format into tokens.

use super::Spot;
use crate::error::FormatError;
use crate::limits::{DIGITS, SOURCE_BYTES, STEPS};
use crate::number::Value;
use crate::number::decimal::Spelling;

const SYMBOLS: [&str; 21] = [
    "<=", ">=", "==", "!=", "&&", "||", "<", ">", "=", "!", "(", ")", "[", "]", ",", "+", "-", "*",
    "/", "%", "^",
];

#[derive(Clone, Debug)]
pub enum Class {
    /// A keyword or a symbol.
    Word,
    Name,
    Constant(Value),
    End,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub offset: usize,
    pub spot: Spot,
}

/// The tokens of `source`, the last of which is [`Class::End`].
pub fn tokenize(source: &str) -> Result<Vec<Token<'_>>, FormatError> {
    let mut tokens = Vec::new();
    let mut spot = Spot { line: 1, column: 1 };
    if source.len() > SOURCE_BYTES {
        let message = format!("the format is longer than the limit of {SOURCE_BYTES} bytes");
        return Err(FormatError::new(spot, message));
    }
    let mut effort = 0;
    let mut rest = source.strip_prefix('\u{feff}').unwrap_or(source);
    while !rest.is_empty() {
        let (class, length) = next_token(rest).map_err(|why| FormatError::new(spot, why))?;
        let (text, offset) = (&rest[..length], source.len() - rest.len());
        if let Some(Class::Constant(value)) = &class {
            effort += value.effort();
            if effort > STEPS {
                let message = format!("the constants pass the limit of {STEPS} steps");
                return Err(FormatError::new(spot, message));
            }
        }
        tokens.extend(class.map(|class| Token {
            class,
            text,
            offset,
            spot,
        }));
        for (at, character) in text.char_indices() {
            spot.column += 1;
            if character == '\n' || character == '\r' && !rest[at..].starts_with("\r\n") {
                (spot.line, spot.column) = (spot.line + 1, 1);
            }
        }
        rest = &rest[length..];
    }
    tokens.push(Token {
        class: Class::End,
        text: "",
        offset: source.len(),
        spot,
    });
    Ok(tokens)
}

/// The class and length of what starts `rest`. Blanks and comments have no class.
fn next_token(rest: &str) -> Result<(Option<Class>, usize), String> {
    let bytes = rest.as_bytes();
    let run = |belongs: fn(&u8) -> bool| bytes.iter().take_while(|byte| belongs(byte)).count();
    let (class, length) = match bytes[0] {
        b'#' => return Ok((None, run(|byte| !b"\r\n".contains(byte)))),
        byte if byte.is_ascii_whitespace() => return Ok((None, 1)),
        b'A'..=b'Z' => (Class::Word, run(u8::is_ascii_uppercase)),
        b'a'..=b'z' => (Class::Name, run(|c| matches!(c, b'a'..=b'z' | b'0'..=b'9'))),
        b'0'..=b'9' => number(bytes)?,
        b'"' => string(bytes)?,
        _ => match SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
            Some(symbol) => (Class::Word, symbol.len()),
            None => {
                let character = rest.chars().next().unwrap_or_default();
                return Err(format!("unexpected character {character:?}"));
            }
        },
    };
    Ok((Some(class), length))
}

fn number(bytes: &[u8]) -> Result<(Class, usize), String> {
    let too_long = || format!("this number passes the limit of {DIGITS} digits");
    let spelling = Spelling::scan(bytes, true).ok_or("expected a number")?;
    let value = spelling.value().ok_or_else(too_long)?;
    let length = spelling.length;
    if length > spelling.whole.len() {
        Ok((Class::Constant(value.into()), length))
    } else if bytes.get(length) == Some(&b'.') {
        // Formats in use write `2.` for a float, although the grammar has no such form.
        Ok((Class::Constant(value.into()), length + 1))
    } else if length > 1 && bytes[0] == b'0' {
        Err("an integer may not start with 0".to_owned())
    } else {
        Ok((Class::Constant(value.numerator.into()), length))
    }
}

fn string(bytes: &[u8]) -> Result<(Class, usize), String> {
    let mut text = Vec::new();
    let mut at = 1;
    loop {
        let (byte, length) = match bytes[at..] {
            [] => return Err("this string has no closing quote".to_owned()),
            [b'"', ..] => return Ok((Class::Constant(text[..].into()), at + 1)),
            [b'\\', b'\n', ..] => (None, 2),
            [b'\\', b'\r', b'\n', ..] => (None, 3),
            [b'\\', b'\r', ..] => (None, 2),
            [b'\\', b'n', ..] => (Some(b'\n'), 2),
            [b'\\', b't', ..] => (Some(b'\t'), 2),
            [b'\\', b'r', ..] => (Some(b'\r'), 2),
            [b'\\', b'b', ..] => (Some(8), 2),
            [b'\\', quoted @ (b'"' | b'\\'), ..] => (Some(quoted), 2),
            [b'\\', b'0'..=b'7', ..] => {
                let digits = bytes[at + 1..].iter().take(3);
                let digits = digits.map_while(|&digit| char::from(digit).to_digit(8));
                let code = digits.clone().fold(0, |code, digit| code * 8 + digit);
                let byte =
                    u8::try_from(code).map_err(|_| "an octal escape may be at most \\377")?;
                (Some(byte), 1 + digits.count())
            }
            [byte, ..] => (Some(byte), 1),
        };
        text.extend(byte);
        at += length;
    }
}
