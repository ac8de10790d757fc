//! Drafts a signature from a statement's examples and from the programs' own declarations.

use std::path::Path;

use banrye_drivers::{Callee, Module, Wanted};
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::ProgramSpec;
use banrye_engine::host::files::InputFile;
use banrye_engine::host::jobs;

use banrye_packages::TestFile;
use banrye_signature::{Signature, Type, Value};
use banrye_statement::{Calls, Example, FunctionStatement};
use itertools::{Itertools, izip};

use super::{DraftSource, Modules, ProblemSpec, not_understood, statement};

pub fn tests(statement: &FunctionStatement, file: &str) -> Vec<TestFile> {
    let test = |(number, case, example): (usize, String, &Example)| TestFile {
        input: format!("{file} (example {number})").into(),
        contents: Some((case, example.result.clone())),
        ..TestFile::default()
    };
    izip!(1.., statement.cases(), &statement.examples)
        .map(test)
        .collect()
}

/// What the user should hear of it goes to `notes`.
pub fn draft(
    spec: &ProblemSpec,
    mut statement: FunctionStatement,
    modules: &Modules,
    notes: &mut Vec<String>,
) -> Result<DraftSource> {
    if let Some(path) = &spec.limits {
        statement = statement.and(FunctionStatement::of_limits(&statement::pasted(
            &InputFile::read(path)?,
        )?));
    }
    let trusted = spec
        .trusted
        .as_ref()
        .filter(|name| matches!(spec.program(name), ProgramSpec::File(_)));
    let paths = trusted
        .map(Path::new)
        .into_iter()
        .chain(spec.tested.as_deref())
        .collect_vec();
    // That a program does not compile is its verdict, which comes later.
    let opened = jobs::map(&paths, |path| modules.open(path, false))
        .into_iter()
        .filter(|module| !matches!(module, Err(banrye_oracle::Error::Compile(_))));
    let programs = opened.collect::<Result<Vec<_>, _>>()?;
    let (calls, judging) = match statement.is_class {
        true => (
            class(&statement, &programs).map_err(Error::Usage)?,
            Vec::new(),
        ),
        false => function(&statement, &programs).map_err(Error::Usage)?,
    };
    let mut draft = statement
        .draft(&calls)
        .map_err(|why| Error::Usage(format!("{}: {why}", spec.problem)))?;
    judging.into_iter().for_each(|line| draft.add(line));
    notes.append(&mut draft.notes);
    notes.extend(not_understood(&draft.not_understood));
    let layout = calls
        .iter()
        .map(|(name, parameters)| Signature::heading(name, parameters));
    Ok(DraftSource {
        is_saved: false,
        layout: Some(layout.format(", ").to_string()),
        understood: draft.understood.clone(),
        ..DraftSource::saved(draft.text())
    })
}

fn types_shown(rows: &[&[Value]]) -> Vec<Type> {
    let count = rows.first().map_or(0, |row| row.len());
    (0..count).map(|nth| Type::of_argument(rows, nth)).collect()
}

/// The examples give what no program declares. Where they hold nothing, it is taken for integers.
fn complete(parameters: &mut [(String, Type)], shown: &[Type]) {
    Signature::complete(parameters, |nth| shown[nth].clone());
    for (_, kind) in parameters {
        *kind = kind.or_integers();
    }
}

/// With the lines that say how its result is judged.
fn function(
    statement: &FunctionStatement,
    programs: &[Module],
) -> Result<(Calls, Vec<String>), String> {
    let mut shown = types_shown(
        &statement
            .examples
            .iter()
            .map(|example| &example.arguments[..])
            .collect_vec(),
    );
    let names = &statement.examples[0].names;
    let wanted = names.iter().cloned().zip(shown.clone()).collect_vec();
    let mut parameters = names
        .iter()
        .map(|name| (name.clone(), Type::Unknown))
        .collect_vec();
    let (mut name, mut results) = (None, Vec::new());
    for program in programs {
        let Callee { declaration, .. } = program.narrow(
            program.function(Wanted {
                name: name.as_deref(),
                parameters: &wanted,
            })?,
            &mut parameters,
        )?;
        results.push(program.declarations.resolve(&declaration.result));
        name.get_or_insert(declaration.name);
    }
    for ((name, _), shown) in parameters.iter().zip(&mut shown) {
        *shown = statement
            .node_type(name)
            .filter(|_| matches!(shown, Type::Many(_, item) if !item.is_list()))
            .unwrap_or(shown.clone());
    }
    complete(&mut parameters, &shown);
    let (name, mut judging) = (name.unwrap_or("solution".into()), Vec::new());
    let is_void = results
        .iter()
        .find(|result| **result != Type::Unknown)
        .map_or(statement.is_in_place(), |result| *result == Type::UNIT);
    let holder = parameters
        .iter()
        .find(|(_, kind)| kind.can_change())
        .filter(|_| is_void);
    judging.extend(holder.map(|(name, _)| format!("judge: the result is in {name}")));
    // LeetCode's tests keep to its signature. On Programmers, widening the result is part of the task.
    let is_narrow = |result: &Type| result.all().contains(&&Type::integer(true, 32));
    if name != "solution" && results.iter().any(is_narrow) {
        judging.push("judge: the result fits 32 bits".into());
    }
    Ok((vec![(name, parameters)], judging))
}

/// Its constructor, and the methods that the examples call.
fn class(statement: &FunctionStatement, programs: &[Module]) -> Result<Calls, String> {
    let pairs = statement.examples.iter().flat_map(|example| {
        let [names, lists] = [0, 1].map(|nth| example.arguments[nth].items().unwrap_or_default());
        names.iter().zip(lists).map(|(name, list)| {
            (
                name.text().unwrap_or_default(),
                list.items().unwrap_or_default(),
            )
        })
    });
    let names = pairs.clone().map(|(name, _)| name).unique().collect_vec();
    let call = |name: &&str| {
        let shown = types_shown(
            &pairs
                .clone()
                .filter(|(own, _)| own == name)
                .map(|(_, list)| list)
                .collect_vec(),
        );
        let mut parameters = vec![(String::new(), Type::Unknown); shown.len()];
        for (own, told) in parameters.iter_mut().zip(
            statement
                .parameters_of(name)
                .into_iter()
                .filter(|told| told.len() == shown.len())
                .flatten(),
        ) {
            own.0 = told;
        }
        for program in programs {
            program.narrow(
                &program.method(names[0], name, shown.len())?,
                &mut parameters,
            )?;
        }
        complete(&mut parameters, &shown);
        Ok((name.to_string(), parameters))
    };
    names.iter().map(call).collect()
}
