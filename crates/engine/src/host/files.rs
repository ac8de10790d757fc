//! Reading, writing and finding files.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use banrye_oracle::bounded;

use super::looks;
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
        looks::visible(Some(&self.name), &self.bytes)
    }

    /// The same with plain spaces, for what was copied from a page.
    pub fn pasted_text(&self) -> std::borrow::Cow<'_, str> {
        looks::plain(Some(&self.name), &self.bytes)
    }

    /// Its text with every character, for markup whose values must stay as they are.
    pub fn whole_text(&self) -> std::borrow::Cow<'_, str> {
        looks::decoded(Some(&self.name), &self.bytes)
    }
}

/// Says nothing of a guess, so a user's file is read with [`InputFile::text`] or
/// [`InputFile::whole_text`] instead.
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    looks::decoded(None, bytes)
}

/// Whether it is a terminal, a pipe or an open descriptor, which can only be added to.
pub fn is_stream(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    let kind = path.metadata().map(|file| file.file_type());
    let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    descriptors.iter().any(|own| path.starts_with(own))
        || kind.is_ok_and(|kind| kind.is_char_device() || kind.is_fifo())
}

pub fn append(path: &Path, text: &str) -> Result<()> {
    let stream = std::fs::File::options().append(true).open(path);
    stream
        .and_then(|mut stream| stream.write_all(text.as_bytes()))
        .map_err(|error| Error::writing(path, error))
}

/// The path without links, as far as it exists.
pub fn real_path(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_default();
    let real = whole.ancestors().find_map(|part| {
        let rest = whole.strip_prefix(part).ok()?;
        Some(PathBuf::from_iter(
            part.canonicalize().ok()?.iter().chain(rest),
        ))
    });
    real.unwrap_or(whole)
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}

/// A path that means the same from any folder.
pub fn absolute(path: &Path) -> String {
    let (file, function) = split_at_function(path);
    let whole = file
        .canonicalize()
        .as_deref()
        .unwrap_or(file)
        .display()
        .to_string();
    whole + &function.map_or(String::new(), |function| format!(":{function}"))
}

/// `orig.py:parse` is a file and a function in it, unless a file has that very name.
pub fn split_at_function(name: &Path) -> (&Path, Option<String>) {
    let text = name
        .to_str()
        .filter(|text| text.contains(':') && !name.exists())
        .unwrap_or_default();
    let mut cuts = text
        .match_indices(':')
        .map(|(at, _)| (Path::new(&text[..at]), Some(text[at + 1..].to_owned())));
    cuts.find(|(file, _)| file.exists()).unwrap_or((name, None))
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

/// An answer byte for byte, unless a byte-order mark names its encoding. An output may be held to
/// that or to [`looks::plain`] of it, since only the program can show which is meant.
pub fn read_answer(path: &Path) -> Result<Vec<u8>> {
    let InputFile { name, bytes } = InputFile::read(path)?;
    // For its notes, which need the name.
    looks::plain(Some(&name), &bytes);
    Ok(match banrye_oracle::text::Encoding::for_bom(&bytes) {
        None => bytes,
        Some(_) => decode(&bytes).as_bytes().to_vec(),
    })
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

pub fn length(path: &Path) -> u64 {
    path.metadata().map_or(u64::MAX, |file| file.len())
}

/// With line feeds, and one at its end.
pub fn text_of(path: &Path) -> Option<String> {
    let text = InputFile::read(path).ok()?.text().replace("\r\n", "\n");
    Some(if text.is_empty() || text.ends_with('\n') {
        text
    } else {
        text + "\n"
    })
}

/// The `sample*.in` files in the folder of a format or a validator.
pub fn samples_beside(path: &Path) -> Vec<PathBuf> {
    let mut paths = entries(&Path::new(".").join(path).with_file_name(""));
    paths.retain(|path| name_of(path).starts_with("sample") && has_extension(path, "in"));
    paths
}
