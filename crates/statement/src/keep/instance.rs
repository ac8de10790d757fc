//! One way to put fields in place of a claim's names.

use itertools::Itertools;

use super::Keeper;
use super::test::{FALSE, TRUE, Test};
use crate::expr::{Comparison, Expr, Id, Operator, Relation};
use crate::layout::Count;
use crate::limits::term::{Head, Term};

const MOST_INSTANCES: usize = 256;

#[derive(Clone, Default)]
pub struct Instance {
    pub fields: Vec<(Term, Id)>,
    /// The last of them in the input.
    pub at: Id,
    /// The loops, and the word, that the names' open indices go along.
    pub axes: Vec<Id>,
    /// Those of them that have a run for their index.
    pub runs: Vec<Id>,
    /// Where the constant indices point.
    pub positions: Vec<Test>,
    /// For each field, how far its last index is from `i`.
    pub shifts: Vec<i64>,
    /// The word whose letters are meant.
    pub spelt: Option<Id>,
    /// The fields of earlier loops, which must be kept as arrays.
    pub arrays: Vec<Id>,
    letters: Vec<(String, Id)>,
}

impl Keeper<'_, '_> {
    /// Each way in which all the claim's subjects have a value at one place.
    pub(super) fn instances(&self, claim: &Term) -> Vec<Instance> {
        let subjects = claim.subjects();
        let is_index = |name: &Term| {
            name.letter().is_some()
                && subjects
                    .iter()
                    .any(|other| other.parts.iter().any(|index| index.has(&name.head)))
        };
        let mut named = Vec::<&Term>::new();
        for subject in subjects
            .iter()
            .filter(|name| !is_index(name) || !self.is_open(name))
        {
            named.extend((!named.contains(subject)).then_some(*subject));
        }
        let choices = named.iter().map(|name| {
            self.fields(name)
                .into_iter()
                .map(|field| ((*name).clone(), field))
                .collect_vec()
        });
        let choices = choices.multi_cartesian_product().take(MOST_INSTANCES);
        choices
            .filter_map(|fields| self.instance(claim, fields))
            .collect()
    }

    fn instance(&self, claim: &Term, fields: Vec<(Term, Id)>) -> Option<Instance> {
        let places = self.places;
        let at = fields
            .iter()
            .map(|field| field.1)
            .max_by_key(|&field| places[field].order)?;
        let mut instance = Instance {
            at,
            fields: fields.clone(),
            ..Instance::default()
        };
        let (loops, mut fixed) = (places.loops_around(at), Vec::new());
        for (name, field) in &fields {
            let (stated, mut axes) = (
                &self.layout.fields[*field].stated,
                places.loops_around(*field),
            );
            if *field != at && !places.sees(at, *field) {
                // `A_i <= B_i` may be about two rows of one length.
                let ([.., own], [.., other]) = (&axes[..], &loops[..]) else {
                    return None;
                };
                let is_parallel = places[*own].within == places[*other].within
                    && matches!(places[*own].count, Some(Count::Of(_)))
                    && places[*own].count == places[*other].count;
                (is_parallel && !name.parts.is_empty() && places.loop_of(*field) == Some(*own))
                    .then_some(())?;
                instance.arrays.push(*field);
                axes.clone_from(&loops);
            }
            let mut free = Vec::new();
            for (nth, index) in name.parts.iter().enumerate() {
                match stated.indices.get(nth).and_then(Option::as_ref) {
                    Some(value) => fixed.extend(index.is_open_index().then_some((index, value))),
                    None if self.binding.is_part_of_name(name) => {}
                    None => free.push(index),
                }
            }
            let is_measured = claim.all().iter().any(|term| {
                matches!(term.head, Head::Size | Head::Length) && term.parts[0] == *name
            });
            let is_row_of_letters =
                self.layout.fields[*field].length.is_some() && stated.name.is_some();
            let own_indices = stated
                .indices
                .iter()
                .filter(|index| index.is_none())
                .count();
            let word_indices = if stated.name.is_some() {
                own_indices.saturating_sub(usize::from(is_row_of_letters))
            } else {
                axes.len()
            };
            if self.is_spelt(*field) && !is_measured && free.len() > word_indices {
                instance.spelt = Some(*field);
                axes.push(*field);
            }
            free[..free.len().saturating_sub(axes.len())]
                .iter()
                .all(|index| self.is_open(index))
                .then_some(())?;
            let mut shift = 0;
            for (index, axis) in free.into_iter().rev().zip(axes.into_iter().rev()) {
                shift += self.follow(index, axis, &mut instance)?;
            }
            instance.shifts.push(shift);
        }
        // In `x_i < y_i` both have the same number.
        let agree = fixed
            .iter()
            .array_combinations()
            .all(|[a, b]| a.0 != b.0 || a.1 == b.1);
        instance.axes.sort_by_key(|&axis| places[axis].order);
        instance.axes.dedup();
        (agree && instance.spelt.is_none_or(|word| word == at)).then_some(instance)
    }

    /// Besides the usual ones, any letter that names no field is an index.
    pub(super) fn is_open(&self, index: &Term) -> bool {
        index.is_open_index()
            || index
                .letter()
                .is_some_and(|letter| letter.len() == 1 && !letter.contains(char::is_uppercase))
                && self
                    .layout
                    .fields
                    .iter()
                    .all(|field| !field.stated.is_called(index, false))
    }

    /// Notes what an index says of its axis, and gives its distance from its letter.
    fn follow(&self, index: &Term, axis: Id, instance: &mut Instance) -> Option<i64> {
        let first = self.layout.fields[axis].first_index.unwrap_or(1);
        if !self.is_open(index) {
            let seen = |name: &Term| {
                self.fields(name)
                    .into_iter()
                    .rfind(|&field| self.places.sees(instance.at, field))
            };
            let fields = index
                .subjects()
                .into_iter()
                .map(|name| Some((name.clone(), seen(name)?)))
                .collect::<Option<_>>()?;
            let value = self.expr(
                index,
                &Instance {
                    fields,
                    ..Instance::default()
                },
            )?;
            instance
                .positions
                .push(Test::At(axis, value.plus(-first), true));
            return Some(0);
        }
        instance.axes.push(axis);
        let (letter, shift) = match (&index.head, &index.parts[..]) {
            (Head::Run, _) => {
                instance.runs.push(axis);
                return Some(0);
            }
            (Head::Arithmetic(Operator::Add), [letter, step]) => (letter, step.constant()? as i64),
            (Head::Arithmetic(Operator::Subtract), [letter, step]) => {
                (letter, -step.constant()? as i64)
            }
            _ => (index, 0),
        };
        let letter = letter.letter()?.to_owned();
        instance
            .letters
            .iter()
            .all(|known| known.0 == letter || known.1 != axis)
            .then_some(())?;
        // `A_{i,i}` is the diagonal.
        if let Some(&(_, other)) = instance
            .letters
            .iter()
            .find(|known| known.0 == letter && known.1 != axis)
        {
            (shift == 0 && self.places.loops.contains(&axis)).then_some(())?;
            instance
                .positions
                .push(Test::At(other, Expr::Variable(axis), true));
        }
        instance.letters.push((letter, axis));
        Some(shift.clamp(-9, 9))
    }

    pub(super) fn expr(&self, term: &Term, instance: &Instance) -> Option<Expr> {
        match (&term.head, &term.parts[..]) {
            (Head::Number(number), _) => number
                .constant()
                .filter(|value| !value.is_infinite() || !number.text_without_names().contains('/'))
                .map(|_| number.clone()),
            (Head::Arithmetic(operator), [left, right]) => Some(
                self.expr(left, instance)?
                    .join(*operator, self.expr(right, instance)?),
            ),
            (Head::Size | Head::Length, [inner]) => {
                let field = instance.field(inner)?;
                // "The length of a road" is its value.
                let is_value = term.head == Head::Length && inner.base().is_none();
                (self.reading.is_word(field) || is_value).then_some(Expr::Variable(field))
            }
            _ => match instance.field(term) {
                Some(field) => (!self.reading.is_word(field)).then_some(Expr::Variable(field)),
                None => {
                    let (_, axis) = instance
                        .letters
                        .iter()
                        .find(|known| Some(&*known.0) == term.letter())?;
                    let first = self.layout.fields[*axis].first_index.unwrap_or(1);
                    self.places
                        .loops
                        .contains(axis)
                        .then(|| Expr::Variable(*axis).plus(first))
                }
            },
        }
    }

    pub(super) fn test(&self, claim: &Term, instance: &Instance) -> Option<Test> {
        let parts = || {
            claim
                .parts
                .iter()
                .map(|part| self.test(part, instance))
                .collect::<Option<Vec<_>>>()
        };
        match (&claim.head, &claim.parts[..]) {
            (Head::All, _) => Some(Test::all(parts()?)),
            (Head::Any, _) => Some(Test::any(parts()?)),
            (Head::When, [guard, claim]) => match self.test(guard, instance)? {
                guard if guard == FALSE => Some(TRUE),
                guard => Some(Test::any(vec![guard.denied(), self.test(claim, instance)?])),
            },
            (Head::Compare(relation), [left, right]) => {
                let word = |term: &Term| {
                    instance
                        .field(term)
                        .filter(|&field| self.reading.is_word(field))
                };
                let is_equal = *relation == Relation::Equal;
                match (word(left), word(right)) {
                    (None, None) => self.comparison(claim, instance),
                    _ if relation.is_order() => None,
                    (Some(one), Some(other)) => {
                        (one != other).then_some(Test::Same(one, other, is_equal))
                    }
                    (Some(field), None) => self.word_is(field, right, is_equal, instance),
                    (None, Some(field)) => self.word_is(field, left, is_equal, instance),
                }
            }
            _ => None,
        }
    }

    fn word_is(
        &self,
        field: Id,
        value: &Term,
        is_equal: bool,
        instance: &Instance,
    ) -> Option<Test> {
        let text = matches!(value.head, Head::Text(_) | Head::Number(_)).then(|| value.text())?;
        Some(
            match self.layout.arm_of(instance.at).filter(|arm| arm.0 == field) {
                Some((_, arm)) if (arm.word == text) == is_equal => TRUE,
                Some(_) => FALSE,
                None => Test::Is(field, text, is_equal),
            },
        )
    }

    fn comparison(&self, claim: &Term, instance: &Instance) -> Option<Test> {
        let (Head::Compare(relation), [left, right]) = (&claim.head, &claim.parts[..]) else {
            return None;
        };
        let is_absolute =
            |term: &&Term| term.head == Head::Size && self.expr(term, instance).is_none();
        let absolutes = claim.all().into_iter().filter(is_absolute).collect_vec();
        let Some(&absolute) = absolutes.first() else {
            let number = |term: &Term| match &term.head {
                Head::Text(text) => text.parse().ok().map(Expr::of),
                _ => self.expr(term, instance),
            };
            // A format's division rounds down, which would let in a value below a lower bound.
            let least = match (number(left)?, relation) {
                (Expr::Binary(Operator::Divide, whole, parts), Relation::AtMost)
                    if right.is_subject() && parts.integer() > Some(0) =>
                {
                    Expr::clone(&whole)
                        .join(Operator::Add, Expr::clone(&parts).plus(-1))
                        .join(Operator::Divide, Expr::clone(&parts))
                }
                (left, _) => left,
            };
            return Some(Test::Compare(Comparison::new(
                least,
                *relation,
                number(right)?,
            )));
        };
        (absolutes.len() <= 3).then_some(())?;
        let with = |value: &Term| claim.replaced(&|term| (term == absolute).then(|| value.clone()));
        let (inner, zero) = (&absolute.parts[0], Term::integer(0));
        let signs = [
            with(inner),
            with(&zero.clone().join(Operator::Subtract, inner.clone())),
        ];
        let expanded = match &signs {
            _ if left == absolute && relation.is_order() => {
                let least = zero.join(Operator::Subtract, right.clone());
                Head::All.of([signs[0].clone(), least.compared(*relation, inner.clone())])
            }
            [positive, negative] => Head::Any.of([
                Head::All.of([zero.clone().at_most(inner.clone()), positive.clone()]),
                Head::All.of([inner.clone().at_most(zero), negative.clone()]),
            ]),
        };
        self.test(&expanded, instance)
    }
}

impl Instance {
    pub fn field(&self, name: &Term) -> Option<Id> {
        Some(self.fields.iter().find(|field| field.0 == *name)?.1)
    }
}
