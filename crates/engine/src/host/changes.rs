//! Changes to the user's files, made together or not at all.

use std::fs::Permissions;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::files::real_path;
use crate::error::{Error, Result};

/// Each file is written in full before any takes its name. Dropped before the commit, it leaves nothing.
#[derive(Default)]
pub struct Changes {
    /// With whether it may take the place of a file.
    staged: Vec<(NamedTempFile, PathBuf, bool)>,
    /// The files and folders to remove again unless all goes well, the outermost first.
    made: Vec<PathBuf>,
}

impl Changes {
    /// A file that is not there yet.
    pub fn create(self, path: &Path, bytes: &[u8]) -> Result<Changes> {
        if path.symlink_metadata().is_ok() {
            return Err(Error::Usage(format!(
                "{} is there already, and is kept",
                path.display()
            )));
        }
        self.stage(path.to_owned(), bytes, false)
    }

    /// New contents for a file, which keeps its mode and the links to it. This cannot be undone, so it
    /// comes after every `create`.
    pub fn replace(self, path: &Path, bytes: &[u8]) -> Result<Changes> {
        self.stage(real_path(path), bytes, true)
    }

    /// A file that is missing or empty, or holds these bytes already.
    pub fn complete(self, path: &Path, bytes: &[u8]) -> Result<Changes> {
        match path.metadata().ok().filter(|_| is_free_for(path, bytes)) {
            Some(file) if file.len() == bytes.len() as u64 => Ok(self),
            Some(_) => self.replace(path, bytes),
            None => self.create(path, bytes),
        }
    }

    fn stage(mut self, path: PathBuf, bytes: &[u8], replaces: bool) -> Result<Changes> {
        let file = self
            .hidden_beside(&path, bytes)
            .map_err(|error| Error::writing(&path, error))?;
        self.staged.push((file, path, replaces));
        Ok(self)
    }

    fn hidden_beside(&mut self, path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
        let whole = std::path::absolute(path)?;
        let folder = whole.parent().unwrap_or(&whole);
        let missing = Vec::from_iter(folder.ancestors().take_while(|folder| !folder.exists()));
        self.made
            .extend(missing.into_iter().rev().map(Path::to_owned));
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new()
            .prefix(".new-")
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        if let Ok(old) = path.metadata() {
            if old.permissions().readonly() {
                return Err(io::Error::other("it is read-only"));
            }
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.as_file().sync_data()?;
        Ok(file)
    }

    /// Gives the files their names, in order.
    pub fn commit(mut self) -> Result<()> {
        for (file, path, replaces) in std::mem::take(&mut self.staged) {
            let named = if replaces {
                file.persist(&path)
            } else {
                file.persist_noclobber(&path)
            };
            let is_there = |own: &Path| {
                std::fs::read(own).is_ok_and(|own| std::fs::read(&path).is_ok_and(|old| old == own))
            };
            match named {
                Ok(_) => self.made.extend((!replaces).then_some(path)),
                // Another run has just saved the same.
                Err(error) if is_there(error.file.path()) => {}
                Err(error) => return Err(Error::writing(&path, error.error)),
            }
        }
        self.made.clear();
        Ok(())
    }
}

impl Drop for Changes {
    fn drop(&mut self) {
        self.staged.clear();
        for path in self.made.iter().rev() {
            let _ = std::fs::remove_file(path).or_else(|_| std::fs::remove_dir(path));
        }
    }
}

/// Whether writing these bytes there would lose nothing.
pub fn is_free_for(path: &Path, bytes: &[u8]) -> bool {
    match path.symlink_metadata() {
        Ok(file) if file.is_file() && file.len() == bytes.len() as u64 => {
            std::fs::read(path).is_ok_and(|old| old == bytes)
        }
        Ok(file) => file.is_file() && file.len() == 0,
        Err(_) => true,
    }
}

/// Under a name that comes from the text. A file that the user has corrected is never written over.
pub fn keep_by_its_text(folder: &Path, [stem, extension]: [&str; 2], text: &str) -> Result<String> {
    let hash = xxhash_rust::xxh3::xxh3_64(text.as_bytes()) >> 40;
    let mut names = (0..).map(|nth| folder.join(format!("{stem}-{:06x}.{extension}", hash + nth)));
    let path = names
        .find(|path| is_free_for(path, text.as_bytes()))
        .unwrap_or_default();
    Changes::default()
        .complete(&path, text.as_bytes())?
        .commit()?;
    Ok(path.display().to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_appears_meanwhile_is_kept_and_only_another_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        for (theirs, is_saved) in [("ours", true), ("other", false)] {
            let path = folder.path().join(theirs);
            let changes = Changes::default().complete(&path, b"ours").unwrap();
            std::fs::write(&path, theirs).unwrap();
            assert_eq!(changes.commit().is_ok(), is_saved);
            assert_eq!(std::fs::read_to_string(&path).unwrap(), theirs);
        }
    }
}
