//! The signature of what two functions both accept.

use std::collections::BTreeSet;

use banrye_drivers::Module;
use banrye_signature::{Declaration, Dialect, Passing, Signature, Type, Value};

use super::conditions;
use crate::error::{Error, Result};

/// Two libraries' `pow` or two orders of a sum differ by less.
const DOUBLE_ERROR: f64 = 1e-9;
const SINGLE_ERROR: f64 = 1e-5;
const MOST_LITERALS: usize = 300;

/// What the user says of the two functions' inputs and results.
#[derive(Clone, Default)]
pub struct Terms {
    /// Python expressions.
    pub conditions: Vec<String>,
    /// The arguments of some calls, which give the types that neither function declares.
    pub examples: Vec<Vec<Value>>,
    pub tolerance: Option<f64>,
}

pub struct Draft {
    pub title: String,
    pub parameters: Vec<(String, Type)>,
    pub text: String,
}

fn function(module: &Module) -> Result<&Declaration> {
    let unnamed = || {
        Error::Usage(format!(
            "name a function in {0}, as in {0}:solve",
            module.source.name()
        ))
    };
    module
        .named_function()
        .map_err(Error::Usage)?
        .ok_or_else(unnamed)
}

impl Draft {
    /// The first module's order counts, for parameters and for fields, and its names where it has any.
    pub fn of(modules: [&Module; 2], terms: &Terms) -> Result<Draft> {
        let functions = [function(modules[0])?, function(modules[1])?];
        let shown = modules.iter().zip(functions).flat_map(|(module, own)| {
            module
                .declarations
                .examples
                .iter()
                .filter(|(name, _)| *name == own.name)
        });
        let examples: Vec<&[Value]> = match terms.examples.is_empty() {
            true => shown.map(|(_, arguments)| &arguments[..]).collect(),
            false => terms.examples.iter().map(Vec::as_slice).collect(),
        };
        let mut count = functions[0]
            .parameters
            .len()
            .min(functions[1].parameters.len());
        let (parameters, callees) = loop {
            let mut parameters = vec![(String::new(), Type::Unknown); count];
            let callees = [0, 1].map(|side| {
                modules[side]
                    .narrow(functions[side], &mut parameters)
                    .map_err(Error::Usage)
            });
            Signature::complete(&mut parameters, |nth| Type::of_argument(&examples, nth));
            let is_optional = |own: &&Declaration| own.parameters[count - 1].has_default;
            match parameters.last().is_some_and(|(_, kind)| kind.is_open())
                && functions.iter().all(is_optional)
            {
                true => count -= 1,
                false => break (parameters, callees),
            }
        };
        let [first, second] = callees;
        let (callees, title) = ([first?, second?], functions[0].name.clone());
        if let Some((name, _)) = parameters.iter().find(|(_, kind)| kind.is_open()) {
            return Err(Error::Usage(format!(
                "nothing gives the type of `{name}` in full; annotate it, or show a call, as in --example '{title}(5, [1, 2])'"
            )));
        }
        let mut lines = Signature::declare(&[(title.clone(), parameters.clone())], false);
        let results =
            [0, 1].map(|side| modules[side].declarations.resolve(&functions[side].result));
        let mut kinds = parameters
            .iter()
            .map(|(_, kind)| kind)
            .chain(&results)
            .flat_map(Type::all);
        let usual = if kinds.any(|kind| *kind == Type::Float { is_single: true }) {
            SINGLE_ERROR
        } else {
            DOUBLE_ERROR
        };
        lines.extend([
            "judge: failures agree".into(),
            format!("judge: an error of {:e}", terms.tolerance.unwrap_or(usual)),
        ]);
        if modules
            .iter()
            .all(|module| module.declarations.dialect == Dialect::Python)
        {
            lines.push("judge: tuples are no lists".into());
        }
        // Nobody can see a change to what a function takes by value.
        let is_watched = |&(place, (_, kind)): &(usize, &(String, Type))| {
            let passings = [0, 1].map(|side| modules[side].passing(&callees[side], place));
            !passings.contains(&Passing::Owned)
                && passings.contains(&Passing::Mutable)
                && kind.can_change()
        };
        lines.extend(
            parameters
                .iter()
                .enumerate()
                .filter(is_watched)
                .map(|(_, (name, _))| format!("judge: changes to {name}")),
        );
        let known = examples
            .iter()
            .copied()
            .flatten()
            .flat_map(Value::all)
            .chain(
                modules
                    .iter()
                    .flat_map(|module| &module.declarations.literals),
            );
        let known = BTreeSet::from_iter(
            known
                .filter(|value| matches!(value, Value::Int(_) | Value::Text(_)))
                .take(MOST_LITERALS)
                .map(Value::to_string),
        );
        lines.push(format!("literals: [{}]", Vec::from_iter(known).join(",")));
        let mut text = lines.join("\n") + "\n";
        for condition in &terms.conditions {
            text += &conditions::lines(condition, &text);
        }
        Ok(Draft {
            title,
            parameters,
            text,
        })
    }
}
