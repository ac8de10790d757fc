//! Names a program's mistake by finding the catalogued faults that behave as it does.
//!
//! One failing case fits many faults. So the program is run on probes: general ones, most of which
//! it gets right, and ones aimed at each fault that still fits.

mod candidate;
mod observation;

use std::time::{Duration, Instant};

use banrye_choices::{Draw, Shrinker, size_of};

use self::candidate::{Candidate, LEAST_EVIDENCE};
use self::observation::{Observation, Reading};
use crate::Builtin;
use crate::fault::{Fault, Stop};
use banrye_engine::error::Result;
use banrye_engine::exec::Patience;
use banrye_engine::model::schedule::{self, Request, Scale};
use banrye_engine::search::{Engine, Trial};

/// With fewer observations than this when the time is up, nothing is named.
const LEAST_OBSERVATIONS: usize = 40;
/// If more fit, the probes cannot tell them apart and naming them would not help.
const MOST_CANDIDATES: usize = 12;
/// Each costs a wait.
const MOST_HANGS: usize = 6;
const TIME: Duration = Duration::from_secs(6);

type Explanations = Vec<Vec<Fault>>;

/// Each inner list is one explanation: a single fault if any predicts every run, or else a pair,
/// or else a crash or hang that the program has beside a fault that the catalogue lacks.
pub fn diagnose(problem: &dyn Builtin, engine: Engine, failure: &Trial) -> Result<Explanations> {
    let run = &mut |input: &str, patience| engine.quick(input, patience).map(Observation::from);
    Diagnoser::new(problem, run, failure.clone().into(), TIME)?.explain(&problem.faults())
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

type Run<'a> = &'a mut dyn FnMut(&str, Patience) -> Result<Observation>;

struct Diagnoser<'a> {
    problem: &'a dyn Builtin,
    run: Run<'a>,
    /// The reported input.
    failure: String,
    /// Smallest first, since those refute a candidate most cheaply.
    observed: Vec<Observation>,
    reading: Reading,
    hangs: usize,
    deadline: Instant,
}

impl<'a> Diagnoser<'a> {
    /// Runs the general probes, for at most half of the time.
    fn new(
        problem: &'a dyn Builtin,
        run: Run<'a>,
        failure: Observation,
        time: Duration,
    ) -> Result<Self> {
        let started = Instant::now();
        let mut diagnoser = Diagnoser {
            problem,
            run,
            failure: failure.input.clone(),
            observed: vec![failure],
            reading: Reading::LastLines,
            hangs: 0,
            deadline: started + time,
        };
        let mut hanging = diagnoser.singles(&problem.faults());
        hanging.retain(|single| single.hangs_on(&diagnoser.failure));
        for probe in general_probes(problem, &diagnoser.failure)? {
            let expected_hang = hanging.iter().any(|single| single.hangs_on(&probe));
            if !(expected_hang && diagnoser.hangs >= LEAST_EVIDENCE)
                && diagnoser.hangs < MOST_HANGS
                && started.elapsed() < time / 2
            {
                diagnoser.observe(&probe)?;
            }
        }
        diagnoser.reading = Reading::best_for(&diagnoser.observed);
        Ok(diagnoser)
    }

    fn explain(&mut self, faults: &[Fault]) -> Result<Explanations> {
        let problem = self.problem;
        let pairs = (0..faults.len())
            .flat_map(|second| (0..second).map(move |first| vec![faults[first], faults[second]]))
            .filter_map(|pair| Candidate::new(problem, pair));
        let mut found = self.complete(self.singles(faults).into_iter())?;
        if found.is_empty() {
            found = self.complete(pairs)?;
        }
        if found.is_empty() {
            found = self.known_stop(self.singles(faults))?;
        }
        found.retain(|_| self.observed.len() >= LEAST_OBSERVATIONS);
        Ok(found)
    }

    fn singles(&self, faults: &[Fault]) -> Vec<Candidate<'a>> {
        let single = |&fault| Candidate::new(self.problem, vec![fault]);
        faults.iter().filter_map(single).collect()
    }

    fn observe(&mut self, input: &str) -> Result<()> {
        if self.observed.iter().all(|seen| seen.input != input) {
            let hung = |seen: &Observation| seen.stop() == Some(Stop::Hangs);
            let patience = if self.observed.iter().any(hung) {
                Patience::Shrinking
            } else {
                Patience::Searching
            };
            let seen = (self.run)(input, patience)?;
            self.hangs += usize::from(hung(&seen));
            let place = self
                .observed
                .partition_point(|other| other.input.len() < input.len());
            self.observed.insert(place, seen);
        }
        Ok(())
    }

    fn predicts_all(&self, candidate: &Candidate) -> bool {
        (self.observed.iter()).all(|seen| candidate.predicts(seen, self.reading))
    }

    fn predicts_run_on(&self, candidate: &Candidate, input: &str) -> bool {
        let mut runs = self.observed.iter().filter(|seen| seen.input == input);
        runs.all(|seen| candidate.predicts(seen, self.reading))
    }

    /// The candidates that predict every run.
    fn complete(
        &mut self,
        candidates: impl Iterator<Item = Candidate<'a>>,
    ) -> Result<Explanations> {
        let mut left: Vec<_> = candidates
            .filter(|candidate| self.predicts_all(candidate))
            .take(MOST_CANDIDATES + 1)
            .collect();
        if left.len() > MOST_CANDIDATES {
            return Ok(Vec::new());
        }
        for candidate in &left {
            for nth in 0..candidate.faults.len() {
                self.aim_at(candidate, nth, |this, case| {
                    this.predicts_run_on(candidate, case)
                })?;
            }
        }
        let evidence = |candidate: &Candidate, nth| {
            let shown = self
                .observed
                .iter()
                .filter(|seen| seen.is_wrong(self.reading) && candidate.shows(nth, &seen.input));
            shown.take(LEAST_EVIDENCE).count() == LEAST_EVIDENCE
        };
        left.retain(|candidate| {
            self.predicts_all(candidate)
                && (0..candidate.faults.len()).all(|nth| evidence(candidate, nth))
        });
        let in_order = |mut candidate: Candidate| {
            // The fault that the reported input shows comes first.
            if !candidate.shows(0, &self.failure) {
                candidate.faults.reverse();
            }
            candidate.faults
        };
        Ok(left.into_iter().map(in_order).collect())
    }

    /// A catalogued crash or hang, when some other runs fail for an unknown reason. A wrong answer
    /// is never named so: a near miss of a fault gives the same number too often.
    fn known_stop(&mut self, mut left: Vec<Candidate>) -> Result<Explanations> {
        let tally = |this: &Self, single: &Candidate| single.tally(&this.observed, this.reading);
        left.retain(|single| {
            self.predicts_run_on(single, &self.failure)
                && tally(self, single).is_some_and(|tally| tally.is_plausible())
        });
        // The search for a complete explanation may have used up the time.
        self.deadline = self.deadline.max(Instant::now() + TIME / 3);
        for single in &left {
            self.aim_at(single, 0, |this, _| this.hangs < MOST_HANGS)?;
        }
        let mut left: Vec<_> = left
            .into_iter()
            .filter_map(|single| Some((tally(self, &single)?, single.faults)))
            .filter(|(tally, _)| tally.is_convincing())
            .collect();
        left.sort_by_key(|(tally, _)| tally.unexplained());
        Ok(match &left[..] {
            [(best, _), (next, _), ..] if best.unexplained() == next.unexplained() => Vec::new(),
            _ => left.into_iter().take(1).map(|(_, faults)| faults).collect(),
        })
    }

    /// Observes the program on new cases in which one fault of a candidate shows, for as long as
    /// it is `worth_more` after each.
    fn aim_at(
        &mut self,
        candidate: &Candidate,
        nth: usize,
        worth_more: impl Fn(&Self, &str) -> bool,
    ) -> Result<()> {
        let failure_values = size_of(&self.failure);
        let (mut hits, mut values_run, mut values_drawn) = (0, 0, 0);
        for attempt in 0.. {
            let enough = hits >= 24 || hits >= 2 * LEAST_EVIDENCE && values_run > 2000;
            if enough || values_drawn > 400_000 || Instant::now() > self.deadline {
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
            if self.hangs < LEAST_EVIDENCE || !candidate.hangs_on(&case) {
                values_run += size_of(&case);
                self.observe(&case)?;
                if !worth_more(self, &case) {
                    break;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
