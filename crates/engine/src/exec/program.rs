//! Whatever answers an input is a program: a submission, a post, a solver or a reference.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;
use std::time::{Duration, Instant};

use banrye_oracle::{Ending, Error, Function, ROW_TIME, Returned, Run};
use xxhash_rust::xxh3::Xxh3Default;

pub trait Program: Send + Sync {
    /// Runs the first of the cases the quick way, and as many more as it soon gets through.
    fn run_row(&self, inputs: &[&str], time: Duration) -> Result<Vec<Run>, Error>;

    /// Runs a case in a new process, so that a verdict may rest on it.
    fn run_fresh(&self, input: &str, time: Duration) -> Result<Run, Error>;

    /// The same, without what banrye pins to make runs alike and a judge does not.
    fn run_again(&self, input: &str, time: Duration) -> Result<Run, Error> {
        self.run_fresh(input, time)
    }

    /// Whether the cases of quick runs can see one another's state.
    fn shares_state(&self) -> bool {
        false
    }

    /// Whether many cases cost it little more than one.
    fn takes_rows(&self) -> bool {
        false
    }

    /// From now on cases cannot see one another's state.
    fn isolate(&self) {}

    /// Ends the processes that wait for its next case.
    fn rest(&self) {}

    /// What had to be changed or forgiven.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// A file as the program's author sees it, if their editor does not save Unicode.
    fn as_its_author_reads(&self, _bytes: &[u8]) -> Option<String> {
        None
    }

    /// The first states that it goes through, as text, if it offers them.
    fn states(&self, _input: &str, _time: Duration) -> Option<Vec<String>> {
        None
    }
}

impl Program for banrye_oracle::Program {
    fn run_row(&self, inputs: &[&str], time: Duration) -> Result<Vec<Run>, Error> {
        if self.takes_rows() {
            return self.run_row(inputs, time);
        }
        let (started, mut runs) = (Instant::now(), Vec::new());
        for input in inputs {
            let run = self.run_resident(input, time)?;
            let goes_on = run.ending == Ending::Exited(0) && started.elapsed() < ROW_TIME;
            runs.push(run);
            if !goes_on {
                break;
            }
        }
        Ok(runs)
    }

    fn run_fresh(&self, input: &str, time: Duration) -> Result<Run, Error> {
        self.run_watched(input, time)
    }

    fn run_again(&self, input: &str, time: Duration) -> Result<Run, Error> {
        self.run_rehashed(input, time)
    }

    fn shares_state(&self) -> bool {
        self.shares_state()
    }

    fn takes_rows(&self) -> bool {
        self.takes_rows()
    }

    fn isolate(&self) {
        self.isolate();
    }

    fn rest(&self) {
        self.rest();
    }

    fn notes(&self) -> Vec<String> {
        let note = "the function's result depends on its earlier calls, so each case got a new process; LeetCode runs all tests in one";
        let is_stateful = self.has_driver() && !self.shares_state();
        self.notes()
            .iter()
            .cloned()
            .chain(is_stateful.then(|| note.into()))
            .collect()
    }

    fn as_its_author_reads(&self, bytes: &[u8]) -> Option<String> {
        self.as_its_author_reads(bytes)
    }
}

/// Stands in for a trusted program where an interactor needs none. It answers at once, with nothing.
pub struct Silence;

impl Program for Silence {
    fn run_row(&self, inputs: &[&str], time: Duration) -> Result<Vec<Run>, Error> {
        Ok(vec![self.run_fresh(inputs[0], time)?])
    }

    fn run_fresh(&self, _: &str, _: Duration) -> Result<Run, Error> {
        Ok(Run::new(
            Ending::Exited(0),
            Vec::new(),
            String::new(),
            Duration::ZERO,
        ))
    }
}

/// What a function shows of itself after a step.
pub trait State: Debug {
    fn feed(&self, hasher: &mut Xxh3Default);
}

impl<S: Debug + Hash> State for S {
    fn feed(&self, hasher: &mut Xxh3Default) {
        self.hash(hasher);
    }
}

/// A Rust function that answers an input, and may show its states on the way.
#[derive(Clone)]
pub struct Play {
    pub call: Arc<Player>,
    pub offers_states: bool,
}

type Player = dyn Fn(&str, &mut dyn FnMut(&dyn State)) -> String + Send + Sync;

impl Play {
    pub fn of(answer: impl Fn(&str) -> String + Send + Sync + 'static) -> Play {
        Play {
            call: Arc::new(move |input, _| answer(input)),
            offers_states: false,
        }
    }

    /// In this process. Hashing the states costs far less than keeping them.
    pub fn run(&self, input: &str) -> Returned {
        let mut hasher = self.offers_states.then(Xxh3Default::new);
        let output = (self.call)(input, &mut |state| {
            hasher.iter_mut().for_each(|hasher| state.feed(hasher))
        });
        (output, hasher.map(|hasher| hasher.digest()))
    }

    /// Each state as text, followed by a zero, for as long as there is room.
    pub fn states(&self, input: &str) -> String {
        let mut states = String::new();
        (self.call)(input, &mut |state| {
            if states.len() < 8 << 20 {
                states += &format!("{state:?}\0");
            }
        });
        states
    }
}

/// A [`Play`] in workers of its own.
pub struct Call {
    play: Play,
    memory_mb: u64,
    function: Function,
}

impl Call {
    pub fn new(play: Play, memory_mb: u64) -> Call {
        let own = play.clone();
        Call {
            function: Function::new(memory_mb, move |input| own.run(input)),
            play,
            memory_mb,
        }
    }
}

impl Program for Call {
    fn run_row(&self, inputs: &[&str], time: Duration) -> Result<Vec<Run>, Error> {
        self.function.run_row(inputs, time)
    }

    fn run_fresh(&self, input: &str, time: Duration) -> Result<Run, Error> {
        self.function.run(input, time)
    }

    fn shares_state(&self) -> bool {
        self.function.shares_state()
    }

    fn takes_rows(&self) -> bool {
        true
    }

    fn isolate(&self) {
        self.function.isolate();
    }

    fn notes(&self) -> Vec<String> {
        let note = "a function's result depended on its earlier calls, so each case got a new process, which is slower";
        Vec::from_iter((!self.shares_state()).then(|| note.into()))
    }

    fn states(&self, input: &str, time: Duration) -> Option<Vec<String>> {
        let play = self.play.clone();
        let show = Function::new(self.memory_mb, move |input| (play.states(input), None));
        let run = show.run(input, time).ok()?;
        Some(
            run.text()
                .split_terminator('\0')
                .map(String::from)
                .collect(),
        )
    }
}
