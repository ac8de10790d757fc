//! The environment variables that a process gets.

use std::ffi::OsString;
use std::path::PathBuf;

use super::Permissions;

/// They say where a toolchain's files are, so those may be read too.
const FOLDERS: [&str; 20] = [
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "LD_LIBRARY_PATH",
    "COMPILER_PATH",
    "GCC_EXEC_PREFIX",
    "RUSTUP_HOME",
    "JAVA_HOME",
    "KOTLIN_HOME",
    "CLASSPATH",
    "GOROOT",
    "DOTNET_ROOT",
    "PYTHONHOME",
    "PYTHONPATH",
    "PYENV_ROOT",
    "RUBYLIB",
    "GEM_HOME",
    "GEM_PATH",
    "NODE_PATH",
];
const VERSIONS: [&str; 3] = ["RUSTUP_TOOLCHAIN", "PYENV_VERSION", "RBENV_VERSION"];
/// What a build makes of these shows in the files that it opens.
const PLACES: [&str; 5] = ["PATH", "HOME", "CARGO_HOME", "VIRTUAL_ENV", "CONDA_PREFIX"];

fn steering() -> impl Iterator<Item = &'static str> {
    let added = Permissions::current().variables.iter().map(String::as_str);
    FOLDERS.into_iter().chain(VERSIONS).chain(added)
}

fn is_passed(name: &OsString) -> bool {
    Permissions::current().is_lifted || steering().chain(PLACES).any(|passed| name == passed)
}

pub(crate) fn inherited_variables() -> impl Iterator<Item = (OsString, OsString)> {
    std::env::vars_os().filter(|(name, _)| is_passed(name))
}

pub(crate) fn withheld_names() -> impl Iterator<Item = OsString> {
    let names = std::env::vars_os().map(|(name, _)| name);
    names.filter(|name| !is_passed(name))
}

pub(crate) fn variables_that_steer_builds() -> Vec<(&'static str, OsString)> {
    let with_value = |name| Some((name, std::env::var_os(name)?));
    steering().filter_map(with_value).collect()
}

pub(super) fn named_folders() -> Vec<PathBuf> {
    let values = FOLDERS.into_iter().filter_map(std::env::var_os);
    let paths = values.flat_map(|value| Vec::from_iter(std::env::split_paths(&value)));
    paths.filter(|path| path.is_absolute()).collect()
}
