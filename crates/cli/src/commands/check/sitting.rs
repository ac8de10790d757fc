//! The programs of a check on one problem, or on one of its subtasks: from building them to saving
//! their counterexamples.

use std::sync::Arc;
use std::time::Instant;

use super::{Examinee, Given, Options, crossing, doubts, draft, examine, interactors};
use crate::report::check::Outcome;
use crate::setup::Setup;
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::{Patience, ProgramSpec, Solution, ToolchainSpec};
use banrye_engine::host::changes::keep_by_its_text;
use banrye_engine::host::jobs::{self, Budget};
use banrye_engine::host::terminal::counted;
use banrye_engine::judge::Verdict;
use banrye_engine::search::{Engine, Problem, Vetting, Vote};
use banrye_engine::store::{self, Failure, Found, Rerun};
use banrye_oracle::Language;

/// Who is checked.
#[derive(Clone, Copy)]
pub struct Roll<'a> {
    pub programs: &'a [ProgramSpec],
    /// Those of other shards, which only vote.
    pub others: &'a [ProgramSpec],
    pub is_a_class: bool,
    pub toolchains: &'a ToolchainSpec,
}

pub struct Sitting {
    pub setup: Setup,
    pub given: Given,
    pub options: Options,
    pub examinees: Vec<Examinee>,
    /// Of the programs that were not searched.
    pub absent: Vec<Outcome>,
    /// What holds for all programs.
    pub notes: Vec<String>,
}

impl Sitting {
    /// It trusts whom an `earlier` one has settled on.
    pub fn hold(
        mut setup: Setup,
        options: Options,
        roll: Roll,
        earlier: Option<&Sitting>,
    ) -> Result<Sitting> {
        let draft = draft::keep(&mut setup, &options.out)?;
        let mut sitting = Sitting {
            setup,
            options,
            given: Given::default(),
            examinees: Vec::new(),
            absent: Vec::new(),
            notes: Vec::new(),
        };
        match sitting.examine(roll, earlier) {
            Ok(()) | Err(Error::Interrupted) => {}
            Err(error) => return Err(sitting.save_trusted_crash(error, roll)),
        }
        let Sitting {
            setup,
            options,
            examinees,
            absent,
            notes,
            ..
        } = &mut sitting;
        notes.splice(
            0..0,
            setup
                .summary()
                .into_iter()
                .chain(setup.notes.iter().cloned()),
        );
        for program in roll.programs {
            if examinees
                .iter()
                .map(|it| &it.outcome)
                .chain(&*absent)
                .all(|it| it.program != program.name())
            {
                absent.push(new_outcome(setup, options, program));
            }
        }
        for Examinee {
            program, outcome, ..
        } in examinees.iter_mut()
        {
            outcome.vote = (setup.vote.as_ref().zip(outcome.failure.as_ref()))
                .filter(|(_, failure)| failure.premises.is_none() && outcome.failing_test.is_none())
                .map(|(vote, failure)| vote.tally(&failure.input));
            outcome.unsaved = save(outcome, options, &found(setup, options, program, roll)).err();
        }
        // One alone keeps its process, for the hints that follow.
        examinees
            .iter()
            .filter(|_| roll.is_a_class)
            .for_each(|it| it.solution.program.rest());
        for outcome in examinees.iter_mut().map(|it| &mut it.outcome).chain(absent) {
            outcome.draft = draft.clone();
            outcome.decide(jobs::interrupted());
        }
        Ok(sitting)
    }

    fn examine(&mut self, roll: Roll, earlier: Option<&Sitting>) -> Result<()> {
        let only = roll.programs.first().filter(|_| !roll.is_a_class);
        let Sitting { setup, options, .. } = self;
        // No cache keeps the check of a script's syntax, and a function has no driver until the problem is
        // loaded, so neither can be started ahead as a build is.
        let is_late = |program: &&ProgramSpec| {
            (program.language() == Some(Language::Python)
                || setup.package.rules.functions.is_some())
                && setup.package.limits.refusal(program).is_none()
        };
        let (late, rules) = (
            only.filter(is_late)
                .map(|it| (it, options.limits(setup, it))),
            setup.package.rules.clone(),
        );
        let prepare = || late.and_then(|(program, limits)| program.prepare(limits, &rules).ok());
        let (script, trusting) = jobs::join(prepare, || match earlier {
            Some(earlier) => setup.trust_like(&earlier.setup),
            None => setup.trust(only),
        });
        trusting?;
        if let Some(program) = only {
            self.given = Given::read(&self.setup, &self.options, &mut self.notes)?;
            let built = script.map_or_else(
                || build(&self.setup, &self.options, program),
                |it| Ok(Ok(it)),
            );
            self.enter(program, Ok(built?));
        } else {
            self.gather(roll)?;
        }
        let Sitting {
            setup,
            given,
            options,
            examinees,
            notes,
            ..
        } = self;
        let Some(first) = examinees.first() else {
            return Ok(());
        };
        let budget = Budget {
            time: options.time,
            started: Instant::now(),
        };
        let unvetted = vet(setup, given, options.seed, budget, Some(&first.program))?;
        if unvetted > 0 && setup.trusted.is_some() {
            notes.push(format!(
                "the trusted program was not held to {}, for want of time",
                counted(unvetted, "given test")
            ));
        }
        if setup.several_answers().is_some() {
            setup.compares_anyway = true;
            // The samples' answers are only one of several too.
            given.known.retain(|_, _| setup.problem().trusted.is_none());
        }
        examine(setup, given, options, examinees, budget.started)?;
        doubts::settle(setup, given, options, examinees, budget.started)?;
        match roll.is_a_class {
            true => crossing::try_on_everyone(setup, given, options, examinees),
            false => match examinees[0]
                .outcome
                .error
                .take_if(|it| matches!(it, Error::TrustedFails { .. } | Error::Interrupted))
            {
                Some(error) => Err(error),
                None => Ok(()),
            },
        }
    }

    fn enter(&mut self, program: &ProgramSpec, built: Result<Built>) {
        let outcome = new_outcome(&self.setup, &self.options, program);
        match built {
            Ok(Ok(solution)) => self.examinees.push(Examinee {
                program: program.clone(),
                solution: solution.into(),
                outcome,
            }),
            Ok(Err(failure)) => self.absent.push(Outcome {
                failure: Some(*failure),
                ..outcome
            }),
            Err(error) => self.absent.push(Outcome {
                error: Some(error),
                ..outcome
            }),
        }
    }

    /// Builds a class, and lets it vote if there is nothing else to go by.
    fn gather(&mut self, roll: Roll) -> Result<()> {
        let votes = self.setup.problem().trusted.is_none();
        let (trusted, own): (Vec<_>, Vec<_>) =
            roll.programs.iter().partition(|it| self.setup.trusts(it));
        for program in trusted {
            self.absent.push(Outcome {
                is_trusted: true,
                ..new_outcome(&self.setup, &self.options, program)
            });
        }
        let all = Vec::from_iter(
            own.iter()
                .copied()
                .chain(roll.others.iter().filter(|_| votes)),
        );
        let built = jobs::each(self.options.jobs, &all, "building", |program| {
            build(&self.setup, &self.options, program)
        })?;
        let mut voters = Vec::new();
        for (nth, (program, built)) in all.into_iter().zip(built).enumerate() {
            match built.ok_or(Error::Interrupted)? {
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                built if nth < own.len() => self.enter(program, built),
                built => voters.extend(built.ok().and_then(Result::ok).map(Arc::new)),
            }
        }
        voters.extend(self.examinees.iter().map(|it| it.solution.clone()));
        let Sitting {
            setup,
            given,
            options,
            notes,
            ..
        } = self;
        let vote = |setup: &Setup, voters: &[Arc<Solution>]| {
            (voters.len() >= Vote::FEWEST_VOTERS)
                .then(|| Vote::new(voters.to_vec(), setup.judge.clone()))
        };
        if votes {
            setup.believe(vote(setup, &voters));
        }
        *given = Given::read(setup, options, notes)?;
        if votes {
            let passes = jobs::each(options.jobs, &voters, "trying the samples", |voter| {
                passes_the_samples(setup, given, voter)
            })?;
            let voters = Vec::from_iter(
                voters
                    .into_iter()
                    .zip(passes)
                    .filter_map(|(voter, passes)| passes?.then_some(voter)),
            );
            setup.believe(vote(setup, &voters));
            let count = counted(voters.len(), "program");
            notes.push(match setup.vote {
                Some(_) => format!("no program is trusted, so beyond the samples this is only a vote among the {count} that pass them, and the majority may be wrong"),
                None => format!("no program is trusted, and a vote takes three that pass the samples; here that is {count}"),
            });
            if setup.vote.is_none() {
                given.keep_only_answered();
            }
        }
        Ok(())
    }

    /// A crash of the trusted program says nothing about the user's, but its input is worth keeping.
    fn save_trusted_crash(&self, error: Error, roll: Roll) -> Error {
        let Sitting { setup, options, .. } = self;
        let (Error::TrustedFails { input, run, .. }, Some(trusted)) = (&error, &setup.trusted)
        else {
            return error;
        };
        let mut failure = Failure::of_trusted(input, run);
        let saved = store::save(
            &options.out,
            setup.problem().model.name(),
            &mut failure,
            &found(setup, options, &trusted.0, roll),
        );
        Error::Harness(match saved {
            Ok(()) => format!(
                "{error}\nthe input is saved as {}",
                failure.path.unwrap_or_default()
            ),
            Err(unsaved) => format!("{error}\n{unsaved}; the input was:\n{input}"),
        })
    }
}

fn new_outcome(setup: &Setup, options: &Options, program: &ProgramSpec) -> Outcome {
    Outcome::new(setup.problem().model.name(), program.name(), options.seed)
}

/// A program, or its failure to compile.
type Built = Result<Solution, Box<Failure>>;

pub fn build(setup: &Setup, options: &Options, program: &ProgramSpec) -> Result<Built> {
    let solution = match setup.package.limits.refusal(program) {
        Some(why) => Err(banrye_oracle::Error::Compile(why)),
        None => program.prepare(options.limits(setup, program), &setup.package.rules),
    };
    match solution {
        Err(banrye_oracle::Error::Compile(said)) => {
            Ok(Err(Failure::of_compiler(program.name(), &said).into()))
        }
        solution => Ok(Ok(solution?)),
    }
}

fn passes_the_samples(setup: &Setup, given: &Given, voter: &Solution) -> bool {
    let engine = Engine::new(
        Problem {
            known: Some(&given.known),
            trusted: None,
            ..setup.problem()
        },
        voter,
    );
    let mut samples = given
        .tests
        .iter()
        .filter(|test| given.known.contains_key(&test.input));
    samples.all(|test| {
        engine
            .quick(&test.input, Patience::Searching)
            .is_ok_and(|trial| !trial.failed())
    })
}

fn save(outcome: &mut Outcome, options: &Options, found: &Found) -> Result<()> {
    let is_undecided = outcome.is_undecided();
    match &mut outcome.failure {
        Some(failure) if is_undecided => {
            let folder = options.out.join(&outcome.problem);
            failure.path = Some(keep_by_its_text(
                &folder,
                ["unsure", "txt"],
                &failure.input,
            )?);
            Ok(())
        }
        Some(failure) if failure.verdict != Verdict::Ce => {
            if let Some(vote) = outcome.vote {
                let line = format!(
                    "the expected answer is only a vote, by {} of {} programs",
                    vote.majority, vote.voters
                );
                failure.detail =
                    Vec::from_iter([&*line].into_iter().chain(failure.detail.lines())).join("\n");
            }
            store::save(&options.out, &outcome.problem, failure, found)
        }
        _ => Ok(()),
    }
}

fn found(setup: &Setup, options: &Options, program: &ProgramSpec, roll: Roll) -> Found {
    let limits = options.limits(setup, program);
    let rerun = Rerun {
        program: program.anchored(),
        setup: setup.spec.anchored(),
        toolchains: roll.toolchains.clone(),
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

/// Settles on a trusted program that passes the given tests. Returns how many it had no time for.
pub fn vet(
    setup: &mut Setup,
    given: &mut Given,
    seed: u64,
    budget: Budget,
    tested: Option<&ProgramSpec>,
) -> Result<usize> {
    let Vetting {
        unvetted,
        unlike_an_output,
    } = loop {
        let problem = Problem {
            known: Some(&given.known),
            ..setup.problem()
        };
        let vetting = match setup.interactor() {
            Some(_) if setup.trusted.is_none() => Ok(Vetting::default()),
            _ => problem.vet_answers(&given.tests, budget),
        };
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
    let special = match interactors::test_that_needs_its_answer(setup, given, tested)? {
        Some(test) => Some(format!("the interactor needs the answer to {}", test.name)),
        None => unlike_an_output.map(|test| format!("the answer to {test} is not an output")),
    };
    if let Some(why) = special {
        setup.notes.push(format!(
            "only the tests were compared: {why}, so no program can write the answer to a new input"
        ));
        (setup.trusted, setup.has_special_answers) = (None, true);
        setup.believe(None);
        given.keep_only_answered();
    }
    Ok(unvetted)
}
