//! Edits of one token: an operator, a type, a literal or a name.

use itertools::chain;
use tree_sitter::Node;

use super::{Editor, Kind, MOST_CONSTANTS};
use crate::hints::nodes::{ancestors, is_field, is_target, parent_kind};
use crate::hints::tables::{ONLY_IN_PYTHON, OPERATORS, WORDS};
use crate::syntax::number;

/// What a person may have meant by a round number, or by one with a few to spare: `100005` may be
/// `200005`. Any other number is only rounded up, since nobody means `4990` by `499`.
fn other_magnitudes(value: i128) -> Vec<(i128, u8)> {
    if value < 2 {
        return Vec::new();
    }
    let unit = 10i128.pow(value.ilog10());
    let spare = if value < 100 {
        0
    } else {
        value % unit.min(100)
    };
    let round = value - spare;
    if value >= 10 && (spare > 10 || round % (unit / 10).max(10) != 0) {
        return vec![
            ((value / unit + 1) * unit, 3),
            (10 * unit, 4),
            (100 * unit, 6),
        ];
    }
    let larger = [(2, 2), (10, 2), (5, 4), (20, 4), (100, 4), (1000, 5)];
    let larger = larger.map(|(by, cost)| (by * round + spare, cost));
    let smaller = [(2, 5), (10, 4)]
        .into_iter()
        .filter(|(by, _)| round % by == 0);
    let smaller = smaller.map(|(by, cost)| (round / by + spare, cost));
    chain!([(value + 5, 3)], larger, smaller).collect()
}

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
                // As a statement, a comparison only hides that the assignment was dropped.
                let is_idle = (text, *other) == ("=", "==")
                    && node
                        .parent()
                        .is_some_and(|it| parent_kind(it) == "expression_statement");
                if !is_idle && (self.is_python || !ONLY_IN_PYTHON.contains(other)) {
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
            (-value, 4),
        ];
        // `10**9` is not one off `11**9`.
        let is_a_base = value == 10 && self.syntax.text[bytes.end..].trim_start().starts_with("**");
        for (new, cost) in near.into_iter().filter(|_| !is_a_base) {
            self.change(bytes.clone(), format!("{new}{suffix}"), cost, Kind::Logic);
        }
        // A size that is too small was most likely meant for a limit of the problem, with its few to spare.
        let spare = Some(value % 100)
            .filter(|&spare| value > 100 && spare <= 10)
            .unwrap_or(0);
        let limits = self
            .limits
            .iter()
            .filter(|&&limit| value >= 10 && (value + 3..=100 * value).contains(&limit));
        for (new, cost) in chain(
            limits.map(|limit| (limit + spare, 1)),
            other_magnitudes(value),
        )
        .collect::<Vec<_>>()
        {
            let kind = if new > value { Kind::Room } else { Kind::Logic };
            self.change(bytes.clone(), format!("{new}{suffix}"), cost, kind);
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
        if value == 1 && self.text(whole) == "-1" {
            self.replace(whole, "0", 1);
        }
        if parent_kind(node) == "unary_operator" {
            self.replace(node, huge, 4);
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

    pub(super) fn member(&mut self, node: Node) {
        for other in self.vocabulary.members.iter().take(MOST_CONSTANTS) {
            self.replace(node, *other, 4);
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
            if self.is_python
                && rank < 4
                && ["comparison_operator", "argument_list"].contains(&parent_kind(node))
            {
                self.replace(node, format!("len({name})"), 5);
            }
        }
        for constant in ["0", "1"].into_iter().filter(|_| !is_target(node)) {
            self.replace(node, constant, 5);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_round_numbers_are_scaled() {
        let others = |value| Vec::from_iter(other_magnitudes(value).into_iter().map(|it| it.0));
        assert_eq!(others(499), [500, 1000, 10_000]);
        assert!(others(100_005).contains(&200_005) && others(20_000).contains(&200_000));
    }
}
