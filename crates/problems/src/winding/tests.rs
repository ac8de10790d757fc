//! The groups that the generators give, measured as the first erasure sees them.

use std::collections::{BTreeMap, BTreeSet};

use banrye_choices::Draw;
use banrye_reference::{blocks, discs, rings, tower};

use super::Place;
use crate::find;
use banrye_engine::model::schedule::{self, OPENING_END, Request, Scale};

struct Group {
    neighbours: BTreeMap<Place, Vec<Place>>,
}

impl Group {
    /// The connected sets of cells with the same label. Columns wrap if there is a `ring` length.
    fn all(mut labels: BTreeMap<Place, usize>, ring: Option<usize>) -> Vec<Group> {
        let around = |(row, column): Place| {
            let ring = ring.unwrap_or(1000);
            let along = [column + 1, column + ring - 1].map(|column| (row, column % ring));
            let across = [row + 1, row.wrapping_sub(1)].map(|row| (row, column));
            BTreeSet::from_iter(along.into_iter().chain(across))
        };
        let (board, mut groups) = (labels.clone(), Vec::new());
        while let Some((start, label)) = labels.pop_first() {
            let (mut neighbours, mut waiting) = (BTreeMap::new(), vec![start]);
            while let Some(place) = waiting.pop() {
                let mut alike = Vec::from_iter(around(place));
                alike.retain(|other| board.get(other) == Some(&label));
                waiting.extend(alike.iter().filter(|other| labels.remove(other).is_some()));
                neighbours.insert(place, alike);
            }
            groups.push(Group { neighbours });
        }
        groups
    }

    fn links(&self) -> impl Iterator<Item = (Place, Place)> {
        let all = self.neighbours.iter();
        all.flat_map(|(&from, others)| others.iter().map(move |&to| (from, to)))
            .filter(|(from, to)| from < to)
    }

    /// A tree has no loop, and so no square of four cells.
    fn is_thin(&self) -> bool {
        self.links().count() + 1 == self.neighbours.len()
    }

    fn seam_crossings(&self) -> usize {
        self.links().filter(|(a, b)| a.1.abs_diff(b.1) > 1).count()
    }

    /// The cells on the longest path of a thin group.
    fn length(&self) -> usize {
        let farthest = |start: Place| {
            let (mut path_ends, mut next) = (vec![(start, start, 1)], 0);
            while let Some(&(place, from, length)) = path_ends.get(next) {
                let onward = self.neighbours[&place].iter().filter(|&&to| to != from);
                path_ends.extend(onward.map(|&to| (to, place, length + 1)));
                next += 1;
            }
            path_ends[next - 1]
        };
        farthest(farthest(*self.neighbours.keys().next().unwrap()).0).2
    }
}

fn ring_groups(rings::Case { mut board, turns }: rings::Case) -> Vec<Group> {
    for row in rings::turned_rows(&board, turns[0]) {
        rings::turn_ring(&mut board[row], turns[0]);
    }
    let matched = rings::matched(&board).into_iter();
    let labels = matched.map(|(row, column)| ((row, column), board[row][column].unwrap()));
    Group::all(labels.collect(), Some(board[0].len()))
}

fn first_groups(problem: &str, case: &str) -> Vec<Group> {
    match problem {
        "discs" => ring_groups(discs::parse(case).unwrap()),
        "tower" => (tower::parse(case).unwrap().into_iter())
            .flat_map(ring_groups)
            .collect(),
        _ => (blocks::groups(&blocks::parse(case).unwrap().board).iter())
            .flat_map(|group| Group::all(group.cells.iter().map(|&at| (at, 0)).collect(), None))
            .collect(),
    }
}

/// The thin groups in the cases of these scales that even a slow program gets.
fn thin_groups_in_the_opening(problem: &str, seed: u64, scales: &[Scale]) -> Vec<Group> {
    let indices = (0..OPENING_END).filter(|&index| {
        let request = Request::for_index(index);
        request.is_in_opening() && scales.contains(&request.scale)
    });
    let cases = indices.map(|index| schedule::case(find(problem).unwrap(), seed, index).unwrap());
    let groups = cases.flat_map(|case| first_groups(problem, &case));
    groups.filter(Group::is_thin).collect()
}

#[test]
fn every_drawing_is_thin_and_most_are_long() {
    let mut long = 0;
    for nth in 0..1000 {
        let draw = &mut Draw::seeded("winding", 0, nth);
        let (rows, columns, wrap) = (draw.int(1, 20), draw.int(2, 20), draw.chance(50));
        let marked = super::cells(draw, rows, columns, wrap);
        let indices = (0..rows * columns).filter(|&index| marked[index]);
        let labels = indices.map(|index| ((index / columns, index % columns), 0));
        let groups = Group::all(labels.collect(), wrap.then_some(columns));
        assert!(
            !groups.is_empty() && groups.iter().all(Group::is_thin),
            "{nth}"
        );
        long += usize::from(groups.iter().any(|group| group.length() >= rows + columns));
    }
    assert!(long > 500, "only {long} are long");
}

#[test]
fn the_opening_has_long_thin_groups_at_every_size_and_across_the_seam() {
    let sizes: [&[Scale]; 3] = [
        &[Scale::Small],
        &[Scale::Medium],
        &[Scale::Large, Scale::Largest],
    ];
    for (problem, lengths, crossings) in [
        ("tower", [20, 30, 100], 2),
        ("discs", [20, 30, 100], 2),
        ("blocks", [15, 20, 50], 0),
    ] {
        for (scales, length) in sizes.into_iter().zip(lengths) {
            let seeds = (0..10).filter(|&seed| {
                let groups = thin_groups_in_the_opening(problem, seed, scales);
                (groups.iter())
                    .any(|group| group.length() >= length && group.seam_crossings() >= crossings)
            });
            let seeds = seeds.count();
            assert!(seeds >= 8, "{problem} at {scales:?}: {seeds} seeds of 10");
        }
    }
}
