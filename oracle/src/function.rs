//! A function of this binary, called in a forked worker so that a hang or an abort is contained.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rustix::fs::{MemfdFlags, OFlags, fcntl_setfl, memfd_create};

use crate::panics::catching;
use crate::process::activity::times_of;
use crate::process::fork::SharedCounter;
use crate::process::{Group, peak_bytes_of};
use crate::resident::Waiting;
use crate::run::must_stop;
use crate::session::{TICK, is_readable, read};
use crate::{Ending, Error, OUTPUT_BYTES, Run};

/// After this long, a row of runs ends, so that the caller can think again about the rest.
pub const ROW_TIME: Duration = Duration::from_millis(20);

/// The exit status of a Rust program that panics.
const PANICKED: i32 = 101;

/// The output, and a hash of the states if they are offered.
pub type Returned = (String, Option<u64>);

/// What a call returned or how it panicked, and the nanoseconds that it took.
type Reply = (Result<Returned, String>, u64);

type Call = dyn Fn(&str) -> Returned + Send + Sync;

pub struct Function {
    call: Box<Call>,
    memory_bytes: u64,
    workers: Waiting<Worker>,
    isolated: AtomicBool,
}

impl Function {
    pub fn new(
        memory_mb: u64,
        call: impl Fn(&str) -> Returned + Send + Sync + 'static,
    ) -> Function {
        Function {
            call: Box::new(call),
            memory_bytes: memory_mb.saturating_mul(1 << 20),
            workers: Waiting::default(),
            isolated: AtomicBool::new(false),
        }
    }

    /// Runs one case in a new worker.
    pub fn run(&self, input: &str, time: Duration) -> Result<Run, Error> {
        match Worker::start(self)?.ask(&[input], time)? {
            Ok(mut runs) => Ok(runs.swap_remove(0)),
            Err((_, run)) => Ok(*run),
        }
    }

    /// Runs the first of the cases, and more of them until one ends the worker or [`ROW_TIME`] is
    /// over. `time` is for each.
    pub fn run_row(&self, inputs: &[&str], time: Duration) -> Result<Vec<Run>, Error> {
        if !self.shares_state() {
            return Ok(vec![self.run(inputs[0], time)?]);
        }
        let waiting = self
            .workers
            .take()
            .filter(|worker| !worker.group.has_ended());
        let mut worker = waiting.map_or_else(|| Worker::start(self), Ok)?;
        match worker.ask(inputs, time)? {
            Ok(runs) => {
                self.workers.put(worker);
                Ok(runs)
            }
            Err((0, last)) => Ok(vec![*last]),
            // The earlier results have gone with the worker.
            Err((place, last)) => {
                drop(worker);
                let mut runs = self.run_row(&inputs[..place], time)?;
                runs.extend((runs.len() == place).then_some(*last));
                Ok(runs)
            }
        }
    }

    /// From now on each case has a worker of its own.
    pub fn isolate(&self) {
        self.isolated.store(true, Relaxed);
    }

    pub fn shares_state(&self) -> bool {
        !self.isolated.load(Relaxed)
    }

    /// The worker's whole life.
    fn serve(&self, mut socket: UnixStream, place: &AtomicUsize) -> io::Result<()> {
        loop {
            let request = receive(&mut socket)?;
            let inputs: Vec<&str> = postcard::from_bytes(&request).map_err(io::Error::other)?;
            let (started, mut before, mut replies) = (Instant::now(), Duration::ZERO, Vec::new());
            for (nth, input) in inputs.into_iter().enumerate() {
                place.store(nth, Relaxed);
                let returned = catching(|| (self.call)(input));
                let now = started.elapsed();
                replies.push((returned, (now - before).as_nanos() as u64));
                before = now;
                if now > ROW_TIME {
                    break;
                }
            }
            send::<[Reply]>(&mut socket, &replies)?;
        }
    }
}

struct Worker {
    group: Group,
    socket: UnixStream,
    errors: File,
    /// Which case of a row it is at.
    place: SharedCounter,
    most_bytes: u64,
}

/// A run for each case that was started, or the one that ended the worker, with its place.
type Row = Result<Vec<Run>, (usize, Box<Run>)>;

impl Worker {
    fn start(function: &Function) -> io::Result<Worker> {
        let ((socket, theirs), place) = (UnixStream::pair()?, SharedCounter::new()?);
        let errors = File::from(memfd_create("stderr", MemfdFlags::CLOEXEC)?);
        fcntl_setfl(&errors, OFlags::APPEND)?;
        crate::panics::prepare();
        let serve = |socket| drop(function.serve(socket, &place));
        Ok(Worker {
            group: Group::fork(errors.as_fd(), theirs, serve)?,
            // It starts with all that this process holds.
            most_bytes: function.memory_bytes.saturating_add(peak_bytes_of("self")),
            socket,
            errors,
            place,
        })
    }

    fn ask(&mut self, inputs: &[&str], time: Duration) -> Result<Row, Error> {
        let started = Instant::now();
        self.errors.set_len(0)?;
        self.place.store(0, Relaxed);
        // If it has ended, reading will tell.
        let _ = self.group.on_this_core(|| send(&mut self.socket, inputs));
        let limit = self.wait(time)?;
        if limit.is_none()
            && let Ok(replies) = receive(&mut self.socket)
        {
            let replies: Vec<Reply> = postcard::from_bytes(&replies).map_err(io::Error::other)?;
            return Ok(Ok(replies.into_iter().map(run_of).collect()));
        }
        let (ending, ..) = self.group.reap();
        let said = read(&self.errors, self.errors.metadata()?.len(), false)?;
        let said = String::from_utf8_lossy(&said).into_owned();
        let ending = match limit.unwrap_or(ending) {
            Ending::Signalled(libc::SIGABRT) if said.contains("memory allocation of ") => {
                Ending::OutOfMemory
            }
            Ending::Signalled(libc::SIGXFSZ) => Ending::Flooded,
            ending => ending,
        };
        let run = Run::new(ending, Vec::new(), said, started.elapsed());
        Ok(Err((self.place.load(Relaxed), Box::new(run))))
    }

    /// Until there is something to read, or a case meets the limit that is returned. Time counts
    /// while it runs or sleeps, and not while a busy or suspended machine keeps it waiting.
    fn wait(&self, time: Duration) -> Result<Option<Ending>, Error> {
        let (mut watched, mut before, mut asleep) = (None, Duration::ZERO, Duration::ZERO);
        while !is_readable(&self.socket, TICK)? {
            if must_stop() {
                return Err(Error::Interrupted);
            }
            let (place, (running, is_asleep)) = (self.place.load(Relaxed), times_of(&self.group));
            if watched.replace(place) != Some(place) {
                (before, asleep) = (running, Duration::ZERO);
            }
            asleep += TICK * u32::from(is_asleep);
            if self.group.peak_bytes() > self.most_bytes {
                return Ok(Some(Ending::OutOfMemory));
            } else if running.saturating_sub(before).max(asleep) > time {
                return Ok(Some(Ending::TimedOut));
            }
        }
        Ok(None)
    }
}

fn run_of((returned, nanoseconds): Reply) -> Run {
    let elapsed = Duration::from_nanos(nanoseconds);
    let ended = |ending, output: String, stderr| Run::new(ending, output.into(), stderr, elapsed);
    match returned {
        Ok((output, _)) if output.len() as u64 > OUTPUT_BYTES => {
            ended(Ending::Flooded, String::new(), String::new())
        }
        Ok((output, states)) => Run {
            states,
            ..ended(Ending::Exited(0), output, String::new())
        },
        Err(panic) => ended(Ending::Exited(PANICKED), String::new(), panic),
    }
}

fn send<T: serde::Serialize + ?Sized>(socket: &mut UnixStream, message: &T) -> io::Result<()> {
    let mut bytes = postcard::to_extend(message, vec![0; 8]).map_err(io::Error::other)?;
    let length = bytes.len() as u64 - 8;
    bytes[..8].copy_from_slice(&length.to_le_bytes());
    socket.write_all(&bytes)
}

fn receive(socket: &mut UnixStream) -> io::Result<Vec<u8>> {
    let mut length = [0; 8];
    socket.read_exact(&mut length)?;
    let mut bytes = vec![0; u64::from_le_bytes(length) as usize];
    socket.read_exact(&mut bytes).map(|()| bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn endings(inputs: &[&str]) -> Vec<(Ending, String)> {
        let function = Function::new(100, |input| {
            let mut hoard = Vec::new();
            match input {
                "spin" => loop {
                    std::hint::spin_loop()
                },
                "sleep" => loop {
                    std::thread::park()
                },
                "hoard" => loop {
                    hoard.push(std::hint::black_box(vec![1u8; 1 << 20]))
                },
                "abort" => std::process::abort(),
                "panic" => panic!("no"),
                _ => (input.repeat(2), None),
            }
        });
        let time = Duration::from_millis(if inputs.contains(&"hoard") {
            60_000
        } else {
            30
        });
        let mut runs = Vec::new();
        while runs.len() < inputs.len() {
            runs.extend(function.run_row(&inputs[runs.len()..], time).unwrap());
        }
        runs.iter()
            .map(|run| (run.ending, run.text().into()))
            .collect()
    }

    #[test]
    fn what_goes_wrong_is_laid_to_its_own_case_and_the_rest_run() {
        for (input, ending) in [
            ("spin", Ending::TimedOut),
            ("sleep", Ending::TimedOut),
            ("hoard", Ending::OutOfMemory),
            ("abort", Ending::Signalled(libc::SIGABRT)),
            ("panic", Ending::Exited(PANICKED)),
        ] {
            let fine = |output: &str| (Ending::Exited(0), output.to_owned());
            assert_eq!(
                endings(&["a", "b", input, "c"]),
                [fine("aa"), fine("bb"), (ending, String::new()), fine("cc")]
            );
        }
    }
}
