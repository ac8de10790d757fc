//! Work in this process that may never return.
//!
//! A thread cannot be killed, so one that overruns is left behind at the lowest priority. The limit
//! is on its processor time, which a busy or suspended machine does not use up.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, mpsc};
use std::time::Duration;

use rustix::process::Pid;

const POLL: Duration = Duration::from_millis(10);

/// Work that waits for ever uses no processor time, so it is given this many limits of waiting.
const PATIENCE: u32 = 60;

static ABANDONED: AtomicUsize = AtomicUsize::new(0);

/// How many threads this process has left behind.
pub fn abandoned() -> usize {
    ABANDONED.load(Relaxed)
}

/// Does the work for each item in turn. The results end before the first item that overruns.
///
/// # Panics
/// If the work does.
pub fn map<T: Send + 'static, U: Send + 'static>(
    items: Vec<T>,
    limit: Duration,
    work: impl Fn(T) -> U + Send + 'static,
) -> io::Result<Vec<U>> {
    let results = Arc::new(Mutex::new(Vec::with_capacity(items.len())));
    let worker = Arc::new(OnceLock::new());
    let (alive, ended) = mpsc::channel::<()>();
    let shared = (results.clone(), worker.clone());
    let thread = std::thread::Builder::new().spawn(move || {
        let ((results, worker), _alive) = (shared, alive);
        worker.get_or_init(rustix::thread::gettid);
        for item in items {
            let result = work(item);
            (results.lock().unwrap_or_else(PoisonError::into_inner)).push(result);
        }
    })?;
    let results = || results.lock().unwrap_or_else(PoisonError::into_inner);

    // The item under way, the processor time when it was first seen, and the polls since.
    let (mut watched, mut time_before, mut polls) = (None, Duration::ZERO, 0);
    while ended.recv_timeout(POLL) == Err(mpsc::RecvTimeoutError::Timeout) {
        let Some(&worker) = worker.get() else {
            continue;
        };
        let (time, mut done) = (processor_time(worker), results());
        if watched != Some(done.len()) {
            (watched, time_before, polls) = (Some(done.len()), time.unwrap_or_default(), 0);
        }
        polls += 1;
        if time.is_some_and(|time| time > time_before + limit) || POLL * polls > limit * PATIENCE {
            crate::process::idle(worker);
            ABANDONED.fetch_add(1, Relaxed);
            return Ok(std::mem::take(&mut done));
        }
    }
    if let Err(panic) = thread.join() {
        std::panic::resume_unwind(panic);
    }
    Ok(std::mem::take(&mut results()))
}

/// `None` once the thread has ended.
fn processor_time(thread: Pid) -> Option<Duration> {
    let stat =
        std::fs::read_to_string(format!("/proc/self/task/{}/stat", thread.as_raw_pid())).ok()?;
    // proc_pid_stat(5): the name in brackets is field 2, and the two times are fields 14 and 15.
    let times = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
    let ticks: u64 = times.filter_map(|ticks| ticks.parse::<u64>().ok()).sum();
    Some(Duration::from_millis(
        ticks * 1000 / rustix::param::clock_ticks_per_second(),
    ))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use super::*;

    const LIMIT: Duration = Duration::from_millis(30);

    #[test]
    fn the_results_end_before_work_that_spins_or_waits() {
        static RELEASED: AtomicBool = AtomicBool::new(false);
        for pause in [std::hint::spin_loop, || std::thread::sleep(POLL)] {
            let work = move |item| {
                while item == 3 && !RELEASED.load(Relaxed) {
                    pause();
                }
                2 * item
            };
            assert_eq!(map(vec![1, 2, 4], LIMIT, work).unwrap(), [2, 4, 8]);
            assert_eq!(map(vec![1, 2, 3, 4], LIMIT, work).unwrap(), [2, 4]);
        }
        assert_eq!(abandoned(), 2);
        RELEASED.store(true, Relaxed);
    }

    #[test]
    fn work_that_is_kept_from_running_has_not_overrun() {
        let done = map(vec![4 * LIMIT], LIMIT, std::thread::sleep).unwrap();
        assert_eq!(done.len(), 1);
    }
}
