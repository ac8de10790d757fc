//! Lines of equal length that open with a small code may be commands, as in `1 p x` and `2 l r`.

use std::collections::BTreeSet;

use crate::layout::{Arm, Item, Layout};
use crate::reader::Reading;
use crate::sample::Sample;

const MOST_CODES: usize = 4;

/// The layout with fields of its own for each code, if it has such lines.
pub fn as_commands(layout: &Layout, samples: &[Sample]) -> Option<Layout> {
    let reading = Reading::of(layout, samples)?;
    let codes = |field| BTreeSet::from_iter(reading.texts(field));
    let is_list = |item: &Item| match item {
        Item::Loop(_, _, body) => match &body[..] {
            [Item::Field(code), fields @ .., Item::LineEnd] => {
                let codes = codes(*code);
                (2..=MOST_CODES).contains(&codes.len())
                    && codes
                        .iter()
                        .all(|code| code.len() == 1 && !("5"..="9").contains(code))
                    && !fields.is_empty()
                    && fields.iter().all(|item| matches!(item, Item::Field(_)))
            }
            _ => false,
        },
        _ => false,
    };
    let mut lists = Vec::new();
    crate::layout::each(&layout.items, &mut |item| {
        lists.extend(is_list(item).then_some(item))
    });
    let Item::Loop(id, count, body) = lists.pop()? else {
        return None;
    };
    let (mut split, fields) = (
        layout.clone(),
        Vec::from_iter(body.iter().filter_map(Item::id)),
    );
    let arm = |code: &str| {
        let copy = |&field: &usize| {
            let id = split.new_id();
            split.fields[id] = layout.fields[field].clone();
            Item::Field(id)
        };
        let items = fields[1..].iter().map(copy).collect();
        Arm {
            id: split.new_id(),
            words: vec![code.to_owned()],
            items,
        }
    };
    let arms = codes(fields[0]).into_iter().map(arm).collect();
    let body = vec![
        Item::Field(fields[0]),
        Item::Commands(fields[0], arms),
        Item::LineEnd,
    ];
    split.replace(*id, &[Item::Loop(*id, count.clone(), body)]);
    Some(split)
}
