//! Claims about how often each value comes: "every colour appears", "no degree is above 3".

use itertools::Itertools;

use super::instance::Instance;
use super::{Demand, Keeper};
use crate::expr::{Expr, Id, Relation};
use crate::limits::term::{Head, Term};

/// How often each value of a range is in some columns of one loop.
#[derive(Clone, PartialEq)]
pub struct Repeats {
    pub columns: Vec<Id>,
    /// Otherwise every value comes at least once.
    pub most: Option<Expr>,
}

impl Keeper<'_, '_> {
    pub(super) fn repeats(&mut self, claim: &Term) -> Option<()> {
        let (Head::Compare(Relation::AtMost), [left, right]) = (&claim.head, &claim.parts[..])
        else {
            return None;
        };
        let (count, most) = match left.constant() {
            Some(1.0) => (right, None),
            _ => (left, Some(self.expr(right, &Instance::default())?)),
        };
        let columns = match count.head {
            Head::Degree => self.ends_of_edges()?,
            Head::Count => self.column_beside_any_value(&count.parts[0])?,
            _ => return None,
        };
        self.demand(Demand::Repeats(Repeats { columns, most }));
        Some(())
    }

    fn ends_of_edges(&self) -> Option<Vec<Id>> {
        self.places.loops.iter().find_map(|&id| {
            let ends: [Id; 2] = self.places.columns(id).into_iter().next_array()?;
            (!ends.iter().any(|end| self.places.counts.contains(end))).then(|| ends.into())
        })
    }

    /// For `A_j = k`, where `k` is no value of the input.
    fn column_beside_any_value(&self, claim: &Term) -> Option<Vec<Id>> {
        let [Term { head, parts }] = &claim.clone().conjuncts()[..] else {
            return None;
        };
        let is_any = |side: &&Term| side.letter().is_some() && self.is_open(side);
        let column = parts
            .iter()
            .filter(|side| !is_any(side))
            .exactly_one()
            .ok()?;
        let fields = column.base().map(|_| self.fields(column))?;
        (*head == Head::Compare(Relation::Equal) && fields.len() == 1).then_some(fields)
    }
}
