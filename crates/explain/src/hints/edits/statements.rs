//! Edits of what runs when: conditions, statements and their indentation.

use std::collections::BTreeSet;

use itertools::{Itertools, chain};
use tree_sitter::Node;

use super::{Edit, Editor, Kind, bracketed_if};
use crate::hints::nodes::{line_of, operator, parent_kind};
use crate::syntax::Syntax;

const MOST_NAMES_IN_CONDITIONS: usize = 6;
const OUTPUTS: [&str; 4] = ["print", "puts", "cout", "std::cout"];
const TERMS: [&str; 4] = ["binary_operator", "binary_expression", "call", "subscript"];

impl Editor<'_> {
    pub(super) fn condition(&mut self, node: Node) {
        let text = self.text(node);
        let [not, and, or] = self.python_or_c(["not ", "and", "or"], ["!", "&&", "||"]);
        let needs_brackets =
            !self.is_python && node.kind() == "parenthesized_expression" && text.starts_with('(');
        let whole = |inner: String| bracketed_if(needs_brackets, &inner);
        self.replace(node, whole(format!("{not}({text})")), 4);
        let names = Vec::from_iter(self.names.iter().copied().take(MOST_NAMES_IN_CONDITIONS));
        let has_or = text.contains(&format!(" {or} ")) || text.contains("||");
        let conjunct = bracketed_if(has_or, text);
        // A guard on something that the condition computes, before it is used.
        let is_term = |inner: &Node| {
            TERMS.contains(&inner.kind())
                && *inner != node
                && (parent_kind(*inner).starts_with("subscript")
                    || operator(*inner).is_some()
                    || parent_kind(*inner) == "comparison_operator")
        };
        let terms = self
            .syntax
            .nodes_under(node)
            .filter(is_term)
            .map(|term| self.text(term));
        for term in terms.unique().take(MOST_NAMES_IN_CONDITIONS).collect_vec() {
            let bounds = names.iter().take(3).map(|name| (format!("< {name}"), 7));
            for (bound, cost) in chain([(">= 0".into(), 5), ("> 0".into(), 5)], bounds) {
                self.replace(
                    node,
                    whole(format!("{term} {bound} {and} {conjunct}")),
                    cost,
                );
            }
        }
        for (rank, name) in names.iter().enumerate() {
            let later = names[rank + 1..].iter().map(|other| (*other, 7));
            for (other, cost) in chain([("0", 6), ("1", 7)], later) {
                for relation in ["!=", "==", ">", "<", ">=", "<="] {
                    let test = format!("{name} {relation} {other}");
                    self.replace(node, whole(format!("{conjunct} {and} {test}")), cost);
                    self.replace(node, whole(format!("{text} {or} {test}")), cost + 1);
                }
            }
        }
    }

    pub(super) fn statement(&mut self, node: Node) {
        let (start, column) = (node.start_byte(), node.start_position().column);
        if let "expression_statement" | "break_statement" | "continue_statement" = node.kind() {
            let prints = OUTPUTS.iter().any(|it| self.text(node).starts_with(it));
            let kind = if prints { Kind::Silence } else { Kind::Logic };
            self.change(
                node.byte_range(),
                self.python_or_c("pass", ";").into(),
                3,
                kind,
            );
        }
        if !self.is_python || !self.syntax.text[start - column..start].trim().is_empty() {
            return;
        }
        let above = self.syntax.text[..start - column].lines().rev();
        let previous = above.filter(|line| !line.trim().is_empty()).take(12);
        let indents: BTreeSet<&str> = previous
            .map(|line| &line[..line.len() - line.trim_start().len()])
            .collect();
        for indent in indents {
            self.change(start - column..start, indent.into(), 3, Kind::Logic);
        }
        if node.kind() == "elif_clause"
            && let Some(test) = node.child_by_field_name("condition")
        {
            self.change(start..test.end_byte(), "else".into(), 4, Kind::Logic);
        }
    }
}

/// Raises Python's recursion limit, on the first line that can take another statement before it.
pub fn recursion_limit(syntax: &Syntax) -> Option<Edit> {
    let simple = [
        "expression_statement",
        "import_statement",
        "import_from_statement",
    ];
    let is_simple =
        |node: &Node| simple.contains(&node.kind()) && node.start_position().column == 0;
    let is_wanted = !syntax.text.contains("setrecursionlimit");
    let first = syntax.nodes().find(is_simple).filter(|_| is_wanted)?;
    Some(Edit {
        line: line_of(first),
        statement_line: line_of(first),
        bytes: first.start_byte()..first.start_byte(),
        new: "import sys; sys.setrecursionlimit(10**7); ".into(),
        cost: 0,
        kind: Kind::Room,
    })
}
