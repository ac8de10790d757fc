//! Reads an input as a grid, a graph or a tree, if its lines look like one.

use serde::Serialize;

/// Anything larger cannot be taken in at a glance.
const MOST_SIDE: usize = 60;
const MOST_EDGES: usize = 200;

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Drawing {
    Grid {
        cells: Vec<Vec<String>>,
    },
    /// Each edge has its ends, and whatever else its line holds.
    Graph {
        first: usize,
        vertices: usize,
        edges: Vec<(usize, usize, String)>,
    },
}

impl Drawing {
    pub fn of(input: &str) -> Option<Drawing> {
        let rows: Vec<Vec<&str>> = input
            .lines()
            .take(1000)
            .map(|line| line.split_whitespace().collect())
            .collect();
        // A count of tests may come before the header.
        (0..rows.len().min(2)).find_map(|at| {
            let header: Vec<usize> = rows[at]
                .iter()
                .map(|word| word.parse().ok())
                .collect::<Option<_>>()?;
            let body = &rows[at + 1..];
            edge_list(&header, body)
                .or_else(|| grid(&header, body))
                .or_else(|| parent_list(&header, body))
        })
    }
}

fn grid(header: &[usize], body: &[Vec<&str>]) -> Option<Drawing> {
    let (first, second) = (*header.first()?, *header.get(1).unwrap_or(header.first()?));
    [(first, second), (second, first)]
        .into_iter()
        .filter(|&(height, width)| height.max(width) <= MOST_SIDE && height * width > 1)
        .find_map(|(height, width)| {
            let cells = |row: &Vec<&str>| match row[..] {
                [word] if word.chars().count() == width => {
                    Some(word.chars().map(String::from).collect())
                }
                _ => (row.len() == width && height > 1 && width > 1)
                    .then(|| row.iter().map(|word| word.to_string()).collect()),
            };
            Some(Drawing::Grid {
                cells: body
                    .get(..height)?
                    .iter()
                    .map(cells)
                    .collect::<Option<_>>()?,
            })
        })
}

fn graph(vertices: usize, edges: Vec<(usize, usize, String)>) -> Option<Drawing> {
    let ends = || edges.iter().flat_map(|edge| [edge.0, edge.1]);
    let first = ends().min()?.min(1);
    (vertices <= MOST_SIDE && edges.len() <= MOST_EDGES && ends().max()? < first + vertices)
        .then_some(Drawing::Graph {
            first,
            vertices,
            edges,
        })
}

fn edge_list(header: &[usize], body: &[Vec<&str>]) -> Option<Drawing> {
    let vertices = *header.first()?;
    let edge = |row: &Vec<&str>| match row[..] {
        [from, to, ref label @ ..] if label.len() <= 1 => {
            Some((from.parse().ok()?, to.parse().ok()?, label.concat()))
        }
        _ => None,
    };
    // A row of values for the vertices may come first.
    let bodies = [
        Some(body),
        body.split_first()
            .filter(|(row, _)| row.len() == vertices)
            .map(|(_, rest)| rest),
    ];
    let counts = header
        .get(1)
        .copied()
        .into_iter()
        .chain(vertices.checked_sub(1));
    counts
        .flat_map(|count| {
            bodies
                .into_iter()
                .flatten()
                .rev()
                .map(move |rows| (count, rows))
        })
        .find_map(|(count, rows)| {
            let is_whole = rows
                .get(count)
                .is_none_or(|next| next.len() != rows[0].len());
            graph(
                vertices,
                rows.get(..count)
                    .filter(|_| is_whole)?
                    .iter()
                    .map(edge)
                    .collect::<Option<_>>()?,
            )
        })
}

fn parent_list(header: &[usize], body: &[Vec<&str>]) -> Option<Drawing> {
    let row = body
        .first()
        .filter(|row| row.len() + 1 == header.first().copied().unwrap_or(0))?;
    let edge = |(child, word): (usize, &&str)| {
        Some((
            word.parse()
                .ok()
                .filter(|parent| (1..child).contains(parent))?,
            child,
            String::new(),
        ))
    };
    graph(
        row.len() + 1,
        (2..).zip(row).map(edge).collect::<Option<_>>()?,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_looks_like_a_grid_or_a_graph_is_drawn() {
        let edges = |input| match Drawing::of(input) {
            Some(Drawing::Graph { edges, .. }) => edges.len(),
            _ => 0,
        };
        assert_eq!(
            [
                "3 2\n1 2 50\n2 3 7\n",
                "4\n0 1\n1 2\n1 3\n",
                "4\n1 1 3\n",
                "1\n3 1\n7 8 9\n1 3\n"
            ]
            .map(edges),
            [2, 3, 3, 1]
        );
        for input in ["2 3\n.#.\n...\n", "3\n0 9 0\n1 1 1\n5 5 5\n"] {
            assert!(
                matches!(Drawing::of(input), Some(Drawing::Grid { .. })),
                "{input}"
            );
        }
        for input in [
            "",
            "\n\n",
            "3\n5 6 7\n",
            "2 2\n1 9\n",
            "abc\n",
            "0 0\n",
            "18446744073709551615 18446744073709551615\n1 1\n",
        ] {
            assert_eq!(Drawing::of(input), None, "{input}");
        }
    }
}
