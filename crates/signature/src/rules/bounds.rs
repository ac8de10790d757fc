//! The range that is left for a value, given those that have been chosen.

use super::evaluate::Indices;
use super::{Expr, Operator, Place, Relation, State, at};
use crate::data::Data;

/// The least and the greatest.
pub type Range = (i128, i128);

const ALL: Range = (i128::MIN, i128::MAX);
/// How many unset values in a row are asked for their own ranges.
const DEPTH: usize = 2;

/// A comparison, solved for one place.
#[derive(Clone)]
pub struct Bound {
    pub place: Place,
    pub relation: Relation,
    pub limit: Expr,
}

/// A product in a limit is one of sizes. Where it is not, the case is only drawn again.
fn is_size(factor: &Expr) -> bool {
    !matches!(factor, Expr::Constant(value) if *value <= Data::Int(0))
}

fn around(value: &Data) -> Range {
    value.float().map_or(ALL, |_| value.measure())
}

/// Adds a bound for each place in `side` that it can be solved for.
pub fn isolate(side: &Expr, relation: Relation, limit: Expr, bounds: &mut Vec<Bound>) {
    let (operator, [left, right]) = match side {
        Expr::Place(place) => {
            return bounds.push(Bound {
                place: place.clone(),
                relation,
                limit,
            });
        }
        Expr::Binary(operator, sides) => (*operator, &**sides),
        _ => return,
    };
    let mut solve = |side, relation, limit| isolate(side, relation, limit, bounds);
    let undone = |operator, by: &Expr| limit.clone().join(operator, by.clone());
    match operator {
        Operator::Add => {
            solve(left, relation, undone(Operator::Subtract, right));
            solve(right, relation, undone(Operator::Subtract, left));
        }
        Operator::Subtract => {
            solve(left, relation, undone(Operator::Add, right));
            solve(
                right,
                relation.turned(),
                left.clone().join(Operator::Subtract, limit.clone()),
            );
        }
        Operator::Multiply if is_size(left) && is_size(right) => {
            solve(left, relation, undone(Operator::Divide, right));
            solve(right, relation, undone(Operator::Divide, left));
        }
        Operator::Greatest if matches!(relation, Relation::Below | Relation::AtMost) => {
            solve(left, relation, limit.clone());
            solve(right, relation, limit);
        }
        _ => {}
    }
}

impl State<'_> {
    /// The indices by which a place names a position.
    pub fn naming(self, place: &Place, position: &[usize]) -> Option<Indices> {
        let mut indices = Indices::default();
        for (step, &nth) in place.steps.iter().zip(&position[1..]) {
            match step {
                Expr::Index(own) => indices[*own] = nth,
                Expr::Binary(Operator::Add, sides) => {
                    if let [Expr::Index(own), Expr::Constant(Data::Int(offset))] = &**sides {
                        indices[*own] = (nth as i128).checked_sub(*offset)?.try_into().ok()?;
                    }
                }
                _ => {}
            }
        }
        let names = |(step, &nth): (&Expr, &usize)| self.step(step, &indices) == Some(nth);
        place
            .steps
            .iter()
            .zip(&position[1..])
            .all(names)
            .then_some(indices)
    }

    /// That of a number, or of a list's length. It may be wider than the rules allow, or empty.
    pub fn range(self, site: usize, position: &[usize]) -> Range {
        self.range_within(site, position, DEPTH)
    }

    fn range_within(self, site: usize, position: &[usize], depth: usize) -> Range {
        let site = &self.sites[site];
        let (mut lo, mut hi) = site.range;
        for Bound {
            place,
            relation,
            limit,
        } in &site.bounds
        {
            let span = self
                .naming(place, position)
                .and_then(|indices| self.span(limit, &indices, depth));
            let Some((least, most)) = span else { continue };
            let gap = i128::from(
                !site.is_float() && matches!(relation, Relation::Below | Relation::Above),
            );
            if relation.is_lower() {
                lo = lo.max(least.saturating_add(gap));
            }
            if relation.is_upper() {
                hi = hi.min(most.saturating_sub(gap));
            }
        }
        (lo, hi)
    }

    /// All that an expression may yet come to. `None` if it is about a place that is not there.
    fn span(self, expr: &Expr, indices: &Indices, depth: usize) -> Option<Range> {
        match expr {
            Expr::Place(place) if matches!(self.find(place, indices)?, Data::Unset) => {
                let steps = place.steps.iter().map(|step| self.step(step, indices));
                let position = std::iter::once(Some(place.variable))
                    .chain(steps)
                    .collect::<Option<Vec<_>>>();
                Some(match (position, depth.checked_sub(1)) {
                    (Some(position), Some(depth)) if at(self.values, &position).is_some() => {
                        self.range_within(place.site, &position, depth)
                    }
                    _ => self.sites[place.site].range,
                })
            }
            Expr::Binary(operator, sides) => Some(operator.span(
                self.span(&sides[0], indices, depth)?,
                self.span(&sides[1], indices, depth)?,
            )),
            _ => Some(
                self.value(expr, indices)
                    .map_or(ALL, |value| around(&value)),
            ),
        }
    }
}

impl Operator {
    /// Where it is monotonic in each side, its extremes are at the corners.
    fn span(self, left: Range, right: Range) -> Range {
        let is_monotonic = match self {
            Operator::Divide | Operator::Floor => right.0 > 0,
            Operator::Power => left.0 > 0 && right.0 >= 0,
            Operator::Remainder => left.0 == left.1 && right.0 == right.1,
            _ => true,
        };
        let corner = |(a, b)| {
            let value = self.apply(&Data::Int(a), &Data::Int(b));
            value.filter(|_| is_monotonic).map_or(ALL, |it| around(&it))
        };
        let corners = [
            (left.0, right.0),
            (left.0, right.1),
            (left.1, right.0),
            (left.1, right.1),
        ]
        .map(corner);
        corners
            .into_iter()
            .fold((i128::MAX, i128::MIN), |all, own| {
                (all.0.min(own.0), all.1.max(own.1))
            })
    }
}
