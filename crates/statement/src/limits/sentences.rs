//! Cuts a line into the sentences that are each understood, or listed as not understood.

use super::vocabulary::RESTATING;
use crate::pattern::Pattern;

/// A restatement in brackets, what hides a full stop, and a full stop itself.
static STOP: Pattern = Pattern::new(concat!(
    r"(\((?:[Ii]n other words|[Tt]hat is|i\.e\.|즉|すなわち))|",
    r#"`[^`]*`|\$[^$]*\$|['"].['"]|\([^()]*\)|\.(?: ?\.)+|\b(?:i\. ?e|e\. ?g|etc|resp|vs|Mr|Dr)\.| \. |"#,
    r"(。|[.!?](?:\s|$)|다\.)",
));
/// Limits in brackets belong to the sentence before them.
static BRACKETS: Pattern =
    Pattern::new(r"^\s*\$?\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\s*\$?\.?(?:\s|$)");

pub fn of(line: &str) -> Vec<&str> {
    let (mut sentences, mut start) = (Vec::new(), 0);
    for found in STOP.captures_iter(line) {
        let brackets = |end: usize| {
            BRACKETS
                .find(&line[end..])
                .filter(|more| !RESTATING.is_match(more.as_str()))
        };
        let after = |stop: regex_lite::Match| {
            stop.end() + brackets(stop.end()).map_or(0, |more| more.end())
        };
        let end = found
            .get(1)
            .map(|restated| restated.start())
            .or(found.get(2).map(after));
        if let Some(end) = end.filter(|&end| end > start) {
            sentences.push(line[start..end].trim());
            start = end;
        }
    }
    sentences.push(line[start..].trim());
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}
