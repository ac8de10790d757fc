//! Markdown, by way of the HTML that it stands for.

use pulldown_cmark::{Event, Options, Parser};
use regex_lite::Captures;

use super::{Block, html};
use crate::pattern::Pattern;

/// What Markdown would take for its own in a formula, each with a noncharacter to stand in for it.
const MASKS: [(&str, &str); 4] = [
    ("\\", "\u{fdd0}"),
    ("_", "\u{fdd1}"),
    ("*", "\u{fdd2}"),
    ("<", "\u{fdd3}"),
];

static FORMULA: Pattern = Pattern::new(r"`[^`\n]*`|\$[^$\n]+\$|\\\(.*?\\\)|\w\*\w");
static TAG: Pattern = Pattern::new(r"</?span\b[^>]*>");

/// Its rows, after a head such as `| Input | Output |`.
static SAMPLE_TABLE: Pattern = Pattern::new(
    r"(?im)^\|[^|\n]*(?:input|입력|入力)[^|\n]*\|[^|\n]*(?:output|출력|出力)[^|\n]*\| *\n[-:| ]+\n((?:\|[^|\n]*\|[^|\n]*\| *(?:\n|$))+)",
);
/// After an empty line, Markdown would take it for code.
static INDENTED_ITEM: Pattern = Pattern::new(r"(?m)^[ \t]+(</?(?:li|ul|ol)\b)");
static LINE_BREAK: Pattern = Pattern::new(r"(?i)\s*<br ?/?>\s*");

fn fenced(rows: &str) -> String {
    let cells = rows
        .lines()
        .flat_map(|row| row.split('|').skip(1).zip(["input", "output"]));
    let fence = |(cell, label): (&str, &str)| {
        let lines = LINE_BREAK
            .split(cell.trim())
            .map(|line| line.trim_matches('`'));
        format!("\n```{label}\n{}\n```\n", Vec::from_iter(lines).join("\n"))
    };
    cells.map(fence).collect()
}

pub fn blocks(text: &str) -> Vec<Block> {
    let masked = |found: &Captures| match &found[0] {
        code if code.starts_with('`') => code.to_owned(),
        // Two signs for dollars may have a whole table between them.
        text if text.contains("</") && !TAG.is_match(text) => text.to_owned(),
        formula => (MASKS.iter()).fold(
            TAG.replace_all(formula, "").into(),
            |text: String, (own, mask)| text.replace(own, mask),
        ),
    };
    let text = INDENTED_ITEM.replace_all(text, "$1");
    let text = SAMPLE_TABLE.replace_all(&text, |table: &Captures| fenced(&table[1]));
    let text = FORMULA.replace_all(&text, masked);
    let events = Parser::new_ext(&text, Options::ENABLE_TABLES).map(|event| match event {
        Event::SoftBreak => Event::HardBreak,
        event => event,
    });
    let mut page = String::new();
    pulldown_cmark::html::push_html(&mut page, events);
    let unmask =
        |text: String, &(own, mask): &(&str, &str)| text.replace(mask, &own.replace('<', "&lt;"));
    html::blocks(&MASKS.iter().fold(page, unmask))
}
