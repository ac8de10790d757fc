//! `diff` on two functions.

use std::path::Path;

use banrye_drivers::python;
use banrye_engine::comparison::diff::Options;
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::ProgramSpec;
use banrye_engine::host::files::{self, InputFile};
use banrye_engine::host::jobs;
use banrye_engine::host::terminal::tell;
use banrye_engine::port::{Draft, Pair, Side, Terms};
use banrye_engine::store::{Report, Rerun, SavedProblem};
use banrye_signature::Scanner;
use banrye_statement::FunctionStatement;

use crate::args::Diff;
use crate::setup::{not_understood, pasted, read_module};

/// The report, and the error that cut the run short, if any.
pub fn run(args: &Diff, mut options: Options) -> Result<(Report, Option<Error>)> {
    let [original, port] = &args.problems[..] else {
        return Err(Error::Usage(
            "diff compares two functions, as in `banrye diff orig.py:parse port.rs:parse`".into(),
        ));
    };
    let side = |name: &String| {
        let module = read_module(Path::new(name), true).map_err(|error| Side::refusal(name, error));
        Ok::<_, Error>(Side {
            name: name.clone(),
            module: module?,
            play: None,
        })
    };
    let (first, second) = jobs::join(|| side(original), || side(port));
    let sides = [first?, second?];
    let example = |call: &String| {
        let unreadable = || {
            Error::Usage(format!(
                "--example `{call}` is no call with plain values, such as f(5, [1, 2], \"a\")"
            ))
        };
        Ok(Scanner::whole(call, python::call).ok_or_else(unreadable)?.1)
    };
    let terms = Terms {
        conditions: args.functions.conditions.clone(),
        examples: args
            .functions
            .examples
            .iter()
            .map(example)
            .collect::<Result<_>>()?,
        tolerance: args.functions.tolerance,
    };
    let mut draft = Draft::of(sides.each_ref().map(|side| &side.module), &terms)?;
    if let Some(path) = &args.functions.statement.limits_file {
        draft.text += &limits(path, &draft)?;
    }
    options.found.rerun = Some(Rerun {
        program: ProgramSpec::File(port.clone()).anchored(),
        setup: SavedProblem {
            trusted: Some(files::absolute(Path::new(original))),
            ..SavedProblem::default()
        },
        toolchains: args.toolchains.spec().or_nearest(),
        tle: None,
        mle: None,
    });
    let announce = |cause: &str| tell(&format!("found a difference: {cause}"));
    Ok(Pair::prepare(sides, draft)?.run(&options, &announce))
}

/// The rules of a file of limits. With no examples to stay near, each sentence must be understood.
fn limits(path: &Path, draft: &Draft) -> Result<String> {
    let refusal = |why: String| Error::Usage(format!("{}: {why}", path.display()));
    let statement = FunctionStatement::of_limits(&pasted(&InputFile::read(path)?)?);
    let read = statement
        .limits(&vec![(draft.title.clone(), draft.parameters.clone())])
        .map_err(refusal)?;
    match not_understood(&read.not_understood) {
        Some(why) => Err(refusal(why + "; --where takes any Python expression")),
        None => Ok(read.without_declarations()),
    }
}
