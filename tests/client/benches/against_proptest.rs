//! The library against proptest with hand-written strategies for the same formats, on one core.

use std::cell::Cell;
use std::time::{Duration, Instant};

use banrye_client::{ALL, Example};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};

const CASES: u32 = 200_000;
const SEEDS: u64 = 10;

/// As a careful person would write them: small, with few letters, and often with small values.
fn strategy(example: Example) -> BoxedStrategy<String> {
    let value = || prop_oneof![0..=9u32, 0..=1_000_000_000u32];
    match example.name {
        "ranges" => (1..=8usize)
            .prop_flat_map(move |n| {
                let set = (1..=n, value()).prop_map(|(at, value)| format!("1 {at} {value}\n"));
                let sum =
                    (1..=n, 1..=n).prop_map(|(a, b)| format!("2 {} {}\n", a.min(b), a.max(b)));
                (
                    vec(value().prop_map(|value| value.to_string()), n),
                    vec(prop_oneof![set, sum], 1..=6),
                )
            })
            .prop_map(|(values, queries)| {
                format!(
                    "{} {}\n{}\n{}",
                    values.len(),
                    queries.len(),
                    values.join(" "),
                    queries.concat()
                )
            })
            .boxed(),
        "paths" => (1..=8usize)
            .prop_flat_map(|n| {
                let edge = (1..=n, 1..=n, 1..=1_000_000u32);
                (
                    Just(n),
                    vec(
                        edge.prop_map(|(a, b, length)| format!("{a} {b} {length}\n")),
                        0..=10,
                    ),
                )
            })
            .prop_map(|(n, edges)| format!("{n} {}\n{}", edges.len(), edges.concat()))
            .boxed(),
        _ => {
            let word =
                |most| vec(b'a'..=b'c', 1..=most).prop_map(|word| String::from_utf8(word).unwrap());
            (word(24), word(6))
                .prop_map(|(text, pattern)| format!("{text}\n{pattern}\n"))
                .boxed()
        }
    }
}

/// One for each number, and one for each letter.
fn size(input: &str) -> usize {
    let words = input.split_ascii_whitespace();
    words
        .map(|word| word.parse::<i64>().map_or(word.len(), |_| 1))
        .sum()
}

fn config(seed: u64) -> Config {
    Config {
        cases: CASES,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        ..Config::default()
    }
}

/// The size of the shrunk failure, if there is one. `see` gets each input.
fn by_proptest(example: Example, bug: &str, seed: u64, see: impl Fn(&str)) -> Option<usize> {
    let result = TestRunner::new(config(seed)).run(&strategy(example), |input| {
        see(&input);
        prop_assert_eq!((example.solve)(&input, bug), (example.naive)(&input));
        Ok(())
    });
    match result {
        Err(TestError::Fail(_, input)) => Some(size(&input)),
        _ => None,
    }
}

fn by_banrye(problem: banrye::Problem, name: &str, seed: u64) -> Option<usize> {
    let folder = tempfile::tempdir().unwrap();
    let problem = problem.seed(seed).saved_in(folder.path());
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| problem.assert_agrees())).err()?;
    let mut files = folder
        .path()
        .join(name)
        .read_dir()
        .unwrap()
        .map(|file| file.unwrap().path());
    let input = files.find(|file| file.extension().unwrap() == "in")?;
    Some(size(&std::fs::read_to_string(input).unwrap()))
}

fn rate(run: impl Fn() -> Option<usize>) -> f64 {
    let time = |_| {
        let started = Instant::now();
        assert_eq!(run(), None);
        started.elapsed()
    };
    f64::from(CASES)
        / (0..3)
            .map(time)
            .min()
            .unwrap_or(Duration::MAX)
            .as_secs_f64()
}

fn summary(sizes: impl Fn(u64) -> Option<usize>) -> String {
    let mut found = Vec::from_iter((1..=SEEDS).filter_map(sizes));
    found.sort_unstable();
    match found[..] {
        [] => "0 | | ".into(),
        [.., most] => format!("{} | {} | {most}", found.len(), found[found.len() / 2]),
    }
}

fn main() {
    let parts = Vec::from_iter(
        std::env::args()
            .skip(1)
            .filter(|word| !word.starts_with('-')),
    );
    if !parts.is_empty() && !parts.contains(&"library".into()) {
        return;
    }
    let mut one_core = rustix::thread::CpuSet::new();
    one_core.set(rustix::thread::sched_getcpu());
    rustix::thread::sched_setaffinity(None, &one_core).unwrap();
    let mut rows = String::from(
        "| problem | cases a second | mean size | proptest's | mean size | ratio |\n|---|---|---|---|---|---|\n",
    );
    for example in ALL {
        // The strategies' bound on n, since the functions pay for each vertex, with or without edges.
        let format = example
            .format
            .replace("INT(1,100000,n)", "INT(1,8,n)")
            .leak();
        let small = Example { format, ..example }
            .problem("")
            .small()
            .cases(CASES.into());
        let ours = rate(|| by_banrye(small.clone(), example.name, 1));
        let theirs = rate(|| by_proptest(example, "", 1, |_| {}));
        let (own_size, their_size) = (Cell::new(0), Cell::new(0));
        by_proptest(example, "", 1, |input| {
            their_size.update(|sum| sum + size(input))
        });
        let mut runner = TestRunner::new(config(1));
        runner
            .run(&small.strategy(), |input| {
                own_size.update(|sum| sum + size(&input));
                Ok(())
            })
            .unwrap();
        let [own_size, their_size] = [own_size, their_size].map(|sum| sum.get() / CASES as usize);
        rows += &format!(
            "| {} | {ours:.0} | {own_size} | {theirs:.0} | {their_size} | {:.2}× |\n",
            example.name,
            ours / theirs
        );
    }
    std::panic::set_hook(Box::new(|_| {}));
    rows += &format!(
        "\n| bug | found, of {SEEDS} | median size | largest | by proptest | median size | largest |\n|---|---|---|---|---|---|---|\n"
    );
    for (example, bug) in ALL
        .into_iter()
        .flat_map(|example| example.bugs.iter().map(move |bug| (example, *bug)))
    {
        let ours = summary(|seed| by_banrye(example.problem(bug), example.name, seed));
        let theirs = summary(|seed| by_proptest(example, bug, seed, |_| {}));
        rows += &format!("| {}, `{bug}` | {ours} | {theirs} |\n", example.name);
    }
    println!("\n{rows}");
}
