//! The settings of a check, read from the arguments once.

use std::path::PathBuf;
use std::time::Duration;

use banrye_engine::error::{Error, Result};
use banrye_engine::exec::{Limits, ProgramSpec};
use banrye_engine::search::SHRINK_TIME;
use banrye_engine::store::SavedProblem;

use crate::args;
use crate::problems::Problems;
use crate::setup::{ProblemSpec, Setup};

/// How programs are checked.
#[derive(Clone)]
pub struct Options {
    pub program: ProgramSpec,
    pub seed: u64,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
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
            program: ProgramSpec::File(String::new()),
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

    pub fn of(args: &args::Check) -> Result<Options> {
        let program = ProgramSpec::chosen(args.program.clone(), args.command.clone());
        Ok(Options {
            program: program
                .ok_or_else(|| Error::Usage("check needs a program, or -c and a command".into()))?,
            shrink_time: args.shrink_time.unwrap_or(SHRINK_TIME),
            small: args.small,
            sanitize: !args.no_sanitize,
            guided: !args.blind,
            input: args.input.clone(),
            out: args.out.out.clone(),
            ..Options::new(&args.seed, &args.budget, &args.jobs, &args.limits)
        })
    }

    /// Those that the user states, and else the package's.
    pub fn limits(&self, setup: &Setup, program: &ProgramSpec) -> Limits {
        setup.package.limits.of(program, self.tle, self.mle)
    }
}

pub fn spec_of(args: &args::Check, problems: &Problems) -> ProblemSpec {
    let named = ProblemSpec::of(&args.problem, problems);
    let saved = SavedProblem {
        trusted: args.trusted.clone(),
        checker: args.checker.clone(),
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
        tested: args.program.clone(),
        ..named
    }
}
