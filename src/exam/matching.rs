//! Whether an output is as good as the expected one.

use std::ffi::OsStr;
use std::time::Duration;

use banrye_oracle::{Ending, Program};

use super::{error_lines, same_tokens};
use crate::error::{Error, Result};

pub struct Matching {
    /// Numbers may differ by this much, absolutely or relatively.
    pub tolerance: Option<Tolerance>,
    pub ignore_case: bool,
    pub checker: Option<Checker>,
}

#[derive(Clone, Copy, Default)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

pub struct Checker {
    pub program: Program,
    pub convention: Convention,
}

pub enum Convention {
    /// `checker INPUT OUTPUT ANSWER`; 0 accepts.
    Testlib,
    /// `validator INPUT ANSWER FEEDBACK FLAGS... < OUTPUT`; 42 accepts.
    Kattis(Vec<String>),
}

impl Matching {
    pub const TOKENS: Matching = Matching {
        tolerance: None,
        ignore_case: false,
        checker: None,
    };

    /// `Err` holds the checker's words, if it had any.
    pub fn accepts(&self, input: &str, expected: &str, actual: &str) -> Result<Result<(), String>> {
        if same_tokens(expected, actual) {
            return Ok(Ok(()));
        }
        if let Some(checker) = &self.checker {
            return checker.accepts(input, expected, actual);
        }
        let mut actual = actual.split_whitespace();
        let alike = expected
            .split_whitespace()
            .all(|word| actual.next().is_some_and(|other| self.alike(word, other)));
        Ok(if alike && actual.next().is_none() {
            Ok(())
        } else {
            Err(String::new())
        })
    }

    fn alike(&self, expected: &str, actual: &str) -> bool {
        let number = |word: &str| word.parse::<f64>().ok().filter(|number| number.is_finite());
        match (self.tolerance, number(expected), number(actual)) {
            (Some(Tolerance { absolute, relative }), Some(expected), Some(actual)) => {
                // The slack keeps a difference of exactly the tolerance inside it.
                (expected - actual).abs() <= absolute.max(relative * expected.abs()) * (1.0 + 1e-9)
            }
            _ => expected == actual || self.ignore_case && expected.eq_ignore_ascii_case(actual),
        }
    }
}

impl Checker {
    fn accepts(&self, input: &str, expected: &str, actual: &str) -> Result<Result<(), String>> {
        let folder =
            tempfile::tempdir().map_err(|error| Error::writing(&std::env::temp_dir(), error))?;
        let paths = ["input", "output", "answer", ""].map(|name| folder.path().join(name));
        for (path, text) in paths.iter().zip([input, actual, expected]) {
            std::fs::write(path, text).map_err(|error| Error::writing(path, error))?;
        }
        let [input_file, output, answer, feedback] = paths.each_ref().map(|path| path.as_os_str());
        let (arguments, accept, reject): (Vec<&OsStr>, _, &[i32]) = match &self.convention {
            // Wrong answer, presentation error, extra output, and output that ends too soon.
            Convention::Testlib => (vec![input_file, output, answer], 0, &[1, 2, 4, 8]),
            Convention::Kattis(flags) => (
                [input_file, answer, feedback]
                    .into_iter()
                    .chain(flags.iter().map(OsStr::new))
                    .collect(),
                42,
                &[43],
            ),
        };
        let run = self
            .program
            .run_tool(&arguments, actual, Duration::from_secs(30))?;
        let said = error_lines(&(run.stdout + &run.stderr)).join("\n");
        // An uncaught exception exits with 1 too.
        let crashed = ["Traceback (most", "Exception in thread", "\n    at "]
            .iter()
            .any(|words| run.stderr.contains(words));
        match run.ending {
            Ending::Exited(status) if status == accept => Ok(Ok(())),
            Ending::Exited(status) if reject.contains(&status) && !crashed => Ok(Err(said)),
            ending => Err(Error::Harness(format!(
                "the checker failed ({ending:?}):\n{said}\non this input:\n{}",
                crate::terminal::clipped(input, 20).join("\n")
            ))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tolerance_is_absolute_or_relative_and_only_for_finite_numbers() {
        let tolerance = Some(Tolerance {
            absolute: 1e-3,
            relative: 1e-3,
        });
        let matching = Matching {
            tolerance,
            ..Matching::TOKENS
        };
        for (expected, actual, accepted) in [
            ("0.5 yes", "0.501\nyes", true),
            ("2000", "2001.5", true),
            ("0.5", "0.502", false),
            ("0.5", "nan", false),
            ("0.5", "0.5 0.5", false),
            ("0.5 0.5", "0.5", false),
            ("yes", "YES", false),
        ] {
            assert_eq!(
                matching.accepts("", expected, actual).unwrap().is_ok(),
                accepted,
                "{actual}"
            );
        }
    }
}
