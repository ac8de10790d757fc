//! `merge`: the reports of a run's shards, as one.

use std::path::PathBuf;

use itertools::Itertools;
use serde::de::DeserializeOwned;

use crate::report::Audit;
use crate::report::class::ClassReport;
use banrye_engine::error::{Error, Result};
use banrye_engine::host::shard::Shard;
use banrye_engine::store::{self, ProblemReport, Report};

pub fn run(paths: &[PathBuf]) -> Result<Report> {
    let reports = of_one_run(paths, shard_of, |report| traits(report).into())?;
    let merged = reports.into_iter().reduce(|mut merged, report| {
        merged.interrupted |= report.interrupted;
        merged.seconds = merged.seconds.max(report.seconds);
        for problem in report.problems {
            if let Some(same) = merged
                .problems
                .iter_mut()
                .find(|same| same.problem == problem.problem)
            {
                add(same, problem);
            }
        }
        merged
    });
    let merged = merged.ok_or_else(|| Error::Usage("there are no reports to merge".into()))?;
    Ok(Report {
        shard: None,
        ..merged
    })
}

pub fn audits(paths: &[PathBuf]) -> Result<Audit> {
    let shard = |audit: &Audit| audit.shard.unwrap_or(Shard::WHOLE);
    let audits = of_one_run(paths, shard, |audit| {
        vec![
            ("version", audit.version.clone()),
            ("seed", audit.seed.to_string()),
            ("count of shards", shard(audit).count.to_string()),
            ("folders", audit.folders_wanted.join(", ")),
        ]
    })?;
    let merged = audits.into_iter().reduce(|mut merged, audit| {
        merged.interrupted |= audit.interrupted;
        merged.seconds = merged.seconds.max(audit.seconds);
        merged.folders.extend(audit.folders);
        merged
    });
    let mut merged = merged.ok_or_else(|| Error::Usage("there are no reports to merge".into()))?;
    merged.folders.sort_by(|a, b| a.folder.cmp(&b.folder));
    Ok(Audit {
        shard: None,
        ..merged
    })
}

pub fn classes(paths: &[PathBuf]) -> Result<ClassReport> {
    let shard = |class: &ClassReport| class.shard.unwrap_or(Shard::WHOLE);
    let classes = of_one_run(paths, shard, |class| {
        vec![
            ("version", class.version.clone()),
            ("seed", class.seed.to_string()),
            ("count of shards", shard(class).count.to_string()),
            ("problem", class.problem.clone()),
            ("programs", class.programs_wanted.join(", ")),
        ]
    })?;
    let merged = classes.into_iter().reduce(|mut merged, class| {
        merged.interrupted |= class.interrupted;
        merged.seconds = merged.seconds.max(class.seconds);
        merged.programs.extend(class.programs);
        merged.counterexamples.extend(class.counterexamples);
        merged.notes.extend(class.notes);
        merged.notes.push(
            "each counterexample was tried only on the programs of the shards that found it".into(),
        );
        merged
    });
    let mut merged = merged.ok_or_else(|| Error::Usage("there are no reports to merge".into()))?;
    merged.notes = merged.notes.into_iter().unique().collect();
    merged.programs.sort_by_cached_key(|own| {
        merged
            .programs_wanted
            .iter()
            .position(|name| *name == own.program)
    });
    Ok(ClassReport {
        shard: None,
        ..merged
    }
    .grouped())
}

/// The reports in the order of their shards, once these are known to make up one run.
fn of_one_run<T: DeserializeOwned>(
    paths: &[PathBuf],
    shard_of: impl Fn(&T) -> Shard,
    traits: impl Fn(&T) -> Vec<(&'static str, String)>,
) -> Result<Vec<T>> {
    let reports = paths
        .iter()
        .map(|path| Ok((path.display().to_string(), store::read_versioned(path)?)));
    let mut reports: Vec<(String, T)> = reports.collect::<Result<_>>()?;
    reports.sort_by_key(|(_, report)| shard_of(report).number);
    check_one_run(reports.iter().map(|(name, report)| Part {
        name,
        shard: shard_of(report),
        traits: traits(report),
    }))?;
    Ok(reports.into_iter().map(|(_, report)| report).collect())
}

/// One shard's report, with all that it must have in common with the others.
struct Part<'a> {
    name: &'a str,
    shard: Shard,
    traits: Vec<(&'static str, String)>,
}

/// The parts come in the order of their shards.
fn check_one_run<'a>(parts: impl Iterator<Item = Part<'a>>) -> Result<()> {
    let parts: Vec<Part> = parts.collect();
    let refuse = |why| Err(Error::Usage(why));
    for (first, second) in parts.iter().zip(parts.iter().skip(1)) {
        let (name, other_name, Shard { number, count }) = (first.name, second.name, first.shard);
        if let Some(((what, a), (_, b))) = first
            .traits
            .iter()
            .zip(&second.traits)
            .find(|(a, b)| a != b)
        {
            return refuse(format!(
                "these reports are not of one run: they differ in {what}: {a} in {name}, {b} in {other_name}"
            ));
        }
        if number == second.shard.number {
            return refuse(format!(
                "shard {number}/{count} is there twice: {name} and {other_name}"
            ));
        }
    }
    let count = parts.first().map_or(0, |part| part.shard.count);
    let missing = (1..=count).filter(|number| {
        parts
            .binary_search_by_key(number, |part| part.shard.number)
            .is_err()
    });
    let missing: Vec<String> = missing
        .take(10)
        .map(|number| format!("{number}/{count}"))
        .collect();
    match parts
        .iter()
        .find(|part| !(1..=count).contains(&part.shard.number))
    {
        Some(part) => refuse(format!("{} names a shard that cannot exist", part.name)),
        None if missing.is_empty() => Ok(()),
        None => refuse(format!("a shard is missing: {}", missing.join(", "))),
    }
}

fn shard_of(report: &Report) -> Shard {
    report.shard.unwrap_or(Shard::WHOLE)
}

/// All that the shards of one run have in common.
fn traits(report: &Report) -> [(&'static str, String); 8] {
    let each = |part: &dyn Fn(&ProblemReport) -> String| {
        let mut parts: Vec<String> = report.problems.iter().map(part).collect();
        parts.sort();
        parts.join(", ")
    };
    let number = |number: Option<u64>| number.map_or("none".into(), |number| number.to_string());
    [
        ("command", report.command.clone()),
        ("version", report.version.clone()),
        ("seed", number(report.seed)),
        ("count of shards", shard_of(report).count.to_string()),
        ("count of cases", number(report.cases_wanted)),
        ("problems", each(&|problem| problem.problem.clone())),
        (
            "bound",
            each(&|problem| {
                problem
                    .extent
                    .as_ref()
                    .map(|extent| extent.bound.clone())
                    .unwrap_or_default()
            }),
        ),
        (
            "Python programs",
            each(&|problem| match (problem.python, &problem.post) {
                (_, Some(post)) => format!("post {}", post.sha256),
                (Some(_), None) => "bundled".into(),
                (None, None) => "none".into(),
            }),
        ),
    ]
}

fn add(sum: &mut ProblemReport, part: ProblemReport) {
    sum.cases = sum.cases.saturating_add(part.cases);
    sum.python_cases = sum.python_cases.saturating_add(part.python_cases);
    sum.python_skipped = sum.python_skipped.saturating_add(part.python_skipped);
    sum.guided_cases = sum.guided_cases.saturating_add(part.guided_cases);
    match (&mut sum.branches, part.branches) {
        (Some(all), Some(own)) => all.missed.retain(|branch| own.missed.contains(branch)),
        (all, own) => *all = all.take().or(own),
    }
    sum.digest += part.digest;
    sum.note(part.notes);
    part.failures
        .into_iter()
        .for_each(|failure| sum.add_failure(failure));
}
