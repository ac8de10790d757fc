//! Answers the calls that the filter passes on, from a thread of its own.
//!
//! A process can change a path after it has been read here. So a call with a path is either only
//! noted, and left to Landlock, or carried out here on the file that was checked.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{File, Permissions};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustix::io::Errno;
use rustix::process::{Pid, getpgid};

use super::{Access, system};
use crate::manifest::stamp;
use crate::process::notifications::{Answer, Call, Listener};
use crate::{Scratch, own_files};

/// Bounds the memory that a process can make us hold.
const MOST_PATHS: usize = 30_000;

/// Their first argument is the process that they act on.
pub(super) const PROCESS_CALLS: &[i64] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setscheduler,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setattr,
];

const FCHMODAT2: i64 = 452;

/// Landlock does not cover them, and linkers cannot do without.
pub(super) const MODE_CALLS: &[i64] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    FCHMODAT2,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
];

#[derive(Clone, Copy)]
enum Use {
    /// By the flags that follow the path.
    Open,
    Run,
    Change,
    Make,
}

/// A call that uses a path.
pub(super) struct FileCall {
    pub number: i64,
    /// The argument that is the path. One before it is the folder that it starts from.
    path: usize,
    purpose: Use,
}

const fn uses(number: i64, path: usize, purpose: Use) -> FileCall {
    FileCall {
        number,
        path,
        purpose,
    }
}

pub(super) const FILE_CALLS: &[FileCall] = &[
    uses(libc::SYS_openat, 1, Use::Open),
    uses(libc::SYS_execve, 0, Use::Run),
    uses(libc::SYS_unlinkat, 1, Use::Change),
    uses(libc::SYS_renameat2, 3, Use::Change),
    uses(libc::SYS_mkdirat, 1, Use::Make),
    #[cfg(target_arch = "x86_64")]
    uses(libc::SYS_renameat, 3, Use::Change),
    #[cfg(target_arch = "x86_64")]
    uses(libc::SYS_open, 0, Use::Open),
    #[cfg(target_arch = "x86_64")]
    uses(libc::SYS_creat, 0, Use::Change),
    #[cfg(target_arch = "x86_64")]
    uses(libc::SYS_unlink, 0, Use::Change),
    #[cfg(target_arch = "x86_64")]
    uses(libc::SYS_rmdir, 0, Use::Change),
    #[cfg(target_arch = "x86_64")]
    uses(libc::SYS_rename, 0, Use::Change),
    #[cfg(target_arch = "x86_64")]
    uses(libc::SYS_mkdir, 0, Use::Make),
];

/// Each path that was opened for reading, there or not, with its stamp from just before.
pub(crate) type Reads = BTreeMap<PathBuf, String>;

/// What a process tried outside the folders that it may write in.
#[derive(Default)]
pub(super) struct Attempts {
    pub reads: Reads,
    pub writes: BTreeSet<PathBuf>,
    pub network: bool,
    pub other_process: bool,
    /// One that it missed in its scratch folder, and got standard input for.
    pub input_file: Option<PathBuf>,
}

pub(super) struct Supervisor {
    pub access: Access,
    is_watched: bool,
    /// A solution's scratch folder.
    for_input: Option<(File, PathBuf)>,
    attempts: Mutex<Attempts>,
}

impl Supervisor {
    pub fn new(access: Access, is_watched: bool, for_input: Option<&Scratch>) -> io::Result<Self> {
        let opened = |folder: &Path| File::open(folder).map(|file| (file, folder.to_owned()));
        Ok(Supervisor {
            access,
            is_watched,
            for_input: for_input.map(Scratch::path).map(opened).transpose()?,
            attempts: Mutex::default(),
        })
    }

    /// Serves until the processes are gone. Returns the socket on which it expects their listener.
    pub fn start(self: Arc<Self>) -> io::Result<OwnedFd> {
        let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
        std::thread::Builder::new().spawn(move || {
            if let Some(listener) = Listener::receive(ours.into()) {
                listener.serve(|call| self.answer(call));
            }
        })?;
        Ok(theirs.into())
    }

    pub fn attempts(&self) -> MutexGuard<'_, Attempts> {
        self.attempts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn reads(&self) -> Option<Reads> {
        Some(self.attempts().reads.clone()).filter(|reads| reads.len() < MOST_PATHS)
    }

    fn answer(&self, call: &Call) -> Answer {
        if let Some(known) = FILE_CALLS.iter().find(|known| known.number == call.number) {
            self.note(call, known);
            Answer::Proceed
        } else if MODE_CALLS.contains(&call.number) {
            Answer::Done(self.change_mode(call))
        } else if call.number == libc::SYS_socket {
            self.make_socket(call)
        } else {
            self.reach_process(call)
        }
    }

    fn note(&self, call: &Call, known: &FileCall) -> Option<()> {
        let path = path_of(call, known.path)?;
        let flags = call.arguments[known.path + 1] as i32;
        if let (Use::Open, Some((folder, folder_path))) = (known.purpose, &self.for_input)
            && flags & (libc::O_CREAT | libc::O_WRONLY) == 0
            && let Some(name) = own_files::supply_input(folder, folder_path, &path)
        {
            self.attempts().input_file.get_or_insert(name);
        }
        let writes = match known.purpose {
            _ if !self.is_watched => return None,
            Use::Open if flags & libc::O_PATH != 0 => return None,
            Use::Open => flags & (libc::O_ACCMODE | libc::O_CREAT) != 0,
            Use::Run => false,
            Use::Make if path.exists() => return None,
            Use::Change | Use::Make => true,
        };
        // Through these, a path would lead to our own streams.
        let is_volatile = ["/proc", "/sys", "/dev"]
            .iter()
            .any(|top| path.starts_with(top));
        let is_its_own = self.access.write.iter().any(|own| path.starts_with(own));
        let is_allowed = super::Permissions::current().allows(&path);
        if is_volatile && !path.starts_with("/dev/shm") || is_its_own && !is_allowed {
            return None;
        }
        let mut attempts = self.attempts();
        if writes && attempts.writes.len() < MOST_PATHS {
            attempts.writes.insert(path);
        } else if !writes && attempts.reads.len() < MOST_PATHS {
            attempts
                .reads
                .entry(path)
                .or_insert_with_key(|path| stamp(path));
        }
        Some(())
    }

    fn change_mode(&self, call: &Call) -> Result<(), Errno> {
        let (path, mode) = match call.number {
            libc::SYS_fchmod => (Some(descriptor(call, 0)), 1),
            libc::SYS_fchmodat | FCHMODAT2 => (path_of(call, 1), 2),
            _ => (path_of(call, 0), 1),
        };
        let file = system::open(&path.ok_or(Errno::FAULT)?).ok_or(Errno::NOENT)?;
        let pinned = PathBuf::from(format!("/proc/self/fd/{}", file.as_raw_fd()));
        let real = pinned.read_link().map_err(|_| Errno::NOENT)?;
        if !self.access.resolved().may_write(&real) {
            let mut attempts = self.attempts();
            if attempts.writes.len() < MOST_PATHS {
                attempts.writes.insert(real);
            }
            return Err(Errno::ACCESS);
        }
        let mode = Permissions::from_mode(call.arguments[mode] as u32 & 0o777);
        std::fs::set_permissions(pinned, mode).map_err(|_| Errno::PERM)
    }

    fn make_socket(&self, call: &Call) -> Answer {
        if self.access.network {
            return Answer::Proceed;
        }
        // The C library looks for a name cache on a local socket, and does well without.
        let is_internet = [libc::AF_INET, libc::AF_INET6].contains(&(call.arguments[0] as i32));
        self.attempts().network |= is_internet;
        Answer::Done(Err(Errno::ACCESS))
    }

    fn reach_process(&self, call: &Call) -> Answer {
        let group_of = |process| Pid::from_raw(process).and_then(|pid| getpgid(Some(pid)).ok());
        let group = match call.arguments[0] as i32 {
            0 => return Answer::Proceed,
            process @ 1.. => group_of(process),
            group => Pid::from_raw(group.saturating_neg()),
        };
        match group {
            None => Answer::Done(Err(Errno::SRCH)),
            // To `kill`, -1 is every process.
            Some(group) if !group.is_init() && Some(group) == group_of(call.thread) => {
                Answer::Proceed
            }
            Some(_) => {
                self.attempts().other_process = true;
                Answer::Done(Err(Errno::PERM))
            }
        }
    }
}

/// Where an argument that is a file descriptor leads.
fn descriptor(call: &Call, argument: usize) -> PathBuf {
    match call.arguments[argument] as i32 {
        libc::AT_FDCWD => format!("/proc/{}/cwd", call.thread).into(),
        number => format!("/proc/{}/fd/{number}", call.thread).into(),
    }
}

/// An argument that is a path, as it would be named from here.
fn path_of(call: &Call, argument: usize) -> Option<PathBuf> {
    let (path, own) = (call.path(argument)?, format!("/proc/{}", call.thread));
    if let Ok(rest) = path.strip_prefix("/proc/self") {
        return Some(Path::new(&own).join(rest));
    } else if path.is_absolute() {
        return Some(path);
    }
    let start = match argument {
        0 => Path::new(&own).join("cwd"),
        _ => descriptor(call, argument - 1),
    };
    let start = start.read_link().ok()?;
    Some(start.iter().chain(&path).collect())
}
