//! The order of a check's search. It goes on for as long as any program stands.

use std::ops::ControlFlow::Continue;
use std::time::{Duration, Instant};

use banrye_choices::Killer;
use banrye_engine::error::Result;
use banrye_engine::exec::Solution;
use banrye_engine::host::jobs::{self, Background, lock};
use banrye_engine::judge::{Nobody, Premises};
use banrye_engine::model::schedule::{FULL_SIZE, Request, Scale};
use banrye_engine::search::{Guide, Search, Source, Sources, Stage, Sweep};
use banrye_explain::{Inspection, killers_invited_by};
use itertools::Itertools;

use super::candidate::Candidate;
use super::examine::Examination;
use super::onward::{FIRST_TURNS_TIME, Onward};
use crate::report::check::Unanswered;

/// The guided turns that come before the largest cases.
const FIRST_TURNS: usize = 200;
/// However long the largest cases take, the default budget leaves the last stage this much.
const LEAST_ONWARD_TIME: Duration = Duration::from_secs(4);
/// What of that goes to cases beyond the trusted program's reach.
const UNAIDED_ONWARD_TIME: Duration = Duration::from_millis(1500);
/// What each inspection may spend on cases that are not of the largest size.
const INSPECTION_TIME: Duration = Duration::from_secs(3);
/// Each costs a new process, so there are only so many cases of these kinds, for so long.
const AUDITED_CASES: usize = 16;
const RERUNS: (usize, Duration) = (60, Duration::from_secs(1));
/// The hard shapes that the slow builds get at the largest size: the highest, random and lowest values.
const INSPECTED_SHAPES: [usize; 3] = [0, 1, 4];

/// The programs of a class get down to this part of those times each.
const MOST_SHARERS: usize = 6;

pub(super) type Cases<'a> = Box<dyn Iterator<Item = Source<'a>> + Send + 'a>;

/// A check from the end of its small cases on.
struct Stages<'a, 'b> {
    examination: &'a Examination<'a>,
    class: Class<'a, 'b>,
    premises: &'a Premises,
    /// For the cases that nobody can answer.
    unaided: &'a Search<'a>,
}

#[derive(Clone, Copy)]
struct Class<'a, 'b> {
    all: &'a [Candidate<'b>],
    compared: &'a Search<'a>,
}

impl<'a, 'b> Class<'a, 'b> {
    fn standing(self) -> impl Iterator<Item = &'a Candidate<'b>> {
        self.all.iter().filter(|it| it.stands())
    }

    fn solutions(self) -> Vec<&'b Solution> {
        self.standing().map(|it| it.solution).collect()
    }

    fn cases(self) -> u64 {
        lock(&self.compared.statistics).cases
    }

    /// Runs the cases through all that stand, or just those cases that are owed.
    fn sweep(self, search: &Search, only_owed: bool, sources: Sources) -> Result<()> {
        let solutions = self.solutions();
        let sweep = if only_owed {
            Sweep::Owed(&solutions)
        } else {
            Sweep::Main(&solutions)
        };
        if solutions.is_empty() {
            return Ok(());
        }
        let ended = search.run(sweep, sources, &mut |solution, finding| {
            let own = self
                .all
                .iter()
                .find(|it| std::ptr::eq(it.solution, solution));
            if let Some(own) = own {
                own.meet(Ok(finding), self.cases());
            }
            Ok(Continue(()))
        });
        for own in self.standing() {
            own.take(
                search.take_error(own.solution).map_or(Ok(None), Err),
                self.cases(),
            )?;
        }
        // What goes wrong with the last one that stands must not cost the others their verdicts.
        match &Vec::from_iter(self.standing())[..] {
            [last] => last.take(ended.map(|()| None), self.cases()),
            _ => ended,
        }
    }
}

impl<'a> Examination<'a> {
    /// Gives what ran with no answer to compare, and what is to be said of that.
    pub(super) fn search<'s>(
        &self,
        compared: &Search,
        all: &'s [Candidate],
        background: &Background<'s, '_>,
    ) -> Result<(Option<Unanswered>, Vec<String>)> {
        let class = Class { all, compared };
        self.opening(class)?;
        let Some(first) = class.standing().next() else {
            return Ok(Default::default());
        };
        // Most faults have shown by now, with no build in their way.
        let standing = move || all.iter().filter(|it| it.stands());
        let build = move |inspection| {
            move || standing().for_each(|it| _ = it.builds.inspector.build(inspection))
        };
        background.start(build(Inspection::Sanitizer));
        if self.generates() && !self.options.small {
            background.start(move || standing().for_each(|it| _ = it.builds.guide()));
        }
        let mut premises = compared.premises(first.solution, &self.given.tests)?;
        // That check runs one program again, so a class cannot share it.
        premises.has_independent_tests &= standing().count() == 1;
        for source in standing().filter_map(|it| it.builds.source.as_ref()) {
            premises.form.heed_source(&source.text());
        }
        standing().for_each(|it| lock(&it.record).premises = Some(premises.clone()));
        let judge = first.builds.inspector.unaided(first.solution, &premises);
        let unaided = &compared.beside(&judge);
        let ended = Stages {
            examination: self,
            class,
            premises: &premises,
            unaided,
        }
        .run(&|| background.start(build(Inspection::Wider)));
        let checks = [Inspection::Unaided.name()]
            .into_iter()
            .chain(judge.checks());
        let notes = self
            .problem
            .trusted
            .is_none()
            .then(|| unaided.notes(&[], ""));
        let unanswered = Unanswered::of(&lock(&unaided.statistics), checks.collect());
        ended.map(|()| (unanswered, notes.unwrap_or_default()))
    }

    fn opening(&self, class: Class) -> Result<()> {
        let (compared, unaided) = (class.compared, class.compared.beside(&Nobody));
        let earlier = self.given.unanswered.iter();
        class.sweep(
            &unaided,
            false,
            &mut earlier.map(|input| Source::Given(input)),
        )?;
        let first = || {
            let small = self
                .cases(Stage::Small)
                .filter(|_| self.problem.trusted.is_some());
            self.given.all().map(Source::Given).chain(small)
        };
        let entered = class.standing().collect_vec();
        Solution::unaudited(&class.solutions(), || {
            class.sweep(compared, false, &mut first())
        })?;
        for own in entered {
            let crash = match &lock(&own.record).fate {
                Some(Ok(found)) => (found.trial.run.ending != banrye_oracle::Ending::Exited(0))
                    .then(|| found.original.clone()),
                _ => None,
            };
            // A crash needs no answer to be shrunk.
            if let Some(input) =
                crash.filter(|_| self.problem.trusted.is_none() && self.may_go_unaided())
            {
                let again = unaided.first(
                    Sweep::Main(&[own.solution]),
                    &mut [Source::Given(&input)].into_iter(),
                );
                own.take(again, class.cases())?;
            } else if own.stands() && own.solution.program.shares_state() && class.cases() > 0 {
                let sweep = Sweep::Extra(own.solution, self.problem.judge);
                own.take(
                    compared.first(sweep, &mut first().take(AUDITED_CASES)),
                    class.cases(),
                )?;
            }
        }
        Ok(())
    }

    pub(super) fn cases(&self, stage: Stage) -> Cases<'a> {
        let (small, most) = (
            self.options.small,
            if self.generates() { usize::MAX } else { 0 },
        );
        let indices = stage.indices(self.problem.model).take(most);
        let wanted =
            indices.filter(move |&index| !small || Request::for_index(index).scale == Scale::Tiny);
        Box::new(wanted.map(Source::Generated))
    }
}

impl<'a> Stages<'a, '_> {
    /// Whether there are cases that nobody can answer.
    fn is_unaided(&self) -> bool {
        let has_answers = self.examination.problem.trusted.is_some()
            && !lock(&self.class.compared.reach).is_limited();
        !has_answers && self.examination.may_go_unaided()
    }

    /// The search that gets the cases which only one needs to.
    fn lead(&self) -> &'a Search<'a> {
        match self.examination.problem.trusted {
            Some(_) => self.class.compared,
            None => self.unaided,
        }
    }

    /// Under `--cases`, how long a build takes must not change what runs.
    fn guides(&self) -> Vec<&'a Guide<'a>> {
        let Examination { options, .. } = self.examination;
        let guides = self.class.standing().filter_map(|own| match options.cases {
            _ if !self.examination.generates() || options.small => None,
            Some(_) => own.builds.guide(),
            None => own.builds.guide_if_ready(),
        });
        guides.filter(|guide| guide.can_steer()).collect()
    }

    /// As far as the trusted program reaches, and then all of it without one.
    fn stage(&self, stage: Stage) -> Result<()> {
        let sweep = |search| {
            self.class.sweep(
                search,
                stage == Stage::Owed,
                &mut self.examination.cases(stage),
            )
        };
        if self.examination.problem.trusted.is_some() {
            sweep(self.class.compared)?;
        }
        if self.is_unaided() {
            sweep(self.unaided)
        } else {
            Ok(())
        }
    }

    fn earlier(&self) -> impl Iterator<Item = Source<'a>> + use<'a> {
        let inputs = self.examination.given.unanswered.iter();
        inputs.map(|input| Source::Given(input))
    }

    /// The cases that come in so long, or under `--cases` all of them.
    fn for_a_while<I: Iterator>(
        &self,
        time: Duration,
        cases: I,
    ) -> impl Iterator<Item = I::Item> + use<I> {
        let options = self.examination.options;
        jobs::within(
            if options.cases.is_some() {
                Duration::MAX
            } else {
                time.mul_f64(options.share.min(1.0))
            },
            cases,
        )
    }

    fn is_over(&self) -> bool {
        self.class.standing().next().is_none()
    }

    fn run(&self, start_wider_builds: &dyn Fn()) -> Result<()> {
        let (examination, class, lead) = (self.examination, self.class, self.lead());
        let options = examination.options;
        if self.is_unaided() {
            start_wider_builds();
            class.sweep(
                self.unaided,
                false,
                &mut self.earlier().chain(examination.cases(Stage::Small)),
            )?;
        }
        self.up_to_the_largest()?;
        let mut onward = Onward::new(examination, &class.solutions());
        if options.cases.is_none() {
            let is_building = || {
                class
                    .standing()
                    .any(|it| !it.builds.inspector.is_built(Inspection::Sanitizer))
            };
            class.sweep(
                lead,
                false,
                &mut std::iter::from_fn(|| is_building().then(|| onward.next(&self.guides()))?),
            )?;
        }
        let sharers = class.standing().count().min(MOST_SHARERS) as u32;
        class
            .standing()
            .try_for_each(|own| self.inspections(own, sharers))?;
        if examination.generates() && !options.small && options.guided {
            lead.keep_time(LEAST_ONWARD_TIME);
        }
        if self.is_unaided() && examination.problem.trusted.is_some() {
            let mut onward = Onward::new(examination, &class.solutions());
            let beyond = std::iter::from_fn(|| onward.next(&[]));
            class.sweep(
                self.unaided,
                false,
                &mut self.for_a_while(UNAIDED_ONWARD_TIME, beyond),
            )?;
        }
        let guides = || {
            if lead.is_spent() {
                Vec::new()
            } else {
                self.guides()
            }
        };
        class.sweep(
            lead,
            false,
            &mut std::iter::from_fn(|| onward.next(&guides())),
        )
    }

    fn up_to_the_largest(&self) -> Result<()> {
        let (examination, lead) = (self.examination, self.lead());
        let sources = self
            .class
            .standing()
            .filter_map(|it| it.builds.source.as_ref());
        let killers = sources
            .flat_map(killers_invited_by)
            .unique_by(|&killer| killer as usize)
            .collect_vec();
        let killing = |is_small: bool| {
            let own = killers
                .iter()
                .filter(move |&&killer| is_small == (killer == Killer::Precision));
            own.map(|&killer| Stage::Killing(killer))
        };
        for stage in killing(true).chain([Stage::Middle, Stage::Shaped { is_full: false }]) {
            self.stage(stage)?;
        }
        if !lead.is_spent() {
            let guides = lead.meanwhile(|| self.guides());
            let turns = guides
                .into_iter()
                .cycle()
                .take(FIRST_TURNS)
                .map(Source::Guided);
            self.class
                .sweep(lead, false, &mut self.for_a_while(FIRST_TURNS_TIME, turns))?;
        }
        // Colliding keys come second, so that they are the cause only where nothing plainer is.
        let largest = std::iter::once(Stage::Shaped { is_full: true }).chain(killing(false));
        for stage in largest.chain([Stage::Growth, Stage::Owed]) {
            self.stage(stage)?;
        }
        if !examination.generates()
            || examination.options.small
            || lead.is_cut_off()
            || self.is_over()
        {
            return Ok(());
        }
        lead.meanwhile(|| jobs::map(&examination.setup.model.generators, |it| it.tool().is_ok()));
        self.stage(Stage::Programs)
    }

    /// Some of each scale, for a build that is slow.
    fn inspected(&self) -> Cases<'a> {
        let cases = |stage| self.examination.cases(stage);
        let full = cases(Stage::Shaped { is_full: true }).enumerate();
        let full = full.filter_map(|(nth, case)| INSPECTED_SHAPES.contains(&nth).then_some(case));
        let given = self.examination.given.all().map(Source::Given);
        let made = cases(Stage::Boundary).chain(cases(Stage::Shaped { is_full: false }));
        Box::new(given.chain(self.earlier()).chain(made).chain(full))
    }

    fn inspections(&self, own: &Candidate, sharers: u32) -> Result<()> {
        let inspect = |inspection, sources: Sources| {
            self.inspect(own, inspection, sources, INSPECTION_TIME / sharers)
        };
        inspect(Inspection::Sanitizer, &mut self.inspected())?;
        if !self.is_unaided() {
            return Ok(());
        }
        inspect(Inspection::Wider, &mut self.inspected())?;
        let counted = self.examination.options.cases;
        let most = counted.map_or(RERUNS.0, |cases| RERUNS.0.min(1 + cases as usize / 8));
        let small = self
            .earlier()
            .chain(self.examination.cases(Stage::Small).step_by(2));
        inspect(
            Inspection::Rerun,
            &mut self.for_a_while(RERUNS.1 / sharers, small.take(most)),
        )
    }

    fn inspect(
        &self,
        own: &Candidate,
        inspection: Inspection,
        sources: Sources,
        time: Duration,
    ) -> Result<()> {
        // Where sizes are guessed, none beyond the trusted program's is known to be legal.
        let search = if self.examination.may_go_unaided() {
            self.unaided
        } else {
            self.class.compared
        };
        let (inspector, mut started) = (&own.builds.inspector, None);
        let Examination {
            options, problem, ..
        } = self.examination;
        let is_large =
            |index| problem.model.planned_size(Request::for_index(index)) >= Some(FULL_SIZE);
        let sources: Sources = &mut sources.filter(|&source| match source {
            Source::Generated(index) if options.cases.is_none() && !is_large(index) => {
                started.get_or_insert_with(Instant::now).elapsed() < time
            }
            _ => true,
        });
        let finding = match search.is_cut_off() {
            _ if !own.stands() => return Ok(()),
            true => Ok(inspector.applies(inspection).then_some(None)),
            false => inspector.first(inspection, (search, sources), own.solution, self.premises),
        };
        match finding {
            Ok(Some(None)) if search.is_cut_off() => lock(&own.record)
                .cut_off
                .push(format!("the whole pass with {}", inspection.name())),
            Ok(Some(None)) => lock(&own.record).done.push(inspection.name()),
            finding => own.take(finding.map(Option::flatten), self.class.cases())?,
        }
        Ok(())
    }
}
