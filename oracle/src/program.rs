//! A program that is ready to run.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bstr::ByteSlice;

use crate::languages::{self, Build, python};
use crate::launch::{Launch, Limits};
use crate::resident::Residents;
use crate::{
    Ending, Error, Interaction, NamedFiles, Permissions, Player, Run, Scratch, Source, host_limits,
};

/// How a case is run.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Manner<'a> {
    Plain,
    Rehashed,
    Watched,
    /// With what chooses among its edits, if it has any.
    Resident(&'a [u8]),
}

/// A compiled program or a command, with its memory limit.
pub struct Program {
    /// Declared first, so that they end before their files go.
    pub(crate) residents: Residents,
    pub interaction: Option<Arc<dyn Interaction>>,
    pub(crate) is_trusted: bool,
    build: Build,
    memory_bytes: u64,
    isolated: AtomicBool,
    /// Whether Python converts integers of any length for it.
    has_long_integers: AtomicBool,
}

impl Program {
    /// Compiles a private copy of the source, or finds it compiled in the cache.
    pub fn compile(source: &Source, memory_mb: u64) -> Result<Program, Error> {
        Ok(Program::of(
            source,
            languages::build(source, memory_mb)?,
            memory_mb,
        ))
    }

    /// The same under AddressSanitizer and UBSan, if the source is C or C++.
    pub fn compile_sanitized(source: &Source, memory_mb: u64) -> Result<Option<Program>, Error> {
        let build = languages::sanitized(source)?;
        Ok(build.map(|build| Program::of(source, build, memory_mb)))
    }

    /// The same with a panic at each overflow, if the source is Rust.
    pub fn compile_checked(source: &Source, memory_mb: u64) -> Result<Option<Program>, Error> {
        let build = languages::with_overflow_checks(source)?;
        Ok(build.map(|build| Program::of(source, build, memory_mb)))
    }

    /// The same with counters, so that each resident run has [`crate::Feedback`].
    pub fn compile_traced(source: &Source, memory_mb: u64) -> Result<Program, Error> {
        Ok(Program::of(source, languages::traced(source)?, memory_mb))
    }

    /// Empty unless it is traced.
    pub fn blocks(&self) -> &crate::BlockLines {
        &self.build.blocks
    }

    /// A C++ source as a library, in a resident copy of this binary.
    pub fn hosted(
        source: &Source,
        runtime: &str,
        worker: &str,
        settings: &Path,
        memory_mb: u64,
    ) -> Result<Program, Error> {
        let mut build = languages::native::hosted(source, runtime, worker, settings)?;
        build.bring_data_of(source)?;
        Ok(Program::new(build, memory_mb))
    }

    /// A shell command. Words that name files in `folder` still do, though it runs elsewhere.
    pub fn command(line: &str, folder: &Path, memory_mb: u64) -> Result<Program, Error> {
        Ok(Program::new(
            languages::command::build(line, folder)?,
            memory_mb,
        ))
    }

    /// The same for a solution, of a problem that may name its files.
    pub fn solving_command(
        line: &str,
        folder: &Path,
        files: &NamedFiles,
        memory_mb: u64,
    ) -> Result<Program, Error> {
        let mut build = languages::command::build(line, folder)?;
        build.solve_with(files);
        Ok(Program::new(build, memory_mb))
    }

    /// A script, which finds the files beside it in its working folder too.
    pub fn script(path: &Path, memory_mb: u64) -> Result<Program, Error> {
        Ok(Program::new(languages::command::script(path)?, memory_mb))
    }

    fn of(source: &Source, build: Build, memory_mb: u64) -> Program {
        Program {
            interaction: source.interaction.clone(),
            ..Program::new(build, memory_mb)
        }
    }

    fn new(mut build: Build, memory_mb: u64) -> Program {
        let files = build.files.as_ref().map(|files| files.path.clone());
        for launch in build.launches() {
            launch.access.read.extend(files.clone());
        }
        Program {
            memory_bytes: memory_mb
                .saturating_add(build.runtime_mb)
                .saturating_mul(1 << 20),
            build,
            residents: Residents::default(),
            interaction: None,
            is_trusted: false,
            isolated: AtomicBool::new(false),
            has_long_integers: AtomicBool::new(false),
        }
    }

    /// Frees a program that only supplies answers from rules that are there for submissions.
    pub fn trust(&mut self) {
        (self.is_trusted, *self.has_long_integers.get_mut()) = (true, true);
        for files in self.build.launches().flat_map(|launch| &mut launch.files) {
            files.is_lenient = true;
        }
    }

    /// Makes it a generator, a validator or a checker, for which files open as they are named.
    pub fn into_tool(mut self) -> Program {
        self.trust();
        for launch in self.build.launches() {
            launch.files = None;
        }
        self
    }

    /// What had to be changed or forgiven, which a judge might refuse.
    pub fn notes(&self) -> &[String] {
        &self.build.notes
    }

    /// A file as the program's author sees it, if their editor does not save Unicode.
    pub fn as_its_author_reads(&self, bytes: &[u8]) -> Option<String> {
        let encoding = self.build.saved_in?;
        let text = encoding.decode_without_bom_handling_and_without_replacement(bytes)?;
        Some(text.into_owned())
    }

    /// Runs one case in a new process.
    pub fn run(&self, input: &str, time: Duration) -> Result<Run, Error> {
        self.play(input, time, Manner::Plain)
    }

    /// The same, with Python's strings hashed another way, as they are in each run on a judge.
    pub fn run_rehashed(&self, input: &str, time: Duration) -> Result<Run, Error> {
        self.play(input, time, Manner::Rehashed)
    }

    /// The same for a run that a verdict may rest on, which then has its [`crate::Denial`].
    pub fn run_watched(&self, input: &str, time: Duration) -> Result<Run, Error> {
        self.play(input, time, Manner::Watched)
    }

    pub(crate) fn play(&self, input: &str, time: Duration, manner: Manner) -> Result<Run, Error> {
        self.past_the_digit_limit(|| match &self.interaction {
            Some(interaction) => interaction.hold(
                input,
                Player {
                    program: self,
                    time,
                    manner,
                },
            ),
            None => self.run_alone(input.as_bytes(), time, manner),
        })
    }

    pub(crate) fn run_alone(
        &self,
        input: &[u8],
        time: Duration,
        manner: Manner,
    ) -> Result<Run, Error> {
        if let Manner::Resident(edit) = manner
            && let Some(run) = self.run_in_a_resident(input, edit, time)?
        {
            return Ok(run);
        }
        let launch = self.fresh_launch(manner);
        match manner {
            Manner::Watched => self.watched(&launch, input, time),
            _ => self.unless_the_host_is_to_blame(launch.run(input, self.limits(time))?),
        }
    }

    pub(crate) fn fresh_launch(&self, manner: Manner) -> Cow<'_, Launch> {
        let launch = self.as_of_now(&self.build.once);
        match manner {
            Manner::Rehashed => Cow::Owned(launch.into_owned().env(python::HASH_SEED, "1")),
            _ => launch,
        }
    }

    pub(crate) fn tool_launch(&self, arguments: &[impl AsRef<OsStr>]) -> Launch {
        let passing = self
            .build
            .with_arguments
            .as_ref()
            .filter(|_| !arguments.is_empty());
        let launch = self.as_of_now(passing.unwrap_or(&self.build.once));
        launch.into_owned().args(arguments)
    }

    /// Some judges lift Python's limit, so meeting it is worth a note and not a verdict.
    pub(crate) fn past_the_digit_limit(
        &self,
        mut attempt: impl FnMut() -> Result<Run, Error>,
    ) -> Result<Run, Error> {
        let run = attempt()?;
        if !python::met_the_digit_limit(&run) {
            return Ok(run);
        }
        self.has_long_integers.store(true, Ordering::Relaxed);
        let mut run = attempt()?;
        // A program may set a limit of its own.
        run.has_long_integers = !python::met_the_digit_limit(&run);
        Ok(run)
    }

    pub(crate) fn as_of_now<'a>(&self, launch: &'a Launch) -> Cow<'a, Launch> {
        match self.has_long_integers.load(Ordering::Relaxed) {
            true => Cow::Owned(python::with_long_integers(launch.clone())),
            false => Cow::Borrowed(launch),
        }
    }

    fn watched(&self, launch: &Launch, input: &[u8], time: Duration) -> Result<Run, Error> {
        self.unless_the_host_is_to_blame(match Permissions::current().is_lifted {
            true => launch.run(input, self.limits(time))?,
            false => launch.run_watched(input, self.limits(time))?.0,
        })
    }

    /// Runs a [tool](Program::into_tool) in a new process. It may read and write in the folder that
    /// is `lent` to it.
    pub fn run_tool(
        &self,
        arguments: &[&OsStr],
        input: &[u8],
        lent: Option<&Scratch>,
        time: Duration,
    ) -> Result<Run, Error> {
        let mut launch = self.tool_launch(arguments);
        if let Some(folder) = lent {
            launch = launch.lending(folder.path());
        }
        self.watched(&launch, input, time)
    }

    /// From now on no resident process lets a case see another's state. Returns false if none
    /// could before, so that a changed answer is the program's own doing.
    pub fn isolate(&self) -> bool {
        (self.build.shared.is_some() || self.has_driver())
            && !self.isolated.swap(true, Ordering::Relaxed)
    }

    /// Whether cases in a resident process can see one another's state.
    pub fn shares_state(&self) -> bool {
        (self.build.shared.is_some() || self.has_driver()) && !self.isolated.load(Ordering::Relaxed)
    }

    pub fn has_driver(&self) -> bool {
        self.build.has_driver
    }

    pub(crate) fn resident_launch(&self) -> Option<&Launch> {
        let shared = self.build.shared.as_ref().filter(|_| self.shares_state());
        shared.or(self.build.forking.as_ref())
    }

    fn ran_out_of_memory(&self, run: &Run) -> bool {
        !run.stderr.is_empty()
            && self
                .build
                .ran_out_of_memory
                .is_some_and(|ran_out| ran_out(run))
    }

    pub(crate) fn unless_the_host_is_to_blame(&self, run: Run) -> Result<Run, Error> {
        match host_limits::to_blame(&run, self.ran_out_of_memory(&run)) {
            Some(limit) => Err(Error::Tool(limit)),
            None => Ok(self.in_users_terms(run)),
        }
    }

    pub(crate) fn in_users_terms(&self, mut run: Run) -> Run {
        if self.ran_out_of_memory(&run) {
            run.ending = Ending::OutOfMemory;
        }
        if self.has_driver() {
            run.output = crate::driver::results(&run.output);
        }
        for (private, shown) in self.build.renamed.iter() {
            run.stderr = run.stderr.replace(private, shown);
            if self.has_driver() && run.output.contains_str(private) {
                run.output = run.output.replace(private, shown);
            }
        }
        run
    }

    pub(crate) fn limits(&self, time: Duration) -> Limits {
        Limits {
            time,
            memory_bytes: self.memory_bytes,
        }
    }
}
