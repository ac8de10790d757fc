//! What an edited program must survive before it is offered as a repair.

use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use banrye_oracle::{Ending, Program, Source};
use itertools::{Itertools, chain};

use super::examples::Examples;
use super::{Patient, all_hold};
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::{Limits, Solution};
use banrye_engine::host::jobs::{self, lock};
use banrye_engine::judge::Sanitizer;
use banrye_engine::model::schedule::{self, Request, Scale};
use banrye_engine::search::Source::{Generated, Given, Guided};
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
    let (problem, limits) = (patient.problem, patient.limits);
    let (tracer, sanitized) = (OnceLock::new(), OnceLock::new());
    let trace = || tracer.get_or_init(|| Mutex::new(crate::tracer(source).ok()));
    let build_sanitized = || {
        let program = Program::compile_sanitized(source, limits.memory_mb).ok()??;
        let limits = Limits::new(None, Some(limits.memory_mb));
        Some(Solution::new(program, limits))
    };
    let sanitize = || sanitized.get_or_init(|| patient.is_undefined.then(build_sanitized)?);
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
        let options = SearchOptions {
            cases: Some(u64::MAX),
            investigation,
            seeds: Some(seeds),
            ..SearchOptions::new(seed, patient.jobs)
        };
        let search = Search::new(problem, options);
        let refutes = |sources: search::Sources| match search.first(Sweep::Main(&solution), sources)
        {
            Err(Error::TrustedFails { .. } | Error::Confined(_)) => Ok(Some(Survival::Unfit)),
            Err(error) => Err(error),
            Ok(found) => Ok(found.map(|it| Survival::FailsOn(it.trial.input, it.trial.expected))),
        };
        let seen = chain(&examples.failing, &examples.passing).map(|example| &example.input);
        let seen = seen.chain(patient.history).map(String::as_str);
        let known = Vec::from_iter(chain([patient.input], seen).unique().map(Given));
        let blind = |stage: Stage| stage.indices(problem.model);
        let new = chain(blind(Stage::Small), blind(Stage::Middle)).map(Generated);
        if let Some(refuted) = refutes(&mut known.iter().copied().chain(new))? {
            return Ok(refuted);
        }
        if patient.is_undefined {
            let Some(sanitized) = sanitize() else {
                return Ok(Survival::Unfit);
            };
            let judge = Sanitizer::default();
            let boundary = blind(Stage::Boundary).map(Generated);
            let mut sources = known.iter().copied().take(200).chain(boundary);
            let objection = search.first(Sweep::Extra(sanitized, &judge), &mut sources)?;
            if objection.is_some() {
                return Ok(Survival::Unfit);
            }
        }
        // The trusted program is not traced, since a hint may rest only on its answers.
        let tracers = [lock(trace()).take(), None];
        let guide = Guide::new(problem, seed, tracers, seeds, std::iter::empty());
        let started = Instant::now();
        let mut onward = blind(Stage::Onward { all: false })
            .filter(|&index| Request::for_index(index).scale <= Scale::Medium);
        let turn = |_| {
            let can_explore = guide.can_pursue(Goal::Explore);
            let guided = can_explore.then_some(Guided(&guide, Goal::Explore));
            let blind = onward.by_ref().take(BLIND_CASES_A_TURN).map(Generated);
            blind.chain(guided).collect_vec()
        };
        let in_time = (0..ONWARD.1).take_while(|_| started.elapsed() < ONWARD.0);
        if let Some(refuted) = refutes(&mut in_time.flat_map(turn))? {
            return Ok(refuted);
        }
        let largest = (0..)
            .filter(|&index| Request::for_index(index).scale == Scale::Largest)
            .take(LARGEST_CASES);
        if let Some(refuted) = refutes(&mut largest.clone().map(Generated))? {
            return Ok(refuted);
        }
        let statistics = lock(&search.statistics);
        let has_met_largest =
            statistics.is_used_up || lock(&search.reach).notes("").next().is_none();
        // What a brute force cannot answer, the edit must at least get through.
        let finishes = |index| {
            let run = solution.fresh(&schedule::case(problem.model, seed, index)?)?;
            Ok(run.ending == Ending::Exited(0))
        };
        if !has_met_largest && !all_hold(largest, finishes)? {
            return Ok(Survival::Unfit);
        }
        Ok(Survival::Passes {
            cases: statistics.cases,
            has_met_largest,
        })
    })
}
