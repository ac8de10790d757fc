//! A function against its port: every distinct way in which the two differ.

mod conditions;
mod differences;
mod draft;
mod pace;

use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;

use banrye_choices::schedule::{Request, Scale};
use banrye_drivers::Module;
use banrye_oracle::Program;
use banrye_signature::{Dialect, Outcome, Signature};

use self::differences::{Differences, Known};
pub use self::draft::{Draft, Terms};
use crate::comparison::diff::Options;
use crate::error::{Error, Result};
use crate::exec::{Limits, Pace, Play, Solution};
use crate::host::changes::keep_by_its_text;
use crate::host::files::{self, InputFile};
use crate::host::jobs::{self, Budget, lock};
use crate::host::shard::Shard;
use crate::model::{InputModel, SignatureModel};
use crate::search::{self, Finding, Problem, Search, SearchOptions, Stage, Sweep};
use crate::store::{self, Failure, Found, Paste, ProblemReport, Report};

/// Ports part on the kind of a value, and seldom on how many there are.
const LARGEST_CASE: usize = 400;
/// With more than these, the two are not the same function.
const MOST_DIFFERENCES: usize = 12;

/// One of the two functions.
pub struct Side {
    /// As the user names it.
    pub name: String,
    pub module: Module,
    /// If it is a function of this very process.
    pub play: Option<Play>,
}

/// Both sides, ready to run. The first is taken for the original.
pub struct Pair {
    sides: [Side; 2],
    solutions: [Solution; 2],
    pub model: SignatureModel,
    draft: String,
    notes: Vec<String>,
}

/// A difference as the search found it.
struct Sighting {
    failure: Failure,
    known: Known,
    hits: u64,
}

/// Those that no later one explains, each with the hits of all that it explains.
fn distinct(sightings: &[Sighting]) -> Vec<Failure> {
    let mut failures = Vec::new();
    for (nth, Sighting { failure, known, .. }) in sightings.iter().enumerate() {
        let (so_far, later) = sightings.split_at(nth + 1);
        if !later.iter().any(|own| own.known.explains(known)) {
            let explained = so_far.iter().filter(|own| known.explains(&own.known));
            failures.push(Failure {
                hits: explained.map(|own| own.hits).sum(),
                ..failure.clone()
            });
        }
    }
    failures
}

impl Side {
    /// Neither side is on trial, so one that does not compile is a wrong call, and no verdict.
    pub fn refusal(name: &str, error: banrye_oracle::Error) -> Error {
        match error {
            banrye_oracle::Error::Compile(said) => {
                Error::Usage(format!("{name} does not compile:\n{said}"))
            }
            error => error.into(),
        }
    }

    fn language(&self) -> &'static str {
        match self.module.declarations.dialect {
            Dialect::Python => "Python",
            Dialect::Rust => "Rust",
            Dialect::Cpp => "C++",
            Dialect::Java => "Java",
        }
    }

    fn solution(&self, role: &'static str, signature: &Signature) -> Result<Solution> {
        let limits = Limits::DEFAULT;
        if let Some(play) = &self.play {
            return Ok(Solution::of_call(role, play.clone(), limits));
        }
        let source = self.module.bind(signature).map_err(Error::Usage)?.source();
        let program = Program::compile(&source, limits.memory_mb)
            .map_err(|error| Side::refusal(&self.name, error))?;
        Ok(Solution::new(program, limits).named(role, Pace::Slow))
    }
}

impl Pair {
    pub fn prepare(sides: [Side; 2], draft: Draft) -> Result<Pair> {
        let parse = |text: &str| SignatureModel::parse(text, "the signature", draft.title.clone());
        let (mut text, mut notes) = (draft.text.clone(), Vec::new());
        let mut model = parse(&text)?;
        let (first, second) = jobs::join(
            || sides[0].solution("original", &model.signature),
            || sides[1].solution("port", &model.signature),
        );
        let solutions = [first?, second?];
        // A compiled port that is slow where the original is quick is at fault.
        let probed = 1 + usize::from(sides[1].module.declarations.dialect == Dialect::Python);
        for rule in pace::limits(&model, &solutions[..probed])? {
            notes.push(format!(
                "only inputs with {rule} were compared, since others take too long"
            ));
            text += &format!("{rule}  # others take too long\n");
        }
        if !notes.is_empty() {
            model = parse(&text)?;
        }
        Ok(Pair {
            sides,
            solutions,
            model,
            draft: text,
            notes,
        })
    }

    pub fn solutions(&self) -> &[Solution; 2] {
        &self.solutions
    }

    /// The report, and the error that cut the run short, if any. Saved inputs run first.
    /// `announce` hears of each difference as it is found.
    pub fn run(&self, options: &Options, announce: &dyn Fn(&str)) -> (Report, Option<Error>) {
        let budget = Budget::new(options.cases, options.time);
        let mut report = ProblemReport::new(self.model.name());
        report.programs = self.sides.iter().map(|side| side.name.clone()).collect();
        report.note(self.notes.clone());
        let error = self.search(options, budget, announce, &mut report).err();
        options.conclude(vec![report], budget, error)
    }

    /// Those that are still legal. The shards of a run must add up to the whole, so they get none.
    fn saved_inputs(&self, options: &Options, report: &mut ProblemReport) -> Result<Vec<String>> {
        let paths = files::inputs_under(&options.out.join(self.model.name()))?;
        let read = |path: &Path| InputFile::read(path)?.legal_case(&self.model);
        let wanted = paths.iter().filter(|_| options.shard.is_none());
        let (legal, refused): (Vec<_>, Vec<_>) =
            wanted.map(|path| read(path)).partition(Result::is_ok);
        let skipped = refused.into_iter().filter_map(Result::err);
        report.note(Vec::from_iter(skipped.map(|why| {
            format!(
                "skipped a saved input: {}",
                crate::error::gist(&why.to_string())
            )
        })));
        legal.into_iter().collect()
    }

    fn search(
        &self,
        options: &Options,
        budget: Budget,
        announce: &dyn Fn(&str),
        report: &mut ProblemReport,
    ) -> Result<()> {
        let shard = options.shard.unwrap_or(Shard::WHOLE);
        let differences = Differences::new(self.model.signature.clone(), self.roles());
        let problem = Problem {
            model: &self.model,
            trusted: Some(&self.solutions[0]),
            known: None,
            judge: &differences,
        };
        let search = Search::new(
            problem,
            SearchOptions {
                time: budget.time,
                ..SearchOptions::new(options.seed, options.jobs)
            },
        );
        let saved = self.saved_inputs(options, report)?;
        let is_small = |&index: &u64| {
            let request = Request::for_index(index);
            let size = self.model.planned_size(request);
            request.scale == Scale::Tiny || size <= Some(LARGEST_CASE) && request.is_in_slow_share()
        };
        let indices = Stage::All
            .indices(&self.model)
            .filter(is_small)
            .take(options.cases.map_or(usize::MAX, |cases| cases as usize));
        let mut sources = saved
            .iter()
            .map(|input| search::Source::Given(input))
            .chain(shard.of(indices).map(search::Source::Generated));
        let mut found = Vec::new();
        let ended = Solution::unaudited(&[&self.solutions[1]], || {
            search.run(
                Sweep::Every(&self.solutions[1..]),
                &mut sources,
                &mut |program, finding| {
                    let known = differences.learn(problem, program, &finding.trial)?;
                    announce(&known.cause);
                    let side = usize::from(std::ptr::eq(program, &self.solutions[1]));
                    let failure = Failure {
                        cause: known.cause.clone(),
                        ..self.failure(side, &finding)
                    };
                    found.push((
                        failure,
                        known,
                        (program.name, finding.trial.symptom().clone()),
                    ));
                    Ok(if found.len() < MOST_DIFFERENCES {
                        Continue(())
                    } else {
                        Break(())
                    })
                },
            )
        });
        report.note(search.notes(&self.solutions[1..], &self.sides[0].name));
        let statistics = lock(&search.statistics);
        (report.cases, report.digest) = (statistics.cases, statistics.digest);
        report.note(self.solutions.iter().flat_map(Solution::notes));
        report.note(
            (found.len() == MOST_DIFFERENCES)
                .then(|| format!("the search stopped at {MOST_DIFFERENCES} differences")),
        );
        let sightings = found
            .into_iter()
            .map(|(failure, known, (program, symptom))| Sighting {
                failure,
                known,
                hits: search.hits(program, &symptom),
            });
        report.failures = distinct(&Vec::from_iter(sightings));
        let unsaved = report
            .failures
            .iter_mut()
            .try_for_each(|failure| self.save(failure, options));
        ended.and(unsaved)?;
        match statistics.no_case.clone() {
            Some(why) if statistics.cases == 0 => Err(Error::NoCase(why)),
            _ if report.failures.is_empty() && statistics.cases > 0 && !statistics.has_a_result => Err(Error::Harness(
                "both functions fail on every input, so no result was compared; --where or --example says what they take".into(),
            )),
            _ => Ok(()),
        }
    }

    /// What a report calls each side.
    fn roles(&self) -> [String; 2] {
        match self.sides.each_ref().map(Side::language) {
            [first, second] if first == second => ["the first".into(), "the second".into()],
            languages => languages.map(String::from),
        }
    }

    fn failure(&self, side: usize, finding: &Finding) -> Failure {
        let failure = Failure::of(&self.sides[side].name, finding);
        Failure {
            tests: self.tests(&failure.input, &failure.expected, &failure.actual),
            ..failure
        }
    }

    /// That each side comes to what the first does.
    pub fn tests(&self, input: &str, expected: &str, actual: &str) -> Vec<Paste> {
        let arguments = Vec::from_iter(
            Signature::arguments(input)
                .unwrap_or_default()
                .into_iter()
                .map(|(_, value)| value),
        );
        let (expected, actual) = (Outcome::parse(expected), Outcome::parse(actual));
        let changed =
            [&expected, &actual]
                .into_iter()
                .flatten()
                .find_map(|outcome| match outcome {
                    Outcome::Returns(_, changed) => changed.first().map(|(name, _)| &**name),
                    Outcome::Fails(_) => None,
                });
        let test = |side: &Side| {
            let code = side.module.bind(&self.model.signature).ok()?.assertion(
                &arguments,
                expected.as_ref()?,
                changed,
            );
            Some(Paste {
                language: side.language().into(),
                code,
            })
        };
        let mut tests = Vec::from_iter(self.sides.iter().filter_map(test));
        tests.dedup_by(|later, first| later.code == first.code);
        tests
    }

    /// With the signature, by which `replay` calls the functions.
    fn save(&self, failure: &mut Failure, options: &Options) -> Result<()> {
        let mut found: Found = options.found.clone();
        if let Some(rerun) = &mut found.rerun {
            let draft = keep_by_its_text(
                &options.out.join(self.model.name()),
                ["draft", "sig"],
                &self.draft,
            )?;
            rerun.setup.problem = files::absolute(draft.as_ref());
        }
        store::save(&options.out, self.model.name(), failure, &found)
    }
}
