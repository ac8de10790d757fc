//! Counterexamples on disk: `<out>/<problem>/<name>.in`, `.out` and `.json`.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

use crate::error::{Error, Result};
use crate::exam::Verdict;
use crate::input::{self, InputFile};
use crate::report::{FORMAT, Failure, VERSION};
use crate::terminal::quoted;

/// The `.json` file. Every field added later must have a default.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    pub problem: String,
    pub verdict: Verdict,
    pub program: String,
    #[serde(default)]
    pub actual: String,
    #[serde(default)]
    pub detail: String,
    #[serde(default)]
    pub found: Found,
}

/// How a counterexample was found, and so how to run it again.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Found {
    pub command: String,
    pub version: String,
    pub seed: Option<u64>,
    /// The index of the case before it was shrunk.
    pub case: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub posts: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rerun: Option<Rerun>,
}

/// The name under which a crash of the trusted program is saved.
pub const TRUSTED: &str = "trusted";

/// How `check` ran a user's program.
#[derive(Clone, Serialize, Deserialize)]
pub struct Rerun {
    pub program: crate::entrant::Entrant,
    pub setup: crate::task::Setup,
    #[serde(default)]
    pub tle: Option<f64>,
    #[serde(default)]
    pub mle: Option<u64>,
}

impl Found {
    pub fn by(command: &str, seed: Option<u64>) -> Found {
        Found {
            command: command.into(),
            version: VERSION.into(),
            seed,
            ..Found::default()
        }
    }
}

impl Record {
    /// The record beside an input, if there is one.
    pub fn beside(input: &Path) -> Result<Option<Record>> {
        let path = input.with_extension("json");
        match path.exists() {
            true => read_versioned(&path).map(Some),
            false => Ok(None),
        }
    }
}

/// Reads one of our JSON files, and refuses a format from the future before it can be misread.
pub fn read_versioned<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    let file = InputFile::read(path)?;
    let value: serde_json::Value = serde_json::from_str(&input::decode(&file.bytes))
        .map_err(|error| Error::reading(path, error))?;
    match value["format"].as_u64() {
        Some(format) if format == u64::from(FORMAT) => {
            serde_json::from_value(value).map_err(|error| Error::reading(path, error))
        }
        Some(format) => Err(Error::reading(
            path,
            format!("it has format {format}, and this banrye reads {FORMAT}"),
        )),
        None => Err(Error::reading(
            path,
            "banrye did not write it: it has no \"format\" field",
        )),
    }
}

/// Saves a failure, and fills in its path and the command that replays it.
pub fn save(out: &Path, problem: &str, failure: &mut Failure, found: &Found) -> Result<()> {
    let input = failure.input.clone();
    save_with_input(out, problem, failure, found, input.as_bytes())
}

/// The same for an input that need not be text.
pub fn save_with_input(
    out: &Path,
    problem: &str,
    failure: &mut Failure,
    found: &Found,
    input: &[u8],
) -> Result<()> {
    let record = Record {
        format: FORMAT,
        problem: problem.to_owned(),
        verdict: failure.verdict,
        program: failure.program.clone(),
        actual: failure.actual.clone(),
        detail: failure.detail.clone(),
        found: Found {
            case: failure.case,
            ..found.clone()
        },
    };
    // The same finding gets the same name, so finding it again neither piles up nor overwrites.
    let how = Found {
        seed: None,
        case: None,
        command: String::new(),
        version: String::new(),
        ..found.clone()
    };
    let identity = [
        input,
        failure.expected.as_bytes(),
        failure.program.as_bytes(),
        to_json(&how).as_bytes(),
    ]
    .join(&0);
    let name = format!(
        "{}-{}-{:012x}",
        file_word(&failure.program),
        failure.verdict,
        xxh3_64(&identity) >> 16
    );
    let path = out
        .join(problem)
        .join(name.to_lowercase())
        .with_extension("in");
    let json = to_json(&record);
    // The input comes last: a counterexample exists once its input does.
    let files = [
        ("json", json.as_bytes()),
        ("out", failure.expected.as_bytes()),
        ("in", input),
    ];
    let files = files.map(|(extension, bytes)| (path.with_extension(extension), bytes));
    if !files.iter().all(|(path, _)| path.is_file()) {
        write_together(&files)?;
    }
    failure.path = Some(path.display().to_string());
    failure.replay = Some(replay_command(&path, found.posts.as_deref()));
    Ok(())
}

pub fn replay_command(path: &Path, posts: Option<&str>) -> String {
    let path = path.display().to_string();
    let guard = if path.starts_with('-') { "./" } else { "" };
    let posts = posts.map(|posts| format!(" --posts {}", quoted(posts)));
    format!(
        "banrye replay {guard}{}{}",
        quoted(&path),
        posts.unwrap_or_default()
    )
}

/// A word for a file name, from a program's path or command.
fn file_word(program: &str) -> String {
    let last = program.rsplit('/').next().unwrap_or(program);
    let letters = last
        .chars()
        .map(|c| if c.is_alphanumeric() { c } else { '_' });
    letters.take(32).collect()
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}

/// Writes every file in full before any takes its name, so that a kill or a full disk leaves the
/// old contents or the new.
pub fn write_together(files: &[(PathBuf, &[u8])]) -> Result<()> {
    let written = files.iter().map(|(path, bytes)| {
        write_hidden(path, bytes).map_err(|error| Error::writing(path, error))
    });
    for (file, (path, _)) in written.collect::<Result<Vec<_>>>()?.into_iter().zip(files) {
        file.persist(path)
            .map_err(|error| Error::writing(path, error.error))?;
    }
    Ok(())
}

pub fn write_atomically(path: &Path, text: &str) -> Result<()> {
    // Renaming over /dev/stdout or a pipe would replace it.
    if path
        .metadata()
        .is_ok_and(|file| !file.is_file() && !file.is_dir())
        || path.starts_with("/dev")
    {
        return std::fs::write(path, text).map_err(|error| Error::writing(path, error));
    }
    write_together(&[(path.to_owned(), text.as_bytes())])
}

fn write_hidden(path: &Path, bytes: &[u8]) -> std::io::Result<NamedTempFile> {
    use std::os::unix::fs::PermissionsExt;
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let ordinary = std::fs::Permissions::from_mode(0o666);
    let mut file = tempfile::Builder::new()
        .prefix(".new-")
        .permissions(ordinary)
        .tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    Ok(file)
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}

/// The files under a folder, or the file itself, in order and without hidden ones.
pub fn files_under(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = std::fs::read_dir(path).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let mut entries = entries.map_err(|error| Error::reading(path, error))?;
    entries.sort_by_key(std::fs::DirEntry::file_name);
    let mut files = Vec::new();
    for entry in entries {
        // A linked folder may lead back to this one.
        let loops = entry.path().is_symlink() && entry.path().is_dir();
        if !loops && !entry.file_name().as_encoded_bytes().starts_with(b".") {
            files.extend(files_under(&entry.path())?);
        }
    }
    Ok(files)
}

/// A path that means the same from any folder.
pub fn absolute(path: &Path) -> String {
    path.canonicalize()
        .as_deref()
        .unwrap_or(path)
        .display()
        .to_string()
}

/// The name of the folder that a file is in.
pub fn folder_name(path: &Path) -> String {
    let whole = std::path::absolute(path).unwrap_or_default();
    whole
        .parent()
        .and_then(Path::file_name)
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// The `.out` or `.ans` file beside an input.
pub fn saved_answer(input: &Path) -> Result<Option<String>> {
    let mut beside = ["out", "ans"]
        .into_iter()
        .map(|extension| input.with_extension(extension));
    let file = beside
        .find(|path| path.is_file())
        .map(|path| InputFile::read(&path));
    Ok(file
        .transpose()?
        .map(|file| input::decode(&file.bytes).into_owned()))
}
