//! Promises about a loop that reads edges: a tree, no loops, no repeats, connected.

use std::collections::HashSet;

use banrye_choices::Draw;

use super::pairs::are_named_as_ends;
use super::{Evidence, Guess, numbers};
use crate::expr::{Comparison, Expr, Id, Relation};
use crate::limits::Promise;
use crate::names::Names;

const TRIALS: usize = 40;
const MOST_VERTICES: f64 = 100_000.0;

struct Graph {
    vertices: usize,
    edges: Vec<[usize; 2]>,
}

impl Graph {
    fn is_connected(&self) -> bool {
        let mut up = Vec::from_iter(0..self.vertices);
        let joins = self.edges.iter().filter(|edge| {
            let [u, v] = edge.map(|mut vertex| {
                while up[vertex] != vertex {
                    up[vertex] = up[up[vertex]];
                    vertex = up[vertex];
                }
                vertex
            });
            up[u] = v;
            u != v
        });
        joins.count() + 1 >= self.vertices
    }

    fn chance_of_being_connected(&self) -> f64 {
        let mut draw = Draw::seeded("connected", 0, 0);
        let mut random = || Graph {
            vertices: self.vertices,
            edges: self
                .edges
                .iter()
                .map(|_| [(); 2].map(|()| draw.int(0, self.vertices - 1)))
                .collect(),
        };
        (0..TRIALS).filter(|_| random().is_connected()).count() as f64 / TRIALS as f64
    }
}

/// The two columns that hold vertices, and the number of those.
#[derive(Clone)]
struct Edges {
    ends: [Id; 2],
    vertices: Expr,
    id: Id,
}

pub fn guesses(evidence: &Evidence, id: Id) -> Vec<Guess> {
    let Some((edges, graphs)) = edges(evidence, id) else {
        return Vec::new();
    };
    let [u, v] = edges.ends;
    let listed = format!(
        "the edges {},{}",
        evidence.names.bare(u),
        evidence.names.bare(v)
    );
    let count = evidence.count(id).unwrap_or(Expr::of(0));
    let are_connected = graphs.iter().all(Graph::is_connected);
    if are_connected
        && count == edges.vertices.clone().plus(-1)
        && evidence.limits.promises(Promise::Tree) != Some(false)
    {
        let code = move |names: &Names| {
            format!(
                "{} ASSERT({1} != {2}) SET({3}[{1}]={2})",
                edges.roots(names, ""),
                names.unused("ra"),
                names.unused("rb"),
                names.unused("up")
            )
        };
        return vec![Guess::new(
            format!("{listed} form a tree"),
            v,
            Some(Promise::Tree),
            code,
        )];
    }
    let mut guesses = Vec::new();
    let chance = |of: fn(f64, f64) -> f64| {
        graphs
            .iter()
            .map(|graph| of(graph.vertices as f64, graph.edges.len() as f64))
            .product()
    };
    let unequal = Comparison::new(Expr::Variable(u), Relation::Unequal, Expr::Variable(v));
    let range = &evidence.ranges[&v];
    let is_stated = range.conditions.contains(&unequal) || range.least == Expr::Variable(u).plus(1);
    let has_no_loops = evidence.reading.holds(&unequal, v)
        && (is_stated
            || evidence.believes(Promise::Simple, chance(|n, m| (1.0 - 1.0 / n).powf(m)), 0.6));
    guesses.extend((has_no_loops && !is_stated).then(|| Guess {
        promise: Some(Promise::Simple),
        ..Guess::that(unequal, v, evidence.names)
    }));
    let have_no_repeats = |&is_directed: &bool| {
        graphs.iter().all(|graph| {
            let key = |&[u, v]: &[usize; 2]| {
                if is_directed {
                    [u, v]
                } else {
                    [u.min(v), u.max(v)]
                }
            };
            HashSet::<_>::from_iter(graph.edges.iter().map(key)).len() == graph.edges.len()
        })
    };
    // A statement that rules out loops mostly rules out repeated edges too.
    let allowed = if is_stated { 0.9 } else { 0.6 };
    let is_simple = has_no_loops
        && evidence.believes(
            Promise::Simple,
            chance(|n, m| (-m * (m - 1.0) / (n * n)).exp()),
            allowed,
        );
    if let Some(is_directed) = [false, true]
        .into_iter()
        .find(have_no_repeats)
        .filter(|_| is_simple)
    {
        let edges = edges.clone();
        guesses.push(Guess::new(
            format!(
                "{listed} are distinct{}",
                if is_directed {
                    ", as directed edges"
                } else {
                    ""
                }
            ),
            v,
            Some(Promise::Simple),
            move |names| edges.unrepeated(is_directed, names),
        ));
    }
    let needs_a_spanning_tree = count.variables().iter().any(|field| {
        evidence
            .ranges
            .get(field)
            .is_some_and(|range| range.least == edges.vertices.clone().plus(-1))
    });
    let chance = if needs_a_spanning_tree {
        0.0
    } else {
        graphs
            .iter()
            .map(Graph::chance_of_being_connected)
            .product()
    };
    if are_connected && evidence.believes(Promise::Connected, chance, 0.3) {
        guesses.push(Guess::new(
            format!("{listed} connect the graph"),
            v,
            Some(Promise::Connected),
            move |names| edges.connecting(&count, names),
        ));
    }
    guesses
}

fn edges(evidence: &Evidence, id: Id) -> Option<(Edges, Vec<Graph>)> {
    let is_outside = |field: &Id| !evidence.places[*field].within.contains(&id);
    let is_label = |field: &Id| {
        let most = &evidence.ranges[field].most;
        evidence.reading.is_integral(*field)
            && most.constant().is_none()
            && most.variables().iter().all(is_outside)
    };
    let [u, v, ..] = Vec::from_iter(evidence.columns(id).into_iter().filter(is_label))[..] else {
        return None;
    };
    let (first, most) = (
        evidence.ranges[&u]
            .least
            .integer()
            .filter(|first| (0..=1).contains(first))?,
        &evidence.ranges[&v].most,
    );
    let is_shared = most.variables() == evidence.ranges[&u].most.variables();
    (is_shared && evidence.count(id).is_some() && !are_named_as_ends(evidence, u, v))
        .then_some(())?;
    let vertices = most.clone().plus(1 - first);
    let graph = |run: &crate::reader::Run| {
        let count = evidence
            .reading
            .value(&vertices, run.time.start)
            .filter(|count| (1.0..MOST_VERTICES).contains(count))?;
        let [from, to] = [u, v].map(|end| numbers(evidence.reading.during(end, &run.time)));
        let vertex = |label: f64| {
            Some(label - first as f64)
                .filter(|vertex| (0.0..count).contains(vertex))
                .map(|vertex| vertex as usize)
        };
        let edges = from
            .into_iter()
            .zip(to)
            .map(|(u, v)| Some([vertex(u)?, vertex(v)?]))
            .collect::<Option<_>>()?;
        Some(Graph {
            vertices: count as usize,
            edges,
        })
    };
    let graphs = evidence.reading.runs[id]
        .iter()
        .map(graph)
        .collect::<Option<_>>()?;
    Some((
        Edges {
            ends: [u, v],
            vertices,
            id,
        },
        graphs,
    ))
}

impl Edges {
    fn size(&self, names: &Names) -> String {
        self.vertices.clone().plus(1).text(&|id| names.measure(id))
    }

    /// Finds the roots of both ends among disjoint sets. `first` is done once, before any edge.
    fn roots(&self, names: &Names, first: &str) -> String {
        let [up, a, b, vertex] = ["up", "ra", "rb", "vx"].map(|name| names.unused(name));
        let find = |root: &str| {
            format!(
                "WHILE({up}[{root}] != {root}) SET({up}[{root}]={up}[{up}[{root}]], {root}={up}[{root}]) END"
            )
        };
        let [u, v] = self.ends.map(|end| names.variable(end));
        format!(
            "IF({} == 0) {first}REPI({vertex},{}) SET({up}[{vertex}]={vertex}) END END SET({a}={u}, {b}={v}) {} {}",
            names.index(self.id),
            self.size(names),
            find(&a),
            find(&b)
        )
    }

    fn connecting(&self, count: &Expr, names: &Names) -> String {
        let [up, a, b, parts] = ["up", "ra", "rb", "parts"].map(|name| names.unused(name));
        let [vertices, count] =
            [&self.vertices, count].map(|expr| expr.text(&|id| names.measure(id)));
        let roots = self.roots(names, &format!("SET({parts}={vertices}) "));
        format!(
            "{roots} IF({a} != {b}) SET({up}[{a}]={b}, {parts}={parts}-1) END ASSERT({parts} <= {count}-{})",
            names.index(self.id)
        )
    }

    fn unrepeated(&self, is_directed: bool, names: &Names) -> String {
        let [edge, seen] = ["edge", "edges"].map(|name| names.unused(name));
        let ([u, v], size, i) = (
            self.ends.map(|end| names.variable(end)),
            self.size(names),
            names.index(self.id),
        );
        let key = |from: &str, to: &str| format!("SET({edge}={from}*({size})+{to})");
        let keyed = match is_directed {
            true => key(&u, &v),
            false => format!("IF({u} < {v}) {} ELSE {} END", key(&u, &v), key(&v, &u)),
        };
        format!(
            "IF({i} == 0) UNSET({seen}) SET({seen}[-1]=-1) END {keyed} ASSERT(!INARRAY({edge},{seen})) SET({seen}[{i}]={edge})"
        )
    }
}
