//! The range of each number and of each word's length: from the limits, or else near the samples.

use std::collections::BTreeMap;

use crate::bind::Bound;
use crate::counts;
use crate::expr::{Comparison, Expr, Id, Relation};
use crate::layout::{Count, Layout, Places};
use crate::limits::is_rising;
use crate::reader::Reading;

#[derive(Clone)]
pub struct Range {
    pub least: Expr,
    pub most: Expr,
    /// What they come to at the widest.
    pub extent: [f64; 2],
    /// What the limits say beyond the two ends.
    pub conditions: Vec<Comparison>,
    /// Whether its upper end is only taken from the samples.
    pub is_near_samples: bool,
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
        counts: layout.counts(),
        ranges: Ranges::new(),
    };
    for field in places.fields() {
        let range = finder.range(
            field,
            bound
                .comparisons
                .get(&field)
                .map_or(&[], |comparisons| comparisons),
        );
        finder.ranges.insert(field, range);
    }
    finder.ranges
}

/// The field or expression that a word is always as long as.
pub fn length_of(layout: &Layout, places: &Places, reading: &Reading, field: Id) -> Option<Expr> {
    let (lengths, once) = (
        || reading.texts(field).map(str::len),
        reading.values[field].len() == 1,
    );
    let is_length = |(cost, count): &(f64, Expr)| {
        let is_telling = lengths().any(|length| length >= 2)
            && (*cost < 0.9
                || !once && lengths().min() != lengths().max()
                || *cost < 2.0 && lengths().any(|length| length > 4));
        is_telling
            && reading.values[field]
                .iter()
                .all(|value| reading.value(count, value.time) == Some(value.word.text.len() as f64))
    };
    let found = || {
        counts::candidates(layout, places, reading, field, &[])
            .into_iter()
            .find(is_length)
            .map(|(_, count)| count)
    };
    layout.fields[field].length.clone().or_else(found)
}

struct Finder<'a> {
    layout: &'a Layout,
    places: &'a Places,
    reading: &'a Reading<'a>,
    counts: Vec<Id>,
    ranges: Ranges,
}

impl Finder<'_> {
    /// The least (`side` 0) or the most that it can be.
    fn extreme(&self, expr: &Expr, side: usize) -> f64 {
        let side_of_parts = if is_rising(expr) { side } else { 1 - side };
        expr.value(&|id| Some(self.ranges.get(&id)?.extent[side_of_parts]))
            .unwrap_or([f64::NEG_INFINITY, f64::INFINITY][side])
    }

    /// Whether the ranges alone see to it.
    fn is_implied(&self, condition: &Comparison, field: Id, extent: [f64; 2]) -> bool {
        let at = |expr: &Expr, side: usize| {
            expr.value(&|id| {
                if id == field {
                    Some(extent[side])
                } else {
                    Some(self.ranges.get(&id)?.extent[side])
                }
            })
            .filter(|_| is_rising(expr) && extent[0] >= 0.0)
        };
        condition.is_order()
            && at(&condition.left, 1)
                .zip(at(&condition.right, 0))
                .is_some_and(|(left, right)| condition.relation.holds(left, right) && left < 9e15)
    }

    fn range(&self, field: Id, comparisons: &[Comparison]) -> Range {
        let (own, is_word) = (Expr::Variable(field), self.reading.words.contains(&field));
        let is_whole = is_word || self.reading.is_integral(field);
        let (mut ends, mut conditions) = ([Vec::new(), Vec::new()], Vec::new());
        for comparison in comparisons {
            let sides = [
                (&comparison.right, &comparison.left),
                (&comparison.left, &comparison.right),
            ];
            let side = sides
                .iter()
                .position(|(alone, other)| **alone == own && !other.variables().contains(&field));
            let is_strict = comparison.relation == Relation::Below;
            match side.map(|side| (side, sides[side].1.clone())) {
                Some((side, end)) if comparison.is_order() => {
                    conditions.extend((is_strict && !is_whole).then(|| comparison.clone()));
                    let step = i64::from(is_strict && is_whole) * [1, -1][side];
                    ends[side].push(
                        match end.constant().filter(|value| {
                            is_whole
                                && end.text(&|_| String::new()).contains('.')
                                && value.is_finite()
                        }) {
                            Some(value) if value.fract() != 0.0 => {
                                Expr::Number([value.ceil(), value.floor()][side].to_string())
                            }
                            Some(value) => Expr::Number(value.to_string()).plus(step),
                            None => end.plus(step),
                        },
                    );
                }
                _ => conditions.push(comparison.clone()),
            }
        }
        if let Some(length) = is_word
            .then(|| length_of(self.layout, self.places, self.reading, field))
            .flatten()
        {
            ends = [vec![length.clone()], vec![length]];
        }
        let is_near_samples = ends[1].is_empty();
        let [least, most] = self.near_samples(field, is_word);
        let mirrored = ends[1].first().cloned().filter(|most| {
            self.reading.range(field).0 < 0.0
                && most.constant() >= Some(-self.reading.range(field).0)
        });
        let defaults = [mirrored.map_or(least, Expr::negated), most];
        let mut extent = [0.0; 2];
        let [mut least, most] = [0, 1].map(|side| {
            let outwards = |end: &Expr| self.extreme(end, side) * [-1.0, 1.0][side];
            ends[side].sort_by(|a, b| outwards(a).total_cmp(&outwards(b)));
            // An end in terms of other fields is the one that the generator can use best.
            let end = ends[side]
                .iter()
                .find(|end| end.constant().is_none())
                .or(ends[side].first())
                .unwrap_or(&defaults[side]);
            extent[side] = self.extreme(ends[side].first().unwrap_or(end), side);
            let tightest_constant = ends[side].iter().find(|other| other.constant().is_some());
            for other in ends[side].iter().filter(|other| {
                *other != end
                    && (other.constant().is_none()
                        || Some(*other) == tightest_constant && outwards(other) < outwards(end))
            }) {
                let (left, right) = if side == 0 {
                    (other, &own)
                } else {
                    (&own, other)
                };
                let is_implied =
                    other
                        .variables()
                        .iter()
                        .zip(end.variables())
                        .any(|(&outer, inner)| {
                            self.ranges.get(&inner).is_some_and(|range| {
                                [&range.least, &range.most][side].variables() == [outer]
                            })
                        });
                conditions.extend(
                    (!is_implied)
                        .then(|| Comparison::new(left.clone(), Relation::AtMost, right.clone())),
                );
            }
            end.clone()
        });
        if self.is_only_the_sentinel(field, &least) {
            (least, extent[0]) = (least.plus(1), extent[0] + 1.0);
        }
        conditions.dedup();
        let written = [self.extreme(&least, 0), self.extreme(&most, 1)];
        conditions.retain(|condition| !self.is_implied(condition, field, written));
        Range {
            least,
            most,
            extent,
            conditions,
            is_near_samples,
        }
    }

    /// A statement's range for a count often takes in the 0 that ends the input.
    fn is_only_the_sentinel(&self, field: Id, least: &Expr) -> bool {
        let Some(Count::Until(words)) = self
            .places
            .loop_of(field)
            .and_then(|outer| self.places[outer].count.as_ref())
        else {
            return false;
        };
        let is_first = self
            .places
            .loop_of(field)
            .is_some_and(|outer| self.places[field].order == self.places[outer].order + 1);
        is_first
            && Expr::Number(words[0].clone()) == *least
            && least.constant() < Some(self.reading.range(field).0)
    }

    fn near_samples(&self, field: Id, is_word: bool) -> [Expr; 2] {
        let ((least, most), values) = (self.reading.range(field), &self.reading.values[field]);
        let exact = |wanted: f64| {
            let texts = values
                .iter()
                .filter(|value| !is_word && value.word.number == Some(wanted))
                .map(|value| value.word.text);
            // Long numbers can round to the same value.
            let text = if (wanted == most) == (wanted >= 0.0) {
                texts.max_by_key(|text| (text.len(), *text))
            } else {
                texts.min_by_key(|text| (text.len(), *text))
            };
            Expr::Number(text.map_or_else(|| wanted.to_string(), String::from))
        };
        if is_word && least == most && (values.len() >= 2 || most == 1.0) {
            return [exact(least), exact(most)];
        }
        let is_size = is_word || self.counts.contains(&field);
        let is_code = values.len() >= 5 && most - least <= 3.0;
        let lower = if least > 1.0 && !is_code && (is_word || self.reading.is_integral(field)) {
            Expr::of(1)
        } else {
            exact(least)
        };
        let upper = match self.label_count(field).filter(|_| !is_size) {
            Some(count) => count,
            None if is_code && !is_size || most >= 10.0 => exact(most),
            None => exact(if is_size {
                (most + 3.0).min(10.0)
            } else {
                most.max(5.0)
            }),
        };
        [lower, upper]
    }

    /// The field that every value stays within, as vertices and positions do.
    fn label_count(&self, field: Id) -> Option<Expr> {
        let (least, most) = self.reading.range(field);
        let is_label = |&count: &Id| {
            let within = Comparison::new(
                Expr::Variable(field),
                Relation::AtMost,
                Expr::Variable(count),
            );
            let is_outside = self.places[count].within.len() < self.places[field].within.len();
            self.reading.is_integral(count)
                && is_outside
                && self.reading.holds(&within, field)
                && 3.0 * most > self.reading.range(count).1
        };
        let is_varied = self.reading.is_integral(field) && least >= 0.0 && most >= 2.0;
        let count = self
            .places
            .fields_seen_from(field)
            .into_iter()
            .filter(is_label)
            .find(|_| is_varied)?;
        let below = Comparison::new(
            Expr::Variable(field),
            Relation::Below,
            Expr::Variable(count),
        );
        let counts_from_zero = self.places.fields().into_iter().any(|other| {
            self.places[other].within == self.places[field].within
                && self.reading.range(other).0 == 0.0
        });
        Some(Expr::Variable(count).plus(-i64::from(
            counts_from_zero && self.reading.holds(&below, field),
        )))
    }
}
