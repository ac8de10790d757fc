//! Audits one submission: on the tests, and then in a search.

use std::time::{Duration, Instant};

use super::parts::{Part, Parts};
use super::results::{Breach, Results};
use crate::commands::check::{self, Examinee, Given};
use crate::report::check::Outcome;
use crate::report::{SubmissionAudit, SubtaskAudit, titled};
use crate::setup::Setup;
use banrye_engine::error::{Error, Result, gist};
use banrye_engine::exec::{Limits, ProgramSpec, Solution, TOOL_TIME};
use banrye_engine::host::terminal::counted;
use banrye_engine::judge::Verdict;
use banrye_engine::model::InputModel;
use banrye_engine::search::{Engine, Problem, Test};
use banrye_engine::store::Failure;
use banrye_packages::{Group, Submission, Verdicts};

const LET_THROUGH: &str = "the tests let it through";
/// Filling the memory can take this machine longer than the judge's, and must not become a timeout.
const TIME_LIMITS_TO_CRASH: u32 = 5;

/// Scores are sums of rounded numbers.
const SCORE_ROUNDING: f64 = 1e-6;

/// A counterexample that the tests lack.
pub struct Killer<'a> {
    pub failure: Failure,
    pub subtask: Option<&'a Group>,
}

/// One submission, and what is known of it so far.
pub struct Entrant<'a> {
    parts: &'a Parts,
    given: &'a Given,
    submission: &'a Submission,
    program: ProgramSpec,
    options: &'a check::Options,
    results: Results<'a>,
    pub row: SubmissionAudit,
    /// Whether it is said to be right, and gives another answer than the tests or the trusted program.
    pub disputes_an_answer: bool,
}

impl<'a> Entrant<'a> {
    pub fn new(
        parts: &'a Parts,
        given: &'a Given,
        submission: &'a Submission,
        options: &'a check::Options,
    ) -> Self {
        let (path, package) = (&submission.path, &parts.whole().package);
        let name = path.strip_prefix(&package.rules.root).unwrap_or(path);
        Entrant {
            parts,
            given,
            submission,
            program: ProgramSpec::File(path.display().to_string()),
            options,
            results: Results::new(&given.tests, &submission.expected, package.scores.as_ref()),
            row: SubmissionAudit {
                program: name.display().to_string(),
                expected: submission.expected.label(),
                ..SubmissionAudit::default()
            },
            disputes_an_answer: false,
        }
    }

    /// For each part, since each has its own interactor.
    fn compile(&mut self) -> Result<Vec<Solution>> {
        if let Some(why) = &self.submission.unrunnable {
            return Err(Error::Usage(why.clone()));
        }
        let build = |part: &Part| {
            check::build(&part.setup, self.options, &self.program)?.map_err(|failure| {
                self.row.tests = Some(Verdict::Ce);
                Error::Usage(format!("it does not compile:\n{}", failure.detail))
            })
        };
        self.parts.0.iter().map(build).collect()
    }

    /// Runs the `chosen` tests. `time` stands in for a time limit that nobody has set.
    fn run_tests(
        &mut self,
        solutions: &mut [Solution],
        time: Option<Duration>,
        chosen: impl Fn(&Test) -> bool + Sync,
    ) -> Result<()> {
        let parts = self.parts;
        for (nth, (Part { setup, .. }, solution)) in parts.0.iter().zip(solutions).enumerate() {
            let (usual, mut problem) = (
                solution.limits,
                Problem {
                    known: Some(&self.given.known),
                    ..setup.problem()
                },
            );
            if setup.trusts(&self.program) {
                problem.trusted = setup.reference.as_ref();
            }
            solution.limits = with_time(usual, time);
            let ran = self
                .results
                .run(problem, solution, self.options.jobs, |test| {
                    parts.holds(nth, test) && chosen(test)
                });
            solution.limits = usual;
            solution.program.rest();
            ran?;
        }
        Ok(())
    }

    /// Its longest run of those that a time limit must leave room for. An error shows again in the audit.
    pub fn time_needed(&mut self) -> Option<Duration> {
        let expected = &self.submission.expected;
        let counts = |test: &Test| Results::sets_time_limit(expected, test);
        let mut solutions = self
            .given
            .tests
            .iter()
            .any(counts)
            .then(|| self.compile())?
            .ok()?;
        self.run_tests(&mut solutions, Some(TOOL_TIME), counts)
            .ok()?;
        self.results.slowest()
    }

    /// Fills in the row. A counterexample that the tests lack is added to the `killers`.
    pub fn audit(
        &mut self,
        derived_time: Option<Duration>,
        killers: &mut Vec<Killer<'a>>,
    ) -> Result<()> {
        let (mut solutions, expected) = (self.compile()?, &self.submission.expected);
        // A derived limit may be too tight, since not every accepted program runs here.
        let must_finish = |test: &Test| !expected.permitted_on(&test.places).meets(Verdicts::TLE);
        let must_crash = expected.failure().is_some_and(|it| {
            !it.meets(Verdicts::WA | Verdicts::TLE) && it.meets(Verdicts::RE | Verdicts::MLE)
        });
        let time_to_crash = solutions[0]
            .limits
            .time
            .filter(|_| must_crash)
            .map(|time| time * TIME_LIMITS_TO_CRASH);
        let time = derived_time.and(Some(TOOL_TIME)).or(time_to_crash);
        self.run_tests(&mut solutions, time, must_finish)?;
        self.run_tests(&mut solutions, derived_time, |_| true)?;
        self.report_tests();
        self.report_scores()?;
        // Where there are subtasks, only one whose tests it passes has anything left to show.
        let passed = self
            .row
            .subtasks
            .iter()
            .map(|own| own.tests == Some(Verdict::Ac));
        let wanted = std::iter::once(self.row.subtasks.is_empty()).chain(passed);
        let wanted = self
            .parts
            .0
            .iter()
            .zip(solutions)
            .zip(wanted)
            .enumerate()
            .filter(|(_, (_, is_wanted))| *is_wanted);
        let wanted = Vec::from_iter(wanted.map(|(nth, (own, _))| (nth, own)));
        let (options, mut reasons) = (self.options.for_one_of(wanted.len().max(1)), Vec::new());
        for (nth, (part, mut solution)) in wanted {
            let setup = &part.setup;
            if setup.trusts(&self.program) {
                reasons.push("it is the trusted program".to_owned());
            } else if setup.trusted.is_none() || !setup.model.basis().generates() {
                let place = part
                    .subtask
                    .as_ref()
                    .map_or(String::new(), |own| format!(" in {}", titled(&own.name)));
                reasons.push(format!("there is nothing to search with{place}"));
            } else {
                let may_be_slow = self.permitted_in(part).meets(Verdicts::TLE);
                solution.limits = with_time(solution.limits, derived_time.filter(|_| may_be_slow));
                match self.search(nth, solution, &options, killers) {
                    Err(error @ (Error::Harness(_) | Error::NoCase(_))) if nth > 0 => {
                        reasons.push(format!(
                            "{}: {}",
                            titled(&self.row.subtasks[nth - 1].name),
                            gist(&error.to_string())
                        ))
                    }
                    searched => searched?,
                }
            }
        }
        reasons.dedup();
        reasons.iter().for_each(|why| self.skip(why));
        Ok(())
    }

    fn permitted_in(&self, part: &Part) -> Verdicts {
        self.submission.expected.permitted_on(&Vec::from_iter(
            part.subtask.iter().map(|own| own.place.clone()),
        ))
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

    fn report_scores(&mut self) -> Result<()> {
        let Some(all) = &self.parts.whole().package.scores else {
            return Ok(());
        };
        let marks = self.results.marks();
        self.row.score = all.score(&marks)?;
        for part in &self.parts.0 {
            if let Some(subtask) = &part.subtask {
                self.row.subtasks.push(SubtaskAudit {
                    name: subtask.name.clone(),
                    expected: self.submission.expected.label_in(&subtask.place),
                    tests: self.results.verdict_in(subtask),
                    score: subtask.score(&marks)?,
                    ..SubtaskAudit::default()
                });
            }
        }
        for rule in &self.submission.scores {
            let is_meant = |group: &&Group| {
                rule.groups
                    .as_ref()
                    .map_or(group.place == all.place, |glob| glob.names(&group.place))
            };
            for group in all.all().into_iter().filter(is_meant) {
                let (least, most) = (rule.range.start(), rule.range.end());
                let wanted = if least == most {
                    least.to_string()
                } else {
                    format!("{least} to {most}")
                };
                match group.score(&marks)? {
                    Some(score)
                        if (least - SCORE_ROUNDING..=most + SCORE_ROUNDING).contains(&score) => {}
                    Some(score) => drop(self.row.finding.get_or_insert(format!(
                        "it scores {score} in {}, and must score {wanted}",
                        group.place
                    ))),
                    None => self.skip(&format!(
                        "its score in {} is not known, since not every test ran",
                        group.place
                    )),
                }
            }
        }
        Ok(())
    }

    fn search(
        &mut self,
        nth: usize,
        solution: Solution,
        options: &check::Options,
        killers: &mut Vec<Killer<'a>>,
    ) -> Result<()> {
        let (part, expected) = (&self.parts.0[nth], &self.submission.expected);
        let (setup, subtask, permitted) =
            (&part.setup, part.subtask.as_ref(), self.permitted_in(part));
        let outcome = Outcome::new(setup.model.name(), &self.row.program, options.seed);
        let mut own = [Examinee {
            program: self.program.clone(),
            solution: solution.into(),
            outcome,
        }];
        check::examine(setup, &Given::default(), options, &mut own, Instant::now())?;
        let [
            Examinee {
                solution, outcome, ..
            },
        ] = own;
        outcome.error.map_or(Ok(()), Err)?;
        let verdict = Some(
            outcome
                .failure
                .as_ref()
                .map_or(Verdict::Ac, |failure| failure.verdict),
        );
        self.row.search = self
            .row
            .search
            .filter(|&earlier| earlier != Verdict::Ac)
            .or(verdict);
        if let Some(row) = nth.checked_sub(1).map(|nth| &mut self.row.subtasks[nth]) {
            (row.search, row.failure) = (verdict, outcome.failure.clone());
        }
        let is_let_through = subtask.is_some()
            || expected.failure().is_some()
                && self.row.tests.is_none_or(|verdict| verdict == Verdict::Ac);
        if is_let_through && self.given.tests.is_empty() && !self.given.is_incomplete {
            self.row.finding = Some(LET_THROUGH.into());
        }
        let Some(failure) = outcome.failure else {
            return Ok(());
        };
        let symptom = failure.symptom();
        let is_permitted = permitted.meets(Verdicts::of(&symptom));
        let must_hold = !permitted.meets(Verdicts::WA)
            && (expected.failure().is_none()
                || subtask.is_some() && !permitted.meets(Verdicts::TLE | Verdicts::RE));
        if !is_permitted && must_hold {
            self.disputes_an_answer |=
                !symptom.verdict.is_a_limit() && expected.failure().is_none();
            self.row
                .finding
                .get_or_insert(match symptom.verdict.is_a_limit() {
                    true => "it runs into a limit on a legal input".into(),
                    false => "it disagrees with the trusted program".into(),
                });
        } else if subtask.is_some() && !self.submission.is_right {
            let beaten = self.row.subtasks.iter().filter(|own| own.failure.is_some());
            let names = Vec::from_iter(beaten.map(|own| titled(&own.name))).join(", ");
            self.row
                .finding
                .take_if(|finding| finding.contains("let it through"));
            self.row
                .finding
                .get_or_insert(format!("the tests of {names} let it through"));
        }
        // A test that it fails in a way that is not permitted would only be another finding.
        let is_wanted =
            is_let_through && is_permitted && !failure.unanswered && !self.submission.is_right;
        if is_wanted
            && !fails_any(
                setup,
                &solution,
                killers
                    .iter()
                    .filter(|it| it.subtask.map(|own| &own.place) == subtask.map(|own| &own.place)),
            )?
        {
            killers.push(Killer {
                failure: failure.clone(),
                subtask,
            });
        }
        self.row.failure.get_or_insert(failure);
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

fn fails_any<'k>(
    setup: &Setup,
    solution: &Solution,
    mut killers: impl Iterator<Item = &'k Killer<'k>>,
) -> Result<bool> {
    let engine = Engine::new(setup.problem(), solution);
    killers.try_fold(false, |has_failed, killer| {
        Ok(has_failed || engine.fresh(&killer.failure.input)?.failed())
    })
}
