//! `solve`, `validate`, `trace` and `gen`: the commands that only read and write judge text.

use std::path::PathBuf;
use std::time::Duration;

use banrye_oracle::Ending;
use banrye_solver::Backend;

use super::args::{Gen, Solve, Trace, Validate, With};
use super::{NOTHING_FOUND, complain};
use crate::error::{Error, Result};
use crate::exam::{Limits, Symptom, error_lines};
use crate::input::InputFile;
use crate::posts::Python;
use crate::shrink::count_values;
use crate::task::{AnyProblem, Setup, Task};
use crate::trace::page::Page;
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
    let problem = AnyProblem::load(&args.problem)?;
    let problem = problem.get();
    if !problem.can_shrink() {
        return Err(Error::Usage(
            "a generator cannot tell what is legal; validate needs a .ctd format".into(),
        ));
    }
    each_file(&args.files, |file| {
        file.validate(problem, args.strict)?;
        Ok(terminal::inert(&format!(
            "{}: legal {} input\n",
            file.name,
            problem.name()
        )))
    })
}

pub fn trace(args: &Trace) -> Result<u8> {
    let problem = problems::named(&args.problem)?;
    let case = InputFile::read(&args.file)?.case(problem)?;
    let ids: Vec<&str> = args.fault.iter().map(String::as_str).collect();
    let (Some(right), Some(mistaken)) = (problem.variant(&[]), problem.variant(&ids)) else {
        let why = "each --fault must be an id that `banrye strength` lists, and no two may replace the same phase";
        return Err(Error::Usage(why.into()));
    };
    let Some(path) = &args.html else {
        terminal::print(&mistaken.trace(&case).text())?;
        return Ok(NOTHING_FOUND);
    };
    let faults = problem
        .faults()
        .into_iter()
        .filter(|fault| ids.contains(&fault.id));
    let page = Page {
        title: format!("{}, step by step", problem.name()),
        facts: faults
            .map(|fault| ("fault", fault.explanation()))
            .chain([("input", case.clone())])
            .collect(),
        right: Some(right.trace(&case)),
        mistaken: (!ids.is_empty()).then(|| mistaken.trace(&case)),
    };
    store::write_atomically(path, &page.html())?;
    terminal::tell(&format!("wrote {}", path.display()));
    Ok(NOTHING_FOUND)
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
    let seed = args.seed.or_random();
    let Some(count) = args.cases else {
        terminal::print_raw(&schedule::case(
            AnyProblem::load(&args.problem)?.get(),
            seed,
            args.index,
        )?)?;
        return Ok(NOTHING_FOUND);
    };
    jobs::catch_interrupts()?;
    let task = Task::load(Setup {
        trusted: args.trusted.clone(),
        ..Setup::of(&args.problem)
    })?;
    let (problem, key, folder) = (task.problem(), task.key(), &args.out.out);
    let mut unanswered = 0;
    for index in args.index..args.index + count {
        if jobs::interrupted() {
            return Err(Error::Interrupted);
        }
        let case = schedule::case(problem, seed, index)?;
        let path =
            |extension| folder.join(format!("{}-{seed}-{index:06}.{extension}", problem.name()));
        let answer = match key.answer(&case, None) {
            Err(Error::Unanswered) => None,
            answer => Some(answer?),
        };
        unanswered += u64::from(answer.is_none());
        let output = answer
            .as_ref()
            .map(|answer| (path("out"), answer.as_bytes()));
        store::write_together(
            &output
                .into_iter()
                .chain([(path("in"), case.as_bytes())])
                .collect::<Vec<_>>(),
        )?;
    }
    terminal::tell(&format!(
        "wrote {} to {}",
        terminal::counted(count, "case"),
        folder.display()
    ));
    if unanswered > 0 {
        let why = if key.answers_anything() {
            "the trusted program ran out of time or memory"
        } else {
            "answers need --trusted"
        };
        terminal::tell(&format!("{unanswered} of them have no .out file: {why}"));
    }
    Ok(NOTHING_FOUND)
}
