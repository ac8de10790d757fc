//! Narrows the inputs where the limits are silent, by the story's words and by the examples.

use banrye_signature::{Collection, Shown, Signature, Type, Value};
use itertools::Itertools;

use super::legend;
use super::reader::Reader;
use crate::comments::GUESS;

impl Reader<'_> {
    /// A guess only narrows the inputs, so a wrong one blames nobody.
    fn keep_guess(&mut self, readings: &[Vec<String>]) -> bool {
        let ground = |reading: &[String]| format!("{GUESS}{}", reading.join(", "));
        self.draft.keep(readings, &self.known, ground)
    }

    pub(super) fn guess(&mut self) {
        for sentence in self.story.clone() {
            let text = self.wording(sentence, false).text;
            let Some(given) =
                legend::given(&text, &self.known).filter(|_| !legend::is_binding(sentence))
            else {
                continue;
            };
            let mut are_all_kept = true;
            for promise in legend::promises(given, &self.known) {
                let kept = promise.iter().filter(|readings| self.keep_guess(readings));
                are_all_kept &= kept.count() > 0;
            }
            if !are_all_kept {
                self.doubt(sentence, given);
            }
        }
        self.guess_at_tables();
    }

    /// Rows are of one length, and edges make a simple graph.
    fn guess_at_tables(&mut self) {
        let story = self.story.join(" ").to_lowercase();
        let tells_of_a_grid = ["grid", "matrix", "board", "same length", "격자", "지도"]
            .iter()
            .any(|word| story.contains(word));
        let has_rows = |kind: &Type| match kind {
            Type::Many(Collection::List, row) => matches!(**row, Type::Many(..)),
            _ => false,
        };
        let of_words = self
            .known
            .named(|kind| kind.parts().iter().any(|row| row.is(Collection::Text)));
        for name in self.known.named(has_rows) {
            let (rules, width) = (self.draft.rules(), format!("len({name}[i])"));
            let is_tied =
                rules.contains(&format!("{width} ==")) || rules.contains(&format!("== {width}"));
            if !is_tied && (!of_words.contains(&name) || tells_of_a_grid) {
                self.keep_guess(&[vec![format!("{width} == {name}_width")]]);
            }
            let is_of_edges = ["edge", "road", "connection", "flight", "wire"]
                .iter()
                .any(|word| name.to_lowercase().contains(word));
            if is_of_edges && !rules.contains(&format!("tree({name})")) {
                self.keep_guess(&[
                    vec![format!("simple({name})")],
                    vec![format!("distinct({name}[i][0], {name}[i][1])")],
                ]);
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
                    .keep(&[rules], &self.known, |_| "# as in the examples".into());
            if !is_kept || !is_certain {
                self.mark_unsure(&doubt, name);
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
