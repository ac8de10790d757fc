//! What a cached build was made from and what it made, so that a stale or damaged one shows.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::confinement::Reads;

/// A hash, and then each path that the build opened or looked for, with zero bytes between.
const NAME: &str = ".manifest";

/// Changes whenever the file does, or comes to exist.
pub(crate) fn stamp(path: &Path) -> String {
    match path.metadata() {
        // Every scratch folder changes these, and so does every saved counterexample.
        Ok(folder) if folder.is_dir() && crate::confinement::holds_users_files(path) => {
            "folder".into()
        }
        Ok(file) => {
            let (seconds, nanoseconds) = (file.ctime(), file.ctime_nsec());
            format!("{} {} {seconds} {nanoseconds}", file.ino(), file.len())
        }
        Err(_) => "absent".into(),
    }
}

pub(crate) fn write(folder: &Path, reads: &Reads) -> std::io::Result<()> {
    let hash = fingerprint(folder, reads)?;
    let paths = reads.keys().map(|path| path.as_os_str().as_bytes());
    let parts = Vec::from_iter([hash.as_bytes()].into_iter().chain(paths));
    std::fs::write(folder.join(NAME), parts.join(&0))
}

/// The hash, and each path with its stamp of now.
fn read(folder: &Path) -> (Vec<u8>, Reads) {
    let manifest = std::fs::read(folder.join(NAME)).unwrap_or_default();
    let mut parts = manifest.split(|&byte| byte == 0);
    let written = parts.next().unwrap_or_default().to_vec();
    let paths = parts.map(|part| Path::new(std::ffi::OsStr::from_bytes(part)));
    let stamps = paths.map(|path| (path.to_owned(), stamp(path)));
    (written, stamps.collect())
}

pub(crate) fn reads(folder: &Path) -> Reads {
    read(folder).1
}

pub(crate) fn holds(folder: &Path) -> bool {
    let (written, reads) = read(folder);
    fingerprint(folder, &reads).is_ok_and(|now| now.as_bytes() == written)
}

fn fingerprint(folder: &Path, reads: &Reads) -> std::io::Result<String> {
    let mut hash = Sha256::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() && entry.file_name() != NAME {
            hash.update(entry.file_name().as_bytes());
            let file = entry.metadata()?;
            hash.update(file.mode().to_le_bytes());
            // Reading a precompiled header would take back much of what it saves.
            hash.update(match file.len() > 16 << 20 {
                true => format!("{} {:?}", file.len(), file.modified()?).into_bytes(),
                false => std::fs::read(entry.path())?,
            });
        }
    }
    reads
        .values()
        .for_each(|stamp| hash.update(format!("{stamp}\n")));
    Ok(hex(&hash.finalize()))
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
