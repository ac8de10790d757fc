//! The reads of a C or C++ program: `cin >>`, `scanf`, `getline`, and readers of its own.

use std::collections::HashMap;

use tree_sitter::Node;

use super::{Walk, children, descendants};
use crate::expr::{Expr, Operator};
use crate::layout::{Item, ReadAs};

const MOST_DIMENSIONS: usize = 8;

pub fn outline<'a>(walk: &mut Walk<'a>, root: Node<'a>) -> Vec<Item> {
    let mut program = Cpp::default();
    for node in descendants(root) {
        let value = node
            .child_by_field_name("value")
            .filter(|value| value.kind() == "lambda_expression");
        if let Some(function) =
            value.or(Some(node).filter(|node| node.kind() == "function_definition"))
        {
            walk.functions.insert(declared_name(walk, node), function);
        }
    }
    for global in children(root)
        .into_iter()
        .filter(|node| node.kind() == "declaration")
    {
        program.visit(walk, global, None);
    }
    let main = walk
        .functions
        .get("main")
        .and_then(|main| main.child_by_field_name("body"));
    main.map(|body| program.visit(walk, body, None))
        .unwrap_or_default()
}

fn declared_name<'a>(walk: &Walk<'a>, node: Node<'a>) -> &'a str {
    let inner = |node: &Node<'a>| {
        node.child_by_field_name("declarator").or(node
            .named_child(0)
            .filter(|_| node.kind() == "reference_declarator"))
    };
    std::iter::successors(Some(node), inner)
        .last()
        .map_or("", |name| walk.text_of(name))
}

#[derive(Default)]
struct Cpp<'a> {
    types: HashMap<&'a str, ReadAs>,
    /// The sizes of each container, outermost first.
    sizes: HashMap<&'a str, Vec<Option<Expr>>>,
    /// The container that a loop's variable runs over.
    containers: HashMap<&'a str, &'a str>,
}

impl<'a> Cpp<'a> {
    /// `target` is the variable that the node's value goes to.
    fn visit(&mut self, walk: &mut Walk<'a>, node: Node<'a>, target: Option<&'a str>) -> Vec<Item> {
        walk.descend(node, |walk| match node.kind() {
            "lambda_expression" => Vec::new(),
            "declaration" => self.declaration(walk, node),
            "binary_expression"
                if walk.part(node, "operator") == ">>" && is_from_cin(walk, node) =>
            {
                let mut items = self.part(walk, node, "left", None);
                items.extend(
                    node.child_by_field_name("right")
                        .filter(|right| !walk.text_of(*right).ends_with("ws"))
                        .map(|right| self.read(walk, right, None)),
                );
                items
            }
            "assignment_expression" => {
                let (name, right) = (
                    node.child_by_field_name("left")
                        .map(|left| self.name(walk, left)),
                    node.child_by_field_name("right"),
                );
                let items = self.part(walk, node, "right", name);
                if items.is_empty() {
                    walk.update(
                        walk.part(node, "left"),
                        walk.part(node, "operator"),
                        right.and_then(|right| walk.expr(right)),
                    );
                }
                items
            }
            "update_expression" => {
                walk.update(
                    walk.part(node, "argument"),
                    &format!("{}=", &walk.part(node, "operator")[..1]),
                    Some(Expr::of(1)),
                );
                Vec::new()
            }
            "call_expression" => self.call(walk, node, target),
            "for_statement" | "while_statement" | "do_statement" => self.repeat(walk, node),
            "for_range_loop" => self.range_loop(walk, node),
            "if_statement" | "switch_statement" => self.branch(walk, node),
            _ => children(node)
                .into_iter()
                .flat_map(|child| self.visit(walk, child, target))
                .collect(),
        })
    }

    fn part(
        &mut self,
        walk: &mut Walk<'a>,
        node: Node<'a>,
        name: &str,
        target: Option<&'a str>,
    ) -> Vec<Item> {
        node.child_by_field_name(name)
            .map(|part| self.visit(walk, part, target))
            .unwrap_or_default()
    }

    /// `a` for `&a[i]`, and `x` for `p[i].x`.
    fn name(&self, walk: &Walk<'a>, node: Node<'a>) -> &'a str {
        let mut names = descendants(node)
            .filter(|node| node.kind() == "identifier")
            .map(|name| walk.text_of(name));
        let member = descendants(node)
            .find(|node| node.kind() == "field_identifier")
            .map(|member| walk.text_of(member));
        let name = member
            .filter(|member| !["first", "second"].contains(member))
            .or(names.next())
            .unwrap_or_default();
        self.containers.get(name).copied().unwrap_or(name)
    }

    fn read(&mut self, walk: &mut Walk<'a>, target: Node<'a>, read_as: Option<ReadAs>) -> Item {
        let name = self.name(walk, target);
        walk.field(
            Some(name),
            read_as
                .or(self.types.get(name).copied())
                .unwrap_or_default(),
        )
    }

    fn declaration(&mut self, walk: &mut Walk<'a>, node: Node<'a>) -> Vec<Item> {
        let kind = walk.part(node, "type");
        let read_as = match () {
            () if kind.contains("pair") || kind.contains("tuple") => ReadAs::Unknown,
            () if kind.contains("string") || kind.contains("char") => ReadAs::Word,
            () if ["int", "long", "ll", "double"]
                .iter()
                .any(|word| kind.contains(word)) =>
            {
                ReadAs::Number
            }
            () => ReadAs::Unknown,
        };
        let mut items = Vec::new();
        for declarator in
            Vec::from_iter(node.children_by_field_name("declarator", &mut node.walk()))
        {
            let name = declared_name(walk, declarator);
            self.types.insert(name, read_as);
            self.containers.remove(name);
            // `vector<int> a(n)` parses as a function's declaration.
            let size = |node: Node| match node.kind() {
                "argument_list" => Some(walk.expr(node.named_child(0)?)),
                "parameter_list" => {
                    Some(walk.known.get(walk.text_of(node.named_child(0)?)).cloned())
                }
                "array_declarator" => Some(walk.expr(node.child_by_field_name("size")?)),
                _ => None,
            };
            self.sizes.insert(
                name,
                descendants(declarator)
                    .filter_map(size)
                    .take(MOST_DIMENSIONS)
                    .collect(),
            );
            let reads = self.part(walk, declarator, "value", Some(name));
            if reads.is_empty() {
                walk.assign(
                    name,
                    declarator
                        .child_by_field_name("value")
                        .and_then(|value| walk.expr(value)),
                );
            }
            items.extend(reads);
        }
        items
    }

    fn call(&mut self, walk: &mut Walk<'a>, node: Node<'a>, target: Option<&'a str>) -> Vec<Item> {
        let called = walk.part(node, "function");
        let name = called
            .split('<')
            .next()
            .unwrap_or_default()
            .rsplit(['.', ':', '>'])
            .next()
            .unwrap_or_default();
        let owner = called.split_once(['.', '[']).map(|(owner, _)| owner);
        let arguments = node
            .child_by_field_name("arguments")
            .map(children)
            .unwrap_or_default();
        let function = walk.functions.get(name).copied();
        match (
            name,
            &arguments[..],
            function.and_then(|function| function.child_by_field_name("body")),
        ) {
            ("scanf" | "scanf_s", [format, targets @ ..], _) => {
                self.scanf(walk, walk.text_of(*format), targets)
            }
            ("getline", [_, line], _) | ("gets" | "fgets", [line, ..], _)
                if called != "cin.getline" =>
            {
                self.line(walk, *line)
            }
            ("getline", [line, ..], _) => self.line(walk, *line),
            ("resize" | "assign", [size, ..], _) => {
                self.sizes
                    .extend(owner.map(|owner| (owner, vec![walk.expr(*size)])));
                Vec::new()
            }
            (_, _, Some(body)) if is_reader(walk, name, body) => match arguments.is_empty() {
                true => vec![walk.field(target, ReadAs::Unknown)],
                false => arguments
                    .iter()
                    .map(|&argument| self.read(walk, argument, None))
                    .collect(),
            },
            (_, _, body) => {
                let mut items = Vec::from_iter(
                    arguments
                        .iter()
                        .flat_map(|&argument| self.visit(walk, argument, owner.or(target))),
                );
                let declarator =
                    function.and_then(|function| function.child_by_field_name("declarator"));
                walk.scan(declarator);
                let parameters = declarator
                    .into_iter()
                    .flat_map(descendants)
                    .filter(|node| node.kind() == "parameter_declaration");
                let parameters =
                    Vec::from_iter(parameters.map(|parameter| declared_name(walk, parameter)));
                if let Some(body) = body {
                    let reads = walk.inline(name, &parameters, &arguments, |walk| {
                        self.visit(walk, body, None)
                    });
                    if let ([Item::Field(id)], Some(target)) = (&reads[..], target) {
                        walk.layout.fields[*id].names = vec![target.into()];
                        walk.assign(target, Some(Expr::Variable(*id)));
                    }
                    items.extend(reads);
                }
                items
            }
        }
    }

    /// After `cin >>`, the first `getline` may only finish the line.
    fn line(&mut self, walk: &mut Walk<'a>, target: Node<'a>) -> Vec<Item> {
        let line = self.read(walk, target, Some(ReadAs::Text));
        vec![walk.either(vec![(0.0, vec![line]), (1.3, Vec::new())])]
    }

    fn scanf(&mut self, walk: &mut Walk<'a>, format: &str, mut targets: &[Node<'a>]) -> Vec<Item> {
        let mut items = Vec::new();
        for word in format
            .trim_matches('"')
            .replace("[^\\n]", "L")
            .replace("\\n", " ")
            .split_whitespace()
        {
            let conversions = Vec::from_iter(
                word.split('%')
                    .skip(1)
                    .filter(|conversion| !conversion.starts_with("*c")),
            );
            let is_one_word = !word.starts_with('%')
                || conversions.iter().any(|conversion| {
                    conversion.contains(|letter: char| ":/-.,()".contains(letter))
                });
            for (nth, conversion) in conversions.into_iter().enumerate() {
                let read_as =
                    match conversion.trim_start_matches(|letter: char| letter.is_ascii_digit()) {
                        "L" => ReadAs::Text,
                        kind if is_one_word || kind.starts_with(['s', 'c', '[']) => ReadAs::Word,
                        _ => ReadAs::Number,
                    };
                let target = targets
                    .first()
                    .copied()
                    .filter(|_| !conversion.starts_with('*'));
                targets = &targets[usize::from(target.is_some())..];
                items.extend((nth == 0 || !is_one_word).then(|| match target {
                    Some(target) => self.read(walk, target, Some(read_as)),
                    None => walk.field(None, read_as),
                }));
            }
        }
        items
    }

    fn repeat(&mut self, walk: &mut Walk<'a>, node: Node<'a>) -> Vec<Item> {
        let mut items = self.part(walk, node, "initializer", None);
        let Some(body) = node.child_by_field_name("body") else {
            return items;
        };
        let (id, before) = (walk.layout.new_id(), walk.known.clone());
        let condition = node
            .child_by_field_name("condition")
            .map(|condition| condition.child_by_field_name("value").unwrap_or(condition));
        let count = condition
            .and_then(|condition| count_of(walk, condition, walk.part(node, "update"), id));
        let mut reads = condition
            .filter(|_| count.is_none())
            .map(|condition| self.visit(walk, condition, None))
            .unwrap_or_default();
        let is_open = !reads.is_empty()
            || count.is_none() && walk.part(node, "update").is_empty()
            || condition.is_none();
        reads.extend(self.visit(walk, body, None));
        if reads.is_empty() {
            walk.known = before;
        }
        items.extend(match is_open {
            true => walk.open(id, reads, walk.tests_a_value(condition.as_slice(), body)),
            false => walk.counted(id, count, reads),
        });
        items
    }

    fn range_loop(&mut self, walk: &mut Walk<'a>, node: Node<'a>) -> Vec<Item> {
        let (variable, container) = (declared_name(walk, node), walk.part(node, "right"));
        let sizes = self.sizes.get(container).cloned().unwrap_or_default();
        self.sizes
            .insert(variable, sizes.iter().skip(1).cloned().collect());
        self.containers.insert(
            variable,
            self.containers.get(container).copied().unwrap_or(container),
        );
        let (id, body) = (walk.layout.new_id(), self.part(walk, node, "body", None));
        self.containers.remove(variable);
        walk.counted(id, sizes.into_iter().next().flatten(), body)
    }

    fn branch(&mut self, walk: &mut Walk<'a>, node: Node<'a>) -> Vec<Item> {
        let (mut items, mut arms, mut next) = (
            self.part(walk, node, "condition", None),
            Vec::new(),
            Some(node),
        );
        while let Some(node) = next.take() {
            match node.kind() {
                "switch_statement" => arms.extend(
                    node.child_by_field_name("body")
                        .map(children)
                        .unwrap_or_default(),
                ),
                "if_statement" => {
                    arms.extend(node.child_by_field_name("consequence"));
                    next = node
                        .child_by_field_name("alternative")
                        .and_then(|other| children(other).pop());
                }
                _ => arms.push(node),
            }
        }
        let read = |arm| {
            let before = walk.known.clone();
            let reads = self.visit(walk, arm, None);
            if reads.is_empty() {
                walk.known = before;
            }
            reads
        };
        let arms = arms.into_iter().map(read).collect();
        items.extend(walk.branch(arms, true));
        items
    }
}

fn is_from_cin(walk: &Walk, node: Node) -> bool {
    ["cin", "std::cin", "fin"].contains(
        &walk
            .text_of(node)
            .split('>')
            .next()
            .unwrap_or_default()
            .trim(),
    )
}

/// A function that makes one number out of characters.
fn is_reader(walk: &Walk, name: &str, body: Node) -> bool {
    let text = walk.text_of(body);
    name != "main"
        && text.len() < 700
        && text.contains("'0'")
        && !text.contains("cin")
        && ["getchar", "gc(", "get(", "read", "Read"]
            .iter()
            .any(|word| text.contains(word) || name.contains(word))
}

/// How often a loop with this condition and update runs. Its variable becomes known in terms of `id`.
fn count_of<'a>(walk: &mut Walk<'a>, condition: Node<'a>, update: &str, id: usize) -> Option<Expr> {
    let left = condition.child_by_field_name("left").unwrap_or(condition);
    if left.kind() == "update_expression" {
        let count = walk.expr(left.child_by_field_name("argument")?)?;
        return Some(count.plus(-i64::from(walk.text_of(left).starts_with('-'))));
    }
    let is_by_one = update.contains("++")
        || update.contains("--")
        || update.ends_with("= 1")
        || update.ends_with("=1");
    let start = walk.expr(left).filter(|_| is_by_one)?;
    let end = condition
        .child_by_field_name("right")
        .map_or(Some(Expr::of(0)), |end| walk.expr(end))?;
    let (sign, is_rising) = (walk.part(condition, "operator"), update.contains('+'));
    let index = match (is_rising, start.integer()) {
        (true, Some(first)) => Expr::Variable(id).plus(first),
        _ => start.clone().join(
            if is_rising {
                Operator::Add
            } else {
                Operator::Subtract
            },
            Expr::Variable(id),
        ),
    };
    walk.assign(walk.text_of(left), Some(index));
    let (from, to) = if is_rising {
        (start, end)
    } else {
        (end, start)
    };
    Some(
        to.join(Operator::Subtract, from)
            .plus(i64::from(sign == "<=" || sign == ">=")),
    )
}
