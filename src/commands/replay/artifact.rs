//! libFuzzer artifacts: decoded as their target decodes them, shrunk, and saved as judge text.

use std::path::Path;
use std::time::{Duration, Instant};

use banrye_choices::chunks;

use super::{Replayer, report_for};
use crate::builtin::Builtin;
use crate::builtin::compare::{HANG, compare, watched};
use crate::commands::native;
use crate::engine::{Engine, Investigation};
use crate::error::{Error, Result};
use crate::fuzzing::{Target, checks};
use crate::host::files;
use crate::judge::{Symptom, Verdict};
use crate::model;
use crate::setup::builtin_problem;
use crate::store::{self, Failure, Found};

/// Who is blamed when a problem's parsers fail on raw bytes. It too starts a saved file's name.
const PARSER: &str = "parser";

/// Far above [`HANG`], since drafting from the longest limits can take seconds.
const RAW_HANG: Duration = Duration::from_secs(60);

fn name_starts_with(path: &Path, words: &[&str]) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.split_once('-')
        .is_some_and(|(first, _)| words.contains(&first))
}

/// Whether libFuzzer named this file.
pub fn is_artifact(path: &Path) -> bool {
    path.extension().is_none()
        && name_starts_with(path, &["crash", "timeout", "oom", "leak", "minimized"])
}

impl Replayer<'_> {
    /// The targets whose input this file may be. None means that it is judge text.
    pub(super) fn targets_for(&self, path: &Path) -> Result<Vec<Target>> {
        if let Some(name) = &self.options.target {
            let unknown = || {
                Error::Usage(format!(
                    "there is no fuzz target `{name}`; there are {}",
                    crate::fuzzing::targets().join(", ")
                ))
            };
            return Ok(vec![Target::named(name).ok_or_else(unknown)?]);
        }
        let folder = files::folder_name(path);
        let problem = crate::builtin::find(self.options.problem.as_ref().unwrap_or(&folder));
        let fits = |name: &str| problem.is_none_or(|problem| problem.name() == name);
        let candidates = Target::all().filter(|target| match *target {
            Target::Parse(other) => {
                fits(other.name()) && (is_artifact(path) || name_starts_with(path, &[PARSER]))
            }
            Target::Step(other) => fits(other.name()) && is_artifact(path),
            Target::Python => is_artifact(path),
            Target::Raw(raw) => is_artifact(path) || name_starts_with(path, &[raw.blamed]),
        });
        Ok(
            match Target::named(&folder).filter(|_| path.extension().is_none()) {
                Some(target) => vec![target],
                None => candidates.collect(),
            },
        )
    }

    pub(super) fn artifact(&mut self, target: Target, path: &Path, bytes: &[u8]) -> Result<()> {
        let mut found = Found::by(&format!("fuzz target {}", target.name()), None);
        let (problem, failure) = match target {
            Target::Parse(problem) => {
                let check = move |bytes: &[u8]| checks::parsers(problem, bytes);
                (problem.name(), raw_failure(PARSER, bytes, HANG, check)?)
            }
            Target::Raw(raw) => (
                raw.name,
                raw_failure(raw.blamed, bytes, RAW_HANG, raw.check)?,
            ),
            Target::Step(_) | Target::Python => {
                let (problem, failure) = self.game_failure(target, bytes)?;
                if (failure.as_ref()).is_some_and(|failure| failure.program == "python") {
                    found.posts = self.options.posts.as_deref().map(files::absolute);
                }
                (
                    problem,
                    failure.map(|failure| (failure.input.clone().into_bytes(), failure)),
                )
            }
        };
        let report = report_for(&mut self.reports, problem);
        report.cases += 1;
        let Some((input, mut failure)) = failure else {
            return Ok(());
        };
        if files::has_extension(path, "in") {
            failure.path = Some(path.display().to_string());
            failure.replay = Some(store::replay_command(path, None));
        } else {
            store::save_with_input(&self.options.out, problem, &mut failure, &found, &input)?;
        }
        if report
            .failures
            .iter()
            .all(|known| known.path != failure.path)
        {
            report.failures.push(failure);
        }
        Ok(())
    }

    /// Nothing in an artifact says which release wrote it, so it is read both ways.
    fn game_failure(
        &mut self,
        target: Target,
        bytes: &[u8],
    ) -> Result<(&'static str, Option<Failure>)> {
        let readings = Vec::from_iter(
            [target.case(bytes), target.released_case(bytes)]
                .into_iter()
                .flatten(),
        );
        let no_case = || Error::Harness(format!("{} makes no case of these bytes", target.name()));
        let mut result = (readings.first().ok_or_else(no_case)?.0.name(), None);
        for (problem, case) in readings {
            if let Some(failure) = self.shrunk_failure(problem, &case)? {
                result = (problem.name(), Some(failure));
                break;
            }
        }
        report_for(&mut self.reports, result.0).python_cases += u64::from(self.options.python);
        Ok(result)
    }

    fn shrunk_failure(
        &mut self,
        problem: &'static dyn Builtin,
        case: &str,
    ) -> Result<Option<Failure>> {
        let (_, python) = self.with_python(problem, self.options.posts.clone())?;
        let python = python.map(|python| Engine::new(builtin_problem(problem), &python.solution));
        if let Err(disagreement) = compare(problem, case)? {
            return Ok(Some(
                disagreement.shrunk(problem).into_failure(python.as_ref()),
            ));
        }
        if problem.check_laws(case).is_err() {
            let small = model::shrink(problem, case, Duration::MAX, &mut |case| {
                problem.check_laws(case).is_err().into()
            });
            return Ok(super::broken_law(problem, &small));
        }
        let Some(mut python) = python else {
            return Ok(None);
        };
        // A game may have line ends that only the solver is meant to take.
        let trial = python.fresh(&problem.read_by_reference(case).map_err(Error::Harness)?)?;

        let finding = if trial.failed() {
            python.investigate(trial, Investigation::SILENT)?
        } else {
            None
        };
        Ok(finding.map(|finding| Failure::of("python", &finding)))
    }
}

/// The fewest bytes that still fail a check, and how they do.
fn raw_failure(
    program: &str,
    bytes: &[u8],
    limit: Duration,
    check: impl Fn(&[u8]) -> Result<(), String> + Copy + Send + 'static,
) -> Result<Option<(Vec<u8>, Failure)>> {
    let complaint = |bytes: &[u8]| -> Result<Option<(Verdict, String)>> {
        let owned = bytes.to_vec();
        Ok(match watched(limit, bytes.len(), move || check(&owned))? {
            None => Some((
                Verdict::Tle,
                format!("it had not returned after {limit:?} of processor time"),
            )),
            Some(Err(why)) if why.starts_with("panicked") => Some((Verdict::Re, why)),
            Some(checked) => checked.err().map(|why| (Verdict::Wa, why)),
        })
    };
    let Some((verdict, mut detail)) = complaint(bytes)? else {
        return Ok(None);
    };
    let (started, mut bytes) = (Instant::now(), bytes.to_vec());
    while let Some((shorter, why)) = chunks(bytes.len())
        .take_while(|_| native::may_go_on(started, verdict))
        .find_map(|gone| {
            let shorter = [&bytes[..gone.start], &bytes[gone.end..]].concat();
            let (_, why) = complaint(&shorter)
                .ok()?
                .filter(|(other, _)| *other == verdict)?;
            Some((shorter, why))
        })
    {
        (bytes, detail) = (shorter, why);
    }
    let failure = Failure::new(
        program,
        Symptom::plain(verdict),
        String::from_utf8_lossy(&bytes).into_owned(),
    );
    Ok(Some((bytes, Failure { detail, ..failure })))
}

#[cfg(test)]
mod tests {
    #[test]
    fn raw_bytes_shrink_to_what_matters() {
        let check = |bytes: &[u8]| match bytes.contains(&0xff) && bytes.contains(&b'7') {
            true => Err("panicked".to_owned()),
            false => Ok(()),
        };
        let (bytes, failure) =
            super::raw_failure("parser", b"12 \xff 345678\n", super::HANG, check)
                .unwrap()
                .unwrap();
        assert_eq!(
            (&bytes[..], failure.verdict()),
            (&b"\xff7"[..], crate::judge::Verdict::Re)
        );
    }
}
