//! Names a program's mistake by finding the catalogued faults that behave exactly as it does.
//!
//! One failing case fits many faults. So the program is run on probes: general ones, most of which
//! it gets right, and ones aimed at each fault that still fits.

use std::time::{Duration, Instant};

use banrye_choices::{Draw, Shrinker, size_of};
use banrye_oracle::Ending;

use crate::builtin::Builtin;
use crate::builtin::fault::{Fault, Stop, Variant};
use crate::engine::{Engine, Trial};
use crate::error::Result;
use crate::exec::Patience;
use crate::judge::{Verdict, same_tokens};
use crate::model::schedule::{self, Request, Scale};

/// Each fault that is named must have shown itself on this many different inputs.
const LEAST_EVIDENCE: usize = 3;
/// With fewer observations than this when the time is up, nothing is named.
const LEAST_OBSERVATIONS: usize = 40;
/// If more fit, the probes cannot tell them apart and naming them would not help.
const MOST_CANDIDATES: usize = 12;
/// Each costs a wait.
const MOST_HANGS: usize = 6;
const TIME: Duration = Duration::from_secs(6);

struct Candidate<'a> {
    faults: Vec<Fault>,
    variant: Box<dyn Variant + 'a>,
    /// The same without each fault in turn.
    lesser: Vec<Box<dyn Variant + 'a>>,
}

impl<'a> Candidate<'a> {
    fn new(problem: &'a dyn Builtin, faults: Vec<Fault>) -> Option<Self> {
        let variant = |left_out: &str| {
            let ids: Vec<&str> = faults
                .iter()
                .map(|fault| fault.id)
                .filter(|&id| id != left_out)
                .collect();
            problem.variant(&ids)
        };
        let lesser = faults
            .iter()
            .map(|fault| variant(fault.id))
            .collect::<Option<_>>()?;
        Some(Candidate {
            variant: variant("")?,
            lesser,
            faults,
        })
    }

    fn fits(&self, trial: &Trial) -> bool {
        let says = |words: &[&str]| {
            let said =
                |word: &&str| trial.run.stderr.contains(word) || trial.symptom().cause == *word;
            trial.verdict() == Verdict::Re && words.iter().any(said)
        };
        match self.variant.play(&trial.input) {
            Ok(output) => {
                trial.run.ending == Ending::Exited(0) && same_tokens(&output, &trial.run.stdout)
            }
            Err(Stop::Hangs) => trial.verdict() == Verdict::Tle,
            Err(Stop::DividesByZero) => says(&["by zero", "SIGFPE"]),
            Err(Stop::IndexesOutside) => {
                says(&["IndexError", "OutOfBounds", "out of bounds", "out_of_range"])
            }
            // How deep a flood fill goes depends on the order in which it looks around.
            Err(Stop::OverflowsStack) => {
                !trial.failed() || says(&["RecursionError", "StackOverflow", "call stack"])
            }
        }
    }

    /// Whether its `nth` fault makes a difference on this input.
    fn shows(&self, nth: usize, input: &str) -> bool {
        self.variant.play(input) != self.lesser[nth].play(input)
    }
}

struct Diagnoser<'a, 'b> {
    problem: &'a dyn Builtin,
    engine: &'a mut Engine<'b>,
    /// Smallest first, since those refute a candidate most cheaply.
    observed: Vec<Trial>,
    hangs: usize,
    started: Instant,
}

/// Each inner list is one complete explanation: a single fault if any fits, or else a pair.
pub fn diagnose(
    problem: &dyn Builtin,
    engine: &mut Engine,
    failure: &Trial,
) -> Result<Vec<Vec<Fault>>> {
    let mut diagnoser = Diagnoser {
        problem,
        engine,
        observed: vec![failure.clone()],
        hangs: 0,
        started: Instant::now(),
    };
    let faults = problem.faults();
    let singles = || {
        faults
            .iter()
            .filter_map(|&fault| Candidate::new(problem, vec![fault]))
    };
    let hanging: Vec<_> = singles()
        .filter(|single| single.variant.play(&failure.input) == Err(Stop::Hangs))
        .collect();
    for probe in general_probes(problem, &failure.input)? {
        let expected_hang = hanging
            .iter()
            .any(|single| single.variant.play(&probe) == Err(Stop::Hangs));
        if !(expected_hang && diagnoser.hangs >= LEAST_EVIDENCE)
            && diagnoser.hangs < MOST_HANGS
            && diagnoser.started.elapsed() < TIME / 2
        {
            diagnoser.observe(&probe)?;
        }
    }
    let mut found = diagnoser.narrow(singles(), failure)?;
    if found.is_empty() {
        let pairs =
            (0..faults.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let pairs = pairs.filter_map(|(first, second)| {
            Candidate::new(problem, vec![faults[first], faults[second]])
        });
        found = diagnoser.narrow(pairs, failure)?;
    }
    Ok(found)
}

/// Small cases, a few at the limits, and the failure's own neighbours, which show a threshold.
fn general_probes(problem: &dyn Builtin, failure: &str) -> Result<Vec<String>> {
    let mut shrinker = Shrinker::new(problem, failure.to_owned());
    let neighbours = (3000 / size_of(failure)).clamp(4, 20);
    let mut probes: Vec<String> = std::iter::from_fn(|| shrinker.next_candidate())
        .take(neighbours)
        .collect();
    for index in 0..400 {
        let Request { scale, nth } = Request::for_index(index);
        if scale <= Scale::Small || scale <= Scale::Medium && nth < 8 {
            probes.push(schedule::case(problem, 0, index)?);
        }
    }
    Ok(probes)
}

impl Diagnoser<'_, '_> {
    fn observe(&mut self, input: &str) -> Result<()> {
        if self.observed.iter().all(|trial| trial.input != input) {
            let patience = if self
                .observed
                .iter()
                .any(|trial| trial.verdict() == Verdict::Tle)
            {
                Patience::Shrinking
            } else {
                Patience::Searching
            };
            let trial = self.engine.quick(input, patience)?;
            self.hangs += usize::from(trial.verdict() == Verdict::Tle);
            let place = self
                .observed
                .partition_point(|other| other.input.len() < input.len());
            self.observed.insert(place, trial);
        }
        Ok(())
    }

    fn fits(&self, candidate: &Candidate) -> bool {
        self.observed.iter().all(|trial| candidate.fits(trial))
    }

    fn narrow<'c>(
        &mut self,
        candidates: impl Iterator<Item = Candidate<'c>>,
        failure: &Trial,
    ) -> Result<Vec<Vec<Fault>>> {
        let mut left: Vec<_> = candidates
            .filter(|candidate| self.fits(candidate))
            .take(MOST_CANDIDATES + 1)
            .collect();
        if left.len() > MOST_CANDIDATES {
            return Ok(Vec::new());
        }
        for candidate in &left {
            for nth in 0..candidate.faults.len() {
                self.aim_at(candidate, nth, size_of(&failure.input))?;
            }
        }
        let evidence = |candidate: &Candidate, nth| {
            let shown = self
                .observed
                .iter()
                .filter(|trial| trial.failed() && candidate.shows(nth, &trial.input));
            shown.take(LEAST_EVIDENCE).count() == LEAST_EVIDENCE
        };
        left.retain(|candidate| {
            self.observed.len() >= LEAST_OBSERVATIONS
                && self.fits(candidate)
                && (0..candidate.faults.len()).all(|nth| evidence(candidate, nth))
        });
        let in_order = |mut candidate: Candidate| {
            // The fault that the reported input shows comes first.
            if !candidate.shows(0, &failure.input) {
                candidate.faults.reverse();
            }
            candidate.faults
        };
        Ok(left.into_iter().map(in_order).collect())
    }

    /// Observes the program on new cases in which one fault of a candidate shows.
    fn aim_at(&mut self, candidate: &Candidate, nth: usize, failure_values: usize) -> Result<()> {
        let (mut hits, mut values_run, mut values_drawn) = (0, 0, 0);
        for attempt in 0.. {
            let enough = hits >= 24 || hits >= 2 * LEAST_EVIDENCE && values_run > 2000;
            if enough || values_drawn > 400_000 || self.started.elapsed() > TIME {
                break;
            }
            // Sizes from the failure's own up to three times that, and at least to 8 by 8.
            let most = failure_values + (attempt as usize % 5) * failure_values.max(32) / 2;
            let request = Request {
                scale: Scale::Within(most),
                nth: attempt,
            };
            let case = self
                .problem
                .generate(&mut Draw::seeded("probe", 0, attempt), request)?;
            values_drawn += size_of(&case).max(50);
            if !candidate.shows(nth, &case) {
                continue;
            }
            hits += 1;
            if self.hangs < LEAST_EVIDENCE || candidate.variant.play(&case) != Err(Stop::Hangs) {
                values_run += size_of(&case);
                self.observe(&case)?;
                if self
                    .observed
                    .iter()
                    .any(|trial| trial.input == case && !candidate.fits(trial))
                {
                    break;
                }
            }
        }
        Ok(())
    }
}
