//! A problem's own programs against its reference: what `diff`, `exhaust`, `replay` and the
//! library's test have in common.

pub mod diff;
mod lineup;

use std::ops::ControlFlow::{Break, Continue};
use std::path::PathBuf;

pub use self::lineup::{Lineup, PYTHON, Python, REFERENCE, SOLVER};
use crate::error::Result;
use crate::exec::Solution;
use crate::host::jobs::lock;
use crate::judge::Symptom;
use crate::search::{Search, SearchOptions, Sources, Sweep};
use crate::store::{self, Failure, Found, ProblemReport};

/// Where failures are saved, and how they were found.
pub type Keeping = (PathBuf, Found);

/// A search among the programs of a lineup, and the failures that it has found.
pub struct Comparison<'a> {
    lineup: &'a Lineup,
    pub search: Search<'a>,
    keeping: Option<Keeping>,
    pub stops_at_first: bool,
    /// Each with the fault that the search counts its hits under.
    failures: Vec<(Failure, &'static str, Symptom)>,
}

impl<'a> Comparison<'a> {
    pub fn new(lineup: &'a Lineup, options: SearchOptions<'a>, keeping: Option<Keeping>) -> Self {
        Comparison {
            lineup,
            search: Search::new(lineup.problem(), options),
            keeping,
            stops_at_first: false,
            failures: Vec::new(),
        }
    }

    /// A failure that cannot be saved is still reported.
    pub fn run(&mut self, programs: &[Solution], sources: Sources) -> Result<()> {
        self.search
            .run(Sweep::Every(programs), sources, &mut |program, finding| {
                let mut failure = self.lineup.verdict(program, &finding)?;
                let saved = self.keeping.as_ref().map_or(Ok(()), |(out, found)| {
                    store::save(out, self.lineup.model.name(), &mut failure, found)
                });
                self.failures
                    .push((failure, program.name, finding.trial.symptom().clone()));
                saved.map(|()| {
                    if self.stops_at_first {
                        Break(())
                    } else {
                        Continue(())
                    }
                })
            })
    }

    pub fn has_failures(&self) -> bool {
        !self.failures.is_empty()
    }

    pub fn cases(&self) -> u64 {
        lock(&self.search.statistics).cases
    }

    /// Adds the failures, and notes on what was left out. `slow` names whoever was waited for.
    pub fn add_to(&self, report: &mut ProblemReport, slow: &str) {
        for (failure, program, symptom) in &self.failures {
            let hits = self.search.hits(program, symptom);
            report.add_failure(Failure {
                hits,
                ..failure.clone()
            });
        }
        report
            .failures
            .sort_by_key(|failure| (failure.program == PYTHON, failure.symptom()));
        report.note(self.search.notes(&self.lineup.programs, slow));
    }

    /// Of a comparison that each case has gone through.
    pub fn report(&self) -> ProblemReport {
        let (cases, digest) = (self.cases(), lock(&self.search.statistics).digest);
        let mut report = ProblemReport {
            cases,
            digest,
            ..self.lineup.report()
        };
        self.add_to(&mut report, "the reference");
        report
    }
}
