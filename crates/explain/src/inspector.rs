//! The ways in which a program can be shown wrong with no answer, and the builds that they need.

use std::sync::OnceLock;
use std::time::Duration;

use banrye_engine::error::{Result, gist};
use banrye_engine::exec::{Limits, Solution, sanitizer_lines};
use banrye_engine::judge::{Judge, Premises, Rerun, Sanitizer, Symptom, Unaided, Verdict, Wider};
use banrye_engine::model::InputModel;
use banrye_engine::search::{Finding, Search, Sources, Sweep};
use banrye_oracle::{Error, Program, Source};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Inspection {
    Unaided,
    Rerun,
    Sanitizer,
    Wider,
}

impl Inspection {
    /// The one that shows a symptom.
    pub fn of(symptom: &Symptom) -> Inspection {
        match (symptom.verdict, &*symptom.cause) {
            (Verdict::Ub, _) => Inspection::Sanitizer,
            (_, Symptom::OVERFLOW) => Inspection::Wider,
            (_, Symptom::UNSTEADY) => Inspection::Rerun,
            _ => Inspection::Unaided,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Inspection::Unaided => "crashes, time and memory",
            Inspection::Rerun => "a second run",
            Inspection::Sanitizer => "sanitizers",
            Inspection::Wider => "wider integers",
        }
    }
}

/// `None` if the program has no such build. The error says why it failed.
type Built = Result<Option<Solution>, String>;

/// Each build is made once, by whichever thread first wants it.
pub struct Inspector<'a> {
    /// What says whether two outputs may both be right.
    usual: &'a dyn Judge,
    model: &'a dyn InputModel,
    /// `None` for a command, and where no other build is wanted.
    source: Option<Source>,
    memory_mb: u64,
    builds: [OnceLock<Built>; 4],
    checked: OnceLock<Option<Program>>,
}

impl<'a> Inspector<'a> {
    pub fn new(
        usual: &'a dyn Judge,
        model: &'a dyn InputModel,
        source: Option<Source>,
        memory_mb: u64,
    ) -> Self {
        Inspector {
            usual,
            model,
            source,
            memory_mb,
            builds: Default::default(),
            checked: OnceLock::new(),
        }
    }

    pub fn build(&self, inspection: Inspection) -> &Built {
        let limits = Limits::new(None, Some(2 * self.memory_mb));
        self.builds[inspection as usize].get_or_init(|| {
            let built = match (inspection, &self.source) {
                (Inspection::Sanitizer, Some(source)) => {
                    Solution::sanitized(source, self.memory_mb)
                }
                (Inspection::Wider, Some(source)) => {
                    match crate::widening::build(source, limits.memory_mb) {
                        Err(Error::Compile(_)) => {
                            return Err("the source does not compile with them".into());
                        }
                        built => built.map(|built| built.map(|it| Solution::new(it, limits))),
                    }
                }
                _ => Ok(None),
            };
            built.map_err(|error| format!("its build failed: {}", gist(&error.to_string())))
        })
    }

    /// As far as can be told without building.
    pub fn applies(&self, inspection: Inspection) -> bool {
        use banrye_oracle::Language::*;
        match (inspection, self.source.as_ref().map(Source::language)) {
            (Inspection::Unaided | Inspection::Rerun, _) | (_, Some(C | Cpp)) => true,
            (_, language) => {
                inspection == Inspection::Wider && matches!(language, Some(Rust | Java))
            }
        }
    }

    pub fn is_built(&self, inspection: Inspection) -> bool {
        self.builds[inspection as usize].get().is_some()
    }

    /// Whether the sanitizer does, if its build is there already.
    pub fn soon_objects_to(&self, input: &str) -> Result<bool> {
        let Some(Ok(Some(sanitized))) = self.builds[Inspection::Sanitizer as usize].get() else {
            return Ok(false);
        };
        let run = sanitized.quick(input, Duration::from_millis(500))?;
        Ok(!sanitizer_lines(&run.stderr).is_empty())
    }

    pub fn unaided<'b>(&'b self, solution: &'b Solution, premises: &'b Premises) -> Unaided<'b> {
        Unaided {
            usual: self.usual,
            model: self.model,
            premises,
            solution,
        }
    }

    fn overflows(&self, input: &str) -> Result<bool> {
        let build = || Program::compile_checked(self.source.as_ref()?, self.memory_mb).ok()?;
        let Some(checked) = self.checked.get_or_init(build) else {
            return Ok(false);
        };
        let run = checked.run_resident(input, Duration::from_secs(5))?;
        Ok(run.stderr.contains("with overflow"))
    }

    /// The first failure among the cases. `None` if there is no such inspection of this program;
    /// where there should have been one, the solution gets a note.
    pub fn first(
        &self,
        inspection: Inspection,
        (search, sources): (&Search, Sources),
        solution: &Solution,
        premises: &Premises,
    ) -> Result<Option<Option<Finding>>> {
        let usual = self.usual;
        let skip = |why: &str| {
            let name = inspection.name();
            solution.note(
                name,
                format!("the pass with {name} was skipped, because {why}"),
            );
            Ok(None)
        };
        let mut sweep =
            |program, judge: &dyn Judge| search.first(Sweep::Extra(program, judge), sources);
        match (inspection, search.meanwhile(|| self.build(inspection))) {
            (Inspection::Unaided, _) => {
                sweep(solution, &self.unaided(solution, premises)).map(Some)
            }
            (Inspection::Rerun, _) => sweep(solution, &Rerun { usual, solution }).map(Some),
            (_, Err(why)) => skip(why),
            (_, Ok(None)) => Ok(None),
            (Inspection::Sanitizer, Ok(Some(sanitized))) => sweep(
                sanitized,
                &Sanitizer {
                    usual,
                    plain: solution,
                },
            )
            .map(Some),
            (Inspection::Wider, Ok(Some(wide))) => {
                let overflows = &|input: &str| self.overflows(input);
                let judge = Wider {
                    usual,
                    wide,
                    overflows,
                    is_discredited: false.into(),
                };
                let finding = sweep(solution, &judge)?;
                match judge.is_discredited.into_inner() {
                    true => skip("they change what the source means"),
                    false => Ok(Some(finding)),
                }
            }
        }
    }
}
