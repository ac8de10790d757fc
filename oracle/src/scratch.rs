//! Folders that last as long as their owner. What a killed banrye leaves, the next one removes.

use std::collections::BTreeSet;
use std::fs::{File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::UNIX_EPOCH;

const PREFIX: &str = "banrye-scratch-";
const RANDOM_LETTERS: usize = 8;
const PRIVATE: u32 = 0o700;

/// A private folder, which is removed when this is dropped.
#[derive(Debug)]
pub struct Scratch {
    path: PathBuf,
    /// Locked, which tells other processes that its owner lives.
    folder: File,
}

impl Scratch {
    /// In the system's temporary folder.
    pub fn new() -> io::Result<Scratch> {
        Scratch::under(&std::env::temp_dir())
    }

    pub(crate) fn under(parent: &Path) -> io::Result<Scratch> {
        let parent = parent.canonicalize()?;
        remove_abandoned(&parent);
        loop {
            let path = tempfile::Builder::new()
                .prefix(PREFIX)
                .rand_bytes(RANDOM_LETTERS)
                .permissions(Permissions::from_mode(PRIVATE))
                .tempdir_in(&parent)?
                .keep();
            // Until it is locked, another process may take it for abandoned.
            let folder = match File::open(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                folder => folder?,
            };
            // Where folders cannot be locked, none is taken for abandoned either.
            let _ = folder.lock();
            if path.exists() {
                return Ok(Scratch { path, folder });
            }
        }
    }

    /// It holds no link and no `..`.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn as_file(&self) -> &File {
        &self.folder
    }

    /// Whether no entry has come or gone since it was emptied.
    pub(crate) fn is_unused(&self) -> io::Result<bool> {
        Ok(self.folder.metadata()?.mtime() == 0)
    }

    /// Removes all but these entries. An unused folder costs one system call.
    pub(crate) fn empty(&self, is_kept: impl Fn(&Path) -> bool) -> io::Result<()> {
        if self.is_unused()? {
            return Ok(());
        }
        for entry in std::fs::read_dir(&self.path)? {
            let entry = entry?;
            if !is_kept(entry.file_name().as_ref()) {
                std::fs::remove_file(entry.path())
                    .or_else(|_| std::fs::remove_dir_all(entry.path()))?;
            }
        }
        self.folder.set_modified(UNIX_EPOCH)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

/// Whether a path leads into one, whose name is of no use to the user.
pub(crate) fn holds(path: &Path) -> bool {
    path.iter()
        .any(|part| part.as_encoded_bytes().starts_with(PREFIX.as_bytes()))
}

fn remove(folder: &Path) {
    if std::fs::remove_dir_all(folder).is_err() {
        unlock_folders(folder);
        let _ = std::fs::remove_dir_all(folder);
    }
}

/// A program may have made folders that even their owner cannot list.
fn unlock_folders(top: &Path) {
    let mut pending = vec![top.to_owned()];
    while let Some(path) = pending.pop() {
        if path.symlink_metadata().is_ok_and(|entry| entry.is_dir()) {
            let _ = std::fs::set_permissions(&path, Permissions::from_mode(PRIVATE));
            let entries = std::fs::read_dir(&path).into_iter().flatten().flatten();
            pending.extend(entries.map(|entry| entry.path()));
        }
    }
}

/// Once for each parent.
fn remove_abandoned(parent: &Path) {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    let mut swept = SWEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if !swept.insert(parent.to_owned()) {
        return;
    }
    let is_ours = |entry: &std::fs::DirEntry| {
        let name = entry.file_name();
        name.len() == PREFIX.len() + RANDOM_LETTERS
            && name.as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.metadata().is_ok_and(|folder| {
                folder.is_dir() && folder.uid() == rustix::process::geteuid().as_raw()
            })
    };
    let entries = std::fs::read_dir(parent).into_iter().flatten().flatten();
    for entry in entries.filter(is_ours) {
        if let Ok(folder) = File::open(entry.path())
            && folder.try_lock().is_ok()
        {
            remove(&entry.path());
        }
    }
}

/// Removes what a program may have left in a folder to mislead whoever reads or writes there next:
/// pipes, and links that lead out of it.
pub(crate) fn disarm(folder: &Path) -> io::Result<()> {
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry?;
        let stays_inside = || {
            let target = entry.path().canonicalize();
            target.is_ok_and(|target| target.starts_with(folder))
        };
        let kind = entry.file_type();
        if !(kind.is_file() || kind.is_dir() || kind.is_symlink() && stays_inside()) {
            std::fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
