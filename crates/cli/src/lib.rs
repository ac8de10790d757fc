//! From arguments to a command, and from its result to an exit code.

mod args;
mod commands;
pub mod fuzzing;
mod output;
mod problems;
mod report;
mod safety;
mod setup;

use std::ffi::OsString;

use banrye_engine::error::{Error, Result};
use banrye_engine::host::{jobs, terminal};
use banrye_engine::library::{Description, Problem};
use banrye_engine::store;
use clap::builder::PossibleValuesParser;
use clap::{CommandFactory, FromArgMatches};

use self::args::{Cli, Command};
use self::commands::{
    audit, check, diff, exhaust, generate, inspect, merge, new, replay, strength,
};
use self::output::Publisher;
use self::problems::Problems;
use self::report::Written;
use self::report::class::ClassReport;

const NOTHING_FOUND: u8 = 0;
const FINDING: u8 = 1;

/// The whole command line over these problems. The first word is the command's own name.
pub fn run(problems: impl IntoIterator<Item = Problem>, words: &[OsString]) -> u8 {
    banrye_oracle::adopt_orphans();
    let problems = Problems(problems.into_iter().map(Description::from).collect());
    let own_name = words.first().filter(|_| !problems.are_built_in());
    let mut publisher = Publisher::for_call(
        words,
        own_name.map(|name| terminal::quoted(&name.to_string_lossy())),
    );
    let known = format!("The built-in problems are {}.", problems.names().join(", "));
    let parser = Cli::command().after_help(format!("{known}\n\n{}", args::EXIT_CODES));
    let status = match parser
        .try_get_matches_from(words)
        .and_then(|matches| Cli::from_arg_matches(&matches))
    {
        Ok(cli) => safety::prepare(&cli).and_then(|()| dispatch(&cli, &problems, &mut publisher)),
        Err(refusal) => return publisher.refuse(&refusal),
    };
    publisher.finish(status)
}

fn dispatch(cli: &Cli, problems: &Problems, publisher: &mut Publisher) -> Result<u8> {
    if let Some(flags) = cli.command.toolchains() {
        flags.spec().or_nearest().apply(&flags.spec())?;
    }
    if cli.command.reports_when_interrupted() {
        jobs::catch_interrupts()?;
    }
    let done = |()| NOTHING_FOUND;
    match &cli.command {
        Command::Diff(args) => publisher.report(diff::run(args, problems)?, &args.output),
        Command::Exhaust(args) => publisher.report(exhaust::run(args, problems)?, &args.output),
        Command::Replay(args) => {
            publisher.report((replay::run(args, problems)?, None), &args.output)
        }
        Command::Merge(args) if store::command_of(&args.reports[0])? == "audit" => {
            publisher.audit(&merge::audits(&args.reports)?, &args.output.machine)
        }
        Command::Merge(args) if store::command_of(&args.reports[0])? == "check" => {
            publisher.class(&merge::classes(&args.reports)?, &args.output.machine)
        }
        Command::Merge(args) => publisher.report((merge::run(&args.reports)?, None), &args.output),
        Command::Strength(args) => {
            let report = strength::run(args, problems)?;
            publisher.emit(&args.output, &report, || report.text(), || report.junit())?;
            Ok(status(report.missed() > 0, false))
        }
        Command::Audit(args) => publisher.audit(&audit::run(args, problems), &args.output),
        Command::Check(args) => run_check(args, cli, problems, publisher),
        Command::Draft(args) => inspect::draft(args, problems).map(done),
        Command::Trace(args) => inspect::trace(args, problems).map(done),
        Command::Solve(args) => inspect::solve(args, problems),
        Command::Validate(args) => inspect::validate(args, problems),
        Command::Gen(args) => generate::run(args, problems).map(done),
        Command::New(args) => new::run(args).map(done),
        Command::Completions { shell } => completions(*shell, problems).map(done),
    }
}

fn completions(shell: clap_complete::Shell, problems: &Problems) -> Result<()> {
    // Offered, not required: a problem may be a path too.
    let names = || PossibleValuesParser::new(problems.names().into_iter().map(String::from));
    let offer = |arg: clap::Arg| match arg.get_id().as_str() {
        "problem" | "problems" => arg.value_parser(names()),
        _ => arg,
    };
    let mut command = Cli::command().mut_subcommands(|command| command.mut_args(offer));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "banrye", &mut script);
    terminal::print_raw(&String::from_utf8_lossy(&script))
}

fn run_check(
    args: &args::Check,
    cli: &Cli,
    problems: &Problems,
    publisher: &mut Publisher,
) -> Result<u8> {
    let mut shown = Ok(());
    let mut show = |outcome: &mut report::check::Outcome, is_of_a_class: bool| {
        let of_subtasks = outcome.subtasks.iter_mut().flat_map(|own| &mut own.failure);
        for failure in outcome.failure.iter_mut().chain(of_subtasks) {
            publisher.complete_replay(failure, &safety::replay_flags(args, &cli.confinement));
        }
        if !args.output.json && !is_of_a_class {
            shown = terminal::print(&outcome.text());
        }
    };
    let mut checked = check::run(args, problems, &mut show)?;
    if checked.class.is_some() {
        let class = ClassReport::of(&checked, args.shard);
        let status = publisher.class(&class, &args.output);
        let pages = checked
            .outcomes
            .iter()
            .map(|outcome| outcome.page(checked.builtin));
        args.html
            .as_ref()
            .map(|path| Written::Page.write(path, &class.page(pages).html()))
            .transpose()?;
        args.csv
            .as_ref()
            .map(|path| Written::Csv.write(path, &class.csv()))
            .transpose()?;
        return checked
            .outcomes
            .into_iter()
            .find_map(|outcome| outcome.unsaved)
            .map_or(status, Err);
    }
    let outcome = checked.outcomes.remove(0);
    let printed = shown.and(publisher.emit(
        &args.output,
        &outcome,
        || outcome.hints_text(),
        || outcome.junit(),
    ));
    if let Some(path) = &args.html {
        Written::Page.write(path, &outcome.page(checked.builtin).html())?;
    }
    printed?;
    if outcome.verdict.is_none()
        && outcome.unsaved.is_none()
        && (outcome.is_undecided() || !outcome.interrupted)
    {
        let advice = match outcome.draft {
            _ if !outcome.is_undecided() => {
                "a subtask could not be judged; --subtask tries it alone"
            }
            Some(_) => {
                "hold the input against each line marked `unsure`. If it is legal, --input takes it as such"
            }
            None => "mend the trusted program, or take its answers as they are with --no-sanitize",
        };
        return Err(Error::Harness(format!("no verdict: {advice}")));
    }
    outcome.unsaved.map_or(
        Ok(status(outcome.failure.is_some(), outcome.interrupted)),
        Err,
    )
}

fn status(found: bool, interrupted: bool) -> u8 {
    match (found, interrupted) {
        (true, _) => FINDING,
        (false, true) => Error::Interrupted.exit_code(),
        (false, false) => NOTHING_FOUND,
    }
}
