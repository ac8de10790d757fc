//! The order of a check's search, and how its time is shared between blind and guided cases.

use std::time::{Duration, Instant};

use super::builds::Builds;
use super::examine::Examination;
use banrye_engine::error::Result;
use banrye_engine::exec::{Limits, Pace};
use banrye_engine::host::jobs::{self, Background};
use banrye_engine::judge::Sanitizer;
use banrye_engine::model::schedule::{Request, Scale};
use banrye_engine::search::{Finding, Goal, Guide, Search, Source, Sources, Stage, Sweep};

/// The guided turns that come before the largest cases, and the time that they may take.
const FIRST_TURNS: usize = 200;
const FIRST_TURNS_TIME: Duration = Duration::from_millis(1500);
/// However long the largest cases take, the default budget leaves the guide this much.
const LEAST_GUIDED_TIME: Duration = Duration::from_secs(6);
/// For each goal, its share of the time, or under `--cases` one turn in so many.
const SHARES: [(Goal, f64, u64); 2] = [(Goal::Exhaust, 0.25, 400), (Goal::Explore, 0.45, 20)];

/// Returns from the search with a finding.
macro_rules! until_found {
    ($sweep:expr) => {
        if let Some(finding) = $sweep? {
            return Ok(Some(finding));
        }
    };
}

impl<'a> Examination<'a> {
    pub(super) fn search<'s>(
        &mut self,
        search: &Search,
        builds: &'s Builds,
        background: &Background<'s, '_>,
    ) -> Result<Option<Finding>> {
        let (generates, given, options) = (self.generates(), self.given, self.options);
        let model = self.problem.model;
        let small = options.small;
        let main = Sweep::Main(self.solution);
        let stage = |stage: Stage| {
            let indices = stage
                .indices(model)
                .take(if generates { usize::MAX } else { 0 });
            indices
                .filter(move |&index| !small || Request::for_index(index).scale == Scale::Tiny)
                .map(Source::Generated)
        };
        let given = || given.all().map(Source::Given);
        until_found!(search.first(main, &mut given().chain(stage(Stage::Small))));

        // Most faults have shown by now, with no build in their way.
        let is_guided = generates && !small;
        background.start(move || _ = builds.sanitized());
        if is_guided {
            background.start(move || _ = builds.guide());
        }
        // Under `--cases`, how long a build takes must not change what runs.
        let is_counted = options.cases.is_some();
        let guide = move || {
            if is_counted {
                builds.guide()
            } else {
                builds.guide_if_ready()
            }
            .filter(|_| is_guided)
        };
        until_found!(search.first(main, &mut stage(Stage::Middle)));
        if !search.is_spent()
            && let Some(guide) = search
                .meanwhile(guide)
                .filter(|guide| guide.can_pursue(Goal::Explore))
        {
            let started = Instant::now();
            let turns = std::iter::repeat_n(Source::Guided(guide, Goal::Explore), FIRST_TURNS);
            until_found!(search.first(
                main,
                &mut turns.take_while(|_| is_counted || started.elapsed() < FIRST_TURNS_TIME)
            ));
        }
        until_found!(search.first(main, &mut stage(Stage::Growth)));
        until_found!(search.first(Sweep::Owed(self.solution), &mut stage(Stage::Owed)));
        if generates && !small && !search.is_cut_off() {
            search.meanwhile(|| {
                jobs::map(&self.setup.model.generators, |generator| {
                    generator.tool().is_ok()
                })
            });
            until_found!(search.first(main, &mut stage(Stage::Programs)));
        }

        let limits = self.solution.limits;
        let hunts = limits.time.is_some()
            || options.mle.is_some()
            || limits.memory_mb < Limits::DEFAULT.memory_mb;
        let mut blind = stage(Stage::Onward {
            all: self.solution.pace == Pace::Native || small,
        });
        let mut shares = Shares {
            jobs: options.jobs,
            is_counted,
            hunts,
            turns: 0,
            since: None,
        };
        let mut onward = std::iter::from_fn(|| {
            let guided = Some(())
                .filter(|()| !search.is_spent())
                .and_then(|()| shares.due(guide()?));
            guided.or_else(|| blind.next())
        });
        if !is_counted {
            until_found!(search.first(
                main,
                &mut onward.by_ref().take_while(|_| !builds.is_sanitized_ready())
            ));
        }
        until_found!(self.sanitizer_pass(
            search,
            builds,
            &mut given().chain(stage(Stage::Boundary))
        ));
        if is_guided && options.guided {
            search.keep_time(LEAST_GUIDED_TIME);
        }
        search.first(main, &mut onward)
    }

    fn sanitizer_pass(
        &mut self,
        search: &Search,
        builds: &Builds,
        sources: Sources,
    ) -> Result<Option<Finding>> {
        match (!search.is_cut_off()).then(|| search.meanwhile(|| builds.sanitized())) {
            Some(Ok(Some(sanitized))) => {
                let judge = Sanitizer::default();
                let finding = search.first(Sweep::Extra(sanitized, &judge), sources)?;
                self.outcome.notes.extend(judge.skipped.into_inner());
                until_found!(Ok::<_, banrye_engine::error::Error>(finding));
            }
            Some(Err(why)) => self.note(format!(
                "the sanitizer pass was skipped, because its build failed: {why}"
            )),
            _ => {}
        }
        if builds.has_sanitizer() && search.is_cut_off() {
            self.outcome
                .not_covered
                .push("the whole sanitizer pass".into());
        }
        Ok(None)
    }
}

struct Shares {
    jobs: usize,
    is_counted: bool,
    /// Whether there is a limit on time or memory to hunt for.
    hunts: bool,
    turns: u64,
    since: Option<Instant>,
}

impl Shares {
    fn due<'g>(&mut self, guide: &'g Guide<'g>) -> Option<Source<'g>> {
        self.turns += 1;
        let all = self.since.get_or_insert_with(Instant::now).elapsed() * self.jobs as u32;
        let is_due = |&(goal, share, stride): &(Goal, f64, u64)| {
            let head_start = if goal == Goal::Explore {
                FIRST_TURNS_TIME
            } else {
                Duration::ZERO
            };
            // Blind cases must go on even while the guide has nothing to propose.
            let has_turn = if self.is_counted {
                self.turns.is_multiple_of(stride)
            } else {
                !self.turns.is_multiple_of(8)
                    && guide.time_spent_on(goal) <= all.mul_f64(share) + head_start
            };
            has_turn && (self.hunts || goal == Goal::Explore) && guide.can_pursue(goal)
        };
        SHARES
            .into_iter()
            .find(is_due)
            .map(|(goal, ..)| Source::Guided(guide, goal))
    }
}
