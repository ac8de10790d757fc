//! The builds that a search starts without. Each is made once, by whichever thread first wants it.

use std::sync::OnceLock;

use banrye_oracle::Language;

use super::{Given, Options};
use crate::setup::Setup;
use banrye_engine::error::gist;
use banrye_engine::exec::{ProgramSpec, Solution};
use banrye_engine::host::jobs;
use banrye_engine::search::{Guide, Problem, Seeds};

pub struct Builds<'a> {
    problem: Problem<'a>,
    setup: &'a Setup,
    options: &'a Options,
    given: &'a Given,
    seeds: &'a Seeds,
    /// With why the tested program gives no feedback, if it gives none.
    guide: OnceLock<(Guide<'a>, Option<String>)>,
    sanitized: OnceLock<Result<Option<Solution>, String>>,
}

impl<'a> Builds<'a> {
    pub fn new(
        problem: Problem<'a>,
        setup: &'a Setup,
        options: &'a Options,
        given: &'a Given,
        seeds: &'a Seeds,
    ) -> Self {
        Builds {
            problem,
            setup,
            options,
            given,
            seeds,
            guide: OnceLock::new(),
            sanitized: OnceLock::new(),
        }
    }

    /// `None` under `--blind`.
    pub fn guide(&self) -> Option<&Guide<'a>> {
        let build = || {
            let trace = |program: &ProgramSpec| {
                banrye_explain::tracer(&program.source(&self.setup.package.rules)?)
            };
            let tested = trace(&self.options.program);
            let trusted = self
                .setup
                .trusted
                .as_ref()
                .and_then(|(program, _)| trace(program).ok());
            let why_not = tested.as_ref().err().map(|error| gist(&error.to_string()));
            let samples = self.given.tests.iter().take(8).map(|test| &*test.input);
            (
                Guide::new(
                    self.problem,
                    self.options.seed,
                    [tested.ok(), trusted],
                    self.seeds,
                    samples,
                ),
                why_not,
            )
        };
        self.options
            .guided
            .then(|| &self.guide.get_or_init(build).0)
    }

    pub fn guide_if_ready(&self) -> Option<&Guide<'a>> {
        self.guide.get().map(|(guide, _)| guide)
    }

    pub fn why_untraced(&self) -> Option<&str> {
        self.guide.get()?.1.as_deref()
    }

    pub fn has_sanitizer(&self) -> bool {
        self.options.sanitize
            && matches!(
                self.options.program.language(),
                Some(Language::C | Language::Cpp)
            )
    }

    pub fn is_sanitized_ready(&self) -> bool {
        self.sanitized.get().is_some()
    }

    /// The error says why the build failed.
    pub fn sanitized(&self) -> &Result<Option<Solution>, String> {
        self.sanitized.get_or_init(|| {
            if !self.options.sanitize || jobs::interrupted() {
                return Ok(None);
            }
            let program = &self.options.program;
            program
                .sanitized(
                    self.options.limits(self.setup, program),
                    &self.setup.package.rules,
                )
                .map_err(|error| gist(&error.to_string()))
        })
    }
}
