//! What one run of a program did.

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, PoisonError, RwLock};
use std::time::{Duration, Instant};

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// By itself, with this status.
    Exited(i32),
    /// By this signal.
    Signalled(i32),
    /// Killed at the time limit.
    TimedOut,
    /// Over the memory limit.
    OutOfMemory,
    /// Over the output limit.
    Flooded,
    /// Its interactor had refused it, so how it then ended does not count.
    Refused,
    /// It and its interactor each waited for the other.
    Deadlocked,
}

/// A file, by its name, that bears on what a run's output is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OutputFile {
    /// It is the output, though the problem does not name it.
    Taken(String),
    /// It is not, though the program printed nothing.
    Overlooked(String),
    /// The problem names it, and the program did not write it.
    Missing(String),
}

/// One run of a program on one input.
#[derive(Clone, Debug)]
pub struct Run {
    /// How it ended.
    pub ending: Ending,
    /// Its output; only the start of a flood.
    pub(crate) output: Vec<u8>,
    /// Its error output, without the middle if that is long.
    pub stderr: String,
    /// The whole length of its error output.
    pub error_bytes: u64,
    /// Wall-clock time.
    pub elapsed: Duration,
    /// A local file that the program opened in place of a standard stream.
    pub redirected: Option<String>,
    /// What a judge might see otherwise about the file that it wrote, or did not.
    pub output_file: Option<OutputFile>,
    /// Whether it was run again, because Python's limit on the digits of an integer had stopped it.
    pub has_long_integers: bool,
    /// What the confinement refused it. Only a watched run knows.
    pub denial: Option<crate::Denial>,
    /// Known if the process ended with the run.
    pub processor_time: Option<Duration>,
    /// What a traced build did, if it got to say so.
    pub feedback: Option<crate::Feedback>,
    /// A hash of the states that a function went through, if it offers them.
    pub states: Option<u64>,
    /// If the problem has an [`crate::Interaction`].
    pub dialogue: Option<Box<crate::Dialogue>>,
}

impl Run {
    pub fn new(ending: Ending, output: Vec<u8>, stderr: String, elapsed: Duration) -> Run {
        Run {
            ending,
            output,
            error_bytes: 0,
            stderr,
            elapsed,
            redirected: None,
            output_file: None,
            has_long_integers: false,
            denial: None,
            processor_time: None,
            feedback: None,
            states: None,
            dialogue: None,
        }
    }

    /// An error if the run shows that the confinement may have stopped the program of this name.
    pub fn unless_denied(&self, name: &str) -> Result<(), crate::Error> {
        match self.denial.as_ref().filter(|denial| denial.has_shown) {
            Some(denial) => Err(crate::Error::Confined(denial.as_cause_of(name))),
            None => Ok(()),
        }
    }

    /// Whether its output words a refusal, so that a watched run would be worth its cost.
    pub fn speaks_of_denial(&self) -> bool {
        crate::confinement::speaks_of_denial(self)
    }

    /// For a case whose answer is empty. A program that reads standard input and prints nothing has
    /// then given that answer, whatever it has written down.
    pub fn prefer_silence(&mut self) {
        if matches!(self.output_file, Some(OutputFile::Taken(_))) && self.redirected.is_none() {
            (self.output, self.output_file) = Default::default();
        }
    }

    /// The last run of a dialogue, as that of the whole. `output` is what is left to judge.
    #[must_use]
    pub fn after(self, dialogue: crate::Dialogue, output: Vec<u8>) -> Run {
        Run {
            output,
            dialogue: Some(dialogue.into()),
            ..self
        }
    }

    /// Its output byte for byte.
    pub fn output(&self) -> &[u8] {
        &self.output
    }

    pub fn into_output(self) -> Vec<u8> {
        self.output
    }

    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.output)
    }
}

/// Once this is set, every run kills its program and returns [`crate::Error::Interrupted`].
pub fn interrupt_flag() -> &'static Arc<AtomicBool> {
    static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
    &FLAG
}

thread_local! {
    static CANCELLED: RefCell<Arc<AtomicBool>> = RefCell::default();
}

/// Does work whose runs and builds end as at an interrupt once `cancelled` is set.
pub fn unless_cancelled<T>(cancelled: &Arc<AtomicBool>, work: impl FnOnce() -> T) -> T {
    let outer = CANCELLED.replace(cancelled.clone());
    let result = work();
    CANCELLED.set(outer);
    result
}

static DEADLINE: RwLock<Option<Instant>> = RwLock::new(None);

/// Does work during which every thread's runs and builds end as at an interrupt from `deadline` on.
pub fn until<T>(deadline: Instant, work: impl FnOnce() -> T) -> T {
    let set = |deadline| *DEADLINE.write().unwrap_or_else(PoisonError::into_inner) = deadline;
    set(Some(deadline));
    let result = work();
    set(None);
    result
}

/// Whether a run would now end as at an interrupt.
pub fn must_stop() -> bool {
    let is_late = DEADLINE
        .read()
        .is_ok_and(|deadline| deadline.is_some_and(|deadline| Instant::now() > deadline));
    is_late || interrupt_flag().load(Relaxed) || CANCELLED.with_borrow(|flag| flag.load(Relaxed))
}
