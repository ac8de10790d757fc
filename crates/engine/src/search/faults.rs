//! The faults that a search has found, so that each is investigated once however often it shows.

use std::sync::Mutex;

use crate::exec::Solution;
use crate::host::jobs::lock;
use crate::judge::Symptom;

/// A program that hangs on most cases would otherwise never let a run with `--cases` end.
pub const MOST_LIMIT_HITS: u64 = 25;

type Identity = (&'static str, usize);

#[derive(Default)]
pub struct Faults {
    faults: Mutex<Vec<Fault>>,
    /// Those that one fault is enough for.
    dismissed: Mutex<Vec<Identity>>,
}

struct Fault {
    program: Identity,
    /// As a fresh process showed it, and then as it looked in the search.
    symptoms: Vec<Symptom>,
    hits: u64,
}

impl Faults {
    fn with<T>(
        &self,
        program: (&str, usize),
        symptom: &Symptom,
        act: impl FnOnce(&mut Fault) -> T,
    ) -> Option<T> {
        let is_it =
            |fault: &&mut Fault| fault.program == program && fault.symptoms.contains(symptom);
        lock(&self.faults).iter_mut().find(is_it).map(act)
    }

    /// Counts a failing case, if its fault is known.
    pub fn hit(&self, program: &Solution, symptom: &Symptom) -> bool {
        self.with(program.identity(), symptom, |fault| fault.hits += 1)
            .is_some()
    }

    /// Counts a confirmed failure, and says whether its fault is new.
    pub fn add(&self, program: &Solution, suspected: Symptom, seen: &Symptom) -> bool {
        let is_new = !self.hit(program, seen);
        if is_new {
            lock(&self.faults).push(Fault {
                program: program.identity(),
                symptoms: vec![seen.clone()],
                hits: 1,
            });
        }
        self.with(program.identity(), seen, |fault| {
            fault.symptoms.push(suspected)
        });
        is_new
    }

    pub fn hits(&self, role: &str, symptom: &Symptom) -> u64 {
        self.with((role, 0), symptom, |fault| fault.hits)
            .unwrap_or(0)
    }

    pub fn dismiss(&self, program: &Solution) {
        lock(&self.dismissed).push(program.identity());
    }

    pub fn is_retired(&self, program: &Solution) -> bool {
        let faults = lock(&self.faults);
        let slow = faults.iter().filter(|fault| {
            fault.program == program.identity() && fault.symptoms[0].verdict.is_a_limit()
        });
        slow.map(|fault| fault.hits).sum::<u64>() >= MOST_LIMIT_HITS
            || lock(&self.dismissed).contains(&program.identity())
    }
}
