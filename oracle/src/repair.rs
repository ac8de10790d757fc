//! Repairs for a source that does not compile as it was saved. No literal changes its value.

use regex_lite::Captures;

use crate::languages::pattern;
use crate::{Language, Source};

const INVISIBLE: [char; 2] = ['\u{200b}', '\u{feff}'];
const ODD_SPACES: [char; 3] = ['\u{a0}', '\u{202f}', '\u{3000}'];

/// Headers that Visual Studio projects include and that add nothing to a solution.
const PROJECT_HEADERS: [&str; 2] = ["stdafx.h", "pch.h"];

/// A pattern for the comments and literals of a language. A comment may hold a stray quote.
/// One that is never closed matches too, or each search would read on to the end of the text.
pub(crate) fn comment_or_literal(language: Language) -> String {
    let quoted = |quote: char| format!(r"{quote}(?:\\[\s\S]|[^{quote}\\\n])*{quote}?");
    let long = |quotes: &str| format!(r"{quotes}(?:\\[\s\S]|[^\\])*?(?:{quotes}|\\?\z)");
    let (slashes, character) = (
        r"//.*|/\*[\s\S]*?(?:\*/|\z)".to_owned(),
        r"'(?:\\.[^'\n]*|[^'\\\n])'".to_owned(),
    );
    let parts = match language {
        Language::Python => vec![
            "#.*".into(),
            long("'''"),
            long(r#"""""#),
            quoted('\''),
            quoted('"'),
        ],
        Language::JavaScript => vec![slashes, long("`"), quoted('\''), quoted('"')],
        Language::Go => vec![slashes, "`[^`]*`".into(), character, quoted('"')],
        Language::CSharp => vec![
            slashes,
            long(r#"""""#),
            r#"@\$?"(?:[^"]|"")*""#.into(),
            character,
            quoted('"'),
        ],
        Language::Ruby | Language::Configured => vec!["#.*".into(), long("'"), long("\"")],
        Language::Java | Language::Kotlin => vec![slashes, long(r#"""""#), character, quoted('"')],
        Language::Rust => vec![
            slashes,
            r##"\bb?r#+"[\s\S]*?(?:"#+|\z)|\bb?r"[^"]*""##.into(),
            character,
            long("\""),
        ],
        Language::C | Language::Cpp => vec![
            slashes,
            r#"R"\w*\([\s\S]*?(?:\)\w*"|\z)"#.into(),
            character,
            quoted('"'),
        ],
    };
    parts.join("|")
}

/// `None` if there is nothing to repair.
pub(crate) fn repaired(source: &Source) -> Option<Source> {
    let mut source = source.clone();
    let saved = (source.code.clone(), source.companions.len());
    let mut code = str::from_utf8(&source.code)
        .ok()?
        .replace("\r\n", "\n")
        .replace('\r', "\n");

    let is_c = matches!(source.language, Language::C | Language::Cpp);
    let damage = format!(
        "([{}]|\\bscanf_s\\b)|{}",
        String::from_iter(INVISIBLE.iter().chain(&ODD_SPACES)),
        comment_or_literal(source.language)
    );
    let mut notes = Vec::new();
    let mend = |found: &Captures| {
        let (mended, note) = match found.get(1).map(|damage| damage.as_str()) {
            Some("scanf_s") if is_c => (
                "scanf",
                "`scanf_s` exists only in Visual C++; it was read as `scanf`",
            ),
            None | Some("scanf_s") => return found[0].to_owned(),
            Some(space) => (
                if space.contains(INVISIBLE) { "" } else { " " },
                "the source has no-break or zero-width spaces, which a judge refuses outside comments and strings; they were read as plain white space",
            ),
        };
        if !notes.contains(&note) {
            notes.push(note);
        }
        mended.to_owned()
    };
    code = pattern(&damage).replace_all(&code, mend).into_owned();
    source.notes.extend(notes.into_iter().map(String::from));

    for header in PROJECT_HEADERS {
        if is_c && code.contains(&format!("\"{header}\"")) {
            source
                .notes
                .push(format!("a judge has no {header}; an empty one was used"));
            source.companions.insert(header.into(), Vec::new());
        }
    }
    source.code = code.into_bytes();
    (saved != (source.code.clone(), source.companions.len())).then_some(source)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_spaces_are_mended_everywhere_but_in_literals() {
        for (language, saved, mended) in [
            (
                Language::Python,
                "x~= 'a~b' # it's\ny~= '''\n~'''",
                "x = 'a~b' # it's\ny = '''\n~'''",
            ),
            (
                Language::Cpp,
                "a~'\"'~\"\\\"~\"~R\"(\"~)\"",
                "a '\"' \"\\\"~\" R\"(\"~)\"",
            ),
            (Language::Rust, "&'a~x,~&'b~\"\n~\"", "&'a x, &'b \"\n~\""),
            (Language::JavaScript, "a~`\n~`/*'*/~'~'", "a `\n~`/*'*/ '~'"),
        ] {
            let source = Source::new(language, &saved.replace('~', "\u{a0}"), "");
            assert_eq!(
                repaired(&source).unwrap().code,
                mended.replace('~', "\u{a0}").as_bytes()
            );
        }
        assert!(repaired(&Source::new(Language::Python, "'\u{200b}'", "")).is_none());
    }
}
