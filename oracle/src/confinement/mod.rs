//! What a process may do, and how the kernel is told so.
//!
//! Landlock decides on files. A seccomp filter refuses the network and the other ways to reach past
//! a process group. Calls that it cannot judge by their numbers alone go to the supervisor.

mod access;
mod denial;
mod environment;
mod filter;
mod installations;
mod ruleset;
mod supervisor;
mod system;

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

use seccompiler::BpfProgramRef;

pub(crate) use self::access::Access;
pub use self::denial::Denial;
pub(crate) use self::denial::speaks_of_denial;
pub(crate) use self::environment::{
    inherited_variables, variables_that_steer_builds, withheld_names,
};
pub(crate) use self::installations::{cargo_home, holds_users_files, of_program as installation};
pub(crate) use self::supervisor::Reads;
use self::supervisor::Supervisor;
use crate::process::notifications::Listener;
use crate::{Run, Scratch, Toolchains};

static PERMISSIONS: OnceLock<Permissions> = OnceLock::new();

/// How far the user has widened the confinement. Only the command line may fill this in.
#[derive(Debug, Default)]
pub struct Permissions {
    /// Whole paths, each as it was given and as it really is, that programs may read and, unless banrye has edited them, write.
    pub paths: Vec<PathBuf>,
    /// Further environment variables that programs get.
    pub variables: Vec<String>,
    /// The commands that the user has typed, which may read whatever files they name.
    pub commands: Vec<String>,
    /// Whether programs run with all the user's rights.
    pub is_lifted: bool,
}

impl Permissions {
    /// They hold for the whole process. Call this before any program is built.
    pub fn apply(self) {
        PERMISSIONS.get_or_init(|| self);
    }

    /// Whether `--allow` names this path, or a folder above it.
    pub(crate) fn allows(&self, path: &Path) -> bool {
        self.paths.iter().any(|own| path.starts_with(own))
    }

    /// For the files in `support/`: each path with a slash at its end.
    pub(crate) fn as_lines(&self) -> String {
        let line = |path: &PathBuf| format!("{}/\n", path.to_string_lossy().trim_end_matches('/'));
        self.paths.iter().map(line).collect()
    }

    pub(crate) fn current() -> &'static Permissions {
        PERMISSIONS.get_or_init(Permissions::default)
    }
}

/// Why programs are not confined, though the user has not lifted the confinement.
pub fn why_unconfined() -> Option<&'static str> {
    match () {
        () if Permissions::current().is_lifted => None,
        () if !ruleset::is_supported() => Some("Landlock is missing or switched off"),
        () if !can_watch() => Some("seccomp cannot pass calls to a supervisor"),
        () => None,
    }
}

/// Whether the files that a process opens can be seen.
pub(crate) fn can_watch() -> bool {
    static CAN_WATCH: LazyLock<bool> =
        LazyLock::new(|| filter::of(false, true).is_some_and(Listener::is_supported));
    *CAN_WATCH
}

/// All that is prepared before a fork, so that the child has only to apply it.
pub(crate) struct Confinement {
    pub ruleset: Option<OwnedFd>,
    /// With the socket through which the child hands the filter's listener to the supervisor.
    pub filter: Option<(BpfProgramRef<'static>, OwnedFd)>,
}

/// What the supervisor has seen of one process group.
pub(crate) struct Observer(Arc<Supervisor>);

impl Confinement {
    /// If it `is_watched`, the observer learns of every file that the process opens. If it has a
    /// folder `for_input`, a data file that it misses there leads to standard input.
    pub fn new(
        mut access: Access,
        is_watched: bool,
        for_input: Option<&Scratch>,
    ) -> io::Result<(Confinement, Observer)> {
        let permissions = Permissions::current();
        match access.is_edited {
            true => access.read.extend_from_slice(&permissions.paths),
            false => access.write.extend_from_slice(&permissions.paths),
        }
        access
            .read
            .extend_from_slice(&Toolchains::current().readable);
        let confines = !permissions.is_lifted;
        let ruleset = (confines && ruleset::is_supported()).then(|| ruleset::of(&access));
        let supervisor = Arc::new(Supervisor::new(access, is_watched, for_input)?);
        let sees_files = is_watched || for_input.is_some();
        let filter = filter::of(confines, sees_files)
            .filter(|_| (confines || sees_files) && can_watch())
            .map(|filter| io::Result::Ok((filter, supervisor.clone().start()?)));
        let confinement = Confinement {
            ruleset: ruleset.transpose()?,
            filter: filter.transpose()?,
        };
        Ok((confinement, Observer(supervisor)))
    }
}

impl Observer {
    pub fn denial(&self, run: &Run) -> Option<Denial> {
        denial::explain(run, self)
    }

    /// The first file that has been made to lead to standard input since the last call.
    pub fn take_input_file(&self) -> Option<String> {
        let name = self.0.attempts().input_file.take()?;
        Some(name.to_string_lossy().into_owned())
    }

    /// `None` if there were too many to keep.
    pub fn reads(&self) -> Option<Reads> {
        self.0.reads()
    }
}
