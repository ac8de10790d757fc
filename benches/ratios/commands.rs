//! Whole commands, start-up included. `check` gets one job, as its baselines have.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::solvers::uniform;
use crate::{Result, banrye, best_of, output, row};

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// A virtual environment with just these packages. Returns its `bin` folder.
pub fn environment(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let bin = scratch(name).join("bin");
    if !bin.join("python").exists() {
        output(
            Command::new("python3")
                .args(["-m", "venv"])
                .args(packages.is_empty().then_some("--without-pip"))
                .arg(scratch(name)),
        )?;
    }
    if !packages.is_empty() {
        output(
            Command::new(bin.join("pip"))
                .args(["install", "--quiet"])
                .args(packages),
        )?;
    }
    Ok(bin)
}

pub fn check(program: &Path, cases: u32, flags: &str) -> Result<Duration> {
    let mut command = banrye();
    command.args([
        "check",
        "discs",
        "--small",
        "--no-sanitize",
        "--blind",
        "-j",
        "1",
        "--seed",
        "1",
        "--cases",
    ]);
    command
        .arg(cases.to_string())
        .arg("--out")
        .arg(scratch("found"))
        .args(flags.split_whitespace())
        .arg(program);
    Ok(best_of(3, || output(&mut command).map(drop))? / cases)
}

fn process_per_case(command: &mut Command, cases: u32) -> Result<Duration> {
    let input = scratch("small.in");
    std::fs::write(&input, &uniform("discs", 3, 1)[0])?;
    Ok(best_of(3, || {
        (0..cases).try_for_each(|_| output(command.stdin(File::open(&input)?)).map(drop))
    })? / cases)
}

pub fn check_rows() {
    let python = project("crates/problems/src/discs/solution.py");
    row("`check`, Python, against a process per case", 100.0, || {
        let mut plain = Command::new(environment("clean", &[])?.join("python"));
        Ok((
            check(&python, 30_000, "")?,
            process_per_case(plain.arg(&python), 50)?,
        ))
    });
    row(
        "`check`, Python, against `oj generate-input --hack`",
        600.0,
        || Ok((check(&python, 30_000, "")?, oj_per_case(&python)?)),
    );
    row("`check`, Java, against a JVM per case", 50.0, || {
        let source = project("benches/programs/Main.java");
        output(
            Command::new("javac")
                .arg("-d")
                .args([&scratch("classes"), &source]),
        )?;
        let mut plain = Command::new("java");
        Ok((
            check(&source, 6000, "")?,
            process_per_case(plain.arg("-cp").arg(scratch("classes")).arg("Main"), 15)?,
        ))
    });
    row(
        "`check`, C++, against a dynamically linked spawn per case",
        2.0,
        || {
            let source = project("benches/programs/discs.cpp");
            output(
                Command::new("g++")
                    .args(["-O2", "-o"])
                    .args([&scratch("dynamic"), &source]),
            )?;
            Ok((
                check(&source, 5000, "")?,
                process_per_case(&mut Command::new(scratch("dynamic")), 500)?,
            ))
        },
    );
}

/// `oj` runs until it finds a failure, so it is stopped by the clock and its cases are counted.
fn oj_per_case(program: &Path) -> Result<Duration> {
    const SECONDS: u64 = 8;
    let oj = environment("oj", &["online-judge-tools", "setuptools<80"])?.join("oj");
    let python = environment("clean", &[])?.join("python");
    let run = |file: &Path| shlex::try_join([python.to_str()?, file.to_str()?]).ok();
    let (solution, generator) = run(program)
        .zip(run(&project("benches/programs/small_discs.py")))
        .ok_or("odd path")?;
    let folder = tempfile::tempdir()?;
    let mut command = Command::new("timeout");
    command
        .arg(SECONDS.to_string())
        .arg(oj)
        .current_dir(&folder)
        .env("PYTHONUNBUFFERED", "1");
    let log = command
        .args([
            "generate-input",
            "--hack-expected",
            &solution,
            "--hack",
            &solution,
            &generator,
        ])
        .output()?;
    let log = String::from_utf8_lossy(&[log.stdout, log.stderr].concat()).into_owned();
    match log.matches("hack...").count() as u32 {
        0 => Err(format!("oj ran no case: {}", log.lines().last().unwrap_or_default()).into()),
        cases => Ok(Duration::from_secs(SECONDS) / cases),
    }
}

pub fn diff_row() {
    let diff = |jobs| {
        let mut command = banrye();
        command
            .args(["diff", "--seed", "1", "--cases", "6000", "-j", jobs])
            .env_remove("BANRYE_POSTS");
        best_of(2, || output(&mut command).map(drop))
    };
    row("`diff`, two jobs against one", 1.8, || {
        Ok((diff("2")?, diff("1")?))
    });
}

pub fn solve_rows() {
    row(
        "`solve`, 4,000 largest tower tests, against ten times 400",
        1.0,
        || {
            let tests: String = uniform("tower", 50, 400)
                .iter()
                .map(|case| &case[2..])
                .collect();
            let solve = |times: usize| {
                std::fs::write(
                    scratch("tower.in"),
                    format!("{}\n{}", 400 * times, tests.repeat(times)),
                )?;
                best_of(7, || {
                    output(banrye().args(["solve", "tower"]).arg(scratch("tower.in"))).map(drop)
                })
            };
            Ok((solve(10)?, solve(1)? * 10))
        },
    );
    row("`solve`, 5,000 small files, against `cat`", 0.5, || {
        let folder = tempfile::tempdir()?;
        let names: Vec<String> = (0..5000).map(|number| number.to_string()).collect();
        for (name, case) in names.iter().zip(uniform("discs", 4, names.len())) {
            std::fs::write(folder.path().join(name), case)?;
        }
        let time = |command: &mut Command| {
            command.args(&names).current_dir(&folder);
            best_of(7, || output(command).map(drop))
        };
        Ok((
            time(banrye().args(["solve", "discs"]))?,
            time(&mut Command::new("cat"))?,
        ))
    });
}
