//! The checks behind banrye's own fuzz targets. They know no fuzzing engine, so `cargo test` and
//! `banrye replay` run them too.

pub(crate) mod checks;
mod target;

use std::sync::LazyLock;

use banrye_engine::host::{files, terminal};
use banrye_engine::library::Description;

pub(crate) use self::target::{Check, Kind, Target};

static TARGETS: LazyLock<Vec<Target>> = LazyLock::new(|| {
    Target::all(&Vec::from_iter(
        banrye_problems::all().map(Description::from),
    ))
});

/// Runs the check of a target that takes raw bytes.
///
/// # Panics
/// If the check fails, or if there is no such target.
pub fn run(name: &str, data: &[u8]) {
    let target = TARGETS.iter().find(|target| target.name == name);
    let Some(Kind::Bytes { check, .. }) = target.map(|target| &target.kind) else {
        panic!("there is no fuzz target {name} of raw bytes");
    };
    if let Err(complaint) = check(data) {
        let message = terminal::inert(&format!("{complaint}\ninput:\n{}", files::decode(data)));
        panic!("{message}\nTo shrink and save it: banrye replay --target {name} ARTIFACT");
    }
}

#[cfg(test)]
mod tests;
