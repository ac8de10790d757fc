//! Validates, generates and shrinks judge inputs from a format in the checktestdata language.
//!
//! ```
//! use banrye_format::{Fill, Format};
//!
//! let format = Format::parse("INT(1,100,n) NEWLINE REP(n,SPACE) INT(1,10^9) END NEWLINE")?;
//! assert!(format.validate(b"2\n7 8\n").is_ok());
//! assert!(format.validate(b"3\n7 8\n").is_err());
//!
//! let simplest = format.generate(&mut |lo, _| lo, 10, Fill::Any)?;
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

use banrye_choices::Draw;
pub use error::{FormatError, InputError};
pub use generate::Fill;

/// A family of candidate simplifications of one input.
pub struct Pass<'a> {
    /// The number of candidates.
    pub count: usize,
    /// Builds candidate `i < count`, which is always valid for the format. Gives `None` if that
    /// edit does not apply. A candidate is usually smaller than the input, but not always.
    pub make: Box<dyn Fn(usize) -> Option<String> + 'a>,
}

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
    /// `draw(lo, hi)` gives an integer in `lo..=hi`, low meaning simple, and is the only source of
    /// randomness. `budget` is roughly the most values wanted, counting each number and each
    /// character of a `REGEX` as one. If the format needs more, the case is as small as it can be.
    ///
    /// # Errors
    /// If no valid input is found within a bounded effort. The error names the line in the way.
    pub fn generate(
        &self,
        draw: &mut dyn FnMut(u64, u64) -> u64,
        budget: usize,
        fill: Fill,
    ) -> Result<String, FormatError> {
        self.generate_with(&mut Draw::from_fn(draw), budget, fill)
    }

    #[doc(hidden)]
    pub fn generate_with(
        &self,
        draw: &mut Draw,
        budget: usize,
        fill: Fill,
    ) -> Result<String, FormatError> {
        generate::generate(&self.program, &self.plan, draw, budget, fill)
    }

    /// Families of candidate simplifications of a valid input, boldest first.
    ///
    /// Every input gets the same families in the same order, and within each the large changes
    /// come first. After adopting a candidate, call this again and go on at the same position.
    /// For an invalid input every family is empty.
    pub fn simpler<'a>(&'a self, input: &str) -> Vec<Pass<'a>> {
        let passes = banrye_choices::passes(self, input).into_iter();
        passes
            .map(|banrye_choices::Pass { count, make }| Pass { count, make })
            .collect()
    }
}
