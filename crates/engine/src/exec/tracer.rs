//! A build of a solution that reports what it did. Its runs steer, and never give a verdict.

use std::collections::BTreeMap;

use std::time::Duration;

use banrye_choices::Dictionary;
use banrye_oracle::{BlockLines, Feedback, Language, Program, Run, Source};

use super::Limits;
use crate::error::Result;

/// The build stops itself after a second of processor time. This is for one that sleeps.
const TIME: Duration = Duration::from_secs(4);

pub struct Tracer {
    program: Program,
    language: Language,
    /// For each line of the source.
    has_words: Vec<bool>,
    /// The numbers and words that the source names.
    pub literals: Dictionary,
}

impl Tracer {
    pub fn build(source: &Source, literals: Dictionary) -> Result<Tracer, banrye_oracle::Error> {
        Ok(Tracer {
            program: Program::compile_traced(source, Limits::DEFAULT.memory_mb)?,
            language: source.language(),
            has_words: source
                .text()
                .lines()
                .map(|line| {
                    line.split("//")
                        .next()
                        .unwrap_or(line)
                        .contains(char::is_alphanumeric)
                })
                .collect(),
            literals,
        })
    }

    pub fn run(&self, input: &str) -> Result<Run> {
        Ok(self.program.run_resident(input, TIME)?)
    }

    /// The work that takes about as long as starting a case does.
    pub fn work_of_a_tiny_case(&self) -> u64 {
        match self.language {
            Language::Python => 400,
            _ => 100_000,
        }
    }

    pub fn blocks(&self) -> &BlockLines {
        self.program.blocks()
    }

    /// The lines that a block stands on, without those that hold only punctuation.
    pub fn lines_of(&self, block: u32) -> impl Iterator<Item = u32> {
        let has_words = |line: &u32| self.has_words.get(*line as usize - 1) == Some(&true);
        self.blocks()
            .get(block as usize)
            .into_iter()
            .flatten()
            .copied()
            .filter(has_words)
    }

    /// Each line that ran, and how often its busiest block did.
    pub fn line_counts(&self, feedback: &Feedback) -> BTreeMap<u32, u64> {
        let mut counts = BTreeMap::new();
        for &(block, count) in &feedback.counts {
            for line in self.lines_of(block) {
                counts.insert(line, count.max(counts.get(&line).copied().unwrap_or(0)));
            }
        }
        counts
    }
}
