//! Makes whole lists keep the promises that no range of one value expresses.

use std::cmp::Ordering;

use banrye_choices::graphs::{self, Direction, Tree};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Builder, REDRAWS};
use crate::data::Data;
use crate::rules::{Claim, Expr, Place, Relation, Shape, Test, at, at_mut};
use crate::{Collection, Function};

impl Builder<'_, '_> {
    pub(super) fn mend(&mut self, function: &Function) -> Option<()> {
        let claims = || function.rules.iter().map(|(_, rule)| (rule, &rule.claim));
        for (_, claim) in claims() {
            match claim {
                Claim::Distinct(places) => self.make_distinct(places, 0)?,
                Claim::Unique(place) => self.make_distinct(
                    std::slice::from_ref(place),
                    1 + place.split_at_row().0.steps.len(),
                )?,
                _ => {}
            }
        }
        for (rule, claim) in claims() {
            match claim {
                Claim::Sorted(place, barred) => self.sort(place, *barred),
                Claim::Shaped(place, shape) if !self.state().keeps(rule) => {
                    let is_too = |wanted| {
                        claims().any(|(_, claim)| matches!(claim, Claim::Shaped(own, it) if own == place && *it == wanted))
                    };
                    let direction = if is_too(Shape::Acyclic) {
                        Direction::Acyclic
                    } else {
                        Direction::Any
                    };
                    self.shape(
                        place,
                        *shape,
                        (direction, is_too(Shape::Tree) || is_too(Shape::Connected)),
                    )?;
                }
                Claim::Holds(Test::Compare(
                    Expr::Count(place, value),
                    relation,
                    Expr::Constant(Data::Int(count)),
                )) => {
                    self.recount(place, value, *relation, usize::try_from(*count).ok()?)?;
                }
                _ => {}
            }
        }
        Some(())
    }

    /// Values must differ where so many of the first steps of their positions are the same.
    fn make_distinct(&mut self, places: &[Place], shared: usize) -> Option<()> {
        let columns = places
            .iter()
            .map(|place| self.state().positions(place))
            .collect_vec();
        let (mut seen, mut cursor, mut has_wrapped) = (FxHashSet::default(), i128::MIN, false);
        for row in 0..columns.iter().map(Vec::len).min()? {
            if row > 0 && columns[0][row][..shared] != columns[0][row - 1][..shared] {
                (seen, cursor, has_wrapped) = (FxHashSet::default(), i128::MIN, false);
            }
            let key = |values: &[Data]| {
                columns
                    .iter()
                    .map(|column| at(values, &column[row]).cloned())
                    .collect_vec()
            };
            let mut attempts = 0..REDRAWS * places.len();
            while !seen.insert(key(&self.values)) {
                let (attempt, is_drawn) = (attempts.next()?, self.drawer.is_some());
                let (place, position) = (
                    &places[attempt % places.len()],
                    &columns[attempt % places.len()][row],
                );
                self.position.clone_from(position);
                match at(&self.values, position)?
                    .int()
                    .filter(|_| places.len() == 1 && (attempt > 0 || !is_drawn))
                {
                    // The search goes on from where it last ended, so that a permutation takes linear time.
                    Some(own) => {
                        self.set(Data::Unset);
                        let (lo, hi) = self.state().range(place.site, position);
                        let start = if has_wrapped { cursor } else { own.max(cursor) }.max(lo);
                        let mut free = (start..=hi).chain(lo..=hi);
                        cursor =
                            free.find(|&value| !seen.contains(&vec![Some(Data::Int(value))]))?;
                        has_wrapped |= cursor < start;
                        self.set(Data::Int(cursor));
                    }
                    None => self.redraw(place.site)?,
                }
            }
        }
        Some(())
    }

    /// In no style, since its own has just failed it.
    fn redraw(&mut self, site: usize) -> Option<()> {
        self.drawer.as_mut()?.is_stuck = true;
        let filled = self.fill(site, None);
        self.drawer.as_mut()?.is_stuck = false;
        filled
    }

    fn sort(&mut self, place: &Place, barred: Ordering) {
        let (lists, steps) = place.split_at_row();
        let is_tree = self.signature.sites[self.signature.sites.variables[place.variable].site]
            .kind
            .is(Collection::Tree);
        for position in self.state().positions(&lists) {
            let old = std::mem::take(at_mut(&mut self.values, &position));
            let mut rows = old.items().to_vec();
            rows.sort_by_key(|row| self.state().key(row, steps).cloned());
            if barred == Ordering::Less {
                rows.reverse();
            }
            // A tree keeps its shape.
            for (row, old) in rows.iter_mut().zip(old.items()).filter(|_| is_tree) {
                row.items_mut()[1] = old.items()[1].clone();
            }
            *at_mut(&mut self.values, &position) = Data::List(rows);
        }
    }

    fn shape(
        &mut self,
        place: &Place,
        shape: Shape,
        (direction, must_connect): (Direction, bool),
    ) -> Option<()> {
        for position in self.state().positions(place) {
            let ends = matches!(
                shape,
                Shape::Tree | Shape::Connected | Shape::Simple | Shape::Acyclic
            )
            .then(|| self.state().ends(place));
            let (items, draw) = (
                at_mut(&mut self.values, &position).items_mut(),
                self.drawer.as_mut().map(|it| &mut *it.draw),
            );
            let (length, letter) = (items.len(), |letter: char| Data::Int(letter as i128));
            match (shape, ends) {
                (_, Some([from, to])) => {
                    let direction = if from.1 < to.1 {
                        Direction::Ascending
                    } else {
                        direction
                    };
                    let edges = graphs::edges(
                        draw?,
                        (&from.0.min(to.0).into(), &from.1.max(to.1).into()),
                        length,
                        direction,
                        must_connect,
                    );
                    for (own, end) in items
                        .iter_mut()
                        .zip(edges)
                        .flat_map(|(row, edge)| row.items_mut().iter_mut().zip(edge))
                    {
                        *own = Data::Int(end.to_i128());
                    }
                }
                (Shape::Parents, _) => {
                    let draw = draw?;
                    let mut labels = Vec::from_iter(0..length);
                    if draw.chance(50) {
                        draw.shuffle(&mut labels[1..]);
                    }
                    for (child, parent) in (1..).zip(Tree::drawn(draw).parents(draw, length)) {
                        items[labels[child]] = Data::Int(labels[parent] as i128);
                    }
                }
                (Shape::Spaced, _) => {
                    let other = items
                        .iter()
                        .find(|own| **own != letter(' '))
                        .cloned()
                        .unwrap_or(letter('a'));
                    for nth in 0..length {
                        if items[nth] == letter(' ')
                            && (nth == 0 || nth + 1 == length || items[nth - 1] == letter(' '))
                        {
                            items[nth] = other.clone();
                        }
                    }
                }
                (Shape::Numeral, _) => items
                    .iter_mut()
                    .take(1)
                    .filter(|first| **first == letter('0'))
                    .for_each(|first| *first = letter('1')),
                _ => {
                    let mut brackets = items
                        .iter_mut()
                        .filter(|own| matches!(own.letter(), Some('(' | ')')))
                        .collect_vec();
                    let (mut depth, count) = (0, brackets.len());
                    for (nth, own) in brackets.iter_mut().enumerate() {
                        let opens = depth == 0 || **own == letter('(') && depth + 1 < count - nth;
                        (**own, depth) = if opens {
                            (letter('('), depth + 1)
                        } else {
                            (letter(')'), depth - 1)
                        };
                    }
                }
            }
        }
        Some(())
    }

    fn recount(
        &mut self,
        place: &Place,
        value: &Data,
        relation: Relation,
        count: usize,
    ) -> Option<()> {
        let mut positions = self.state().positions(place);
        self.drawer
            .iter_mut()
            .for_each(|drawer| drawer.draw.shuffle(&mut positions));
        let (own, others): (Vec<_>, Vec<_>) = positions
            .into_iter()
            .partition(|position| at(&self.values, position) == Some(value));
        for position in others
            .iter()
            .take(count.saturating_sub(own.len()))
            .filter(|_| relation.is_lower())
        {
            *at_mut(&mut self.values, position) = value.clone();
        }
        for position in own.into_iter().skip(count).filter(|_| relation.is_upper()) {
            self.position = position;
            (0..REDRAWS).find(|_| {
                self.redraw(place.site).is_some() && at(&self.values, &self.position) != Some(value)
            })?;
        }
        Some(())
    }
}
