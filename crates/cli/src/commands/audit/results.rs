//! A submission's verdict on each test, held against what its setter expects.

use std::sync::Mutex;
use std::time::Duration;

use bstr::ByteSlice;

use banrye_engine::error::{Error, Result};
use banrye_engine::exec::Solution;
use banrye_engine::host::jobs::{self, lock};
use banrye_engine::host::terminal::counted;
use banrye_engine::judge::{Feedback, Score, Verdict};
use banrye_engine::search::{Engine, Problem, Test, Trial};
use banrye_packages::{Expectation, Group, Marks, Rule, Verdicts};

/// Each costs the whole time limit, so after these only a test that a rule singles out is run.
const MOST_TIMEOUTS: usize = 2;

#[derive(Clone)]
struct TestResult {
    verdict: Verdict,
    counts_as: Verdicts,
    time: Duration,
    score: Option<Score>,
}

pub struct Results<'a> {
    tests: &'a [Test],
    expected: &'a Expectation,
    /// The groups whose scores are wanted, each with whether a test of it has failed.
    scored: Vec<(&'a Group, bool)>,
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

fn is_accepted(verdicts: Verdicts) -> bool {
    verdicts.meets(Verdicts::AC | Verdicts::PARTIAL)
}

impl<'a> Results<'a> {
    pub fn new(
        tests: &'a [Test],
        expected: &'a Expectation,
        scores: Option<&'a Group>,
    ) -> Results<'a> {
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
            scored: scores
                .into_iter()
                .flat_map(|all| {
                    if all.groups.is_empty() {
                        std::slice::from_ref(all)
                    } else {
                        &all.groups
                    }
                })
                .map(|group| (group, false))
                .collect(),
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
        // A judge runs no more of a subtask once it is lost.
        let is_lost = self.groups_of(nth).next().is_some()
            && self
                .groups_of(nth)
                .all(|(group, has_failed)| *has_failed && group.is_all_or_nothing());
        let has_a_say = |(rule, demand): (&Rule, Demand)| {
            demand.verdict || demand.message || rule.permitted != Verdicts::ANY && !is_lost
        };
        let bears_on_a_score = self.groups_of(nth).next().is_some() && !is_lost;
        self.of_tests[nth].is_none()
            && (bears_on_a_score
                || self.violation.is_none()
                    && (!self.has_failed || self.rules_on(nth).any(has_a_say)))
    }

    fn groups_of(&self, nth: usize) -> impl Iterator<Item = &(&Group, bool)> {
        let places = &self.tests[nth].places;
        self.scored
            .iter()
            .filter(|(group, _)| group.holds_any(places))
    }

    fn is_worth_running(&self, nth: usize) -> bool {
        let singles_it_out = |(rule, demand): (&Rule, Demand)| {
            demand.verdict || demand.message || !rule.permitted.meets(Verdicts::TLE)
        };
        let may_decide_a_subtask = self.groups_of(nth).any(|(_, has_failed)| !has_failed);
        self.matters(nth)
            && (self.timeouts < MOST_TIMEOUTS
                || may_decide_a_subtask
                || self.rules_on(nth).any(singles_it_out))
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
                let is_scored = lock(&results).groups_of(nth).next().is_some()
                    && is_accepted(Verdicts::of(trial.symptom()));
                let feedback = match trial.verdict() {
                    Verdict::Ac | Verdict::Wa if awaits_a_message || is_scored => problem
                        .judge
                        .feedback(&trial.input, &trial.expected, &trial.run)?,
                    _ => Feedback::default(),
                };
                lock(&results).record(nth, &trial, feedback);
            }
            Ok(())
        };
        jobs::run(job_count, job, || {
            (0.0, counted(lock(&queue).start, "test"))
        })
    }

    fn record(&mut self, nth: usize, trial: &Trial, feedback: Feedback) {
        let counts_as = Verdicts::of(trial.symptom());
        for (group, has_failed) in &mut self.scored {
            *has_failed |= !is_accepted(counts_as) && group.holds_any(&self.tests[nth].places);
        }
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
                .is_some_and(|wanted| !feedback.judge_message.contains_str(wanted));
        }
        self.timeouts += usize::from(trial.verdict() == Verdict::Tle);
        self.has_failed |= trial.failed();
        self.of_tests[nth] = Some(TestResult {
            verdict: trial.verdict(),
            counts_as,
            score: feedback.score,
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

    fn ran(&self) -> impl Iterator<Item = (&Test, &TestResult)> {
        self.tests
            .iter()
            .zip(&self.of_tests)
            .filter_map(|(test, result)| Some((test, result.as_ref()?)))
    }

    pub fn marks(&self) -> Marks {
        let mark = |result: &TestResult| {
            (
                if is_accepted(result.counts_as) {
                    Verdict::Ac
                } else {
                    result.verdict
                },
                result.score,
            )
        };
        self.ran()
            .flat_map(|(test, result)| {
                test.places
                    .iter()
                    .map(move |place| (place.clone(), mark(result)))
            })
            .collect()
    }

    /// AC only if it has passed every test of the subtask, with a full score. `None` if that is not known.
    pub fn verdict_in(&self, subtask: &Group) -> Option<Verdict> {
        let own = Vec::from_iter(
            self.ran()
                .filter(|(test, _)| subtask.holds_any(&test.places)),
        );
        let failures = own
            .iter()
            .map(|(_, result)| result)
            .filter(|result| result.verdict != Verdict::Ac);
        let places = own
            .iter()
            .flat_map(|(test, _)| &test.places)
            .filter(|place| subtask.holds(place));
        let is_complete = places.count()
            == subtask
                .all()
                .iter()
                .map(|group| group.tests.len())
                .sum::<usize>();
        failures
            .min_by_key(|result| is_accepted(result.counts_as))
            .map(|result| result.verdict)
            .or(is_complete.then_some(Verdict::Ac))
    }

    /// Those that mattered, and were left out after the timeouts.
    pub fn unrun(&self) -> usize {
        let is_unrun = |&nth: &usize| self.matters(nth) && !self.is_worth_running(nth);
        (0..self.tests.len()).filter(is_unrun).count()
    }
}
