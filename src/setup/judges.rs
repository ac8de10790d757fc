//! Puts together the judge that the flags and the package ask for.

use std::path::Path;
use std::sync::Arc;

use super::ProblemSpec;
use super::package::Package;
use crate::error::{Error, Result};
use crate::exec::Tool;
use crate::host::files::InputFile;
use crate::judge::{Checker, Convention, Judge, PerTest, Spacing, Tokens, Tolerance};
use crate::model::InputModel;

pub fn build(
    spec: &ProblemSpec,
    package: &Package,
    model: &dyn InputModel,
    notes: &mut Vec<String>,
) -> Result<PerTest> {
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
    if !tools.is_empty() && (spec.tolerance.is_some() || spec.ignore_case || spec.ignore_spacing) {
        notes.push("the checker judges, so the flags for comparing tokens have no effect".into());
    }
    if package.needs_checker && tools.is_empty() && spec.tolerance.is_none() {
        return Err(Error::Usage(format!(
            "{} has several right answers and no checker; name one with --checker, or give --tolerance",
            spec.problem
        )));
    }
    let mut judge = |arguments| -> Result<Box<dyn Judge>> {
        let convention = spec
            .checker
            .as_ref()
            .map_or(package.convention(arguments), |_| Convention::Testlib);
        Ok(match tools.is_empty() {
            true => Box::new(tokens(spec, &convention, notes)?),
            false => Box::new(Checker {
                tools: tools.clone(),
                convention,
            }),
        })
    };
    let mut per_test = PerTest {
        usual: judge(None)?,
        own: Default::default(),
    };
    for test in package
        .tests
        .iter()
        .filter(|test| test.output_arguments.is_some())
    {
        // A test that cannot be read is reported when the tests are.
        if let Ok(input) = InputFile::read(&test.input).and_then(|file| file.case(model)) {
            per_test
                .own
                .insert(input, judge(test.output_arguments.as_ref())?);
        }
    }
    Ok(per_test)
}

fn tokens(spec: &ProblemSpec, convention: &Convention, notes: &mut Vec<String>) -> Result<Tokens> {
    let mut note = |note: String| notes.extend((!notes.contains(&note)).then_some(note));
    let usual = match convention {
        Convention::Testlib | Convention::Trimmed => Tokens::EXACT,
        Convention::Kattis(arguments) => default_validator(arguments, &mut note)
            .map_err(|why| Error::Usage(format!("{}: {why}", spec.problem)))?,
    };
    let tolerance = spec.tolerance.map(Tolerance::of).or(usual.tolerance);
    if let Some(widest) = tolerance
        .map(|tolerance| tolerance.absolute.max(tolerance.relative))
        .filter(|&widest| widest >= 1.0)
    {
        note(format!(
            "warning: a tolerance of {widest} accepts numbers that are far off; for six digits, write 1e-6"
        ));
    }
    Ok(Tokens {
        tolerance,
        ignore_case: usual.ignore_case || spec.ignore_case,
        spacing: if spec.ignore_spacing {
            Spacing::Nothing
        } else {
            usual.spacing
        },
    })
}

/// Kattis' default output validator.
fn default_validator(arguments: &[String], note: &mut dyn FnMut(String)) -> Result<Tokens, String> {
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
                    _ => note(format!(
                        "the default output validator has no argument `{other}`"
                    )),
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
