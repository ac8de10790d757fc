//! Promises about a loop that reads edges: a tree, no loops, no repeats, connected.

use banrye_choices::Draw;
use itertools::Itertools;

use super::numbers;
use super::pairs::are_named_as_ends;
use crate::expr::{Comparison, Expr, Id, Relation};
use crate::facts::Facts;
use crate::keep::test::Test;
use crate::limits::term::Promise;
use crate::names::Names;
use crate::reader::Run;
use crate::rules::{Needs, Rule};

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
        let (mut draw, vertices) = (Draw::seeded("connected", 0, 0), self.vertices);
        let mut random = || {
            let edge = |_| [(); 2].map(|()| draw.int(0, vertices - 1));
            let edges = self.edges.iter().map(edge).collect();
            Graph { vertices, edges }
        };
        (0..TRIALS).filter(|_| random().is_connected()).count() as f64 / TRIALS as f64
    }

    fn has_no_repeats(&self, is_directed: bool) -> bool {
        let key = |&[u, v]: &[usize; 2]| if is_directed || u < v { [u, v] } else { [v, u] };
        self.edges.iter().map(key).all_unique()
    }
}

/// The two columns that hold vertices, and the number of those.
#[derive(Clone)]
struct Edges {
    ends: [Id; 2],
    vertices: Expr,
    id: Id,
}

pub fn guesses(facts: &Facts, id: Id) -> Vec<Rule> {
    let Some((edges, graphs)) = edges(facts, id) else {
        return Vec::new();
    };
    let count = facts.count(id);
    let ([u, v], spanning) = (edges.ends, edges.vertices.clone().plus(-1));
    let listed = format!("the edges {},{}", facts.name(u), facts.name(v));
    let are_connected = graphs.iter().all(Graph::is_connected);
    if are_connected && count.as_ref() == Some(&spanning) && facts.believes(Promise::Tree, 0.0, 1.0)
    {
        let code = move |names: &Names| edges.forming_a_tree(names);
        let promises = vec![
            Promise::Tree,
            Promise::Connected,
            Promise::NoLoops,
            Promise::NoRepeats,
        ];
        return vec![Rule {
            promises,
            ..Rule::new(format!("{listed} form a tree"), v, code)
        }];
    }
    let mut guesses = Vec::new();
    let is_simple = |promise, of: fn(f64, f64) -> f64, allowed| {
        let chance = |graph: &Graph| of(graph.vertices as f64, graph.edges.len() as f64);
        facts.believes(promise, graphs.iter().map(chance).product(), allowed)
    };
    let unequal = Comparison::of_fields(u, Relation::Unequal, v);
    let range = &facts.ranges[&v];
    let is_stated = range.conditions.contains(&unequal) || range.least == Expr::Variable(u).plus(1);
    let has_no_loops = facts.reading.holds(&unequal, v)
        && (is_stated || is_simple(Promise::NoLoops, |n, m| (1.0 - 1.0 / n).powf(m), 0.6));
    if has_no_loops && (!is_stated || facts.limits.promises(Promise::NoLoops) == Some(true)) {
        guesses.push(Rule::that(Test::Compare(unequal), v, &facts.names).called(Promise::NoLoops));
    }
    let have_no_repeats =
        |is_directed| graphs.iter().all(|graph| graph.has_no_repeats(is_directed));
    // A statement that rules out loops mostly rules out repeated edges too.
    let allowed = if is_stated { 0.9 } else { 0.6 };
    let is_promised = [Promise::NoRepeats, Promise::Distinct]
        .iter()
        .any(|&promise| facts.limits.promises(promise) == Some(true));
    if have_no_repeats(true)
        && (is_promised
            || has_no_loops
                && is_simple(
                    Promise::NoRepeats,
                    |n, m| (-m * (m - 1.0) / (n * n)).exp(),
                    allowed,
                ))
    {
        let (edges, is_directed) = (edges.clone(), !have_no_repeats(false));
        let mut meaning = format!("{listed} are distinct");
        meaning.extend(is_directed.then_some(", as directed edges"));
        let code = move |names: &Names| edges.unrepeated(is_directed, names);
        guesses.push(
            Rule::new(meaning, v, code)
                .called(Promise::NoRepeats)
                .called(Promise::Distinct),
        );
    }
    let spans = |field: &Id| facts.ranges.get(field).map(|range| &range.least) == Some(&spanning);
    let chances = graphs.iter().map(Graph::chance_of_being_connected);
    let chance = match count
        .iter()
        .flat_map(Expr::variables)
        .any(|field| spans(&field))
    {
        true => 0.0,
        false => chances.product(),
    };
    if are_connected && facts.believes(Promise::Connected, chance, 0.3) {
        let meaning = format!("{listed} connect the graph");
        let guess = match count {
            Some(count) => Rule::new(meaning, v, move |names| edges.connecting(&count, names)),
            None => Rule::new(meaning, id, move |names| edges.having_connected(names))
                .needing(Needs::Arrays(vec![u, v], 1)),
        };
        guesses.push(guess.called(Promise::Connected));
    }
    guesses
}

fn edges(facts: &Facts, id: Id) -> Option<(Edges, Vec<Graph>)> {
    let (reading, ranges) = (facts.reading, &facts.ranges);
    let is_outside = |field: &Id| !facts.places[*field].within.contains(&id);
    let is_label = |field: &Id| {
        let most = &ranges[field].most;
        reading.is_integral(*field)
            && most.constant().is_none()
            && most.variables().iter().all(is_outside)
    };
    let ends @ [u, v] = facts
        .places
        .columns(id)
        .into_iter()
        .filter(is_label)
        .next_array()?;
    let (first, most) = (ranges[&u].least.integer()?, &ranges[&v].most);
    let is_shared = most.variables() == ranges[&u].most.variables();
    let is_a_graph = [Promise::Tree, Promise::Connected, Promise::NoRepeats]
        .iter()
        .any(|&promise| facts.limits.promises(promise) == Some(true));
    (is_shared && (0..=1).contains(&first) && (is_a_graph || !are_named_as_ends(facts, u, v)))
        .then_some(())?;
    let vertices = most.clone().plus(1 - first);
    let graph = |run: &Run| {
        let count = reading.value(&vertices, run.time.start)?;
        (1.0..MOST_VERTICES).contains(&count).then_some(())?;
        let [from, to] = ends.map(|end| numbers(reading.during(end, &run.time)));
        let vertex = |label: f64| {
            let vertex = label - first as f64;
            (0.0..count).contains(&vertex).then_some(vertex as usize)
        };
        let edges = std::iter::zip(from, to).map(|(u, v)| Some([vertex(u)?, vertex(v)?]));
        let (vertices, edges) = (count as usize, edges.collect::<Option<_>>()?);
        Some(Graph { vertices, edges })
    };
    let graphs = reading.runs[id].iter().map(graph).collect::<Option<_>>()?;
    Some((Edges { ends, vertices, id }, graphs))
}

impl Edges {
    fn size(&self, names: &Names) -> String {
        names.text(&self.vertices.clone().plus(1))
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
        let (i, size) = (names.index(self.id), self.size(names));
        let finds = [find(&a), find(&b)].join(" ");
        format!(
            "IF({i} == 0) {first}REPI({vertex},{size}) SET({up}[{vertex}]={vertex}) END END SET({a}={u}, {b}={v}) {finds}"
        )
    }

    fn forming_a_tree(&self, names: &Names) -> String {
        let [up, a, b] = ["up", "ra", "rb"].map(|name| names.unused(name));
        let roots = self.roots(names, "");
        format!("{roots} ASSERT({a} != {b}) SET({up}[{a}]={b})")
    }

    /// Counts down the parts of the graph. `first` is done once, before any edge.
    fn joining(&self, names: &Names, first: &str) -> String {
        let [up, a, b, parts] = ["up", "ra", "rb", "parts"].map(|name| names.unused(name));
        let roots = self.roots(names, first);
        format!("{roots} IF({a} != {b}) SET({up}[{a}]={b}, {parts}={parts}-1) END")
    }

    fn connecting(&self, count: &Expr, names: &Names) -> String {
        let (parts, i) = (names.unused("parts"), names.index(self.id));
        let most = names.text(&count.clone().plus(1));
        let (vertices, count) = (names.text(&self.vertices), names.text(count));
        // Said first, it spares the generator the sets of a graph that has too few edges.
        let first = format!("ASSERT({vertices} <= {most}) SET({parts}={vertices}) ");
        format!(
            "{} ASSERT({parts} <= {count}-{i})",
            self.joining(names, &first)
        )
    }

    /// For edges that nothing counts, once they have all been read.
    fn having_connected(&self, names: &Names) -> String {
        let (parts, i) = (names.unused("parts"), names.index(self.id));
        let (vertices, joining) = (names.text(&self.vertices), self.joining(names, ""));
        format!("SET({parts}={vertices}) REPI({i},{i}) {joining} END ASSERT({parts} == 1)")
    }

    fn unrepeated(&self, is_directed: bool, names: &Names) -> String {
        let [edge, seen] = ["edge", "edges"].map(|name| names.unused(name));
        let [u, v] = self.ends.map(|end| names.variable(end));
        let (i, size) = (names.index(self.id), self.size(names));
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
