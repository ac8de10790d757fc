//! The languages, and the names that they go by.

use std::path::Path;

use crate::Toolchains;

/// A language that needs no command from the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    Python,
    C,
    Cpp,
    Java,
    Rust,
    JavaScript,
    Go,
    Kotlin,
    CSharp,
    Ruby,
    /// One that a config file describes.
    Configured,
}

impl Language {
    pub(crate) fn is_c_family(self) -> bool {
        matches!(self, Language::C | Language::Cpp)
    }

    /// The language of a file extension or of a Markdown code fence.
    pub fn named(name: &str) -> Option<Language> {
        if name == "C" {
            return Some(Language::Cpp);
        }
        Some(match name.to_ascii_lowercase().as_str() {
            "py" | "py3" | "python" | "python3" | "pypy" | "pypy3" => Language::Python,
            "c" => Language::C,
            "cpp" | "cc" | "cxx" | "c++" => Language::Cpp,
            "java" => Language::Java,
            "rs" | "rust" => Language::Rust,
            "js" | "cjs" | "mjs" | "javascript" | "node" => Language::JavaScript,
            "go" | "golang" => Language::Go,
            "kt" | "kotlin" => Language::Kotlin,
            "cs" | "csharp" | "c#" => Language::CSharp,
            "rb" | "ruby" => Language::Ruby,
            _ => return None,
        })
    }
}

pub(super) fn language_of(path: &Path) -> Option<Language> {
    let extension = path.extension()?.to_str()?;
    let recipes = &Toolchains::current().recipes;
    match recipes.contains_key(&extension.to_lowercase()) {
        true => Some(Language::Configured),
        false => Language::named(extension),
    }
}
