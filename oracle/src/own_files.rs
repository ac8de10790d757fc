//! The files that a solution reads and writes in place of its standard streams.

use std::ffi::OsStr;
use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustix::fs::{Mode, OFlags};

use crate::Scratch;
use crate::own_sources::has_extension;

const INPUT_EXTENSIONS: [&str; 4] = ["in", "inp", "txt", "dat"];
const OUTPUT_EXTENSIONS: [&str; 6] = ["ou", "sol", "res", "rez", "ans", "out"];
const OUTPUT_WORDS: [&str; 6] = ["out", "output", "ans", "answer", "result", "results"];
const LOG_WORDS: [&str; 9] = [
    "log", "debug", "dbg", "err", "error", "errors", "trace", "tmp", "temp",
];

/// Bounds the time that a program can make us spend on its folder.
const MOST_ENTRIES: usize = 1000;

/// The files that a problem has its solutions use.
#[derive(Clone, Debug, Default)]
pub struct NamedFiles {
    input: Option<String>,
    output: Option<String>,
    /// Whether a program that does not write the output file is heard all the same.
    pub(crate) is_lenient: bool,
}

impl NamedFiles {
    /// Only the last part of each name counts.
    pub fn new(input: Option<&str>, output: Option<&str>) -> NamedFiles {
        let last_part = |name: &str| Some(Path::new(name).file_name()?.to_str()?.to_owned());
        NamedFiles {
            input: input.and_then(last_part),
            output: output.and_then(last_part),
            is_lenient: false,
        }
    }

    /// For a judge that may take the standard streams too.
    pub fn leniently(self) -> NamedFiles {
        NamedFiles {
            is_lenient: true,
            ..self
        }
    }

    pub(crate) fn input(&self) -> Option<&str> {
        self.input.as_deref()
    }

    pub(crate) fn output(&self) -> Option<&str> {
        self.output.as_deref()
    }

    /// Whether the judge has no other file to read than the one that it names.
    pub(crate) fn has_only_its_input(&self) -> bool {
        self.input.is_some() && !self.is_lenient
    }

    pub(crate) fn holds(&self, path: &Path) -> bool {
        let path = path.strip_prefix(".").unwrap_or(path);
        let mut names = self.input.iter().chain(&self.output);
        names.any(|name| path == Path::new(name))
    }

    /// Tells the files in `support/` to leave the output file alone, as [`crate::Permissions::as_lines`] does.
    pub(crate) fn as_lines(&self) -> String {
        let lines = |name| format!("{name}/\n./{name}/\n");
        self.output.iter().map(lines).collect()
    }
}

/// Where a run's output is.
pub(crate) enum Output {
    Printed,
    /// In the file that the problem names.
    Named(File),
    /// Nowhere, since the program did not write the file of this name.
    Missing(String),
    /// In a file that the program chose.
    Chosen(String, File),
    /// Nowhere, unless this file was meant.
    Overlooked(String),
}

/// What a run did with its streams.
#[derive(Default)]
pub(crate) struct Traffic<'a> {
    /// The names by which it may have read its input.
    pub inputs: Vec<&'a Path>,
    /// Whether it is known to have left standard input alone.
    pub has_ignored_stdin: bool,
    pub has_printed: bool,
}

pub(crate) fn output_of(
    folder: &Scratch,
    named: &NamedFiles,
    traffic: &Traffic,
) -> io::Result<Output> {
    if let Some(name) = named.output() {
        match open(folder, name) {
            Some(file) => return Ok(Output::Named(file)),
            None if !named.is_lenient => return Ok(Output::Missing(name.into())),
            None => {}
        }
    }
    if traffic.has_printed && traffic.inputs.is_empty() || folder.is_unused()? {
        return Ok(Output::Printed);
    }
    let entries = std::fs::read_dir(folder.path())?.take(MOST_ENTRIES);
    let files = entries.flatten().filter_map(|entry| {
        let length = entry.metadata().ok().filter(Metadata::is_file)?.len();
        Some((entry.file_name().into_string().ok()?, length))
    });
    let files = files.sorted().collect_vec();
    let chosen = choose(&files, traffic);
    let chosen = chosen.and_then(|name| Some(Output::Chosen(name.into(), open(folder, name)?)));
    let written = files.into_iter().find(|(_, length)| *length > 0);
    let overlooked = written.filter(|_| !traffic.has_printed);
    let overlooked = overlooked.map(|(name, _)| Output::Overlooked(name));
    Ok(chosen.or(overlooked).unwrap_or(Output::Printed))
}

/// `NAME.out` after `NAME.in` is the output whatever was printed, as it is for USACO. Any other file
/// must be the only one with such a name, of a program that printed nothing.
fn choose<'a>(files: &'a [(String, u64)], traffic: &Traffic) -> Option<&'a str> {
    let only = |fits: &dyn Fn(&Path, bool) -> bool| {
        let is_fit = |(name, length): &&(String, u64)| fits(name.as_ref(), *length > 0);
        files.iter().filter(is_fit).exactly_one().ok()
    };
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_ascii_lowercase();
    let has_read = |wanted: &OsStr| traffic.inputs.iter().any(|input| stem(input) == wanted);
    // A template may open both files for a program that then uses the standard streams.
    let is_paired = |path: &Path, is_written| match stem(path) {
        own if own == "output" => traffic.has_ignored_stdin && has_read("input".as_ref()),
        own => {
            (is_written || traffic.has_ignored_stdin)
                && has_extension(path, &OUTPUT_EXTENSIONS)
                && has_read(&own)
        }
    };
    let is_alone =
        |path: &Path, is_written| is_written && !traffic.has_printed && is_output_name(path);
    let (name, _) = only(&is_paired).or_else(|| only(&is_alone))?;
    Some(name)
}

pub(crate) fn is_output_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let has = |words: &[&str]| {
        name.split(|letter: char| !letter.is_ascii_alphabetic())
            .any(|own| words.iter().any(|word| own.eq_ignore_ascii_case(word)))
    };
    (has_extension(path, &OUTPUT_EXTENSIONS) || has(&OUTPUT_WORDS)) && !has(&LOG_WORDS)
}

/// Makes a missing file at the top of the scratch folder lead to standard input, if it is named as
/// data. Runtimes look for files of other names there. Gives the name.
pub(crate) fn supply_input(folder: &File, folder_path: &Path, wanted: &Path) -> Option<PathBuf> {
    let name = Path::new(wanted.file_name()?);
    let is_data = has_extension(name, &INPUT_EXTENSIONS) || name == Path::new("input");
    (wanted.parent()? == folder_path && is_data && !is_output_name(name)).then_some(())?;
    rustix::fs::symlinkat("/dev/stdin", folder, name).ok()?;
    Some(name.into())
}

/// The program may have left a link to a file that it could not read itself, or a pipe.
fn open(folder: &Scratch, name: &str) -> Option<File> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::openat(folder.as_file(), name, flags, Mode::empty()).ok()?);
    file.metadata().ok()?.is_file().then_some(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_the_output_by_its_name_and_a_log_never_is() {
        for (written, input, has_printed, chosen) in [
            ("add.out", "", false, Some("add.out")),
            ("ADD.OUT debug.out run.log", "", false, Some("ADD.OUT")),
            (
                "output.txt part.txt",
                "input.txt",
                false,
                Some("output.txt"),
            ),
            ("output.txt", "input.txt", true, None),
            ("TRACE.OUT output.txt", "trace.inp", true, Some("TRACE.OUT")),
            ("add.out", "", true, None),
            ("add.log", "add.in", false, None),
            ("routes.txt out.log", "", false, None),
            ("a.out b.out", "", false, None),
        ] {
            let written = Vec::from_iter(written.split(' ').map(|name| (name.to_owned(), 1)));
            let traffic = Traffic {
                inputs: vec![input.as_ref()],
                has_printed,
                has_ignored_stdin: false,
            };
            let found = choose(&written, &traffic);
            assert_eq!(found, chosen, "{written:?}");
        }
    }

    #[test]
    fn a_link_is_not_read_as_the_output() {
        let (folder, other) = (Scratch::new().unwrap(), Scratch::new().unwrap());
        std::fs::write(other.path().join("answer"), "7").unwrap();
        std::os::unix::fs::symlink(other.path().join("answer"), folder.path().join("a.out"))
            .unwrap();
        let output =
            |name| output_of(&folder, &NamedFiles::new(None, name), &Traffic::default()).unwrap();
        assert!(matches!(output(None), Output::Printed));
        assert!(matches!(output(Some("a.out")), Output::Missing(_)));
    }
}
