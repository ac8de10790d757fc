//! How much the step targets run, and how soon they find a planted fault. Both need cargo-fuzz.

use std::process::Command;
use std::time::Duration;

use crate::commands::project;
use crate::{Result, output, row};

const SECONDS: u64 = 20;

pub fn rate_rows() {
    for problem in ["tower", "discs", "blocks"] {
        let what = format!("a run of `step_{problem}`, against one of `parse_{problem}`");
        row(&what, 0.5, || {
            Ok((per_run("step", problem)?, per_run("parse", problem)?))
        });
    }
}

/// From the seeds alone, without a sanitizer.
fn per_run(kind: &str, problem: &str) -> Result<Duration> {
    let corpus = tempfile::tempdir()?;
    let line = output(
        Command::new(project("scripts/fuzz"))
            .args([SECONDS.to_string(), format!("{kind}_{problem}")])
            .env("SANITIZER", "none")
            .env("CORPUS", corpus.path()),
    )?;
    let mut words = line.split_whitespace().skip_while(|&word| word != "Done");
    let runs: u32 = words.nth(1).ok_or("no count of runs")?.parse()?;
    let seconds = words.nth(2).ok_or("no time")?.parse()?;
    Ok(Duration::from_secs(seconds) / runs)
}

/// The script prints its own table, and says so if a fault is missed.
pub fn planted_table() {
    println!();
    if let Err(why) = Command::new(project("scripts/plant_faults.py")).status() {
        println!("planted faults: not measured: {why}");
    }
}
