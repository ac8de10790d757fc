//! Tries cases on all jobs until one fails, and has that investigated.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use banrye_choices::size_of;

use super::reach::Reach;
use super::statistics::Statistics;
use super::{Engine, Finding, Investigation, Problem, Trial};
use crate::error::{Error, Result};
use crate::exec::Solution;
use crate::host::jobs::{self, Budget, lock};
use crate::host::terminal::counted;
use crate::judge::Judge;
use crate::model::schedule::{self, Request};

/// After so many cases in a row are left out, no later one is likely to be admitted.
const MOST_LEFT_OUT: u64 = 20_000;

/// Where a case comes from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Given(&'a str),
    /// The blind case with this index.
    Generated(u64),
}

impl Source<'_> {
    fn index(self) -> Option<u64> {
        match self {
            Source::Given(_) => None,
            Source::Generated(index) => Some(index),
        }
    }
}

#[derive(Clone, Copy)]
pub struct SearchOptions<'a> {
    pub seed: u64,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub jobs: usize,
    /// Whether the search is held to small cases, and so cannot owe large ones.
    pub small: bool,
    pub investigation: Investigation<'a>,
}

/// What a list of cases is run through.
#[derive(Clone, Copy)]
pub enum Sweep<'a> {
    /// The solution itself. These cases are counted, and spend the budget.
    Main(&'a Solution),
    /// Another build of it with a judge of its own, on top of the budget.
    Extra(&'a Solution, &'a dyn Judge),
}

pub struct Search<'a> {
    problem: Problem<'a>,
    options: SearchOptions<'a>,
    budget: Budget,
    /// Cases that were admitted, compared or not: what `--cases` counts.
    spent: AtomicU64,
    left_out_in_a_row: AtomicU64,
    pub statistics: Mutex<Statistics>,
    pub reach: Mutex<Reach>,
}

type Sources<'a, 's> = &'a mut (dyn Iterator<Item = Source<'s>> + Send);

/// Hands out cases in order. Those after a dismissed suspect come round again.
struct Queue<'a, 's> {
    again: VecDeque<(Source<'s>, String)>,
    new: Sources<'a, 's>,
    handed_out: u64,
}

struct Next<'s> {
    place: u64,
    source: Source<'s>,
    input: String,
    is_new: bool,
}

impl<'a> Search<'a> {
    pub fn new(problem: Problem<'a>, options: SearchOptions<'a>) -> Self {
        Search {
            problem,
            options,
            budget: Budget::new(options.cases, options.time),
            spent: AtomicU64::new(0),
            left_out_in_a_row: AtomicU64::new(0),
            statistics: Mutex::new(Statistics::new(problem.model.limit_names())),
            reach: Mutex::default(),
        }
    }

    /// The first confirmed failure among the cases, whichever job met it.
    pub fn run(&self, sweep: Sweep, sources: Sources) -> Result<Option<Finding>> {
        let queue = Mutex::new(Queue {
            again: VecDeque::new(),
            new: sources,
            handed_out: 0,
        });
        loop {
            let mut suspects = self.until_suspect(sweep, &queue)?.into_iter();
            let Some((next, trial)) = suspects.next().filter(|_| !jobs::interrupted()) else {
                return Ok(None);
            };
            if let Some(finding) = self
                .engine(sweep)
                .investigate(trial, self.options.investigation)?
            {
                return Ok(Some(Finding {
                    index: next.source.index(),
                    ..finding
                }));
            }
            lock(&queue)
                .again
                .extend(suspects.map(|(next, _)| (next.source, next.input)));
        }
    }

    fn engine<'e>(&'e self, sweep: Sweep<'e>) -> Engine<'e> {
        match sweep {
            Sweep::Main(solution) => Engine::new(self.problem, solution),
            Sweep::Extra(solution, judge) => Engine::new(
                Problem {
                    judge,
                    ..self.problem
                },
                solution,
            ),
        }
    }

    /// The cases that failed before every job had stopped, earliest first.
    fn until_suspect<'s>(
        &self,
        sweep: Sweep,
        queue: &Mutex<Queue<'_, 's>>,
    ) -> Result<Vec<(Next<'s>, Trial)>> {
        let (suspects, over) = (Mutex::new(Vec::new()), AtomicBool::new(false));
        let job = |stop: &jobs::Stop| {
            let mut engine = self.engine(sweep);
            while !stop.requested() && !over.load(Relaxed) {
                let Some(next) = self.next_case(sweep, queue)? else {
                    break;
                };
                let Some(trial) = self.try_case(&mut engine, &next.input)? else {
                    continue;
                };
                if next.is_new && matches!(sweep, Sweep::Main(_)) {
                    self.count(&next);
                }
                if trial.failed() {
                    over.store(true, Relaxed);
                    lock(&suspects).push((next, trial));
                }
            }
            Ok(())
        };
        jobs::run(self.options.jobs, job, || {
            let cases = lock(&self.statistics).cases;
            let share = self
                .options
                .cases
                .map_or(0.0, |wanted| cases as f64 / wanted as f64);
            (self.budget.spent(share), counted(cases, "case"))
        })?;
        let mut suspects = std::mem::take(&mut *lock(&suspects));
        suspects.sort_by_key(|(next, _)| next.place);
        Ok(suspects)
    }

    /// `None` if the trusted program has no answer.
    fn try_case(&self, engine: &mut Engine, input: &str) -> Result<Option<Trial>> {
        let started = Instant::now();
        match engine.quick_answer(input) {
            Err(Error::Unanswered) => {
                lock(&self.reach).unanswered(input);
                lock(&self.statistics).unanswered += 1;
                Ok(None)
            }
            expected => {
                if self.problem.trusted().is_some() {
                    lock(&self.reach).answered(size_of(input), started.elapsed());
                }
                engine.search_against(input, expected?).map(Some)
            }
        }
    }

    fn count(&self, next: &Next) {
        let mut statistics = lock(&self.statistics);
        statistics.compared(&next.input, next.source.index().map(Request::for_index));
        // Small cases meet all the limits that they can early on.
        if !self.options.small || statistics.cases <= 1000 {
            statistics.meet_limits(self.problem.model, &next.input);
        }
    }

    fn next_case<'s>(
        &self,
        sweep: Sweep,
        queue: &Mutex<Queue<'_, 's>>,
    ) -> Result<Option<Next<'s>>> {
        let is_charged = matches!(sweep, Sweep::Main(_));
        while !jobs::interrupted() && self.left_out_in_a_row.load(Relaxed) < MOST_LEFT_OUT {
            let mut queue = lock(queue);
            queue.handed_out += 1;
            let place = queue.handed_out;
            let next = |source, input, is_new| {
                Ok(Some(Next {
                    place,
                    source,
                    input,
                    is_new,
                }))
            };
            if let Some((source, input)) = queue.again.pop_front() {
                return next(source, input, false);
            }
            let index = match queue.new.next() {
                None => break,
                Some(source @ Source::Given(input)) => return next(source, input.to_owned(), true),
                Some(Source::Generated(index)) => index,
            };
            let overtime =
                is_charged && self.spent.load(Relaxed) > 0 && self.budget.is_out_of_time();
            let is_spent = |most| self.spent.load(Relaxed) >= most;
            if is_charged && self.options.cases.is_some_and(is_spent)
                || overtime && !self.owes_more()
            {
                break;
            }
            // Charged while the queue is held, so that the cases of a run do not depend on its jobs.
            self.spent.fetch_add(is_charged.into(), Relaxed);
            drop(queue);
            match self.admitted(index, overtime)? {
                Some(input) => {
                    self.left_out_in_a_row.store(0, Relaxed);
                    return next(Source::Generated(index), input, true);
                }
                None => {
                    self.left_out_in_a_row.fetch_add(1, Relaxed);
                    self.spent.fetch_sub(is_charged.into(), Relaxed);
                }
            }
        }
        Ok(None)
    }

    /// A blind case, unless it is beyond the trusted program, or time is up and it is not owed.
    fn admitted(&self, index: u64, overtime: bool) -> Result<Option<String>> {
        let (model, request) = (self.problem.model, Request::for_index(index));
        if model
            .planned_size(request)
            .is_some_and(|size| !lock(&self.reach).may_admit(size))
        {
            return Ok(None);
        }
        let input = schedule::case(model, self.options.seed, index)?;
        let is_wanted = !overtime || lock(&self.statistics).wants(model, &input, request);
        let is_within_reach = || {
            self.problem.trusted().is_none()
                || lock(&self.reach).admits(&input, self.budget.started.elapsed())
        };
        Ok((is_wanted && is_within_reach()).then_some(input))
    }

    /// On the default budget, no program is accepted before it has met every shape at the largest
    /// size and every limit, however long that takes.
    fn owes_more(&self) -> bool {
        let default_budget = self.options.cases.is_none() && self.options.time.is_none();
        default_budget && !self.options.small && !lock(&self.statistics).gaps().is_empty()
    }
}
