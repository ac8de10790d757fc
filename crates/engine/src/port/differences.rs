//! Tells one difference from another: by its kind, and by the traits that an input needs to show it.
//!
//! An input that has all the traits of a known difference of its kind is put down to that one. So the
//! search goes on among the others, and shrinking does not slide into what is known.

use std::sync::{Arc, Mutex};

use banrye_oracle::{Ending, Run};
use banrye_signature::{Difference, Signature, Traits};

use crate::error::{Error, Result};
use crate::exec::{Patience, Solution};
use crate::host::jobs::lock;
use crate::judge::{Judge, Objection, Results, Ruling, Verdict};
use crate::search::{Engine, Problem, Trial};

#[derive(Clone)]
pub struct Known {
    kind: String,
    needed: Traits,
    size: usize,
    /// In words.
    pub cause: String,
}

impl Known {
    /// Whether the other would have been put down to this one, had this been found first. A smaller
    /// one would not, since this one would have been shrunk to it.
    pub fn explains(&self, other: &Known) -> bool {
        self.kind == other.kind && self.needed.is_subset(&other.needed) && self.size <= other.size
    }
}

pub struct Differences {
    results: Results,
    signature: Arc<Signature>,
    roles: [String; 2],
    known: Mutex<Vec<Known>>,
}

impl Differences {
    pub fn new(signature: Arc<Signature>, roles: [String; 2]) -> Differences {
        Differences {
            results: Results::new(signature.clone(), None),
            signature,
            roles,
            known: Mutex::default(),
        }
    }

    fn kind(&self, input: &str, expected: &[u8], run: &Run) -> Result<Option<String>> {
        let difference = self.results.difference(input, expected, run.output())?;
        Ok(difference.filter(|_| run.ending == Ending::Exited(0)).map(
            |difference| match difference {
                Difference::Failure(side, why) => format!(
                    "only {} fails ({})",
                    self.roles[side],
                    why.split(": ")
                        .next()
                        .unwrap_or_default()
                        .trim_end_matches(':')
                ),
                Difference::Order => "the results are in another order".into(),
                Difference::Result => "the results differ".into(),
                Difference::Argument(name) => format!("`{name}` is left otherwise"),
            },
        ))
    }

    /// Takes in a shrunk failure.
    pub fn learn(&self, problem: Problem, program: &Solution, trial: &Trial) -> Result<Known> {
        let size = banrye_choices::size_of(&trial.input);
        let Some(kind) = self
            .kind(&trial.input, &trial.expected, &trial.run)
            .ok()
            .flatten()
        else {
            let kind = format!("{} {}", trial.verdict().meaning(), trial.symptom().cause);
            return Ok(Known {
                cause: kind.trim_end().into(),
                kind,
                needed: Traits::new(),
                size,
            });
        };
        let (engine, mut needed) = (Engine::new(problem, program), Traits::new());
        let shows_it = |input: &str| {
            if problem.model.objection(input)?.is_some() {
                return Ok(false);
            }
            match engine.quick(input, Patience::Shrinking) {
                Err(Error::Interrupted) => Err(Error::Interrupted),
                other => Ok(other.is_ok_and(|other| other.symptom() == trial.symptom())),
            }
        };
        let mut input = trial.input.clone();
        'traits: for own in self.signature.traits(&trial.input) {
            for plainer in self.signature.without(&input, own) {
                if shows_it(&plainer)? {
                    input = plainer;
                    continue 'traits;
                }
            }
            needed.insert(own);
        }
        let names = Vec::from_iter(needed.iter().map(|own| own.name())).join(" and ");
        // A place in the code tells a failure from all others.
        let needed = if kind.contains(" at ") {
            Traits::new()
        } else {
            needed
        };
        let cause = if names.is_empty() {
            kind.clone()
        } else {
            format!("{kind}, given {names}")
        };
        let known = Known {
            kind,
            needed,
            size,
            cause,
        };
        lock(&self.known).push(known.clone());
        Ok(known)
    }
}

impl Judge for Differences {
    fn objection(&self, input: &str, expected: &[u8], actual: &[u8]) -> Result<Option<Objection>> {
        self.results.objection(input, expected, actual)
    }

    fn rule(&self, input: &str, expected: &[u8], run: &Run) -> Result<Ruling> {
        let mut ruling = self.results.rule(input, expected, run)?;
        if ruling.symptom.verdict == Verdict::Wa
            && let Some(kind) = self.kind(input, expected, run)?
        {
            let (traits, known) = (self.signature.traits(input), lock(&self.known));
            let alike = known.iter().filter(|own| own.kind == kind);
            let nth = alike
                .take_while(|own| !own.needed.is_subset(&traits))
                .count();
            (ruling.symptom.cause, ruling.objection) = (format!("{kind} {nth}"), String::new());
        }
        Ok(ruling)
    }
}
