//! Cuts pasted text into the sentences that are each understood, or listed as not understood.

use crate::pattern::Pattern;

static BROKEN: Pattern = Pattern::new(r"(?:\r\n|\r|\n)(\)|[.,](?:[^.\d]|$)| \(| [a-z]{2,}\b)");

/// The lines, with those joined that a browser broke after each formula.
pub fn lines(text: &str) -> Vec<String> {
    let joined = BROKEN.replace_all(text, "$1");
    let lines = joined
        .split(['\n', '\r'])
        .map(|line| line.trim().to_owned());
    lines.filter(|line| !line.is_empty()).collect()
}

/// A full stop ends a sentence, unless it is one of several or stands alone as a letter does.
pub fn of(line: &str) -> Vec<&str> {
    let stops = line.match_indices(". ").map(|(at, _)| at);
    let ends = stops.filter(|&at| !line[..at].ends_with(['.', ' ']));
    let mut start = 0;
    let cut = |end: usize| line[std::mem::replace(&mut start, end)..end].trim();
    ends.map(|at| at + 1).chain([line.len()]).map(cut).collect()
}
