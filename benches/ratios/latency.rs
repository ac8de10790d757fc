//! How long a failing `check` takes to report an easy fault.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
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

/// `BANRYE_BASELINE` names another build to measure in the same run.
pub fn table() {
    let baseline = std::env::var_os("BANRYE_BASELINE");
    let both = |measure: &dyn Fn(Command, u32) -> Result<Duration>| {
        let other = |other| median(|seed| measure(Command::new(other), seed));
        let baseline = baseline.as_ref().map_or("not measured".into(), other);
        format!("{} | {baseline}", median(|seed| measure(banrye(), seed)))
    };
    println!("\n| example | arguments | ours | baseline |\n|---|---|---|---|");
    for (name, arguments) in EXAMPLES {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("examples")
            .join(name);
        let times = both(&|command, seed| report(command, &folder, arguments, seed));
        println!("| {name} | `{arguments}` | {times} |");
    }
    let arguments = "input.ctd wrong.cpp --trusted right.py";
    let times = both(&|command, seed| report(command, new_source()?.path(), arguments, seed));
    let compiling = median(|_| {
        let (folder, started) = (new_source()?, Instant::now());
        output(
            Command::new("g++")
                .args(["-O2", "wrong.cpp"])
                .current_dir(&folder),
        )?;
        Ok(started.elapsed())
    });
    println!("| a new C++ source | `g++ -O2` alone takes {compiling} | {times} |");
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

/// The time until the counterexample is printed.
pub fn report(mut banrye: Command, folder: &Path, arguments: &str, seed: u32) -> Result<Duration> {
    let found = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let started = Instant::now();
    let mut child = banrye
        .current_dir(folder)
        .arg("check")
        .args(arguments.split_whitespace())
        .args(["--no-hints", "--seed", &seed.to_string(), "--out"])
        .arg(found.path())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    child
        .stdout
        .as_mut()
        .ok_or("no pipe")?
        .read_exact(&mut [0])?;
    let printed = started.elapsed();
    match child.wait_with_output()?.status {
        status if status.code() == Some(1) => Ok(printed),
        status => Err(format!("seed {seed} ended with {status}").into()),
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
