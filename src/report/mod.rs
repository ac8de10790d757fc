//! What a run found. The field names are the JSON format, which scripts and `merge` rely on.

pub mod junit;
mod markdown;
mod text;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128_with_seed;

pub use self::text::{row, wrapped};
use crate::compare::Disagreement;
use crate::exam::{Finding, Symptom, Verdict};
use crate::posts::Post;
use crate::schedule::Shard;

pub const FORMAT: u32 = 1;
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The report of a command that compares cases of several problems.
#[derive(Clone, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub seed: Option<u64>,
    #[serde(default)]
    pub command: String,
    #[serde(default)]
    pub version: String,
    #[serde(default)]
    pub shard: Option<Shard>,
    /// The `--cases` of the whole run.
    #[serde(default)]
    pub cases_wanted: Option<u64>,
    #[serde(default)]
    pub interrupted: bool,
    #[serde(default)]
    pub seconds: f64,
    pub problems: Vec<ProblemReport>,
}

impl Report {
    pub fn new(command: &str, problems: Vec<ProblemReport>, started: std::time::Instant) -> Report {
        Report {
            format: FORMAT,
            seed: None,
            command: command.to_owned(),
            version: VERSION.to_owned(),
            shard: None,
            cases_wanted: None,
            interrupted: crate::jobs::interrupted(),
            seconds: started.elapsed().as_millis() as f64 / 1000.0,
            problems,
        }
    }

    pub fn has_failures(&self) -> bool {
        self.problems
            .iter()
            .any(|problem| !problem.failures.is_empty())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PythonKind {
    Post,
    Bundled,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ProblemReport {
    pub problem: String,
    pub cases: u64,
    pub python_cases: u64,
    /// Cases in Python's share that it did not get.
    #[serde(default)]
    pub python_skipped: u64,
    /// `None` if no Python took part.
    pub python: Option<PythonKind>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub post: Option<Post>,
    /// The users' programs that `replay` ran.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub programs: Vec<String>,
    /// What `exhaust` covers.
    #[serde(flatten)]
    pub extent: Option<Extent>,
    pub digest: Digest,
    pub failures: Vec<Failure>,
    #[serde(default)]
    pub notes: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Extent {
    pub bound: String,
    /// How many inputs are within it, in all shards together.
    pub total: u64,
}

impl ProblemReport {
    pub fn ran_with(&mut self, python: &crate::posts::Python) {
        self.python = Some(if python.post.is_some() {
            PythonKind::Post
        } else {
            PythonKind::Bundled
        });
        self.post = python.post.clone();
        self.notes.extend(python.subject.notes());
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Failure {
    /// Who is wrong: `solver`, `reference`, `python`, or the user's file or command.
    pub program: String,
    pub verdict: Verdict,
    pub input: String,
    pub expected: String,
    pub actual: String,
    pub path: Option<String>,
    #[serde(default)]
    pub cause: String,
    #[serde(default)]
    pub detail: String,
    #[serde(default)]
    pub replay: Option<String>,
    /// The index of the generated case that was shrunk to this one.
    #[serde(default)]
    pub case: Option<u64>,
    /// How many cases failed in this way.
    #[serde(default)]
    pub hits: u64,
}

impl Failure {
    pub fn new(program: &str, symptom: Symptom, input: String) -> Failure {
        Failure {
            program: program.to_owned(),
            verdict: symptom.verdict,
            input,
            expected: String::new(),
            actual: String::new(),
            path: None,
            cause: symptom.cause,
            detail: String::new(),
            replay: None,
            case: None,
            hits: 1,
        }
    }

    pub fn of(program: &str, finding: &Finding) -> Failure {
        /// Enough for any right answer of ordinary size; a flood is of no more interest.
        const MOST_OUTPUT: usize = 64 << 10;
        let trial = &finding.trial;
        let output = &trial.run.stdout;
        let kept = output
            .char_indices()
            .nth(MOST_OUTPUT.max(2 * trial.expected.len()));
        Failure {
            expected: trial.expected.clone(),
            actual: kept.map_or(output.clone(), |(end, _)| {
                format!("{}...\n", &output[..end])
            }),
            detail: finding.detail(),
            ..Failure::new(program, trial.symptom.clone(), trial.input.clone())
        }
    }
}

/// A hash of a set of cases and their answers. It is a sum, so order and grouping do not matter.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digest(u128);

impl Digest {
    /// The reference's answer counts, whether or not the solver agrees.
    pub fn of_compared(input: &str, compared: &Result<String, Box<Disagreement>>) -> Digest {
        match compared {
            Ok(answer) => Digest::of(input, answer),
            Err(parted) => Digest::of(input, parted.reference.as_deref().unwrap_or_default()),
        }
    }

    pub fn of(input: &str, answer: &str) -> Digest {
        let answer = xxhash_rust::xxh3::xxh3_64(answer.as_bytes());
        Digest(xxh3_128_with_seed(input.as_bytes(), answer))
    }
}

impl std::ops::AddAssign for Digest {
    fn add_assign(&mut self, other: Digest) {
        self.0 = self.0.wrapping_add(other.0);
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> String {
        format!("{:032x}", digest.0)
    }
}

impl TryFrom<String> for Digest {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Digest, Self::Error> {
        u128::from_str_radix(&text, 16).map(Digest)
    }
}
