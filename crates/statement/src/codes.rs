//! Lines of equal length that open with a small code may be commands, as in `1 p x` and `2 l r`.

use std::collections::BTreeSet;

use crate::layout::{Arm, Item, Layout};
use crate::reader::Reading;
use crate::sample::Sample;

const MOST_CODES: usize = 4;

/// The layout with fields of its own for each code, if it has such lines.
pub fn as_commands(layout: &Layout, samples: &[Sample]) -> Option<Layout> {
    let reading = Reading::of(layout, samples)?;
    let list = |item: &Item| {
        let Item::Loop(id, count, body) = item else {
            return None;
        };
        let [Item::Field(on), fields @ .., Item::LineEnd] = &body[..] else {
            return None;
        };
        let fields: Vec<_> = fields.iter().map(Item::field).collect::<Option<_>>()?;
        let codes = BTreeSet::from_iter(reading.texts(*on));
        let is_code = |code: &&str| code.len() == 1 && !("5"..="9").contains(code);
        let are_codes = (2..=MOST_CODES).contains(&codes.len()) && codes.iter().all(is_code);
        (are_codes && !fields.is_empty()).then(|| (*id, count.clone(), *on, codes, fields))
    };
    let (id, count, on, codes, fields) = layout.all().filter_map(list).last()?;
    let mut split = layout.clone();
    let arm = |code: &str| {
        let copy = |&field: &usize| {
            split.fields.push(layout.fields[field].clone());
            Item::Field(split.fields.len() - 1)
        };
        let items = fields.iter().map(copy).collect();
        let (id, word) = (split.new_id(), code.to_owned());
        Arm { id, word, items }
    };
    let arms = codes.into_iter().map(arm).collect();
    let body = vec![Item::Field(on), Item::Commands(on, arms), Item::LineEnd];
    Some(split.replaced(id, &[Item::Loop(id, count, body)]))
}
