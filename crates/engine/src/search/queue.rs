//! Hands out the cases of one sweep, in order, until the budget or the inputs run out.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use banrye_choices::{Size, size_of};

use super::seen::Seen;
use super::stage::{COSTLY, LARGE, PROGRAM_OPENING};
use super::{Guide, Search, Source, Sweep};
use crate::error::{Error, Result};
use crate::exec::SizedInput;
use crate::host::jobs::{self, lock};
use crate::model::schedule::{self, Request, Scale};

/// After this much work in a row on cases that are left out, no later one is likely to run. A
/// case counts for one, and for one more with each [`BYTES_PER_UNIT`].
const MOST_LEFT_OUT: usize = 20_000;
const BYTES_PER_UNIT: usize = 4000;
/// A model that has given no case by now, in several tries, will give none.
const FIRST_CASE_TIME: Duration = Duration::from_secs(2);

/// A validator whose rules cannot be met at a large size takes seconds to find that out each time.
const FUTILE_TIME: Duration = Duration::from_secs(2);
const MOST_FUTILE: u64 = 2;
/// Whether a case reaches a new limit shows only once it is made. Past the budget, lesser cases and
/// large ones may each be made in vain for this long.
const MOST_TIME_IN_VAIN: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(30)];

/// A function answers a whole batch for the price of one case. These are the most cases in a batch
/// for functions alone, and the most bytes in one for another program.
const CALLS_A_BATCH: usize = 256;
const BYTES_A_BATCH: usize = 2000;
/// So many of a list's tiny cases count as one call.
const LISTED_A_CALL: usize = 8;

pub type Sources<'a, 's> = &'a mut (dyn Iterator<Item = Source<'s>> + Send);

pub struct Next<'s> {
    pub place: u64,
    pub source: Source<'s>,
    pub input: String,
    pub size: Size,
}

impl<'s> Next<'s> {
    fn new(place: u64, source: Source<'s>, input: String) -> Self {
        Next {
            place,
            source,
            size: Size::of(&input),
            input,
        }
    }

    pub fn sized(&self) -> SizedInput<'_> {
        (&self.input, self.size.total())
    }
}

pub struct Queue<'a, 's> {
    search: &'a Search<'a>,
    sweep: Sweep<'a>,
    state: Mutex<State<'a, 's>>,
    /// An extra sweep repeats the cases of the main one, but not its own.
    own_seen: Option<Mutex<Seen>>,
}

struct State<'a, 's> {
    /// The cases that came after a suspect in their batches.
    again: Vec<Vec<Next<'s>>>,
    new: Sources<'a, 's>,
    handed_out: u64,
    left_out: usize,
    repeats_in_a_row: u64,
    missing: u64,
}

enum Admission {
    Admitted(String),
    Repeat,
    /// With the bytes that were generated in vain.
    LeftOut(usize),
    Missing(String),
}

impl<'a, 's> Queue<'a, 's> {
    pub fn new(search: &'a Search<'a>, sweep: Sweep<'a>, new: Sources<'a, 's>) -> Self {
        let state = State {
            again: Vec::new(),
            new,
            handed_out: 0,
            left_out: 0,
            repeats_in_a_row: 0,
            missing: 0,
        };
        Queue {
            search,
            sweep,
            state: Mutex::new(state),
            own_seen: matches!(sweep, Sweep::Extra(..)).then(Mutex::default),
        }
    }

    pub fn hand_back(&self, batch: Vec<Next<'s>>) {
        lock(&self.state)
            .again
            .extend((!batch.is_empty()).then_some(batch));
    }

    fn seen(&self) -> &Mutex<Seen> {
        self.own_seen.as_ref().unwrap_or(&self.search.seen)
    }

    /// Empty at the end.
    pub fn next_batch(&self, is_over: &dyn Fn() -> bool) -> Result<Vec<Next<'s>>> {
        if is_over() {
            return Ok(Vec::new());
        }
        if let Some(again) = lock(&self.state).again.pop() {
            return Ok(again);
        }
        if let Sweep::Every(programs) = self.sweep {
            let are_calls = programs.iter().all(|program| program.program.takes_rows());
            return self.every(if are_calls { CALLS_A_BATCH } else { 1 }, is_over);
        }
        // What is owed depends on all that has been compared before.
        let is_batched = self
            .search
            .problem
            .trusted
            .is_some_and(|trusted| trusted.program.takes_rows())
            && !matches!(self.sweep, Sweep::Owed(_))
            && !self.sweep.is_of_a_class();
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while let Some(next) = self.next_new(is_over)? {
            bytes += next.input.len() + 30;
            batch.push(next);
            if !is_batched || bytes >= BYTES_A_BATCH {
                break;
            }
        }
        Ok(batch)
    }

    /// The cases of the next sources, but for those that cannot be made or are out of reach.
    fn every(&self, most: usize, is_over: &dyn Fn() -> bool) -> Result<Vec<Next<'s>>> {
        let (search, mut batch) = (self.search, Vec::new());
        let planned = |source: Source| match source {
            Source::Generated(index) => {
                search.problem.model.planned_size(Request::for_index(index))
            }
            _ => None,
        };
        while batch.is_empty()
            && !is_over()
            && !(search.is_cut_off() && lock(&search.statistics).cases > 0)
        {
            let (mut state, mut claimed) = (lock(&self.state), Vec::new());
            while state.left_out < MOST_LEFT_OUT
                && let Some(source) = state.new.next()
            {
                state.handed_out += 1;
                claimed.push((state.handed_out, source));
                let most = match source {
                    Source::Listed(..) => most * LISTED_A_CALL,
                    _ => most,
                };
                if claimed.len() >= most || planned(source) > Some(COSTLY) {
                    break;
                }
            }
            drop(state);
            if claimed.is_empty() {
                break;
            }
            for (place, source) in claimed {
                let input = match source {
                    Source::Given(input) => Some(input.to_owned()),
                    Source::Listed(list, index) => Some(list(index)),
                    Source::Guided(guide) => self.admit_guided(guide)?,
                    Source::Generated(_)
                        if planned(source).is_some_and(|size| {
                            size > COSTLY && !lock(&search.reach).may_admit(size)
                        }) =>
                    {
                        None
                    }
                    Source::Generated(index) => {
                        match schedule::case(search.problem.model, search.options.seed, index) {
                            Err(Error::NoCase(why)) => self.account(Admission::Missing(why))?,
                            input => Some(input?),
                        }
                    }
                };
                batch.extend(input.map(|input| Next::new(place, source, input)));
            }
            let (mut reach, searched) = (lock(&search.reach), search.options.started.elapsed());
            batch.retain(|case| {
                matches!(case.source, Source::Given(_))
                    || reach.admits(case.sized(), searched, false)
            });
        }
        lock(&self.state).left_out = 0;
        Ok(batch)
    }

    /// The next case that the sweep has not had, and that the budget has room for.
    fn next_new(&self, is_over: &dyn Fn() -> bool) -> Result<Option<Next<'s>>> {
        let (spent, charge) = (&self.search.spent, u64::from(self.own_seen.is_none()));
        while !is_over() {
            let mut state = lock(&self.state);

            if self.search.is_cut_off() && lock(&self.search.statistics).cases > 0 {
                break;
            }
            state.handed_out += 1;
            let (place, Some(source)) = (state.handed_out, state.new.next()) else {
                break;
            };
            let next = |input| Ok(Some(Next::new(place, source, input)));
            let index = match source {
                Source::Given(input) => {
                    lock(self.seen()).insert(input);
                    return next(input.to_owned());
                }
                Source::Listed(list, index) => return next(list(index)),
                Source::Generated(index) => index,
                Source::Guided(guide) => {
                    if self.search.is_spent()
                        || lock(&self.search.budget).is_out_of_time()
                        || lock(&self.search.statistics).is_used_up
                    {
                        break;
                    }
                    spent.fetch_add(1, Relaxed);
                    drop(state);
                    if let Some(input) = self.admit_guided(guide)? {
                        return next(input);
                    }
                    spent.fetch_sub(1, Relaxed);
                    continue;
                }
            };
            let must_be_owed = match self.sweep {
                Sweep::Main(_) if self.is_opening_of_a_program(index) => false,
                Sweep::Main(_) => {
                    let has_tried = spent.load(Relaxed) > 0 || state.repeats_in_a_row > 0;
                    has_tried && lock(&self.search.budget).is_out_of_time()
                }
                Sweep::Owed(_) => true,
                Sweep::Extra(..) | Sweep::Every(_) => false,
            };
            let is_spent = charge > 0 && self.search.is_spent();
            if is_spent || state.left_out >= MOST_LEFT_OUT || self.is_over(must_be_owed, index) {
                break;
            }
            // Charged while the queue is held, so that the cases of a run do not depend on its jobs.
            spent.fetch_add(charge, Relaxed);
            drop(state);
            let started = Instant::now();
            let admission = self.admit(index, must_be_owed)?;
            if must_be_owed && !matches!(admission, Admission::Admitted(_)) {
                let kind = usize::from(self.is_large(index));
                lock(&self.search.statistics).time_in_vain[kind] += started.elapsed();
            }
            if let Some(input) = self.account(admission)? {
                return next(input);
            }
            spent.fetch_sub(charge, Relaxed);
        }
        Ok(None)
    }

    fn is_large(&self, index: u64) -> bool {
        let planned = self
            .search
            .problem
            .model
            .planned_size(Request::for_index(index));
        planned > Some(LARGE)
    }

    /// Whether cases like it have cost too much for nothing.
    fn is_hopeless(&self, index: u64, must_be_owed: bool) -> bool {
        let (is_large, so_far) = (self.is_large(index), lock(&self.search.statistics));
        let kind = usize::from(is_large);
        is_large && so_far.futile >= MOST_FUTILE
            || must_be_owed
                && so_far.time_in_vain[kind] > MOST_TIME_IN_VAIN[kind]
                && !so_far.wants_shape(Request::for_index(index))
    }

    fn is_opening_of_a_program(&self, index: u64) -> bool {
        let Request { scale, nth } = Request::for_index(index);
        scale == Scale::Program
            && nth < PROGRAM_OPENING * self.search.problem.model.generators() as u64
    }

    /// On the default budget, no program is accepted before it has met every shape at the largest
    /// size and every limit that the model can reach, however long that takes.
    fn is_over(&self, must_be_owed: bool, index: u64) -> bool {
        let (statistics, options) = (lock(&self.search.statistics), self.search.options);
        let request = Request::for_index(index);
        let has_own_stage = matches!(self.sweep, Sweep::Main(_))
            && !request.is_in_opening()
            && self
                .search
                .problem
                .model
                .planned_size(Request::for_index(0))
                .is_some();
        statistics.is_used_up && self.own_seen.is_none()
            || must_be_owed
                && (options.small
                    || has_own_stage
                    || self.search.is_cut_off()
                    || statistics.gaps().is_empty())
    }

    /// A blind case, unless it is a repeat, beyond the trusted program, or not owed when it must be.
    fn admit(&self, index: u64, must_be_owed: bool) -> Result<Admission> {
        let Search {
            problem,
            options,
            statistics,
            reach,
            budget,
            ..
        } = self.search;
        let (model, request) = (problem.model, Request::for_index(index));
        let planned = model.planned_size(request);
        if planned.is_some_and(|size| !lock(reach).may_admit(size))
            || self.is_hopeless(index, must_be_owed)
        {
            return Ok(Admission::LeftOut(0));
        }
        let started = Instant::now();
        let input = self.search.case(index);
        let is_small = input.as_ref().map_or(0, String::len) < planned.unwrap_or(0) / 100;
        lock(statistics).futile += u64::from(is_small && started.elapsed() > FUTILE_TIME);
        let input = match input {
            Err(Error::NoCase(why)) => return Ok(Admission::Missing(why)),
            input => input?,
        };
        if lock(self.seen()).contains(&input) {
            lock(statistics).meet_shape(request);
            return Ok(Admission::Repeat);
        }
        let wants_shape = lock(statistics).wants_shape(request);
        let is_owed = wants_shape
            || must_be_owed && {
                let met = model.limits(&input);
                lock(statistics).wants_any(&met)
            };
        let searched = lock(budget).started.elapsed();
        let has_default_budget = options.cases.is_none() && options.time.is_none();
        let is_within_reach = || {
            lock(reach).admits(
                (&input, size_of(&input)),
                searched,
                is_owed && has_default_budget,
            )
        };
        Ok(match (is_owed || !must_be_owed) && is_within_reach() {
            true if lock(self.seen()).insert(&input) => Admission::Admitted(input),
            true => Admission::Repeat,
            false => Admission::LeftOut(input.len()),
        })
    }

    fn admit_guided(&self, guide: &Guide) -> Result<Option<String>> {
        let Search { budget, reach, .. } = self.search;
        let budget = *lock(budget);
        let proposal = guide.propose(&|| budget.is_out_of_time() || jobs::interrupted())?;
        Ok(proposal.filter(|input| {
            lock(reach).admits((input, size_of(input)), budget.started.elapsed(), false)
                && lock(self.seen()).insert(input)
        }))
    }

    fn account(&self, admission: Admission) -> Result<Option<String>> {
        let mut state = lock(&self.state);
        let mut statistics = lock(&self.search.statistics);
        let generated =
            statistics.cases - statistics.given - statistics.guided + statistics.unanswered;
        match admission {
            Admission::Admitted(input) => {
                (state.left_out, state.repeats_in_a_row) = (0, 0);
                return Ok(Some(input));
            }
            Admission::LeftOut(bytes) => state.left_out += 1 + bytes / BYTES_PER_UNIT,
            Admission::Repeat => {
                state.repeats_in_a_row += 1;
                // A generator program costs a process for each draw, and has no rare styles.
                let least = if self.search.problem.model.basis().knows_structure() {
                    2000
                } else {
                    50
                };
                statistics.is_used_up |=
                    self.own_seen.is_none() && state.repeats_in_a_row > least.max(30 * generated);
            }
            Admission::Missing(why) => {
                state.missing += 1;
                state.left_out += MOST_LEFT_OUT / 100;
                let waited = lock(&self.search.budget).started.elapsed() > FIRST_CASE_TIME;
                if generated == 0
                    && (state.missing >= 3 && waited || state.left_out >= MOST_LEFT_OUT)
                {
                    return Err(Error::NoCase(why));
                }
                statistics.no_case.get_or_insert(why);
            }
        }
        Ok(None)
    }
}
