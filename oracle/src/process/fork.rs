//! A copy of this process, which serves one socket.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd};
use std::os::unix::net::UnixStream;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicUsize;

use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous, munmap};
use rustix::process::{Pid, Resource, setpgid};
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use super::{Group, MOST_DESCRIPTORS, NO_CORE, checked, lifeline, limit_for_good, orphans};
use crate::session::FILE_BYTES;

/// Deep enough for any right recursion, and soon filled by one that never ends.
const STACK_BYTES: usize = 256 << 20;

const SOCKET: i32 = 3;

impl Group {
    /// The child reads nothing, prints to nowhere, and has no descriptor but `errors` and `socket`.
    ///
    /// It has only one of this process's threads, so it waits for ever for a lock that another
    /// held at the fork. Whoever sees it hang must try a new child before blaming `serve`.
    pub fn fork(
        errors: BorrowedFd,
        socket: UnixStream,
        serve: impl FnOnce(UnixStream) + Send,
    ) -> io::Result<Group> {
        let nowhere = File::options().read(true).write(true).open("/dev/null")?;
        let kept = [
            nowhere.as_raw_fd(),
            nowhere.as_raw_fd(),
            errors.as_raw_fd(),
            socket.as_raw_fd(),
        ];
        let fork = || {
            // SAFETY: the C library makes its allocator fit for the child. The child never returns
            // from here, so nothing of the parent's is dropped twice or uses a closed descriptor.
            let child = unsafe { libc::fork() };
            if child == 0 {
                let served = catch_unwind(AssertUnwindSafe(|| become_worker(kept).map(serve)));
                // SAFETY: it takes a number, and runs none of the parent's exit handlers.
                unsafe { libc::_exit(i32::from(!matches!(served, Ok(Ok(()))))) };
            }
            Pid::from_raw(child.max(0)).ok_or_else(io::Error::last_os_error)
        };
        let ends = lifeline()?;
        // The child lives on in the thread that forks, so that one has the large stack.
        let leader = std::thread::scope(|scope| {
            let thread = std::thread::Builder::new()
                .name("worker".into())
                .stack_size(STACK_BYTES);
            let forked = thread.spawn_scoped(scope, || orphans::start(fork))?.join();
            forked.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        // The child does the same, and either may be first.
        let _ = setpgid(Some(leader), Some(leader));
        let group = Group {
            leader,
            reaped: false,
            lifeline: ends,
        };
        for end in &group.lifeline {
            // SAFETY: the descriptor is open, and the argument is a number.
            checked(unsafe { libc::fcntl(end.as_raw_fd(), libc::F_SETOWN, -leader.as_raw_pid()) })?;
        }
        Ok(group)
    }

    /// Has `wake` queue the leader on this core, which the caller is about to leave idle. Linux
    /// would often queue it on a busy one.
    pub fn on_this_core<T>(&self, wake: impl FnOnce() -> T) -> T {
        let Ok(all) = sched_getaffinity(None) else {
            return wake();
        };
        let mut this = CpuSet::new();
        this.set(sched_getcpu());
        let _ = sched_setaffinity(Some(self.leader), &this);
        let woken = wake();
        let _ = sched_setaffinity(Some(self.leader), &all);
        woken
    }
}

/// Another thread may be waiting for the end of a pipe, which it would never see while the child
/// held it too. So all but the `kept` descriptors are closed, and those take the first numbers.
fn become_worker(kept: [i32; 4]) -> io::Result<UnixStream> {
    setpgid(None, None)?;
    limit_for_good(Resource::Fsize, FILE_BYTES)?;
    limit_for_good(Resource::Core, NO_CORE)?;
    // SAFETY: the calls take only numbers, and the socket's is then owned by nothing else.
    unsafe {
        for (to, from) in (0..).zip(kept) {
            checked(libc::dup2(from, to))?;
        }
        // Linux before 5.9 lacks the call.
        if libc::syscall(libc::SYS_close_range, SOCKET + 1, u32::MAX, 0) < 0 {
            (SOCKET + 1..MOST_DESCRIPTORS as i32).for_each(|other| _ = libc::close(other));
        }
        Ok(UnixStream::from_raw_fd(SOCKET))
    }
}

/// A number that a process and its forks all see.
pub(crate) struct SharedCounter(&'static AtomicUsize);

impl SharedCounter {
    pub fn new() -> io::Result<SharedCounter> {
        let (size, access) = (size_of::<AtomicUsize>(), ProtFlags::READ | ProtFlags::WRITE);
        // SAFETY: a new mapping is aligned and zero. It stays until the drop, and `deref` lends it
        // no longer than that.
        unsafe {
            let page = mmap_anonymous(std::ptr::null_mut(), size, access, MapFlags::SHARED)?;
            Ok(SharedCounter(AtomicUsize::from_ptr(page.cast())))
        }
    }
}

impl std::ops::Deref for SharedCounter {
    type Target = AtomicUsize;

    fn deref(&self) -> &AtomicUsize {
        self.0
    }
}

impl Drop for SharedCounter {
    fn drop(&mut self) {
        // SAFETY: it is the mapping from `new`, and nothing borrows it any more.
        let _ = unsafe { munmap(self.0.as_ptr().cast(), size_of::<AtomicUsize>()) };
    }
}
