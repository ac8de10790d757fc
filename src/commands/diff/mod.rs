//! `diff`: solver, reference and Python on generated cases.
//!
//! Each problem has two cursors over the same indices. Solver and reference follow the first;
//! Python follows behind and takes only its share, so it never holds the others up.

mod campaign;

use std::cell::RefCell;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use self::campaign::Campaign;
use crate::builtin::Builtin;
use crate::engine::{Engine, Seeds};
use crate::error::{Error, Result};
use crate::exec::IdleWork;
use crate::host::jobs::{self, Budget, Stop};
use crate::host::shard::Shard;
use crate::host::terminal::counted;
use crate::store::Report;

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

/// Blind cases get this many times as long as guided ones.
const GUIDED_TIME_RATIO: u32 = 12;

/// The report, and the error that kept a finding from being saved, if any.
pub fn run(
    problems: &[&'static dyn Builtin],
    options: &Options,
) -> Result<(Report, Option<Error>)> {
    let seeds: Vec<Seeds> = problems.iter().map(|_| Seeds::default()).collect();
    let campaigns: Vec<Campaign> = problems
        .iter()
        .zip(&seeds)
        .map(|(&problem, seeds)| Campaign::new(problem, options, seeds))
        .collect::<Result<_>>()?;
    let budget = Budget::new(options.cases, options.time);
    let progress = || {
        let done: u64 = campaigns.iter().map(Campaign::cases_done).sum();
        let wanted: f64 = campaigns
            .iter()
            .map(|campaign| campaign.wanted as f64)
            .sum();
        let findings: usize = campaigns
            .iter()
            .map(|campaign| campaign.findings.count())
            .sum();
        let caption = format!(
            "{}, {}",
            counted(done, "case"),
            counted(findings, "finding")
        );
        (budget.spent(done as f64 / wanted), caption)
    };
    let ended = jobs::run(
        options.jobs,
        |stop| work(&campaigns, budget, stop),
        progress,
    );
    let report = Report {
        seed: Some(options.seed),
        shard: options.shard.map(Into::into),
        cases_wanted: options.cases,
        ..Report::new(
            "diff",
            campaigns.iter().map(Campaign::report).collect(),
            budget.started,
        )
    };
    Ok((report, ended.err()))
}

/// One job's account of one problem.
struct Account<'a> {
    campaign: &'a Campaign<'a>,
    python: Option<Engine<'a>>,
    native_time: Duration,
    python_time: Duration,
    guided_time: Duration,
}

/// Solver and reference go on while a job waits for Python.
struct NativeWork<'a> {
    campaigns: &'a [Campaign<'a>],
    budget: Budget,
    error: RefCell<Option<Error>>,
}

impl IdleWork for NativeWork<'_> {
    fn step(&self) -> bool {
        let open = self
            .campaigns
            .iter()
            .filter(|campaign| campaign.has_native_work(&self.budget));
        let next = open
            .min_by_key(|campaign| campaign.cases_done())
            .filter(|_| self.error.borrow().is_none());
        next.map(|campaign| self.error.replace(campaign.compare_batch().err()))
            .is_some()
    }
}

fn work(campaigns: &[Campaign], budget: Budget, stop: &Stop) -> Result<()> {
    let idle_work = NativeWork {
        campaigns,
        budget,
        error: RefCell::default(),
    };
    let accounts = campaigns.iter().map(|campaign| Account {
        campaign,
        python: campaign
            .engine()
            .map(|engine| engine.with_idle_work(&idle_work)),
        native_time: Duration::ZERO,
        python_time: Duration::ZERO,
        guided_time: Duration::ZERO,
    });
    let mut accounts: Vec<Account> = accounts.collect();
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
        let Some(index) = (0..accounts.len())
            .min_by_key(|&index| accounts[index].native_time + accounts[index].python_time)
        else {
            break;
        };
        let Account {
            campaign,
            python,
            native_time,
            python_time,
            guided_time,
        } = &mut accounts[index];
        let native_open = campaign.has_native_work(&budget);
        let started = Instant::now();
        let python_is_due = !native_open || *python_time <= *native_time * PYTHON_TIME_RATIO;
        if python_is_due
            && let Some(python) = python
            && let Some(case) = campaign.claim_python_case(&grace)
        {
            campaign.run_python(python, case)?;
            idle_work.error.take().map_or(Ok(()), Err)?;
            *python_time += started.elapsed();
        } else if native_open
            && *guided_time * GUIDED_TIME_RATIO < *native_time + *python_time
            && campaign.can_be_guided()
            && let Some(python) = python
        {
            campaign.run_guided(python, &budget)?;
            *guided_time += started.elapsed();
        } else if native_open {
            campaign.compare_batch()?;
            *native_time += started.elapsed();
        } else {
            accounts.swap_remove(index);
        }
    }
    Ok(())
}
