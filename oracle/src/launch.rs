//! How to start a process, and what it may reach.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::confinement::{Access, Reads, installation};
use crate::session::Session;
use crate::{Error, NamedFiles, Run, scratch};

#[derive(Clone, Debug, Default)]
pub(crate) struct Launch {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    pub environment: Vec<(OsString, OsString)>,
    /// Variables that it does not inherit.
    pub unset: Vec<OsString>,
    /// Names in its scratch folder, and the standard streams or data files that they lead to.
    pub links: Vec<(PathBuf, PathBuf)>,
    /// A solution may use files for its streams. Files open as they are named for any other process.
    pub files: Option<NamedFiles>,
    /// Where it runs, if not in its scratch folder.
    pub folder: Option<PathBuf>,
    /// A folder of ours that it may write in, and that we read or write afterwards.
    pub lent: Option<PathBuf>,
    pub access: Access,
    /// Whether it reports [`crate::Feedback`].
    pub is_traced: bool,
    /// Whether its input and output are pipes.
    pub converses: bool,
    /// Whether it gives a case nothing until the input has ended, and so cannot converse.
    pub reads_ahead: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub time: Duration,
    pub memory_bytes: u64,
}

impl Limits {
    /// For compilers, and for a resident program to get ready.
    pub const TOOL: Limits = Limits {
        time: Duration::from_secs(300),
        memory_bytes: 4 << 30,
    };
}

impl Launch {
    pub fn new(program: impl Into<PathBuf>) -> Self {
        let program = program.into();
        let own_files = installation(&program).into_iter().chain([program.clone()]);
        Launch {
            program,
            ..Launch::default()
        }
        .reading(own_files)
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    pub fn arg(self, argument: impl Into<OsString>) -> Self {
        self.args([argument])
    }

    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.environment.push((name.into(), value.into()));
        self
    }

    pub fn reading(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.access.read.extend(paths.into_iter().map(Into::into));
        self
    }

    /// Lets it read all in a folder, by the same names in its working folder.
    pub fn link_to_all_in(&mut self, folder: &Path) -> std::io::Result<()> {
        for entry in std::fs::read_dir(folder)? {
            let entry = entry?;
            self.links
                .insert(0, (entry.file_name().into(), entry.path()));
        }
        self.access.read.push(folder.to_owned());
        Ok(())
    }

    pub fn writing(mut self, path: impl Into<PathBuf>) -> Self {
        self.access.write.push(path.into());
        self
    }

    pub fn allowing(mut self, access: &Access) -> Self {
        self.access.extend(access);
        self
    }

    pub fn lending(self, folder: &Path) -> Self {
        Launch {
            lent: Some(folder.to_owned()),
            ..self.writing(folder)
        }
    }

    pub fn within(self, folder: &Path) -> Self {
        Launch {
            folder: Some(folder.to_owned()),
            ..self
        }
    }

    pub fn conversing(self) -> Self {
        Launch {
            converses: true,
            ..self
        }
    }

    /// Runs a new process to its end.
    pub fn run(&self, input: &[u8], limits: Limits) -> Result<Run, Error> {
        Session::start(self, input, false)?.watch(limits)
    }

    /// The same, seeing each file that it opens, so that the run has its [`crate::Denial`].
    pub fn run_watched(&self, input: &[u8], limits: Limits) -> Result<(Run, Option<Reads>), Error> {
        let mut session = Session::start(self, input, true)?;
        let mut run = session.watch(limits)?;
        let observer = session.end();
        run.denial = observer.denial(&run);
        self.lent.as_deref().map(scratch::disarm).transpose()?;
        Ok((run, observer.reads()))
    }
}
