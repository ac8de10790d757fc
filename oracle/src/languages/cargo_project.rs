//! What Cargo may read of a project, and the likeness of the project that it works in.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use itertools::chain;
use toml::{Table, Value};

use crate::bounded::start_of;
use crate::confinement::Access;
use crate::own_sources::{is_program_file, real_files_under};

const MOST_PACKAGES: usize = 200;
const MOST_MANIFEST_BYTES: u64 = 1 << 20;
/// Cargo and rustup look for these in every folder above a package.
const SETTINGS: [&str; 5] = [
    "Cargo.toml",
    ".cargo/config.toml",
    ".cargo/config",
    "rust-toolchain.toml",
    "rust-toolchain",
];

pub(super) struct Project {
    /// The real folder of the workspace, which holds `Cargo.lock`.
    pub root: PathBuf,
    pub access: Access,
}

fn manifest(folder: &Path) -> Option<Table> {
    let text = start_of(&folder.join("Cargo.toml"), MOST_MANIFEST_BYTES);
    text.parse().ok()
}

fn workspace_of(package: &Path) -> &Path {
    let is_root =
        |folder: &&Path| manifest(folder).is_some_and(|table| table.contains_key("workspace"));
    package.ancestors().find(is_root).unwrap_or(package)
}

/// The values of all keys named `path`, however deep.
fn paths_in(table: &Table) -> Vec<&str> {
    let inner = table.values().filter_map(Value::as_table);
    let own = table.get("path").and_then(Value::as_str);
    inner.flat_map(paths_in).chain(own).collect()
}

impl Project {
    /// With the packages that it depends on by their paths.
    pub fn of(package: &Path) -> Project {
        let (mut packages, mut pending) = (BTreeSet::new(), vec![package.to_owned()]);
        let mut access = Access::default();
        while let Some(folder) = pending.pop().filter(|_| packages.len() < MOST_PACKAGES) {
            if !folder.join("Cargo.toml").is_file() || !packages.insert(folder.clone()) {
                continue;
            }
            pending.push(workspace_of(&folder).to_owned());
            let files = Vec::from_iter(real_files_under(&folder));
            let manifests = files.iter().filter(|file| file.ends_with("Cargo.toml"));
            let members = manifests.filter_map(|file| Some(file.parent()?.to_owned()));
            pending.extend(members.filter(|member| !member.starts_with(folder.join("vendor"))));
            for path in paths_in(&manifest(&folder).unwrap_or_default()) {
                pending.extend(folder.join(path).canonicalize().ok());
            }
            let own = ["src", "Cargo.lock", "README.md"].map(|name| folder.join(name));
            let is_source = |file: &PathBuf| {
                own.iter().any(|own| file.starts_with(own)) || is_program_file(file)
            };
            access.read.extend(files.into_iter().filter(is_source));
            let settings = |above: &Path| SETTINGS.map(|name| above.join(name));
            let usual = chain(
                folder.ancestors().flat_map(settings),
                [folder.join("vendor")],
            );
            let is_no_link = |path: &PathBuf| path.canonicalize().is_ok_and(|real| real == *path);
            access.read.extend(usual.filter(is_no_link));
            access.list.push(folder);
        }
        access.read.sort();
        access.read.dedup();
        Project {
            root: workspace_of(package).to_owned(),
            access,
        }
    }

    /// Cargo writes `Cargo.lock`, so it works under `top` in a likeness of the file system, where the
    /// way down to the package is real folders, that file is a copy, and all else is a link.
    pub fn mirror(&self, package: &Path, top: &Path) -> io::Result<()> {
        for folder in package.ancestors() {
            let own = Project::likeness(folder, top);
            std::fs::create_dir_all(&own)?;
            for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
                let (path, link) = (entry.path(), own.join(entry.file_name()));
                if path == self.root.join("Cargo.lock") && entry.file_type()?.is_file() {
                    std::fs::write(link, std::fs::read(path)?)?;
                } else if !package.starts_with(&path) {
                    std::os::unix::fs::symlink(path, link)?;
                }
            }
        }
        Ok(())
    }

    pub fn likeness(path: &Path, top: &Path) -> PathBuf {
        top.join(path.strip_prefix("/").unwrap_or(path))
    }
}
