//! A problem that is known only by its input format.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use banrye_format::{Fill, Format, FormatError};

use crate::draw::Draw;
use crate::error::{Error, Result};
use crate::input::{self, InputFile, point_at};
use crate::problem::{InputError, Problem};
use crate::schedule::{Request, Scale};
use crate::shrink::{Pass, count_values};
use crate::terminal::counted;

/// About the most values in a generated case, whatever the format allows.
pub const MOST_VALUES: usize = 1_000_000;

pub struct Formatted {
    title: String,
    file: String,
    source: String,
    format: Format,
    ceiling: AtomicUsize,
    /// Cases keep their integers to this many digits, if chance soon gives one that does.
    most_digits: AtomicUsize,
}

fn at_line(file: &str, source: &str, error: FormatError) -> String {
    point_at(
        file,
        source,
        &InputError {
            line: error.line,
            column: error.column,
            message: error.message,
        },
    )
}

impl Formatted {
    pub fn read(path: &Path, title: String) -> Result<Formatted> {
        let InputFile { name, bytes } = InputFile::read(path)?;
        Formatted::parse(&bytes, name, title)
    }

    pub fn parse(bytes: &[u8], file: String, title: String) -> Result<Formatted> {
        let source = input::decode(bytes).replace("\r\n", "\n");
        let format =
            Format::parse(&source).map_err(|error| Error::Usage(at_line(&file, &source, error)))?;
        Ok(Formatted {
            title,
            file,
            source,
            format,
            ceiling: AtomicUsize::new(MOST_VALUES),
            most_digits: AtomicUsize::new(usize::MAX),
        })
    }

    fn validate(&self, input: &[u8]) -> Result<(), InputError> {
        self.format.validate(input).map_err(|error| {
            let role = if error.format_is_at_fault {
                "the format is at fault here"
            } else {
                "the format says so here"
            };
            let place = FormatError {
                line: error.format_line,
                column: error.format_column,
                message: role.into(),
            };
            let message = format!(
                "{}\n{}",
                error.message,
                at_line(&self.file, &self.source, place)
            );
            InputError {
                line: error.line,
                column: error.column,
                message,
            }
        })
    }
}

impl Problem for Formatted {
    fn name(&self) -> &str {
        &self.title
    }

    /// White space may mean something in a format, so a file is tidied only if it fails as it is.
    fn read(&self, text: &str) -> Result<String, InputError> {
        if self.validate(text.as_bytes()).is_ok() {
            return Ok(text.to_owned());
        }
        let lines = text
            .trim_end()
            .lines()
            .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n");
        let tidy: String = lines.collect();
        let with_line_feeds = text.replace("\r\n", "\n");
        match self.validate(with_line_feeds.as_bytes()) {
            Ok(()) => Ok(with_line_feeds),
            Err(error) => self
                .validate(tidy.as_bytes())
                .map(|()| tidy)
                .map_err(|_| error),
        }
    }

    fn check_exactly(&self, bytes: &[u8]) -> Option<Result<(), InputError>> {
        Some(self.validate(bytes))
    }

    fn generate(&self, draw: &mut dyn Draw, request: Request) -> Result<String> {
        let (budget, fill) = match request.scale {
            Scale::Tiny => (draw.int(3, 16), Fill::Any),
            Scale::Small => (draw.int(16, 60), draw.pick(&[Fill::Any, Fill::Full])),
            Scale::Edge => (draw.pick(&[30, 120, 120, 400, 2000]), Fill::Edge),
            Scale::Medium => (400, draw.pick(&[Fill::Any, Fill::Full])),
            Scale::Uniform => (5000, Fill::Any),
            Scale::Large => (MOST_VALUES, draw.pick(&[Fill::Any, Fill::Edge])),
            Scale::Largest => (MOST_VALUES, Fill::Full),
            // A string is one value but many characters, so short ones get their turn too.
            Scale::Within(values) => (
                values + draw.pick(&[0, 0, 4, 8]),
                draw.pick(&[Fill::Any, Fill::Edge, Fill::Full, Fill::Full]),
            ),
        };
        let mut int = |low: u64, high: u64| draw.int(low as usize, high as usize) as u64;
        let (budget, wanted) = (
            budget.min(self.ceiling.load(Relaxed)),
            self.most_digits.load(Relaxed),
        );
        let mut generate = || {
            let case = self.format.generate(&mut int, budget, fill);
            case.map_err(|error| Error::Usage(at_line(&self.file, &self.source, error)))
        };
        let mut case = generate()?;
        for _ in 0..20_000 / budget.max(10) {
            if wanted == usize::MAX || digits(&case) <= wanted {
                break;
            }
            case = std::cmp::min_by_key(case, generate()?, |case| digits(case));
        }
        Ok(case)
    }

    fn simpler(&self, case: &str) -> Vec<Pass<'_>> {
        let passes = self.format.simpler(case).into_iter();
        passes
            .map(|pass| Pass {
                count: pass.count,
                make: pass.make,
            })
            .collect()
    }

    fn ceiling(&self) -> Option<usize> {
        Some(self.ceiling.load(Relaxed))
    }

    fn set_ceiling(&self, values: usize) {
        self.ceiling.store(values.max(3), Relaxed);
    }

    fn back_off(&self, case: &str) -> Option<String> {
        /// No brute force is slow on so few values for their count alone.
        const FEW: usize = 12;
        let longest = case
            .split_ascii_whitespace()
            .map(str::len)
            .max()
            .unwrap_or(0);
        let (size, digits) = (
            count_values(case).max(if longest > 20 { longest } else { 0 }),
            digits(case),
        );
        if size > FEW || digits < 2 {
            self.ceiling.fetch_min((size * 2 / 3).max(3), Relaxed);
            return None;
        }
        let most = self
            .most_digits
            .fetch_min(digits / 2, Relaxed)
            .min(digits / 2);
        Some(format!(
            "numbers backed off to {}: the trusted program is slow on large ones",
            counted(most, "digit")
        ))
    }
}

/// The length of the longest integer.
fn digits(case: &str) -> usize {
    let integers = case
        .split_ascii_whitespace()
        .filter_map(|word| word.parse::<i128>().ok());
    integers
        .map(|number| number.unsigned_abs().max(1).ilog10() as usize + 1)
        .max()
        .unwrap_or(0)
}
