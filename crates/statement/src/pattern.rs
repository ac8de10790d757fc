//! This crate's own regular expressions.

use std::borrow::Cow;
use std::sync::OnceLock;

use itertools::Itertools;
use regex::Regex;
use regex_syntax::hir::{Hir, HirKind};

const ARE_SOUND: &str = "the patterns are literals, and tests use each";

/// A Korean particle follows a name with no space, so words and digits must be those of ASCII.
const ASCII: [(&str, &str); 8] = [
    (r"\w", "[[:word:]]"),
    (r"\d", "[0-9]"),
    (r"\s", "[[:space:]]"),
    (r"\W", "(?u-i:[[:^word:]])"),
    (r"\D", "(?u-i:[^0-9])"),
    (r"\S", "(?u-i:[[:^space:]])"),
    (r"\b", r"(?-u:\b)"),
    (r"\>", r"(?-u:\b{end-half})"),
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
        self.1.get_or_init(|| compiled(&in_ascii(self.0)))
    }
}

fn in_ascii(source: &str) -> String {
    let narrow = |part: String, &(wide, ascii): &(&str, &str)| part.replace(wide, ascii);
    let parts = source.split(r"\\");
    let mut parts = parts.map(|part| ASCII.iter().fold(part.into(), narrow));
    parts.join(r"\\")
}

fn compiled(source: &str) -> Regex {
    Regex::new(source).expect(ARE_SOUND)
}

/// One of a long list, most of which a statement has no use for. Compiling them all would take
/// longer than reading it, so each waits for a text that has its literals.
pub struct Listed {
    source: String,
    syntax: Hir,
    regex: OnceLock<Regex>,
}

impl Listed {
    pub fn new(source: &str) -> Listed {
        let source = in_ascii(source);
        Listed {
            syntax: regex_syntax::parse(&source).expect(ARE_SOUND),
            source,
            regex: OnceLock::new(),
        }
    }

    /// `None` if it cannot match.
    pub fn for_text(&self, text: &str) -> Option<&Regex> {
        let compile = || self.regex.get_or_init(|| compiled(&self.source));
        self.regex
            .get()
            .or_else(|| may_match(&self.syntax, text).then(compile))
    }
}

fn may_match(syntax: &Hir, text: &str) -> bool {
    match syntax.kind() {
        HirKind::Literal(literal) => {
            str::from_utf8(&literal.0).is_ok_and(|literal| text.contains(literal))
        }
        HirKind::Concat(parts) => parts.iter().all(|part| may_match(part, text)),
        HirKind::Alternation(choices) => choices.iter().any(|choice| may_match(choice, text)),
        HirKind::Capture(group) => may_match(&group.sub, text),
        HirKind::Repetition(repeated) => repeated.min == 0 || may_match(&repeated.sub, text),
        _ => true,
    }
}

/// Replacements that are made in their order, so that a later one may rely on an earlier one.
pub struct Rewriting(
    &'static [(&'static str, &'static str)],
    OnceLock<Vec<Listed>>,
);

impl Rewriting {
    pub const fn new(rules: &'static [(&'static str, &'static str)]) -> Rewriting {
        Rewriting(rules, OnceLock::new())
    }

    pub fn apply(&self, text: &str) -> String {
        let patterns =
            (self.1).get_or_init(|| self.0.iter().map(|rule| Listed::new(rule.0)).collect());
        let mut text = text.to_owned();
        for (old, (_, new)) in patterns.iter().zip(self.0) {
            if let Some(Cow::Owned(changed)) =
                old.for_text(&text).map(|old| old.replace_all(&text, *new))
            {
                text = changed;
            }
        }
        text
    }
}
