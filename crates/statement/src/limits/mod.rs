//! What a statement says of its input, sentence by sentence, in terms of its own names.

mod chain;
pub mod description;
pub mod formula;
mod meaning;
pub mod notation;
mod phrases;
mod reading;
pub mod sentences;
mod skeleton;
pub mod term;
mod vocabulary;
mod weighing;

use itertools::Itertools;

use self::description::Description;
use self::term::{Head, Promise, Term};
pub use self::vocabulary::SUBTASK;
use self::vocabulary::{BORDER, CORNER};
use crate::expr::Relation;
use crate::page::{Statement, Subtask};
use crate::stated::diagram::Row;

#[derive(Default)]
pub struct Sentence {
    pub text: String,
    pub claims: Vec<Term>,
    pub is_understood: bool,
    /// Otherwise it is of the legend, and its claims count only if the samples bear them out.
    pub is_binding: bool,
    /// The values that it can be about. With none, it may be about any.
    pub subjects: Vec<Term>,
    /// The samples need not obey it then.
    pub is_of_a_subtask: bool,
}

#[derive(Default)]
pub struct Limits {
    pub sentences: Vec<Sentence>,
    pub description: Description,
    /// The format's diagrams, each without a sentence in between.
    pub diagrams: Vec<Vec<Row>>,
    /// The forms of queries, such as `1 l r`, wherever the prose has them.
    pub forms: Vec<Row>,
    /// The numbers that were read as powers.
    pub powers: Vec<String>,
    /// Whether it speaks of the first or the last cell of a grid.
    pub names_a_corner: bool,
    pub names_a_border: bool,
    /// The promises that the statement says it does not make.
    denied: Vec<Promise>,
}

impl Limits {
    pub fn of(statement: &Statement) -> Limits {
        let mut limits = reading::read(statement);
        limits.name_lengths();
        let lines = || statement.legend.iter().chain(&statement.input);
        limits.names_a_corner = lines().any(|line| CORNER.is_match(line));
        limits.names_a_border = lines().any(|line| BORDER.is_match(line));
        limits
    }

    /// These, which are the statement's, with those of one of its subtasks.
    pub fn within(&self, statement: &Statement, subtask: &Subtask) -> Limits {
        let mut narrower = statement.clone();
        narrower.constraints.extend(subtask.limits.iter().cloned());
        let mut limits = Limits::of(&narrower);
        for sentence in &mut limits.sentences {
            sentence.is_of_a_subtask = !self
                .sentences
                .iter()
                .any(|own| own.text == sentence.text && own.is_binding == sentence.is_binding);
        }
        limits
    }

    /// In "a string S of length n", n may be no value of the input, and only a name for the length.
    fn name_lengths(&mut self) {
        let mut drawn = self
            .diagrams
            .iter()
            .flatten()
            .flat_map(|row| &row.cells)
            .flatten()
            .peekable();
        let has_names = drawn.peek().is_some()
            || self
                .description
                .lines
                .iter()
                .any(|line| !line.things.is_empty());
        let is_declared = |name: &Term| {
            self.description.is_declared(name) || drawn.clone().any(|cell| cell.head == name.head)
        };
        let definition = |claim: &Term| match (&claim.head, &claim.parts[..]) {
            (Head::Compare(Relation::Equal), [length, name])
                if matches!(length.head, Head::Length | Head::Size)
                    && name.letter().is_some()
                    && has_names
                    && !is_declared(name) =>
            {
                Some((name.clone(), length.clone()))
            }
            _ => None,
        };
        let binding = self.sentences.iter().filter(|sentence| sentence.is_binding);
        let lengths = binding
            .flat_map(|sentence| &sentence.claims)
            .filter_map(definition)
            .collect_vec();
        let named = |term: &Term| Some(lengths.iter().find(|(name, _)| name == term)?.1.clone());
        for claim in self
            .sentences
            .iter_mut()
            .flat_map(|sentence| &mut sentence.claims)
        {
            *claim = claim.replaced(&named);
        }
    }

    /// `None` if the statement is silent on it.
    pub fn promises(&self, wanted: Promise) -> Option<bool> {
        let mut claims = self.sentences.iter().flat_map(|sentence| &sentence.claims);
        let is_made = claims.any(|claim| claim.has(&Head::Promise(wanted)));
        (is_made || self.denied.contains(&wanted)).then_some(is_made)
    }
}
