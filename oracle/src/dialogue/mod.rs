//! A solution that talks with an interactor, or runs more than once for one case.
//!
//! Every build of a source takes part in its [`Interaction`], so whatever runs programs runs these too.

mod pipes;
mod relay;
mod side;
mod transcript;

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

pub(crate) use self::pipes::Pipes;
use self::relay::Relay;
use self::side::Side;
pub use self::transcript::{Dialogue, Speaker, Turn};
use crate::launch::Launch;
use crate::program::Manner;
use crate::session::Session;
use crate::{Error, Permissions, Program, Run, Scratch, resident, scratch};

/// A problem's rules for making a run of a hidden input.
pub trait Interaction: std::fmt::Debug + Send + Sync {
    fn hold(&self, input: &str, player: Player) -> Result<Run, Error>;
}

/// A solution, as it is to be run for one case.
#[derive(Clone, Copy)]
pub struct Player<'a> {
    pub(crate) program: &'a Program,
    pub(crate) time: Duration,
    pub(crate) manner: Manner<'a>,
}

/// An interactor's place: a folder that only it can reach, and a process that waits there for cases.
pub struct Partner {
    /// Declared first, so that it ends before its folder goes.
    resident: Option<Session>,
    folder: Scratch,
    arguments: Vec<OsString>,
}

pub struct Exchange {
    /// It has ended as [`crate::Ending::Refused`] if the interactor did anything but accept.
    pub program: Run,
    /// `None` if the program's failure or a deadlock cut it short.
    pub interactor: Option<Run>,
    /// After a deadlock, what the interactor printed once its input had ended.
    pub held_back: Vec<u8>,
}

impl Partner {
    pub fn new() -> std::io::Result<Partner> {
        Ok(Partner {
            resident: None,
            folder: Scratch::new()?,
            arguments: Vec::new(),
        })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// For a new case.
    pub fn reset(&mut self, arguments: Vec<OsString>) -> std::io::Result<()> {
        self.resident.take_if(|_| arguments != self.arguments);
        self.arguments = arguments;
        self.folder.empty(|_| false)
    }

    /// Runs the tool on all that a solution has said.
    pub fn hear(&self, tool: &Program, output: &[u8], time: Duration) -> Result<Run, Error> {
        let arguments = Vec::from_iter(self.arguments.iter().map(OsString::as_os_str));
        tool.run_tool(&arguments, output, Some(&self.folder), time)
    }

    fn resident_at_work(&mut self, tool: &Program) -> Result<Option<Session>, Error> {
        let Some(launch) = tool.resident_launch().filter(|it| !it.reads_ahead) else {
            return Ok(None);
        };
        let launch = || {
            tool.as_of_now(launch)
                .into_owned()
                .args(&self.arguments)
                .lending(self.folder.path())
                .conversing()
        };
        resident::at_work(self.resident.take(), launch, b"", b"")
    }
}

impl Player<'_> {
    /// Whether no verdict will rest on the run.
    pub fn is_quick(&self) -> bool {
        matches!(self.manner, Manner::Resident(_))
    }

    pub fn is_trusted(&self) -> bool {
        self.program.is_trusted
    }

    /// A plain run.
    pub fn answer(&self, input: &[u8]) -> Result<Run, Error> {
        self.program.run_alone(input, self.time, self.manner)
    }

    /// A run against a tool, which has so much `time` of its own. It is a new process unless it `may_stay`.
    pub fn converse(
        &self,
        (tool, time): (&Program, Duration),
        (partner, may_stay): (&mut Partner, bool),
        accepts: &dyn Fn(&Run) -> bool,
        dialogue: &mut Dialogue,
    ) -> Result<Exchange, Error> {
        let is_watched = self.manner == Manner::Watched && !Permissions::current().is_lifted;
        let start = |launch: Launch| Session::start(&launch.conversing(), b"", is_watched);
        let kept = (self.is_quick() && may_stay).then(|| partner.resident_at_work(tool));
        let (stays, mut theirs) = match kept.transpose()?.flatten() {
            Some(session) => (true, session),
            None => (
                false,
                start(
                    tool.tool_launch(&partner.arguments)
                        .lending(partner.folder()),
                )?,
            ),
        };
        let resident = match self.manner {
            Manner::Resident(edit) => self.program.resident_at_work(b"", edit, true)?,
            _ => None,
        };
        let (kind, mut own) = match resident {
            Some((kind, session)) => (Some(kind), session),
            None => (
                None,
                start(self.program.fresh_launch(self.manner).into_owned())?,
            ),
        };
        let relay = Relay {
            program: Side::new(&mut own, self.program.limits(self.time)),
            interactor: Side::new(&mut theirs, tool.limits(time)),
            dialogue,
            is_quick: self.is_quick(),
        };
        let Exchange {
            mut program,
            mut interactor,
            held_back,
        } = relay.run(accepts)?;
        match kind {
            Some(kind) => self.program.keep(kind, own, &program),
            None => program.denial = own.end().denial(&program).filter(|_| is_watched),
        }
        if stays {
            partner.resident = Some(theirs);
        } else if let (observer, Some(run)) = (theirs.end(), &mut interactor) {
            run.denial = observer.denial(run).filter(|_| is_watched);
        }
        scratch::disarm(partner.folder())?;
        Ok(Exchange {
            program: self.program.unless_the_host_is_to_blame(program)?,
            interactor: interactor.map(|run| tool.in_users_terms(run)),
            held_back,
        })
    }
}
