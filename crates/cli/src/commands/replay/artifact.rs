//! libFuzzer artifacts: decoded as their target decodes them, shrunk, and saved as judge text.

use std::path::Path;
use std::time::{Duration, Instant};

use banrye_choices::chunks;
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::Limits;
use banrye_engine::host::files::{self, InputFile};
use banrye_engine::host::jobs;
use banrye_engine::judge::{Symptom, Verdict};
use banrye_engine::search::SHRINK_TIME;
use banrye_engine::store::{self, Failure, Found};
use banrye_oracle::panics::PANICKED_AT;
use banrye_oracle::{Ending, Function};

use super::Replayer;
use crate::fuzzing::{Check, Kind, Target};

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
        let (mut all, folder) = (Target::all(&self.problems.0), files::folder_name(path));
        let name = self
            .args
            .target
            .as_ref()
            .or(Some(&folder).filter(|_| path.extension().is_none()));
        if let Some(named) = all.iter().position(|target| Some(&target.name) == name) {
            return Ok(vec![all.swap_remove(named)]);
        } else if let Some(name) = &self.args.target {
            let names = Vec::from_iter(all.into_iter().map(|target| target.name)).join(", ");
            return Err(Error::Usage(format!(
                "there is no fuzz target `{name}`; there are {names}"
            )));
        }
        let problem = self
            .problems
            .find(self.args.problem.as_ref().unwrap_or(&folder));
        all.retain(|target| {
let fits = problem.zip(target.problem.as_ref()).is_none_or(|(problem, own)| problem.name == *own);
fits && (is_artifact(path) || matches!(target.kind, Kind::Bytes { blamed, .. } if name_starts_with(path, &[blamed])))
});
        Ok(all)
    }

    pub(super) fn artifact(&mut self, target: &Target, path: &Path, bytes: &[u8]) -> Result<()> {
        let mut found = Found::by(&format!("fuzz target {}", target.name), None);
        let out = &self.args.out.out;
        let (name, failures) = if let Kind::Bytes {
            blamed,
            check,
            time,
        } = &target.kind
        {
            let name = target.problem.as_ref().unwrap_or(&target.name);
            self.report(name).cases += 1;
            let Some((input, mut failure)) = raw_failure(blamed, bytes, *time, check)? else {
                return Ok(());
            };
            if files::has_extension(path, "in") {
                failure.path = Some(path.display().to_string());
                failure.replay = Some(store::replay_command(path, None));
            } else {
                store::save_with_input(out, name, &mut failure, &found, &input)?;
            }
            (name.clone(), vec![failure])
        } else {
            let no_case =
                || Error::Harness(format!("{} makes no case of these bytes", target.name));
            let (name, case) = target.case(bytes)?.ok_or_else(no_case)?;
            let file = InputFile {
                name: path.display().to_string(),
                bytes: case.into(),
            };
            let posts = self.args.python.posts.folder();
            found.posts = posts.as_deref().map(files::absolute);
            let mut failures = self.compare(
                self.problems.named(&name)?,
                &file,
                posts,
                None,
                Some((out.clone(), found.clone())),
            )?;
            for broken_law in failures.iter_mut().filter(|failure| failure.path.is_none()) {
                store::save(out, &name, broken_law, &found)?;
            }
            (name, failures)
        };
        let known = &mut self.report(&name).failures;
        for failure in failures {
            known.extend(
                known
                    .iter()
                    .all(|known| known.path != failure.path)
                    .then_some(failure),
            );
        }
        Ok(())
    }
}

/// The fewest bytes that still fail a check, and how they do.
fn raw_failure(
    program: &str,
    bytes: &[u8],
    time: Duration,
    check: &Check,
) -> Result<Option<(Vec<u8>, Failure)>> {
    let complaint = |bytes: &[u8]| -> Result<Option<(Verdict, String)>> {
        let (check, owned) = (check.clone(), bytes.to_vec());
        let function = Function::new(Limits::DEFAULT.memory_mb, move |_| {
            (check(&owned).err().unwrap_or_default(), None)
        });
        let run = function.run("", time)?;
        Ok(match (run.ending, run.text().into_owned()) {
            (Ending::Exited(0), why) if why.is_empty() => None,
            (Ending::Exited(0), why) if why.starts_with(PANICKED_AT) => Some((Verdict::Re, why)),
            (Ending::Exited(0), why) => Some((Verdict::Wa, why)),
            (ending, _) => Some((
                Symptom::of(&run, b"", false).verdict,
                format!("{ending:?}\n{}", run.stderr),
            )),
        })
    };
    let Some((verdict, mut detail)) = complaint(bytes)? else {
        return Ok(None);
    };
    let (started, mut bytes) = (Instant::now(), bytes.to_vec());
    while let Some((shorter, why)) = chunks(bytes.len())
        .take_while(|_| started.elapsed() < SHRINK_TIME && !jobs::interrupted())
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
        let check: super::Check = std::sync::Arc::new(|bytes| {
            assert!(!(bytes.contains(&0xff) && bytes.contains(&b'7')));
            Ok(())
        });
        let (bytes, failure) =
            super::raw_failure("parser", b"12 \xff 345678\n", super::SHRINK_TIME, &check)
                .unwrap()
                .unwrap();
        assert_eq!(
            (&bytes[..], failure.verdict),
            (&b"\xff7"[..], banrye_engine::judge::Verdict::Re)
        );
    }
}
