//! Puts the iterations of a loop in order, so that equivalent failures end up as the same text.

use super::Family;
use crate::{Edit, Record};

/// Exchanges neighbouring iterations of the same shape where the later one sorts first.
pub fn family(record: &Record) -> Family {
    let items = record
        .spans
        .iter()
        .map(|span| span.iterations().saturating_sub(1))
        .enumerate();
    Family::new(items, |record, &span, at| {
        let [first, second] = [at, at + 1].map(|at| record.spans[span].choices(at..at + 1));
        let site = |choice: usize| record.choices[choice].site;
        let key = |choice: usize| &record.choices[choice].value;
        let is_alike = first.clone().map(site).eq(second.clone().map(site));
        if !is_alike || first.clone().map(key).le(second.clone().map(key)) {
            return None;
        }
        let value = |choice: usize| record.choices[choice].value.clone();
        Edit::of(
            record,
            first
                .zip(second)
                .flat_map(|(a, b)| [(a, value(b)), (b, value(a))]),
        )
    })
}
