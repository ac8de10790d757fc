//! A program that judges outputs.

use std::ffi::OsStr;
use std::time::Duration;

use banrye_oracle::{Ending, Program};

use super::{Judge, same_tokens};
use crate::error::{Error, Result};
use crate::exec::error_lines;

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

impl Judge for Checker {
    fn accepts(&self, input: &str, expected: &str, actual: &str) -> Result<Result<(), String>> {
        if same_tokens(expected, actual) {
            return Ok(Ok(()));
        }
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
                crate::host::terminal::clipped(input, 20).join("\n")
            ))),
        }
    }
}
