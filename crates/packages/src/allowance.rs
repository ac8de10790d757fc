//! Bounds a package's list of tests, which a few lines of settings can multiply.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use super::TestFile;
use banrye_engine::error::{Error, Result};

const MOST_TESTS: usize = 20_000;
const MOST_BYTES: usize = 16 << 20;

pub struct Allowance {
    /// What lists the tests.
    path: PathBuf,
    tests: Cell<usize>,
    bytes: Cell<usize>,
}

impl Allowance {
    pub fn of(path: &Path) -> Allowance {
        Allowance {
            path: path.to_owned(),
            tests: Cell::new(0),
            bytes: Cell::new(0),
        }
    }

    /// Counts a test, with its paths and arguments.
    pub fn admit(&self, test: TestFile) -> Result<TestFile> {
        let weight = |path: &Path, words: &[String]| {
            let words = words.iter().map(|word| word.len() + size_of::<String>());
            path.as_os_str().len() + words.sum::<usize>()
        };
        let validators = test.validators.iter().flatten();
        let programs = validators
            .map(|validator| weight(&validator.path, &validator.arguments))
            .chain(test.command.iter().map(|(path, words)| weight(path, words)));
        let arguments = test.output_arguments.as_deref().unwrap_or_default();
        let own = weight(&test.input, arguments);
        self.tests.update(|tests| tests + 1);
        self.spend(own + programs.sum::<usize>())?;
        Ok(test)
    }

    /// Counts settings that were read for a test.
    pub fn spend(&self, bytes: usize) -> Result<()> {
        self.bytes.update(|spent| spent + bytes);
        let why = if self.tests.get() > MOST_TESTS {
            &format!("it passes the limit of {MOST_TESTS} tests")
        } else if self.bytes.get() > MOST_BYTES {
            "its tests' names and settings pass the limit of 16 MiB in all"
        } else {
            return Ok(());
        };
        Err(Error::reading(&self.path, why))
    }
}
