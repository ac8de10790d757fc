//! Tidies a source that does not compile as it was saved. No literal changes its value.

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
    let (single, double, triple) = (&*quoted('\''), &*quoted('"'), &*long(r#"""""#));
    let slashes = r"//.*|/\*[\s\S]*?(?:\*/|\z)";
    let character = r"'(?:\\.[^'\n]*|[^'\\\n])'";
    let verbatim = r#"@\$?"(?:[^"]|"")*""#;
    let raw_in_rust = r##"\bb?r#+"[\s\S]*?(?:"#+|\z)|\bb?r"[^"]*""##;
    let raw_in_cpp = r#"R"\w*\([\s\S]*?(?:\)\w*"|\z)"#;
    let parts: &[&str] = match language {
        Language::Python => &["#.*", &long("'''"), triple, single, double],
        Language::JavaScript => &[slashes, &long("`"), single, double],
        Language::Go => &[slashes, "`[^`]*`", character, double],
        Language::CSharp => &[slashes, triple, verbatim, character, double],
        Language::Ruby | Language::Configured => &["#.*", &long("'"), &long("\"")],
        Language::Java | Language::Kotlin => &[slashes, triple, character, double],
        Language::Rust => &[slashes, raw_in_rust, character, &long("\"")],
        Language::C | Language::Cpp => &[slashes, raw_in_cpp, character, double],
    };
    parts.join("|")
}

/// `None` if there is nothing to tidy.
pub(crate) fn tidied(source: &Source) -> Option<Source> {
    let mut source = source.clone();
    let saved = (source.code.clone(), source.companions.len());
    let code = str::from_utf8(&source.code).ok()?;
    let code = code.replace("\r\n", "\n").replace('\r', "\n");

    let is_c = source.language.is_c_family();
    let damage = format!(
        "([{}]|\\bscanf_s\\b)|{}",
        String::from_iter(INVISIBLE.iter().chain(&ODD_SPACES)),
        comment_or_literal(source.language)
    );
    let mut notes = Vec::new();
    let tidy_up = |found: &Captures| {
        let (tidy, note) = match found.get(1).map(|damage| damage.as_str()) {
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
        tidy.to_owned()
    };
    let code = pattern(&damage).replace_all(&code, tidy_up).into_owned();
    source.notes.extend(notes.into_iter().map(String::from));

    for header in PROJECT_HEADERS {
        if is_c && code.contains(&format!("\"{header}\"")) {
            let note = format!("a judge has no {header}; an empty one was used");
            source.notes.push(note);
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
    fn odd_spaces_are_tidied_everywhere_but_in_literals() {
        for (language, saved, tidy) in [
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
                tidied(&source).unwrap().code,
                tidy.replace('~', "\u{a0}").as_bytes()
            );
        }
        assert!(tidied(&Source::new(Language::Python, "'\u{200b}'", "")).is_none());
    }
}
