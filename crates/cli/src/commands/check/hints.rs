//! What follows a counterexample: the sanitizer's word on it, the suspect lines and a repair.

use std::path::Path;
use std::time::Duration;

use banrye_oracle::Program;

use super::{Examinee, Given, Options};
use crate::report::check::Diagnosis;
use crate::setup::Setup;
use banrye_engine::error::Result;
use banrye_engine::exec::{ProgramSpec, sanitizer_lines};
use banrye_engine::host::jobs;
use banrye_engine::judge::Verdict;
use banrye_engine::search::{Engine, Problem};
use banrye_explain::Growth;
use banrye_explain::hints::{Hints, Patient, crash_line};

/// The catalogued fault of a built-in problem, and how a slow program's work grows.
pub fn diagnose(
    setup: &Setup,
    options: &Options,
    Examinee {
        program,
        solution,
        outcome,
    }: &mut Examinee,
) -> Result<()> {
    let (Some(failure), problem) = (&outcome.failure, setup.problem()) else {
        return Ok(());
    };
    if let Some((builtin, trial)) = setup.builtin().zip(outcome.trial.as_ref())
        && setup.trusted.is_none()
        && matches!(failure.verdict, Verdict::Wa | Verdict::Re | Verdict::Tle)
    {
        let candidates =
            banrye_problems::diagnose::diagnose(builtin, Engine::new(problem, solution), trial)?;
        outcome.diagnosis = Diagnosis::list(candidates);
    }
    if matches!(failure.verdict, Verdict::Tle | Verdict::Mle)
        && options.guided
        && let Ok(tracer) = program
            .source(&setup.package.rules)
            .and_then(|it| banrye_explain::tracer(&it))
    {
        outcome.growth =
            Growth::of(&tracer, problem.model.producer(), &failure.input).unwrap_or_default();
    }
    Ok(())
}

/// Nothing that goes wrong here may cost the user the counterexample.
pub fn add(
    setup: &Setup,
    given: &mut Given,
    options: &Options,
    time: Duration,
    Examinee {
        program,
        solution,
        outcome,
    }: &mut Examinee,
) -> Option<()> {
    let (ProgramSpec::File(path), Some(failure)) = (&*program, &mut outcome.failure) else {
        return None;
    };
    let source = setup.package.rules.submission(Path::new(path)).ok()?;
    let mut history = Vec::from_iter(given.all().map(String::from));
    let made = std::mem::take(&mut outcome.history);
    history.extend(
        outcome
            .original
            .take()
            .filter(|_| failure.premises.is_none()),
    );
    history.extend(made.iter().map(|case| case.0.clone()));
    given.known.extend(made.iter().cloned());
    if let Some(comments) = setup.comments().filter(|_| setup.has_doubts()) {
        let is_certain = |input: &String| {
            comments.certain.is_some() && setup.problem().model.read(input).is_ok()
        };
        history.retain(|input| given.all().any(|own| own == input) || is_certain(input));
    }
    let problem = Problem {
        known: Some(&given.known),
        trusted: setup
            .problem()
            .trusted
            .filter(|_| !setup.is_own_judge(program)),
        ..setup.problem()
    };
    let verdict = failure.verdict;

    // A signal names no line, and a hang or a wrong answer may come of a stray write.
    let is_unexplained = matches!(verdict, Verdict::Re | Verdict::Tle)
        || verdict == Verdict::Wa && outcome.diagnosis.is_empty() && failure.cause.is_empty();
    let sanitize = || {
        let program = (options.sanitize && is_unexplained)
            .then(|| Program::compile_sanitized(&source, solution.limits.memory_mb))?;
        Some(sanitizer_lines(
            &program
                .ok()??
                .run(
                    &failure.input,
                    Duration::from_secs(if verdict == Verdict::Tle { 2 } else { 10 }),
                )
                .ok()?
                .stderr,
        ))
    };
    let mut built = jobs::map(&[true, false], |&traces| {
        if traces {
            (banrye_explain::tracer(&source).ok(), None)
        } else {
            (None, sanitize())
        }
    });
    let (objections, tracer) = (built.pop()?.1.unwrap_or_default(), built.pop()?.0);
    failure.detail = Vec::from_iter(
        failure
            .detail
            .lines()
            .chain(objections.iter().map(String::as_str)),
    )
    .join("\n");
    let patient = Patient {
        problem,
        solution,
        symptom: &failure.symptom(),
        judge_of_twins: setup.judge_of_twins(),
        premises: failure.premises.as_ref(),
        reach: &outcome.reach,
        input: &failure.input,
        detail: &failure.detail,
        crash_line: crash_line(&failure.detail, source.name()),
        hot_line: outcome
            .growth
            .as_ref()
            .map(|growth| growth.hot_line)
            .filter(|_| objections.is_empty()),
        is_undefined: verdict == Verdict::Ub || !objections.is_empty(),
        history: &history,
        seed: options.seed,
        jobs: options.jobs,
    };
    outcome.hints = Hints::find(&patient, &source, tracer.as_ref(), time);
    // How the work grows is beside the point once the behaviour is undefined.
    outcome.growth.take_if(|_| !objections.is_empty());
    outcome.sanitizer_lines = objections;
    Some(())
}
