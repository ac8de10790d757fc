//! A problem whose inputs are a function's arguments.

use std::sync::Arc;
use std::time::Duration;

use banrye_choices::budget::{generated, most_size};
use banrye_choices::{Draw, Producer};
use banrye_drivers::Module;
use banrye_oracle::{Language, Program, Source};
use banrye_signature::{Declaration, Declarations, Fault, Parameter, Signature};

use super::schedule::Request;
use super::{Basis, InputError, InputModel, point_at};
use crate::error::{Error, Result};
use crate::exec::Limits;

const CONDITION_TIME: Duration = Duration::from_secs(5);

pub struct SignatureModel {
    title: String,
    pub signature: Arc<Signature>,
    /// What tells whether arguments meet the signature's conditions, if it has any.
    condition: Option<Program>,
    limit_names: Vec<String>,
    pub basis: Basis,
}

fn located(Fault { line, message }: Fault) -> InputError {
    InputError {
        line,
        column: 1,
        message,
    }
}

impl SignatureModel {
    pub fn parse(source: &str, file: &str, title: String) -> Result<SignatureModel> {
        let signature = Signature::parse(source)
            .map_err(|fault| Error::Usage(point_at(file, source, &located(fault))))?;
        Ok(SignatureModel {
            title,
            condition: (!signature.conditions.is_empty())
                .then(|| condition(&signature))
                .transpose()?,
            limit_names: signature.limit_names(),
            signature: Arc::new(signature),
            basis: Basis::Rules,
        })
    }

    /// The case, if there is one and it meets the conditions.
    pub fn if_legal(&self, case: Option<String>) -> Result<Option<String>> {
        let objection = case.as_ref().map(|case| self.objection(case)).transpose()?;
        Ok(case.filter(|_| objection == Some(None)))
    }
}

/// A Python function of the same parameters. A condition that raises is not met.
fn condition(signature: &Signature) -> Result<Program> {
    let (parameters, all) = (
        &signature.functions[0].parameters,
        signature.conditions.join(") and ("),
    );
    let names = Vec::from_iter(parameters.iter().map(|(name, _)| &**name));
    let code = format!(
        "import math, re\ndef holds({}): return bool(({all}))\n",
        names.join(", ")
    );
    let function = Declaration {
        name: "holds".into(),
        parameters: names
            .iter()
            .map(|&name| Parameter {
                name: name.into(),
                ..Parameter::default()
            })
            .collect(),
        ..Declaration::default()
    };
    let module = Module {
        source: Source::new(Language::Python, &code, "the condition"),
        declarations: Declarations {
            functions: vec![function],
            ..Declarations::default()
        },
        named: None,
        is_crate: false,
    };
    let plain = Signature::declare(&[("holds".into(), parameters.clone())], false).join("\n")
        + "\njudge: failures agree";
    let plain = Signature::parse(&plain).map_err(|fault| Error::Usage(fault.message))?;
    match Program::compile(
        &module.bind(&plain).map_err(Error::Usage)?.source(),
        Limits::DEFAULT.memory_mb,
    ) {
        Err(banrye_oracle::Error::Compile(said)) => {
            let why = said.lines().last().unwrap_or_default();
            Err(Error::Usage(format!(
                "`{all}` is no Python expression: {why}"
            )))
        }
        program => Ok(program?),
    }
}

impl InputModel for SignatureModel {
    fn name(&self) -> &str {
        &self.title
    }

    fn basis(&self) -> Basis {
        self.basis
    }

    fn read(&self, text: &str) -> Result<String, InputError> {
        self.signature.read(text).map_err(located)
    }

    fn generate(&self, draw: &mut Draw, request: Request) -> Result<String> {
        let case = generated(draw, request, |draw, size, fill| {
            self.signature.generate(draw, size, fill)
        });
        case.map_err(Error::NoCase)
    }

    fn producer(&self) -> Option<&dyn Producer> {
        Some(&*self.signature)
    }

    fn planned_size(&self, request: Request) -> Option<usize> {
        Some(most_size(request))
    }

    fn limits(&self, case: &str) -> Vec<(&str, bool)> {
        self.limit_names()
            .into_iter()
            .zip(self.signature.limits_met(case))
            .collect()
    }

    fn limit_names(&self) -> Vec<&str> {
        self.limit_names.iter().map(String::as_str).collect()
    }

    fn objection(&self, case: &str) -> Result<Option<String>> {
        let Some(condition) = &self.condition else {
            return Ok(None);
        };
        let (run, all) = (condition.run_resident(case, CONDITION_TIME)?, || {
            self.signature.conditions.join(" and ")
        });
        match run.text().trim_end() {
            "true" => Ok(None),
            said if ["NameError", "AttributeError"]
                .iter()
                .any(|error| said.starts_with(&format!("fails {error}"))) =>
            {
                let (why, parameters) = (
                    said.split_once(": ").unwrap_or_default().1,
                    &self.signature.functions[0].parameters,
                );
                let names = Vec::from_iter(parameters.iter().map(|(name, _)| &**name)).join(", ");
                Err(Error::Usage(format!(
                    "in `{}`, {why}; the parameters are {names}",
                    all()
                )))
            }
            _ => Ok(Some(format!("it does not meet `{}`", all()))),
        }
    }

    fn signature(&self) -> Option<&Arc<Signature>> {
        Some(&self.signature)
    }
}
