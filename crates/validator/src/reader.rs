//! Answers the validator's calls from a text, as strictly as its real header does.

use banrye_choices::Value;
use banrye_choices::pattern::wide::{legible, whole_characters};

use crate::library::{Call, Ending, Kind};
use crate::machine::Sites;
use crate::real::units;
use crate::testlib;
use crate::trace::{Read, Trace};

pub struct Reader<'a> {
    text: &'a [u8],
    at: usize,
    /// Where the latest value starts, which a failed check most likely concerns.
    latest: usize,
    /// Whether the next character has been read and put back.
    is_unread: bool,
    sites: &'a mut Sites,
    trace: Trace,
}

const BLANKS: &[u8] = b" \t\r\n";

/// How many bytes at the start of a text are in a set, or are not.
fn span(text: &[u8], set: &[u8], are_in: bool) -> usize {
    let belongs = |byte: &&u8| set.contains(byte) == are_in;
    text.iter().take_while(belongs).count()
}

fn shown(text: &[u8]) -> String {
    match text {
        [] => "the end of the input".into(),
        [b'\n', ..] => "the end of the line".into(),
        [b' ', ..] => "a space".into(),
        _ => {
            let line = text.iter().take(30).take_while(|byte| **byte != b'\n');
            let whole = whole_characters(text, 0..line.count());
            format!("`{}`", legible(&text[whole]))
        }
    }
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a [u8], sites: &'a mut Sites) -> Self {
        Reader {
            text,
            at: 0,
            latest: 0,
            is_unread: false,
            sites,
            trace: Trace::default(),
        }
    }

    pub fn finish(mut self, ending: Ending, line: i32) -> (Trace, usize) {
        if ending == Ending::Accepted && self.at < self.text.len() {
            self.latest = self.at;
            self.trace.fail(0, line, Default::default(), || {
                "the validator ends before the input does".into()
            });
        }
        self.trace.text = self.text.to_vec();
        (self.trace, self.latest)
    }

    pub fn answer(&mut self, call: &mut Call) -> bool {
        if call.kind == Kind::Match {
            return self.sites.answer_match(call, &mut self.trace);
        }
        let start = self.at;
        let Err(wanted) = self.take(call) else {
            return true;
        };
        if call.kind != Kind::Failure {
            self.latest = start;
        }
        self.trace.fail_call(call, || match call.kind {
            Kind::Failure => wanted,
            Kind::Line => format!("expected {wanted}, found {}", shown(&self.text[start..])),
            _ => {
                let rest = &self.text[start..];
                let first = String::from_utf8_lossy(&rest[..rest.len().min(4)]);
                let first = first.chars().next().map_or(0, char::len_utf8);
                let length = (self.at - start).max(first).min(rest.len());
                format!("expected {wanted}, found {}", shown(&rest[..length]))
            }
        });
        false
    }

    fn advance(&mut self, length: usize) -> &'a [u8] {
        let taken = &self.text[self.at..self.at + length];
        self.trace.rows += taken.iter().filter(|&&byte| byte == b'\n').count() as u32;
        self.at += length;
        taken
    }

    /// The error is what was expected.
    fn take(&mut self, call: &mut Call) -> Result<(), String> {
        let rest = &self.text[self.at..];
        let was_unread = std::mem::take(&mut self.is_unread);
        match call.kind {
            Kind::Failure => return Err(String::from_utf8_lossy(call.text()).into_owned()),
            Kind::End if rest.is_empty() => {}
            Kind::End => return Err(shown(&[])),
            Kind::Literal if call.lo == 0 => {}
            Kind::Literal if rest.first() == Some(&(call.lo as u8)) => drop(self.advance(1)),
            Kind::Literal => return Err(shown(&[call.lo as u8])),
            Kind::Blanks | Kind::Gap if call.lo == 0 => _ = self.advance(span(rest, BLANKS, true)),
            Kind::Blanks | Kind::Gap => _ = self.advance(span(rest, b" \t", true)),
            Kind::Unread => {
                self.is_unread = true;
                let latest = self.trace.reads.last();
                if latest.is_some_and(|read| !read.value.text().is_empty()) {
                    self.at = self.at.saturating_sub(1);
                    self.trace.rows -= u32::from(self.text[self.at] == b'\n');
                }
            }
            Kind::Character if was_unread => {
                let taken = self.advance(rest.len().min(1));
                call.number = taken.first().map_or(-1, |&byte| byte.into());
            }
            _ => {
                let read = self
                    .sites
                    .describe(call, self.trace.rows)
                    .ok_or("a pattern that is well formed and within the limit of 10000 parts")?;
                self.latest = self.at;
                let value = self.value(call, &read)?;
                self.trace.push(Read { value, ..read });
            }
        }
        Ok(())
    }

    fn value(&mut self, call: &mut Call, read: &Read) -> Result<Value, String> {
        let rest = &self.text[self.at..];
        let token = self.advance(match call.kind {
            Kind::AtEnd | Kind::At => 0,
            Kind::Character => rest.len().min(1),
            Kind::Line => span(rest, b"\r\n", false),
            _ => span(rest, BLANKS, false),
        });
        match call.kind {
            Kind::AtEnd => call.number = rest.is_empty().into(),
            Kind::At => call.number = (rest.first() == Some(&(call.lo as u8))).into(),
            Kind::Integer => {
                let number = integer(token).filter(|number| (call.lo..=call.hi).contains(number));
                call.number =
                    number.ok_or_else(|| format!("an integer from {} to {}", call.lo, call.hi))?;
            }
            Kind::Real => {
                let (wanted, text) = (call.wanted_real(), String::from_utf8_lossy(token));
                call.real = wanted.read(&text).ok_or_else(|| wanted.described())?;
                call.number = units(&text, call.real, read.decimals.into());
                call.give(token);
            }
            Kind::Character => {
                call.number = token.first().map_or(-1, |&byte| byte.into());
                return Ok(token.into());
            }
            _ => {
                let pattern = read.pattern.as_deref();
                let is_match = pattern.is_none_or(|pattern| testlib::matches(pattern, token));
                if !is_match || token.is_empty() && call.kind == Kind::Token {
                    return Err(format!("text that matches {}", legible(call.text())));
                }
                if call.kind == Kind::Line
                    && self.advance(usize::from(self.at < self.text.len())) != b"\n"
                {
                    return Err("a line that ends in a line feed".into());
                }
                call.give(token);
                return Ok(token.into());
            }
        }
        Ok(Value::from(call.number))
    }
}

/// With no plus sign, leading zero or minus zero.
fn integer(token: &[u8]) -> Option<i64> {
    let is_plain = !matches!(token, [b'+', ..] | [b'0', _, ..] | [b'-', b'0', ..]);
    let text = str::from_utf8(token).ok().filter(|_| is_plain)?;
    text.parse().ok()
}
