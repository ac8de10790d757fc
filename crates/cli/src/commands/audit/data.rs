//! Holds a package's tests to its validators, and its validators to their tests.

use crate::commands::check;
use crate::report::FolderAudit;
use crate::setup::{Setup, own_model};
use banrye_engine::error::{Error, Result};
use banrye_engine::host::files::{self, InputFile};
use banrye_engine::model::{Combined, InputModel};
use banrye_packages::ValidatorTest;

/// Takes each test byte for byte, and finds the limits that none reaches.
pub fn audit(setup: &Setup, audit: &mut FolderAudit) -> Result<()> {
    let mut unreached = setup.model.limit_names();
    let has_validator = setup.model.producer().is_some();
    // The tests of a group come together, and share their validators.
    let mut last = (&None, None);
    for (test, file) in setup.package.tests.iter().zip(check::package_inputs(setup)) {
        let Ok(file) = file else { continue };
        if has_validator {
            if *last.0 != test.validators {
                last = (&test.validators, own_model(test, &setup.package.rules)?);
            }
            audit
                .illegal_tests
                .extend(why_illegal(last.1.as_ref().unwrap_or(&setup.model), &file)?);
        }
        if !unreached.is_empty() {
            let met = setup.model.limits(&files::decode(&file.bytes));
            unreached.retain(|&limit| !met.contains(&(limit, true)));
        }
    }
    audit.unreached_limits = unreached.into_iter().map(String::from).collect();
    for test in &setup.package.validator_tests {
        if test
            .output
            .as_ref()
            .map_or(has_validator, |_| setup.interactor().is_none())
        {
            audit.illegal_tests.extend(why_misjudged(setup, test)?);
        }
    }
    if !has_validator {
        audit
            .notes
            .push("no validator could be run, so the tests' legality was not checked".into());
    }
    Ok(())
}

fn why_illegal(model: &Combined, file: &InputFile) -> Result<Option<String>> {
    match file.validate(model, true) {
        Err(Error::Usage(why)) => Ok(why.lines().next().map(String::from)),
        checked => checked.map(|()| None),
    }
}

fn why_misjudged(
    setup: &Setup,
    ValidatorTest {
        test,
        output,
        is_valid,
    }: &ValidatorTest,
) -> Result<Option<String>> {
    let file = test.read()?;
    let Some(output) = output else {
        let own = own_model(test, &setup.package.rules)?;
        let is_accepted = why_illegal(own.as_ref().unwrap_or(&setup.model), &file)?.is_none();
        return Ok(is_accepted.then(|| {
            format!(
                "{}: it is meant to be invalid, and every validator accepts it",
                file.name
            )
        }));
    };
    let answer = test.read_answer()?.unwrap_or_default();
    let InputFile { name, bytes } = InputFile::read(output)?;
    let objection = setup
        .judge_of(test)?
        .objection(&file.text(), &answer, &bytes)?;
    Ok(
        match objection.filter(|objection| !objection.is_to_the_score()) {
            Some(_) if *is_valid => Some(format!(
                "{name}: it is meant to be valid, and the output validator refuses it"
            )),
            None if !is_valid => Some(format!(
                "{name}: it is meant to be invalid, and the output validator accepts it"
            )),
            _ => None,
        },
    )
}
