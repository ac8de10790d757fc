//! Puts together the judge that the flags and the package ask for.

use std::path::Path;
use std::sync::Arc;

use super::ProblemSpec;
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::Tool;
use banrye_engine::judge::{
    Checker, Convention, Judge, PerTest, Results, Scoring, Spacing, Tokens, Tolerance,
};
use banrye_engine::model::InputModel;
use banrye_packages::Package;

/// The checkers, built. There are none if tokens are compared.
pub struct Judges(Vec<Arc<Tool>>);

impl Judges {
    pub fn build(spec: &ProblemSpec, package: &Package, notes: &mut Vec<String>) -> Result<Judges> {
        let paths = spec
            .checker
            .as_ref()
            .map_or(package.checkers.clone(), |path| {
                vec![Path::new(path).to_owned()]
            });
        let tools = paths
            .iter()
            .map(|path| Tool::build("checker", path, &package.rules).map(Arc::new));
        let tools: Vec<_> = tools.collect::<Result<_>>()?;
        if !tools.is_empty()
            && (spec.tolerance.is_some() || spec.ignore_case || spec.ignore_spacing)
        {
            notes.push(
                "the checker judges, so the flags for comparing tokens have no effect".into(),
            );
        }
        match &package.comparison.needs_checker {
            Some(why) if tools.is_empty() && spec.tolerance.is_none() => {
                Err(Error::Usage(format!(
                    "{} {why}; name a checker with --checker, or give --tolerance",
                    spec.problem
                )))
            }
            _ => Ok(Judges(tools)),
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
            Some(own) => (Convention::Kattis(own.clone()), comparison.scoring),
            None => (comparison.convention.clone(), comparison.scoring),
        };
        if let Some(functions) = package
            .rules
            .functions
            .as_ref()
            .filter(|_| self.0.is_empty())
        {
            return Ok(Box::new(Results::new(
                functions.signature.clone(),
                spec.tolerance,
            )));
        }
        let usual = match convention {
            _ if !self.0.is_empty() => {
                return Ok(Box::new(Checker::new(self.0.clone(), convention, scoring)));
            }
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
            .filter(|test| test.output_arguments.is_some())
        {
            // A test that cannot be read is reported when the tests are.
            if let Ok(input) = test.read().and_then(|file| test.case(&file, model)) {
                let judge = self.with(test.output_arguments.as_ref(), spec, package, notes)?;
                per_test.own.insert(input, judge);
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
