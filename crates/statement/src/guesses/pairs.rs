//! Promises about single numbers and pairs of fields: parity, order and equal length.

use super::{Evidence, Guess};
use crate::expr::{Comparison, Expr, Id, Relation};
use crate::limits::Promise;
use crate::words::Spelling;

/// Names that people give to the two ends of an interval, or to a part and its whole.
const ORDERED_NAMES: [[&str; 2]; 11] = [
    ["l", "r"],
    ["s", "e"],
    ["lo", "hi"],
    ["left", "right"],
    ["start", "end"],
    ["low", "high"],
    ["i", "j"],
    ["k", "n"],
    ["x1", "x2"],
    ["y1", "y2"],
    ["min", "max"],
];

pub fn guesses(evidence: &Evidence, field: Id) -> Vec<Guess> {
    if evidence.reading.words.contains(&field) {
        return Vec::from_iter(as_long(evidence, field));
    }
    let earlier = evidence.places.fields_seen_from(field);
    let mut guesses = Vec::from_iter(
        earlier
            .into_iter()
            .rev()
            .find_map(|other| order(evidence, other, field)),
    );
    guesses.extend(parity(evidence, field));
    guesses
}

pub fn are_named_as_ends(evidence: &Evidence, low: Id, high: Id) -> bool {
    ORDERED_NAMES.contains(&[&*evidence.names.bare(low), &*evidence.names.bare(high)])
}

/// Only fields of like range can be the ends of an interval, so only those are compared.
fn order(evidence: &Evidence, other: Id, field: Id) -> Option<Guess> {
    let (reading, [first, second]) = (
        evidence.reading,
        [other, field].map(|id| &evidence.ranges[&id]),
    );
    let is_beside = evidence.places[other].line == evidence.places[field].line
        && evidence.places[other].within == evidence.places[field].within;
    let is_alike = (first.extent[1] - second.extent[1]).abs() <= 1.0
        || first.is_near_samples && second.is_near_samples;
    let is_stated = [&second.least, &second.most]
        .iter()
        .any(|end| end.variables().contains(&other))
        || second
            .conditions
            .iter()
            .any(|condition| condition.is_order() && condition.variables().contains(&other));
    (is_beside && is_alike && !is_stated && !reading.words.contains(&other)).then_some(())?;
    let are_vertices = second.most.constant().is_none() && first.most == second.most;
    let unequal = reading.values[field]
        .iter()
        .filter(|value| {
            reading
                .latest(other, value.time)
                .is_some_and(|word| word.number != value.word.number)
        })
        .count();
    [(other, field), (field, other)]
        .into_iter()
        .find_map(|(low, high)| {
            let comparison =
                Comparison::new(Expr::Variable(low), Relation::AtMost, Expr::Variable(high));
            let allowed = if are_named_as_ends(evidence, low, high) {
                0.6
            } else if are_vertices {
                // People write an edge's smaller end first whether or not they must.
                0.002
            } else if low == other {
                0.1
            } else {
                0.02
            };
            (reading.holds(&comparison, field) && 0.5_f64.powi(unequal as i32) < allowed)
                .then(|| Guess::that(comparison, field, evidence.names))
        })
}

fn as_long(evidence: &Evidence, field: Id) -> Option<Guess> {
    let is_free = |id: &Id| {
        matches!(evidence.spellings.get(id), Some(Spelling::Letters { .. }))
            && !evidence.ranges[id].is_fixed()
    };
    let other = evidence
        .places
        .fields_seen_from(field)
        .into_iter()
        .rfind(is_free)
        .filter(|_| is_free(&field))?;
    let equal = Comparison::new(
        Expr::Variable(field),
        Relation::Equal,
        Expr::Variable(other),
    );
    let chance: f64 = evidence
        .reading
        .texts(field)
        .map(|text| 1.0 / text.len() as f64)
        .product();
    (evidence.reading.holds(&equal, field) && chance < 0.15)
        .then(|| Guess::that(equal, field, evidence.names))
}

fn parity(evidence: &Evidence, field: Id) -> Option<Guess> {
    let last_digits = Vec::from_iter(
        evidence
            .reading
            .texts(field)
            .filter_map(|text| text.bytes().last()),
    );
    let is_odd = last_digits.first()? % 2 == 1;
    let (promise, word) = if is_odd {
        (Promise::Odd, "odd")
    } else {
        (Promise::Even, "even")
    };
    // Round numbers, and the same number again, are no evidence.
    let telling = std::collections::BTreeSet::from_iter(
        evidence
            .reading
            .texts(field)
            .filter(|text| !text.ends_with('0') && *text != "1"),
    )
    .len();
    let is_single = evidence.places[field].within.len() <= 1;
    let is_kept = evidence.reading.is_integral(field)
        && !evidence.ranges[&field].is_fixed()
        && last_digits.iter().all(|digit| (digit % 2 == 1) == is_odd);
    let is_believed = evidence.believes(promise, 0.5_f64.powi(telling as i32), 0.03)
        && (is_single || telling > 5);
    let code = move |names: &crate::names::Names| {
        format!(
            "ASSERT({} % 2 {} 0)",
            names.variable(field),
            if is_odd { "!=" } else { "==" }
        )
    };
    (is_kept && is_believed).then(|| {
        Guess::new(
            format!("{} is {word}", evidence.names.bare(field)),
            field,
            Some(promise),
            code,
        )
    })
}
