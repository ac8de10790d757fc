//! The syntax tree of a Python, C, C++, Rust or Java source, and the values that it names.

use std::ops::ControlFlow::{Break, Continue};

use banrye_choices::{Dictionary, Int};
use banrye_engine::exec::Tracer;
use banrye_oracle::{Language, Source};
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

/// A longer string is a message or a table, and not a word of the input.
const LONGEST_WORD: usize = 60;
const DEEPEST_CONSTANT: usize = 8;
const MOST_MACROS: usize = 500;
const LONGEST_MACRO: usize = 200;
const LONGEST_SOURCE: usize = 1 << 20;
/// Finding a node's parent takes a walk from the root.
const DEEPEST_NODE: u32 = 400;
/// The parser reports after each hundred of its steps. This is how many reports any text may take.
const MOST_REPORTS: usize = 20_000;

pub struct Syntax {
    pub language: Language,
    pub text: String,
    tree: Tree,
}

impl Syntax {
    pub fn parse(language: Language, text: &str) -> Option<Syntax> {
        Some(Syntax {
            language,
            text: text.to_owned(),
            tree: Syntax::tree(language, text)?,
        })
    }

    /// `None` for another language, and for a source that is too long, too deep or too hard to parse.
    pub fn tree(language: Language, text: &str) -> Option<Tree> {
        let grammar = match language {
            Language::Python => tree_sitter_python::LANGUAGE,
            Language::C | Language::Cpp => tree_sitter_cpp::LANGUAGE,
            Language::Rust => tree_sitter_rust::LANGUAGE,
            Language::Java => tree_sitter_java::LANGUAGE,
            _ => return None,
        };
        let mut parser = Parser::new();
        parser.set_language(&grammar.into()).ok()?;
        let mut reports = 0..MOST_REPORTS;
        let mut goes_on = |_: &ParseState| reports.next().map_or(Break(()), |_| Continue(()));
        let bytes = Some(text.as_bytes()).filter(|bytes| bytes.len() <= LONGEST_SOURCE)?;
        let tree = parser.parse_with_options(
            &mut |at, _| bytes.get(at..).unwrap_or_default(),
            None,
            Some(ParseOptions::new().progress_callback(&mut goes_on)),
        )?;
        let is_shallow = walk(tree.root_node()).all(|(_, depth)| depth <= DEEPEST_NODE);
        is_shallow.then_some(tree)
    }

    /// In the order of the text, each before its children.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.nodes_under(self.tree.root_node())
    }

    /// The same from one node down.
    pub fn nodes_under<'t>(&self, top: Node<'t>) -> impl Iterator<Item = Node<'t>> + use<'t> {
        walk(top).map(|(node, _)| node)
    }

    /// The smallest node that holds these bytes.
    pub fn node_at(&self, bytes: std::ops::Range<usize>) -> Option<Node<'_>> {
        let root = self.tree.root_node();
        root.descendant_for_byte_range(bytes.start, bytes.end)
    }

    pub fn text_of(&self, node: Node) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// The value of a number, or of arithmetic on numbers such as `10**9 + 7`.
    pub fn constant(&self, node: Node) -> Option<i128> {
        self.constant_within(node, DEEPEST_CONSTANT)
    }

    fn constant_within(&self, node: Node, depth: usize) -> Option<i128> {
        let inner = |node: Option<Node>| self.constant_within(node?, depth.checked_sub(1)?);
        match node.kind() {
            "integer" | "float" | "number_literal" | "integer_literal" => {
                number(self.text_of(node))
            }
            "parenthesized_expression" => inner(node.named_child(0)),
            "binary_operator" | "binary_expression" => {
                let (left, right) = (inner(node.child(0))?, inner(node.child(2))?);
                match node.child(1)?.kind() {
                    "+" => left.checked_add(right),
                    "-" => left.checked_sub(right),
                    "*" => left.checked_mul(right),
                    "**" => left.checked_pow(right.try_into().ok()?),
                    "<<" => left.checked_mul(2i128.checked_pow(right.try_into().ok()?)?),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    pub fn add_literals_to(&self, dictionary: &mut Dictionary) {
        let mut macros = 0..MOST_MACROS;
        for node in self.nodes() {
            let text = self.text_of(node);
            match node.kind() {
                "string_content" | "character" if text.len() <= LONGEST_WORD => {
                    let words = std::iter::once(text).chain(text.split_whitespace());
                    let words = words.map(|word| word.as_bytes().into());
                    dictionary.words.extend(words);
                }
                // The grammar leaves a macro's body as text.
                "preproc_arg"
                    if text.len() <= LONGEST_MACRO
                        && !text.contains('#')
                        && macros.next().is_some() =>
                {
                    let body = Syntax::parse(self.language, &format!("auto value = {text}\n;"));
                    body.inspect(|body| body.add_literals_to(dictionary));
                }
                _ => {
                    let value = self
                        .constant(node)
                        .and_then(|value| i64::try_from(value).ok());
                    dictionary.numbers.extend(
                        value
                            .filter(|value| value.unsigned_abs() > 1)
                            .map(Int::Small),
                    );
                }
            }
        }
    }
}

/// A traced build that knows the source's literals.
pub fn tracer(source: &Source) -> Result<Tracer, banrye_oracle::Error> {
    let mut literals = Dictionary::default();
    Syntax::parse(source.language(), &source.text())
        .inspect(|syntax| syntax.add_literals_to(&mut literals));
    Tracer::build(source, literals)
}

/// Each node with its depth.
fn walk(top: Node<'_>) -> impl Iterator<Item = (Node<'_>, u32)> {
    let mut cursor = top.walk();
    std::iter::successors(Some((cursor.node(), 0)), move |&(_, mut depth)| {
        if cursor.goto_first_child() {
            return Some((cursor.node(), depth + 1));
        }
        while !cursor.goto_next_sibling() {
            cursor.goto_parent().then_some(())?;
            depth -= 1;
        }
        Some((cursor.node(), depth))
    })
}

pub fn number(literal: &str) -> Option<i128> {
    let digits = literal.to_ascii_lowercase().replace(['_', '\''], "");
    let digits = digits.split(['u', 'l', 'i']).next()?;
    match digits.strip_prefix("0x") {
        Some(hexadecimal) => i128::from_str_radix(hexadecimal, 16).ok(),
        None => digits.parse().ok().or_else(|| {
            let real: f64 = digits.parse().ok()?;
            (real.fract() == 0.0).then_some(real as i128)
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_are_folded_and_found_in_macros() {
        for (language, text) in [
            (
                Language::Python,
                "M = 10**9 + 7\nif s == 'no flour': x = 1_000 # 77",
            ),
            (
                Language::Cpp,
                "#define M (1e9 + 7) // 77\nint main() { puts(\"no flour\"); return 1'000LL; }",
            ),
        ] {
            let mut dictionary = Dictionary::default();
            Syntax::parse(language, text)
                .unwrap()
                .add_literals_to(&mut dictionary);
            let has = |number| dictionary.numbers.contains(&Int::Small(number));
            assert!(has(1_000_000_007) && has(1000) && !has(77), "{text}");
            assert!(dictionary.words.iter().any(|word| &word[..] == b"flour"));
        }
    }
}
