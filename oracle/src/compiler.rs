//! Runs a compiler, and tells its complaint about a source from its own failure and from our limits.

use std::path::{Path, PathBuf};

use crate::confinement::Reads;
use crate::launch::{Launch, Limits};
use crate::session::FILE_BYTES;
use crate::text::contains_any;
use crate::{Denial, Ending, Error, Run, host_limits};

const USUAL_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// Finds a compiler or interpreter, or says what to install.
pub(crate) fn find_tool(names: &[&str], install: &str) -> Result<PathBuf, Error> {
    let search = std::env::var_os("PATH").unwrap_or(USUAL_PATH.into());
    let find = |name| which::which_in(name, Some(&search), "/").ok();
    let found = names.iter().find_map(find);
    found.ok_or_else(|| Error::Tool(format!("`{}` is not on PATH; install {install}", names[0])))
}

/// Gives what the compiler said. After a failure that becomes [`Error::Compile`].
pub(crate) fn compile(launch: Launch) -> Result<String, Error> {
    compile_noting(launch, drop)
}

/// `note` gets the files that it read, whether or not it succeeds.
pub(crate) fn compile_noting(
    mut launch: Launch,
    note: impl FnOnce(Option<Reads>),
) -> Result<String, Error> {
    // A compiler finds its assembler and linker through PATH.
    if std::env::var_os("PATH").is_none() {
        launch = launch.env("PATH", USUAL_PATH);
    }
    let (run, reads) = launch.run_watched(b"", Limits::TOOL)?;
    note(reads);
    let (name, said) = (launch.program.display(), run.stderr.clone() + &run.text());
    if run.ending == Ending::Exited(0) {
        return Ok(said);
    } else if let Some(limit) = limit_reached(&run, &said) {
        return Err(Error::Tool(format!("{name} could not finish: {limit}")));
    }
    // Compilers look for many settings and do without, and say so when a refusal stops them.
    if run.speaks_of_denial() || run.denial.as_ref().is_some_and(Denial::is_of_code) {
        run.unless_denied(&name.to_string())?;
    }
    match run.ending {
        // Between these, a shell says that it could not start the real compiler, or that a signal ended it.
        Ending::Exited(..126 | 160..) => Err(Error::Compile(said)),
        ending => Err(Error::Tool(format!(
            "{name} could not finish ({ending:?}): {said}"
        ))),
    }
}

/// A driver only passes on in words what has stopped its assembler or its linker.
fn limit_reached(run: &Run, said: &str) -> Option<String> {
    let says = |phrases: &[&str]| contains_any(said, phrases);
    let is_too_large = run.ending == Ending::Signalled(libc::SIGXFSZ)
        || says(&["ile size limit exceeded", "ile too large", "SIGXFSZ"]);
    let was_killed = says(&["Killed signal terminated", "signal 9 [Killed]"])
        || says(&["SIGKILL", "signal: killed"]);
    let (memory_gib, file_mib) = (Limits::TOOL.memory_bytes >> 30, FILE_BYTES >> 20);
    let ran_out = says(&["out of memory", "memory exhausted", "Cannot allocate"]);
    let ours = |what: String| Some(format!("it ran into banrye's limit of {what}"));
    match run.ending {
        Ending::TimedOut => ours(format!("{} s for a build", Limits::TOOL.time.as_secs())),
        Ending::OutOfMemory => ours(format!("{memory_gib} GiB of memory for a build")),
        Ending::Flooded => ours("output for a build".into()),
        _ if is_too_large => ours(format!(
            "{file_mib} MiB for a file, or into this machine's (ulimit -f)"
        )),
        _ if says(&["No space left on device", "Disk quota exceeded"]) => {
            Some("the disk is full".into())
        }
        _ if was_killed => Some("it was killed, as by a machine that is out of memory".into()),
        _ => host_limits::to_blame(run, ran_out),
    }
}

/// A compiler that cannot even say this is broken, and no source is to blame.
pub(crate) fn version_of(compiler: &Path) -> Result<String, Error> {
    said_by(Launch::new(compiler).arg("--version"))
}

/// Runs a compiler on none of the user's text, so that a failure is the compiler's own.
pub(crate) fn said_by(launch: Launch) -> Result<String, Error> {
    let compiler = launch.program.clone();
    compile(launch).map_err(|error| its_own(error, &compiler))
}

pub(crate) fn its_own(error: Error, compiler: &Path) -> Error {
    let compiler = compiler.display();
    error.map_complaint(|said| Error::Tool(format!("{compiler} does not start: {said}")))
}

impl Error {
    /// Replaces what a compiler said of a source, and leaves any other error as it is.
    pub(crate) fn map_complaint(self, new: impl FnOnce(String) -> Error) -> Error {
        match self {
            Error::Compile(said) => new(said),
            other => other,
        }
    }
}
