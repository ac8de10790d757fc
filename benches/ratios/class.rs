//! A class in one call, against a call for each program.

use std::path::Path;
use std::time::Instant;

use serde_json::Value;

use crate::commands::project;
use crate::{Result, banrye, row};

const PROGRAMS: usize = 50;
/// Every second program is right. The others have one of these edits.
const FAULTS: [(&str, &str); 5] = [
    ("        run = 1", "        run = 0"),
    ("range(1, n)", "range(1, n - 1)"),
    ("best = run = 1", "best = run = 0"),
    ("a[i] > a[i - 1]", "a[i] == a[i - 1] + 1"),
    ("print(best)", "print(min(best, 40))"),
];

pub fn rows() {
    row("50 programs in one call, against 50 calls", 5.0, || {
        let folder = tempfile::tempdir()?;
        let right = std::fs::read_to_string(project("examples/rises/rejected.py"))?
            .replace("run = 0", "run = 1");
        let paths =
            Vec::from_iter((0..PROGRAMS).map(|nth| folder.path().join(format!("{nth}.py"))));
        for (nth, path) in paths.iter().enumerate() {
            let (old, new) = FAULTS[nth % FAULTS.len()];
            std::fs::write(
                path,
                if nth % 2 == 0 {
                    right.clone()
                } else {
                    right.replace(old, new)
                },
            )?;
        }
        let exposed = |reports: &[Value]| {
            reports
                .iter()
                .filter(|own| !own["failure"].is_null())
                .count()
        };
        let started = Instant::now();
        let together = exposed(
            check(folder.path())?["programs"]
                .as_array()
                .ok_or("no programs")?,
        );
        let ours = started.elapsed();
        let apart = exposed(
            &paths
                .iter()
                .map(|path| check(path))
                .collect::<Result<Vec<_>>>()?,
        );
        match together >= apart {
            true => Ok((ours, started.elapsed() - ours)),
            false => Err(format!("one call exposed {together}, and 50 calls {apart}").into()),
        }
    });
}

fn check(programs: &Path) -> Result<Value> {
    let found = tempfile::tempdir()?;
    let ran = banrye()
        .current_dir(project("examples/rises"))
        .args("check statement.md --trusted correct.py --no-hints --seed 1 --json --out".split(' '))
        .args([found.path(), programs])
        .output()?;
    Ok(serde_json::from_slice(&ran.stdout)?)
}
