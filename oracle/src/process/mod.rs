//! Starting, confining, measuring and killing a process group.
#![allow(unsafe_code)]

pub(crate) mod activity;
pub(crate) mod fork;
pub(crate) mod notifications;
pub(crate) mod orphans;

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::Once;
use std::time::Duration;

use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::fcntl_dupfd_cloexec;
use rustix::process::{
    Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, getpid, getrlimit, kill_process_group,
    set_child_subreaper, set_parent_process_death_signal, setrlimit, waitid,
};
use rustix::thread::{
    CapabilitySet, CapabilitySets, capabilities, set_capabilities, set_no_new_privs,
};

use self::notifications::Listener;
use crate::Ending;
use crate::confinement::Confinement;

/// Where a resident program reads requests, writes replies, writes feedback and reads its edit.
/// The files in `support/` agree.
const CONTROL_DESCRIPTORS: [i32; 4] = [198, 199, 197, 196];

/// In a resident worker, another way into the pipe that its requests come from.
#[cfg(feature = "python")]
pub(crate) fn requests() -> io::Result<std::fs::File> {
    std::fs::File::open(format!("/proc/self/fd/{}", CONTROL_DESCRIPTORS[0]))
}

/// Judges let the stack grow as far as memory, so deep recursion alone must not fail here.
pub(crate) const STACK_BYTES: u64 = 512 << 20;

/// Neither 0 nor enough for a core file. Only this value also stops a handler that cores are piped to.
const NO_CORE: u64 = 1;
const F_SETSIG: i32 = 10;

/// Each resident program takes about ten, and each job has several.
const MOST_DESCRIPTORS: u64 = 8192;

/// From now on this process gives a large block back to the system as soon as it is freed. By default
/// glibc keeps blocks of up to 32 MB, in each thread's arena.
pub fn return_large_blocks() {
    #[cfg(target_env = "gnu")]
    // SAFETY: `mallopt` only sets a number, under the allocator's own lock.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
    }
}

/// A child that leads its own process group. Dropping it kills the group.
///
/// The kernel also kills the child when the thread that started it ends, and the whole group when
/// this process does.
pub(crate) struct Group {
    leader: Pid,
    reaped: bool,
    lifeline: [OwnedFd; 2],
}

impl Group {
    /// Every other program starts here.
    pub fn spawn(
        command: &mut Command,
        control: [Option<BorrowedFd>; 4],
        file_bytes: u64,
        confinement: Confinement,
    ) -> io::Result<Group> {
        // Above the numbers that they are to take, so that none is overwritten before its turn.
        let control = control.into_iter().zip(CONTROL_DESCRIPTORS);
        let control = control
            .filter_map(|(own, to)| Some(fcntl_dupfd_cloexec(own?, 200).map(|from| (from, to))));
        let control = control.collect::<Result<Vec<_>, _>>()?;
        let lifeline = lifeline()?;
        let ends = lifeline.each_ref().map(AsRawFd::as_raw_fd);
        let controls = Vec::from_iter(control.iter().map(|(from, to)| (from.as_raw_fd(), *to)));
        let prepare = move || {
            for end in ends {
                // SAFETY: `lifeline` holds it open until `spawn` returns.
                checked(unsafe { libc::fcntl(end, libc::F_SETOWN, -getpid().as_raw_pid()) })?;
            }
            limit(Resource::Stack, STACK_BYTES)?;
            for resource in [Resource::As, Resource::Data, Resource::Cpu] {
                limit(resource, libc::RLIM_INFINITY)?;
            }
            limit_for_good(Resource::Fsize, file_bytes)?;
            limit_for_good(Resource::Core, NO_CORE)?;
            set_child_subreaper(Some(getpid()))?;
            confine(&confinement)?;
            for &(from, to) in &controls {
                // SAFETY: `control` holds `from` open until `spawn` returns, and this process is
                // about to exec, so nothing else relies on `to`.
                checked(unsafe { libc::dup2(from, to) })?;
            }
            Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
        };
        // SAFETY: `prepare` makes only async-signal-safe system calls and does not allocate.
        unsafe { command.pre_exec(prepare) };
        Ok(Group {
            leader: orphans::start(|| Ok(Pid::from_child(&command.process_group(0).spawn()?)))?,
            reaped: false,
            lifeline,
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

    /// The leader and its living descendants.
    pub fn members(&self) -> Vec<String> {
        let (mut pending, mut members) = (vec![self.leader.as_raw_pid().to_string()], Vec::new());
        while let Some(pid) = pending.pop() {
            let children = std::fs::read_to_string(format!("/proc/{pid}/task/{pid}/children"));
            pending.extend(
                children
                    .unwrap_or_default()
                    .split_whitespace()
                    .map(String::from),
            );
            members.push(pid);
        }
        members
    }

    /// The peak resident bytes of its members, added up.
    pub fn peak_bytes(&self) -> u64 {
        self.members().iter().map(|pid| peak_bytes_of(pid)).sum()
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

/// A pipe whose two ends only this process holds. When either closes, as it does however this
/// process ends, the kernel sends SIGKILL to the owner of the other: see `F_SETSIG` in fcntl(2).
fn lifeline() -> io::Result<[OwnedFd; 2]> {
    static MORE_DESCRIPTORS: Once = Once::new();
    MORE_DESCRIPTORS.call_once(allow_more_descriptors);
    let (reader, writer) = io::pipe()?;
    let ends = [OwnedFd::from(reader), writer.into()];
    for end in &ends {
        // SAFETY: the descriptor is open, and the argument is a number.
        checked(unsafe { libc::fcntl(end.as_raw_fd(), F_SETSIG, libc::SIGKILL) })?;
        fcntl_setfl(end, OFlags::ASYNC)?;
    }
    Ok(ends)
}

/// Between fork and exec.
fn confine(confinement: &Confinement) -> io::Result<()> {
    if let Some(ruleset) = &confinement.ruleset {
        // Root keeps only the right to ignore a file's mode, which Landlock overrules.
        let kept = capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE;
        let sets = CapabilitySets {
            effective: kept,
            permitted: kept,
            inheritable: CapabilitySet::empty(),
        };
        set_capabilities(None, sets)?;
        set_no_new_privs(true)?;
        // SAFETY: both calls take only numbers. The first marks whatever banrye has inherited, which
        // Landlock would not cover, to be closed by exec.
        unsafe {
            checked(libc::syscall(
                libc::SYS_close_range,
                3,
                u32::MAX,
                libc::CLOSE_RANGE_CLOEXEC,
            ))?;
            checked(libc::syscall(
                libc::SYS_landlock_restrict_self,
                ruleset.as_raw_fd(),
                0,
            ))?;
        }
    }
    match &confinement.filter {
        Some((filter, supervisor)) => Listener::install(filter)?.send(supervisor.as_fd()),
        None => Ok(()),
    }
}

fn checked(result: impl Into<i64>) -> io::Result<()> {
    match result.into() {
        ..0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

fn allow_more_descriptors() {
    if getrlimit(Resource::Nofile)
        .current
        .is_some_and(|current| current < MOST_DESCRIPTORS)
    {
        let _ = limit(Resource::Nofile, MOST_DESCRIPTORS);
    }
}

fn limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let maximum = getrlimit(resource).maximum;
    let current = Some(maximum.map_or(wanted, |maximum| maximum.min(wanted)));
    Ok(setrlimit(resource, Rlimit { current, maximum })?)
}

/// One that the program cannot raise again.
fn limit_for_good(resource: Resource, wanted: u64) -> io::Result<()> {
    let most = getrlimit(resource).maximum.unwrap_or(wanted).min(wanted);
    let (current, maximum) = (Some(most), Some(most));
    Ok(setrlimit(resource, Rlimit { current, maximum })?)
}
