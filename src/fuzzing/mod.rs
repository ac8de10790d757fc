//! The checks behind the cargo-fuzz targets. They know no fuzzing engine, so `cargo test` and
//! `banrye replay` run them too.

pub(crate) mod checks;
pub(crate) mod strategy;
mod target;

pub(crate) use self::target::Target;

/// The names of the fuzz targets in this build.
pub fn targets() -> Vec<String> {
    Target::all().map(Target::name).collect()
}

/// Runs one target's checks on one input from a fuzzer.
///
/// # Panics
/// If a check fails, with the case as judge text; or if there is no such target.
pub fn run(target: &str, data: &[u8]) {
    let Some(target) = Target::named(target) else {
        panic!("there is no fuzz target {target}");
    };
    if let Err(message) = target.check(data) {
        panic!(
            "{}\nTo shrink and save it: banrye replay --target {} ARTIFACT",
            crate::host::terminal::inert(&message),
            target.name()
        );
    }
}
