//! What follows a counterexample: the sanitizer's word on it, the suspect lines and a repair.

use std::path::Path;
use std::time::Duration;

use banrye_oracle::Program;

use super::Options;
use crate::report::check::Outcome;
use crate::setup::Setup;
use banrye_engine::exec::{ProgramSpec, sanitizer_lines};
use banrye_engine::host::jobs;
use banrye_engine::judge::Verdict;
use banrye_engine::search::Problem;
use banrye_explain::hints::{Hints, Patient, crash_line};

/// Nothing that goes wrong here may cost the user the counterexample.
pub fn add(
    setup: &Setup,
    problem: Problem,
    options: &Options,
    time: Duration,
    outcome: &mut Outcome,
) -> Option<()> {
    let (ProgramSpec::File(path), Some(failure)) = (&options.program, &mut outcome.failure) else {
        return None;
    };
    let source = setup.package.rules.submission(Path::new(path)).ok()?;
    let verdict = failure.verdict;
    let limits = options.limits(setup, &options.program);
    // A signal names no line, and a hang or a wrong answer may come of a stray write.
    let is_unexplained = matches!(verdict, Verdict::Re | Verdict::Tle)
        || verdict == Verdict::Wa && outcome.diagnosis.is_empty() && failure.cause.is_empty();
    let sanitize = || {
        let program = (options.sanitize && is_unexplained)
            .then(|| Program::compile_sanitized(&source, limits.memory_mb))?;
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
        limits,
        verdict,
        input: &failure.input,
        detail: &failure.detail,
        crash_line: crash_line(&failure.detail, source.name()),
        hot_line: outcome
            .growth
            .as_ref()
            .map(|growth| growth.hot_line)
            .filter(|_| objections.is_empty()),
        is_undefined: verdict == Verdict::Ub || !objections.is_empty(),
        history: &outcome.history,
        seed: options.seed,
        jobs: options.jobs,
    };
    outcome.hints = Hints::find(&patient, &source, tracer.as_ref(), time);
    // How the work grows is beside the point once the behaviour is undefined.
    outcome.growth.take_if(|_| !objections.is_empty());
    outcome.sanitizer_lines = objections;
    Some(())
}
