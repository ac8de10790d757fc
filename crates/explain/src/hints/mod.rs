//! The lines that a failure most likely comes from, and a one-line repair. Of the trusted program it
//! sees only the answers.

mod edits;
mod examples;
mod mutants;
mod repair;
mod suspects;
mod tables;
mod trial;

use std::time::{Duration, Instant};

use banrye_choices::size_of;
use banrye_oracle::Source;
use serde::Serialize;

use self::examples::Examples;
use self::repair::Mechanic;
pub use self::repair::Repair;
use self::suspects::Ranking;
pub use self::suspects::{Suspect, crash_line};
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::{Limits, Tracer};
use banrye_engine::judge::Verdict;
use banrye_engine::search::Problem;

pub const HINT_TIME: Duration = Duration::from_secs(5);
/// A larger input that runs into a limit needs another algorithm, and not an edit.
const LARGEST_HANG: usize = 1000;

/// A program that has failed.
#[derive(Clone, Copy)]
pub struct Patient<'a> {
    pub problem: Problem<'a>,
    pub limits: Limits,
    pub verdict: Verdict,
    /// The counterexample, and what the runtime and the sanitizer said of it.
    pub input: &'a str,
    pub detail: &'a str,
    pub crash_line: Option<u32>,
    pub hot_line: Option<u32>,
    /// Whether the sanitizer objects to the counterexample.
    pub is_undefined: bool,
    /// The inputs that the search has compared.
    pub history: &'a [String],
    pub seed: u64,
    pub jobs: usize,
}

#[derive(Default, Serialize)]
pub struct Hints {
    pub suspects: Vec<Suspect>,
    pub repair: Option<Repair>,
    /// The program's text, and the suspicion of some of its lines, from 0 to 1.
    #[serde(skip)]
    pub text: String,
    #[serde(skip)]
    pub scores: Vec<(u32, f64)>,
    /// Why there is no repair, if more time or another flag may give one.
    #[serde(skip)]
    pub note: Option<String>,
}

impl Hints {
    pub fn find(
        patient: &Patient,
        source: &Source,
        tracer: Option<&Tracer>,
        time: Duration,
    ) -> Hints {
        let (mut ranking, mut hints) = (
            Ranking::default(),
            Hints {
                text: source.text().into_owned(),
                ..Hints::default()
            },
        );
        let crash = if patient.is_undefined {
            "the sanitizer objects here"
        } else {
            "the program crashes here"
        };
        for (line, what) in [
            (patient.crash_line, crash),
            (patient.hot_line, "it runs most often"),
        ] {
            line.filter(|&line| line as usize <= hints.text.lines().count())
                .inspect(|&line| ranking.add_place(line, what));
        }
        let is_slow = !patient.is_undefined
            && matches!(patient.verdict, Verdict::Tle | Verdict::Mle)
            && size_of(patient.input) >= LARGEST_HANG;
        if let Some(tracer) = tracer.filter(|_| !is_slow) {
            let (deadline, mut is_verifying) = (Instant::now() + time, false);
            match banrye_oracle::until(deadline, || {
                search(
                    patient,
                    source,
                    tracer,
                    &mut ranking,
                    deadline,
                    &mut is_verifying,
                )
            }) {
                Ok(repair) => {
                    let is_unsure = repair
                        .as_ref()
                        .is_some_and(|repair| !repair.has_met_largest);
                    hints.note = is_unsure.then(|| "the trusted program is too slow for the largest cases, so on those the edited program was only seen to finish".into());
                    hints.repair = repair;
                }
                Err(Error::Interrupted) if is_verifying => {
                    hints.note = Some(
                        "time ran out while an edit was being tested; --hint-time allows more"
                            .into(),
                    )
                }
                Err(Error::Interrupted) => {
                    hints.note = Some("no repair was found in time; --hint-time allows more".into())
                }
                Err(error) => {
                    hints.note = Some(format!(
                        "no repair was found: {}",
                        error.to_string().lines().next().unwrap_or_default()
                    ))
                }
            }
        }
        hints
            .repair
            .iter()
            .for_each(|repair| ranking.add_repair(repair.line));
        Hints {
            suspects: ranking.suspects(source.name()),
            scores: ranking.scores(),
            ..hints
        }
    }
}

fn search(
    patient: &Patient,
    source: &Source,
    tracer: &Tracer,
    ranking: &mut Ranking,
    deadline: Instant,
    is_verifying: &mut bool,
) -> Result<Option<Repair>> {
    let Some(syntax) = &crate::Syntax::parse(source.language(), &source.text()) else {
        return Ok(None);
    };
    let examples = Examples::gather(
        patient,
        source.name(),
        tracer,
        Instant::now() + deadline.saturating_duration_since(Instant::now()) / 8,
    )?;
    if examples.is_too_slow {
        return Err(Error::Usage(
            "the program takes over a second on the counterexample when it is traced".into(),
        ));
    }
    ranking.add_spectra(&examples, &syntax.text);
    if patient.problem.trusted.is_none() || !patient.problem.model.basis().generates() {
        return Err(Error::Usage(
            "an edit could not be tested without a trusted program and a source of inputs".into(),
        ));
    }
    Mechanic {
        patient,
        source,
        examples,
        ranking,
        deadline,
        is_verifying,
        partial: Vec::new(),
    }
    .repair(syntax)
}
