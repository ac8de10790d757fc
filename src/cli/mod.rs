//! From arguments to a command, and from its result to an exit code.

mod args;
mod output;
mod safety;
#[cfg(feature = "wheel")]
mod wheel;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::builder::PossibleValuesParser;
use clap::{CommandFactory, Parser};

use self::args::{Cli, Command, Confinement, With};
use self::output::Publisher;
use crate::builtin::{self, space::Bound};
use crate::commands::{
    audit, check, diff, draft, exhaust, generate, inspect, merge, replay, strength,
};
use crate::error::{Error, Result};
use crate::exec::ProgramSpec;
use crate::host::jobs;
use crate::host::terminal;
use crate::report::Written;
use crate::setup::ProblemSpec;
use crate::store;

const NOTHING_FOUND: u8 = 0;
const FINDING: u8 = 1;

/// The whole of the `banrye` binary.
pub fn run_command_line() -> ExitCode {
    #[cfg(feature = "python")]
    banrye_oracle::python::serve_if_worker();
    run_with(&Vec::from_iter(std::env::args_os().skip(1))).into()
}

fn run_with(arguments: &[OsString]) -> u8 {
    banrye_validator::serve_if_worker(arguments);
    banrye_oracle::adopt_orphans();
    let mut publisher = Publisher::for_call(arguments);
    let status = match Cli::try_parse_from(std::iter::once(&"banrye".into()).chain(arguments)) {
        Ok(cli) => {
            safety::prepare(&cli).and_then(|()| run(cli.command, &cli.confinement, &mut publisher))
        }
        Err(refusal) => return publisher.refuse(&refusal),
    };
    publisher.finish(status)
}

fn run(command: Command, confinement: &Confinement, publisher: &mut Publisher) -> Result<u8> {
    command.toolchains().map_or(Ok(()), |flags| {
        flags.spec().or_nearest().apply(&flags.spec())
    })?;
    match command {
        Command::Diff(args) => {
            let problems = builtin::chosen(&args.problems)?;
            jobs::catch_interrupts()?;
            let options = diff::Options {
                seed: args.seed.or_random(),
                cases: args.budget.cases,
                time: args.budget.time,
                jobs: args.jobs.count(),
                shard: args.shard,
                posts: args.python.posts.folder(),
                python: args.python.takes_part(),
                out: args.out.out,
            };
            let (report, error) = diff::run(&problems, &options)?;
            publisher.report_before_error(&report, error, &args.output)
        }
        Command::Replay(args) => {
            jobs::catch_interrupts()?;
            let options = replay::Options {
                problem: args.problem,
                target: args.target,
                out: args.out.out,
                posts: args.python.posts.folder(),
                python: args.python.takes_part(),
                program: ProgramSpec::chosen(args.program, args.command),
                toolchains: args.toolchains.spec(),
                tle: args.limits.tle,
                mle: args.limits.mle,
            };
            publisher.report(&replay::run(&args.paths, &options)?, &args.output)
        }
        Command::Exhaust(args) => {
            let problems = builtin::chosen(&args.problems)?;
            jobs::catch_interrupts()?;
            let [side, values, turns] =
                [args.side, args.values, args.turns].map(|most| most.map(Into::into));
            let options = exhaust::Options {
                bound: Bound {
                    side,
                    values,
                    turns,
                },
                jobs: args.jobs.count(),
                shard: args.shard,
                out: args.out.out,
            };
            let (report, error) = exhaust::run(&problems, &options)?;
            publisher.report_before_error(&report, error, &args.output)
        }
        Command::Strength(args) => {
            let problems = builtin::chosen(&args.problems)?;
            jobs::catch_interrupts()?;
            let options = strength::Options {
                seed: args.seed.or_random(),
                seeds: args.seeds,
                cases: args.cases,
                jobs: args.jobs.count(),
            };
            let report = strength::run(&problems, &options)?;
            publisher.emit(&args.output, &report, || report.text(), || report.junit())?;
            Ok(status(report.missed() > 0, false))
        }
        Command::Audit(args) => run_audit(args, publisher),
        Command::Merge(args) if store::command_of(&args.reports[0])? == "audit" => {
            publisher.audit(&merge::audits(&args.reports)?, &args.output.machine)
        }
        Command::Merge(args) => publisher.report(&merge::run(&args.reports)?, &args.output),
        Command::Check(args) => run_check(*args, confinement, publisher),
        Command::Draft(args) => draft::print(&ProblemSpec {
            trusted: args.trusted,
            limits: args.statement.limits_file,
            wants_a_draft: true,
            ..ProblemSpec::of(&args.samples)
        })
        .map(|()| NOTHING_FOUND),
        Command::Trace(args) => inspect::trace(
            builtin::named(&args.problem)?,
            &args.file,
            &args.fault,
            args.html.as_deref(),
        )
        .map(|()| NOTHING_FOUND),
        Command::Completions { shell } => {
            // Offered, not required: a problem may be a path too.
            let names =
                || PossibleValuesParser::new(builtin::BUILTIN.map(|problem| problem.name()));
            let mut command = Cli::command().mut_subcommands(|command| {
                command.mut_args(|arg| {
                    if arg.get_id() == "problems" || arg.get_id() == "problem" {
                        arg.value_parser(names())
                    } else {
                        arg
                    }
                })
            });
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command, "banrye", &mut script);
            terminal::print_raw(&String::from_utf8_lossy(&script)).map(|()| NOTHING_FOUND)
        }
        Command::Solve(args) => {
            let solver = match args.with {
                With::Solver => inspect::Solver::Tuned,
                With::Reference => inspect::Solver::Reference,
                With::Python => inspect::Solver::Python(args.posts.folder()),
            };
            inspect::solve(builtin::named(&args.problem)?, &args.files, &solver)
        }
        Command::Validate(args) => inspect::validate(
            &ProblemSpec {
                validators: args.filters.validators,
                ..ProblemSpec::of(&args.problem)
            },
            &args.files,
            args.strict,
        ),
        Command::Gen(args) => run_gen(args).map(|()| NOTHING_FOUND),
    }
}

fn run_gen(args: args::Gen) -> Result<()> {
    let seed = args.seed.or_random();
    let spec = ProblemSpec {
        trusted: args.trusted,
        limits: args.statement.limits_file,
        tests: args.tests,
        validators: args.filters.validators,
        ..ProblemSpec::of(&args.problem)
    };
    let Some(count) = args.cases else {
        return generate::print(&spec, seed, args.index);
    };
    jobs::catch_interrupts()?;
    generate::write(spec, seed, args.index..args.index + count, &args.out.out)
}

fn run_check(
    args: args::Check,
    confinement: &Confinement,
    publisher: &mut Publisher,
) -> Result<u8> {
    let replay_flags = safety::replay_flags(&args, confinement);
    jobs::catch_interrupts()?;
    let spec = ProblemSpec {
        tests: args.tests,
        trusted: args.trusted,
        limits: args.statement.limits_file,
        tested: args.program.clone(),
        checker: args.checker,
        tolerance: args.tolerance,
        validators: args.filters.validators,
        ignore_case: args.ignore_case,
        ignore_spacing: args.ignore_spacing,
        ..ProblemSpec::of(&args.problem)
    };
    let program = ProgramSpec::chosen(args.program, args.command);
    let options = check::Options {
        program: program
            .ok_or_else(|| Error::Usage("check needs a program, or -c and a command".into()))?,
        seed: args.seed.or_random(),
        cases: args.budget.cases,
        time: args.budget.time,
        shrink_time: args.shrink_time.unwrap_or(crate::engine::SHRINK_TIME),
        jobs: args.jobs.count(),
        tle: args.limits.tle,
        mle: args.limits.mle,
        small: args.small,
        sanitize: !args.no_sanitize,
        hint_time: (!args.no_hints)
            .then(|| args.hint_time.unwrap_or(crate::explain::hints::HINT_TIME)),
        guided: !args.blind,
        toolchains: args.toolchains.spec().or_nearest(),
        input: args.input,
        replay_flags,
        out: args.out.out,
    };
    let mut shown = Ok(());
    let mut show = |outcome: &crate::report::check::Outcome| {
        if !args.output.json {
            shown = terminal::print(&outcome.text());
        }
    };
    let (setup, outcome, unsaved) = check::run(&spec, &options, &mut show)?;
    let printed = shown.and(publisher.emit(
        &args.output,
        &outcome,
        || outcome.hints_text(),
        || outcome.junit(),
    ));
    if let Some(path) = &args.html {
        Written::Page.write(path, &outcome.page(setup.builtin()).html())?;
    }
    printed?;
    unsaved.map_or(
        Ok(status(outcome.failure.is_some(), outcome.interrupted)),
        Err,
    )
}

fn run_audit(args: args::Audit, publisher: &mut Publisher) -> Result<u8> {
    jobs::catch_interrupts()?;
    let check = check::Options {
        program: ProgramSpec::File(String::new()),
        seed: args.seed.or_random(),
        cases: args.budget.cases,
        time: args.budget.time,
        shrink_time: crate::engine::SHRINK_TIME,
        jobs: args.jobs.count(),
        tle: args.limits.tle,
        mle: args.limits.mle,
        small: false,
        sanitize: false,
        hint_time: None,
        guided: true,
        toolchains: args.toolchains.spec().or_nearest(),
        input: None,
        replay_flags: String::new(),
        out: "counterexamples".into(),
    };
    publisher.audit(
        &audit::run(
            &args.folders,
            &audit::Options {
                check,
                shard: args.shard,
                adds_tests: args.add,
            },
        ),
        &args.output,
    )
}

fn status(found: bool, interrupted: bool) -> u8 {
    match (found, interrupted) {
        (true, _) => FINDING,
        (false, true) => Error::Interrupted.exit_code(),
        (false, false) => NOTHING_FOUND,
    }
}
