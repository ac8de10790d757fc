//! `merge`: the reports of a run's shards, as one.

use std::path::PathBuf;

use banrye_choices::size_of;

use crate::error::{Error, Result};
use crate::host::shard::Shard;
use crate::store::{self, ProblemReport, Report};

pub fn run(paths: &[PathBuf]) -> Result<Report> {
    let reports = paths
        .iter()
        .map(|path| Ok((path.display().to_string(), store::read_versioned(path)?)));
    let mut reports: Vec<(String, Report)> = reports.collect::<Result<_>>()?;
    reports.sort_by_key(|(_, report)| shard_of(report).number);
    check_alike(&reports)?;
    check_complete(&reports)?;
    let merged = reports
        .into_iter()
        .map(|(_, report)| report)
        .reduce(|mut merged, report| {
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

fn shard_of(report: &Report) -> Shard {
    report.shard.map_or(Shard::WHOLE, Into::into)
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

fn check_alike(reports: &[(String, Report)]) -> Result<()> {
    for ((name, report), (other_name, other)) in reports.iter().zip(reports.iter().skip(1)) {
        let mut pairs = traits(report).into_iter().zip(traits(other));
        if let Some(((what, a), (_, b))) = pairs.find(|(a, b)| a != b) {
            return Err(Error::Usage(format!(
                "these reports are not of one run: they differ in {what}: {a} in {name}, {b} in {other_name}"
            )));
        }
        if let Shard { number, count } = shard_of(report)
            && number == shard_of(other).number
        {
            return Err(Error::Usage(format!(
                "shard {number}/{count} is there twice: {name} and {other_name}"
            )));
        }
    }
    Ok(())
}

fn check_complete(reports: &[(String, Report)]) -> Result<()> {
    let count = reports
        .first()
        .map_or(0, |(_, report)| shard_of(report).count);
    let missing = (1..=count).filter(|number| {
        reports
            .binary_search_by_key(number, |(_, report)| shard_of(report).number)
            .is_err()
    });
    let missing: Vec<String> = missing
        .take(10)
        .map(|number| format!("{number}/{count}"))
        .collect();
    match reports
        .iter()
        .find(|(_, report)| !(1..=count).contains(&shard_of(report).number))
    {
        Some((name, _)) => Err(Error::Usage(format!(
            "{name} names a shard that cannot exist"
        ))),
        None if missing.is_empty() => Ok(()),
        None => Err(Error::Usage(format!(
            "a shard is missing: {}",
            missing.join(", ")
        ))),
    }
}

fn add(sum: &mut ProblemReport, part: ProblemReport) {
    sum.cases = sum.cases.saturating_add(part.cases);
    sum.python_cases = sum.python_cases.saturating_add(part.python_cases);
    sum.python_skipped = sum.python_skipped.saturating_add(part.python_skipped);
    sum.digest += part.digest;
    for note in part.notes {
        if !sum.notes.contains(&note) {
            sum.notes.push(note);
        }
    }
    for failure in part.failures {
        let mut known = sum.failures.iter_mut();
        match known.find(|known| {
            (&known.program, known.verdict, &known.cause)
                == (&failure.program, failure.verdict, &failure.cause)
        }) {
            None => sum.failures.push(failure),
            Some(known) => {
                let hits = known.hits.saturating_add(failure.hits);
                if (size_of(&failure.input), failure.case) < (size_of(&known.input), known.case) {
                    *known = failure;
                }
                known.hits = hits;
            }
        }
    }
}
