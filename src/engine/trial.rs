//! One case through a solution and its judge.

use banrye_choices::size_of;
use banrye_oracle::{Ending, Run};

use super::Problem;
use crate::error::{Error, Result};
use crate::exec::{Executor, IdleWork, Isolation, Patience, Solution};
use crate::judge::{Ruling, Symptom, Verdict, is_blank};

/// One run on one case, judged.
#[derive(Clone)]
pub struct Trial {
    pub input: String,
    pub expected: Vec<u8>,
    pub run: Run,
    pub ruling: Ruling,
    pub(super) isolation: Isolation,
    /// That of the run which gave the expected answer.
    pub(super) answer_isolation: Isolation,
}

impl Trial {
    pub fn symptom(&self) -> &Symptom {
        &self.ruling.symptom
    }

    pub fn verdict(&self) -> Verdict {
        self.ruling.symptom.verdict
    }

    pub fn failed(&self) -> bool {
        self.verdict() != Verdict::Ac
    }
}

/// One job's means of trying a solution on a problem.
pub struct Engine<'a> {
    pub(super) problem: Problem<'a>,
    pub(super) tested: Executor<'a>,
    trusted: Option<Executor<'a>>,
    /// That of the latest quick answer.
    answer_isolation: Isolation,
}

impl<'a> Engine<'a> {
    pub fn new(problem: Problem<'a>, tested: &'a Solution) -> Self {
        Engine {
            problem,
            tested: Executor::new(tested),
            trusted: problem.trusted().map(Executor::new),
            answer_isolation: Isolation::Fresh,
        }
    }

    pub fn with_idle_work(mut self, work: &'a dyn IdleWork) -> Self {
        self.tested.idle_work = Some(work);
        self
    }

    /// Tries a case the quick way. A failure is only a suspicion until it is investigated.
    pub fn search(&mut self, input: &str) -> Result<Trial> {
        let expected = self.quick_answer(input)?;
        self.search_against(input, expected)
    }

    pub(super) fn quick_answer(&mut self, input: &str) -> Result<Vec<u8>> {
        self.answer_isolation = self
            .problem
            .trusted()
            .map_or(Isolation::Fresh, Solution::isolation);
        self.problem.answer(input, self.trusted.as_mut())
    }

    pub(super) fn search_against(&mut self, input: &str, expected: Vec<u8>) -> Result<Trial> {
        let trial = self.quick_against(input, expected, Patience::Searching)?;
        let solution = self.tested.solution;
        // Leaked state can hide a failure as well as fake one, so some passes are run again.
        let is_shared = [trial.isolation, trial.answer_isolation].contains(&Isolation::Shared);
        if trial.failed() || !is_shared || !solution.is_due_an_audit() {
            return Ok(trial);
        }
        let audit = match self.fresh(input) {
            Err(error) if matches!(error, Error::Unanswered) || self.problem.excuses(&error) => {
                return Ok(trial);
            }
            audit => audit?,
        };
        self.has_misled(&trial, &audit);
        if audit.failed() && audit.run.output() != trial.run.output() {
            solution.distrust(Isolation::Shared);
        }
        Ok(audit)
    }

    /// Whether the trusted program's resident process gave another answer than a fresh one. If so,
    /// its cases are kept further apart from now on.
    pub(super) fn has_misled(&self, quick: &Trial, fresh: &Trial) -> bool {
        let has_misled =
            quick.answer_isolation != Isolation::Fresh && quick.expected != fresh.expected;
        if let Some(trusted) = self.problem.trusted().filter(|_| has_misled) {
            trusted.distrust(quick.answer_isolation);
        }
        has_misled
    }

    pub fn quick(&mut self, input: &str, patience: Patience) -> Result<Trial> {
        let expected = self.quick_answer(input)?;
        self.quick_against(input, expected, patience)
    }

    fn quick_against(
        &mut self,
        input: &str,
        expected: Vec<u8>,
        patience: Patience,
    ) -> Result<Trial> {
        let time = self.tested.solution.patience(patience, size_of(input));
        let (run, isolation) = self.tested.quick(input, time)?;
        Ok(Trial {
            answer_isolation: self.answer_isolation,
            ..self.judge(input, expected, run, isolation)?
        })
    }

    /// Tries a case as a judge would: in a new process, with the whole time limit.
    pub fn fresh(&self, input: &str) -> Result<Trial> {
        self.fresh_against(input, self.problem.answer(input, None)?)
    }

    pub(super) fn fresh_against(&self, input: &str, expected: Vec<u8>) -> Result<Trial> {
        // This machine may be slower than the judge's, and the trusted program shows by how much.
        let trusted = self
            .problem
            .trusted()
            .filter(|_| self.tested.solution.limits.is_judges_time);
        let least = trusted.map(|trusted| 2 * trusted.slowest_up_to(size_of(input)));
        let run = self
            .tested
            .fresh_allowing(input, least.unwrap_or_default())?;
        let trial = self.judge(input, expected, run, Isolation::Fresh)?;
        if trial.failed() {
            trial.run.unless_denied("the program")?;
            // Its answers may be wrong for want of a file, though it has not complained.
            if let Some(denial) = self.problem.trusted().and_then(Solution::missed_input) {
                return Err(Error::Confined(
                    denial.as_cause_of("the comparison with the trusted program"),
                ));
            }
        }
        Ok(trial)
    }

    /// What the solution prints, if it runs to its end.
    pub fn output_of(&self, input: &str) -> Option<String> {
        let run = self.tested.fresh(input).ok()?;
        (run.ending == Ending::Exited(0)).then_some(run.stdout)
    }

    fn judge(
        &self,
        input: &str,
        expected: Vec<u8>,
        mut run: Run,
        isolation: Isolation,
    ) -> Result<Trial> {
        if is_blank(&expected) && !self.problem.judge.is_checker() {
            run.prefer_silence();
        }
        let author = Some(self.tested.solution);
        let expected = self
            .problem
            .answer_for(input, expected, author, run.output());
        let ruling = self.problem.judge.rule(input, &expected, &run)?;
        // A case that was cut short, or whose answer is empty, shows nothing of where the output goes.
        if run.ending == Ending::Exited(0) && !is_blank(&expected) {
            self.tested.note_output_file(&run);
        }
        Ok(Trial {
            ruling,
            input: input.to_owned(),
            expected,
            run,
            isolation,
            answer_isolation: Isolation::Fresh,
        })
    }
}
