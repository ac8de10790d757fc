//! What a draft has taken from the statement, for a person to check at a glance.

use itertools::Itertools;

use crate::expr::Id;
use crate::facts::Facts;
use crate::rules::{Ground, Rule};
use crate::words::{Spelling, class};

pub fn of(facts: &Facts, rules: &[Rule]) -> Vec<String> {
    let names = &facts.names;
    let measure = |id: Id| {
        if facts.reading.is_word(id) {
            format!("|{}|", facts.name(id))
        } else {
            facts.name(id)
        }
    };
    let of_field = |field: Id| {
        let (range, name) = (&facts.ranges[&field], facts.name(field));
        let [least, most] = [&range.least, &range.most].map(|end| end.text(&measure));
        let ends = match range.is_fixed() {
            true => format!("{} = {most}", measure(field)),
            false => format!("{least} <= {} <= {most}", measure(field)),
        };
        let mut parts = match facts.spellings.get(&field) {
            Some(Spelling::Pattern(pattern)) => vec![format!("{name} is {pattern}")],
            Some(Spelling::Letters { letters, .. }) => {
                vec![format!("{name} of {}, {ends}", class(letters))]
            }
            None => vec![ends],
        };
        if range.is_near_samples {
            parts[0] += " (from the samples)";
        }
        parts.extend(
            range
                .conditions
                .iter()
                .map(|condition| condition.text(&measure)),
        );
        parts
    };
    let totals = facts.bound.totals.iter().map(|(field, most)| {
        format!(
            "the sum of {} is at most {}",
            measure(*field),
            names.text(most)
        )
    });
    let stated = rules
        .iter()
        .filter(|rule| rule.ground == Ground::Statement)
        .map(|rule| rule.meaning.clone());
    facts
        .places
        .fields()
        .flat_map(of_field)
        .chain(totals)
        .chain(stated)
        .unique()
        .collect()
}
