//! What an edited program must survive before it is offered as a repair.

use std::time::{Duration, Instant};

use banrye_oracle::{Ending, Program, Source};

use super::Patient;
use super::examples::Examples;
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::{Limits, Solution};
use banrye_engine::host::jobs::{self, lock};
use banrye_engine::judge::Sanitizer;
use banrye_engine::model::schedule::{self, Request, Scale};
use banrye_engine::search::{
    self, Goal, Guide, Investigation, Search, SearchOptions, Seeds, Stage, Sweep,
};

const LARGEST_CASES: usize = 2;
/// Guided turns and further blind cases take turns, for so long or so many times.
const ONWARD: (Duration, usize) = (Duration::from_millis(700), 400);
const BLIND_CASES_A_TURN: usize = 12;

pub enum Survival {
    Passes {
        cases: u64,
        has_met_largest: bool,
    },
    /// With the right answer.
    FailsOn(String, Vec<u8>),
    /// It does not compile, the sanitizer still objects, or the search proved nothing.
    Unfit,
}

/// Runs it as `check` would: on every input so far, and then on new ones from another seed.
pub fn survives(patient: &Patient, source: &Source, examples: &Examples) -> Result<Survival> {
    let Patient {
        problem, limits, ..
    } = *patient;
    let (tracer, sanitized) = (std::sync::OnceLock::new(), std::sync::OnceLock::new());
    let trace = || tracer.get_or_init(|| std::sync::Mutex::new(crate::tracer(source).ok()));
    let sanitize = || {
        sanitized.get_or_init(|| {
            let program = patient
                .is_undefined
                .then(|| Program::compile_sanitized(source, limits.memory_mb))?;
            Some(Solution::new(
                program.ok()??,
                Limits::new(None, Some(limits.memory_mb)),
            ))
        })
    };
    jobs::with_background(|background| {
        background.start(|| _ = (sanitize(), trace()));
        let solution = match Program::compile(source, limits.memory_mb) {
            Err(banrye_oracle::Error::Compile(_)) => return Ok(Survival::Unfit),
            program => Solution::new(program?, limits),
        };
        let (seed, seeds) = (!patient.seed, &Seeds::default());
        let investigation = Investigation {
            shrink_time: Duration::ZERO,
            ..Investigation::SILENT
        };
        // The caller's deadline ends it.
        let search = Search::new(
            problem,
            SearchOptions {
                cases: Some(u64::MAX),
                investigation,
                seeds: Some(seeds),
                ..SearchOptions::new(seed, patient.jobs)
            },
        );
        let refutes = |sources: search::Sources| match search.first(Sweep::Main(&solution), sources)
        {
            Err(Error::TrustedFails { .. } | Error::Confined(_)) => Ok(Some(Survival::Unfit)),
            found => found.map(|found| {
                found.map(|found| Survival::FailsOn(found.trial.input, found.trial.expected))
            }),
        };
        let known = examples
            .failing
            .iter()
            .chain(&examples.passing)
            .map(|example| &*example.input);
        let mut distinct = std::collections::HashSet::new();
        let known = Vec::from_iter(
            std::iter::once(patient.input)
                .chain(known)
                .chain(patient.history.iter().map(String::as_str))
                .filter(|input| distinct.insert(*input))
                .map(search::Source::Given),
        );
        let blind = |stage: Stage| stage.indices(problem.model);
        if let Some(refuted) = refutes(
            &mut known.iter().copied().chain(
                blind(Stage::Small)
                    .chain(blind(Stage::Middle))
                    .map(search::Source::Generated),
            ),
        )? {
            return Ok(refuted);
        }
        if patient.is_undefined {
            let (judge, mut sources) = (
                Sanitizer::default(),
                known
                    .iter()
                    .copied()
                    .take(200)
                    .chain(blind(Stage::Boundary).map(search::Source::Generated)),
            );
            let objection = sanitize()
                .as_ref()
                .map(|sanitized| search.first(Sweep::Extra(sanitized, &judge), &mut sources))
                .transpose()?;
            if !matches!(objection, Some(None)) {
                return Ok(Survival::Unfit);
            }
        }
        // The trusted program is not traced, since a hint may rest only on its answers.
        let guide = Guide::new(
            problem,
            seed,
            [lock(trace()).take(), None],
            seeds,
            std::iter::empty(),
        );
        let (started, mut onward) = (
            Instant::now(),
            blind(Stage::Onward { all: false })
                .filter(|&index| Request::for_index(index).scale <= Scale::Medium),
        );
        let mut turns = (0..ONWARD.1)
            .take_while(|_| started.elapsed() < ONWARD.0)
            .flat_map(|_| {
                let guided = guide
                    .can_pursue(Goal::Explore)
                    .then_some(search::Source::Guided(&guide, Goal::Explore));
                Vec::from_iter(
                    onward
                        .by_ref()
                        .take(BLIND_CASES_A_TURN)
                        .map(search::Source::Generated)
                        .chain(guided),
                )
            });
        if let Some(refuted) = refutes(&mut turns)? {
            return Ok(refuted);
        }
        let mut largest = (0..)
            .filter(|&index| Request::for_index(index).scale == Scale::Largest)
            .take(LARGEST_CASES);
        if let Some(refuted) = refutes(&mut largest.clone().map(search::Source::Generated))? {
            return Ok(refuted);
        }
        let statistics = lock(&search.statistics);
        let has_met_largest =
            statistics.is_used_up || lock(&search.reach).notes("").next().is_none();
        // What a brute force cannot answer, the edit must at least get through.
        let finishes = |index| {
            Ok::<_, Error>(
                solution
                    .fresh(&schedule::case(problem.model, seed, index)?)?
                    .ending
                    == Ending::Exited(0),
            )
        };
        if !has_met_largest
            && !largest.try_fold(true, |so_far, index| {
                Ok::<_, Error>(so_far && finishes(index)?)
            })?
        {
            return Ok(Survival::Unfit);
        }
        Ok(Survival::Passes {
            cases: statistics.cases,
            has_met_largest,
        })
    })
}
