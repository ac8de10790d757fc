//! What is said of one program, once the search is over.

use std::time::Duration;

use banrye_choices::Killer;
use banrye_choices::schedule::Request;
use banrye_oracle::{Language, Toolchains};

use super::builds::Builds;
use super::candidate::Record;
use super::examine::Examination;
use crate::report::check::Outcome;
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::{ProgramSpec, Solution};
use banrye_engine::host::jobs::{self, lock};
use banrye_engine::judge::{Premises, Verdict};
use banrye_engine::search::{Engine, Finding, Search, Statistics};
use banrye_engine::store::Failure;

/// What judges commonly allow for one case.
const JUDGE_TIME: Duration = Duration::from_secs(1);

pub(super) struct Conclusion<'a> {
    pub examination: &'a Examination<'a>,
    pub program: &'a ProgramSpec,
    pub solution: &'a Solution,
    pub premises: Premises,
    pub outcome: &'a mut Outcome,
}

impl<'a> std::ops::Deref for Conclusion<'a> {
    type Target = Examination<'a>;

    fn deref(&self) -> &Examination<'a> {
        self.examination
    }
}

/// Such a TLE shows in no count of steps, so it needs saying.
fn colliding_keys(index: u64) -> Option<String> {
    let (table, remedy) = match Request::for_index(index).killer()? {
        Killer::Buckets => (
            "an unordered_map or unordered_set",
            "use map, or a hash with a random salt",
        ),
        Killer::Probes => (
            "a dict or Counter",
            "make the keys strings, or xor them with a random number",
        ),
        Killer::Precision => return None,
    };
    Some(format!(
        "these values were chosen to collide as keys of {table}, which few judges without hacks test; {remedy}"
    ))
}

impl Conclusion<'_> {
    /// With its `builds`, an AC lists the lines that were not reached.
    pub fn draw(&mut self, search: &Search, builds: Option<&Builds>, record: Record) -> Result<()> {
        self.outcome
            .notes
            .extend(search.notes(&[], self.setup.name_of_the_trusted()));
        let statistics = lock(&search.statistics);
        self.outcome.not_covered.extend(record.cut_off);
        self.outcome.cases = record.cases.unwrap_or(statistics.cases);
        self.outcome.guided_cases = statistics.guided.min(self.outcome.cases);
        (self.outcome.largest, self.outcome.most_values) =
            (statistics.largest, statistics.largest.total());
        match record.fate.transpose()? {
            Some(finding) => {
                self.outcome.original = Some(finding.original.clone());
                self.outcome.reach = lock(&search.reach).clone();
                self.report(&finding, &statistics)?
            }
            None if jobs::interrupted() => {}
            None => {
                self.require_evidence(&statistics)?;
                self.describe_coverage(&statistics);
                builds
                    .map(|builds| self.describe_feedback(builds))
                    .transpose()?;
                self.outcome.notes.extend(statistics.remark.clone());
                self.qualify_acceptance();
            }
        }
        self.outcome.notes.splice(0..0, self.solution.notes());
        Ok(())
    }

    fn report(&mut self, finding: &Finding, statistics: &Statistics) -> Result<()> {
        match self.vet(finding, statistics) {
            Err(Error::Interrupted) => {}
            vetted => vetted?,
        }
        let failure = Failure {
            unanswered: !finding.trial.is_answered,
            premises: finding.trial.is_self_evident.then(|| self.premises.clone()),
            ..Failure::of(&self.outcome.program, finding)
        };
        let is_compared = !finding.trial.is_self_evident;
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
        } else if is_compared && self.setup.has_special_answers {
            self.note("with no answer to a smaller input, a failing test cannot be shrunk");
        } else if is_compared && self.problem.trusted.is_none() {
            self.note("without --trusted, a failing test cannot be shrunk");
        } else if finding.cut_short {
            self.note("shrinking stopped early, so a smaller input may fail too; --shrink-time allows more");
        }
        if failure.verdict == Verdict::Tle {
            self.outcome
                .notes
                .extend(finding.index.and_then(colliding_keys));
        }
        let is_cpython =
            self.program.language() == Some(Language::Python) && !Toolchains::runs_pypy();
        if failure.verdict == Verdict::Tle && failure.unanswered && is_cpython {
            self.note("it ran under CPython; if you submit it as PyPy, add --python pypy3");
        }
        self.outcome.trial =
            (!finding.flaky && finding.trial.is_answered).then(|| finding.trial.clone());
        self.outcome.failure = Some(failure);
        Ok(())
    }

    /// Makes sure of the answer that the program is blamed by, and finds the test that shows it.
    fn vet(&mut self, finding: &Finding, statistics: &Statistics) -> Result<()> {
        let tests = &self.examination.given.tests;
        if finding.trial.verdict() == Verdict::Wa
            && !finding.trial.is_self_evident
            && !statistics.has_answer
        {
            self.problem.vet_silence(tests, self.options.seed)?;
        }
        self.outcome.notes.extend(
            self.examination
                .problem
                .model
                .confirm(&finding.trial.input)?,
        );
        self.outcome
            .notes
            .extend(self.examination.problem.vet_blame(&finding.trial)?);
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

    fn qualify_acceptance(&mut self) {
        if self.options.input.is_some() {
            self.note("only the given input was tried; without --input, check searches");
        } else if self.problem.trusted.is_none() && !self.setup.has_special_answers {
            self.note(match self.outcome.unanswered {
                Some(_) => "a wrong answer that looks like a right one goes unseen here; --trusted takes even a slow brute force",
                None => "only the given tests were run; with --trusted, check searches further",
            });
        }
        let slowest = self.solution.slowest_up_to(usize::MAX);
        if self
            .solution
            .limits
            .time
            .is_some_and(|limit| slowest > limit)
            && self.outcome.unanswered.is_some()
        {
            let seconds = slowest.as_secs_f64();
            self.note(format!("the slowest case took {seconds:.1} s, which is over the judge's limit; with no trusted program to time this machine by, only twice that limit is TLE; --tle sets an exact one"));
        }
        if slowest > JUDGE_TIME && self.solution.limits.time.is_none() {
            let seconds = slowest.as_secs_f64();
            self.note(format!("the slowest case took {seconds:.1} s, and a judge may allow only 1 s; --tle sets a limit"));
        }
    }

    pub(super) fn note(&mut self, note: impl Into<String>) {
        self.outcome.notes.push(note.into());
    }
}
