//! Input files as people have them, and errors that point into them.

use std::io::Read;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::error::{Error, Result};
use crate::problem::{InputError, Problem};
use crate::{problems, terminal};

const MAX_BYTES: u64 = 64 << 20;

pub struct InputFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl InputFile {
    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<InputFile> {
        let from_stdin = path == Path::new("-");
        let path = if from_stdin {
            Path::new("standard input")
        } else {
            path
        };
        let too_large = || Error::reading(path, "it is larger than the limit of 64 MiB");
        let mut bytes = Vec::new();
        let source: Box<dyn Read> = if from_stdin {
            Box::new(std::io::stdin())
        } else {
            let file = std::fs::File::open(path).map_err(|error| Error::reading(path, error))?;
            match file.metadata().map_or(0, |metadata| metadata.len()) {
                length @ ..=MAX_BYTES => bytes.reserve(length as usize + 1),
                _ => return Err(too_large()),
            }
            Box::new(file)
        };
        let length = source.take(MAX_BYTES + 1).read_to_end(&mut bytes);
        if length.map_err(|error| Error::reading(path, error))? as u64 > MAX_BYTES {
            return Err(too_large());
        }
        Ok(InputFile {
            name: path.display().to_string(),
            bytes,
        })
    }

    /// Gives the text to `parse`, and turns its complaint into one that shows the place.
    pub fn parse<T>(
        &self,
        problem: &dyn Problem,
        parse: impl FnOnce(&str) -> Result<T, InputError>,
    ) -> Result<T> {
        let text = decode(&self.bytes);
        parse(&text).map_err(|error| {
            let mut others = problems::BUILTIN
                .iter()
                .filter(|other| other.name() != problem.name());
            let other =
                others.find(|other| problem.builtin().is_some() && other.read(&text).is_ok());
            let hint = other.map(|other| format!("\nthis looks like input for {}", other.name()));
            Error::Usage(point_at(&self.name, &text, &error) + &hint.unwrap_or_default())
        })
    }

    /// The case in the judge's layout.
    pub fn case(&self, problem: &dyn Problem) -> Result<String> {
        self.parse(problem, |text| problem.read(text))
    }

    /// If `strict`, the file must be in the judge's layout already.
    pub fn validate(&self, problem: &dyn Problem, strict: bool) -> Result<()> {
        if let Some(verdict) = problem.check_exactly(&self.bytes) {
            let text = String::from_utf8_lossy(&self.bytes);
            return verdict.map_err(|error| Error::Usage(point_at(&self.name, &text, &error)));
        }
        let case = self.case(problem)?;
        if !strict || case.as_bytes() == self.bytes {
            return Ok(());
        }
        let same = case
            .bytes()
            .zip(&self.bytes)
            .take_while(|(a, b)| a == *b)
            .count();
        let before = String::from_utf8_lossy(&self.bytes[..same]);
        let found = match (
            &self.bytes[same..],
            banrye_oracle::text::decode(&self.bytes).1,
        ) {
            (_, Some("UTF-16")) => "UTF-16 text",
            ([0xef, 0xbb, 0xbf, ..], _) => "a byte-order mark",
            ([], _) => "no line feed at the end",
            ([b'\r', ..], _) => "a carriage return",
            ([b'\n', ..], _) => "a blank line",
            ([b'\t', ..], _) => "a tab",
            ([b' ', ..], _) => "an extra space",
            ([b'+' | b'-' | b'0'..=b'9', ..], _) => "a needless sign or zero",
            _ => "a character that is not a plain space",
        };
        let error = InputError {
            line: before.matches('\n').count() + 1,
            column: before
                .rsplit('\n')
                .next()
                .unwrap_or_default()
                .chars()
                .count()
                + 1,
            message: format!(
                "{found}; the judge's layout is ASCII, with one space between numbers and a line \
                 feed after each line"
            ),
        };
        Err(Error::Usage(point_at(
            &self.name,
            &decode(&self.bytes),
            &error,
        )))
    }
}

/// The text of an input, without a byte-order mark or the Ctrl-Z that ends some DOS files.
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    let mut text = banrye_oracle::text::decode(bytes).0;
    if text.ends_with('\u{1a}') {
        text.to_mut().pop();
    }
    text
}

/// The message, and under it the line with a mark at the column.
pub fn point_at(name: &str, text: &str, error: &InputError) -> String {
    const CONTEXT: usize = 40;
    let InputError {
        line,
        column,
        message,
    } = error;
    let mut lines = text
        .split('\n')
        .flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'));
    let characters = lines.nth(line - 1).unwrap_or_default().chars();
    let skipped = (column - 1).saturating_sub(CONTEXT);
    let mut characters = characters.skip(skipped);
    let before: String = characters.by_ref().take(column - 1 - skipped).collect();
    let before = terminal::inert(&format!("{}{before}", if skipped > 0 { "..." } else { "" }));
    let after = terminal::inert(&characters.take(CONTEXT).collect::<String>());
    let word = after.find(char::is_whitespace).unwrap_or(after.len());
    let mark = AnnotationKind::Primary.span(before.len()..before.len() + word);
    let snippet = Snippet::source(format!("{before}{after} "))
        .line_start(*line)
        .annotation(mark);
    let picture =
        Renderer::plain().render(&[Level::ERROR.no_name().primary_title("").element(snippet)]);
    let (first, rest) = message
        .split_once('\n')
        .map_or((&**message, None), |(first, rest)| (first, Some(rest)));
    let rest = rest.map(|rest| format!("\n{rest}")).unwrap_or_default();
    format!(
        "{name}: line {line}, column {column}: {first}\n{}{rest}",
        picture.trim_start_matches('\n')
    )
}
