//! Writing to the terminal. Text from programs and files goes through [`inert`] first.

use std::io::{ErrorKind, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use banrye_choices::Size;
use banrye_oracle::invisible::is_invisible;

use crate::error::{Error, Result};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const LABEL: Style = Style::new().bold();
pub const QUIET: Style = Style::new().dimmed();

/// Writes results, without their colours unless they go to a terminal.
pub fn print(text: &str) -> Result<()> {
    write_all(&mut anstream::stdout(), text)
}

/// Writes judge text or JSON exactly as it is.
pub fn print_raw(text: &str) -> Result<()> {
    write_all(&mut std::io::stdout(), text)
}

fn write_all(stream: &mut dyn Write, text: &str) -> Result<()> {
    let written = stream
        .write_all(text.as_bytes())
        .and_then(|()| stream.flush());
    written.map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => Error::OutputClosed,
        _ => Error::writing(Path::new("standard output"), error),
    })
}

/// Writes a line of progress or a warning. There is nowhere to report a failure to.
pub fn tell(line: &str) {
    let _ = writeln!(anstream::stderr(), "{}", inert(line));
}

/// Tells the user of an error, and gives its exit code.
pub fn complain(error: &Error) -> u8 {
    if !matches!(error, Error::OutputClosed) {
        tell(&format!("error: {error}"));
    }
    error.exit_code()
}

/// Spells out the characters that would move the cursor, recolour or reorder a terminal, or pass
/// for a plain space.
pub fn inert(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        let misleads = c.is_whitespace() && c != ' ' || is_invisible(c);
        match c {
            '\n' | '\t' => shown.push(c),
            _ if c.is_control() || misleads => shown.extend(c.escape_default()),
            _ => shown.push(c),
        }
    }
    shown
}

/// Output as text, with each byte that is not UTF-8 written as `\xNN`.
pub fn escaped(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

/// At most `most` inert lines of a text, from both its ends, each cut to the width of a screen.
pub fn clipped(text: &str, most: usize) -> Vec<String> {
    const WIDTH: usize = 160;
    let cut = |line: &str| match line.char_indices().nth(WIDTH) {
        Some((end, _)) => format!("{} ...", inert(&line[..end])),
        None => inert(line),
    };
    let count = text.lines().count();
    if count <= most {
        return text.lines().map(cut).collect();
    }
    let (head, tail) = (most / 2, (most - 1) / 2);
    let gap = format!("... {} more lines ...", count - head - tail);
    let lines = text.lines().take(head).map(cut).chain([gap]);
    lines
        .chain(text.lines().skip(count - tail).map(cut))
        .collect()
}

/// A word as a shell needs it written.
pub fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.replace('\0', ""), Into::into)
}

/// `1 case`, `12,000 cases`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    let mut digits = count.to_string();
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    format!("{digits} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few, and how many more there are.
pub fn listed(items: &[String]) -> String {
    const MOST_READ: usize = 6;
    match items.split_at_checked(MOST_READ) {
        Some((first, rest @ [_, ..])) => format!("{}, and {} more", first.join(", "), rest.len()),
        _ => items.join(", "),
    }
}

/// `13 values`, `5,001 characters`, or both.
pub fn sized(size: Size) -> String {
    let (values, characters) = (
        counted(size.numbers, "value"),
        counted(size.characters, "character"),
    );
    match (size.numbers, size.characters) {
        (_, 0) => values,
        (0, _) => characters,
        _ => format!("{values} and {characters}"),
    }
}

/// The start of an output, on one line.
pub fn shown(output: &[u8]) -> String {
    clipped(&escaped(output), 3).join(" / ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_spelled_out_and_long_text_is_cut() {
        assert_eq!(inert("a\x1b[2Jb\r\u{202e}\n"), "a\\u{1b}[2Jb\\r\\u{202e}\n");
        assert_eq!(
            clipped("1\n2\n3\n4\n5\n", 3),
            ["1", "... 3 more lines ...", "5"]
        );
        assert_eq!(counted(1_234_567, "case"), "1,234,567 cases");
        assert_eq!(counted(100, "case"), "100 cases");
    }
}
