//! One explanation of a program, and how well its runs bear it out.

use super::observation::{Observation, Reading};
use crate::Builtin;
use crate::fault::{Fault, Stop, Variant};

/// Each fault that is named must have shown itself on this many different inputs.
pub const LEAST_EVIDENCE: usize = 3;

pub struct Candidate<'a> {
    pub faults: Vec<Fault>,
    variant: Box<dyn Variant + 'a>,
    /// The same without each fault in turn.
    lesser: Vec<Box<dyn Variant + 'a>>,
}

impl<'a> Candidate<'a> {
    pub fn new(problem: &'a dyn Builtin, faults: Vec<Fault>) -> Option<Self> {
        let variant = |left_out: &str| {
            let ids: Vec<&str> = faults
                .iter()
                .map(|fault| fault.id)
                .filter(|&id| id != left_out)
                .collect();
            problem.variant(&ids)
        };
        let lesser = faults
            .iter()
            .map(|fault| variant(fault.id))
            .collect::<Option<_>>()?;
        Some(Candidate {
            variant: variant("")?,
            lesser,
            faults,
        })
    }

    pub fn predicts(&self, seen: &Observation, reading: Reading) -> bool {
        seen.agrees_with(&self.variant.play(&seen.input), reading)
    }

    pub fn hangs_on(&self, input: &str) -> bool {
        self.variant.play(input) == Err(Stop::Hangs)
    }

    /// Whether its `nth` fault makes a difference on this input.
    pub fn shows(&self, nth: usize, input: &str) -> bool {
        self.variant.play(input) != self.lesser[nth].play(input)
    }

    /// `None` unless it predicts a crash or a hang somewhere.
    pub fn tally(&self, observed: &[Observation], reading: Reading) -> Option<Tally> {
        let play = |seen: &Observation| self.variant.play(&seen.input);
        let predictions: Vec<_> = observed.iter().map(play).collect();
        let stop = predictions.iter().find_map(|said| said.clone().err())?;
        let mut tally = Tally::default();
        for (seen, prediction) in observed.iter().zip(&predictions) {
            if seen.agrees_with(prediction, reading) {
                tally.confirmed += usize::from(seen.stop() == Some(stop));
            } else if seen.is_right(reading) || seen.stop() == Some(stop) {
                tally.contradicted += 1;
            } else {
                tally.other_failures += 1;
                tally.forestalled += usize::from(prediction.is_err());
            }
        }
        Some(tally)
    }
}

/// A program's runs, sorted by what they say of one catalogued crash or hang.
#[derive(Debug, Default)]
pub struct Tally {
    /// It stopped just as predicted.
    confirmed: usize,
    /// It was right where it should stop, or stopped so where it should not.
    contradicted: usize,
    /// It failed in another way, which takes a second fault.
    other_failures: usize,
    /// Those of the other failures that came where it should stop.
    forestalled: usize,
}

impl Tally {
    pub fn unexplained(&self) -> usize {
        self.contradicted + self.other_failures
    }

    /// Whether a second fault can account for the runs that were not predicted. It can lead a game
    /// into the crash or past it, but far less often than it shows by itself.
    pub fn is_plausible(&self) -> bool {
        self.contradicted <= (self.other_failures / 2).min(self.confirmed / 4)
            && self.forestalled <= self.confirmed
    }

    pub fn is_convincing(&self) -> bool {
        self.is_plausible() && self.confirmed >= LEAST_EVIDENCE
    }
}
