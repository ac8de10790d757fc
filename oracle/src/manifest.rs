//! What a cached build was made from and what it made, so that a stale or damaged one shows.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

/// A hash on the first line, and then the path of each header.
const NAME: &str = ".manifest";

/// Changes whenever the file does.
pub(crate) fn stamp(path: &Path) -> String {
    let stamp = path
        .metadata()
        .map(|file| (file.ino(), file.len(), file.ctime(), file.ctime_nsec()));
    format!("{path:?} {:?}", stamp.ok())
}

pub(crate) fn write(folder: &Path, headers: &[PathBuf]) -> std::io::Result<()> {
    let mut lines = vec![fingerprint(folder, headers)?.into_bytes()];
    lines.extend(
        headers
            .iter()
            .map(|path| path.as_os_str().as_bytes().to_vec()),
    );
    std::fs::write(folder.join(NAME), lines.join(&b'\n'))
}

fn read(folder: &Path) -> (Vec<u8>, Vec<PathBuf>) {
    let manifest = std::fs::read(folder.join(NAME)).unwrap_or_default();
    let mut lines = manifest.split(|&byte| byte == b'\n');
    let written = lines.next().unwrap_or_default().to_vec();
    (
        written,
        lines
            .map(|line| std::ffi::OsStr::from_bytes(line).into())
            .collect(),
    )
}

pub(crate) fn headers(folder: &Path) -> Vec<PathBuf> {
    read(folder).1
}

pub(crate) fn holds(folder: &Path) -> bool {
    let (written, headers) = read(folder);
    fingerprint(folder, &headers).is_ok_and(|now| now.as_bytes() == written)
}

fn fingerprint(folder: &Path, headers: &[PathBuf]) -> std::io::Result<String> {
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
    headers.iter().for_each(|header| hash.update(stamp(header)));
    Ok(hex(&hash.finalize()))
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
