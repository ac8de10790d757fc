//! `strength`: how quickly the generators expose each catalogued fault.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use banrye_choices::Draw;

use crate::args::Strength as Options;
use crate::problems::{Problems, builtin};
use crate::report::strength::{FaultStrength, ProblemStrength, RuleCount, Strength};
use banrye_engine::error::{Error, Result};
use banrye_engine::host::jobs::{self, lock};
use banrye_engine::model::schedule::{self, Request, Scale};
use banrye_engine::store::FORMAT;
use banrye_problems::Builtin;

/// Uniform cases are large and expose the rare faults never, so they get fewer seeds.
const UNIFORM_SEEDS: u64 = 3;

/// One stream of cases: a problem, whether it is uniform, and how far its seed is from the first.
type Stream = (usize, bool, u64);

#[derive(Default)]
struct Measured {
    needed: Vec<Option<u64>>,
    fired: Vec<(&'static str, u64)>,
}

pub fn run(options: &Options, problems: &Problems) -> Result<Strength> {
    let problems: Vec<_> = problems
        .chosen(&options.problems)?
        .into_iter()
        .map(builtin)
        .collect::<Result<_>>()?;
    let seed = options.seed.or_random();
    let streams: Vec<Stream> = (0..problems.len())
        .flat_map(|problem| {
            let uniform =
                (0..options.seeds.min(UNIFORM_SEEDS)).map(move |seed| (problem, true, seed));
            uniform.chain((0..options.seeds).map(move |seed| (problem, false, seed)))
        })
        .collect();
    let (next, results) = (AtomicUsize::new(0), Mutex::new(BTreeMap::new()));
    let job = |_: &jobs::Stop| {
        while let Some(&stream) = streams.get(next.fetch_add(1, Relaxed)) {
            let measured = measure(problems[stream.0], stream, seed, options.cases)?;
            lock(&results).insert(stream, measured);
        }
        Ok(())
    };
    jobs::run(options.jobs.count(), job, || {
        (
            lock(&results).len() as f64 / streams.len() as f64,
            String::new(),
        )
    })?;
    let results = lock(&results);
    if results.len() < streams.len() {
        return Err(Error::Interrupted);
    }
    let problems: Vec<_> = problems
        .iter()
        .enumerate()
        .map(|(index, problem)| gather(*problem, index, &results))
        .collect();
    let faults = || problems.iter().flat_map(|problem| &problem.faults);
    Ok(Strength {
        format: FORMAT,
        seed,
        seeds: options.seeds,
        cases: options.cases,
        median: ranked(faults().flat_map(|fault| &fault.cases), 0.5),
        uniform_median: ranked(faults().flat_map(|fault| &fault.uniform_cases), 0.5),
        problems,
    })
}

fn measure(
    problem: &dyn Builtin,
    (_, uniform, offset): Stream,
    seed: u64,
    cases: u64,
) -> Result<Measured> {
    let seed = seed.wrapping_add(offset);
    let variants: Vec<_> = problem
        .faults()
        .iter()
        .filter_map(|fault| problem.variant(&[fault.id]))
        .collect();
    let mut measured = Measured {
        needed: vec![None; variants.len()],
        fired: Vec::new(),
    };
    for index in 0..cases {
        if jobs::interrupted() {
            return Err(Error::Interrupted);
        }
        if offset > 0 && !measured.needed.contains(&None) {
            break;
        }
        let case = match uniform {
            true => problem.generate(
                &mut Draw::seeded("uniform", seed, index),
                Request {
                    scale: Scale::Uniform,
                    nth: index,
                },
            )?,
            false => schedule::case(problem, seed, index)?,
        };
        let answer = Ok(problem.solve_by_reference(&case).map_err(Error::Harness)?);
        for (variant, needed) in variants.iter().zip(&mut measured.needed) {
            if needed.is_none() && variant.play(&case) != answer {
                *needed = Some(index + 1);
            }
        }
        if offset == 0 {
            let fired = problem.rules_fired(&case);
            measured.fired.resize(fired.len(), ("", 0));
            for (sum, (rule, fired)) in measured.fired.iter_mut().zip(fired) {
                *sum = (rule, sum.1 + u64::from(fired));
            }
        }
    }
    Ok(measured)
}

fn gather(
    problem: &dyn Builtin,
    index: usize,
    results: &BTreeMap<Stream, Measured>,
) -> ProblemStrength {
    let streams = |uniform| {
        results
            .range((index, uniform, 0)..=(index, uniform, u64::MAX))
            .map(|(_, measured)| measured)
    };
    let faults = problem
        .faults()
        .into_iter()
        .enumerate()
        .map(|(place, fault)| {
            let [cases, uniform_cases]: [Vec<_>; 2] = [false, true].map(|uniform| {
                streams(uniform)
                    .map(|measured| measured.needed[place])
                    .collect()
            });
            FaultStrength {
                id: fault.id,
                explanation: fault.explanation(),
                median: ranked(&cases, 0.5),
                worst: ranked(&cases, 1.0),
                uniform_median: ranked(&uniform_cases, 0.5),
                cases,
                uniform_cases,
            }
        });
    let fired = |uniform| streams(uniform).flat_map(|measured| &measured.fired);
    let rules = fired(false)
        .zip(fired(true))
        .map(|(&(rule, cases), &(_, uniform_cases))| RuleCount {
            rule,
            cases,
            uniform_cases,
        });
    ProblemStrength {
        problem: problem.name().to_owned(),
        faults: faults.collect(),
        rules: rules.collect(),
    }
}

/// The count at a fraction of the way from fewest to most, where never is most.
fn ranked<'a>(counts: impl IntoIterator<Item = &'a Option<u64>>, fraction: f64) -> Option<u64> {
    let mut counts: Vec<_> = counts
        .into_iter()
        .map(|count| count.unwrap_or(u64::MAX))
        .collect();
    counts.sort_unstable();
    let place = (counts.len().checked_sub(1)? as f64 * fraction).ceil() as usize;
    Some(counts[place]).filter(|&count| count != u64::MAX)
}
