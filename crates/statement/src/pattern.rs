//! This crate's own regular expressions.

use std::sync::OnceLock;

use itertools::Itertools;
use regex::Regex;

/// A Korean particle follows a name with no space, so words and digits must be those of ASCII.
const ASCII: [(&str, &str); 8] = [
    (r"\w", "[[:word:]]"),
    (r"\d", "[0-9]"),
    (r"\s", "[[:space:]]"),
    (r"\W", "(?u-i:[[:^word:]])"),
    (r"\D", "(?u-i:[^0-9])"),
    (r"\S", "(?u-i:[[:^space:]])"),
    (r"\b", r"(?-u:\b)"),
    ("(?i", "(?i-u"),
];

/// One that is compiled when it is first used.
pub struct Pattern(&'static str, OnceLock<Regex>);

impl Pattern {
    pub const fn new(source: &'static str) -> Pattern {
        Pattern(source, OnceLock::new())
    }
}

impl std::ops::Deref for Pattern {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        self.1.get_or_init(|| compiled(self.0))
    }
}

pub fn compiled(source: &str) -> Regex {
    let narrow = |part: String, &(wide, ascii): &(&str, &str)| part.replace(wide, ascii);
    let parts = source.split(r"\\");
    let mut parts = parts.map(|part| ASCII.iter().fold(part.into(), narrow));
    Regex::new(&parts.join(r"\\")).expect("the patterns are literals, and tests use each")
}
