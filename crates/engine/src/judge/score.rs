//! What a checker or an interactor gives an output that it accepts.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};

use xxhash_rust::xxh3::xxh3_128;

use super::{Objection, Symptom};
use crate::error::Result;
use crate::host::jobs::lock;

/// Checkers print their scores rounded.
const ROUNDING: f64 = 1e-9;

/// How a problem's scores are read.
#[derive(Clone, Default)]
pub struct Scoring {
    /// Whether a Kattis output validator's `score.txt` counts. testlib's points always do.
    pub reads_files: bool,
    /// The most that a test can earn, if that is known.
    pub full: Option<f64>,
    pub is_minimized: bool,
    /// What a package's own grader makes of a test's points.
    pub grade: Option<Arc<Grading>>,
}

type Grading = dyn Fn(f64) -> Result<f64> + Send + Sync;

#[derive(Clone, Copy, PartialEq)]
pub enum Score {
    Full,
    Points(f64),
    /// A part of the full score, below 1.
    Share(f64),
}

/// Holds each score to what a right output earns.
pub(super) struct Scores {
    pub scoring: Scoring,
    /// What the trusted program earns on the tests, by the hash of the input.
    of_trusted: Mutex<HashMap<u128, Score>>,
    pub remark: OnceLock<String>,
}

impl Scores {
    pub fn new(scoring: Scoring) -> Scores {
        Scores {
            scoring,
            of_trusted: Mutex::default(),
            remark: OnceLock::new(),
        }
    }

    pub fn note_trusted(&self, input: &str, score: Score) {
        lock(&self.of_trusted).insert(xxh3_128(input.as_bytes()), score);
    }

    /// The better score of the answer and the trusted program, if either has one.
    pub fn to_reach(&self, input: &str, of_answer: Option<Score>) -> Option<Score> {
        let of_trusted = lock(&self.of_trusted)
            .get(&xxh3_128(input.as_bytes()))
            .copied();
        let better = |a, b| if self.scoring.is_worse(a, b) { b } else { a };
        of_answer.into_iter().chain(of_trusted).reduce(better)
    }

    pub fn is_known_short(&self, score: Score) -> bool {
        score != Score::Full && (self.scoring.full.is_some() || matches!(score, Score::Share(_)))
    }

    /// For a score that is not full. `giver` is who gave it, and `said` its words.
    pub fn objection(
        &self,
        score: Score,
        wanted: Option<Score>,
        giver: &str,
        said: &str,
    ) -> Option<Objection> {
        let remark = match wanted {
            Some(wanted) if self.scoring.is_worse(score, wanted) => {
                let reason =
                    format!("the {giver} gives {score}, and a right output earns {wanted}\n{said}");
                return Some(Objection::only(
                    Symptom::LOWER_SCORE,
                    reason.trim_end().into(),
                ));
            }
            Some(_) if self.is_known_short(score) => {
                format!("one output earns only {score}, though the answer earns no more")
            }
            Some(_) => return None,
            None => format!(
                "one output earns {score}, and there is no right output to compare that with"
            ),
        };
        self.remark.get_or_init(|| remark);
        None
    }
}

impl Scoring {
    /// A score as it was given, in the terms in which two are compared.
    pub fn graded(&self, score: Score) -> Result<Score> {
        let Score::Points(points) = score else {
            return Ok(score);
        };
        let score = Score::Points(
            self.grade
                .as_ref()
                .map_or(Ok(points), |grade| grade(points))?,
        );
        let is_full = self
            .full
            .is_some_and(|full| !self.is_worse(score, Score::Points(full)));
        Ok(if is_full { Score::Full } else { score })
    }

    pub fn is_worse(&self, own: Score, other: Score) -> bool {
        let [own, other] = [own, other].map(|score| match score {
            Score::Full => f64::INFINITY,
            Score::Points(points) if self.is_minimized => -points,
            Score::Points(number) | Score::Share(number) => number,
        });
        own + ROUNDING * own.abs().max(1.0) < other
    }
}

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Score::Full => write!(formatter, "the full score"),
            Score::Points(points) => write!(formatter, "a score of {points}"),
            Score::Share(share) => write!(formatter, "{share} of the full score"),
        }
    }
}
