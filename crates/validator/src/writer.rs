//! Answers the validator's calls with chosen values, and so writes a text.

use std::io::Write;

use banrye_choices::Value;

use crate::library::{Call, Kind};
use crate::machine::Sites;
use crate::real::spelled;
use crate::testlib::{MALFORMED, is_written_as};
use crate::trace::{Read, Trace};

/// What a worker can hand back.
const MOST_BYTES: usize = 30 << 20;

/// Chooses the value of each read. It may be out of range.
pub trait Source {
    fn choose(&mut self, read: &Read, place: u64, so_far: &Trace) -> Value;
}

pub struct Writer<'a> {
    source: &'a mut dyn Source,
    sites: &'a mut Sites,
    most: usize,
    /// The latest character, and whether it has been put back.
    character: (Option<u8>, bool),
    calls: usize,
    pub trace: Trace,
}

impl<'a> Writer<'a> {
    pub fn new(source: &'a mut dyn Source, sites: &'a mut Sites, most: usize) -> Self {
        Writer {
            source,
            sites,
            most,
            character: (None, false),
            calls: 0,
            trace: Trace::default(),
        }
    }

    pub fn answer(&mut self, call: &mut Call) -> bool {
        if call.kind == Kind::Match {
            return self.sites.answer_match(call, &mut self.trace);
        }
        let was_unread = std::mem::take(&mut self.character.1);
        match call.kind {
            Kind::Failure => {
                self.trace
                    .fail_call(call, || String::from_utf8_lossy(call.text()).into_owned());
                // A check that fails for ever is in a loop that the failure has derailed.
                return self.trace.count(call.place) < 20 * self.most;
            }
            Kind::End => {}
            Kind::Literal if call.lo == 0 => {}
            Kind::Literal => self.put(call.lo as u8),
            Kind::Blanks if call.lo == 0 && self.is_in_word() => self.put(b'\n'),
            Kind::Gap if self.is_in_word() => self.put(b' '),
            Kind::Blanks | Kind::Gap => {}
            Kind::Unread => {
                self.character.1 = true;
                if self.character.0.is_some() {
                    self.trace.rows -= u32::from(self.trace.text.pop() == Some(b'\n'));
                }
            }
            Kind::Character if was_unread => self.give_character(call),
            _ => {
                let Some(read) = self.sites.describe(call, self.trace.rows) else {
                    self.trace.fail_call(call, || MALFORMED.into());
                    return false;
                };
                if read.pattern.is_some() && read.lo > MOST_BYTES as i64 {
                    self.trace.fail_call(call, || {
                        "its shortest match passes the limit of 30 MiB".into()
                    });
                    return false;
                }
                let chosen = self.source.choose(&read, call.place, &self.trace);
                self.write(call, read, chosen);
            }
        }
        self.calls += 1;
        self.trace.is_oversize = self.trace.size > self.most
            || self.calls > 8 * self.most + 1000
            || self.trace.text.len() > MOST_BYTES;
        !self.trace.is_oversize
    }

    fn is_in_word(&self) -> bool {
        let last = self.trace.text.last();
        last.is_some_and(|byte| !byte.is_ascii_whitespace())
    }

    fn put(&mut self, byte: u8) {
        self.trace.text.push(byte);
        self.trace.rows += u32::from(byte == b'\n');
    }

    fn give_character(&mut self, call: &mut Call) {
        call.number = self.character.0.map_or(-1, Into::into);
        self.character.0.into_iter().for_each(|byte| self.put(byte));
    }

    fn write(&mut self, call: &mut Call, mut read: Read, chosen: Value) {
        read.value = chosen;
        let measure = read.value.measure();
        if measure != read.clamped(measure)
            || read.pattern.is_some() == read.value.as_int().is_some()
        {
            read.value = read.measuring(measure);
        }
        call.number = read.value.measure();
        // Two values with only a look ahead between them still need a separator.
        let is_token = !read.is_question() && !matches!(call.kind, Kind::Character | Kind::Line);
        let runs_on = (self.trace.text.last()).is_some_and(u8::is_ascii_alphanumeric);
        if is_token && runs_on && self.trace.reads.last().is_some_and(Read::is_question) {
            self.put(b' ');
        }
        let start = self.trace.text.len();
        match call.kind {
            Kind::Integer => drop(write!(self.trace.text, "{}", call.number)),
            Kind::Real => {
                let least = call.wanted_real().least_decimals;
                let text = spelled(call.number, read.decimals.into(), least);
                call.real = text.parse().unwrap_or_default();
                self.trace.text.extend(text.bytes());
            }
            Kind::Character => {
                self.character.0 = read.value.text().first().copied();
                self.give_character(call);
            }
            Kind::Token | Kind::Line => {
                self.trace.text.extend_from_slice(read.value.text());
                if call.kind == Kind::Line {
                    self.put(b'\n');
                }
            }
            _ => {}
        }
        let (text, range) = (read.value.text(), [read.lo, read.hi]);
        let is_broken = call.kind == Kind::Token && text.iter().any(u8::is_ascii_whitespace)
            || call.kind == Kind::Line && text.contains(&b'\n');
        let pattern = (read.pattern.as_deref()).filter(|_| call.kind != Kind::Character);
        let is_mismatch = is_broken || pattern.is_some_and(|pattern| !is_written_as(pattern, text));
        if read.lo > read.hi {
            self.trace.fail(call.place, call.line, [range; 4], || {
                format!("no number is from {} to {}", range[0], range[1])
            });
        }
        call.give(match call.kind {
            Kind::Real => &self.trace.text[start..],
            _ => text,
        });
        self.trace.push(read);
        if is_mismatch {
            self.trace.fail_call(call, || {
                let hint = match call.text().is_ascii() {
                    true => "",
                    false => "; its classes and counts are of bytes, not of characters",
                };
                format!("no text was found that matches this pattern{hint}")
            });
        }
    }
}
