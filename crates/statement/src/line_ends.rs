//! Puts line ends into the outline of a program that reads word by word.

use crate::layout::Item;
use crate::reader::Reading;

pub fn lined(items: &[Item], reading: &Reading) -> Vec<Item> {
    let mut lined_items = Vec::new();
    for (nth, item) in items.iter().enumerate() {
        let item = match item {
            Item::Loop(id, count, body) => Item::Loop(*id, count.clone(), lined(body, reading)),
            other => other.clone(),
        };
        let runs = item.id().map_or(&[][..], |id| &reading.runs[id]);
        let least_gap = runs.iter().filter_map(|run| run.gap).min();
        let gap = match items.get(nth + 1) {
            Some(Item::Rest(_)) => 0,
            _ => least_gap.unwrap_or(usize::from(runs.iter().any(|run| run.is_last))),
        };
        let missing = gap.saturating_sub(closing_line_ends(std::slice::from_ref(&item)));
        lined_items.push(item);
        lined_items.extend(std::iter::repeat_n(Item::LineEnd, missing));
    }
    lined_items
}

fn closing_line_ends(items: &[Item]) -> usize {
    match items.split_last() {
        Some((Item::LineEnd, before)) => 1 + closing_line_ends(before),
        Some((Item::Loop(_, _, body), _)) => closing_line_ends(body),
        _ => 0,
    }
}
