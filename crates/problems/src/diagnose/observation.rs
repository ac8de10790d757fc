//! What a program did on a probe, in the catalogue's terms and without its debug prints.

use banrye_oracle::Ending;

use crate::fault::Stop;
use banrye_engine::judge::{Verdict, same_tokens};
use banrye_engine::search::Trial;

/// How the languages word each crash.
const CRASHES: [(Stop, &[&str]); 3] = [
    (
        Stop::DividesByZero,
        &[
            "by zero",
            "ZeroDivisionError",
            "SIGFPE",
            "mean requires at least one",
        ],
    ),
    (
        Stop::IndexesOutside,
        &["IndexError", "OutOfBounds", "out of bounds", "out_of_range"],
    ),
    (
        Stop::OverflowsStack,
        &["RecursionError", "StackOverflow", "call stack"],
    ),
];

pub enum Outcome {
    Printed(String),
    Stopped(Stop),
    /// It printed more than the limit, as debug lines can, so its answer was never seen.
    Flooded,
    Uncatalogued,
}

pub struct Observation {
    pub input: String,
    pub expected: String,
    pub outcome: Outcome,
}

impl From<Trial> for Observation {
    fn from(trial: Trial) -> Self {
        let said = |word: &&str| trial.run.stderr.contains(word) || trial.symptom().cause == *word;
        let crash = CRASHES.iter().find(|(_, words)| words.iter().any(said));
        let outcome = match (trial.verdict(), crash) {
            (Verdict::Tle, _) => Outcome::Stopped(Stop::Hangs),
            (Verdict::Ole, _) => Outcome::Flooded,
            (Verdict::Re, Some(&(stop, _))) => Outcome::Stopped(stop),
            _ if trial.run.ending == Ending::Exited(0) => Outcome::Printed(trial.run.text().into()),
            _ => Outcome::Uncatalogued,
        };
        Observation {
            input: trial.input,
            expected: banrye_engine::host::terminal::escaped(&trial.expected),
            outcome,
        }
    }
}

impl Observation {
    pub fn answers(&self, answer: &str, reading: Reading) -> bool {
        matches!(&self.outcome, Outcome::Printed(output) if reading.finds(answer, output))
    }

    pub fn is_right(&self, reading: Reading) -> bool {
        self.answers(&self.expected, reading)
    }

    pub fn is_wrong(&self, reading: Reading) -> bool {
        !matches!(self.outcome, Outcome::Flooded) && !self.is_right(reading)
    }

    pub fn stop(&self) -> Option<Stop> {
        match self.outcome {
            Outcome::Stopped(stop) => Some(stop),
            _ => None,
        }
    }

    pub fn agrees_with(&self, prediction: &Result<String, Stop>, reading: Reading) -> bool {
        match prediction {
            _ if matches!(self.outcome, Outcome::Flooded) => true,
            Ok(answer) => self.answers(answer, reading),
            // How deep a flood fill goes depends on the order in which it looks around.
            Err(Stop::OverflowsStack) if self.is_right(reading) => true,
            Err(stop) => self.stop() == Some(*stop),
        }
    }
}

/// Where the answer stands among debug prints. One reading must serve for all of a program's
/// runs, or any number that it printed along the way could pass for its answer.
#[derive(Clone, Copy)]
pub enum Reading {
    /// The last of the lines that look like answers.
    LastLines,
    FirstLines,
    LastWords,
}

impl Reading {
    /// The one under which the program is right most often.
    pub fn best_for(observed: &[Observation]) -> Reading {
        let wrong = |&reading: &Reading| {
            let wrong = observed.iter().filter(|seen| !seen.is_right(reading));
            wrong.count()
        };
        let all = [Reading::LastLines, Reading::FirstLines, Reading::LastWords];
        all.into_iter().min_by_key(wrong).unwrap_or(all[0])
    }

    fn finds(self, answer: &str, output: &str) -> bool {
        if same_tokens(answer, output) {
            return true;
        }
        let like_an_answer = |line: &&str| {
            let first = answer.lines().next().unwrap_or_default();
            without_numbers(line).eq(without_numbers(first))
        };
        let mut lines = output.lines().filter(like_an_answer);
        let same = |wanted, line: Option<&str>| line.is_some_and(|line| same_tokens(wanted, line));
        let mut words = output.split_whitespace();
        match self {
            Reading::LastLines => (answer.lines().rev()).all(|line| same(line, lines.next_back())),
            Reading::FirstLines => answer.lines().all(|line| same(line, lines.next())),
            Reading::LastWords => {
                (answer.split_whitespace().rev()).all(|word| words.next_back() == Some(word))
            }
        }
    }
}

/// What is left of each word, such as `#` of `#12`.
fn without_numbers(line: &str) -> impl Iterator<Item = &str> {
    line.split_whitespace()
        .map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-'))
}
