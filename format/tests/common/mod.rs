//! Helpers that the test files share.
#![allow(dead_code, reason = "each test file uses only some of these")]

use std::fs;
use std::path::PathBuf;

use banrye_format::{Fill, Format};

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

/// A seeded source of draws (SplitMix64).
pub fn draws(mut state: u64) -> impl FnMut(u64, u64) -> u64 {
    move |lo, hi| {
        state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^= bits >> 31;
        lo + ((u128::from(bits) * (u128::from(hi - lo) + 1)) >> 64) as u64
    }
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

/// The order that a shrinking engine uses: tokens, then their weight, then the text.
fn size(text: &str) -> (usize, u128, &str) {
    let weight = |word: &str| {
        word.parse::<i128>()
            .map_or(word.len() as u128, i128::unsigned_abs)
    };
    let words = text.split_ascii_whitespace();
    (words.clone().count(), words.map(weight).sum(), text)
}

/// Shrinks to a fixed point. Returns the result and how often `fails` ran.
pub fn shrink(format: &Format, mut best: String, fails: impl Fn(&str) -> bool) -> (String, usize) {
    assert!(fails(&best), "the starting case does not fail");
    let mut runs = 0;
    let mut passes = format.simpler(&best);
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
                        passes = format.simpler(&smaller);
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
