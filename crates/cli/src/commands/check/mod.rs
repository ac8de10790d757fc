//! `check`: a smallest input on which the user's program is wrong, and why.

mod builds;
mod doubts;
mod draft;
mod evidence;
mod examine;
mod given;
mod hints;
mod onward;
mod options;
mod stages;

use std::time::Instant;

use self::examine::Examination;
pub use self::given::{Given, package_inputs};
pub use self::options::Options;
use crate::args::Check;
use crate::problems::Problems;
use crate::report::check::Outcome;
use crate::setup::{Ahead, Setup};
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::{ProgramSpec, Solution};
use banrye_engine::host::changes::keep_by_its_text;
use banrye_engine::host::jobs::{self, Budget};
use banrye_engine::host::terminal::counted;
use banrye_engine::judge::Verdict;
use banrye_engine::search::{Problem, Vetting};
use banrye_engine::store::{self, Failure, Found, Rerun};
use banrye_explain::hints::HINT_TIME;
use banrye_oracle::Language;

/// The problem, the outcome, and the error that kept its counterexample from being saved, if any.
/// `show` gets the outcome before the search for hints begins.
pub fn run(
    args: &Check,
    problems: &Problems,
    show: &mut dyn FnMut(&mut Outcome),
) -> Result<(Setup, Outcome, Option<Error>)> {
    let (spec, options) = (options::spec_of(args, problems), &Options::of(args)?);
    let (started, ahead) = (Instant::now(), Ahead::of(&spec, &options.program));
    jobs::with_background(|background| {
        ahead.start(background);
        let mut setup = Setup::load(spec)?;
        let (outcome, unsaved) = run_loaded(&mut setup, args, options, started, show)?;
        Ok((setup, outcome, unsaved))
    })
}

fn run_loaded(
    setup: &mut Setup,
    args: &Check,
    options: &Options,
    started: Instant,
    show: &mut dyn FnMut(&mut Outcome),
) -> Result<(Outcome, Option<Error>)> {
    let mut outcome = Outcome::new(
        setup.problem().model.name(),
        options.program.name(),
        options.seed,
    );
    outcome.draft = draft::keep(setup, &options.out)?;
    let mut given = Given::default();
    let solution = match prepare_and_examine(setup, options, &mut given, &mut outcome) {
        Err(Error::Interrupted) => None,
        examined => examined.map_err(|error| save_trusted_crash(error, setup, args, options))?,
    };
    outcome.notes.splice(
        0..0,
        setup
            .summary()
            .into_iter()
            .chain(setup.notes.iter().cloned()),
    );
    outcome.interrupted = jobs::interrupted();
    outcome.verdict = (!outcome.interrupted).then_some(Verdict::Ac);
    let mut unsaved = None;
    let is_undecided = outcome.is_undecided();
    if let Some(failure) = &mut outcome.failure {
        outcome.verdict = (!is_undecided).then_some(failure.verdict);
        if is_undecided {
            let folder = options.out.join(&outcome.problem);
            unsaved = keep_by_its_text(&folder, ["unsure", "txt"], &failure.input)
                .map(|path| failure.path = Some(path))
                .err();
        } else if failure.verdict != Verdict::Ce {
            unsaved = store::save(
                &options.out,
                &outcome.problem,
                failure,
                &found(setup, &options.program, args, options),
            )
            .err();
        }
    }
    outcome.seconds = started.elapsed().as_millis() as f64 / 1000.0;
    show(&mut outcome);
    let Some(solution) = solution else {
        return Ok((outcome, unsaved));
    };
    match hints::diagnose(setup, options, &solution, &mut outcome) {
        Err(Error::Interrupted) => {}
        diagnosed => diagnosed?,
    }
    if !args.no_hints && !jobs::interrupted() && outcome.doubts.is_empty() {
        let time = args.hint_time.unwrap_or(HINT_TIME);
        hints::add(setup, given, options, &solution, time, &mut outcome);
    }
    Ok((outcome, unsaved))
}

fn trusts_itself(setup: &Setup, options: &Options) -> bool {
    let is_tested =
        |(trusted, _): &(ProgramSpec, _)| trusted.anchored() == options.program.anchored();
    setup.trusted.as_ref().is_some_and(is_tested)
}

fn is_own_judge(setup: &Setup, options: &Options) -> bool {
    trusts_itself(setup, options) && !setup.problem().judge.is_checker()
}

fn prepare_and_examine(
    setup: &mut Setup,
    options: &Options,
    given: &mut Given,
    outcome: &mut Outcome,
) -> Result<Option<Solution>> {
    // No cache keeps the check of a script's syntax, and a function has no driver until the problem is
    // loaded, so neither can be started ahead as a build is.
    let (limits, rules) = (
        options.limits(setup, &options.program),
        setup.package.rules.clone(),
    );
    let is_late = (options.program.language() == Some(Language::Python)
        || rules.functions.is_some())
        && setup.package.limits.refusal(&options.program).is_none();
    let prepare = || is_late.then(|| options.program.prepare(limits, &rules).ok())?;
    let (script, trusting) = jobs::join(prepare, || setup.trust(Some(&options.program)));
    trusting?;
    *given = Given::read(setup, options, &mut outcome.notes)?;
    let Some(solution) =
        script.map_or_else(|| compile(setup, options, outcome), |it| Ok(Some(it)))?
    else {
        return Ok(None);
    };
    let budget = Budget {
        time: options.time,
        started: Instant::now(),
    };
    let unvetted = vet(setup, given, options.seed, budget)?;
    if unvetted > 0 {
        outcome.notes.push(format!(
            "the trusted program was not held to {}, for want of time",
            counted(unvetted, "given test")
        ));
    }
    if setup.several_answers().is_some() {
        setup.compares_anyway = true;
        // The samples' answers are only one of several too.
        given.known.retain(|_, _| setup.trusted.is_none());
    }
    examine(setup, given, options, &solution, budget.started, outcome)?;
    doubts::settle(setup, given, options, &solution, budget.started, outcome)?;
    Ok(Some(solution))
}

/// `None` if it does not compile, which is then the outcome's failure.
pub fn compile(
    setup: &Setup,
    options: &Options,
    outcome: &mut Outcome,
) -> Result<Option<Solution>> {
    let limits = options.limits(setup, &options.program);
    let solution = match setup.package.limits.refusal(&options.program) {
        Some(why) => Err(banrye_oracle::Error::Compile(why)),
        None => options.program.prepare(limits, &setup.package.rules),
    };
    match solution {
        Err(banrye_oracle::Error::Compile(said)) => {
            outcome.failure = Some(Failure::of_compiler(&outcome.program, &said));
            Ok(None)
        }
        solution => Ok(Some(solution?)),
    }
}

/// Runs the given inputs and then the search, on a budget that has run since `started`.
pub fn examine(
    setup: &Setup,
    given: &Given,
    options: &Options,
    solution: &Solution,
    started: Instant,
    outcome: &mut Outcome,
) -> Result<()> {
    let problem = Problem {
        known: Some(&given.known),
        ..setup.problem()
    };
    let problem = match is_own_judge(setup, options) {
        true if given.known.is_empty() => {
            return Err(Error::Usage(format!(
                "{} would only be compared with itself; name another program with --trusted",
                outcome.program
            )));
        }
        true => {
            outcome
                .notes
                .push("there is no other program to trust".into());
            Problem {
                trusted: None,
                ..problem
            }
        }
        false => problem,
    };
    problem.vet_checker(
        &given.tests,
        options.seed,
        Budget {
            time: options.time,
            started,
        },
    )?;
    Examination {
        problem,
        setup,
        options,
        solution,
        given,
        outcome,
        premises: Default::default(),
    }
    .run(started)
}

/// Settles on a trusted program that passes the given tests. Returns how many it had no time for.
pub fn vet(setup: &mut Setup, given: &mut Given, seed: u64, budget: Budget) -> Result<usize> {
    let Vetting {
        unvetted,
        unlike_an_output,
    } = loop {
        let problem = Problem {
            known: Some(&given.known),
            ..setup.problem()
        };
        let vetting = problem.vet_answers(&given.tests, budget);
        if setup.spares.is_empty() {
            break vetting?;
        }
        match vetting.and_then(|vetting| problem.vet_start(seed, budget).map(|()| vetting)) {
            Err(why @ (Error::Harness(_) | Error::TrustedFails { .. })) => {
                setup.trust_next(Some(why))?
            }
            vetting => break vetting?,
        }
    };
    if let Some(test) = unlike_an_output {
        setup.notes.push(format!(
            "only the tests were compared: the answer to {test} is not an output, so no program can write the answer to a new input"
        ));
        (setup.trusted, setup.has_special_answers) = (None, true);
        given.keep_only_answered();
    }
    Ok(unvetted)
}

fn found(setup: &Setup, program: &ProgramSpec, args: &Check, options: &Options) -> Found {
    let limits = options.limits(setup, program);
    let rerun = Rerun {
        program: program.anchored(),
        setup: setup.spec.anchored(),
        toolchains: args.toolchains.spec().or_nearest(),
        // A saved draft does not hold the limits of the samples that it came from.
        tle: (options
            .tle
            .or(limits.time.filter(|_| setup.draft.is_some())))
        .map(|time| time.as_secs_f64()),
        mle: Some(limits.memory_mb),
    };
    Found {
        rerun: Some(rerun),
        ..Found::by("check", Some(options.seed))
    }
}

/// A crash of the trusted program says nothing about the user's, but its input is worth keeping.
fn save_trusted_crash(error: Error, setup: &Setup, args: &Check, options: &Options) -> Error {
    let (Error::TrustedFails { input, run, .. }, Some(trusted)) = (&error, &setup.trusted) else {
        return error;
    };
    let mut failure = Failure::of_trusted(input, run);
    let saved = store::save(
        &options.out,
        setup.problem().model.name(),
        &mut failure,
        &found(setup, &trusted.0, args, options),
    );
    Error::Harness(match saved {
        Ok(()) => format!(
            "{error}\nthe input is saved as {}",
            failure.path.unwrap_or_default()
        ),
        Err(unsaved) => format!("{error}\n{unsaved}; the input was:\n{input}"),
    })
}
