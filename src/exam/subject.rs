//! A program under test, and what has been learnt of it. Shared by all jobs.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use banrye_oracle::Program;

use crate::jobs::lock;

#[derive(Clone, Copy)]
pub struct Limits {
    /// `None` for the generous default.
    pub time: Option<Duration>,
    pub memory_mb: u64,
}

impl Limits {
    pub const DEFAULT: Limits = Limits {
        time: None,
        memory_mb: 1024,
    };

    /// The time after which a run in a fresh process is TLE.
    pub fn time_for(self, values: usize) -> Duration {
        self.time
            .unwrap_or(Duration::from_secs(if values < 100 { 5 } else { 20 }))
    }
}

/// How long to wait before suspecting a hang. A suspicion is never a verdict.
#[derive(Clone, Copy)]
pub enum Patience {
    Searching,
    Shrinking,
    /// The time limit itself.
    Whole,
}

pub struct Subject {
    pub program: Program,
    pub limits: Limits,
    sanitized: bool,
    /// Set once even a forked process has disagreed with a fresh one.
    pub(super) fresh_only: AtomicBool,
    pub(super) passes: AtomicU64,
    /// Suspected hangs that a fresh process got through at once.
    pub(super) stalls: AtomicU64,
    /// The longest finished run, in microseconds, by the bit length of the count of values.
    slowest: [AtomicU64; 32],
    notes: Mutex<Vec<(&'static str, String)>>,
}

impl Subject {
    pub fn new(program: Program, limits: Limits) -> Subject {
        Subject {
            program,
            limits,
            sanitized: false,
            fresh_only: AtomicBool::new(false),
            passes: AtomicU64::new(0),
            stalls: AtomicU64::new(0),
            slowest: Default::default(),
            notes: Mutex::default(),
        }
    }

    pub fn sanitized(program: Program, limits: Limits) -> Subject {
        Subject {
            sanitized: true,
            ..Subject::new(program, limits)
        }
    }

    pub fn is_sanitized(&self) -> bool {
        self.sanitized
    }

    pub fn patience(&self, patience: Patience, values: usize) -> Duration {
        let milliseconds = match patience {
            Patience::Searching => 300 + 10 * values as u64,
            Patience::Shrinking => 60 + 3 * values as u64,
            Patience::Whole => u64::MAX,
        };
        let wanted = Duration::from_millis(milliseconds).max(4 * self.slowest_up_to(values));
        wanted.min(self.limits.time_for(values))
    }

    /// The longest that the program has taken to finish a case of about this size or less.
    pub fn slowest_up_to(&self, values: usize) -> Duration {
        let times = self.slowest[..=size_class(values)].iter();
        Duration::from_micros(times.map(|time| time.load(Relaxed)).max().unwrap_or(0))
    }

    pub(super) fn finished_in(&self, values: usize, elapsed: Duration) {
        self.slowest[size_class(values)].fetch_max(elapsed.as_micros() as u64, Relaxed);
    }

    /// Keeps the first note on each topic.
    pub fn note(&self, topic: &'static str, note: String) {
        let mut notes = lock(&self.notes);
        if notes.iter().all(|(known, _)| *known != topic) {
            notes.push((topic, note));
        }
    }

    pub fn learnt(&self, topic: &str) -> Option<String> {
        lock(&self.notes)
            .iter()
            .find(|(known, _)| *known == topic)
            .map(|(_, note)| note.clone())
    }

    pub fn notes(&self) -> Vec<String> {
        let learnt = lock(&self.notes).clone().into_iter().map(|(_, note)| note);
        self.program.notes().iter().cloned().chain(learnt).collect()
    }
}

fn size_class(values: usize) -> usize {
    (values.max(1).ilog2() as usize).min(31)
}
