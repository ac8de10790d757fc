//! Text to answer, in this process.

use std::hint::black_box;
use std::time::Duration;

use banrye_oracle::{Language, Program, Source};
use banrye_reference as reference;
use banrye_solver::{self as solver, Backend, ParseError};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::{Result, banrye, best_of, output, row};

struct Problem {
    name: &'static str,
    largest: usize,
    target: f64,
    solve: fn(&str, Backend) -> std::result::Result<String, ParseError>,
    reference: fn(&str) -> std::result::Result<String, String>,
}

const PROBLEMS: [Problem; 3] = [
    Problem {
        name: "tower",
        largest: 50,
        target: 7000.0,
        solve: solver::tower::solve,
        reference: reference::tower::solve,
    },
    Problem {
        name: "discs",
        largest: 50,
        target: 7000.0,
        solve: solver::discs::solve,
        reference: reference::discs::solve,
    },
    Problem {
        name: "blocks",
        largest: 20,
        target: 4000.0,
        solve: solver::blocks::solve,
        reference: reference::blocks::solve,
    },
];

pub fn rows() {
    for problem in &PROBLEMS {
        let name = problem.name;
        // Too many different cases for the branch predictor to learn.
        let (largest, small) = (uniform(name, problem.largest, 60), uniform(name, 4, 2000));
        row(
            &format!("{name}, uniform largest case, against the post"),
            problem.target,
            || {
                let post = Program::compile(
                    &Source::new(Language::Python, &post_program(problem)?, name),
                    1024,
                )?;
                let run = |case: &str| -> Result<String> {
                    Ok(post
                        .run_resident(case, Duration::from_secs(60))?
                        .text()
                        .into())
                };
                let solve = |case: &str| Ok((problem.solve)(case, Backend::fastest())?);
                if run(&largest[0])? != solve(&largest[0])? {
                    return Err("the post gives another answer".into());
                }
                // In turns, so that a busy spell of the machine does not fall on one side alone.
                let (mut ours, mut baseline) = (Duration::MAX, Duration::MAX);
                for _ in 0..5 {
                    baseline = baseline.min(per_case(&largest[..6], 1, run)?);
                    ours = ours.min(per_case(&largest, 30, solve)?);
                }
                Ok((ours, baseline))
            },
        );
        for backend in Backend::available().skip(1) {
            if backend.name() != Backend::fastest().name() {
                let what = format!(
                    "{name}, the same on the {} path, against the reference",
                    backend.name()
                );
                row(&what, 4.0, || problem.against_reference(&largest, backend));
            }
        }
        row(
            &format!("{name}, the same on the portable path, against the reference"),
            4.0,
            || problem.against_reference(&largest, Backend::PORTABLE),
        );
        row(&format!("{name}, 4×4, against the reference"), 1.0, || {
            problem.against_reference(&small, Backend::fastest())
        });
        row(
            &format!("{name}, worst largest case of any shape, portable, against the reference"),
            1.0,
            || problem.worst_shape(),
        );
    }
}

fn per_case(
    cases: &[String],
    times: usize,
    solve: impl Fn(&str) -> Result<String>,
) -> Result<Duration> {
    let all = || {
        cases
            .iter()
            .try_for_each(|case| solve(black_box(case)).map(|answer| drop(black_box(answer))))
    };
    Ok(best_of(times, all)? / cases.len() as u32)
}

impl Problem {
    fn against_reference(
        &self,
        cases: &[String],
        backend: Backend,
    ) -> Result<(Duration, Duration)> {
        let ours = per_case(cases, 30, |case| Ok((self.solve)(case, backend)?))?;
        Ok((
            ours,
            per_case(cases, 8, |case| Ok((self.reference)(case)?))?,
        ))
    }

    /// The lowest ratio among the generators' largest cases, which take the shapes in turn.
    fn worst_shape(&self) -> Result<(Duration, Duration)> {
        let folder = tempfile::tempdir()?;
        output(
            banrye()
                .args(["gen", self.name, "--seed", "1", "--cases", "700", "--out"])
                .arg(folder.path()),
        )?;
        let mut timings = Vec::new();
        for file in std::fs::read_dir(folder.path())? {
            let case = std::fs::read_to_string(file?.path())?;
            if case.split_whitespace().count() > self.largest.pow(2) {
                timings.push(self.against_reference(&[case], Backend::PORTABLE)?);
            }
        }
        let ratio = |(ours, baseline): &(Duration, Duration)| baseline.div_duration_f64(*ours);
        Ok(timings
            .into_iter()
            .min_by(|a, b| ratio(a).total_cmp(&ratio(b)))
            .ok_or("no largest case")?)
    }
}

fn post_program(problem: &Problem) -> Result<String> {
    std::env::var_os("BANRYE_POSTS").ok_or("BANRYE_POSTS is not set")?;
    let report = output(banrye().args(["diff", problem.name, "--cases", "1", "--json"]))?;
    let report: serde_json::Value = serde_json::from_str(&report)?;
    let post = std::fs::read(
        report["problems"][0]["post"]["path"]
            .as_str()
            .ok_or("no post")?,
    )?;
    Ok(
        banrye_oracle::post::cut(&banrye_oracle::text::decode(&post).text)
            .ok_or("no program")?
            .code,
    )
}

/// Square cases with as many turns as rows, and every value uniform within its limits.
pub fn uniform(problem: &str, side: usize, count: usize) -> Vec<String> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let n = side as i32;
    let (header, cell, turn) = match problem {
        "tower" => (
            format!("1\n{n} {n} {n}\n"),
            (1, 100),
            vec![(1, n), (0, 1), (1, 50)],
        ),
        "discs" => (
            format!("{n} {n} {n}\n"),
            (1, 1000),
            vec![(2, n), (0, 1), (1, n - 1)],
        ),
        _ => (format!("{n} 5\n"), (-1, 5), vec![]),
    };
    let mut lines = |limits: &[(i32, i32)]| -> String {
        let mut number = |&(low, high): &(i32, i32)| random.random_range(low..=high).to_string();
        let line = |_| limits.iter().map(&mut number).collect::<Vec<_>>().join(" ") + "\n";
        (0..if limits.is_empty() { 0 } else { side })
            .map(line)
            .collect()
    };
    (0..count)
        .map(|_| header.clone() + &lines(&vec![cell; side]) + &lines(&turn))
        .collect()
}
