//! What a problem's folder adds to the programs that are built for it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use banrye_oracle::{Interaction, Language, NamedFiles, Source};
use banrye_signature::Signature;

use super::Constants;
use crate::host::files;

/// Where packages keep their copy of a shared header, from any folder above the program.
const HEADER_HOMES: [&str; 5] = ["", "files", "common", "third_party/testlib", "testlib"];

#[derive(Clone, Default)]
pub struct BuildRules {
    /// The problem's folder. Only the programs in it may use its constants.
    pub root: PathBuf,
    /// Where a tool that is a command was given.
    pub working_folder: PathBuf,
    pub constants: Constants,
    /// Whether the constants leave submissions alone.
    pub has_plain_submissions: bool,
    /// Holds a folder of files for the submissions of each language. A judge that has one leaves a
    /// submission's data files in its working folder.
    pub include: Option<PathBuf>,
    /// Those that the problem has solutions read and write.
    pub files: NamedFiles,
    /// Headers that the problem's own tools would generate, by name.
    pub headers: Vec<(&'static str, String)>,
    /// Where the headers are that all of the problem set shares.
    pub header_folder: Option<PathBuf>,
    /// What the problem's tools may need, if that is stated.
    pub tool_time: Option<Duration>,
    pub tool_memory_mb: Option<u64>,
    /// If the problem asks for a function, and not for a program.
    pub functions: Option<Functions>,
    /// If solutions talk with an interactor, or run more than once.
    pub interaction: Option<Arc<dyn Interaction>>,
}

#[derive(Clone)]
pub struct Functions {
    pub signature: Arc<Signature>,
    pub driven: Arc<Driving>,
}

/// Reads a program, and gives it the driver that calls its function.
type Driving = dyn Fn(&Path) -> Result<Source, banrye_oracle::Error> + Send + Sync;

impl BuildRules {
    /// A checker, interactor, validator or generator.
    pub fn tool(&self, path: &Path) -> Result<Source, banrye_oracle::Error> {
        let mut source = self.source(path, &self.constants)?;
        source.brings_data = true;
        // An interactor or a checker that comes without its header gets ours.
        if !source.can_include("testlib.h") {
            for (name, text) in banrye_validator::headers_for_judging(&source.text()) {
                source.add_file(name, text.into());
            }
        }
        Ok(source)
    }

    fn source(&self, path: &Path, constants: &Constants) -> Result<Source, banrye_oracle::Error> {
        let mut source = Source::read(path)?;
        let is_own = !self.root.as_os_str().is_empty()
            && Path::new(&files::absolute(path)).starts_with(files::absolute(&self.root));
        if is_own {
            source.rewrite(|text| constants.applied(text, path))?;
        }
        for (name, text) in &self.headers {
            source.add_file(name, text.clone().into_bytes());
        }
        // A package's program may reach a shared header through one of its own.
        let has_headers = matches!(source.language(), Language::C | Language::Cpp)
            && (is_own
                || ["testlib.h", "random.h", "fastio.h"]
                    .iter()
                    .any(|header| source.text().contains(header)));
        if has_headers {
            for folder in self
                .header_folder
                .iter()
                .cloned()
                .chain(testlib_folder(path))
            {
                source.add_header_folder(folder);
            }
        }
        Ok(source)
    }

    /// A solution, with the files that the problem includes in every one.
    pub fn submission(&self, path: &Path) -> Result<Source, banrye_oracle::Error> {
        if let Some(functions) = &self.functions {
            return (functions.driven)(path);
        }
        let mut source = match self.has_plain_submissions {
            true => self.source(path, &Constants::default())?,
            false => self.source(path, &self.constants)?,
        };
        source.files = self.files.clone();
        source.interaction = self.interaction.clone();
        source.brings_data = self.include.is_some();
        let code = kattis_code(source.language()).unwrap_or("default");
        let mut folders = self
            .include
            .iter()
            .flat_map(|include| [code, "default"].map(|name| include.join(name)));
        if let Some(folder) = folders.find(|folder| folder.is_dir()) {
            source.include(&folder, |text| self.constants.applied(text, &folder))?;
        }
        Ok(source)
    }
}

/// What Kattis' packages call a language.
pub fn kattis_code(language: Language) -> Option<&'static str> {
    Some(match language {
        Language::Python => "python3",
        Language::C => "c",
        Language::Cpp => "cpp",
        Language::Java => "java",
        Language::Rust => "rust",
        Language::JavaScript => "javascript",
        Language::Go => "go",
        Language::Kotlin => "kotlin",
        Language::CSharp => "csharp",
        Language::Ruby => "ruby",
        _ => return None,
    })
}

/// The folder of the `testlib.h` that is nearest to a program.
pub fn testlib_folder(program: &Path) -> Option<PathBuf> {
    let program = PathBuf::from(files::absolute(program));
    let above = program.ancestors().take(7);
    let mut homes = above.flat_map(|folder| HEADER_HOMES.map(|home| folder.join(home)));
    homes.find(|home| home.join("testlib.h").is_file())
}
