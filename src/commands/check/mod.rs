//! `check`: a smallest input on which the user's program is wrong, and why.

mod examine;
mod given;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use self::examine::Examination;
use crate::engine::{KnownAnswers, Problem};
use crate::error::{Error, Result};
use crate::exec::{Limits, ProgramSpec};
use crate::host::jobs;
use crate::report::check::Outcome;
use crate::setup::Setup;
use crate::store::{self, FORMAT, Failure, Found, Rerun, SavedVerdict};

pub struct Options {
    pub program: ProgramSpec,
    pub seed: u64,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub shrink_time: Duration,
    pub jobs: usize,
    pub limits: Limits,
    pub small: bool,
    pub sanitize: bool,
    pub input: Option<PathBuf>,
    pub tests: Option<PathBuf>,
    pub out: PathBuf,
}

/// The outcome, and the error that kept its counterexample from being saved, if any.
pub fn run(setup: &Setup, options: &Options) -> Result<(Outcome, Option<Error>)> {
    let started = Instant::now();
    let mut outcome = Outcome {
        format: FORMAT,
        seed: options.seed,
        problem: setup.problem().model.name().to_owned(),
        program: options.program.name().to_owned(),
        verdict: SavedVerdict::Ac,
        cases: 0,
        most_values: 0,
        largest: Default::default(),
        failure: None,
        diagnosis: Vec::new(),
        notes: setup.notes.clone(),
        interrupted: false,
        seconds: 0.0,
    };
    let mut known = KnownAnswers::new();
    let given = given::cases(setup, &mut known, options, &mut outcome.notes)?;
    match options.program.prepare(options.limits) {
        Ok(solution) => {
            let mut examination = Examination {
                problem: Problem {
                    known: Some(&known),
                    ..setup.problem()
                },
                builtin: setup.builtin(),
                options,
                solution: &solution,
                outcome: &mut outcome,
            };
            examination
                .run(&given)
                .map_err(|error| save_trusted_crash(error, setup, options))?;
        }
        Err(banrye_oracle::Error::Compile(said)) => {
            outcome.failure = Some(Failure::of_compiler(&outcome.program, &said))
        }
        Err(error) => return Err(error.into()),
    }
    let mut unsaved = None;
    if let Some(failure) = &mut outcome.failure {
        outcome.verdict = failure.verdict;
        if failure.verdict != SavedVerdict::Ce {
            unsaved = store::save(
                &options.out,
                &outcome.problem,
                failure,
                &found(setup, &options.program, options),
            )
            .err();
        }
    }
    outcome.interrupted = jobs::interrupted();
    outcome.seconds = started.elapsed().as_millis() as f64 / 1000.0;
    Ok((outcome, unsaved))
}

fn found(setup: &Setup, program: &ProgramSpec, options: &Options) -> Found {
    let rerun = Rerun {
        program: program.anchored().into(),
        setup: setup.spec.anchored().into(),
        tle: options.limits.time.map(|time| time.as_secs_f64()),
        mle: Some(options.limits.memory_mb),
    };
    Found {
        rerun: Some(rerun),
        ..Found::by("check", Some(options.seed))
    }
}

/// A crash of the trusted program says nothing about the user's, but its input is worth keeping.
fn save_trusted_crash(error: Error, setup: &Setup, options: &Options) -> Error {
    let (Error::TrustedFails { input, run, .. }, Some(trusted)) = (&error, &setup.trusted) else {
        return error;
    };
    let mut failure = Failure::of_trusted(input, run);
    let saved = store::save(
        &options.out,
        setup.problem().model.name(),
        &mut failure,
        &found(setup, &trusted.0, options),
    );
    Error::Harness(match saved {
        Ok(()) => format!(
            "{error}\nthe input is saved as {}",
            failure.path.unwrap_or_default()
        ),
        Err(unsaved) => format!("{error}\n{unsaved}; the input was:\n{input}"),
    })
}
