//! Claims about words: which fields are such, their letters, and their vocabularies.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::Keeper;
use super::instance::Instance;
use crate::expr::{Id, Relation};
use crate::layout::ReadAs;
use crate::limits::term::{Head, Term};

/// Whether a claim about one subject holds if that has this text.
fn holds_for(claim: &Term, text: &str) -> Option<bool> {
    let parts = || {
        claim
            .parts
            .iter()
            .map(|part| holds_for(part, text))
            .collect::<Option<Vec<_>>>()
    };
    let side = |term: &Term| match term.head {
        Head::Text(_) | Head::Number(_) => Some(term.text()),
        _ => term.is_subject().then(|| text.to_owned()),
    };
    match (&claim.head, &claim.parts[..]) {
        (Head::All, _) => Some(!parts()?.contains(&false)),
        (Head::Any, _) => Some(parts()?.contains(&true)),
        (Head::Compare(Relation::Equal), [left, right]) => Some(side(left)? == side(right)?),
        (Head::Compare(relation), [left, right]) if relation.is_order() => {
            let numbers = side(left)?.parse().ok().zip(side(right)?.parse().ok());
            Some(numbers.is_some_and(|(left, right)| relation.holds(left, right)))
        }
        _ => None,
    }
}

impl Keeper<'_, '_> {
    /// Whether it is a word of more than one letter.
    pub(super) fn is_spelt(&self, field: Id) -> bool {
        let is_long = self.layout.fields[field].length.is_some()
            || self.reading.texts(field).any(|text| text.len() > 1);
        self.reading.is_word(field) && is_long && !self.commands().contains(&field)
    }

    pub(super) fn find_words(&mut self, claim: &Term) {
        for term in claim.all() {
            let Some(subject) = term.parts.first().filter(|subject| subject.is_subject()) else {
                continue;
            };
            let fields = self.fields(subject);
            for &field in fields
                .iter()
                .filter(|field| !self.places.counts.contains(field))
            {
                let is_long = self.reading.texts(field).any(|text| text.len() > 1);
                let is_read_so =
                    [ReadAs::Word, ReadAs::Text].contains(&self.layout.fields[field].read_as);
                let is_an_array = subject.parts.is_empty()
                    && self.places.loop_of(field).is_some_and(|row| {
                        !self.layout.item(row).is_some_and(|row| row.ends_line())
                    });
                let is_word = match (&term.head, subject.base()) {
                    (Head::Letters(letters), Some(_)) => is_long || letters.is_empty(),
                    (Head::Letters(letters), None) => {
                        is_long && fields.len() == 1 && (is_read_so || !letters.is_empty())
                    }
                    (Head::Length, Some(_)) => true,
                    (Head::Length, None) => is_read_so,
                    (Head::Size, name) => {
                        is_read_so
                            || name.is_some_and(|name| name.eq_ignore_ascii_case("s")) && is_long
                    }
                    _ => false,
                };
                let is_digits = self.reading.has_only(field, |byte| byte.is_ascii_digit());
                self.reading
                    .words
                    .extend((is_word && is_digits && !is_an_array).then_some(field));
            }
        }
    }

    /// That a number has as many digits as another field says may be chance.
    pub(super) fn find_numbers(&mut self, claim: &Term) {
        let compared = claim.parts.iter().filter(|side| {
            matches!(claim.head, Head::Compare(relation) if relation.is_order())
                && side.base().is_some()
        });
        for field in compared.flat_map(|side| self.fields(side)).collect_vec() {
            let is_a_number = self.reading.is_numeric(field)
                && self.layout.fields[field].length.is_none()
                && !self.commands().contains(&field);
            self.reading
                .words
                .retain(|&word| word != field || !is_a_number);
        }
    }

    /// If the samples have no other letter.
    fn narrow_alphabet(&mut self, field: Id, mut letters: BTreeSet<char>) -> Option<()> {
        let mut seen = self.reading.texts(field).flat_map(str::chars);
        (self.is_in_a_subtask() || seen.all(|letter| letters.contains(&letter) || letter == ' '))
            .then_some(())?;
        if let Some(known) = self.bound.alphabets.get(&field) {
            letters.retain(|letter| known.contains(letter));
        }
        self.bound.alphabets.insert(field, letters);
        Some(())
    }

    pub(super) fn alphabet(&mut self, subject: &Term, letters: &str) -> Option<()> {
        if letters.is_empty() {
            return Some(());
        }
        // "It consists of 0 and 1" may be said of numbers.
        let digits = letters.chars().map(|digit| {
            Some(
                subject
                    .clone()
                    .equals(Term::integer(digit.to_digit(10)?.into())),
            )
        });
        if let Some(digits) = digits.collect::<Option<Vec<_>>>()
            && !self
                .fields(subject)
                .iter()
                .any(|&field| self.reading.is_word(field))
        {
            return self.condition(&Head::Any.of(digits));
        }
        let words = match subject.head {
            Head::Described { line, .. } => line
                .and_then(|line| self.on_line(line))
                .filter(|own| own.iter().any(|&field| self.reading.is_word(field)))
                .unwrap_or_else(|| self.places.fields().collect()),
            _ => self.fields(subject),
        };
        let words = words
            .into_iter()
            .filter(|&field| self.reading.is_word(field))
            .collect_vec();
        let outcomes = words
            .into_iter()
            .map(|field| {
                (
                    field,
                    self.narrow_alphabet(field, letters.chars().collect())
                        .is_some(),
                )
            })
            .collect_vec();
        let is_kept = outcomes.iter().filter(|outcome| outcome.1).count();
        (is_kept > 0 && (is_kept == outcomes.len() || subject.base().is_none())).then_some(())
    }

    /// For "it is `.` or `#`", said of a word or of each of its letters.
    pub(super) fn choice_of_words(&mut self, claim: &Term, instance: &Instance) -> Option<()> {
        let field = Some(instance.at).filter(|&field| self.reading.is_word(field))?;
        let holds = |text: &str| holds_for(claim, text) == Some(true);
        if self.commands().contains(&field) {
            return self.reading.texts(field).all(holds).then_some(());
        }
        let texts = claim
            .all()
            .into_iter()
            .filter(|term| matches!(term.head, Head::Text(_) | Head::Number(_)));
        let words = texts
            .map(Term::text)
            .filter(|text| holds(text))
            .unique()
            .collect_vec();
        let is_choice = claim
            .all()
            .iter()
            .all(|term| !matches!(term.head, Head::Compare(relation) if relation.is_order()));
        if is_choice
            && words.iter().any(|word| word.len() > 1)
            && self.reading.texts(field).all(holds)
        {
            self.bound.vocabularies.insert(field, words);
            return Some(());
        }
        self.narrow_alphabet(
            field,
            ('!'..='~')
                .filter(|letter| holds(&letter.to_string()))
                .collect(),
        )
    }
}
