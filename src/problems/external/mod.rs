//! Problems that are read from files at run time.

mod format;
mod generator;
mod package;

use std::path::Path;

pub use self::format::{Formatted, MOST_VALUES};
pub use self::package::Package;
use crate::error::{Error, Result};
use crate::problem::Problem;
use crate::store;

/// A format, a package folder or a generator program.
pub fn load(name: &str) -> Result<Box<dyn Problem>> {
    let path = Path::new(name);
    if !path.exists() {
        let names = super::BUILTIN.map(|problem| problem.name()).join(", ");
        return Err(Error::Usage(format!(
            "`{name}` is neither a built-in problem ({names}) nor a file or folder"
        )));
    }
    let title = title(Path::new(&store::absolute(path)));
    Ok(if path.is_dir() {
        Box::new(Formatted::read(&package::format_of(path)?, title)?)
    } else if path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("ctd"))
    {
        Box::new(Formatted::read(path, title)?)
    } else {
        Box::new(generator::Generator::new(name, title)?)
    })
}

/// The file's own name, unless that is one that every problem's file has.
fn title(path: &Path) -> String {
    let stem = if path.is_dir() {
        path.file_name()
    } else {
        path.file_stem()
    };
    let stem = stem.unwrap_or_default().to_string_lossy().into_owned();
    let common = [
        "input",
        "format",
        "validate",
        "validator",
        "gen",
        "generate",
        "generator",
    ];
    let title = if common.contains(&&*stem) {
        store::folder_name(path)
    } else {
        stem
    };
    Some(title.trim_start_matches('.').to_owned())
        .filter(|title| !title.is_empty())
        .unwrap_or("problem".into())
}
