//! Samples as people have them: one input, or what their contest tools save.

mod cargo_compete;
mod companion;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use banrye_oracle::Source;
use itertools::Itertools;

use crate::{Package, TestFile};
use banrye_engine::error::{Error, Result};
use banrye_engine::host::files::{self, InputFile, name_of};
use banrye_engine::judge::Convention;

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
    let extension = path.extension().unwrap_or_default();
    extension.to_string_lossy().to_lowercase()
}

/// A kind of file that holds a whole problem: its tests, and how they are judged.
struct TaskFormat {
    extensions: [&'static str; 2],
    is_one: fn(&Path) -> bool,
    belongs_to: fn(&Path, &Path) -> bool,
    read: fn(&Path) -> Result<Package>,
}

const TASK_FORMATS: [TaskFormat; 2] = [
    TaskFormat {
        extensions: ["json", "prob"],
        is_one: companion::is_one,
        belongs_to: companion::belongs_to,
        read: companion::read,
    },
    TaskFormat {
        extensions: ["yml", "yaml"],
        is_one: cargo_compete::is_one,
        belongs_to: cargo_compete::belongs_to,
        read: cargo_compete::read,
    },
];

fn task_format(path: &Path) -> Option<&'static TaskFormat> {
    let is_its = |format: &&TaskFormat| format.extensions.contains(&&*extension(path));
    TASK_FORMATS.iter().find(is_its)
}

/// Whether a file that is named as the problem is a sample. A text that holds a program is a generator.
pub fn is_sample(path: &Path) -> bool {
    task_format(path).is_some()
        || extension(path) == "in"
        || ["", "txt"].contains(&&*extension(path)) && Source::read(path).is_err()
}

/// Where the word stands in a name such as `1.in`, `input2.txt` or `in3`.
fn place_of(word: &str, name: &str) -> Option<usize> {
    let is_letter = |letter: char| letter.is_ascii_alphabetic();
    let is_whole = |&at: &usize| {
        !name[..at].ends_with(is_letter) && !name[at + word.len()..].starts_with(is_letter)
    };
    let lower = name.to_ascii_lowercase();
    lower.rmatch_indices(word).map(|(at, _)| at).find(is_whole)
}

/// By their names in lower case. Of those that differ only in case, the first is kept.
fn by_name(paths: &[PathBuf]) -> HashMap<String, &PathBuf> {
    let name = |path: &PathBuf| name_of(path).to_ascii_lowercase();
    paths.iter().rev().map(|path| (name(path), path)).collect()
}

fn with_answer(input: PathBuf, neighbours: &HashMap<String, &PathBuf>) -> TestFile {
    let name = name_of(&input);
    let answer = PAIRED_WORDS.iter().find_map(|(own, other)| {
        let at = place_of(own, &name)?;
        let wanted = format!("{}{other}{}", &name[..at], &name[at + own.len()..]);
        neighbours.get(&wanted.to_ascii_lowercase()).copied()
    });
    TestFile::new(input, answer.cloned())
}

/// What such a problem shows as samples are dialogues, and no inputs.
pub fn interactive(path: &Path) -> Error {
    Error::Usage(format!(
        "{}: the problem is interactive, so its samples do not show its hidden input; name a sample of that input or a format for it as the problem, and give --interactor",
        path.display()
    ))
}

/// A test that a task file holds.
fn listed_test(task: &Path, number: usize, input: &str, answer: Option<&str>) -> TestFile {
    let name = format!("{} (test {number})", task.display());
    let visible = |text: &str| {
        let (name, bytes) = (name.clone(), text.into());
        InputFile { name, bytes }.text().into_owned()
    };
    TestFile {
        contents: Some((visible(input), answer.map(visible))),
        ..TestFile::new(name.into(), None)
    }
}

fn add_task(package: &mut Package, path: &Path, format: &TaskFormat) -> Result<()> {
    let task = (format.read)(path)?;
    package.tests.extend(task.tests);
    let limits = task.limits.described().join(", ");
    if !limits.is_empty() {
        let note = format!("the limits are those of {}: {limits}", path.display());
        package.notes.push(note);
    }
    package.notes.extend(task.notes);
    (package.limits, package.rules.files) = (task.limits, task.rules.files);
    if package.checkers.is_empty() {
        package.comparison = task.comparison;
    }
    Ok(())
}

/// The problem that one file stands for.
pub fn of_file(path: &Path) -> Result<Package> {
    let mut package = Package::default();
    match task_format(path) {
        Some(format) => add_task(&mut package, path, format)?,
        None => {
            let neighbours = files::entries(&Path::new(".").join(path).with_file_name(""));
            package.tests = vec![with_answer(path.to_owned(), &by_name(&neighbours))];
        }
    }
    Ok(package)
}

/// Hidden ones too, as cph's are.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let paths = entries.map(|entry| entry.path());
    paths.filter(|path| path.is_file()).sorted().collect()
}

fn loose_tests(paths: &[PathBuf]) -> Vec<TestFile> {
    let is_input = |path: &&PathBuf| {
        let (name, extension) = (name_of(path), extension(path));
        let is_text = ["", "in", "txt"].contains(&&*extension) || extension.parse::<u32>().is_ok();
        let has_word = |(word, _): &(&str, _)| place_of(word, &name).is_some();
        is_text && !name.starts_with('.') && PAIRED_WORDS.iter().any(has_word)
    };
    let neighbours = by_name(paths);
    let test = |input: &PathBuf| with_answer(input.clone(), &neighbours);
    paths.iter().filter(is_input).map(test).collect()
}

/// People try inputs out in such a file, and its `output.txt` is what their program last wrote.
fn is_scratch(test: &TestFile) -> bool {
    let stem = test.input.file_stem().unwrap_or_default();
    let stem = stem.to_ascii_lowercase();
    let is_numbered = name_of(&test.input).contains(|letter: char| letter.is_ascii_digit());
    !is_numbered && (test.answer.is_none() || PAIRED_WORDS.iter().any(|(word, _)| stem == *word))
}

/// Adds all the samples of a contestant's folder. Of several problems, that of the `tested` program is taken.
pub fn add_folder(package: &mut Package, tested: Option<&Path>) -> Result<()> {
    if package.lacks_a_model() && package.checkers.is_empty() {
        // Kattis' is only the layout of last resort, and its comparison says nothing of this judge's.
        package.comparison.convention = Convention::default();
    }
    let root = package.rules.root.clone();
    let at_top = files_in(&root);
    let below = SAMPLE_FOLDERS.map(|name| files_in(&root.join(name)));
    let is_new = |test: &TestFile| package.tests.iter().all(|known| known.input != test.input);
    let new = loose_tests(&at_top).into_iter().filter(is_new);
    let (scratch, samples): (Vec<_>, Vec<_>) = new.partition(is_scratch);
    let lower = below.iter().flat_map(|paths| loose_tests(paths));
    package.tests.extend(samples.into_iter().chain(lower));

    let tasks = (at_top.iter().chain(below.iter().flatten()))
        .filter_map(|path| Some((path, task_format(path)?)))
        .filter(|(path, format)| (format.is_one)(path));
    let is_own = |(path, format): &(&PathBuf, &TaskFormat)| {
        tested.is_some_and(|tested| (format.belongs_to)(path, tested))
    };
    let (own, others): (Vec<_>, Vec<_>) = tasks.partition(is_own);
    // One that is named after no source cannot be another program's.
    let is_free = |path: &Path| package.tests.is_empty() || extension(path) == "json";
    let taken = match &others[..] {
        _ if !own.is_empty() => &own,
        [(only, _)] if is_free(only) => &others,
        [(first, _), ..] if package.tests.is_empty() && package.lacks_a_model() => {
            let (root, count, first) = (root.display(), others.len(), first.display());
            let why = format!("{root} holds {count} problems; name one, such as {first}");
            return Err(Error::Usage(why));
        }
        _ => &own,
    };
    for (path, format) in taken {
        add_task(package, path, format)?;
    }

    if package.tests.is_empty() && package.lacks_a_model() {
        package.tests = scratch;
    } else if !scratch.is_empty() {
        let names = scratch.iter().map(|test| test.input.display()).join(", ");
        let note = format!("left out as scratch, and no sample: {names}");
        package.notes.push(note);
    }
    Ok(())
}
