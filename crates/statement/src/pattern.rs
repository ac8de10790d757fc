//! This crate's own regular expressions. Their words and digits are those of ASCII, which is what
//! lets a Korean particle follow a name with no space.

use std::borrow::Cow;
use std::sync::OnceLock;

use regex_lite::Regex;
use regex_syntax::hir::{Hir, HirKind};

const ARE_SOUND: &str = "the patterns are literals, and tests use each";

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

fn compiled(source: &str) -> Regex {
    Regex::new(source).expect(ARE_SOUND)
}

/// One of a long list, most of which a sentence has no use for. Each is compiled for, and run on,
/// only a text that has its literals.
pub struct Listed {
    source: String,
    syntax: Hir,
    regex: OnceLock<Regex>,
}

impl Listed {
    pub fn new(source: &str) -> Listed {
        Listed {
            syntax: regex_syntax::parse(source).expect(ARE_SOUND),
            source: source.into(),
            regex: OnceLock::new(),
        }
    }

    /// `None` if it cannot match.
    pub fn for_text(&self, text: &str) -> Option<&Regex> {
        let compile = || self.regex.get_or_init(|| compiled(&self.source));
        may_match(&self.syntax, text).then(compile)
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
