//! One case through a solution and its judge.

use std::time::Duration;

use banrye_choices::size_of;
use banrye_oracle::{Ending, Run};

use super::problem::{Answer, Problem};
use crate::error::{Error, Result};
use crate::exec::{Isolation, Patience, SizedInput, Solution};
use crate::judge::{Ruling, Symptom, Verdict, is_blank, same_tokens};
use crate::model::Basis;

/// One run on one case, judged.
#[derive(Clone)]
pub struct Trial {
    pub input: String,
    pub expected: Vec<u8>,
    pub run: Run,
    pub ruling: Ruling,
    /// Whether the ruling rests on no answer.
    pub is_self_evident: bool,
    /// Whether `expected` is an answer all the same.
    pub is_answered: bool,
    pub(super) isolation: Isolation,
    /// As it came, before `expected` was matched to the program's encoding.
    pub(super) answer: Answer,
}

impl Trial {
    pub fn symptom(&self) -> &Symptom {
        &self.ruling.symptom
    }

    pub fn verdict(&self) -> Verdict {
        self.ruling.symptom.verdict
    }

    pub fn has_other_states(&self) -> bool {
        self.run
            .states
            .zip(self.answer.states)
            .is_some_and(|(own, right)| own != right)
    }

    pub fn failed(&self) -> bool {
        self.verdict() != Verdict::Ac
    }
}

/// Tries one solution on a problem.
#[derive(Clone, Copy)]
pub struct Engine<'a> {
    pub(super) problem: Problem<'a>,
    pub(super) solution: &'a Solution,
}

impl<'a> Engine<'a> {
    pub fn new(problem: Problem<'a>, solution: &'a Solution) -> Self {
        Engine { problem, solution }
    }

    /// Tries a case the quick way, and again in a new process if that fails.
    pub fn confirmed(&self, input: &str) -> Result<Trial> {
        let trial = match self.quick(input, Patience::Searching) {
            Ok(trial) if !trial.failed() => trial,
            Ok(_) | Err(Error::Unanswered) => return self.fresh(input),
            Err(error) => return Err(error),
        };
        let is_due =
            is_shared(trial.isolation, &trial.answer) && self.solution.due_an_audit(1).count() > 0;
        if is_due { self.audit(trial) } else { Ok(trial) }
    }

    /// Tries the first of the cases the quick way, and as many more as it soon gets through. `None`
    /// stands for the very answer. A failure is only a suspicion until it is investigated.
    pub(super) fn search(
        &self,
        cases: &[SizedInput],
        answers: &[Answer],
        time: Duration,
    ) -> Result<Vec<Option<Box<Trial>>>> {
        let (runs, isolation) = self.solution.quick_row(cases, time)?;
        let audited = if is_shared(isolation, &answers[0]) {
            runs.len()
        } else {
            0
        };
        let audited = Vec::from_iter(self.solution.due_an_audit(audited));
        let is_checked = self.problem.judge.is_checker() || !self.problem.judge.needs_answers();
        let judged = |(nth, run): (usize, Run)| {
            let (answer, is_audited) = (&answers[nth], audited.contains(&nth));
            let is_plain = run.ending == Ending::Exited(0)
                && run.stderr.is_empty()
                && run.output_file.is_none();
            if is_plain
                && run.output() == answer.output
                && run.states == answer.states
                && !is_checked
                && !is_audited
            {
                return Ok(None);
            }
            let trial = self.judge(cases[nth].0, answer.clone(), run, isolation)?;
            Ok(Some(Box::new(if is_audited && !trial.failed() {
                self.audit(trial)?
            } else {
                trial
            })))
        };
        runs.into_iter().enumerate().map(judged).collect()
    }

    /// Leaked state can hide a failure as well as fake one, so some passes are run again.
    fn audit(&self, pass: Trial) -> Result<Trial> {
        let audit = match self.fresh(&pass.input) {
            Err(error) if matches!(error, Error::Unanswered) || self.problem.excuses(&error) => {
                return Ok(pass);
            }
            audit => audit?,
        };
        self.has_misled(&pass, &audit);
        if audit.failed() && audit.run.output() != pass.run.output() {
            self.solution.distrust(Isolation::Shared);
        }
        Ok(audit)
    }

    /// Whether the trusted program's resident process gave another answer than a fresh one. If so,
    /// its cases are kept further apart from now on.
    pub(super) fn has_misled(&self, quick: &Trial, fresh: &Trial) -> bool {
        let has_misled = quick.answer.isolation != Isolation::Fresh
            && (&quick.expected, quick.answer.states) != (&fresh.expected, fresh.answer.states);
        if let Some(trusted) = self.problem.trusted.filter(|_| has_misled) {
            trusted.distrust(quick.answer.isolation);
        }
        has_misled
    }

    pub fn quick(&self, input: &str, patience: Patience) -> Result<Trial> {
        let case = [(input, size_of(input))];
        let answer = self.problem.quick_answers(&case)?.swap_remove(0);
        let (mut runs, isolation) = self
            .solution
            .quick_row(&case, self.solution.patience(patience, case[0].1))?;
        let trial = self.judge(input, answer, runs.swap_remove(0), isolation)?;
        match self.problem.model.basis() == Basis::Draft || trial.verdict() == Verdict::Wa {
            true => self.vouched(trial),
            false => Ok(trial),
        }
    }

    /// Lets the trusted program have its say on a failure that rests on no answer, if it can.
    fn vouched(&self, mut trial: Trial) -> Result<Trial> {
        if trial.is_self_evident
            && trial.failed()
            && let Some(answer) = self.problem.answer_in_reach(&trial.input)?
        {
            let is_right = same_tokens(&answer, trial.run.output());
            if is_right
                && trial.verdict() == Verdict::Wa
                && trial.symptom().cause != Symptom::UNSTEADY
            {
                trial.ruling.symptom = Symptom::plain(Verdict::Ac);
            }
            (trial.expected, trial.is_answered) = (answer, true);
        }
        Ok(trial)
    }

    /// Tries a case as a judge would: in a new process, with the whole time limit.
    pub fn fresh(&self, input: &str) -> Result<Trial> {
        self.fresh_against(input, self.problem.fresh_answer(input)?)
    }

    pub(super) fn fresh_against(&self, input: &str, answer: Answer) -> Result<Trial> {
        self.judge_fresh(input, answer, self.fresh_run(input)?)
    }

    pub(super) fn fresh_run(&self, input: &str) -> Result<Run> {
        let (limits, size) = (self.solution.limits, size_of(input));
        // This machine may be slower than the judge's. The trusted program shows by how much, if it can.
        let trusted = self
            .problem
            .trusted
            .filter(|trusted| size <= 2 * trusted.largest());
        let least = match trusted {
            _ if !limits.is_judges_time => Duration::ZERO,
            Some(trusted) => 2 * trusted.slowest_up_to(size),
            None if self.problem.knows(input) => Duration::ZERO,
            None => 2 * limits.time_for(size),
        };
        self.solution.fresh_allowing(input, least)
    }

    pub(super) fn judge_fresh(&self, input: &str, answer: Answer, run: Run) -> Result<Trial> {
        let trial = self.vouched(self.judge(input, answer, run, Isolation::Fresh)?)?;
        if trial.failed() {
            trial.run.unless_denied("the program")?;
            // Its answers may be wrong for want of a file, though it has not complained.
            if let Some(denial) = self.problem.trusted.and_then(Solution::missed_input) {
                return Err(Error::Confined(
                    denial.as_cause_of("the comparison with the trusted program"),
                ));
            }
        }
        Ok(trial)
    }

    fn judge(
        &self,
        input: &str,
        answer: Answer,
        mut run: Run,
        isolation: Isolation,
    ) -> Result<Trial> {
        let is_answered = self.problem.judge.needs_answers();
        if is_answered && is_blank(&answer.output) && !self.problem.judge.is_checker() {
            run.prefer_silence();
        }
        let (problem, author) = (self.problem, Some(self.solution));
        let expected = match is_answered {
            true => problem.answer_for(input, answer.output.clone(), author, run.output()),
            false => Vec::new(),
        };
        let ruling = self.problem.judge.rule(input, &expected, &run)?;

        // A case that was cut short, or whose answer is empty, shows nothing of where the output goes.
        if run.ending == Ending::Exited(0) && !is_blank(&expected) {
            self.solution.note_output_file(&run);
        }
        let mut trial = Trial {
            ruling,
            is_self_evident: !is_answered,
            is_answered,
            input: input.to_owned(),
            expected,
            run,
            isolation,
            answer,
        };
        if !trial.failed() && trial.has_other_states() {
            trial.ruling.symptom.verdict = Verdict::Wa;
        }
        Ok(trial)
    }
}

fn is_shared(run: Isolation, answer: &Answer) -> bool {
    [run, answer.isolation].contains(&Isolation::Shared)
}
