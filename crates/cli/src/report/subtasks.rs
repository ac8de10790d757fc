//! What `check` says of each subtask. The field names are its JSON format.

use quick_junit::TestCase;
use serde::{Deserialize, Serialize};

use super::check::Outcome;
use super::junit;
use super::page::{Output, Page};
use super::table::{Row, Table, summary, verdict_cell};
use banrye_engine::error::gist;
use banrye_engine::host::terminal::{BAD, counted, inert};
use banrye_engine::judge::Verdict;
use banrye_engine::report::{row, wrapped};
use banrye_engine::store::Failure;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SubtaskOutcome {
    /// `None` for the tests and the inputs that are in no subtask.
    pub name: Option<String>,
    pub points: Option<f64>,
    /// `None` if there is an error, or the failure is in doubt.
    pub verdict: Option<Verdict>,
    pub cases: u64,
    pub failure: Option<Failure>,
    pub doubts: Vec<String>,
    pub covered: Option<String>,
    pub error: Option<String>,
    pub notes: Vec<String>,
}

/// `subtask 2`, but `group2` or `subtask2` as it is.
pub fn titled(name: &str) -> String {
    match ["sub", "group"]
        .iter()
        .any(|start| name.to_lowercase().starts_with(start))
    {
        true => name.into(),
        false => format!("subtask {name}"),
    }
}

impl SubtaskOutcome {
    fn title(&self) -> String {
        self.name
            .as_deref()
            .map_or("outside the subtasks".into(), titled)
    }

    pub fn label(&self) -> String {
        self.name.clone().unwrap_or("(none)".into())
    }

    fn result(&self) -> String {
        match (&self.failure, &self.error, self.verdict) {
            (Some(_), _, None) => format!(
                "no verdict, since the input may lie outside it: {}",
                self.doubts.join(" ")
            ),
            (Some(failure), ..) => format!("fails on {}", summary(&failure.input)),
            (None, Some(error), _) => format!("no verdict: {}", gist(error)),
            (None, None, None) => "interrupted".into(),
            (None, None, Some(_)) => format!("holds in {}", counted(self.cases, "case")),
        }
    }

    pub(super) fn junit(&self, program: &str) -> TestCase {
        let name = format!("{program}, {}", self.title());
        match (&self.failure, self.verdict) {
            (_, None) => junit::skipped(&name, &self.result()),
            (Some(failure), _) => junit::failed(&name, &failure.headline(), &failure.in_full()),
            (None, _) => junit::passed(&name, self.covered.as_deref().unwrap_or_default()),
        }
    }

    fn page(&self, failure: &Failure) -> Page {
        let facts = [("input", &failure.input), ("detail", &failure.detail)].into_iter();
        let facts = facts
            .chain(self.doubts.iter().map(|doubt| ("unsure", doubt)))
            .chain(failure.replay.iter().map(|it| ("replay", it)));
        let tokens = failure
            .expected
            .split_ascii_whitespace()
            .zip(failure.actual.split_ascii_whitespace());
        let outputs = Output::pair(
            &failure.expected,
            &failure.actual,
            tokens.take_while(|(a, b)| a == b).count(),
        );
        Page {
            title: inert(&format!(
                "{}: {}",
                self.title(),
                self.verdict.map_or("no verdict", |_| failure.meaning())
            )),
            facts: facts
                .filter(|(_, text)| !text.is_empty())
                .map(|(label, text)| (label, inert(text)))
                .collect(),
            outputs: outputs
                .into_iter()
                .filter(|_| failure.compares_outputs())
                .collect(),
            dialogue: Page::dialogue_of(failure),
            ..Page::default()
        }
    }
}

impl Outcome {
    pub fn as_a_subtasks(&self) -> SubtaskOutcome {
        SubtaskOutcome {
            verdict: self.verdict,
            cases: self.cases,
            failure: self.failure.clone(),
            doubts: self.doubts.clone(),
            covered: self.covered.clone(),
            error: self.error.as_ref().map(ToString::to_string),
            notes: self.notes.clone(),
            ..SubtaskOutcome::default()
        }
    }

    pub(super) fn subtasks_table(&self, has_pages: bool) -> Option<Table> {
        let row = |own: &SubtaskOutcome| Row {
            cells: vec![
                own.label(),
                own.points
                    .map(|points| points.to_string())
                    .unwrap_or_default(),
                verdict_cell(own.verdict),
                own.result(),
            ],
            is_bad: own.verdict != Some(Verdict::Ac),
            page: own
                .failure
                .as_ref()
                .filter(|_| has_pages)
                .map(|failure| own.page(failure)),
        };
        (!self.subtasks.is_empty()).then(|| {
            Table::new(
                ["subtask", "points", "verdict", ""],
                self.subtasks.iter().map(row).collect(),
            )
        })
    }

    /// The table, and then each counterexample and note that has not been shown yet.
    pub(super) fn subtasks_text(&self) -> String {
        let mut text = self
            .subtasks_table(false)
            .map_or(String::new(), |table| format!("\n{}", table.text()));
        let mut shown = Vec::from_iter(self.failure.iter().map(|failure| &failure.input));
        for own in &self.subtasks {
            for note in own.notes.iter().filter(|note| !self.notes.contains(note)) {
                text += &row(
                    "note",
                    &wrapped(&inert(&format!("{}: {note}", own.title()))),
                );
            }
        }
        for own in self.subtasks.iter().filter(|own| own.verdict.is_some()) {
            if let Some(failure) = own
                .failure
                .as_ref()
                .filter(|it| !shown.contains(&&it.input))
            {
                shown.push(&failure.input);
                let heading = inert(&format!("{}: {}", own.title(), failure.meaning()));
                text += &format!("\n{BAD}{heading}{BAD:#}\n{}", failure.text(&[]));
            }
        }
        text
    }
}
