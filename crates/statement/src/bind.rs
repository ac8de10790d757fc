//! Binds the statement's names to fields. Where its layout does not name them, that goes by the
//! programs' names, by order, and by what the samples allow.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::expr::{Comparison, Expr, Id, Operator};
use crate::extents;
use crate::layout::{Item, Layout, Places, ReadAs};
use crate::limits::Limits;
use crate::limits::term::{Head, Term};
use crate::reader::Reading;
use crate::sample::Word;

const BEAM: usize = 60;
/// More than these are not the names of one problem.
const MOST_SUBJECTS: usize = 40;

pub struct Binding<'a> {
    layout: &'a Layout,
    places: &'a Places,
    /// The names that have an open index somewhere. Otherwise `x_1` and `x_2` are two names.
    arrays: Vec<String>,
    /// The fields of each name that the layout does not have.
    found: BTreeMap<String, Vec<Id>>,
    /// Where a sample is outside the limits of the name that the program has too.
    pub breaches: Vec<String>,
}

#[derive(Default)]
struct Subject {
    name: String,
    is_indexed: bool,
    /// Whether a length or an absolute value is what is limited.
    is_size: bool,
    is_word: bool,
    extent: [Option<f64>; 2],
    /// The kinds of query that it is spoken of in. `None` stands for any.
    kinds: Vec<Option<String>>,
}

struct Binder<'a> {
    layout: &'a Layout,
    places: &'a Places,
    reading: &'a Reading<'a>,
    subjects: Vec<Subject>,
    /// In terms of the subjects.
    comparisons: Vec<Comparison>,
}

impl<'a> Binding<'a> {
    pub fn new(limits: &Limits, layout: &'a Layout, places: &'a Places, reading: &Reading) -> Self {
        let has_limits = limits
            .sentences
            .iter()
            .any(|sentence| sentence.is_binding && !sentence.claims.is_empty());
        let sentences = limits
            .sentences
            .iter()
            .filter(|sentence| sentence.is_binding || !has_limits);
        let claims = sentences
            .flat_map(|sentence| &sentence.claims)
            .collect_vec();
        let names = claims
            .iter()
            .flat_map(|claim| claim.subjects())
            .collect_vec();
        let arrays = names
            .iter()
            .filter(|name| name.parts.iter().any(Term::is_open_index));
        let mut binding = Binding {
            layout,
            places,
            arrays: arrays.filter_map(|name| name.base()).map_into().collect(),
            found: BTreeMap::new(),
            breaches: Vec::new(),
        };
        let is_index = |name: &Term| {
            name.letter().is_some()
                && name.is_open_index()
                && names
                    .iter()
                    .any(|other| other.parts.iter().any(|index| index.has(&name.head)))
        };
        let is_product = |name: &Term| {
            factors(name).is_some_and(|factors| {
                factors
                    .iter()
                    .all(|factor| names.contains(&factor) || !binding.fields(factor).is_empty())
            })
        };
        let is_free = |name: &&&Term| {
            name.base().is_some()
                && binding.fields(name).is_empty()
                && !is_index(name)
                && !is_product(name)
        };
        let keys = names
            .iter()
            .filter(is_free)
            .map(|name| binding.key(name))
            .unique()
            .take(MOST_SUBJECTS);
        let mut binder = Binder {
            layout,
            places,
            reading,
            subjects: keys
                .map(|name| Subject {
                    name,
                    ..Subject::default()
                })
                .collect(),
            comparisons: Vec::new(),
        };
        claims
            .iter()
            .for_each(|claim| binder.learn(claim, &binding));
        for (id, ends) in extents::of(binder.comparisons.iter()) {
            binder.subjects[id].extent = ends.map(|end| end?.constant());
        }
        let best = binder.best();
        for (subject, field) in binder.subjects.iter().zip(&best) {
            binding
                .found
                .insert(subject.name.clone(), Vec::from_iter(*field));
        }
        for (id, field) in binder.shared(&best) {
            binding
                .found
                .entry(binder.subjects[id].name.clone())
                .or_default()
                .push(field);
        }
        binding.breaches = binder.breaches(&best);
        binding
    }

    fn key(&self, name: &Term) -> String {
        let array = name
            .base()
            .filter(|base| self.arrays.iter().any(|array| array == base));
        array.map_or_else(|| name.text(), String::from)
    }

    /// Whether its indices are, as in `x_1` where there is no `x_i`.
    pub fn is_part_of_name(&self, name: &Term) -> bool {
        self.found.contains_key(&name.text())
    }

    /// All that a name may stand for.
    pub fn fields(&self, name: &Term) -> Vec<Id> {
        let stated = |field: &Id| &self.layout.fields[*field].stated;
        let called = |loosely| {
            Vec::from_iter(
                self.places
                    .fields()
                    .filter(|field| stated(field).is_called(name, loosely)),
            )
        };
        let mut fields = called(false);
        if fields.is_empty() {
            fields = called(true);
        }
        // `N` is not `N_1` where there is an `N` too.
        let is_alike = |field: &Id| stated(field).indices.is_empty() == name.parts.is_empty();
        if fields.iter().any(is_alike) {
            fields.retain(is_alike);
        }
        let is_exact = |field: &Id| {
            stated(field)
                .indices
                .iter()
                .flatten()
                .cloned()
                .eq(name.parts.iter().map(Term::text))
        };
        if fields.iter().any(is_exact) && !name.parts.is_empty() {
            fields.retain(is_exact);
        }
        fields.extend(
            name.base()
                .and(self.found.get(&self.key(name)))
                .into_iter()
                .flatten(),
        );
        fields
    }

    /// With `HW` as a product, if it is no name.
    pub fn with_products(&self, claim: &Term) -> Term {
        claim.replaced(&|name| {
            let factors = factors(name).filter(|_| self.fields(name).is_empty())?;
            factors
                .into_iter()
                .reduce(|product, factor| product.join(Operator::Multiply, factor))
        })
    }

    /// What the statement calls each field.
    pub fn names(&self) -> BTreeMap<Id, String> {
        let stated = |field: Id| {
            let stated = &self.layout.fields[field].stated;
            Some((
                field,
                stated.name.clone()? + &stated.indices.iter().flatten().join(""),
            ))
        };
        let found = self
            .found
            .iter()
            .filter_map(|(name, fields)| Some((*fields.first()?, name.clone())));
        self.places
            .fields()
            .filter_map(stated)
            .chain(found)
            .collect()
    }
}

fn factors(name: &Term) -> Option<Vec<Term>> {
    let letters = name
        .letter()
        .filter(|letters| (2..=3).contains(&letters.len()))?;
    Some(letters.matches(|_| true).map(Term::name).collect())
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

impl Binder<'_> {
    fn learn(&mut self, claim: &Term, binding: &Binding) {
        let keys = Vec::from_iter(self.subjects.iter().map(|subject| subject.name.clone()));
        let id = |name: &Term| {
            name.base()
                .and(keys.iter().position(|key| *key == binding.key(name)))
        };
        let guard = claim.parts.first().filter(|_| claim.head == Head::When);
        let code = guard.and_then(|guard| {
            guard
                .all()
                .into_iter()
                .rfind(|term| term.parts.is_empty() && !term.is_subject())
        });
        for term in claim.all() {
            let measured = term
                .parts
                .first()
                .and_then(id)
                .map(|id| &mut self.subjects[id]);
            match (&term.head, measured) {
                (Head::Size | Head::Length, Some(subject)) => subject.is_size = true,
                (Head::Letters(_), Some(subject)) => subject.is_word = true,
                _ => {}
            }
            if let Some(subject) = id(term).map(|id| &mut self.subjects[id]) {
                let is_in_guard = guard.is_some_and(|guard| guard.has(&term.head));
                subject.is_indexed |= binding.arrays.contains(&subject.name);
                subject
                    .kinds
                    .push(code.filter(|_| !is_in_guard).map(Term::text));
            }
        }
        fn expr(term: &Term, id: &dyn Fn(&Term) -> Option<Id>) -> Option<Expr> {
            match (&term.head, &term.parts[..]) {
                (Head::Number(number), _) => Some(number.clone()),
                (Head::Arithmetic(operator), [left, right]) => {
                    Some(expr(left, id)?.join(*operator, expr(right, id)?))
                }
                (Head::Size | Head::Length, [inner]) => expr(inner, id),
                _ => id(term)
                    .filter(|_| {
                        term.parts.iter().all(|index| {
                            index.letter().is_some()
                                || index.head == Head::Run
                                || index.constant().is_some()
                        })
                    })
                    .map(Expr::Variable),
            }
        }
        let whole = |claim: &Term| match (&claim.head, &claim.parts[..]) {
            (Head::Compare(relation), [left, right]) => Some(Comparison::new(
                expr(left, &id)?,
                *relation,
                expr(right, &id)?,
            )),
            _ => None,
        };
        let claim = binding.with_products(claim);
        self.comparisons
            .extend(claim.hull().iter().chain([&claim]).filter_map(whole));
    }

    fn best(&self) -> Vec<Option<Id>> {
        let mut beam = vec![(0.0_f64, Vec::new())];
        for id in 0..self.subjects.len() {
            let suited = |field| Some((field, self.suitability(id, field)?));
            let suits = self.places.fields().filter_map(suited).collect_vec();
            let is_plain = |&other: &Id| other <= id && !self.subjects[other].is_size;
            let is_tie = |(_, ids): &(_, Vec<Id>)| {
                ids.len() > 1 && ids.contains(&id) && ids.iter().all(is_plain)
            };
            let ties = self
                .comparisons
                .iter()
                .map(|own| (own, own.variables()))
                .filter(is_tie)
                .collect_vec();
            let mut next = Vec::new();
            for (score, mut binding) in beam {
                for &(field, suitability) in
                    suits.iter().filter(|suit| !binding.contains(&Some(suit.0)))
                {
                    let longer = [&binding[..], &[Some(field)]].concat();
                    next.push((score + suitability + self.agreement(&longer, &ties), longer));
                }
                binding.push(None);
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
        self.reading.is_word(field) || (subject.is_word || subject.is_size && is_spelt) && !is_count
    }

    /// A value of the field that is outside the subject's extent.
    fn outlier(&self, id: Id, field: Id) -> Option<&str> {
        let subject @ Subject {
            extent: [least, most],
            ..
        } = &self.subjects[id];
        let is_outside = |word: &Word| {
            let measure = match word.number.filter(|_| !self.is_length(subject, field)) {
                Some(number) if subject.is_size => number.abs(),
                Some(number) => number,
                None if !subject.is_size && word.text.bytes().all(|byte| byte.is_ascii_digit()) => {
                    return false;
                }
                None => word.text.len() as f64,
            };
            least.is_some_and(|least| measure < least) || most.is_some_and(|most| most < measure)
        };
        Some(self.reading.read(field).find(is_outside)?.text)
    }

    fn breaches(&self, binding: &[Option<Id>]) -> Vec<String> {
        let breach = |id: Id| {
            let name = &self.subjects[id].name;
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
        let subject @ Subject {
            extent: [least, most],
            ..
        } = &self.subjects[id];
        // Limits on a command can only be the range of its codes.
        let is_too_wide = |item: &Item| matches!(item, Item::Commands(on, arms) if *on == field && most.is_none_or(|most| most > 2.0 + arms.len() as f64));
        let is_of_its_kind = |kind: &Option<String>| {
            kind.as_ref()
                .zip(self.layout.arm_of(field))
                .is_none_or(|(kind, arm)| *kind == arm.1.word)
        };
        let is_taken = self.layout.fields[field].stated.name.is_some();
        if is_taken
            || self.outlier(id, field).is_some()
            || self.layout.all().any(is_too_wide)
            || !subject.kinds.iter().any(is_of_its_kind)
        {
            return None;
        }
        let is_length = self.is_length(subject, field);
        let is_repeated = self.places.depth(field) > 0;
        let is_count = self.places.counts.contains(&field);
        let weights = [
            (true, 4.0),
            (subject.is_indexed && is_repeated, 0.5),
            (subject.is_indexed && !is_repeated, -1.5),
            (
                subject.kinds.iter().all(Option::is_some) && !is_repeated,
                -4.0,
            ),
            (is_length && !subject.is_size && !subject.is_word, -3.5),
            (!is_length && subject.is_size, -1.0),
            (subject.is_word && !self.reading.is_word(field), -2.0),
            ((is_count || is_length) && *most > Some(2e7), -3.0),
            (is_count && least.is_some_and(|least| least < 0.0), -3.0),
        ];
        let weights = weights.map(|(applies, weight)| f64::from(applies) * weight);
        let names = self.layout.fields[field].names.iter();
        let likenesses = names.map(|name| likeness(name, &subject.name));
        Some(likenesses.fold(0.0, f64::max) + weights.iter().sum::<f64>())
    }

    /// How the latest subject's field goes with those before it.
    fn agreement(&self, binding: &[Option<Id>], ties: &[(&Comparison, Vec<Id>)]) -> f64 {
        let rank = |&field: &Id| {
            self.places
                .fields()
                .position(|known| known == field)
                .unwrap_or_default()
        };
        let mut ranks = binding.iter().flatten().rev().map(rank);
        let (own, next) = (
            ranks.next().unwrap_or_default(),
            ranks.next().map_or(0, |nth| nth + 1),
        );
        let order = match own.checked_sub(next) {
            Some(0) => 1.5,
            Some(_) => 0.7,
            None => 0.0,
        };
        let holds = |tie: &Comparison| {
            let comparison = tie.substituted(&|id| binding[id].map(Expr::Variable))?;
            let at = self.places.last_of(&comparison.variables())?;
            self.reading.holds(&comparison, at).then_some(0.5)
        };
        let ties = ties
            .iter()
            .filter(|(_, ids)| ids.iter().all(|&id| binding[id].is_some()));
        order + ties.map(|(tie, _)| holds(tie).unwrap_or(-4.5)).sum::<f64>()
    }

    /// A statement bounds `x` once, though `x1` and `x2`, or several commands, have one each.
    fn shared(&self, binding: &[Option<Id>]) -> Vec<(Id, Id)> {
        let stems = |field: Id| {
            self.layout.fields[field]
                .names
                .iter()
                .map(|name| stem(name))
        };
        let position = |field: Id| {
            let (on, arm) = self.layout.arm_of(field)?;
            Some((
                on,
                arm.items
                    .iter()
                    .position(|item| item.field() == Some(field))?,
            ))
        };
        let subject_of = |field: Id| {
            let is_alike = |id: Id, other: Id| {
                let subject = &self.subjects[id];
                let is_named_alike = stems(field)
                    .any(|own| own == stem(&subject.name) || stems(other).contains(&own));
                let is_of_several_kinds = subject.kinds.iter().flatten().unique().count() > 1;
                let is_placed_alike = is_of_several_kinds
                    && position(field).is_some()
                    && position(field) == position(other);
                let is_next = subject.is_indexed
                    && self.places.depth(other) == 0
                    && self.places.are_beside(other, field);
                (is_named_alike || is_placed_alike || is_next)
                    && self.suitability(id, field) > Some(2.0)
            };
            let is_shared = |&id: &Id| binding[id].is_some_and(|other| is_alike(id, other));
            Some(((0..binding.len()).rfind(is_shared)?, field))
        };
        let free = self
            .places
            .fields()
            .filter(|&id| !binding.contains(&Some(id)));
        free.filter_map(subject_of).collect()
    }
}
