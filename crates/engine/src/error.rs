//! The ways a command can stop short, each with its exit code.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The call or an input file is wrong.
    #[error("{0}")]
    Usage(String),
    /// The harness could not do its job.
    #[error("{0}")]
    Harness(String),
    /// The confinement may be why a program failed, which is never a verdict.
    #[error("{0}")]
    Confined(String),
    /// The trusted program crashed, which is never a verdict on the user's.
    #[error("{message}")]
    TrustedFails {
        message: String,
        input: String,
        run: Box<banrye_oracle::Run>,
    },
    #[error("the trusted program ran out of time or memory")]
    Unanswered,
    /// A model has no legal case for one request, though it may have for others.
    #[error("{0}")]
    NoCase(String),
    #[error("interrupted")]
    Interrupted,
    /// The reader of standard output has gone, as `head` does.
    #[error("standard output is closed")]
    OutputClosed,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn exit_code(&self) -> u8 {
        match self {
            Error::Usage(_) | Error::NoCase(_) => 2,
            Error::Harness(_)
            | Error::Confined(_)
            | Error::TrustedFails { .. }
            | Error::Unanswered => 3,
            Error::Interrupted => 130,
            Error::OutputClosed => 141,
        }
    }

    pub fn reading(path: &std::path::Path, cause: impl std::fmt::Display) -> Error {
        Error::Usage(format!("cannot read {}: {cause}", path.display()))
    }

    pub fn writing(path: &std::path::Path, cause: impl std::fmt::Display) -> Error {
        Error::Harness(format!("cannot write {}: {cause}", path.display()))
    }
}

impl From<banrye_oracle::Error> for Error {
    fn from(error: banrye_oracle::Error) -> Self {
        match error {
            banrye_oracle::Error::Interrupted => Error::Interrupted,
            banrye_oracle::Error::NotAProgram(message) => Error::Usage(message),
            banrye_oracle::Error::Confined(message) => Error::Confined(message),
            other => Error::Harness(other.to_string()),
        }
    }
}

/// The start of an error, on one line.
pub fn gist(message: &str) -> String {
    let mut lines = message.lines();
    let first = lines.next().unwrap_or_default();
    let cause = lines
        .clone()
        .find(|line| line.contains("rror"))
        .or(lines.next())
        .filter(|_| first.ends_with(':'));
    format!("{first} {}", cause.unwrap_or_default())
        .trim_end()
        .to_owned()
}
