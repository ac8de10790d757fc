//! The constant bounds that comparisons imply, as the upper one of `K` in `K <= N` and `N <= 100`.

use std::collections::BTreeMap;

use crate::expr::{Comparison, Expr, Id};

/// How long a path of comparisons may be.
const ROUNDS: usize = 4;

/// The lower and the upper bound of each variable.
pub fn of<'a>(
    comparisons: impl Iterator<Item = &'a Comparison> + Clone,
) -> BTreeMap<Id, [Option<Expr>; 2]> {
    let mut extents = BTreeMap::<Id, [Option<Expr>; 2]>::new();
    let orders = comparisons.filter(|comparison| comparison.relation.is_order());
    for order in std::iter::repeat_n(orders, ROUNDS).flatten() {
        for (side, (own, other)) in order.bounds().into_iter().enumerate() {
            let Some(bound) = other.substituted(&|id| extents.get(&id)?[side].clone()) else {
                continue;
            };
            // Nothing is more than a sum or a product that it is part of.
            let ids = own.variables();
            let reaches =
                matches!(own, Expr::Variable(_)) || side == 1 && own.is_rising() && ids.len() > 1;
            let Some(value) = bound.constant().filter(|_| reaches && other.is_rising()) else {
                continue;
            };
            for id in ids {
                let end = &mut extents.entry(id).or_default()[side];
                let known = end.as_ref().and_then(Expr::constant);
                if known.is_none_or(|known| [value > known, value < known][side])
                    && bound.text_without_names().len() < 200
                {
                    *end = Some(bound.clone());
                }
            }
        }
    }
    extents
}
