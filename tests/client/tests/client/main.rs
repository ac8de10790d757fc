//! The library, from outside.

mod command;
mod failures;
mod inputs;
mod ports;

// The crate that `banrye new` writes, with its own test.
extern crate self as solution;
#[path = "../../../../crates/cli/template/tests/agree.rs"]
mod agree;
#[path = "../../../../crates/cli/template/src/fast.rs"]
pub mod fast;
#[path = "../../../../crates/cli/template/src/naive.rs"]
pub mod naive;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use banrye::Problem;

const LIST: &str = "INT(1,1000,n) NEWLINE REP(n,SPACE) INT(0,1000) END NEWLINE";

fn numbers(input: &str) -> Vec<u32> {
    let words = input.split_whitespace().skip(1);
    words.map(|word| word.parse().unwrap()).collect()
}

fn sum(input: &str) -> u32 {
    numbers(input).iter().sum()
}

/// Lists and their sums, as yet without a solver.
fn sums() -> Problem {
    Problem::new("sum", LIST).reference(sum).seed(1).cases(3000)
}

fn panic_of(work: impl FnOnce()) -> String {
    *catch_unwind(AssertUnwindSafe(work))
        .unwrap_err()
        .downcast()
        .unwrap()
}

fn saved_inputs(folder: &Path) -> Vec<String> {
    let problems = folder
        .read_dir()
        .unwrap()
        .map(|problem| problem.unwrap().path());
    let files =
        problems.flat_map(|problem| problem.read_dir().unwrap().map(|file| file.unwrap().path()));
    let inputs = files.filter(|file| file.extension().unwrap() == "in");
    inputs
        .map(|file| std::fs::read_to_string(file).unwrap())
        .collect()
}

/// Asserts that the test fails with these words, and gives the one input that it has saved.
#[track_caller]
fn fails(problem: Problem, words: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let message = panic_of(|| problem.saved_in(folder.path()).assert_agrees());
    assert!(
        words.iter().all(|words| message.contains(words)),
        "{message}"
    );
    let [input] = saved_inputs(folder.path()).try_into().expect(&message);
    assert!(message.contains(&input), "{message}");
    input
}
