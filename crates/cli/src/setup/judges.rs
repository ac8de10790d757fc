//! Puts together the judge that the flags and the package ask for.

use std::path::PathBuf;
use std::sync::Arc;

use super::ProblemSpec;
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::Tool;
use banrye_engine::judge::{
    Checker, Convention, Dialogues, Interactor, Judge, PerTest, Protocol, Results, Scoring,
    Spacing, Tokens, Tolerance,
};
use banrye_engine::model::InputModel;
use banrye_packages::Package;

pub struct Judges {
    /// There are none if tokens are compared, or if the interactor runs them.
    checkers: Vec<Arc<Tool>>,
    pub interactor: Option<Arc<Interactor>>,
}

/// The checkers are then those that read what it writes.
fn interactor(
    spec: &ProblemSpec,
    package: &Package,
    checkers: &mut Vec<Arc<Tool>>,
) -> Result<Option<Interactor>> {
    let named = spec.interactor.as_ref().map(PathBuf::from);
    let (protocol, convention) = match (package.protocol, &named) {
        (None, None) => return Ok(None),
        (Some(Protocol::Kattis { .. }), None) if spec.checker.is_some() => {
            return Err(Error::Usage(format!(
                "{} is judged by its own output validator, and not by a --checker",
                spec.problem
            )));
        }
        (Some(own @ Protocol::RunTwice { .. }), _) | (Some(own), None) => {
            (own, package.comparison.convention.clone())
        }
        (_, Some(_)) => (Protocol::Testlib, Convention::Testlib),
    };
    let tool = named
        .or(package.interactor.clone())
        .map(|path| Tool::build("interactor", &path, &package.rules));
    let checker = checkers.first().cloned();
    let tool = tool.transpose()?.map(Arc::new).or(checker.clone());
    checkers.retain(|_| protocol == Protocol::Testlib);
    Ok(tool.map(|tool| {
        Interactor::new(
            protocol,
            tool,
            checker,
            convention,
            package.comparison.scoring.clone(),
        )
    }))
}

impl Judges {
    pub fn build(spec: &ProblemSpec, package: &Package, notes: &mut Vec<String>) -> Result<Judges> {
        let paths = match (&spec.checker, &package.comparison.convention) {
            (Some(path), _) => vec![PathBuf::from(path)],
            // It could not read what a testlib interactor writes.
            (None, Convention::Kattis(_)) if spec.interactor.is_some() => Vec::new(),
            (None, _) => package.checkers.clone(),
        };
        let tools = paths
            .iter()
            .map(|path| Tool::build("checker", path, &package.rules).map(Arc::new));
        let mut checkers: Vec<_> = tools.collect::<Result<_>>()?;
        let interactor = interactor(spec, package, &mut checkers)?.map(Arc::new);
        let has_a_judge = !checkers.is_empty() || interactor.is_some();
        if has_a_judge && (spec.tolerance.is_some() || spec.ignore_case || spec.ignore_spacing) {
            notes.push(
                "the checker judges, so the flags for comparing tokens have no effect".into(),
            );
        }
        match &package.comparison.needs_checker {
            Some(why) if !has_a_judge && spec.tolerance.is_none() => Err(Error::Usage(format!(
                "{} {why}; name a checker with --checker, or give --tolerance",
                spec.problem
            ))),
            _ => Ok(Judges {
                checkers,
                interactor,
            }),
        }
    }

    /// `arguments` are those of a Kattis output validator, if they are not the package's.
    pub fn with(
        &self,
        arguments: Option<&Vec<String>>,
        spec: &ProblemSpec,
        package: &Package,
        notes: &mut Vec<String>,
    ) -> Result<Box<dyn Judge>> {
        let comparison = &package.comparison;
        let (convention, scoring) = match arguments {
            _ if spec.checker.is_some() => (Convention::Testlib, Scoring::default()),
            Some(own) => (Convention::Kattis(own.clone()), comparison.scoring.clone()),
            None => (comparison.convention.clone(), comparison.scoring.clone()),
        };
        let checker = (!self.checkers.is_empty()).then(|| {
            Box::new(Checker::new(
                self.checkers.clone(),
                convention.clone(),
                scoring.clone(),
            )) as Box<dyn Judge>
        });
        match (checker, &self.interactor) {
            (checker, Some(_)) => return Ok(Box::new(Dialogues::new(checker, scoring))),
            (Some(checker), None) => return Ok(checker),
            (None, None) => {}
        }
        if let Some(functions) = &package.rules.functions {
            return Ok(Box::new(Results::new(
                functions.signature.clone(),
                spec.tolerance,
            )));
        }
        let usual = match convention {
            Convention::Testlib | Convention::Trimmed => Tokens {
                spacing: comparison.spacing,
                tolerance: comparison.tolerance,
                ignore_case: comparison.ignore_case,
            },
            Convention::Kattis(arguments) => default_validator(&arguments)
                .map_err(|why| Error::Usage(format!("{}: {why}", spec.problem)))?,
        };
        Ok(Box::new(loosened(usual, spec, notes)))
    }

    pub fn per_test(
        &self,
        spec: &ProblemSpec,
        package: &Package,
        model: &dyn InputModel,
        notes: &mut Vec<String>,
    ) -> Result<PerTest> {
        let mut per_test = PerTest {
            usual: self.with(None, spec, package, notes)?,
            own: Default::default(),
        };
        for test in package
            .tests
            .iter()
            .filter(|test| test.output_arguments.is_some() || self.interactor.is_some())
        {
            // A test that cannot be read is reported when the tests are.
            if let Ok(input) = test.read().and_then(|file| test.case(&file, model)) {
                let arguments = test.output_arguments.as_ref();
                match &self.interactor {
                    Some(interactor) => {
                        interactor.add_test(&input, test.read_answer().ok().flatten(), arguments)
                    }
                    None => drop(
                        per_test
                            .own
                            .insert(input, self.with(arguments, spec, package, notes)?),
                    ),
                }
            }
        }
        Ok(per_test)
    }
}

/// The package's comparison, as the user's flags change it.
fn loosened(usual: Tokens, spec: &ProblemSpec, notes: &mut Vec<String>) -> Tokens {
    let mut note = |note: String| notes.extend((!notes.contains(&note)).then_some(note));
    let tolerance = spec.tolerance.map(Tolerance::of).or(usual.tolerance);
    if let Some(widest) = tolerance
        .map(|tolerance| tolerance.absolute.max(tolerance.relative))
        .filter(|&widest| widest >= 1.0)
    {
        note(format!(
            "warning: a tolerance of {widest} accepts numbers that are far off; for six digits, write 1e-6"
        ));
    }
    Tokens {
        tolerance,
        ignore_case: usual.ignore_case || spec.ignore_case,
        spacing: if spec.ignore_spacing {
            Spacing::Nothing
        } else {
            usual.spacing
        },
    }
}

/// Kattis' default output validator.
fn default_validator(arguments: &[String]) -> Result<Tokens, String> {
    let mut tokens = Tokens {
        ignore_case: true,
        ..Tokens::EXACT
    };
    let mut tolerances = [None; 2];
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        let kinds: &[usize] = match &**argument {
            "float_absolute_tolerance" => &[0],
            "float_relative_tolerance" => &[1],
            "float_tolerance" => &[0, 1],
            other => {
                match other {
                    "case_sensitive" => tokens.ignore_case = false,
                    "space_change_sensitive" => tokens.spacing = Spacing::Exact,
                    _ => {
                        return Err(format!(
                            "the default output validator has no argument `{other}`"
                        ));
                    }
                }
                continue;
            }
        };
        let number = arguments
            .next()
            .and_then(|word| word.parse::<f64>().ok())
            .filter(|number| number.is_finite() && *number >= 0.0);
        let number = number.ok_or(format!(
            "{argument} needs a finite number that is not negative"
        ))?;
        if kinds.iter().any(|&kind| {
            tolerances[kind]
                .replace(number)
                .is_some_and(|earlier| earlier != number)
        }) {
            return Err(format!("{argument} sets a tolerance that is set already"));
        }
    }
    let [absolute, relative] = tolerances.map(Option::unwrap_or_default);
    Ok(Tokens {
        tolerance: (tolerances != [None; 2]).then_some(Tolerance { absolute, relative }),
        ..tokens
    })
}
