//! Tries cases on all jobs until one fails, and has that investigated.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow::{self, Break};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::batch::Suspect;
use super::faults::{Faults, MOST_LIMIT_HITS};
use super::queue::{Queue, Sources};
use super::reach::Reach;
use super::seen::Seen;
use super::{Finding, Guide, Investigation, Problem, Seeds, Statistics};
use crate::error::{Error, Result, gist};
use crate::exec::Solution;
use crate::host::jobs::{self, Budget, lock};
use crate::host::terminal::{counted, sized};
use crate::judge::{Judge, Symptom};
use crate::model::schedule::{self, FULL_SIZE, Request, Scale};

const MOST_MADE_BYTES: usize = 24 << 20;

/// Where a case comes from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Given(&'a str),
    /// The blind case with this index.
    Generated(u64),
    /// The input with this number in a list, such as that of all small ones.
    Listed(&'a (dyn Fn(u64) -> String + Sync), u64),
    /// Whatever the guide proposes.
    Guided(&'a Guide<'a>),
}

impl Source<'_> {
    pub(super) fn index(self) -> Option<u64> {
        match self {
            Source::Given(_) | Source::Guided(..) => None,
            Source::Generated(index) | Source::Listed(_, index) => Some(index),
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
    /// The default budget, as a multiple of that for one program on a whole problem.
    pub share: f64,
    /// When the budget began to run.
    pub started: Instant,
    /// Hears of each input that is compared.
    pub seeds: Option<&'a Seeds>,
}

impl SearchOptions<'_> {
    /// With the default budget.
    pub fn new(seed: u64, jobs: usize) -> Self {
        SearchOptions {
            seed,
            cases: None,
            time: None,
            jobs,
            small: false,
            share: 1.0,
            investigation: Investigation {
                jobs,
                ..Investigation::SILENT
            },
            started: Instant::now(),
            seeds: None,
        }
    }
}

/// What a list of cases is run through.
#[derive(Clone, Copy)]
pub enum Sweep<'a> {
    /// Every case, and a repeat too, so that the counts do not depend on jobs or shards. The trusted
    /// program may be found at fault as well, and only the sources' end or a stated time ends it.
    Every(&'a [Solution]),
    /// Each solution until it fails, on cases that are new. These cases are counted, and spend the budget.
    Main(&'a [&'a Solution]),
    /// The same, on just those cases that reach what none has reached.
    Owed(&'a [&'a Solution]),
    /// Another build of one, with a judge of its own. Only a stated time bounds these cases.
    Extra(&'a Solution, &'a dyn Judge),
}

impl<'a> Sweep<'a> {
    pub(super) fn programs(self) -> Vec<&'a Solution> {
        match self {
            Sweep::Every(programs) => programs.iter().collect(),
            Sweep::Main(all) | Sweep::Owed(all) => all.to_vec(),
            Sweep::Extra(one, _) => vec![one],
        }
    }

    pub(super) fn is_of_a_class(self) -> bool {
        matches!(self, Sweep::Main([_, _, ..]) | Sweep::Owed([_, _, ..]))
    }
}

/// The inputs that a search has made, with their answers, as far as there is room.
#[derive(Default)]
pub struct History {
    pub cases: Vec<(String, Vec<u8>)>,
    pub(super) bytes: usize,
}

pub struct Search<'a> {
    pub(super) problem: Problem<'a>,
    pub(super) options: SearchOptions<'a>,
    pub(super) budget: Arc<Mutex<Budget>>,
    /// Cases that were admitted, compared or not: what `--cases` counts.
    pub(super) spent: AtomicU64,
    pub(super) seen: Mutex<Seen>,
    /// Hard shapes at the largest size, by index. Each takes long to make, and several sweeps want it.
    pub(super) made: Arc<Mutex<BTreeMap<u64, String>>>,
    pub statistics: Mutex<Statistics>,
    pub reach: Mutex<Reach>,
    pub history: Mutex<History>,
    pub(super) faults: Faults,
    /// The programs of a class that could not be judged, by their identities.
    errors: Mutex<Vec<((&'static str, usize), Error)>>,
}

impl<'a> Search<'a> {
    pub fn new(problem: Problem<'a>, options: SearchOptions<'a>) -> Self {
        Search {
            problem,
            options,
            budget: Arc::new(Mutex::new(Budget {
                started: options.started,
                time: options.time.or(Budget::new(options.cases, None)
                    .time
                    .map(|time| time.mul_f64(options.share))),
            })),
            spent: AtomicU64::new(0),
            seen: Mutex::default(),
            made: Arc::default(),
            statistics: Mutex::new(Statistics::new(problem.model)),
            reach: Mutex::default(),
            history: Mutex::default(),
            faults: Faults::default(),
            errors: Mutex::default(),
        }
    }

    /// A search in the same time, by a judge that needs no answers and so has no limit to its reach.
    pub fn beside<'b>(&self, judge: &'b dyn Judge) -> Search<'b>
    where
        'a: 'b,
    {
        Search {
            budget: self.budget.clone(),
            made: self.made.clone(),
            ..Search::new(
                Problem {
                    judge,
                    ..self.problem
                },
                self.options,
            )
        }
    }

    pub(super) fn case(&self, index: u64) -> Result<String> {
        let request = Request::for_index(index);
        let make = || schedule::case(self.problem.model, self.options.seed, index);
        if request.scale != Scale::Shaped(FULL_SIZE) || !request.is_in_opening() {
            return make();
        }
        if let Some(input) = lock(&self.made).get(&index) {
            return Ok(input.clone());
        }
        let input = make()?;
        let mut made = lock(&self.made);
        if made.values().map(String::len).sum::<usize>() + input.len() <= MOST_MADE_BYTES {
            made.insert(index, input.clone());
        }
        Ok(input)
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
                .map(|time| time.max(budget.started.elapsed() + least.mul_f64(self.options.share)));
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
    pub fn first(&self, sweep: Sweep, sources: Sources) -> Result<Option<Finding>> {
        let mut first = None;
        self.run(sweep, sources, &mut |_, finding| {
            first = Some(finding);
            Ok(Break(()))
        })?;
        Ok(first)
    }

    /// `found` hears of each new fault, in the order of the cases.
    pub fn run(
        &self,
        sweep: Sweep,
        sources: Sources,
        found: &mut dyn FnMut(&Solution, Finding) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let queue = Queue::new(self, sweep, sources);
        while let mut suspects = self.until_suspect(sweep, &queue)?
            && !suspects.is_empty()
        {
            let mut results = match sweep.is_of_a_class() {
                true => self.meanwhile(|| self.side_by_side(&mut suspects))?,
                false => Vec::new(),
            }
            .into_iter();
            for Suspect {
                engine,
                trial,
                index,
                ..
            } in suspects
            {
                let (program, result) = (engine.solution, results.next().flatten());
                let (suspected, input) = (trial.symptom().clone(), trial.input.clone());
                if jobs::interrupted() && result.is_none() {
                    return Ok(());
                } else if self.faults.hit(program, &suspected)
                    || sweep.is_of_a_class() && self.faults.is_retired(program)
                {
                    continue;
                }
                match result
                    .unwrap_or_else(|| engine.investigate(trial, self.options.investigation))
                {
                    Ok(Some(finding)) => {
                        if matches!(sweep, Sweep::Main(_) | Sweep::Owed(_)) {
                            self.faults.dismiss(program);
                        }
                        if self.faults.add(program, suspected, finding.trial.symptom())
                            && found(program, Finding { index, ..finding })?.is_break()
                        {
                            return Ok(());
                        }
                    }
                    Ok(None) => {}
                    Err(Error::Unanswered) => self.unanswered(&input),
                    Err(error) if self.problem.excuses(&error) => {
                        lock(&self.statistics).illegal += 1
                    }
                    Err(error) => self.set_aside(sweep, program, error)?,
                }
            }
        }
        Ok(())
    }

    /// Investigates each program's first suspect, and moves those to the front.
    fn side_by_side(
        &self,
        suspects: &mut [Suspect],
    ) -> Result<Vec<Option<Result<Option<Finding>>>>> {
        let program = |suspect: &Suspect| suspect.engine.solution.identity();
        let programs = HashSet::<_>::from_iter(suspects.iter().map(program));
        let mut waiting = programs.clone();
        suspects.sort_by_cached_key(|suspect| !waiting.remove(&program(suspect)));
        let how = Investigation {
            jobs: (self.options.jobs / programs.len()).max(1),
            ..self.options.investigation
        };
        let investigate =
            |suspect: &Suspect| suspect.engine.investigate(suspect.trial.clone(), how);
        jobs::each(
            self.options.jobs,
            &suspects[..programs.len()],
            "shrinking",
            investigate,
        )
    }

    /// In a class, what goes wrong with one program must not hold up the others.
    pub(super) fn set_aside(&self, sweep: Sweep, program: &Solution, error: Error) -> Result<()> {
        if !sweep.is_of_a_class() || !matches!(error, Error::Harness(_) | Error::Confined(_)) {
            return Err(error);
        }
        self.faults.dismiss(program);
        lock(&self.errors).push((program.identity(), error));
        Ok(())
    }

    /// Why a program of a class got no more cases, if that is no fault of its own.
    pub fn take_error(&self, program: &Solution) -> Option<Error> {
        let mut errors = lock(&self.errors);
        let place = errors
            .iter()
            .position(|(own, _)| *own == program.identity())?;
        Some(errors.remove(place).1)
    }

    /// The cases that failed before every job had stopped, earliest first.
    fn until_suspect<'w>(&'w self, sweep: Sweep<'w>, queue: &Queue) -> Result<Vec<Suspect<'w>>> {
        let (suspects, over) = (Mutex::new(Vec::new()), AtomicBool::new(false));
        let job = |stop: &jobs::Stop| {
            let is_over =
                || stop.requested() || over.load(Relaxed) || self.has_retired(sweep.programs());
            while let mut batch = queue.next_batch(&is_over)?
                && !batch.is_empty()
            {
                let mut own = self.try_batch(sweep, &mut batch, stop)?;
                if !own.is_empty() {
                    over.store(true, Relaxed);
                    lock(&suspects).append(&mut own);
                    queue.hand_back(batch);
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
        suspects.sort_by_key(|suspect| suspect.place);
        Ok(suspects)
    }

    /// Whether all of them get no more cases, having failed for good or run into a limit too often.
    pub fn has_retired<'p>(&self, programs: impl IntoIterator<Item = &'p Solution>) -> bool {
        programs
            .into_iter()
            .all(|program| self.faults.is_retired(program))
    }

    /// How many cases have shown a fault.
    pub fn hits(&self, program: &str, symptom: &Symptom) -> u64 {
        self.faults.hits(program, symptom)
    }

    /// What was left out, and why. `slow` names whoever was waited for.
    pub fn notes(&self, programs: &[Solution], slow: &str) -> Vec<String> {
        let mut notes = Vec::from_iter(lock(&self.reach).notes(slow));
        let statistics = lock(&self.statistics);
        if let Some(why) = statistics
            .no_case
            .as_ref()
            .filter(|_| statistics.cases > statistics.given)
        {
            notes.push(format!("some cases could not be made: {}", gist(why)));
        }
        notes.extend(statistics.first_crash.map(|size| {
            format!(
                "{slow} crashed on a case of {}, which was taken to be too large for it",
                sized(size)
            )
        }));
        if let count @ 1.. = statistics.unanswered {
            notes.push(format!(
                "skipped {} that {slow} was too slow or too hungry for",
                counted(count, "case")
            ));
        }
        if let count @ 1.. = statistics.illegal {
            let cases = counted(count, "case");
            notes.push(
                match self.problem.trusted.is_some_and(|it| it.may_abstain) {
                    true => format!("skipped {cases} that {slow} did not get through"),
                    false => format!(
                        "skipped {cases} as illegal, because the trusted program crashed or hung"
                    ),
                },
            );
        }
        let retired = programs
            .iter()
            .filter(|program| self.faults.is_retired(program));
        notes.extend(retired.map(|Solution { name, .. }| {
            format!("{name} got no more cases after {MOST_LIMIT_HITS} ran into a limit")
        }));
        notes
    }
}
