//! `solve`, `validate` and `gen`: the commands that only read and write judge text.

use std::path::PathBuf;
use std::time::Duration;

use banrye_oracle::Ending;
use banrye_solver::Backend;

use super::args::{Gen, Solve, Validate, With};
use super::{NOTHING_FOUND, complain};
use crate::error::{Error, Result};
use crate::exam::{Limits, Symptom, error_lines};
use crate::input::InputFile;
use crate::posts::Python;
use crate::shrink::count_values;
use crate::{jobs, problems, schedule, store, terminal};

pub fn solve(args: &Solve) -> Result<u8> {
    let problem = problems::named(&args.problem)?;
    let posts = args.posts.folder();
    let python = (args.with == With::Python)
        .then(|| Python::load(problem, posts.as_deref(), Limits::DEFAULT));
    let python = python.transpose()?;
    let backend = Backend::fastest();
    each_file(&args.files, |file| match (&python, args.with) {
        (Some(python), _) => python_answer(python, &file.name, &file.case(problem)?),
        (_, With::Reference) => problem
            .solve_by_reference(&file.case(problem)?)
            .map_err(Error::Harness),
        _ => file.parse(problem, |text| problem.solve(text, backend)),
    })
}

fn python_answer(python: &Python, name: &str, case: &str) -> Result<String> {
    let time = Duration::from_millis(20_000 + count_values(case) as u64);
    let run = python.subject.program.run(case, time)?;
    if run.ending == Ending::Exited(0) {
        return Ok(run.stdout);
    }
    let Symptom { verdict, cause } = Symptom::of(&run, "", false);
    let said = error_lines(&run.stderr).join("\n");
    Err(Error::Harness(format!(
        "Python gave no answer to {name}: {verdict} {cause}\n{said}"
    )))
}

pub fn validate(args: &Validate) -> Result<u8> {
    let problem = problems::named(&args.problem)?;
    each_file(&args.files, |file| {
        match args.strict {
            true => file.check_layout(problem)?,
            false => drop(file.case(problem)?),
        }
        Ok(terminal::inert(&format!(
            "{}: legal {} input\n",
            file.name,
            problem.name()
        )))
    })
}

/// Prints what `answer` makes of each file. A bad file does not keep the others from theirs.
fn each_file(paths: &[PathBuf], answer: impl Fn(&InputFile) -> Result<String>) -> Result<u8> {
    const BATCH_BYTES: usize = 64 << 10;
    let mut status = NOTHING_FOUND;
    let mut output = String::new();
    for path in paths {
        let answer = InputFile::read(path).and_then(|file| answer(&file));
        if answer.is_err() || output.len() > BATCH_BYTES {
            terminal::print_raw(&std::mem::take(&mut output))?;
        }
        match answer {
            Ok(answer) => output += &answer,
            Err(error) => status = status.max(complain(&error)),
        }
    }
    terminal::print_raw(&output)?;
    Ok(status)
}

pub fn generate(args: &Gen) -> Result<u8> {
    let problem = problems::named(&args.problem)?;
    let seed = args.seed.or_random();
    let Some(count) = args.cases else {
        terminal::print_raw(&schedule::case(problem, seed, args.index)?)?;
        return Ok(NOTHING_FOUND);
    };
    jobs::catch_interrupts()?;
    let folder = &args.out.out;
    for index in args.index..args.index + count {
        if jobs::interrupted() {
            return Err(Error::Interrupted);
        }
        let case = schedule::case(problem, seed, index)?;
        let answer = problem.solve_by_reference(&case).map_err(Error::Harness)?;
        let path =
            |extension| folder.join(format!("{}-{seed}-{index:06}.{extension}", problem.name()));
        store::write_together(&[
            (path("out"), answer.as_bytes()),
            (path("in"), case.as_bytes()),
        ])?;
    }
    terminal::tell(&format!(
        "wrote {} to {}",
        terminal::counted(count, "case"),
        folder.display()
    ));
    Ok(NOTHING_FOUND)
}
