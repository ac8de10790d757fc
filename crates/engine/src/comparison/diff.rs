//! Solvers, reference and Python on generated cases.
//!
//! The problems take turns. In each, the solvers run first, and Python then follows with its share
//! of the same cases for as long as the turn lasts, so it never holds them up.

use std::iter::Peekable;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use banrye_choices::schedule::{OPENING_END, Request, Scale};

use super::{Comparison, Lineup};
use crate::error::{Error, Result};
use crate::exec::Tracer;
use crate::host::jobs::{self, Budget, lock};
use crate::host::shard::Shard;
use crate::search::{Guide, SearchOptions, Seeds, Source, Stage};
use crate::store::{Branches, Found, ProblemReport, Report};

const LONGEST_TURN: Duration = Duration::from_secs(4);

/// Beside Python, the solvers get a turn's time over this.
const SOLVERS_PART: u32 = 4;

/// Blind cases get this many times as long as guided ones.
const GUIDED_PART: u32 = 12;

/// For tracing the cases that the guide has not got to.
const TRACING_TIME: Duration = Duration::from_millis(200);

#[derive(Clone, Default)]
pub struct Options {
    pub seed: u64,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub jobs: usize,
    pub shard: Option<Shard>,
    pub out: PathBuf,
    pub found: Found,
    pub stops_at_first: bool,
}

impl Options {
    /// The report of a run with these options. Ctrl-C only ends one, and is no error.
    pub(crate) fn conclude(
        &self,
        problems: Vec<ProblemReport>,
        budget: Budget,
        error: Option<Error>,
    ) -> (Report, Option<Error>) {
        let report = Report {
            seed: Some(self.seed),
            shard: self.shard,
            cases_wanted: self.cases,
            ..Report::new("diff", problems, budget.started)
        };
        (
            report,
            error.filter(|error| !matches!(error, Error::Interrupted)),
        )
    }
}

/// One problem's part in a run.
pub struct Entry {
    pub lineup: Lineup,
    /// Python's, if its feedback is to steer.
    pub tracer: Option<Tracer>,
    pub is_small: bool,
    /// Inputs to try before any is generated.
    pub given: Vec<String>,
}

/// The report, and the error that cut the run short, if any.
pub fn run(entries: &mut [Entry], options: &Options) -> (Report, Option<Error>) {
    let budget = Budget::new(options.cases, options.time);
    let seeds = Vec::from_iter(entries.iter().map(|_| Seeds::default()));
    let campaign = |(entry, seeds)| Campaign::new(entry, seeds, options, budget);
    let mut campaigns = Vec::from_iter(entries.iter_mut().zip(&seeds).map(campaign));
    let error = take_turns(&mut campaigns, budget).err();
    let problems = campaigns.iter_mut().map(Campaign::report).collect();
    options.conclude(problems, budget, error)
}

fn take_turns(campaigns: &mut [Campaign], budget: Budget) -> Result<()> {
    campaigns.iter_mut().try_for_each(Campaign::try_given)?;
    // However short the time, each has one.
    for round in 0.. {
        let mut open = Vec::from_iter(
            campaigns
                .iter_mut()
                .filter_map(|campaign| campaign.is_open().then_some(campaign)),
        );
        if open.is_empty() || jobs::interrupted() || round > 0 && budget.is_out_of_time() {
            break;
        }
        while !open.is_empty() {
            let left = budget.time.map_or(Duration::MAX, |time| {
                time.saturating_sub(budget.started.elapsed())
            });
            let time = LONGEST_TURN.min(left / open.len() as u32);
            open.remove(0).turn(time)?;
        }
    }
    // Python may catch up for a moment after the time is up.
    let time = grace(budget) / campaigns.len().max(1) as u32;
    campaigns
        .iter_mut()
        .try_for_each(|campaign| campaign.follow(time))
}

fn grace(budget: Budget) -> Duration {
    budget.time.map_or(Duration::ZERO, |time| {
        (time / 4).min(Duration::from_secs(1))
    })
}

type Indices<'a> = Peekable<Box<dyn Iterator<Item = u64> + Send + 'a>>;

fn is_pythons(index: &u64) -> bool {
    Request::for_index(*index).is_in_slow_share()
}

struct Campaign<'a> {
    lineup: &'a Lineup,
    given: &'a [String],
    solvers: Comparison<'a>,
    python: Comparison<'a>,
    guide: Option<Guide<'a>>,
    ahead: Indices<'a>,
    behind: Indices<'a>,
    /// How many of the cases that the solvers have had are Python's, and how many it has been handed.
    share: u64,
    followed: u64,
    /// Whether the largest cases come late, and are yet to come.
    owes_largest: bool,
}

impl<'a> Campaign<'a> {
    fn new(entry: &'a mut Entry, seeds: &'a Seeds, options: &Options, budget: Budget) -> Self {
        let (tracer, lineup, is_small) = (entry.tracer.take(), &entry.lineup, entry.is_small);
        let shard = options.shard.unwrap_or(Shard::WHOLE);
        let count = options.cases.unwrap_or(u64::MAX);
        let indices = || {
            let all = Stage::All
                .indices(&*lineup.model)
                .filter(move |&index| !is_small || Request::for_index(index).scale <= Scale::Small);
            (Box::new(shard.of(all.take(count as usize))) as Box<dyn Iterator<Item = u64> + Send>)
                .peekable()
        };
        let comparison = |seeds| {
            let search = SearchOptions {
                cases: options.cases.map(|cases| shard.share_of(cases)),
                time: budget.time.map(|time| time + grace(budget)),
                started: budget.started,
                seeds,
                ..SearchOptions::new(options.seed, options.jobs)
            };
            let mut comparison = Comparison::new(
                lineup,
                search,
                Some((options.out.clone(), options.found.clone())),
            );
            comparison.stops_at_first = options.stops_at_first;
            comparison
        };
        // Each shard explores in its own way.
        let guide = |tracer| {
            Guide::new(
                lineup.problem(),
                options.seed ^ shard.number,
                [Some(tracer), None],
                seeds,
                std::iter::empty(),
            )
        };
        Campaign {
            lineup,
            given: &entry.given,
            solvers: comparison(None),
            python: comparison(Some(seeds)),
            guide: tracer.map(guide),
            ahead: indices(),
            behind: indices(),
            share: 0,
            followed: 0,
            owes_largest: !is_small && lineup.model.planned_size(Request::for_index(0)).is_some(),
        }
    }

    fn has_failures(&self) -> bool {
        self.solvers.has_failures() || self.python.has_failures()
    }

    fn has_ended(&self) -> bool {
        jobs::interrupted()
            || self.solvers.stops_at_first && self.has_failures()
            || self.solvers.search.has_retired(self.lineup.solvers())
    }

    fn python_is_behind(&self) -> bool {
        !self.has_ended()
            && self.followed < self.share
            && !self.python.search.has_retired(self.lineup.python())
    }

    fn is_open(&mut self) -> bool {
        self.python_is_behind() || !self.has_ended() && self.ahead.peek().is_some()
    }

    fn try_given(&mut self) -> Result<()> {
        let given = || self.given.iter().map(|input| Source::Given(input));
        self.solvers.run(self.lineup.solvers(), &mut given())?;
        if self.has_ended() {
            Ok(())
        } else {
            self.python.run(self.lineup.python(), &mut given())
        }
    }

    fn turn(&mut self, time: Duration) -> Result<()> {
        let (started, lineup) = (Instant::now(), self.lineup);
        jobs::enter_part(0.0..1.0, lineup.model.name());
        let own = if lineup.python.is_some() {
            time / SOLVERS_PART
        } else {
            time
        };
        let indices = jobs::within(own, &mut self.ahead).inspect(|index| {
            self.share += u64::from(is_pythons(index));
            self.owes_largest &= *index < OPENING_END;
        });
        self.solvers
            .run(lineup.solvers(), &mut indices.map(Source::Generated))?;
        self.follow((time - time / (GUIDED_PART + 1)).saturating_sub(started.elapsed()))?;
        // A finding in hand is enough, and a wrong program would only be found wrong again.
        if let Some(guide) = self
            .guide
            .as_ref()
            .filter(|_| !self.has_failures() && !self.has_ended())
        {
            let time = started.elapsed() / GUIDED_PART;
            self.python.run(
                &lineup.programs,
                &mut jobs::within(time, std::iter::repeat(Source::Guided(guide))),
            )?;
        }
        Ok(())
    }

    fn follow(&mut self, time: Duration) -> Result<()> {
        if !self.python_is_behind() {
            return Ok(());
        }
        let owed = self
            .behind
            .by_ref()
            .filter(is_pythons)
            .take((self.share - self.followed) as usize);
        let owed = jobs::within(time, owed).inspect(|_| self.followed += 1);
        self.python
            .run(self.lineup.python(), &mut owed.map(Source::Generated))
    }

    fn report(&mut self) -> ProblemReport {
        let mut report = self.solvers.report();
        self.python.add_to(&mut report, "Python or the reference");
        if self.owes_largest && self.ahead.peek().is_some() && !self.has_failures() {
            report.note(["time ran out before the largest cases".into()]);
        }
        let python = lock(&self.python.search.statistics);
        (report.python_cases, report.guided_cases) = (python.cases - python.guided, python.guided);
        report.python_skipped = (self.share + python.given).saturating_sub(report.python_cases);
        report.branches = self.guide.as_ref().and_then(|guide| {
            Some(Branches {
                total: guide.tested()?.blocks().len(),
                missed: guide.unreached_blocks(TRACING_TIME).ok()??,
            })
        });
        report
    }
}
