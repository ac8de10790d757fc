//! The reads of a C or C++ program: `cin >>`, `scanf`, `getline`, and readers of its own.

use std::collections::HashMap;

use tree_sitter::Node;

use super::{Walk, child, children, children_of, descendants, has_any, of_kind};
use crate::expr::{Expr, Operator};
use crate::layout::{Item, ReadAs};

const MOST_DIMENSIONS: usize = 8;

pub fn outline<'a>(walk: &mut Walk<'a>, root: Node<'a>) -> Vec<Item> {
    let mut program = Cpp::default();
    for node in descendants(root) {
        let lambda = of_kind(child(node, "value"), "lambda_expression");
        if let Some(function) = lambda.chain(of_kind([node], "function_definition")).next() {
            walk.functions.insert(declared_name(walk, node), function);
        }
    }
    for global in of_kind(children(root), "declaration") {
        program.visit(walk, global, None);
    }
    let main = walk.functions.get("main");
    program.visit_all(walk, main.and_then(|&main| child(main, "body")), None)
}

fn declared_name<'a>(walk: &Walk<'a>, mut node: Node<'a>) -> &'a str {
    let referred = |node: Node<'a>| {
        node.named_child(0)
            .filter(|_| node.kind() == "reference_declarator")
    };
    while let Some(inner) = child(node, "declarator").or(referred(node)) {
        node = inner;
    }
    walk.text_of(node)
}

/// The variable that a node's value goes to.
type Target<'a> = Option<&'a str>;

#[derive(Default)]
struct Cpp<'a> {
    types: HashMap<&'a str, ReadAs>,
    /// The sizes of each container, outermost first.
    sizes: HashMap<&'a str, Vec<Option<Expr>>>,
    /// The container that a loop's variable runs over.
    containers: HashMap<&'a str, &'a str>,
}

impl<'a> Cpp<'a> {
    fn visit(&mut self, walk: &mut Walk<'a>, node: Node<'a>, target: Target<'a>) -> Vec<Item> {
        walk.descend(node, |walk| match node.kind() {
            "lambda_expression" => Vec::new(),
            "declaration" => self.declaration(walk, node),
            "binary_expression"
                if walk.part(node, "operator") == ">>" && is_from_cin(walk, node) =>
            {
                let mut items = self.part(walk, node, "left", None);
                let right =
                    child(node, "right").filter(|_| !walk.part(node, "right").ends_with("ws"));
                items.extend(right.map(|right| self.read(walk, right, None)));
                items
            }
            "assignment_expression" => {
                let name = child(node, "left").map(|left| self.name(walk, left));
                let items = self.part(walk, node, "right", name);
                if items.is_empty() {
                    let value = child(node, "right").and_then(|right| walk.expr(right));
                    walk.update(walk.part(node, "left"), walk.part(node, "operator"), value);
                }
                items
            }
            "update_expression" => {
                let sign = format!("{}=", &walk.part(node, "operator")[..1]);
                walk.update(walk.part(node, "argument"), &sign, Some(Expr::of(1)));
                Vec::new()
            }
            "call_expression" => self.call(walk, node, target),
            "for_statement" | "while_statement" | "do_statement" => self.repeat(walk, node),
            "for_range_loop" => self.range_loop(walk, node),
            "if_statement" | "switch_statement" => self.branch(walk, node),
            _ => self.visit_all(walk, children(node), target),
        })
    }

    fn visit_all(
        &mut self,
        walk: &mut Walk<'a>,
        nodes: impl IntoIterator<Item = Node<'a>>,
        target: Target<'a>,
    ) -> Vec<Item> {
        let visit = |node| self.visit(walk, node, target);
        nodes.into_iter().flat_map(visit).collect()
    }

    fn part(
        &mut self,
        walk: &mut Walk<'a>,
        node: Node<'a>,
        name: &str,
        to: Target<'a>,
    ) -> Vec<Item> {
        self.visit_all(walk, child(node, name), to)
    }

    /// `a` for `&a[i]`, and `x` for `p[i].x`.
    fn name(&self, walk: &Walk<'a>, node: Node<'a>) -> &'a str {
        let name = match walk.first(node, "field_identifier") {
            None | Some("first" | "second") => walk.first(node, "identifier").unwrap_or_default(),
            Some(member) => member,
        };
        self.containers.get(name).copied().unwrap_or(name)
    }

    fn read(&mut self, walk: &mut Walk<'a>, target: Node<'a>, read_as: Option<ReadAs>) -> Item {
        let name = self.name(walk, target);
        let read_as = read_as.or(self.types.get(name).copied());
        walk.field(Some(name), read_as.unwrap_or_default())
    }

    fn declaration(&mut self, walk: &mut Walk<'a>, node: Node<'a>) -> Vec<Item> {
        let kind = walk.part(node, "type");
        let read_as = match () {
            () if has_any(kind, &["pair", "tuple"]) => ReadAs::Unknown,
            () if has_any(kind, &["string", "char"]) => ReadAs::Word,
            () if has_any(kind, &["int", "long", "ll", "double"]) => ReadAs::Number,
            () => ReadAs::Unknown,
        };
        let mut items = Vec::new();
        for declarator in node.children_by_field_name("declarator", &mut node.walk()) {
            let name = declared_name(walk, declarator);
            self.types.insert(name, read_as);
            self.containers.remove(name);
            // `vector<int> a(n)` parses as a function's declaration.
            let size = |node: Node| match node.kind() {
                "argument_list" => Some(walk.expr(node.named_child(0)?)),
                "parameter_list" => {
                    Some(walk.known.get(walk.text_of(node.named_child(0)?)).cloned())
                }
                "array_declarator" => Some(walk.expr(child(node, "size")?)),
                _ => None,
            };
            let sizes = descendants(declarator).filter_map(size);
            self.sizes
                .insert(name, sizes.take(MOST_DIMENSIONS).collect());
            let reads = self.part(walk, declarator, "value", Some(name));
            if reads.is_empty() {
                let value = child(declarator, "value").and_then(|value| walk.expr(value));
                walk.assign(name, value);
            }
            items.extend(reads);
        }
        items
    }

    fn call(&mut self, walk: &mut Walk<'a>, node: Node<'a>, target: Target<'a>) -> Vec<Item> {
        let called = walk.part(node, "function");
        let path = called.split('<').next().unwrap_or_default();
        let name = path.rsplit(['.', ':', '>']).next().unwrap_or_default();
        let owner = called.split_once(['.', '[']).map(|(owner, _)| owner);
        let arguments = children_of(node, "arguments");
        let function = walk.functions.get(name).copied();
        let [declarator, body] = ["declarator", "body"].map(|part| child(function?, part));
        match (name, &arguments[..], body) {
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
                let mut items = self.visit_all(walk, arguments.clone(), owner.or(target));
                walk.scan(declarator);
                let parts = declarator.into_iter().flat_map(descendants);
                let parameters = of_kind(parts, "parameter_declaration");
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
        let (mut items, format) = (Vec::new(), format.trim_matches('"').replace("[^\\n]", "L"));
        for word in format.replace("\\n", " ").split_whitespace() {
            let mut conversions = Vec::from_iter(word.split('%').skip(1));
            conversions.retain(|conversion| !conversion.starts_with("*c"));
            let has_mark = conversions
                .concat()
                .contains([':', '/', '-', '.', ',', '(', ')']);
            let is_one_word = !word.starts_with('%') || has_mark;
            for (nth, conversion) in conversions.into_iter().enumerate() {
                let kind = conversion.trim_start_matches(|letter: char| letter.is_ascii_digit());
                let read_as = match kind {
                    "L" => ReadAs::Text,
                    _ if is_one_word || kind.starts_with(['s', 'c', '[']) => ReadAs::Word,
                    _ => ReadAs::Number,
                };
                let target = (!conversion.starts_with('*')).then(|| targets.split_off_first());
                items.extend((nth == 0 || !is_one_word).then(|| match target.flatten() {
                    Some(&target) => self.read(walk, target, Some(read_as)),
                    None => walk.field(None, read_as),
                }));
            }
        }
        items
    }

    fn repeat(&mut self, walk: &mut Walk<'a>, node: Node<'a>) -> Vec<Item> {
        let mut items = self.part(walk, node, "initializer", None);
        let Some(body) = child(node, "body") else {
            return items;
        };
        let (id, update) = (walk.layout.new_id(), walk.part(node, "update"));
        let condition = child(node, "condition").map(|test| child(test, "value").unwrap_or(test));
        let (mut count, mut is_open) = (None, false);
        let reads = walk.tentatively(|walk| {
            count = condition.and_then(|condition| count_of(walk, condition, update, id));
            let mut reads = self.visit_all(walk, condition.filter(|_| count.is_none()), None);
            is_open = !reads.is_empty() || count.is_none() && update.is_empty();
            reads.extend(self.visit(walk, body, None));
            reads
        });
        items.extend(match is_open || condition.is_none() {
            true => walk.open(id, reads, walk.tests_a_value(condition, body)),
            false => walk.counted(id, count, reads),
        });
        items
    }

    fn range_loop(&mut self, walk: &mut Walk<'a>, node: Node<'a>) -> Vec<Item> {
        let (variable, container) = (declared_name(walk, node), walk.part(node, "right"));
        let sizes = self.sizes.get(container).cloned().unwrap_or_default();
        let inner = sizes.iter().skip(1).cloned().collect();
        self.sizes.insert(variable, inner);
        let outermost = *self.containers.get(container).unwrap_or(&container);
        self.containers.insert(variable, outermost);
        let (id, body) = (walk.layout.new_id(), self.part(walk, node, "body", None));
        self.containers.remove(variable);
        walk.counted(id, sizes.into_iter().next().flatten(), body)
    }

    fn branch(&mut self, walk: &mut Walk<'a>, node: Node<'a>) -> Vec<Item> {
        let mut items = self.part(walk, node, "condition", None);
        let (mut arms, mut next) = (Vec::new(), Some(node));
        while let Some(node) = next.take() {
            match node.kind() {
                "switch_statement" => arms.extend(children_of(node, "body")),
                "if_statement" => {
                    arms.extend(child(node, "consequence"));
                    next = children_of(node, "alternative").pop();
                }
                _ => arms.push(node),
            }
        }
        let read = |arm| walk.tentatively(|walk| self.visit(walk, arm, None));
        let arms = arms.into_iter().map(read).collect();
        items.extend(walk.branch(arms, true));
        items
    }
}

fn is_from_cin(walk: &Walk, node: Node) -> bool {
    let stream = walk.text_of(node).split('>').next().unwrap_or_default();
    ["cin", "std::cin", "fin"].contains(&stream.trim())
}

/// A function that makes one number out of characters.
fn is_reader(walk: &Walk, name: &str, body: Node) -> bool {
    let (text, getters) = (
        walk.text_of(body),
        &["getchar", "gc(", "get(", "read", "Read"],
    );
    name != "main"
        && text.len() < 700
        && text.contains("'0'")
        && !text.contains("cin")
        && (has_any(text, getters) || has_any(name, getters))
}

/// How often a loop with this condition and update runs. Its variable becomes known in terms of `id`.
fn count_of<'a>(walk: &mut Walk<'a>, condition: Node<'a>, update: &str, id: usize) -> Option<Expr> {
    let left = child(condition, "left").unwrap_or(condition);
    if left.kind() == "update_expression" {
        let count = walk.expr(child(left, "argument")?)?;
        return Some(count.plus(-i64::from(walk.text_of(left).starts_with('-'))));
    }
    let is_by_one =
        has_any(update, &["++", "--"]) || update.ends_with("= 1") || update.ends_with("=1");
    let start = walk.expr(left).filter(|_| is_by_one)?;
    let end = child(condition, "right").map_or(Some(Expr::of(0)), |end| walk.expr(end))?;
    let (sign, is_rising) = (walk.part(condition, "operator"), update.contains('+'));
    let index = match (is_rising, start.integer()) {
        (true, Some(first)) => Expr::Variable(id).plus(first),
        (true, None) => start.clone().join(Operator::Add, Expr::Variable(id)),
        (false, _) => start.clone().join(Operator::Subtract, Expr::Variable(id)),
    };
    walk.assign(walk.text_of(left), Some(index));
    let count = match is_rising {
        true => end.join(Operator::Subtract, start),
        false => start.join(Operator::Subtract, end),
    };
    Some(count.plus(i64::from(sign == "<=" || sign == ">=")))
}
