//! `audit`: whether a problem's tests are legal, and tell its right submissions from its wrong ones.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::check::{self, Given};
use crate::engine::{Engine, Problem};
use crate::error::{Error, Result};
use crate::exec::{ProgramSpec, Solution};
use crate::host::jobs::{self, Budget};
use crate::host::shard::Shard;
use crate::host::{files, terminal};
use crate::judge::Verdict;
use crate::model::InputModel;
use crate::report::check::Outcome;
use crate::setup::{Expected, ProblemSpec, Setup, Submission, gist};
use crate::store::{Audit, FORMAT, Failure, FolderAudit, SavedVerdict, SubmissionAudit, VERSION};

const OVER_A_LIMIT: &str = "it runs into a limit on a legal input";

pub struct Options {
    /// How each submission is checked. The program is filled in.
    pub check: check::Options,
    pub shard: Option<Shard>,
    pub adds_tests: bool,
}

pub fn run(folders: &[PathBuf], options: &Options) -> Audit {
    let (started, shard) = (Instant::now(), options.shard.unwrap_or(Shard::WHOLE));
    let own: Vec<&PathBuf> = folders
        .iter()
        .skip(shard.number as usize - 1)
        .step_by(shard.count as usize)
        .collect();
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
        let error = audit_folder(&mut audit, options, &share).err();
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
        seed: options.check.seed,
        shard: options.shard.map(Into::into),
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
    options: &Options,
    share: &dyn Fn(f64) -> f64,
) -> Result<()> {
    let mut setup = Setup::load(ProblemSpec::of(&audit.folder))?;
    if setup.package.submissions.is_empty() {
        return Err(Error::Usage(
            "it is not a problem's folder with submissions".into(),
        ));
    }
    audit_tests(&setup, audit)?;
    setup.trust(None)?;
    let given = Given {
        inputs: Vec::new(),
        ..Given::read(&setup, &options.check, &mut audit.notes)?
    };
    match check::vet(
        &mut setup,
        &given,
        options.check.seed,
        Budget {
            time: None,
            started: Instant::now(),
        },
    ) {
        Err(why @ (Error::Harness(_) | Error::TrustedFails { .. })) if !given.known.is_empty() => {
            audit
                .notes
                .push(format!("there was no search: {}", gist(&why.to_string())));
            setup.trusted = None;
        }
        vetted => drop(vetted?),
    }
    audit
        .notes
        .splice(0..0, setup.summary().into_iter().chain(setup.notes.clone()));
    let mut killers: Vec<Failure> = Vec::new();
    let count = setup.package.submissions.len() as f64;
    for (nth, submission) in setup.package.submissions.iter().enumerate() {
        let program = submission
            .path
            .strip_prefix(&setup.package.rules.root)
            .unwrap_or(&submission.path)
            .display()
            .to_string();
        jobs::enter_part(
            share(nth as f64 / count)..share((nth + 1) as f64 / count),
            &program,
        );
        let mut row = SubmissionAudit {
            program,
            expected: label(submission.expected),
            ..SubmissionAudit::default()
        };
        match audit_submission(&setup, &given, submission, options, &mut row, &mut killers) {
            _ if jobs::interrupted() => return Err(Error::Interrupted),
            Err(Error::Confined(why)) => (audit.confined, row.skipped) = (true, Some(why)),
            Err(error) => row.skipped = Some(gist(&error.to_string())),
            Ok(()) => {}
        }
        row.finding = finding(submission.expected, &row).map(String::from);
        audit.submissions.push(row);
    }
    if audit
        .submissions
        .iter()
        .all(|row| row.tests.is_none() && row.search.is_none())
    {
        return Err(Error::Harness("no submission could be judged".into()));
    }
    if options.adds_tests && !killers.is_empty() {
        add_tests(&setup, &killers, audit)?;
    }
    Ok(())
}

fn add_tests(setup: &Setup, killers: &[Failure], audit: &mut FolderAudit) -> Result<()> {
    let disputes_an_answer = |row: &SubmissionAudit| {
        row.expected == label(Expected::Accepted)
            && row
                .finding
                .as_ref()
                .is_some_and(|finding| finding != OVER_A_LIMIT)
    };
    if audit.submissions.iter().any(disputes_an_answer) {
        audit.notes.push(
            "no test was added, because the accepted programs disagree on the answers".into(),
        );
        return Ok(());
    }
    let tests = Vec::from_iter(
        killers
            .iter()
            .map(|killer| [killer.input.as_bytes(), killer.answer()]),
    );
    let added = setup.package.add_tests(&tests);
    let added = added.map_err(|error| Error::Harness(format!("no test was added: {error}")))?;
    audit.added = added
        .iter()
        .map(|path| path.display().to_string())
        .collect();
    Ok(())
}

/// Holds each test to the validators byte for byte, and finds the limits that none reaches.
fn audit_tests(setup: &Setup, audit: &mut FolderAudit) -> Result<()> {
    let mut unreached = setup.model.limit_names();
    for (test, file) in setup.package.tests.iter().zip(check::package_inputs(setup)) {
        let Ok(file) = file else { continue };
        let own = test.own_model(&setup.package.rules)?;
        match file.validate(own.as_ref().unwrap_or(&setup.model), true) {
            Err(Error::Usage(why)) => audit
                .illegal_tests
                .push(why.lines().next().unwrap_or_default().to_owned()),
            checked => checked?,
        }
        if !unreached.is_empty() {
            let met = setup.model.limits(&files::decode(&file.bytes));
            unreached.retain(|&limit| !met.contains(&(limit, true)));
        }
    }
    audit.unreached_limits = unreached.into_iter().map(String::from).collect();
    if setup.model.producer().is_none() {
        audit
            .notes
            .push("there is no validator, so the tests' legality was not checked".into());
    }
    Ok(())
}

fn audit_submission(
    setup: &Setup,
    given: &Given,
    submission: &Submission,
    options: &Options,
    row: &mut SubmissionAudit,
    killers: &mut Vec<Failure>,
) -> Result<()> {
    let program = ProgramSpec::File(submission.path.display().to_string());
    let is_trusted = setup
        .trusted
        .as_ref()
        .is_some_and(|(trusted, _)| *trusted == program);
    let tle = options
        .check
        .tle
        .or_else(|| derived_time_limit(setup, submission));
    let search = check::Options {
        program,
        tle,
        ..options.check.clone()
    };
    let new_outcome = || Outcome::new(setup.model.name(), &row.program, search.seed);
    let (mut on_tests, mut on_search) = (new_outcome(), new_outcome());
    let Some(solution) = check::compile(setup, &search, &mut on_tests)? else {
        (row.tests, row.skipped) = (
            Some(SavedVerdict::Ce),
            on_tests
                .failure
                .map(|failure| gist(&format!("it does not compile:\n{}", failure.detail))),
        );
        return Ok(());
    };
    let verdict = |outcome: &Outcome| {
        Some(
            outcome
                .failure
                .as_ref()
                .map_or(SavedVerdict::Ac, |failure| failure.verdict),
        )
    };
    let would_judge_itself = is_trusted && given.known.is_empty();
    if !given.tests.is_empty() && !would_judge_itself {
        let tests_only = check::Options {
            cases: Some(0),
            time: None,
            shrink_time: Duration::ZERO,
            guided: false,
            ..search.clone()
        };
        check::examine(
            setup,
            given,
            &tests_only,
            &solution,
            Instant::now(),
            &mut on_tests,
        )?;
        (row.tests, row.failing_test) = (verdict(&on_tests), on_tests.failing_test);
    }
    if is_trusted || setup.trusted.is_none() || !setup.model.generates() {
        row.skipped = Some(
            if is_trusted {
                "it is the trusted program"
            } else {
                "there is nothing to search with"
            }
            .into(),
        );
        return Ok(());
    }
    check::examine(
        setup,
        &Given::default(),
        &search,
        &solution,
        Instant::now(),
        &mut on_search,
    )?;
    (row.search, row.failure) = (verdict(&on_search), on_search.failure);
    let is_let_through = matches!(submission.expected, Expected::Fails(_))
        && row.tests.is_none_or(|verdict| verdict == SavedVerdict::Ac);
    if let Some(failure) = row.failure.as_ref().filter(|_| is_let_through)
        && !fails_any(setup.problem(), &solution, killers)?
    {
        killers.push(failure.clone());
    }
    Ok(())
}

/// A legacy package states no time limit, and its tools derive one from the accepted programs.
fn derived_time_limit(setup: &Setup, submission: &Submission) -> Option<Duration> {
    let (_, trusted) = setup.trusted.as_ref().filter(|_| {
        setup.package.time_limit.is_none()
            && submission.expected == Expected::Fails(Some(Verdict::Tle))
    })?;
    Some((2 * trusted.slowest_up_to(usize::MAX)).max(Duration::from_secs(1)))
}

fn fails_any(problem: Problem, solution: &Solution, killers: &[Failure]) -> Result<bool> {
    let engine = Engine::new(problem, solution);
    killers.iter().try_fold(false, |has_failed, killer| {
        Ok(has_failed || engine.fresh(&killer.input)?.failed())
    })
}

fn label(expected: Expected) -> String {
    match expected {
        Expected::Accepted => "AC".into(),
        Expected::Fails(verdict) => verdict.map_or("not AC".into(), |verdict| verdict.to_string()),
        Expected::MayBeSlow => "AC or TLE".into(),
        Expected::Anything => "any".into(),
    }
}

fn finding(expected: Expected, row: &SubmissionAudit) -> Option<&'static str> {
    use SavedVerdict::{Ac, Mle, Ole, Re, Tle, Wa};
    let has_no_tests = row.tests.is_none() && row.search.is_some();
    match (expected, row.tests, row.search) {
        (Expected::Fails(_), tests, _) if tests == Some(Ac) || has_no_tests => {
            Some("the tests let it through")
        }
        (Expected::Accepted, Some(Wa | Re | Tle | Mle | Ole), _)
        | (Expected::MayBeSlow, Some(Wa | Re), _) => Some("it fails a test"),
        (Expected::Accepted | Expected::MayBeSlow, _, Some(Wa | Re)) => {
            Some("it disagrees with the trusted program")
        }
        (Expected::Accepted, _, Some(Tle | Mle | Ole)) => Some(OVER_A_LIMIT),
        _ => None,
    }
}
