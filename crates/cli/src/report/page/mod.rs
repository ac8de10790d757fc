//! One self-contained page that shows a finding, and steps through its trace if it has one.

mod drawing;

use serde::Serialize;

pub use self::drawing::Drawing;
use super::table::Table;
use banrye_engine::host::terminal::inert;
use banrye_engine::store::{Failure, Turn};
use banrye_explain::hints::Hints;
use banrye_problems::trace::Trace;

/// The page's script puts all of this in as text, never as markup.
#[derive(Default, Serialize)]
pub struct Page {
    pub title: String,
    /// Labelled blocks of text: the input, the diagnosis, the notes.
    pub facts: Vec<(&'static str, String)>,
    pub outputs: Vec<Output>,
    pub dialogue: Vec<Turn>,
    /// Its rows lead to pages of their own.
    pub table: Option<Table>,
    pub source: Vec<SourceLine>,
    /// A caption, the old line and the new one.
    pub repair: Option<[String; 3]>,
    pub drawing: Option<Drawing>,
    pub right: Option<Trace>,
    /// The same case with the diagnosed fault.
    pub mistaken: Option<Trace>,
    /// The step at which the two part.
    pub parts_at: Option<usize>,
}

/// An output, in three parts around the first token that differs.
#[derive(Serialize)]
pub struct Output {
    label: &'static str,
    parts: [String; 3],
}

impl Output {
    pub fn pair(expected: &str, actual: &str, same: usize) -> [Output; 2] {
        [("expected", expected), ("got", actual)].map(|(label, text)| {
            let token = text
                .split_ascii_whitespace()
                .nth(same)
                .unwrap_or(&text[text.len()..]);
            let start = token.as_ptr().addr() - text.as_ptr().addr();
            Output {
                label,
                parts: [&text[..start], token, &text[start + token.len()..]].map(inert),
            }
        })
    }
}

#[derive(Serialize)]
pub struct SourceLine {
    text: String,
    suspicion: f64,
    why: Option<String>,
}

impl SourceLine {
    pub fn all(hints: &Hints) -> Vec<SourceLine> {
        let line = |(line, text)| SourceLine {
            text: inert(text),
            suspicion: hints
                .scores
                .iter()
                .find(|score| score.0 == line)
                .map_or(0.0, |score| score.1),
            why: (1..)
                .zip(&hints.suspects)
                .find(|(_, suspect)| suspect.line == line)
                .map(|(rank, suspect)| format!("{rank}. {}", suspect.why)),
        };
        (1..).zip(hints.text.lines()).map(line).collect()
    }
}

impl Page {
    pub fn dialogue_of(failure: &Failure) -> Vec<Turn> {
        let turns = failure.dialogue.iter().flatten();
        turns
            .map(|turn| Turn {
                by: turn.by,
                text: inert(turn.text.trim_end()),
            })
            .collect()
    }

    #[must_use]
    pub fn with_traces(self, right: Option<Trace>, mistaken: Option<Trace>) -> Page {
        let parts_at = right
            .as_ref()
            .zip(mistaken.as_ref())
            .map(|(right, mistaken)| right.parts_from(mistaken));
        Page {
            right,
            mistaken,
            parts_at,
            ..self
        }
    }

    pub fn html(&self) -> String {
        let data = serde_json::to_string(self).unwrap_or_default();
        // With no `<`, nothing in the data can end its script element or open a comment.
        include_str!("page.html")
            .replace("/*STYLE*/", include_str!("page.css"))
            .replace(
                "/*SCRIPT*/",
                concat!(
                    include_str!("page.js"),
                    include_str!("finding.js"),
                    include_str!("navigation.js")
                ),
            )
            .replace("/*DATA*/", &data.replace('<', "\\u003c"))
    }
}
