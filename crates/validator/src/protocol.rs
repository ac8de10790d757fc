//! What the harness and a worker say to each other.

use banrye_choices::{Cut, Edit, Fill, Int};
use serde::{Deserialize, Serialize};

use crate::record::Script;
use crate::trace::Value;

#[derive(Serialize, Deserialize)]
pub struct Settings {
    pub source: String,
    pub arguments: Vec<String>,
    pub samples: Vec<String>,
}

/// It is sent as a line of JSON, and the text that it concerns follows.
#[derive(Serialize, Deserialize)]
pub enum Request {
    Validate,
    LimitNames,
    Limits,
    Generate {
        seed: u64,
        budget: usize,
        fill: Fill,
    },
    Simplest,
    Record,
    Replay(SentEdit),
}

#[derive(Serialize, Deserialize)]
pub struct SentEdit {
    values: Vec<(usize, Value)>,
    dropped: Vec<(usize, Vec<bool>)>,
    cut: Option<[usize; 5]>,
    arranged: Vec<(usize, Vec<usize>)>,
}

/// Why a text is illegal, or why none can be made.
#[derive(Serialize, Deserialize)]
pub struct Refusal {
    /// In the validator.
    pub line: usize,
    /// In the text.
    pub offset: usize,
    pub message: String,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Legal,
    Refused(Refusal),
    LimitNames(Vec<String>),
    /// In the order of their names.
    Limits(Vec<bool>),
    Text(String),
    Record(Script),
}

impl Request {
    pub fn replay(edit: Edit) -> Request {
        let values = edit
            .values
            .into_iter()
            .filter_map(|(choice, value)| match value {
                banrye_choices::Value::Int(Int::Small(value)) => Some((choice, Value::Int(value))),
                other => Some((choice, other.as_text()?.to_vec().into())),
            });
        let cut = edit.cut.map(|cut| {
            [
                cut.governor,
                cut.length,
                cut.range.start,
                cut.range.end,
                cut.offset,
            ]
        });
        Request::Replay(SentEdit {
            values: values.collect(),
            dropped: edit.dropped.into_iter().collect(),
            cut,
            arranged: edit.arranged.into_iter().collect(),
        })
    }

    pub fn about(&self, text: &str) -> String {
        serde_json::to_string(self).unwrap_or_default() + "\n" + text
    }
}

impl From<SentEdit> for Edit {
    fn from(
        SentEdit {
            values,
            dropped,
            cut,
            arranged,
        }: SentEdit,
    ) -> Edit {
        let values = values.into_iter().map(|(choice, value)| match value {
            Value::Int(value) => (choice, Int::Small(value).into()),
            Value::Text(text) => (choice, text[..].into()),
        });
        let cut = cut.map(|[governor, length, start, end, offset]| Cut {
            governor,
            length,
            range: start..end,
            offset,
        });
        Edit {
            values: values.collect(),
            dropped: dropped.into_iter().collect(),
            cut,
            arranged: arranged.into_iter().collect(),
        }
    }
}

impl Reply {
    pub fn decode(bytes: &[u8]) -> Option<Reply> {
        postcard::from_bytes(bytes).ok()
    }
}
