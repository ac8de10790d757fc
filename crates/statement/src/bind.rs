//! Binds the statement's names to fields: by the programs' names, by order, and by what the samples allow.

use std::collections::{BTreeMap, BTreeSet};

use crate::expr::{Comparison, Expr, Id, Relation};
use crate::layout::{Item, Layout, Places, ReadAs};
use crate::limits::{Limits, Subject};
use crate::reader::Reading;
use crate::sample::Word;

const BEAM: usize = 60;

/// The limits in terms of fields. The samples obey all of it.
#[derive(Default)]
pub struct Bound {
    /// By the field that completes each.
    pub comparisons: BTreeMap<Id, Vec<Comparison>>,
    /// The fields whose total over the input is limited.
    pub totals: Vec<(Id, Expr)>,
    pub names: BTreeMap<Id, String>,
    pub used_lines: BTreeSet<usize>,
    /// The lines with a comparison that no field could be held to.
    pub dropped_lines: BTreeSet<usize>,
    /// Where a sample is outside the limits of the subject that the program calls alike.
    pub breaches: Vec<String>,
}

struct Binder<'a, 'r> {
    limits: &'a Limits,
    extents: Vec<[Option<Expr>; 2]>,
    layout: &'a Layout,
    places: &'a Places,
    reading: &'a mut Reading<'r>,
    fields: Vec<Id>,
    counts: Vec<Id>,
}

/// The field of each subject so far.
type Binding = Vec<Option<Id>>;

/// A field of digits whose length is limited becomes a word of the reading.
pub fn bind(limits: &Limits, layout: &Layout, places: &Places, reading: &mut Reading) -> Bound {
    let binder = Binder {
        limits,
        extents: limits.extents(),
        layout,
        places,
        reading,
        fields: places.fields(),
        counts: layout.counts(),
    };
    let binding = binder.best();
    for (subject, field) in binding.iter().enumerate() {
        let word = field.filter(|&field| binder.is_length(&limits.subjects[subject], field));
        binder.reading.words.extend(word);
    }
    let mut bound = Bound::default();
    binder.apply(&binding, &mut bound);
    binder.share(&binding, &mut bound);
    bound.breaches = binder.breaches(&binding);
    bound
}

fn stem(name: &str) -> String {
    name.to_lowercase()
        .replace('_', "")
        .trim_end_matches(|letter: char| letter.is_ascii_digit())
        .to_owned()
}

impl Binder<'_, '_> {
    fn best(&self) -> Binding {
        let mut beam: Vec<(f64, Binding)> = vec![(0.0, Vec::new())];
        for subject in 0..self.limits.subjects.len() {
            let suits = Vec::from_iter(
                self.fields
                    .iter()
                    .filter_map(|&field| Some((field, self.suitability(subject, field)?))),
            );
            let mut next = Vec::new();
            for (score, binding) in beam {
                for &(field, suitability) in &suits {
                    let binding = [&binding[..], &[Some(field)]].concat();
                    next.extend(
                        self.agreement(&binding, field)
                            .map(|agreement| (score + suitability + agreement, binding)),
                    );
                }
                next.push((score, [&binding[..], &[None]].concat()));
            }
            next.sort_by(|a, b| b.0.total_cmp(&a.0));
            next.truncate(BEAM);
            beam = next;
        }
        beam.swap_remove(0).1
    }

    fn is_length(&self, subject: &Subject, field: Id) -> bool {
        let is_spelt = matches!(
            self.layout.fields[field].read_as,
            ReadAs::Word | ReadAs::Text
        ) && !self.counts.contains(&field);
        self.reading.words.contains(&field) || subject.is_size && is_spelt
    }

    /// A value of the field that is outside the subject's extent.
    fn outlier(&self, id: Id, field: Id) -> Option<&str> {
        let subject = &self.limits.subjects[id];
        let [least, most] = self.extents[id].clone().map(|bound| bound?.constant());
        let is_outside = |word: &Word| {
            let number = word.number.map(|number| {
                if subject.is_size {
                    number.abs()
                } else {
                    number
                }
            });
            let measure = number
                .filter(|_| !self.is_length(subject, field))
                .unwrap_or(word.text.len() as f64);
            least.is_some_and(|least| measure < least) || most.is_some_and(|most| most < measure)
        };
        Some(
            self.reading.values[field]
                .iter()
                .map(|value| value.word)
                .find(is_outside)?
                .text,
        )
    }

    fn breaches(&self, binding: &Binding) -> Vec<String> {
        let breach = |(id, subject): (usize, &Subject)| {
            let is_namesake = |&&field: &&Id| {
                self.layout.fields[field]
                    .names
                    .iter()
                    .any(|name| name.eq_ignore_ascii_case(&subject.name))
            };
            let namesake = *self.fields.iter().find(is_namesake)?;
            let value = self.outlier(id, namesake)?;
            let outcome = if binding[id].is_some() {
                "given to another field"
            } else {
                "left out"
            };
            Some(format!(
                "a sample has {value:.20} where the program reads {}, which breaks the limits of that name; they were {outcome}",
                subject.name
            ))
        };
        self.limits
            .subjects
            .iter()
            .enumerate()
            .filter_map(breach)
            .collect()
    }

    /// `None` if the samples rule it out.
    fn suitability(&self, id: Id, field: Id) -> Option<f64> {
        let subject = &self.limits.subjects[id];
        let is_mentioned =
            |(_, comparison): &(usize, Comparison)| comparison.variables().contains(&id);
        let is_summed = self
            .limits
            .subjects
            .iter()
            .any(|sum| sum.sum_of == Some(id));
        (subject.sum_of.is_none()
            && (is_summed || self.limits.comparisons.iter().any(is_mentioned)))
        .then_some(())?;
        let is_length = self.is_length(subject, field);
        let [least, most] = self.extents[id].clone().map(|bound| bound?.constant());
        // Limits on a command can only be the range of its codes.
        let is_too_wide = |item: &Item| matches!(item, Item::Commands(on, arms) if *on == field && most.is_none_or(|most| most > 2.0 + arms.len() as f64));
        (self.outlier(id, field).is_none() && self.layout.find(is_too_wide).is_none())
            .then_some(())?;

        let (own, names) = (
            subject.name.to_lowercase().replace('_', ""),
            &self.layout.fields[field].names,
        );
        let likeness = names
            .iter()
            .map(|name| match name.to_lowercase().replace('_', "") {
                name if name == own => 2.5,
                name if stem(&name) == stem(&own) || format!("{name}i") == own => 1.5,
                name if !own.is_empty()
                    && name.len().min(own.len()) <= 3
                    && name.get(..1) == own.get(..1) =>
                {
                    0.5
                }
                _ => 0.0,
            });
        let is_repeated = !self.places[field].within.is_empty();
        let is_count = self.counts.contains(&field);
        let weights = [
            (true, 4.0),
            (subject.is_indexed && is_repeated, 0.5),
            (subject.is_indexed && !is_repeated, -1.5),
            (is_length && !subject.is_size, -3.5),
            (!is_length && subject.is_size, -1.0),
            (
                (is_count || is_length) && most.is_some_and(|most| most > 2e7),
                -3.0,
            ),
            (is_count && least.is_some_and(|least| least < 0.0), -3.0),
        ];
        Some(
            likeness.fold(0.0, f64::max)
                + weights
                    .iter()
                    .filter(|weight| weight.0)
                    .map(|weight| weight.1)
                    .sum::<f64>(),
        )
    }

    /// How the latest subject's field goes with those before it.
    fn agreement(&self, binding: &Binding, field: Id) -> Option<f64> {
        let (id, subjects) = (binding.len() - 1, &self.limits.subjects);
        let mut score = 0.0;
        for other in (0..id).filter(|&other| binding[other] == Some(field)) {
            // A second range for one name is a subtask's, and `|x|` is about `x`.
            (subjects[other].name == subjects[id].name && !subjects[id].name.is_empty())
                .then_some(())?;
            score -= 3.0;
        }
        let rank = |field| {
            self.fields
                .iter()
                .position(|&known| known == field)
                .map_or(0, |nth| nth + 1)
        };
        score += match rank(field).checked_sub(
            binding[..id]
                .iter()
                .flatten()
                .next_back()
                .map_or(0, |&before| rank(before)),
        ) {
            Some(1) => 1.5,
            Some(2..) => 0.7,
            _ => 0.0,
        };
        for (_, comparison) in self.limits.comparisons.iter().filter(|(_, comparison)| {
            comparison.variables().len() > 1 && comparison.variables().into_iter().max() == Some(id)
        }) {
            let is_plain = comparison
                .variables()
                .iter()
                .all(|&id| binding[id].is_some() && !subjects[id].is_size);
            if is_plain {
                score += if self.placed(comparison, binding).is_some() {
                    0.5
                } else {
                    -4.5
                };
            }
        }
        Some(score)
    }

    /// In terms of fields, with the one that completes it, if the samples obey it.
    fn placed(&self, comparison: &Comparison, binding: &Binding) -> Option<(Id, Comparison)> {
        let comparison = comparison.substituted(&|id| binding[id].map(Expr::Variable))?;
        let at = self.places.last_of(&comparison.variables())?;
        self.reading
            .holds(&comparison, at)
            .then_some((at, comparison))
    }

    /// `|x| <= c` for a number is two comparisons.
    fn without_absolutes(&self, comparison: &Comparison, binding: &Binding) -> Vec<Comparison> {
        let is_absolute = |id: &Id| {
            self.limits.subjects[*id].is_size
                && binding[*id].is_some_and(|field| !self.reading.words.contains(&field))
        };
        match (&comparison.left, &comparison.right) {
            _ if !comparison.variables().iter().any(is_absolute) => vec![comparison.clone()],
            (Expr::Variable(id), most) if is_absolute(id) && comparison.is_order() => {
                vec![
                    comparison.clone(),
                    Comparison::new(
                        most.clone().negated(),
                        comparison.relation,
                        comparison.left.clone(),
                    ),
                ]
            }
            (least, Expr::Variable(_)) if least.constant().is_some_and(|least| least > 0.0) => {
                vec![Comparison::new(
                    comparison.right.clone(),
                    Relation::Unequal,
                    Expr::of(0),
                )]
            }
            _ => Vec::new(),
        }
    }

    fn apply(&self, binding: &Binding, bound: &mut Bound) {
        let subjects = &self.limits.subjects;
        for (line, comparison) in &self.limits.comparisons {
            let is_used = match comparison.left {
                Expr::Variable(id) if subjects[id].sum_of.is_some() => {
                    let total = subjects[id].sum_of.and_then(|summed| binding[summed]).zip(
                        comparison
                            .right
                            .constant()
                            .filter(|_| comparison.is_order()),
                    );
                    let total = total.filter(|&(field, most)| self.reading.range(field).1 <= most);
                    let most = comparison
                        .right
                        .clone()
                        .plus(-i64::from(comparison.relation == Relation::Below));
                    total
                        .map(|(field, _)| bound.totals.push((field, most)))
                        .is_some()
                }
                _ => self
                    .without_absolutes(comparison, binding)
                    .iter()
                    .all(|comparison| {
                        let placed = self.placed(comparison, binding);
                        placed
                            .map(|(at, comparison)| {
                                bound.comparisons.entry(at).or_default().push(comparison)
                            })
                            .is_some()
                    }),
            };
            if is_used {
                &mut bound.used_lines
            } else {
                &mut bound.dropped_lines
            }
            .insert(*line);
        }
        for (id, field) in binding
            .iter()
            .enumerate()
            .filter_map(|(id, field)| Some((id, (*field)?)))
        {
            self.add_extent(id, field, bound);
            if !subjects[id].name.is_empty() {
                bound
                    .names
                    .entry(field)
                    .or_insert(subjects[id].name.clone());
            }
        }
    }

    /// What follows for one subject from the others, as the upper bound of `K` in `K <= N <= 100`.
    fn add_extent(&self, id: Id, field: Id, bound: &mut Bound) {
        let ([least, most], own) = (self.extents[id].clone(), Expr::Variable(field));
        let least = least
            .filter(|_| !self.limits.subjects[id].is_size || self.reading.words.contains(&field));
        let comparisons = bound.comparisons.entry(field).or_default();
        comparisons
            .extend(least.map(|least| Comparison::new(least, Relation::AtMost, own.clone())));
        comparisons.extend(most.map(|most| Comparison::new(own, Relation::AtMost, most)));
    }

    /// A statement bounds `x` once, though `x1` and `x2`, or several commands, have one each.
    fn share(&self, binding: &Binding, bound: &mut Bound) {
        for &field in self
            .fields
            .iter()
            .filter(|&&field| !binding.contains(&Some(field)))
        {
            let stems = |field: Id| {
                Vec::from_iter(
                    self.layout.fields[field]
                        .names
                        .iter()
                        .map(|name| stem(name)),
                )
            };
            let is_alike = |&id: &Id| {
                let Some(other) = binding[id]
                    .filter(|_| self.suitability(id, field).is_some_and(|score| score > 2.0))
                else {
                    return false;
                };
                let subject = &self.limits.subjects[id];
                let is_described_beside = subject.name.len() != 1
                    && self.places[other].line == self.places[field].line
                    && self.places[other].order < self.places[field].order;
                is_described_beside
                    || stems(field)
                        .iter()
                        .any(|own| *own == stem(&subject.name) || stems(other).contains(own))
            };
            let Some(id) = (0..binding.len()).rev().find(is_alike) else {
                continue;
            };
            let mut binding = binding.clone();
            binding[id] = Some(field);
            let own = self
                .limits
                .comparisons
                .iter()
                .filter(|(_, comparison)| comparison.variables().contains(&id));
            for comparison in
                own.flat_map(|(_, comparison)| self.without_absolutes(comparison, &binding))
            {
                let placed = self
                    .placed(&comparison, &binding)
                    .filter(|&(at, _)| at == field);
                bound
                    .comparisons
                    .entry(field)
                    .or_default()
                    .extend(placed.map(|(_, comparison)| comparison));
            }
            self.add_extent(id, field, bound);
        }
    }
}
