//! The builds that a search starts without. Each is made once, by whichever thread first wants it.

use std::sync::OnceLock;

use banrye_explain::Inspector;
use banrye_oracle::Source;

use super::{Given, Options};
use crate::setup::Setup;
use banrye_engine::error::gist;
use banrye_engine::exec::ProgramSpec;

use banrye_engine::search::{Guide, Problem, Seeds};

pub struct Builds<'a> {
    problem: Problem<'a>,
    setup: &'a Setup,
    options: &'a Options,
    program: &'a ProgramSpec,
    given: &'a Given,
    seeds: &'a Seeds,
    /// With why the tested program gives no feedback, if it gives none.
    guide: OnceLock<(Guide<'a>, Option<String>)>,
    /// `None` for a command.
    pub source: Option<Source>,
    pub inspector: Inspector<'a>,
}

impl<'a> Builds<'a> {
    pub fn new(
        problem: Problem<'a>,
        setup: &'a Setup,
        options: &'a Options,
        program: &'a ProgramSpec,
        given: &'a Given,
        seeds: &'a Seeds,
    ) -> Self {
        let source = program.source(&setup.package.rules).ok();
        let memory_mb = options.limits(setup, program).memory_mb;
        let inspected = source.clone().filter(|_| options.sanitize);
        Builds {
            problem,
            setup,
            options,
            program,
            given,
            seeds,
            guide: OnceLock::new(),
            source,
            inspector: Inspector::new(setup.judge_of_twins(), problem.model, inspected, memory_mb),
        }
    }

    /// `None` under `--blind`.
    pub fn guide(&self) -> Option<&Guide<'a>> {
        let build = || {
            let trace = |program: &ProgramSpec| {
                banrye_explain::tracer(&program.source(&self.setup.package.rules)?)
            };
            let tested = trace(self.program);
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
}
