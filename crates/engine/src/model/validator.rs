//! A problem that is known by its C++ validator, which is run backwards.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use banrye_choices::{Case, Draw, Edit, Producer, Record};
use banrye_oracle::{Ending, Language, Program, Scratch, Source};
use banrye_validator::{self as worker, Refusal, Reply, Settings};

use super::reading::tidied;
use super::schedule::Request;
use super::{InputError, InputModel, point_at};
use crate::error::{Error, Result};
use crate::exec::{BuildRules, Tool, error_lines, scratch, testlib_folder, unbuilt};
use crate::host::files::{length, text_of};
use banrye_choices::budget::{is_simplest, most_size, size_and_fill};

/// The tests that a validator is studied from: how many, and how long each may be.
const MOST_SAMPLES: usize = 8;
const LONGEST_SAMPLE: u64 = 20_000;

const WORKER_TIME: Duration = Duration::from_secs(120);
const WORKER_MEMORY_MB: u64 = 4096;

pub struct ValidatorModel {
    title: String,
    path: PathBuf,
    source: String,
    program: Program,
    limit_names: OnceLock<Vec<String>>,
    /// The source with its real header, if that is at hand, and the arguments.
    original: Option<(Source, Vec<String>)>,
    referee: OnceLock<Result<Tool, String>>,
    _settings: Scratch,
}

impl ValidatorModel {
    /// Whether a program is a validator with an interface that can be run backwards.
    pub fn suits(path: &Path) -> bool {
        Source::read(path).is_ok_and(|source| {
            source.language() == Language::Cpp && worker::interface_of(&source.text()).is_some()
        })
    }

    pub fn build(
        path: &Path,
        arguments: &[String],
        tests: &[PathBuf],
        rules: &BuildRules,
        title: String,
    ) -> Result<ValidatorModel> {
        let mut samples: Vec<&PathBuf> = tests
            .iter()
            .filter(|path| length(path) <= LONGEST_SAMPLE)
            .collect();
        samples.sort_by_key(|path| {
            (
                !["sample", "example"]
                    .iter()
                    .any(|word| path.to_string_lossy().contains(word)),
                length(path),
            )
        });
        let samples = samples
            .into_iter()
            .take(MOST_SAMPLES)
            .filter_map(|path| text_of(path))
            .collect();
        let mut original = rules.tool(path)?;
        let source = original.text().into_owned();
        let header = worker::interface_of(&source).unwrap_or_default();
        let has_header = header == "testlib.h" && testlib_folder(path).is_some()
            || [path.join(header), path.with_file_name(header)]
                .iter()
                .any(|own| own.is_file());
        let mut ours = original.clone();
        for (name, text) in worker::headers_for(&source) {
            ours.add_file(name, text.into());
        }
        // However the source spells the path of testlib.h, ours comes first and shuts the other out.
        ours.forced_header = Some(header).filter(|&header| header == "testlib.h");
        original.runs_once = true;

        let settings = Settings {
            source: source.clone(),
            arguments: arguments.to_vec(),
            samples,
        };
        let folder = scratch()?;
        let file = folder.path().join("settings.json");
        std::fs::write(&file, serde_json::to_vec(&settings).unwrap_or_default())
            .map_err(|error| Error::writing(&file, error))?;
        let program = Program::hosted(
            &ours,
            worker::RUNTIME,
            worker::WORKER_ARGUMENT,
            &file,
            WORKER_MEMORY_MB,
        );
        Ok(ValidatorModel {
            title,
            path: path.to_owned(),
            source,
            program: program.map_err(|error| unbuilt("validator", error))?,
            limit_names: OnceLock::new(),
            original: has_header.then_some((original, settings.arguments)),
            referee: OnceLock::new(),
            _settings: folder,
        })
    }

    fn ask(&self, request: worker::Request, text: &str) -> Result<Reply> {
        let run = self
            .program
            .run_resident(&request.about(text), WORKER_TIME)?;
        Reply::decode(run.output())
            .filter(|_| run.ending == Ending::Exited(0))
            .ok_or_else(|| {
                let said = error_lines(&run.stderr).join("\n");
                Error::NoCase(format!(
                    "{} could not be run ({:?}) {said}",
                    self.path.display(),
                    run.ending
                ))
            })
    }

    fn at_line(&self, line: usize, message: String) -> String {
        let indentation = self.source.lines().nth(line - 1).map_or(0, |text| {
            text.chars().take_while(|c| c.is_whitespace()).count()
        });
        point_at(
            &self.path.display().to_string(),
            &self.source,
            &InputError {
                line,
                column: indentation + 1,
                message,
            },
        )
    }

    fn validate(&self, text: &str) -> Result<(), InputError> {
        let (offset, message) = match self.ask(worker::Request::Validate, text) {
            Ok(Reply::Refused(Refusal {
                line,
                offset,
                message,
            })) => (
                offset,
                format!(
                    "{message}\n{}",
                    self.at_line(line, "the validator says so here".into())
                ),
            ),
            Ok(_) => return Ok(()),
            Err(error) => (0, error.to_string()),
        };
        let before = String::from_utf8_lossy(&text.as_bytes()[..offset.min(text.len())]);
        let column = before
            .rsplit('\n')
            .next()
            .unwrap_or_default()
            .chars()
            .count()
            + 1;
        Err(InputError {
            line: before.matches('\n').count() + 1,
            column,
            message,
        })
    }
}

impl InputModel for ValidatorModel {
    fn name(&self) -> &str {
        &self.title
    }

    fn read(&self, text: &str) -> Result<String, InputError> {
        tidied(text, |text| self.validate(text))
    }

    fn check_exactly(&self, bytes: &[u8]) -> Option<Result<(), InputError>> {
        Some(self.validate(&String::from_utf8_lossy(bytes)))
    }

    fn generate(&self, draw: &mut Draw, request: Request) -> Result<String> {
        let (budget, fill) = size_and_fill(draw, request);
        let wanted = worker::Request::Generate {
            seed: draw.up_to(u64::MAX),
            budget,
            fill,
        };
        match self.ask(
            if is_simplest(request) {
                worker::Request::Simplest
            } else {
                wanted
            },
            "",
        )? {
            Reply::Text(text) => Ok(text),
            Reply::Refused(Refusal { line, message, .. }) => Err(Error::NoCase(
                self.at_line(line, format!("cannot satisfy the validator: {message}")),
            )),
            _ => Err(Error::Harness(
                "the validator's worker answered another question".into(),
            )),
        }
    }

    fn producer(&self) -> Option<&dyn Producer> {
        Some(self)
    }

    fn planned_size(&self, request: Request) -> Option<usize> {
        Some(most_size(request))
    }

    fn limits(&self, case: &str) -> Vec<(&str, bool)> {
        match self.ask(worker::Request::Limits, case) {
            Ok(Reply::Limits(met)) => self.limit_names().into_iter().zip(met).collect(),
            _ => Vec::new(),
        }
    }

    fn limit_names(&self) -> Vec<&str> {
        let ask = || match self.ask(worker::Request::LimitNames, "") {
            Ok(Reply::LimitNames(names)) => names,
            _ => Vec::new(),
        };
        self.limit_names
            .get_or_init(ask)
            .iter()
            .map(String::as_str)
            .collect()
    }

    fn prepare_to_confirm(&self) {
        // The build cache keeps it.
        if let Some((source, _)) = &self.original {
            let _ = Tool::of_source("validator", source);
        }
    }

    fn confirm(&self, case: &str) -> Result<Option<String>> {
        let Some((source, arguments)) = &self.original else {
            return Ok(None);
        };
        let referee = match self
            .referee
            .get_or_init(|| Tool::of_source("validator", source).map_err(|error| error.to_string()))
        {
            Ok(referee) => referee,
            Err(why) => {
                return Ok(Some(format!(
                    "the input was not confirmed with the validator's own header: {}",
                    why.lines().take(2).collect::<Vec<_>>().join(" ")
                )));
            }
        };
        let run = referee.run(arguments, case.as_bytes())?;
        match run.ending {
            Ending::Exited(0 | 42) => Ok(None),
            _ => Err(Error::Harness(format!(
                "{}, built with its own header, refuses an input that banrye took for legal, so there is no verdict:\n{}\non this input:\n{}",
                self.path.display(),
                error_lines(&run.stderr).join("\n"),
                crate::host::terminal::clipped(case, 20).join("\n")
            ))),
        }
    }
}

impl Producer for ValidatorModel {
    fn record(&self, text: &str) -> Option<Record> {
        match self.ask(worker::Request::Record, text).ok()? {
            Reply::Record(script) => Some(script.record()),
            _ => None,
        }
    }

    fn replay(&self, case: &Case, edit: Edit) -> Option<String> {
        match self.ask(worker::Request::Replay(edit), &case.text).ok()? {
            Reply::Text(text) => Some(text),
            _ => None,
        }
    }
}
