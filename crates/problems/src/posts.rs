//! Which Python program stands for a problem: the post's, or the bundled one.

use std::path::{Path, PathBuf};

use banrye_oracle::Language;
use banrye_oracle::post::{self, Cut};

use super::{BUILTIN, Builtin};
use banrye_engine::comparison::Python;
use banrye_engine::error::{Error, Result};
use banrye_engine::host::looks;
use banrye_engine::library::Problem;
use banrye_engine::store::{PythonKind, SavedPost};

/// Anything larger in the folder is not a saved post.
const MAX_POST_BYTES: u64 = 4 << 20;

/// The program of the post about a problem.
pub fn python(problem: &dyn Builtin, folder: &Path) -> Result<Python> {
    let (path, cut) = find(problem, folder)?;
    let (path, sha256) = (path.display().to_string(), cut.sha256());
    let (source, original) = (cut.source(&path), sha256 == problem.facts().post_sha256);
    Ok(Python {
        source,
        kind: PythonKind::Post,
        post: Some(SavedPost {
            path,
            sha256,
            original,
        }),
    })
}

/// Every problem, with its post's program if `BANRYE_POSTS` names a folder.
pub fn problems() -> Result<Vec<Problem>> {
    let folder = std::env::var_os("BANRYE_POSTS").filter(|folder| !folder.is_empty());
    let with_post = |builtin: &'static dyn Builtin| match &folder {
        Some(folder) => Ok(builtin
            .problem()
            .python_code(&find(builtin, folder.as_ref())?.1.code)),
        None => Ok(builtin.problem()),
    };
    BUILTIN.into_iter().map(with_post).collect()
}

/// The post about a problem, whatever its file is called, and its program.
fn find(problem: &dyn Builtin, folder: &Path) -> Result<(PathBuf, Cut)> {
    let entries = std::fs::read_dir(folder).map_err(|error| Error::reading(folder, error))?;
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| {
        path.metadata()
            .is_ok_and(|file| file.is_file() && file.len() <= MAX_POST_BYTES)
    });
    paths.sort();
    let name = problem.name();
    let mut without_program = None;
    let mut found: Option<(PathBuf, Cut)> = None;
    for path in paths {
        let bytes = std::fs::read(&path).map_err(|error| Error::reading(&path, error))?;
        let decoded = banrye_oracle::text::decode(&bytes);
        let text = &decoded.text;
        let cut = post::cut(text).filter(|cut| cut.language == Language::Python);
        if subject_of(text, cut.as_ref()) != Some(name) {
            continue;
        }
        looks::note_doubt(&path.to_string_lossy(), &decoded);
        match (cut, &found) {
            (None, _) => without_program = Some(path),
            (Some(cut), Some((first, other))) if cut.code != other.code => {
                return Err(Error::Usage(format!(
                    "{} and {} are both posts about {name}, with different programs; keep one",
                    first.display(),
                    path.display()
                )));
            }
            (Some(cut), _) => found = Some((path, cut)),
        }
    }
    found.ok_or_else(|| {
        Error::Usage(match without_program {
            Some(path) => format!(
                "the {name} post, {}, holds no Python program",
                path.display()
            ),
            None => format!(
                "{} has no post about {name}: no file in it is mainly about {}",
                folder.display(),
                problem.facts().aliases.join(" or ")
            ),
        })
    })
}

/// The problem whose published program this is, or else the one that the text names most.
fn subject_of(text: &str, cut: Option<&Cut>) -> Option<&'static str> {
    let sha256 = cut.map(Cut::sha256);
    let text = text.replace('\u{a0}', " ");
    let evidence = BUILTIN.iter().map(|problem| {
        let facts = problem.facts();
        let mentions: usize = facts
            .aliases
            .iter()
            .map(|alias| text.matches(alias).count())
            .sum();
        (
            (sha256.as_deref() == Some(facts.post_sha256), mentions),
            problem.name(),
        )
    });
    evidence
        .max()
        .filter(|&(evidence, _)| evidence != (false, 0))
        .map(|(_, name)| name)
}
