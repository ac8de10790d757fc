//! The reads of a Python program: lines from `input` and `readline`, or words from `next`.

use std::collections::HashSet;

use tree_sitter::Node;

use super::{Walk, child, children, children_of, descendants, has_any, of_kind};
use crate::expr::{Expr, Id, Operator};
use crate::layout::{Count, Item, ReadAs};

/// A line that is split at one of these is still one word.
const MARKS: [char; 5] = [':', ',', '/', '-', '.'];

/// The outline, and whether it has line ends.
pub fn outline<'a>(walk: &mut Walk<'a>, root: Node<'a>) -> (Vec<Item>, bool) {
    let by_words = walk.text.contains(".read()") && walk.text.contains("iter(");
    let mut program = Python {
        readers: ["input", "raw_input"].into(),
        by_words,
    };
    for node in descendants(root) {
        match (node.kind(), child(node, "right")) {
            ("function_definition", _) => _ = walk.functions.insert(walk.part(node, "name"), node),
            ("assignment", Some(value)) if value.kind() == "lambda" => {
                _ = walk.functions.insert(walk.part(node, "left"), value)
            }
            ("assignment", Some(value)) if walk.text_of(value).ends_with("readline") => {
                _ = program.readers.insert(walk.part(node, "left"))
            }
            _ => {}
        }
    }
    (program.visit(walk, root, Use::default()), !by_words)
}

/// What is done with the line that an expression reads.
#[derive(Clone, Copy, Default)]
struct Use<'a> {
    target: Option<Node<'a>>,
    is_split: bool,
    is_number: bool,
    /// Whether it is taken letter by letter, so that `int` applies to each.
    is_spelt: bool,
}

impl<'a> Use<'a> {
    fn read_as(self, otherwise: ReadAs) -> ReadAs {
        match self.is_number {
            true => ReadAs::Number,
            false => otherwise,
        }
    }

    fn going_to(self, target: Option<Node<'a>>) -> Self {
        Use { target, ..self }
    }
}

struct Python<'a> {
    readers: HashSet<&'a str>,
    by_words: bool,
}

impl<'a> Python<'a> {
    fn visit(&self, walk: &mut Walk<'a>, node: Node<'a>, usage: Use<'a>) -> Vec<Item> {
        walk.scan(usage.target);
        walk.descend(node, |walk| match node.kind() {
            "function_definition" | "lambda" | "class_definition" | "except_clause" => Vec::new(),
            "assignment" | "augmented_assignment" | "named_expression" => {
                let target = child(node, "left").or(child(node, "name"));
                let value = child(node, "right").or(child(node, "value"));
                let items = self.visit_all(walk, value, Use::default().going_to(target));
                if let Some(target) = target.filter(|_| items.is_empty()) {
                    let value = value.and_then(|value| walk.expr(value));
                    walk.update(walk.text_of(target), walk.part(node, "operator"), value);
                }
                items
            }
            "expression_list" | "tuple" => {
                let (values, targets) = (children(node), usage.target.map(children));
                match targets.filter(|targets| targets.len() == values.len()) {
                    Some(targets) => std::iter::zip(values, targets)
                        .flat_map(|(value, to)| self.visit(walk, value, usage.going_to(Some(to))))
                        .collect(),
                    None => self.visit_all(walk, values, usage),
                }
            }
            "call" => self.call(walk, node, usage),
            "for_statement" => {
                let body = |walk: &mut Walk<'a>| self.part(walk, node, "body", usage);
                self.for_loop(walk, node, &body, Use::default())
            }
            "list_comprehension"
            | "generator_expression"
            | "set_comprehension"
            | "dictionary_comprehension" => {
                let clauses = Vec::from_iter(of_kind(children(node), "for_in_clause"));
                self.comprehension(walk, node, &clauses, usage)
            }
            "while_statement" => self.while_loop(walk, node),
            "if_statement" => {
                let mut items = self.part(walk, node, "condition", Use::default());
                let arms = children(node).into_iter().skip(1);
                let arms = arms.map(|arm| self.visit(walk, arm, usage)).collect();
                items.extend(walk.branch(arms, self.by_words));
                items
            }
            _ => self.visit_all(walk, children(node), usage),
        })
    }

    fn visit_all(
        &self,
        walk: &mut Walk<'a>,
        nodes: impl IntoIterator<Item = Node<'a>>,
        usage: Use<'a>,
    ) -> Vec<Item> {
        let visit = |node| self.visit(walk, node, usage);
        nodes.into_iter().flat_map(visit).collect()
    }

    fn part(&self, walk: &mut Walk<'a>, node: Node<'a>, name: &str, usage: Use<'a>) -> Vec<Item> {
        self.visit_all(walk, child(node, name), usage)
    }

    fn call(&self, walk: &mut Walk<'a>, node: Node<'a>, mut usage: Use<'a>) -> Vec<Item> {
        let (called, arguments) = (walk.part(node, "function"), children_of(node, "arguments"));
        if let Some(&function) = walk.functions.get(called) {
            let mut items = self.part(walk, node, "arguments", Use::default());
            walk.scan(child(function, "parameters"));
            let name = |parameter| first_name(walk, parameter).unwrap_or_default();
            let parameters = children_of(function, "parameters").into_iter();
            let parameters = Vec::from_iter(parameters.map(name));
            items.extend(walk.inline(called, &parameters, &arguments, |walk| {
                self.part(walk, function, "body", usage)
            }));
            return items;
        }
        let method = called.rsplit('.').next().unwrap_or_default();
        match method {
            "next" if self.by_words => {
                let name = usage.target.and_then(|target| first_name(walk, target));
                return vec![walk.field(name, usage.read_as(ReadAs::Word))];
            }
            _ if method == "readline" || self.readers.contains(&called) => {
                return self.line(walk, usage);
            }
            "readlines" | "read" if !self.by_words => {
                return vec![Item::Hole(walk.layout.new_id())];
            }
            "split" => usage.is_split = !walk.part(node, "arguments").contains(MARKS),
            "int" | "float" => usage.is_number = true,
            "map" => {
                usage.is_spelt = true;
                usage.is_number |= arguments
                    .first()
                    .is_some_and(|&to| walk.text_of(to) != "str");
            }
            "append" | "add" | "extend" => usage.target = child(node, "function"),
            "range" | "print" => usage = Use::default(),
            _ => {}
        }
        self.visit_all(walk, children(node), usage)
    }

    fn line(&self, walk: &mut Walk<'a>, usage: Use<'a>) -> Vec<Item> {
        let name = usage.target.and_then(|target| first_name(walk, target));
        let pattern = usage.target.filter(|to| to.kind().contains("pattern"));
        let is_fixed =
            |targets: &[Node]| targets.iter().all(|to| to.kind() != "list_splat_pattern");
        let read_as = usage.read_as(ReadAs::Unknown);
        let mut items = match pattern.map(children) {
            Some(targets) if usage.is_split && is_fixed(&targets) => targets
                .iter()
                .map(|&target| walk.field(first_name(walk, target), read_as))
                .collect(),
            _ if usage.is_split => vec![Item::Rest(walk.layout.add(name, read_as))],
            _ if usage.is_number && !usage.is_spelt => vec![walk.field(name, read_as)],
            // Only the samples tell a word from a line that is split later, or passed over.
            _ => {
                let word = walk.field(name, ReadAs::Word);
                let rest = Item::Rest(walk.layout.add(name, ReadAs::Unknown));
                let is_text = name.is_some_and(|name| {
                    !walk.text.contains(&format!("{name}.split")) && name != "_"
                });
                let text = Item::Field(walk.layout.add(name, ReadAs::Text));
                vec![walk.either(vec![
                    (0.0, vec![word]),
                    (if is_text { 1.3 } else { 9.0 }, vec![text]),
                    (2.6, vec![rest]),
                ])]
            }
        };
        items.push(Item::LineEnd);
        items
    }

    fn comprehension(
        &self,
        walk: &mut Walk<'a>,
        node: Node<'a>,
        clauses: &[Node<'a>],
        usage: Use<'a>,
    ) -> Vec<Item> {
        let Some((&clause, inner)) = clauses.split_first() else {
            return self.part(walk, node, "body", usage);
        };
        let body = walk.part(node, "body");
        let mut line = usage;
        line.is_number |= body.starts_with("int(") || body.starts_with("float(");
        line.is_spelt = true;
        let rest = |walk: &mut Walk<'a>| self.comprehension(walk, node, inner, usage);
        self.for_loop(walk, clause, &|walk| walk.descend(node, rest), line)
    }

    /// `usage` is that of a line which the loop runs over.
    fn for_loop(
        &self,
        walk: &mut Walk<'a>,
        node: Node<'a>,
        body: &dyn Fn(&mut Walk<'a>) -> Vec<Item>,
        usage: Use<'a>,
    ) -> Vec<Item> {
        let (id, over) = (walk.layout.new_id(), walk.part(node, "right"));
        if over.ends_with("stdin") || over == "open(0)" {
            let body = walk.part(node, "body");
            let read_as = match has_any(body, &["int(", "map(int", "float"]) {
                true => ReadAs::Unknown,
                false => ReadAs::Word,
            };
            let line = vec![Item::Rest(walk.layout.add(None, read_as)), Item::LineEnd];
            let sentinel = walk.closing_line.clone().filter(|_| body.contains("break"));
            let count = sentinel.map_or(Count::ToEnd, Count::Until);
            return vec![Item::Loop(id, count, line)];
        }
        let mut items = self.part(walk, node, "right", usage);
        let range = child(node, "right").filter(|_| over.starts_with("range("));
        let count = range.and_then(|range| match items[..] {
            [Item::Field(count), ..] => {
                let ends_with = |end| i64::from(over.replace(' ', "").ends_with(end));
                let skipped = i64::from(over.starts_with("range(1,"));
                Some(Expr::Variable(count).plus(ends_with("+1)") - ends_with("-1)") - skipped))
            }
            _ => range_count(walk, range, walk.part(node, "left"), id),
        });
        let reads = walk.tentatively(body);
        items.extend(walk.counted(id, count, reads));
        items
    }

    fn while_loop(&self, walk: &mut Walk<'a>, node: Node<'a>) -> Vec<Item> {
        let id = walk.layout.new_id();
        let Some((condition, body)) = child(node, "condition").zip(child(node, "body")) else {
            return Vec::new();
        };
        let count = walk.expr(condition.named_child(0).unwrap_or(condition));
        let count = count.filter(|count| count.constant().is_none());
        let reads = self.visit_all(walk, [condition, body], Use::default());
        match count {
            Some(_) => walk.counted(id, count, reads),
            None => walk.open(id, reads, walk.tests_a_value(Some(condition), body)),
        }
    }
}

fn first_name<'a>(walk: &Walk<'a>, node: Node<'a>) -> Option<&'a str> {
    walk.first(node, "identifier")
}

/// The length of a `range`. Its variable becomes known in terms of the loop's index.
fn range_count<'a>(walk: &mut Walk<'a>, range: Node, variable: &'a str, id: Id) -> Option<Expr> {
    let (start, end) = match children_of(range, "arguments")[..] {
        [end] => (Expr::of(0), walk.expr(end)?),
        [start, end] => (walk.expr(start)?, walk.expr(end)?),
        _ => return None,
    };
    let index = Expr::Variable(id).join(Operator::Add, start.clone());
    walk.assign(variable, Some(index));
    Some(end.join(Operator::Subtract, start))
}
