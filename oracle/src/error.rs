//! Why a program could not be run at all. What a running program does is a [`crate::Run`].

/// A program could not be prepared or started.
#[derive(Debug, thiserror::Error)]

pub enum Error {
    /// The file or command is not a program that can be run.
    #[error("{0}")]
    NotAProgram(String),
    /// The compiler refused it, with these words.
    #[error("the program does not compile:\n{0}")]
    Compile(String),
    /// A compiler or interpreter is missing or does not start.
    #[error("{0}")]
    Tool(String),
    /// The confinement may be why it failed.
    #[error("{0}")]
    Confined(String),
    /// The system refused something.
    #[error("cannot run the program: {0}")]
    Io(#[from] std::io::Error),
    /// [`crate::interrupt_flag`] was raised.
    #[error("interrupted")]
    Interrupted,
}

impl From<rustix::io::Errno> for Error {
    fn from(errno: rustix::io::Errno) -> Self {
        Error::Io(errno.into())
    }
}
