//! The user's choice of compilers, flags and further languages. Like `PATH`, it holds for the whole process.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use crate::Language;

static CURRENT: LazyLock<RwLock<Arc<Toolchains>>> = LazyLock::new(RwLock::default);

#[derive(Clone, Debug, Default)]
pub struct Toolchains {
    /// A path, or a name on `PATH`.
    pub python: Option<PathBuf>,
    /// Folders of C and C++ headers, and of Python and Ruby modules.
    pub include: Vec<PathBuf>,
    /// Those of them that a stranger may have chosen in order to reach the user's modules.
    pub withheld: Vec<PathBuf>,
    /// What all programs may read for these choices to work.
    pub readable: Vec<PathBuf>,
    pub changes: Vec<(Language, Change)>,
    /// By file extension, in lower case.
    pub recipes: BTreeMap<String, Recipe>,
}

/// To a language that is built in.
#[derive(Clone, Debug, Default)]
pub struct Change {
    pub compiler: Option<String>,
    pub flags: Vec<String>,
}

/// The words of two commands, in which `{source}`, `{program}` and `{folder}` stand for paths.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub name: String,
    /// Empty for a language that is interpreted.
    pub build: Vec<String>,
    pub run: Vec<String>,
}

impl Toolchains {
    /// Sources that are read from now on are built with these.
    pub fn apply(self) {
        *CURRENT.write().unwrap_or_else(PoisonError::into_inner) = self.into();
    }

    /// Whether the chosen Python is PyPy, as far as its name tells.
    pub fn runs_pypy() -> bool {
        let python = Toolchains::current().python.clone().unwrap_or_default();
        let real = python.canonicalize().unwrap_or(python);
        real.file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"pypy"))
    }

    pub(crate) fn current() -> Arc<Toolchains> {
        Arc::clone(&CURRENT.read().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn change(&self, language: Language) -> Option<&Change> {
        Some(&self.changes.iter().find(|(own, _)| *own == language)?.1)
    }
}
