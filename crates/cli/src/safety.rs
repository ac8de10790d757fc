//! What is settled before any command starts: what programs may do, and that no file is in a report's way.

use std::path::{Path, PathBuf};

use banrye_oracle::Permissions;

use super::args::{Check, Cli, Command, Confinement, Machine, Output, With};
use crate::report::Written;
use banrye_engine::error::{Error, Result};
use banrye_engine::host::{files, terminal};

pub fn prepare(cli: &Cli) -> Result<()> {
    permissions(&cli.confinement, &cli.command)?.apply();
    require_free(&reports(&cli.command), &inputs(&cli.command))?;
    if runs_programs(&cli.command)
        && let Some(why) = banrye_oracle::why_unconfined()
    {
        terminal::tell(&format!(
            "this kernel cannot confine programs ({why}), so only those that you named run, and no repair is tried; --no-sandbox runs all"
        ));
    }
    Ok(())
}

fn permissions(flags: &Confinement, command: &Command) -> Result<Permissions> {
    let mut paths = Vec::new();
    for path in &flags.allow {
        let absent = |error| Error::Usage(format!("--allow {}: {error}", path.display()));
        paths.push(path.canonicalize().map_err(absent)?);
        paths.push(std::path::absolute(path).map_err(absent)?);
    }
    paths.dedup();
    Ok(Permissions {
        paths,
        variables: flags.env.clone(),
        commands: programs(command).into_iter().cloned().collect(),
        is_lifted: flags.no_sandbox,
    })
}

/// What the user has allowed a check, to be given to `replay` as well.
pub fn replay_flags(check: &Check, confinement: &Confinement) -> String {
    let toolchains = &check.toolchains;
    let paths = [
        ("--allow", &confinement.allow[..]),
        ("--include", &toolchains.include),
        ("--config", toolchains.config.as_slice()),
    ];
    let paths = paths.into_iter().flat_map(|(flag, paths)| {
        paths
            .iter()
            .map(move |path| (flag, path.display().to_string()))
    });
    let flags = paths
        .chain(confinement.env.iter().map(|name| ("--env", name.clone())))
        .chain(check.command.iter().map(|line| ("-c", line.clone())));
    let lifted = if confinement.no_sandbox {
        " --no-sandbox"
    } else {
        ""
    };
    String::from_iter(flags.map(|(flag, value)| format!(" {flag} {}", terminal::quoted(&value))))
        + lifted
}

fn runs_programs(command: &Command) -> bool {
    match command {
        Command::Diff(args) => !args.python.no_python,
        Command::Solve(args) => args.with == With::Python,
        other => other.toolchains().is_some(),
    }
}

/// The arguments that may be a file or a command.
fn programs(command: &Command) -> Vec<&String> {
    match command {
        Command::Check(args) => [
            &args.command,
            &args.trusted,
            &args.checker,
            &args.interactor,
        ]
        .into_iter()
        .flatten()
        .chain(&args.filters.validators)
        .chain([&args.problem])
        .collect(),
        Command::Gen(args) => (args.trusted.iter())
            .chain(&args.filters.validators)
            .chain([&args.problem])
            .collect(),
        Command::Validate(args) => args
            .filters
            .validators
            .iter()
            .chain([&args.problem])
            .collect(),
        Command::Draft(args) => args.trusted.iter().collect(),
        Command::Replay(args) => args.command.iter().chain(&args.problem).collect(),
        _ => Vec::new(),
    }
}

fn inputs(command: &Command) -> Vec<&Path> {
    let files: Vec<&PathBuf> = match command {
        Command::Check(args) => args
            .program
            .iter()
            .chain(&args.input)
            .chain(&args.statement.limits_file)
            .collect(),
        Command::Replay(args) => args.paths.iter().chain(&args.program).collect(),
        Command::Merge(args) => args.reports.iter().collect(),
        Command::Trace(args) => vec![&args.file],
        _ => Vec::new(),
    };
    let config = command.toolchains().and_then(|flags| flags.config.as_ref());
    let files = files.into_iter().chain(config).map(PathBuf::as_path);
    files
        .chain(programs(command).into_iter().map(Path::new))
        .collect()
}

fn reports(command: &Command) -> Vec<(Written, &Path)> {
    fn junit(flags: &Machine) -> (Written, &Option<PathBuf>) {
        (Written::Junit, &flags.junit)
    }
    fn both(flags: &Output) -> Vec<(Written, &Option<PathBuf>)> {
        vec![junit(&flags.machine), (Written::Markdown, &flags.markdown)]
    }
    let flags = match command {
        Command::Check(args) => vec![
            junit(&args.output),
            (Written::Page, &args.html),
            (Written::Csv, &args.csv),
        ],
        Command::Trace(args) => vec![(Written::Page, &args.html)],
        Command::Audit(args) => vec![junit(&args.output)],
        Command::Strength(args) => vec![junit(&args.output)],
        Command::Diff(args) => both(&args.output),
        Command::Replay(args) => both(&args.output),
        Command::Exhaust(args) => both(&args.output),
        Command::Merge(args) => both(&args.output),
        _ => Vec::new(),
    };
    let given = flags
        .into_iter()
        .filter_map(|(kind, path)| Some((kind, path.as_deref()?)));
    given.collect()
}

fn require_free(reports: &[(Written, &Path)], inputs: &[&Path]) -> Result<()> {
    for (nth, &(kind, path)) in reports.iter().enumerate() {
        if files::is_stream(path) {
            continue;
        }
        let is_it = |other: &Path| files::real_path(other) == files::real_path(path);
        if inputs.iter().any(|input| is_it(input)) {
            return Err(kind.refusal(path, "this run reads it"));
        } else if let Some((other, _)) = reports[..nth].iter().find(|(_, other)| is_it(other)) {
            return Err(kind.refusal(path, &format!("{} writes it too", other.flag())));
        }
        kind.require_replaceable(path)?;
    }
    Ok(())
}
