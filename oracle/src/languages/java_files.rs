//! Gives a Java program the standard streams where it opens a file of its author's in their place.
//!
//! A link in its scratch folder does that. Only a name that leads out of the folder has to be replaced
//! in the code.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use regex_lite::Captures;

use super::pattern;
use crate::own_files::is_output_name;
use crate::tidy::comment_or_literal;
use crate::{Language, Permissions, Source};

const OPENER: &str = r#"(new\s+(?:java\.io\.)?(?:File(?:InputStream|Reader|OutputStream)?|PrintStream)|Paths\.get|Path\.of)\s*\(\s*"((?:\\.|[^"\\\n])*)""#;
const WRITER: &str = r"(?:Writer|OutputStream|PrintStream|Files\.write\w*)\s*\(";

/// A file that it writes is its own, unless it makes that its standard output or the problem names it.
pub(super) fn with_standard_streams(
    source: &Source,
    links: &mut Vec<(PathBuf, PathBuf)>,
    notes: &mut Vec<String>,
) -> String {
    let code = &*source.text();
    let openers = pattern(&format!("{OPENER}|{}", comment_or_literal(Language::Java)));
    let mut streams = BTreeMap::new();
    for found in openers.captures_iter(code) {
        let Some(name) = found.get(2) else { continue };
        let path = Path::new(name.as_str());
        let is_allowed = Permissions::current().allows(path);
        let is_there = source.files.holds(path)
            || source.files.has_only_its_input()
            || source.data_files().any(|(own, _)| path.ends_with(own));
        let is_plain = is_allowed || path.starts_with("/dev") || is_there;
        let stream = stream_for(code, name).filter(|_| !is_plain);
        // What is written anywhere is not the input.
        let kept = streams.entry(name.as_str()).or_insert(stream);
        if *kept == Some("/dev/stdin") {
            *kept = stream;
        }
    }
    let redirect = |found: &Captures| {
        let named = found.get(2).map(|name| name.as_str());
        let Some((name, Some(stream))) = named.map(|name| (name, streams[name])) else {
            return found[0].to_owned();
        };
        notes.push(format!(
            "the program opens {name}, which a judge has only if the problem names it; it got {} instead",
            &stream[5..]
        ));
        let path = PathBuf::from(name.replace(r"\\", r"\"));
        let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if !path.components().all(stays_inside) || path.file_name().is_none() {
            return format!("{}(\"{stream}\"", &found[1]);
        }
        links.push((path, stream.into()));
        found[0].to_owned()
    };
    openers.replace_all(code, redirect).into_owned()
}

/// By the statement that the name stands in, and the uses of the variable that this assigns.
fn stream_for(code: &str, name: regex_lite::Match) -> Option<&'static str> {
    let before = &code[..name.start()];
    let statement = before.rsplit([';', '{', '}']).next().unwrap_or(before);
    let variable = pattern(r"(\w+)\s*=").captures(statement);
    let is_given_to = |call: &str| {
        let with_variable = |found: &Captures| {
            pattern(&format!(r"{call}[^;]*\b{}\s*[,)]", &found[1])).is_match(code)
        };
        pattern(call).is_match(statement) || variable.as_ref().is_some_and(with_variable)
    };
    let is_written_by_name = || code.contains(&format!("Writer(\"{}\"", name.as_str()));
    let is_read = pattern(r#"(?:InputStream|Reader)\s*\(\s*"\z"#).is_match(statement);
    match () {
        () if !is_read && is_given_to(r"System\.setOut\s*\(") => Some("/dev/stdout"),
        () if !is_read && is_given_to(WRITER) || is_written_by_name() => None,
        () if is_output_name(name.as_str().as_ref()) => None,
        () => Some("/dev/stdin"),
    }
}
