//! Settings in YAML files.

use std::path::Path;

use yaml_rust2::{Yaml, YamlLoader};

use crate::error::{Error, Result};
use crate::exec::BuildRules;
use crate::host::files::{self, InputFile};

/// A file that is not there has no settings.
pub fn read(path: &Path, rules: &BuildRules) -> Result<Yaml> {
    if !path.exists() {
        return Ok(Yaml::Null);
    }
    let bytes = rules.with_constants(&InputFile::read(path)?.bytes);
    let documents = YamlLoader::load_from_str(&files::decode(&bytes))
        .map_err(|error| Error::reading(path, error))?;
    Ok(documents.into_iter().next().unwrap_or(Yaml::Null))
}

/// A scalar as it was written.
pub fn text(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}

/// The items of a sequence, or the words of a string.
pub fn words(value: &Yaml) -> Vec<String> {
    match value {
        Yaml::Array(items) => items.iter().filter_map(text).collect(),
        _ => text(value)
            .unwrap_or_default()
            .split_whitespace()
            .map(String::from)
            .collect(),
    }
}

/// A limit, which must be a positive number if it is there.
pub fn limit(value: &Yaml, name: &str, path: &Path) -> Result<Option<f64>> {
    let parse = |text: String| {
        let number = text
            .trim()
            .parse()
            .ok()
            .filter(|number| (1e-6..1e9).contains(number));
        number.ok_or_else(|| {
            Error::reading(
                path,
                format!("{name} is `{text}`, and must be a positive number"),
            )
        })
    };
    text(value).map(parse).transpose()
}
