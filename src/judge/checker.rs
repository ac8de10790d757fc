//! A program that judges outputs.

use std::ffi::OsStr;
use std::sync::Arc;

use banrye_oracle::{Ending, Run};

use super::{Judge, Objection};
use crate::error::{Error, Result};
use crate::exec::{Tool, error_lines, scratch};
use crate::host::terminal::clipped;

pub struct Checker {
    /// Each must accept.
    pub tools: Vec<Arc<Tool>>,
    pub convention: Convention,
}

#[derive(Clone)]
pub enum Convention {
    /// `checker INPUT OUTPUT ANSWER`; 0 accepts.
    Testlib,
    /// The same, on outputs with no white space at the end of a line and no last newline, as testcase.ac gives them.
    Trimmed,
    /// `validator INPUT ANSWER FEEDBACK ARGUMENTS... < OUTPUT`; 42 accepts.
    Kattis(Vec<String>),
}

impl Convention {
    /// Whether a run accepts. `None` if it gave no verdict.
    fn verdict(&self, run: &Run) -> Option<bool> {
        // An uncaught exception exits with 1 too.
        let crashed = ["Traceback (most", "Exception in thread", "\n    at "]
            .iter()
            .any(|words| run.stderr.contains(words));
        let Ending::Exited(status) = run.ending else {
            return None;
        };
        match (self, status) {
            (Convention::Kattis(_), 42) => Some(true),
            (Convention::Kattis(_), 43) => Some(false),
            (Convention::Kattis(_), _) => None,
            // `_pc(n)` exits with n, whatever else that number means.
            _ if run.stderr.starts_with("partially correct") => Some(false),
            (_, 0) => Some(true),
            // Wrong answer, presentation error, extra output, partial points, and too little output.
            (_, 1 | 2 | 4 | 7 | 8) if !crashed => Some(false),
            _ => None,
        }
    }
}

fn trimmed(output: &[u8]) -> Vec<u8> {
    let lines = output.trim_ascii_end().split(|&byte| byte == b'\n');
    Vec::from_iter(lines.map(<[u8]>::trim_ascii_end)).join(&b'\n')
}

impl Judge for Checker {
    fn objection(&self, input: &str, expected: &[u8], actual: &[u8]) -> Result<Option<Objection>> {
        let folder = scratch()?;
        let trimmed =
            matches!(self.convention, Convention::Trimmed).then(|| [expected, actual].map(trimmed));
        let [expected, actual] = trimmed.as_ref().map_or([expected, actual], |both| {
            both.each_ref().map(Vec::as_slice)
        });
        let paths = ["input", "output", "answer", ""].map(|name| folder.path().join(name));
        for (path, bytes) in paths.iter().zip([input.as_bytes(), actual, expected]) {
            std::fs::write(path, bytes).map_err(|error| Error::writing(path, error))?;
        }
        let [input_file, output, answer, feedback] = paths.each_ref().map(|path| path.as_os_str());
        let arguments: Vec<&OsStr> = match &self.convention {
            Convention::Testlib | Convention::Trimmed => vec![input_file, output, answer],
            Convention::Kattis(more) => [input_file, answer, feedback]
                .into_iter()
                .chain(more.iter().map(OsStr::new))
                .collect(),
        };
        for tool in &self.tools {
            let run = tool.run_lending(&arguments, actual, Some(&folder))?;
            let verdict = self.convention.verdict(&run);
            if verdict == Some(true) {
                continue;
            }
            let messages = ["judgeerror.txt", "judgemessage.txt", "teammessage.txt"]
                .into_iter()
                .filter_map(|name| std::fs::read(folder.path().join(name)).ok());
            let said = messages.flat_map(|message| clipped(&String::from_utf8_lossy(&message), 4));
            let said = said
                .chain(error_lines(&(run.stdout + &run.stderr)))
                .collect::<Vec<_>>()
                .join("\n");
            return match verdict {
                None => Err(Error::Harness(format!(
                    "the checker failed ({:?}):\n{said}\non this input:\n{}",
                    run.ending,
                    clipped(input, 20).join("\n")
                ))),
                _ if said.is_empty() => Ok(Some(Objection {
                    reason: "the checker refuses the output".into(),
                    only: None,
                })),
                _ => Ok(Some(Objection {
                    reason: format!("the checker says: {said}"),
                    only: None,
                })),
            };
        }
        Ok(None)
    }

    fn is_checker(&self) -> bool {
        true
    }
}
