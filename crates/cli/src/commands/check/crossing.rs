//! Tries each counterexample of a class on everyone.

use std::collections::BTreeSet;
use std::time::Instant;

use itertools::Itertools;

use super::{Examinee, Given, Options, doubts, examine};
use crate::report::groups::{covering, id_of};
use crate::setup::Setup;
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::Patience;
use banrye_engine::host::jobs;
use banrye_engine::judge::{Nobody, Verdict};
use banrye_engine::search::{Engine, Problem};
use banrye_engine::store::Failure;

/// Fills in what breaks each program. One that had stood until then gets its own counterexample.
pub fn try_on_everyone(
    setup: &mut Setup,
    given: &mut Given,
    options: &Options,
    examinees: &mut [Examinee],
) -> Result<()> {
    let mut tried = Vec::<Failure>::new();
    loop {
        let found = examinees
            .iter()
            .filter_map(|it| it.outcome.counterexample());
        let new = found.filter(|own| tried.iter().all(|known| known.input != own.input));
        let new = new.unique_by(|own| &own.input).cloned().collect_vec();
        if new.is_empty() {
            break;
        }
        let answers = new.iter().filter(|own| !own.unanswered);
        given
            .known
            .extend(answers.map(|own| (own.input.clone(), own.answer().to_vec())));
        let breakers = |own: &Examinee| {
            Vec::from_iter(
                new.iter()
                    .filter(|case| breaks(setup, given, own, case, false)),
            )
        };
        let broken = jobs::each(
            options.jobs,
            examinees,
            "trying each counterexample on everyone",
            breakers,
        )?;
        for (own, breakers) in examinees.iter_mut().zip(broken) {
            let breakers = breakers.ok_or(Error::Interrupted)?;
            own.outcome
                .broken_by
                .extend(breakers.iter().map(|case| id_of(&case.input)));
            if own.outcome.counterexample().is_none() && !breakers.is_empty() {
                examine_again(setup, options, own, &breakers)?;
            }
        }
        tried.extend(new);
    }
    confirm_the_cover(setup, given, options, examinees, &tried)
}

/// A quick run that meets a limit shows little, so it counts only for a program that is known to.
fn breaks(setup: &Setup, given: &Given, own: &Examinee, case: &Failure, is_fresh: bool) -> bool {
    let known = own.outcome.counterexample();
    if own.outcome.error.is_some() || known.is_some_and(|known| known.input == case.input) {
        return own.outcome.error.is_none();
    }
    let mut problem = Problem {
        known: Some(&given.known),
        ..setup.problem()
    };
    if case.unanswered {
        problem.judge = &Nobody;
    }
    let engine = Engine::new(problem, &own.solution);
    let trial = if is_fresh {
        engine.fresh(&case.input)
    } else {
        engine.quick(&case.input, Patience::Searching)
    };
    trial.is_ok_and(|trial| {
        trial.failed()
            && (trial.verdict() != Verdict::Tle
                || known.is_none_or(|known| known.verdict == Verdict::Tle))
    })
}

fn examine_again(
    setup: &mut Setup,
    options: &Options,
    own: &mut Examinee,
    breakers: &[&Failure],
) -> Result<()> {
    let inputs = |is_unanswered| {
        breakers
            .iter()
            .filter(|it| it.unanswered == is_unanswered)
            .map(|it| it.input.clone())
            .collect()
    };
    let known = breakers
        .iter()
        .filter(|it| !it.unanswered)
        .map(|it| (it.input.clone(), it.answer().to_vec()))
        .collect();
    let mut only = Given {
        known,
        inputs: inputs(false),
        unanswered: inputs(true),
        ..Given::default()
    };
    let (options, mut again) = (
        Options {
            cases: Some(0),
            time: None,
            ..options.clone()
        },
        [own.again()],
    );
    let ended = examine(setup, &only, &options, &mut again, Instant::now());
    let ended =
        ended.and_then(|()| doubts::settle(setup, &mut only, &options, &mut again, Instant::now()));
    let [Examinee { mut outcome, .. }] = again;
    match ended {
        Err(Error::Interrupted) => return Err(Error::Interrupted),
        Ok(()) if outcome.counterexample().is_some() => {
            outcome.cases += own.outcome.cases;
            (outcome.history, outcome.broken_by) =
                (own.outcome.history.clone(), own.outcome.broken_by.clone());
            own.outcome = outcome;
        }
        _ => own.outcome.broken_by.clear(),
    }
    Ok(())
}

/// The tests that are said to catch everyone must each do so in a fresh process.
fn confirm_the_cover(
    setup: &Setup,
    given: &Given,
    options: &Options,
    examinees: &mut [Examinee],
    cases: &[Failure],
) -> Result<()> {
    let (ids, mut confirmed) = (
        cases.iter().map(|case| id_of(&case.input)).collect_vec(),
        BTreeSet::new(),
    );
    loop {
        let cover = covering(
            cases.iter().map(|case| &*case.input),
            &examinees
                .iter()
                .map(|it| &it.outcome.broken_by)
                .collect_vec(),
        );
        let test_of = |(nth, own): (usize, &Examinee)| {
            let id = cover
                .iter()
                .find(|id| own.outcome.broken_by.contains(*id))?;
            Some((nth, ids.iter().position(|own| own == id)?))
        };
        let pairs = examinees
            .iter()
            .enumerate()
            .filter_map(test_of)
            .filter(|pair| !confirmed.contains(pair))
            .collect_vec();
        if pairs.is_empty() {
            return Ok(());
        }
        let holds = jobs::each(options.jobs, &pairs, "confirming", |&(nth, case)| {
            breaks(setup, given, &examinees[nth], &cases[case], true)
        })?;
        for ((nth, case), holds) in pairs.into_iter().zip(holds) {
            match holds.ok_or(Error::Interrupted)? {
                true => confirmed.insert((nth, case)),
                false => examinees[nth].outcome.broken_by.remove(&ids[case]),
            };
        }
    }
}
