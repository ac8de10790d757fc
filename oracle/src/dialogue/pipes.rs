//! Our ends of a process's standard input and output, for any number of dialogues.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};

use rustix::fs::{OFlags, fcntl_setfl};

pub(crate) struct Pipes {
    /// `None` once its input has been ended.
    pub(super) to: Option<File>,
    pub(super) from: File,
    /// The end that it reads. While we hold it too, nothing that we write meets a broken pipe.
    its_input: File,
    pub(super) input_inode: u64,
}

impl Pipes {
    /// With the process's own two ends.
    pub fn new() -> io::Result<(Pipes, [File; 2])> {
        let pipe = || io::pipe().map(|(from, to)| [OwnedFd::from(from), to.into()].map(File::from));
        let ([its_input, to], [from, its_output]) = (pipe()?, pipe()?);
        for ours in [&to, &from] {
            fcntl_setfl(ours, OFlags::NONBLOCK)?;
        }
        let theirs = [its_input.try_clone()?, its_output];
        Ok((
            Pipes {
                to: Some(to),
                from,
                input_inode: its_input.metadata()?.ino(),
                its_input,
            },
            theirs,
        ))
    }

    /// Empties both for a resident's next case. A pipe that has ended goes on once it has a writer again.
    pub fn renew(&mut self) -> io::Result<()> {
        for pipe in [&self.its_input, &self.from] {
            let unread = rustix::io::ioctl_fionread(pipe)?;
            pipe.take(unread).read_to_end(&mut Vec::new())?;
        }
        if self.to.is_none() {
            let path = format!("/proc/self/fd/{}", self.its_input.as_raw_fd());
            self.to = Some(
                File::options()
                    .write(true)
                    .custom_flags(libc::O_NONBLOCK)
                    .open(path)?,
            );
        }
        Ok(())
    }
}

/// The count of bytes, or `None` if the pipe is not ready.
pub(super) fn if_ready(moved: io::Result<usize>) -> io::Result<Option<usize>> {
    match moved {
        Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
            Ok(None)
        }
        moved => moved.map(Some),
    }
}
