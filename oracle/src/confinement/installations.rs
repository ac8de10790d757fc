//! Where a compiler or an interpreter keeps its files, wherever it was installed.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::bounded::start_of;

/// A folder that has one of these holds an installation and nothing else: conda, a version manager
/// such as pyenv, Homebrew, Go, Rust, a JDK, .NET or Kotlin.
const MARKS: [&str; 8] = [
    "conda-meta",
    "shims",
    "Cellar",
    "pkg/tool",
    "lib/rustlib",
    "lib/jvm.cfg",
    "host/fxr",
    "lib/kotlin-compiler.jar",
];
const USUAL_PARTS: [&str; 6] = ["bin", "sbin", "include", "share", "games", "pyvenv.cfg"];

/// Scripts call these by name, and each may be a link to an installation that is not on `PATH`.
const USUAL_TOOLS: [&str; 9] = [
    "python3", "pypy3", "gcc", "g++", "clang", "java", "node", "ruby", "go",
];

/// What toolchains read under the home folder.
const IN_HOME: [&str; 8] = [
    ".rustup",
    ".local/lib",
    ".local/share/gem/ruby",
    ".gem/ruby",
    ".node_modules",
    ".python-version",
    ".ruby-version",
    ".tool-versions",
];

static HOME: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| std::env::home_dir()?.canonicalize().ok());

/// Whether the home folder, the working folder or the scratch folders lie in this real path.
pub(crate) fn holds_users_files(real: &Path) -> bool {
    static OWN: LazyLock<[Option<PathBuf>; 3]> = LazyLock::new(|| {
        let temporary = std::env::temp_dir().canonicalize();
        [HOME.clone(), std::env::current_dir().ok(), temporary.ok()]
    });
    OWN.iter().flatten().any(|own| own.starts_with(real))
}

pub(crate) fn cargo_home() -> Option<PathBuf> {
    let chosen = std::env::var_os("CARGO_HOME").filter(|folder| !folder.is_empty());
    let chosen = chosen.and_then(|folder| std::path::absolute(folder).ok());
    chosen.or_else(|| Some(HOME.as_ref()?.join(".cargo")))
}

/// The folders on `PATH`, with the installations that they are part of.
pub(super) fn of_environment() -> Vec<PathBuf> {
    let search = std::env::var_os("PATH").unwrap_or_default();
    let folders = Vec::from_iter(std::env::split_paths(&search).filter(|path| path.is_absolute()));
    let mut paths = Vec::from_iter(folders.iter().flat_map(|folder| around(folder, true)));
    for tool in USUAL_TOOLS {
        let mut files = folders.iter().map(|folder| folder.join(tool));
        if let Some(link) = files.find(|file| file.exists()) {
            paths.extend(of_executable(&link));
        }
    }
    let virtual_environment = std::env::var_os("VIRTUAL_ENV").map(PathBuf::from);
    paths.extend(
        virtual_environment
            .iter()
            .flat_map(|root| of_executable(&root.join("bin/python"))),
    );
    paths.extend(
        HOME.iter()
            .flat_map(|home| IN_HOME.map(|name| home.join(name))),
    );
    paths.extend(folders);
    paths
}

/// What a program needs in order to start: its installation, and that of the interpreter that it names.
pub(crate) fn of_program(program: &Path) -> Vec<PathBuf> {
    let mut paths = of_executable(program);
    let start = start_of(program, 256);
    let interpreter = start
        .strip_prefix("#!")
        .and_then(|line| line.split_whitespace().next());
    paths.extend(
        interpreter
            .into_iter()
            .flat_map(|path| of_executable(path.as_ref())),
    );
    paths
}

fn of_executable(file: &Path) -> Vec<PathBuf> {
    let Ok(real) = file.canonicalize() else {
        return Vec::new();
    };
    // A virtual environment may hold a copy of the interpreter, and not a link.
    let settings = start_of(&file.with_file_name("../pyvenv.cfg"), 4096);
    let base = settings
        .lines()
        .find_map(|line| line.strip_prefix("home = "));
    let base = base
        .map(Path::new)
        .filter(|base| base.join("python3").is_file());
    let mut folders = Vec::from_iter([file.parent(), real.parent(), base].into_iter().flatten());
    folders.dedup();
    folders
        .into_iter()
        .flat_map(|folder| around(folder, false))
        .collect()
}

/// The installation whose executables are in this folder.
fn around(folder: &Path, is_on_path: bool) -> Vec<PathBuf> {
    let Ok(folder) = folder.canonicalize() else {
        return Vec::new();
    };
    let is_part = ["bin", "sbin", "shims"]
        .iter()
        .any(|name| folder.ends_with(name));
    let root = folder.parent().filter(|_| is_part).unwrap_or(&folder);
    let is_prefix = super::system::PREFIXES
        .iter()
        .any(|prefix| root == Path::new(prefix));
    // These hold much else, such as keyrings.
    let is_home = HOME
        .iter()
        .any(|home| root == home || root == home.join(".local"));
    if is_prefix || is_home {
        Vec::new()
    } else if MARKS.iter().any(|mark| root.join(mark).exists()) && !holds_users_files(root) {
        vec![root.to_owned()]
    } else if (is_part || is_on_path) && root.join("lib").is_dir() {
        // A stranger's folder may pose as an installation, with links to anywhere.
        let real = usual_parts(root)
            .into_iter()
            .filter_map(|part| part.canonicalize().ok());
        real.filter(|part| part.starts_with(root) && !holds_users_files(part))
            .collect()
    } else {
        Vec::new()
    }
}

/// Those of a prefix such as `/usr`, where `x86_64-linux-gnu` holds a compiler's own libraries.
pub(super) fn usual_parts(prefix: &Path) -> Vec<PathBuf> {
    entries(prefix, |name| {
        USUAL_PARTS.contains(&name)
            || ["lib", "lib32", "lib64", "libexec"].contains(&name)
            || name.starts_with(std::env::consts::ARCH) && name.contains("-linux")
    })
}

pub(super) fn entries(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().to_str().is_some_and(&is_wanted))
        .map(|entry| entry.path())
        .collect()
}
