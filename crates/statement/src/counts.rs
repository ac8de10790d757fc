//! The expressions that may be a count, each with its cost: the lower, the more usual.

use crate::expr::{Expr, Id, Operator::*};
use crate::layout::Places;
use crate::reader::Reading;

/// Only the latest fields are tried as counts.
const MOST_FIELDS: usize = 7;

/// For the item `at`, which also sees the fields `more`.
pub fn candidates(places: &Places, reading: &Reading, at: Id, more: &[Id]) -> Vec<(f64, Expr)> {
    let mut fields = Vec::from_iter(places.fields_seen_from(at));
    fields.retain(|&field| reading.is_integral(field));
    fields.extend(more);
    let fields = &fields[fields.len().saturating_sub(MOST_FIELDS)..];
    let (outer, mut found) = (places.loop_of(at), Vec::new());
    for (nth, &field) in fields.iter().enumerate() {
        let depth = places.depth(if more.contains(&field) { at } else { field });
        // A count is usually used once, in the order of the fields, and near where it is read.
        let cost = 0.3 * f64::from(places.counts.contains(&field))
            + 0.02 * nth as f64
            + 0.2 * (places.depth(at) - depth).min(2) as f64;
        let n = || Expr::Variable(field);
        let pairs = n().join(Multiply, n().plus(-1)).join(Divide, Expr::of(2));
        found.extend([
            (cost, n()),
            (cost + 0.9, n().plus(-1)),
            (cost + 1.5, n().plus(1)),
            (cost + 1.7, Expr::of(2).join(Multiply, n())),
            (cost + 2.4, Expr::of(2).join(Power, n())),
            (cost + 2.6, n().join(Multiply, n())),
            (cost + 2.8, Expr::of(3).join(Multiply, n())),
            (cost + 2.9, pairs),
            (cost + 2.9, Expr::of(2).join(Power, n()).plus(-1)),
        ]);
        if let Some(&before) = fields[..nth].last() {
            found.push((cost + 2.2, Expr::Variable(before).join(Multiply, n())));
            found.push((cost + 2.6, Expr::Variable(before).join(Add, n())));
        }
        if let Some(outer) = outer.filter(|&outer| places.sees(outer, field)) {
            let left = n().join(Subtract, Expr::Variable(outer));
            found.extend([(cost + 2.0, left.clone()), (cost + 2.0, left.plus(-1))]);
        }
    }
    found.extend(outer.map(|outer| (1.5, Expr::Variable(outer).plus(1))));
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found
}
