//! The length of the shortest path from the first vertex to the last, or -1.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::{Example, numbers};

pub const EXAMPLE: Example = Example {
    name: "paths",
    format: "INT(1,100000,n) SPACE INT(0,100000,m) NEWLINE
        REP(m) INT(1,n) SPACE INT(1,n) SPACE INT(1,10^6) NEWLINE END",
    solve,
    naive,
    bugs: &["one-way", "last-parallel-edge", "settled-when-pushed"],
};

/// Dijkstra's algorithm.
fn solve(input: &str, bug: &str) -> String {
    let mut next = numbers(input);
    let (n, m) = (next() as usize, next());
    let mut edges = vec![Vec::<(usize, i64)>::new(); n + 1];
    for _ in 0..m {
        let (a, b, length) = (next() as usize, next() as usize, next());
        for (from, to) in [(a, b), (b, a)]
            .into_iter()
            .take(if bug == "one-way" { 1 } else { 2 })
        {
            if bug == "last-parallel-edge" {
                edges[from].retain(|edge| edge.0 != to);
            }
            edges[from].push((to, length));
        }
    }
    let (mut is_settled, mut heap) = (vec![false; n + 1], BinaryHeap::from([Reverse((0, 1))]));
    let mut is_pushed = is_settled.clone();
    while let Some(Reverse((distance, vertex))) = heap.pop() {
        if vertex == n {
            return distance.to_string();
        } else if std::mem::replace(&mut is_settled[vertex], true) {
            continue;
        }
        for &(to, length) in &edges[vertex] {
            if !(std::mem::replace(&mut is_pushed[to], true) && bug == "settled-when-pushed") {
                heap.push(Reverse((distance + length, to)));
            }
        }
    }
    "-1".into()
}

/// Relaxes every edge until nothing changes.
fn naive(input: &str) -> String {
    let mut next = numbers(input);
    let (n, m) = (next() as usize, next());
    let edges = Vec::from_iter((0..m).map(|_| (next() as usize, next() as usize, next())));
    let (mut distances, mut has_changed) = (vec![i64::MAX; n + 1], true);
    distances[1] = 0;
    while std::mem::take(&mut has_changed) {
        for (from, to, length) in edges
            .iter()
            .flat_map(|&(a, b, length)| [(a, b, length), (b, a, length)])
        {
            if distances[from].saturating_add(length) < distances[to] {
                (distances[to], has_changed) = (distances[from] + length, true);
            }
        }
    }
    if distances[n] == i64::MAX {
        -1
    } else {
        distances[n]
    }
    .to_string()
}
