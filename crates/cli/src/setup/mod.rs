//! Turns the names, paths and flags that a user gives into a problem for the engine.

mod ahead;
mod drafting;
mod functions;
mod judges;
mod models;
mod modules;
mod spec;
mod statement;
mod subtasks;
mod title;
mod validators;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use banrye_engine::comparison::REFERENCE;
use banrye_engine::error::{Error, Result, gist};
use banrye_engine::exec::{Limits, ProgramSpec, Silence, Solution, TOOL_TIME, unbuilt};
use banrye_engine::host::files;
use banrye_engine::host::terminal::counted;
use banrye_engine::judge::{AnyOutput, Interactor, Judge, PerTest};
use banrye_engine::model::Combined;
use banrye_engine::search::{Problem, Vote};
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
pub use self::subtasks::Subtask;
pub use self::validators::{format, own_model};

/// All the parts of a problem, loaded and compiled.
pub struct Setup {
    pub spec: ProblemSpec,
    pub model: Combined,
    /// What answers while no program is trusted: a known problem's reference, a vote, or silence beside an interactor.
    pub reference: Option<Solution>,
    pub vote: Option<Vote>,
    pub package: Package,
    pub trusted: Option<(ProgramSpec, Solution)>,
    /// The programs to trust next, should this one fail.
    pub spares: VecDeque<PathBuf>,
    /// Whether the tests alone decide, though there are programs to trust.
    pub has_special_answers: bool,
    judges: Judges,
    pub judge: Arc<PerTest>,
    pub notes: Vec<String>,
    pub draft: Option<DraftSource>,
    /// Whether outputs are compared although several answers are allowed, to see if they differ at all.
    pub compares_anyway: bool,
    /// Other inputs of the problem are then left out without a word.
    pub is_a_subtask: bool,
}

impl Setup {
    /// Without a trusted program, until [`Setup::trust`] picks one.
    pub fn load(spec: ProblemSpec) -> Result<Setup> {
        Setup::of(Inputs::load(&spec)?, spec)
    }

    pub fn of(inputs: Inputs, spec: ProblemSpec) -> Result<Setup> {
        let Inputs {
            model,
            mut package,
            mut notes,
            draft,
        } = inputs;
        let judges = Judges::build(&spec, &package, &mut notes)?;
        let judge = judges.per_test(&spec, &package, &model, &mut notes)?.into();
        if judges.interactor.is_some() && package.rules.functions.is_some() {
            return Err(Error::Usage(
                "a function cannot talk with an --interactor".into(),
            ));
        }
        package.rules.interaction = judges.interactor.clone().map(|it| it as _);
        let reference = spec
            .known
            .find(&spec.problem)
            .map(|problem| problem.reference().cloned())
            .transpose()?;
        Ok(Setup {
            is_a_subtask: spec.subtask.is_some(),
            spec,
            model,
            reference: match judges.interactor {
                Some(_) => Some(Solution::new(Silence, Limits::DEFAULT)),
                None => reference.map(|play| Solution::of_call(REFERENCE, play, Limits::DEFAULT)),
            },
            vote: None,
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
        // An input that the trusted program fails is skipped there, which would excuse it everything.
        programs.retain(|path| self.interactor().is_none() || !is_tested(path));
        programs.sort_by_cached_key(is_tested);
        (self.trusted, self.spares) = (None, programs.into());
        self.trust_next(None)
    }

    /// Takes the program that another part of the problem has settled on.
    pub fn trust_like(&mut self, other: &Setup) -> Result<()> {
        let settled = other
            .trusted
            .iter()
            .map(|(program, _)| PathBuf::from(program.name()));
        self.spares = match &self.spec.trusted {
            Some(named) => settled.map(|_| named.into()).collect(),
            None => settled.chain(other.spares.clone()).collect(),
        };
        self.trust_next(None)
    }

    pub fn trusts(&self, program: &ProgramSpec) -> bool {
        self.trusted
            .as_ref()
            .is_some_and(|(trusted, _)| trusted.anchored() == program.anchored())
    }

    pub fn is_own_judge(&self, program: &ProgramSpec) -> bool {
        self.trusts(program) && !self.judge.is_checker()
    }

    pub fn name_of_the_trusted(&self) -> &'static str {
        if self.vote.is_some() {
            "the majority"
        } else {
            "the trusted program"
        }
    }

    /// With no program to trust, these stand in for one.
    pub fn believe(&mut self, vote: Option<Vote>) {
        (self.reference, self.vote) = (vote.as_ref().map(Vote::as_trusted), vote);
    }

    pub fn interactor(&self) -> Option<&Interactor> {
        self.judges.interactor.as_deref()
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
            self.spec.known.find(&self.spec.problem).is_none()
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
                .chain(&package.interactor)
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
            "{} layout, {}with {}{}",
            package.layout.name(),
            self.spec
                .subtask
                .as_deref()
                .map_or(String::new(), |name| crate::report::titled(name) + " "),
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
            None => &*self.judge,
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
                _ => &*self.judge,
            },
        }
    }
}

fn code_of(path: &Path) -> Option<Vec<u8>> {
    let file = path.is_file().then(|| files::InputFile::read(path))?;
    Some(file.ok()?.bytes)
}
