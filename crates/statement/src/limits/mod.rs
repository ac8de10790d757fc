//! What a statement's limits say, in terms of the statement's own names.

mod formula;
mod notation;
mod prose;
mod sentences;

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::expr::{Comparison, Expr, Id, Operator};
use crate::pattern::Pattern;

/// More subjects than this are not the limits of one problem.
const MOST_SUBJECTS: usize = 60;

static SUBTASK: Pattern =
    Pattern::new(r"(?i)^\W*(서브\s*태스크|부분\s*문제|sub-?tasks?\b|partial score)");

/// A comparison of several subjects, and those subjects.
pub type Tie<'a> = (&'a Comparison, Vec<Id>);

#[derive(Default)]
pub struct Limits {
    /// The sentences, as they were pasted.
    pub lines: Vec<String>,
    pub subjects: Vec<Subject>,
    /// Each with the index of its line.
    pub comparisons: Vec<(usize, Comparison)>,
    /// The constant bounds of each subject, lower and upper, as far as the comparisons imply them.
    pub extents: Vec<[Option<Expr>; 2]>,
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

#[derive(Clone, Default)]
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
        for pasted in sentences::lines(text) {
            if SUBTASK.is_match(&pasted) {
                let note =
                    format!("the limits from `{pasted}` on are for subtasks, and were left out");
                limits.notes.push(note);
                break;
            }
            let first_alphabet = limits.alphabets.len();
            for sentence in sentences::of(&pasted) {
                let line = limits.lines.len();
                limits.lines.push(sentence.to_owned());
                limits.indices.extend(indices_in(sentence));
                let plain = notation::plain(sentence, &mut limits.notes);
                let words = formula::read(&plain, line, &mut limits);
                prose::read(&words, line, &mut limits);
            }
            // The letters of a grid are often given a sentence each.
            let alphabets = &mut limits.alphabets[first_alphabet..];
            let letters = String::from_iter(alphabets.iter().map(|alphabet| &*alphabet.letters));
            alphabets
                .iter_mut()
                .for_each(|alphabet| alphabet.letters.clone_from(&letters));
        }
        limits.split_products();
        limits.find_extents();
        limits
    }

    /// The latest subject that is so, or a new one.
    fn subject(&mut self, wanted: Subject) -> Option<Id> {
        let is_same = |known: &Subject| {
            (&known.name, known.is_size, known.sum_of)
                == (&wanted.name, wanted.is_size, wanted.sum_of)
        };
        let is_named = !wanted.name.is_empty() || wanted.sum_of.is_some();
        let known = self.subjects.iter().rposition(is_same).filter(|_| is_named);
        known.or_else(|| self.new_subject(wanted))
    }

    /// A new subject that the statement only describes.
    fn described(&mut self, is_size: bool) -> Option<Expr> {
        let subject = Subject {
            is_size,
            ..Subject::default()
        };
        self.new_subject(subject).map(Expr::Variable)
    }

    fn new_subject(&mut self, subject: Subject) -> Option<Id> {
        let id = self.subjects.len();
        self.subjects
            .extend((id < MOST_SUBJECTS).then_some(subject));
        (id + 1 < MOST_SUBJECTS).then_some(id)
    }

    /// `NM` is a product if `N` and `M` are subjects.
    fn split_products(&mut self) {
        let named = |letter: char| {
            let is_so = |known: &Subject| known.name.chars().eq([letter]) && !known.is_size;
            self.subjects.iter().position(is_so)
        };
        let split = |id: Id| match self.subjects[id].name.chars().map(named).collect_array() {
            Some([Some(a), Some(b)]) if a != b && !self.is_two_sided(id) => {
                Some(Expr::Variable(a).join(Operator::Multiply, Expr::Variable(b)))
            }
            _ => Some(Expr::Variable(id)),
        };
        let split = |(line, old): &(usize, Comparison)| Some((*line, old.substituted(&split)?));
        self.comparisons = self.comparisons.iter().filter_map(split).collect();
    }

    fn all(&self) -> impl Iterator<Item = &Comparison> {
        self.comparisons.iter().map(|(_, comparison)| comparison)
    }

    pub fn comparisons_of(&self, id: Id) -> impl Iterator<Item = &Comparison> {
        self.all().filter(move |one| one.variables().contains(&id))
    }

    /// Whether it may stand for a field: it is no sum, and something is said of it.
    pub fn is_bindable(&self, id: Id) -> bool {
        let is_summed = self.subjects.iter().any(|sum| sum.sum_of == Some(id));
        let is_compared = self.comparisons_of(id).next().is_some();
        self.subjects[id].sum_of.is_none() && (is_summed || is_compared)
    }

    /// The ties of a subject to those before it, unless they involve a size.
    pub fn ties(&self, id: Id) -> Vec<Tie<'_>> {
        let is_plain = |&other: &Id| other <= id && !self.subjects[other].is_size;
        let is_tie = |(_, ids): &Tie| ids.len() > 1 && ids.iter().all(is_plain);
        let own = self.comparisons_of(id).map(|own| (own, own.variables()));
        own.filter(is_tie).collect()
    }

    /// Whether the subject has a lower and an upper bound.
    fn is_two_sided(&self, id: Id) -> bool {
        let orders = || self.all().filter(|comparison| comparison.is_order());
        let own = Expr::Variable(id);
        orders().any(|order| order.right == own) && orders().any(|order| order.left == own)
    }

    /// `None` if the statement is silent on it.
    pub fn promises(&self, wanted: Promise) -> Option<bool> {
        let said = |&(_, promise, is_made): &_| (wanted == promise).then_some(is_made);
        self.promises.iter().filter_map(said).max()
    }

    fn find_extents(&mut self) {
        let mut extents = vec![[None::<Expr>, None]; self.subjects.len()];
        let orders = self.all().filter(|one| one.is_order()).collect_vec();
        for order in orders.iter().cycle().take(4 * self.comparisons.len()) {
            for (side, (own, other)) in order.bounds().into_iter().enumerate() {
                let Some(bound) = other.substituted(&|id| extents[id][side].clone()) else {
                    continue;
                };
                let (value, mut ids) = (bound.constant(), own.variables());
                // Nothing is more than a sum or a product that it is part of.
                let reaches = matches!(own, Expr::Variable(_))
                    || side == 1 && own.is_rising() && ids.len() > 1;
                let Some(value) = value.filter(|_| reaches && other.is_rising()) else {
                    continue;
                };
                if side == 1 {
                    let summed = |id: Id| self.subjects[id].sum_of;
                    ids.extend(own.variables().into_iter().filter_map(summed));
                }
                for id in ids {
                    let known = extents[id][side].as_ref().and_then(Expr::constant);
                    let is_tighter = known.is_none_or(|known| [value > known, value < known][side]);
                    if is_tighter && bound.text_without_names().len() < 200 {
                        extents[id][side] = Some(bound.clone());
                    }
                }
            }
        }
        self.extents = extents;
    }
}

fn indices_in(sentence: &str) -> impl Iterator<Item = &'static str> {
    let marks: &[&str] = match sentence.contains("_{") {
        true => &["_", "_{", "[", ", ", ","],
        false => &["_", "["],
    };
    let is_used = move |index: &&str| {
        let mut places = sentence.match_indices(index);
        places.any(|(at, _)| marks.iter().any(|mark| sentence[..at].ends_with(mark)))
    };
    ["i", "j", "k"].into_iter().filter(is_used)
}
