//! `check`: a smallest input on which the user's program is wrong, and why.

mod diagnose;
mod given;
mod outcome;
mod plan;
mod search;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use self::outcome::Diagnosis;
pub use self::outcome::Outcome;
use self::plan::Stage;
use self::search::{Case, Search};
use crate::entrant::Entrant;
use crate::error::{Error, Result};
use crate::exam::{Examiner, Finding, Key, Limits, Subject, Symptom, Verdict, sanitizer_lines};
use crate::jobs::{self, lock};
use crate::report::{FORMAT, Failure};
use crate::schedule::{Request, Scale};
use crate::store::{self, Found, Rerun};
use crate::task::Task;
use crate::terminal::{clipped, counted};

/// What judges commonly allow for one case.
const JUDGE_TIME: Duration = Duration::from_secs(1);

pub struct Options {
    pub entrant: Entrant,
    pub seed: u64,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub shrink_time: Duration,
    pub jobs: usize,
    pub limits: Limits,
    pub small: bool,
    pub sanitize: bool,
    pub input: Option<PathBuf>,
    pub tests: Option<PathBuf>,
    pub out: PathBuf,
}

/// The outcome, and the error that kept its counterexample from being saved, if any.
pub fn run(task: &Task, options: &Options) -> Result<(Outcome, Option<Error>)> {
    let started = Instant::now();
    let mut outcome = Outcome {
        format: FORMAT,
        seed: options.seed,
        problem: task.problem().name().to_owned(),
        program: options.entrant.name().to_owned(),
        verdict: Verdict::Ac,
        cases: 0,
        most_values: 0,
        failure: None,
        diagnosis: Vec::new(),
        notes: task.notes.clone(),
        interrupted: false,
        seconds: 0.0,
    };
    let mut key = task.key();
    let given = given::cases(task, &mut key, options, &mut outcome.notes)?;
    match options.entrant.prepare(options.limits) {
        Ok((subject, quick)) => {
            let mut check = Check {
                key: &key,
                options,
                subject: &subject,
                outcome: &mut outcome,
            };
            check
                .examine(given, quick)
                .map_err(|error| save_trusted_crash(error, task, options))?;
        }
        Err(banrye_oracle::Error::Compile(said)) => {
            outcome.failure = Some(compile_failure(&outcome.program, &said))
        }
        Err(error) => return Err(error.into()),
    }
    let mut unsaved = None;
    if let Some(failure) = &mut outcome.failure {
        outcome.verdict = failure.verdict;
        if failure.verdict != Verdict::Ce {
            unsaved = store::save(
                &options.out,
                &outcome.problem,
                failure,
                &found(task, &options.entrant, options),
            )
            .err();
        }
    }
    outcome.interrupted = jobs::interrupted();
    outcome.seconds = started.elapsed().as_millis() as f64 / 1000.0;
    Ok((outcome, unsaved))
}

pub fn compile_failure(program: &str, said: &str) -> Failure {
    let first_lines: Vec<&str> = said.lines().take(16).collect();
    let detail = clipped(&first_lines.join("\n"), 16).join("\n");
    Failure {
        detail,
        ..Failure::new(program, Symptom::plain(Verdict::Ce), String::new())
    }
}

fn found(task: &Task, entrant: &Entrant, options: &Options) -> Found {
    let rerun = Rerun {
        program: entrant.anchored(),
        setup: task.setup.anchored(),
        tle: options.limits.time.map(|time| time.as_secs_f64()),
        mle: Some(options.limits.memory_mb),
    };
    Found {
        rerun: Some(rerun),
        ..Found::by("check", Some(options.seed))
    }
}

/// A crash of the trusted program says nothing about the user's, but its input is worth keeping.
fn save_trusted_crash(error: Error, task: &Task, options: &Options) -> Error {
    let (
        Error::TrustedFails {
            input,
            symptom,
            said,
        },
        Some(trusted),
    ) = (&error, &task.trusted)
    else {
        return error;
    };
    let mut failure = Failure {
        detail: said.clone(),
        ..Failure::new(store::TRUSTED, symptom.clone(), input.clone())
    };
    let saved = store::save(
        &options.out,
        task.problem().name(),
        &mut failure,
        &found(task, &trusted.0, options),
    );
    Error::Harness(match saved {
        Ok(()) => format!(
            "{error}\nthe input is saved as {}",
            failure.path.unwrap_or_default()
        ),
        Err(unsaved) => format!("{error}\n{unsaved}; the input was:\n{input}"),
    })
}

struct Check<'a> {
    key: &'a Key<'a>,
    options: &'a Options,
    subject: &'a Subject,
    outcome: &'a mut Outcome,
}

type Hit = Option<(Finding, Option<u64>)>;

impl Check<'_> {
    fn examine(&mut self, given: Vec<String>, quick: bool) -> Result<()> {
        let search = Search::new(self.key, self.options)?;
        let hit = match self.search(&search, &given, quick) {
            Err(Error::Interrupted) => None,
            hit => hit?,
        };
        let coverage = lock(&search.coverage);
        (self.outcome.cases, self.outcome.most_values) = (coverage.cases, coverage.most_values);
        if coverage.cases == 0 && !jobs::interrupted() {
            return Err(Error::Harness(
                "nothing was compared: the trusted program answered no case in time".into(),
            ));
        }
        self.outcome.notes.extend(coverage.backed_off.clone());
        if coverage.unanswered > 0 {
            let skipped = counted(coverage.unanswered, "case");
            self.note(format!(
                "skipped {skipped} that the trusted program was too slow or too hungry for"
            ));
        }
        match hit {
            Some((finding, index)) => self.report(&finding, index)?,
            None if self.options.input.is_some() => {
                self.note("only the given input was tried; without --input, check searches")
            }
            None => self.qualify_acceptance(&coverage.gaps(self.key)),
        }
        self.outcome.notes.splice(0..0, self.subject.notes());
        Ok(())
    }

    fn search(&mut self, search: &Search, given: &[String], quick: bool) -> Result<Hit> {
        let generates = self.options.input.is_none() && self.key.answers_anything();
        let small = self.options.small;
        let stage = |stage: Stage| {
            let indices = stage.indices().take(if generates { usize::MAX } else { 0 });
            indices
                .filter(move |&index| !small || Request::for_index(index).scale == Scale::Tiny)
                .map(Case::Generated)
        };
        let given = || given.iter().cloned().map(Case::Given);
        // Sizes start where any brute force keeps up, and grow below.
        self.key.problem.set_ceiling(100);
        let mut hit = search.run(self.subject, &mut given().chain(stage(Stage::Small)))?;
        if hit.is_none() && generates && !small {
            let limit = crate::task::grow(self.key, self.options.seed, &search.budget)?;
            self.outcome.notes.extend(limit);
            hit = search.run(self.subject, &mut stage(Stage::Growth))?;
        }
        if hit.is_none()
            && let Some(sanitized) = self.sanitized()?
        {
            hit = search.run(&sanitized, &mut given().chain(stage(Stage::Boundary)))?;
            self.outcome.notes.extend(sanitized.learnt("sanitizer"));
        }
        match hit {
            None => search.run(
                self.subject,
                &mut stage(Stage::Onward {
                    all: quick || small,
                }),
            ),
            hit => Ok(hit),
        }
    }

    fn sanitized(&mut self) -> Result<Option<Subject>> {
        if !self.options.sanitize || jobs::interrupted() {
            return Ok(None);
        }
        match self.options.entrant.sanitized(self.options.limits) {
            Err(banrye_oracle::Error::Compile(said)) => {
                let why = said.lines().next().unwrap_or_default();
                self.note(format!(
                    "the sanitizer pass was skipped, because its build failed: {why}"
                ));
                Ok(None)
            }
            built => Ok(built?),
        }
    }

    fn report(&mut self, finding: &Finding, index: Option<u64>) -> Result<()> {
        let mut failure = Failure {
            case: index,
            ..Failure::of(&self.outcome.program, finding)
        };
        if !self.key.problem.can_shrink() {
            self.note("a generator gives no format to shrink by, so this is the shortest failure seen; a .ctd format would shrink it");
        } else if !self.key.answers_anything() {
            self.note("without --trusted, a failing test cannot be shrunk");
        } else if finding.cut_short {
            self.note("shrinking stopped early, so a smaller input may fail too; --shrink-time allows more");
        }
        match self.explain(finding, &mut failure) {
            Err(Error::Interrupted) => {}
            other => other?,
        }
        self.outcome.failure = Some(failure);
        Ok(())
    }

    fn explain(&mut self, finding: &Finding, failure: &mut Failure) -> Result<()> {
        let verdict = failure.verdict;
        if let Some(problem) = self.key.problem.builtin()
            && self.key.trusted.is_none()
            && !finding.flaky
            && matches!(verdict, Verdict::Wa | Verdict::Re | Verdict::Tle)
        {
            let mut examiner = Examiner::new(self.key, self.subject);
            self.outcome.diagnosis =
                Diagnosis::list(diagnose::diagnose(problem, &mut examiner, &finding.trial)?);
        }
        // A signal names no line, and a wrong answer may come of a stray write.
        let unexplained =
            verdict == Verdict::Wa && self.outcome.diagnosis.is_empty() && failure.cause.is_empty();
        if (verdict == Verdict::Re || unexplained)
            && let Some(sanitized) = self.sanitized()?
        {
            let run = sanitized
                .program
                .run(&failure.input, Duration::from_secs(10))?;
            let lines = failure
                .detail
                .lines()
                .map(str::to_owned)
                .chain(sanitizer_lines(&run.stderr));
            failure.detail = lines.collect::<Vec<_>>().join("\n");
        }
        Ok(())
    }

    fn qualify_acceptance(&mut self, gaps: &[&str]) {
        if !gaps.is_empty() {
            self.note(format!(
                "the search ended before it reached {}",
                gaps.join(", ")
            ));
        }
        if !self.key.answers_anything() {
            self.note("only the given tests were run; with --trusted, check searches further");
        }
        let slowest = self.subject.slowest_up_to(usize::MAX);
        if slowest > JUDGE_TIME && self.options.limits.time.is_none() {
            let seconds = slowest.as_secs_f64();
            self.note(format!("the slowest case took {seconds:.1} s, and a judge may allow only 1 s; --tle sets a limit"));
        }
    }

    fn note(&mut self, note: impl Into<String>) {
        self.outcome.notes.push(note.into());
    }
}
