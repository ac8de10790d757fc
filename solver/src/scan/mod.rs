//! Reads lines of bounded integers.
//!
//! The judge's layout takes a path in `table` or `plain`. Any other line is read again, a
//! character at a time, by the path that also words the errors.

mod plain;
mod table;

use std::fmt::Arguments;
use std::num::IntErrorKind;

use self::plain::plain_line;
use self::table::{LARGE, Read, Table};
use crate::{Backend, ParseError};

/// One integer of the input and its limits.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub name: &'static str,
    pub min: i32,
    pub max: i32,
}

impl Field {
    pub const fn new(name: &'static str, min: i32, max: i32) -> Self {
        Field { name, min, max }
    }

    fn admits(self, value: i16) -> bool {
        (self.min..=self.max).contains(&value.into())
    }
}

pub(crate) struct Scanner<'a> {
    text: &'a str,
    at: usize,
    backend: Backend,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, backend: Backend) -> Self {
        Scanner {
            text,
            at: 0,
            backend,
        }
    }

    /// A line of `N` different fields. `what` names the line in errors.
    pub fn fields<const N: usize>(
        &mut self,
        what: Arguments,
        fields: [Field; N],
    ) -> Result<[i32; N], ParseError> {
        let mut values = [0; N];
        self.line::<false, _>(what, &mut values, |index| fields[index], |value| value)?;
        Ok(values)
    }

    /// `count` lines of the same `N` fields, one after another. `noun` names a line in errors.
    pub fn records<const N: usize>(
        &mut self,
        noun: &str,
        count: usize,
        fields: [Field; N],
    ) -> Result<Vec<i16>, ParseError> {
        let mut cells = vec![0; count * N];
        if let Some(read) = self.table::<false>(N, &mut cells)
            && (cells.as_chunks::<N>().0.iter())
                .all(|record| (0..N).all(|index| fields[index].admits(record[index])))
        {
            self.at = read.end;
            return Ok(cells);
        }
        for (number, record) in (1..).zip(cells.as_chunks_mut::<N>().0) {
            let what = format_args!("{noun} {number} of {count}");
            self.line::<false, _>(what, record, |index| fields[index], |value| value as i16)?;
        }
        Ok(cells)
    }

    /// Rows of one field, one after another. `SIGNED` makes negative values quick too.
    pub fn grid<const SIGNED: bool>(
        &mut self,
        rows: usize,
        columns: usize,
        field: Field,
    ) -> Result<Vec<i16>, ParseError> {
        let mut cells = vec![0; rows * columns];
        if let Some(read) = self.table::<SIGNED>(columns, &mut cells)
            && field.admits(read.least)
            && field.admits(read.greatest)
        {
            self.at = read.end;
            return Ok(cells);
        }
        for (number, row) in (1..).zip(cells.chunks_exact_mut(columns)) {
            let what = format_args!("row {number} of {rows}");
            self.line::<SIGNED, _>(what, row, |_| field, |value| value as i16)?;
        }
        Ok(cells)
    }

    fn table<const SIGNED: bool>(&self, columns: usize, cells: &mut [i16]) -> Option<Read> {
        if cells.len() < LARGE {
            return None;
        }
        self.backend.run(Table::<SIGNED> {
            bytes: self.text.as_bytes(),
            at: self.at,
            columns,
            cells,
        })
    }

    /// Succeeds if only white space is left. `after` says what the input should have ended with.
    pub fn finish(mut self, after: Arguments) -> Result<(), ParseError> {
        self.skip(char::is_whitespace);
        if self.at == self.text.len() {
            return Ok(());
        }
        Err(self.error(self.at, format!("extra data after {after}")))
    }

    #[inline(always)]
    fn line<const SIGNED: bool, T>(
        &mut self,
        what: Arguments,
        values: &mut [T],
        field: impl Fn(usize) -> Field,
        narrow: impl Fn(i32) -> T,
    ) -> Result<(), ParseError> {
        match plain_line::<SIGNED, T>(self.text.as_bytes(), self.at, values, &field, &narrow) {
            Some(end) => {
                self.at = end;
                Ok(())
            }
            None => self.any_line(what, values.len(), &field, &mut |index, value| {
                values[index] = narrow(value);
            }),
        }
    }

    fn any_line(
        &mut self,
        what: Arguments,
        count: usize,
        field: &dyn Fn(usize) -> Field,
        store: &mut dyn FnMut(usize, i32),
    ) -> Result<(), ParseError> {
        self.skip(char::is_whitespace);
        if self.at == self.text.len() {
            let end = self.text.trim_end().len();
            return Err(self.error(end, format!("the input ends before {what}")));
        }
        for index in 0..count {
            let end_of_last = self.at;
            let Some((start, word)) = self.word() else {
                let message = format!("{what} is short: it has {index} of its {count} numbers");
                return Err(self.error(end_of_last, message));
            };
            let value = bounded(word, field(index));
            store(index, value.map_err(|message| self.error(start, message))?);
        }
        match self.word() {
            None => Ok(()),
            Some((start, _)) => {
                let noun = if count == 1 { "number" } else { "numbers" };
                let message = format!("{what} is too long: it must have exactly {count} {noun}");
                Err(self.error(start, message))
            }
        }
    }

    /// The next word of this line and its offset.
    fn word(&mut self) -> Option<(usize, &'a str)> {
        self.skip(|c| c.is_whitespace() && c != '\n' && c != '\r');
        let start = self.at;
        self.skip(|c| !c.is_whitespace());
        (self.at > start).then(|| (start, &self.text[start..self.at]))
    }

    fn skip(&mut self, skipped: impl Fn(char) -> bool) {
        self.at = self.text.len() - self.text[self.at..].trim_start_matches(skipped).len();
    }

    fn error(&self, offset: usize, message: String) -> ParseError {
        ParseError::at(self.text, offset, message)
    }
}

fn bounded(word: &str, Field { name, min, max }: Field) -> Result<i32, String> {
    let shown = || match word.char_indices().nth(20) {
        Some((cut, _)) => format!("{}...", word[..cut].escape_debug()),
        None => word.escape_debug().to_string(),
    };
    match word.parse::<i32>().map_err(|error| *error.kind()) {
        Ok(value) if (min..=max).contains(&value) => Ok(value),
        Err(IntErrorKind::InvalidDigit) => Err(format!(
            "`{}` is not an integer: {name} must be from {min} to {max}",
            shown()
        )),
        _ => Err(format!(
            "{} is out of range: {name} must be from {min} to {max}",
            shown()
        )),
    }
}
