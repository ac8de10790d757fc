//! The words and characters that a validator's source names.

use std::collections::BTreeSet;
use std::rc::Rc;

use regex_lite::{Captures, Regex};

/// A string or comment that is never closed matches too, or each search would read on to its end.
const LITERAL: &str = r#""((?:\\.|[^"\\\n])*)"?|'(\\.|[^'\\\n])'"#;

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns are literals, and tests use each")
}

pub fn without_comments(source: &str) -> String {
    let kept = |found: &Captures| {
        if found[0].starts_with('/') {
            String::new()
        } else {
            found[0].to_owned()
        }
    };
    regex(&format!(r"{LITERAL}|//.*|/\*[\s\S]*?(?:\*/|\z)"))
        .replace_all(source, kept)
        .into_owned()
}

#[derive(Default)]
pub struct Literals {
    pub words: Vec<Rc<[u8]>>,
    pub characters: Vec<u8>,
}

impl Literals {
    pub fn of(source: &str) -> Literals {
        let code = regex("#include.*")
            .replace_all(&without_comments(source), "")
            .into_owned();
        let (mut words, mut characters) = (BTreeSet::new(), BTreeSet::new());
        for found in regex(LITERAL).captures_iter(&code) {
            let whole = found.get(0).map_or(0..0, |whole| whole.range());
            let text = found
                .get(1)
                .or(found.get(2))
                .map_or("", |text| text.as_str())
                .replace("\\n", "\n")
                .replace("\\\\", "\0")
                .replace('\\', "")
                .replace('\0', "\\");
            // A last argument is mostly a variable's name or a message.
            let is_last_argument = code[..whole.start].trim_end().ends_with(',')
                && code[whole.end..].trim_start().starts_with(')');
            if found.get(2).is_some() || text.len() == 1 && !is_last_argument {
                characters.extend(text.bytes());
            }
            if !is_last_argument
                && text.len() <= 60
                && text.matches(' ').count() < 3
                && !text.contains("%d")
                && !text.contains("]{")
            {
                words.insert(Rc::from(text.as_bytes()));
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
