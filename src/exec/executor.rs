//! One job's means of running a solution.

use std::time::Duration;

use banrye_choices::size_of;
use banrye_oracle::{Ending, Run, Runner};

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
        Ok((self.measured(input, run), isolation))
    }

    /// Runs a case as a judge would: in a new process, with the whole time limit.
    pub fn fresh(&self, input: &str) -> Result<Run> {
        let time = self.solution.limits.time_for(size_of(input));
        let idle = &mut || self.idle_work.is_some_and(IdleWork::step);
        let run = self.solution.program.run_while(input, time, idle)?;
        Ok(self.measured(input, run))
    }

    fn measured(&self, input: &str, mut run: Run) -> Run {
        let size = size_of(input);
        if let Ending::Exited(_) | Ending::Signalled(_) = run.ending {
            match run.elapsed > self.solution.limits.time_for(size) {
                true => run.ending = Ending::TimedOut,
                false => self.solution.finished_in(size, run.elapsed),
            }
        }
        if let Some(file) = &run.redirected {
            let note = format!(
                "the program opens {file}, which a judge does not have; it got the standard stream instead"
            );
            self.solution.note("redirected", note);
        }
        run
    }
}
