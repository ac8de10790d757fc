//! Carries a dialogue between two processes, and finds out which of them went wrong first.
//!
//! A race between the two must not decide that. So after a program's crash its interactor first
//! hears all that it said, and only then that it has ended.

use std::time::{Duration, Instant};

use rustix::event::{PollFd, Timespec, poll};

use super::side::Side;
use super::{Dialogue, Exchange, Speaker};
use crate::process::activity::Activity;
use crate::session::{FIRST_PAUSE, TICK};
use crate::{Ending, Error, OUTPUT_BYTES, Run, eager, must_stop};

/// For how many looks in a row both must wait: in a search, and for a verdict.
const LOOKS_AT_A_DEADLOCK: [u32; 2] = [2, 8];
/// For a resident that no longer counts to end its case, which spares it a restart.
const GRACE: Duration = Duration::from_millis(30);
/// For an interactor to show what it does next, where that cannot be seen.
const SETTLING: Duration = Duration::from_millis(200);

pub(super) struct Relay<'a> {
    pub program: Side<'a>,
    pub interactor: Side<'a>,
    pub dialogue: &'a mut Dialogue,
    pub is_quick: bool,
}

impl Relay<'_> {
    pub fn run(mut self, accepts: &dyn Fn(&Run) -> bool) -> Result<Exchange, Error> {
        let is_deadlock = self.carry(
            |relay| relay.program.ending.or(relay.interactor.ending).is_some(),
            false,
        )?;
        if is_deadlock {
            let program = self.program.conclude(Ending::Deadlocked)?;
            let said = std::mem::take(self.dialogue);
            self.let_go(if self.is_quick { GRACE } else { SETTLING })?;
            let held_back = std::mem::replace(self.dialogue, said).turns();
            self.interactor.conclude(Ending::TimedOut)?;
            let held_back = held_back.into_iter().flat_map(|turn| turn.bytes).collect();
            return Ok(Exchange {
                program,
                interactor: None,
                held_back,
            });
        }
        let has_failed = self
            .program
            .ending
            .is_some_and(|ending| ending != Ending::Exited(0));
        // One that is out of time may have said more than the interactor can hear in its own.
        if has_failed && self.program.ending != Some(Ending::TimedOut) {
            self.until_the_interactor_waits()?;
        }
        let is_cut_short =
            has_failed && matches!(self.interactor.ending, None | Some(Ending::TimedOut));
        match is_cut_short {
            true => self.let_go(GRACE)?,
            false => drop(self.carry(|relay| relay.interactor.ending.is_some(), true)?),
        }
        let interactor = self.interactor.conclude(Ending::TimedOut)?;
        let is_accepted = accepts(&interactor);
        if is_accepted {
            self.carry(|relay| relay.program.ending.is_some(), true)?;
        } else if self.is_quick {
            self.let_go(GRACE)?;
        }
        let mut program = self.program.conclude(Ending::Refused)?;
        if !is_accepted && !is_cut_short {
            program.ending = Ending::Refused;
        }
        let interactor = (is_accepted || !is_cut_short).then_some(interactor);
        Ok(Exchange {
            program,
            interactor,
            held_back: Vec::new(),
        })
    }

    fn until_the_interactor_waits(&mut self) -> Result<(), Error> {
        let mut active_at = Instant::now();
        let waits = |Relay { interactor, .. }: &Relay| match interactor.activity() {
            _ if interactor.ending.is_some() => true,
            Activity::Reading => interactor.is_up_to_date(),
            Activity::Blocked => active_at.elapsed() > SETTLING,
            Activity::Running | Activity::Sleeping => {
                active_at = Instant::now();
                false
            }
        };
        self.carry(waits, false).map(drop)
    }

    fn let_go(&mut self, time: Duration) -> Result<(), Error> {
        let started = Instant::now();
        let is_over = |relay: &Relay| {
            relay.program.ending.and(relay.interactor.ending).is_some() || started.elapsed() > time
        };
        self.carry(is_over, true).map(drop)
    }

    /// Until that `is_over`, or both sides wait, which gives true. The interactor learns of the
    /// program's end only if this `ends_input`.
    fn carry(
        &mut self,
        mut is_over: impl FnMut(&Relay) -> bool,
        ends_input: bool,
    ) -> Result<bool, Error> {
        let mut buffer = [0; 16 << 10];
        let (mut pause, mut looked_at) = (FIRST_PAUSE, Instant::now());
        let (mut still_looks, mut printed) = (0, 0);
        loop {
            self.interactor
                .send(ends_input && self.program.ending.is_some())?;
            self.program.send(self.interactor.has_closed_output())?;
            if is_over(self) {
                return Ok(false);
            } else if must_stop() {
                return Err(Error::Interrupted);
            }
            let is_unannounced = self.program.is_about_to_end()
                || self.interactor.is_about_to_end()
                || self.program.ending.is_some() && !ends_input;
            let ready = self.wait(if is_unannounced { pause } else { TICK })?;
            pause = TICK.min(pause * if is_unannounced { 2 } else { 1 });
            let is_due_a_look = looked_at.elapsed() >= TICK;
            for (by, [has_spoken, has_replied, _]) in [Speaker::Interactor, Speaker::Program]
                .into_iter()
                .zip(ready)
            {
                self.listen(by, has_spoken, has_replied, is_due_a_look, &mut buffer)?;
            }
            if is_due_a_look {
                let before =
                    std::mem::replace(&mut printed, self.program.printed + self.interactor.printed);
                still_looks = if self.both_wait()? && before == printed {
                    still_looks + 1
                } else {
                    0
                };
                if still_looks == LOOKS_AT_A_DEADLOCK[usize::from(!self.is_quick)] {
                    return Ok(true);
                }
                looked_at = Instant::now();
            }
        }
    }

    /// Which of the interactor's and the program's [`Side::events`] have come.
    fn wait(&self, time: Duration) -> Result<[[bool; 3]; 2], Error> {
        let events = [
            self.interactor.events(&self.program),
            self.program.events(&self.interactor),
        ];
        let wanted = events.as_flattened().iter().flatten();
        let mut polled =
            Vec::from_iter(wanted.map(|&(pipe, flags)| PollFd::from_borrowed_fd(pipe, flags)));
        eager::until(|| poll(&mut polled, Some(&Timespec::default())) != Ok(0));
        match poll(
            &mut polled,
            Some(&Timespec::try_from(time).unwrap_or_default()),
        ) {
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let mut ready = polled.iter().map(|pipe| !pipe.revents().is_empty());
        Ok(events.map(|side| side.map(|event| event.and_then(|_| ready.next()) == Some(true))))
    }

    fn listen(
        &mut self,
        by: Speaker,
        has_spoken: bool,
        has_replied: bool,
        is_due_a_look: bool,
        buffer: &mut [u8],
    ) -> Result<(), Error> {
        let (speaker, listener, most) = match by {
            Speaker::Program => (&mut self.program, &mut self.interactor, OUTPUT_BYTES),
            _ => (&mut self.interactor, &mut self.program, 32 * OUTPUT_BYTES),
        };
        let has_ended = speaker.has_just_ended(has_replied, is_due_a_look)?;
        while (has_spoken || has_ended)
            && let bytes @ [_, ..] = speaker.hear(buffer)?
        {
            // What a program says after the verdict is no part of it.
            if by == Speaker::Interactor || listener.ending.is_none() {
                self.dialogue.add(by, bytes);
            }
            listener.tell(bytes);
            if speaker.printed > most {
                speaker.end(Ending::Flooded);
                break;
            } else if !has_ended {
                break;
            }
        }
        Ok(())
    }

    /// Looks at both, and charges each its time.
    fn both_wait(&mut self) -> Result<bool, Error> {
        let [own, other] = [&self.program, &self.interactor].map(Side::activity);
        // A side that is blocked may be waiting for room in a pipe, and so for the other.
        let idles = |own, other| {
            own == Activity::Sleeping || own == Activity::Blocked && other != Activity::Running
        };
        self.program.charge(
            idles(own, other) || own == Activity::Reading && self.interactor.ending.is_some(),
        )?;
        self.interactor.charge(
            idles(other, own) || other == Activity::Reading && self.program.ending.is_some(),
        )?;
        Ok([own, other] == [Activity::Reading; 2]
            && self.program.is_up_to_date()
            && self.interactor.is_up_to_date())
    }
}
