//! What the harness and a worker say to each other.

use banrye_choices::{Edit, Fill};
use serde::{Deserialize, Serialize};

use crate::record::Script;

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
    Replay(Edit),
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
    pub fn about(&self, text: &str) -> String {
        serde_json::to_string(self).unwrap_or_default() + "\n" + text
    }
}

impl Reply {
    pub fn decode(bytes: &[u8]) -> Option<Reply> {
        postcard::from_bytes(bytes).ok()
    }
}
