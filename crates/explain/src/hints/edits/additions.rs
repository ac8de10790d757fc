//! Edits that add a statement or a guard which the author left out.

use itertools::{Itertools, chain};
use tree_sitter::Node;

use super::{Editor, Kind};
use crate::hints::nodes::{ancestors, parent_kind};

const MOST_NAMES: usize = 5;
const MOST_COPIES: usize = 8;
const LOOPS: [&str; 3] = ["for_statement", "while_statement", "for_range_loop"];

impl<'a> Editor<'a> {
    pub(super) fn missing_statements(&mut self, statement: Node<'a>) -> Option<()> {
        let (start, column) = (statement.start_byte(), statement.start_position().column);
        let indent = &self.syntax.text[start - column..start];
        let is_in_a_block =
            ["block", "module", "compound_statement"].contains(&parent_kind(statement));
        (is_in_a_block && indent.trim().is_empty() && statement.kind() != "compound_statement")
            .then_some(())?;
        // C's edits are made inside an expression, so that they can share one build.
        let is_simple = statement.kind() == "expression_statement";
        let (anchor, end) = match self.is_python {
            true => (statement, ""),
            false => (statement.named_child(0).filter(|_| is_simple)?, ";"),
        };
        let first_line = self.text(anchor).lines().next()?;
        let bytes = anchor.start_byte()..anchor.start_byte() + first_line.len();
        let is_first = statement.prev_named_sibling().is_none();
        let in_a_loop = ancestors(statement)
            .skip(1)
            .any(|outer| LOOPS.contains(&outer.kind()));
        let in_a_function = ancestors(statement).any(|outer| outer.kind() == "function_definition");
        let names = self.names.iter().copied().take(MOST_NAMES).collect_vec();

        let mut before = Vec::new();
        if is_first && (in_a_loop || in_a_function) {
            before.extend(
                self.resets(statement)
                    .into_iter()
                    .map(|reset| (reset, 5, Kind::Reset)),
            );
        }
        if in_a_loop && (is_first || !is_simple) {
            let pairs = names.iter().copied().array_combinations().take(4);
            let tests = chain(names.iter().map(|name| [*name, "0"]), pairs);
            for ([name, other], relation) in tests.cartesian_product(["==", "<", ">", ">="]) {
                let test = format!("{name} {relation} {other}");
                let guard = self.python_or_c(
                    format!("if {test}: continue"),
                    format!("if ({test}) continue"),
                );
                before.push((guard, 7, Kind::Logic));
            }
        }
        for (new, cost, kind) in before {
            self.change(
                bytes.clone(),
                format!("{new}{end}\n{indent}{first_line}"),
                cost,
                kind,
            );
        }
        is_simple.then_some(())?;
        for (new, cost) in self.sequels(statement, in_a_loop, in_a_function) {
            self.replace(
                anchor,
                format!("{}{end}\n{indent}{new}", self.text(anchor)),
                cost,
            );
        }
        Some(())
    }

    /// What would start anew the variables that a block uses, and that were set up outside it.
    fn resets(&self, first: Node<'a>) -> Vec<String> {
        let block = first.parent().map_or("", |block| self.text(block));
        let setups = self.syntax.nodes().filter(|node| {
            node.end_byte() < first.start_byte()
                && ["assignment", "init_declarator", "declaration"].contains(&node.kind())
        });
        let resets = setups.filter_map(|setup| {
            let name = setup
                .child_by_field_name("left")
                .or(setup.child_by_field_name("declarator"))?;
            let value = setup
                .child_by_field_name("right")
                .or(setup.child_by_field_name("value"));
            let (name, value) = (
                Some(name).filter(|it| it.kind() == "identifier")?,
                value.map(|it| self.text(it)),
            );
            let name = Some(self.text(name)).filter(|name| block.contains(name))?;
            Some(match value {
                Some("set()" | "[]" | "{}" | "dict()" | "deque()") => format!("{name}.clear()"),
                None if self.text(setup).contains('<') => format!("{name}.clear()"),
                None => format!("{name} = 0"),
                Some(value) if value.contains("input") || value.contains('\n') => return None,
                Some(value) => format!("{name} = {value}"),
            })
        });
        let resets = resets.unique().collect_vec();
        resets.into_iter().rev().take(MOST_COPIES).collect()
    }

    /// What people forget after a statement.
    fn sequels(&self, statement: Node, in_a_loop: bool, in_a_function: bool) -> Vec<(String, u8)> {
        let (mut sequels, text) = (Vec::new(), self.text(statement));
        let target = statement
            .named_child(0)
            .filter(|own| own.kind().contains("assignment"));
        let target = target
            .and_then(|own| own.child_by_field_name("left"))
            .map(|own| self.text(own));
        if let Some(target) = target {
            sequels.extend(
                self.vocabulary
                    .moduli
                    .iter()
                    .take(2)
                    .map(|it| (format!("{target} %= {it}"), 5)),
            );
            if self.is_python
                && ["[", "list", "split"]
                    .iter()
                    .any(|list| text.contains(list))
            {
                sequels.extend([
                    (format!("{target}.sort()"), 4),
                    (format!("{target}.reverse()"), 6),
                ]);
            }
        }
        let is_last =
            statement.next_named_sibling().is_none() && statement.start_position().column > 0;
        if self.is_python && is_last {
            sequels.extend(
                in_a_loop
                    .then(|| [("break".into(), 4), ("continue".into(), 4)])
                    .into_iter()
                    .flatten(),
            );
            sequels.extend(in_a_function.then(|| ("return".into(), 5)));
        }
        if self.is_python && text.starts_with("print") {
            sequels.push(("exit()".into(), 4));
        }
        for name in self.names.iter().take(MOST_NAMES).filter(|_| is_last) {
            let changes = [("+= 1", 6), ("= 0", 6), ("-= 1", 7)];
            sequels.extend(changes.map(|(change, cost)| (format!("{name} {change}"), cost)));
        }
        sequels
    }
}
