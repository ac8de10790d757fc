//! The harness's own memory over a long search.

use std::process::Stdio;
use std::time::Duration;

use crate::{Result, banrye};

const MINUTES: u32 = 10;
const FORMAT: &str = "INT(2,200000,n) SPACE INT(1,200000,m) NEWLINE REP(m) INT(1,n) SPACE INT(1,n) SPACE INT(1,10^9) NEWLINE END";
const PROGRAM: &str = "print(sum(map(int, open(0).read().split())))\n";

pub fn table() {
    println!("\n| minute | resident | peak so far |\n|---|---|---|");
    if let Err(why) = rows() {
        println!("| | not measured: {why} | |");
    }
}

fn rows() -> Result<()> {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    for (name, text) in [
        ("input.ctd", FORMAT),
        ("my.py", PROGRAM),
        ("ok.py", PROGRAM),
    ] {
        std::fs::write(folder.path().join(name), text)?;
    }
    let mut search = banrye()
        .current_dir(&folder)
        .args("check input.ctd my.py --trusted ok.py --seed 1 --time".split(' '))
        .arg((60 * MINUTES + 2).to_string())
        .stdout(Stdio::null())
        .spawn()?;
    for minute in 1..=MINUTES {
        std::thread::sleep(Duration::from_secs(60));
        let status = std::fs::read_to_string(format!("/proc/{}/status", search.id()))?;
        let megabytes = |field: &str| {
            let line = status.lines().find_map(|line| line.strip_prefix(field));
            let kilobytes = line.and_then(|line| line.split_whitespace().next());
            Result::Ok(kilobytes.ok_or("the search has ended")?.parse::<u64>()? / 1024)
        };
        println!(
            "| {minute} | {} MB | {} MB |",
            megabytes("VmRSS:")?,
            megabytes("VmHWM:")?
        );
    }
    Ok(search.wait().map(drop)?)
}
