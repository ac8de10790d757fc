//! The order of a check's search.

use std::time::{Duration, Instant};

use banrye_choices::Killer;
use banrye_engine::error::Result;

use banrye_engine::host::jobs::{self, Background, lock};
use banrye_engine::judge::{Nobody, Premises};
use banrye_engine::model::schedule::{FULL_SIZE, Request, Scale};
use banrye_engine::search::{Finding, Guide, Search, Source, Sources, Stage, Sweep};
use banrye_explain::{Inspection, killers_invited_by};

use super::builds::Builds;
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

/// Returns from the search with a finding.
macro_rules! until_found {
    ($sweep:expr) => {
        if let Some(finding) = $sweep? {
            return Ok(Some(finding));
        }
    };
}

pub(super) type Cases<'a> = Box<dyn Iterator<Item = Source<'a>> + Send + 'a>;

/// A check from the end of its small cases on.
struct Stages<'a, 'b> {
    examination: &'a Examination<'a>,
    builds: &'a Builds<'b>,
    premises: &'a Premises,
    compared: &'a Search<'a>,
    /// For the cases that nobody can answer.
    unaided: &'a Search<'a>,
    /// The inspections that ran to their end, and those that time cut off.
    done: Vec<&'static str>,
    cut_off: Vec<String>,
}

impl<'a> Examination<'a> {
    pub(super) fn search<'s>(
        &mut self,
        compared: &Search,
        builds: &'s Builds,
        background: &Background<'s, '_>,
    ) -> Result<Option<Finding>> {
        until_found!(self.opening(compared));
        // Most faults have shown by now, with no build in their way.
        background.start(move || _ = builds.inspector.build(Inspection::Sanitizer));
        if self.generates() && !self.options.small {
            background.start(move || _ = builds.guide());
        }
        let mut premises = compared.premises(self.solution, &self.given.tests)?;
        if let Some(source) = &builds.source {
            premises.form.heed_source(&source.text());
        }
        let judge = builds.inspector.unaided(self.solution, &premises);
        let unaided = compared.beside(&judge);
        let mut stages = Stages {
            examination: self,
            builds,
            premises: &premises,
            compared,
            unaided: &unaided,
            done: Vec::new(),
            cut_off: Vec::new(),
        };
        let finding =
            stages.run(&|| background.start(move || _ = builds.inspector.build(Inspection::Wider)));
        let Stages { done, cut_off, .. } = stages;
        let checks = [Inspection::Unaided.name()]
            .into_iter()
            .chain(judge.checks())
            .chain(done);
        self.outcome.unanswered = Unanswered::of(&lock(&unaided.statistics), checks.collect());
        self.outcome.not_covered.extend(cut_off);
        self.premises = premises.clone();
        if self.problem.trusted.is_none() {
            self.outcome.notes.extend(unaided.notes(&[], ""));
        }
        finding
    }

    fn opening(&self, compared: &Search) -> Result<Option<Finding>> {
        let (main, unaided) = (Sweep::Main(self.solution), compared.beside(&Nobody));
        let earlier = self.given.unanswered.iter();
        until_found!(unaided.first(main, &mut earlier.map(|input| Source::Given(input))));
        let small = || {
            self.cases(Stage::Small)
                .filter(|_| self.problem.trusted.is_some())
        };
        let mut first = self.given.all().map(Source::Given).chain(small());
        if let Some(finding) = self
            .solution
            .unaudited(|| compared.first(main, &mut first))?
        {
            // A crash needs no answer to be shrunk.
            let can_shrink = self.problem.trusted.is_none()
                && self.may_go_unaided()
                && finding.trial.run.ending != banrye_oracle::Ending::Exited(0);
            let mut again = can_shrink
                .then_some(Source::Given(&finding.original))
                .into_iter();
            return Ok(unaided.first(main, &mut again)?.or(Some(finding)));
        }
        let mut audited = self
            .given
            .all()
            .map(Source::Given)
            .chain(small())
            .take(AUDITED_CASES);
        match self.solution.program.shares_state() && lock(&compared.statistics).cases > 0 {
            true => compared.first(
                Sweep::Extra(self.solution, self.problem.judge),
                &mut audited,
            ),
            false => Ok(None),
        }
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
        let has_answers =
            self.examination.problem.trusted.is_some() && !lock(&self.compared.reach).is_limited();
        !has_answers && self.examination.may_go_unaided()
    }

    /// The search that gets the cases which only one needs to.
    fn lead(&self) -> &'a Search<'a> {
        match self.examination.problem.trusted {
            Some(_) => self.compared,
            None => self.unaided,
        }
    }

    /// Under `--cases`, how long a build takes must not change what runs.
    fn guide(&self) -> Option<&'a Guide<'a>> {
        let Examination { options, .. } = self.examination;
        let guide = match options.cases {
            _ if !self.examination.generates() || options.small => None,
            Some(_) => self.builds.guide(),
            None => self.builds.guide_if_ready(),
        };
        guide.filter(|guide| guide.can_steer())
    }

    /// As far as the trusted program reaches, and then all of it without one.
    fn stage(&self, stage: Stage) -> Result<Option<Finding>> {
        let Examination {
            solution, problem, ..
        } = self.examination;
        let sweep = match stage {
            Stage::Owed => Sweep::Owed(solution),
            _ => Sweep::Main(solution),
        };
        if problem.trusted.is_some() {
            until_found!(
                self.compared
                    .first(sweep, &mut self.examination.cases(stage))
            );
        }
        match self.is_unaided() {
            true => self
                .unaided
                .first(sweep, &mut self.examination.cases(stage)),
            false => Ok(None),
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
        let is_counted = self.examination.options.cases.is_some();
        jobs::within(if is_counted { Duration::MAX } else { time }, cases)
    }

    fn run(&mut self, start_wider_build: &dyn Fn()) -> Result<Option<Finding>> {
        let (examination, lead) = (self.examination, self.lead());
        let Examination {
            solution, options, ..
        } = examination;
        let main = Sweep::Main(solution);
        if self.is_unaided() {
            start_wider_build();
            let mut small = self.earlier().chain(examination.cases(Stage::Small));
            until_found!(self.unaided.first(main, &mut small));
        }
        until_found!(self.up_to_the_largest());
        let mut onward = Onward::new(examination);
        if options.cases.is_none() {
            let is_building = || !self.builds.inspector.is_built(Inspection::Sanitizer);
            let mut meanwhile =
                std::iter::from_fn(|| is_building().then(|| onward.next(self.guide()))?);
            until_found!(lead.first(main, &mut meanwhile));
        }
        until_found!(self.inspections());
        if examination.generates() && !options.small && options.guided {
            lead.keep_time(LEAST_ONWARD_TIME);
        }
        if self.is_unaided() && examination.problem.trusted.is_some() {
            let mut onward = Onward::new(examination);
            let beyond = std::iter::from_fn(|| onward.next(None));
            until_found!(
                self.unaided
                    .first(main, &mut self.for_a_while(UNAIDED_ONWARD_TIME, beyond))
            );
        }
        let guide = || if lead.is_spent() { None } else { self.guide() };
        lead.first(main, &mut std::iter::from_fn(|| onward.next(guide())))
    }

    fn up_to_the_largest(&self) -> Result<Option<Finding>> {
        let (examination, lead) = (self.examination, self.lead());
        let killers = self
            .builds
            .source
            .as_ref()
            .map_or(Vec::new(), killers_invited_by);
        let killing = |is_small: bool| {
            let own = killers
                .iter()
                .filter(move |&&killer| is_small == (killer == Killer::Precision));
            own.map(|&killer| Stage::Killing(killer))
        };
        for stage in killing(true).chain([Stage::Middle, Stage::Shaped { is_full: false }]) {
            until_found!(self.stage(stage));
        }
        if !lead.is_spent()
            && let Some(guide) = lead.meanwhile(|| self.guide())
        {
            let turns = std::iter::repeat_n(Source::Guided(guide), FIRST_TURNS);
            let mut turns = self.for_a_while(FIRST_TURNS_TIME, turns);
            until_found!(lead.first(Sweep::Main(examination.solution), &mut turns));
        }
        // Colliding keys come second, so that they are the cause only where nothing plainer is.
        let largest = std::iter::once(Stage::Shaped { is_full: true }).chain(killing(false));
        for stage in largest.chain([Stage::Growth, Stage::Owed]) {
            until_found!(self.stage(stage));
        }
        if !examination.generates() || examination.options.small || lead.is_cut_off() {
            return Ok(None);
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

    fn inspections(&mut self) -> Result<Option<Finding>> {
        until_found!(self.inspect(Inspection::Sanitizer, &mut self.inspected()));
        if !self.is_unaided() {
            return Ok(None);
        }
        until_found!(self.inspect(Inspection::Wider, &mut self.inspected()));
        let counted = self.examination.options.cases;
        let most = counted.map_or(RERUNS.0, |cases| RERUNS.0.min(1 + cases as usize / 8));
        let small = self
            .earlier()
            .chain(self.examination.cases(Stage::Small).step_by(2));
        self.inspect(
            Inspection::Rerun,
            &mut self.for_a_while(RERUNS.1, small.take(most)),
        )
    }

    fn inspect(&mut self, inspection: Inspection, sources: Sources) -> Result<Option<Finding>> {
        let solution = self.examination.solution;
        // Where sizes are guessed, none beyond the trusted program's is known to be legal.
        let search = if self.examination.may_go_unaided() {
            self.unaided
        } else {
            self.compared
        };
        let (inspector, mut started) = (&self.builds.inspector, None);
        let Examination {
            options, problem, ..
        } = self.examination;
        let is_large =
            |index| problem.model.planned_size(Request::for_index(index)) >= Some(FULL_SIZE);
        let sources: Sources = &mut sources.filter(|&source| match source {
            Source::Generated(index) if options.cases.is_none() && !is_large(index) => {
                started.get_or_insert_with(Instant::now).elapsed() < INSPECTION_TIME
            }
            _ => true,
        });
        let finding = match search.is_cut_off() {
            true => inspector.applies(inspection).then_some(None),
            false => inspector.first(inspection, (search, sources), solution, self.premises)?,
        };
        match finding {
            Some(None) if search.is_cut_off() => self
                .cut_off
                .push(format!("the whole pass with {}", inspection.name())),
            Some(None) => self.done.push(inspection.name()),
            _ => {}
        }
        Ok(finding.flatten())
    }
}
