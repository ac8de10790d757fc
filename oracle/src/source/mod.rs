//! A program's files.

mod encoding;
mod language;
mod reading;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::language::Language;
use self::language::language_of;
use crate::compiler::find_tool;
use crate::own_sources::extension_of;
use crate::{Driver, Error, Interaction, NamedFiles, Toolchains, text};

/// A program's text, on the same line numbers as in the user's file.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) language: Language,
    pub(crate) code: Vec<u8>,
    /// What messages call the file.
    pub(crate) shown: String,
    /// Where its local headers and modules are.
    pub(crate) folder: Option<PathBuf>,
    /// Other files of the program, by their path in it.
    pub(crate) companions: BTreeMap<PathBuf, Vec<u8>>,
    /// Where among them the main file is. Mostly that is the top.
    main_folder: PathBuf,
    /// Further folders of C and C++ headers.
    pub(crate) header_folders: Vec<PathBuf>,
    /// Those that the problem has a solution read and write.
    pub files: NamedFiles,
    /// If a case of the problem is more than one plain run.
    pub interaction: Option<Arc<dyn Interaction>>,
    /// Whether its data files are in its working folder. A contestant's `input.txt` must not be.
    pub brings_data: bool,
    /// If it is an edit of ours, the main file that its author wrote.
    pub(crate) original: Option<Vec<u8>>,
    pub(crate) notes: Vec<String>,
    /// What its author's editor was guessed to save in, if that is not Unicode.
    pub(crate) saved_in: Option<&'static text::Encoding>,
    doubts: Vec<String>,
    pub(crate) toolchains: Arc<Toolchains>,
    /// Whether it will run so little that optimising it would not pay.
    pub runs_once: bool,
    /// Whether we wrote it, so that an error calls for no other standard and no tidying.
    pub is_generated: bool,
    /// A C or C++ header that comes before its first line.
    pub forced_header: Option<&'static str>,
    /// If it is there for a function.
    pub(crate) driver: Option<Arc<Driver>>,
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
            main_folder: PathBuf::new(),
            header_folders: Vec::new(),
            files: NamedFiles::default(),
            interaction: None,
            brings_data: false,
            original: None,
            runs_once: false,
            is_generated: false,
            forced_header: None,
            driver: None,
            notes: Vec::new(),
            saved_in: None,
            doubts: Vec::new(),
            toolchains: Toolchains::current(),
        }
    }

    /// The language it will be run as.
    pub fn language(&self) -> Language {
        self.language
    }

    /// The main file, for looking at.
    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        text::decode(&self.code).text
    }

    /// What messages call the main file.
    pub fn name(&self) -> &str {
        &self.shown
    }

    /// The same program with a main file that nobody wrote.
    pub fn with_text(&self, text: &str) -> Source {
        Source {
            code: text.into(),
            original: Some(self.original.as_ref().unwrap_or(&self.code).clone()),
            ..self.clone()
        }
    }

    /// Rewrites each file of the program.
    pub fn rewrite(&mut self, new: impl Fn(&[u8]) -> Result<Vec<u8>, Error>) -> Result<(), Error> {
        for file in std::iter::once(&mut self.code).chain(self.companions.values_mut()) {
            *file = new(file)?;
        }
        Ok(())
    }

    pub fn add_file(&mut self, name: &str, contents: Vec<u8>) {
        self.companions.insert(name.into(), contents);
    }

    pub fn add_header_folder(&mut self, folder: PathBuf) {
        self.header_folders.push(folder);
    }

    /// Whether a header of this name is among its own files, or in a folder that is to be included.
    pub fn can_include(&self, name: &str) -> bool {
        self.companions.contains_key(Path::new(name))
            || self
                .include_path()
                .any(|folder| folder.join(name).is_file())
    }

    /// Writes the program into a folder, with this name for its main file.
    pub(crate) fn write_to(&self, folder: &Path, name: &str) -> Result<PathBuf, Error> {
        write_files(&self.companions, folder)?;
        let folder = folder.join(&self.main_folder);
        std::fs::create_dir_all(&folder)?;
        std::fs::write(folder.join(name), &self.code)?;
        Ok(folder.join(name))
    }

    /// An edit may read only the modules that the author asked for.
    pub(crate) fn text_as_written(&self) -> std::borrow::Cow<'_, str> {
        text::decode(self.original.as_ref().unwrap_or(&self.code)).text
    }

    /// Where the modules that it may read are looked for.
    pub(crate) fn module_folders(&self) -> Vec<&Path> {
        let is_open = |folder: &&PathBuf| !self.toolchains.withheld.contains(folder);
        let included = self.toolchains.include.iter().filter(is_open);
        Vec::from_iter(self.folder.iter().chain(included).map(PathBuf::as_path))
    }

    /// The folders that are searched for any C or C++ header.
    pub(crate) fn include_path(&self) -> impl Iterator<Item = &PathBuf> {
        self.header_folders.iter().chain(&self.toolchains.include)
    }

    /// The one that was chosen, or else the first of the usual ones that is there.
    pub(crate) fn compiler(&self, usual: &[&str], install: &str) -> Result<PathBuf, Error> {
        let change = self.toolchains.change(self.language);
        match change.and_then(|change| change.compiler.as_ref()) {
            Some(chosen) => find_tool(&[chosen], "it, or correct the config file"),
            None => find_tool(usual, install),
        }
    }

    /// Those that the user has added for its language.
    pub(crate) fn flags(&self) -> &[String] {
        let change = self.toolchains.change(self.language);
        change.map_or(&[], |change| &change.flags)
    }

    /// The companions that it finds in its working folder.
    pub(crate) fn data_files(&self) -> impl Iterator<Item = (&PathBuf, &Vec<u8>)> {
        let is_header = |path: &Path| matches!(&*extension_of(path), "h" | "hpp");
        let is_data = move |path: &Path| language_of(path).is_none() && !is_header(path);
        let brought = self.companions.iter().filter(|_| self.brings_data);
        brought.filter(move |(path, _)| is_data(path))
    }

    /// The companions that a compiler must be given too.
    pub(crate) fn other_units(&self) -> impl Iterator<Item = &PathBuf> {
        let is_unit = |path: &&PathBuf| language_of(path) == Some(self.language);
        self.companions.keys().filter(is_unit)
    }
}

pub(crate) fn write_files<'a>(
    files: impl IntoIterator<Item = (&'a PathBuf, &'a Vec<u8>)>,
    folder: &Path,
) -> std::io::Result<()> {
    files.into_iter().try_for_each(|(path, bytes)| {
        let path = folder.join(path);
        std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
        std::fs::write(path, bytes)
    })
}
