//! Promises about single numbers and pairs of fields: parity, order and equal length.

use itertools::Itertools;

use crate::expr::{Comparison, Id, Relation};
use crate::facts::Facts;
use crate::keep::test::Test;
use crate::rules::Rule;

use crate::names::Names;
use crate::reader::Value;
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

pub fn guesses(facts: &Facts, field: Id) -> Vec<Rule> {
    if facts.reading.is_word(field) {
        return Vec::from_iter(as_long(facts, field));
    }
    let mut earlier = facts.places.fields_seen_from(field).rev();
    let order = earlier.find_map(|other| order(facts, other, field));
    order.into_iter().chain(parity(facts, field)).collect()
}

pub fn are_named_as_ends(facts: &Facts, low: Id, high: Id) -> bool {
    ORDERED_NAMES.contains(&[&*facts.name(low), &*facts.name(high)])
}

/// Only fields of like range can be the ends of an interval, so only those are compared.
fn order(facts: &Facts, other: Id, field: Id) -> Option<Rule> {
    let (reading, first, second) = (facts.reading, &facts.ranges[&other], &facts.ranges[&field]);
    let is_alike = (first.extent[1] - second.extent[1]).abs() <= 1.0
        || first.is_near_samples && second.is_near_samples;
    let orders = second
        .conditions
        .iter()
        .filter(|known| known.relation.is_order());
    let is_stated = second.least.variables().contains(&other)
        || second.most.variables().contains(&other)
        || orders.flat_map(Comparison::variables).contains(&other);
    if !facts.places.are_beside(other, field) || !is_alike || is_stated || reading.is_word(other) {
        return None;
    }
    let are_vertices = second.most.constant().is_none() && first.most == second.most;
    let differs = |value: &&Value| {
        let beside = reading.latest(other, value.time);
        beside.is_some_and(|word| word.number != value.word.number)
    };
    let chance = 0.5_f64.powi(reading.values[field].iter().filter(differs).count() as i32);
    let guess = |low, high| {
        let comparison = Comparison::of_fields(low, Relation::AtMost, high);
        let allowed = match () {
            () if are_named_as_ends(facts, low, high) => 0.6,
            // People write an edge's smaller end first whether or not they must.
            () if are_vertices => 0.002,
            () if low == other => 0.1,
            () => 0.02,
        };
        (facts.is_telling(chance, allowed) && reading.holds(&comparison, field))
            .then(|| Rule::that(Test::Compare(comparison), field, &facts.names))
    };
    guess(other, field).or_else(|| guess(field, other))
}

fn as_long(facts: &Facts, field: Id) -> Option<Rule> {
    let is_free = |id: &Id| {
        matches!(facts.spellings.get(id), Some(Spelling::Letters { .. }))
            && !facts.ranges[id].is_fixed()
    };
    let other = facts.places.fields_seen_from(field).rfind(is_free)?;
    let equal = Comparison::of_fields(field, Relation::Equal, other);
    let lengths = facts.reading.texts(field).map(|text| text.len() as f64);
    let chance: f64 = lengths.map(f64::recip).product();
    (is_free(&field) && facts.reading.holds(&equal, field) && facts.is_telling(chance, 0.15))
        .then(|| Rule::that(Test::Compare(equal), field, &facts.names))
}

fn parity(facts: &Facts, field: Id) -> Option<Rule> {
    let texts = || facts.reading.texts(field);
    let mut are_odd = texts().map(|text| text.ends_with(['1', '3', '5', '7', '9']));
    let (word, sign) = match are_odd.all_equal_value().ok()? {
        true => ("odd", "!="),
        false => ("even", "=="),
    };
    // Round numbers, and the same number again, are no evidence.
    let is_telling = |text: &&str| !text.ends_with('0') && *text != "1";
    let telling = texts().filter(is_telling).unique().count();
    let is_believed = facts.reading.is_integral(field)
        && !facts.is_credulous
        && !facts.ranges[&field].is_fixed()
        && facts.is_telling(0.5_f64.powi(telling as i32), 0.03)
        && (facts.places.depth(field) <= 1 || telling > 5);
    let code = move |names: &Names| format!("ASSERT({} % 2 {sign} 0)", names.variable(field));
    is_believed.then(|| Rule::new(format!("{} is {word}", facts.name(field)), field, code))
}
