//! `gen`: blind cases, printed or written with their answers.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::args::Gen;
use crate::problems::Problems;
use crate::setup::{Inputs, ProblemSpec, Setup};
use banrye_engine::error::{Error, Result};
use banrye_engine::host::changes::{Changes, is_free_for};
use banrye_engine::host::{files, jobs, terminal};
use banrye_engine::model::schedule;
use banrye_engine::search::Problem;

pub fn run(args: &Gen, problems: &Problems) -> Result<()> {
    let seed = args.seed.or_random();
    let mut spec = ProblemSpec::of(&args.problem, problems);
    (spec.saved.trusted, spec.saved.validators) =
        (args.trusted.clone(), args.filters.validators.clone());
    (spec.limits, spec.tests) = (args.statement.limits_file.clone(), args.tests.clone());
    spec.saved.subtask = args.subtask.subtask.clone();
    match args.cases {
        Some(count) => write(spec, seed, args.index..args.index + count, &args.out.out),
        None => terminal::print_raw(&schedule::case(
            &Inputs::load(&spec)?.model,
            seed,
            args.index,
        )?),
    }
}

fn write(spec: ProblemSpec, seed: u64, indices: Range<u64>, folder: &Path) -> Result<()> {
    let mut setup = Setup::load(spec)?;
    setup.trust(None)?;
    let (problem, count) = (setup.problem(), indices.end - indices.start);
    let stem = format!("{}-{seed}-", problem.model.name());
    let path = |index: u64, extension: &str| folder.join(format!("{stem}{index:06}.{extension}"));
    let index_of = |file: PathBuf| {
        files::name_of(&file.with_extension(""))
            .strip_prefix(&stem)?
            .parse()
            .ok()
    };
    let taken = BTreeSet::from_iter(files::entries(folder).into_iter().filter_map(index_of));
    for &index in taken.range(indices.clone()) {
        let Some((case, answer)) = test(problem, seed, index)? else {
            continue;
        };
        // With no answer of ours, one that is there may stay only beside its own input.
        let answer = answer.or((!path(index, "in").exists()).then(Vec::new));
        for (extension, bytes) in answer
            .map(|answer| ("out", answer))
            .into_iter()
            .chain([("in", case.into())])
        {
            if !is_free_for(&path(index, extension), &bytes) {
                return Err(Error::Usage(format!(
                    "{} is there with other contents, so nothing was written; choose another --out or --seed",
                    path(index, extension).display()
                )));
            }
        }
    }
    let (mut unanswered, mut illegal) = (0, 0);
    for index in indices {
        let Some((case, answer)) = test(problem, seed, index)? else {
            illegal += 1;
            continue;
        };
        unanswered += u64::from(answer.is_none());
        let mut changes = Changes::default();
        if let Some(answer) = &answer {
            changes = changes.complete(&path(index, "out"), answer)?;
        }
        changes
            .complete(&path(index, "in"), case.as_bytes())?
            .commit()?;
    }
    terminal::tell(&format!(
        "wrote {} to {}",
        terminal::counted(count - illegal, "case"),
        folder.display()
    ));
    if illegal > 0 {
        terminal::tell(&format!(
            "left out {illegal} that the trusted program crashed on, as illegal"
        ));
    }
    if unanswered > 0 {
        let why = if problem.trusted.is_some() {
            "the trusted program ran out of time or memory"
        } else {
            "answers need --trusted"
        };
        terminal::tell(&format!("{unanswered} of them have no .out file: {why}"));
    }
    Ok(())
}

/// A case, with its answer if one can be had. `None` if the case turns out to be illegal.
fn test(problem: Problem, seed: u64, index: u64) -> Result<Option<(String, Option<Vec<u8>>)>> {
    if jobs::interrupted() {
        return Err(Error::Interrupted);
    }
    let case = schedule::case(problem.model, seed, index)?;
    Ok(match problem.answer(&case) {
        Err(Error::Unanswered) => Some((case, None)),
        Err(error) if problem.excuses(&error) => None,
        answer => Some((case, Some(answer?))),
    })
}
