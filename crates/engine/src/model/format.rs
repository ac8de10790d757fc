//! A problem that is known only by its input format.

use banrye_choices::{Draw, Producer};
use banrye_format::{Format, FormatError};

use super::reading::tidied;
use super::schedule::Request;
use super::{Basis, InputError, InputModel, point_at};
use crate::error::{Error, Result};
use crate::host::files::InputFile;
use banrye_choices::budget::{generated, most_size};

pub struct FormatModel {
    title: String,
    file: String,
    pub source: String,
    pub format: Format,
    limit_names: Vec<String>,
    pub basis: Basis,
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
        let source = InputFile {
            name: file.clone(),
            bytes: bytes.into(),
        }
        .text()
        .replace("\r\n", "\n")
        .replace('\r', "\n");
        let format =
            Format::parse(&source).map_err(|error| Error::Usage(at_line(&file, &source, error)))?;
        Ok(FormatModel {
            title,
            file,
            basis: Basis::Rules,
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

    fn read(&self, text: &str) -> Result<String, InputError> {
        tidied(text, |text| self.validate(text.as_bytes()))
    }

    fn check_exactly(&self, bytes: &[u8]) -> Option<Result<(), InputError>> {
        Some(self.validate(bytes))
    }

    fn generate(&self, draw: &mut Draw, request: Request) -> Result<String> {
        let case = generated(draw, request, |draw, size, fill| {
            self.format.generate(draw, size, fill)
        });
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

    fn basis(&self) -> Basis {
        self.basis
    }

    fn planned_size(&self, request: Request) -> Option<usize> {
        Some(most_size(request))
    }
}
