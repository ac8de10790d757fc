//! Rust: linked with the same support file as C.

use std::path::Path;

use super::cargo::Target;
use super::native::{C_COMPILER, SUPPORT, WRAP_OPENERS, launches};
use super::{Build, blame_source, pattern, retry};
use crate::cache::{cached, uncached};
use crate::compiler::{find_tool, version_of};
use crate::launch::Launch;
use crate::{Error, Source};

const NAME: &str = "banrye_source.rs";
const FLAGS: [&str; 3] = ["-Awarnings", "-Cstrip=symbols", "--cfg=ONLINE_JUDGE"];

pub(super) fn build(source: &Source) -> Result<Build, Error> {
    let compiler = source.compiler(&["rustc"], "Rust (https://rustup.rs)")?;
    find_tool(&["cc"], C_COMPILER)?;
    if let Some(target) = Target::of(source)? {
        // Cargo keeps track of what a project is built from.
        let files = uncached(|site| target.build(site, &arguments(source, site.folder)?))?;
        return Ok(launches(files, NAME, source));
    }
    let ingredients = [SUPPORT, &FLAGS.join(" "), &version_of(&compiler)?];
    let files = cached(&compiler, source, &ingredients, |site| {
        source.write_to(site.folder, NAME)?;
        let arguments = arguments(source, site.folder)?;
        let attempt = |edition: &str| {
            let alone = Launch::new(&compiler).args(["-O", "--edition", edition, NAME]);
            match site.compile(alone.words("-o program").args(&arguments)) {
                Err(Error::Compile(said)) if pattern(r"E0432|E0433|E0463").is_match(&said) => {
                    let target = Target::around(source, site.folder, NAME, edition)?;
                    target.ok_or(Error::Compile(said))?.build(site, &arguments)
                }
                built => built,
            }
        };
        match attempt("2021") {
            Err(Error::Compile(said)) => retry(said, &["2024"], attempt),
            first => first,
        }
    });
    let files = files.map_err(|error| blame_source(error, NAME, source))?;
    Ok(launches(files, NAME, source))
}

/// Those for rustc. The support file that they name is written into `folder`.
fn arguments(source: &Source, folder: &Path) -> Result<Vec<String>, Error> {
    let support = folder.join("banrye-support.c");
    std::fs::write(&support, SUPPORT)?;
    let linked = [&support.to_string_lossy(), WRAP_OPENERS, "-lc"]
        .map(|argument| format!("-Clink-arg={argument}"));
    Ok([&FLAGS.map(String::from)[..], &linked[..], source.flags()].concat())
}
