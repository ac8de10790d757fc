//! The words and characters that a validator's source names.

use std::collections::BTreeSet;

use banrye_choices::Value;
use itertools::Itertools;
use regex_lite::{Captures, Regex};

/// A string or comment that is never closed matches too, or each search would read on to its end.
const LITERAL: &str = r#""((?:\\.|[^"\\\n])*)"?|'(\\.|[^'\\\n])'"#;

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns are literals, and tests use each")
}

pub fn without_comments(source: &str) -> String {
    let kept = |found: &Captures| match found[0].starts_with('/') {
        true => String::new(),
        false => found[0].to_owned(),
    };
    regex(&format!(r"{LITERAL}|//.*|/\*[\s\S]*?(?:\*/|\z)"))
        .replace_all(source, kept)
        .into_owned()
}

#[derive(Default)]
pub struct Literals {
    pub words: Vec<Value>,
    pub characters: Vec<u8>,
}

impl Literals {
    pub fn of(source: &str) -> Literals {
        let code = without_comments(source);
        let code = regex("#include.*").replace_all(&code, "");
        let (mut words, mut characters) = (BTreeSet::new(), BTreeSet::new());
        for found in regex(LITERAL).captures_iter(&code) {
            let whole = found.get(0).map_or(0..0, |whole| whole.range());
            let inside = found.get(1).or(found.get(2)).map_or("", |it| it.as_str());
            let pieces = inside.split("\\\\").map(|piece| piece.replace("\\n", "\n"));
            let text = pieces.map(|piece| piece.replace('\\', "")).join("\\");
            // A last argument is mostly a variable's name or a message.
            let is_last_argument = code[..whole.start].trim_end().ends_with(',')
                && code[whole.end..].trim_start().starts_with(')');
            if found.get(2).is_some() || text.len() == 1 && !is_last_argument {
                characters.extend(text.bytes());
            }
            let is_message =
                text.len() > 60 || text.matches(' ').count() > 2 || text.contains("%d");
            if !is_last_argument && !is_message && !text.contains("]{") {
                words.insert(Value::from(text.as_bytes()));
            }
        }
        Literals {
            words: words.into_iter().take(300).collect(),
            characters: characters.into_iter().collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_and_messages_are_not_words() {
        let literals = super::Literals::of(
            r#"s = inf.readToken("[a-z]{1,9}", "s"); // 'x'
            ensuref(s == "push" || s[0] == '#', "a bad word at %d");"#,
        );
        assert_eq!(literals.words, [b"#"[..].into(), b"push"[..].into()]);
        assert_eq!(literals.characters, b"#");
    }
}
