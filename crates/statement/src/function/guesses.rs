//! Narrows the inputs where the limits are silent, by the story's words and by the examples.

use banrye_signature::{Collection, Shown, Signature, Type, Value};
use itertools::Itertools;

use super::reader::Reader;
use super::subjects::Subjects;
use super::{FunctionDraft, legend};
use crate::comments::GUESS;

impl Reader<'_> {
    /// A guess only narrows the inputs, so a wrong one blames nobody.
    pub(super) fn guess(&mut self) {
        let keep = |draft: &mut FunctionDraft, known: &Subjects, readings: &[Vec<String>]| {
            let reading = readings
                .iter()
                .find(|reading| draft.with(reading, known).is_some())?;
            draft.keep(
                std::slice::from_ref(reading),
                known,
                &format!("{GUESS}{}", reading.join(", ")),
            )
        };
        for sentence in self.story.clone() {
            let text = self.wording(sentence, false).text;
            let Some(given) =
                legend::given(&text, &self.known).filter(|_| !legend::is_binding(sentence))
            else {
                continue;
            };
            let is_kept = |promise: Vec<Vec<Vec<String>>>| {
                promise
                    .iter()
                    .filter_map(|readings| keep(&mut self.draft, &self.known, readings))
                    .count()
                    > 0
            };
            if !legend::promises(given, &self.known)
                .into_iter()
                .map(is_kept)
                .fold(true, |all, own| all & own)
            {
                self.doubt(sentence, given);
            }
        }
        let story = self.story.join(" ").to_lowercase();
        let tells_of = |words: &[&str]| words.iter().any(|word| story.contains(word));
        for name in self.known.named(|kind| matches!(kind, Type::Many(Collection::List, row) if matches!(**row, Type::Many(..)))) {
            let is_tied = self.draft.lines.iter().any(|line| line.contains(&format!("len({name}[i]) ==")) || line.contains(&format!("== len({name}[i])")));
            let is_of_words = self.known.named(|kind| kind.parts().iter().any(|row| row.is(Collection::Text))).contains(&name);
            if !is_tied && (!is_of_words || tells_of(&["grid", "matrix", "board", "same length", "격자", "지도"])) {
                keep(&mut self.draft, &self.known, &[vec![format!("len({name}[i]) == {name}_width")]]);
            }
            let is_of_edges = ["edge", "road", "connection", "flight", "wire"].iter().any(|word| name.to_lowercase().contains(word));
            if is_of_edges && !self.draft.rules().contains(&format!("tree({name})")) {
                keep(&mut self.draft, &self.known, &[vec![format!("simple({name})")], vec![format!("distinct({name}[i][0], {name}[i][1])")]]);
            }
        }
    }

    /// What has no limit stays between the examples' values.
    pub(super) fn fill_gaps(&mut self) {
        let gaps = Signature::parse(&self.draft.rules())
            .map(|signature| signature.gaps(&self.draft.cases));
        let mut open = Vec::new();
        for gap in gaps.unwrap_or_default() {
            let (name, doubt) = (
                &gap.name,
                format!("the limits of {} are not known in full", gap.name),
            );
            let (rules, is_certain) = match gap.shown {
                Shown::Numbers([least, most]) => {
                    let ends = [
                        least.map(|least| format!("{least} <= {name}")),
                        most.map(|most| format!("{name} <= {most}")),
                    ];
                    // A number with no limit at all mostly has a meaning that implies some, as an index does.
                    let is_certain = name.starts_with("len(") || least.is_none() || most.is_none();
                    (ends.into_iter().flatten().collect(), is_certain)
                }
                // Letters among marks may have a syntax.
                Shown::Letters(letters) => {
                    let is_plain = letters
                        .iter()
                        .map(|letter| letter.is_alphabetic())
                        .all_equal()
                        && letters.iter().all(|letter| letter.is_alphanumeric());
                    (
                        vec![format!(
                            "{name} in {}",
                            Value::Text(letters.iter().collect())
                        )],
                        is_plain,
                    )
                }
                Shown::Nothing => (Vec::new(), false),
            };
            let is_kept = !rules.is_empty()
                && self
                    .draft
                    .keep(&[rules], &self.known, "# as in the examples")
                    .is_some();
            if !is_kept || !is_certain {
                self.doubt(&doubt, name);
                self.draft.not_understood.pop();
            }
            open.push(gap.name);
        }
        if !open.is_empty() {
            self.draft.notes.push(format!(
                "the limits do not bound {}, so the range is taken from the examples",
                open.join(", ")
            ));
        }
    }
}
