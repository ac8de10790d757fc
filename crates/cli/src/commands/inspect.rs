//! `solve`, `validate`, `trace` and `draft`: the commands that say something of input files.

use std::path::PathBuf;
use std::time::Duration;

use banrye_engine::error::{Error, Result};
use banrye_engine::exec::{Limits, error_lines};
use banrye_engine::host::files::InputFile;
use banrye_engine::host::terminal::{self, complain};
use banrye_engine::judge::Symptom;
use banrye_engine::model::InputModel;
use banrye_oracle::Ending;
use banrye_solver::Backend;

use crate::args::{Draft, Solve, Trace, Validate, With};
use crate::problems::{Problems, builtin, lineup};
use crate::report::page::Page;
use crate::setup::{Inputs, ProblemSpec};

pub fn solve(args: &Solve, problems: &Problems) -> Result<u8> {
    let problem = problems.named(&args.problem)?;
    // A built-in solver checks its own input, and takes less time than a worker's round trip.
    if let Some(builtin) = banrye_problems::of(problem).filter(|_| args.with == With::Solver) {
        let backend = Backend::fastest();
        return each_file(&args.files, |file| {
            file.parse(builtin, |text| builtin.solve(text, backend))
        });
    }
    let lineup = lineup(
        problem,
        args.with == With::Python,
        args.posts.folder().as_deref(),
        Limits::DEFAULT,
    )?;
    let program = match args.with {
        With::Solver => lineup.solvers().first(),
        With::Reference => Some(&lineup.reference),
        With::Python => lineup.python().first(),
    };
    let program =
        program.ok_or_else(|| Error::Usage(format!("{} has no Python program", problem.name)))?;
    each_file(&args.files, |file| {
        let case = file.case(&*lineup.model)?;
        let time = Duration::from_millis(20_000 + banrye_choices::size_of(&case) as u64);
        let run = program.program.run_fresh(&case, time)?;
        if run.ending == Ending::Exited(0) {
            return Ok(format!("{}\n", run.text().trim_end_matches('\n')));
        }
        let Symptom { verdict, cause } = Symptom::of(&run, b"", false);
        let said = error_lines(&run.stderr).join("\n");
        Err(Error::Harness(format!(
            "{} gave no answer to {}: {verdict} {cause}\n{said}",
            program.name, file.name
        )))
    })
}

pub fn draft(args: &Draft, problems: &Problems) -> Result<()> {
    let mut spec = ProblemSpec::of(&args.samples, problems);
    spec.saved.trusted = args.trusted.clone();
    spec.limits = args.statement.limits_file.clone();
    spec.saved.subtask = args.subtask.subtask.clone();
    spec.wants_a_draft = true;
    let Inputs { draft, notes, .. } = Inputs::load(&spec)?;
    let no_samples = || {
        format!(
            "{} is not a statement, a sample or a folder of samples",
            spec.problem
        )
    };
    let draft = draft.filter(|draft| !draft.is_saved);
    terminal::print_raw(&draft.ok_or_else(|| Error::Usage(no_samples()))?.text)?;
    notes.iter().for_each(|note| terminal::tell(note));
    Ok(())
}

pub fn validate(args: &Validate, problems: &Problems) -> Result<u8> {
    let mut spec = ProblemSpec::of(&args.problem, problems);
    spec.saved.validators = args.filters.validators.clone();
    spec.saved.subtask = args.subtask.subtask.clone();
    let problem = &Inputs::load(&spec)?.model;
    if problem.producer().is_none() {
        return Err(Error::Usage(
            "a generator cannot tell what is legal; validate needs a format or a validator".into(),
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

pub fn trace(args: &Trace, problems: &Problems) -> Result<()> {
    let problem = builtin(problems.named(&args.problem)?)?;
    let case = InputFile::read(&args.file)?.case(problem)?;
    let ids: Vec<&str> = args.fault.iter().map(String::as_str).collect();
    let (Some(right), Some(mistaken)) = (problem.variant(&[]), problem.variant(&ids)) else {
        let why = "each --fault must be an id that `banrye strength` lists, and the faults must be ones that can be played together";
        return Err(Error::Usage(why.into()));
    };
    let Some(path) = &args.html else {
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
        ..Page::default()
    }
    .with_traces(
        Some(right.trace(&case)),
        (!ids.is_empty()).then(|| mistaken.trace(&case)),
    );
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
