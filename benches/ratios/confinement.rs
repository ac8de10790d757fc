//! What the confinement costs: the same commands with it and under `--no-sandbox`, in turns.

use std::time::Duration;

use crate::commands::{check, project};
use crate::latency::{EXAMPLES, new_source, report};
use crate::{Result, banrye, row};

const TURNS: usize = 21;
const MOST_MILLISECONDS: f64 = 30.0;

/// Each pair is the time with the confinement, and without.
fn in_turns(
    turns: usize,
    measure: impl Fn(&str) -> Result<Duration>,
) -> Result<Vec<[Duration; 2]>> {
    (0..turns)
        .map(|_| Ok([measure("")?, measure("--no-sandbox")?]))
        .collect()
}

pub fn rows() {
    for (language, program, cases) in [
        ("Python", "crates/problems/src/discs/solution.py", 30_000),
        ("Java", "benches/programs/Main.java", 6000),
        ("C++", "benches/programs/discs.cpp", 5000),
    ] {
        row(
            &format!("`check`, {language}, against `--no-sandbox`"),
            0.95,
            || {
                let pairs = in_turns(3, |flag| check(&project(program), cases, flag))?;
                let least = |side: usize| {
                    pairs
                        .iter()
                        .map(|pair| pair[side])
                        .min()
                        .unwrap_or_default()
                };
                Ok((least(0), least(1)))
            },
        );
    }
    println!("\n| time to a report | delay | middle half | |\n|---|---|---|---|");
    // One report varies by far more than the delay, so the examples are taken together.
    let examples = EXAMPLES.iter().map(|(name, arguments)| {
        in_turns(TURNS, |flag| {
            report(
                banrye(),
                &project("examples").join(name),
                &format!("{arguments} {flag}"),
                1,
            )
        })
    });
    delay(
        "the examples in Python",
        examples.collect::<Result<Vec<_>>>().map(|all| all.concat()),
    );
    let arguments = "input.ctd wrong.cpp --trusted right.py";
    delay(
        "a new C++ source",
        in_turns(TURNS, |flag| {
            report(
                banrye(),
                new_source()?.path(),
                &format!("{arguments} {flag}"),
                1,
            )
        }),
    );
}

fn delay(what: &str, pairs: Result<Vec<[Duration; 2]>>) {
    let milliseconds =
        |[confined, free]: [Duration; 2]| 1000.0 * (confined.as_secs_f64() - free.as_secs_f64());
    match pairs.map(|pairs| Vec::from_iter(pairs.into_iter().map(milliseconds))) {
        Ok(mut delays) => {
            delays.sort_by(f64::total_cmp);
            let [low, median, high] = [1, 2, 3].map(|quarters| delays[delays.len() * quarters / 4]);
            let verdict = if median <= MOST_MILLISECONDS {
                "met"
            } else {
                "MISSED"
            };
            println!("| {what} | {median:+.0} ms | {low:+.0} to {high:+.0} ms | {verdict} |");
        }
        Err(why) => println!("| {what} | | | not measured: {why} |"),
    }
}
