//! The fuzz targets of a list of problems, and what each makes of a fuzzer's bytes.

use std::sync::Arc;
use std::time::Duration;

use banrye_engine::error::Result;
use banrye_engine::library::{Description, case_of};
use banrye_problems::Builtin;

use super::checks;

pub type Check = Arc<dyn Fn(&[u8]) -> Result<(), String> + Send + Sync>;

type PlainCheck = fn(&[u8]) -> Result<(), String>;

/// The targets that concern no one problem, each with who is blamed.
const OWN: [(&str, &str, PlainCheck); 7] = [
    ("post", "cutter", checks::cutter),
    ("format", "checktestdata", checks::format),
    ("statement", "statement", checks::drafts::statement),
    ("draft_limits", "draft_limits", checks::drafts::limits),
    ("draft_samples", "draft_samples", checks::drafts::samples),
    (
        "string_patterns",
        "string_patterns",
        checks::patterns::both_kinds,
    ),
    ("choice_records", "choice_records", checks::records::edits),
];

const PARSING_TIME: Duration = Duration::from_secs(2);

/// Drafting from the longest limits can take seconds.
const OWN_TIME: Duration = Duration::from_secs(60);

pub struct Target {
    pub name: String,
    /// If it concerns just one.
    pub problem: Option<String>,
    pub kind: Kind,
}

pub enum Kind {
    /// A saved file's name starts with `blamed`, so that it is replayed as bytes even without its
    /// metadata. After `time` the check counts as never returning.
    Bytes {
        blamed: &'static str,
        check: Check,
        time: Duration,
    },
    /// A game through every back end and the reference.
    Game(&'static dyn Builtin),
    /// The library's target over these problems.
    Cases(Vec<Description>),
}

impl Target {
    pub fn all(problems: &[Description]) -> Vec<Target> {
        let mut targets = Vec::new();
        let mut add = |name: String, problem: Option<&Description>, kind| {
            targets.push(Target {
                name,
                problem: problem.map(|problem| problem.name.clone()),
                kind,
            })
        };
        for problem @ Description { name, .. } in problems {
            let Some(builtin) = banrye_problems::of(problem) else {
                add(
                    name.clone(),
                    Some(problem),
                    Kind::Cases(vec![problem.clone()]),
                );
                continue;
            };
            let check = Arc::new(move |bytes: &[u8]| checks::parsers(builtin, bytes));
            add(
                format!("parse_{name}"),
                Some(problem),
                Kind::Bytes {
                    blamed: "parser",
                    check,
                    time: PARSING_TIME,
                },
            );
            add(format!("step_{name}"), Some(problem), Kind::Game(builtin));
        }
        if problems.iter().all(Description::is_built_in) {
            add("python".into(), None, Kind::Cases(problems.to_vec()));
            for (name, blamed, check) in OWN {
                add(
                    name.into(),
                    None,
                    Kind::Bytes {
                        blamed,
                        check: Arc::new(check),
                        time: OWN_TIME,
                    },
                );
            }
        }
        targets
    }

    /// The problem and the case that the bytes stand for, in a target that makes one.
    pub fn case(&self, bytes: &[u8]) -> Result<Option<(String, String)>> {
        Ok(match &self.kind {
            Kind::Bytes { .. } => None,
            Kind::Game(builtin) => Some((builtin.name().into(), builtin.games().text(bytes))),
            Kind::Cases(problems) => {
                case_of(problems, bytes)?.map(|(nth, case)| (problems[nth].name.clone(), case))
            }
        })
    }
}
