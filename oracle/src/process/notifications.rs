//! Installs a seccomp filter, and receives the calls that it passes on: seccomp_unotify(2).

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use seccompiler::BpfProgramRef;

/// From Linux 6.6, the caller and its supervisor then take turns on one core, which is far quicker.
const SET_FLAGS: libc::Ioctl = libc::_IOW::<u64>(b'!' as u32, 4);
const SYNC_WAKE_UP: u64 = 1;
/// The first Linux that tells a supervisor when its processes are gone.
const OLDEST_KERNEL: [u32; 2] = [5, 8];

pub(crate) struct Listener(OwnedFd);

pub(crate) struct Call {
    pub thread: i32,
    pub number: i64,
    pub arguments: [u64; 6],
}

pub(crate) enum Answer {
    /// The kernel carries it out.
    Proceed,
    Done(Result<(), Errno>),
}

impl Listener {
    /// Filters the calling thread from now on. It allocates nothing, so it may follow a fork.
    pub(super) fn install(filter: BpfProgramRef) -> io::Result<Listener> {
        let program = libc::sock_fprog {
            len: filter.len() as u16,
            filter: filter.as_ptr().cast_mut().cast(),
        };
        rustix::thread::set_no_new_privs(true)?;
        // Before Linux 5.16, a filter would otherwise switch off speculation and so slow the program.
        let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        // SAFETY: seccompiler's instructions have the kernel's layout, and the call only reads them.
        match unsafe {
            libc::syscall(
                libc::SYS_seccomp,
                libc::SECCOMP_SET_MODE_FILTER,
                flags,
                &program,
            )
        } {
            ..0 => Err(io::Error::last_os_error()),
            // SAFETY: the call has returned a new descriptor, which nothing else owns.
            descriptor => Ok(Listener(unsafe { OwnedFd::from_raw_fd(descriptor as i32) })),
        }
    }

    /// A process may have only one listener, and a container may have taken that.
    pub fn is_supported(filter: BpfProgramRef<'static>) -> bool {
        let system = rustix::system::uname();
        let release = system.release().to_string_lossy();
        let numbers = release.split(|letter: char| !letter.is_ascii_digit());
        let is_recent = numbers
            .map_while(|number| number.parse::<u32>().ok())
            .ge(OLDEST_KERNEL);
        // Yama may forbid even a parent to read its child's memory.
        let scope = std::fs::read("/proc/sys/kernel/yama/ptrace_scope").unwrap_or_default();
        let may_read = match scope.first() {
            Some(b'2') => rustix::process::geteuid().is_root(),
            other => other != Some(&b'3'),
        };
        let trial = std::thread::Builder::new().spawn(|| Listener::install(filter).is_ok());
        is_recent && may_read && trial.is_ok_and(|trial| trial.join().unwrap_or(false))
    }

    /// It allocates nothing.
    pub(super) fn send(self, socket: BorrowedFd) -> io::Result<()> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let (mut control, rights) = (SendAncillaryBuffer::new(&mut space), [self.0.as_fd()]);
        control.push(SendAncillaryMessage::ScmRights(&rights));
        sendmsg(
            socket,
            &[IoSlice::new(&[0])],
            &mut control,
            SendFlags::NOSIGNAL,
        )?;
        Ok(())
    }

    /// `None` if the child ended before it sent one.
    pub fn receive(socket: OwnedFd) -> Option<Listener> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        rustix::io::retry_on_intr(|| {
            recvmsg(
                &socket,
                &mut [IoSliceMut::new(&mut [0])],
                &mut control,
                RecvFlags::CMSG_CLOEXEC,
            )
        })
        .ok()?;
        match control.drain().next()? {
            RecvAncillaryMessage::ScmRights(mut rights) => rights.next().map(Listener),
            _ => None,
        }
    }

    /// Until no process is left under the filter.
    pub fn serve(self, answer: impl Fn(&Call) -> Answer) {
        let listener = self.0.as_raw_fd();
        // SAFETY: this request takes its flags by value. An older kernel refuses it, which is harmless.
        unsafe { libc::ioctl(listener, SET_FLAGS, SYNC_WAKE_UP) };
        while self.has_call() {
            // SAFETY: the structure is plain integers, and the kernel wants it zeroed.
            let mut request: libc::seccomp_notif = unsafe { std::mem::zeroed() };
            // SAFETY: the request's number names this very structure. It fails if the caller has died.
            if unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut request) } < 0 {
                continue;
            }
            let (error, flags) = match answer(&Call {
                thread: request.pid as i32,
                number: request.data.nr.into(),
                arguments: request.data.args,
            }) {
                Answer::Proceed => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
                Answer::Done(result) => (result.err().map_or(0, |errno| -errno.raw_os_error()), 0),
            };
            let mut response = libc::seccomp_notif_resp {
                id: request.id,
                val: 0,
                error,
                flags,
            };
            // SAFETY: as above.
            unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) };
        }
    }

    fn has_call(&self) -> bool {
        let mut listeners = [PollFd::new(&self.0, PollFlags::IN)];
        rustix::io::retry_on_intr(|| poll(&mut listeners, None)).is_ok()
            && !listeners[0].revents().contains(PollFlags::HUP)
    }
}

impl Call {
    /// The string that an argument points to in the caller's memory.
    pub fn path(&self, argument: usize) -> Option<PathBuf> {
        // No part crosses the edge of a page, beyond which there may be no memory.
        const PART: usize = 256;
        let (mut bytes, mut address) = (Vec::new(), self.arguments[argument] as usize);
        while bytes.len() < libc::PATH_MAX as usize {
            let (mut part, length) = ([0u8; PART], PART - address % PART);
            let [local, remote] =
                [part.as_mut_ptr(), address as *mut u8].map(|start| libc::iovec {
                    iov_base: start.cast(),
                    iov_len: length,
                });
            // SAFETY: `local` lies within `part`, and the kernel checks `remote`.
            if unsafe { libc::process_vm_readv(self.thread, &local, 1, &remote, 1, 0) } < 0 {
                return None;
            }
            let end = part[..length].iter().position(|&byte| byte == 0);
            bytes.extend(&part[..end.unwrap_or(length)]);
            if end.is_some() {
                return Some(OsString::from_vec(bytes).into());
            }
            address += length;
        }
        None
    }
}
