//! `diff`: solvers, reference and Python on generated cases.

use banrye_engine::comparison::diff::{self, Entry, Options};
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::Limits;
use banrye_engine::host::{files, jobs};
use banrye_engine::store::{Found, Report};

use crate::args::Diff;
use crate::problems::{Problems, lineup};

/// The report, and the error that cut the run short, if any.
pub fn run(args: &Diff, problems: &Problems) -> Result<(Report, Option<Error>)> {
    if args.is_of_functions() {
        return super::port::run(args, options(args, None));
    } else if args.functions.are_used() {
        return Err(Error::Usage("--where, --example, --limits and --tolerance are for two functions, as in `banrye diff orig.py:parse port.rs:parse`".into()));
    }
    let (problems, posts) = (problems.chosen(&args.problems)?, args.python.posts.folder());
    let entries = jobs::map(&problems, |problem| {
        let lineup = lineup(
            problem,
            args.python.takes_part_in(problem),
            posts.as_deref(),
            Limits::DEFAULT,
        )?;
        let tracer = lineup
            .python
            .as_ref()
            .and_then(|python| banrye_explain::tracer(&python.source).ok());
        Ok(Entry {
            lineup,
            tracer,
            is_small: problem.is_small,
            given: Vec::new(),
        })
    });
    let mut entries: Vec<Entry> = entries.into_iter().collect::<Result<_>>()?;
    let has_post = |entry: &Entry| entry.lineup.report().post.is_some();
    let posts = posts
        .filter(|_| entries.iter().any(has_post))
        .as_deref()
        .map(files::absolute);
    Ok(diff::run(&mut entries, &options(args, posts)))
}

fn options(args: &Diff, posts: Option<String>) -> Options {
    let seed = args.seed.or_random();
    Options {
        seed,
        cases: args.budget.cases,
        time: args.budget.time,
        jobs: args.jobs.count(),
        shard: args.shard,
        out: args.out.out.clone(),
        found: Found {
            posts,
            ..Found::by("diff", Some(seed))
        },
        stops_at_first: false,
    }
}
