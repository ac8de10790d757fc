//! Rust: linked with the same support file as C.

use std::path::Path;

use super::native::{C_COMPILER, SUPPORT, WRAP_OPENERS, launches};
use super::{Build, blame_source};
use crate::cache::{cached, compile, find_tool, version_of};
use crate::session::Launch;
use crate::{Error, Source};

pub(super) fn build(source: &Source) -> Result<Build, Error> {
    const NAME: &str = "banrye_source.rs";
    let compiler = find_tool(&["rustc"], "Rust (https://rustup.rs)")?;
    find_tool(&["cc"], C_COMPILER)?;
    let files = cached(
        &compiler,
        source,
        &[SUPPORT, &version_of(&compiler)?],
        |folder| {
            source.write_to(folder, NAME)?;
            std::fs::write(folder.join("banrye-support.c"), SUPPORT)?;
            let attempt = |edition| {
                let launch = Launch::new(&compiler)
                    .within(folder)
                    .args([
                        "-O",
                        "-Awarnings",
                        "--edition",
                        edition,
                        "-Cstrip=symbols",
                        "-Clink-arg=banrye-support.c",
                    ])
                    .arg(format!("-Clink-arg={WRAP_OPENERS}"))
                    .args(["-Clink-arg=-lc", NAME, "-o", "program"]);
                compile(launch)
            };
            attempt("2021").or_else(|first| attempt("2024").map_err(|_| first))?;
            Ok(Vec::new())
        },
    )
    .map_err(|error| blame_source(error, Path::new(NAME), source))?;
    Ok(launches(files, NAME, source))
}
