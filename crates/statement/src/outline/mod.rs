//! How a program reads its input, from its syntax tree.
//!
//! An outline is only a proposal. Wherever the source can be taken in several ways it offers them all,
//! and the samples decide.

mod cpp;
mod macros;
mod python;

use std::collections::HashMap;
use std::rc::Rc;

use tree_sitter::{Node, Tree};

use crate::expr::{Expr, Id, Operator};
use crate::layout::{Count, Item, Layout, ReadAs};

const LONGEST_SOURCE: usize = 1 << 20;
/// In nodes visited, since inlining can multiply them. A visit may scan its node's text.
const MOST_WORK: usize = 400_000;
const BYTES_PER_VISIT: usize = 16;
/// Loops and branches copy the variables, and the search copies the fields for each arm.
const MOST_VARIABLES: usize = 200;
const MOST_FIELDS: usize = 5000;
const MOST_ARMS: usize = 60;
const DEEPEST_NODE: usize = 120;
/// What it costs to doubt the count that the source gives.
const DOUBT: f64 = 3.0;

/// A program's source, and a parser for its language.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    /// The main file.
    pub text: &'a str,
    /// Otherwise it is C or C++.
    pub is_python: bool,
    /// Parses a text of that language.
    pub parse: &'a dyn Fn(&str) -> Option<Tree>,
}

pub struct Outline {
    pub layout: Layout,
    /// Whether the program reads line by line.
    pub knows_lines: bool,
    /// The letters and words that it compares something with.
    pub compared: Vec<String>,
}

impl Outline {
    /// That of a program of which nothing is known.
    pub fn anything() -> Outline {
        let mut layout = Layout::default();
        layout.items = vec![Item::Hole(layout.new_id())];
        Outline {
            layout,
            knows_lines: true,
            compared: Vec::new(),
        }
    }

    /// `closing_line` is the one that the samples share, which may be a sentinel.
    pub fn of(program: Program, closing_line: Option<Vec<String>>) -> Option<Outline> {
        (program.text.len() <= LONGEST_SOURCE).then_some(())?;
        let text = match program.is_python {
            true => program.text.to_owned(),
            false => macros::expanded(program.text),
        };
        let tree = (program.parse)(&text)?;
        let mut walk = Walk {
            text: &text,
            closing_line,
            ..Walk::default()
        };
        let (items, knows_lines) = match program.is_python {
            true => python::outline(&mut walk, tree.root_node()),
            false => (cpp::outline(&mut walk, tree.root_node()), false),
        };
        let compares = |node: &Node| {
            matches!(node.kind(), "comparison_operator" | "case_statement")
                || walk.part(*node, "operator") == "=="
        };
        let compared = descendants(tree.root_node())
            .filter(compares)
            .flat_map(children)
            .flat_map(children)
            .filter(|node| matches!(node.kind(), "string_content" | "character"))
            .map(|node| walk.text_of(node).to_owned())
            .collect();
        walk.layout.items = Some(items).filter(|items| !items.is_empty())?;
        Some(Outline {
            layout: walk.layout,
            knows_lines,
            compared,
        })
    }
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk())
        .filter(|child| child.kind() != "comment")
        .collect()
}

fn child<'a>(node: Node<'a>, name: &str) -> Option<Node<'a>> {
    node.child_by_field_name(name)
}

/// Those of the child that has this name.
fn children_of<'a>(node: Node<'a>, name: &str) -> Vec<Node<'a>> {
    child(node, name).map(children).unwrap_or_default()
}

fn of_kind<'a>(
    nodes: impl IntoIterator<Item = Node<'a>>,
    kind: &str,
) -> impl Iterator<Item = Node<'a>> {
    nodes.into_iter().filter(move |node| node.kind() == kind)
}

fn has_any(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.contains(word))
}

/// The node and all below it, in the order of the text.
fn descendants(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    descendants_within(node, |_| true)
}

/// The same, but not below a node that is not to be entered.
fn descendants_within(
    node: Node<'_>,
    enters: impl Fn(Node) -> bool,
) -> impl Iterator<Item = Node<'_>> {
    let mut waiting = vec![node];
    std::iter::from_fn(move || {
        let node = waiting.pop()?;
        let is_entered = enters(node);
        waiting.extend(children(node).into_iter().rev().filter(|_| is_entered));
        Some(node)
    })
}

/// What the walks of both languages keep.
#[derive(Default)]
struct Walk<'a> {
    text: &'a str,
    closing_line: Option<Vec<String>>,
    layout: Layout,
    /// The variables whose values are known in terms of fields.
    known: HashMap<&'a str, Expr>,
    functions: HashMap<&'a str, Node<'a>>,
    calls: Vec<&'a str>,
    depth: usize,
    work: usize,
}

impl<'a> Walk<'a> {
    fn text_of(&self, node: Node) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn part(&self, node: Node, name: &str) -> &'a str {
        child(node, name).map_or("", |part| self.text_of(part))
    }

    /// The text of the first node of this kind in it.
    fn first(&self, node: Node, kind: &str) -> Option<&'a str> {
        Some(self.text_of(of_kind(descendants(node), kind).next()?))
    }

    /// Walks code that may not run. What it assigns is forgotten unless it reads.
    fn tentatively(&mut self, step: impl FnOnce(&mut Self) -> Vec<Item>) -> Vec<Item> {
        let before = self.known.clone();
        let items = step(self);
        if items.is_empty() {
            self.known = before;
        }
        items
    }

    /// Counts the work of scanning a node.
    fn scan(&mut self, node: Option<Node>) {
        self.work += node.map_or(0, |node| node.byte_range().len() / BYTES_PER_VISIT);
    }

    /// Does a step of the walk, unless the source is too deep or too long for it.
    fn descend(&mut self, node: Node, step: impl FnOnce(&mut Self) -> Vec<Item>) -> Vec<Item> {
        self.work += 1;
        self.scan(Some(node));
        if self.depth > DEEPEST_NODE
            || self.work > MOST_WORK
            || self.layout.fields.len() > MOST_FIELDS
        {
            return Vec::new();
        }
        self.depth += 1;
        let items = step(self);
        self.depth -= 1;
        items
    }

    /// Walks the body of one of the program's own functions in place of its call.
    fn inline(
        &mut self,
        name: &'a str,
        parameters: &[&'a str],
        arguments: &[Node],
        body: impl FnOnce(&mut Self) -> Vec<Item>,
    ) -> Vec<Item> {
        if self.calls.contains(&name) {
            return Vec::new();
        }
        let values = Vec::from_iter(arguments.iter().map(|&argument| self.expr(argument)));
        self.calls.push(name);
        let items = self.tentatively(|walk| {
            for (name, value) in parameters.iter().zip(values) {
                walk.assign(name, value);
            }
            body(walk)
        });
        self.calls.pop();
        items
    }

    fn assign(&mut self, name: &'a str, value: Option<Expr>) {
        let has_room = self.known.len() < MOST_VARIABLES || self.known.contains_key(name);
        // A value that is made of earlier ones can double with each line.
        match value.filter(|value| has_room && value.text_without_names().len() < 40) {
            Some(value) => self.known.insert(name, value),
            None => self.known.remove(name),
        };
    }

    /// Follows `x += y` and its like.
    fn update(&mut self, name: &'a str, sign: &str, operand: Option<Expr>) {
        let value = match sign.strip_suffix('=').filter(|sign| !sign.is_empty()) {
            None => operand,
            Some(sign) => combined(self.known.get(name).cloned(), sign, operand),
        };
        self.assign(name, value);
    }

    fn field(&mut self, name: Option<&'a str>, read_as: ReadAs) -> Item {
        let id = self.layout.add(name, read_as);
        if let Some(name) = name {
            self.assign(name, Some(Expr::Variable(id)));
        }
        Item::Field(id)
    }

    fn expr(&self, node: Node) -> Option<Expr> {
        let inner = |name| self.expr(child(node, name)?);
        match node.kind() {
            _ if node.byte_range().len() > 60 => None,
            "identifier" => self.known.get(self.text_of(node)).cloned(),
            "integer" | "number_literal" => {
                let digits = self.text_of(node).trim_end_matches(['l', 'L', 'u', 'U']);
                digits.parse().ok().map(Expr::of)
            }
            "parenthesized_expression" => self.expr(node.named_child(0)?),
            "cast_expression" => inner("value"),
            "binary_operator" | "binary_expression" => {
                combined(inner("left"), self.part(node, "operator"), inner("right"))
            }
            _ => None,
        }
    }

    fn either(&mut self, options: Vec<(f64, Vec<Item>)>) -> Item {
        Item::Either(self.layout.new_id(), options.into())
    }

    /// A loop whose count the source gives, or does not.
    fn counted(&mut self, id: Id, count: Option<Expr>, body: Vec<Item>) -> Vec<Item> {
        // As a template's `t = 1` gives.
        if body.is_empty() || count == Some(Expr::of(1)) {
            return body;
        }
        let with = |count: Count| vec![Item::Loop(id, count, body.clone())];
        let (for_any, for_word) = count.as_ref().map_or((0.0, DOUBT), |_| (DOUBT, 1.3));
        let mut options = vec![(for_any, with(Count::Unknown))];
        options.extend(count.clone().map(|count| (0.0, with(Count::Of(count)))));
        if let [Item::Field(letter)] = body[..] {
            let word = self.layout.add(None, ReadAs::Word);
            self.layout.fields[word].names = self.layout.fields[letter].names.clone();
            self.layout.fields[word].length = count;
            options.push((for_word, vec![Item::Field(word)]));
        }
        vec![self.either(options)]
    }

    /// A loop that ends on what it reads, or on the end of the input.
    fn open(&mut self, id: Id, body: Vec<Item>, tests_a_value: bool) -> Vec<Item> {
        if body.is_empty() {
            return body;
        }
        let with = |count: Count| vec![Item::Loop(id, count, body.clone())];
        let closing = self.closing_line.clone().map(Count::Until);
        let mut sentinels =
            Vec::from([&["0"][..], &["-1"], &["0", "0"], &["-1", "-1"]].map(Count::until));
        sentinels.retain(|usual| Some(usual) != closing.as_ref());
        let sentinels = closing
            .into_iter()
            .chain(sentinels)
            .filter(|_| tests_a_value);
        let mut options = Vec::from_iter(sentinels.map(|count| (0.0, with(count))));
        options.extend([
            (if tests_a_value { 1.3 } else { 0.0 }, with(Count::ToEnd)),
            (DOUBT, with(Count::Unknown)),
            (0.0, body.clone()),
        ]);
        vec![self.either(options)]
    }

    /// Whether a loop's condition, or a condition in it that leaves it, compares a field with a literal.
    fn tests_a_value(&self, condition: Option<Node<'a>>, body: Node<'a>) -> bool {
        let leaves = |node: &Node| {
            let arm = self.part(*node, "consequence");
            arm.len() < 40 && has_any(arm, &["break", "return", "exit"])
        };
        let exits = of_kind(children(body), "if_statement").filter(leaves);
        let mut exits = exits.filter_map(|exit| child(exit, "condition"));
        let is_read = |node: Node| {
            has_any(self.text_of(node), &["scanf", "cin"])
                && (node.kind() == "call_expression" || self.part(node, "operator") == ">>")
        };
        let has_variable = |condition| {
            let nodes = descendants_within(condition, |node| !is_read(node));
            of_kind(nodes, "identifier").any(|name| self.text_of(name) != "EOF")
        };
        condition.is_some_and(has_variable) || exits.any(has_variable)
    }

    /// The arms of a branch, of which some read.
    fn branch(&mut self, mut arms: Vec<Vec<Item>>, is_within_a_line: bool) -> Vec<Item> {
        arms.retain(|arm| !arm.is_empty());
        arms.truncate(MOST_ARMS);
        if arms.is_empty() {
            return Vec::new();
        }
        // One arm that fits every line is a guard. Several are commands, even if they look alike.
        let (for_arm, for_rest) = match is_within_a_line && arms.len() > 1 {
            true => (2.0 * DOUBT, 0.0),
            false => (0.0, 1.3),
        };
        let mut options = Vec::from_iter(arms.iter().map(|arm| (for_arm, arm.clone())));
        options.push((for_arm + DOUBT, Vec::new()));
        if is_within_a_line {
            let rest = self.layout.new_id();
            let name = |item: &Item| self.layout.fields[item.id()?].names.first().cloned();
            let names = |arm: &Vec<Item>| arm.iter().map(name).collect::<Option<Vec<Rc<str>>>>();
            self.layout.fields[rest].arms = arms.iter().filter_map(names).collect();
            options.push((for_rest, vec![Item::Rest(rest)]));
        }
        vec![self.either(options)]
    }
}

fn combined(left: Option<Expr>, sign: &str, right: Option<Expr>) -> Option<Expr> {
    let (left, right) = left.zip(right)?;
    let power = |exponent| Expr::of(2).join(Operator::Power, exponent);
    Some(match sign {
        "<<" if left.integer() == Some(1) => power(right),
        "<<" => left.join(Operator::Multiply, power(right)),
        ">>" => left.join(Operator::Divide, power(right)),
        _ => left.join(Operator::named(sign)?, right),
    })
}
