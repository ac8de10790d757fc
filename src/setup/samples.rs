//! Samples as people have them: one input, or what online-judge-tools, cph or Competitive Companion save.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use banrye_oracle::Source;
use serde_json::Value;

use super::package::TestFile;
use crate::error::{Error, Result};
use crate::host::files::{self, InputFile, name_of};

/// Where the tools keep their samples, inside a problem's folder.
pub const SAMPLE_FOLDERS: [&str; 6] = ["test", "tests", "sample", "samples", "testcases", ".cph"];
/// The word in an input's name, and the one in its answer's.
const PAIRED_WORDS: [(&str, &str); 4] = [
    ("input", "output"),
    ("input", "answer"),
    ("in", "out"),
    ("in", "ans"),
];

fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

fn is_task(path: &Path) -> bool {
    ["json", "prob"].contains(&&*extension(path))
}

/// Whether a file that is named as the problem is a sample. A text that holds a program is a generator.
pub fn is_sample(path: &Path) -> bool {
    is_task(path)
        || extension(path) == "in"
        || ["", "txt"].contains(&&*extension(path)) && Source::read(path).is_err()
}

/// Where the word stands in a name such as `1.in`, `input2.txt` or `in3`.
fn place_of(word: &str, name: &str) -> Option<usize> {
    let is_letter = |letter: char| letter.is_ascii_alphabetic();
    let is_whole = |&at: &usize| {
        !name[..at].ends_with(is_letter) && !name[at + word.len()..].starts_with(is_letter)
    };
    name.to_ascii_lowercase()
        .rmatch_indices(word)
        .map(|(at, _)| at)
        .find(is_whole)
}

/// By their names in lower case. Of those that differ only in case, the first is kept.
fn by_name(paths: &[PathBuf]) -> HashMap<String, &PathBuf> {
    let paths = paths.iter().rev();
    paths
        .map(|path| (name_of(path).to_ascii_lowercase(), path))
        .collect()
}

fn with_answer(input: PathBuf, neighbours: &HashMap<String, &PathBuf>) -> TestFile {
    let name = name_of(&input);
    let answer = PAIRED_WORDS.iter().find_map(|(own, other)| {
        let at = place_of(own, &name)?;
        let wanted = format!("{}{other}{}", &name[..at], &name[at + own.len()..]);
        neighbours.get(&wanted.to_ascii_lowercase()).copied()
    });
    TestFile {
        answer: answer.cloned(),
        input,
        ..TestFile::default()
    }
}

/// None if it is a folder that has none. Of cph's problems, that of the `tested` program is taken.
pub fn under(path: &Path, tested: Option<&Path>) -> Result<Vec<TestFile>> {
    if !path.is_dir() {
        let neighbours = files::entries(&Path::new(".").join(path).with_file_name(""));
        return if is_task(path) {
            task(path)
        } else {
            Ok(vec![with_answer(path.to_owned(), &by_name(&neighbours))])
        };
    }
    for folder in std::iter::once(path.to_owned()).chain(SAMPLE_FOLDERS.map(|name| path.join(name)))
    {
        let mut entries = Vec::from_iter(
            std::fs::read_dir(&folder)
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path())
                .filter(|path| path.is_file()),
        );
        entries.sort();
        let is_input = |path: &&PathBuf| {
            let is_text = ["", "in", "txt"].contains(&&*extension(path))
                || extension(path).parse::<u32>().is_ok();
            is_text
                && !name_of(path).starts_with('.')
                && PAIRED_WORDS
                    .iter()
                    .any(|(word, _)| place_of(word, &name_of(path)).is_some())
        };
        let neighbours = by_name(&entries);
        let tests = Vec::from_iter(
            entries
                .iter()
                .filter(is_input)
                .map(|input| with_answer(input.clone(), &neighbours)),
        );
        let mut tasks = Vec::from_iter(
            entries
                .iter()
                .filter(|path| is_task(path) && task(path).is_ok()),
        );
        // cph names its file after the source: `.a.py_<hash>.prob`.
        let is_own = |task: &&PathBuf| {
            tested
                .is_some_and(|tested| name_of(task).starts_with(&format!(".{}_", name_of(tested))))
        };
        if tasks.iter().any(is_own) {
            tasks.retain(is_own);
        }
        match tasks[..] {
            _ if !tests.is_empty() => return Ok(tests),
            [] => {}
            [only] => return task(only),
            [first, ..] => {
                return Err(Error::Usage(format!(
                    "{} holds {} problems; name one, such as {}",
                    folder.display(),
                    tasks.len(),
                    first.display()
                )));
            }
        }
    }
    Ok(Vec::new())
}

/// Competitive Companion's JSON, which cph also keeps.
fn task(path: &Path) -> Result<Vec<TestFile>> {
    let task: Value = serde_json::from_str(&files::decode(&InputFile::read(path)?.bytes))
        .map_err(|error| Error::reading(path, error))?;
    if task["interactive"] == true {
        return Err(Error::reading(
            path,
            "the problem is interactive, which is not supported",
        ));
    }
    let test = |(number, test): (usize, &Value)| {
        let answer = test["output"]
            .as_str()
            .filter(|answer| !answer.trim().is_empty());
        let name = format!("{} (test {number})", path.display());
        let visible = |text: &str| {
            let (name, bytes) = (name.clone(), text.into());
            InputFile { name, bytes }.text().into_owned()
        };
        Some(TestFile {
            contents: Some((visible(test["input"].as_str()?), answer.map(visible))),
            input: name.into(),
            ..TestFile::default()
        })
    };
    let tests = task["tests"]
        .as_array()
        .and_then(|tests| (1..).zip(tests).map(test).collect::<Option<Vec<_>>>());
    tests
        .filter(|tests| !tests.is_empty())
        .ok_or_else(|| Error::reading(path, "it has no list of `tests`, each with an `input`"))
}
