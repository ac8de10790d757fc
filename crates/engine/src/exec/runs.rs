//! Runs a solution, holds each run to its limits, and learns from it.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use banrye_choices::size_of;
use banrye_oracle::{Ending, OutputFile, Run};

use super::{Isolation, Patience, Solution};
use crate::error::Result;

/// An input with its size.
pub type SizedInput<'a> = (&'a str, usize);

impl Solution {
    /// Runs the first of the cases and perhaps more, in a resident process if the solution can
    /// still be trusted with one.
    pub fn quick_row(&self, cases: &[SizedInput], time: Duration) -> Result<(Vec<Run>, Isolation)> {
        let isolation = self.isolation();
        let inputs = Vec::from_iter(cases.iter().map(|case| case.0));
        self.users.fetch_add(1, Relaxed);
        let runs = match isolation {
            Isolation::Fresh => self.program.run_fresh(inputs[0], time).map(|run| vec![run]),
            _ => self.program.run_row(&inputs, time),
        };
        self.users.fetch_sub(1, Relaxed);
        let mut runs = runs?;
        for (run, &(_, size)) in runs.iter_mut().zip(cases) {
            self.measure(run, size, Duration::ZERO);
        }
        Ok((runs, isolation))
    }

    pub fn quick(&self, input: &str, time: Duration) -> Result<Run> {
        Ok(self
            .quick_row(&[(input, size_of(input))], time)?
            .0
            .swap_remove(0))
    }

    /// What a quick run prints, if it ends well and soon.
    pub fn quick_output(&self, input: &str) -> Result<Option<Vec<u8>>> {
        let run = self.quick(input, self.patience(Patience::Searching, size_of(input)))?;
        Ok((run.ending == Ending::Exited(0)).then(|| run.into_output()))
    }

    /// Runs a case as a judge would: in a new process, with the whole time limit.
    pub fn fresh(&self, input: &str) -> Result<Run> {
        self.fresh_allowing(input, Duration::ZERO)
    }

    /// The same, with a time limit of at least `least`.
    pub fn fresh_allowing(&self, input: &str, least: Duration) -> Result<Run> {
        let limits = self.limits;
        let mut time = limits.time_for(size_of(input)).max(least);
        if limits.is_judges_time {
            // On a busy machine the clock runs ahead of the processor.
            time = time * 3 / 2 + Duration::from_millis(500);
        }
        let mut run = self.program.run_fresh(input, time)?;
        if let Some(denial) = &run.denial {
            self.was_denied(denial);
        }
        self.measure(&mut run, size_of(input), least);
        Ok(run)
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
        self.note(topic, note);
    }

    fn measure(&self, run: &mut Run, size: usize, least: Duration) {
        let limits = self.limits;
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
                self.finished_in(size, run.elapsed);
                if run.ending == Ending::Exited(0) {
                    self.has_answered(size);
                }
            }
        }
        if let Some(file) = &run.redirected {
            let note = format!(
                "the program opens {file}, which a judge has only if the problem names it; it got the standard stream instead"
            );
            self.note("redirected", note);
        }
        if run.has_long_integers {
            let note = "the program converts an integer of more than 4300 digits, which Python refuses on some judges; \
                `sys.set_int_max_str_digits(0)` allows that";
            self.note("digits", note.into());
        }
    }
}
