//! Finds a program's files, in a folder, a project or a post, and reads them.

use std::collections::{BTreeMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::language::language_of;
use super::{Language, Source};
use crate::own_sources::extension_of;
use crate::{Error, bounded, post, text};

const MAX_SOURCE_BYTES: u64 = 16 << 20;

/// The stems of the file that starts a program of several, best first.
const ENTRY_STEMS: [&str; 3] = ["__main__", "main", "Main"];

impl Source {
    /// Reads a source file or a folder of them, or cuts the program out of a saved post or
    /// Markdown file.
    pub fn read(path: &Path) -> Result<Source, Error> {
        if path.ends_with("Cargo.toml") || path.join("Cargo.toml").is_file() {
            let above = path.parent().filter(|_| !path.is_dir());
            return Source::read(&only_binary(above.unwrap_or(path))?);
        } else if path.is_dir() {
            return Source::read_folder(path);
        }
        let (shown, bytes) = (path.display().to_string(), read_file(path)?);
        if bytes.starts_with(b"\x7fELF") {
            return Err(refusal(path, "this is a compiled program; run it with -c"));
        }
        let extension = extension_of(path).to_lowercase();
        let prose = ["", "txt", "text", "md", "markdown"].contains(&&*extension);
        let unknown = "a program must be .py, .c, .cpp, .java, .kt, .rs, .go, .cs, .rb or .js, or a \
                       .txt or .md file that holds one; run anything else with -c, or describe it in banrye.toml";
        let mut source = match language_of(path) {
            Some(language) => Source::of_bytes(language, bytes, &shown),
            None if !prose => return Err(refusal(path, unknown)),
            None => {
                let decoded = text::decode(&bytes);
                let cut = post::cut(&decoded.text);
                let cut = cut.ok_or_else(|| refusal(path, "the file holds no program"))?;
                let mut source = cut.source(&shown);
                source.note_encoding(&shown, &decoded);
                let last_line = cut.first_line + cut.code.lines().count().saturating_sub(1);
                let lines = format!("lines {} to {last_line} of {shown}", cut.first_line);
                let note = format!("the program is {lines}; a judge wants it without the rest");
                source.notes.push(note);
                source
            }
        };
        source.folder = std::path::absolute(path)?.parent().map(Path::to_owned);
        source.convert_to_utf8();
        Ok(source)
    }

    fn read_folder(folder: &Path) -> Result<Source, Error> {
        let mut files = read_files(folder)?;
        let unclear = "the folder holds no program with one clear main file";
        let entry = entry_of(&files).ok_or_else(|| refusal(folder, unclear))?;
        files.remove(&entry);
        let mut source = Source::read(&folder.join(entry))?;
        source.companions = files;
        source.convert_to_utf8();
        Ok(source)
    }

    /// Whether it was read from a folder whose other sources are programs by themselves: they have a
    /// `main` of their own, or are scripts that nothing imports.
    pub fn has_rivals(&self) -> bool {
        let texts = || {
            self.companions
                .values()
                .chain([&self.code])
                .map(|code| text::decode(code).text)
        };
        let import = crate::languages::pattern(
            r"\b(?:import|require|require_relative|load)\b.*|\bfrom .* import\b.*",
        );
        let lines = texts()
            .flat_map(|text| {
                Vec::from_iter(import.find_iter(&text).map(|line| line.as_str().to_owned()))
            })
            .join(" ");
        let imported = HashSet::<&str>::from_iter(
            lines.split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter)),
        );
        let main = crate::languages::pattern(r"\b[mM]ain\s*\(");
        self.companions
            .iter()
            .any(|(path, code)| match language_of(path) {
                Some(Language::Python | Language::JavaScript | Language::Ruby) => {
                    let module = path.with_extension("");
                    !module
                        .iter()
                        .next()
                        .is_some_and(|top| imported.contains(&*top.to_string_lossy()))
                        && !module.ends_with("__init__")
                }
                Some(_) => main.is_match(&text::decode(code).text),
                None => false,
            })
    }

    /// Copies a folder's files over the program's. One that is named as a main file takes over.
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
            let is_named = |stem: &&str| path.file_stem() == Some(stem.as_ref());
            // Kattis starts a Python driver wherever it lies.
            let may_lie_there = path.iter().count() == 1 || self.language == Language::Python;
            language_of(path) == Some(self.language)
                && may_lie_there
                && ENTRY_STEMS.iter().any(is_named)
        };
        if let Some(driver) = files
            .keys()
            .filter(is_driver)
            .min_by_key(|path| path.iter().count())
            .cloned()
        {
            let own = std::mem::replace(&mut self.code, files.remove(&driver).unwrap_or_default());
            self.companions
                .extend((own_name != driver).then_some((own_name, own)));
            self.shown = folder.join(&driver).display().to_string();
            self.main_folder = driver.with_file_name("");
        } else if let Some(code) = files.remove(&own_name) {
            self.code = code;
        }
        self.companions.extend(files);
        self.convert_to_utf8();
        Ok(())
    }
}

fn refusal(path: &Path, why: impl std::fmt::Display) -> Error {
    Error::NotAProgram(format!("{}: {why}", path.display()))
}

/// The main file of a Cargo project that has one binary.
fn only_binary(project: &Path) -> Result<PathBuf, Error> {
    let others = std::fs::read_dir(project.join("src/bin")).into_iter();
    let others = others.flatten().flatten().map(|entry| match entry.path() {
        folder if folder.is_dir() => folder.join("main.rs"),
        file => file,
    });
    let mains = others.chain([project.join("src/main.rs")]);
    let mains = mains.filter(|path| path.is_file() && extension_of(path) == "rs");
    let why = match mains.sorted().as_slice() {
        [only] => return Ok(only.clone()),
        [] => "the project has no src/main.rs; name the main file of a binary".into(),
        all @ [first, ..] => {
            let (count, first) = (all.len(), first.display());
            format!("the project has {count} binaries; name one, such as {first}")
        }
    };
    Err(refusal(project, why))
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
                let why = "a program's folder may have at most 16 MiB";
                return Err(refusal(folder, why));
            }
            files.insert(name.to_owned(), bytes);
        }
    }
    Ok(files)
}

/// The file that is named as the main one, or the only source, or the only one with a `main`.
fn entry_of(files: &BTreeMap<PathBuf, Vec<u8>>) -> Option<PathBuf> {
    let at_top = |path: &&PathBuf| path.iter().count() == 1 && language_of(path).is_some();
    let sources = || files.keys().filter(at_top);
    let named = |stem: &&str| sources().find(|path| path.file_stem() == Some(stem.as_ref()));
    let main = crate::languages::pattern(r"\b[mM]ain\s*\(|__main__");
    let has_main = |path: &&PathBuf| main.is_match(&text::decode(&files[*path]).text);
    let entry = ENTRY_STEMS.iter().find_map(named);
    let entry = entry.or_else(|| sources().exactly_one().ok());
    let entry = entry.or_else(|| sources().filter(has_main).exactly_one().ok());
    entry.cloned()
}
