//! Which of the user's files are a program's own sources.
//!
//! A program's folder also holds tests, answers and other people's work, so it gets only the sources
//! that it names, and those that they name. A link counts as the file that it leads to.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::bounded::start_of;
use crate::confinement::{Access, Permissions, holds_users_files};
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

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|own| extension.eq_ignore_ascii_case(own))
}

pub(crate) fn is_header(path: &Path) -> bool {
    has_extension(path, &HEADERS)
}

/// Whether a real path is code, and so neither a test, an answer nor a key.
pub fn is_program_file(real: &Path) -> bool {
    let extension = real.extension().unwrap_or_default().to_string_lossy();
    let is_by_its_start = || {
        let start = start_of(real, 8);
        ["\x7fELF", "#!", "!<arch>"]
            .iter()
            .any(|mark| start.starts_with(mark))
    };
    has_extension(real, &PROGRAMS)
        || Language::named(&extension).is_some()
        || is_header(real)
        || is_by_its_start()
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
    let entries = walkdir::WalkDir::new(folder)
        .follow_root_links(false)
        .into_iter();
    let entries = entries
        .filter_entry(is_shown)
        .flatten()
        .take(10 * MOST_FILES);
    entries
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
    Access {
        read: real_files_under(folder)
            .filter(is_wanted)
            .take(MOST_FILES)
            .collect(),
        list: Vec::from_iter((!is_too_wide).then(|| folder.to_owned())),
        ..Access::default()
    }
}

/// For a command that names a file.
pub(crate) fn script_with_modules(real: &Path) -> Access {
    let mut access = Access::default();
    let (text, folder) = (
        start_of(real, MOST_SCANNED_BYTES),
        real.parent().unwrap_or(real),
    );
    let extension = real.extension().unwrap_or_default().to_string_lossy();
    let is_shell = ["sh", "bash"].contains(&&*extension)
        || text.starts_with("#!") && text.lines().next().is_some_and(|line| line.ends_with("sh"));
    if is_shell {
        // A wrapper names the programs that it starts.
        let words = BTreeSet::from_iter(
            text.split(|letter: char| !letter.is_alphanumeric() && !"._-".contains(letter)),
        );
        let files = words
            .into_iter()
            .take(MOST_FILES)
            .filter_map(|word| folder.join(word).canonicalize().ok());
        for file in files.filter(|file| file.is_file() && is_program_file(file)) {
            access.extend(&with_modules(&file));
        }
    }
    access.extend(&with_modules(real));
    access
}

fn with_modules(real: &Path) -> Access {
    let extension = real.extension().unwrap_or_default().to_string_lossy();
    let is_node = Language::named(&extension) == Some(Language::JavaScript);
    let kinds: &[&str] = if is_node {
        &["js", "cjs", "mjs"]
    } else {
        &[&extension]
    };
    let mut access = match is_program_file(real) && !extension.is_empty() {
        true => modules(
            &start_of(real, MOST_SCANNED_BYTES),
            &Vec::from_iter(real.parent()),
            kinds,
        ),
        false => Access::default(),
    };
    // Node.js looks for these in every folder above a script.
    let above = real.ancestors().skip(1).filter(|_| is_node);
    let usual =
        above.flat_map(|folder| ["package.json", "node_modules"].map(|name| folder.join(name)));
    access
        .read
        .extend(usual.filter(|path| !path.is_symlink() && path.exists()));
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
        let imports = text.lines().filter(|line| {
            !line.trim_start().starts_with('#')
                && (line.contains("import") || line.contains("require"))
        });
        let names = imports.flat_map(|line| {
            let words =
                line.split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter));
            words.chain(
                line.split(['"', '\''])
                    .filter(|part| names_paths && part.starts_with('.') && part.contains('/')),
            )
        });
        for name in names.filter(|name| !name.is_empty()) {
            for folder in folders.iter().copied().chain(beside.as_deref()) {
                let named = folder.join(name);
                if found.len() >= MOST_FILES
                    || tried.len() >= 50 * MOST_FILES
                    || !tried.insert(named.clone())
                {
                    continue;
                }
                let package = named
                    .canonicalize()
                    .ok()
                    .filter(|real| !holds_users_files(real) && !name.ends_with(['.', '/']));
                let single = extensions
                    .iter()
                    .filter_map(|extension| named.with_extension(extension).canonicalize().ok());
                let files = package
                    .iter()
                    .flat_map(|real| real_files_under(real))
                    .chain(single);
                for file in files
                    .filter(|file| has_extension(file, extensions) || has_extension(file, &["so"]))
                {
                    // Python looks for a module by listing its folder.
                    let listed = [folder.to_owned()].into_iter().chain(package.clone());
                    access.list.extend(listed.filter(|_| extensions == ["py"]));
                    if found.insert(file.clone()) {
                        pending.push((
                            start_of(&file, MOST_SCANNED_BYTES),
                            file.parent().map(Path::to_owned),
                        ));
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
    let from_flags = source
        .flags()
        .iter()
        .map(|flag| Path::new(flag.trim_start_matches("-I")));
    let folders = source
        .folder
        .iter()
        .chain(&source.header_folders)
        .chain(&source.toolchains.include);
    let searched = Vec::from_iter(
        folders
            .map(PathBuf::as_path)
            .chain(from_flags.filter(|path| path.is_absolute())),
    );
    let near = source
        .module_folders()
        .into_iter()
        .chain(source.header_folders.iter().map(PathBuf::as_path));
    let near = Vec::from_iter(near.filter_map(|folder| folder.canonicalize().ok()));
    let is_source = |real: &PathBuf| match real.extension() {
        // As `atcoder/all` and `bits/extc++` are.
        None => {
            let start = start_of(real, 4096);
            ["#include", "#pragma", "#ifndef", "#define"]
                .iter()
                .any(|word| start.contains(word))
        }
        Some(_) if has_extension(real, &["c", "cc", "cpp", "cxx"]) => {
            near.iter().any(|folder| real.starts_with(folder))
        }
        Some(_) => is_header(real),
    };
    let own = source
        .companions
        .values()
        .map(|bytes| crate::text::decode(bytes).text);
    let mut pending = Vec::from_iter(
        own.chain([source.text_as_written()])
            .map(|text| (text.into_owned(), None)),
    );
    let forced = source
        .toolchains
        .readable
        .iter()
        .filter(|path| has_extension(path, &HEADERS));
    pending.extend(forced.map(|path| {
        (
            start_of(path, MOST_SCANNED_BYTES),
            path.parent().map(Path::to_owned),
        )
    }));
    let mut found = BTreeSet::new();
    while let Some((text, beside)) = pending.pop().filter(|_| found.len() < MOST_FILES) {
        let lines = directives(&text)
            .filter(|line| line.starts_with("include") || line.starts_with("define"));
        for name in lines.filter_map(|line| line.split(['"', '<', '>']).nth(1)) {
            for path in searched
                .iter()
                .copied()
                .chain(beside.as_deref())
                .map(|folder| folder.join(name))
            {
                if let Ok(real) = path.canonicalize()
                    && real.is_file()
                    && !found.contains(&real)
                    && is_source(&real)
                {
                    pending.push((
                        start_of(&real, MOST_SCANNED_BYTES),
                        path.parent().map(Path::to_owned),
                    ));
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
