//! Runs the shrinker's candidates on all jobs. The first that fails in order wins, so the result does
//! not depend on how many there are.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use banrye_choices::{Tester, Tried, size_of};
use xxhash_rust::xxh3::xxh3_128;

use super::{Engine, Investigation, Trial};
use crate::error::{Error, Result};
use crate::exec::Patience;
use crate::host::jobs::{self, lock};
use crate::host::terminal::clipped;
use crate::judge::{Symptom, Verdict};
use crate::model;

/// How long a stretch without progress may be.
const PATIENCE: Duration = Duration::from_millis(120);
/// More jobs would mostly run candidates that an earlier one makes needless.
const MOST_JOBS: usize = 8;
/// A larger input that runs into a limit is usually slow for its size, and no hang. One that is barely
/// over the limit would be a poor test, so only a far smaller one may replace it.
const LARGE: usize = 1000;

/// One failure's shrinking, which all jobs share.
struct Shrinking<'a> {
    engine: Engine<'a>,
    failure: &'a Trial,
    fresh: bool,
    flaky: bool,
    deadline: Instant,
    /// While the best input is large and slow: the size that may replace it, and until when.
    most_slow_size: AtomicUsize,
    slow_deadline: Instant,
    results: Mutex<HashMap<u128, bool>>,
    cut_short: AtomicBool,
    error: Mutex<Option<Error>>,
}

struct Batch {
    candidates: Vec<String>,
    next: AtomicUsize,
    first: Mutex<Option<(usize, Tried)>>,
}

struct Team<'a> {
    shrinking: &'a Shrinking<'a>,
    helpers: Vec<(Sender<Arc<Batch>>, Receiver<()>)>,
}

fn most_slow_size(symptom: &Symptom, input: &str) -> usize {
    let is_slow = matches!(symptom.verdict, Verdict::Tle | Verdict::Mle)
        && symptom.cause != Symptom::BOTH_WAIT
        && size_of(input) >= LARGE;
    if is_slow {
        size_of(input) / 8
    } else {
        usize::MAX
    }
}

impl Engine<'_> {
    /// The smallest input found with the trial's symptom, and whether time ran out.
    pub(super) fn shrink(
        &self,
        trial: &Trial,
        fresh: bool,
        flaky: bool,
        how: Investigation,
    ) -> Result<(String, bool)> {
        let (problem, model) = (self.problem, self.problem.model);
        if problem.trusted.is_none() && problem.judge.needs_answers()
            || !model.basis().generates() && model.producer().is_none()
            || how.shrink_time.is_zero()
        {
            return Ok((trial.input.clone(), false));
        }
        let shrinking = &Shrinking {
            engine: *self,
            failure: trial,
            fresh,
            flaky,
            deadline: Instant::now()
                + how.shrink_time
                    / if trial.verdict() == Verdict::Tle {
                        3
                    } else {
                        1
                    },
            most_slow_size: most_slow_size(trial.symptom(), &trial.input).into(),
            slow_deadline: Instant::now() + how.shrink_time / 6,
            results: Mutex::default(),
            cut_short: false.into(),
            error: Mutex::default(),
        };
        // New cases are all that a model with no producer can offer.
        let patience = model
            .producer()
            .map_or(how.shrink_time / 3, |_| PATIENCE.min(how.shrink_time / 60));
        let small = std::thread::scope(|scope| {
            let helper = |_| {
                let ((batches, inbox), (outbox, done)) = (channel::<Arc<Batch>>(), channel());
                let help = move || {
                    inbox.iter().try_for_each(|batch| {
                        shrinking.work_on(&batch);
                        outbox.send(())
                    })
                };
                std::thread::Builder::new()
                    .spawn_scoped(scope, help)
                    .ok()
                    .map(|_| (batches, done))
            };
            let helpers = (1..how.jobs.min(MOST_JOBS)).map_while(helper).collect();
            model::shrink_with(
                model,
                &trial.input,
                patience,
                &mut Team { shrinking, helpers },
            )
        });
        lock(&shrinking.error)
            .take()
            .map_or(Ok((small, shrinking.cut_short.load(Relaxed))), Err)
    }

    fn shows(&self, case: &str, failure: &Trial, fresh: bool) -> Result<bool> {
        // Reaching the memory or output limit takes a while, which must not pass for a hang.
        let patience = match failure.verdict() {
            Verdict::Mle | Verdict::Ole => Patience::Whole,
            _ => Patience::Shrinking,
        };
        let trial = if fresh {
            self.fresh(case)
        } else {
            self.quick(case, patience)
        };
        match trial {
            Err(Error::Unanswered) => Ok(false),
            Err(error) if self.problem.excuses(&error) => Ok(false),
            // The failure in hand is real, and must not be lost over this.
            Err(Error::TrustedFails { input, .. }) => {
                let input = clipped(&input, 6).join(" / ");
                self.solution.note(
                    "trusted",
                    format!("while shrinking, the trusted program crashed on: {input}"),
                );
                Ok(false)
            }
            Err(Error::Harness(why)) => {
                self.solution.note(
                    "unjudged",
                    format!(
                        "while shrinking, a candidate was passed over: {}",
                        why.lines().next().unwrap_or_default()
                    ),
                );
                Ok(false)
            }
            trial => trial.map(|trial| {
                // A wrong output shows more than a wrong state on the way to a right one.
                let hides_it = trial.verdict() == Verdict::Wa
                    && trial.ruling.right_output
                    && !failure.ruling.right_output;
                trial.symptom() == failure.symptom() && !hides_it
            }),
        }
    }
}

impl Shrinking<'_> {
    fn work_on(&self, batch: &Batch) {
        loop {
            let at = batch.next.fetch_add(1, Relaxed);
            let Some(case) = batch
                .candidates
                .get(at)
                .filter(|_| lock(&batch.first).is_none())
            else {
                return;
            };
            let tried = self.test(case).unwrap_or_else(|error| {
                lock(&self.error).get_or_insert(error);
                Tried::GiveUp
            });
            let mut first = lock(&batch.first);
            if tried != Tried::Passes && first.is_none_or(|(earlier, _)| at < earlier) {
                *first = Some((at, tried));
            }
        }
    }

    fn is_spent(&self) -> bool {
        let is_slow = self.most_slow_size.load(Relaxed) < usize::MAX;
        let now = Instant::now();
        let is_spent =
            now > self.deadline || is_slow && now > self.slow_deadline || jobs::interrupted();
        self.cut_short.fetch_or(is_spent && !is_slow, Relaxed);
        is_spent
    }

    fn test(&self, case: &str) -> Result<Tried> {
        if self.is_spent() {
            return Ok(Tried::GiveUp);
        }
        let most = self.most_slow_size.load(Relaxed);
        let key = xxh3_128(case.as_bytes());
        if let Some(&fails) = lock(&self.results).get(&key) {
            return Ok(fails.into());
        }
        let mut fails = false;
        if size_of(case) <= most && self.engine.problem.model.objection(case)?.is_none() {
            for _ in 0..if self.flaky { 6 } else { 1 } {
                fails = fails || self.engine.shows(case, self.failure, self.fresh)?;
            }
        }
        lock(&self.results).insert(key, fails);
        Ok(fails.into())
    }
}

impl Tester for Team<'_> {
    fn first(&mut self, candidates: &[String]) -> Option<(usize, Tried)> {
        let batch = Arc::new(Batch {
            candidates: candidates.to_vec(),
            next: 0.into(),
            first: Mutex::default(),
        });
        let helpers = &self.helpers[..self.helpers.len().min(candidates.len().saturating_sub(1))];
        helpers
            .iter()
            .for_each(|(batches, _)| drop(batches.send(batch.clone())));
        self.shrinking.work_on(&batch);
        helpers.iter().for_each(|(_, done)| _ = done.recv());
        let first = *lock(&batch.first);
        if let Some((at, Tried::Fails)) = first {
            self.shrinking.most_slow_size.store(
                most_slow_size(self.shrinking.failure.symptom(), &candidates[at]),
                Relaxed,
            );
        }
        first
    }

    fn is_spent(&self) -> bool {
        self.shrinking.is_spent()
    }

    fn width(&self) -> usize {
        1 + self.helpers.len()
    }
}
