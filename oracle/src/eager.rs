//! Waits a moment for the other side of a pipe without going to sleep.
//!
//! Waking a core that has gone idle takes as long as a small case does. Each round of the wait
//! yields, so on a busy machine it costs the others nothing.

use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use crate::session::is_readable;

/// Longer than a small case, and than the harness takes between two.
pub(crate) const MOMENT: Duration = Duration::from_micros(300);

/// Returns once `pipe` can be read or has closed, or after a [`MOMENT`].
pub(crate) fn wait(pipe: &impl AsFd) {
    until(|| !matches!(is_readable(pipe, Duration::ZERO), Ok(false)));
}

/// Returns once that holds, or after a [`MOMENT`].
pub(crate) fn until(mut is_ready: impl FnMut() -> bool) {
    let started = Instant::now();

    while !is_ready() && started.elapsed() < MOMENT {
        std::thread::yield_now();
    }
}
