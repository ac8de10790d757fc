//! A submission's verdict on each test, held against what its setter expects.

use std::sync::Mutex;
use std::time::Duration;

use bstr::ByteSlice;

use banrye_engine::error::{Error, Result};
use banrye_engine::exec::Solution;
use banrye_engine::host::jobs::{self, lock};
use banrye_engine::host::terminal::counted;
use banrye_engine::judge::Verdict;
use banrye_engine::search::{Engine, Problem, Test, Trial};
use banrye_packages::{Expectation, Rule, Verdicts};

/// Each costs the whole time limit, so after these only a test that a rule singles out is run.
const MOST_TIMEOUTS: usize = 2;

#[derive(Clone)]
struct TestResult {
    verdict: Verdict,
    counts_as: Verdicts,
    time: Duration,
}

pub struct Results<'a> {
    tests: &'a [Test],
    expected: &'a Expectation,
    /// For each test, once it has run.
    of_tests: Vec<Option<TestResult>>,
    /// For each rule, what it still waits for.
    demands: Vec<Demand>,
    /// The first test with a verdict that is not permitted.
    violation: Option<usize>,
    timeouts: usize,
    has_failed: bool,
    /// Whether a test could not be judged, for want of its answer.
    pub is_incomplete: bool,
}

#[derive(Clone, Copy)]
struct Demand {
    verdict: bool,
    message: bool,
}

/// How the results fall short of the expectation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Breach {
    ForbiddenVerdict,
    MissingVerdict,
    MissingMessage,
}

impl<'a> Results<'a> {
    pub fn new(tests: &'a [Test], expected: &'a Expectation) -> Results<'a> {
        let demand = |rule: &Rule| {
            let has_tests = tests.iter().any(|test| rule.covers(&test.places));
            Demand {
                verdict: has_tests && rule.required != Verdicts::ANY,
                message: has_tests && rule.message.is_some(),
            }
        };
        Results {
            tests,
            expected,
            of_tests: vec![None; tests.len()],
            demands: expected.0.iter().map(demand).collect(),
            violation: None,
            timeouts: 0,
            has_failed: false,
            is_incomplete: false,
        }
    }

    fn rules_on(&self, nth: usize) -> impl Iterator<Item = (&Rule, Demand)> {
        let rules = self.expected.0.iter().zip(self.demands.iter().copied());
        rules.filter(move |(rule, _)| rule.covers(&self.tests[nth].places))
    }

    /// Whether a test has yet to run, and could still change the finding or the verdict.
    fn matters(&self, nth: usize) -> bool {
        let has_a_say = |(rule, demand): (&Rule, Demand)| {
            demand.verdict || demand.message || rule.permitted != Verdicts::ANY
        };
        self.of_tests[nth].is_none()
            && self.violation.is_none()
            && (!self.has_failed || self.rules_on(nth).any(has_a_say))
    }

    fn is_worth_running(&self, nth: usize) -> bool {
        let singles_it_out = |(rule, demand): (&Rule, Demand)| {
            demand.verdict || demand.message || !rule.permitted.meets(Verdicts::TLE)
        };
        self.matters(nth)
            && (self.timeouts < MOST_TIMEOUTS || self.rules_on(nth).any(singles_it_out))
    }

    /// Runs the tests that are `chosen`, as far as they matter.
    pub fn run(
        &mut self,
        problem: Problem,
        solution: &Solution,
        job_count: usize,
        chosen: impl Fn(&Test) -> bool + Sync,
    ) -> Result<()> {
        let tests = self.tests;
        let (queue, results) = (Mutex::new(0..tests.len()), Mutex::new(self));
        let job = |stop: &jobs::Stop| {
            let engine = Engine::new(problem, solution);
            let is_due = |&nth: &usize| chosen(&tests[nth]) && lock(&results).is_worth_running(nth);
            while let Some(nth) = { lock(&queue).find(is_due) }.filter(|_| !stop.requested()) {
                let trial = match engine.confirmed(&tests[nth].input) {
                    Err(Error::Unanswered) => {
                        lock(&results).is_incomplete = true;
                        continue;
                    }
                    trial => trial?,
                };
                // A failure counts only against an answer that is sure.
                problem.vet_blame(&trial)?;
                let awaits_a_message = lock(&results)
                    .rules_on(nth)
                    .any(|(_, demand)| demand.message);
                let message = match trial.verdict() {
                    Verdict::Ac | Verdict::Wa if awaits_a_message => {
                        problem
                            .judge
                            .message(&trial.input, &trial.expected, trial.run.output())?
                    }
                    _ => Vec::new(),
                };
                lock(&results).record(nth, &trial, &message);
            }
            Ok(())
        };
        jobs::run(job_count, job, || {
            (0.0, counted(lock(&queue).start, "test"))
        })
    }

    fn record(&mut self, nth: usize, trial: &Trial, message: &[u8]) {
        let counts_as = Verdicts::of(trial.symptom());
        for (rule, demand) in self.expected.0.iter().zip(&mut self.demands) {
            if !rule.covers(&self.tests[nth].places) {
                continue;
            } else if !rule.permitted.meets(counts_as) {
                self.violation = self.violation.min(Some(nth)).or(Some(nth));
            }
            demand.verdict &= !rule.required.meets(counts_as);
            demand.message &= rule
                .message
                .as_ref()
                .is_some_and(|wanted| !message.contains_str(wanted));
        }
        self.timeouts += usize::from(trial.verdict() == Verdict::Tle);
        self.has_failed |= trial.failed();
        self.of_tests[nth] = Some(TestResult {
            verdict: trial.verdict(),
            counts_as,
            time: trial.run.processor_time.unwrap_or(trial.run.elapsed),
        });
    }

    /// Whether a time limit that is left out must leave room for this test's run.
    pub fn sets_time_limit(expected: &Expectation, test: &Test) -> bool {
        let mut rules = expected.0.iter().filter(|rule| rule.covers(&test.places));
        rules.any(|rule| rule.sets_time_limit && !rule.permitted.meets(Verdicts::TLE))
    }

    /// The longest of the runs so far that ended by themselves.
    pub fn slowest(&self) -> Option<Duration> {
        let ended = self
            .of_tests
            .iter()
            .flatten()
            .filter(|result| result.verdict != Verdict::Tle);
        ended.map(|result| result.time).max()
    }

    pub fn breach(&self) -> Option<Breach> {
        let waits = |for_this: fn(&Demand) -> bool| self.demands.iter().any(for_this);
        match () {
            () if self.violation.is_some() => Some(Breach::ForbiddenVerdict),
            () if waits(|demand| demand.verdict) => Some(Breach::MissingVerdict),
            () if waits(|demand| demand.message) => Some(Breach::MissingMessage),
            () => None,
        }
    }

    /// The verdict that says most, with its test unless it is AC. `None` if no test has run.
    pub fn verdict(&self) -> Option<(Verdict, Option<&Test>)> {
        let wanted = self.expected.failure().unwrap_or(Verdicts::NOT_AC);
        let ran = self
            .of_tests
            .iter()
            .enumerate()
            .filter_map(|(nth, result)| Some((nth, result.as_ref()?)));
        let (nth, result) = ran.min_by_key(|(nth, result)| {
            let is_partial = result.counts_as == Verdicts::PARTIAL;
            (
                self.violation != Some(*nth),
                result.verdict == Verdict::Ac,
                !wanted.meets(result.counts_as),
                is_partial,
            )
        })?;
        let is_shown = result.verdict != Verdict::Ac || self.violation.is_some();
        Some((result.verdict, is_shown.then(|| &self.tests[nth])))
    }

    /// Those that mattered, and were left out after the timeouts.
    pub fn unrun(&self) -> usize {
        let is_unrun = |&nth: &usize| self.matters(nth) && !self.is_worth_running(nth);
        (0..self.tests.len()).filter(is_unrun).count()
    }
}
