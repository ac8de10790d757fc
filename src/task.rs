//! A problem as the user names it, with its source of answers and its way of comparing them.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use banrye_oracle::{Program, Runner};
use serde::{Deserialize, Serialize};

use crate::draw::Seeded;
use crate::entrant::Entrant;
use crate::error::{Error, Result};
use crate::exam::{Checker, Convention, Key, Limits, Matching, Tolerance};
use crate::jobs::Budget;
use crate::problem::{Builtin, Problem};
use crate::problems::{self, external};
use crate::schedule::{Request, Scale};
use crate::store;
use crate::terminal::counted;

/// What the command line said. It is saved with a counterexample, for `replay`.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    /// A built-in name, or the path of a format, a package or a generator.
    pub problem: String,
    pub trusted: Option<String>,
    pub checker: Option<String>,
    pub tolerance: Option<f64>,
}

impl Setup {
    pub fn of(problem: &str) -> Setup {
        Setup {
            problem: problem.to_owned(),
            ..Setup::default()
        }
    }

    /// The same setup, from any folder.
    pub fn anchored(&self) -> Setup {
        let whole = |path: &String| store::absolute(Path::new(path));
        Setup {
            problem: problems::find(&self.problem)
                .map_or_else(|| whole(&self.problem), |problem| problem.name().to_owned()),
            trusted: self.trusted.as_ref().map(whole),
            checker: self.checker.as_ref().map(whole),
            tolerance: self.tolerance,
        }
    }
}

pub enum AnyProblem {
    Builtin(&'static dyn Builtin),
    External(Box<dyn Problem>),
}

impl AnyProblem {
    /// Just the problem, without compiling anything that only answers need.
    pub fn load(name: &str) -> Result<AnyProblem> {
        match problems::find(name) {
            Some(problem) => Ok(AnyProblem::Builtin(problem)),
            None => external::load(name).map(AnyProblem::External),
        }
    }

    pub fn get(&self) -> &dyn Problem {
        match self {
            AnyProblem::Builtin(problem) => *problem,
            AnyProblem::External(problem) => &**problem,
        }
    }
}

pub struct Task {
    pub setup: Setup,
    problem: AnyProblem,
    pub trusted: Option<(Entrant, Program)>,
    matching: Matching,
    /// Inputs that come with the problem.
    pub tests: Vec<PathBuf>,
    pub notes: Vec<String>,
}

impl Task {
    pub fn load(setup: Setup) -> Result<Task> {
        let problem = AnyProblem::load(&setup.problem)?;
        let package = match problem {
            AnyProblem::External(_) => external::Package::read(Path::new(&setup.problem))?,
            AnyProblem::Builtin(_) => external::Package::default(),
        };
        let mut notes = Vec::new();
        let trusted = setup.trusted.clone().or(package
            .accepted
            .inspect(|path| notes.push(format!("the trusted program is {path}"))));
        let trusted = trusted.map(|path| {
            Ok::<_, Error>((Entrant::File(path.clone()), tool("trusted program", &path)?))
        });
        let checker = match &setup.checker {
            Some(path) => Some((path.clone(), Convention::Testlib)),
            None if package.has_output_validator && package.output_validator.is_none() => {
                let why = "its output validator is not a single source file; name a checker with --checker";
                return Err(Error::Usage(format!("{}: {why}", setup.problem)));
            }
            None => package
                .output_validator
                .map(|path| (path, Convention::Kattis(package.flags))),
        };
        let checker = checker.map(|(path, convention)| {
            Ok::<_, Error>(Checker {
                program: tool("checker", &path)?,
                convention,
            })
        });
        let both = |tolerance| Tolerance {
            absolute: tolerance,
            relative: tolerance,
        };
        let matching = Matching {
            tolerance: setup.tolerance.map(both).or(package.tolerance),
            ignore_case: package.ignore_case,
            checker: checker.transpose()?,
        };
        Ok(Task {
            setup,
            problem,
            trusted: trusted.transpose()?,
            matching,
            tests: package.tests,
            notes,
        })
    }

    pub fn problem(&self) -> &dyn Problem {
        self.problem.get()
    }

    pub fn key(&self) -> Key<'_> {
        Key {
            trusted: self.trusted.as_ref().map(|(_, program)| program),
            matching: &self.matching,
            ..Key::of(self.problem())
        }
    }
}

/// Prepares a program that the harness relies on, so that its faults are not the user's verdict.
pub fn tool(role: &str, path: &str) -> Result<Program> {
    match Entrant::File(path.to_owned()).prepare(Limits::DEFAULT) {
        Ok((subject, _)) => Ok(subject.program),
        Err(banrye_oracle::Error::Compile(said)) => Err(Error::Harness(format!(
            "the {role} does not compile:\n{said}"
        ))),
        Err(error) => Err(error.into()),
    }
}

/// Raises a problem's size for as long as the trusted program keeps up. If that is what stops it,
/// returns a note that says so.
pub fn grow(key: &Key, seed: u64, budget: &Budget) -> Result<Option<String>> {
    /// Growing threefold from here would leave time for too few cases.
    const SLOW: Duration = Duration::from_millis(120);
    let (Some(trusted), Some(mut reached)) = (key.trusted, key.problem.ceiling()) else {
        return Ok(None);
    };
    let mut runner = Runner::new(trusted);
    let (mut last, mut slow) = (String::new(), false);
    while reached < external::MOST_VALUES && !budget.is_out_of_time() {
        let tried = (reached * 3).min(external::MOST_VALUES);
        key.problem.set_ceiling(tried);
        let request = Request {
            scale: Scale::Largest,
            nth: 0,
        };
        let case = key
            .problem
            .generate(&mut Seeded::new("grow", seed, 0), request)?;
        if !slow {
            // The first run pays for starting the program.
            let allowance = if last.is_empty() { 4 * SLOW } else { SLOW };
            let started = Instant::now();
            match key.answer(&case, Some(&mut runner)) {
                Err(Error::Unanswered) => {}
                answer => {
                    slow = answer.map(|_| started.elapsed() > allowance)?;
                    (reached, last) = (tried, case);
                    continue;
                }
            }
        }
        key.problem.set_ceiling(reached);
        // A case that is no larger than the last is as large as the format allows.
        let stopped_short = case.len() > last.len() + last.len() / 4;
        let note = format!(
            "sizes backed off to about {}: the trusted program is slow on more",
            counted(reached, "value")
        );
        return Ok(stopped_short.then_some(note));
    }
    Ok(None)
}
