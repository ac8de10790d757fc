//! Kills the processes that leave their group, as daemons do.
//!
//! A program's own orphans go to the program for as long as it runs, and then come here.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rustix::process::{
    Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, waitpid,
};

static ADOPTS: AtomicBool = AtomicBool::new(false);
/// The children that were started on purpose.
static LEADERS: Mutex<BTreeSet<i32>> = Mutex::new(BTreeSet::new());
/// Shared while a child is being started and is not yet among the leaders.
static STARTING: std::sync::RwLock<()> = std::sync::RwLock::new(());

/// From now on, every child of this process that this crate did not start is killed as an orphan.
pub fn adopt_orphans() {
    ADOPTS.store(set_child_subreaper(Some(getpid())).is_ok(), Relaxed);
}

fn leaders() -> std::sync::MutexGuard<'static, BTreeSet<i32>> {
    LEADERS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn start(spawn: impl FnOnce() -> std::io::Result<Pid>) -> std::io::Result<Pid> {
    let _starting = STARTING.read();
    let leader = spawn()?;
    leaders().insert(leader.as_raw_pid());
    Ok(leader)
}

/// A leader has been reaped, so whatever it left behind is now a child of the main thread.
pub(crate) fn sweep(reaped: Pid) {
    leaders().remove(&reaped.as_raw_pid());
    if !ADOPTS.load(Relaxed) || orphans().is_empty() {
        return;
    }
    let _none_is_starting = STARTING.write();
    // Killing one hands us its children.
    while let orphans = orphans()
        && !orphans.is_empty()
    {
        for orphan in orphans {
            if kill_process(orphan, Signal::KILL).is_err() {
                return;
            }
            let _ = waitpid(Some(orphan), WaitOptions::empty());
        }
    }
}

fn orphans() -> Vec<Pid> {
    let leaders = leaders();
    let children = std::fs::read_to_string(format!(
        "/proc/self/task/{}/children",
        getpid().as_raw_pid()
    ));
    let children = children.unwrap_or_default();
    let pids = children
        .split_whitespace()
        .filter_map(|pid| pid.parse().ok());
    pids.filter(|pid| !leaders.contains(pid))
        .filter_map(Pid::from_raw)
        .collect()
}
