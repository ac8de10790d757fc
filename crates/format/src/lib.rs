//! Validates, generates and shrinks judge inputs from a format in the checktestdata language.
//!
//! ```
//! use banrye_choices::{Draw, Fill};
//! use banrye_format::Format;
//!
//! let format = Format::parse("INT(1,100,n) NEWLINE REP(n,SPACE) INT(1,10^9) END NEWLINE")?;
//! assert!(format.validate(b"2\n7 8\n").is_ok());
//! assert!(format.validate(b"3\n7 8\n").is_err());
//!
//! let simplest = format.generate(&mut Draw::from_bytes(&[]), 10, Fill::Any)?;
//! assert_eq!(simplest, "1\n1\n");
//! # Ok::<(), banrye_format::FormatError>(())
//! ```

#![forbid(unsafe_code)]

mod error;
mod extremes;
mod generate;
mod limits;
mod machine;
mod number;
mod pattern;
mod plan;
mod producer;
mod syntax;
mod validate;

use banrye_choices::{Draw, Fill};

pub use error::{FormatError, InputError};

/// A parsed format.
#[derive(Debug)]
pub struct Format {
    program: syntax::Program,
    plan: plan::Plan,
}

impl Format {
    /// Parses the text of a `.ctd` file.
    ///
    /// # Errors
    /// If the text is not in the language, or passes a limit on size or nesting.
    pub fn parse(source: &str) -> Result<Format, FormatError> {
        let program = syntax::parse(source)?;
        Ok(Format {
            plan: plan::Plan::new(&program),
            program,
        })
    }

    /// Checks an input byte for byte, white space included.
    ///
    /// # Errors
    /// At the first place where the input departs from the format, or the format cannot be run.
    pub fn validate(&self, input: &[u8]) -> Result<(), InputError> {
        validate::validate(&self.program, input, &mut ())
    }

    /// Writes a valid input.
    ///
    /// `draw` is the only source of randomness.
    /// `budget` is roughly the most values wanted, counting each number and each
    /// character of a `REGEX` as one. If the format needs more, the case is as small as it can be.
    ///
    /// # Errors
    /// If no valid input is found within a bounded effort. The error names the line in the way.
    pub fn generate(
        &self,
        draw: &mut Draw,
        budget: usize,
        fill: Fill,
    ) -> Result<String, FormatError> {
        generate::generate(&self.program, &self.plan, draw, budget, fill)
    }
}
