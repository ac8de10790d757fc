//! What can go wrong, and where.

use crate::syntax::Spot;

/// A format that cannot be parsed, or for which no input can be generated.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub struct FormatError {
    /// The line in the format, from 1.
    pub line: usize,
    /// The column in the format, in characters from 1.
    pub column: usize,
    /// What is wrong there.
    pub message: String,
}

impl FormatError {
    pub(crate) fn new(spot: Spot, message: impl Into<String>) -> Self {
        Self {
            line: spot.line,
            column: spot.column,
            message: message.into(),
        }
    }
}

/// An input that a format does not accept.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message} (format line {format_line})")]
pub struct InputError {
    /// The line in the input, from 1.
    pub line: usize,
    /// The column in the input, in characters from 1.
    pub column: usize,
    /// The line of the command that failed, from 1.
    pub format_line: usize,
    /// The column of the command that failed, in characters from 1.
    pub format_column: usize,
    /// What was expected and what was found.
    pub message: String,
    /// Whether the format could not be run, as when it uses an undefined variable, divides by
    /// zero or passes a limit. The input may then be legal for all we know.
    pub format_is_at_fault: bool,
}

/// Why a command could not be evaluated.
#[derive(Debug, thiserror::Error)]
pub(crate) enum EvalError {
    #[error("variable {0} is not defined")]
    Undefined(Box<str>),
    #[error("{0}")]
    Other(Box<str>),
}

impl EvalError {
    #[cold]
    pub fn new(message: impl Into<Box<str>>) -> Self {
        Self::Other(message.into())
    }
}

/// Cuts the middle out of a long text, so that a message stays on one line.
pub(crate) fn abridge(text: &str) -> String {
    let length = text.chars().count();
    if length <= 60 {
        return text.to_owned();
    }
    let head: String = text.chars().take(40).collect();
    let tail: String = text.chars().skip(length - 12).collect();
    format!("{head}...{tail}")
}
