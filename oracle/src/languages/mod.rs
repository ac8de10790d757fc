//! How each language is built and started.

mod assembly;
mod cargo;
mod cargo_project;
pub(crate) mod command;
mod csharp;
mod go;
mod java;
mod java_files;
mod javascript;
mod kotlin;
pub(crate) mod native;
mod precompiled;
pub(crate) mod python;
mod recipe;
mod ruby;
mod rust;

use std::path::Path;

use regex_lite::Regex;

use crate::cache::Built;
use crate::launch::Launch;
use crate::{Error, Language, NamedFiles, Run, Scratch, Source, driver, tidy};

/// The ways to start one program.
#[derive(Default)]
pub(crate) struct Build {
    /// One case in a new process, as a judge would run it.
    pub once: Launch,
    /// The same for a tool, if `once` would not pass arguments on.
    pub with_arguments: Option<Launch>,
    /// A resident process in which cases can see one another's state.
    pub shared: Option<Launch>,
    /// A resident process that forks for each case.
    pub forking: Option<Launch>,
    /// Memory that the runtime takes beyond the program's own.
    pub runtime_mb: u64,
    /// The private copy's name in error output, and the user's name for the file.
    pub renamed: Vec<(String, String)>,
    /// Whether the runtime's own report of what ended a run names a failed allocation.
    pub ran_out_of_memory: Option<fn(&Run) -> bool>,
    pub notes: Vec<String>,
    /// The encoding that was guessed for its source.
    pub saved_in: Option<&'static crate::text::Encoding>,
    /// Empty unless it is traced.
    pub blocks: crate::BlockLines,
    /// Each launch may read them.
    pub files: Option<Built>,
    /// Holds the files that each launch finds in its working folder.
    pub data: Option<Scratch>,
    pub has_driver: bool,
}

impl Launch {
    /// Adds arguments as a command line has them, with a space between each two.
    fn words(self, line: &'static str) -> Launch {
        self.args(line.split(' '))
    }
}

impl Build {
    fn new(once: Launch, files: Built) -> Build {
        Build {
            once,
            files: Some(files),
            ..Build::default()
        }
    }

    /// Makes error output name the user's file, and not the private copy.
    fn renaming(mut self, private: impl AsRef<Path>, source: &Source) -> Build {
        let private = private.as_ref().display().to_string();
        self.renamed.push((private, source.shown.clone()));
        self
    }

    /// Makes its runs a solution's. DOMjudge tells every language where it is by this variable.
    pub fn solve_with(&mut self, files: &NamedFiles) {
        for launch in self.launches() {
            launch.files = Some(files.clone());
            launch.environment.push(("ONLINE_JUDGE".into(), "1".into()));
        }
    }

    pub fn bring_data_of(&mut self, source: &Source) -> Result<(), Error> {
        if source.data_files().next().is_some() {
            let data = Scratch::new()?;
            crate::source::write_files(source.data_files(), data.path())?;
            self.launches()
                .try_for_each(|launch| launch.link_to_all_in(data.path()))?;
            self.data = Some(data);
        }
        Ok(())
    }

    pub fn launches(&mut self) -> impl Iterator<Item = &mut Launch> {
        let others = [
            &mut self.with_arguments,
            &mut self.shared,
            &mut self.forking,
        ];
        std::iter::once(&mut self.once).chain(others.into_iter().flatten())
    }
}

pub(crate) fn build(source: &Source, memory_mb: u64) -> Result<Build, Error> {
    as_saved_or_tidied(source, &|source| match source.language {
        Language::Python => python::build(source, false),
        Language::C | Language::Cpp => native::c_family(source),
        Language::Rust => rust::build(source, &[]),
        Language::Java => java::build(source, memory_mb),
        Language::JavaScript => javascript::build(source, memory_mb),
        Language::Go => go::build(source),
        Language::Kotlin => kotlin::build(source, memory_mb),
        Language::CSharp => csharp::build(source),
        Language::Ruby => ruby::build(source),
        Language::Configured => recipe::build(source),
    })
}

pub(crate) fn sanitized(source: &Source) -> Result<Option<Build>, Error> {
    let build = || as_saved_or_tidied(source, &native::sanitized);
    source.language.is_c_family().then(build).transpose()
}

pub(crate) fn with_overflow_checks(source: &Source) -> Result<Option<Build>, Error> {
    let checked = |source: &Source| rust::build(source, &["-Coverflow-checks=on"]);
    let build = || as_saved_or_tidied(source, &checked);
    (source.language == Language::Rust).then(build).transpose()
}

pub(crate) fn traced(source: &Source) -> Result<Build, Error> {
    as_saved_or_tidied(source, &|source| match source.language {
        Language::Python => python::build(source, true),
        Language::C | Language::Cpp if cfg!(target_arch = "x86_64") => native::traced(source),
        Language::Rust if cfg!(target_arch = "x86_64") => rust::traced(source),
        _ => Err(Error::Tool(
            "only Python, and C, C++ and Rust on x86-64, can be traced".into(),
        )),
    })
}

fn as_saved_or_tidied(
    source: &Source,
    build: &dyn Fn(&Source) -> Result<Build, Error>,
) -> Result<Build, Error> {
    if let Some(why) = crate::why_unconfined().filter(|_| source.original.is_some()) {
        let why = format!("{why}, so no edited program is run without --no-sandbox");
        return Err(Error::Confined(why));
    }
    let noted = |source: &Source| {
        let mut build = match source.driven() {
            Some(whole) => build(&whole).map_err(|error| {
                error.map_complaint(|said| driver::unless_for_a_newer_compiler(said, source))
            })?,
            None => build(source)?,
        };
        if source.driver.is_some() {
            let last = source.text().lines().count() as u32;
            build
                .blocks
                .iter_mut()
                .for_each(|lines| lines.retain(|&line| line <= last));
            build.has_driver = true;
        }
        build.notes.splice(0..0, source.notes.iter().cloned());
        build.saved_in = source.saved_in;
        build.solve_with(&source.files);
        build.bring_data_of(source)?;
        for launch in build.launches() {
            launch.access.is_edited = source.original.is_some();
        }
        Ok(build)
    };
    match noted(source) {
        // What still fails after tidying is what the author has to hear about.
        Err(Error::Compile(said))
            if !source.is_generated && source.language != Language::Configured =>
        {
            noted(&tidy::tidied(source).ok_or(Error::Compile(said))?)
        }
        built => built,
    }
}

/// Compiles one of this crate's own patterns.
pub(crate) fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns are literals, and tests use each")
}

/// Makes a compiler's complaint about the private copy name the user's file.
fn blame_source(error: Error, private: impl AsRef<Path>, source: &Source) -> Error {
    let private = private.as_ref().to_string_lossy();
    error.map_complaint(|said| Error::Compile(said.replace(&*private, &source.shown)))
}

/// Tries other versions of a language. If the compiler refuses them all, what it `said` first stands.
fn retry(
    said: String,
    versions: &[&str],
    attempt: impl Fn(&str) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut attempts = versions.iter().map(|version| attempt(version));
    let other = attempts.find(|other| !matches!(other, Err(Error::Compile(_))));
    other.unwrap_or(Err(Error::Compile(said)))
}
