//! Small changes to a program, made on the syntax tree.

mod additions;
mod expressions;
mod pairs;
mod statements;
mod tokens;

use std::ops::Range;

use banrye_oracle::Language;
use itertools::Itertools;
use tree_sitter::Node;

pub use self::pairs::pairs_on;
pub use self::statements::recursion_limit;
use super::nodes::{
    ancestors, is_condition, is_member, is_statement, is_target, is_variable, line_of, parent_kind,
};
use super::tables::VALUES;
use super::vocabulary::Vocabulary;
use crate::syntax::Syntax;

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
    /// A variable starts anew.
    Reset,
    /// A statement that prints is dropped.
    Silence,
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
        text[..self.bytes.start].to_owned() + &self.new + &text[self.bytes.end..]
    }
}

/// All the edits of the lines that are `wanted`. `words` come from failing inputs and their answers,
/// and `limits` are the numbers of the problem's.
pub fn edits(
    syntax: &Syntax,
    (words, limits): (&[String], &[i128]),
    wanted: &dyn Fn(u32, u32) -> bool,
    has_time: &dyn Fn() -> bool,
) -> Vec<Edit> {
    let mut editor = Editor {
        syntax,
        words,
        limits,
        is_python: syntax.language == Language::Python,
        vocabulary: &Vocabulary::of(syntax, has_time),
        names: Vec::new(),
        line_ends: syntax.text.match_indices('\n').map(|(at, _)| at).collect(),
        statement_line: 0,
        edits: Vec::new(),
    };
    let lengths: Vec<usize> = syntax.text.lines().map(str::len).collect();
    for node in syntax.nodes() {
        if !has_time() || editor.edits.len() > MOST_EDITS {
            break;
        }
        let statement = ancestors(node).find(|outer| is_statement(*outer));
        editor.statement_line = line_of(statement.unwrap_or(node));
        let is_import = statement.is_some_and(|statement| statement.kind().contains("import"));
        let length = lengths.get(node.start_position().row);
        let is_short = length.is_some_and(|&length| length <= LONGEST_LINE);
        if wanted(line_of(node), editor.statement_line) && !is_import && is_short {
            editor.visit(node);
        }
    }
    editor.pair_alike_edits();
    // A compiler reports an unknown name only once, so each would cost a build of all the edits.
    let has_library = editor.is_python
        || syntax.text.contains("bits/stdc++") && syntax.text.contains("namespace std");
    let mut unknown = vec!["min(", "max(", "abs("];
    unknown.retain(|call| !has_library && !syntax.text.contains(&format!(" {call}")));
    editor
        .edits
        .into_iter()
        .filter(|edit| !unknown.iter().any(|call| edit.new.starts_with(call)))
        .sorted_by_key(|edit| edit.cost)
        .unique_by(|edit| (edit.bytes.clone(), edit.new.clone()))
        .collect()
}

struct Editor<'a> {
    syntax: &'a Syntax,
    words: &'a [String],
    limits: &'a [i128],
    is_python: bool,
    vocabulary: &'a Vocabulary<'a>,
    /// The variables that are used nearest to the node in hand.
    names: Vec<&'a str>,
    line_ends: Vec<usize>,
    statement_line: u32,
    edits: Vec<Edit>,
}

impl<'a> Editor<'a> {
    fn text(&self, node: Node) -> &'a str {
        self.syntax.text_of(node)
    }

    fn python_or_c<T>(&self, python: T, c: T) -> T {
        if self.is_python { python } else { c }
    }

    fn change(&mut self, bytes: Range<usize>, new: String, cost: u8, kind: Kind) {
        let old = self.syntax.text.get(bytes.clone());
        // Nobody writes `% 1` or `+ 0`, though that may pass by dropping a term.
        let operator = self.syntax.text[..bytes.start].trim_end().chars().last();
        if matches!(
            (operator, &*new),
            (Some('%' | '/'), "0" | "1") | (Some('*' | '+' | '-'), "0") | (Some('*'), "1")
        ) {
            return;
        }
        if old.is_some_and(|old| old != new && !old.contains('\n')) {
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

    fn visit(&mut self, node: Node<'a>) {
        if node.is_named() {
            self.names = self
                .vocabulary
                .names_near(node.start_byte(), self.is_python);
        }
        self.token(node);
        match node.kind() {
            "integer" | "number_literal" | "float" | "preproc_arg" => self.literal(node),
            "string_content" | "character" => self.string(node),
            "identifier" if is_variable(node) => self.variable(node),
            "identifier" | "field_identifier" if is_member(node) => self.member(node),
            "binary_operator"
            | "binary_expression"
            | "boolean_operator"
            | "comparison_operator" => self.operation(node),
            "not_operator" | "unary_operator" | "unary_expression" => {
                if let Some(operand) = node.named_child(0) {
                    self.replace(node, self.text(operand), 3);
                }
            }
            "argument_list" | "list" | "tuple" | "expression_list" | "pattern_list"
            | "initializer_list" | "slice" => self.list(node),
            "subscript" | "subscript_expression" => _ = (self.transpose(node), self.slice(node)),
            "primitive_type" => self.number_type(node),
            _ => {}
        }
        if VALUES.contains(&node.kind())
            && !is_target(node)
            && parent_kind(node) != "expression_statement"
            && !is_condition(node)
            && (node.kind() != "identifier" || is_variable(node))
        {
            self.value(node);
        }

        if is_condition(node) {
            self.condition(node);
        }
        if is_statement(node) {
            self.statement(node);
            self.missing_statements(node);
            self.swap_names(node);
        }
    }
}

fn bracketed_if(is_needed: bool, text: &str) -> String {
    match is_needed {
        true => format!("({text})"),
        false => text.to_owned(),
    }
}
