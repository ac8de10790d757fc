//! Faults that need a word, a constant, a long path or a slow input: blind and guided, side by side.

use std::path::Path;
use std::time::Instant;

use crate::faults::{FAULTS, Fault};
use crate::{Result, banrye};

const SEEDS: [&str; 3] = ["1", "2", "3"];

pub fn table() {
    println!("\n| kind | fault | blind | guided |\n|---|---|---|---|");
    for fault in &FAULTS {
        let [blind, guided] = [&["--blind"][..], &[]]
            .map(|flags| cell(fault, flags).unwrap_or_else(|why| format!("not measured: {why}")));
        println!(
            "| {} | {} ({}) | {blind} | {guided} |",
            fault.kind, fault.name, fault.extension
        );
    }
}

/// On how many seeds the fault is found, and the median time to the report on those.
fn cell(fault: &Fault, flags: &[&str]) -> Result<String> {
    let folder = tempfile::tempdir_in(Path::new(env!("CARGO_TARGET_TMPDIR")))?;
    let [right, wrong] = ["right", "wrong"].map(|stem| format!("{stem}.{}", fault.extension));
    for (name, text) in [
        ("input.ctd", fault.format),
        (&right, fault.right),
        (&wrong, &fault.right.replace(fault.edit[0], fault.edit[1])),
    ] {
        std::fs::write(folder.path().join(name), text)?;
    }
    let mut times = Vec::new();
    for seed in SEEDS {
        let mut command = banrye();
        command
            .current_dir(&folder)
            .args([
                "check",
                "input.ctd",
                &wrong,
                "--trusted",
                &right,
                "--tle",
                "1",
                "--no-sanitize",
                "--no-hints",
                "--seed",
                seed,
                "--out",
                seed,
            ])
            .args(flags);
        let started = Instant::now();
        let output = command.output()?;
        match output.status.code() {
            Some(0) => {}
            Some(1) => times.push(started.elapsed()),
            _ => return Err(String::from_utf8_lossy(&output.stderr).into()),
        }
    }
    times.sort();
    let median = times
        .get(times.len() / 2)
        .map(|time| format!(", {:.1} s", time.as_secs_f64()));
    Ok(format!(
        "{} of {}{}",
        times.len(),
        SEEDS.len(),
        median.unwrap_or_default()
    ))
}
