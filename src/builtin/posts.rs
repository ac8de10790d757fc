//! Which Python program stands for a problem: the post's, or the bundled one.

use std::path::{Path, PathBuf};

use banrye_oracle::post::{self, Cut};
use banrye_oracle::{Language, Program, Source};

use super::{BUILTIN, Builtin};
use crate::error::{Error, Result};
use crate::exec::{Limits, Solution};
use crate::host::looks;

/// Anything larger in the folder is not a saved post.
const MAX_POST_BYTES: u64 = 4 << 20;

pub struct Post {
    pub path: String,
    /// Of the program, not the whole post.
    pub sha256: String,
    /// Whether the program is the published one.
    pub original: bool,
}

pub struct Python {
    pub solution: Solution,
    pub source: Source,
    /// `None` for the bundled solution.
    pub post: Option<Post>,
}

impl Python {
    pub fn load(problem: &dyn Builtin, posts: Option<&Path>, limits: Limits) -> Result<Python> {
        let (source, post) = match posts {
            None => {
                let shown = format!("bundled {}.py", problem.name());
                (
                    Source::new(Language::Python, problem.facts().bundled_python, &shown),
                    None,
                )
            }
            Some(folder) => {
                let (path, cut) = find(problem, folder)?;
                let (path, sha256) = (path.display().to_string(), cut.sha256());
                let original = sha256 == problem.facts().post_sha256;
                (
                    cut.source(&path),
                    Some(Post {
                        path,
                        sha256,
                        original,
                    }),
                )
            }
        };
        let program = Program::compile(&source, limits.memory_mb).map_err(|error| match error {
            banrye_oracle::Error::Compile(said) => Error::Usage(format!(
                "the program in the {} post is not valid Python:\n{said}",
                problem.name()
            )),
            other => other.into(),
        })?;
        Ok(Python {
            solution: Solution::new(program, limits),
            source,
            post,
        })
    }
}

/// The post about a problem, whatever its file is called, and its program.
pub fn find(problem: &dyn Builtin, folder: &Path) -> Result<(PathBuf, Cut)> {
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
