//! Reports as files. One takes the place only of an earlier report of its kind.

use std::io::Read;
use std::path::Path;

use banrye_engine::error::{Error, Result};
use banrye_engine::host::changes::Changes;
use banrye_engine::host::files;

/// Enough to know a report by.
const START_BYTES: u64 = 1024;

#[derive(Clone, Copy)]
pub enum Written {
    Page,
    Junit,
    Markdown,
    Csv,
}

impl Written {
    pub fn flag(self) -> &'static str {
        match self {
            Written::Page => "--html",
            Written::Junit => "--junit",
            Written::Markdown => "--markdown",
            Written::Csv => "--csv",
        }
    }

    /// Whether a file starts as this kind of report has in every release.
    fn starts(self, text: &str) -> bool {
        let mut lines = text.lines();
        match self {
            Written::Page => {
                text.starts_with("<!doctype html>\n")
                    && text.contains("\n<title>banrye</title>\n<style>")
            }
            Written::Junit => lines
                .nth(1)
                .is_some_and(|line| line.starts_with("<testsuites name=\"banrye ")),
            // A spreadsheet that has saved it again may have added marks, in further columns.
            Written::Csv => lines.next() == Some(&super::class::csv_heading()),
            Written::Markdown => {
                let heading = lines
                    .next()
                    .and_then(|line| line.strip_prefix("### ")?.split_once(": "));
                heading.is_some_and(|(command, rest)| {
                    ["diff", "replay", "exhaust", "merge"].contains(&command) && rest.ends_with(')')
                }) && lines.nth(1).is_some_and(|line| line.ends_with("```text"))
            }
        }
    }

    pub fn refusal(self, path: &Path, why: &str) -> Error {
        Error::Usage(format!(
            "{} will not write over {}: {why}; name another file",
            self.flag(),
            path.display()
        ))
    }

    /// An empty file holds nothing to lose, and is how CI servers and `mktemp` offer one.
    pub fn require_replaceable(self, path: &Path) -> Result<()> {
        if path.symlink_metadata().is_err() {
            return Ok(());
        } else if !path.is_file() {
            return Err(self.refusal(path, "it is not a plain file"));
        }
        let mut start = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(START_BYTES).read_to_end(&mut start))
            .map_err(|error| self.refusal(path, &error.to_string()))?;
        match start.is_empty() || self.starts(&String::from_utf8_lossy(&start)) {
            true => Ok(()),
            false => Err(self.refusal(path, "it is not such a report of banrye's")),
        }
    }

    pub fn write(self, path: &Path, text: &str) -> Result<()> {
        if files::is_stream(path) {
            return files::append(path, text);
        }
        // A file may have taken the name since the run began.
        self.require_replaceable(path)?;
        Changes::default().replace(path, text.as_bytes())?.commit()
    }
}
