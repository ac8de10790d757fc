//! What a problem is called, in reports and as the folder of its counterexamples.

use std::path::Path;

use banrye_engine::host::files;
use banrye_packages::samples;

/// The file's own name, unless that is one that every problem's file has.
pub fn title(path: &Path) -> String {
    title_of(path, path.is_file() && samples::is_sample(path))
}

/// A statement may be a text file, as a sample is.
pub fn title_of(path: &Path, is_sample: bool) -> String {
    if path == Path::new("-") || files::is_stream(path) {
        return "problem".into();
    }
    let path = &std::path::PathBuf::from(files::absolute(path));
    let stem = if path.is_dir() {
        path.file_name()
    } else {
        path.file_stem()
    };
    let stem = stem.unwrap_or_default().to_string_lossy().into_owned();
    let common = [
        "input",
        "format",
        "validate",
        "validator",
        "verifier",
        "val",
        "gen",
        "generate",
        "generator",
        "statement",
        "problem",
        "problem.en",
        "README",
        "README_EN",
        "index",
        "en",
        "ja",
        "ko",
    ];
    let is_sample = is_sample || stem.starts_with("draft-");
    let title = match path.parent() {
        Some(folder) if is_sample || path.is_dir() && samples::SAMPLE_FOLDERS.contains(&&*stem) => {
            return title(folder);
        }
        _ if common.contains(&&*stem) => files::folder_name(path),
        _ => stem,
    };
    Some(title.trim_start_matches('.').to_owned())
        .filter(|title| !title.is_empty())
        .unwrap_or("problem".into())
}
