//! Rust: linked with the same support file as C.

use std::path::Path;

use super::cargo::Target;
use super::native::{
    C_COMPILER, SUPPORT, TRACE, WRAP_OPENERS, count_in_assembly, launches, traced_launches,
};
use super::{Build, blame_source, pattern, retry};
use crate::cache::{cached, uncached};
use crate::compiler::{find_tool, version_of};
use crate::launch::Launch;
use crate::{Error, Source};

const NAME: &str = "banrye_source.rs";
const FLAGS: [&str; 3] = ["-Awarnings", "-Cstrip=symbols", "--cfg=ONLINE_JUDGE"];

const INSTALL: &str = "Rust (https://rustup.rs)";
const COVERAGE: &str = "--emit=asm -o plain.s -Ccodegen-units=1 -Cdebuginfo=line-tables-only \
    -Cdebug-assertions=off -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-trace-pc -Cllvm-args=-sanitizer-coverage-trace-compares \
    -Cllvm-args=-sanitizer-coverage-prune-blocks=0 -Awarnings --cfg=ONLINE_JUDGE";
/// Only LLVM's own assembler takes what rustc emits.
const ASSEMBLER: &str =
    "#![no_main]\nstd::arch::global_asm!(include_str!(\"traced.s\"), options(raw, att_syntax));\n";

/// Unoptimised, and only for a program that needs no other crate.
pub(super) fn traced(source: &Source) -> Result<Build, Error> {
    let compiler = source.compiler(&["rustc"], INSTALL)?;
    let c_compiler = find_tool(&["cc"], C_COMPILER)?;
    let ingredients = [SUPPORT, TRACE, COVERAGE, &version_of(&compiler)?];
    let files = cached(&compiler, source, &ingredients, |site| {
        source.write_to(site.folder, NAME)?;
        let emit = |edition: &str| {
            let launch = Launch::new(&compiler).args(["--edition", edition, NAME]);
            site.compile(launch.args(source.flags()).words(COVERAGE))
        };
        in_any_edition(emit)?;
        site.write("banrye-support.c", SUPPORT)?;
        let support = Launch::new(&c_compiler).args(count_in_assembly(site, NAME)?);
        site.compile(support.words("-c -O1 -w banrye-support.c"))?;
        site.write("traced.rs", ASSEMBLER)?;
        let launch = Launch::new(&compiler).words("traced.rs -Cstrip=symbols -o program");
        site.compile(launch.args(linked_with("banrye-support.o")))?;
        Ok(std::fs::remove_file(site.folder.join("traced.s"))?)
    });
    let alone = |_| Error::Tool("a Rust program that needs other crates cannot be traced".into());
    traced_launches(
        files.map_err(|error| error.map_complaint(alone))?,
        NAME,
        source,
    )
}

fn in_any_edition(attempt: impl Fn(&str) -> Result<(), Error>) -> Result<(), Error> {
    match attempt("2021") {
        Err(Error::Compile(said)) => retry(said, &["2024"], attempt),
        first => first,
    }
}

fn linked_with(support: &str) -> [String; 3] {
    [support, WRAP_OPENERS, "-lc"].map(|argument| format!("-Clink-arg={argument}"))
}

/// `more` are flags for rustc.
pub(super) fn build(source: &Source, more: &[&str]) -> Result<Build, Error> {
    let compiler = source.compiler(&["rustc"], INSTALL)?;
    find_tool(&["cc"], C_COMPILER)?;
    let driver = source.driver.as_deref();
    let checks = driver
        .is_some_and(|driver| driver.checks_overflow)
        .then_some("-Coverflow-checks=on");
    let more = &Vec::from_iter(
        more.iter()
            .copied()
            .chain(checks)
            .chain(driver.map(|_| "--cap-lints=allow")),
    );
    let target = match driver {
        Some(driver) => driver
            .is_in_its_crate
            .then(|| Target::beside_its_root(source, NAME))
            .transpose()?,
        None => Target::of(source)?,
    };
    if let Some(target) = target {
        // Cargo keeps track of what a project is built from.
        let files = uncached(|site| target.build(site, &arguments(source, site.folder, more)?));
        let root = Path::new(&source.shown)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let files = files.map_err(|error| {
            error.map_complaint(|said| Error::Compile(said.replace(NAME, &root)))
        })?;
        let mut build = launches(files, NAME, source);
        build.renamed.insert(0, (NAME.into(), root.into()));
        return Ok(build);
    }
    let ingredients = [
        SUPPORT,
        &[&FLAGS, &more[..]].concat().join(" "),
        &version_of(&compiler)?,
    ];
    let files = cached(&compiler, source, &ingredients, |site| {
        source.write_to(site.folder, NAME)?;
        let arguments = arguments(source, site.folder, more)?;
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
        in_any_edition(attempt)
    });
    let files = files.map_err(|error| blame_source(error, NAME, source))?;
    Ok(launches(files, NAME, source))
}

/// Those for rustc. The support file that they name is written into `folder`.
fn arguments(source: &Source, folder: &Path, more: &[&str]) -> Result<Vec<String>, Error> {
    let support = folder.join("banrye-support.c");
    std::fs::write(&support, SUPPORT)?;
    let own = FLAGS.iter().chain(more).map(|flag| flag.to_string());
    let linked = linked_with(&support.to_string_lossy());
    Ok(own.chain(linked).chain(source.flags().to_vec()).collect())
}
