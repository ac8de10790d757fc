//! Counterexamples on disk: `<out>/<problem>/<name>.in`, `.json` and, if the input has
//! an answer, `.out`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{FORMAT, Failure, VERSION, read_versioned, to_json};
use crate::error::{Error, Result};
use crate::exec::{ProgramSpec, ToolchainSpec};
use crate::host::changes::{Changes, is_free_for};
use crate::host::files::{absolute, split_at_function};
use crate::host::terminal::quoted;
use crate::judge::{Premises, Verdict};

/// The `.json` file.
#[derive(Serialize, Deserialize)]
pub struct Metadata {
    pub format: u32,
    pub problem: String,
    pub verdict: Verdict,
    pub program: String,
    #[serde(default)]
    pub actual: String,
    #[serde(default)]
    pub detail: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub cause: String,
    /// If the verdict rests on them, and on no answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub premises: Option<Premises>,
    #[serde(default)]
    pub found: Found,
    /// For each absolute path in `found`, the way there from this file's folder.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub relative: BTreeMap<String, String>,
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
    pub program: ProgramSpec,
    pub setup: SavedProblem,
    #[serde(default)]
    pub tle: Option<f64>,
    #[serde(default)]
    pub mle: Option<u64>,
    #[serde(flatten)]
    pub toolchains: ToolchainSpec,
}

/// A problem as the command line names it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedProblem {
    /// A built-in name, or the path of a format, a package, a generator or samples.
    pub problem: String,
    pub trusted: Option<String>,
    pub checker: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interactor: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subtask: Option<String>,
    pub tolerance: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub validators: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ignore_case: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ignore_spacing: bool,
    /// Where the commands among its programs were given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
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

    fn paths(&mut self) -> Vec<&mut String> {
        let mut paths = Vec::from_iter(&mut self.posts);
        if let Some(Rerun {
            program,
            setup,
            toolchains,
            ..
        }) = &mut self.rerun
        {
            let (ProgramSpec::File(program)
            | ProgramSpec::Command {
                folder: program, ..
            }) = program;
            paths.extend([program, &mut setup.problem]);
            paths.extend(
                setup
                    .trusted
                    .iter_mut()
                    .chain(&mut setup.checker)
                    .chain(&mut setup.interactor)
                    .chain(&mut setup.validators)
                    .chain(&mut setup.folder)
                    .chain(&mut toolchains.python)
                    .chain(&mut toolchains.include)
                    .chain(&mut toolchains.config),
            );
        }
        paths.retain(|path| Path::new(path).is_absolute());
        paths
    }
}

impl Metadata {
    /// The metadata beside an input, if there is one. Its paths follow a project that has moved.
    pub fn beside(input: &Path) -> Result<Option<Metadata>> {
        let path = input.with_extension("json");
        if !path.exists() {
            return Ok(None);
        }
        let mut metadata: Metadata = read_versioned(&path)?;
        for saved in metadata.found.paths() {
            let moved = metadata
                .relative
                .get(saved)
                .map(|relative| path.with_file_name(relative));
            *saved = moved
                .filter(|moved| split_at_function(moved).0.exists())
                .map_or(saved.clone(), |moved| with_whole_folder(&moved));
        }
        Ok(Some(metadata))
    }
}

/// A link keeps its own name, because that of a Python decides its virtual environment.
fn with_whole_folder(path: &Path) -> String {
    match path
        .parent()
        .zip(path.file_name())
        .filter(|_| path.is_symlink())
    {
        Some((folder, name)) => Path::new(&absolute(folder))
            .join(name)
            .display()
            .to_string(),
        None => absolute(path),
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
    let folder = out.join(problem);
    std::fs::create_dir_all(&folder).map_err(|error| Error::writing(&folder, error))?;
    let from_here = |path: &mut String| {
        Some((
            path.clone(),
            pathdiff::diff_paths(&path, absolute(&folder))?
                .display()
                .to_string(),
        ))
    };
    let metadata = Metadata {
        format: FORMAT,
        relative: found
            .clone()
            .paths()
            .into_iter()
            .filter_map(from_here)
            .collect(),
        problem: problem.to_owned(),
        verdict: failure.verdict,
        program: failure.program.clone(),
        actual: failure.actual.clone(),
        detail: failure.detail.clone(),
        cause: failure.cause.clone(),
        premises: failure.premises.clone(),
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
        failure.answer(),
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
    let has_record = |path: &Path| {
        read_versioned::<Metadata>(path).is_ok_and(|saved| {
            saved.program == metadata.program
                && saved.found.rerun.is_some() == found.rerun.is_some()
        })
    };
    let json = to_json(&metadata);
    // The input comes last: a counterexample exists once its input does.
    let files = |path: &Path| {
        let record = ("json", json.as_bytes());
        let record = (!has_record(&path.with_extension("json"))).then_some(record);
        let files = record
            .into_iter()
            .chain((!failure.unanswered).then(|| ("out", failure.answer())))
            .chain([("in", input)]);
        Vec::from_iter(files.map(|(extension, bytes)| (path.with_extension(extension), bytes)))
    };
    // A file that differs may have been edited, so it is kept.
    let suffixes = std::iter::once(String::new()).chain((2..).map(|nth| format!("-{nth}")));
    let path = suffixes
        .map(|suffix| folder.join(format!("{}{suffix}.in", name.to_lowercase())))
        .find(|path| {
            files(path)
                .iter()
                .all(|(path, bytes)| is_free_for(path, bytes))
        })
        .unwrap_or_default();
    let add = |changes: Changes, (path, bytes): &(PathBuf, &[u8])| changes.complete(path, bytes);
    files(&path)
        .iter()
        .try_fold(Changes::default(), add)?
        .commit()?;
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
