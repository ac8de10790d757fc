//! Tries cases on all jobs until one fails, and has that investigated.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use banrye_choices::{Size, size_of};

use super::queue::{Next, Queue, Sources};
use super::reach::Reach;
use super::seen::Seen;
use super::{Engine, Finding, Goal, Guide, Investigation, Problem, Seeds, Statistics, Trial};
use crate::error::{Error, Result};
use crate::exec::Solution;
use crate::host::jobs::{self, Budget, lock};
use crate::host::terminal::counted;
use crate::judge::Judge;

/// Where a case comes from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Given(&'a str),
    /// The blind case with this index.
    Generated(u64),
    /// Whatever the guide proposes.
    Guided(&'a Guide<'a>, Goal),
}

impl Source<'_> {
    pub(super) fn index(self) -> Option<u64> {
        match self {
            Source::Given(_) | Source::Guided(..) => None,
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
    /// When the budget began to run.
    pub started: Instant,
    /// Hears of each input that is compared.
    pub seeds: &'a Seeds,
}

/// What a list of cases is run through.
#[derive(Clone, Copy)]
pub enum Sweep<'a> {
    /// The solution itself. These cases are counted, and spend the budget.
    Main(&'a Solution),
    /// The same, on just those cases that reach what none has reached.
    Owed(&'a Solution),
    /// Another build of it with a judge of its own. Only a stated time bounds these cases.
    Extra(&'a Solution, &'a dyn Judge),
}

/// The inputs that a search has made and compared, as far as there is room.
#[derive(Default)]
pub struct History {
    pub inputs: Vec<String>,
    bytes: usize,
}

/// Each costs a second, so after these the search backs off as it does for a slow program.
const MOST_EXCUSED_HANGS: u64 = 4;
const MOST_HISTORY_BYTES: usize = 32 << 20;

pub struct Search<'a> {
    pub(super) problem: Problem<'a>,
    pub(super) options: SearchOptions<'a>,
    pub(super) budget: Mutex<Budget>,
    /// Cases that were admitted, compared or not: what `--cases` counts.
    pub(super) spent: AtomicU64,
    pub(super) seen: Mutex<Seen>,
    pub statistics: Mutex<Statistics>,
    pub reach: Mutex<Reach>,
    pub history: Mutex<History>,
}

impl<'a> Search<'a> {
    pub fn new(problem: Problem<'a>, options: SearchOptions<'a>) -> Self {
        Search {
            problem,
            options,
            budget: Mutex::new(Budget {
                started: options.started,
                ..Budget::new(options.cases, options.time)
            }),
            spent: AtomicU64::new(0),
            seen: Mutex::default(),
            statistics: Mutex::new(Statistics::new(problem.model)),
            reach: Mutex::default(),
            history: Mutex::default(),
        }
    }

    /// Does work, such as compiling, that does not spend the budget.
    pub fn meanwhile<T>(&self, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        lock(&self.budget).started += started.elapsed();
        result
    }

    /// Sees to it that the default budget has this much time left.
    pub fn keep_time(&self, least: Duration) {
        let mut budget = lock(&self.budget);
        if self.options.time.is_none() {
            budget.time = budget
                .time
                .map(|time| time.max(budget.started.elapsed() + least));
        }
    }

    /// Whether a stated count of cases has run.
    pub fn is_spent(&self) -> bool {
        self.options
            .cases
            .is_some_and(|most| self.spent.load(Relaxed) >= most)
    }

    /// Whether a stated time is over.
    pub fn is_cut_off(&self) -> bool {
        self.options.time.is_some() && lock(&self.budget).is_out_of_time()
    }

    /// The first confirmed failure among the cases, whichever job met it.
    pub fn run(&self, sweep: Sweep, sources: Sources) -> Result<Option<Finding>> {
        let queue = Queue::new(self, sweep, sources);
        loop {
            let mut suspects = self.until_suspect(sweep, &queue)?.into_iter();
            let Some((next, trial)) = suspects.next().filter(|_| !jobs::interrupted()) else {
                return Ok(None);
            };
            match self
                .engine(sweep)
                .investigate(trial, self.options.investigation)
            {
                Ok(Some(finding)) => {
                    return Ok(Some(Finding {
                        index: next.source.index(),
                        ..finding
                    }));
                }
                Ok(None) => {}
                Err(Error::Unanswered) => self.unanswered(&next.input),
                Err(error) if self.problem.excuses(&error) => lock(&self.statistics).illegal += 1,
                Err(error) => return Err(error),
            }
            queue.hand_back(suspects.map(|(next, _)| next));
        }
    }

    fn engine<'e>(&'e self, sweep: Sweep<'e>) -> Engine<'e> {
        match sweep {
            Sweep::Main(solution) | Sweep::Owed(solution) => Engine::new(self.problem, solution),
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
        queue: &Queue<'_, 's>,
    ) -> Result<Vec<(Next<'s>, Trial)>> {
        let (suspects, over) = (Mutex::new(Vec::new()), AtomicBool::new(false));
        let job = |stop: &jobs::Stop| {
            let mut engine = self.engine(sweep);
            while let Some(next) = queue.next(&|| stop.requested() || over.load(Relaxed))? {
                let Some(trial) = self.try_case(&mut engine, &next)? else {
                    continue;
                };
                if next.is_new && !matches!(sweep, Sweep::Extra(..)) {
                    self.count(&next, &trial);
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
            (lock(&self.budget).spent(share), counted(cases, "case"))
        })?;
        let mut suspects = std::mem::take(&mut *lock(&suspects));
        suspects.sort_by_key(|(next, _)| next.place);
        Ok(suspects)
    }

    /// `None` if the trusted program has no answer.
    fn try_case(&self, engine: &mut Engine, next: &Next) -> Result<Option<Trial>> {
        let (started, input) = (Instant::now(), &*next.input);
        let answer = match (engine.quick_answer(input), next.source) {
            // An input that the user chose is worth the wait.
            (Err(Error::Unanswered), Source::Given(_)) => self.problem.answer(input, None),
            (answer, _) => answer,
        };
        match answer {
            Err(Error::Unanswered) => {
                self.unanswered(input);
                Ok(None)
            }
            Err(error)
                if self.problem.excuses(&error) && !matches!(next.source, Source::Given(_)) =>
            {
                lock(&self.statistics).illegal += 1;
                Ok(None)
            }
            expected => {
                if self.problem.trusted().is_some() && !self.problem.knows(input) {
                    lock(&self.reach).answered(size_of(input), started.elapsed());
                }
                engine.search_against(input, expected?).map(Some)
            }
        }
    }

    fn unanswered(&self, input: &str) {
        let mut statistics = lock(&self.statistics);
        // It has answered as much before, so this is a hang and not the cost of the size.
        if self.problem.model.is_drafted()
            && size_of(input) <= statistics.largest.total()
            && statistics.hangs < MOST_EXCUSED_HANGS
        {
            statistics.hangs += 1;
            statistics.illegal += 1;
            return;
        }
        drop(statistics);
        lock(&self.reach).unanswered(input);
        let mut statistics = lock(&self.statistics);
        statistics.unanswered += 1;
        statistics.largest_unanswered = statistics.largest_unanswered.max(size_of(input));
    }

    fn count(&self, next: &Next, trial: &Trial) {
        let size = Size::of(&next.input);
        let mut statistics = lock(&self.statistics);
        statistics.compared(trial, size, next.source);
        if statistics.remark.is_none() && !trial.failed() {
            let judge = self.problem.judge;
            statistics.remark = judge.remark(&trial.expected, trial.run.output());
        }
        let mut history = lock(&self.history);
        if !matches!(next.source, Source::Given(_))
            && history.bytes + next.input.len() < MOST_HISTORY_BYTES
        {
            history.bytes += next.input.len() + 100;
            history.inputs.push(next.input.clone());
        }
        drop(history);
        if !matches!(next.source, Source::Guided(..)) {
            self.options.seeds.add(&next.input);
        }
        // Small cases meet all the limits that they can early on.
        if statistics.unmet_limits() > 0
            && (statistics.cases <= 2000 || !self.options.small && size.total() > 60)
        {
            drop(statistics);
            let met = self.problem.model.limits(&next.input);
            lock(&self.statistics).meet_limits(&met);
        }
    }
}
