//! Claims about the values of a loop together: distinct, sorted, and their sums and counts.

use itertools::Itertools;

use super::instance::Instance;
use super::test::Test;
use super::{Demand, Keeper, Tally};
use crate::expr::{Comparison, Expr, Id, Operator, Relation};
use crate::layout::Count;
use crate::limits::term::{Head, Term};

/// How many values may be compared pair by pair.
const MOST_SINGLES: usize = 10;

impl Keeper<'_, '_> {
    /// The loops that a claim goes along if no index says: a list's own, or the two of a grid.
    fn own_loops(&self, field: Id) -> Vec<Id> {
        let loops = self.places.loops_around(field);
        let has_only_it = |outer: &&Id| {
            self.places
                .fields()
                .all(|other| other == field || !self.places[other].within.contains(outer))
        };
        let own = loops
            .iter()
            .rev()
            .take(2)
            .take_while(has_only_it)
            .count()
            .max(1);
        loops[loops.len().saturating_sub(own)..].to_vec()
    }

    fn axes(&self, instance: &Instance) -> Vec<Id> {
        let mut runs = instance.runs.clone();
        runs.sort_by_key(|&axis| self.places[axis].order);
        runs.dedup();
        [runs, instance.axes.clone()]
            .into_iter()
            .find(|axes| !axes.is_empty())
            .unwrap_or_else(|| self.own_loops(instance.at))
    }

    pub(super) fn distinct(&mut self, columns: &[Term]) -> Option<()> {
        if let [
            subject @ Term {
                head: Head::Described { line, .. },
                ..
            },
        ] = columns
        {
            let fields = line
                .and_then(|line| self.on_line(line))
                .unwrap_or_else(|| self.fields(subject));
            let own = self.places.loop_of(*fields.last()?)?;
            let fields = fields
                .into_iter()
                .filter(|&field| self.places.loop_of(field) == Some(own));
            // What follows a point's coordinates is no part of it.
            self.demand(Demand::Distinct(fields.take(2).collect(), own));
            return Some(());
        }
        let instances = self.instances(&Head::Tuple.of(columns.iter().cloned()));
        if let [column] = columns
            && instances.len() > 1
            && instances.iter().all(|own| self.places.depth(own.at) == 0)
        {
            return self.different(std::slice::from_ref(column));
        }
        instances
            .first()
            .filter(|_| columns.iter().all(Term::is_subject))?;
        for instance in instances {
            let fields = instance.fields.iter().map(|field| field.1).collect_vec();
            let is_plain = instance.spelt.is_none() && instance.positions.is_empty();
            (is_plain
                && fields
                    .iter()
                    .all(|&field| self.places.loop_of(field).is_some()))
            .then_some(())?;
            self.demand(Demand::Distinct(fields, *self.axes(&instance).first()?));
        }
        Some(())
    }

    pub(super) fn different(&mut self, subjects: &[Term]) -> Option<()> {
        subjects.iter().all(Term::is_subject).then_some(())?;
        let fields = subjects
            .iter()
            .flat_map(|subject| {
                self.fields(subject)
                    .into_iter()
                    .map(move |field| (subject, field))
            })
            .collect_vec();
        (fields.len() <= MOST_SINGLES
            && subjects
                .iter()
                .all(|subject| !self.fields(subject).is_empty()))
        .then_some(())?;
        if let [(_, word)] = fields[..]
            && self.places.depth(word) == 0
            && self.is_spelt(word)
        {
            self.demand(Demand::DistinctLetters(word));
            return Some(());
        }
        let is_column = |&(subject, field): &(&Term, Id)| {
            let is_alone = fields
                .iter()
                .all(|other| other.1 == field || !self.places.are_beside(other.1, field));
            self.places.depth(field) > 0 && (is_alone || subject.has(&Head::Run))
        };
        if fields.iter().all(is_column) {
            for &(subject, field) in &fields {
                match subject.base() {
                    Some(_) => self.distinct(std::slice::from_ref(subject))?,
                    None => self.demand(Demand::Distinct(
                        vec![field],
                        *self.own_loops(field).first()?,
                    )),
                }
            }
            // Two rows that are each distinct may still share values.
            let is_pooled = fields.iter().all(|field| field.0.has(&Head::Run));
            for [earlier, later] in fields
                .iter()
                .map(|field| field.1)
                .sorted_by_key(|&field| self.places[field].order)
                .array_combinations()
                .filter(|_| is_pooled)
            {
                self.demand(Demand::Apart(earlier, later));
            }
            return Some(());
        }
        fields.get(1)?;
        for [one, other] in fields.iter().map(|field| field.1).array_combinations() {
            let at = self.places.last_of(&[one, other])?;
            let test = match self.reading.is_word(one) {
                true => Test::Same(one, other, false),
                false => Test::Compare(Comparison::of_fields(one, Relation::Unequal, other)),
            };
            self.demand(Demand::Holds {
                test,
                at,
                arrays: Vec::new(),
                is_on_letters: false,
            });
        }
        Some(())
    }

    pub(super) fn neighbours(
        &mut self,
        columns: [Id; 2],
        relation: Relation,
        is_reversed: bool,
    ) -> Option<()> {
        let [one, other] = columns.map(|field| {
            self.places
                .loop_of(field)
                .filter(|_| !self.reading.is_word(field))
        });
        (one? == other?).then(|| self.demand(Demand::Neighbours(columns, relation, is_reversed)))
    }

    /// For `A_i < A_{i+1}`.
    pub(super) fn neighbours_in(&mut self, claim: &Term, instance: &Instance) -> Option<()> {
        let (Head::Compare(relation), [left, right], [first, second]) =
            (&claim.head, &claim.parts[..], &instance.shifts[..])
        else {
            return None;
        };
        let (left, right) = (instance.field(left)?, instance.field(right)?);
        match second - first {
            1 => self.neighbours([left, right], *relation, false),
            -1 => self.neighbours([right, left], *relation, true),
            _ => None,
        }
    }

    pub(super) fn tally(&mut self, claim: &Term) -> Option<()> {
        let Head::Compare(relation) = claim.head else {
            return None;
        };
        let side = claim
            .parts
            .iter()
            .position(|side| side.has(&Head::Sum) || side.has(&Head::Count))?;
        let (mut total, other) = (&claim.parts[side], &claim.parts[1 - side]);
        let is_even = total.head == Head::Arithmetic(Operator::Remainder);
        if is_even {
            (total.parts[1].constant() == Some(2.0)
                && other.constant() == Some(0.0)
                && relation == Relation::Equal)
                .then_some(())?;
            total = &total.parts[0];
        }
        let each = total
            .parts
            .first()
            .filter(|_| matches!(total.head, Head::Sum | Head::Count))?;
        let mut instances = self.instances(&Head::Tuple.of([each.clone(), other.clone()]));
        let depth = |name: &&Term| {
            self.fields(name)
                .into_iter()
                .map(|field| self.places[field].order)
                .max()
        };
        let subject = each.subjects().into_iter().max_by_key(depth)?;
        if subject.base().is_none() {
            instances.retain(|own| total.head == Head::Count || self.expr(each, own).is_some());
            instances.drain(..instances.len().saturating_sub(1));
        }
        let instance = instances.last()?.clone();
        let (at, bound) = (instance.at, self.expr(other, &instance)?);
        if total.head == Head::Sum && self.places.depth(at) == 0 && !is_even {
            let terms = instances
                .iter()
                .map(|own| self.expr(each, own))
                .collect::<Option<Vec<_>>>()?;
            let sum = terms
                .into_iter()
                .reduce(|sum, term| sum.join(Operator::Add, term))?;
            let test = Test::Compare(Comparison::new(sum, relation, bound).turned_if(side == 1));
            self.demand(Demand::Holds {
                test,
                at,
                arrays: Vec::new(),
                is_on_letters: false,
            });
            return Some(());
        }
        (instances.len() == 1
            && instance
                .field(subject)
                .is_some_and(|own| self.places.depth(own) == self.places.depth(at)))
        .then_some(())?;
        let strictness = i64::from(relation == Relation::Below);
        let ends = match (relation, side) {
            _ if is_even => [None, None],
            (Relation::Equal, _) => [Some(bound.clone()), Some(bound)],
            (Relation::Unequal, _) => return None,
            (_, 0) => [None, Some(bound.plus(-strictness))],
            _ => [Some(bound.plus(strictness)), None],
        };
        let (mut axes, step) = match total.head {
            Head::Sum => (self.axes(&instance), Ok(self.expr(each, &instance)?)),
            _ => (self.axes(&instance), Err(self.test(each, &instance)?)),
        };
        if step.is_ok() && instance.axes.is_empty() {
            axes = self.places.loops_around(at);
        } else if step.is_err()
            && self.is_spelt(at)
            && !axes.contains(&at)
            && each
                .all()
                .iter()
                .all(|term| !matches!(&term.head, Head::Text(text) if text.len() > 1))
        {
            // "S_i has an x" is about each word, and "there is one S" about the whole grid.
            axes.retain(|_| subject.base().is_none() || subject.has(&Head::Run));
            axes.push(at);
        }
        if let (Ok(Expr::Variable(field)), Some(most)) = (&step, &ends[1]) {
            if self.reading.range(*field).0 >= 0.0 {
                self.compare(Comparison::new(
                    Expr::Variable(*field),
                    Relation::AtMost,
                    most.clone(),
                ));
            }
            let is_kept = |outer: &Id| {
                self.reading
                    .groups(*field, *outer)
                    .all(|values| most.constant() >= Some(self.reading.total(*field, values)))
            };
            let is_new = self.bound.totals.iter().all(|total| total.0 != *field);
            if instance.axes.is_empty()
                && ends[0].is_none()
                && axes.first().is_some_and(is_kept)
                && (is_new || self.bound.totals.contains(&(*field, most.clone())))
            {
                self.bound
                    .totals
                    .extend(is_new.then(|| (*field, most.clone())));
                return Some(());
            }
        }
        // A positive sum in each row makes one over all rows, and the text may mean either.
        if step.is_ok()
            && ends[1].is_none()
            && ends[0].as_ref().and_then(Expr::constant) == Some(1.0)
        {
            axes.drain(..axes.len().saturating_sub(1));
        }
        // The total is only looked at within the loops.
        for &axis in axes.iter().filter(|_| {
            ends[0]
                .as_ref()
                .is_some_and(|least| least.constant() != Some(0.0))
        }) {
            if let Some(Count::Of(count)) = &self.places[axis].count {
                self.compare(Comparison::new(
                    Expr::of(1),
                    Relation::AtMost,
                    count.clone(),
                ));
            }
        }
        (!axes.is_empty()).then(|| {
            self.demand(Demand::Tally(Tally {
                at,
                axes,
                step,
                ends,
                is_even,
            }))
        })
    }
}
