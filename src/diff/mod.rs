//! `diff`: solver, reference and Python on generated cases.
//!
//! Each problem has two cursors over the same indices. Solver and reference follow the first;
//! Python follows behind and takes only its share, so it never holds the others up.

mod lane;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use self::lane::Lane;
use crate::error::{Error, Result};
use crate::exam::Examiner;
use crate::jobs::{self, Budget, Stop};
use crate::problem::Builtin;
use crate::report::Report;
use crate::schedule::Shard;
use crate::terminal::counted;

pub struct Options {
    pub seed: u64,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub jobs: usize,
    pub shard: Option<Shard>,
    pub posts: Option<PathBuf>,
    pub python: bool,
    pub out: PathBuf,
}

/// While there is other work, Python gets at most this many times as long as it.
const PYTHON_TIME_RATIO: u32 = 3;

/// The report, and the error that kept a finding from being saved, if any.
pub fn run(
    problems: &[&'static dyn Builtin],
    options: &Options,
) -> Result<(Report, Option<Error>)> {
    let lanes: Vec<Lane> = problems
        .iter()
        .map(|&problem| Lane::new(problem, options))
        .collect::<Result<_>>()?;
    let budget = Budget::new(options.cases, options.time);
    let progress = || {
        let done: u64 = lanes.iter().map(Lane::cases_done).sum();
        let wanted: f64 = lanes.iter().map(|lane| lane.wanted as f64).sum();
        let findings: usize = lanes.iter().map(|lane| lane.findings.count()).sum();
        let caption = format!(
            "{}, {}",
            counted(done, "case"),
            counted(findings, "finding")
        );
        (budget.spent(done as f64 / wanted), caption)
    };
    let ended = jobs::run(options.jobs, |stop| work(&lanes, budget, stop), progress);
    let report = Report {
        seed: Some(options.seed),
        shard: options.shard,
        cases_wanted: options.cases,
        ..Report::new(
            "diff",
            lanes.iter().map(Lane::report).collect(),
            budget.started,
        )
    };
    Ok((report, ended.err()))
}

/// One job's account of one problem.
struct Turn<'a> {
    lane: &'a Lane<'a>,
    python: Option<Examiner<'a>>,
    native_time: Duration,
    python_time: Duration,
}

fn work(lanes: &[Lane], budget: Budget, stop: &Stop) -> Result<()> {
    let turns = lanes.iter().map(|lane| Turn {
        lane,
        python: lane.examiner(),
        native_time: Duration::ZERO,
        python_time: Duration::ZERO,
    });
    let mut turns: Vec<Turn> = turns.collect();
    // Python may catch up for a moment after the time is up.
    let grace = budget
        .time
        .map(|time| time + (time / 4).min(Duration::from_secs(1)));
    let grace = Budget {
        time: grace,
        ..budget
    };
    while !stop.requested() {
        // The problem that has had least time goes next.
        let Some(index) = (0..turns.len())
            .min_by_key(|&index| turns[index].native_time + turns[index].python_time)
        else {
            break;
        };
        let Turn {
            lane,
            python,
            native_time,
            python_time,
        } = &mut turns[index];
        let native_open = lane.has_native_work(&budget);
        let started = Instant::now();
        let python_is_due = !native_open || *python_time <= *native_time * PYTHON_TIME_RATIO;
        if python_is_due
            && let Some(python) = python
            && let Some(case) = lane.claim_python_case(&grace)
        {
            let mut failed = None;
            let mut idle = || {
                let open = lanes.iter().filter(|lane| lane.has_native_work(&budget));
                let lane = open
                    .min_by_key(|lane| lane.cases_done())
                    .filter(|_| failed.is_none());
                lane.map(|lane| failed = lane.compare_batch().err())
                    .is_some()
            };
            lane.run_python(python, case, &mut idle)?;
            failed.map_or(Ok(()), Err)?;
            *python_time += started.elapsed();
        } else if native_open {
            lane.compare_batch()?;
            *native_time += started.elapsed();
        } else {
            turns.swap_remove(index);
        }
    }
    Ok(())
}
