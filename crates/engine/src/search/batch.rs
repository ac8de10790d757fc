//! Runs a batch of cases through the programs of a sweep, and counts what was compared.

use std::time::Duration;

use banrye_choices::size_of;

use super::problem::Answer;
use super::queue::Next;
use super::{Digest, Engine, Problem, Search, Source, Sweep, Trial};
use crate::error::{Error, Result};
use crate::exec::{Pace, Patience, SizedInput, Solution};
use crate::host::jobs::{Stop, lock};
use crate::judge::{Nobody, Verdict};
use crate::model::Basis;
use crate::model::schedule::Request;

/// Each costs a second, so after these the search backs off as it does for a slow program.
const MOST_EXCUSED_HANGS: u64 = 4;
const FORM_ANSWERS: u64 = 1000;
/// Any trusted program must get through a case of this size.
const BRUTE_SIZE: usize = 16;
const MOST_HISTORY_BYTES: usize = 32 << 20;

/// What a slow program may take on a large case before it gets smaller ones, where sizes are open.
const SLOW_PROGRAMS_TIME: Duration = Duration::from_secs(2);

/// A failure that is yet to be investigated.
pub struct Suspect<'a> {
    pub engine: Engine<'a>,
    pub trial: Trial,
    pub place: u64,
    pub index: Option<u64>,
}

impl<'a> Suspect<'a> {
    fn on(case: &Next, engine: Engine<'a>, trial: Trial) -> Self {
        Suspect {
            engine,
            trial,
            place: case.place,
            index: case.source.index(),
        }
    }
}

impl Search<'_> {
    /// Up to the first case that shows a new fault. Those after it stay in the batch.
    pub(super) fn try_batch<'w>(
        &'w self,
        sweep: Sweep<'w>,
        batch: &mut Vec<Next>,
        stop: &Stop,
    ) -> Result<Vec<Suspect<'w>>> {
        loop {
            let (done, suspects) = match self.answers(sweep, batch) {
                Ok(answers) => self.try_answered(sweep, batch, &answers)?,
                Err(error) => (1, self.without_an_answer(sweep, &batch[0], error)?),
            };
            batch.drain(..done);
            // Those that were done may have shown that the others are out of reach.
            batch.retain(|case| self.is_within_reach(case, !matches!(sweep, Sweep::Every(_))));
            if !suspects.is_empty()
                || batch.is_empty()
                || stop.requested()
                || self.is_cut_off()
                || self.has_retired(sweep.programs())
            {
                return Ok(suspects);
            }
        }
    }

    pub(super) fn is_within_reach(&self, case: &Next, is_owed: bool) -> bool {
        matches!(case.source, Source::Given(_))
            || lock(&self.reach).admits(case.sized(), self.options.started.elapsed(), is_owed)
    }

    fn problem_of<'w>(&'w self, sweep: Sweep<'w>) -> Problem<'w> {
        match sweep {
            Sweep::Extra(_, judge) => Problem {
                judge,
                ..self.problem
            },
            _ => self.problem,
        }
    }

    fn answers(&self, sweep: Sweep, batch: &[Next]) -> Result<Vec<Answer>> {
        let cases = Vec::from_iter(batch.iter().map(Next::sized));
        let answers = match (
            self.problem_of(sweep).quick_answers(&cases),
            batch[0].source,
        ) {
            // An input that the user chose is worth the wait.
            (Err(Error::Unanswered), Source::Given(input)) => {
                vec![self.problem.fresh_answer(input)?]
            }
            (answers, _) => answers?,
        };
        let mut reach = lock(&self.reach);
        for (answer, &(_, size)) in answers
            .iter()
            .zip(&cases)
            .filter(|(answer, _)| !answer.elapsed.is_zero())
        {
            reach.answered(size, answer.elapsed);
        }
        Ok(answers)
    }

    fn without_an_answer<'w>(
        &'w self,
        sweep: Sweep<'w>,
        case: &Next,
        error: Error,
    ) -> Result<Vec<Suspect<'w>>> {
        match (&error, sweep, self.problem.trusted) {
            (Error::Unanswered, ..) => self.unanswered(&case.input),
            _ if self.problem.excuses(&error) && !matches!(case.source, Source::Given(_)) => {
                lock(&self.statistics).illegal += 1
            }
            // Another input may still show a fault.
            (Error::Harness(why), _, Some(trusted))
                if trusted.may_abstain && !matches!(case.source, Source::Given(_)) =>
            {
                let mut statistics = lock(&self.statistics);
                statistics.illegal += 1;
                statistics.interactor_failure.get_or_insert(why.clone());
            }
            (Error::TrustedFails { .. }, Sweep::Every(_), Some(trusted)) => {
                let engine = Engine::new(
                    Problem {
                        trusted: None,
                        judge: &Nobody,
                        ..self.problem
                    },
                    trusted,
                );
                let trial = engine.quick(&case.input, Patience::Whole)?;
                self.count(
                    sweep,
                    std::slice::from_ref(case),
                    std::slice::from_ref(&trial.answer),
                );
                if !self.faults.hit(trusted, trial.symptom()) {
                    return Ok(vec![Suspect::on(case, engine, trial)]);
                }
            }
            // A brute force has small arrays, or refuses a large input outright.
            (Error::TrustedFails { .. }, _, Some(trusted))
                if case.size.total() > trusted.largest().max(BRUTE_SIZE)
                    && trusted.largest() > 0
                    && !matches!(case.source, Source::Given(_)) =>
            {
                lock(&self.statistics).first_crash.get_or_insert(case.size);
                lock(&self.reach).unanswered(&case.input);
            }
            _ => return Err(error),
        }
        Ok(Vec::new())
    }

    /// How many of the cases are done, and the suspects on the last of those.
    fn try_answered<'w>(
        &'w self,
        sweep: Sweep<'w>,
        batch: &[Next],
        answers: &[Answer],
    ) -> Result<(usize, Vec<Suspect<'w>>)> {
        let mut cases = Vec::from_iter(batch.iter().take(answers.len()).map(Next::sized));
        let problem = self.problem_of(sweep);
        let mut trials = Vec::new();
        let mut waiting = sweep.programs();
        waiting.retain(|program| !self.faults.is_retired(program));
        // The solvers of one role come in their order, so that their fault counts once.
        let next = |waiting: &mut Vec<&'w Solution>| match sweep.is_of_a_class() {
            true => Solution::take_free(waiting, |it| it),
            false => (!waiting.is_empty()).then(|| waiting.remove(0)),
        };
        while let Some(program) = next(&mut waiting) {
            let engine = Engine::new(problem, program);
            let row = match self.row(engine, &cases, answers) {
                Ok(Some(row)) => row,
                Ok(None) => return Ok((1, Vec::new())),
                Err(error) => {
                    self.set_aside(sweep, program, error)?;
                    continue;
                }
            };
            cases.truncate(row.len());
            trials.extend(
                row.into_iter()
                    .enumerate()
                    .filter_map(|(nth, trial)| Some((nth, engine, *trial?))),
            );
        }
        trials.sort_by_key(|&(nth, ..)| nth);
        let (mut suspects, mut last_failed) = (Vec::new(), None);
        for (nth, engine, trial) in trials {
            if nth >= cases.len() {
                break;
            } else if !trial.failed() {
                self.remark_on(sweep, &trial);
            } else if last_failed.replace((nth, engine.solution.identity()))
                != Some((nth, engine.solution.identity()))
                && !self.faults.hit(engine.solution, trial.symptom())
            {
                cases.truncate(nth + 1);
                suspects.push(Suspect::on(&batch[nth], engine, trial));
            }
        }
        self.count(sweep, &batch[..cases.len()], answers);
        Ok((cases.len(), suspects))
    }

    /// One program's trials. `None` if the first case is beyond its reach.
    fn row(
        &self,
        engine: Engine,
        cases: &[SizedInput],
        answers: &[Answer],
    ) -> Result<Option<Vec<Option<Box<Trial>>>>> {
        let largest = cases.iter().map(|case| case.1).max().unwrap_or(0);
        let mut time = engine.solution.patience(Patience::Searching, largest);
        let has_open_sizes = self
            .problem
            .model
            .planned_size(Request::for_index(0))
            .is_some();
        let may_be_slow =
            engine.solution.pace == Pace::Unhurried && has_open_sizes && largest >= 100;
        if may_be_slow {
            time = time.min(SLOW_PROGRAMS_TIME);
        }
        let row = engine.search(cases, answers, time)?;
        if may_be_slow
            && row[0]
                .as_ref()
                .is_some_and(|trial| trial.verdict() == Verdict::Tle)
        {
            self.unanswered(cases[0].0);
            return Ok(None);
        }
        Ok(Some(row))
    }

    fn remark_on(&self, sweep: Sweep, pass: &Trial) {
        let mut statistics = lock(&self.statistics);
        if statistics.remark.is_none() && matches!(sweep, Sweep::Main(_) | Sweep::Owed(_)) {
            statistics.remark = self.problem.judge.remark(&pass.expected, pass.run.output());
        }
    }

    pub(super) fn unanswered(&self, input: &str) {
        let (size, mut statistics) = (size_of(input), lock(&self.statistics));
        // It has answered as much before, so this is a hang and not the cost of the size.
        if self.problem.model.basis() == Basis::Draft
            && size <= statistics.largest.total()
            && statistics.hangs < MOST_EXCUSED_HANGS
        {
            statistics.hangs += 1;
            statistics.illegal += 1;
            return;
        }
        statistics.unanswered += 1;
        statistics.largest_unanswered = statistics.largest_unanswered.max(size);
        drop(statistics);
        lock(&self.reach).unanswered(input);
    }

    fn count(&self, sweep: Sweep, cases: &[Next], answers: &[Answer]) {
        if let Sweep::Extra(..) = sweep {
            return;
        }
        let mut digest = Digest::default();
        for (case, answer) in cases.iter().zip(answers) {
            digest += Digest::of(&case.input, &answer.output);
            if let Some(seeds) = self
                .options
                .seeds
                .filter(|_| !matches!(case.source, Source::Guided(..)))
            {
                seeds.add(&case.input);
            }
        }
        let mut statistics = lock(&self.statistics);
        statistics.digest += digest;
        for (case, answer) in cases.iter().zip(answers) {
            statistics.compared(&answer.output, case.size, case.source);
            if statistics.cases <= FORM_ANSWERS && !matches!(sweep, Sweep::Every(_)) {
                statistics.form.learn(&answer.output);
            }
        }
        drop(statistics);
        if !matches!(sweep, Sweep::Every(_)) {
            let answered = cases.iter().zip(answers);
            answered.for_each(|(case, answer)| self.remember(case, &answer.output));
        }
    }

    /// For a repair to be tried on, and for what an AC says that it covers.
    fn remember(
        &self,
        Next {
            input,
            size,
            source,
            ..
        }: &Next,
        answer: &[u8],
    ) {
        let (mut history, bytes) = (lock(&self.history), input.len() + answer.len() + 100);
        if self.problem.judge.needs_answers()
            && !matches!(source, Source::Given(_))
            && history.bytes + bytes < MOST_HISTORY_BYTES
        {
            history.bytes += bytes;
            history.cases.push((input.clone(), answer.to_vec()));
        }
        drop(history);
        let statistics = lock(&self.statistics);
        // Small cases meet all the limits that they can early on.
        if statistics.unmet_limits() > 0
            && (statistics.cases <= 2000 || !self.options.small && size.total() > 60)
        {
            drop(statistics);
            let met = self.problem.model.limits(input);
            lock(&self.statistics).meet_limits(&met);
        }
    }
}
