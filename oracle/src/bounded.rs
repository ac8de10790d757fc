//! Opens files and walks folders that may have come from anyone, without waiting for ever.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

const MOST_ENTRIES: usize = 100_000;
const MOST_FOLDER_LINKS: usize = 1000;

/// A pipe or a device may never end, so one is opened only by a name such as `/dev/stdin`, or the
/// `/dev/fd/63` that a shell makes of `<(…)`.
pub fn open(path: &Path) -> io::Result<File> {
    let kind = path.metadata()?.file_type();
    let is_named = path.starts_with("/dev") || path.starts_with("/proc/self/fd");
    let is_null = |real: PathBuf| real == Path::new("/dev/null");
    if kind.is_file() || kind.is_dir() || is_named || path.canonicalize().is_ok_and(is_null) {
        return File::open(path);
    }
    Err(io::Error::other("it is a pipe or a device, and not a file"))
}

/// The files under a folder, in order and without hidden ones. Links are followed.
pub fn files_under(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let walk = walkdir::WalkDir::new(folder).follow_links(true);
    let entries = walk.sort_by_file_name().into_iter().filter_entry(is_shown);
    let (mut files, mut links) = (Vec::new(), 0);
    for (count, entry) in entries.enumerate() {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {
                links += usize::from(entry.path_is_symlink())
            }
            Ok(entry) => files.push(entry.into_path()),
            // All that such a link leads to is listed already.
            Err(error) if error.loop_ancestor().is_some() => links += 1,
            // Whoever reads a broken link says so.
            Err(error) if error.path().is_some_and(Path::is_symlink) => {
                let file = error.path().filter(|path| !path.is_dir());
                files.extend(file.map(Path::to_owned));
            }
            Err(error) => return Err(io::Error::other(error)),
        }
        if count > MOST_ENTRIES || links > MOST_FOLDER_LINKS {
            return Err(io::Error::other(format!(
                "it passes the limit of {MOST_ENTRIES} entries, or of {MOST_FOLDER_LINKS} links to folders"
            )));
        }
    }
    Ok(files)
}

/// The first bytes of a file, for looking at. Empty unless it is a plain file that can be read.
pub(crate) fn start_of(path: &Path, bytes: u64) -> String {
    let mut start = Vec::new();
    if let Some(Ok(file)) = path.is_file().then(|| File::open(path)) {
        let _ = file.take(bytes).read_to_end(&mut start);
    }
    crate::text::decode(&start).text.into_owned()
}
