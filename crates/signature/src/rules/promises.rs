//! Whether a list is distinct, sorted, a tree and so on.

use std::cmp::Ordering;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Expr, Place, Range, Shape, State};
use crate::data::Data;

impl Place {
    /// For a column: the list whose rows hold it, and the steps from a row to its value.
    pub fn split_at_row(&self) -> (Place, &[Expr]) {
        let row = self
            .steps
            .iter()
            .rposition(|step| matches!(step, Expr::Index(_)))
            .unwrap_or(0);
        let list = Place {
            steps: self.steps[..row].into(),
            ..self.clone()
        };
        (list, self.steps.get(row + 1..).unwrap_or_default())
    }
}

impl State<'_> {
    pub(super) fn are_distinct(self, places: &[Place]) -> bool {
        if let [only] = places {
            let mut seen = FxHashSet::default();
            return self
                .column(only)
                .into_iter()
                .all(|value| seen.insert(value));
        }
        let columns = places.iter().map(|place| self.column(place)).collect_vec();
        let rows = columns.iter().map(Vec::len).min().unwrap_or(0);
        (0..rows)
            .map(|row| columns.iter().map(|column| column[row]).collect_vec())
            .all_unique()
    }

    /// What a row is sorted by.
    pub fn key<'d>(self, row: &'d Data, steps: &[Expr]) -> Option<&'d Data> {
        steps.iter().try_fold(row, |data, step| {
            data.items().get(self.step(step, &Default::default())?)
        })
    }

    pub(super) fn is_unique(self, place: &Place) -> bool {
        let (lists, steps) = place.split_at_row();
        self.column(&lists).into_iter().all(|list| {
            list.items()
                .iter()
                .map(|row| self.key(row, steps))
                .all_unique()
        })
    }

    pub(super) fn is_sorted(self, place: &Place, barred: Ordering) -> bool {
        let (lists, steps) = place.split_at_row();
        let is_in_order =
            |rows: &[Data]| self.key(&rows[0], steps).cmp(&self.key(&rows[1], steps)) != barred;
        self.column(&lists)
            .into_iter()
            .all(|list| list.items().windows(2).all(is_in_order))
    }

    /// The ranges of an edge's two ends, whatever the edges are.
    pub fn ends(self, edges: &Place) -> [Range; 2] {
        let apart = |(variable, data): (usize, &Data)| match data {
            _ if variable == edges.variable => Data::Unset,
            Data::List(items) => Data::List(vec![Data::Unset; items.len()]),
            _ => data.clone(),
        };
        let values = &self.values.iter().enumerate().map(apart).collect_vec();
        let parts = &self.sites[self.sites[edges.site].parts[0]].parts;
        [0, 1].map(|end| {
            State { values, ..self }
                .range(parts[end.min(parts.len() - 1)], &[edges.variable, 0, end])
        })
    }

    pub(super) fn has_shape(self, place: &Place, list: &Data, shape: Shape) -> bool {
        let (text, items) = (|| String::from_iter(list.letters()), list.items());
        let ends = |edge: &Data| {
            edge.items()
                .iter()
                .filter_map(Data::int)
                .next_tuple::<(_, _)>()
        };
        let edges = || items.iter().filter_map(ends);
        let vertices = || {
            let [from, to] = self.ends(place);
            from.1
                .max(to.1)
                .saturating_sub(from.0.min(to.0))
                .saturating_add(1)
        };
        match shape {
            Shape::Tree => vertices() == items.len() as i128 + 1 && joins(edges()) == items.len(),
            Shape::Connected => vertices() == joins(edges()) as i128 + 1,
            Shape::Simple => {
                edges().all(|(from, to)| from != to)
                    && edges()
                        .map(|(from, to)| (from.min(to), from.max(to)))
                        .all_unique()
            }
            Shape::Acyclic => is_acyclic(edges()),
            Shape::Parents => {
                let edges = items.iter().filter_map(Data::int).zip(0..).skip(1);
                edges
                    .clone()
                    .all(|(parent, _)| (0..items.len() as i128).contains(&parent))
                    && joins(edges) + 1 >= items.len()
            }
            Shape::Spaced => items.is_empty() || text().split(' ').all(|word| !word.is_empty()),
            Shape::Numeral => items.len() < 2 || !text().starts_with('0'),
            Shape::Balanced => {
                let step = |depth: usize, letter| match letter {
                    '(' => Some(depth + 1),
                    ')' => depth.checked_sub(1),
                    _ => Some(depth),
                };
                list.letters().try_fold(0, step) == Some(0)
            }
        }
    }
}

/// How many of the edges join two components.
fn joins(edges: impl Iterator<Item = (i128, i128)>) -> usize {
    let mut leaders = FxHashMap::default();
    let join = |&(from, to): &(i128, i128)| {
        let [from, to] = [from, to].map(|mut vertex| {
            while let Some(&next) = leaders.get(&vertex) {
                let beyond = *leaders.get(&next).unwrap_or(&next);
                leaders.insert(vertex, beyond);
                vertex = beyond;
            }
            vertex
        });
        from != to && leaders.insert(from, to).is_none()
    };
    edges.filter(join).count()
}

fn is_acyclic(edges: impl Iterator<Item = (i128, i128)>) -> bool {
    let mut onward = edges.into_group_map();
    let mut entering = onward.values().flatten().copied().counts();
    let mut free = onward
        .keys()
        .copied()
        .filter(|vertex| !entering.contains_key(vertex))
        .collect_vec();
    while let Some(vertex) = free.pop() {
        for next in onward.remove(&vertex).unwrap_or_default() {
            let left = entering
                .entry(next)
                .and_modify(|left| *left -= 1)
                .or_default();
            free.extend((*left == 0).then_some(next));
        }
    }
    onward.is_empty()
}
