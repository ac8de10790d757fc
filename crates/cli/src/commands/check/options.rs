//! The settings of a check, read from the arguments once.

use std::path::PathBuf;
use std::time::Duration;

use banrye_engine::exec::{Limits, ProgramSpec};
use banrye_engine::search::SHRINK_TIME;
use banrye_engine::store::SavedProblem;

use crate::args;
use crate::problems::Problems;
use crate::setup::{ProblemSpec, Setup};

const LEAST_SHARE: f64 = 0.2;

/// How programs are checked.
#[derive(Clone)]
pub struct Options {
    pub seed: u64,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    /// Without either, the budget as a multiple of that for one program on a whole problem.
    pub share: f64,
    pub shrink_time: Duration,
    pub jobs: usize,
    pub tle: Option<Duration>,
    pub mle: Option<u64>,
    pub small: bool,
    pub sanitize: bool,
    /// Whether the programs steer the search.
    pub guided: bool,
    pub input: Option<PathBuf>,
    pub out: PathBuf,
}

impl Options {
    /// As for one of an audit's submissions.
    pub fn new(
        seed: &args::Seed,
        budget: &args::Budget,
        jobs: &args::Jobs,
        limits: &args::RunLimits,
    ) -> Options {
        Options {
            share: 1.0,
            seed: seed.or_random(),
            cases: budget.cases,
            time: budget.time,
            shrink_time: SHRINK_TIME,
            jobs: jobs.count(),
            tle: limits.tle,
            mle: limits.mle,
            small: false,
            sanitize: false,
            guided: true,
            input: None,
            out: "counterexamples".into(),
        }
    }

    pub fn of(args: &args::Check) -> Options {
        Options {
            shrink_time: args.shrink_time.unwrap_or(SHRINK_TIME),
            small: args.small,
            sanitize: !args.no_sanitize,
            guided: !args.blind,
            input: args.input.clone(),
            out: args.out.out.clone(),
            ..Options::new(&args.seed, &args.budget, &args.jobs, &args.limits)
        }
    }

    /// For one of so many subtasks, which share the time.
    pub fn for_one_of(&self, count: usize) -> Options {
        Options {
            time: self.time.map(|time| time / count as u32),
            share: self.share * (1.0 / count as f64).max(LEAST_SHARE),
            ..self.clone()
        }
    }

    /// Those that the user states, and else the package's.
    pub fn limits(&self, setup: &Setup, program: &ProgramSpec) -> Limits {
        setup.package.limits.of(program, self.tle, self.mle)
    }
}

pub fn spec_of(
    args: &args::Check,
    problems: &Problems,
    tested: Option<&ProgramSpec>,
) -> ProblemSpec {
    let named = ProblemSpec::of(&args.problem, problems);
    let saved = SavedProblem {
        trusted: args.trusted.clone(),
        checker: args.checker.clone(),
        interactor: args.interactor.clone(),
        subtask: args.subtask.subtask.clone(),
        tolerance: args.tolerance,
        validators: args.filters.validators.clone(),
        ignore_case: args.ignore_case,
        ignore_spacing: args.ignore_spacing,
        ..named.saved
    };
    ProblemSpec {
        saved,
        tests: args.tests.clone(),
        limits: args.statement.limits_file.clone(),
        tested: tested
            .filter(|it| matches!(it, ProgramSpec::File(_)))
            .map(|it| it.name().into()),
        ..named
    }
}
