//! How far a sentence is believed, by where it stands and by how much of it was read.

use itertools::Itertools;

use super::Sentence;
use super::meaning::Meaning;
use super::term::{Head, Promise, Term};
use super::vocabulary::{
    ASSERTING, ASSERTING_FIRMLY, CONSEQUENCE, CONTRAST, DIRECTED, EXAMPLE, FAR_REACHING, GUARANTEE,
    LIMITING, PERMITTING, TASK, is_filler, stem,
};
use crate::expr::Operator;
use crate::page::Statement;

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Input,
    Constraints,
    Legend,
    Output,
    Afterword,
}

impl Part {
    /// Whether every sentence of it must be understood.
    pub fn is_binding(self) -> bool {
        matches!(self, Part::Input | Part::Constraints)
    }
}

/// Where a sentence stands.
pub struct Place<'a> {
    pub statement: &'a Statement,
    pub part: Part,
    /// Whether it explains the form of a query.
    pub is_of_a_query: bool,
    /// Whether the statement draws its format.
    pub is_drawn: bool,
}

fn is_guarantee(text: &str) -> bool {
    GUARANTEE.is_match(text) && !CONSEQUENCE.is_match(text)
}

fn is_named(claim: &Term) -> bool {
    claim
        .subjects()
        .iter()
        .all(|subject| !matches!(subject.head, Head::Described { .. }))
}

/// Whether it is about all the values of a list or a graph together.
fn is_structural(claim: &Term) -> bool {
    matches!(
        claim.head,
        Head::Promise(_) | Head::Different | Head::Distinct | Head::Sorted(..)
    )
}

/// Half a sentence may mean the opposite of the whole, but these only narrow what the samples obey.
fn is_harmless(claim: &Term) -> bool {
    match &claim.head {
        Head::Compare(relation) => {
            relation.is_order() || claim.has(&Head::Arithmetic(Operator::Remainder))
        }
        head => is_structural(claim) || matches!(head, Head::Letters(_) | Head::When | Head::Any),
    }
}

impl Place<'_> {
    pub fn is_worth_reading(&self, text: &str) -> bool {
        self.part.is_binding()
            || is_guarantee(text)
            || LIMITING.is_match(text)
            || ASSERTING.is_match(text)
    }

    /// Whether a legend's sentence states something of the input, without calling that a guarantee.
    fn asserts(&self, text: &str) -> bool {
        let words = |text: &str| {
            let words = text
                .split(|letter: char| !letter.is_alphabetic())
                .map(str::to_lowercase);
            words
                .filter(|word| word.len() > 3 && (!is_filler(word) || word.starts_with("number")))
                .map(|word| stem(&word))
                .collect_vec()
        };
        let is_of_the_input = || {
            let nouns = self
                .statement
                .input
                .iter()
                .flat_map(|line| words(line))
                .collect_vec();
            words(text)
                .iter()
                .any(|word| nouns.contains(word) || word == "number")
        };
        self.part == Part::Legend
            && !self.is_strict()
            && ASSERTING.is_match(text)
            && !TASK.is_match(text)
            && !CONSEQUENCE.is_match(text)
            && (ASSERTING_FIRMLY.is_match(text) || is_of_the_input())
    }

    /// A statement that draws its format and lists its constraints has its promises among those.
    fn is_strict(&self) -> bool {
        self.is_drawn && !self.statement.constraints.is_empty()
    }

    pub fn weighed(&self, text: &str, meaning: &Meaning) -> Sentence {
        let (is_guarantee, mut claims) = (is_guarantee(text), meaning.claims.clone());
        let mut is_understood = if PERMITTING.is_match(text) {
            claims.retain(|claim| matches!(claim.head, Head::Compare(_) | Head::Letters(_)));
            !CONTRAST.is_match(text)
        } else if is_guarantee {
            // Beyond the input's own sections, "it" may be the answer.
            meaning.is_complete
                && (self.part.is_binding()
                    || claims
                        .iter()
                        .all(|claim| is_named(claim) || is_structural(claim)))
        } else if self.is_of_a_query {
            // What a query does is told in any words, and only its formulas limit it.
            claims.retain(is_named);
            true
        } else {
            meaning.is_complete
                || meaning.is_descriptive && self.part == Part::Input
                || CONSEQUENCE.is_match(text)
        };
        // A draft connects a graph only as if its edges went both ways.
        let mut lines = self.statement.legend.iter().chain(&self.statement.input);
        let connects = claims
            .iter()
            .any(|claim| claim.has(&Head::Promise(Promise::Connected)));
        is_understood &= !(connects && lines.any(|line| DIRECTED.is_match(line)));
        let is_binding =
            self.part.is_binding() || is_guarantee || !is_understood && self.asserts(text);
        claims.retain(|claim| is_understood || is_harmless(claim));
        if !self.part.is_binding() {
            claims.retain(|claim| {
                (is_named(claim) || is_structural(claim))
                    && (is_guarantee || self.may_be_stated(claim, text, meaning))
            });
        }
        Sentence {
            text: text.split_whitespace().join(" "),
            claims,
            is_understood,
            is_binding,
            is_of_a_subtask: false,
            subjects: if FAR_REACHING.is_match(text) || !self.part.is_binding() && !is_guarantee {
                Vec::new()
            } else {
                meaning.subjects.clone()
            },
        }
    }

    /// Whether a claim outside the input's sections may be about the input, and not about the task.
    fn may_be_stated(&self, claim: &Term, text: &str, meaning: &Meaning) -> bool {
        let is_comparison = matches!(claim.head, Head::Compare(_));
        let is_formula = is_comparison && text.contains(['≤', '\\']);
        let has_constant = |claim: &Term| claim.parts.iter().any(|side| side.constant().is_some());
        match () {
            () if self.part == Part::Afterword => {
                meaning.is_complete && is_structural(claim) && !EXAMPLE.is_match(text)
            }
            () if self.is_strict() && !meaning.is_complete => false,
            () if matches!(
                claim.head,
                Head::Promise(Promise::Connected | Promise::Tree)
            ) =>
            {
                true
            }
            () if TASK.is_match(text) || self.part == Part::Output => {
                is_formula
                    && meaning.claims.iter().any(has_constant)
                    && self.statement.constraints.is_empty()
            }
            () => !is_comparison || is_formula || has_constant(claim) || meaning.is_complete,
        }
    }
}
