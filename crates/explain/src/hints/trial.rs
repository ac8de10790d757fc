//! What an edited program must survive before it is offered as a repair.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use banrye_choices::size_of;
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::Solution;
use banrye_engine::host::jobs::{self, lock};
use banrye_engine::model::schedule::{Request, Scale};
use banrye_engine::search::Source::{Generated, Given, Guided};
use banrye_engine::search::{
    Guide, Investigation, Problem, Search, SearchOptions, Seeds, Sources, Stage, Sweep,
};
use banrye_oracle::{Program, Source};
use itertools::{Itertools, chain};

use super::Patient;
use super::examples::Examples;
use crate::{Inspection, Inspector};

/// Guided turns and further blind cases take turns, for so long or so many times.
const ONWARD: (Duration, usize) = (Duration::from_millis(500), 400);
const BLIND_CASES_A_TURN: usize = 12;
/// Each kind of small case may take this share of the time that is left, or this long if that is more.
const STRETCH: (u32, Duration) = (4, Duration::from_millis(400));
/// A program that is too slow for all the small cases must pass this many, and be tried for this long.
const LEAST_TRIAL: (u64, Duration) = (30, Duration::from_secs(1));
const MOST_INSPECTED: usize = 200;
const LARGEST_SMALL: usize = 200;

const NO_ANSWERS: &str = "nobody could answer the inputs that failed, so on those the edited program was only seen to end well";
const NO_LARGE_ANSWERS: &str = "the trusted program is too slow for the largest cases, so on those the edited program was only seen to finish";
const NO_TIME: &str =
    "time ran out before the edited program had met every kind of case; --hint-time allows more";

pub enum Survival {
    Passes {
        cases: u64,
        caveats: Vec<&'static str>,
    },
    /// With the right answer, if there is one.
    FailsOn(String, Option<Vec<u8>>),
    /// It does not compile, another build still objects, or the search proved nothing.
    Unfit,
}

macro_rules! unless_refuted {
    ($search:expr, $solution:expr, $sources:expr) => {
        if let Some(refuted) = refutation($search, $solution, &mut $sources)? {
            return Ok(refuted);
        }
    };
}

fn refutation(search: &Search, solution: &Solution, sources: Sources) -> Result<Option<Survival>> {
    match search.first(Sweep::Main(&[solution]), sources) {
        Err(Error::TrustedFails { .. } | Error::Confined(_)) => Ok(Some(Survival::Unfit)),
        // It was about to be confirmed, so the edit must not pass for want of time.
        Err(Error::Interrupted) => Ok(Some(Survival::Unfit)),
        found => Ok(found?.map(|it| it.trial).map(|trial| {
            Survival::FailsOn(trial.input, trial.is_answered.then_some(trial.expected))
        })),
    }
}

/// Notes in `is_cut` that some were left out.
fn for_a_stretch<T>(
    stretch: Duration,
    is_cut: &AtomicBool,
    cases: impl Iterator<Item = T>,
) -> impl Iterator<Item = T> {
    let started = Instant::now();
    cases.take_while(move |_| {
        let is_over = started.elapsed() > stretch;
        is_cut.fetch_or(is_over, Relaxed);
        !is_over
    })
}

/// Runs it as `check` would: on every input so far, and then on new ones from another seed.
/// Unless the edit `is_about_size`, a slow program need not meet them all by the `deadline`.
pub fn survives(
    patient: &Patient,
    source: &Source,
    examples: &Examples,
    is_about_size: bool,
    deadline: Instant,
) -> Result<Survival> {
    let (model, limits) = (patient.problem.model, patient.solution.limits);
    let inspection = match patient.is_undefined {
        true => Inspection::Sanitizer,
        false => Inspection::of(patient.symptom),
    };
    let inspector = Inspector::new(
        patient.judge_of_twins,
        model,
        Some(source.clone()),
        limits.memory_mb,
    );
    let tracer = OnceLock::new();
    let trace = || tracer.get_or_init(|| Mutex::new(crate::tracer(source).ok()));
    // The examples bring the answers that no trusted program is there to give.
    let seen = || chain(&examples.failing, &examples.passing);
    let with_examples = patient.problem.trusted.is_none().then(|| {
        let mut known = patient.problem.known.cloned().unwrap_or_default();
        known.extend(seen().filter_map(|it| Some((it.input.clone(), it.expected.clone()?))));
        known
    });
    let problem = Problem {
        known: with_examples.as_ref().or(patient.problem.known),
        ..patient.problem
    };
    jobs::with_background(|background| {
        background.start(|| _ = (inspector.build(inspection), trace()));
        let solution = &match Program::compile(source, limits.memory_mb) {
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
        let (compared, premises) = (
            &Search::new(problem, options),
            patient.premises.cloned().unwrap_or_default(),
        );
        *lock(&compared.reach) = patient.reach.clone();
        let judge = inspector.unaided(solution, &premises);
        let unaided = &compared.beside(&judge);
        let lead = if problem.trusted.is_some() {
            compared
        } else {
            unaided
        };
        let blind = |stage: Stage| stage.indices(model).map(Generated);

        let is_answered = |input: &&String| {
            problem.knows(input)
                || problem
                    .trusted
                    .is_some_and(|it| size_of(input) <= it.largest())
        };
        let own = seen()
            .filter(|it| it.expected.is_some())
            .map(|it| &it.input);
        let earlier = chain(own, patient.history).filter(is_answered).unique();
        let (earlier, large): (Vec<_>, Vec<_>) =
            earlier.partition(|input| size_of(input) <= LARGEST_SMALL);
        let earlier = earlier.into_iter().map(|input| Given(input)).collect_vec();
        let failed = chain(
            [patient.input],
            examples.failing.iter().map(|it| &*it.input),
        )
        .map(Given);
        match patient.premises {
            Some(_) => unless_refuted!(unaided, solution, failed.clone()),
            None => unless_refuted!(compared, solution, failed.clone()),
        }
        if banrye_oracle::must_stop() {
            return Err(Error::Interrupted);
        }
        let first_run = Instant::now();
        // An edit of a size needs its time for the large cases.
        let shares = STRETCH.0 * if is_about_size { 3 } else { 1 };
        let stretch = (deadline.saturating_duration_since(Instant::now()) / shares).max(STRETCH.1);
        let is_cut = &AtomicBool::new(false);
        unless_refuted!(
            compared,
            solution,
            for_a_stretch(stretch, is_cut, earlier.iter().copied())
        );
        unless_refuted!(
            lead,
            solution,
            for_a_stretch(stretch, is_cut, blind(Stage::Small))
        );
        if inspection != Inspection::Unaided {
            let new = blind(if inspection == Inspection::Rerun {
                Stage::Shaped { is_full: false }
            } else {
                Stage::Boundary
            });
            let mut sources = chain(failed, earlier.iter().copied())
                .take(MOST_INSPECTED)
                .chain(new);
            match inspector.first(inspection, (unaided, &mut sources), solution, &premises)? {
                Some(None) => {}
                // An edit may leave no narrow integer to widen.
                None if inspection == Inspection::Wider && inspector.build(inspection).is_ok() => {}
                _ => return Ok(Survival::Unfit),
            }
            // The fault may show in no other build, so none of this may be left out.
            if banrye_oracle::must_stop() {
                return Err(Error::Interrupted);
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
        let is_small = |&index: &u64| {
            let request = Request::for_index(index);
            request.scale <= Scale::Medium && model.planned_size(request) <= Some(LARGEST_SMALL)
        };
        let mut onward = Stage::Onward { all: false }.indices(model).filter(is_small);
        let turn = |_| {
            let blind = onward.by_ref().take(BLIND_CASES_A_TURN).map(Generated);
            blind
                .chain(guide.can_steer().then_some(Guided(&guide)))
                .collect_vec()
        };
        let in_time = jobs::within(ONWARD.0, 0..ONWARD.1);
        unless_refuted!(lead, solution, in_time.flat_map(turn));

        if banrye_oracle::must_stop() && first_run.elapsed() < LEAST_TRIAL.1 {
            return Err(Error::Interrupted);
        }
        unless_refuted!(
            compared,
            solution,
            large.into_iter().map(|input| Given(input))
        );
        unless_refuted!(
            lead,
            solution,
            chain(
                blind(Stage::Middle),
                blind(Stage::Shaped { is_full: false })
            )
        );
        // The highest values, and then any.
        let largest = || {
            let any = (0..).filter(|&index| Request::for_index(index).scale == Scale::Largest);
            let shaped = Stage::Shaped { is_full: true }.indices(model).take(1);
            shaped.chain(any).take(2).map(Generated)
        };
        unless_refuted!(lead, solution, largest());
        let is_limited =
            lock(&compared.reach).is_limited() && !lock(&compared.statistics).is_used_up;
        if is_limited {
            unless_refuted!(unaided, solution, largest());
        }

        let cases = lock(&compared.statistics).cases + lock(&unaided.statistics).cases;
        let is_late = banrye_oracle::must_stop();
        let is_partial = is_late || is_cut.load(Relaxed);
        if is_late && is_about_size || is_partial && cases < LEAST_TRIAL.0 || jobs::interrupted() {
            return Err(Error::Interrupted);
        }
        let caveats = [
            problem.trusted.is_none().then_some(NO_ANSWERS),
            is_partial.then_some(NO_TIME),
            (is_limited && !is_late).then_some(NO_LARGE_ANSWERS),
        ];
        Ok(Survival::Passes {
            cases,
            caveats: caveats.into_iter().flatten().collect(),
        })
    })
}
