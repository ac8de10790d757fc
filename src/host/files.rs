//! Reading, writing and finding files.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use banrye_oracle::bounded;
use tempfile::NamedTempFile;

use super::invisible;
use crate::error::{Error, Result};

const MAX_BYTES: u64 = 64 << 20;

pub struct InputFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl InputFile {
    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<InputFile> {
        let from_stdin = path == Path::new("-");
        let path = if from_stdin {
            Path::new("standard input")
        } else {
            path
        };
        let too_large = || Error::reading(path, "it is larger than the limit of 64 MiB");
        let mut bytes = Vec::new();
        let source: Box<dyn Read> = if from_stdin {
            Box::new(std::io::stdin())
        } else {
            let file = bounded::open(path).map_err(|error| Error::reading(path, error))?;
            match file.metadata().map_or(0, |metadata| metadata.len()) {
                length @ ..=MAX_BYTES => bytes.reserve(length as usize + 1),
                _ => return Err(too_large()),
            }
            Box::new(file)
        };
        let length = source.take(MAX_BYTES + 1).read_to_end(&mut bytes);
        if length.map_err(|error| Error::reading(path, error))? as u64 > MAX_BYTES {
            return Err(too_large());
        }
        Ok(InputFile {
            name: path.display().to_string(),
            bytes,
        })
    }

    /// Its text as an editor shows it.
    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        let text = decode(&self.bytes);
        let visible = invisible::ignored(&self.name, text.as_bytes());
        visible.map_or(text, |bytes| {
            String::from_utf8_lossy(&bytes).into_owned().into()
        })
    }
}

/// The text of an input, without a byte-order mark or the Ctrl-Z that ends some DOS files.
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    let mut text = banrye_oracle::text::decode(bytes).0;
    if text.ends_with('\u{1a}') {
        text.to_mut().pop();
    }
    text
}

/// Writes every file in full before any takes its name, so that a kill or a full disk leaves the
/// old contents or the new.
pub fn write_together(files: &[(PathBuf, &[u8])]) -> Result<()> {
    let written = files.iter().map(|(path, bytes)| {
        write_hidden(path, bytes).map_err(|error| Error::writing(path, error))
    });
    for (file, (path, _)) in written.collect::<Result<Vec<_>>>()?.into_iter().zip(files) {
        file.persist(path)
            .map_err(|error| Error::writing(path, error.error))?;
    }
    Ok(())
}

pub fn write_atomically(path: &Path, text: &str) -> Result<()> {
    // Renaming over /dev/stdout or a pipe would replace it.
    if path
        .metadata()
        .is_ok_and(|file| !file.is_file() && !file.is_dir())
        || path.starts_with("/dev")
    {
        return std::fs::write(path, text).map_err(|error| Error::writing(path, error));
    }
    write_together(&[(path.to_owned(), text.as_bytes())])
}

/// Fails if the file is there already.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = write_hidden(path, bytes)
        .and_then(|file| file.persist_noclobber(path).map_err(|error| error.error));
    written
        .map(drop)
        .map_err(|error| Error::writing(path, error))
}

fn write_hidden(path: &Path, bytes: &[u8]) -> std::io::Result<NamedTempFile> {
    use std::os::unix::fs::PermissionsExt;
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let ordinary = std::fs::Permissions::from_mode(0o666);
    let mut file = tempfile::Builder::new()
        .prefix(".new-")
        .permissions(ordinary)
        .tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    Ok(file)
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}

/// A path that means the same from any folder.
pub fn absolute(path: &Path) -> String {
    path.canonicalize()
        .as_deref()
        .unwrap_or(path)
        .display()
        .to_string()
}

/// The name of the folder that a file is in.
pub fn folder_name(path: &Path) -> String {
    let whole = std::path::absolute(path).unwrap_or_default();
    whole
        .parent()
        .and_then(Path::file_name)
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// The first of these files that stands beside an input.
pub fn beside(input: &Path, extensions: [&str; 2]) -> Option<PathBuf> {
    extensions
        .into_iter()
        .map(|extension| input.with_extension(extension))
        .find(|path| path.is_file())
}

/// An answer byte for byte, unless a byte-order mark names its encoding or a character is invisible.
pub fn read_answer(path: &Path) -> Result<Vec<u8>> {
    let InputFile { name, bytes } = InputFile::read(path)?;
    let bytes = match bytes[..] {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0xef, 0xbb, 0xbf, ..] => {
            decode(&bytes).as_bytes().to_vec()
        }
        _ => bytes,
    };
    Ok(invisible::ignored(&name, &bytes).unwrap_or(bytes))
}

/// The `.out` or `.ans` file beside an input.
pub fn saved_answer(input: &Path) -> Result<Option<Vec<u8>>> {
    beside(input, ["out", "ans"])
        .map(|path| read_answer(&path))
        .transpose()
}

/// The `.in` files under a folder. None if it is not there.
pub fn inputs_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = if folder.is_dir() {
        files_under(folder)?
    } else {
        Vec::new()
    };
    files.retain(|file| has_extension(file, "in"));
    Ok(files)
}

/// The last part of a path.
pub fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// The files and folders in a folder, in order and without hidden ones. None if it is not there.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries
        .map(|entry| entry.path())
        .filter(|path| !name_of(path).starts_with('.'))
        .collect();
    paths.sort();
    paths
}

/// The files under a folder, in order and without hidden ones. Links are followed.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    bounded::files_under(folder).map_err(|error| Error::reading(folder, error))
}
