//! One of the two processes of a dialogue, and the time that it has taken.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use rustix::event::PollFlags;

use super::pipes::if_ready;
use crate::launch::Limits;
use crate::process::activity::{self, Activity};
use crate::session::Session;
use crate::{Ending, Error, Run};

/// With more than this on its way to one side, the other has to wait, as it would at a full pipe.
const MOST_UNSENT: usize = 1 << 20;

pub(super) struct Side<'a> {
    session: &'a mut Session,
    limits: Limits,
    started: Instant,
    unsent: VecDeque<u8>,
    has_closed_output: bool,
    pub printed: u64,
    pub ending: Option<Ending>,
    /// The time that counts against it, as of the last look. Waiting for the other side does not.
    used: Duration,
    last_look: Option<(Instant, Duration)>,
}

impl<'a> Side<'a> {
    pub fn new(session: &'a mut Session, limits: Limits) -> Self {
        Side {
            session,
            limits,
            started: Instant::now(),
            unsent: VecDeque::new(),
            has_closed_output: false,
            printed: 0,
            ending: None,
            used: Duration::ZERO,
            last_look: None,
        }
    }

    /// Its output, the end of its case, and room in its input, as far as each is waited for.
    pub fn events(&self, other: &Side) -> [Option<(BorrowedFd<'_>, PollFlags)>; 3] {
        let Some(pipes) = self
            .session
            .pipes
            .as_ref()
            .filter(|_| self.ending.is_none())
        else {
            return [None; 3];
        };
        let may_speak = !self.has_closed_output && other.unsent.len() < MOST_UNSENT;
        let to = pipes.to.as_ref().filter(|_| !self.unsent.is_empty());
        [
            may_speak.then(|| (pipes.from.as_fd(), PollFlags::IN)),
            self.session
                .replies()
                .map(|replies| (replies, PollFlags::IN)),
            to.map(|to| (to.as_fd(), PollFlags::OUT)),
        ]
    }

    /// What it has printed since, as much as fits.
    pub fn hear<'b>(&mut self, buffer: &'b mut [u8]) -> io::Result<&'b [u8]> {
        let pipes = self.session.pipes.as_mut();
        let count = pipes.map_or(Ok(None), |pipes| if_ready(pipes.from.read(buffer)))?;
        self.has_closed_output |= count == Some(0);
        self.printed += count.unwrap_or(0) as u64;
        Ok(&buffer[..count.unwrap_or(0)])
    }

    pub fn tell(&mut self, bytes: &[u8]) {
        if self.ending.is_none() {
            self.unsent.extend(bytes);
        }
    }

    /// Sends what its input has room for, and ends that input if nothing more is to come.
    pub fn send(&mut self, is_last: bool) -> io::Result<()> {
        let Some(pipes) = &mut self.session.pipes else {
            return Ok(());
        };
        while let Some(to) = pipes.to.as_mut().filter(|_| !self.unsent.is_empty())
            && let Some(count) = if_ready(to.write(self.unsent.as_slices().0))?
        {
            self.unsent.drain(..count);
        }
        pipes.to.take_if(|_| is_last && self.unsent.is_empty());
        Ok(())
    }

    pub fn has_closed_output(&self) -> bool {
        self.has_closed_output || self.ending.is_some()
    }

    pub fn is_about_to_end(&self) -> bool {
        self.ending.is_none() && self.session.replies().is_none()
    }

    /// Whether it has been sent all that was said, and may be sent more.
    pub fn is_up_to_date(&self) -> bool {
        self.unsent.is_empty()
            && self
                .session
                .pipes
                .as_ref()
                .is_some_and(|it| it.to.is_some())
    }

    /// Whether its case has just ended by itself.
    pub fn has_just_ended(&mut self, has_replied: bool, is_due_a_look: bool) -> io::Result<bool> {
        if self.ending.is_some() {
            return Ok(false);
        }
        let mut ending = has_replied
            .then(|| self.session.reply(self.started, self.limits))
            .flatten();
        if ending.is_none() && (is_due_a_look || self.is_about_to_end()) {
            ending = self.session.death(self.limits)?;
        }
        ending.inspect(|&ending| self.end(ending));
        Ok(ending.is_some())
    }

    /// Unless it has ended already.
    pub fn end(&mut self, ending: Ending) {
        if self.ending.is_none() {
            self.used += self.last_look.map_or(self.started, |(at, _)| at).elapsed();
            self.ending = Some(ending);
            self.unsent.clear();
        }
    }

    pub fn activity(&self) -> Activity {
        match self
            .session
            .pipes
            .as_ref()
            .filter(|_| self.ending.is_none())
        {
            Some(pipes) => activity::of(&self.session.processes(), pipes.input_inode),
            None => Activity::Blocked,
        }
    }

    /// Charges it its processor time since the last look, or all the time if it `idles`. Ends it at a limit.
    pub fn charge(&mut self, idles: bool) -> io::Result<()> {
        if self.ending.is_some() {
            return Ok(());
        }
        let total = activity::processor_time(&self.session.processes());
        self.used += match self.last_look.replace((Instant::now(), total)) {
            None => self.started.elapsed(),
            Some((at, _)) if idles => at.elapsed(),
            Some((_, before)) => total.saturating_sub(before),
        };
        let is_late = self.time() > self.limits.time;
        let limit = self
            .session
            .excess(self.limits)?
            .or(is_late.then_some(Ending::TimedOut));
        limit.inspect(|&limit| self.end(limit));
        Ok(())
    }

    /// Several threads can use more processor time than has passed.
    fn time(&self) -> Duration {
        self.used.min(self.started.elapsed())
    }

    /// One that is still running is killed, and has the ending that is given.
    pub fn conclude(&mut self, unless_ended: Ending) -> Result<Run, Error> {
        self.end(unless_ended);
        self.session
            .conclude(self.ending.unwrap_or(unless_ended), self.time())
    }
}
