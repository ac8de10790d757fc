//! Proposals for choices that look like the edges of a graph. Vertices count from 0.

use rustc_hash::FxHashSet;

use crate::Draw;

/// What a proposal must be. It is always simple, as far as the vertices allow.
#[derive(Clone, Copy)]
pub struct Graph {
    pub vertices: usize,
    pub edges: usize,
    pub is_connected: bool,
    pub direction: Direction,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Direction {
    Any,
    /// From the lower vertex to the higher.
    Ascending,
    /// Without a directed cycle, and in a tree from parent to child.
    Acyclic,
}

/// The parent of each vertex after the first, in a tree of some shape. It is an earlier vertex.
pub fn parents(draw: &mut Draw, vertices: usize) -> Vec<usize> {
    let (shape, spine) = (draw.int(0, 7), vertices.div_ceil(2));
    let parent = |vertex: usize| match shape {
        0 | 1 => vertex - 1,
        2 => 0,
        3 => (vertex - 1) / 2,
        // A caterpillar, and then a broom.
        4 if vertex >= spine => draw.int(0, spine - 1),
        4 | 5 => vertex.min(spine) - 1,
        6 => draw.int(vertex.saturating_sub(3), vertex - 1),
        _ => draw.int(0, vertex - 1),
    };
    (1..vertices).map(parent).collect()
}

impl Graph {
    pub fn propose(self, draw: &mut Draw) -> Vec<(usize, usize)> {
        // Far more vertices than the edges can touch would only cost time.
        let touched = self.vertices.min(2 * self.edges + 1).max(1);
        let mut edges = self.skeleton(draw, touched);
        let mut labels: Vec<usize> = (0..touched).collect();
        if touched < self.vertices {
            labels[touched - 1] = self.vertices - 1;
        }
        if draw.chance(50) {
            // The first vertex is often the root or the source, and so often stays.
            let kept = draw.int(0, 1);
            draw.shuffle(&mut labels[kept..]);
        }
        let flips = self.direction == Direction::Any && draw.chance(50);
        for edge in &mut edges {
            let (from, to) = (labels[edge.0], labels[edge.1]);
            let flip =
                flips && draw.chance(50) || self.direction == Direction::Ascending && from > to;
            *edge = if flip { (to, from) } else { (from, to) };
        }
        match draw.int(0, 3) {
            0 => {}
            1 => edges.reverse(),
            _ => draw.shuffle(&mut edges),
        }
        edges
    }

    /// Edges from a lower vertex to a higher one.
    fn skeleton(self, draw: &mut Draw, vertices: usize) -> Vec<(usize, usize)> {
        let pairs = |vertices: usize| vertices * vertices.saturating_sub(1) / 2;
        let mut edges: Vec<(usize, usize)> = Vec::with_capacity(self.edges);
        // Two components, if they have room for all the edges.
        let border = Some(draw.int(0, vertices / 2))
            .filter(|&border| {
                !self.is_connected && pairs(border) + pairs(vertices - border) >= 2 * self.edges
            })
            .unwrap_or(0);
        let is_allowed = |&(a, b): &(usize, usize)| a != b && (a < border) == (b < border);
        if self.is_connected || draw.chance(50) {
            edges.extend(
                parents(draw, vertices)
                    .into_iter()
                    .zip(1..)
                    .filter(is_allowed)
                    .take(self.edges),
            );
        }
        let mut taken: FxHashSet<(usize, usize)> = edges.iter().copied().collect();
        if pairs(vertices) < 2 * self.edges {
            let mut free: Vec<_> = (0..vertices)
                .flat_map(|b| (0..b).map(move |a| (a, b)))
                .filter(|edge| !taken.contains(edge))
                .collect();
            draw.shuffle(&mut free);
            edges.extend(free.into_iter().take(self.edges - edges.len()));
        } else {
            for attempt in 0..40 * self.edges as u64 {
                if edges.len() == self.edges {
                    break;
                }
                let (a, b) = (draw.int(0, vertices - 1), draw.int(0, vertices - 1));
                let edge = (a.min(b), a.max(b));
                if is_allowed(&edge) && taken.insert(edge) {
                    edges.push(edge);
                } else if attempt == 20 * self.edges as u64 {
                    draw.shake();
                }
            }
        }
        // More edges than a simple graph has must repeat.
        for at in 0..self.edges - edges.len() {
            edges.push(edges.get(at).copied().unwrap_or_default());
        }
        edges
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proposal_is_simple_and_as_connected_and_directed_as_asked() {
        let mut greatest_degrees = FxHashSet::default();
        for seed in 0..300 {
            let mut draw = Draw::seeded("graph", seed, 0);
            let edges = draw.pick(&[19, 19, 30, 190]);
            let graph = Graph {
                vertices: 20,
                edges,
                is_connected: true,
                direction: Direction::Ascending,
            }
            .propose(&mut draw);
            assert_eq!(FxHashSet::from_iter(&graph).len(), edges);
            let mut component: Vec<usize> = (0..20).collect();
            for &(a, b) in &graph {
                assert!(a < b);
                let (old, new) = (component[a], component[b]);
                component
                    .iter_mut()
                    .filter(|own| **own == old)
                    .for_each(|own| *own = new);
            }
            assert!(component.iter().all(|&own| own == component[0]));
            let degree = |vertex| {
                graph
                    .iter()
                    .filter(|edge| edge.0 == vertex || edge.1 == vertex)
                    .count()
            };
            greatest_degrees.extend((0..20).map(degree).max().filter(|_| edges == 19));
        }
        assert!(
            [2, 3, 19]
                .iter()
                .all(|degree| greatest_degrees.contains(degree))
        );
    }
}
