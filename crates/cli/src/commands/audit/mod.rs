//! `audit`: whether a problem's tests are legal, and tell its right submissions from its wrong ones.

mod data;
mod parts;
mod results;
mod submission;

use std::time::{Duration, Instant};

use self::parts::Parts;
use self::submission::{Entrant, Killer};
use super::check;
use crate::args;
use crate::problems::Problems;
use crate::report::{Audit, FolderAudit};
use crate::setup::{ProblemSpec, Setup};
use banrye_engine::error::{Error, Result};
use banrye_engine::host::jobs;
use banrye_engine::host::shard::Shard;
use banrye_engine::host::{files, terminal};

use banrye_engine::store::{FORMAT, VERSION};
use banrye_packages::NewTest;

pub fn run(args: &args::Audit, problems: &Problems) -> Audit {
    let options = check::Options::new(&args.seed, &args.budget, &args.jobs, &args.limits);
    let (started, folders) = (Instant::now(), &args.folders);
    let own = Vec::from_iter(args.shard.unwrap_or(Shard::WHOLE).of(folders.iter()));
    let mut audits = Vec::new();
    for (nth, folder) in own.iter().enumerate().take_while(|_| !jobs::interrupted()) {
        let mut audit = FolderAudit {
            folder: folder.display().to_string(),
            ..FolderAudit::default()
        };
        terminal::tell(&format!(
            "auditing {} ({} of {})",
            audit.folder,
            nth + 1,
            own.len()
        ));
        let share = |done: f64| (nth as f64 + done) / own.len() as f64;
        let spec = ProblemSpec::of(&audit.folder, problems);
        let error = audit_folder(&mut audit, spec, &options, args.add, &share).err();
        audit.confined |= matches!(error, Some(Error::Confined(_)));
        audit.error = error
            .filter(|_| !jobs::interrupted())
            .map(|error| error.to_string());
        audits.push(audit);
    }
    Audit {
        format: FORMAT,
        command: "audit".into(),
        version: VERSION.into(),
        seed: options.seed,
        shard: args.shard,
        folders_wanted: folders
            .iter()
            .map(|folder| files::name_of(folder))
            .collect(),
        interrupted: jobs::interrupted(),
        seconds: started.elapsed().as_millis() as f64 / 1000.0,
        folders: audits,
    }
}

fn audit_folder(
    audit: &mut FolderAudit,
    spec: ProblemSpec,
    options: &check::Options,
    adds_tests: bool,
    share: &dyn Fn(f64) -> f64,
) -> Result<()> {
    let mut parts = Parts::load(spec)?;
    let setup = parts.whole();
    if setup.package.submissions.is_empty() {
        return Err(Error::Usage(
            "it is not a problem's folder with submissions".into(),
        ));
    }
    if let Some(why) = setup.package.unauditable.clone() {
        return Err(Error::Usage(why));
    }
    data::audit(setup, audit)?;
    let given = parts.vetted_tests(options, &mut audit.notes)?;
    let setup = parts.whole();
    audit
        .notes
        .splice(0..0, setup.summary().into_iter().chain(setup.notes.clone()));
    let submissions = setup.package.submissions.iter();
    let mut entrants =
        Vec::from_iter(submissions.map(|own| Entrant::new(&parts, &given, own, options)));
    let derived_time = match options.tle {
        None => derived_time_limit(setup, &mut entrants),
        Some(_) => None,
    };
    audit.notes.extend(derived_time.map(|time| {
        format!(
            "the package states no time limit, and its programs' runs give {} s",
            time.as_secs_f64()
        )
    }));
    let (count, mut killers, mut is_disputed) = (entrants.len() as f64, Vec::new(), false);
    for (nth, mut entrant) in entrants.into_iter().enumerate() {
        jobs::enter_part(
            share(nth as f64 / count)..share((nth + 1) as f64 / count),
            &entrant.row.program,
        );
        match entrant.audit(derived_time, &mut killers) {
            _ if jobs::interrupted() => return Err(Error::Interrupted),
            Err(Error::Confined(why)) => (audit.confined, entrant.row.skipped) = (true, Some(why)),
            Err(error) => entrant.skip(&error.to_string()),
            Ok(()) => {}
        }
        is_disputed |= entrant.disputes_an_answer;
        audit.submissions.push(entrant.row);
    }
    if audit
        .submissions
        .iter()
        .all(|row| row.tests.is_none() && row.search.is_none())
    {
        return Err(Error::Harness("no submission could be judged".into()));
    }
    match adds_tests && !killers.is_empty() {
        true if is_disputed => audit.notes.push(
            "no test was added, because the accepted programs disagree on the answers".into(),
        ),
        true => audit.added = add_tests(setup, &killers)?,
        false => {}
    }
    Ok(())
}

/// The limit that the judge would set, if the package states none.
fn derived_time_limit(setup: &Setup, entrants: &mut [Entrant]) -> Option<Duration> {
    let limits = &setup.package.limits;
    let timing = limits.timing.filter(|_| limits.time.is_none())?;
    let trusted = setup
        .trusted
        .as_ref()
        .map(|(_, trusted)| trusted.slowest_up_to(usize::MAX));
    let needed = entrants.iter_mut().filter_map(Entrant::time_needed);
    Some(timing.limit(needed.max().or(trusted)?))
}

fn add_tests(setup: &Setup, killers: &[Killer]) -> Result<Vec<String>> {
    let has_answers = setup
        .interactor()
        .is_none_or(|interactor| interactor.writes_answers());
    let tests = Vec::from_iter(killers.iter().map(|Killer { failure, subtask }| NewTest {
        input: failure.input.as_bytes(),
        answer: if has_answers { failure.answer() } else { b"" },
        subtask: *subtask,
    }));
    let added = setup.package.add_tests(&tests);
    let added = added.map_err(|error| Error::Harness(format!("no test was added: {error}")))?;
    Ok(added
        .iter()
        .map(|path| path.display().to_string())
        .collect())
}
