//! A check on each subtask of a problem, and one outcome for each program.

use super::Options;
use super::sitting::{Roll, Sitting};
use crate::report::check::{Outcome, SubtaskOutcome};
use crate::report::titled;
use crate::setup::{Inputs, ProblemSpec, Setup, Subtask};
use banrye_engine::error::{Error, Result};
use banrye_engine::host::jobs;
use banrye_engine::judge::Verdict;

/// A subtask, or else what lies outside all of them.
pub struct Part {
    subtask: Option<Subtask>,
    pub sitting: Result<Sitting, String>,
}

/// What lies outside the subtasks comes first, so that the trusted program meets the samples.
pub fn hold(spec: ProblemSpec, options: &Options, roll: Roll) -> Result<Vec<Part>> {
    let mut whole = Inputs::load(&spec)?;
    let subtasks = if options.input.is_some() {
        Vec::new()
    } else {
        whole.subtasks()
    };
    let widest = subtasks.iter().rfind(|own| own.is_the_whole).cloned();
    let others = subtasks
        .iter()
        .filter(|own| Some(own.nth) != widest.as_ref().map(|it| it.nth));
    let mut waiting =
        Vec::from_iter(others.map(|own| (Some(own.clone()), whole.within(&spec, own.nth))));
    let is_grouped = whole.draft.is_none() && !subtasks.is_empty();
    if is_grouped {
        let groups = whole.package.subtasks().to_vec();
        whole
            .package
            .tests
            .retain(|test| !test.is_ignored && !groups.iter().any(|own| own.holds(&test.place)));
    }
    let (count, mut notes) = (waiting.len() + usize::from(!is_grouped), Vec::new());
    match is_grouped && whole.package.tests.is_empty() && spec.tests.is_none() {
        true => notes = whole.notes,
        false => waiting.insert(0, (widest, Ok(whole))),
    }
    let (total, mut parts) = (waiting.len() as f64, Vec::<Part>::new());
    for (subtask, inputs) in waiting {
        let (mut spec, mut options) = (spec.clone(), options.for_one_of(count));
        if let Some(own) = &subtask {
            let done = parts.len() as f64;
            jobs::enter_part(done / total..(done + 1.0) / total, &titled(&own.name));
            spec.saved.subtask = Some(own.name.clone()).filter(|_| !own.is_the_whole);
        } else if is_grouped {
            options.cases = Some(0);
        }
        let earlier = parts
            .iter()
            .rev()
            .find_map(|part| part.sitting.as_ref().ok());
        let earlier = earlier.filter(|it| !it.setup.has_special_answers);
        let sitting = match inputs
            .and_then(|inputs| Sitting::hold(Setup::of(inputs, spec)?, options, roll, earlier))
        {
            Err(error) if parts.is_empty() || matches!(error, Error::Interrupted) => {
                return Err(error);
            }
            sitting => sitting.map_err(|error| error.to_string()),
        };
        let is_over =
            jobs::interrupted() || sitting.as_ref().is_ok_and(|it| it.examinees.is_empty());
        parts.push(Part { subtask, sitting });
        if is_over {
            break;
        }
    }
    if let Some(Part {
        sitting: Ok(first), ..
    }) = parts.first_mut()
    {
        first.notes.extend(notes);
    }
    Ok(parts)
}

impl Part {
    pub fn outcome(&mut self, program: &str) -> Option<&mut Outcome> {
        let Sitting {
            examinees, absent, ..
        } = self.sitting.as_mut().ok()?;
        let mut all = examinees.iter_mut().map(|it| &mut it.outcome).chain(absent);
        all.find(|outcome| outcome.program == program)
    }

    fn row(&mut self, program: &str) -> SubtaskOutcome {
        let (name, points) = self
            .subtask
            .as_ref()
            .map_or((None, None), |own| (Some(own.name.clone()), own.points));
        let error = self.sitting.as_ref().err().cloned();
        let notes = self
            .sitting
            .as_ref()
            .map(|it| it.setup.notes.clone())
            .unwrap_or_default();
        let row = self.outcome(program).map_or(
            SubtaskOutcome {
                error,
                ..SubtaskOutcome::default()
            },
            |own| own.as_a_subtasks(),
        );
        SubtaskOutcome {
            name,
            points,
            notes: [notes, row.notes].concat(),
            ..row
        }
    }
}

/// The part whose outcome stands for a program: that with its smallest counterexample, or else one in
/// doubt, or else the widest. That outcome gets a row for each subtask.
pub fn sum_up(parts: &mut [Part], program: &str) -> usize {
    let mut order = Vec::from_iter(0..parts.len());
    order.sort_by_key(|&nth| {
        parts[nth]
            .subtask
            .as_ref()
            .map_or(usize::MAX, |own| own.nth)
    });
    let mut rows = Vec::from_iter(order.iter().map(|&nth| parts[nth].row(program)));
    let rank = |part: &mut Part| {
        let own = part.outcome(program)?;
        let size = own
            .failure
            .as_ref()
            .map(|it| (!own.doubts.is_empty(), banrye_choices::size_of(&it.input)));
        Some((
            size.is_none(),
            size,
            own.error.is_some(),
            std::cmp::Reverse(own.most_values),
        ))
    };
    let ranks = order
        .iter()
        .filter_map(|&nth| Some((rank(&mut parts[nth])?, nth)));
    let best = ranks
        .min_by_key(|(rank, _)| *rank)
        .map_or(0, |(_, nth)| nth);
    let broken_by = Vec::from_iter(
        parts
            .iter_mut()
            .filter_map(|part| Some(part.outcome(program)?.broken_by.clone())),
    );
    let subtask = parts[best].subtask.as_ref().map(|own| own.name.clone());
    if let Some(own) = parts[best]
        .outcome(program)
        .filter(|own| rows.len() > 1 && !own.is_trusted && own.verdict != Some(Verdict::Ce))
    {
        (own.cases, own.broken_by) = (
            rows.iter().map(|row| row.cases).sum(),
            broken_by.into_iter().flatten().collect(),
        );
        own.subtask = subtask.filter(|_| own.failure.is_some());
        if own.failure.is_none() && rows.iter().any(|row| row.verdict.is_none()) {
            own.verdict = None;
        }
        rows.retain(|row| row.name.is_some() || row.verdict != Some(Verdict::Ac));
        own.subtasks = rows;
    }
    best
}
