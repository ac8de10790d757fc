//! Whether a failure that rests on a draft or on a trusted program is enough to blame a program.

use std::time::{Duration, Instant};

use banrye_engine::error::{Error, Result};
use banrye_engine::exec::{Limits, ProgramSpec, Solution, sanitizer_lines};
use banrye_engine::judge::Verdict;
use banrye_engine::store::Failure;

use banrye_statement::Doubt;

use super::{Examinee, Given, Options, examine};
use crate::setup::{self, Setup};

/// Where nobody can be blamed anyway, a second search is only worth this much.
const TIME_WITHOUT_LIMITS: Duration = Duration::from_secs(2);

const MOST_TESTS: usize = 4;

/// Looks for a failure that is beyond doubt, for each program whose own is not. Failing that, its
/// outcome keeps its failure, with the reasons to doubt it.
pub fn settle(
    setup: &mut Setup,
    given: &mut Given,
    options: &Options,
    examinees: &mut [Examinee],
    started: Instant,
) -> Result<()> {
    let mut sanitized = None;
    for Examinee {
        program, outcome, ..
    } in &mut *examinees
    {
        if let Some(failure) = &outcome.failure {
            let (build, said) = witness(setup, given, options, failure).unzip();
            outcome.doubts = doubts(setup, given, options, program, failure);
            outcome.doubts.extend(said);
            sanitized = sanitized.or(build);
        }
    }
    if examinees.iter().all(|it| it.outcome.failure.is_none()) {
        return Ok(());
    }
    // From here on, and for the hints too, only what is certain counts.
    let is_certain = setup.narrow_to_certain()? || setup.comments().is_none();
    let doubted = Vec::from_iter(
        examinees
            .iter_mut()
            .filter(|it| !it.outcome.doubts.is_empty()),
    );
    let Some(first) = doubted.first() else {
        return Ok(());
    };
    let can_search =
        is_certain && (!setup.has_doubts() || can_bear_out_layout(setup, &first.program));
    if let Some(((_, trusted), sanitized)) = setup.trusted.as_mut().zip(sanitized) {
        *trusted = sanitized;
    }
    let mut narrower = options.clone();
    if !can_search {
        (narrower.cases, narrower.shrink_time) = (Some(0), Duration::ZERO);
    } else if !setup.has_limits() && options.cases.is_none() {
        narrower.time = options
            .time
            .or(Some(started.elapsed() + TIME_WITHOUT_LIMITS));
    }
    let is_legal = |input: &String| can_search && setup.problem().model.read(input).is_ok();
    for inputs in [&mut given.inputs, &mut given.unanswered] {
        inputs.retain(|input| options.input.is_some() || is_legal(input));
    }
    let mut seconds = Vec::from_iter(doubted.iter().map(|it| it.again()));
    match examine(setup, given, &narrower, &mut seconds, started) {
        Err(Error::Interrupted) => return Err(Error::Interrupted),
        // That it compared too little only means that the doubt stays.
        Err(_) => return Ok(()),
        Ok(()) => {}
    }
    for (
        first,
        Examinee {
            outcome: mut second,
            ..
        },
    ) in doubted.into_iter().zip(seconds)
    {
        if second.error.is_none() {
            second.cases += first.outcome.cases;
            first.outcome.cases = second.cases;
            if second
                .failure
                .as_ref()
                .is_some_and(|failure| witness(setup, given, options, failure).is_none())
            {
                first.outcome = second;
            }
        }
    }
    Ok(())
}

/// Where a statement was not read in full, the layout may be wrong too, and only another program would show that.
fn can_bear_out_layout(setup: &Setup, program: &ProgramSpec) -> bool {
    setup.vote.is_some() || setup.trusted.is_some() && !setup.trusts(program)
}

fn is_given(given: &Given, options: &Options, input: &str) -> bool {
    let own = given
        .inputs
        .iter()
        .chain(&given.unanswered)
        .filter(|_| options.input.is_some());
    own.chain(given.tests.iter().map(|test| &test.input))
        .any(|known| known == input)
}

fn doubts(
    setup: &Setup,
    given: &Given,
    options: &Options,
    program: &ProgramSpec,
    failure: &Failure,
) -> Vec<String> {
    let Some(comments) = setup.comments() else {
        return Vec::new();
    };
    let accepts = |source: &String| {
        setup::format(source.as_bytes(), String::new(), String::new()).is_ok_and(|model| {
            let exactly = model.check_exactly(failure.input.as_bytes());
            exactly.map_or_else(|| model.read(&failure.input).is_ok(), |it| it.is_ok())
        })
    };
    let is_legal = is_given(given, options, &failure.input);
    let is_cleared = |doubt: &Doubt| {
        can_bear_out_layout(setup, program) && doubt.cleared_by.as_ref().is_some_and(accepts)
    };
    let open = comments
        .doubts
        .iter()
        .filter(|doubt| !is_legal && !is_cleared(doubt));
    let several = setup
        .several_answers()
        .filter(|_| failure.verdict == Verdict::Wa && failure.premises.is_none());
    let several = several.map(|sentence| {
        format!("both outputs may be right, and only a --checker can tell: {sentence}")
    });
    open.map(|doubt| doubt.sentence.clone())
        .chain(several)
        .collect()
}

/// The trusted program under sanitizers, with what they say of the failure's input. One that they
/// object to on a sample too is no witness.
fn witness(
    setup: &Setup,
    given: &Given,
    options: &Options,
    failure: &Failure,
) -> Option<(Solution, String)> {
    let (trusted, _) = setup.trusted.as_ref()?;
    let may_be_illegal = setup.comments().is_some() && !is_given(given, options, &failure.input);
    let rests_on_its_answer = failure.verdict == Verdict::Wa
        && failure.premises.is_none()
        && !given.known.contains_key(&failure.input);
    (options.sanitize && !failure.unanswered && (may_be_illegal || rests_on_its_answer))
        .then_some(())?;
    let source = trusted.source(&setup.package.rules).ok()?;
    let sanitized = Solution::sanitized(&source, Limits::DEFAULT.memory_mb).ok()??;
    let objection = |input: &str| {
        sanitizer_lines(&sanitized.fresh(input).ok()?.stderr)
            .into_iter()
            .next()
    };
    let said = objection(&failure.input)?;
    let mut smallest = given.tests.iter().take(MOST_TESTS);
    let is_sound = smallest.all(|test| objection(&test.input).is_none());
    is_sound.then(|| {
        (
            sanitized,
            format!(
                "the trusted program trips its sanitizer on it: {}",
                said.trim()
            ),
        )
    })
}
