//! Runs many cases on one resident process.

use std::time::Duration;

use crate::languages::python;
use crate::launch::{Launch, Limits};
use crate::session::{Idle, Session};
use crate::{Error, Program, Run};

/// The quick way to run a [`Program`] again and again, on one thread.
///
/// State can leak from one case to the next, so confirm what matters with [`Program::run`].
pub struct Runner<'a> {
    program: &'a Program,
    resident: Option<(&'a Launch, Session)>,
    /// The kernel kills a child when the thread that started it ends.
    _stays_on_its_thread: std::marker::PhantomData<*const ()>,
}

impl<'a> Runner<'a> {
    /// Starts nothing until the first case.
    pub fn new(program: &'a Program) -> Self {
        Runner {
            program,
            resident: None,
            _stays_on_its_thread: std::marker::PhantomData,
        }
    }

    /// Runs one case. A hang, crash or exit costs only a restart.
    pub fn run(&mut self, input: &str, time: Duration) -> Result<Run, Error> {
        self.run_while(input, time, &mut || false)
    }

    /// Like [`Runner::run`], but during a slow run keeps calling `idle`, which should do a few
    /// milliseconds of other work and say whether there was any.
    pub fn run_while(
        &mut self,
        input: &str,
        time: Duration,
        idle: &mut dyn FnMut() -> bool,
    ) -> Result<Run, Error> {
        let program = self.program;
        program.past_the_digit_limit(|| self.attempt(input, time, idle))
    }

    fn attempt(&mut self, input: &str, time: Duration, idle: Idle) -> Result<Run, Error> {
        let Some(launch) = self.program.resident_launch() else {
            return self.program.run_while(input, time, idle);
        };
        let kept = self.resident.take().and_then(|(started_as, mut session)| {
            let usable = std::ptr::eq(started_as, launch) && session.is_alive();
            (usable && session.request(input.as_bytes()).is_ok()).then_some(session)
        });
        let mut session = match kept {
            Some(session) => session,
            None => {
                let mut session = Session::start(&self.program.as_of_now(launch), b"", false)?;
                session.watch(Limits::TOOL, &mut || false)?;
                if !session.is_alive() {
                    // Whatever stops it from starting will show in an ordinary run.
                    return self.program.run_while(input, time, idle);
                }
                session.request(input.as_bytes())?;
                session
            }
        };
        let run = session.watch(self.program.limits(time), idle)?;
        // The limit is lifted only as a process starts.
        self.resident = (!python::met_the_digit_limit(&run)).then_some((launch, session));
        Ok(self.program.in_users_terms(run))
    }
}
