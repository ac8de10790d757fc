//! For each thing that a program has been seen to do, the best input that makes it do so.

use std::collections::HashMap;
use std::sync::Arc;

use banrye_choices::Draw;
use banrye_oracle::{Comparison, Feedback};

const MOST_BYTES: usize = 48 << 20;
/// Up to this size, an input is kept for making a block run more often than any other does.
const MOST_CLIMBING_SIZE: usize = 200;
const LEAST_WORTH_CUTTING: usize = 4;
const EQUAL: u8 = 0b010;
const ALL_OUTCOMES: u8 = 0b111;

/// The tested program is 0, and the trusted one 1.
pub type Side = usize;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Feature {
    /// A block, and the bucket of its count.
    Count(u32, u8),
    Hottest(u32),
    /// A comparison, and one of less, equal and greater.
    Outcome(u32, u8),
    Nearest(u32),
    Highest(u32),
}

pub struct Entry {
    pub text: String,
    pub size: usize,
    /// About what a run of it takes, in runs of a tiny case.
    pub cost: u64,
    pub feedback: [Feedback; 2],
}

impl Entry {
    pub fn comparison(&self, side: Side, site: u32) -> Option<&Comparison> {
        self.feedback[side]
            .comparisons
            .iter()
            .find(|comparison| comparison.site == site)
    }
}

struct Slot {
    key: (Side, Feature),
    /// Lower is better.
    score: (u64, usize),
    entry: Arc<Entry>,
    picks: u64,
}

#[derive(Default)]
pub struct Corpus {
    slots: Vec<Slot>,
    places: HashMap<(Side, Feature), usize>,
    outcomes: HashMap<(Side, u32), u8>,
    /// An entry counts once for each slot that holds it.
    bytes: usize,
}

/// AFL's buckets, which go on doubling a little longer.
fn bucket(count: u64) -> u8 {
    if count < 4 {
        count as u8
    } else {
        2 + count.ilog2().min(9) as u8
    }
}

fn features(feedback: &Feedback, climbs: bool) -> Vec<(Feature, u64)> {
    let mut features = Vec::new();
    for &(block, count) in &feedback.counts {
        features.push((Feature::Count(block, bucket(count)), 0));
        features.extend(climbs.then_some((Feature::Hottest(block), u64::MAX - count)));
    }
    for &Comparison {
        site,
        outcomes,
        nearest: [a, b],
        highest,
    } in &feedback.comparisons
    {
        features.extend(
            [1, 2, 4]
                .into_iter()
                .filter(|bit| outcomes & bit != 0)
                .map(|bit| (Feature::Outcome(site, bit), 0)),
        );
        if outcomes != EQUAL {
            let magnitude = highest
                .into_iter()
                .filter(|&operand| operand != 0)
                .map(i64::unsigned_abs)
                .min()
                .unwrap_or(0);
            features.extend([
                (Feature::Nearest(site), a.abs_diff(b)),
                (Feature::Highest(site), u64::MAX - magnitude),
            ]);
        }
    }
    features
}

impl Corpus {
    /// Whether the entry does something that no other has done.
    pub fn offer(&mut self, entry: Entry) -> bool {
        let (entry, mut is_new) = (Arc::new(entry), false);
        let weight = |entry: &Entry| {
            entry.text.len()
                + entry
                    .feedback
                    .iter()
                    .map(|own| 16 * own.counts.len() + 40 * own.comparisons.len())
                    .sum::<usize>()
                    / 8
        };
        for (side, feedback) in entry.feedback.iter().enumerate() {
            for comparison in &feedback.comparisons {
                *self.outcomes.entry((side, comparison.site)).or_default() |= comparison.outcomes;
            }
            for (feature, measure) in
                features(feedback, side == 0 && entry.size <= MOST_CLIMBING_SIZE)
            {
                let (key, score) = ((side, feature), (measure, entry.size));
                let held = self.places.get(&key).map(|&place| &mut self.slots[place]);
                if held.as_ref().is_some_and(|slot| slot.score <= score) {
                    continue;
                }
                is_new |= held.is_none();
                let bytes = self.bytes + weight(&entry)
                    - held.as_ref().map_or(0, |slot| weight(&slot.entry));
                if bytes > MOST_BYTES {
                    continue;
                }
                self.bytes = bytes;
                if let Some(slot) = held {
                    // A gap that is closing fast deserves to be followed.
                    if matches!(feature, Feature::Nearest(_))
                        && measure < slot.score.0 - slot.score.0 / 8
                    {
                        slot.picks /= 2;
                    }
                    (slot.score, slot.entry) = (score, entry.clone());
                } else {
                    self.places.insert(key, self.slots.len());
                    self.slots.push(Slot {
                        key,
                        score,
                        entry: entry.clone(),
                        picks: 0,
                    });
                }
            }
        }
        is_new
    }

    /// Whether a comparison has yet to come out in some way.
    pub fn is_open(&self, side: Side, site: u32) -> bool {
        self.outcomes.get(&(side, site)) != Some(&ALL_OUTCOMES)
    }

    /// Of a few slots, the one that has had least time for its promise.
    pub fn pick(&mut self, draw: &mut Draw) -> Option<(Arc<Entry>, Side, Feature)> {
        let last = self.slots.len().checked_sub(1)?;
        let spent = |&place: &usize| {
            let Slot {
                key: (side, feature),
                entry,
                picks,
                ..
            } = &self.slots[place];
            let promise = match *feature {
                Feature::Nearest(site) | Feature::Highest(site) if self.is_open(*side, site) => 6,
                // Values are seldom equal by chance, and a fault there may show only once the rest is cut off.
                Feature::Outcome(_, EQUAL) if entry.size > LEAST_WORTH_CUTTING => 12,
                Feature::Highest(_) => 2,
                _ => 1,
            };
            (picks + 1) * entry.cost * 12 / promise
        };
        let place = (0..12).map(|_| draw.int(0, last)).min_by_key(spent)?;
        let slot = &mut self.slots[place];
        slot.picks += 1;
        Some((slot.entry.clone(), slot.key.0, slot.key.1))
    }
}
