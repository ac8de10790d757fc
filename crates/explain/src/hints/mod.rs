//! The lines that a failure most likely comes from, a small repair, and the values
//! that matter. Of the trusted program it sees only the answers.

mod change;
mod edits;
mod examples;
mod freedom;
mod mutants;
mod nodes;
mod repair;
mod suspects;
mod tables;
mod trial;
mod vocabulary;

use std::time::{Duration, Instant};

use banrye_choices::size_of;
use banrye_oracle::{Language, Source};
use serde::Serialize;

pub use self::change::{Change, Repair};
use self::examples::Examples;
use self::repair::Mechanic;
use self::suspects::Ranking;
pub use self::suspects::{Suspect, crash_line};
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::{Solution, Tracer};
use banrye_engine::judge::{Judge, Premises, Symptom, Unaided, Verdict};
use banrye_engine::search::{Problem, Reach};

pub const HINT_TIME: Duration = Duration::from_secs(5);
/// A larger input that runs into a limit needs another algorithm, and not an edit.
const LARGEST_HANG: usize = 1000;

/// A program that has failed.
#[derive(Clone, Copy)]
pub struct Patient<'a> {
    pub problem: Problem<'a>,
    pub solution: &'a Solution,
    pub symptom: &'a Symptom,
    /// What says whether two outputs of the program may both be right.
    pub judge_of_twins: &'a dyn Judge,
    /// If the failure rests on them, and on no answer.
    pub premises: Option<&'a Premises>,
    /// How far the trusted program got in the search.
    pub reach: &'a Reach,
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

impl Patient<'_> {
    /// Whether a run on a new input can be told right or wrong.
    fn has_a_judge(&self) -> bool {
        self.problem.trusted.is_some() || self.premises.is_some()
    }
}

#[derive(Default, Serialize)]
pub struct Hints {
    pub suspects: Vec<Suspect>,
    pub repair: Option<Repair>,
    /// The tokens of the input, from 0, that failed with any value. `None` if that was not tried.
    pub free_values: Option<Vec<usize>>,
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
        let mut ranking = Ranking::default();
        let text = source.text().into_owned();
        let crash = if patient.is_undefined {
            "the sanitizer objects here"
        } else {
            "the program crashes here"
        };
        for (line, what) in [
            (patient.crash_line, crash),
            (patient.hot_line, "it runs most often"),
        ] {
            line.filter(|&line| line as usize <= text.lines().count())
                .inspect(|&line| ranking.add_place(line, what));
        }
        let is_slow = !patient.is_undefined
            && matches!(patient.symptom.verdict, Verdict::Tle | Verdict::Mle)
            && size_of(patient.input) >= LARGEST_HANG;
        let (mut repair, mut note, mut free_values) = (None, None, None);
        if !is_slow {
            let (deadline, mut is_verifying) = (Instant::now() + time, false);
            let found = banrye_oracle::until(deadline, || {
                let no_premises = Premises::default();
                let unaided = Unaided {
                    usual: patient.judge_of_twins,
                    model: patient.problem.model,
                    premises: patient.premises.unwrap_or(&no_premises),
                    solution: patient.solution,
                };
                free_values = freedom::free_values(patient, &unaided)?;
                let Some(tracer) = tracer else {
                    return Ok(None);
                };
                search(
                    patient,
                    &unaided,
                    source,
                    tracer,
                    &mut ranking,
                    deadline,
                    &mut is_verifying,
                )
            });
            note = note_on(&found, is_verifying);
            repair = found.ok().flatten();
        }
        if let Some(repair) = &repair {
            repair
                .changes()
                .for_each(|change| ranking.add_repair(change.line));
        }
        Hints {
            suspects: ranking.suspects(source.name()),
            scores: ranking.scores(),
            repair,
            free_values,
            text,
            note,
        }
    }
}

fn note_on(found: &Result<Option<Repair>>, is_verifying: bool) -> Option<String> {
    let note = match found {
        Ok(repair) => &repair.as_ref()?.caveats.join("; "),
        Err(Error::Interrupted) if is_verifying => {
            "time ran out while an edit was being tested; --hint-time allows more"
        }
        Err(Error::Interrupted) => "no repair was found in time; --hint-time allows more",
        Err(error) => &format!(
            "no repair was found: {}",
            error.to_string().lines().next().unwrap_or_default()
        ),
    };
    (!note.is_empty()).then(|| note.into())
}

/// Stops at the first item that fails the test, or for which it gives an error.
fn all_hold<T>(
    items: impl IntoIterator<Item = T>,
    test: impl Fn(T) -> Result<bool>,
) -> Result<bool> {
    let mut items = items.into_iter();
    items.try_fold(true, |so_far, item| Ok(so_far && test(item)?))
}

fn search(
    patient: &Patient,
    unaided: &Unaided,
    source: &Source,
    tracer: &Tracer,
    ranking: &mut Ranking,
    deadline: Instant,
    is_verifying: &mut bool,
) -> Result<Option<Repair>> {
    let time = deadline.saturating_duration_since(Instant::now());
    let examples = Examples::gather(patient, unaided, source.name(), tracer, time)?;
    ranking.add_spectra(&examples, &source.text());
    let syntax = crate::Syntax::parse(source.language(), &source.text());
    let Some(syntax) = &syntax.filter(|syntax| syntax.language != Language::Rust) else {
        return Ok(None);
    };
    if !patient.has_a_judge() || !patient.problem.model.basis().generates() {
        return Err(Error::Usage(
            "an edit could not be tested without a trusted program and a source of inputs".into(),
        ));
    }
    Mechanic {
        patient,
        unaided,
        source,
        examples,
        ranking,
        deadline,
        is_verifying,
        partial: Vec::new(),
    }
    .repair(syntax)
}
