//! What a run found. The field names are the JSON format, which scripts and `merge` rely on.

use banrye_oracle::Speaker;
use serde::{Deserialize, Serialize};

use crate::host::shard::Shard;
use crate::judge::{Premises, Verdict};
use crate::search::Digest;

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
    /// Whether some problem had no case at all.
    pub fn is_empty(&self) -> bool {
        self.problems.is_empty() || self.problems.iter().any(|problem| problem.cases == 0)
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
    /// That of a library user's problem.
    Own,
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
    pub post: Option<SavedPost>,
    /// Further cases, which feedback from Python led to. They are in no other count, nor in the digest.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub guided_cases: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub branches: Option<Branches>,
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

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// Those of the Python program.
#[derive(Clone, Serialize, Deserialize)]
pub struct Branches {
    pub total: usize,
    /// Their numbers, so that the reports of shards can be joined.
    pub missed: Vec<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SavedPost {
    pub path: String,
    pub sha256: String,
    pub original: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Extent {
    pub bound: String,
    /// How many inputs are within it, in all shards together.
    pub total: u64,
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
    /// Whether nobody could answer the input, so that `expected` is empty.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unanswered: bool,
    /// For two functions: the call, with what the first comes to, as a test of each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<Paste>,
    /// With an interactor, or in several passes. `input` is then the hidden one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialogue: Option<Vec<Turn>>,
    /// If the verdict rests on them, and on no answer.
    #[serde(skip)]
    pub premises: Option<Premises>,
    /// The expected answer, if `expected` cannot hold its bytes.
    #[serde(skip)]
    pub raw_expected: Option<Vec<u8>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Turn {
    pub by: Speaker,
    pub text: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Paste {
    pub language: String,
    pub code: String,
}

impl ProblemReport {
    pub fn new(problem: &str) -> ProblemReport {
        ProblemReport {
            problem: problem.to_owned(),
            ..ProblemReport::default()
        }
    }

    pub fn note(&mut self, notes: impl IntoIterator<Item = String>) {
        for note in notes {
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
    }

    /// Of two that show one fault, the smaller stays, with the hits of both.
    pub fn add_failure(&mut self, failure: Failure) {
        let is_same = |known: &&mut Failure| {
            known.program == failure.program && known.symptom() == failure.symptom()
        };
        let Some(known) = self.failures.iter_mut().find(is_same) else {
            return self.failures.push(failure);
        };
        let hits = known.hits.saturating_add(failure.hits);
        let rank = |failure: &Failure| (banrye_choices::size_of(&failure.input), failure.case);
        if rank(&failure) < rank(known) {
            *known = failure;
        }
        known.hits = hits;
    }
}
