//! Whether a failure that rests on a draft is enough to blame a program.

use std::time::{Duration, Instant};

use banrye_engine::error::{Error, Result};
use banrye_engine::exec::{Limits, Solution, sanitizer_lines};
use banrye_engine::judge::Verdict;
use banrye_engine::store::Failure;
use banrye_format::Format;

use super::{Given, Options, examine};
use crate::report::check::Outcome;
use crate::setup::Setup;

/// Where nobody can be blamed anyway, a second search is only worth this much.
const TIME_WITHOUT_LIMITS: Duration = Duration::from_secs(2);

/// Looks for a failure that is beyond doubt, if the outcome's is not. Failing that, the outcome
/// keeps its failure, with the reasons to doubt it.
pub fn settle(
    setup: &mut Setup,
    given: &mut Given,
    options: &Options,
    solution: &Solution,
    started: Instant,
    outcome: &mut Outcome,
) -> Result<()> {
    let Some(failure) = outcome.failure.as_ref().filter(|_| setup.draft.is_some()) else {
        return Ok(());
    };
    let objection = witness(setup, given, options, failure);
    outcome.doubts = doubts(setup, given, options, failure);
    outcome
        .doubts
        .extend(objection.as_ref().map(|(_, said)| said.clone()));
    // From here on, and for the hints too, only what is certain counts.
    let can_search = setup.narrow_to_certain()?;
    if outcome.doubts.is_empty() {
        return Ok(());
    }
    if let Some(((_, trusted), (sanitized, _))) = setup.trusted.as_mut().zip(objection) {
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
    given
        .inputs
        .retain(|input| options.input.is_some() || is_legal(input));
    let mut second = Outcome::new(&outcome.problem, &outcome.program, options.seed);
    match examine(setup, given, &narrower, solution, started, &mut second) {
        Err(Error::Interrupted) => return Err(Error::Interrupted),
        // That it compared too little only means that the doubt stays.
        Err(_) => return Ok(()),
        Ok(()) => second.cases += outcome.cases,
    }
    outcome.cases = second.cases;
    if second
        .failure
        .as_ref()
        .is_some_and(|failure| witness(setup, given, options, failure).is_none())
    {
        second.draft = outcome.draft.take();
        *outcome = second;
    }
    Ok(())
}

fn is_given(given: &Given, options: &Options, input: &str) -> bool {
    let own = given.inputs.iter().filter(|_| options.input.is_some());
    own.chain(given.tests.iter().map(|test| &test.input))
        .any(|known| known == input)
}

fn doubts(setup: &Setup, given: &Given, options: &Options, failure: &Failure) -> Vec<String> {
    let Some(comments) = setup.comments() else {
        return Vec::new();
    };
    let accepts = |source: &String| {
        Format::parse(source).is_ok_and(|format| format.validate(failure.input.as_bytes()).is_ok())
    };
    let is_legal = is_given(given, options, &failure.input);
    let open = comments
        .doubts
        .iter()
        .filter(|doubt| !is_legal && !doubt.cleared_by.as_ref().is_some_and(accepts));
    let several = setup
        .several_answers()
        .filter(|_| failure.verdict == Verdict::Wa);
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
    (options.sanitize && setup.comments().is_some() && !is_given(given, options, &failure.input))
        .then_some(())?;
    let sanitized = trusted
        .sanitized(Limits::DEFAULT, &setup.package.rules)
        .ok()??;
    let objection = |input: &str| {
        sanitizer_lines(&sanitized.fresh(input).ok()?.stderr)
            .into_iter()
            .next()
    };
    let said = objection(&failure.input)?;
    let is_sound = given
        .tests
        .iter()
        .all(|test| objection(&test.input).is_none());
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
