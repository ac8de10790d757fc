//! Work on several threads, with a progress bar and Ctrl-C.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::Scope;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::error::{Error, Result};

/// From now on Ctrl-C asks the work to stop and report. A second one ends the process.
pub fn catch_interrupts() -> Result<()> {
    *lock(&PART) = Some((0.0..1.0, String::new()));
    let flag = banrye_oracle::interrupt_flag();
    signal_hook::flag::register_conditional_shutdown(SIGINT, 130, flag.clone())
        .and_then(|_| {
            [SIGINT, SIGTERM, SIGHUP]
                .into_iter()
                .try_for_each(|signal| signal_hook::flag::register(signal, flag.clone()).map(drop))
        })
        .map_err(|error| Error::Harness(format!("cannot catch Ctrl-C: {error}")))
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, Into::into)
}

/// 32 bits stay exact in JSON readers with floating-point numbers, and can be retyped.
pub fn random_seed() -> u64 {
    let from_the_system = rand::TryRng::try_next_u32(&mut rand::rngs::SysRng);
    from_the_system
        .unwrap_or_else(|_| std::process::id())
        .into()
}

pub fn interrupted() -> bool {
    banrye_oracle::interrupt_flag().load(Ordering::Relaxed)
}

/// The time that a search may take. One that is given a count of cases need have none.
#[derive(Clone, Copy)]
pub struct Budget {
    pub time: Option<Duration>,
    pub started: Instant,
}

impl Budget {
    pub fn new(cases: Option<u64>, time: Option<Duration>) -> Budget {
        let time = time.or(cases.is_none().then_some(Duration::from_secs(10)));
        Budget {
            time,
            started: Instant::now(),
        }
    }

    pub fn is_out_of_time(&self) -> bool {
        self.time.is_some_and(|time| self.started.elapsed() >= time)
    }

    /// How much is spent, from 0 to 1, when `share` of the cases have run.
    pub fn spent(&self, share: f64) -> f64 {
        let time = self
            .time
            .map(|time| self.started.elapsed().div_duration_f64(time));
        time.unwrap_or(0.0).max(share).min(1.0)
    }
}

/// The first item, and then those that are asked for within the time.
pub fn within<T>(time: Duration, mut items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    let (started, mut is_first) = (Instant::now(), true);
    std::iter::from_fn(move || {
        (std::mem::take(&mut is_first) || started.elapsed() < time).then(|| items.next())?
    })
}

/// Tells a job that Ctrl-C was pressed or another job has failed.
#[derive(Default)]
pub struct Stop(AtomicBool);

impl Stop {
    pub fn requested(&self) -> bool {
        self.0.load(Ordering::Relaxed) || interrupted()
    }
}

/// Runs `job` on `count` threads until all return. `progress` gives a fraction and a caption.
/// An interruption is not an error here: the caller reports what was done.
pub fn run(
    count: usize,
    job: impl Fn(&Stop) -> Result<()> + Sync,
    progress: impl Fn() -> (f64, String),
) -> Result<()> {
    let style = ProgressStyle::with_template("{bar:30} {elapsed:>4} {wide_msg}");
    let bar =
        ProgressBar::new(1000).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let stop = Stop::default();
    let (sender, results) = mpsc::channel();
    let mut first_error = None;
    std::thread::scope(|scope| {
        for sender in vec![sender; count] {
            let (job, stop) = (&job, &stop);
            let started =
                std::thread::Builder::new().spawn_scoped(scope, move || sender.send(job(stop)));
            if let Err(error) = started {
                first_error = Some(Error::Harness(format!(
                    "cannot start {count} jobs: {error}"
                )));
                stop.0.store(true, Ordering::Relaxed);
            }
        }
        loop {
            match results.recv_timeout(Duration::from_millis(100)) {
                Ok(Ok(()) | Err(Error::Interrupted)) => {}
                Ok(Err(error)) => {
                    stop.0.store(true, Ordering::Relaxed);
                    first_error.get_or_insert(error);
                }
                Err(mpsc::RecvTimeoutError::Disconnected) => break,
                Err(mpsc::RecvTimeoutError::Timeout) => {
                    let (fraction, caption) = progress();
                    let Some((share, name)) = lock(&PART).clone() else {
                        continue;
                    };

                    bar.set_position(
                        ((share.start + fraction * (share.end - share.start)) * 1000.0) as u64,
                    );
                    bar.set_message(name + &caption);
                }
            }
        }
    });
    bar.finish_and_clear();
    first_error.map_or(Ok(()), Err)
}

/// Does the work for each item, on all cores.
pub fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let (next, results) = (Mutex::new(items.iter().enumerate()), Mutex::new(Vec::new()));
    let job = || {
        while let Some((nth, item)) = { lock(&next).next() } {
            let result = work(item);
            lock(&results).push((nth, result));
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..cores().min(items.len()) {
            // This thread does what no other could be started for.
            let _ = std::thread::Builder::new().spawn_scoped(scope, job);
        }
        job();
    });
    let mut results = std::mem::take(&mut *lock(&results));
    results.sort_by_key(|&(nth, _)| nth);
    results.into_iter().map(|(_, result)| result).collect()
}

/// The same on so many jobs, with a progress bar. An item that Ctrl-C came before has no result.
pub fn each<T: Sync, U: Send>(
    count: usize,
    items: &[T],
    caption: &str,
    work: impl Fn(&T) -> U + Sync,
) -> Result<Vec<Option<U>>> {
    let next = Mutex::new(items.iter().enumerate());
    let results = Mutex::new(Vec::from_iter(items.iter().map(|_| None)));
    let job = |stop: &Stop| {
        while let Some((nth, item)) = { lock(&next).next() }.filter(|_| !stop.requested()) {
            let result = work(item);
            lock(&results)[nth] = Some(result);
        }
        Ok(())
    };
    run(count.min(items.len()), job, || {
        let done = lock(&results).iter().flatten().count();
        (
            done as f64 / items.len() as f64,
            format!("{caption}, {done} of {}", items.len()),
        )
    })?;
    Ok(std::mem::take(&mut *lock(&results)))
}

/// Does two pieces of work side by side.
pub fn join<A: Send, B: Send>(first: impl Fn() -> A + Sync, second: impl FnOnce() -> B) -> (A, B) {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, &first);
        let second = second();
        let joined = thread.ok().and_then(|thread| thread.join().ok());
        (joined.unwrap_or_else(&first), second)
    })
}

/// The share of a longer task that the next progress bars stand for, and its name.
/// There are none until the command line sets this, since a test has no terminal of its own.
static PART: Mutex<Option<(Range<f64>, String)>> = Mutex::new(None);

pub fn enter_part(share: Range<f64>, name: &str) {
    if let Some(part) = &mut *lock(&PART) {
        *part = (share, crate::host::terminal::inert(name) + ": ");
    }
}

/// Locks a mutex. A job that panicked ends the process anyway, so poison is of no interest.
pub fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// Starts work beside the caller's own.
pub struct Background<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    cancelled: Arc<AtomicBool>,
}

impl<'scope> Background<'scope, '_> {
    pub fn start(&self, work: impl Fn() + Send + Copy + 'scope) {
        let cancelled = self.cancelled.clone();
        let thread = std::thread::Builder::new().spawn_scoped(self.scope, move || {
            banrye_oracle::unless_cancelled(&cancelled, work)
        });
        if thread.is_err() {
            work();
        }
    }
}

/// Whatever is still building or running in the background when `main` returns is killed.
pub fn with_background<'env, T>(
    main: impl for<'scope> FnOnce(&Background<'scope, 'env>) -> T,
) -> T {
    std::thread::scope(|scope| {
        let background = Background {
            scope,
            cancelled: Arc::default(),
        };
        let result = main(&background);
        background.cancelled.store(true, Ordering::Relaxed);
        result
    })
}
