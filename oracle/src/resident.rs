//! Runs many cases on one process.

use std::sync::{LazyLock, Mutex, PoisonError, mpsc};
use std::time::Duration;

use crate::languages::python;
use crate::launch::{Launch, Limits};
use crate::program::Manner;
use crate::session::Session;
use crate::{Error, Program, Run};

/// Processes that wait for a case. Any thread may borrow one.
pub(crate) struct Waiting<T>(Mutex<Vec<T>>);

pub(crate) type Residents = Waiting<(Kind, Session)>;

impl<T> Default for Waiting<T> {
    fn default() -> Self {
        Waiting(Mutex::default())
    }
}

impl<T> Waiting<T> {
    pub fn take(&self) -> Option<T> {
        self.take_one(|_| true)
    }

    fn take_one(&self, fits: impl Fn(&T) -> bool) -> Option<T> {
        let mut waiting = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let place = waiting.iter().rposition(fits)?;
        Some(waiting.remove(place))
    }

    pub fn put(&self, process: T) {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(process);
    }
}

/// What decides whether a resident process can take a case.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Kind {
    shares_state: bool,
    converses: bool,
}

impl Program {
    /// The quick way to run a case. A hang, crash or exit costs only a restart.
    ///
    /// State can leak from one case to the next, so confirm what matters with [`Program::run`].
    pub fn run_resident(&self, input: &str, time: Duration) -> Result<Run, Error> {
        self.run_edit(input, b"", time)
    }

    /// The same for a source that holds many edits. It reads which one to run from descriptor 196.
    pub fn run_edit(&self, input: &str, edit: &[u8], time: Duration) -> Result<Run, Error> {
        self.play(input, time, Manner::Resident(edit))
    }

    /// Ends its resident processes. A later case starts another.
    pub fn rest(&self) {
        while self.residents.take().is_some() {}
    }

    /// `None` if it has no resident form.
    pub(crate) fn run_in_a_resident(
        &self,
        input: &[u8],
        edit: &[u8],
        time: Duration,
    ) -> Result<Option<Run>, Error> {
        let Some((kind, mut session)) = self.resident_at_work(input, edit, false)? else {
            return Ok(None);
        };
        let run = session.watch(self.limits(time))?;
        self.keep(kind, session, &run);
        Ok(Some(self.in_users_terms(run)))
    }

    /// A resident process that has been handed a case.
    pub(crate) fn resident_at_work(
        &self,
        input: &[u8],
        edit: &[u8],
        converses: bool,
    ) -> Result<Option<(Kind, Session)>, Error> {
        let kind = Kind {
            shares_state: self.shares_state(),
            converses,
        };
        let Some(launch) = self
            .resident_launch()
            .filter(|it| !(converses && it.reads_ahead))
        else {
            return Ok(None);
        };
        let kept = self
            .residents
            .take_one(|(own, _)| own.converses == converses);
        let kept = kept.and_then(|(own, session)| (own == kind).then_some(session));
        let launch = || Launch {
            converses,
            ..self.as_of_now(launch).into_owned()
        };
        Ok(at_work(kept, launch, input, edit)?.map(|session| (kind, session)))
    }

    pub(crate) fn keep(&self, kind: Kind, session: Session, run: &Run) {
        // The limit is lifted only as a process starts.
        if !python::met_the_digit_limit(run) {
            self.residents.put((kind, session));
        }
    }
}

/// Hands a case to the `kept` process, or else to a new one. `None` if that does not start, for a
/// reason that will show in an ordinary run.
pub(crate) fn at_work(
    kept: Option<Session>,
    launch: impl FnOnce() -> Launch,
    input: &[u8],
    edit: &[u8],
) -> Result<Option<Session>, Error> {
    if let Some(mut session) = kept
        && session.is_alive()
        && session.request(input, edit).is_ok()
    {
        return Ok(Some(session));
    }
    let mut session = start_for_good(launch())?;
    session.watch(Limits::TOOL)?;
    if !session.is_alive() {
        return Ok(None);
    }
    session.request(input, edit)?;
    Ok(Some(session))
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
