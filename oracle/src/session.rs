//! One started process, its standard streams, and the watch kept on it.
//!
//! The streams are files in memory, so a program may seek, reopen or never read them. Only in a
//! dialogue are its input and output pipes.
//!
//! A resident program serves many cases: it replies once when it is ready, then once for each request byte.
//! A reply is two little-endian `i32`s: the exit status (or minus the signal), and the peak
//! memory in KiB if it knows that.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{MemfdFlags, OFlags, fcntl_setfl, memfd_create};

use crate::confinement::{Confinement, Observer, Permissions, inherited_variables};
use crate::dialogue::Pipes;
use crate::launch::{Launch, Limits};
use crate::own_files::{self, Output, Traffic};
use crate::process::{Group, peak_bytes_of};
use crate::run::must_stop;
use crate::{Ending, Error, Feedback, NamedFiles, OutputFile, Run, Scratch, eager};

/// The most that a program may print.
pub const OUTPUT_BYTES: u64 = 32 << 20;
/// Larger than the output limit, since compilers run here too.
pub(crate) const FILE_BYTES: u64 = 256 << 20;
const EXCERPT_BYTES: u64 = 32 << 10;
pub(crate) const TICK: Duration = Duration::from_millis(10);
/// How long to wait at first for a process that is about to end.
pub(crate) const FIRST_PAUSE: Duration = Duration::from_micros(20);

/// Starts the line of error output by which the files in `support/` report a redirected file.
const REDIRECT_MARK: &str = "\u{1}redirected ";

pub(crate) struct Session {
    /// `None` once the process has ended. Declared first so that it dies before its folder goes.
    group: Option<Group>,
    requests: PipeWriter,
    replies: PipeReader,
    /// Whether the replies have ended, as they do a moment before the process can be waited for.
    has_hung_up: bool,
    streams: [File; 3],
    /// In a dialogue, they take the place of the first two streams.
    pub pipes: Option<Pipes>,
    /// Tells a program of many edits which one to run.
    edit: Option<File>,
    feedback: Option<File>,
    wrote_errors: bool,
    /// Whether the last reply came within two moments, so that the next may come within one.
    is_quick: bool,
    /// Each of a compiler's errors may matter.
    keeps_errors: bool,
    processor_time: Option<Duration>,
    observer: Observer,
    links: Vec<(PathBuf, PathBuf)>,
    files: Option<NamedFiles>,
    folder: Scratch,
}

impl Session {
    pub fn start(launch: &Launch, input: &[u8], is_watched: bool) -> Result<Session, Error> {
        let folder = Scratch::new()?;
        let named_input = launch.files.as_ref().and_then(NamedFiles::input);
        let named_input = named_input.map(|name| (name.into(), "/dev/stdin".into()));
        let has_only_its_input = launch
            .files
            .as_ref()
            .is_some_and(NamedFiles::has_only_its_input);
        let is_given =
            |(_, to): &&(PathBuf, PathBuf)| !has_only_its_input || !to.starts_with("/dev");
        let links = Vec::from_iter(
            named_input
                .into_iter()
                .chain(launch.links.iter().filter(is_given).cloned()),
        );
        let stands_in = launch.files.is_some() && !has_only_its_input;
        for (name, target) in &links {
            let link = folder.path().join(name);
            // A name may come twice, or be a folder of another. The program then finds what is there.
            let _ = link.parent().map(std::fs::create_dir_all);
            let _ = std::os::unix::fs::symlink(target, link);
        }
        let stream = |name| memfd_create(name, MemfdFlags::CLOEXEC).map(File::from);
        let streams = [stream("stdin")?, stream("stdout")?, stream("stderr")?];
        streams[0].write_all_at(input, 0)?;
        for output in &streams[1..] {
            fcntl_setfl(output, OFlags::APPEND)?;
        }
        let (pipes, [stdin, stdout]) = match launch.converses {
            true => Pipes::new().map(|(ours, theirs)| (Some(ours), theirs))?,
            false => (None, [streams[0].try_clone()?, streams[1].try_clone()?]),
        };
        let (their_requests, requests) = io::pipe()?;
        let (replies, their_replies) = io::pipe()?;
        let mut allowed = Permissions::current().as_lines();
        allowed.extend(launch.files.as_ref().map(NamedFiles::as_lines));
        let mut command = Command::new(&launch.program);
        command.env_clear().envs(inherited_variables());
        for name in &launch.unset {
            command.env_remove(name);
        }
        command
            .args(&launch.arguments)
            .env("LC_ALL", "C.UTF-8")
            .env("TMPDIR", folder.path())
            .env("XDG_CACHE_HOME", folder.path())
            .env("BANRYE_ALLOWED", allowed)
            .envs((!stands_in).then_some(("BANRYE_PLAIN_FILES", "1")))
            .envs(launch.converses.then_some(("BANRYE_DIALOGUE", "1")))
            .envs(launch.environment.iter().cloned())
            .current_dir(launch.folder.as_deref().unwrap_or(folder.path()))
            .stdin(stdin)
            .stdout(stdout)
            .stderr(streams[2].try_clone()?);
        let feedback = launch.is_traced.then(|| stream("feedback")).transpose()?;
        let edit = launch
            .access
            .is_edited
            .then(|| stream("edit"))
            .transpose()?;
        let control = [
            Some(their_requests.as_fd()),
            Some(their_replies.as_fd()),
            feedback.as_ref().map(AsFd::as_fd),
            edit.as_ref().map(AsFd::as_fd),
        ];
        let mut access = launch.access.clone();
        access.write.push(folder.path().to_owned());
        let (confinement, observer) =
            Confinement::new(access, is_watched, stands_in.then_some(&folder))?;
        let group =
            Group::spawn(&mut command, control, FILE_BYTES, confinement).map_err(|error| {
                Error::Tool(format!(
                    "cannot start {}: {error}",
                    launch.program.display()
                ))
            })?;
        Ok(Session {
            group: Some(group),
            requests,
            replies,
            has_hung_up: false,
            streams,
            pipes,
            edit,
            feedback,
            wrote_errors: false,
            is_quick: false,
            keeps_errors: launch.folder.is_some(),
            processor_time: None,
            observer,
            links,
            files: launch.files.clone(),
            folder,
        })
    }

    pub fn is_alive(&self) -> bool {
        self.group.is_some()
    }

    /// Kills what is left, and gives what was seen of it.
    pub fn end(self) -> Observer {
        self.observer
    }

    /// Hands a resident program its next case.
    pub fn request(&mut self, input: &[u8], edit: &[u8]) -> io::Result<()> {
        let is_link = |name: &Path| {
            self.links
                .iter()
                .any(|(link, _)| link.iter().any(|part| part == name))
        };
        self.folder.empty(is_link)?;
        let [stdin, stdout, stderr] = &mut self.streams;
        if let Some(pipes) = &mut self.pipes {
            pipes.renew()?;
        } else {
            stdin.write_all_at(input, 0)?;
            stdin.set_len(input.len() as u64)?;
            stdin.rewind()?;
            stdout.set_len(0)?;
        }
        if let Some(file) = &self.edit {
            file.write_all_at(edit, 0)?;
            file.set_len(edit.len() as u64)?;
        }
        if self.wrote_errors {
            stderr.set_len(0)?;
        }
        self.requests.write_all(b"r")
    }

    /// Waits for a reply, the end of the process, or a limit. At a limit the process is killed.
    pub fn watch(&mut self, limits: Limits) -> Result<Run, Error> {
        let started = Instant::now();
        if self.is_quick {
            eager::wait(&self.replies);
        }
        let ending = self.wait(started, limits)?;
        let elapsed = started.elapsed();
        self.is_quick = elapsed < 2 * eager::MOMENT;
        self.conclude(ending, elapsed)
    }

    /// Gathers what a case has left. A process that did not end it by itself is killed.
    pub fn conclude(&mut self, mut ending: Ending, elapsed: Duration) -> Result<Run, Error> {
        let lengths = self.output_lengths()?;
        self.wrote_errors = lengths[1] > 0;
        if is_flood(lengths) {
            ending = Ending::Flooded;
        }
        if !matches!(ending, Ending::Exited(_) | Ending::Signalled(_)) {
            self.group = None;
        }
        let whole = !matches!(ending, Ending::Flooded | Ending::TimedOut);
        let stderr = read(&self.streams[2], lengths[1], self.keeps_errors)?;
        let mut stderr = String::from_utf8_lossy(&stderr).into_owned();
        let (mut redirected, mut error_bytes) = (None, lengths[1]);
        while let Some(start) = stderr.find(REDIRECT_MARK) {
            let end = stderr[start..]
                .find('\n')
                .map_or(stderr.len(), |at| start + at + 1);
            let line: String = stderr.drain(start..end).collect();
            error_bytes = error_bytes.saturating_sub(line.len() as u64);
            redirected.get_or_insert(line[REDIRECT_MARK.len()..].trim_end().to_owned());
        }
        let redirected = self.observer.take_input_file().or(redirected);
        let printed = read(&self.streams[1], lengths[0], whole)?;
        let mut written_in = |file: File| {
            let length = file.metadata()?.len();
            if length > OUTPUT_BYTES {
                ending = Ending::Flooded;
            }
            read(&file, length, whole && length <= OUTPUT_BYTES)
        };
        let (output, output_file) = match self.output(redirected.as_deref(), &printed)? {
            Output::Printed => (printed, None),
            Output::Named(file) => (written_in(file)?, None),
            Output::Chosen(name, file) => (written_in(file)?, Some(OutputFile::Taken(name))),
            Output::Overlooked(name) => (printed, Some(OutputFile::Overlooked(name))),
            Output::Missing(name) => (Vec::new(), Some(OutputFile::Missing(name))),
        };
        let mut feedback = None;
        if let Some(file) = &self.feedback {
            feedback = Feedback::decode(&read(file, file.metadata()?.len(), true)?);
            file.set_len(0)?;
        }
        Ok(Run {
            feedback,
            error_bytes,
            processor_time: self.processor_time.take(),
            redirected,
            output_file,
            ..Run::new(ending, output, stderr, elapsed)
        })
    }

    fn output(&self, opened: Option<&str>, printed: &[u8]) -> io::Result<Output> {
        let Some(named) = self.files.as_ref().filter(|_| self.pipes.is_none()) else {
            return Ok(Output::Printed);
        };
        let linked = self
            .links
            .iter()
            .filter(|(_, to)| to == Path::new("/dev/stdin"));
        let linked = linked.map(|(name, _)| name.as_path());
        // A file that leads to standard input has a position of its own.
        let mut stdin = &self.streams[0];
        let has_input_file = opened.is_some() || !self.links.is_empty();
        let traffic = Traffic {
            inputs: linked.chain(opened.map(Path::new)).collect(),
            has_ignored_stdin: has_input_file
                && stdin.stream_position()? == 0
                && stdin.metadata()?.len() > 0,
            has_printed: !printed.trim_ascii_start().is_empty(),
        };
        own_files::output_of(&self.folder, named, &traffic)
    }

    fn wait(&mut self, started: Instant, limits: Limits) -> Result<Ending, Error> {
        let mut pause = FIRST_PAUSE;
        loop {
            if must_stop() {
                self.group = None;
                return Err(Error::Interrupted);
            }
            if self.has_hung_up {
                std::thread::sleep(pause);
                pause = TICK.min(pause * 2);
            } else if is_readable(&self.replies, TICK)?
                && let Some(ending) = self.reply(started, limits)
            {
                return Ok(ending);
            }
            if let Some(ending) = self.death(limits)? {
                return Ok(ending);
            } else if started.elapsed() < TICK / 2 {
                continue;
            } else if let Some(ending) = self.excess(limits)? {
                return Ok(ending);
            } else if started.elapsed() > limits.time {
                return Ok(Ending::TimedOut);
            }
        }
    }

    /// What becomes readable as a case ends. `None` once only [`Session::death`] can tell.
    pub fn replies(&self) -> Option<BorrowedFd<'_>> {
        (!self.has_hung_up).then(|| self.replies.as_fd())
    }

    /// Reads the replies, which must be readable. `None` if they have ended.
    pub fn reply(&mut self, started: Instant, limits: Limits) -> Option<Ending> {
        let mut reply = [[0; 4]; 2];
        if self.replies.read_exact(reply.as_flattened_mut()).is_err() {
            self.has_hung_up = true;
            return None;
        }
        let [status, kilobytes] = reply.map(i32::from_le_bytes);
        // A quicker run has had no time to fill much memory.
        let measured = self.group.as_ref().filter(|_| started.elapsed() > TICK / 2);
        let peak = measured.map_or(0, Group::peak_bytes);
        Some(match status {
            _ if peak.max(kilobytes as u64 * 1024) > limits.memory_bytes => Ending::OutOfMemory,
            0.. => Ending::Exited(status),
            _ => Ending::Signalled(status.saturating_neg()),
        })
    }

    /// How the process ended, if it has.
    pub fn death(&mut self, limits: Limits) -> io::Result<Option<Ending>> {
        let Some(group) = &mut self.group else {
            return Err(io::Error::other("the process has already ended"));
        };
        if !group.has_ended() {
            return Ok(None);
        }
        let (ending, peak, processor_time) = group.reap();
        (self.processor_time, self.group) = (Some(processor_time), None);
        // The kernel's figure is never less than this process held when it forked.
        let is_over = peak > limits.memory_bytes && peak > peak_bytes_of("self");
        Ok(Some(if is_over { Ending::OutOfMemory } else { ending }))
    }

    /// The limit on memory or output that the running case has passed, if any.
    pub fn excess(&self, limits: Limits) -> io::Result<Option<Ending>> {
        if self.group.as_ref().map_or(0, Group::peak_bytes) > limits.memory_bytes {
            return Ok(Some(Ending::OutOfMemory));
        }
        Ok(is_flood(self.output_lengths()?).then_some(Ending::Flooded))
    }

    /// The numbers of its living processes.
    pub fn processes(&self) -> Vec<String> {
        self.group.as_ref().map_or(Vec::new(), Group::members)
    }

    fn output_lengths(&self) -> io::Result<[u64; 2]> {
        let length = |stream| rustix::fs::fstat(stream).map(|file| file.st_size as u64);
        Ok([length(&self.streams[1])?, length(&self.streams[2])?])
    }
}

pub(crate) fn is_readable(pipe: &impl AsFd, within: Duration) -> io::Result<bool> {
    let timeout = Timespec::try_from(within).unwrap_or_default();
    match poll(&mut [PollFd::new(pipe, PollFlags::IN)], Some(&timeout)) {
        Err(rustix::io::Errno::INTR) => Ok(false),
        ready => Ok(ready? > 0),
    }
}

fn is_flood([stdout, stderr]: [u64; 2]) -> bool {
    stdout > OUTPUT_BYTES || stderr >= FILE_BYTES
}

/// All of a stream, or its two ends.
pub(crate) fn read(stream: &File, length: u64, whole: bool) -> io::Result<Vec<u8>> {
    let part = |start, count: u64| {
        let mut bytes = vec![0; count as usize];
        let count = stream.read_at(&mut bytes, start)?;
        bytes.truncate(count);
        io::Result::Ok(bytes)
    };
    Ok(match length {
        0 => Vec::new(),
        _ if whole || length <= 2 * EXCERPT_BYTES => part(0, length)?,
        _ => {
            let tail = part(length - EXCERPT_BYTES, EXCERPT_BYTES)?;
            [part(0, EXCERPT_BYTES)?, b"\n...\n".to_vec(), tail].concat()
        }
    })
}
