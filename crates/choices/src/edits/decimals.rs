//! Makes decimals shorter and smaller.

use std::rc::Rc;

use super::integers::{grouped, step, steps};
use super::{Chunks, Family};
use crate::{Edit, Int, Record, Value};

enum Target {
    /// Stretches of one site's decimals, to set to zero.
    Group(Rc<Vec<usize>>, Chunks),
    /// Copies of one decimal: its digits as an integer, and the power of ten of the last.
    Number(Vec<usize>, Int, i64),
}

pub fn family(record: &Record) -> Family {
    let is_decimal = |&choice: &usize| matches!(record.value(choice), Value::Decimal(..));
    let decimals = || (0..record.choices.len()).filter(is_decimal);
    let mut items = Vec::new();
    for group in grouped(decimals(), |choice| record.site(choice)) {
        let group = Rc::new(group);
        for chunks in Chunks::halving(group.len(), group.len()) {
            items.push((Target::Group(Rc::clone(&group), chunks), chunks.count()));
        }
    }
    let copies = grouped(decimals(), |choice| record.value(choice));
    let copies = copies.into_iter().filter(|copies| copies.len() > 1);
    for choices in copies.chain(decimals().map(|choice| vec![choice])) {
        let Value::Decimal(digits, unit) = record.choices[choices[0]].value.clone() else {
            continue;
        };
        let edits = 2 * places(&digits) + 2 + steps(&digits);
        items.push((Target::Number(choices, digits, unit), edits));
    }
    Family::new(items, |_, target, index| {
        let (choices, value) = match target {
            Target::Group(group, chunks) => {
                (&group[chunks.get(index)], Value::Decimal(Int::ZERO, 0))
            }
            Target::Number(choices, digits, unit) => (&choices[..], changed(digits, *unit, index)?),
        };
        // An unchanged value counts too: it is spelt anew.
        let mut edit = Edit::default();
        choices.iter().for_each(|&at| edit.set(at, value.clone()));
        Some(edit)
    })
}

/// At least the number of decimal digits.
fn places(digits: &Int) -> usize {
    digits.bits() as usize * 31 / 100 + 1
}

/// Rounds ever more finely, down and up; tries one and the other sign; then steps towards zero.
fn changed(digits: &Int, unit: i64, index: usize) -> Option<Value> {
    let roundings = 2 * places(digits);
    let digits = match index.checked_sub(roundings) {
        None => {
            let coarse = Int::power_of_ten(places(digits) - index / 2);
            let away = (index % 2) as i64 * digits.outwards();
            &(&(digits / &coarse) + away) * &coarse
        }
        Some(0) => return Some(Value::Decimal(Int::ONE, 0)),
        Some(1) => digits.abs(),
        Some(index) => digits - &step(digits, index - 2)?,
    };
    Some(Value::Decimal(digits, unit))
}
