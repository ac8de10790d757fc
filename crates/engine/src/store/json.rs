//! Our JSON files.

use std::path::Path;

use serde::Serialize;

use super::FORMAT;
use crate::error::{Error, Result};
use crate::host::files::InputFile;

/// Reads one of our JSON files, and refuses a format from the future before it can be misread.
pub fn read_versioned<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    let file = InputFile::read(path)?;
    let value: serde_json::Value =
        serde_json::from_str(&file.whole_text()).map_err(|error| Error::reading(path, error))?;
    match value["format"].as_u64() {
        Some(format) if format == u64::from(FORMAT) => {
            T::deserialize(&value).map_err(|error| match value["error"].as_str() {
                Some(why) => Error::reading(path, format!("its run ended with an error: {why}")),
                None => Error::reading(path, error),
            })
        }
        Some(format) => Err(Error::reading(
            path,
            format!("it has format {format}, and this banrye reads {FORMAT}"),
        )),
        None => Err(Error::reading(
            path,
            "banrye did not write it: it has no \"format\" field",
        )),
    }
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}

/// The command that wrote a report.
pub fn command_of(path: &Path) -> Result<String> {
    let report: serde_json::Value = read_versioned(path)?;
    Ok(report["command"].as_str().unwrap_or_default().to_owned())
}
