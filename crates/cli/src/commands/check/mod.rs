//! `check`: a smallest input on which each of the user's programs is wrong, and why.

mod builds;
mod candidate;
mod class;
mod conclusion;
mod crossing;
mod doubts;
mod draft;
mod evidence;
mod examine;
mod given;
mod hints;
mod interactors;
mod onward;
mod options;
mod sitting;
mod stages;
mod subtasks;

use std::time::Instant;

use itertools::Itertools;

use self::class::{Class, MOST_PROGRAMS};
pub use self::examine::{Examinee, examine};
pub use self::given::{Given, package_inputs};
pub use self::options::Options;
use self::sitting::{Roll, Sitting};
pub use self::sitting::{build, vet};
use self::subtasks::Part;
use crate::args::Check;
use crate::problems::Problems;
use crate::report::check::Outcome;
use crate::setup::Ahead;
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::ProgramSpec;
use banrye_engine::host::jobs;
use banrye_engine::host::shard::Shard;
use banrye_engine::store::Failure;
use banrye_explain::hints::HINT_TIME;
use banrye_problems::Builtin;

/// What each further program of a class adds to the default budget.
const SHARE_OF_EACH: f64 = 0.02;

#[derive(Default)]
pub struct Checked {
    /// One for each program of this shard.
    pub outcomes: Vec<Outcome>,
    pub builtin: Option<&'static dyn Builtin>,
    /// If it is a class: the programs of all shards.
    pub class: Option<Vec<String>>,
    pub is_a_vote: bool,
    /// What holds for a whole class.
    pub notes: Vec<String>,
    /// Of a class, from all subtasks.
    pub counterexamples: Vec<Failure>,
    pub seed: u64,
    pub seconds: f64,
}

/// `show` gets each outcome before the search for its hints begins, and whether that is of a class.
pub fn run(
    args: &Check,
    problems: &Problems,
    show: &mut dyn FnMut(&mut Outcome, bool),
) -> Result<Checked> {
    let (started, class) = (Instant::now(), Class::of(args)?);
    let programs = args
        .shard
        .unwrap_or(Shard::WHOLE)
        .of(class.programs.iter().cloned())
        .collect_vec();
    let others = class
        .programs
        .iter()
        .filter(|it| !programs.contains(it))
        .cloned()
        .collect_vec();
    if programs.is_empty() {
        return Err(Error::Usage(
            "this shard is empty, so nothing was checked".into(),
        ));
    } else if programs.len() > MOST_PROGRAMS {
        return Err(Error::Usage(format!(
            "{} programs pass the limit of {MOST_PROGRAMS} for one call; use --shard",
            programs.len()
        )));
    }
    let options = Options {
        share: 1.0 + SHARE_OF_EACH * (programs.len() - 1) as f64,
        ..Options::of(args)
    };
    let spec = options::spec_of(args, problems, class.programs.first());
    let roll = Roll {
        programs: &programs,
        others: &others,
        is_a_class: class.is_a_class,
        toolchains: &args.toolchains.spec().or_nearest(),
    };
    let ahead = Ahead::of(&spec, programs.first().filter(|_| !class.is_a_class));
    jobs::with_background(|background| {
        ahead.start(background);
        let mut parts = subtasks::hold(spec, &options, roll)?;
        let sittings = || parts.iter().flat_map(|part| &part.sitting);
        let found = sittings()
            .flat_map(|it| &it.examinees)
            .filter_map(|it| it.outcome.counterexample());
        let mut checked = Checked {
            builtin: sittings().find_map(|it| it.setup.builtin()),
            class: class
                .is_a_class
                .then(|| class.programs.iter().map(|it| it.name().into()).collect()),
            is_a_vote: sittings().any(|it| it.setup.vote.is_some()),
            notes: sittings()
                .take(1)
                .flat_map(|it| it.notes.clone())
                .chain(class.note())
                .collect(),
            counterexamples: found.filter(|_| class.is_a_class).cloned().collect(),
            seed: options.seed,
            ..Checked::default()
        };
        for (nth, program) in programs.iter().enumerate() {
            let share = |done: usize| done as f64 / programs.len() as f64;
            jobs::enter_part(share(nth)..share(nth + 1), program.name());
            let best = subtasks::sum_up(&mut parts, program.name());
            let Some(outcome) = parts[best].outcome(program.name()) else {
                continue;
            };
            if !class.is_a_class {
                outcome
                    .error
                    .take_if(|_| outcome.subtasks.is_empty())
                    .map_or(Ok(()), Err)?;
                outcome.notes.splice(0..0, checked.notes.drain(..));
            }
            outcome.seconds = seconds_since(started);
            show(outcome, class.is_a_class);
            match explain(&mut parts[best], program, args) {
                Err(error) if !class.is_a_class && !matches!(error, Error::Interrupted) => {
                    return Err(error);
                }
                _ => checked
                    .outcomes
                    .extend(parts[best].outcome(program.name()).map(std::mem::take)),
            }
        }
        Ok(Checked {
            seconds: seconds_since(started),
            ..checked
        })
    })
}

fn seconds_since(start: Instant) -> f64 {
    start.elapsed().as_millis() as f64 / 1000.0
}

fn explain(part: &mut Part, program: &ProgramSpec, args: &Check) -> Result<()> {
    let Ok(Sitting {
        setup,
        given,
        options,
        examinees,
        ..
    }) = &mut part.sitting
    else {
        return Ok(());
    };
    let Some(own) = examinees.iter_mut().find(|it| it.program == *program) else {
        return Ok(());
    };
    hints::diagnose(setup, options, own)?;
    if !args.no_hints && !jobs::interrupted() && own.outcome.doubts.is_empty() {
        hints::add(
            setup,
            given,
            options,
            args.hint_time.unwrap_or(HINT_TIME),
            own,
        );
    }
    own.solution.program.rest();
    Ok(())
}
