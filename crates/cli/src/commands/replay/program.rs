//! Replays a case on a user's program.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use banrye_engine::error::{Error, Result};
use banrye_engine::exec::{Isolation, ProgramSpec, Solution};
use banrye_engine::host::files::{self, InputFile};
use banrye_engine::host::jobs::{self, lock};
use banrye_engine::host::terminal::quoted;
use banrye_engine::judge::{Symptom, Verdict};
use banrye_engine::search::{Finding, KnownAnswers, Problem, Search, Source, Sweep};
use banrye_engine::store::{self, Failure, Metadata};

use banrye_explain::{Inspection, Inspector};

use super::{Replayer, as_it_is};
use crate::setup::{ProblemSpec, Setup};

/// A program that was flaky gets this many chances to fail again.
const FLAKY_RUNS: usize = 20;

impl Replayer<'_> {
    pub(super) fn on_program(
        &mut self,
        program: &ProgramSpec,
        path: &Path,
        file: &InputFile,
        metadata: Option<&Metadata>,
    ) -> Result<()> {
        let rerun = metadata.and_then(|metadata| metadata.found.rerun.as_ref());
        let name = match (&self.args.problem, rerun) {
            (Some(problem), _) => problem,
            (None, Some(rerun)) => &rerun.setup.problem,
            (None, None) => &self.problem_for(path, file, metadata)?.name,
        };
        let mut setup = ProblemSpec::of(name, self.problems);
        if let Some(rerun) = rerun {
            setup.saved = store::SavedProblem {
                problem: setup.saved.problem,
                ..rerun.setup.clone()
            };
        }
        let named = self.args.toolchains.spec();
        let saved_toolchains = rerun.map(|rerun| rerun.toolchains.clone());
        named
            .clone()
            .or_nearest()
            .or(saved_toolchains.unwrap_or_default())
            .apply(&named)?;
        let crash_of_trusted = metadata.is_some_and(|metadata| metadata.program == store::TRUSTED);
        let saved = files::saved_answer(path)?.filter(|_| !crash_of_trusted);

        if self
            .loaded
            .as_ref()
            .is_none_or(|loaded| loaded.spec.saved != setup.saved)
        {
            self.loaded = Some(Setup::load(setup)?);
        }
        let Some(loaded) = &mut self.loaded else {
            return Ok(());
        };
        let is_unanswered = saved.is_none() && metadata.is_some_and(|it| it.premises.is_some());
        if saved.is_none()
            && !is_unanswered
            && loaded.trusted.is_none()
            && loaded.interactor().is_none()
        {
            loaded.trust(None)?;
        }
        let loaded = &*loaded;
        if saved.is_none() && !is_unanswered && loaded.problem().trusted.is_none() {
            return Err(Error::Usage(format!(
                "{} has no .out file, and its problem has no trusted program, so nothing can be judged",
                file.name
            )));
        }
        let case = file.case(loaded.problem().model)?;
        // With no program to have written it, the saved answer is a test's own.
        if let Some(interactor) = loaded
            .interactor()
            .filter(|_| loaded.spec.trusted.is_none() && loaded.package.tests.is_empty())
        {
            interactor.add_test(
                &case,
                saved.clone().filter(|answer| !answer.is_empty()),
                None,
            );
        }
        let known = KnownAnswers::from_iter(saved.map(|answer| (case.clone(), answer)));
        let problem = Problem {
            known: Some(&known),
            ..loaded.problem()
        };
        let saved_time = rerun.and_then(|rerun| Duration::try_from_secs_f64(rerun.tle?).ok());
        let tle = self.args.limits.tle.or(saved_time);
        let mle = self.args.limits.mle.or(rerun.and_then(|rerun| rerun.mle));
        let (rules, search) = (&loaded.package.rules, Search::new(problem, as_it_is()));
        let inspector = |solution: &Solution| {
            let source = program.source(rules).ok();
            Inspector::new(
                loaded.judge_of_twins(),
                problem.model,
                source,
                solution.limits.memory_mb,
            )
        };
        let (failure, notes) =
            match program.prepare(loaded.package.limits.of(program, tle, mle), rules) {
                Err(banrye_oracle::Error::Compile(said)) => (
                    Some(Failure::of_compiler(program.name(), &said)),
                    Vec::new(),
                ),
                Err(error) => return Err(error.into()),
                Ok(solution) => match finding(
                    &search,
                    &solution,
                    &inspector(&solution),
                    (&case, is_unanswered),
                    metadata,
                ) {
                    Err(Error::TrustedFails { input, run, .. }) if crash_of_trusted => {
                        (Some(Failure::of_trusted(&input, &run)), Vec::new())
                    }
                    finding => (
                        finding?.map(|finding| Failure {
                            unanswered: !finding.trial.is_answered,
                            ..Failure::of(program.name(), &finding)
                        }),
                        solution.notes(),
                    ),
                },
            };
        let name = problem.model.name().to_owned();
        let digest = lock(&search.statistics).digest;
        let other = match self.other_program() {
            Some(ProgramSpec::File(file)) => format!(" --program {}", quoted(&file)),
            Some(ProgramSpec::Command { line, .. }) => format!(" -c {}", quoted(&line)),
            None => String::new(),
        };
        let report = self.report(&name);
        report.cases += 1;
        report.digest += digest;
        report.note(notes);
        report.note(
            is_unanswered.then(|| format!("{} has no answer, so none was compared", file.name)),
        );
        if !report.programs.iter().any(|name| name == program.name()) {
            report.programs.push(program.name().to_owned());
        }
        let replay = Some(store::replay_command(path, None) + &other);
        let path = Some(path.display().to_string());
        report.failures.extend(failure.map(|failure| Failure {
            path,
            replay,
            ..failure
        }));
        Ok(())
    }
}

/// Runs the case in the way that showed its failure.
fn finding(
    search: &Search,
    solution: &Solution,
    inspector: &Inspector,
    (case, is_unanswered): (&str, bool),
    metadata: Option<&Metadata>,
) -> Result<Option<Finding>> {
    let is_flaky = metadata.is_some_and(|metadata| metadata.detail.starts_with("flaky"));
    let given = |times| std::iter::repeat_n(Source::Given(case), times);
    solution.distrust(Isolation::Forked);
    let runs = if is_flaky { FLAKY_RUNS } else { 1 };
    let mut finding = search.first(
        Sweep::Main(&[solution]),
        &mut given(if is_unanswered { 0 } else { runs }),
    )?;
    if lock(&search.statistics).unanswered > 0 {
        return Err(Error::Unanswered);
    }
    if let Some(metadata) = metadata.filter(|it| it.premises.is_some() || it.verdict == Verdict::Ub)
    {
        let symptom = Symptom {
            verdict: metadata.verdict,
            cause: metadata.cause.clone(),
        };
        let premises = metadata.premises.clone().unwrap_or_default();
        for inspection in BTreeSet::from([Inspection::Unaided, Inspection::of(&symptom)]) {
            if finding.is_none() {
                finding = inspector
                    .first(inspection, (search, &mut given(runs)), solution, &premises)?
                    .flatten();
            }
        }
    }
    match finding {
        None if jobs::interrupted() => Err(Error::Interrupted),
        finding => Ok(finding),
    }
}
