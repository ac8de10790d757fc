//! Finds the input model that a name or a path stands for.

use std::path::Path;

use super::package;
use crate::builtin::{self, Builtin};
use crate::error::{Error, Result};
use crate::host::files;
use crate::model::{FormatModel, GeneratorModel, InputModel};

pub enum AnyModel {
    Builtin(&'static dyn Builtin),
    External(Box<dyn InputModel>),
}

impl AnyModel {
    /// Just the model, without compiling anything that only answers need.
    pub fn load(name: &str) -> Result<AnyModel> {
        match builtin::find(name) {
            Some(problem) => Ok(AnyModel::Builtin(problem)),
            None => external(name).map(AnyModel::External),
        }
    }

    pub fn get(&self) -> &dyn InputModel {
        match self {
            AnyModel::Builtin(problem) => *problem,
            AnyModel::External(model) => &**model,
        }
    }
}

/// A format, a package folder or a generator program.
fn external(name: &str) -> Result<Box<dyn InputModel>> {
    let path = Path::new(name);
    if !path.exists() {
        let names = builtin::BUILTIN.map(|problem| problem.name()).join(", ");
        return Err(Error::Usage(format!(
            "`{name}` is neither a built-in problem ({names}) nor a file or folder"
        )));
    }
    let title = title(Path::new(&files::absolute(path)));
    Ok(if path.is_dir() {
        Box::new(FormatModel::read(&package::format_of(path)?, title)?)
    } else if path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("ctd"))
    {
        Box::new(FormatModel::read(path, title)?)
    } else {
        Box::new(GeneratorModel::new(name, title)?)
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
        files::folder_name(path)
    } else {
        stem
    };
    Some(title.trim_start_matches('.').to_owned())
        .filter(|title| !title.is_empty())
        .unwrap_or("problem".into())
}
