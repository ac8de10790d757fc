//! The range of each number and of each word's length: from the limits, or else near the samples.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::counts;
use crate::expr::{Comparison, Expr, Id, Relation};
use crate::keep::Bound;
use crate::layout::{Count, Layout, Places};
use crate::reader::{Reading, Value};

pub struct Range {
    pub least: Expr,
    pub most: Expr,
    /// What they come to at the widest.
    pub extent: [f64; 2],
    /// What the limits say beyond the two ends.
    pub conditions: Vec<Comparison>,
    /// Whether its upper end is only taken from the samples.
    pub is_near_samples: bool,
    /// Whether the limits give both of its ends.
    pub is_stated: bool,
    /// The samples' own end, on each side where the range goes beyond that on a guess.
    pub shown: [Option<Expr>; 2],
}

pub type Ranges = BTreeMap<Id, Range>;

impl Range {
    pub fn is_fixed(&self) -> bool {
        self.least == self.most
    }
}

pub fn ranges(layout: &Layout, places: &Places, reading: &Reading, bound: &Bound) -> Ranges {
    let mut finder = Finder {
        layout,
        places,
        reading,
        bound,
        ranges: Ranges::new(),
    };
    for field in places.fields() {
        let comparisons = bound.comparisons.get(&field);
        let range = finder.range(field, comparisons.map_or(&[], Vec::as_slice));
        finder.ranges.insert(field, range);
    }
    finder.ranges
}

/// The field or expression that a word is always as long as.
pub fn length_of(layout: &Layout, places: &Places, reading: &Reading, field: Id) -> Option<Expr> {
    let lengths = reading.texts(field).map(str::len);
    let (shortest, longest) = lengths.minmax().into_option().unwrap_or_default();
    let is_length = |(cost, count): &(f64, Expr)| {
        let is_telling = *cost < 0.9 || shortest != longest || *cost < 2.0 && longest > 4;
        let fits =
            |value: &Value| reading.value(count, value.time) == Some(value.word.text.len() as f64);
        is_telling && reading.values[field].iter().all(fits)
    };
    let found = || {
        (longest >= 2).then_some(())?;
        let counts = counts::candidates(places, reading, field, &[]);
        Some(counts.into_iter().find(is_length)?.1)
    };
    layout.fields[field].length.clone().or_else(found)
}

/// The nearest whole number to an end, on its inner side. `side` is 0 for the lower end.
fn whole_end(end: &Expr, side: usize, is_strict: bool) -> Expr {
    let step = i64::from(is_strict) * [1, -1][side];
    let has_decimals = |value: &f64| value.is_finite() && end.text_without_names().contains('.');
    match end.constant().filter(has_decimals) {
        Some(value) if value.fract() != 0.0 => Expr::number([value.ceil(), value.floor()][side]),
        Some(value) => Expr::number(value).plus(step),
        None => end.clone().plus(step),
    }
}

struct Finder<'a> {
    layout: &'a Layout,
    places: &'a Places,
    reading: &'a Reading<'a>,
    bound: &'a Bound,
    ranges: Ranges,
}

impl Finder<'_> {
    /// The least (`side` 0) or the most that it can be.
    fn extreme(&self, expr: &Expr, side: usize) -> f64 {
        let side_of_parts = if expr.is_rising() { side } else { 1 - side };
        expr.value(&|id| Some(self.ranges.get(&id)?.extent[side_of_parts]))
            .unwrap_or([f64::NEG_INFINITY, f64::INFINITY][side])
    }

    /// Whether the ranges alone see to it.
    fn is_implied(&self, condition: &Comparison, field: Id, own: [f64; 2]) -> bool {
        let extent = |id| {
            (id == field)
                .then_some(own)
                .or_else(|| Some(self.ranges.get(&id)?.extent))
        };
        let at = |expr: &Expr, side: usize| {
            let value = expr.value(&|id| Some(extent(id)?[side]));
            value.filter(|_| expr.is_rising() && own[0] >= 0.0 && condition.relation.is_order())
        };
        let sides = at(&condition.left, 1).zip(at(&condition.right, 0));
        sides.is_some_and(|(left, right)| condition.relation.holds(left, right) && left < 9e15)
    }

    /// Whether `end` is in terms of a field that `other` already bounds on that side.
    fn is_beyond(&self, other: &Expr, end: &Expr, side: usize) -> bool {
        std::iter::zip(other.variables(), end.variables()).any(|(outer, inner)| {
            let range = self.ranges.get(&inner);
            range.is_some_and(|range| [&range.least, &range.most][side].variables() == [outer])
        })
    }

    fn range(&self, field: Id, comparisons: &[Comparison]) -> Range {
        let (own, is_word) = (Expr::Variable(field), self.reading.is_word(field));
        let is_whole =
            is_word || self.reading.is_integral(field) && !self.bound.decimals.contains_key(&field);
        let (mut ends, mut conditions, mut length) = ([Vec::new(), Vec::new()], Vec::new(), None);
        for comparison in comparisons {
            let is_end = |&(alone, end): &(&Expr, &Expr)| {
                *alone == own && comparison.relation.is_order() && !end.variables().contains(&field)
            };
            let is_strict = comparison.relation == Relation::Below;
            let mut sides = comparison.bounds().into_iter();
            let value =
                sides.find(|&(alone, value)| *alone == own && !value.variables().contains(&field));
            if let Some((_, value)) =
                value.filter(|_| is_word && comparison.relation == Relation::Equal)
            {
                length = Some(value.clone());
                continue;
            }
            match comparison.bounds().into_iter().find_position(is_end) {
                Some((side, (_, end))) if is_whole => {
                    ends[side].push(whole_end(end, side, is_strict))
                }
                Some((side, (_, end))) => {
                    conditions.extend(is_strict.then(|| comparison.clone()));
                    ends[side].push(end.clone().plus(0));
                }
                None => conditions.push(comparison.clone()),
            }
        }
        let is_stated = !ends[1].is_empty()
            && self.layout.fields[field].stated.name.is_some()
            && self.layout.fields[field].length.is_none();
        let seen = || {
            length_of(self.layout, self.places, self.reading, field)
                .filter(|_| is_word && !is_stated)
        };
        if let Some(length) = length.or_else(seen) {
            let outer = |side: usize| ends[side].iter().map(move |end| (side, end));
            let within = |(side, end): (usize, &Expr)| {
                Comparison::new(own.clone(), Relation::AtMost, end.clone()).turned_if(side == 0)
            };
            conditions.extend(
                outer(0)
                    .chain(outer(1))
                    .filter(|end| *end.1 != length)
                    .map(within),
            );
            ends = [vec![length.clone()], vec![length]];
        }
        let has_both_ends = !ends.iter().any(Vec::is_empty) && !self.bound.vague.contains(&field);
        let is_vague = self.bound.vague.contains(&field);
        let labels = match is_word || self.places.counts.contains(&field) {
            true => Vec::new(),
            false => self.label_counts(field),
        };
        let label = labels.first().cloned();
        // A limit on "the cost" is not one on the towns beside it.
        if let Some(label) = label.clone().filter(|_| is_vague) {
            ends[0].push(Expr::of(i64::from(
                self.reading.range(field).0 >= 1.0 && matches!(label, Expr::Variable(_)),
            )));
            ends[1].push(label);
        }
        let is_near_samples = ends[1].is_empty();
        let is_label = label.is_some() && (is_vague || is_near_samples);
        let is_guessed = [0, 1].map(|side| (ends[side].is_empty() || is_vague) && !is_label);
        let seen = self.in_samples(field, is_word);
        let [least, most] = self.near_samples(field, is_word, label);
        let lowest = self.reading.range(field).0;
        let is_mirrored = |most: &Expr| lowest < 0.0 && most.constant() >= Some(-lowest);
        let mirrored = ends[1].first().cloned().filter(is_mirrored);
        let defaults = [mirrored.map_or(least, Expr::negated), most];
        let mut extent = [0.0; 2];
        let [mut least, most] = [0, 1].map(|side| {
            let outwards = |end: &Expr| self.extreme(end, side) * [-1.0, 1.0][side];
            let ends = &mut ends[side];
            ends.sort_by(|a, b| outwards(a).total_cmp(&outwards(b)));
            // An end in terms of other fields is the one that the generator can use best.
            let end = ends.iter().find_or_first(|end| end.constant().is_none());
            let end = end.unwrap_or(&defaults[side]);
            extent[side] = self.extreme(ends.first().unwrap_or(end), side);
            let tightest_constant = ends.iter().find(|other| other.constant().is_some());
            for other in ends.iter().filter(|&other| other != end) {
                let is_tighter =
                    Some(other) == tightest_constant && outwards(other) < outwards(end);
                if (other.constant().is_none() || is_tighter) && !self.is_beyond(other, end, side) {
                    let at_most = Comparison::new(own.clone(), Relation::AtMost, other.clone());
                    conditions.push(at_most.turned_if(side == 0));
                }
            }
            end.clone()
        });
        if self.is_only_the_sentinel(field, &least) {
            (least, extent[0]) = (least.plus(1), extent[0] + 1.0);
        }
        conditions = conditions
            .into_iter()
            .unique_by(|own| own.text(&|id| id.to_string() + "#"))
            .collect();
        let written = [self.extreme(&least, 0), self.extreme(&most, 1)];
        conditions.retain(|condition| !self.is_implied(condition, field, written));
        let mut shown = [0, 1].map(|side| {
            Some(seen[side].clone())
                .filter(|seen| is_guessed[side] && seen.constant() != Some(extent[side]))
        });
        if is_label {
            // It may as well number the things that another field counts, or start from 1.
            shown = [
                (extent[0] < 1.0 && lowest >= 1.0).then(|| Expr::of(1)),
                labels.get(1).cloned(),
            ];
        }
        Range {
            least,
            most,
            extent,
            conditions,
            is_near_samples,
            is_stated: has_both_ends,
            shown,
        }
    }

    /// A statement's range for a count often takes in the 0 that ends the input.
    fn is_only_the_sentinel(&self, field: Id, least: &Expr) -> bool {
        let outer = self.places.loop_of(field).map(|outer| &self.places[outer]);
        outer.is_some_and(|outer| {
            self.places[field].order == outer.order + 1
                && matches!(&outer.count, Some(Count::Until(words)) if words[0] == least.text_without_names())
                && least.constant().is_some_and(|least| least < self.reading.range(field).0)
        })
    }

    fn in_samples(&self, field: Id, is_word: bool) -> [Expr; 2] {
        let (least, most) = self.reading.range(field);
        let exact = |wanted: f64| {
            let words = self.reading.read(field).filter(|_| !is_word);
            let texts = words.filter_map(|word| (word.number == Some(wanted)).then_some(word.text));
            // Long numbers can round to the same value.
            let text = if (wanted == most) == (wanted >= 0.0) {
                texts.max_by_key(|text| (text.len(), *text))
            } else {
                texts.min_by_key(|text| (text.len(), *text))
            };
            text.map_or_else(|| Expr::number(wanted), Expr::number)
        };
        [exact(least), exact(most)]
    }

    fn near_samples(&self, field: Id, is_word: bool, label: Option<Expr>) -> [Expr; 2] {
        let ((least, most), values) = (self.reading.range(field), &self.reading.values[field]);
        let [lowest, highest] = self.in_samples(field, is_word);
        if is_word && least == most && (values.len() >= 2 || most == 1.0) {
            return [lowest, highest];
        }
        let is_size = is_word || self.places.counts.contains(&field);
        let is_code = values.len() >= 5 && most - least <= 3.0;
        let lower = if least > 1.0 && !is_code && (is_word || self.reading.is_integral(field)) {
            Expr::of(1)
        } else {
            lowest
        };
        let upper = match label {
            Some(count) => count,
            None if is_code && !is_size || most >= 10.0 => highest,
            None if is_size => Expr::number((most + 3.0).min(10.0)),
            None if most >= 5.0 => highest,
            None => Expr::of(5),
        };
        [lower, upper]
    }

    /// Whether the values of some list stay within it.
    fn has_labels(&self, count: Id) -> bool {
        let is_deeper = |&field: &Id| self.places.depth(field) > self.places.depth(count);
        self.places.fields().filter(is_deeper).any(|field| {
            !self.reading.is_word(field)
                && self
                    .label_counts(field)
                    .first()
                    .is_some_and(|label| label.variables() == [count])
        })
    }

    /// The fields that every value stays within, as vertices and positions do.
    fn label_counts(&self, field: Id) -> Vec<Expr> {
        let (places, reading) = (self.places, self.reading);
        let (least, most) = reading.range(field);
        let is_always =
            |relation, count| reading.holds(&Comparison::of_fields(field, relation, count), field);
        // The start of a walk, say, which a statement leaves to the reader.
        let is_single = |count: Id| {
            places.depth(count) == places.depth(field)
                && self.ranges.get(&count).is_some_and(|range| range.is_stated)
                && !self.bound.comparisons.contains_key(&field)
                && self.has_labels(count)
        };
        let is_label = |&count: &Id| {
            let is_outer = places.depth(count) < places.depth(field);
            reading.is_integral(count)
                && (is_outer && 3.0 * most > reading.range(count).1 || is_single(count))
                && is_always(Relation::AtMost, count)
        };
        if !(reading.is_integral(field)
            && least >= 0.0
            && (most >= 2.0 || places.depth(field) == 0))
        {
            return Vec::new();
        }
        let has_zero = |other: Id| {
            places[other].within == places[field].within && reading.range(other).0 == 0.0
        };
        let last_label = |count| {
            let is_from_zero = places.fields().any(has_zero) && is_always(Relation::Below, count);
            Expr::Variable(count).plus(-i64::from(is_from_zero))
        };
        places
            .fields_seen_from(field)
            .filter(is_label)
            .map(last_label)
            .collect()
    }
}
