//! Edits of a value as a whole, of an operation and of a list.

use itertools::{Itertools, chain};
use tree_sitter::Node;

use super::{Editor, Kind, MOST_CONSTANTS, bracketed_if};
use crate::hints::nodes::{is_condition, is_field, operator, parent_kind};
use crate::hints::tables::{OPERATIONS, PYTHON_WRAPPERS, WRAPPERS};
use crate::syntax::number;

const MOST_MODULI: usize = 4;

impl Editor<'_> {
    /// `new` is a sum, so it may need brackets.
    fn replace_by_sum(&mut self, node: Node, new: String, cost: u8) {
        let parent = node.parent().filter(|parent| {
            OPERATIONS.contains(&parent.kind())
                || is_field(node, "value") && parent.kind() == "subscript"
        });
        let loose = ["+", "<", "<=", ">", ">=", "==", "!="];
        let is_loose = |parent| operator(parent).is_some_and(|own| loose.contains(&own));
        self.replace(node, bracketed_if(!parent.is_none_or(is_loose), &new), cost);
    }

    pub(super) fn value(&mut self, node: Node) {
        let text = self.text(node);
        let tight = ["+", "-", "*", "/", "//", "%", "**", ".", "->"];
        let is_loose = operator(node).is_some_and(|own| !tight.contains(&own));
        let term = bracketed_if(is_loose, text);
        let factor = bracketed_if(node.kind().starts_with("binary"), text);
        // Off by one is likeliest in a bound, an index or a whole result.
        let cost = 2 + u8::from(OPERATIONS.contains(&parent_kind(node)));
        for (change, cost) in [("+ 1", cost), ("- 1", cost), ("+ 2", 6), ("- 2", 6)] {
            self.replace_by_sum(node, format!("{term} {change}"), cost);
        }
        self.replace_by_sum(node, format!("-{factor}"), 5);
        self.replace_by_sum(node, format!("2 * {factor}"), 6);
        let divide = self.python_or_c("//", "/");
        self.replace_by_sum(node, format!("{factor} {divide} 2"), 6);
        for modulus in self.vocabulary.moduli.iter().take(MOST_MODULI) {
            let modulus = bracketed_if(modulus.contains(['+', '*']), modulus);
            let cost = if modulus.len() > 2 { 3 } else { 5 };
            self.replace_by_sum(node, format!("{factor} % {modulus}"), cost);
        }
        let constants = self.vocabulary.constants.iter();
        let numbers = constants.filter(|constant| number(constant).is_some());
        for constant in numbers.take(MOST_CONSTANTS) {
            self.replace_by_sum(node, format!("{factor} % {constant}"), 6);
        }
        for (wrapper, cost) in chain(&WRAPPERS, self.python_or_c(&PYTHON_WRAPPERS[..], &[])) {
            let inner = if wrapper.ends_with(')') {
                text
            } else {
                &factor
            };
            self.replace(node, wrapper.replace('_', inner), *cost);
        }
        for name in self.names.clone().into_iter().take(8) {
            self.replace_by_sum(node, format!("{term} + {name}"), 7);
            self.replace_by_sum(node, format!("{term} - {name}"), 7);
            self.replace_by_sum(node, format!("{factor} * {name}"), 7);
            self.replace(node, format!("min({text}, {name})"), 7);
            self.replace(node, format!("max({text}, {name})"), 7);
            if node.kind() != "identifier" {
                self.replace(node, name, 6);
            }
        }
    }

    pub(super) fn operation(&mut self, node: Node) {
        let (Some(left), Some(right)) = (node.named_child(0), node.named_child(1)) else {
            return;
        };
        let between = &self.syntax.text[left.end_byte()..right.start_byte()];
        let is_off_by_one = ["+", "-"].contains(&between.trim()) && self.text(right) == "1";
        for (operand, cost) in [(left, if is_off_by_one { 1 } else { 3 }), (right, 3)] {
            // Nobody writes `if None:`.
            let is_literal = self.syntax.constant(operand).is_some()
                || ["none", "true", "false", "string"].contains(&operand.kind());
            if !(is_literal && is_condition(node)) {
                self.replace(node, self.text(operand), cost);
            }
        }
        let (left, right) = (self.text(left), self.text(right));
        self.replace(node, format!("{right}{between}{left}"), 4);
        match between.trim() {
            "*" if !self.is_python => {
                let wider = format!("1LL * {}", self.text(node));
                self.change(node.byte_range(), wider, 2, Kind::Width);
            }
            "/" | "//" => {
                let divide = self.python_or_c("//", "/");
                self.replace(node, format!("({left} + {right} - 1) {divide} {right}"), 4);
            }
            _ => {}
        }
        // Brackets that were left out, as in `a + b % m`.
        if let Some(outer) = node.parent()
            && outer.kind() == node.kind()
            && outer.named_child(1) == Some(node)
        {
            let before = &self.syntax.text[outer.start_byte()..node.start_byte()];
            self.replace(outer, format!("({before}{left}){between}{right}"), 4);
        }
    }

    pub(super) fn list(&mut self, node: Node) {
        let items: Vec<Node> = node.named_children(&mut node.walk()).take(8).collect();
        for (&first, &second) in items.iter().tuple_windows() {
            let bytes = first.start_byte()..second.end_byte();
            let between = &self.syntax.text[first.end_byte()..second.start_byte()];
            let (first, second) = (self.text(first), self.text(second));
            let swapped = [second, between, first].concat();
            for (new, cost) in [(&*swapped, 3), (first, 5), (second, 4)] {
                self.change(bytes.clone(), new.into(), cost, Kind::Logic);
            }
        }
        let Some(call) = node.parent().filter(|_| node.kind() == "argument_list") else {
            return;
        };
        for &item in &items {
            self.replace(call, self.text(item), 4);
        }
        let function = call.child(0).map_or("", |function| self.text(function));
        let end = node.end_byte() - 1;
        match (function, &items[..]) {
            ("range", &[only]) => {
                self.replace(only, format!("1, {}", self.text(only)), 2);
                self.replace(only, format!("1, {} + 1", self.text(only)), 3);
            }
            (_, _) if function.ends_with("sort") && items.is_empty() => {
                self.change(end..end, "reverse=True".into(), 3, Kind::Logic)
            }
            ("sorted", _) => self.change(end..end, ", reverse=True".into(), 3, Kind::Logic),
            _ => {}
        }
    }

    /// `s[-2:]` for `s[-2]`.
    pub(super) fn slice(&mut self, node: Node) -> Option<()> {
        let index = node
            .child_by_field_name("subscript")
            .filter(|index| index.kind() != "slice")?;
        for new in [
            format!("{}:", self.text(index)),
            format!(":{}", self.text(index)),
        ] {
            self.replace(index, new, 5);
        }
        Some(())
    }

    /// `a[i][j]` for `a[j][i]`.
    pub(super) fn transpose(&mut self, node: Node) -> Option<()> {
        let inner = node.child(0).filter(|inner| inner.kind() == node.kind())?;
        let (array, text) = (inner.child(0)?, &self.syntax.text);
        let first = &text[array.end_byte()..inner.end_byte()];
        let second = &text[inner.end_byte()..node.end_byte()];
        self.replace(node, [self.text(array), second, first].concat(), 3);
        Some(())
    }
}
