//! One problem's part of a `diff` run, shared by all jobs.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::Options;
use crate::builtin::Builtin;
use crate::builtin::compare::{Disagreement, compare, compare_each, reference_alone};
use crate::builtin::posts::Python;
use crate::commands::findings::{Findings, NO_INDEX};
use crate::commands::native;
use crate::engine::{Engine, Goal, Guide, Investigation, Seeds};
use crate::error::Result;
use crate::exec::{Limits, Tracer};
use crate::host::files;
use crate::host::jobs::{Budget, lock};
use crate::host::panics::catching;
use crate::host::shard::Shard;
use crate::judge::Verdict;
use crate::model::schedule::{self, Request};
use crate::setup::builtin_problem;
use crate::store::{Branches, Digest, Failure, Found, ProblemReport};

/// Cases claimed at a time: a few milliseconds of work.
const BATCH: u64 = 19;

/// A program that hangs on most cases would otherwise never let a run with `--cases` end.
const MOST_PYTHON_HANGS: u64 = 25;

/// For tracing the cases that the guide has not got to.
const TRACING_TIME: std::time::Duration = std::time::Duration::from_millis(200);

pub struct Campaign<'a> {
    problem: &'static dyn Builtin,
    options: &'a Options,
    shard: Shard,

    python: Option<Python>,
    guide: Option<Guide<'a>>,
    seeds: &'a Seeds,
    /// How many cases this shard is to run.
    pub wanted: u64,
    claimed: AtomicU64,
    python_claimed: Mutex<u64>,
    python_hangs: AtomicU64,
    native_hung: AtomicBool,
    tally: Mutex<Tally>,
    pub findings: Findings<'a>,
}

#[derive(Default)]
struct Tally {
    cases: u64,
    python_share: u64,
    python_cases: u64,
    guided_cases: u64,
    digest: Digest,
}

impl<'a> Campaign<'a> {
    pub fn new(
        problem: &'static dyn Builtin,
        options: &'a Options,
        seeds: &'a Seeds,
    ) -> Result<Self> {
        let shard = options.shard.unwrap_or(Shard::WHOLE);
        let python = options
            .python
            .then(|| Python::load(problem, options.posts.as_deref(), Limits::DEFAULT));
        let python = python.transpose()?;
        let tracer = python
            .as_ref()
            .and_then(|python| Tracer::build(&python.source).ok());
        // Each shard explores in its own way.
        let seed = options.seed ^ shard.number;
        let guide = tracer.map(|tracer| {
            Guide::new(
                builtin_problem(problem),
                seed,
                [Some(tracer), None],
                seeds,
                std::iter::empty(),
            )
        });
        let found = Found {
            posts: options
                .posts
                .as_deref()
                .filter(|_| options.python)
                .map(files::absolute),
            ..Found::by("diff", Some(options.seed))
        };
        Ok(Campaign {
            problem,
            options,
            shard,

            python,
            guide,
            seeds,
            wanted: shard.share_of(options.cases.unwrap_or(u64::MAX / 2)),
            claimed: AtomicU64::new(0),
            python_claimed: Mutex::new(0),
            python_hangs: AtomicU64::new(0),
            native_hung: AtomicBool::new(false),
            tally: Mutex::default(),
            findings: Findings::new(&options.out, problem.name(), found),
        })
    }

    pub fn engine(&self) -> Option<Engine<'_>> {
        self.python
            .as_ref()
            .map(|python| Engine::new(builtin_problem(self.problem), &python.solution))
    }

    pub fn cases_done(&self) -> u64 {
        lock(&self.tally).cases
    }

    /// However short the time, the first batch is compared.
    pub fn has_native_work(&self, budget: &Budget) -> bool {
        let claimed = self.claimed.load(Relaxed);
        claimed < self.wanted
            && (claimed == 0 || !budget.is_out_of_time())
            && !self.native_hung.load(Relaxed)
    }

    /// Compares solver and reference on the next cases. Short of a hang, a claimed batch is always
    /// finished, so the cases of a run have no gaps.
    pub fn compare_batch(&self) -> Result<()> {
        let start = self.claimed.fetch_add(BATCH, Relaxed);
        let indices =
            (start..self.wanted.min(start + BATCH)).map(|position| self.shard.index(position));
        let cases: Vec<String> = (indices.clone())
            .map(|index| schedule::case(self.problem, self.options.seed, index))
            .collect::<Result<_>>()?;
        let results = compare_each(self.problem, &cases)?;
        for ((index, case), compared) in indices.zip(&cases).zip(results) {
            let digest = native::digest(case, &compared);
            let mut tally = lock(&self.tally);
            tally.cases += 1;
            tally.python_share += u64::from(Request::for_index(index).is_in_slow_share());
            tally.digest += digest;
            drop(tally);
            if let Err(disagreement) = compared {
                self.report_native(*disagreement, index)?;
            }
        }
        Ok(())
    }

    fn report_native(&self, disagreement: Disagreement, index: u64) -> Result<()> {
        self.native_hung.fetch_or(disagreement.is_hang(), Relaxed);
        let symptom = disagreement.symptom.clone();
        let failure = || (disagreement.shrunk(self.problem)).into_failure(self.engine().as_ref());
        let hit = self
            .findings
            .hit("native", symptom, index, || Ok(Some(failure())));
        hit.map(drop)
    }

    /// The next index in Python's share that the other cursor has passed.
    pub fn claim_python_case(&self, budget: &Budget) -> Option<u64> {
        let end = self.claimed.load(Relaxed).min(self.wanted);
        let mut claimed = lock(&self.python_claimed);
        if *claimed > 0 && budget.is_out_of_time()
            || self.python_hangs.load(Relaxed) >= MOST_PYTHON_HANGS
            || self.native_hung.load(Relaxed)
        {
            return None;
        }
        let shared =
            |&position: &u64| Request::for_index(self.shard.index(position)).is_in_slow_share();
        let position = (*claimed..end).find(shared);
        *claimed = position.map_or(end.max(*claimed), |position| position + 1);
        position.map(|position| self.shard.index(position))
    }

    pub fn run_python(&self, python: &mut Engine, index: u64) -> Result<()> {
        let case = schedule::case(self.problem, self.options.seed, index)?;
        // Without a right answer there is nothing to compare; the other cursor reports why.
        if reference_alone(self.problem, &case)?.flatten().is_none() {
            return Ok(());
        }
        let trial = python.search(&case)?;
        lock(&self.tally).python_cases += 1;
        self.seeds.add(&case);
        // Where solver and reference part, Python's vote belongs to that finding.
        if !trial.failed() || compare(self.problem, &case)?.is_err() {
            return Ok(());
        }
        let slow = matches!(trial.verdict(), Verdict::Tle | Verdict::Mle | Verdict::Ole);
        let counted = self
            .findings
            .hit("python", trial.symptom().clone(), index, || {
                Ok(python
                    .investigate(trial, Investigation::SILENT)?
                    .map(|finding| Failure::of("python", &finding)))
            })?;
        self.python_hangs
            .fetch_add(u64::from(slow && counted), Relaxed);
        Ok(())
    }

    /// A finding in hand is enough, and a wrong program would only be found wrong again.
    pub fn can_be_guided(&self) -> bool {
        self.guide.is_some() && self.findings.count() == 0 && lock(&self.tally).python_cases > 0
    }

    /// Compares all three on a case that Python's feedback leads to.
    pub fn run_guided(&self, python: &mut Engine, budget: &Budget) -> Result<()> {
        let proposal = self.guide.as_ref().map(|guide| {
            catching(|| guide.propose(Goal::Explore, usize::MAX, &|| budget.is_out_of_time()))
        });
        // A panic of the reference is for the blind cases to report.
        let Some(case) = proposal.and_then(Result::ok).transpose()?.flatten() else {
            return Ok(());
        };
        lock(&self.tally).guided_cases += 1;
        if let Err(disagreement) = compare(self.problem, &case)? {
            return self.report_native(*disagreement, NO_INDEX);
        }
        let trial = python.search(&case)?;
        if trial.failed() {
            self.findings
                .hit("python", trial.symptom().clone(), NO_INDEX, || {
                    Ok(python
                        .investigate(trial, Investigation::SILENT)?
                        .map(|finding| Failure::of("python", &finding)))
                })?;
        }
        Ok(())
    }

    fn branches(&self) -> Option<Branches> {
        let guide = self.guide.as_ref()?;
        Some(Branches {
            total: guide.tested()?.blocks().len(),
            missed: guide.unreached_blocks(TRACING_TIME).ok()??,
        })
    }

    pub fn report(&self) -> ProblemReport {
        let tally = lock(&self.tally);
        let mut report = ProblemReport {
            problem: self.problem.name().to_owned(),
            cases: tally.cases,
            python_cases: tally.python_cases,
            guided_cases: tally.guided_cases,
            branches: self.branches(),
            python_skipped: tally.python_share.saturating_sub(tally.python_cases),
            digest: tally.digest,
            failures: self.findings.failures(),
            ..ProblemReport::default()
        };
        if let Some(python) = &self.python {
            report.ran_with(python);
        }
        if self.native_hung.load(Relaxed) {
            report.notes.push(native::STOPPED_BY_HANG.into());
        }
        if self.python_hangs.load(Relaxed) >= MOST_PYTHON_HANGS {
            report.notes.push(format!(
                "Python got no more cases after {MOST_PYTHON_HANGS} ran into a limit"
            ));
        }
        report
    }
}
