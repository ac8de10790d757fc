//! A program's text, taken from a file as its author saved it.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::{Error, post, text};

const MAX_SOURCE_BYTES: u64 = 16 << 20;

/// A language that needs no command from the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Language {
    Python,
    C,
    Cpp,
    Java,
    Rust,
    JavaScript,
}

impl Language {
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
            _ => return None,
        })
    }
}

/// Program text in UTF-8, on the same line numbers as in the user's file.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) language: Language,
    pub(crate) code: String,
    /// What messages call the file.
    pub(crate) shown: String,
    /// Where its local headers and modules are.
    pub(crate) folder: Option<PathBuf>,
    pub(crate) notes: Vec<String>,
}

impl Source {
    /// A program that is not in a file of its own.
    pub fn new(language: Language, code: &str, shown: &str) -> Source {
        let mut notes = Vec::new();
        let mut code = code.replace("\r\n", "\n").replace('\r', "\n");
        let invisible = ['\u{200b}', '\u{feff}'];
        let odd_spaces = ['\u{a0}', '\u{202f}', '\u{3000}'];
        if code.contains(invisible) || code.contains(odd_spaces) {
            code = code.replace(invisible, "").replace(odd_spaces, " ");
            notes.push(
                "the source has no-break or zero-width spaces, which a judge refuses outside \
                 comments and strings; they were read as plain white space"
                    .to_owned(),
            );
        }
        Source {
            language,
            code,
            shown: shown.to_owned(),
            folder: None,
            notes,
        }
    }

    /// Reads a source file, or cuts the program out of a saved post or Markdown file.
    pub fn read(path: &Path) -> Result<Source, Error> {
        let shown = path.display().to_string();
        let refuse = |why: &dyn std::fmt::Display| Error::NotAProgram(format!("{shown}: {why}"));
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_SOURCE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| refuse(&error))?;
        if bytes.starts_with(b"\x7fELF") {
            return Err(refuse(&"this is a compiled program; run it with -c"));
        }
        if bytes.len() as u64 > MAX_SOURCE_BYTES {
            return Err(refuse(&"a source file may have at most 16 MiB"));
        }
        let (text, encoding) = text::decode(&bytes);
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let prose = ["", "txt", "text", "md", "markdown"].contains(&&*extension.to_lowercase());
        let unknown = "a program must be .py, .c, .cpp, .java, .rs or .js, or a .txt or .md \
                       file that holds one; run anything else with -c";
        let mut source = match Language::named(&extension) {
            Some(language) => Source::new(language, &text, &shown),
            None if !prose => return Err(refuse(&unknown)),
            None => {
                let cut = post::cut(&text).ok_or_else(|| refuse(&"the file holds no program"))?;
                let mut source = cut.source(&shown);
                let last_line = cut.first_line + cut.code.lines().count().saturating_sub(1);
                let note = format!("the program is lines {} to {last_line}", cut.first_line);
                source.notes.push(format!(
                    "{note} of {shown}; a judge wants it without the rest"
                ));
                source
            }
        };
        if let Some(encoding) = encoding {
            source.notes.push(format!(
                "the file is saved as {encoding}, which a judge may refuse; it was read as such"
            ));
        } else if bytes.starts_with(b"\xef\xbb\xbf") && source.language == Language::Java {
            source
                .notes
                .push("the file starts with a byte-order mark, which javac refuses".into());
        }
        source.folder = std::path::absolute(path)?.parent().map(Path::to_owned);
        Ok(source)
    }

    /// The language it will be run as.
    pub fn language(&self) -> Language {
        self.language
    }
}
