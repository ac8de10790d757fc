//! A Kattis package's input and output validators.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::programs;
use crate::{Validator, language, yaml};
use banrye_engine::error::{Error, Result};
use banrye_engine::host::files::{self, name_of};

/// The format names a file without its extension, and some tools name it with.
pub fn is_named(program: &Path, name: &str) -> bool {
    program.file_stem() == Some(name.as_ref()) || name_of(program) == name
}

pub fn of_input(folder: &Path, arguments: &Value) -> Vec<Validator> {
    let is_format = |path: &PathBuf| files::has_extension(path, "ctd");
    let mut programs = ["input_validators", "input_format_validators"]
        .map(|name| programs(&folder.join(name)))
        .concat();
    let file_of = |program: &PathBuf| {
        let format = files::entries(program).into_iter().find(is_format);
        format.unwrap_or(program.clone())
    };
    if !programs.iter().any(|program| is_format(&file_of(program))) {
        programs.extend(files::entries(folder).into_iter().filter(is_format));
    }
    let validator = |program: &PathBuf| {
        let own = match (arguments, arguments["name"].as_str()) {
            (_, Some(only)) if is_named(program, only) => Some(&arguments["flags"]),
            (Value::Object(by_name), _) => by_name
                .iter()
                .find_map(|(name, own)| is_named(program, name).then_some(own)),
            (for_all, _) => Some(for_all),
        };
        Validator {
            arguments: own.map(yaml::words).unwrap_or_default(),
            path: file_of(program),
            accepts: &[42],
        }
    };
    programs.iter().map(validator).collect()
}

pub fn of_output(folder: &Path, validation: &[String]) -> Result<Vec<PathBuf>> {
    let says = |word: &str| validation.iter().any(|own| own.eq_ignore_ascii_case(word));
    if says("default") {
        return Ok(Vec::new());
    }
    let mut validators = programs(&folder.join("output_validators"));
    // The newer folder is itself the program, though some packages keep one more level.
    let single = folder.join("output_validator");
    match &programs(&single)[..] {
        [] => {}
        [only] if only.is_dir() && language(only).is_none() => validators.push(only.clone()),
        _ => validators.push(single),
    }
    if validators.is_empty() && says("custom") {
        let folder = folder.display();
        let why = format!("{folder} asks for custom validation, and has no output validator");
        return Err(Error::Usage(why));
    }
    Ok(validators)
}
