//! What `audit` found. The field names are the JSON format, which scripts and `merge` rely on.

use serde::{Deserialize, Serialize};

use banrye_engine::host::shard::Shard;
use banrye_engine::judge::Verdict;
use banrye_engine::store::Failure;

#[derive(Serialize, Deserialize)]
pub struct Audit {
    pub format: u32,
    pub command: String,
    pub version: String,
    pub seed: u64,
    pub shard: Option<Shard>,
    /// The names of the folders of all shards together.
    pub folders_wanted: Vec<String>,
    pub interrupted: bool,
    pub seconds: f64,
    pub folders: Vec<FolderAudit>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FolderAudit {
    pub folder: String,
    /// Why it could not be audited.
    pub error: Option<String>,
    /// Whether the confinement kept it, or one of its submissions, from being judged.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub confined: bool,
    pub submissions: Vec<SubmissionAudit>,
    /// Each names a test, and says why.
    pub illegal_tests: Vec<String>,
    /// The limits that no test reaches.
    pub unreached_limits: Vec<String>,
    /// The inputs that `--add` wrote.
    pub added: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SubmissionAudit {
    pub program: String,
    pub expected: String,
    /// `None` if they were not run, and then `skipped` says why.
    pub tests: Option<Verdict>,
    pub search: Option<Verdict>,
    pub skipped: Option<String>,
    pub failing_test: Option<String>,
    /// What the search found.
    pub failure: Option<Failure>,
    /// What the setter has to look into.
    pub finding: Option<String>,
    /// On the tests, if they have points and all that bear on it have run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub subtasks: Vec<SubtaskAudit>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SubtaskAudit {
    pub name: String,
    pub expected: String,
    pub tests: Option<Verdict>,
    pub score: Option<f64>,
    /// `None` unless it passes the tests, and the subtask can be searched.
    pub search: Option<Verdict>,
    pub failure: Option<Failure>,
}

impl FolderAudit {
    pub fn findings(&self) -> usize {
        self.illegal_tests.len()
            + self
                .submissions
                .iter()
                .filter(|submission| submission.finding.is_some())
                .count()
    }
}

impl Audit {
    pub fn findings(&self) -> usize {
        self.folders.iter().map(FolderAudit::findings).sum()
    }

    pub fn broken(&self) -> usize {
        self.folders
            .iter()
            .filter(|folder| folder.error.is_some())
            .count()
    }
}
