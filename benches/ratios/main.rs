//! `cargo bench`: each speed that matters beside its baseline, measured in the same run.
//!
//! `BANRYE_POSTS` names the folder of posts. `cargo bench -- WORD` runs one part: `solvers`,
//! `check`, `dialogues`, `class`, `diff`, `solve`, `fuzz`, `planted`, `confinement`,
//! `latency`, `statements`, `hard` or `memory`.

mod class;
mod commands;
mod confinement;
mod dialogues;
mod faults;
mod fuzzing;
mod hard;
mod latency;
mod memory;
mod solvers;
mod statements;

use std::process::Command;
use std::time::{Duration, Instant};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() {
    // The posts run in this binary, started again.
    banrye_oracle::python::serve_if_worker(&Vec::from_iter(std::env::args_os().skip(1)));
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let parts: [(&str, fn()); 13] = [
        ("solvers", solvers::rows),
        ("check", commands::check_rows),
        ("dialogues", dialogues::rows),
        ("class", class::rows),
        ("diff", commands::diff_row),
        ("solve", commands::solve_rows),
        ("fuzz", fuzzing::rate_rows),
        ("planted", fuzzing::planted_table),
        ("confinement", confinement::rows),
        ("latency", latency::table),
        ("statements", statements::rows),
        ("hard", hard::table),
        ("memory", memory::table),
    ];
    println!("| what | ours | baseline | ratio | target | |\n|---|---|---|---|---|---|");
    for (name, rows) in parts {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            rows();
        }
    }
}

/// Prints one row. `measure` gives our time and the baseline's; their ratio should reach `target`.
fn row(what: &str, target: f64, measure: impl FnOnce() -> Result<(Duration, Duration)>) {
    match measure() {
        Ok((ours, baseline)) => {
            let ratio = baseline.div_duration_f64(ours);
            let digits = if ratio < 20.0 { 2 } else { 0 };
            let verdict = if ratio >= target { "met" } else { "MISSED" };
            println!(
                "| {what} | {ours:.1?} | {baseline:.1?} | {ratio:.digits$}× | {target}× | {verdict} |"
            );
        }
        Err(why) => println!("| {what} | | | | {target}× | not measured: {why} |"),
    }
}

/// The least of several timings: whatever else the machine does only adds time.
fn best_of(times: usize, mut work: impl FnMut() -> Result<()>) -> Result<Duration> {
    let mut best = Duration::MAX;
    for _ in 0..times {
        let started = Instant::now();
        work()?;
        best = best.min(started.elapsed());
    }
    Ok(best)
}

fn banrye() -> Command {
    Command::new(env!("CARGO_BIN_EXE_banrye"))
}

fn output(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command
        .output()
        .map_err(|error| format!("{name}: {error}"))?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{name} failed: {}", said.lines().last().unwrap_or_default()).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
