//! A package's subtasks, each with a trusted program that has passed its tests.

use std::time::Instant;

use crate::commands::check::{self, Given};
use crate::report::titled;
use crate::setup::{Inputs, ProblemSpec, Setup};
use banrye_engine::error::{Error, Result, gist};
use banrye_engine::host::jobs::Budget;
use banrye_engine::search::{Problem, Test};
use banrye_packages::Group;

/// A subtask, or all that is in none.
pub struct Part {
    pub setup: Setup,
    pub subtask: Option<Group>,
}

/// The whole comes first.
pub struct Parts(pub Vec<Part>);

impl Parts {
    pub fn load(spec: ProblemSpec) -> Result<Parts> {
        let (whole, mut parts) = (Inputs::load(&spec)?, Vec::new());
        for (nth, subtask) in whole.package.subtasks().iter().enumerate() {
            let mut own = spec.clone();
            own.saved.subtask = Some(subtask.name.clone());
            parts.push(Part {
                setup: Setup::of(whole.within(&spec, nth)?, own)?,
                subtask: Some(subtask.clone()),
            });
        }
        parts.insert(
            0,
            Part {
                setup: Setup::of(whole, spec)?,
                subtask: None,
            },
        );
        Ok(Parts(parts))
    }

    pub fn whole(&self) -> &Setup {
        &self.0[0].setup
    }

    pub fn holds(&self, nth: usize, test: &Test) -> bool {
        let is_in = |subtask: &Group| subtask.holds_any(&test.places);
        self.0[nth]
            .subtask
            .as_ref()
            .map_or_else(|| !self.whole().package.subtasks().iter().any(is_in), is_in)
    }

    /// The package's tests, once the trusted program and the checker have been tried on them.
    pub fn vetted_tests(
        &mut self,
        options: &check::Options,
        notes: &mut Vec<String>,
    ) -> Result<Given> {
        self.0[0].setup.trust(None)?;
        let mut given = Given {
            inputs: Vec::new(),
            unanswered: Vec::new(),
            ..Given::read(self.whole(), options, notes)?
        };
        for nth in 0..self.0.len() {
            let own = given.only(|test| self.holds(nth, test));
            let (earlier, [Part { setup, subtask }, ..]) = self.0.split_at_mut(nth) else {
                break;
            };
            match earlier.iter().rfind(|part| part.setup.trusted.is_some()) {
                Some(part) => setup.trust_like(&part.setup)?,
                None if nth > 0 && earlier[0].setup.has_special_answers => setup.trust(None)?,
                None => {}
            }
            // The whole may have no test of its own.
            if subtask.is_some() || !own.tests.is_empty() || setup.package.subtasks().is_empty() {
                vet(setup, own, options.seed)?;
            }
            let about = subtask.iter().flat_map(|own| {
                setup
                    .notes
                    .iter()
                    .map(|note| format!("{}: {note}", titled(&own.name)))
            });
            notes.extend(about);
        }
        if self.0.iter().any(|part| part.setup.has_special_answers) {
            given.keep_only_answered();
        }
        Ok(given)
    }
}

fn vet(setup: &mut Setup, mut given: Given, seed: u64) -> Result<()> {
    let unlimited = Budget {
        time: None,
        started: Instant::now(),
    };
    match check::vet(setup, &mut given, seed, unlimited, None) {
        Err(why @ (Error::Harness(_) | Error::TrustedFails { .. })) if !given.known.is_empty() => {
            setup
                .notes
                .push(format!("there was no search: {}", gist(&why.to_string())));
            setup.trusted = None;
        }
        vetted => drop(vetted?),
    }
    let problem = Problem {
        known: Some(&given.known),
        ..setup.problem()
    };
    if setup.interactor().is_none() {
        problem.vet_checker(&given.tests, seed, unlimited)?;
        problem.vet_silence(&given.tests, seed)?;
    }
    Ok(())
}
