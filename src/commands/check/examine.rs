//! The stages of a check, and what is said of their result.

use std::time::Duration;

use banrye_choices::Size;

use super::Options;
use crate::builtin::Builtin;
use crate::engine::{
    Engine, Finding, Investigation, Problem, Search, SearchOptions, Source, Stage, Sweep, Trial,
};
use crate::error::{Error, Result};
use crate::exec::{Solution, sanitizer_lines};
use crate::explain;
use crate::host::jobs::{self, lock};
use crate::host::terminal::{counted, sized, tell};
use crate::judge::{Sanitizer, Verdict};
use crate::model::schedule::{Request, Scale};
use crate::report::check::{Diagnosis, Outcome};
use crate::store::Failure;

/// What judges commonly allow for one case.
const JUDGE_TIME: Duration = Duration::from_secs(1);

pub struct Examination<'a> {
    pub problem: Problem<'a>,
    pub builtin: Option<&'a dyn Builtin>,
    pub options: &'a Options,
    pub solution: &'a Solution,
    pub outcome: &'a mut Outcome,
}

fn announce(trial: &Trial) {
    let size = sized(Size::of(&trial.input));
    tell(&match trial.verdict() {
        Verdict::Tle => {
            format!("no answer in time on a case of {size}; shrinking it, then confirming")
        }
        verdict => format!("found a failure: {verdict} on a case of {size}; shrinking it"),
    });
}

impl Examination<'_> {
    pub fn run(&mut self, given: &[String]) -> Result<()> {
        let &Options {
            seed,
            cases,
            time,
            jobs,
            small,
            shrink_time,
            ..
        } = self.options;
        let investigation = Investigation {
            shrink_time,
            announce: &announce,
        };
        let search = Search::new(
            self.problem,
            SearchOptions {
                seed,
                cases,
                time,
                jobs,
                small,
                investigation,
            },
        );
        let finding = match self.search(&search, given) {
            Err(Error::Interrupted) => None,
            finding => finding?,
        };
        let statistics = lock(&search.statistics);
        self.outcome.cases = statistics.cases;
        (self.outcome.largest, self.outcome.most_values) =
            (statistics.largest, statistics.largest.total());
        if statistics.cases == 0 && !jobs::interrupted() {
            return Err(Error::Harness(
                "nothing was compared: the trusted program answered no case in time".into(),
            ));
        }
        self.outcome.notes.extend(lock(&search.reach).notes());
        if statistics.unanswered > 0 {
            let skipped = counted(statistics.unanswered, "case");
            self.note(format!(
                "skipped {skipped} that the trusted program was too slow or too hungry for"
            ));
        }
        match finding {
            Some(finding) => self.report(&finding)?,
            None if self.options.input.is_some() => {
                self.note("only the given input was tried; without --input, check searches")
            }
            None => self.qualify_acceptance(&statistics.gaps()),
        }
        self.outcome.notes.splice(0..0, self.solution.notes());
        Ok(())
    }

    fn search(&mut self, search: &Search, given: &[String]) -> Result<Option<Finding>> {
        let generates = self.options.input.is_none() && self.problem.source.is_some();
        let (model, small, main) = (
            self.problem.model,
            self.options.small,
            Sweep::Main(self.solution),
        );
        let stage = |stage: Stage| {
            let indices = stage
                .indices(model)
                .take(if generates { usize::MAX } else { 0 });
            indices
                .filter(move |&index| !small || Request::for_index(index).scale == Scale::Tiny)
                .map(Source::Generated)
        };
        let given = || given.iter().map(|input| Source::Given(input));
        let mut finding = search.run(
            main,
            &mut given()
                .chain(stage(Stage::Small))
                .chain(stage(Stage::Growth)),
        )?;
        if finding.is_none()
            && let Some(sanitized) = self.sanitized()?
        {
            let judge = Sanitizer::default();
            finding = search.run(
                Sweep::Extra(&sanitized, &judge),
                &mut given().chain(stage(Stage::Boundary)),
            )?;
            self.outcome.notes.extend(judge.skipped.into_inner());
        }
        let all = self.solution.is_native || small;
        match finding {
            None => search.run(main, &mut stage(Stage::Onward { all })),
            finding => Ok(finding),
        }
    }

    fn sanitized(&mut self) -> Result<Option<Solution>> {
        if !self.options.sanitize || jobs::interrupted() {
            return Ok(None);
        }
        match self.options.program.sanitized(self.options.limits) {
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

    fn report(&mut self, finding: &Finding) -> Result<()> {
        let mut failure = Failure::of(&self.outcome.program, finding);
        if self.problem.model.producer().is_none() {
            self.note("a generator gives no format to shrink by, so this is the shortest failure seen; a .ctd format would shrink it");
        } else if self.problem.source.is_none() {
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
        let verdict = failure.verdict();
        if let Some(problem) = self.builtin
            && self.problem.trusted().is_none()
            && !finding.flaky
            && matches!(verdict, Verdict::Wa | Verdict::Re | Verdict::Tle)
        {
            let mut engine = Engine::new(self.problem, self.solution);
            self.outcome.diagnosis =
                Diagnosis::list(explain::diagnose(problem, &mut engine, &finding.trial)?);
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
        if self.problem.source.is_none() {
            self.note("only the given tests were run; with --trusted, check searches further");
        }
        let slowest = self.solution.slowest_up_to(usize::MAX);
        if slowest > JUDGE_TIME && self.options.limits.time.is_none() {
            let seconds = slowest.as_secs_f64();
            self.note(format!("the slowest case took {seconds:.1} s, and a judge may allow only 1 s; --tle sets a limit"));
        }
    }

    fn note(&mut self, note: impl Into<String>) {
        self.outcome.notes.push(note.into());
    }
}
