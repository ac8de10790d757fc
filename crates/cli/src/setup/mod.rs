//! Turns the names, paths and flags that a user gives into a problem for the engine.

mod ahead;
mod drafting;
mod functions;
mod judges;
mod models;
mod modules;
mod spec;
mod statement;
mod title;
mod validators;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use banrye_engine::comparison::REFERENCE;
use banrye_engine::error::{Error, Result, gist};
use banrye_engine::exec::{Limits, ProgramSpec, Solution, TOOL_TIME, unbuilt};
use banrye_engine::host::files;
use banrye_engine::host::terminal::counted;
use banrye_engine::judge::{AnyOutput, Judge, PerTest};
use banrye_engine::model::Combined;
use banrye_engine::search::Problem;
use banrye_packages::{Package, TestFile};
use banrye_problems::Builtin;
use banrye_statement::Comments;

pub use self::ahead::Ahead;
pub use self::drafting::{DraftSource, not_understood};

use self::judges::Judges;
pub use self::models::{Inputs, tests_under};
use self::modules::Modules;
pub use self::modules::read_module;
pub use self::spec::ProblemSpec;
pub use self::statement::pasted;
pub use self::validators::{format, own_model};

/// All the parts of a problem, loaded and compiled.
pub struct Setup {
    pub spec: ProblemSpec,
    pub model: Combined,
    /// That of a problem which is known by name.
    reference: Option<Solution>,
    pub package: Package,
    pub trusted: Option<(ProgramSpec, Solution)>,
    /// The programs to trust next, should this one fail.
    pub spares: VecDeque<PathBuf>,
    /// Whether the tests alone decide, though there are programs to trust.
    pub has_special_answers: bool,
    judges: Judges,
    judge: PerTest,
    pub notes: Vec<String>,
    pub draft: Option<DraftSource>,
    /// Whether outputs are compared although several answers are allowed, to see if they differ at all.
    pub compares_anyway: bool,
}

impl Setup {
    /// Without a trusted program, until [`Setup::trust`] picks one.
    pub fn load(spec: ProblemSpec) -> Result<Setup> {
        let Inputs {
            model,
            package,
            mut notes,
            draft,
        } = Inputs::load(&spec)?;
        let judges = Judges::build(&spec, &package, &mut notes)?;
        let judge = judges.per_test(&spec, &package, &model, &mut notes)?;
        let reference = spec
            .known
            .find(&spec.problem)
            .map(|problem| problem.reference().cloned())
            .transpose()?;
        Ok(Setup {
            spec,
            model,
            reference: reference.map(|play| Solution::of_call(REFERENCE, play, Limits::DEFAULT)),
            package,
            trusted: None,
            spares: VecDeque::new(),
            has_special_answers: false,
            judges,
            judge,
            notes,
            draft,
            compares_anyway: false,
        })
    }

    /// Takes the program that was named, or the package's best one other than the tested one.
    pub fn trust(&mut self, tested: Option<&ProgramSpec>) -> Result<()> {
        let mut programs = self
            .spec
            .trusted
            .as_ref()
            .map_or(self.package.accepted(), |path| vec![path.into()]);
        let tested = tested.map(|tested| Path::new(tested.name()));
        let code = tested.and_then(code_of);
        let is_tested = |path: &PathBuf| {
            Some(files::absolute(path)) == tested.map(files::absolute)
                || code.is_some() && code_of(path) == code
        };
        programs.sort_by_cached_key(is_tested);
        (self.trusted, self.spares) = (None, programs.into());
        self.trust_next(None)
    }

    /// Passes over the trusted program, for this reason, and over any that do not compile.
    pub fn trust_next(&mut self, mut why: Option<Error>) -> Result<()> {
        let mut passed = self.trusted.take().map(|(spec, _)| spec);
        while let Some(path) = self.spares.pop_front() {
            if let Some((passed, why)) = passed.zip(why) {
                let why = gist(&why.to_string());
                self.notes
                    .push(format!("{} was passed over: {why}", passed.name()));
            }
            let spec = self.spec.program(&path.to_string_lossy());
            let limits = Limits::new(
                Some(TOOL_TIME),
                self.package
                    .limits
                    .memory_mb
                    .max(Some(Limits::DEFAULT.memory_mb)),
            );
            match spec.prepare_trusted(limits, &self.package.rules) {
                Ok(solution) => {
                    self.trusted = Some((spec, solution));
                    return Ok(());
                }
                Err(banrye_oracle::Error::Interrupted) => return Err(Error::Interrupted),
                Err(error) => why = Some(unbuilt("trusted program", error)),
            }
            passed = Some(spec);
        }
        why.map_or(Ok(()), Err)
    }

    /// The judge of one test, which may have arguments of its own.
    pub fn judge_of(&self, test: &TestFile) -> Result<Box<dyn Judge>> {
        let arguments = test.output_arguments.as_ref();
        self.judges
            .with(arguments, &self.spec, &self.package, &mut Vec::new())
    }

    /// What was found in a folder and is used, in one line.
    pub fn summary(&self) -> Option<String> {
        let package = Some(&self.package).filter(|_| {
            self.reference.is_none()
                && self.draft.is_none()
                && Path::new(&self.spec.problem).is_dir()
        })?;
        let names = |paths: &mut dyn Iterator<Item = &PathBuf>| {
            paths.map(|path| files::name_of(path)).collect::<Vec<_>>()
        };
        let mut parts = names(
            &mut package
                .validators
                .iter()
                .map(|validator| &validator.path)
                .chain(&package.checkers),
        );
        let counts = [
            (package.tests.len(), "test"),
            (package.generators.len(), "generator"),
        ];
        parts.extend(
            counts
                .into_iter()
                .filter(|count| count.0 > 0)
                .map(|(count, noun)| counted(count, noun)),
        );
        parts.extend(package.limits.described());
        let trusted = self
            .trusted
            .as_ref()
            .map(|(program, _)| format!("; the trusted program is {}", program.name()));
        Some(format!(
            "{} layout, with {}{}",
            package.layout.name(),
            parts.join(", "),
            trusted.unwrap_or_default()
        ))
    }

    pub fn comments(&self) -> Option<&Comments> {
        self.draft.as_ref()?.comments.as_ref()
    }

    /// The sentence which allows them, if there is no checker to judge them.
    pub fn several_answers(&self) -> Option<&str> {
        let sentence = self.comments()?.several_answers.as_deref();
        sentence.filter(|_| !self.judge.is_checker())
    }

    /// What says whether two outputs of one program contradict each other.
    pub fn judge_of_twins(&self) -> &dyn Judge {
        match self.several_answers() {
            Some(_) => &AnyOutput,
            None => &self.judge,
        }
    }

    pub fn has_doubts(&self) -> bool {
        self.comments()
            .is_some_and(|comments| !comments.doubts.is_empty())
    }

    pub fn has_limits(&self) -> bool {
        self.comments().is_none_or(|comments| comments.has_limits)
    }

    /// Leaves only the inputs and the verdicts that no doubt bears on. False if no input can be made then.
    pub fn narrow_to_certain(&mut self) -> Result<bool> {
        self.compares_anyway = false;
        let Some(source) = self
            .comments()
            .and_then(|comments| comments.certain.as_ref())
        else {
            return Ok(false);
        };
        let title = self.model.title.clone();
        self.model.main = Some(validators::format(
            source.as_bytes(),
            "the draft".into(),
            title,
        )?);
        Ok(true)
    }

    pub fn builtin(&self) -> Option<&'static dyn Builtin> {
        banrye_problems::of(self.spec.known.find(&self.spec.problem)?)
    }

    pub fn problem(&self) -> Problem<'_> {
        let trusted = self.trusted.as_ref().map(|(_, trusted)| trusted);
        Problem {
            model: &self.model,
            trusted: trusted.or(self.reference.as_ref()),
            known: None,
            judge: match self.several_answers() {
                Some(_) if !self.compares_anyway => &AnyOutput,
                _ => &self.judge,
            },
        }
    }
}

fn code_of(path: &Path) -> Option<Vec<u8>> {
    let file = path.is_file().then(|| files::InputFile::read(path))?;
    Some(file.ok()?.bytes)
}
