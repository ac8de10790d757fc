//! Python: banrye's own through pyo3, and any other through `support/serve.py`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{Build, blame_source, pattern};
use crate::cache::Built;
use crate::compiler::{compile, find_tool};
use crate::confinement::Access;
use crate::launch::Launch;
use crate::{Driver, Ending, Error, Run, Source, feedback, own_command, own_sources};

pub(crate) const REDIRECT: &str = include_str!("../../support/redirect.py");
pub(crate) const RESIDENT: &str = include_str!("../../support/resident.py");
pub(crate) const TRACING: &str = include_str!("../../support/tracing.py");
const SUPPORT: [(&str, &str); 5] = [
    ("redirect.py", REDIRECT),
    ("resident.py", RESIDENT),
    ("tracing.py", TRACING),
    ("serve.py", include_str!("../../support/serve.py")),
    (
        "sitecustomize.py",
        include_str!("../../support/sitecustomize.py"),
    ),
];

/// Any Python can run this. It says whether the files in `support/` can run too.
const SYNTAX_CHECK: &str = "import sys; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec'); print(sys.version_info >= (3, 9))";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    /// Check the syntax and stop.
    Compile,
    /// Exactly what `python3 FILE` does.
    Once,
    /// Resident, with every case in the one interpreter.
    Shared,
    /// Resident, with a fork for each case.
    Forking,
    /// Print the lines of each traced block, and stop.
    Blocks,
    /// `Shared`, with feedback.
    Traced,
}

impl Mode {
    pub fn name(self) -> &'static str {
        ["compile", "once", "shared", "forking", "blocks", "traced"][self as usize]
    }
}

/// An interpreter that nothing in the environment steers, and whose sets of strings keep one order.
pub(crate) fn interpreter(path: &Path) -> Launch {
    let is_setting =
        |name: &OsString| name.as_encoded_bytes().starts_with(b"PYTHON") && name != "PYTHONHOME";
    let names = std::env::vars_os().map(|(name, _)| name);
    let mut launch = Launch::new(path).arg("-B");
    launch.unset = names.filter(is_setting).collect();
    launch.env(HASH_SEED, "0").env("PYTHONUTF8", "1")
}

pub(crate) const HASH_SEED: &str = "PYTHONHASHSEED";
pub(crate) const DIGIT_LIMIT: &str = "PYTHONINTMAXSTRDIGITS";

/// Lifts Python's limit on the digits of an integer, wherever in the launch a Python starts.
pub(crate) fn with_long_integers(launch: Launch) -> Launch {
    launch.env(DIGIT_LIMIT, "0")
}

pub(crate) fn met_the_digit_limit(run: &Run) -> bool {
    let last_words =
        r"Error: Exceeds the limit \(\d+(?: digits)?\) for integer string conversion.*\n\z";
    run.ending == Ending::Exited(1)
        && run.stderr.contains("Exceeds the limit")
        && pattern(last_words).is_match(&run.stderr)
}

/// `None` for banrye's own. A post's program has no folder, and always runs there.
fn chosen(source: &Source) -> Result<Option<PathBuf>, Error> {
    let find =
        |python: &PathBuf| find_tool(&[&python.to_string_lossy()], "it, or correct --python");
    let named = source.toolchains.python.as_ref().map(find);
    let environment = std::env::var_os("VIRTUAL_ENV")
        .and_then(|folder| std::path::absolute(folder).ok())
        .map(|folder| folder.join("bin/python"))
        .filter(|python| python.exists());
    let chosen = named.or(environment.map(Ok));
    match chosen.filter(|_| source.folder.is_some()) {
        None if !cfg!(feature = "python") => {
            find_tool(&["python3"], "Python (`apt install python3`)").map(Some)
        }
        chosen => chosen.transpose(),
    }
}

struct Starter<'a> {
    other: Option<PathBuf>,
    file: &'a Path,
    support: &'a Path,
    /// Where the program's own modules are, a line each.
    folders: OsString,
    access: Access,
    /// An edit's errors are not read, so it could not be run again past the digit limit.
    is_edited: bool,
    has_driver: bool,
}

impl Starter<'_> {
    fn launch(&self, mode: Mode) -> Launch {
        let mut launch = self.command(mode).allowing(&self.access);
        if self.has_driver {
            launch = launch.env(
                "BANRYE_DRIVER",
                self.file.with_file_name(Driver::PYTHON_FILE),
            );
        }
        match self.is_edited
            || self.has_driver
            || matches!(mode, Mode::Compile | Mode::Blocks | Mode::Traced)
        {
            true => with_long_integers(launch),
            false => launch,
        }
    }

    fn command(&self, mode: Mode) -> Launch {
        let python = self.other.as_ref().or(own_command::installing_python());
        let launch = match (python, mode) {
            (Some(python), Mode::Compile) => interpreter(python).args(["-c", SYNTAX_CHECK]),
            (Some(python), Mode::Once) => interpreter(python)
                .env("PYTHONPATH", self.support)
                .env("BANRYE_FOLDERS", &self.folders),
            _ => {
                let server = match &self.other {
                    Some(python) => interpreter(python).arg(self.support.join("serve.py")),
                    None => own_command::worker(WORKER_ARGUMENT).env(HASH_SEED, "0"),
                };
                server.arg(mode.name()).arg(&self.folders)
            }
        };
        launch.arg(self.file)
    }

    /// Gives what the interpreter printed.
    fn check(&self, mode: Mode, source: &Source) -> Result<String, Error> {
        compile(self.launch(mode)).map_err(|error| match error {
            Error::Compile(said) if !said.contains("main.py") && !said.contains("null bytes") => {
                let other = self.other.as_deref().map(Path::to_string_lossy);
                let name = other.unwrap_or("banrye's own Python".into());
                Error::Tool(format!("{name} does not start as Python: {said}"))
            }
            Error::Compile(said) => {
                let own = pattern(r#"\ATraceback .*\n  File "<string>".*\n(?:    .*\n)*"#)
                    .replace(&said, "");
                blame_source(Error::Compile(own.into()), self.file, source)
            }
            error => error,
        })
    }
}

pub(crate) const WORKER_ARGUMENT: &str = "__python-worker";

pub(super) fn build(source: &Source, is_traced: bool) -> Result<Build, Error> {
    let files = Built::temporary()?;
    let file = source.write_to(&files.path, "banrye_main.py")?;
    let support = file.with_file_name(".support");
    std::fs::create_dir_all(&support)?;
    for (name, code) in SUPPORT {
        std::fs::write(support.join(name), code)?;
    }
    let folders = source.folder.iter().chain(&source.toolchains.include);
    let folders = Vec::from_iter(folders.map(|folder| folder.as_os_str()));
    let mut access =
        own_sources::modules(&source.text_as_written(), &source.module_folders(), &["py"]);
    access.read.push(files.path.clone());
    let starter = Starter {
        access,
        is_edited: source.original.is_some(),
        has_driver: source.driver.is_some(),
        other: chosen(source)?,
        file: &file,
        support: &support,
        folders: folders.join("\n".as_ref()),
    };
    let said = match is_traced {
        true => starter.check(Mode::Blocks, source)?,
        false => starter.check(Mode::Compile, source)?,
    };
    let mut build = Build::new(starter.launch(Mode::Once), files).renaming(&file, source);
    build.ran_out_of_memory = Some(ran_out_of_memory);
    match &starter.other {
        _ if is_traced => {
            build.shared.insert(starter.launch(Mode::Traced)).is_traced = true;
            build.blocks = feedback::blocks_of_text(&said);
        }
        Some(python) if said.ends_with("False\n") => {
            build.notes.push(format!(
                "{} is older than Python 3.9, so each case started it anew, which is slower",
                python.display()
            ));
            let path = std::env::join_paths(folders).unwrap_or_default();
            let once = interpreter(python).env("PYTHONPATH", path).arg(&file);
            build.once = once.allowing(&starter.access);
        }
        Some(other) if !said.ends_with("True\n") => {
            return Err(Error::Tool(format!("{} is not a Python", other.display())));
        }
        _ => {
            build.shared = Some(starter.launch(Mode::Shared));
            build.forking = Some(starter.launch(Mode::Forking));
        }
    }
    Ok(build)
}

/// Whether the exception that ends the last traceback is a `MemoryError`, as NumPy's own is too.
fn ran_out_of_memory(run: &Run) -> bool {
    let last_words = r"\n  .*\n(?:[\w.]+\._Array)?MemoryError(?::.*)?\n\z";
    run.ending == Ending::Exited(1) && pattern(last_words).is_match(&run.stderr)
}
