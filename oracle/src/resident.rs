//! Runs many cases on one process.

use std::sync::{LazyLock, Mutex, PoisonError, mpsc};
use std::time::Duration;

use crate::languages::python;
use crate::launch::{Launch, Limits};
use crate::session::Session;
use crate::{Error, Program, Run};

/// Processes that wait for a case. Any thread may borrow one.
pub(crate) struct Waiting<T>(Mutex<Vec<T>>);

/// Each with whether its cases share their state.
pub(crate) type Residents = Waiting<(bool, Session)>;

impl<T> Default for Waiting<T> {
    fn default() -> Self {
        Waiting(Mutex::default())
    }
}

impl<T> Waiting<T> {
    pub fn take(&self) -> Option<T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).pop()
    }

    pub fn put(&self, process: T) {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(process);
    }
}

impl Program {
    /// The quick way to run a case. A hang, crash or exit costs only a restart.
    ///
    /// State can leak from one case to the next, so confirm what matters with [`Program::run`].
    pub fn run_resident(&self, input: &str, time: Duration) -> Result<Run, Error> {
        self.past_the_digit_limit(|| self.attempt(input, time))
    }

    fn attempt(&self, input: &str, time: Duration) -> Result<Run, Error> {
        let (shares_state, Some(launch)) = (self.shares_state(), self.resident_launch()) else {
            return self.run(input, time);
        };
        let kept = self.residents.take().and_then(|(shared, mut session)| {
            let usable = shared == shares_state && session.is_alive();
            (usable && session.request(input.as_bytes()).is_ok()).then_some(session)
        });
        let mut session = match kept {
            Some(session) => session,
            None => {
                let mut session = start_for_good(self.as_of_now(launch).into_owned())?;
                session.watch(Limits::TOOL)?;
                if !session.is_alive() {
                    // Whatever stops it from starting will show in an ordinary run.
                    return self.run(input, time);
                }
                session.request(input.as_bytes())?;
                session
            }
        };
        let run = session.watch(self.limits(time))?;
        // The limit is lifted only as a process starts.
        if !python::met_the_digit_limit(&run) {
            self.residents.put((shares_state, session));
        }
        Ok(self.in_users_terms(run))
    }
}

/// The kernel kills a child when the thread that started it ends, so this one never does.
fn start_for_good(launch: Launch) -> Result<Session, Error> {
    type Request = (Launch, mpsc::Sender<Result<Session, Error>>);
    static STARTER: LazyLock<mpsc::Sender<Request>> = LazyLock::new(|| {
        let (requests, inbox) = mpsc::channel::<Request>();
        let _ = std::thread::Builder::new().spawn(move || {
            for (launch, reply) in inbox {
                let _ = reply.send(Session::start(&launch, b"", false));
            }
        });
        requests
    });
    let (reply, started) = mpsc::channel();
    drop(STARTER.send((launch, reply)));
    started
        .recv()
        .map_err(|_| std::io::Error::other("cannot start a thread"))?
}
