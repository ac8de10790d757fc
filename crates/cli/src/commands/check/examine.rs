//! The stages of a check, and what is said of their result.

use std::time::{Duration, Instant};

use banrye_choices::Size;

use super::builds::Builds;
use super::{Given, Options};
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::Solution;
use banrye_engine::search::{
    Engine, Finding, Guide, Investigation, Problem, Search, SearchOptions, Seeds, Statistics, Trial,
};

use crate::report::check::{Diagnosis, Outcome};
use crate::setup::Setup;
use banrye_engine::host::jobs::{self, lock};
use banrye_engine::host::terminal::{sized, tell};
use banrye_engine::judge::Verdict;
use banrye_engine::store::Failure;

/// What judges commonly allow for one case.
const JUDGE_TIME: Duration = Duration::from_secs(1);

pub struct Examination<'a> {
    pub problem: Problem<'a>,
    pub setup: &'a Setup,
    pub given: &'a Given,
    pub options: &'a Options,
    pub solution: &'a Solution,
    pub outcome: &'a mut Outcome,
}

fn announce(trial: &Trial, may_be_in_doubt: bool) {
    let size = sized(Size::of(&trial.input));
    tell(&match trial.verdict() {
        _ if may_be_in_doubt => format!("the programs differ on a case of {size}; shrinking it"),
        Verdict::Tle => {
            format!("no answer in time on a case of {size}; shrinking it, then confirming")
        }
        verdict => format!("found a failure: {verdict} on a case of {size}; shrinking it"),
    });
}

impl Examination<'_> {
    /// The budget has been running since `started`.
    pub fn run(&mut self, started: Instant) -> Result<()> {
        let &Options {
            seed,
            cases,
            time,
            jobs,
            small,
            shrink_time,
            ..
        } = self.options;
        let setup = self.setup;
        let has_doubts = setup
            .comments()
            .is_some_and(|comments| !comments.doubts.is_empty());
        let may_be_in_doubt = has_doubts || setup.compares_anyway || !setup.has_limits();
        let investigation = Investigation {
            shrink_time,
            jobs,
            announce: &|trial| announce(trial, may_be_in_doubt),
        };
        let seeds = &Seeds::default();
        let search = Search::new(
            self.problem,
            SearchOptions {
                seed,
                cases,
                time,
                jobs,
                small,
                investigation,
                started,
                seeds: Some(seeds),
            },
        );
        let builds = Builds::new(self.problem, self.setup, self.options, self.given, seeds);
        let model = self.problem.model;
        jobs::with_background(|background| {
            if !shrink_time.is_zero() {
                background.start(|| model.prepare_to_confirm());
            }
            let finding = match self.search(&search, &builds, background) {
                Err(Error::Interrupted) => None,
                finding => finding?,
            };
            self.conclude(&search, &builds, finding)
        })
    }

    fn conclude(
        &mut self,
        search: &Search,
        builds: &Builds,
        finding: Option<Finding>,
    ) -> Result<()> {
        self.outcome
            .notes
            .extend(search.notes(&[], "the trusted program"));
        let statistics = lock(&search.statistics);
        (self.outcome.cases, self.outcome.guided_cases) = (statistics.cases, statistics.guided);
        (self.outcome.largest, self.outcome.most_values) =
            (statistics.largest, statistics.largest.total());
        match finding {
            Some(finding) => {
                self.outcome.history = std::mem::take(&mut lock(&search.history).inputs);
                self.outcome.history.insert(0, finding.original.clone());
                self.report(&finding, &statistics, builds)?
            }
            None if jobs::interrupted() => {}
            None => {
                self.require_evidence(&statistics)?;
                self.describe_coverage(&statistics);
                self.describe_feedback(builds)?;
                self.outcome.notes.extend(statistics.remark.clone());
                self.qualify_acceptance();
            }
        }
        self.outcome.notes.splice(0..0, self.solution.notes());
        Ok(())
    }

    pub(super) fn generates(&self) -> bool {
        self.options.input.is_none()
            && self.options.cases != Some(0)
            && self.problem.trusted.is_some()
            && self.problem.model.basis().generates()
    }

    fn report(
        &mut self,
        finding: &Finding,
        statistics: &Statistics,
        builds: &Builds,
    ) -> Result<()> {
        match self.vet(finding, statistics) {
            Err(Error::Interrupted) => {}
            vetted => vetted?,
        }
        let failure = Failure::of(&self.outcome.program, finding);
        let judge = self.problem.judge;
        let pairs = failure
            .expected
            .split_ascii_whitespace()
            .zip(failure.actual.split_ascii_whitespace());
        let agrees = |(a, b): &(&str, &str)| {
            a == b
                || !judge.is_checker()
                    && judge
                        .objection(&failure.input, a.as_bytes(), b.as_bytes())
                        .is_ok_and(|objection| objection.is_none())
        };
        self.outcome.agreeing_tokens = pairs.take_while(agrees).count();
        if !self.problem.model.basis().generates() && self.problem.model.producer().is_none() {
            self.note("with no format or validator, a failing test cannot be shrunk");
        } else if self.problem.model.producer().is_none() {
            self.note("a generator gives no format to shrink by, so this is the shortest failure seen; --validator would let it be shrunk");
        } else if self.setup.has_special_answers {
            self.note("with no answer to a smaller input, a failing test cannot be shrunk");
        } else if self.problem.trusted.is_none() {
            self.note("without --trusted, a failing test cannot be shrunk");
        } else if finding.cut_short {
            self.note("shrinking stopped early, so a smaller input may fail too; --shrink-time allows more");
        }
        match self.explain(finding, &failure, builds) {
            Err(Error::Interrupted) => {}
            other => other?,
        }
        self.outcome.failure = Some(failure);
        Ok(())
    }

    /// Makes sure of the answer that the program is blamed by, and finds the test that shows it.
    fn vet(&mut self, finding: &Finding, statistics: &Statistics) -> Result<()> {
        let tests = &self.given.tests;
        if finding.trial.verdict() == Verdict::Wa && !statistics.has_answer {
            self.problem.vet_silence(tests, self.options.seed)?;
        }
        self.outcome
            .notes
            .extend(self.problem.model.confirm(&finding.trial.input)?);
        self.outcome
            .notes
            .extend(self.problem.vet_blame(&finding.trial)?);
        let mut failing = tests.iter().find(|test| test.input == finding.original);
        // A saved counterexample runs before the tests do.
        if failing.is_none() && finding.index.is_none() {
            let engine = Engine::new(self.problem, self.solution);
            for test in tests {
                let fails = engine.confirmed(&test.input).map(|trial| trial.failed());
                if !matches!(fails, Err(Error::Unanswered)) && fails? {
                    failing = Some(test);
                    break;
                }
            }
        }
        (self.outcome.tests, self.outcome.failing_test) =
            (tests.len(), failing.map(|test| test.name.clone()));
        Ok(())
    }

    fn explain(&mut self, finding: &Finding, failure: &Failure, builds: &Builds) -> Result<()> {
        let verdict = failure.verdict;
        if let Some(problem) = self.setup.builtin()
            && self.setup.trusted.is_none()
            && !finding.flaky
            && matches!(verdict, Verdict::Wa | Verdict::Re | Verdict::Tle)
        {
            let engine = Engine::new(self.problem, self.solution);
            self.outcome.diagnosis = Diagnosis::list(banrye_problems::diagnose::diagnose(
                problem,
                engine,
                &finding.trial,
            )?);
        }
        if matches!(verdict, Verdict::Tle | Verdict::Mle)
            && let Some(tracer) = builds.guide().and_then(Guide::tested)
        {
            self.outcome.growth =
                banrye_explain::Growth::of(tracer, self.problem.model.producer(), &failure.input)
                    .unwrap_or_default();
        }

        Ok(())
    }

    fn qualify_acceptance(&mut self) {
        if self.options.input.is_some() {
            self.note("only the given input was tried; without --input, check searches");
        } else if self.problem.trusted.is_none() && !self.setup.has_special_answers {
            self.note("only the given tests were run; with --trusted, check searches further");
        }
        let slowest = self.solution.slowest_up_to(usize::MAX);
        if slowest > JUDGE_TIME && self.solution.limits.time.is_none() {
            let seconds = slowest.as_secs_f64();
            self.note(format!("the slowest case took {seconds:.1} s, and a judge may allow only 1 s; --tle sets a limit"));
        }
    }

    pub(super) fn note(&mut self, note: impl Into<String>) {
        self.outcome.notes.push(note.into());
    }
}
