//! A problem that asks for a function or a class, as LeetCode's and Programmers' do.

mod draft;
mod examples;
mod guesses;
mod judging;
mod legend;
mod phrases;
mod reader;
mod subjects;
mod wording;

use banrye_signature::Value;

pub use self::draft::{Calls, FunctionDraft};
use crate::page::{self, Block};
use crate::pattern::Pattern;

static CONSTRAINTS: Pattern = Pattern::new(r"(?i)^\W*(?:constraints?|제한\s*(?:사항|조건))\W*$");
static EXAMPLES: Pattern =
    Pattern::new(r"(?i)^\W*(?:example\b\s*\d*\s*:?\s*(?:$|input)|input\s*(?::|$)|입출력\s*예)");
static FOLLOW_UP: Pattern = Pattern::new(r"(?i)^\W*follow.?up");
/// What follows the statement on a page. A copied one ends with the site's counters.
static END: Pattern = Pattern::new(
    r"(?i)^\W*(?:solutions?|editorial|similar questions|discussion.*|accepted|seen this question.*|출처:.*)\W*$",
);
static NOTE: Pattern = Pattern::new(r"(?i)^\W*notes?\b");

pub struct Example {
    /// Empty where the statement gives none.
    pub names: Vec<String>,
    pub arguments: Vec<Value>,
    /// `None` if it is given in words.
    pub result: Option<String>,
}

#[derive(Default)]
pub struct FunctionStatement {
    pub examples: Vec<Example>,
    /// Whether each example is a list of a class's methods, and one of their arguments.
    pub is_class: bool,
    legend: Vec<String>,
    constraints: Vec<String>,
    /// What is said of the examples.
    explanations: Vec<String>,
    keeps_superscripts: bool,
}

impl FunctionStatement {
    /// `None` unless its examples are calls.
    pub fn read(text: &str) -> Option<FunctionStatement> {
        let has_calls = text.contains("입출력") && text.contains("solution")
            || text.contains("Input") && text.contains(['=', '[']);
        (has_calls && text.len() <= page::MOST_PAGE_BYTES).then_some(())?;
        let mut statement = FunctionStatement::sorted(text, false);
        (statement.examples, statement.is_class) = examples::of(
            &statement.explanations.join("\n"),
            text.contains("solution"),
        )?;
        Some(statement)
    }

    /// A list of limits, in which every sentence counts.
    pub fn of_limits(text: &str) -> FunctionStatement {
        FunctionStatement::sorted(text, !text.lines().any(|line| CONSTRAINTS.is_match(line)))
    }

    #[must_use]
    pub fn and(mut self, more: FunctionStatement) -> FunctionStatement {
        self.constraints.extend(more.constraints);
        self
    }

    fn sorted(text: &str, starts_with_limits: bool) -> FunctionStatement {
        let (blocks, has_markup) = page::blocks(text);
        let lines = blocks.iter().flat_map(
            |(Block::Heading(own) | Block::Text(own) | Block::Verbatim(own))| own.lines(),
        );
        let mut parts: [Vec<String>; 4] = Default::default();
        let (legend, explanations, constraints, rest) = (0, 1, 2, 3);
        let mut part = if starts_with_limits {
            constraints
        } else {
            legend
        };
        for line in lines.map(|line| {
            line.replace(['\u{200b}', '\u{feff}'], "")
                .replace('\u{a0}', " ")
        }) {
            part = match &*line {
                line if END.is_match(line) && !parts[explanations].is_empty() => break,
                line if CONSTRAINTS.is_match(line) => {
                    part = constraints;
                    continue;
                }
                line if EXAMPLES.is_match(line) => explanations,
                line if FOLLOW_UP.is_match(line) && part != legend => rest,
                line if NOTE.is_match(line) && part == constraints => legend,
                _ => part,
            };
            parts[part].extend((!line.trim().is_empty()).then_some(line));
        }
        let [legend, explanations, constraints, _] = parts;
        let [legend, constraints] = [legend, constraints]
            .map(|lines| Vec::from_iter(lines.iter().map(|line| page::normalised(line))));
        FunctionStatement {
            keeps_superscripts: has_markup
                || constraints
                    .iter()
                    .any(|line| line.contains('^') || line.contains("**")),
            legend,
            constraints,
            explanations,
            ..FunctionStatement::default()
        }
    }
}
