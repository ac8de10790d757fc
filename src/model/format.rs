//! A problem that is known only by its input format.

use banrye_choices::{Draw, Producer};
use banrye_format::{Fill, Format, FormatError};

use super::schedule::{Request, SHAPES, Scale};
use super::{InputError, InputModel, point_at};
use crate::error::{Error, Result};
use crate::host::files::{self};

/// About the largest generated case: room for a million values and their count.
const LARGEST: usize = 1_100_000;

/// The same for a second round of the largest cases, which runs only to reach a limit.
const AT_A_LIMIT: usize = 4_400_000;

/// Large cases climb these steps, so that a slow trusted program still gets some near its limit.
const STEPS: [usize; 7] = [800, 2500, 8000, 25_000, 80_000, 250_000, LARGEST];

pub struct FormatModel {
    title: String,
    file: String,
    source: String,
    pub format: Format,
    limit_names: Vec<String>,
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

impl FormatModel {
    pub fn parse(bytes: &[u8], file: String, title: String) -> Result<FormatModel> {
        let source = files::decode(bytes)
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        let format =
            Format::parse(&source).map_err(|error| Error::Usage(at_line(&file, &source, error)))?;
        Ok(FormatModel {
            title,
            file,
            source,
            limit_names: format.limit_names(),
            format,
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

impl InputModel for FormatModel {
    fn name(&self) -> &str {
        &self.title
    }

    /// White space may mean something in a format, so a file is tidied only if it fails as it is.
    fn read(&self, text: &str) -> Result<String, InputError> {
        if self.validate(text.as_bytes()).is_ok() {
            return Ok(text.to_owned());
        }
        let with_line_feeds = text.replace("\r\n", "\n").replace('\r', "\n");
        let lines = with_line_feeds
            .trim_end()
            .lines()
            .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n");
        let tidy: String = lines.collect();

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

    fn generate(&self, draw: &mut Draw, request: Request) -> Result<String> {
        let most = most_size(request);
        let (size, fill) = match request.scale {
            Scale::Largest if is_second_round(request) => {
                (most, draw.pick(&[Fill::Edge, Fill::Edge, Fill::Full]))
            }
            Scale::Tiny => (draw.int(3, most), Fill::Any),
            Scale::Small => (draw.int(16, most), draw.pick(&[Fill::Any, Fill::Full])),
            Scale::Edge => (most, Fill::Edge),
            Scale::Medium => (most, draw.pick(&[Fill::Any, Fill::Full])),
            Scale::Uniform => (most, Fill::Any),
            Scale::Large if !request.is_in_opening() => {
                (most, draw.pick(&[Fill::Any, Fill::Edge, Fill::Full]))
            }
            Scale::Large | Scale::Largest => (most, Fill::Full),
            Scale::Within(_) => (
                most,
                draw.pick(&[Fill::Any, Fill::Edge, Fill::Full, Fill::Full]),
            ),
        };
        let case = match request {
            Request {
                scale: Scale::Tiny,
                nth: 0,
            } => self
                .format
                .generate_with(&mut Draw::from_bytes(&[]), size, fill),
            _ => self.format.generate_with(draw, size, fill),
        };
        case.map_err(|error| Error::NoCase(at_line(&self.file, &self.source, error)))
    }

    fn producer(&self) -> Option<&dyn Producer> {
        Some(&self.format)
    }

    fn limits(&self, case: &str) -> Vec<(&str, bool)> {
        self.limit_names()
            .into_iter()
            .zip(self.format.limits_met(case))
            .collect()
    }

    fn limit_names(&self) -> Vec<&str> {
        self.limit_names.iter().map(String::as_str).collect()
    }

    fn planned_size(&self, request: Request) -> Option<usize> {
        Some(most_size(request))
    }
}

fn is_second_round(Request { scale, nth }: Request) -> bool {
    scale == Scale::Largest && nth / SHAPES == 1
}

fn most_size(request @ Request { scale, nth }: Request) -> usize {
    let in_turn = |sizes: &[usize]| sizes[(nth % sizes.len() as u64) as usize];
    match scale {
        Scale::Tiny => 16,
        Scale::Small => 60,
        Scale::Edge => in_turn(&[30, 100, 400, 100, 2000]),
        Scale::Medium => in_turn(&[200, 400]),
        Scale::Uniform => 5000,
        Scale::Large => in_turn(&STEPS),
        Scale::Largest if is_second_round(request) => AT_A_LIMIT,
        Scale::Largest => LARGEST,
        Scale::Within(size) => size,
    }
}
