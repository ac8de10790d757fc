//! How long a failing `check` takes to report an easy fault: blind and guided, side by side.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::{Result, banrye, output};

const SEEDS: u32 = 9;
const FORMAT: &str = "input.ctd wrong.py --trusted trusted.py";
pub const EXAMPLES: [(&str, &str); 7] = [
    ("discs", "discs wrong.py"),
    ("blocks", "blocks wrong.py"),
    ("array", FORMAT),
    ("graph", FORMAT),
    ("string", FORMAT),
    ("rises", "validator.cpp rejected.py --trusted correct.py"),
    (
        "rises",
        "sample_1.in rejected.py --trusted correct.py --limits limits.txt",
    ),
];
const OVERFLOW: &str = "#include <bits/stdc++.h>\nint main() { int n, x, sum = 0; std::cin >> n; while (n--) std::cin >> x, sum += x; std::cout << sum; }\n";

pub fn table() {
    println!("\n| example | arguments | blind | guided |\n|---|---|---|---|");
    for (name, arguments) in EXAMPLES {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
        let [blind, guided] = ["--blind", ""].map(|flag| {
            median(|seed| report(&folder.join(name), &format!("{arguments} {flag}"), seed))
        });
        println!("| {name} | `{arguments}` | {blind} | {guided} |");
    }
    let [blind, guided] = ["--blind", ""].map(|flag| {
        median(|seed| {
            let arguments = format!("input.ctd wrong.cpp --trusted right.py {flag}");
            report(new_source()?.path(), &arguments, seed)
        })
    });
    let compiling = median(|_| {
        let (folder, started) = (new_source()?, Instant::now());
        output(
            Command::new("g++")
                .args(["-O2", "wrong.cpp"])
                .current_dir(&folder),
        )?;
        Ok(started.elapsed())
    });
    println!("| a new C++ source | `g++ -O2` alone takes {compiling} | {blind} | {guided} |");
}

/// A folder with a source that no cache has seen.
pub fn new_source() -> Result<tempfile::TempDir> {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let unseen = format!("{OVERFLOW}// {}\n", folder.path().display());
    for (name, text) in [
        ("input.ctd", crate::faults::ARRAY),
        ("right.py", "input()\nprint(sum(map(int, input().split())))"),
        ("wrong.cpp", &unseen),
    ] {
        std::fs::write(folder.path().join(name), text)?;
    }
    Ok(folder)
}

pub fn report(folder: &Path, arguments: &str, seed: u32) -> Result<Duration> {
    let found = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let started = Instant::now();
    let ran = banrye()
        .current_dir(folder)
        .arg("check")
        .args(arguments.split_whitespace())
        .args(["--no-hints", "--seed", &seed.to_string(), "--out"])
        .arg(found.path())
        .output()?;
    match ran.status.code() {
        Some(1) => Ok(started.elapsed()),
        _ => Err(format!("seed {seed} ended with {}", ran.status).into()),
    }
}

fn median(measure: impl FnMut(u32) -> Result<Duration>) -> String {
    match (1..=SEEDS).map(measure).collect::<Result<Vec<_>>>() {
        Ok(mut times) => {
            times.sort();
            format!("{:.2} s", times[times.len() / 2].as_secs_f64())
        }
        Err(why) => format!("not measured: {why}"),
    }
}
