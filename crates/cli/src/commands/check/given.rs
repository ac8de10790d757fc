//! The cases that come from files, which `check` runs before it generates any.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use banrye_choices::size_of;

use super::Options;
use crate::setup::{Setup, tests_under};
use banrye_engine::error::{Error, Result, gist};
use banrye_engine::host::files::{self, InputFile};
use banrye_engine::host::jobs;
use banrye_engine::host::terminal::{counted, tell};
use banrye_engine::model::Generator;
use banrye_engine::search::{COSTLY, KnownAnswers, Test};
use banrye_engine::store::Metadata;
use banrye_packages::TestFile;

#[derive(Clone, Default)]
pub struct Given {
    /// Earlier counterexamples, or the one input that the user names.
    pub inputs: Vec<String>,
    /// Those of them that may be beyond the trusted program, or that nobody can answer.
    pub unanswered: Vec<String>,
    pub tests: Vec<Test>,
    pub known: KnownAnswers,
    /// Whether some of the package's tests cannot be run.
    pub is_incomplete: bool,
}

impl Given {
    pub fn read(setup: &Setup, options: &Options, notes: &mut Vec<String>) -> Result<Given> {
        let (model, answers_anything) = (setup.problem().model, setup.problem().trusted.is_some());
        let mut given = Given::default();
        let own = |input: PathBuf| TestFile {
            answer: files::beside(&input, ["out", "ans"]),
            ..TestFile::at(input)
        };
        if let Some(path) = &options.input {
            // An .out beside the user's own input is as likely their program's output.
            let test = own(path.clone());
            let input = InputFile::read(path)?.legal_case(model)?;
            let answer = test.answer.filter(|_| !answers_anything);
            if answer.is_none() && (!answers_anything || size_of(&input) > COSTLY) {
                given.unanswered.push(input.clone());
            }
            if answer.is_some() || answers_anything {
                given.add(&TestFile { answer, ..test }, input, answers_anything)?;
            }
            given
                .inputs
                .extend(given.tests.drain(..).map(|test| test.input));
            return Ok(given);
        }
        let mut skipped = Vec::new();
        let tests = setup.package.tests.iter().zip(package_inputs(setup));
        for (test, file) in tests.filter(|(test, _)| !test.is_ignored) {
            let case = file.and_then(|file| test.case(&file, model));
            match case.and_then(|case| given.add(test, case, answers_anything)) {
                Err(Error::Usage(why) | Error::Harness(why)) => skipped.push(why),
                added => added?,
            }
        }
        given.is_incomplete = setup.package.lacks_tests || !skipped.is_empty();
        if let Some(first) = skipped.first() {
            notes.push(format!(
                "skipped {} of the package: {}",
                counted(skipped.len(), "test"),
                gist(first)
            ));
        }
        for path in setup
            .spec
            .tests
            .as_deref()
            .map(tests_under)
            .transpose()?
            .unwrap_or_default()
        {
            let input = match InputFile::read(&path)?.legal_case(model) {
                Err(Error::Usage(_)) if setup.is_a_subtask => continue,
                _ if setup.is_a_subtask && model.producer().is_none() => continue,
                input => input?,
            };
            if let Some(interactor) = setup.interactor() {
                interactor.add_test(&input, own(path.clone()).read_answer()?, None);
            }
            given.add(&own(path), input, answers_anything)?;
        }
        given.tests.sort_by_key(|test| test.input.len());
        let can_search =
            model.basis().generates() && setup.has_limits() && options.cases != Some(0);
        if answers_anything || can_search {
            for (input, has_answer) in saved(setup, &options.out.join(model.name()), notes)? {
                match answers_anything && has_answer {
                    true => given.inputs.push(input),
                    false => given.unanswered.push(input),
                }
            }
        } else if given.tests.is_empty() {
            let name = model.name();
            return Err(Error::Usage(skipped.pop().unwrap_or(format!("{name} is not built in, so check needs a source of right answers: --trusted PROGRAM"))));
        }
        if !answers_anything && given.tests.is_empty() && !setup.problem().judge.is_checker() {
            tell(
                "with no --trusted program and no --tests, only a crash, a limit or an overflow can be found",
            );
        }
        given.merge_repeats();
        Ok(given)
    }

    fn merge_repeats(&mut self) {
        let hash = |input: &str| xxhash_rust::xxh3::xxh3_128(input.as_bytes());
        let mut seen = HashMap::new();
        for test in std::mem::take(&mut self.tests) {
            let first = *seen
                .entry((hash(&test.input), test.arguments.clone()))
                .or_insert(self.tests.len());
            match self.tests.get_mut(first) {
                Some(first) => first.places.extend(test.places),
                None => self.tests.push(test),
            }
        }
        self.inputs
            .retain(|input| seen.insert((hash(input), None), 0).is_none());
    }

    /// Only these of the tests.
    pub fn only(&self, is_kept: impl Fn(&Test) -> bool) -> Given {
        let tests = Vec::from_iter(self.tests.iter().filter(|test| is_kept(test)).cloned());
        let answer = |test: &Test| Some((test.input.clone(), self.known.get(&test.input)?.clone()));
        Given {
            known: tests.iter().filter_map(answer).collect(),
            tests,
            ..Given::default()
        }
    }

    /// For when nothing is left to answer the others.
    pub fn keep_only_answered(&mut self) {
        let count = self.tests.len();
        self.tests
            .retain(|test| self.known.contains_key(&test.input));
        self.unanswered.append(&mut self.inputs);
        self.is_incomplete |= self.tests.len() < count;
    }

    fn add(&mut self, file: &TestFile, input: String, answers_anything: bool) -> Result<()> {
        let name = file.input.display().to_string();
        match file.read_answer()? {
            Some(answer) if answer.len() as u64 > banrye_oracle::OUTPUT_BYTES => {
                return Err(Error::Usage(format!(
                    "the answer to {name} passes the limit of 32 MiB on an output"
                )));
            }
            Some(answer) => drop(self.known.insert(input.clone(), answer)),
            None if answers_anything => {}
            None => {
                return Err(Error::Usage(format!(
                    "{name} has no .out or .ans file, and there is no --trusted program"
                )));
            }
        }
        let places = vec![file.place.clone()];
        self.tests.push(Test {
            name,
            input,
            places,
            arguments: file.output_arguments.clone(),
        });
        Ok(())
    }

    pub fn all(&self) -> impl Iterator<Item = &str> + Send {
        self.inputs
            .iter()
            .chain(self.tests.iter().map(|test| &test.input))
            .map(String::as_str)
    }
}

/// The input of each of the package's tests, from its file or its generator.
pub fn package_inputs(setup: &Setup) -> Vec<Result<InputFile>> {
    let (tests, rules) = (&setup.package.tests, &setup.package.rules);
    let paths = tests
        .iter()
        .filter_map(|test| Some(&test.command.as_ref()?.0));
    let generators: HashMap<_, _> = paths
        .map(|path| (path, Generator::new(path.clone(), rules)))
        .collect();
    jobs::map(&Vec::from_iter(generators.values()), |generator| {
        generator.tool().is_ok()
    });
    jobs::map(tests, |test| match &test.command {
        None => test.read(),
        Some((path, arguments)) => Ok(InputFile {
            name: test.input.display().to_string(),
            bytes: generators[path].print(arguments)?.into(),
        }),
    })
}

/// Smallest first, each with whether it could be answered. Their answers are worked out again, in case the trusted program has changed.
fn saved(setup: &Setup, folder: &Path, notes: &mut Vec<String>) -> Result<Vec<(String, bool)>> {
    let problem = setup.problem().model;
    let own = Some(setup.spec.anchored()).map(|own| (own.problem, own.subtask));
    let paths = files::inputs_under(folder)?;
    let usable = paths.iter().filter_map(|path| {
        // With no format to tell, only the record shows that another generator's case is not ours.
        let origin = || {
            Metadata::beside(path)
                .ok()??
                .found
                .rerun
                .map(|it| (it.setup.problem, it.setup.subtask))
        };
        let ours = problem.basis().knows_structure() || origin() == own;
        InputFile::read(path)
            .and_then(|file| file.legal_case(problem))
            .ok()
            .filter(|_| ours)
            .map(|input| (input, !is_unanswered(path)))
    });
    let mut cases = Vec::from_iter(usable);
    if cases.len() < paths.len() && !setup.is_a_subtask && setup.package.subtasks().is_empty() {
        let skipped = counted(paths.len() - cases.len(), "file");
        notes.push(format!(
            "skipped {skipped} in {}: not input for this problem",
            folder.display()
        ));
    }
    cases.sort_by_key(|(input, _)| input.len());
    Ok(cases)
}

fn is_unanswered(saved: &Path) -> bool {
    let rests_on_none = || Metadata::beside(saved).ok()??.premises;
    files::beside(saved, ["out", "ans"]).is_none() && rests_on_none().is_some()
}
