//! A repair, as the lines that it changes.

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    pub line: u32,
    pub old: String,
    /// More than one line, if a statement is added.
    pub new: String,
}

#[derive(Clone, Serialize)]
pub struct Repair {
    #[serde(flatten)]
    pub first: Change,
    /// The further lines of an edit in several places.
    pub more: Vec<Change>,
    pub cases: u64,
    /// What the edited program was not held to.
    #[serde(skip)]
    pub caveats: Vec<&'static str>,
}

impl Repair {
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        std::iter::once(&self.first).chain(&self.more)
    }
}

/// The edited text has other lines in the places of some, or new ones in one place.
pub fn changes(old: &str, new: &str) -> Vec<Change> {
    let (old, new) = (Vec::from_iter(old.lines()), Vec::from_iter(new.lines()));
    let added = new.len().saturating_sub(old.len());
    let change = |at: usize| Change {
        line: at as u32 + 1,
        old: old[at].into(),
        new: new[at..=at + added].join("\n"),
    };
    let mut differing = (0..old.len().min(new.len())).filter(|&at| old[at] != new[at]);
    if added == 0 {
        return differing.map(change).collect();
    }
    let at = differing.next().unwrap_or(old.len());
    let is_only_added = old.get(at).is_none_or(|line| *line == new[at + added]);
    vec![change(at.saturating_sub(is_only_added.into()))]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_added_statement_is_shown_with_the_line_before_it() {
        let lines = |new| {
            Vec::from_iter(
                changes("a\nb\nc\n", new)
                    .into_iter()
                    .map(|it| (it.line, it.new)),
            )
        };
        assert_eq!(lines("x\nb\ny\n"), [(1, "x".into()), (3, "y".into())]);
        assert_eq!(lines("a\nx\nb\nc\n"), [(1, "a\nx".into())]);
        assert_eq!(lines("x\na\nb\nc\n"), [(1, "x\na".into())]);
        assert_eq!(lines("a\nb\nc\nx\n"), [(3, "c\nx".into())]);
    }
}
