//! What a checker gives an output that it accepts.

use std::fmt;

/// Checkers print their scores rounded.
const ROUNDING: f64 = 1e-9;

/// How a problem's scores are read.
#[derive(Clone, Copy, Default)]
pub struct Scoring {
    /// Whether a Kattis output validator's `score.txt` counts. testlib's points always do.
    pub reads_files: bool,
    /// The most that a test can earn, if that is known.
    pub full: Option<f64>,
    pub is_minimized: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Score {
    Full,
    Points(f64),
    /// A part of the full score, below 1.
    Share(f64),
}

impl Scoring {
    pub fn points(self, points: f64) -> Score {
        match self.full {
            Some(full) if !self.is_worse(Score::Points(points), Score::Points(full)) => Score::Full,
            _ => Score::Points(points),
        }
    }

    pub fn is_worse(self, own: Score, other: Score) -> bool {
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
