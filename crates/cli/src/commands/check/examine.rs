//! One search over the programs of a check.

use std::sync::Arc;
use std::time::Instant;

use banrye_choices::Size;
use banrye_explain::Inspection;

use super::builds::Builds;
use super::candidate::Candidate;
use super::conclusion::Conclusion;
use super::{Given, Options};
use crate::report::check::Outcome;
use crate::setup::Setup;
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::{ProgramSpec, Solution};
use banrye_engine::host::jobs::{self, Budget, lock};
use banrye_engine::host::terminal::{sized, tell};
use banrye_engine::judge::{Premises, Symptom, Verdict};
use banrye_engine::search::{
    Finding, Investigation, Problem, Search, SearchOptions, Seeds, Source, Trial,
};

/// A program that has been built, and what is known of it so far.
pub struct Examinee {
    pub program: ProgramSpec,
    pub solution: Arc<Solution>,
    pub outcome: Outcome,
}

impl Examinee {
    /// The same program, for another search.
    pub(super) fn again(&self) -> Examinee {
        let Outcome {
            problem,
            program,
            seed,
            ..
        } = &self.outcome;
        Examinee {
            program: self.program.clone(),
            solution: self.solution.clone(),
            outcome: Outcome::new(problem, program, *seed),
        }
    }
}

pub(super) struct Examination<'a> {
    pub problem: Problem<'a>,
    pub setup: &'a Setup,
    pub given: &'a Given,
    pub options: &'a Options,
}

fn announce(trial: &Trial, may_be_in_doubt: bool) {
    let size = sized(Size::of(&trial.input));
    tell(&match trial.verdict() {
        _ if may_be_in_doubt && trial.is_self_evident => {
            format!("the program fails on a case of {size}; shrinking it")
        }
        _ if may_be_in_doubt => format!("the programs differ on a case of {size}; shrinking it"),
        Verdict::Tle if trial.symptom().cause == Symptom::BOTH_WAIT => format!(
            "both sides wait on a case of {size}, so a flush is probably missing; shrinking it"
        ),
        Verdict::Tle => {
            format!("no answer in time on a case of {size}; shrinking it, then confirming")
        }
        verdict => format!("found a failure: {verdict} on a case of {size}; shrinking it"),
    });
}

/// Runs the given inputs and then the search, on a budget that has run since `started`. An error
/// that bears on one program only goes to its outcome.
pub fn examine(
    setup: &Setup,
    given: &Given,
    options: &Options,
    examinees: &mut [Examinee],
    started: Instant,
) -> Result<()> {
    let mut problem = Problem {
        known: Some(&given.known),
        ..setup.problem()
    };
    if let [only] = examinees
        && setup.is_own_judge(&only.program)
    {
        if given.known.is_empty() {
            let why = format!(
                "{} would only be compared with itself; name another program with --trusted",
                only.outcome.program
            );
            return Err(Error::Usage(why));
        }
        only.outcome
            .notes
            .push("there is no other program to trust".into());
        problem.trusted = None;
    }
    if setup.interactor().is_none() {
        problem.vet_checker(
            &given.tests,
            options.seed,
            Budget {
                time: options.time,
                started,
            },
        )?;
    }
    Examination {
        problem,
        setup,
        given,
        options,
    }
    .run(examinees, started)
}

impl Examination<'_> {
    fn run(&self, examinees: &mut [Examinee], started: Instant) -> Result<()> {
        let &Examination {
            problem,
            setup,
            given,
            options: own,
        } = self;
        let &Options {
            seed,
            cases,
            time,
            jobs,
            small,
            share,
            shrink_time,
            ..
        } = own;
        banrye_oracle::return_large_blocks();
        let may_be_in_doubt = setup.has_doubts() || setup.compares_anyway || !setup.has_limits();
        let (seeds, mut outcomes) = (&Seeds::default(), Vec::new());
        let mut candidates = Vec::new();
        for Examinee {
            program,
            solution,
            outcome,
        } in examinees
        {
            let builds = Builds::new(problem, setup, own, program, given, seeds);
            candidates.push(Candidate {
                solution,
                builds,
                record: Default::default(),
            });
            outcomes.push((&*program, outcome));
        }
        let investigation = Investigation {
            shrink_time,
            jobs,
            announce: &|trial| {
                if candidates.len() == 1 {
                    announce(trial, may_be_in_doubt)
                }
            },
            ..Investigation::SILENT
        };
        let options = SearchOptions {
            seed,
            cases,
            time,
            jobs,
            small,
            share,
            investigation,
            started,
            seeds: Some(seeds),
        };
        let cause_of_a_hang = &|solution: &Solution, input: &str| {
            let own = candidates
                .iter()
                .find(|it| std::ptr::eq(it.solution, solution));
            own.map_or(Ok(None), |own| {
                stray_write(
                    own,
                    &Search::new(
                        problem,
                        SearchOptions {
                            time: None,
                            ..options
                        },
                    ),
                    input,
                )
            })
        };
        let investigation = Investigation {
            cause_of_a_hang,
            ..investigation
        };
        let search = &Search::new(
            problem,
            SearchOptions {
                investigation,
                ..options
            },
        );
        jobs::with_background(|background| {
            if !shrink_time.is_zero() {
                background.start(|| problem.model.prepare_to_confirm());
            }
            let (unanswered, notes) = match self.search(search, &candidates, background) {
                Err(Error::Interrupted) => Default::default(),
                searched => searched?,
            };
            let history = Arc::new(std::mem::take(&mut lock(&search.history).cases));
            for (candidate, (program, outcome)) in candidates.iter().zip(outcomes) {
                let record = std::mem::take(&mut *lock(&candidate.record));
                outcome.history = history.clone();
                if record.premises.is_some() {
                    outcome.unanswered = unanswered.clone().map(|it| it.with(&record.done));
                    outcome.notes.extend(notes.iter().cloned());
                }
                let mut conclusion = Conclusion {
                    examination: self,
                    program,
                    solution: candidate.solution,
                    premises: record.premises.clone().unwrap_or_default(),
                    outcome,
                };
                outcome.error = conclusion
                    .draw(
                        search,
                        (candidates.len() == 1).then_some(&candidate.builds),
                        record,
                    )
                    .err();
            }
            Ok(())
        })
    }

    pub(super) fn generates(&self) -> bool {
        self.options.input.is_none()
            && self.options.cases != Some(0)
            && (self.problem.trusted.is_some() || self.may_go_unaided())
            && self.problem.model.basis().generates()
    }

    /// With no limits, only a trusted program's answer speaks for an input being legal. An
    /// interactor is the judge of every case, so none is left to run without one.
    pub(super) fn may_go_unaided(&self) -> bool {
        self.setup.has_limits() && self.setup.interactor().is_none()
    }
}

/// What the sanitizer finds on an input that a program hangs on.
fn stray_write(own: &Candidate, search: &Search, input: &str) -> Result<Option<Finding>> {
    let inspector = &own.builds.inspector;
    if !inspector.soon_objects_to(input)? {
        return Ok(None);
    }
    let mut only = std::iter::once(Source::Given(input));
    let inspected = inspector.first(
        Inspection::Sanitizer,
        (search, &mut only),
        own.solution,
        &Premises::default(),
    );
    Ok(inspected?.flatten())
}
