//! Edits of two places at once, for a mistake that was made twice.

use std::collections::BTreeMap;

use itertools::Itertools;
use tree_sitter::Node;

use super::{Edit, Editor, Kind};
use crate::hints::nodes::{is_variable, line_of};

/// Only so common a mistake is looked for on two lines.
const MOST_COST_APART: u8 = 2;
const MOST_COST_ON_A_LINE: u8 = 4;
const MOST_PAIRED: usize = 60;
const MOST_PLACES: usize = 4;
const MOST_SWAPPED_NAMES: usize = 6;

/// One edit that makes all of these. `None` unless they are in order and apart.
fn joined(text: &str, edits: &[&Edit], cost: u8) -> Option<Edit> {
    let (first, mut new) = (*edits.first()?, String::new());
    let mut done = first.bytes.start;
    for edit in edits {
        new += text.get(done..edit.bytes.start)?;
        new += &edit.new;
        done = edit.bytes.end;
    }
    let bytes = first.bytes.start..done;
    Some(Edit {
        bytes,
        new,
        cost,
        ..first.clone()
    })
}

/// What goes and what comes, so that `x + 1` is the same change as `y + 1`.
fn essence<'a>(old: &'a str, edit: &'a Edit) -> (&'a str, &'a str) {
    let is_a_term = |rest: &&str| rest.starts_with([' ', '+', '-']);
    let added = edit.new.strip_prefix(old).filter(is_a_term);
    let dropped = old.strip_prefix(&edit.new).filter(is_a_term);
    match (added, dropped) {
        (Some(added), _) => ("", added),
        (_, Some(dropped)) => (dropped, ""),
        _ if edit.kind == Kind::Silence => ("", &edit.new),
        _ => (old, &edit.new),
    }
}

/// Any two common edits of a line, neither of which need help by itself.
pub fn pairs_on(line: u32, edits: &[Edit], text: &str) -> Vec<Edit> {
    let is_own = |edit: &&Edit| edit.line == line && edit.cost <= 3 && !edit.new.contains('\n');
    let own = edits
        .iter()
        .filter(is_own)
        .take(MOST_PAIRED)
        .sorted_by_key(|edit| edit.bytes.start);
    let pairs = own
        .array_combinations()
        .filter_map(|[a, b]| joined(text, &[a, b], a.cost + b.cost + 4));
    pairs.sorted_by_key(|edit| edit.cost).collect()
}

impl Editor<'_> {
    /// The same change in all its places on a line, and in the program if it has only a few.
    pub(super) fn pair_alike_edits(&mut self) {
        let mut alike = BTreeMap::<_, Vec<&Edit>>::new();
        for edit in self
            .edits
            .iter()
            .filter(|edit| edit.cost <= MOST_COST_ON_A_LINE)
        {
            let old = &self.syntax.text[edit.bytes.clone()];
            let change = essence(old, edit);
            alike.entry(change).or_default().push(edit);
        }
        let mut pairs = Vec::new();
        for mut edits in alike.into_values() {
            edits.sort_by_key(|edit| (edit.bytes.start, edit.cost));
            edits.dedup_by_key(|edit| edit.bytes.start);
            let cost = |edits: &[&Edit]| edits.iter().map(|edit| edit.cost).max().unwrap_or(0);
            for own in edits
                .chunk_by(|a, b| a.line == b.line)
                .filter(|own| (2..=MOST_PLACES + 2).contains(&own.len()))
            {
                pairs.extend(joined(&self.syntax.text, own, cost(own) + 2));
                for [a, b] in own
                    .iter()
                    .copied()
                    .array_combinations()
                    .filter(|_| own.len() > 2)
                {
                    pairs.extend(joined(&self.syntax.text, &[a, b], cost(own) + 4));
                }
            }
            let is_common = cost(&edits) <= MOST_COST_APART || edits[0].kind != Kind::Logic;
            if is_common && edits.len() <= MOST_PLACES {
                for [a, b] in edits
                    .iter()
                    .copied()
                    .array_combinations()
                    .filter(|[a, b]| a.line != b.line)
                {
                    pairs.extend(joined(&self.syntax.text, &[a, b], cost(&edits) + 4));
                }
            }
        }
        self.edits.append(&mut pairs);
    }

    /// Two variables that were mixed up throughout the first line of a statement.
    pub(super) fn swap_names(&mut self, statement: Node) {
        let is_own = |node: &Node| node.kind() == "identifier" && is_variable(*node);
        let nodes = self.syntax.nodes_under(statement);
        let uses = nodes
            .take_while(|node| line_of(*node) == line_of(statement))
            .filter(is_own)
            .collect_vec();
        let names = uses
            .iter()
            .map(|node| self.text(*node))
            .unique()
            .take(MOST_SWAPPED_NAMES)
            .collect_vec();
        for [a, b] in names.into_iter().array_combinations() {
            let swapped = uses.iter().filter_map(|node| {
                let new = [(a, b), (b, a)]
                    .into_iter()
                    .find(|it| it.0 == self.text(*node))?
                    .1;
                Some(Edit {
                    line: line_of(statement),
                    statement_line: self.statement_line,
                    bytes: node.byte_range(),
                    new: new.into(),
                    cost: 0,
                    kind: Kind::Logic,
                })
            });
            let swapped = swapped.collect_vec();
            self.edits
                .extend(joined(&self.syntax.text, &swapped.iter().collect_vec(), 5));
        }
    }
}
