//! The search behind a user's `#[test]`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use super::Description;
use crate::comparison::Lineup;
use crate::comparison::diff::{self, Entry, Options};
use crate::error::{Error, Result};
use crate::exec::Limits;
use crate::host::files::{self, InputFile};
use crate::host::jobs;
use crate::host::terminal::inert;
use crate::store::{Found, Report};

const TIME: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Settings {
    pub seed: Option<u64>,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub out: PathBuf,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            seed: None,
            cases: None,
            time: None,
            out: "counterexamples".into(),
        }
    }
}

impl Settings {
    pub fn options(&self) -> Options {
        let seed = self.seed.unwrap_or_else(jobs::random_seed);
        Options {
            seed,
            cases: self.cases,
            time: self.time.or(self.cases.is_none().then_some(TIME)),
            jobs: jobs::cores(),
            shard: None,
            out: self.out.clone(),
            found: Found::by("test", Some(seed)),
            stops_at_first: true,
        }
    }
}

/// The error is what the test fails with.
pub fn run(description: &Description, settings: &Settings) -> Result<(), String> {
    conclude(search(description, settings).map_err(|error| error.to_string())?)
}

pub fn conclude((mut report, error): (Report, Option<Error>)) -> Result<(), String> {
    let problem = &mut report.problems[0];
    let has_left_out = !problem.notes.is_empty() || problem.python_skipped > 0;
    for failure in &mut problem.failures {
        failure.replay = failure
            .path
            .as_ref()
            .map(|path| format!("the test now starts with {path}"));
    }
    let text = anstream::adapter::strip_str(&report.text()).to_string();
    match error {
        Some(error) => Err(format!("{text}{}", inert(&error.to_string()))),
        None if report.has_failures() || report.is_empty() => Err(text),
        // The test harness would hide what `eprint!` prints.
        None if has_left_out => std::io::stderr().write_all(text.as_bytes()).or(Ok(())),
        None => {
            print!("{text}");
            Ok(())
        }
    }
}

fn search(description: &Description, settings: &Settings) -> Result<(Report, Option<Error>)> {
    let lineup = Lineup::new(description, description.python()?, Limits::DEFAULT)?;
    let (mut given, mut notes) = (Vec::new(), Vec::new());
    for path in files::inputs_under(&settings.out.join(&description.name))? {
        match InputFile::read(&path)?.case(&*lineup.model) {
            Ok(case) => given.push(case),
            Err(_) => notes.push(format!(
                "skipped {}, which is not a legal input",
                path.display()
            )),
        }
    }
    given.sort_by_key(String::len);

    let entry = Entry {
        lineup,
        tracer: None,
        is_small: description.is_small,
        given,
    };
    let (mut report, error) = diff::run(&mut [entry], &settings.options());
    report.problems[0].note(notes);
    Ok((report, error))
}
