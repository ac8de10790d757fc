//! One job's means of running a solution.

use std::time::Duration;

use banrye_choices::size_of;
use banrye_oracle::{Ending, OutputFile, Run, Runner};

use super::Solution;
use crate::error::Result;

/// How far a run was kept from the runs before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Isolation {
    Shared,
    Forked,
    Fresh,
}

/// Other work for a job's thread while it waits for a slow run.
pub trait IdleWork {
    /// Does a few milliseconds of it, and says whether there was any.
    fn step(&self) -> bool;
}

pub struct Executor<'a> {
    pub solution: &'a Solution,
    pub idle_work: Option<&'a dyn IdleWork>,
    runner: Runner<'a>,
}

impl<'a> Executor<'a> {
    pub fn new(solution: &'a Solution) -> Self {
        Executor {
            solution,
            idle_work: None,
            runner: Runner::new(&solution.program),
        }
    }

    /// Runs a case in a resident process, if the solution can still be trusted with one.
    pub fn quick(&mut self, input: &str, time: Duration) -> Result<(Run, Isolation)> {
        let (isolation, idle_work) = (self.solution.isolation(), self.idle_work);
        let idle = &mut || idle_work.is_some_and(IdleWork::step);
        let run = match isolation {
            Isolation::Fresh => self.solution.program.run_while(input, time, idle)?,
            _ => self.runner.run_while(input, time, idle)?,
        };
        Ok((self.measured(input, run, Duration::ZERO), isolation))
    }

    /// Runs a case as a judge would: in a new process, with the whole time limit.
    pub fn fresh(&self, input: &str) -> Result<Run> {
        self.fresh_allowing(input, Duration::ZERO)
    }

    /// The same, with a time limit of at least `least`.
    pub fn fresh_allowing(&self, input: &str, least: Duration) -> Result<Run> {
        let limits = self.solution.limits;
        let mut time = limits.time_for(size_of(input)).max(least);
        if limits.is_judges_time {
            // On a busy machine the clock runs ahead of the processor.
            time = time * 3 / 2 + Duration::from_millis(500);
        }
        let idle = &mut || self.idle_work.is_some_and(IdleWork::step);
        let run = self.solution.program.run_watched(input, time, idle)?;
        if let Some(denial) = &run.denial {
            self.solution.was_denied(denial);
        }
        Ok(self.measured(input, run, least))
    }

    /// Says where the output of a judged run came from, if a judge might look elsewhere.
    pub fn note_output_file(&self, run: &Run) {
        let (topic, note) = match &run.output_file {
            Some(OutputFile::Taken(file)) => (
                "taken",
                format!(
                    "the program's output was taken from {file}, which a judge reads only if the problem names it"
                ),
            ),
            Some(OutputFile::Overlooked(file)) => (
                "overlooked",
                format!(
                    "the program printed nothing and wrote {file}, which was not taken for its output"
                ),
            ),
            Some(OutputFile::Missing(file)) => (
                "missing",
                format!(
                    "the problem takes the output from {file}, which the program did not write"
                ),
            ),
            None => return,
        };
        self.solution.note(topic, note);
    }

    fn measured(&self, input: &str, mut run: Run, least: Duration) -> Run {
        let (size, limits) = (size_of(input), self.solution.limits);
        if let Ending::Exited(_) | Ending::Signalled(_) = run.ending {
            let written = run.output().len() as u64 + run.error_bytes;
            let taken = run
                .processor_time
                .filter(|_| limits.is_judges_time)
                .unwrap_or(run.elapsed);
            if taken > limits.time_for(size).max(least) {
                run.ending = Ending::TimedOut;
            } else if limits
                .output_mb
                .is_some_and(|most| written > most.saturating_mul(1 << 20))
            {
                run.ending = Ending::Flooded;
            } else {
                self.solution.finished_in(size, run.elapsed);
            }
        }
        if let Some(file) = &run.redirected {
            let note = format!(
                "the program opens {file}, which a judge has only if the problem names it; it got the standard stream instead"
            );
            self.solution.note("redirected", note);
        }
        if run.has_long_integers {
            let note = "the program converts an integer of more than 4300 digits, which Python refuses on some judges; \
                `sys.set_int_max_str_digits(0)` allows that";
            self.solution.note("digits", note.into());
        }
        run
    }
}
