//! Proposals for choices that look like the edges of a graph.

use rustc_hash::FxHashSet;

use crate::{Draw, Int};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Direction {
    Any,
    /// From the lower vertex to the higher.
    Ascending,
    /// Without a directed cycle, and in a tree from parent to child.
    Acyclic,
}

impl Direction {
    pub const ALL: [Direction; 3] = [Direction::Any, Direction::Ascending, Direction::Acyclic];
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tree {
    Path,
    Star,
    Binary,
    Caterpillar,
    Broom,
    Deep,
    Random,
}

impl Tree {
    pub fn drawn(draw: &mut Draw) -> Tree {
        use Tree::*;
        draw.pick(&[Path, Path, Star, Binary, Caterpillar, Broom, Deep, Random])
    }

    /// The parent of each vertex after the first. It is an earlier vertex.
    pub fn parents(self, draw: &mut Draw, vertices: usize) -> Vec<usize> {
        let spine = vertices.div_ceil(2);
        let parent = |vertex: usize| match self {
            Tree::Path => vertex - 1,
            Tree::Star => 0,
            Tree::Binary => (vertex - 1) / 2,
            Tree::Caterpillar if vertex >= spine => draw.int(0, spine - 1),
            Tree::Caterpillar | Tree::Broom => vertex.min(spine) - 1,
            Tree::Deep => draw.int(vertex.saturating_sub(3), vertex - 1),
            Tree::Random => draw.int(0, vertex - 1),
        };
        (1..vertices).map(parent).collect()
    }

    /// This tree, and then as many edges between near vertices as make `count`, so that it stays
    /// deep. Each leads from a lower vertex to a higher one.
    pub fn with_short_cuts(
        self,
        draw: &mut Draw,
        vertices: usize,
        count: usize,
    ) -> Vec<(usize, usize)> {
        let parents = self.parents(draw, vertices.min(count + 1));
        let near = (1..vertices).flat_map(|gap| (gap..vertices).map(move |to| (to - gap, to)));
        let others = near.filter(|&(from, to)| parents.get(to - 1) != Some(&from));
        let edges = parents.iter().copied().zip(1..).chain(others);
        edges.cycle().take(count).collect()
    }
}

/// `count` edges between the vertices `lo..=hi`. The graph is simple as far as the vertices allow,
/// and mostly connected even if it need not be.
pub fn edges(
    draw: &mut Draw,
    (lo, hi): (&Int, &Int),
    count: usize,
    direction: Direction,
    must_connect: bool,
) -> Vec<[Int; 2]> {
    // Far more vertices than the edges can touch would only cost time.
    let touched = ((hi - lo).to_length() + 1).min(2 * count + 1);
    let is_connected = must_connect || draw.chance(70);
    let skeleton = skeleton(draw, touched, count, is_connected);
    let mut labels = Vec::from_iter((0..touched - 1).map(|vertex| lo + &vertex.into()));
    labels.push(hi.clone());
    if draw.chance(50) {
        // The first vertex is often the root or the source, and so often stays.
        let kept = draw.int(0, 1);
        draw.shuffle(&mut labels[kept..]);
    }
    let flips = direction == Direction::Any && draw.chance(50);
    let mut edges = Vec::from_iter(skeleton.into_iter().map(|(from, to)| {
        let (from, to) = (labels[from].clone(), labels[to].clone());
        let flip = flips && draw.chance(50) || direction == Direction::Ascending && from > to;
        if flip { [to, from] } else { [from, to] }
    }));
    match draw.int(0, 3) {
        0 => {}
        1 => edges.reverse(),
        _ => draw.shuffle(&mut edges),
    }
    edges
}

/// Edges from a lower vertex to a higher one, counting from 0.
fn skeleton(
    draw: &mut Draw,
    vertices: usize,
    count: usize,
    is_connected: bool,
) -> Vec<(usize, usize)> {
    let pairs = |vertices: usize| vertices * vertices.saturating_sub(1) / 2;
    let mut edges: Vec<(usize, usize)> = Vec::with_capacity(count);
    // Two components, if they have room for all the edges.
    let border = draw.int(0, vertices / 2);
    let is_split = !is_connected && pairs(border) + pairs(vertices - border) >= 2 * count;
    let is_allowed =
        |&(a, b): &(usize, usize)| a != b && (!is_split || (a < border) == (b < border));
    if is_connected || draw.chance(50) {
        let tree = Tree::drawn(draw)
            .parents(draw, vertices)
            .into_iter()
            .zip(1..);
        edges.extend(tree.filter(is_allowed).take(count));
    }
    let mut taken: FxHashSet<(usize, usize)> = edges.iter().copied().collect();
    if pairs(vertices) < 2 * count {
        let all = (0..vertices).flat_map(|b| (0..b).map(move |a| (a, b)));
        let mut free = Vec::from_iter(all.filter(|edge| !taken.contains(edge)));
        draw.shuffle(&mut free);
        edges.extend(free.into_iter().take(count - edges.len()));
    } else {
        for attempt in 0..40 * count {
            if edges.len() == count {
                break;
            }
            let (a, b) = (draw.int(0, vertices - 1), draw.int(0, vertices - 1));
            let edge = (a.min(b), a.max(b));
            if is_allowed(&edge) && taken.insert(edge) {
                edges.push(edge);
            } else if attempt == 20 * count {
                draw.shake();
            }
        }
    }
    // More edges than a simple graph has must repeat.
    for at in 0..count - edges.len() {
        edges.push(edges.get(at).copied().unwrap_or_default());
    }
    edges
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
            let vertices = (&Int::ZERO, &Int::Small(19));
            let graph = super::edges(&mut draw, vertices, edges, Direction::Ascending, true);
            let graph = Vec::from_iter(graph.iter().map(|[a, b]| (a.to_length(), b.to_length())));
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
