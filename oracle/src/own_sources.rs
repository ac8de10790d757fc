//! Which of the user's files are a program's own sources.
//!
//! A program's folder also holds tests, answers and other people's work, so it gets only the sources
//! that it names, and those that they name. A link counts as the file that it leads to.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::chain;

use crate::bounded::start_of;
use crate::confinement::{Access, Permissions, holds_users_files};
use crate::text::{contains_any, decode};
use crate::{Language, Source};

const HEADERS: [&str; 9] = ["h", "hh", "hpp", "hxx", "h++", "inc", "inl", "ipp", "tcc"];
/// Beside the languages that are built in, and whatever starts with `#!`.
const PROGRAMS: [&str; 21] = [
    "sh", "bash", "awk", "sed", "pl", "pm", "lua", "php", "tcl", "ts", "hs", "ml", "scm", "lisp",
    "jl", "r", "jar", "class", "dll", "exe", "so",
];
/// A program that has more gets `--allow`.
const MOST_FILES: usize = 2000;
const MOST_SCANNED_BYTES: u64 = 4 << 20;

pub(crate) fn extension_of(path: &Path) -> Cow<'_, str> {
    path.extension().unwrap_or_default().to_string_lossy()
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = extension_of(path);
    extensions.iter().any(|it| own.eq_ignore_ascii_case(it))
}

/// A file's text, and the folder in which the names in it are looked for too.
fn scanned(path: &Path) -> (String, Option<PathBuf>) {
    let beside = path.parent().map(Path::to_owned);
    (start_of(path, MOST_SCANNED_BYTES), beside)
}

pub(crate) fn is_header(path: &Path) -> bool {
    has_extension(path, &HEADERS)
}

/// Whether a real path is code, and so neither a test, an answer nor a key.
pub fn is_program_file(real: &Path) -> bool {
    let marks = ["\x7fELF", "#!", "!<arch>"];
    let is_marked = |start: String| marks.iter().any(|mark| start.starts_with(mark));
    has_extension(real, &PROGRAMS)
        || Language::named(&extension_of(real)).is_some()
        || is_header(real)
        || is_marked(start_of(real, 8))
}

/// Why a file in a program's folder may not be copied for it: it is a link to a file of the user's.
pub fn leads_astray(file: &Path, folder: &Path) -> Option<String> {
    let (real, permissions) = (file.canonicalize().ok()?, Permissions::current());
    let is_harmless = permissions.is_lifted
        || permissions.allows(&real)
        || folder.canonicalize().is_ok_and(|own| real.starts_with(own))
        || is_program_file(&real)
        || has_extension(&real, &["ctd"]);
    (!is_harmless).then(|| {
        let (file, real) = (file.display(), real.display());
        format!("{file} leads out of its program's folder; `--allow {real}` allows that")
    })
}

/// The real files under a folder, without hidden ones, Cargo's builds and what links lead to.
pub(crate) fn real_files_under(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_shown = |entry: &walkdir::DirEntry| {
        let is_aside = entry.file_name().as_encoded_bytes().starts_with(b".")
            || entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
        entry.depth() == 0 || !is_aside
    };
    let walk = walkdir::WalkDir::new(folder).follow_root_links(false);
    let entries = walk.into_iter().filter_entry(is_shown).flatten();
    entries
        .take(10 * MOST_FILES)
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
}

/// For a command that names a folder. Of the home folder, or one above it, only the classes count.
pub(crate) fn programs_in(folder: &Path) -> Access {
    let is_too_wide = std::env::home_dir().is_some_and(|home| home.starts_with(folder));
    let is_wanted = |file: &PathBuf| match is_too_wide {
        true => has_extension(file, &["class"]),
        false => is_program_file(file),
    };
    let programs = real_files_under(folder).filter(is_wanted);
    Access {
        read: programs.take(MOST_FILES).collect(),
        list: Vec::from_iter((!is_too_wide).then(|| folder.to_owned())),
        ..Access::default()
    }
}

/// For a command that names a file.
pub(crate) fn script_with_modules(real: &Path) -> Access {
    let mut access = Access::default();
    let text = start_of(real, MOST_SCANNED_BYTES);
    let folder = real.parent().unwrap_or(real);
    let is_shell = ["sh", "bash"].contains(&&*extension_of(real))
        || text.starts_with("#!") && text.lines().next().is_some_and(|line| line.ends_with("sh"));
    if is_shell {
        // A wrapper names the programs that it starts.
        let is_gap = |letter: char| !letter.is_alphanumeric() && !"._-".contains(letter);
        let words = BTreeSet::from_iter(text.split(is_gap));
        let paths = words.iter().take(MOST_FILES).map(|word| folder.join(word));
        let files = paths.filter_map(|path| path.canonicalize().ok());
        for file in files.filter(|file| file.is_file() && is_program_file(file)) {
            access.extend(&with_modules(&file));
        }
    }
    access.extend(&with_modules(real));
    access
}

fn with_modules(real: &Path) -> Access {
    let extension = extension_of(real);
    let is_node = Language::named(&extension) == Some(Language::JavaScript);
    let kinds: &[&str] = match is_node {
        true => &["js", "cjs", "mjs"],
        false => &[&extension],
    };
    let mut access = Access::default();
    if is_program_file(real) && !extension.is_empty() {
        access = modules(&scanned(real).0, &Vec::from_iter(real.parent()), kinds);
    }
    // Node.js looks for these in every folder above a script.
    let above = real.ancestors().skip(1).filter(|_| is_node);
    let usual = above.flat_map(|it| [it.join("package.json"), it.join("node_modules")]);
    let there = usual.filter(|path| !path.is_symlink() && path.exists());
    access.read.extend(there);
    access.read.push(real.to_owned());
    access
}

/// The modules and packages, with these extensions, that a script names on the lines where it imports.
/// They are looked for in `folders`, and beside the module that names them.
pub(crate) fn modules(text: &str, folders: &[&Path], extensions: &[&str]) -> Access {
    let (mut access, mut tried, mut found) = (Access::default(), BTreeSet::new(), BTreeSet::new());
    let mut pending = vec![(text.to_owned(), None::<PathBuf>)];
    let names_paths = extensions.contains(&"js");
    while let Some((text, beside)) = pending.pop() {
        let text = text.replace("\\\r\n", " ").replace("\\\n", " ");
        let lines = text.lines().filter(|it| !it.trim_start().starts_with('#'));
        let imports = lines.filter(|line| contains_any(line, &["import", "require"]));
        let is_gap = |letter: char| !letter.is_alphanumeric() && !"_-".contains(letter);
        let is_path = |part: &&str| names_paths && part.starts_with('.') && part.contains('/');
        let names = imports
            .flat_map(|line| chain(line.split(is_gap), line.split(['"', '\'']).filter(is_path)));
        for name in names.filter(|name| !name.is_empty()) {
            for folder in folders.iter().copied().chain(beside.as_deref()) {
                let named = folder.join(name);
                let is_full = found.len() >= MOST_FILES || tried.len() >= 50 * MOST_FILES;
                if is_full || !tried.insert(named.clone()) {
                    continue;
                }
                let is_package =
                    |real: &PathBuf| !holds_users_files(real) && !name.ends_with(['.', '/']);
                let package = named.canonicalize().ok().filter(is_package);
                let single = extensions.iter().map(|own| named.with_extension(own));
                let single = single.filter_map(|path| path.canonicalize().ok());
                let packaged = package.iter().flat_map(|real| real_files_under(real));
                let is_module = |file: &PathBuf| {
                    has_extension(file, extensions) || has_extension(file, &["so"])
                };
                for file in packaged.chain(single).filter(is_module) {
                    // Python looks for a module by listing its folder.
                    let listed = chain([folder.to_owned()], package.clone());
                    access.list.extend(listed.filter(|_| extensions == ["py"]));
                    if found.insert(file.clone()) {
                        pending.push(scanned(&file));
                    }
                }
            }
        }
    }
    access.list.sort();
    access.list.dedup();
    access.read.extend(found);
    access
}

/// The headers that a C or C++ program includes, wherever they are, and the other sources that it
/// includes from the folders that are searched for it.
pub(crate) fn headers(source: &Source) -> BTreeSet<PathBuf> {
    let from_flags = source.flags().iter().map(|it| it.trim_start_matches("-I"));
    let from_flags = from_flags.map(Path::new).filter(|path| path.is_absolute());
    let folders = chain(&source.folder, source.include_path());
    let searched = Vec::from_iter(folders.map(PathBuf::as_path).chain(from_flags));
    let mut near = source.module_folders();
    near.extend(source.header_folders.iter().map(PathBuf::as_path));
    let near = Vec::from_iter(near.iter().filter_map(|folder| folder.canonicalize().ok()));
    let signs = ["#include", "#pragma", "#ifndef", "#define"];
    let is_source = |real: &PathBuf| match real.extension() {
        // As `atcoder/all` and `bits/extc++` are.
        None => contains_any(&start_of(real, 4096), &signs),
        Some(_) if has_extension(real, &["c", "cc", "cpp", "cxx"]) => {
            near.iter().any(|folder| real.starts_with(folder))
        }
        Some(_) => is_header(real),
    };
    let companions = source.companions.values().map(|bytes| decode(bytes).text);
    let own = companions.chain([source.text_as_written()]);
    let mut pending = Vec::from_iter(own.map(|text| (text.into_owned(), None)));
    let forced = source.toolchains.readable.iter().filter(|it| is_header(it));
    pending.extend(forced.map(|path| scanned(path)));
    let mut found = BTreeSet::new();
    while let Some((text, beside)) = pending.pop().filter(|_| found.len() < MOST_FILES) {
        let lines = directives(&text)
            .filter(|line| line.starts_with("include") || line.starts_with("define"));
        for name in lines.filter_map(|line| line.split(['"', '<', '>']).nth(1)) {
            for folder in searched.iter().copied().chain(beside.as_deref()) {
                let path = folder.join(name);
                if let Ok(real) = path.canonicalize()
                    && real.is_file()
                    && !found.contains(&real)
                    && is_source(&real)
                {
                    let beside = path.parent().map(Path::to_owned);
                    pending.push((start_of(&real, MOST_SCANNED_BYTES), beside));
                    found.insert(real);
                }
            }
        }
    }
    found
}

/// Each line for the preprocessor, from its first word on.
fn directives(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.split(['\n', '\r']);
    lines.filter_map(|line| Some(line.split_once('#')?.1.trim_start()))
}
