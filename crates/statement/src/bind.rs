//! Binds the statement's names to fields: by the programs' names, by order, and by what the samples allow.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::expr::{Comparison, Expr, Id, Relation};
use crate::layout::{Item, Layout, Places, ReadAs};
use crate::limits::{Limits, Subject, Tie};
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
    layout: &'a Layout,
    places: &'a Places,
    reading: &'a mut Reading<'r>,
}

/// The field of each subject so far.
type Binding = [Option<Id>];

/// A field of digits whose length is limited becomes a word of the reading.
pub fn bind(limits: &Limits, layout: &Layout, places: &Places, reading: &mut Reading) -> Bound {
    let binder = Binder {
        limits,
        layout,
        places,
        reading,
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

fn plain(name: &str) -> String {
    name.to_lowercase().replace('_', "")
}

fn stem(name: &str) -> String {
    let is_digit = |letter: char| letter.is_ascii_digit();
    plain(name).trim_end_matches(is_digit).to_owned()
}

/// How much a program's name is like the statement's.
fn likeness(name: &str, stated: &str) -> f64 {
    let (name, stated) = (plain(name), plain(stated));
    let is_short = !stated.is_empty() && name.len().min(stated.len()) <= 3;
    match () {
        () if name == stated => 2.5,
        () if stem(&name) == stem(&stated) || format!("{name}i") == stated => 1.5,
        () if is_short && name.get(..1) == stated.get(..1) => 0.5,
        () => 0.0,
    }
}

impl Binder<'_, '_> {
    fn best(&self) -> Vec<Option<Id>> {
        let mut beam = vec![(0.0_f64, Vec::new())];
        for id in 0..self.limits.subjects.len() {
            let suited = |field| Some((field, self.suitability(id, field)?));
            let is_bindable = self.limits.is_bindable(id);
            let fields = self.places.fields().filter(|_| is_bindable);
            let suits = fields.filter_map(suited).collect_vec();
            let (ties, mut next) = (self.limits.ties(id), Vec::new());
            for (score, mut binding) in beam {
                binding.push(None);
                for &(field, suitability) in &suits {
                    binding[id] = Some(field);
                    if let Some(agreement) = self.agreement(&binding, field, &ties) {
                        next.push((score + suitability + agreement, binding.clone()));
                    }
                }
                binding[id] = None;
                next.push((score, binding));
            }
            next.sort_by(|a, b| b.0.total_cmp(&a.0));
            next.truncate(BEAM);
            beam = next;
        }
        beam.swap_remove(0).1
    }

    fn is_length(&self, subject: &Subject, field: Id) -> bool {
        let is_spelt = [ReadAs::Word, ReadAs::Text].contains(&self.layout.fields[field].read_as);
        let is_count = self.places.counts.contains(&field);
        self.reading.is_word(field) || subject.is_size && is_spelt && !is_count
    }

    fn extent(&self, id: Id) -> [Option<f64>; 2] {
        let ends = self.limits.extents[id].each_ref();
        ends.map(|end| end.as_ref()?.constant())
    }

    /// A value of the field that is outside the subject's extent.
    fn outlier(&self, id: Id, field: Id) -> Option<&str> {
        let (subject, [least, most]) = (&self.limits.subjects[id], self.extent(id));
        let is_outside = |word: &Word| {
            let measure = match word.number.filter(|_| !self.is_length(subject, field)) {
                Some(number) if subject.is_size => number.abs(),
                Some(number) => number,
                None => word.text.len() as f64,
            };
            least.is_some_and(|least| measure < least) || most.is_some_and(|most| most < measure)
        };
        Some(self.reading.read(field).find(is_outside)?.text)
    }

    fn breaches(&self, binding: &Binding) -> Vec<String> {
        let breach = |id: Id| {
            let name = &self.limits.subjects[id].name;
            let is_namesake = |&field: &Id| {
                let names = &self.layout.fields[field].names;
                names.iter().any(|own| own.eq_ignore_ascii_case(name))
            };
            let value = self.outlier(id, self.places.fields().find(is_namesake)?)?;
            let outcome = binding[id].map_or("left out", |_| "given to another field");
            Some(format!(
                "a sample has {value:.20} where the program reads {name}, which breaks the limits of that name; they were {outcome}"
            ))
        };
        (0..binding.len()).filter_map(breach).collect()
    }

    /// `None` if the samples rule it out.
    fn suitability(&self, id: Id, field: Id) -> Option<f64> {
        let (subject, [least, most]) = (&self.limits.subjects[id], self.extent(id));
        // Limits on a command can only be the range of its codes.
        let is_too_wide = |item: &Item| matches!(item, Item::Commands(on, arms) if *on == field && most.is_none_or(|most| most > 2.0 + arms.len() as f64));
        if self.outlier(id, field).is_some() || self.layout.all().any(is_too_wide) {
            return None;
        }
        let is_length = self.is_length(subject, field);
        let is_repeated = self.places.depth(field) > 0;
        let is_count = self.places.counts.contains(&field);
        let weights = [
            (true, 4.0),
            (subject.is_indexed && is_repeated, 0.5),
            (subject.is_indexed && !is_repeated, -1.5),
            (is_length && !subject.is_size, -3.5),
            (!is_length && subject.is_size, -1.0),
            ((is_count || is_length) && most > Some(2e7), -3.0),
            (is_count && least.is_some_and(|least| least < 0.0), -3.0),
        ];
        let weights = weights.map(|(applies, weight)| f64::from(applies) * weight);
        let names = self.layout.fields[field].names.iter();
        let likenesses = names.map(|name| likeness(name, &subject.name));
        Some(likenesses.fold(0.0, f64::max) + weights.iter().sum::<f64>())
    }

    /// How the latest subject's field goes with those before it.
    fn agreement(&self, binding: &Binding, field: Id, ties: &[Tie]) -> Option<f64> {
        let (id, subjects) = (binding.len() - 1, &self.limits.subjects);
        let mut score = 0.0;
        for other in (0..id).filter(|&other| binding[other] == Some(field)) {
            // A second range for one name is a subtask's, and `|x|` is about `x`.
            let name = &subjects[id].name;
            (subjects[other].name == *name && !name.is_empty()).then_some(())?;
            score -= 3.0;
        }
        let rank = |field| self.places.fields().position(|known| known == field);
        let before = binding[..id].iter().flatten().next_back();
        let next = before.and_then(|&id| rank(id)).map_or(0, |nth| nth + 1);
        score += match rank(field)?.checked_sub(next) {
            Some(0) => 1.5,
            Some(_) => 0.7,
            None => 0.0,
        };
        for (comparison, ids) in ties {
            if ids.iter().all(|&id| binding[id].is_some()) {
                score += self.placed(comparison, binding).map_or(-4.5, |_| 0.5);
            }
        }
        Some(score)
    }

    /// In terms of fields, with the one that completes it, if the samples obey it.
    fn placed(&self, comparison: &Comparison, binding: &Binding) -> Option<(Id, Comparison)> {
        let comparison = comparison.substituted(&|id| binding[id].map(Expr::Variable))?;
        let at = self.places.last_of(&comparison.variables())?;
        let holds = self.reading.holds(&comparison, at);
        holds.then_some((at, comparison))
    }

    /// `|x| <= c` for a number is two comparisons.
    fn without_absolutes(&self, comparison: &Comparison, binding: &Binding) -> Vec<Comparison> {
        let is_absolute = |id: &Id| {
            self.limits.subjects[*id].is_size
                && binding[*id].is_some_and(|field| !self.reading.is_word(field))
        };
        let mut other = comparison.clone();
        match (&comparison.left, &comparison.right) {
            _ if !comparison.variables().iter().any(is_absolute) => vec![other],
            (own @ Expr::Variable(id), most) if is_absolute(id) && comparison.is_order() => {
                (other.left, other.right) = (most.clone().negated(), own.clone());
                vec![comparison.clone(), other]
            }
            (least, own @ Expr::Variable(_)) if least.constant() > Some(0.0) => {
                vec![Comparison::new(own.clone(), Relation::Unequal, Expr::of(0))]
            }
            _ => Vec::new(),
        }
    }

    fn apply(&self, binding: &Binding, bound: &mut Bound) {
        for (line, comparison) in &self.limits.comparisons {
            match self.hold_to(comparison, binding, bound) {
                Some(()) => bound.used_lines.insert(*line),
                None => bound.dropped_lines.insert(*line),
            };
        }
        for (id, Subject { name, .. }) in self.limits.subjects.iter().enumerate() {
            let Some(field) = binding[id] else { continue };
            self.add_extent(id, field, bound);
            if !name.is_empty() {
                bound.names.entry(field).or_insert(name.clone());
            }
        }
    }

    /// `None` if no field can be held to it.
    fn hold_to(&self, comparison: &Comparison, binding: &Binding, bound: &mut Bound) -> Option<()> {
        if let Expr::Variable(id) = comparison.left
            && let Some(summed) = self.limits.subjects[id].sum_of
        {
            let (field, most) = (binding[summed]?, comparison.right.clone());
            let is_kept = self.reading.range(field).1 <= most.constant()?;
            let most = most.plus(-i64::from(comparison.relation == Relation::Below));
            return (is_kept && comparison.is_order()).then(|| bound.totals.push((field, most)));
        }
        for comparison in self.without_absolutes(comparison, binding) {
            let (at, comparison) = self.placed(&comparison, binding)?;
            bound.comparisons.entry(at).or_default().push(comparison);
        }
        Some(())
    }

    /// What follows for one subject from the others, as the upper bound of `K` in `K <= N <= 100`.
    fn add_extent(&self, id: Id, field: Id, bound: &mut Bound) {
        let ([least, most], own) = (self.limits.extents[id].clone(), || Expr::Variable(field));
        let is_absolute = self.limits.subjects[id].is_size && !self.reading.is_word(field);
        let least = least.filter(|_| !is_absolute);
        let comparisons = bound.comparisons.entry(field).or_default();
        comparisons.extend(least.map(|least| Comparison::new(least, Relation::AtMost, own())));
        comparisons.extend(most.map(|most| Comparison::new(own(), Relation::AtMost, most)));
    }

    /// A statement bounds `x` once, though `x1` and `x2`, or several commands, have one each.
    fn share(&self, binding: &Binding, bound: &mut Bound) {
        let places = self.places;
        let stems = |field: Id| {
            self.layout.fields[field]
                .names
                .iter()
                .map(|name| stem(name))
        };
        for field in places.fields().filter(|&id| !binding.contains(&Some(id))) {
            let is_alike = |id: Id, other: Id| {
                let name = &self.limits.subjects[id].name;
                let is_described_beside = name.len() != 1
                    && places[other].line == places[field].line
                    && places[other].order < places[field].order;
                let is_named_alike =
                    stems(field).any(|own| own == stem(name) || stems(other).contains(&own));
                (is_described_beside || is_named_alike) && self.suitability(id, field) > Some(2.0)
            };
            let is_shared = |&id: &Id| binding[id].is_some_and(|other| is_alike(id, other));
            let Some(id) = (0..binding.len()).rfind(is_shared) else {
                continue;
            };
            let mut binding = binding.to_vec();
            binding[id] = Some(field);
            let own = self.limits.comparisons_of(id);
            for comparison in own.flat_map(|own| self.without_absolutes(own, &binding)) {
                if let Some((at, comparison)) = self.placed(&comparison, &binding)
                    && at == field
                {
                    bound.comparisons.entry(at).or_default().push(comparison);
                }
            }
            self.add_extent(id, field, bound);
        }
    }
}
