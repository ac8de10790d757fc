//! The report of `check` on many programs. The field names are its JSON format, which `merge` reads.

mod csv;
mod shown;

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::csv::csv_heading;
use super::check::{Outcome, SubtaskOutcome};
use super::groups::{covering, id_of};
use crate::commands::check::Checked;
use banrye_engine::host::jobs;
use banrye_engine::host::shard::Shard;
use banrye_engine::judge::Verdict;
use banrye_engine::search::Tally;
use banrye_engine::store::{FORMAT, Failure, VERSION};

#[derive(Serialize, Deserialize)]
pub struct ClassReport {
    pub format: u32,
    pub command: String,
    pub version: String,
    pub seed: u64,
    pub shard: Option<Shard>,
    pub problem: String,
    /// Those of all shards together.
    pub programs_wanted: Vec<String>,
    /// Whether the answers beyond the samples are only the majority's.
    pub is_a_vote: bool,
    pub programs: Vec<Entry>,
    pub counterexamples: Vec<Counterexample>,
    /// The programs that the same inputs break, the largest group first.
    pub groups: Vec<Group>,
    /// A few counterexamples that catch every program which any does.
    pub tests: Vec<String>,
    pub notes: Vec<String>,
    pub interrupted: bool,
    pub seconds: f64,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub program: String,
    pub verdict: Option<Verdict>,
    /// The verdict in words, or why there is none.
    pub result: String,
    pub error: Option<String>,
    pub is_trusted: bool,
    pub cases: u64,
    pub covered: Option<String>,
    pub failure: Option<Failure>,
    /// If its failure rests on one.
    pub vote: Option<Tally>,
    pub doubts: Vec<String>,
    pub broken_by: BTreeSet<String>,
    pub suspects: Value,
    pub repair: Value,
    pub subtasks: Vec<SubtaskOutcome>,
    pub notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Counterexample {
    pub id: String,
    pub input: String,
    /// `None` if nobody could answer it.
    pub expected: Option<String>,
    pub path: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Group {
    pub programs: Vec<String>,
    pub broken_by: BTreeSet<String>,
}

impl Entry {
    fn of(own: &Outcome) -> Entry {
        Entry {
            program: own.program.clone(),
            verdict: own.verdict,
            result: own.result(),
            error: own
                .error
                .as_ref()
                .or(own.unsaved.as_ref())
                .map(ToString::to_string),
            is_trusted: own.is_trusted,
            cases: own.cases,
            covered: own.covered.clone(),
            failure: own.failure.clone(),
            vote: own.vote,
            doubts: own.doubts.clone(),
            broken_by: own.broken_by.clone(),
            suspects: serde_json::json!(own.hints.suspects),
            repair: serde_json::json!(own.hints.repair),
            subtasks: own.subtasks.clone(),
            notes: own.notes.clone(),
        }
    }

    fn fails(&self) -> bool {
        self.verdict.is_some_and(|verdict| verdict != Verdict::Ac)
    }

    fn line(&self) -> String {
        self.suspects[0]["line"]
            .as_u64()
            .map(|line| line.to_string())
            .unwrap_or_default()
    }
}

impl ClassReport {
    pub fn of(checked: &Checked, shard: Option<Shard>) -> ClassReport {
        let counterexample = |own: &Failure| Counterexample {
            id: id_of(&own.input),
            input: own.input.clone(),
            expected: (!own.unanswered).then(|| own.expected.clone()),
            path: own.path.clone(),
        };
        let first = checked.outcomes.first();
        let draft = first
            .iter()
            .flat_map(|own| &own.draft)
            .flat_map(|draft| draft.rows());
        ClassReport {
            format: FORMAT,
            command: "check".into(),
            version: VERSION.into(),
            seed: checked.seed,
            shard,
            problem: first.map(|own| own.problem.clone()).unwrap_or_default(),
            programs_wanted: checked.class.clone().unwrap_or_default(),
            is_a_vote: checked.is_a_vote,
            programs: checked.outcomes.iter().map(Entry::of).collect(),
            counterexamples: checked.counterexamples.iter().map(counterexample).collect(),
            groups: Vec::new(),
            tests: Vec::new(),
            notes: checked
                .notes
                .iter()
                .cloned()
                .chain(draft.map(|(label, text)| format!("{label}: {text}")))
                .collect(),
            interrupted: jobs::interrupted(),
            seconds: checked.seconds,
        }
        .grouped()
    }

    /// Works out the groups and the tests anew.
    pub fn grouped(mut self) -> ClassReport {
        let all = std::mem::take(&mut self.counterexamples)
            .into_iter()
            .unique_by(|own| own.id.clone());
        self.counterexamples = all.sorted_by_key(|own| own.input.len()).collect();
        let broken = self
            .programs
            .iter()
            .filter(|own| own.fails() && !own.broken_by.is_empty())
            .collect_vec();
        let group = |broken_by: &BTreeSet<String>| Group {
            programs: broken
                .iter()
                .filter(|own| own.broken_by == *broken_by)
                .map(|own| own.program.clone())
                .collect(),
            broken_by: broken_by.clone(),
        };
        let sets = broken.iter().map(|own| &own.broken_by).collect_vec();
        let groups = sets.iter().copied().unique().map(group);
        self.groups = groups
            .sorted_by_key(|own| std::cmp::Reverse(own.programs.len()))
            .collect();
        self.tests = covering(self.counterexamples.iter().map(|own| &*own.input), &sets);
        self
    }

    pub fn failing(&self) -> usize {
        self.programs.iter().filter(|own| own.fails()).count()
    }

    pub fn undecided(&self) -> usize {
        self.programs
            .iter()
            .filter(|own| own.verdict.is_none() && !own.is_trusted)
            .count()
    }

    /// From 1.
    fn group_of(&self, entry: &Entry) -> String {
        let place = self
            .groups
            .iter()
            .position(|own| own.programs.contains(&entry.program));
        place.map(|nth| (nth + 1).to_string()).unwrap_or_default()
    }
}
