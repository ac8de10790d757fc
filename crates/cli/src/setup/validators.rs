//! A format or a validator, as the source of inputs or as a filter on them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use banrye_engine::error::{Error, Result};
use banrye_engine::exec::{BuildRules, Tool};
use banrye_engine::host::files::{self, InputFile};
use banrye_engine::model::{
    Basis, Combined, Filter, FormatModel, InputModel, SignatureModel, ValidatorModel,
};
use banrye_packages::{TestFile, Validator};
use banrye_signature::Signature;

/// It is a draft for as long as it says so.
pub fn format(bytes: &[u8], file: String, title: String) -> Result<Arc<dyn InputModel>> {
    let text = files::decode(bytes);
    let basis = banrye_statement::Comments::of(&text).map_or(Basis::Rules, |_| Basis::Draft);
    if Signature::is_one(&text) {
        let mut model = SignatureModel::parse(&text, &file, title)?;
        model.basis = basis;
        return Ok(Arc::new(model));
    }
    let mut model = FormatModel::parse(bytes, file, title)?;
    model.basis = basis;
    Ok(Arc::new(model))
}

pub fn is_format(path: &Path) -> bool {
    ["ctd", "sig"]
        .iter()
        .any(|extension| files::has_extension(path, extension))
}

pub fn model(
    Validator {
        path, arguments, ..
    }: &Validator,
    tests: &[PathBuf],
    rules: &BuildRules,
    title: String,
) -> Result<Arc<dyn InputModel>> {
    if is_format(path) {
        let InputFile { name, bytes } = InputFile::read(path)?;
        return format(&rules.constants.applied(&bytes, path)?, name, title);
    }
    Ok(Arc::new(ValidatorModel::build(
        path, arguments, tests, rules, title,
    )?))
}

pub fn filter(
    validator @ Validator {
        path,
        arguments,
        accepts,
    }: &Validator,
    rules: &BuildRules,
) -> Result<Filter> {
    if path.exists() && is_format(path) || ValidatorModel::suits(path) {
        match model(validator, &[], rules, String::new()) {
            Err(Error::Harness(_)) => {}
            model => return Ok(Filter::Model(model?)),
        }
    }
    Ok(Filter::program(
        files::name_of(path),
        Tool::build("validator", path, rules)?,
        arguments.clone(),
        accepts,
    ))
}

/// The model that the test is held to, if its group has arguments of its own.
pub fn own_model(test: &TestFile, rules: &BuildRules) -> Result<Option<Combined>> {
    let filters = test.validators.as_ref().map(|validators| {
        validators
            .iter()
            .map(|validator| filter(validator, rules))
            .collect::<Result<_>>()
    });
    Ok(filters.transpose()?.map(|filters| Combined {
        filters,
        ..Combined::default()
    }))
}
