//! Where and why an input is not legal.

/// The first thing wrong with an input.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
#[non_exhaustive]
pub struct ParseError {
    /// Counted from 1. LF, CRLF and CR each end a line.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    /// The same place as a byte offset.
    pub offset: usize,
    /// What was found, and the limit it breaks.
    pub message: String,
}

impl ParseError {
    #[cold]
    pub(crate) fn at(text: &str, offset: usize, message: String) -> Self {
        let before = &text[..offset];
        let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let this_line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        ParseError {
            line: breaks + 1,
            column: this_line.chars().count() + 1,
            offset,
            message,
        }
    }
}
