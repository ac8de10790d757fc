//! Reads one literal, number or string, and words what is wrong with it.

use banrye_choices::pattern::wide::legible;

use super::{Observer, Rejection, Validator};
use crate::error::{EvalError, abridge};
use crate::limits::{BITS, DIGITS};
use crate::machine::Key;
use crate::number::decimal::{self, FloatRange, Notation, Spelling};
use crate::number::{Int, Value};
use crate::pattern::longest_match;
use crate::syntax::{Command, Expr, Kind, Read, Shape};

impl<'a, O: Observer<'a>> Validator<'a, '_, O> {
    #[inline]
    pub(super) fn literal(&mut self, text: &[u8]) -> Result<(), Rejection> {
        if !self.input[self.at..].starts_with(text) {
            return Err(self.expected(&describe(text)));
        }
        self.at += text.len();
        Ok(())
    }

    /// Reads a separator or a machine integer, which are most of any input. `None`, with nothing
    /// read, if the command is another or needs a closer look.
    #[inline(always)]
    pub(super) fn quickly(&mut self, command: &'a Command) -> Option<()> {
        let rest = &self.input[self.at..];
        match &command.kind {
            Kind::Literal(Expr::Constant(Value::Text(text))) if text.len() == 1 => {
                (*rest.first()? == text[0]).then_some(())?;
                self.at += 1;
            }
            Kind::Read(Read {
                shape: Shape::Int(lo, hi),
                target,
            }) => {
                let (number, length) = short_integer(rest)?;
                (self.machine.small(lo)? <= number && number <= self.machine.small(hi)?)
                    .then_some(())?;
                let (value, bytes) = (Value::Int(Int::Small(number)), self.at..self.at + length);
                let key = match target {
                    Some(place) => self.machine.small_key(place)?,
                    None => Key::Scalar,
                };
                self.observer
                    .token(&mut self.machine, command, &value, bytes);
                if let Some(place) = target {
                    self.machine.put(place.var, key, value);
                }
                (self.latest_token, self.at) = (self.at, self.at + length);
            }
            _ => return None,
        }
        self.machine.fuel.used += 1;
        Some(())
    }

    /// The value at the cursor and its length in bytes.
    #[inline(always)]
    pub(super) fn token(&mut self, shape: &Shape) -> Result<(Value, usize), Rejection> {
        match shape {
            Shape::Int(lo, hi) => {
                let (lo, hi) = (self.machine.int(lo)?, self.machine.int(hi)?);
                self.int(&lo, &hi).map_err(|hint| {
                    let (lo, hi) = (Value::Int(lo), Value::Int(hi));
                    self.expected_with(&format!("an integer from {lo} to {hi}"), hint)
                })
            }
            Shape::Float(shape) => {
                let range = self.machine.float_range(shape)?;
                self.float(&range)
            }
            Shape::Regex(source, compiled) => {
                let pattern = self.machine.pattern(source, compiled)?;
                let rest = &self.input[self.at..];
                let length = longest_match(&pattern.root, rest, &mut self.machine.fuel)?;
                let wanted = || format!("a match of {}", Value::from(&*pattern.source));
                let length = length.ok_or_else(|| self.expected(&wanted()))?;
                Ok((rest[..length].into(), length))
            }
        }
    }

    /// On failure gives a hint, which is empty if the range says it all.
    #[inline]
    fn int(&self, lo: &Int, hi: &Int) -> Result<(Value, usize), &'static str> {
        let rest = &self.input[self.at..];
        let negative = rest.first() == Some(&b'-');
        let digits = decimal::digits(&rest[usize::from(negative)..]);
        match digits {
            [] => return Err(""),
            [b'0', _, ..] => return Err(LEADING_ZERO),
            [b'0'] if negative => return Err(" (zero takes no sign)"),
            // No bound can be this long, and converting it would be slow.
            _ if digits.len() as u64 > BITS / 3 => return Err(""),
            _ => {}
        }
        let size = Int::from_digits(digits);
        let value = if negative { -&size } else { size };
        if value < *lo || value > *hi {
            return Err("");
        }
        Ok((value.into(), usize::from(negative) + digits.len()))
    }

    fn float(&mut self, range: &FloatRange) -> Result<(Value, usize), Rejection> {
        let rest = &self.input[self.at..];
        let Some(spelling) = Spelling::scan(rest, range.notation != Notation::Fixed) else {
            return Err(self.expected(&describe_floats(range)));
        };
        if let Some(hint) = misspelling(&spelling, range) {
            return Err(self.expected_with(&describe_floats(range), hint));
        }
        let too_long =
            || EvalError::new(format!("this number passes the limit of {DIGITS} digits"));
        let value = spelling.value().ok_or_else(too_long)?;
        if !range.contains(&value) {
            return Err(self.expected(&describe_floats(range)));
        }
        let value = Value::from(value);
        self.machine.fuel.burn(value.effort())?;
        Ok((value, spelling.length))
    }

    #[cold]
    pub(super) fn expected(&self, what: &str) -> Rejection {
        self.expected_with(what, "")
    }

    #[cold]
    fn expected_with(&self, what: &str, hint: &str) -> Rejection {
        let rest = &self.input[self.at..];
        let word = rest.iter().take_while(|c| !c.is_ascii_whitespace()).count();
        let found = match rest {
            [] => "the end of the input".to_owned(),
            _ => describe(&rest[..word.max(1)]),
        };
        Rejection::Input(self.at, format!("expected {what}, found {found}{hint}"))
    }
}

/// A well-spelt integer of at most 18 digits at the start of `text`, and its length.
#[inline(always)]
fn short_integer(text: &[u8]) -> Option<(i64, usize)> {
    let start = usize::from(*text.first()? == b'-');
    let (mut size, mut end) = (0i64, start);
    while let Some(digit @ b'0'..=b'9') = text.get(end) {
        size = size.wrapping_mul(10).wrapping_add((digit - b'0').into());
        end += 1;
    }
    let is_plain = (1..=18).contains(&(end - start)) && (text[start] != b'0' || end == 1);
    is_plain.then(|| (if start == 1 { -size } else { size }, end))
}

const LEADING_ZERO: &str = " (leading zeros are not allowed)";

fn misspelling(spelling: &Spelling, range: &FloatRange) -> Option<&'static str> {
    let is_padded = |digits: &[u8]| matches!(digits, [b'0', _, ..]);
    if is_padded(spelling.whole) || spelling.exponent.is_some_and(|(_, size)| is_padded(size)) {
        return Some(LEADING_ZERO);
    }
    if range.notation == Notation::Scientific && spelling.exponent.is_none() {
        return Some(" (the exponent is missing)");
    }
    let (least, most) = range.decimals?;
    if spelling.exponent.is_some() && !matches!(spelling.whole, [b'1'..=b'9']) {
        return Some(" (with an exponent, one digit from 1 to 9 must come before the point)");
    }
    (!(least..=most).contains(&spelling.fraction.len())).then_some("")
}

fn describe_floats(range: &FloatRange) -> String {
    let (lo, hi) = (decimal::describe(&range.lo), decimal::describe(&range.hi));
    let decimals = match range.decimals {
        Some((least, most)) if least == most => format!(" with {least} decimals"),
        Some((least, most)) => format!(" with {least} to {most} decimals"),
        None => String::new(),
    };
    format!("a number from {lo} to {hi}{decimals}")
}

fn describe(text: &[u8]) -> String {
    match text {
        b" " => "a space".to_owned(),
        b"\n" => "a newline".to_owned(),
        b"\t" => "a tab".to_owned(),
        b"\r" => "a carriage return".to_owned(),
        _ => format!("\"{}\"", abridge(&legible(text))),
    }
}
