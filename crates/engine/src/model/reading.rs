//! Input files as people have them, and errors that point into them.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use banrye_oracle::invisible;
use banrye_oracle::text::UTF_8;
use bstr::ByteSlice;

use super::InputModel;
use crate::error::{Error, Result};
use crate::host::files::{InputFile, decode};
use crate::host::{looks, terminal};

/// The first thing wrong with an input. Lines and columns count from 1.
#[derive(Clone, Debug)]
pub struct InputError {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl InputFile {
    /// Gives the text to `parse`, and turns its complaint into one that shows the place.
    pub fn parse<T>(
        &self,
        model: &dyn InputModel,
        parse: impl FnOnce(&str) -> Result<T, InputError>,
    ) -> Result<T> {
        let text = self.text();
        parse(&text).map_err(|error| {
            let hint = model.hint(&text).map(|hint| format!("\n{hint}"));
            Error::Usage(point_at(&self.name, &text, &error) + &hint.unwrap_or_default())
        })
    }

    /// The case in the judge's layout.
    pub fn case(&self, model: &dyn InputModel) -> Result<String> {
        self.parse(model, |text| model.read(text))
    }

    /// If `strict`, the file must be in the judge's layout already.
    pub fn validate(&self, model: &dyn InputModel, strict: bool) -> Result<()> {
        self.check_layout(model, strict)?;
        self.legal_case(model).map(drop)
    }

    /// The case in the judge's layout, if every filter accepts it too.
    pub fn legal_case(&self, model: &dyn InputModel) -> Result<String> {
        let case = self.case(model)?;
        model.objection(&case)?.map_or(Ok(case), |objection| {
            Err(Error::Usage(format!("{}: {objection}", self.name)))
        })
    }

    fn check_layout(&self, model: &dyn InputModel, strict: bool) -> Result<()> {
        if let Some(verdict) = model.check_exactly(&self.bytes) {
            let text = String::from_utf8_lossy(&self.bytes);
            return verdict.map_err(|error| Error::Usage(point_at(&self.name, &text, &error)));
        }
        let case = self.case(model)?;
        if !strict || case.as_bytes() == self.bytes {
            return Ok(());
        }
        let same = case
            .bytes()
            .zip(&self.bytes)
            .take_while(|(a, b)| a == *b)
            .count();
        let before = String::from_utf8_lossy(&self.bytes[..same]);
        let decoded = banrye_oracle::text::decode(&self.bytes);
        let encoded = format!("{} text", decoded.encoding_name());
        let found = match &self.bytes[same..] {
            _ if decoded.encoding != UTF_8 => &encoded,
            _ if decoded.mark_bytes > 0 => "a byte-order mark",
            [] => "no line feed at the end",
            [b'\r', ..] => "a carriage return",
            [b'\n', ..] => "a blank line",
            [b'\t', ..] => "a tab",
            [b' ', ..] => "an extra space",
            [b'+' | b'-' | b'0'..=b'9', ..] => "a needless sign or zero",
            rest if rest.chars().next().is_some_and(invisible::is_invisible) => {
                "an invisible character"
            }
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

/// White space may mean something to a validator, so a file is tidied only if it fails as it is.
pub fn tidied(
    text: &str,
    validate: impl Fn(&str) -> Result<(), InputError>,
) -> Result<String, InputError> {
    let Err(mut error) = validate(text) else {
        return Ok(text.to_owned());
    };
    let with_line_feeds = text.replace("\r\n", "\n").replace('\r', "\n");
    if with_line_feeds != text {
        match validate(&with_line_feeds) {
            Ok(()) => return Ok(with_line_feeds),
            Err(other) => error = other,
        }
    }
    let all = Vec::from_iter(with_line_feeds.trim_end().lines().map(str::trim_end));
    let filled = Vec::from_iter(all.iter().copied().filter(|line| !line.is_empty()));
    let first = all.iter().take_while(|line| line.is_empty()).count();
    let mut choices_of_lines = vec![&all[..], &all[first..], &filled];
    choices_of_lines.dedup_by_key(|lines| lines.len());
    let as_is = |line: &&str| format!("{line}\n");
    let spaced = |line: &&str| looks::with_plain_spaces(line) + "\n";
    let squeezed = |line: &&str| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
    // An editor drops the empty row that an empty list ends the input with.
    for last_row in ["", "\n"] {
        for lines in &choices_of_lines {
            for spelt in [as_is, spaced, squeezed] {
                let tidy = String::from_iter(lines.iter().map(spelt)) + last_row;
                if tidy != text && validate(&tidy).is_ok() {
                    return Ok(tidy);
                }
            }
        }
    }
    Err(error)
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
