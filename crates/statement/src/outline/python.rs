//! The reads of a Python program: lines from `input` and `readline`, or words from `next`.

use std::collections::HashSet;

use tree_sitter::Node;

use super::{Walk, children, descendants};
use crate::expr::{Expr, Id, Operator};
use crate::layout::{Count, Item, ReadAs};

/// The outline, and whether it has line ends.
pub fn outline<'a>(walk: &mut Walk<'a>, root: Node<'a>) -> (Vec<Item>, bool) {
    let by_words = walk.text.contains(".read()") && walk.text.contains("iter(");
    let mut program = Python {
        readers: ["input", "raw_input"].into(),
        by_words,
    };
    for node in descendants(root) {
        match (node.kind(), node.child_by_field_name("right")) {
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
                let [target, value] = [["left", "name"], ["right", "value"]]
                    .map(|names| names.iter().find_map(|name| node.child_by_field_name(name)));
                let items = value
                    .map(|value| {
                        self.visit(
                            walk,
                            value,
                            Use {
                                target,
                                ..Use::default()
                            },
                        )
                    })
                    .unwrap_or_default();
                if let Some(target) = target.filter(|_| items.is_empty()) {
                    walk.update(
                        walk.text_of(target),
                        walk.part(node, "operator"),
                        value.and_then(|value| walk.expr(value)),
                    );
                }
                items
            }
            "expression_list" | "tuple" => {
                let (values, targets) = (
                    children(node),
                    usage.target.map(children).unwrap_or_default(),
                );
                let target = |nth: usize| {
                    if targets.len() == values.len() {
                        Some(targets[nth])
                    } else {
                        usage.target
                    }
                };
                values
                    .iter()
                    .enumerate()
                    .flat_map(|(nth, &value)| {
                        self.visit(
                            walk,
                            value,
                            Use {
                                target: target(nth),
                                ..usage
                            },
                        )
                    })
                    .collect()
            }
            "call" => self.call(walk, node, usage),
            "for_statement" => self.for_loop(
                walk,
                node,
                &mut |walk| self.part(walk, node, "body", usage),
                Use::default(),
            ),
            "list_comprehension"
            | "generator_expression"
            | "set_comprehension"
            | "dictionary_comprehension" => {
                let clauses = Vec::from_iter(
                    children(node)
                        .into_iter()
                        .filter(|child| child.kind() == "for_in_clause"),
                );
                self.comprehension(walk, node, &clauses, usage)
            }
            "while_statement" => self.while_loop(walk, node),
            "if_statement" => {
                let mut items = self.part(walk, node, "condition", Use::default());
                let arms = children(node)
                    .into_iter()
                    .skip(1)
                    .map(|arm| self.visit(walk, arm, usage))
                    .collect();
                items.extend(walk.branch(arms, self.by_words));
                items
            }
            _ => children(node)
                .into_iter()
                .flat_map(|child| self.visit(walk, child, usage))
                .collect(),
        })
    }

    fn part(&self, walk: &mut Walk<'a>, node: Node<'a>, name: &str, usage: Use<'a>) -> Vec<Item> {
        node.child_by_field_name(name)
            .map(|part| self.visit(walk, part, usage))
            .unwrap_or_default()
    }

    fn call(&self, walk: &mut Walk<'a>, node: Node<'a>, mut usage: Use<'a>) -> Vec<Item> {
        let (called, list) = (
            walk.part(node, "function"),
            node.child_by_field_name("arguments"),
        );
        let arguments = list.map(children).unwrap_or_default();
        if let Some(&function) = walk.functions.get(called) {
            let mut items = self.part(walk, node, "arguments", Use::default());
            walk.scan(function.child_by_field_name("parameters"));
            let parameters = function
                .child_by_field_name("parameters")
                .map(children)
                .unwrap_or_default();
            let parameters = Vec::from_iter(
                parameters
                    .iter()
                    .map(|&parameter| first_name(walk, parameter).unwrap_or_default()),
            );
            items.extend(walk.inline(called, &parameters, &arguments, |walk| {
                self.part(walk, function, "body", usage)
            }));
            return items;
        }
        let method = called.rsplit('.').next().unwrap_or_default();
        match method {
            "next" if self.by_words => {
                let name = usage.target.and_then(|target| first_name(walk, target));
                return vec![walk.field(
                    name,
                    if usage.is_number {
                        ReadAs::Number
                    } else {
                        ReadAs::Word
                    },
                )];
            }
            _ if method == "readline" || self.readers.contains(&called) => {
                return self.line(walk, usage);
            }
            "readlines" | "read" if !self.by_words => {
                return vec![Item::Hole(walk.layout.new_id())];
            }
            "split" => {
                usage.is_split = !walk
                    .part(node, "arguments")
                    .contains([':', ',', '/', '-', '.'])
            }
            "int" | "float" => usage.is_number = true,
            "map" => {
                usage.is_spelt = true;
                usage.is_number |= arguments
                    .first()
                    .is_some_and(|&first| walk.text_of(first) != "str");
            }
            "append" | "add" | "extend" => usage.target = node.child_by_field_name("function"),
            "range" | "print" => usage = Use::default(),
            _ => {}
        }
        children(node)
            .into_iter()
            .flat_map(|child| self.visit(walk, child, usage))
            .collect()
    }

    fn line(&self, walk: &mut Walk<'a>, usage: Use<'a>) -> Vec<Item> {
        let name = usage.target.and_then(|target| first_name(walk, target));
        let targets = usage
            .target
            .filter(|target| target.kind().contains("pattern"))
            .map(children);
        let read_as = if usage.is_number {
            ReadAs::Number
        } else {
            ReadAs::Unknown
        };
        let mut items = match targets.filter(|targets| {
            targets
                .iter()
                .all(|target| target.kind() != "list_splat_pattern")
        }) {
            Some(targets) if usage.is_split => targets
                .iter()
                .map(|&target| walk.field(first_name(walk, target), read_as))
                .collect(),
            _ if usage.is_split => vec![Item::Rest(walk.layout.add(name, read_as))],
            _ if usage.is_number && !usage.is_spelt => vec![walk.field(name, read_as)],
            // Only the samples tell a word from a line that is split later, or passed over.
            _ => {
                let (word, rest) = (
                    walk.field(name, ReadAs::Word),
                    Item::Rest(walk.layout.add(name, ReadAs::Unknown)),
                );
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
        let is_number = usage.is_number
            || ["int(", "float("]
                .iter()
                .any(|call| walk.part(node, "body").starts_with(call));
        self.for_loop(
            walk,
            clause,
            &mut |walk| walk.descend(node, |walk| self.comprehension(walk, node, inner, usage)),
            Use {
                is_number,
                is_spelt: true,
                ..usage
            },
        )
    }

    /// `usage` is that of a line which the loop runs over.
    fn for_loop(
        &self,
        walk: &mut Walk<'a>,
        node: Node<'a>,
        body: &mut dyn FnMut(&mut Walk<'a>) -> Vec<Item>,
        usage: Use<'a>,
    ) -> Vec<Item> {
        let (id, over) = (walk.layout.new_id(), walk.part(node, "right"));
        if over.ends_with("stdin") || over == "open(0)" {
            let is_parsed = ["int(", "map(int", "float"]
                .iter()
                .any(|call| walk.part(node, "body").contains(call));
            let line = vec![
                Item::Rest(walk.layout.add(
                    None,
                    if is_parsed {
                        ReadAs::Unknown
                    } else {
                        ReadAs::Word
                    },
                )),
                Item::LineEnd,
            ];
            let sentinel = walk
                .closing_line
                .clone()
                .filter(|_| walk.part(node, "body").contains("break"));
            return vec![Item::Loop(
                id,
                sentinel.map_or(Count::ToEnd, Count::Until),
                line,
            )];
        }
        let mut items = self.part(walk, node, "right", usage);
        let count = match (
            &items[..],
            node.child_by_field_name("right")
                .filter(|_| over.starts_with("range(")),
        ) {
            (_, None) => None,
            ([Item::Field(count), ..], _) => Some(Expr::Variable(*count).plus(
                i64::from(over.replace(' ', "").ends_with("+1)"))
                    - i64::from(over.starts_with("range(1,"))
                    - i64::from(over.replace(' ', "").ends_with("-1)")),
            )),
            (_, Some(range)) => range_count(walk, range, walk.part(node, "left"), id),
        };
        let (before, reads) = (walk.known.clone(), body(walk));
        if reads.is_empty() {
            walk.known = before;
        }
        items.extend(walk.counted(id, count, reads));
        items
    }

    fn while_loop(&self, walk: &mut Walk<'a>, node: Node<'a>) -> Vec<Item> {
        let id = walk.layout.new_id();
        let Some((condition, body)) = node
            .child_by_field_name("condition")
            .zip(node.child_by_field_name("body"))
        else {
            return Vec::new();
        };
        let count = walk
            .expr(condition.named_child(0).unwrap_or(condition))
            .filter(|count| count.constant().is_none());
        let mut reads = self.visit(walk, condition, Use::default());
        reads.extend(self.visit(walk, body, Use::default()));
        match count {
            Some(_) => walk.counted(id, count, reads),
            None => walk.open(id, reads, walk.tests_a_value(&[condition], body)),
        }
    }
}

fn first_name<'a>(walk: &Walk<'a>, node: Node<'a>) -> Option<&'a str> {
    descendants(node)
        .find(|node| node.kind() == "identifier")
        .map(|name| walk.text_of(name))
}

/// The length of a `range`. Its variable becomes known in terms of the loop's index.
fn range_count<'a>(walk: &mut Walk<'a>, range: Node, variable: &'a str, id: Id) -> Option<Expr> {
    let (start, end) = match children(range.child_by_field_name("arguments")?)[..] {
        [end] => (Expr::of(0), walk.expr(end)?),
        [start, end] => (walk.expr(start)?, walk.expr(end)?),
        _ => return None,
    };
    walk.assign(
        variable,
        Some(Expr::Variable(id).join(Operator::Add, start.clone())),
    );
    Some(end.join(Operator::Subtract, start))
}
