//! Resident processes of one program that any thread may borrow.
//!
//! A resident process dies with the thread that started it, so each has a thread of its own.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use banrye_oracle::{Program, Run, Runner};

use crate::error::{Error, Result};
use crate::host::jobs::lock;

pub struct Pool {
    program: Arc<Program>,
    idle: Mutex<Vec<Server>>,
}

struct Server {
    requests: Sender<(String, Duration)>,
    runs: Receiver<Result<Run, banrye_oracle::Error>>,
    thread: JoinHandle<()>,
}

impl Pool {
    pub fn new(program: Arc<Program>) -> Pool {
        Pool {
            program,
            idle: Mutex::default(),
        }
    }

    pub fn run(&self, input: String, time: Duration) -> Result<Run> {
        let idle = lock(&self.idle).pop();
        let server = idle.map_or_else(|| self.start(), Ok)?;
        let run = server
            .requests
            .send((input, time))
            .ok()
            .and_then(|()| server.runs.recv().ok());
        lock(&self.idle).push(server);
        Ok(run.ok_or_else(|| Error::Harness("a worker's thread has ended".into()))??)
    }

    fn start(&self) -> Result<Server> {
        let ((requests, inbox), (outbox, runs)) = (channel::<(String, Duration)>(), channel());
        let program = self.program.clone();
        let serve = move || {
            let mut runner = Runner::new(&program);
            let _ = inbox
                .iter()
                .try_for_each(|(input, time)| outbox.send(runner.run(&input, time)).map_err(drop));
        };
        let thread = std::thread::Builder::new().spawn(serve);
        Ok(Server {
            requests,
            runs,
            thread: thread
                .map_err(|error| Error::Harness(format!("cannot start a thread: {error}")))?,
        })
    }
}

impl Drop for Pool {
    /// Waits for each process to be killed and its private folder removed.
    fn drop(&mut self) {
        for Server {
            requests, thread, ..
        } in lock(&self.idle).drain(..)
        {
            drop(requests);
            let _ = thread.join();
        }
    }
}
