//! The programs of one problem, and who is blamed when they differ.

use std::sync::Arc;

use banrye_choices::size_of;
use banrye_oracle::{Ending, Program, Source};

use crate::error::{Error, Result};
use crate::exec::{Limits, Pace, Solution};
use crate::judge::{Symptom, Tokens, Verdict, same_tokens};
use crate::library::Description;
use crate::model::InputModel;
use crate::report::first_difference;
use crate::search::{Finding, Problem, Trial};
use crate::store::{Failure, ProblemReport, PythonKind, SavedPost};

/// Reports and saved files call the programs so.
pub const SOLVER: &str = "solver";
pub const REFERENCE: &str = "reference";
pub const PYTHON: &str = "python";

pub struct Python {
    pub source: Source,
    pub kind: PythonKind,
    pub post: Option<SavedPost>,
}

impl Python {
    pub fn compile(&self, limits: Limits) -> Result<Solution> {
        match Program::compile(&self.source, limits.memory_mb) {
            Err(banrye_oracle::Error::Compile(said)) => Err(Error::Usage(format!(
                "the program in {} is not valid Python:\n{said}",
                self.source.name()
            ))),
            program => Ok(Solution::new(program?, limits).named(PYTHON, Pace::Unhurried)),
        }
    }
}

pub struct Lineup {
    pub model: Arc<dyn InputModel>,
    pub reference: Solution,
    /// The solvers, and then Python.
    pub programs: Vec<Solution>,
    /// For each solver, what tells it from the others.
    labels: Vec<Option<String>>,
    pub python: Option<Python>,
}

impl Lineup {
    pub fn new(
        description: &Description,
        python: Option<Python>,
        limits: Limits,
    ) -> Result<Lineup> {
        let limits = Limits {
            time: limits.time.or(description.time_limit),
            ..limits
        };
        let solvers = description.solvers()?.iter();
        let mut programs = Vec::from_iter(
            solvers
                .clone()
                .map(|solver| Solution::of_call(SOLVER, solver.play.clone(), limits)),
        );
        programs.extend(
            python
                .as_ref()
                .map(|python| python.compile(limits))
                .transpose()?,
        );
        Ok(Lineup {
            model: description.model()?,
            reference: Solution::of_call(REFERENCE, description.reference()?.clone(), limits),
            programs,
            labels: solvers.map(|solver| solver.label.clone()).collect(),
            python,
        })
    }

    pub fn problem(&self) -> Problem<'_> {
        Problem {
            model: &*self.model,
            trusted: Some(&self.reference),
            known: None,
            judge: &Tokens::EXACT,
        }
    }

    pub fn solvers(&self) -> &[Solution] {
        &self.programs[..self.labels.len()]
    }

    /// Empty if it takes no part.
    pub fn python(&self) -> &[Solution] {
        &self.programs[self.labels.len()..]
    }

    /// One that says who took part.
    pub fn report(&self) -> ProblemReport {
        let mut report = ProblemReport::new(self.model.name());
        if let Some(python) = &self.python {
            (report.python, report.post) = (Some(python.kind), python.post.clone());
        }
        report.note(
            self.programs
                .iter()
                .chain([&self.reference])
                .flat_map(Solution::notes),
        );
        report
    }

    /// The reference is believed, unless more of the other programs side with the one that differs.
    pub(super) fn verdict(&self, program: &Solution, finding: &Finding) -> Result<Failure> {
        let (trial, mut failure) = (&finding.trial, Failure::of(program.name, finding));
        let mut lines = Vec::from_iter(failure.detail.lines().map(String::from));
        lines.extend(self.model.confirm(&trial.input)?);
        let label = self
            .solvers()
            .iter()
            .zip(&self.labels)
            .find(|(solver, _)| std::ptr::eq(*solver, program));
        lines.extend(label.and_then(|(_, label)| {
            Some(format!("the solver is the one called {}", label.as_ref()?))
        }));
        if trial.verdict() == Verdict::Wa {
            lines.extend(self.first_step_apart(program, trial));
            let mut lead = 0;
            let mut voters = Vec::from_iter(
                self.programs
                    .iter()
                    .filter(|voter| voter.name != program.name),
            );
            voters.dedup_by_key(|voter| voter.name);
            for voter in voters.into_iter().filter(|_| !trial.ruling.right_output) {
                let run = voter
                    .fresh(&trial.input)
                    .ok()
                    .filter(|run| run.ending == Ending::Exited(0));
                let says = |output: &[u8]| {
                    run.as_ref()
                        .is_some_and(|run| same_tokens(output, run.output()))
                };
                let (side, vote) = match (says(trial.run.output()), says(&trial.expected)) {
                    (true, _) => (program.name, 1),
                    (_, true) => (REFERENCE, -1),
                    _ => ("neither", 0),
                };
                lead += vote;
                lines.push(format!("{} agrees with {side}", voter.name));
            }
            if lead > 0 {
                let Failure {
                    expected,
                    actual,
                    case,
                    input,
                    ..
                } = failure;
                let blamed = Failure::new(REFERENCE, Symptom::plain(Verdict::Wa), input);
                failure = Failure {
                    expected: actual,
                    actual: expected,
                    case,
                    ..blamed
                };
            }
        }
        Ok(Failure {
            detail: lines.join("\n"),
            ..failure
        })
    }

    fn first_step_apart(&self, program: &Solution, trial: &Trial) -> Option<String> {
        trial.has_other_states().then_some(())?;
        let time = program.limits.time_for(size_of(&trial.input));
        let [own, right] =
            [program, &self.reference].map(|side| side.program.states(&trial.input, time));
        Some(first_difference(&own?, &right?))
    }
}
