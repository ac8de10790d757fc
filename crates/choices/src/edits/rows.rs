//! Puts the iterations of a loop in order, so that equivalent failures end up as the same text.

use super::Family;
use crate::{Edit, Record};

/// Exchanges neighbouring iterations of the same shape where the later one sorts first.
pub fn family(record: &Record) -> Family {
    let spans = record.spans.iter();
    let items = spans.map(|span| span.iterations().saturating_sub(1));
    Family::new(items.enumerate(), |record, &span, at| {
        let [first, second] = [at, at + 1].map(|at| record.spans[span].choices(at..at + 1));
        let site = |choice| record.site(choice);
        let value = |choice| record.value(choice).clone();
        let is_alike = first.clone().map(site).eq(second.clone().map(site));
        if !is_alike || first.clone().map(value).le(second.clone().map(value)) {
            return None;
        }
        let exchanged = |(a, b)| [(a, value(b)), (b, value(a))];
        Edit::of(record, first.zip(second).flat_map(exchanged))
    })
}
