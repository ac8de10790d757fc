//! Starting, measuring and killing a process group.
#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use rustix::process::{
    Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, getpid, getrlimit, kill_process_group,
    set_child_subreaper, set_parent_process_death_signal, setrlimit, waitid,
};

use crate::{Ending, orphans};

/// Where a resident program reads requests, writes replies and, if it is traced, writes feedback.
/// The files in `support/` agree.
const CONTROL_DESCRIPTORS: [i32; 3] = [198, 199, 197];

/// In a resident worker, another way into the pipe that its requests come from.
#[cfg(feature = "python")]
pub(crate) fn requests() -> io::Result<std::fs::File> {
    std::fs::File::open(format!("/proc/self/fd/{}", CONTROL_DESCRIPTORS[0]))
}

/// Judges let the stack grow as far as memory, so deep recursion alone must not fail here.
pub(crate) const STACK_BYTES: u64 = 512 << 20;

/// A child that leads its own process group. Dropping it kills the group.
///
/// The kernel also kills the child when the thread that started it ends.
pub(crate) struct Group {
    leader: Pid,
    reaped: bool,
}

impl Group {
    pub fn spawn(
        command: &mut Command,
        control: &[BorrowedFd],
        file_bytes: u64,
    ) -> io::Result<Group> {
        let control = Vec::from_iter(control.iter().map(AsRawFd::as_raw_fd));
        let prepare = move || {
            for (&from, to) in control.iter().zip(CONTROL_DESCRIPTORS) {
                // SAFETY: `from` is borrowed until `spawn` returns, and this process is about to
                // exec, so nothing else relies on `to`. Clearing the flags covers `from == to`.
                if unsafe { libc::dup2(from, to) < 0 || libc::fcntl(to, libc::F_SETFD, 0) < 0 } {
                    return Err(io::Error::last_os_error());
                }
            }
            limit(Resource::Stack, STACK_BYTES)?;
            limit(Resource::Fsize, file_bytes)?;
            limit(Resource::Core, 0)?;
            for resource in [Resource::As, Resource::Data, Resource::Cpu] {
                limit(resource, libc::RLIM_INFINITY)?;
            }
            set_child_subreaper(Some(getpid()))?;
            Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
        };
        // SAFETY: `prepare` makes only async-signal-safe system calls and does not allocate.
        unsafe { command.pre_exec(prepare) };
        Ok(Group {
            leader: orphans::start(|| Ok(Pid::from_child(&command.process_group(0).spawn()?)))?,
            reaped: false,
        })
    }

    /// Leaves the leader a zombie, so that its number still names the group.
    pub fn has_ended(&self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(waitid(WaitId::Pid(self.leader), options), Ok(None))
    }

    /// Kills what is left of the group. Returns how the leader ended, its peak bytes and its
    /// processor time.
    pub fn reap(&mut self) -> (Ending, u64, Duration) {
        self.reaped = true;
        // The only failure is a group that is already gone.
        let _ = kill_process_group(self.leader, Signal::KILL);
        let mut status = 0;
        // SAFETY: `rusage` is plain integers, for which zero is valid.
        let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
        // SAFETY: both pointers are to locals that outlive the call.
        while unsafe { libc::wait4(self.leader.as_raw_pid(), &mut status, 0, &mut usage) } < 0
            && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
        {}
        let ending = match libc::WIFSIGNALED(status) {
            true => Ending::Signalled(libc::WTERMSIG(status)),
            false => Ending::Exited(libc::WEXITSTATUS(status)),
        };
        orphans::sweep(self.leader);
        let times = [usage.ru_utime, usage.ru_stime]
            .map(|time| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000));
        (ending, usage.ru_maxrss as u64 * 1024, times.iter().sum())
    }

    /// The peak resident bytes of the leader and its living descendants, added up.
    pub fn peak_bytes(&self) -> u64 {
        let mut pending = vec![self.leader.as_raw_pid().to_string()];
        let mut total = 0;
        while let Some(pid) = pending.pop() {
            total += peak_bytes_of(&pid);
            let children = std::fs::read_to_string(format!("/proc/{pid}/task/{pid}/children"));
            pending.extend(
                children
                    .unwrap_or_default()
                    .split_whitespace()
                    .map(String::from),
            );
        }
        total
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if !self.reaped {
            self.reap();
        }
    }
}

/// The peak resident bytes of a process, or 0 if it is gone.
pub(crate) fn peak_bytes_of(pid: &str) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
    let kilobytes = status.lines().find_map(|line| {
        let value = line.strip_prefix("VmHWM:")?.split_whitespace().next()?;
        value.parse::<u64>().ok()
    });
    kilobytes.unwrap_or(0) * 1024
}

/// From now on a thread runs only when nothing else would. Failing that, it runs as before.
pub(crate) fn idle(thread: Pid) {
    // SAFETY: `sched_param` is plain integers, for which zero is valid, and the call only reads it.
    unsafe { libc::sched_setscheduler(thread.as_raw_pid(), libc::SCHED_IDLE, &std::mem::zeroed()) };
}

fn limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let maximum = getrlimit(resource).maximum;
    let current = Some(maximum.map_or(wanted, |maximum| maximum.min(wanted)));
    Ok(setrlimit(resource, Rlimit { current, maximum })?)
}
