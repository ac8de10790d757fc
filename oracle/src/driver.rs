//! What makes a program of a source that only has functions.
//!
//! A driver reads any number of cases, and prints a marked line for each. It stops early once
//! [`ROW_TIME`](crate::ROW_TIME) is over. All else that the source prints is left out.

use std::sync::Arc;
use std::time::Duration;

use bstr::ByteSlice;

use crate::languages::pattern;
use crate::{Ending, Error, Language, Program, Run, Source};

const MARK: &[u8] = b"\x1e\x01";

#[derive(Debug, Default)]
pub struct Driver {
    /// It must leave the source's lines their numbers.
    pub before: String,
    pub after: String,
    pub files: Vec<(&'static str, String)>,
    /// Whether the source is the root of a crate, to be built with its package's dependencies.
    pub is_in_its_crate: bool,
    pub checks_overflow: bool,
}

impl Driver {
    /// The one of its files that Python runs before the source.
    pub const PYTHON_FILE: &str = "banrye_driver.py";
}

impl Source {
    #[must_use]
    pub fn with_driver(mut self, driver: Driver) -> Source {
        self.driver = Some(Arc::new(driver));
        self
    }

    /// What is compiled. The source's own entry point is put out of the way.
    pub(crate) fn driven(&self) -> Option<Source> {
        let (driver, mut whole) = (self.driver.as_ref()?, self.clone());
        let replaced =
            |old: &str, new: &str| pattern(old).replace_all(&self.text(), new).into_owned();
        let text = match self.language {
            Language::Python => replaced(
                r#"\b__name__ *== *['"]__main__['"]|['"]__main__['"] *== *__name__\b"#,
                "False",
            ),
            Language::Rust => replaced(r"\bfn +main\b", "${0}_").replace("#![no_std]", ""),
            Language::Java => replaced(r"(?m)^ *package +[\w.]+ *;", ""),
            _ => self.text().into_owned(),
        };
        whole.code = format!("{}{text}\n{}", driver.before, driver.after).into();
        for (name, code) in &driver.files {
            whole.add_file(name, code.clone().into());
        }
        Some(whole)
    }
}

/// LeetCode has clang 19 and Java 21, so what only an older compiler or GCC refuses is no verdict.
pub(crate) fn unless_for_a_newer_compiler(said: String, source: &Source) -> Error {
    let newer = r"\(this auto\b|variably.modified type|variable.sized object|symbol: +method (?:(?:get|add|remove)(?:First|Last)|reversed)\(";
    match pattern(newer).is_match(&format!("{said}{}", source.text())) {
        true => Error::Tool(format!(
            "the program seems to need clang 19 or Java 21, as LeetCode has; banrye.toml can name another compiler:\n{said}"
        )),
        false => Error::Compile(said),
    }
}

/// The marked lines, without their marks.
pub(crate) fn results(output: &[u8]) -> Vec<u8> {
    let lines = output
        .lines_with_terminator()
        .filter(|line| line.ends_with(b"\n"));
    lines
        .filter_map(|line| Some(line.split_once_str(MARK)?.1))
        .flatten()
        .copied()
        .collect()
}

impl Program {
    /// Whether many cases cost it little more than one.
    pub fn takes_rows(&self) -> bool {
        self.has_driver() && self.shares_state()
    }

    /// Runs the first of the cases, and as many more as the driver soon gets through.
    pub fn run_row(&self, inputs: &[&str], time: Duration) -> Result<Vec<Run>, Error> {
        let whole = self.run_resident(&inputs.concat(), time)?;
        let lines = Vec::from_iter(whole.output.lines_with_terminator().take(inputs.len()));
        let (has_failed, count) = (whole.ending != Ending::Exited(0), lines.len());
        if count == 0 || inputs.len() == 1 {
            return Ok(vec![whole]);
        }
        // A row that stops early has spent its time on the last case.
        let share = whole.elapsed.min(crate::ROW_TIME) / count as u32;
        let run = |line: &&[u8]| Run::new(Ending::Exited(0), line.to_vec(), String::new(), share);
        let mut runs = Vec::from_iter(lines.iter().map(run));
        match has_failed {
            true => runs.extend((count < inputs.len()).then(|| Run {
                output: Vec::new(),
                ..whole
            })),
            false => runs[count - 1].elapsed = whole.elapsed - share * (count as u32 - 1),
        }
        Ok(runs)
    }
}
