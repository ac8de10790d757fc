//! Small changes to one line, made on the syntax tree.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use banrye_oracle::Language;
use tree_sitter::Node;

use super::tables::{OPERATIONS, OPERATORS, PYTHON_WRAPPERS, VALUES, WORDS, WRAPPERS};

use crate::syntax::{Syntax, number};

const MOST_NAMES: usize = 14;
const MOST_NAMES_IN_CONDITIONS: usize = 6;
const MOST_MODULI: usize = 4;
const MOST_CONSTANTS: usize = 12;
const MOST_EDITS: usize = 100_000;
/// A longer line is a table or generated, and would take all of the time.
const LONGEST_LINE: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Logic,
    /// A type or a product gets more bits.
    Width,
    /// An array or a limit gets more room.
    Room,
}

#[derive(Clone)]
pub struct Edit {
    pub line: u32,
    /// The first line of the statement that holds it.
    pub statement_line: u32,
    pub bytes: Range<usize>,
    pub new: String,
    pub cost: u8,
    pub kind: Kind,
}

impl Edit {
    pub fn applied_to(&self, text: &str) -> String {
        [
            &text[..self.bytes.start],
            &self.new,
            &text[self.bytes.end..],
        ]
        .concat()
    }
}

/// All the edits of the lines that are `wanted`. `words` come from failing inputs and their answers.
pub fn edits(
    syntax: &Syntax,
    words: &[String],
    wanted: &dyn Fn(u32, u32) -> bool,
    has_time: &dyn Fn() -> bool,
) -> Vec<Edit> {
    let mut editor = Editor {
        syntax,
        words,
        is_python: syntax.language == Language::Python,
        variables: Vec::new(),
        scopes: Vec::new(),
        constants: BTreeSet::new(),
        strings: BTreeSet::new(),
        names: Vec::new(),
        moduli: BTreeSet::new(),
        line_ends: syntax.text.match_indices('\n').map(|(at, _)| at).collect(),
        statement_line: 0,
        edits: Vec::new(),
    };
    for node in syntax.nodes().take_while(|_| has_time()) {
        let text = syntax.text_of(node);
        let is_modulus = || {
            text.to_lowercase().contains("mod")
                || syntax.text[..node.start_byte()].trim_end().ends_with('%')
        };
        if (node.kind() == "identifier" && is_variable(node) || syntax.constant(node).is_some())
            && is_modulus()
        {
            editor.moduli.insert(text);
        }
        match node.kind() {
            "identifier" if is_variable(node) => {
                editor.variables.push((node.start_byte(), text));
                editor
                    .scopes
                    .extend(scope_of(node).map(|scope| (text, scope)));
            }
            "string_content" | "character" => _ = editor.strings.insert(text),
            _ if syntax.constant(node).is_some_and(|value| value > 1)
                && node
                    .parent()
                    .is_some_and(|parent| syntax.constant(parent).is_none()) =>
            {
                _ = editor.constants.insert(text)
            }
            _ => {}
        }
    }
    let lengths: Vec<usize> = syntax.text.lines().map(str::len).collect();
    for node in syntax.nodes() {
        if !has_time() || editor.edits.len() > MOST_EDITS {
            break;
        }
        let statement = ancestors(node).find(|outer| is_statement(*outer));
        editor.statement_line = line_of(statement.unwrap_or(node));
        let is_import = statement.is_some_and(|statement| statement.kind().contains("import"));
        if wanted(line_of(node), editor.statement_line)
            && !is_import
            && lengths
                .get(node.start_position().row)
                .is_some_and(|&length| length <= LONGEST_LINE)
        {
            editor.visit(node);
        }
    }
    // A compiler reports an unknown name only once, so each would cost a build of all the edits.
    let has_library = editor.is_python
        || syntax.text.contains("bits/stdc++") && syntax.text.contains("namespace std");
    let unknown = Vec::from_iter(
        ["min(", "max(", "abs("]
            .into_iter()
            .filter(|call| !has_library && !syntax.text.contains(&format!(" {call}"))),
    );
    editor
        .edits
        .retain(|edit| !unknown.iter().any(|call| edit.new.starts_with(call)));
    let mut seen = HashSet::new();
    editor.edits.sort_by_key(|edit| edit.cost);
    editor
        .edits
        .retain(|edit| seen.insert((edit.bytes.clone(), edit.new.clone())));
    editor.edits
}

pub fn ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(Some(node), Node::parent)
}

pub fn is_field(node: Node, field: &str) -> bool {
    node.parent()
        .and_then(|parent| parent.child_by_field_name(field))
        == Some(node)
}

fn line_of(node: Node) -> u32 {
    node.start_position().row as u32 + 1
}

fn is_statement(node: Node) -> bool {
    node.kind().ends_with("_statement") || ["declaration", "elif_clause"].contains(&node.kind())
}

fn parent_kind<'a>(node: Node<'a>) -> &'a str {
    node.parent().map_or("", |parent| parent.kind())
}

/// Whether an identifier names a value, and not a function, a member or a module.
fn is_variable(node: Node) -> bool {
    let is_named_thing = ["function", "attribute", "name"]
        .iter()
        .any(|field| is_field(node, field))
        && parent_kind(node) != "preproc_def";
    !is_named_thing
        && !["dotted_name", "function_declarator", "using_declaration"].contains(&parent_kind(node))
}

/// Whether it is assigned to or declared.
fn is_target(node: Node) -> bool {
    let assigns = parent_kind(node).contains("assignment") || parent_kind(node).starts_with("for_");
    assigns && is_field(node, "left")
        || is_field(node, "declarator")
        || [
            "pattern_list",
            "tuple_pattern",
            "parameters",
            "update_expression",
            "declaration",
        ]
        .contains(&parent_kind(node))
}

/// What a declaration covers. Any other use may be of a macro's variable, and vouches for its own block.
fn scope_of(name: Node) -> Option<Range<usize>> {
    let scopes = [
        "compound_statement",
        "for_statement",
        "for_range_loop",
        "function_definition",
        "translation_unit",
    ];
    let declarator = ancestors(name)
        .take_while(|inner| {
            is_field(*inner, "declarator") || parent_kind(*inner) == "structured_binding_declarator"
        })
        .last();
    let scope = ancestors(name)
        .find(|outer| scopes.contains(&outer.kind()) || outer.kind() == "lambda_expression")?;
    Some(declarator.map_or(name.start_byte(), |declarator| declarator.end_byte())..scope.end_byte())
}

struct Editor<'a> {
    syntax: &'a Syntax,
    words: &'a [String],
    is_python: bool,
    /// Each use of a variable, and where.
    variables: Vec<(usize, &'a str)>,
    /// In C and C++, where each variable can be named.
    scopes: Vec<(&'a str, Range<usize>)>,
    constants: BTreeSet<&'a str>,
    strings: BTreeSet<&'a str>,
    /// The variables that are used nearest to the node in hand.
    names: Vec<&'a str>,
    moduli: BTreeSet<&'a str>,
    line_ends: Vec<usize>,
    statement_line: u32,
    edits: Vec<Edit>,
}

impl<'a> Editor<'a> {
    fn text(&self, node: Node) -> &'a str {
        self.syntax.text_of(node)
    }

    fn change(&mut self, bytes: Range<usize>, new: String, cost: u8, kind: Kind) {
        if self
            .syntax
            .text
            .get(bytes.clone())
            .is_some_and(|old| old != new && !old.contains('\n'))
            && !new.contains('\n')
        {
            self.edits.push(Edit {
                line: self.line_ends.partition_point(|&end| end < bytes.start) as u32 + 1,
                statement_line: self.statement_line,
                bytes,
                new,
                cost,
                kind,
            });
        }
    }

    fn replace(&mut self, node: Node, new: impl Into<String>, cost: u8) {
        self.change(node.byte_range(), new.into(), cost, Kind::Logic);
    }

    /// `new` is a sum, so it may need brackets.
    fn replace_by_sum(&mut self, node: Node, new: String, cost: u8) {
        let parent = node.parent().filter(|parent| {
            OPERATIONS.contains(&parent.kind())
                || is_field(node, "value") && parent.kind() == "subscript"
        });
        let is_loose = |parent: Node| {
            parent
                .child_by_field_name("operator")
                .is_some_and(|operator| {
                    ["+", "<", "<=", ">", ">=", "==", "!="].contains(&operator.kind())
                })
        };
        self.replace(
            node,
            if parent.is_none_or(is_loose) {
                new
            } else {
                format!("({new})")
            },
            cost,
        );
    }

    fn visit(&mut self, node: Node<'a>) {
        if node.is_named() {
            let here = self
                .variables
                .partition_point(|&(at, _)| at < node.start_byte());
            let mut uses = self.variables
                [here.saturating_sub(150)..self.variables.len().min(here + 50)]
                .to_vec();
            uses.sort_by_key(|&(at, _)| {
                if at < node.start_byte() {
                    node.start_byte() - at
                } else {
                    3 * (at - node.start_byte())
                }
            });
            let mut seen = HashSet::new();
            let is_visible = |name: &&str| {
                self.is_python
                    || self
                        .scopes
                        .iter()
                        .any(|(own, scope)| own == name && scope.contains(&node.start_byte()))
            };
            self.names = uses
                .into_iter()
                .map(|(_, name)| name)
                .filter(|name| seen.insert(*name) && is_visible(name))
                .take(MOST_NAMES)
                .collect();
        }
        self.token(node);
        match node.kind() {
            "integer" | "number_literal" | "float" | "preproc_arg" => self.literal(node),
            "string_content" | "character" => self.string(node),
            "identifier" if is_variable(node) => self.variable(node),
            "binary_operator"
            | "binary_expression"
            | "boolean_operator"
            | "comparison_operator" => self.operation(node),
            "not_operator" | "unary_operator" | "unary_expression" => node
                .named_child(0)
                .into_iter()
                .for_each(|operand| self.replace(node, self.text(operand), 3)),
            "argument_list" | "list" | "tuple" | "expression_list" | "pattern_list"
            | "initializer_list" | "slice" => self.list(node),
            "subscript" | "subscript_expression" => _ = self.transpose(node),
            "primitive_type"
                if ["int", "float"].contains(&self.text(node))
                    && parent_kind(node) != "sized_type_specifier"
                    && !self.syntax.text[node.end_byte()..]
                        .trim_start()
                        .starts_with("main") =>
            {
                let wider = if self.text(node) == "int" {
                    "long long"
                } else {
                    "double"
                };
                self.change(node.byte_range(), wider.into(), 3, Kind::Width);
            }
            _ => {}
        }
        if VALUES.contains(&node.kind())
            && !is_target(node)
            && parent_kind(node) != "expression_statement"
            && (node.kind() != "identifier" || is_variable(node))
        {
            self.value(node);
        }
        let is_c_condition = is_field(node, "value") && parent_kind(node) == "condition_clause";
        if is_field(node, "condition") && node.kind() != "condition_clause"
            || is_c_condition
            || parent_kind(node) == "if_clause" && node.is_named()
        {
            self.condition(node);
        }
        if is_statement(node) {
            self.statement(node);
        }
    }

    fn token(&mut self, node: Node) {
        let text = self.text(node);
        if node.child_count() > 0 && node.is_named()
            || ["string_content", "template_argument_list", "primitive_type"]
                .iter()
                .any(|kind| [node.kind(), parent_kind(node)].contains(kind))
        {
            return;
        }
        let is_c_declaration = parent_kind(node).contains("declarator");
        for (group, cost) in OPERATORS
            .into_iter()
            .chain(WORDS.map(|group| (group, 2)))
            .filter(|(group, _)| group.contains(&text) && !is_c_declaration)
        {
            let is_known = |other: &&&str| {
                self.is_python
                    || ![
                        "//", "//=", "**", "pass", "exit()", "elif", "sum", "set", "list", "sorted",
                    ]
                    .contains(other)
            };
            for other in Vec::from_iter(group.iter().filter(is_known)) {
                self.replace(node, *other, cost);
            }
        }
    }

    fn literal(&mut self, node: Node) {
        let text = self
            .text(node)
            .split("//")
            .next()
            .unwrap_or_default()
            .trim_end();
        let Some(value) = number(text).filter(|value| value.abs() < 1 << 100) else {
            return;
        };
        let bytes = node.start_byte()..node.start_byte() + text.len();
        let suffix = if self.is_python {
            ""
        } else {
            &text[text.trim_end_matches(['l', 'L', 'u', 'U']).len()..]
        };
        let near = [
            (value + 1, 1),
            (value - 1, 1),
            (0, 3),
            (1, 3),
            (-1, 4),
            (value + 2, 4),
            (value - 2, 4),
            (value / 2, 5),
            (value / 10, 4),
            (-value, 4),
        ];
        for (new, cost) in near {
            self.change(bytes.clone(), format!("{new}{suffix}"), cost, Kind::Logic);
        }
        for (new, cost) in [
            (value + 5, 3),
            (2 * value, 2),
            (10 * value, 2),
            (100 * value, 4),
            (1000 * value, 5),
        ]
        .into_iter()
        .filter(|_| value > 1)
        {
            self.change(bytes.clone(), format!("{new}{suffix}"), cost, Kind::Room);
        }
        let huge = if self.is_python {
            "10**18"
        } else {
            "1000000000000000000LL"
        };
        let whole = ancestors(node)
            .take_while(|outer| self.syntax.constant(*outer).is_some())
            .last()
            .unwrap_or(node);
        self.replace(whole, huge, if value > 99 || whole != node { 3 } else { 5 });
        self.replace(whole, format!("-{huge}"), 5);
        let others = self
            .constants
            .iter()
            .take(MOST_CONSTANTS)
            .map(|other| (other.to_string(), 5));
        let answers = self
            .words
            .iter()
            .filter(|word| value > 9 && number(word).is_some())
            .map(|word| (word.clone(), 6));
        let names = self.names.iter().map(|name| (name.to_string(), 5));
        for (new, cost) in Vec::from_iter(others.chain(answers).chain(names)) {
            self.replace(node, new, cost);
        }
        if !self.is_python && suffix.is_empty() && parent_kind(node) == "binary_expression" {
            self.change(bytes, format!("{text}LL"), 2, Kind::Width);
        }
    }

    fn string(&mut self, node: Node) {
        let text = self.text(node);
        let is_plain = |word: &String| {
            !word.contains(['"', '\'', '\\', '{', '}'])
                && (node.kind() != "character" || word.len() == 1)
        };
        let alike = |word: &str| {
            if word.eq_ignore_ascii_case(text) {
                1
            } else if word.len().abs_diff(text.len()) <= 1 {
                3
            } else {
                5
            }
        };
        let others = self
            .strings
            .iter()
            .take(MOST_CONSTANTS)
            .map(|other| other.to_string())
            .chain(self.words.iter().cloned());
        let variants = [
            text.to_uppercase(),
            text.to_lowercase(),
            text.chars().rev().collect(),
            String::new(),
            " ".into(),
        ];
        for word in Vec::from_iter(others.chain(variants).filter(is_plain)) {
            let cost = alike(&word);
            self.replace(node, word, cost);
        }
    }

    fn variable(&mut self, node: Node) {
        if is_field(node, "declarator") || parent_kind(node) == "parameters" {
            return;
        }
        let own = self.text(node);
        for (rank, name) in self.names.clone().into_iter().enumerate() {
            let is_alike = name.len() == own.len() || name.eq_ignore_ascii_case(own);
            self.replace(
                node,
                name,
                4 - u8::from(is_alike) + u8::from(rank > 6) + u8::from(is_target(node)),
            );
        }
        for constant in ["0", "1"].into_iter().filter(|_| !is_target(node)) {
            self.replace(node, constant, 5);
        }
    }

    fn value(&mut self, node: Node) {
        let text = self.text(node);
        let is_loose = node
            .child_by_field_name("operator")
            .is_some_and(|operator| {
                !["+", "-", "*", "/", "//", "%", "**", ".", "->"].contains(&operator.kind())
            });
        let (term, factor) = (
            if is_loose {
                format!("({text})")
            } else {
                text.to_owned()
            },
            if node.kind().starts_with("binary") {
                format!("({text})")
            } else {
                text.to_owned()
            },
        );
        // Off by one is likeliest in a bound, an index or a whole result.
        let cost = if OPERATIONS.contains(&parent_kind(node)) {
            3
        } else {
            2
        };
        for (change, cost) in [("+ 1", cost), ("- 1", cost), ("+ 2", 6), ("- 2", 6)] {
            self.replace_by_sum(node, format!("{term} {change}"), cost);
        }
        for (new, cost) in [
            (format!("-{factor}"), 5),
            (format!("2 * {factor}"), 5),
            (
                format!("{factor} {} 2", if self.is_python { "//" } else { "/" }),
                6,
            ),
        ] {
            self.replace_by_sum(node, new, cost);
        }
        for modulus in Vec::from_iter(self.moduli.iter().copied().take(MOST_MODULI)) {
            let modulus = if modulus.contains(['+', '*']) {
                format!("({modulus})")
            } else {
                modulus.to_owned()
            };
            self.replace_by_sum(
                node,
                format!("{factor} % {modulus}"),
                if modulus.len() > 2 { 3 } else { 5 },
            );
        }
        for constant in Vec::from_iter(
            self.constants
                .iter()
                .copied()
                .filter(|constant| number(constant).is_some())
                .take(MOST_CONSTANTS),
        ) {
            self.replace_by_sum(node, format!("{factor} % {constant}"), 6);
        }
        for (wrapper, cost) in WRAPPERS.iter().chain(
            PYTHON_WRAPPERS
                .iter()
                .filter(|_| self.syntax.language == Language::Python),
        ) {
            self.replace(node, wrapper.replace('_', text), *cost);
        }
        for name in self.names.clone().into_iter().take(8) {
            self.replace_by_sum(node, format!("{term} + {name}"), 7);
            self.replace_by_sum(node, format!("{term} - {name}"), 7);
            self.replace(node, format!("min({text}, {name})"), 7);
            self.replace(node, format!("max({text}, {name})"), 7);
            if node.kind() != "identifier" {
                self.replace(node, name, 6);
            }
        }
    }

    fn operation(&mut self, node: Node) {
        let (Some(left), Some(right)) = (node.named_child(0), node.named_child(1)) else {
            return;
        };
        let (between, [left, right]) = (
            &self.syntax.text[left.end_byte()..right.start_byte()],
            [left, right].map(|side| self.text(side)),
        );
        self.replace(node, left, 3);
        self.replace(node, right, 3);
        self.replace(node, format!("{right}{between}{left}"), 4);
        match between.trim() {
            "*" if !self.is_python => self.change(
                node.byte_range(),
                format!("1LL * {}", self.text(node)),
                2,
                Kind::Width,
            ),
            "/" | "//" => self.replace(node, format!("({left} + {right} - 1){between}{right}"), 4),
            _ => {}
        }
        // Brackets that were left out, as in `a + b % m`.
        if let Some(outer) = node
            .parent()
            .filter(|outer| outer.kind() == node.kind() && outer.named_child(1) == Some(node))
        {
            let before = &self.syntax.text[outer.start_byte()..node.start_byte()];
            self.replace(outer, format!("({before}{left}){between}{right}"), 4);
        }
    }

    fn list(&mut self, node: Node) {
        let items: Vec<Node> = node.named_children(&mut node.walk()).take(8).collect();
        for (&first, &second) in items.iter().zip(items.iter().skip(1)) {
            let (bytes, between) = (
                first.start_byte()..second.end_byte(),
                &self.syntax.text[first.end_byte()..second.start_byte()],
            );
            for (new, cost) in [
                ([self.text(second), between, self.text(first)].concat(), 3),
                (self.text(first).into(), 5),
                (self.text(second).into(), 4),
            ] {
                self.change(bytes.clone(), new, cost, Kind::Logic);
            }
        }
        let Some(call) = node.parent().filter(|_| node.kind() == "argument_list") else {
            return;
        };
        items
            .iter()
            .for_each(|item| self.replace(call, self.text(*item), 4));
        let (function, end) = (
            call.child(0).map_or("", |function| self.text(function)),
            node.end_byte() - 1,
        );
        match (function, &items[..]) {
            ("range", [only]) => self.replace(*only, format!("1, {}", self.text(*only)), 2),
            (_, _) if function.ends_with("sort") && items.is_empty() => {
                self.change(end..end, "reverse=True".into(), 3, Kind::Logic)
            }
            ("sorted", _) => self.change(end..end, ", reverse=True".into(), 3, Kind::Logic),
            _ => {}
        }
        if let ("range", [only]) = (function, &items[..]) {
            self.replace(*only, format!("1, {} + 1", self.text(*only)), 3);
        }
    }

    /// `a[i][j]` for `a[j][i]`.
    fn transpose(&mut self, node: Node) -> Option<()> {
        let inner = node.child(0).filter(|inner| inner.kind() == node.kind())?;
        let (array, text) = (inner.child(0)?, &self.syntax.text);
        self.replace(
            node,
            [
                self.text(array),
                &text[inner.end_byte()..node.end_byte()],
                &text[array.end_byte()..inner.end_byte()],
            ]
            .concat(),
            3,
        );
        Some(())
    }

    fn condition(&mut self, node: Node) {
        let (text, [not, and, or]) = (
            self.text(node),
            if self.is_python {
                ["not ", "and", "or"]
            } else {
                ["!", "&&", "||"]
            },
        );
        let whole = |inner: String| {
            if node.kind() == "parenthesized_expression" && text.starts_with('(') && not == "!" {
                format!("({inner})")
            } else {
                inner
            }
        };
        self.replace(node, whole(format!("{not}({text})")), 4);
        let names = Vec::from_iter(self.names.iter().copied().take(MOST_NAMES_IN_CONDITIONS));
        let conjunct = if text.contains(&format!(" {or} ")) || text.contains("||") {
            format!("({text})")
        } else {
            text.to_owned()
        };
        for (rank, name) in names.iter().enumerate() {
            for (other, cost) in [("0", 6), ("1", 7)]
                .into_iter()
                .chain(names[rank + 1..].iter().map(|other| (*other, 7)))
            {
                for relation in ["!=", "==", ">", "<", ">=", "<="] {
                    self.replace(
                        node,
                        whole(format!("{conjunct} {and} {name} {relation} {other}")),
                        cost,
                    );
                    self.replace(
                        node,
                        whole(format!("{text} {or} {name} {relation} {other}")),
                        cost + 1,
                    );
                }
            }
        }
    }

    fn statement(&mut self, node: Node) {
        let (text, start, column) = (
            self.text(node),
            node.start_byte(),
            node.start_position().column,
        );
        if [
            "expression_statement",
            "break_statement",
            "continue_statement",
        ]
        .contains(&node.kind())
        {
            self.replace(node, if self.is_python { "pass" } else { ";" }, 3);
        }
        if !self.is_python || !self.syntax.text[start - column..start].trim().is_empty() {
            return;
        }
        let previous = self.syntax.text[..start - column]
            .lines()
            .rev()
            .filter(|line| !line.trim().is_empty())
            .take(12);
        let indents: BTreeSet<&str> = previous
            .map(|line| &line[..line.len() - line.trim_start().len()])
            .collect();
        for indent in indents {
            self.change(start - column..start, indent.into(), 3, Kind::Logic);
        }
        if text.starts_with("print") {
            self.replace(node, format!("{text}; exit()"), 4);
        }
        if node.kind() == "expression_statement" && column > 0 {
            self.replace(node, format!("{text}; break"), 5);
        }
    }
}

/// Raises Python's recursion limit, on the first line that can take another statement before it.
pub fn recursion_limit(syntax: &Syntax) -> Option<Edit> {
    let is_simple = |node: &Node| {
        [
            "expression_statement",
            "import_statement",
            "import_from_statement",
        ]
        .contains(&node.kind())
            && node.start_position().column == 0
    };
    let first = syntax
        .nodes()
        .find(is_simple)
        .filter(|_| !syntax.text.contains("setrecursionlimit"))?;
    Some(Edit {
        line: line_of(first),
        statement_line: line_of(first),
        bytes: first.start_byte()..first.start_byte(),
        new: "import sys; sys.setrecursionlimit(10**7); ".into(),
        cost: 0,
        kind: Kind::Room,
    })
}
