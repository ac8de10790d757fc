//! `exhaust`: solvers against reference on every input within a bound.

use std::time::Instant;

use banrye_engine::comparison::{Comparison, Lineup};
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::Limits;
use banrye_engine::host::jobs;
use banrye_engine::host::shard::Shard;
use banrye_engine::search::{SearchOptions, Source};
use banrye_engine::store::{Extent, Found, ProblemReport, Report};
use banrye_problems::space::Bound;

use crate::args::Exhaust;
use crate::problems::{Problems, builtin};

/// The report, and the error that cut the run short, if any.
pub fn run(args: &Exhaust, problems: &Problems) -> Result<(Report, Option<Error>)> {
    let [side, values, turns] =
        [args.side, args.values, args.turns].map(|most| most.map(Into::into));
    let (started, shard) = (Instant::now(), args.shard.unwrap_or(Shard::WHOLE));
    let mut spaces = Vec::new();
    for problem in problems.chosen(&args.problems)? {
        let space = builtin(problem)?.space(Bound {
            side,
            values,
            turns,
        });
        let Some(total) = space.count().filter(|&count| count < 1 << 62) else {
            return Err(Error::Usage(format!(
                "{} has too many inputs with {}; lower the bound",
                problem.name, space.bound
            )));
        };
        spaces.push((Lineup::new(problem, None, Limits::DEFAULT)?, space, total));
    }
    let mut reports = Vec::new();
    let ended = spaces.into_iter().try_for_each(|(lineup, space, total)| {
        jobs::enter_part(0.0..1.0, lineup.model.name());
        let options = SearchOptions {
            cases: Some(shard.share_of(total)),
            ..SearchOptions::new(0, args.jobs.count())
        };
        let mut comparison = Comparison::new(
            &lineup,
            options,
            Some((args.out.out.clone(), Found::by("exhaust", None))),
        );
        let list = |index| space.case(index).unwrap_or_default();
        let ended = comparison.run(
            lineup.solvers(),
            &mut shard.of(0..total).map(|index| Source::Listed(&list, index)),
        );
        reports.push(ProblemReport {
            extent: Some(Extent {
                bound: space.bound.clone(),
                total,
            }),
            ..comparison.report()
        });
        ended
    });
    Ok((
        Report {
            shard: args.shard,
            ..Report::new("exhaust", reports, started)
        },
        ended.err(),
    ))
}
