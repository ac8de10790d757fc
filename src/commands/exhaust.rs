//! `exhaust`: solver against reference on every input within a bound.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use super::findings::Findings;
use super::native;
use crate::builtin::Builtin;
use crate::builtin::compare::compare_each;
use crate::builtin::space::Bound;
use crate::error::{Error, Result};
use crate::host::jobs::{self, lock};
use crate::host::shard::Shard;
use crate::host::terminal::counted;
use crate::store::{Digest, Extent, Found, ProblemReport, Report};

const BATCH: u64 = 2048;

pub struct Options {
    pub bound: Bound,
    pub jobs: usize,
    pub shard: Option<Shard>,
    pub out: PathBuf,
}

/// The report, and the error that cut the run short, if any.
pub fn run(
    problems: &[&'static dyn Builtin],
    options: &Options,
) -> Result<(Report, Option<Error>)> {
    let started = Instant::now();
    let totals = problems.iter().map(|problem| {
        let space = problem.space(options.bound);
        space
            .count()
            .filter(|&count| count < 1 << 62)
            .ok_or_else(|| {
                Error::Usage(format!(
                    "{} has too many inputs with {}; lower the bound",
                    problem.name(),
                    space.bound
                ))
            })
    });
    let totals: Vec<u64> = totals.collect::<Result<_>>()?;
    let (mut reports, mut error) = (Vec::new(), None);
    for (&problem, total) in problems.iter().zip(totals) {
        if error.is_none() {
            let (report, ended) = exhaust(problem, total, options);
            reports.push(report);
            error = ended.err();
        }
    }
    Ok((
        Report {
            shard: options.shard.map(Into::into),
            ..Report::new("exhaust", reports, started)
        },
        error,
    ))
}

fn exhaust(
    problem: &'static dyn Builtin,
    total: u64,
    options: &Options,
) -> (ProblemReport, Result<()>) {
    let space = problem.space(options.bound);
    let shard = options.shard.unwrap_or(Shard::WHOLE);
    let wanted = shard.share_of(total);
    let findings = Findings::new(&options.out, problem.name(), Found::by("exhaust", None));
    let (claimed, tally) = (AtomicU64::new(0), Mutex::new((0, Digest::default())));
    let hung = AtomicBool::new(false);
    let job = |stop: &jobs::Stop| {
        while let start = claimed.fetch_add(BATCH, Relaxed)
            && start < wanted
            && !stop.requested()
            && !hung.load(Relaxed)
        {
            let (mut cases, mut digest) = (0, Digest::default());
            let indices = (start..wanted.min(start + BATCH)).map(|position| shard.index(position));
            let (indices, batch): (Vec<u64>, Vec<String>) = indices
                .filter_map(|index| Some((index, space.case(index)?)))
                .unzip();
            let results = compare_each(problem, &batch)?;
            for ((index, case), compared) in indices.into_iter().zip(batch).zip(results) {
                cases += 1;
                digest += native::digest(&case, &compared);
                if let Err(disagreement) = compared {
                    hung.fetch_or(disagreement.is_hang(), Relaxed);
                    findings.hit("native", disagreement.symptom.clone(), index, || {
                        Ok(Some(disagreement.shrunk(problem).into_failure(None)))
                    })?;
                }
            }
            let mut tally = lock(&tally);
            tally.0 += cases;
            tally.1 += digest;
        }
        Ok(())
    };
    let ended = jobs::run(options.jobs, job, || {
        let done = lock(&tally).0;
        (
            done as f64 / wanted as f64,
            format!("{}: {}", problem.name(), counted(wanted, "input")),
        )
    });
    let (cases, digest) = *lock(&tally);
    let report = ProblemReport {
        problem: problem.name().to_owned(),
        cases,
        digest,
        extent: Some(Extent {
            bound: space.bound.clone(),
            total,
        }),
        failures: findings.failures(),
        notes: Vec::from_iter(hung.into_inner().then(|| native::STOPPED_BY_HANG.into())),
        ..ProblemReport::default()
    };
    (report, ended)
}
