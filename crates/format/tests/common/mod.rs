//! Helpers that the test files share.
#![allow(dead_code, reason = "each test file uses only some of these")]

use std::fs;
use std::path::PathBuf;

use banrye_choices::{Draw, Fill};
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

/// The order that a shrinking engine uses: tokens, then their weight, then the length and the text.
fn size(text: &str) -> (usize, u128, usize, &str) {
    let weight = |word: &str| {
        word.parse::<i128>()
            .map_or(word.len() as u128, i128::unsigned_abs)
    };
    let words = text.split_ascii_whitespace();
    (
        words.clone().count(),
        words.map(weight).sum(),
        text.len(),
        text,
    )
}

/// Shrinks to a fixed point. Returns the result and how often `fails` ran.
pub fn shrink(format: &Format, mut best: String, fails: impl Fn(&str) -> bool) -> (String, usize) {
    assert!(fails(&best), "the starting case does not fail");
    let mut runs = 0;
    let mut passes = banrye_choices::passes(format, &best);
    loop {
        let before = best.clone();
        for pass in 0..passes.len() {
            let mut index = 0;
            while index < passes[pass].count {
                let candidate =
                    (passes[pass].make)(index).filter(|candidate| size(candidate) < size(&best));
                runs += usize::from(candidate.is_some());
                match candidate.filter(|candidate| fails(candidate)) {
                    Some(smaller) => {
                        passes = banrye_choices::passes(format, &smaller);
                        best = smaller;
                    }
                    None => index += 1,
                }
            }
        }
        if best == before {
            return (best, runs);
        }
    }
}
