//! Which values of a counterexample matter, and which can be anything.

use std::time::{Duration, Instant};

use banrye_choices::{Case, Domain, Draw, Edit, Int, Value, size_of};
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::Patience;
use banrye_engine::judge::{Unaided, Verdict};
use banrye_engine::search::{Engine, Problem};
use itertools::Itertools;

use super::Patient;
use crate::Inspection;

/// More would not be read.
const LARGEST: usize = 100;
const TRIES: usize = 24;
const TIME: Duration = Duration::from_millis(400);

/// The `nth` value to try: the ends of the range, the neighbours, and then any.
fn other_value(case: &Case, choice: usize, nth: usize, draw: &mut Draw) -> Option<Value> {
    let old = case.record.value(choice);
    Some(match &case.record.choices[choice].domain {
        Domain::Int(lo, hi) => {
            let old = old.as_int()?;
            let likely = [hi.clone(), lo.clone(), old + 1, old - 1, Int::ZERO];
            let own = case.record.choices.get(nth.wrapping_sub(likely.len()));
            let own = own
                .and_then(|own| own.value.as_int())
                .filter(|_| nth < TRIES / 2);
            let value = match likely.get(nth).or(own) {
                Some(value) => value.within(lo, hi),
                None if nth.is_multiple_of(2) => draw.logarithmic(&Int::ZERO.within(lo, hi), hi),
                None => draw.uniform(lo, hi),
            };
            value.into()
        }
        Domain::Text {
            strings,
            has_set_length,
        } => {
            let length = old.text().len() + if *has_set_length { 0 } else { nth % 3 };
            let letters = (0..length).map(|_| draw.choose(strings.alphabet()).copied());
            letters.collect::<Option<Vec<u8>>>()?.into()
        }
        Domain::Decimal => return None,
    })
}

/// A value is free if the failure stays whatever it and the other free ones are. `None` if there is
/// no telling, or no time to.
pub fn free_values(patient: &Patient, unaided: &Unaided) -> Result<Option<Vec<usize>>> {
    let (model, symptom, started) = (patient.problem.model, patient.symptom, Instant::now());
    let is_plain = matches!(symptom.verdict, Verdict::Wa | Verdict::Re)
        && Inspection::of(symptom) == Inspection::Unaided
        && patient.has_a_judge()
        && size_of(patient.input) <= LARGEST;
    let producer = model.producer().filter(|_| is_plain);
    let Some((producer, record)) = producer.and_then(|it| Some((it, it.record(patient.input)?)))
    else {
        return Ok(None);
    };
    // A function's values are parts of words, which a star cannot stand for.
    if record.choices.iter().all(|choice| choice.bytes.is_empty()) {
        return Ok(None);
    }
    let problem = match patient.premises {
        Some(_) => Problem {
            judge: unaided,
            ..patient.problem
        },
        None => patient.problem,
    };
    let (engine, mut reach) = (
        Engine::new(problem, unaided.solution),
        patient.reach.clone(),
    );
    let (text, mut draw) = (patient.input.to_owned(), Draw::seeded("freedom", 0, 0));
    let (case, tokens) = (
        Case { text, record },
        patient.input.split_whitespace().collect_vec(),
    );
    // Each choice with its token.
    let mut free: Vec<(usize, usize)> = Vec::new();
    'choices: for choice in 0..case.record.choices.len() {
        let (mut own, mut tried) = (None, Vec::new());
        for nth in 0..TRIES {
            let mut edit = Edit::default();
            for &(other, _) in free.iter().filter(|_| own.is_some()) {
                let nth = draw.int(0, TRIES);
                edit.values
                    .extend(other_value(&case, other, nth, &mut draw).map(|it| (other, it)));
            }
            edit.values
                .extend(other_value(&case, choice, nth, &mut draw).map(|it| (choice, it)));
            let Some(input) = producer
                .replay(&case, edit)
                .filter(|it| !tried.contains(it))
            else {
                continue;
            };
            let new = input.split_whitespace().collect_vec();
            if started.elapsed() > TIME {
                return Ok(None);
            } else if new.len() != tokens.len() {
                continue 'choices;
            }
            let is_its_own =
                |&at: &usize| new[at] != tokens[at] && free.iter().all(|it| it.1 != at);
            let Ok(token) = (0..new.len()).filter(is_its_own).exactly_one() else {
                continue;
            };
            let can_judge = patient.premises.is_some()
                || reach.admits((&input, size_of(&input)), Duration::ZERO, true);
            if !can_judge || model.objection(&input)?.is_some() {
                continue;
            }
            match engine.quick(&input, Patience::Shrinking) {
                Ok(trial) if trial.symptom() == symptom => own = Some(token),
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                _ => continue 'choices,
            }
            tried.push(input);
        }
        free.extend(own.map(|token| (choice, token)));
    }
    Ok(Some(free.into_iter().map(|(_, token)| token).collect()))
}
