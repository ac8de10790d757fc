//! `gen`: blind cases, printed or written with their answers.

use std::ops::Range;
use std::path::Path;

use crate::error::{Error, Result};
use crate::host::{files, jobs, terminal};
use crate::model::schedule;
use crate::setup::{Inputs, ProblemSpec, Setup};

pub fn print(spec: &ProblemSpec, seed: u64, index: u64) -> Result<()> {
    terminal::print_raw(&schedule::case(&Inputs::load(spec)?.model, seed, index)?)
}

pub fn write(spec: ProblemSpec, seed: u64, indices: Range<u64>, folder: &Path) -> Result<()> {
    let mut setup = Setup::load(spec)?;
    setup.trust(None)?;
    let (problem, count) = (setup.problem(), indices.end - indices.start);
    let (mut unanswered, mut illegal) = (0, 0);
    for index in indices {
        if jobs::interrupted() {
            return Err(Error::Interrupted);
        }
        let case = schedule::case(problem.model, seed, index)?;
        let path = |extension| {
            folder.join(format!(
                "{}-{seed}-{index:06}.{extension}",
                problem.model.name()
            ))
        };
        let answer = match problem.answer(&case, None) {
            Err(Error::Unanswered) => None,
            Err(error) if problem.excuses(&error) => {
                illegal += 1;
                continue;
            }
            answer => Some(answer?),
        };
        unanswered += u64::from(answer.is_none());
        let output = answer.as_ref().map(|answer| (path("out"), &answer[..]));
        files::write_together(
            &output
                .into_iter()
                .chain([(path("in"), case.as_bytes())])
                .collect::<Vec<_>>(),
        )?;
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
        let why = if problem.source.is_some() {
            "the trusted program ran out of time or memory"
        } else {
            "answers need --trusted"
        };
        terminal::tell(&format!("{unanswered} of them have no .out file: {why}"));
    }
    Ok(())
}
