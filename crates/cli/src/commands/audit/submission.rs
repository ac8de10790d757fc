//! Audits one submission: on the tests, and then in a search.

use std::time::{Duration, Instant};

use super::results::{Breach, Results};
use crate::commands::check::{self, Given};
use crate::report::SubmissionAudit;
use crate::report::check::Outcome;
use crate::setup::Setup;
use banrye_engine::error::{Error, Result, gist};
use banrye_engine::exec::{Limits, ProgramSpec, Solution, TOOL_TIME};
use banrye_engine::host::terminal::counted;
use banrye_engine::judge::Verdict;
use banrye_engine::model::InputModel;
use banrye_engine::search::{Engine, Problem, Test};
use banrye_engine::store::Failure;
use banrye_packages::{Submission, Verdicts};

const LET_THROUGH: &str = "the tests let it through";
/// Filling the memory can take this machine longer than the judge's, and must not become a timeout.
const TIME_LIMITS_TO_CRASH: u32 = 5;

/// One submission, and what is known of it so far.
pub struct Entrant<'a> {
    setup: &'a Setup,
    given: &'a Given,
    submission: &'a Submission,
    options: check::Options,
    results: Results<'a>,
    pub row: SubmissionAudit,
    /// Whether it is said to be right, and gives another answer than the tests or the trusted program.
    pub disputes_an_answer: bool,
}

impl<'a> Entrant<'a> {
    pub fn new(
        setup: &'a Setup,
        given: &'a Given,
        submission: &'a Submission,
        options: &check::Options,
    ) -> Self {
        let path = &submission.path;
        let name = path.strip_prefix(&setup.package.rules.root).unwrap_or(path);
        Entrant {
            setup,
            given,
            submission,
            options: check::Options {
                program: ProgramSpec::File(path.display().to_string()),
                ..options.clone()
            },
            results: Results::new(&given.tests, &submission.expected),
            row: SubmissionAudit {
                program: name.display().to_string(),
                expected: submission.expected.label(),
                ..SubmissionAudit::default()
            },
            disputes_an_answer: false,
        }
    }

    fn is_trusted(&self) -> bool {
        let trusted = self.setup.trusted.as_ref();
        trusted.is_some_and(|(trusted, _)| *trusted == self.options.program)
    }

    fn new_outcome(&self) -> Outcome {
        Outcome::new(
            self.setup.model.name(),
            &self.row.program,
            self.options.seed,
        )
    }

    fn compile(&mut self) -> Result<Solution> {
        if let Some(why) = &self.submission.unrunnable {
            return Err(Error::Usage(why.clone()));
        }
        let mut outcome = self.new_outcome();
        check::compile(self.setup, &self.options, &mut outcome)?.ok_or_else(|| {
            self.row.tests = Some(Verdict::Ce);
            let said = outcome
                .failure
                .map(|failure| failure.detail)
                .unwrap_or_default();
            Error::Usage(format!("it does not compile:\n{said}"))
        })
    }

    /// Runs the `chosen` tests. `time` stands in for a time limit that nobody has set.
    fn run_tests(
        &mut self,
        solution: &mut Solution,
        time: Option<Duration>,
        chosen: impl Fn(&Test) -> bool + Sync,
    ) -> Result<()> {
        let (usual, problem) = (solution.limits, self.setup.problem());
        let problem = Problem {
            known: Some(&self.given.known),
            trusted: problem.trusted.filter(|_| !self.is_trusted()),
            ..problem
        };
        solution.limits = with_time(usual, time);
        let ran = self
            .results
            .run(problem, solution, self.options.jobs, chosen);
        solution.limits = usual;
        ran
    }

    /// Its longest run of those that a time limit must leave room for. An error shows again in the audit.
    pub fn time_needed(&mut self) -> Option<Duration> {
        let expected = &self.submission.expected;
        let counts = |test: &Test| Results::sets_time_limit(expected, test);
        let mut solution = self
            .given
            .tests
            .iter()
            .any(counts)
            .then(|| self.compile())?
            .ok()?;
        self.run_tests(&mut solution, Some(TOOL_TIME), counts)
            .ok()?;
        self.results.slowest()
    }

    /// Fills in the row. A counterexample that the tests lack is added to the `killers`.
    pub fn audit(
        &mut self,
        derived_time: Option<Duration>,
        killers: &mut Vec<Failure>,
    ) -> Result<()> {
        let (mut solution, expected) = (self.compile()?, &self.submission.expected);
        // A derived limit may be too tight, since not every accepted program runs here.
        let must_finish = |test: &Test| !expected.permitted_on(&test.places).meets(Verdicts::TLE);
        let must_crash = expected.failure().is_some_and(|it| {
            !it.meets(Verdicts::WA | Verdicts::TLE) && it.meets(Verdicts::RE | Verdicts::MLE)
        });
        let time_to_crash = solution
            .limits
            .time
            .filter(|_| must_crash)
            .map(|time| time * TIME_LIMITS_TO_CRASH);
        let time = derived_time.and(Some(TOOL_TIME)).or(time_to_crash);
        self.run_tests(&mut solution, time, must_finish)?;
        self.run_tests(&mut solution, derived_time, |_| true)?;
        self.report_tests();
        if self.is_trusted() {
            self.skip("it is the trusted program");
        } else if self.setup.trusted.is_none() || !self.setup.model.basis().generates() {
            self.skip("there is nothing to search with");
        } else {
            let may_be_slow = expected.permitted().meets(Verdicts::TLE);
            solution.limits = with_time(solution.limits, derived_time.filter(|_| may_be_slow));
            self.search(&solution, killers)?;
        }
        Ok(())
    }

    pub fn skip(&mut self, why: &str) {
        // The row has named the program already.
        let named = format!("{}: ", self.submission.path.display());
        let why = why.strip_prefix(&named).unwrap_or(why);
        let earlier = self.row.skipped.take().into_iter();
        self.row.skipped = Some(Vec::from_iter(earlier.chain([gist(why)])).join("; "));
    }

    fn report_tests(&mut self) {
        let Some((verdict, test)) = self.results.verdict() else {
            return;
        };
        (self.row.tests, self.row.failing_test) =
            (Some(verdict), test.map(|test| test.name.clone()));
        let may_fail = self
            .submission
            .expected
            .permitted()
            .meets(Verdicts::WA | Verdicts::TLE | Verdicts::RE);
        self.row.finding = match self.results.breach() {
            None => None,
            Some(Breach::ForbiddenVerdict) if verdict == Verdict::Ac => {
                Some("it passes a test that it must fail")
            }
            Some(Breach::ForbiddenVerdict) if self.submission.is_right || !may_fail => {
                Some("it fails a test")
            }
            Some(Breach::ForbiddenVerdict) => Some("it fails in a way that is not permitted"),
            // One of the others may be the test that it is meant to fail.
            Some(_) if self.given.is_incomplete || self.results.is_incomplete => {
                self.skip("it does not fail as expected, but not every test could be run");
                None
            }
            Some(Breach::MissingVerdict) if verdict == Verdict::Ac => Some(LET_THROUGH),
            Some(Breach::MissingVerdict) => Some("no test gives it the verdict that it must get"),
            Some(Breach::MissingMessage) => Some("no test gives it the message that it must get"),
        }
        .map(String::from);
        self.disputes_an_answer =
            self.submission.is_right && self.row.finding.is_some() && !verdict.is_a_limit();
        if let unrun @ 1.. = self.results.unrun() {
            self.skip(&format!(
                "after two timeouts, {} did not run",
                counted(unrun, "test")
            ));
        }
    }

    fn search(&mut self, solution: &Solution, killers: &mut Vec<Failure>) -> Result<()> {
        let (mut outcome, expected) = (self.new_outcome(), &self.submission.expected);
        check::examine(
            self.setup,
            &Given::default(),
            &self.options,
            solution,
            Instant::now(),
            &mut outcome,
        )?;
        self.row.search = Some(
            outcome
                .failure
                .as_ref()
                .map_or(Verdict::Ac, |failure| failure.verdict),
        );
        let is_let_through = expected.failure().is_some()
            && self.row.tests.is_none_or(|verdict| verdict == Verdict::Ac);
        if is_let_through && self.given.tests.is_empty() && !self.given.is_incomplete {
            self.row.finding = Some(LET_THROUGH.into());
        }
        let Some(failure) = outcome.failure else {
            return Ok(());
        };
        let symptom = failure.symptom();
        let is_permitted = expected.permitted().meets(Verdicts::of(&symptom));
        if !is_permitted
            && !expected.permitted().meets(Verdicts::WA)
            && expected.failure().is_none()
        {
            self.disputes_an_answer |= !symptom.verdict.is_a_limit();
            self.row
                .finding
                .get_or_insert(match symptom.verdict.is_a_limit() {
                    true => "it runs into a limit on a legal input".into(),
                    false => "it disagrees with the trusted program".into(),
                });
        }
        // A test that it fails in a way that is not permitted would only be another finding.
        if is_let_through
            && is_permitted
            && !failure.unanswered
            && !fails_any(self.setup.problem(), solution, killers)?
        {
            killers.push(failure.clone());
        }
        self.row.failure = Some(failure);
        Ok(())
    }
}

fn with_time(limits: Limits, time: Option<Duration>) -> Limits {
    Limits {
        time: time.or(limits.time),
        is_judges_time: limits.is_judges_time || time.is_some(),
        ..limits
    }
}

fn fails_any(problem: Problem, solution: &Solution, killers: &[Failure]) -> Result<bool> {
    let engine = Engine::new(problem, solution);
    killers.iter().try_fold(false, |has_failed, killer| {
        Ok(has_failed || engine.fresh(&killer.input)?.failed())
    })
}
