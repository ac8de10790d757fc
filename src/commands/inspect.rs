//! `solve`, `validate` and `trace`: the commands that say something of each input file.

use std::path::{Path, PathBuf};
use std::time::Duration;

use banrye_choices::size_of;
use banrye_oracle::Ending;
use banrye_solver::Backend;

use crate::builtin::Builtin;
use crate::builtin::posts::Python;
use crate::error::{Error, Result};
use crate::exec::{Limits, error_lines};
use crate::host::files::InputFile;
use crate::host::terminal::{self, complain};
use crate::judge::Symptom;
use crate::model::InputModel;
use crate::report::page::Page;
use crate::setup::{Inputs, ProblemSpec};

/// Who answers `solve`.
pub enum Solver {
    Tuned,
    Reference,
    /// With the folder of posts, if any.
    Python(Option<PathBuf>),
}

pub fn solve(problem: &dyn Builtin, paths: &[PathBuf], solver: &Solver) -> Result<u8> {
    let python = match solver {
        Solver::Python(posts) => Some(Python::load(problem, posts.as_deref(), Limits::DEFAULT)?),
        _ => None,
    };
    let backend = Backend::fastest();
    each_file(paths, |file| match (&python, solver) {
        (Some(python), _) => python_answer(python, &file.name, &file.case(problem)?),
        (_, Solver::Reference) => problem
            .solve_by_reference(&file.case(problem)?)
            .map_err(Error::Harness),
        _ => file.parse(problem, |text| problem.solve(text, backend)),
    })
}

fn python_answer(python: &Python, name: &str, case: &str) -> Result<String> {
    let time = Duration::from_millis(20_000 + size_of(case) as u64);
    let run = python.solution.program.run(case, time)?;
    if run.ending == Ending::Exited(0) {
        return Ok(run.stdout);
    }
    let Symptom { verdict, cause } = Symptom::of(&run, b"", false);
    let said = error_lines(&run.stderr).join("\n");
    Err(Error::Harness(format!(
        "Python gave no answer to {name}: {verdict} {cause}\n{said}"
    )))
}

pub fn validate(spec: &ProblemSpec, paths: &[PathBuf], strict: bool) -> Result<u8> {
    let problem = &Inputs::load(spec)?.model;
    if problem.producer().is_none() {
        return Err(Error::Usage(
            "a generator cannot tell what is legal; validate needs a format or a validator".into(),
        ));
    }
    each_file(paths, |file| {
        file.validate(problem, strict)?;
        Ok(terminal::inert(&format!(
            "{}: legal {} input\n",
            file.name,
            problem.name()
        )))
    })
}

pub fn trace(
    problem: &dyn Builtin,
    file: &Path,
    faults: &[String],
    html: Option<&Path>,
) -> Result<()> {
    let case = InputFile::read(file)?.case(problem)?;
    let ids: Vec<&str> = faults.iter().map(String::as_str).collect();
    let (Some(right), Some(mistaken)) = (problem.variant(&[]), problem.variant(&ids)) else {
        let why = "each --fault must be an id that `banrye strength` lists, and the faults must be ones that can be played together";
        return Err(Error::Usage(why.into()));
    };
    let Some(path) = html else {
        terminal::print(&mistaken.trace(&case).text())?;
        return Ok(());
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
        ..Page::default()
    };
    crate::report::Written::Page.write(path, &page.html())?;
    terminal::tell(&format!("wrote {}", path.display()));
    Ok(())
}

/// Prints what `answer` makes of each file. A bad file does not keep the others from theirs.
/// Returns the exit code of the worst.
fn each_file(paths: &[PathBuf], answer: impl Fn(&InputFile) -> Result<String>) -> Result<u8> {
    const BATCH_BYTES: usize = 64 << 10;
    let mut status = 0;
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
