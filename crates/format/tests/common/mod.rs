//! Helpers that the test files share.
#![allow(dead_code, reason = "each test file uses only some of these")]

use std::fs;
use std::path::PathBuf;

use banrye_choices::{Draw, Fill, Shrinker};
use banrye_format::Format;

pub const FILLS: [Fill; 3] = [Fill::Any, Fill::Edge, Fill::Full];

fn folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/formats")
}

pub fn parse(source: &str) -> Format {
    Format::parse(source).unwrap_or_else(|error| panic!("{source}: {error}"))
}

pub fn source(name: &str) -> String {
    fs::read_to_string(folder().join(name).with_extension("ctd")).unwrap()
}

pub fn load(name: &str) -> Format {
    parse(&source(name))
}

/// The names of all formats in `tests/formats`.
pub fn names() -> Vec<String> {
    let paths = fs::read_dir(folder())
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut names: Vec<_> = paths
        .map(|path| path.file_stem().unwrap().to_string_lossy().into_owned())
        .collect();
    names.sort();
    assert!(!names.is_empty());
    names
}

pub fn draws(seed: u64) -> Draw<'static> {
    Draw::seeded("test", seed, 0)
}

pub fn case(format: &Format, seed: u64, budget: usize, fill: Fill) -> String {
    format
        .generate(&mut draws(seed), budget, fill)
        .unwrap_or_else(|error| panic!("seed {seed}: {error}"))
}

pub fn numbers(text: &str) -> Vec<i64> {
    text.split_ascii_whitespace()
        .map(|word| word.parse().unwrap())
        .collect()
}

/// Shrinks to a fixed point, by edits alone. Returns the result and how often `fails` ran.
pub fn shrink(format: &Format, start: String, fails: impl Fn(&str) -> bool) -> (String, usize) {
    assert!(fails(&start), "the starting case does not fail");
    let mut shrinker = Shrinker::new(format, start);
    let mut runs = 0;
    while let Some(candidate) = shrinker.next_candidate() {
        runs += 1;
        if fails(&candidate) {
            shrinker.accept(candidate);
        }
    }
    (shrinker.best().to_owned(), runs)
}
