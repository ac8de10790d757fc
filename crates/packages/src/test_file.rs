//! One test of a package.

use std::path::PathBuf;

use bstr::ByteSlice;

use super::Validator;
use banrye_engine::error::Result;
use banrye_engine::host::files::{self, InputFile};
use banrye_engine::model::InputModel;

#[derive(Clone, Default)]
pub struct TestFile {
    /// Its file, or its name if it has none.
    pub input: PathBuf,
    /// Its groups and its name, joined by slashes, as the package's rules call it.
    pub place: String,
    /// The generator that prints it, with its arguments.
    pub command: Option<(PathBuf, Vec<String>)>,
    pub answer: Option<PathBuf>,
    /// Its input and its answer, if they have no files of their own.
    pub contents: Option<(String, Option<String>)>,
    /// Those of the output validator, if they are not the package's.
    pub output_arguments: Option<Vec<String>>,
    /// Its own validators, if they are not the package's.
    pub validators: Option<Vec<Validator>>,
    /// Whether CR LF is a legal line end in it.
    pub may_be_for_windows: bool,
    /// Whether the judge gives it no weight. It must still be legal.
    pub is_ignored: bool,
}

/// A test of the package's validators, and not of its submissions.
#[derive(Clone)]
pub struct ValidatorTest {
    pub test: TestFile,
    /// What the output validator is to judge. Without one, the input is judged.
    pub output: Option<PathBuf>,
    pub is_valid: bool,
}

impl TestFile {
    pub fn at(input: PathBuf) -> TestFile {
        let answer = files::beside(&input, ["ans", "out"]);
        TestFile::new(input, answer)
    }

    pub(crate) fn new(input: PathBuf, answer: Option<PathBuf>) -> TestFile {
        TestFile {
            input,
            answer,
            ..TestFile::default()
        }
    }

    pub fn read(&self) -> Result<InputFile> {
        let mut file = match &self.contents {
            Some((input, _)) => InputFile {
                name: self.input.display().to_string(),
                bytes: input.clone().into(),
            },
            None => InputFile::read(&self.input)?,
        };
        if self.may_be_for_windows {
            file.bytes = file.bytes.replace("\r\n", "\n");
        }
        Ok(file)
    }

    pub fn read_answer(&self) -> Result<Option<Vec<u8>>> {
        let answer = match &self.contents {
            Some((_, answer)) => answer.clone().map(Vec::from),
            None => self.answer.as_deref().map(files::read_answer).transpose()?,
        };
        Ok(answer.map(|answer| answer.replace("\r\n", "\n")))
    }

    /// What programs get of its file. The usual model has no say if it has validators of its own.
    pub fn case(&self, file: &InputFile, usual: &dyn InputModel) -> Result<String> {
        match self.validators {
            Some(_) => Ok(file.text().replace("\r\n", "\n")),
            None => file.case(usual),
        }
    }
}
