//! The names and literals of a program, which an edit may put in place of others.

use std::collections::BTreeSet;
use std::ops::Range;

use itertools::Itertools;

use super::nodes::{is_member, is_variable, scope_of};
use crate::syntax::Syntax;

const MOST_NAMES: usize = 14;

#[derive(Default)]
pub struct Vocabulary<'a> {
    /// Each use of a variable, and where.
    variables: Vec<(usize, &'a str)>,
    /// In C and C++, where each variable can be named.
    scopes: Vec<(&'a str, Range<usize>)>,
    pub members: BTreeSet<&'a str>,
    pub constants: BTreeSet<&'a str>,
    pub strings: BTreeSet<&'a str>,
    pub moduli: BTreeSet<&'a str>,
}

impl<'a> Vocabulary<'a> {
    pub fn of(syntax: &'a Syntax, has_time: &dyn Fn() -> bool) -> Self {
        let mut found = Vocabulary::default();
        for node in syntax.nodes().take_while(|_| has_time()) {
            let (text, start) = (syntax.text_of(node), node.start_byte());
            let is_name = node.kind() == "identifier" && is_variable(node);
            let value = syntax.constant(node);
            let follows_percent = || syntax.text[..start].trim_end().ends_with('%');
            if (is_name || value.is_some())
                && (text.to_lowercase().contains("mod") || follows_percent())
            {
                found.moduli.insert(text);
            }
            let is_no_constant = |outer| syntax.constant(outer).is_none();
            if is_name {
                found.variables.push((start, text));
                found.scopes.extend(scope_of(node).map(|own| (text, own)));
            } else if is_member(node) {
                found.members.insert(text);
            } else if let "string_content" | "character" = node.kind() {
                found.strings.insert(text);
            } else if value > Some(1) && node.parent().is_some_and(is_no_constant) {
                found.constants.insert(text);
            }
        }
        found
    }

    /// The variables that are used nearest to a byte, and can be named there.
    pub fn names_near(&self, byte: usize, is_python: bool) -> Vec<&'a str> {
        let here = self.variables.partition_point(|&(at, _)| at < byte);
        let uses = &self.variables[here.saturating_sub(150)..self.variables.len().min(here + 50)];
        let distance = |at: usize| at.abs_diff(byte) * if at < byte { 1 } else { 3 };
        let is_visible = |name: &&str| {
            let mut scopes = self.scopes.iter();
            is_python || scopes.any(|(own, scope)| own == name && scope.contains(&byte))
        };
        let nearest = uses.iter().sorted_by_key(|&&(at, _)| distance(at));
        let names = nearest.map(|&(_, name)| name).unique();
        names.filter(is_visible).take(MOST_NAMES).collect()
    }
}
