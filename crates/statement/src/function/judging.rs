//! How a statement has its results compared.

use banrye_signature::{Outcome, Scanner, Value};
use itertools::Itertools;

use super::legend;
use super::reader::{Reader, legible};
use crate::comments::SEVERAL_ANSWERS;
use crate::limits::sentences;

/// LeetCode's, for any result that is a float.
const USUAL_ERROR: f64 = 1e-5;

impl Reader<'_> {
    pub(super) fn judge(&mut self) {
        let statement = self.statement;
        let said = self
            .story
            .iter()
            .copied()
            .chain(statement.constraints.iter().map(String::as_str))
            .map(legible)
            .collect_vec();
        let results = statement.examples.iter().filter_map(|example| {
            match Outcome::parse(example.result.as_ref()?)? {
                Outcome::Returns(result, changed) => Some((result, changed)),
                Outcome::Fails(_) => None,
            }
        });
        let (results, changed): (Vec<_>, Vec<_>) = results.unzip();
        let mut lines = Vec::from_iter(
            changed
                .concat()
                .first()
                .map(|(name, _)| format!("judge: the result counts {name}")),
        );
        let any_order = said
            .iter()
            .find(|sentence| legend::is_in_any_order(sentence));
        if any_order.is_some() || legend::leaves_the_order_open(&legible(&self.story.join(" "))) {
            // Where two rows differ only in their order, as permutations do, that order counts.
            let sorted = |row: &Value| {
                row.items()
                    .map(|items| items.iter().map(Value::to_string).sorted().collect_vec())
            };
            let has_twins = |result: &Value| {
                !result
                    .items()
                    .unwrap_or_default()
                    .iter()
                    .unique_by(|row| row.to_string())
                    .filter_map(sorted)
                    .all_unique()
            };
            lines.push(format!(
                "judge: any {}order",
                if results.iter().any(has_twins) {
                    "outer "
                } else {
                    ""
                }
            ));
        }
        let error = said
            .iter()
            .find_map(|sentence| legend::allowed_error(sentence));
        lines.push(format!(
            "judge: an error of {:e}",
            error.unwrap_or(USUAL_ERROR)
        ));
        lines.extend(
            said.iter()
                .find_map(|sentence| legend::result_width(sentence))
                .map(|bits| format!("judge: any result fits {bits} bits")),
        );
        let explained = statement
            .explanations
            .iter()
            .flat_map(|line| sentences::of(line))
            .map(legible);
        // One that lists a result in another order allows nothing new.
        let letters = |value: &Value| value.to_string().chars().sorted().collect_vec();
        let is_a_result = |sentence: &String| {
            let listed = sentence
                .find('[')
                .and_then(|start| Value::scan(&mut Scanner::new(&sentence[start..])));
            any_order.is_some()
                && listed.is_none_or(|listed| {
                    results
                        .iter()
                        .any(|result| letters(result) == letters(&listed))
                })
        };
        let mut explained = explained.filter(|sentence| {
            legend::allows_several_answers(sentence, true) && !is_a_result(sentence)
        });
        let several = said
            .iter()
            .find(|sentence| legend::allows_several_answers(sentence, false))
            .or(any_order.filter(|_| results.iter().all(|result| result.text().is_some())))
            .cloned()
            .or_else(|| explained.next());
        lines.retain(|line| {
            self.draft
                .with(std::slice::from_ref(line), &self.known)
                .is_some()
        });
        self.draft.lines.extend(
            lines
                .into_iter()
                .chain(several.map(|sentence| format!("{SEVERAL_ANSWERS}{sentence}"))),
        );
    }
}
