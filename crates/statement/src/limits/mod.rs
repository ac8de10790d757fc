//! What a statement's limits say, in terms of the statement's own names.

mod formula;
mod notation;
mod prose;
mod sentences;

use std::collections::BTreeSet;

use crate::expr::{Comparison, Expr, Id, Operator};
use crate::pattern;

/// More subjects than this are not the limits of one problem.
const MOST_SUBJECTS: usize = 60;

#[derive(Default)]
pub struct Limits {
    /// The sentences, as they were pasted.
    pub lines: Vec<String>,
    pub subjects: Vec<Subject>,
    /// Each with the index of its line.
    pub comparisons: Vec<(usize, Comparison)>,
    pub alphabets: Vec<Alphabet>,
    /// Each with its line, and whether it is made or denied.
    pub promises: Vec<(usize, Promise, bool)>,
    /// The lines that ask for something which could not be parsed.
    pub garbled: Vec<usize>,
    /// The lines that ask for nothing: a heading, or a bound on an index such as `1 <= i <= N`.
    pub idle: Vec<usize>,
    pub notes: Vec<String>,
    /// The letters that some line so far has used as an index.
    indices: BTreeSet<&'static str>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Subject {
    /// Empty if the statement only describes it.
    pub name: String,
    /// As `A_i` is.
    pub is_indexed: bool,
    /// Whether it is `|name|`: a length or an absolute value.
    pub is_size: bool,
    pub sum_of: Option<Id>,
}

pub struct Alphabet {
    pub line: usize,
    pub letters: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Promise {
    Distinct,
    Sorted,
    Tree,
    Connected,
    Simple,
    Even,
    Odd,
    ExactlyOne,
    Balanced,
    Symmetric,
}

impl Limits {
    pub fn parse(text: &str) -> Limits {
        let mut limits = Limits::default();
        let (notation, prose) = (notation::Notation::new(), prose::Prose::new());
        let (subtask, mut is_of_a_subtask) = (
            pattern(r"(?i)^\W*(서브\s*태스크|부분\s*문제|sub-?tasks?\b|partial score)"),
            false,
        );
        for pasted in sentences::lines(text) {
            if !is_of_a_subtask && subtask.is_match(&pasted) {
                is_of_a_subtask = true;
                limits.notes.push(format!(
                    "the limits from `{pasted}` on are for subtasks, and were left out"
                ));
            }
            let first_alphabet = limits.alphabets.len();
            for sentence in sentences::of(&pasted)
                .into_iter()
                .filter(|_| !is_of_a_subtask)
            {
                let line = limits.lines.len();
                limits.lines.push(sentence.to_owned());
                limits.indices.extend(indices_in(sentence));
                let plain = notation.plain(sentence, &mut limits.notes);
                let words = formula::read(&plain, line, &mut limits);
                prose.read(&words, line, &mut limits);
            }
            // The letters of a grid are often given a sentence each.
            let alphabets = &mut limits.alphabets[first_alphabet..];
            let letters = String::from_iter(alphabets.iter().map(|alphabet| &*alphabet.letters));
            alphabets
                .iter_mut()
                .for_each(|alphabet| alphabet.letters.clone_from(&letters));
        }
        limits.split_products();
        limits
    }

    /// The latest subject that is so, or a new one.
    fn subject(&mut self, wanted: Subject) -> Option<Id> {
        let is_same = |known: &Subject| {
            Subject {
                is_indexed: wanted.is_indexed,
                ..known.clone()
            } == wanted
        };
        self.subjects
            .iter()
            .rposition(is_same)
            .filter(|_| !wanted.name.is_empty() || wanted.sum_of.is_some())
            .or_else(|| self.new_subject(wanted))
    }

    fn new_subject(&mut self, subject: Subject) -> Option<Id> {
        self.subjects
            .extend((self.subjects.len() < MOST_SUBJECTS).then_some(subject.clone()));
        (self.subjects.len() < MOST_SUBJECTS).then(|| self.subjects.len() - 1)
    }

    /// `NM` is a product if `N` and `M` are subjects.
    fn split_products(&mut self) {
        let named = |letter: char| {
            self.subjects
                .iter()
                .position(|subject| subject.name == letter.to_string() && !subject.is_size)
        };
        let is_two_sided = |id: Id| self.sides(id) == [true; 2];
        let split = |id: Id| match Vec::from_iter(self.subjects[id].name.chars().map(named))[..] {
            [Some(a), Some(b)] if a != b && !is_two_sided(id) => {
                Some(Expr::Variable(a).join(Operator::Multiply, Expr::Variable(b)))
            }
            _ => Some(Expr::Variable(id)),
        };
        self.comparisons = self
            .comparisons
            .iter()
            .filter_map(|(line, comparison)| Some((*line, comparison.substituted(&split)?)))
            .collect();
    }

    /// Whether the subject has a lower and an upper bound.
    fn sides(&self, id: Id) -> [bool; 2] {
        let orders = || {
            self.comparisons
                .iter()
                .map(|(_, comparison)| comparison)
                .filter(|comparison| comparison.is_order())
        };
        [
            orders().any(|order| order.right == Expr::Variable(id)),
            orders().any(|order| order.left == Expr::Variable(id)),
        ]
    }

    /// `None` if the statement is silent on it.
    pub fn promises(&self, wanted: Promise) -> Option<bool> {
        self.promises
            .iter()
            .filter(|(_, promise, _)| *promise == wanted)
            .map(|&(.., is_made)| is_made)
            .max()
    }

    /// The constant bounds of each subject, lower and upper, as far as the comparisons imply them.
    pub fn extents(&self) -> Vec<[Option<Expr>; 2]> {
        let mut extents: Vec<[Option<Expr>; 2]> = vec![[None, None]; self.subjects.len()];
        for (_, comparison) in self
            .comparisons
            .iter()
            .filter(|(_, comparison)| comparison.is_order())
            .cycle()
            .take(4 * self.comparisons.len())
        {
            for (side, own, other) in [
                (0, &comparison.right, &comparison.left),
                (1, &comparison.left, &comparison.right),
            ] {
                let bound = other
                    .substituted(&|id| extents[id][side].clone())
                    .filter(|bound| is_rising(other) && bound.text(&|_| String::new()).len() < 200);
                let Some((value, bound)) = bound.and_then(|bound| Some((bound.constant()?, bound)))
                else {
                    continue;
                };
                // Nothing is more than a sum or a product that it is part of.
                let parts = if matches!(own, Expr::Variable(_))
                    || side == 1 && is_rising(own) && own.variables().len() > 1
                {
                    own.variables()
                } else {
                    Vec::new()
                };
                for id in parts
                    .into_iter()
                    .flat_map(|id| [Some(id), self.subjects[id].sum_of.filter(|_| side == 1)])
                    .flatten()
                {
                    let known = extents[id][side].as_ref().and_then(Expr::constant);
                    if known.is_none_or(|known| {
                        if side == 0 {
                            value > known
                        } else {
                            value < known
                        }
                    }) {
                        extents[id][side] = Some(bound.clone());
                    }
                }
            }
        }
        extents
    }
}

fn indices_in(sentence: &str) -> impl Iterator<Item = &'static str> {
    let marks: &[&str] = match sentence.contains("_{") {
        true => &["_", "_{", "[", ", ", ","],
        false => &["_", "["],
    };
    ["i", "j", "k"].into_iter().filter(move |index| {
        marks
            .iter()
            .any(|mark| sentence.contains(&format!("{mark}{index}")))
    })
}

/// Whether it never falls as a variable grows, among positive numbers.
pub fn is_rising(expr: &Expr) -> bool {
    match expr {
        Expr::Binary(Operator::Subtract | Operator::Divide, left, right) => {
            is_rising(left) && right.variables().is_empty()
        }
        Expr::Binary(Operator::Remainder, ..) => expr.variables().is_empty(),
        Expr::Binary(_, left, right) => is_rising(left) && is_rising(right),
        _ => true,
    }
}
