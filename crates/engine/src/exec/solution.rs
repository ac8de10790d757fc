//! A program that solves a problem, and what has been learnt of it. Shared by all jobs.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use banrye_oracle::{Denial, Source};

use super::{Call, Play, Program};
use crate::host::jobs::lock;

#[derive(Clone, Copy)]
pub struct Limits {
    /// `None` for the generous default.
    pub time: Option<Duration>,
    pub memory_mb: u64,
    /// Whether `time` is a package's. That counts processor time, on a machine other than this one.
    pub is_judges_time: bool,
    /// `None` for all that can be kept.
    pub output_mb: Option<u64>,
}

impl Limits {
    pub const DEFAULT: Limits = Limits {
        time: None,
        memory_mb: 1024,
        is_judges_time: false,
        output_mb: None,
    };

    pub fn new(time: Option<Duration>, memory_mb: Option<u64>) -> Limits {
        Limits {
            time,
            memory_mb: memory_mb.unwrap_or(Limits::DEFAULT.memory_mb),
            ..Limits::DEFAULT
        }
    }

    /// The time after which a run in a fresh process is TLE.
    pub fn time_for(self, size: usize) -> Duration {
        self.time
            .unwrap_or(Duration::from_secs(if size < 100 { 5 } else { 20 }))
    }
}

/// How far a run was kept from the runs before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Isolation {
    Shared,
    Forked,
    Fresh,
}

/// What a case costs it, beyond its own work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// Nothing to speak of, if it gets many cases at once.
    Call,
    /// A compiled program's start.
    Native,
    Slow,
    /// It is there for its answers, and nobody has promised that it takes large inputs.
    Unhurried,
}

/// How long to wait before suspecting a hang. A suspicion is never a verdict.
#[derive(Clone, Copy)]
pub enum Patience {
    Searching,
    Shrinking,
    /// The time limit itself.
    Whole,
}

const NAMELESS: &str = "program";

pub struct Solution {
    pub program: Box<dyn Program>,
    /// Its role, in a comparison of several. Those that share one are reported as one.
    pub name: &'static str,
    pub limits: Limits,
    pub pace: Pace,
    /// Whether its failure only means that it has no answer, as under sanitizers.
    pub may_abstain: bool,
    /// How many jobs are running it.
    pub(super) users: AtomicUsize,
    /// Set once even a forked process has disagreed with a fresh one.
    fresh_only: AtomicBool,
    shared_runs: AtomicU64,
    /// Suspected hangs that a fresh process got through at once.
    stalls: AtomicU64,
    /// The longest finished run, in microseconds, by the bit length of the size.
    slowest: [AtomicU64; 32],
    /// The shortest finished run, in microseconds, which is about what starting takes.
    quickest: AtomicU64,
    /// The size of the largest case that it has answered.
    largest: AtomicUsize,
    /// The first file that it was not allowed to read.
    missed_input: OnceLock<Denial>,
    notes: Mutex<Vec<(&'static str, String)>>,
}

impl Solution {
    pub fn of_call(name: &'static str, play: Play, limits: Limits) -> Solution {
        Solution::new(Call::new(play, limits.memory_mb), limits).named(name, Pace::Call)
    }

    /// `None` unless the source is C or C++.
    pub fn sanitized(
        source: &Source,
        memory_mb: u64,
    ) -> Result<Option<Solution>, banrye_oracle::Error> {
        let program = banrye_oracle::Program::compile_sanitized(source, memory_mb)?;
        Ok(program.map(|program| Solution {
            may_abstain: true,
            ..Solution::new(program, Limits::new(None, Some(memory_mb)))
        }))
    }

    pub fn named(self, name: &'static str, pace: Pace) -> Solution {
        Solution { name, pace, ..self }
    }

    pub fn new(program: impl Program + 'static, limits: Limits) -> Solution {
        Solution {
            program: Box::new(program),
            name: NAMELESS,
            limits,
            pace: Pace::Slow,
            may_abstain: false,
            users: AtomicUsize::new(0),
            largest: AtomicUsize::new(0),
            fresh_only: AtomicBool::new(false),
            shared_runs: AtomicU64::new(0),
            stalls: AtomicU64::new(0),
            slowest: Default::default(),
            quickest: AtomicU64::new(u64::MAX),
            missed_input: OnceLock::new(),
            notes: Mutex::default(),
        }
    }

    /// The same for those that share a role, and for no others.
    pub fn identity(&self) -> (&'static str, usize) {
        let place = std::ptr::from_ref(self).addr();
        (self.name, if self.name == NAMELESS { place } else { 0 })
    }

    /// Takes the first that no other job is running, so that few of a class need a second process.
    pub fn take_free<T>(waiting: &mut Vec<T>, solution: impl Fn(&T) -> &Solution) -> Option<T> {
        let free = waiting
            .iter()
            .position(|it| solution(it).users.load(Relaxed) == 0);
        (!waiting.is_empty()).then(|| waiting.remove(free.unwrap_or(0)))
    }

    pub fn isolation(&self) -> Isolation {
        match self.program.shares_state() {
            _ if self.fresh_only.load(Relaxed) => Isolation::Fresh,
            true => Isolation::Shared,
            false => Isolation::Forked,
        }
    }

    /// A run with this isolation has misled, so later ones are kept further apart.
    pub fn distrust(&self, isolation: Isolation) {
        match isolation {
            Isolation::Shared => self.program.isolate(),
            _ => self.fresh_only.store(true, Relaxed),
        }
    }

    /// Counts runs in a shared process, and says which of them to repeat in a fresh one.
    pub fn due_an_audit(&self, runs: usize) -> impl Iterator<Item = usize> {
        let before = self.shared_runs.fetch_add(runs as u64, Relaxed);
        // A new process costs a function a thousand cases.
        let stride = if self.program.takes_rows() {
            1 << 20
        } else {
            1 << 13
        };
        let is_due =
            move |count: u64| count.is_power_of_two() && count > 2 || count.is_multiple_of(stride);
        (0..runs).filter(move |&nth| is_due(before + nth as u64 + 1))
    }

    /// Does work that most faults show in, without the cost of audits. They start over afterwards.
    pub fn unaudited<T>(all: &[&Solution], work: impl FnOnce() -> T) -> T {
        // Just past a power of two, so the next audit is thousands of runs away.
        all.iter()
            .for_each(|own| own.shared_runs.store((1 << 12) + 1, Relaxed));
        let result = work();
        all.iter().for_each(|own| own.shared_runs.store(0, Relaxed));
        result
    }

    /// Counts a hang that did not recur, and says whether a busy machine may be to blame.
    pub fn excuses_a_stall(&self) -> bool {
        self.stalls.fetch_add(1, Relaxed) < 3
    }

    pub fn patience(&self, patience: Patience, size: usize) -> Duration {
        let work = size as u64 / if self.pace == Pace::Call { 100 } else { 1 };
        let milliseconds = match patience {
            Patience::Searching if self.pace == Pace::Native => 300 + work / 50,
            Patience::Searching => 300 + (10 * work).min(1000 + work / 20),
            Patience::Shrinking => 60 + 3 * work,
            Patience::Whole => u64::MAX,
        };
        let wanted = Duration::from_millis(milliseconds).max(4 * self.slowest_up_to(size));
        wanted.min(self.limits.time_for(size))
    }

    /// The longest that the program has taken to finish a case of about this size or less.
    pub fn slowest_up_to(&self, size: usize) -> Duration {
        let times = self.slowest[..=size_class(size)].iter();
        Duration::from_micros(times.map(|time| time.load(Relaxed)).max().unwrap_or(0))
    }

    pub fn largest(&self) -> usize {
        self.largest.load(Relaxed)
    }

    pub(super) fn has_answered(&self, size: usize) {
        if size > self.largest() {
            self.largest.fetch_max(size, Relaxed);
        }
    }

    pub fn quickest(&self) -> Option<Duration> {
        Some(self.quickest.load(Relaxed))
            .filter(|&time| time < u64::MAX)
            .map(Duration::from_micros)
    }

    pub(super) fn finished_in(&self, size: usize, elapsed: Duration) {
        let (time, slowest) = (elapsed.as_micros() as u64, &self.slowest[size_class(size)]);
        // A write for every case would have the jobs wait for one another.
        if time < self.quickest.load(Relaxed) || time > slowest.load(Relaxed) {
            self.quickest.fetch_min(time, Relaxed);
            slowest.fetch_max(time, Relaxed);
        }
    }

    pub(super) fn was_denied(&self, denial: &Denial) {
        if denial.is_of_input() {
            self.missed_input.get_or_init(|| denial.clone());
        }
        self.note("denied", format!("the program was confined: {denial}"));
    }

    pub fn missed_input(&self) -> Option<&Denial> {
        self.missed_input.get()
    }

    /// Keeps the first note on each topic.
    pub fn note(&self, topic: &'static str, note: String) {
        let mut notes = lock(&self.notes);
        if notes.iter().all(|(known, _)| *known != topic) {
            notes.push((topic, note));
        }
    }

    pub fn notes(&self) -> Vec<String> {
        let learnt = lock(&self.notes).clone().into_iter().map(|(_, note)| note);
        self.program.notes().into_iter().chain(learnt).collect()
    }
}

fn size_class(size: usize) -> usize {
    (size.max(1).ilog2() as usize).min(31)
}
