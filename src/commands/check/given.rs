//! The cases that come from files, which `check` runs before it generates any.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Options;
use crate::engine::KnownAnswers;
use crate::error::{Error, Result};
use crate::host::files::{self, InputFile};
use crate::host::terminal::counted;
use crate::setup::Setup;
use crate::store::Metadata;

/// `--input` alone; or else the saved counterexamples, then the tests. The answers that come with
/// tests become known.
pub fn cases(
    setup: &Setup,
    known: &mut KnownAnswers,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<Vec<String>> {
    let (problem, answers_anything) = (setup.problem().model, setup.problem().source.is_some());
    let mut tests = setup.tests.clone();
    if let Some(folder) = &options.tests {
        let found = inputs_under(folder)?;
        if found.is_empty() {
            return Err(Error::Usage(format!(
                "{} is not a folder with .in files",
                folder.display()
            )));
        }
        tests.extend(found);
    }
    let mut cases = Vec::new();
    match &options.input {
        Some(input) => tests = vec![input.clone()],
        None if answers_anything => cases = saved(setup, &options.out.join(problem.name()), notes)?,
        None => {}
    }
    for path in &tests {
        let case = InputFile::read(path)?.case(problem)?;
        // An .out beside the user's own input is as likely their program's output.
        let answer =
            files::saved_answer(path)?.filter(|_| options.input.is_none() || !answers_anything);
        match answer {
            Some(answer) => drop(known.insert(case.clone(), answer)),
            None if answers_anything => {}
            None => {
                return Err(Error::Usage(format!(
                    "{} has no .out or .ans file, and there is no --trusted program",
                    path.display()
                )));
            }
        }
        cases.push(case);
    }
    if cases.is_empty() && !answers_anything {
        let name = problem.name();
        return Err(Error::Usage(format!(
            "{name} is not built in, so check needs a source of right answers: --trusted PROGRAM"
        )));
    }
    let mut seen = HashSet::new();
    cases.retain(|case| seen.insert(xxhash_rust::xxh3::xxh3_128(case.as_bytes())));
    Ok(cases)
}

fn inputs_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = if folder.is_dir() {
        files::files_under(folder)?
    } else {
        Vec::new()
    };
    files.retain(|file| files::has_extension(file, "in"));
    Ok(files)
}

/// Smallest first. Their answers are worked out again, in case the trusted program has changed.
fn saved(setup: &Setup, folder: &Path, notes: &mut Vec<String>) -> Result<Vec<String>> {
    let problem = setup.problem().model;
    let own = setup.spec.anchored().problem;
    let paths = inputs_under(folder)?;
    let usable = paths.iter().filter_map(|path| {
        // With no format to tell, only the record shows that another generator's case is not ours.
        let origin = || Some(Metadata::beside(path).ok()??.found.rerun?.setup.problem);
        let ours = problem.producer().is_some() || origin().as_ref() == Some(&own);
        InputFile::read(path)
            .and_then(|file| file.case(problem))
            .ok()
            .filter(|_| ours)
    });
    let mut cases: Vec<String> = usable.collect();
    if cases.len() < paths.len() {
        let skipped = counted(paths.len() - cases.len(), "file");
        notes.push(format!(
            "skipped {skipped} in {}: not input for this problem",
            folder.display()
        ));
    }
    cases.sort_by_key(String::len);
    Ok(cases)
}
