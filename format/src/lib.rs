//! Validates, generates and shrinks judge inputs from a format in the checktestdata language.

mod error;
mod limits;
mod machine;
mod number;
mod pattern;
mod syntax;
mod validate;

pub use error::{FormatError, InputError};

/// A parsed format.
#[derive(Debug)]
pub struct Format {
    program: syntax::Program,
}

impl Format {
    /// Parses the text of a `.ctd` file.
    pub fn parse(source: &str) -> Result<Format, FormatError> {
        Ok(Format {
            program: syntax::parse(source)?,
        })
    }

    /// Checks an input byte for byte, white space included.
    pub fn validate(&self, input: &[u8]) -> Result<(), InputError> {
        validate::validate(&self.program, input, &mut ())
    }
}
