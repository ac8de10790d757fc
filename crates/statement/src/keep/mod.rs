//! Holds the fields of one layout to the statement's claims, and finds out which it cannot.

mod columns;
mod instance;
pub mod repeats;
pub mod test;
mod words;

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use self::instance::Instance;
use self::repeats::Repeats;
use self::test::{TRUE, Test};
use crate::bind::Binding;
use crate::expr::{Comparison, Expr, Id, Relation};
use crate::extents;
use crate::layout::{Item, Layout, Places};
use crate::limits::Limits;
use crate::limits::term::{Head, Term};
use crate::reader::Reading;

/// The limits in terms of fields. The samples obey all of it, but have yet to be held to the demands.
#[derive(Clone, Default)]
pub struct Bound {
    /// By the field that completes each.
    pub comparisons: BTreeMap<Id, Vec<Comparison>>,
    /// The fields whose total over the input is limited.
    pub totals: Vec<(Id, Expr)>,
    pub alphabets: BTreeMap<Id, BTreeSet<char>>,
    pub vocabularies: BTreeMap<Id, Vec<String>>,
    /// The fewest and the most decimal places.
    pub decimals: BTreeMap<Id, [usize; 2]>,
    /// The fields with limits that may have been meant for others.
    pub vague: BTreeSet<Id>,
    /// Each with the index of its sentence.
    pub demands: Vec<(usize, Demand)>,
    /// The sentences with a claim that no field could be held to.
    pub unkept: BTreeSet<usize>,
    /// The fields that each sentence can be about. With none, it may be about any.
    pub concerns: Vec<Vec<Id>>,
}

/// What takes more than a range to keep.
#[derive(Clone, PartialEq)]
pub enum Demand {
    Holds {
        test: Test,
        at: Id,
        arrays: Vec<Id>,
        is_on_letters: bool,
    },
    Tally(Tally),
    Repeats(Repeats),
    /// The letters of this word differ.
    DistinctLetters(Id),
    /// The rows of these columns differ, throughout this loop.
    Distinct(Vec<Id>, Id),
    /// No value of the second column is in the first.
    Apart(Id, Id),
    /// The first column stands so to the second in the next row, or else the other way round.
    Neighbours([Id; 2], Relation, bool),
    Prime(Id),
}

/// A total along some loops, and perhaps the letters of a word.
#[derive(Clone, PartialEq)]
pub struct Tally {
    pub at: Id,
    pub axes: Vec<Id>,
    /// What each value adds, or else when it adds one.
    pub step: Result<Expr, Test>,
    pub ends: [Option<Expr>; 2],
    pub is_even: bool,
}

struct Keeper<'a, 'r> {
    limits: &'a Limits,
    layout: &'a Layout,
    places: &'a Places,
    reading: &'a mut Reading<'r>,
    binding: &'a Binding<'a>,
    bound: Bound,
    /// The index of the sentence at hand.
    sentence: usize,
    /// The fields that have limits under their own names.
    limited: BTreeSet<Id>,
}

/// A field of digits that the statement calls a string becomes a word of the reading.
pub fn bound(
    limits: &Limits,
    layout: &Layout,
    places: &Places,
    binding: &Binding,
    reading: &mut Reading,
) -> Bound {
    let mut keeper = Keeper {
        limits,
        layout,
        places,
        reading,
        binding,
        bound: Bound::default(),
        sentence: 0,
        limited: BTreeSet::new(),
    };
    let claims = limits
        .sentences
        .iter()
        .enumerate()
        .flat_map(|(nth, sentence)| {
            sentence
                .claims
                .iter()
                .map(move |claim| (nth, binding.with_products(claim)))
        });
    let (described, named): (Vec<_>, Vec<_>) = claims.partition(|(_, claim)| {
        claim
            .subjects()
            .iter()
            .any(|subject| matches!(subject.head, Head::Described { .. }))
    });
    named
        .iter()
        .chain(&described)
        .for_each(|(_, claim)| keeper.find_words(claim));
    named
        .iter()
        .for_each(|(_, claim)| keeper.find_numbers(claim));
    for claims in [named, described] {
        for (nth, claim) in claims {
            keeper.sentence = nth;
            if keeper.keep(&claim).is_none() {
                keeper.bound.unkept.insert(nth);
            }
        }
        // What follows from a subtask's limits is the subtask's too.
        keeper.sentence = limits
            .sentences
            .iter()
            .position(|own| own.is_of_a_subtask)
            .unwrap_or(0);
        keeper.add_extents();
    }
    let concerns = |subjects: &[Term]| {
        let subjects = subjects
            .iter()
            .map(|subject| binding.with_products(subject))
            .collect_vec();
        let fields = subjects
            .iter()
            .flat_map(Term::subjects)
            .flat_map(|subject| match subject.head {
                // A value that the input does not have may depend on any that it has.
                Head::Name(_) if keeper.fields(subject).is_empty() && !subject.is_open_index() => {
                    places.fields().collect()
                }
                Head::Described {
                    line: Some(line),
                    is_vague: false,
                } => keeper
                    .on_line(line)
                    .unwrap_or_else(|| places.fields().collect()),
                Head::Described { .. } => places.fields().collect(),
                _ => keeper.fields(subject),
            });
        fields.unique().collect()
    };
    let concerns = limits
        .sentences
        .iter()
        .map(|sentence| concerns(&sentence.subjects))
        .collect();
    Bound {
        concerns,
        ..keeper.bound
    }
}

impl Keeper<'_, '_> {
    fn commands(&self) -> impl Iterator<Item = Id> {
        self.layout.all().filter_map(|item| match item {
            Item::Commands(on, _) => Some(*on),
            _ => None,
        })
    }

    /// `None` if the layout's lines cannot be matched with those that the statement describes.
    fn on_line(&self, line: usize) -> Option<Vec<Id>> {
        let (places, stated) = (self.places, |field: Id| {
            self.layout.fields[field].stated.line
        });
        if places.fields().any(|field| stated(field).is_some()) {
            return Some(
                places
                    .fields()
                    .filter(|&field| stated(field) == Some(line))
                    .collect(),
            );
        }
        let lines = places
            .fields()
            .map(|field| places[field].line)
            .dedup()
            .collect_vec();
        let own = lines
            .get(line)
            .filter(|_| lines.len() == self.limits.description.lines.len())?;
        Some(
            places
                .fields()
                .filter(|&field| places[field].line == *own)
                .collect(),
        )
    }

    fn fields(&self, subject: &Term) -> Vec<Id> {
        let line = match subject.head {
            Head::Kind => return self.commands().collect(),
            Head::Described { line, .. } => {
                line.and_then(|line| self.on_line(line)).unwrap_or_default()
            }
            _ => return self.binding.fields(subject),
        };
        let is_free =
            |field: &Id| !self.limited.contains(field) && !self.commands().contains(field);
        let all = self.places.fields().collect_vec();
        let free = [&line, &all].map(|fields| fields.iter().copied().filter(is_free).collect_vec());
        let is_the_last = matches!(subject.head, Head::Described { line: Some(line), .. } if line + 1 == self.limits.description.lines.len());
        let [own, any] = free;
        let any = any
            .into_iter()
            .filter(|field| {
                line.is_empty() || is_the_last && self.layout.fields[*field].stated.line.is_none()
            })
            .collect();
        [own, any, line, all]
            .into_iter()
            .find(|fields| !fields.is_empty())
            .unwrap_or_default()
    }

    fn demand(&mut self, demand: Demand) {
        self.bound.demands.push((self.sentence, demand));
    }

    /// `None` if no field can be held to it.
    fn keep(&mut self, claim: &Term) -> Option<()> {
        match (&claim.head, &claim.parts[..]) {
            // The guesses keep these.
            (Head::Promise(_), _) => Some(()),
            (Head::Letters(letters), [word]) => self.alphabet(word, letters),
            (Head::Different, subjects) => self.different(subjects),
            (Head::Distinct, columns) => self.distinct(columns),
            (&Head::Sorted(relation, is_reversed), [column]) => self
                .each(column, |keeper, field| {
                    keeper.neighbours([field; 2], relation, is_reversed)
                }),
            (Head::Prime, [subject]) => self.each(subject, |keeper, field| {
                keeper
                    .reading
                    .is_integral(field)
                    .then(|| keeper.demand(Demand::Prime(field)))
            }),
            (&Head::Decimals(fewest, most), [subject]) => self.each(subject, |keeper, field| {
                keeper.decimals(field, [fewest, most])
            }),
            (Head::Compare(_), _)
                if [Head::Sum, Head::Count, Head::Degree]
                    .iter()
                    .any(|total| claim.has(total)) =>
            {
                self.repeats(claim).or_else(|| self.tally(claim))
            }
            // A heading such as "in a query of type 1" has no say in what is outside the queries.
            (Head::When, [guard, own])
                if guard.has(&Head::Kind)
                    && own
                        .subjects()
                        .iter()
                        .flat_map(|name| self.fields(name))
                        .all(|field| self.places.depth(field) == 0) =>
            {
                self.keep(own)
            }
            (Head::When, [_, own]) if matches!(own.head, Head::Letters(_) | Head::Promise(_)) => {
                self.keep(own)
            }
            _ => self.condition(claim),
        }
    }

    /// A name must be kept in every field that has it, and a description in one at least.
    fn enough(&mut self, claim: &Term, outcomes: Vec<(Id, bool)>) -> Option<()> {
        let described = claim
            .subjects()
            .into_iter()
            .find_map(|subject| match subject.head {
                Head::Described { line, is_vague } => {
                    Some(is_vague || line.is_some_and(|line| self.on_line(line).is_none()))
                }
                _ => None,
            });
        let kept = outcomes
            .iter()
            .filter(|outcome| outcome.1)
            .map(|outcome| outcome.0)
            .collect_vec();
        if described == Some(true) && outcomes.len() > 1 {
            self.bound.vague.extend(&kept);
        }
        (!kept.is_empty() && (described.is_some() || kept.len() == outcomes.len())).then_some(())
    }

    fn each(&mut self, subject: &Term, keep: impl Fn(&mut Self, Id) -> Option<()>) -> Option<()> {
        subject.is_subject().then_some(())?;
        let outcomes = self
            .fields(subject)
            .into_iter()
            .map(|field| (field, keep(self, field).is_some()))
            .collect();
        self.enough(subject, outcomes)
    }

    fn decimals(&mut self, field: Id, [fewest, most]: [usize; 2]) -> Option<()> {
        let seen = self.reading.decimals(field)?;
        let is_named = self.limits.sentences[self.sentence]
            .subjects
            .iter()
            .any(|subject| subject.base().is_some());
        let fits = self.reading.is_numeric(field)
            && !self.places.counts.contains(&field)
            && fewest <= seen[0]
            && seen[1] <= most;
        (fits && (is_named || seen[1] > 0))
            .then(|| self.bound.decimals.extend([(field, [seen[0], most])]))
    }

    fn condition(&mut self, claim: &Term) -> Option<()> {
        let subjects = claim.subjects();
        if matches!(&claim.parts[..], [left, right] if left == right)
            && claim.head == Head::Compare(Relation::Equal)
        {
            return Some(());
        } else if subjects.is_empty() {
            let Test::Compare(own) = self.test(claim, &Instance::default())? else {
                return None;
            };
            return own
                .relation
                .holds(own.left.constant()?, own.right.constant()?)
                .then_some(());
        }
        // The range of an index, on a line of its own.
        if subjects.iter().any(|name| {
            name.letter().is_some() && name.is_open_index() && self.fields(name).is_empty()
        }) && subjects.iter().all(|name| name.parts.is_empty())
        {
            return Some(());
        }
        let mut outcomes = Vec::new();
        for instance in self.instances(claim) {
            let is_other_kind =
                claim.head == Head::When && self.test(claim, &instance) == Some(TRUE);
            if !is_other_kind {
                outcomes.push((
                    instance.at,
                    self.instance_of_condition(claim, &instance).is_some(),
                ));
            }
        }
        self.enough(claim, outcomes)
    }

    fn instance_of_condition(&mut self, claim: &Term, instance: &Instance) -> Option<()> {
        if let ([_], []) = (&instance.fields[..], &instance.positions[..])
            && self.choice_of_words(claim, instance).is_some()
        {
            return Some(());
        }
        if !instance.shifts.iter().all_equal() {
            return self.neighbours_in(claim, instance);
        }
        // `A_1 < A_2` is about two rows.
        (instance.positions.is_empty()
            || instance
                .fields
                .iter()
                .filter(|(name, _)| !name.parts.is_empty())
                .count()
                == 1)
            .then_some(())?;
        let elsewhere = instance.positions.iter().map(Test::denied);
        let tests = match Test::any(elsewhere.chain([self.test(claim, instance)?]).collect()) {
            Test::All(tests) => tests,
            test => vec![test],
        };
        let plain = |test: &Test| match test {
            Test::Compare(comparison) if instance.arrays.is_empty() => Some(comparison.clone()),
            _ => None,
        };
        tests
            .iter()
            .filter_map(plain)
            .all(|comparison| self.may_hold(&comparison, instance.at))
            .then_some(())?;
        for test in tests {
            match plain(&test) {
                Some(comparison) => self.compare(comparison),
                None => self.demand(Demand::Holds {
                    test,
                    at: instance.at,
                    arrays: instance.arrays.clone(),
                    is_on_letters: instance.spelt.is_some(),
                }),
            }
        }
        for end in claim
            .hull()
            .iter()
            .filter(|_| instance.positions.is_empty())
        {
            self.instance_of_condition(end, instance);
        }
        Some(())
    }

    /// If the samples obey it.
    fn compare(&mut self, comparison: Comparison) {
        let mut ids = comparison.variables();
        ids.retain(|id| !self.places.loops.contains(id));
        if let Some(at) = self
            .places
            .last_of(&ids)
            .filter(|&at| comparison.left != comparison.right && self.may_hold(&comparison, at))
        {
            // A subtask often fixes a value, which then has a range of one.
            let is_fixed = self.is_in_a_subtask() && comparison.relation == Relation::Equal;
            let at_most = Comparison::new(
                comparison.left.clone(),
                Relation::AtMost,
                comparison.right.clone(),
            );
            let ends = [at_most.clone(), at_most.turned_if(true)]
                .into_iter()
                .filter(|_| is_fixed);
            self.bound
                .comparisons
                .entry(at)
                .or_default()
                .extend(ends.chain([comparison]));
        }
    }

    fn is_in_a_subtask(&self) -> bool {
        self.limits
            .sentences
            .get(self.sentence)
            .is_some_and(|own| own.is_of_a_subtask)
    }

    fn may_hold(&self, comparison: &Comparison, at: Id) -> bool {
        self.is_in_a_subtask() || self.reading.holds(comparison, at)
    }

    fn add_extents(&mut self) {
        let comparisons = self
            .bound
            .comparisons
            .values()
            .flatten()
            .cloned()
            .collect_vec();
        let is_bounded_above = |comparison: &&Comparison| comparison.relation != Relation::Unequal;
        self.limited.extend(
            comparisons
                .iter()
                .filter(is_bounded_above)
                .flat_map(|comparison| comparison.left.variables()),
        );
        self.limited.extend(self.bound.vocabularies.keys());
        for (field, [least, most]) in extents::of(comparisons.iter()) {
            let own = || Expr::Variable(field);
            least
                .into_iter()
                .for_each(|least| self.compare(Comparison::new(least, Relation::AtMost, own())));
            most.into_iter()
                .for_each(|most| self.compare(Comparison::new(own(), Relation::AtMost, most)));
        }
    }
}
