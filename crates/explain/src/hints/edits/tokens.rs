//! Edits of one token: an operator, a type, a literal or a name.

use itertools::chain;
use tree_sitter::Node;

use super::{Editor, Kind, MOST_CONSTANTS};
use crate::hints::nodes::{ancestors, is_field, is_target, parent_kind};
use crate::hints::tables::{ONLY_IN_PYTHON, OPERATORS, WORDS};
use crate::syntax::number;

impl Editor<'_> {
    pub(super) fn token(&mut self, node: Node) {
        let text = self.text(node);
        if node.child_count() > 0 && node.is_named()
            || ["string_content", "template_argument_list", "primitive_type"]
                .iter()
                .any(|kind| [node.kind(), parent_kind(node)].contains(kind))
        {
            return;
        }
        let is_c_declaration = parent_kind(node).contains("declarator");
        let groups = OPERATORS.into_iter().chain(WORDS.map(|group| (group, 2)));
        for (group, cost) in groups.filter(|(group, _)| group.contains(&text) && !is_c_declaration)
        {
            for other in group {
                if self.is_python || !ONLY_IN_PYTHON.contains(other) {
                    self.replace(node, *other, cost);
                }
            }
        }
    }

    pub(super) fn number_type(&mut self, node: Node) {
        let wider = match self.text(node) {
            "int" => "long long",
            "float" => "double",
            _ => return,
        };
        let next = self.syntax.text[node.end_byte()..].trim_start();
        if parent_kind(node) != "sized_type_specifier" && !next.starts_with("main") {
            self.change(node.byte_range(), wider.into(), 3, Kind::Width);
        }
    }

    pub(super) fn literal(&mut self, node: Node) {
        let before_comment = self.text(node).split("//").next();
        let text = before_comment.unwrap_or_default().trim_end();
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
        if value > 1 {
            let multiples =
                [(2, 2), (10, 2), (100, 4), (1000, 5)].map(|(by, cost)| (by * value, cost));
            for (new, cost) in chain([(value + 5, 3)], multiples) {
                self.change(bytes.clone(), format!("{new}{suffix}"), cost, Kind::Room);
            }
        }
        let huge = self.python_or_c("10**18", "1000000000000000000LL");
        let whole = ancestors(node)
            .take_while(|outer| self.syntax.constant(*outer).is_some())
            .last()
            .unwrap_or(node);
        self.replace(whole, huge, if value > 99 || whole != node { 3 } else { 5 });
        self.replace(whole, format!("-{huge}"), 5);
        for other in self.vocabulary.constants.iter().take(MOST_CONSTANTS) {
            self.replace(node, *other, 5);
        }
        for answer in self.words {
            if value > 9 && number(answer).is_some() {
                self.replace(node, answer, 6);
            }
        }
        for name in self.names.clone() {
            self.replace(node, name, 5);
        }
        if !self.is_python && suffix.is_empty() && parent_kind(node) == "binary_expression" {
            self.change(bytes, format!("{text}LL"), 2, Kind::Width);
        }
    }

    pub(super) fn string(&mut self, node: Node) {
        let text = self.text(node);
        let is_plain = |word: &String| {
            !word.contains(['"', '\'', '\\', '{', '}'])
                && (node.kind() != "character" || word.len() == 1)
        };
        let strings = self.vocabulary.strings.iter().take(MOST_CONSTANTS);
        let others = chain(strings.map(|own| own.to_string()), self.words.to_vec());
        let variants = [
            text.to_uppercase(),
            text.to_lowercase(),
            text.chars().rev().collect(),
            String::new(),
            " ".into(),
        ];
        for word in others.chain(variants).filter(is_plain) {
            let cost = match word.len().abs_diff(text.len()) {
                _ if word.eq_ignore_ascii_case(text) => 1,
                ..=1 => 3,
                _ => 5,
            };
            self.replace(node, word, cost);
        }
    }

    pub(super) fn variable(&mut self, node: Node) {
        if is_field(node, "declarator") || parent_kind(node) == "parameters" {
            return;
        }
        let own = self.text(node);
        for (rank, name) in self.names.clone().into_iter().enumerate() {
            let is_alike = name.len() == own.len() || name.eq_ignore_ascii_case(own);
            let cost = 4 - u8::from(is_alike) + u8::from(rank > 6) + u8::from(is_target(node));
            self.replace(node, name, cost);
        }
        for constant in ["0", "1"].into_iter().filter(|_| !is_target(node)) {
            self.replace(node, constant, 5);
        }
    }
}
