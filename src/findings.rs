//! Reports each fault once, however often and on however many jobs it is hit.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

use crate::error::Result;
use crate::exam::Symptom;
use crate::jobs::lock;
use crate::report::Failure;
use crate::store::{self, Found};

pub struct Findings<'a> {
    out: &'a Path,
    problem: &'a str,
    found: Found,
    faults: Mutex<BTreeMap<(&'static str, Symptom), Fault>>,
}

#[derive(Default)]
struct Fault {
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
            faults: Mutex::default(),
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
        let mut faults = lock(&self.faults);
        let fault = faults.entry(suspected.clone()).or_default();
        let settled = fault.failure.is_some() && fault.open.is_empty();
        if settled || fault.open.iter().any(|&open| open < index) {
            fault.hits += 1;
            return Ok(true);
        }
        fault.open.push(index);
        drop(faults);

        let result = investigate();
        let mut faults = lock(&self.faults);
        faults
            .entry(suspected)
            .or_default()
            .open
            .retain(|&open| open != index);
        if let Ok(Some(failure)) = &result {
            // A fresh process may have failed in another way than was suspected.
            let seen = Symptom {
                verdict: failure.verdict,
                cause: failure.cause.clone(),
            };
            let fault = faults.entry((side, seen)).or_default();
            fault.hits += 1;
            if fault
                .failure
                .as_ref()
                .is_none_or(|kept| kept.path.is_none() && kept.case > Some(index))
            {
                fault.failure = Some(Failure {
                    case: Some(index),
                    ..failure.clone()
                });
            }
        }
        for fault in faults.values_mut().filter(|fault| fault.open.is_empty()) {
            if let Some(failure) = fault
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
        lock(&self.faults)
            .values()
            .filter(|fault| fault.failure.is_some())
            .count()
    }

    pub fn failures(&self) -> Vec<Failure> {
        let faults = lock(&self.faults);
        let failures = faults.values().filter_map(|fault| {
            Some(Failure {
                hits: fault.hits,
                ..fault.failure.clone()?
            })
        });
        failures.collect()
    }
}
