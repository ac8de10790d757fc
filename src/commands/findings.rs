//! Reports each kind of failure once, however often and on however many jobs it is hit.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

use crate::error::Result;
use crate::host::jobs::lock;
use crate::judge::Symptom;

use crate::store::{self, Failure, Found};

/// Stands for the index of a guided case, which has none.
pub const NO_INDEX: u64 = u64::MAX;

pub struct Findings<'a> {
    out: &'a Path,
    problem: &'a str,
    found: Found,
    buckets: Mutex<BTreeMap<(&'static str, Symptom), Bucket>>,
}

#[derive(Default)]
struct Bucket {
    hits: u64,
    /// The indices being investigated now.
    open: Vec<u64>,
    /// From the lowest index, so that the result does not depend on which job was quicker.
    failure: Option<Failure>,
}

impl<'a> Findings<'a> {
    pub fn new(out: &'a Path, problem: &'a str, found: Found) -> Self {
        Findings {
            out,
            problem,
            found,
            buckets: Mutex::default(),
        }
    }

    /// Counts a failing case. If it is the first of its kind, investigates it and saves what that
    /// finds. Returns false if the investigation found nothing wrong.
    pub fn hit(
        &self,
        side: &'static str,
        symptom: Symptom,
        index: u64,
        investigate: impl FnOnce() -> Result<Option<Failure>>,
    ) -> Result<bool> {
        let suspected = (side, symptom);
        let mut buckets = lock(&self.buckets);
        let bucket = buckets.entry(suspected.clone()).or_default();
        let settled = bucket.failure.is_some() && bucket.open.is_empty();
        if settled || bucket.open.iter().any(|&open| open < index) {
            bucket.hits += 1;
            return Ok(true);
        }
        bucket.open.push(index);
        drop(buckets);

        let result = investigate();
        let mut buckets = lock(&self.buckets);
        buckets
            .entry(suspected)
            .or_default()
            .open
            .retain(|&open| open != index);
        if let Ok(Some(failure)) = &result {
            // A fresh process may have failed in another way than was suspected.
            let seen = Symptom {
                verdict: failure.verdict(),
                cause: failure.cause.clone(),
            };
            let bucket = buckets.entry((side, seen)).or_default();
            bucket.hits += 1;
            if bucket
                .failure
                .as_ref()
                .is_none_or(|kept| kept.path.is_none() && kept.case > Some(index))
            {
                bucket.failure = Some(Failure {
                    case: Some(index).filter(|&index| index != NO_INDEX),
                    ..failure.clone()
                });
            }
        }
        for bucket in buckets.values_mut().filter(|bucket| bucket.open.is_empty()) {
            if let Some(failure) = bucket
                .failure
                .as_mut()
                .filter(|failure| failure.path.is_none())
            {
                store::save(self.out, self.problem, failure, &self.found)?;
            }
        }
        result.map(|failure| failure.is_some())
    }

    pub fn count(&self) -> usize {
        lock(&self.buckets)
            .values()
            .filter(|bucket| bucket.failure.is_some())
            .count()
    }

    pub fn failures(&self) -> Vec<Failure> {
        let buckets = lock(&self.buckets);
        let failures = buckets.values().filter_map(|bucket| {
            Some(Failure {
                hits: bucket.hits,
                ..bucket.failure.clone()?
            })
        });
        failures.collect()
    }
}
