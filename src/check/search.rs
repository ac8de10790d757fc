//! Tries cases on all jobs until one fails, and has that investigated.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Options;
use crate::error::{Error, Result};
use crate::exam::{Examiner, Finding, Investigation, Key, Subject, Trial, Verdict};
use crate::jobs::{self, Budget, lock};
use crate::schedule::{self, Request, SHAPES, Scale};
use crate::shrink::count_values;
use crate::terminal::{counted, tell};

#[derive(Clone)]
pub enum Case {
    Given(String),
    Generated(u64),
}

#[derive(Default)]
pub struct Coverage {
    pub cases: u64,
    /// Handed out, compared or not: what `--cases` counts.
    generated: u64,
    pub most_values: usize,
    /// Cases that were skipped because the trusted program was too slow.
    pub unanswered: u64,
    pub backed_off: Option<String>,
    pub unmet_limits: BTreeSet<&'static str>,
    pub largest_shapes: BTreeSet<usize>,
}

pub struct Search<'a> {
    pub key: &'a Key<'a>,
    pub options: &'a Options,
    pub budget: Budget,
    pub coverage: Mutex<Coverage>,
}

type Cases<'a> = &'a mut (dyn Iterator<Item = Case> + Send);

/// Hands out cases in order. Those after a dismissed suspect come round again.
struct Queue<'a> {
    again: VecDeque<Case>,
    new: Cases<'a>,
    handed_out: u64,
}

impl<'a> Search<'a> {
    pub fn new(key: &'a Key<'a>, options: &'a Options) -> Result<Self> {
        let mut coverage = Coverage::default();
        if let Some(problem) = key.problem.builtin() {
            let limits = problem.limits(&schedule::case(problem, options.seed, 0)?);
            coverage
                .unmet_limits
                .extend(limits.into_iter().map(|(limit, _)| limit));
        }
        let budget = Budget::new(options.cases, options.time);
        Ok(Search {
            key,
            options,
            budget,
            coverage: Mutex::new(coverage),
        })
    }

    /// The first confirmed failure among the cases, whichever job met it, and its index.
    pub fn run(&self, subject: &Subject, cases: Cases) -> Result<Option<(Finding, Option<u64>)>> {
        let queue = Mutex::new(Queue {
            again: VecDeque::new(),
            new: cases,
            handed_out: 0,
        });
        loop {
            let mut suspects = self.until_suspect(subject, &queue)?.into_iter();
            let Some((_, case, trial)) = suspects.next().filter(|_| !jobs::interrupted()) else {
                return Ok(None);
            };
            let index = if let Case::Generated(index) = case {
                Some(index)
            } else {
                None
            };
            if let Some(finding) = self.investigate(subject, trial)? {
                return Ok(Some((finding, index)));
            }
            lock(&self.coverage).cases -= if subject.is_sanitized() {
                0
            } else {
                suspects.len() as u64
            };
            lock(&queue).again.extend(suspects.map(|(_, case, _)| case));
        }
    }

    fn investigate(&self, subject: &Subject, suspect: Trial) -> Result<Option<Finding>> {
        let mut announce = |trial: &Trial| {
            let size = counted(count_values(&trial.input), "value");
            tell(&match trial.symptom.verdict {
                Verdict::Tle => {
                    format!("no answer in time on a case of {size}; shrinking it, then confirming")
                }
                verdict => format!("found a failure: {verdict} on a case of {size}; shrinking it"),
            });
        };
        let shrink_time = self.options.shrink_time;
        let mut how = Investigation {
            shrink_time,
            announce: &mut announce,
            idle: &mut || false,
        };
        Examiner::new(self.key, subject).investigate(suspect, &mut how)
    }

    /// The cases that failed before every job had stopped, earliest first.
    fn until_suspect(
        &self,
        subject: &Subject,
        queue: &Mutex<Queue>,
    ) -> Result<Vec<(u64, Case, Trial)>> {
        let (suspects, over) = (Mutex::new(Vec::new()), AtomicBool::new(false));
        let job = |stop: &jobs::Stop| {
            let mut examiner = Examiner::new(self.key, subject);
            while !stop.requested() && !over.load(Relaxed) {
                let Some((place, case, input)) = self.next_case(subject, queue)? else {
                    break;
                };
                let trial = match examiner.search(&input, &mut || false) {
                    Err(Error::Unanswered) => {
                        let note = self.key.problem.back_off(&input);
                        let mut coverage = lock(&self.coverage);
                        coverage.unanswered += 1;
                        coverage.backed_off = note.or(coverage.backed_off.take());
                        None
                    }
                    trial => Some(trial?),
                };
                if !subject.is_sanitized() {
                    self.record(&case, &input, trial.is_some());
                }
                if let Some(trial) = trial.filter(Trial::failed) {
                    over.store(true, Relaxed);
                    lock(&suspects).push((place, case, trial));
                }
            }
            Ok(())
        };
        jobs::run(self.options.jobs, job, || {
            let cases = lock(&self.coverage).cases;
            let share = self
                .options
                .cases
                .map_or(0.0, |wanted| cases as f64 / wanted as f64);
            (self.budget.spent(share), counted(cases, "case"))
        })?;
        let mut suspects = std::mem::take(&mut *lock(&suspects));
        suspects.sort_by_key(|&(place, ..)| place);
        Ok(suspects)
    }

    fn next_case(
        &self,
        subject: &Subject,
        queue: &Mutex<Queue>,
    ) -> Result<Option<(u64, Case, String)>> {
        loop {
            let mut queue = lock(queue);
            let repeated = queue.again.pop_front();
            let is_new = repeated.is_none();
            let Some(case) = repeated.or_else(|| queue.new.next()) else {
                return Ok(None);
            };
            queue.handed_out += 1;
            let place = queue.handed_out;
            let index = match case {
                Case::Given(ref input) => return Ok(Some((place, case.clone(), input.clone()))),
                Case::Generated(index) => index,
            };
            let mut coverage = lock(&self.coverage);
            // The sanitizer's pass is short and comes on top of the budget.
            let charged = is_new && !subject.is_sanitized();
            let overtime = charged && coverage.generated > 0 && self.budget.is_out_of_time();
            let out_of_cases = charged
                && self
                    .options
                    .cases
                    .is_some_and(|most| coverage.generated >= most);
            if out_of_cases || overtime && !self.owes_more(&coverage) {
                return Ok(None);
            }
            coverage.generated += u64::from(charged);
            drop((coverage, queue));
            let input = schedule::case(self.key.problem, self.options.seed, index)?;
            if !overtime || self.is_owed(index, &input) {
                return Ok(Some((place, case, input)));
            }
        }
    }

    /// On the default budget, no program is accepted before it has met every shape at the largest
    /// size and every limit, however long that takes.
    fn owes_more(&self, coverage: &Coverage) -> bool {
        let default_budget = self.options.cases.is_none() && self.options.time.is_none();
        default_budget && !self.options.small && !coverage.gaps(self.key).is_empty()
    }

    fn is_owed(&self, index: u64, input: &str) -> bool {
        let (request, coverage) = (Request::for_index(index), lock(&self.coverage));
        let limits = self
            .key
            .problem
            .builtin()
            .map(|problem| problem.limits(input))
            .unwrap_or_default();
        request.scale == Scale::Largest && !coverage.largest_shapes.contains(&request.shape())
            || limits
                .iter()
                .any(|(limit, at)| *at && coverage.unmet_limits.contains(limit))
    }

    fn record(&self, case: &Case, input: &str, compared: bool) {
        let mut coverage = lock(&self.coverage);
        if compared {
            coverage.cases += 1;
            coverage.most_values = coverage.most_values.max(count_values(input));
        }
        if let Case::Generated(index) = *case
            && let request @ Request {
                scale: Scale::Largest,
                ..
            } = Request::for_index(index)
        {
            coverage.largest_shapes.insert(request.shape());
        }
        if let Some(problem) = self.key.problem.builtin().filter(|_| {
            !coverage.unmet_limits.is_empty() && (!self.options.small || coverage.cases < 1000)
        }) {
            let met = problem.limits(input);
            coverage
                .unmet_limits
                .retain(|limit| !met.contains(&(limit, true)));
        }
    }
}

impl Coverage {
    /// What a built-in problem's search has not reached.
    pub fn gaps(&self, key: &Key) -> Vec<&'static str> {
        let shapes = key.problem.builtin().is_some() && (self.largest_shapes.len() as u64) < SHAPES;
        self.unmet_limits
            .iter()
            .copied()
            .filter(|&limit| !(shapes && limit == "the largest size"))
            .chain(shapes.then_some("every shape at the largest size"))
            .collect()
    }
}
