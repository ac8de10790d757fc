//! Dialogues with one job, against a fresh pair of processes for each.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::commands::{environment, project};
use crate::{Result, banrye, best_of, output, row};

const CASES: u32 = 4000;
const FRESH_PAIRS: u32 = 100;

pub fn rows() {
    row("a dialogue in Python, against a fresh pair", 5.0, || {
        let (folder, interactor) = (
            tempfile::tempdir()?,
            project("examples/guess/interactor.py"),
        );
        let (wrong, program) = (
            std::fs::read_to_string(project("examples/guess/wrong.py"))?,
            folder.path().join("right.py"),
        );
        std::fs::write(&program, wrong.replace("middle - 2", "middle - 1"))?;
        let python = environment("clean", &[])?.join("python");
        let [mut theirs, mut own] = [&python; 2].map(Command::new);
        Ok((
            check(&interactor, &program)?,
            fresh_pair(theirs.arg(&interactor), own.arg(&program))?,
        ))
    });
    row("a dialogue in C++, against a fresh pair", 5.0, || {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        let [interactor, program] =
            ["interactor", "guess"].map(|name| project(&format!("benches/programs/{name}.cpp")));
        let build = |source: &Path, name: &str| -> Result<Command> {
            output(
                Command::new("g++")
                    .args(["-O2", "-o"])
                    .arg(folder.path().join(name))
                    .arg(source),
            )?;
            Ok(Command::new(folder.path().join(name)))
        };
        Ok((
            check(&interactor, &program)?,
            fresh_pair(
                &mut build(&interactor, "theirs")?,
                &mut build(&program, "own")?,
            )?,
        ))
    });
}

fn check(interactor: &Path, program: &Path) -> Result<Duration> {
    let (mut command, found) = (banrye(), tempfile::tempdir()?);
    command
        .arg("check")
        .args([
            &project("examples/guess/input.ctd"),
            program,
            "--interactor".as_ref(),
            interactor,
            "--out".as_ref(),
            found.path(),
        ])
        .args(format!("--json --blind --no-sanitize -j 1 --seed 1 --cases {CASES}").split(' '));
    let mut cases = 0;
    let time = best_of(3, || {
        let report: serde_json::Value = serde_json::from_str(&output(&mut command)?)?;
        cases = report["cases"].as_u64().ok_or("no count of cases")? as u32;
        Ok(())
    })?;
    Ok(time / cases)
}

/// Joined by two pipes, with nothing between them. This input takes about as many turns as the search's do.
fn fresh_pair(interactor: &mut Command, program: &mut Command) -> Result<Duration> {
    let input = tempfile::NamedTempFile::new()?;
    std::fs::write(&input, "100 37\n")?;
    interactor
        .arg(input.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut converse = || {
        let mut theirs = interactor.spawn()?;
        let (from, to) = theirs
            .stdout
            .take()
            .zip(theirs.stdin.take())
            .ok_or("no pipes")?;
        let own = program.stdin(from).stdout(to).status()?;
        match own.success() && theirs.wait()?.success() {
            true => Ok(()),
            false => Err("the dialogue failed".into()),
        }
    };
    Ok(best_of(3, || (0..FRESH_PAIRS).try_for_each(|_| converse()))? / FRESH_PAIRS)
}
