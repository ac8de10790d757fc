//! A program's files, as their author saved them.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Error, Toolchains, bounded, post, text};

const MAX_SOURCE_BYTES: u64 = 16 << 20;

/// The stems of the file that starts a program of several, best first.
const ENTRY_STEMS: [&str; 3] = ["__main__", "main", "Main"];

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
    Go,
    Kotlin,
    CSharp,
    Ruby,
    /// One that a config file describes.
    #[doc(hidden)]
    Configured,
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
            "go" | "golang" => Language::Go,
            "kt" | "kotlin" => Language::Kotlin,
            "cs" | "csharp" | "c#" => Language::CSharp,
            "rb" | "ruby" => Language::Ruby,
            _ => return None,
        })
    }
}

/// A program's text, on the same line numbers as in the user's file.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) language: Language,
    pub(crate) code: Vec<u8>,
    /// What messages call the file.
    pub(crate) shown: String,
    /// Where its local headers and modules are.
    pub(crate) folder: Option<PathBuf>,
    /// Other files of the program, by their path from the main one.
    pub(crate) companions: BTreeMap<PathBuf, Vec<u8>>,
    /// Further folders of C and C++ headers.
    pub(crate) header_folders: Vec<PathBuf>,
    /// The file that the problem takes a solution's output from, if it names one.
    pub(crate) output_file: Option<PathBuf>,
    /// If it is an edit of ours, the main file that its author wrote.
    pub(crate) original: Option<Vec<u8>>,
    pub(crate) notes: Vec<String>,
    pub(crate) toolchains: Arc<Toolchains>,
    /// Whether it will run so little that optimising it would not pay.
    #[doc(hidden)]
    pub runs_once: bool,
    /// Whether we wrote it, so that an error calls for no other standard and no repair.
    #[doc(hidden)]
    pub is_generated: bool,
    /// A C or C++ header that comes before its first line.
    #[doc(hidden)]
    pub forced_header: Option<&'static str>,
}

impl Source {
    /// A program that is not in a file of its own.
    pub fn new(language: Language, code: &str, shown: &str) -> Source {
        Source::of_bytes(language, code.into(), shown)
    }

    fn of_bytes(language: Language, code: Vec<u8>, shown: &str) -> Source {
        Source {
            language,
            code,
            shown: shown.to_owned(),
            folder: None,
            companions: BTreeMap::new(),
            header_folders: Vec::new(),
            output_file: None,
            original: None,
            runs_once: false,
            is_generated: false,
            forced_header: None,
            notes: Vec::new(),
            toolchains: Toolchains::current(),
        }
    }

    /// Reads a source file or a folder of them, or cuts the program out of a saved post or
    /// Markdown file.
    pub fn read(path: &Path) -> Result<Source, Error> {
        if path.ends_with("Cargo.toml") || path.join("Cargo.toml").is_file() {
            return Source::read(&only_binary(if path.is_dir() {
                path
            } else {
                path.parent().unwrap_or(path)
            })?);
        } else if path.is_dir() {
            return Source::read_folder(path);
        }
        let (shown, bytes) = (path.display().to_string(), read_file(path)?);
        if bytes.starts_with(b"\x7fELF") {
            return Err(refusal(path, "this is a compiled program; run it with -c"));
        }
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let prose = ["", "txt", "text", "md", "markdown"].contains(&&*extension.to_lowercase());
        let unknown = "a program must be .py, .c, .cpp, .java, .kt, .rs, .go, .cs, .rb or .js, or a \
                       .txt or .md file that holds one; run anything else with -c, or describe it in banrye.toml";
        let mut source = match language_of(path) {
            Some(language) => Source::of_bytes(language, bytes, &shown),
            None if !prose => return Err(refusal(path, unknown)),
            None => {
                let cut = post::cut(&text::decode(&bytes).0);
                let cut = cut.ok_or_else(|| refusal(path, "the file holds no program"))?;
                let mut source = cut.source(&shown);
                let last_line = cut.first_line + cut.code.lines().count().saturating_sub(1);
                let note = format!("the program is lines {} to {last_line}", cut.first_line);
                source.notes.push(format!(
                    "{note} of {shown}; a judge wants it without the rest"
                ));
                source
            }
        };
        source.folder = std::path::absolute(path)?.parent().map(Path::to_owned);
        Ok(source)
    }

    fn read_folder(folder: &Path) -> Result<Source, Error> {
        let mut files = read_files(folder)?;
        let entry = entry_of(&files);
        let entry = entry.ok_or_else(|| {
            refusal(
                folder,
                "the folder holds no program with one clear main file",
            )
        })?;
        files.remove(&entry);
        Ok(Source {
            companions: files,
            ..Source::read(&folder.join(entry))?
        })
    }

    /// The language it will be run as.
    pub fn language(&self) -> Language {
        self.language
    }

    /// The main file, for looking at.
    #[doc(hidden)]
    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        text::decode(&self.code).0
    }

    /// What messages call the main file.
    #[doc(hidden)]
    pub fn name(&self) -> &str {
        &self.shown
    }

    /// The same program with a main file that nobody wrote.
    #[doc(hidden)]
    pub fn with_text(&self, text: &str) -> Source {
        Source {
            code: text.into(),
            original: Some(self.original.as_ref().unwrap_or(&self.code).clone()),
            ..self.clone()
        }
    }

    /// Copies a folder's files over the program's. One that is named as a main file takes over.
    #[doc(hidden)]
    pub fn include(
        &mut self,
        folder: &Path,
        rewrite: impl Fn(&[u8]) -> Result<Vec<u8>, Error>,
    ) -> Result<(), Error> {
        let mut files = read_files(folder)?;
        for file in files.values_mut() {
            *file = rewrite(file)?;
        }
        let own_name = PathBuf::from(Path::new(&self.shown).file_name().unwrap_or_default());
        let is_driver = |path: &&PathBuf| {
            language_of(path) == Some(self.language)
                && ENTRY_STEMS
                    .iter()
                    .any(|stem| path.with_extension("") == Path::new(stem))
        };
        if let Some(driver) = files.keys().find(is_driver).cloned() {
            let own = std::mem::replace(&mut self.code, files.remove(&driver).unwrap_or_default());
            self.companions
                .extend((own_name != driver).then_some((own_name, own)));
            self.shown = folder.join(driver).display().to_string();
        } else if let Some(code) = files.remove(&own_name) {
            self.code = code;
        }
        self.companions.extend(files);
        Ok(())
    }

    /// Rewrites each file of the program.
    #[doc(hidden)]
    pub fn rewrite(&mut self, new: impl Fn(&[u8]) -> Result<Vec<u8>, Error>) -> Result<(), Error> {
        for file in std::iter::once(&mut self.code).chain(self.companions.values_mut()) {
            *file = new(file)?;
        }
        Ok(())
    }

    #[doc(hidden)]
    pub fn add_file(&mut self, name: &str, contents: Vec<u8>) {
        self.companions.insert(name.into(), contents);
    }

    #[doc(hidden)]
    pub fn add_header_folder(&mut self, folder: PathBuf) {
        self.header_folders.push(folder);
    }

    #[doc(hidden)]
    pub fn take_output_from(&mut self, name: &str) {
        self.output_file = Path::new(name).file_name().map(PathBuf::from);
    }

    /// Writes the program into a folder, with this name for its main file.
    pub(crate) fn write_to(&self, folder: &Path, name: &str) -> Result<PathBuf, Error> {
        for (path, bytes) in &self.companions {
            let path = folder.join(path);
            std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
            std::fs::write(path, bytes)?;
        }
        std::fs::write(folder.join(name), &self.code)?;
        Ok(folder.join(name))
    }

    /// An edit may read only the modules that the author asked for.
    pub(crate) fn text_as_written(&self) -> std::borrow::Cow<'_, str> {
        text::decode(self.original.as_ref().unwrap_or(&self.code)).0
    }

    /// Where the modules that it may read are looked for.
    pub(crate) fn module_folders(&self) -> Vec<&Path> {
        let Toolchains {
            include, withheld, ..
        } = &*self.toolchains;
        let included = include.iter().filter(|folder| !withheld.contains(folder));
        self.folder
            .iter()
            .chain(included)
            .map(PathBuf::as_path)
            .collect()
    }

    pub(crate) fn compiler(&self, usual: &[&str], install: &str) -> Result<PathBuf, Error> {
        self.toolchains.compiler(self.language, usual, install)
    }

    /// Those that the user has added for its language.
    pub(crate) fn flags(&self) -> &[String] {
        self.toolchains.flags(self.language)
    }

    /// The companions that a compiler must be given too.
    pub(crate) fn other_units(&self) -> impl Iterator<Item = &PathBuf> {
        self.companions
            .keys()
            .filter(|path| language_of(path) == Some(self.language))
    }
}

fn refusal(path: &Path, why: impl std::fmt::Display) -> Error {
    Error::NotAProgram(format!("{}: {why}", path.display()))
}

fn language_of(path: &Path) -> Option<Language> {
    let extension = path.extension()?.to_str()?;
    match Toolchains::current()
        .recipes
        .contains_key(&extension.to_lowercase())
    {
        true => Some(Language::Configured),
        false => Language::named(extension),
    }
}

/// The main file of a Cargo project that has one binary.
fn only_binary(project: &Path) -> Result<PathBuf, Error> {
    let others = std::fs::read_dir(project.join("src/bin"))
        .into_iter()
        .flatten()
        .flatten();
    let others = others.map(|entry| entry.path()).map(|path| {
        if path.is_dir() {
            path.join("main.rs")
        } else {
            path
        }
    });
    let mut mains = Vec::from_iter(
        others
            .chain([project.join("src/main.rs")])
            .filter(|path| path.is_file() && path.extension() == Some("rs".as_ref())),
    );
    mains.sort();
    match &mains[..] {
        [only] => Ok(only.clone()),
        [] => Err(refusal(
            project,
            "the project has no src/main.rs; name the main file of a binary",
        )),
        [first, ..] => Err(refusal(
            project,
            format!(
                "the project has {} binaries; name one, such as {}",
                mains.len(),
                first.display()
            ),
        )),
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    bounded::open(path)
        .and_then(|file| file.take(MAX_SOURCE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| refusal(path, error))?;
    if bytes.len() as u64 > MAX_SOURCE_BYTES {
        return Err(refusal(path, "a source file may have at most 16 MiB"));
    }
    Ok(bytes)
}

fn read_files(folder: &Path) -> Result<BTreeMap<PathBuf, Vec<u8>>, Error> {
    let (mut files, mut total) = (BTreeMap::new(), 0);
    for path in bounded::files_under(folder).map_err(|error| refusal(folder, error))? {
        if let Some(name) = path.strip_prefix(folder).ok().filter(|_| path.is_file()) {
            if let Some(why) = crate::leads_astray(&path, folder) {
                return Err(Error::Confined(why));
            }
            let bytes = read_file(&path)?;
            total += bytes.len() as u64 + 4096;
            if total > MAX_SOURCE_BYTES {
                return Err(refusal(
                    folder,
                    "a program's folder may have at most 16 MiB",
                ));
            }
            files.insert(name.to_owned(), bytes);
        }
    }
    Ok(files)
}

/// The file that is named as the main one, or the only source, or the only one with a `main`.
fn entry_of(files: &BTreeMap<PathBuf, Vec<u8>>) -> Option<PathBuf> {
    let at_top = |path: &&PathBuf| path.iter().count() == 1 && language_of(path).is_some();
    let sources: Vec<&PathBuf> = files.keys().filter(at_top).collect();
    let named = ENTRY_STEMS.iter().find_map(|stem| {
        sources
            .iter()
            .find(|path| path.file_stem() == Some(stem.as_ref()))
    });
    let main = crate::languages::pattern(r"\b[mM]ain\s*\(|__main__");
    let with_main: Vec<_> = sources
        .iter()
        .filter(|path| main.is_match(&text::decode(&files[**path]).0))
        .collect();
    match (named, &sources[..], &with_main[..]) {
        (Some(entry), ..) | (_, [entry], _) | (.., &[entry]) => Some(entry.to_path_buf()),
        _ => None,
    }
}
